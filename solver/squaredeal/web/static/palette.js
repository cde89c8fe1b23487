/** The controls for choosing, naming and pairing colours. */
import { button, choice, entry, html, row } from "./dom.js";
import { inkOf } from "./pieces.js";
import { coloursOf, work } from "./store.js";

/** @param {string} old @param {string} name */
function rename(old, name) {
  const { puzzle } = work;
  const renamed = (/** @type {string} */ each) => (each === old ? name : each);
  work.colours = [...new Set(work.colours.map(renamed))].filter((each) => each !== "*");
  puzzle.tiles = puzzle.tiles.map((tile) => tile.map(renamed));
  puzzle.pairs = puzzle.pairs?.map((pair) => pair.map(renamed));
  puzzle.border = renamed(puzzle.border);
  for (const pin of puzzle.place) pin.edges = pin.edges.map(renamed);
  const sides = puzzle.sides ?? {};
  for (const [side, shown] of Object.entries(sides))
    sides[side] = Array.isArray(shown) ? shown.map(renamed) : renamed(shown);
}

/** @param {string} brush @param {(name: string) => void} choose @param {(change: () => void) => void} edit */
export function paletteControls(brush, choose, edit) {
  const { puzzle, colours } = work;
  const swatches = [...colours, "*"].map((name) => {
    const { paint, pen, label } = inkOf(name);
    const attributes = {
      class: "swatch",
      "data-key": `colour ${name}`,
      "aria-pressed": String(name === brush),
      onclick: () => choose(name),
    };
    return html(
      "button",
      attributes,
      html("b", { style: { background: paint, color: pen } }, label),
      name === "*" ? "matches all" : name !== label && name,
    );
  });
  /** @param {(name: string) => void} act */
  const withName = (act) => (/** @type {string} */ typed) => {
    const name = colours.find((each) => each === typed.trim()) ?? typed.trim();
    if (name)
      edit(() => {
        act(name);
        choose(name);
      });
  };
  const add = withName((name) => {
    work.colours = [...new Set([...colours, name])].filter((each) => each !== "*");
  });
  const mate = puzzle.pairs?.find((pair) => pair.includes(brush))?.find((name) => name !== brush) ?? "";
  const mates = [
    ["", "No other half"],
    ...[...new Set([...colours, mate])].filter((name) => name && name !== brush).map((name) => [name, name]),
  ];
  const pair = (/** @type {string} */ other) =>
    edit(() => {
      const kept = (puzzle.pairs ?? []).filter((each) => !each.includes(brush) && !each.includes(other));
      puzzle.pairs = other ? [...kept, [brush, other]] : kept;
    });
  const isColour = colours.includes(brush);
  const remove = () =>
    edit(() => {
      work.colours = colours.filter((name) => name !== brush);
    });
  return [
    row(...swatches),
    row(
      entry("Add a colour", "", add, { size: 10, placeholder: "its name" }),
      isColour &&
        entry(
          "Rename this one",
          brush,
          withName((name) => rename(brush, name)),
          { size: 10 },
        ),
      isColour && choice("Its other half", mate, mates, pair),
      isColour && !coloursOf(puzzle).includes(brush) && button("Remove", remove),
    ),
  ];
}
