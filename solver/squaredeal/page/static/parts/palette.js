/** The controls for choosing, naming and pairing colours. */
import { h } from "../dom.js";
import { roving } from "./arrows.js";
import { button, choice, entry, handled, row } from "./controls.js";
import { edit, pair, partnerOf, recolour, spelling } from "./draft.js";

/** @import { Painter } from "./pieces.js" */

/** @param {Painter} painter @param {string} chosen @param {(name: string) => void} choose */
export function swatches(painter, chosen, choose, title = "Colours") {
  const buttons = [...painter.tiles.colours, "*"].map((name) => {
    const words = name === "*" ? "wild" : name;
    const attributes = { class: "swatch", "aria-label": words, "aria-pressed": String(name === chosen) };
    const onclick = handled(() => choose(name));
    return h(
      "button",
      { ...attributes, onclick },
      painter.chip(name),
      words !== painter.ink(name).label && words,
    );
  });
  return roving(title, { class: "swatches" }, buttons);
}

/** @param {Painter} painter @param {string} brush @param {(name: string) => void} choose */
export function colourControls({ tiles: { puzzle, colours } }, brush, choose) {
  const add = (/** @type {string} */ typed) =>
    edit((tiles) => {
      const name = spelling(tiles, typed);
      if (name && name !== "*" && !tiles.colours.includes(name))
        Object.assign(tiles, { colours: [...tiles.colours, name], vouched: false });
      if (name) choose(name);
    });
  const rename = (/** @type {string} */ typed) =>
    edit((tiles) => {
      const name = spelling(tiles, typed) === brush ? typed.trim() : spelling(tiles, typed);
      const isMerging = name !== brush && (name === "*" || tiles.colours.includes(name));
      if (
        isMerging &&
        !confirm(`There is already a colour called ${name}. Make all of ${brush} that colour?`)
      )
        return;
      if (name && name !== brush) recolour(tiles, brush, name);
      if (name) choose(name);
    });
  const partner = partnerOf(puzzle, brush);
  const others = [...new Set([...colours, partner])].filter((name) => name && name !== brush);
  const partners = [["", "Itself"], ...others.map((name) => [name, name])];
  return [
    row(
      entry("Add a colour", "", add, { size: 14, placeholder: "its name", maxlength: 100 }),
      // Pressing it leaves the field, and that adds the colour.
      button("Add", () => {}),
    ),
    colours.includes(brush) &&
      row(
        entry("The chosen colour", brush, rename, { size: 10, maxlength: 100 }),
        puzzle.match !== "corners" &&
          choice("It meets", partner, partners, (other) => edit((tiles) => pair(tiles, brush, other))),
        button("Remove it", () => edit((tiles) => recolour(tiles, brush, ""))),
      ),
  ];
}
