/** The screen for entering tiles. */
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { Check } from "../parts/checking.js";
import {
  announced,
  button,
  card,
  entry,
  handled,
  link,
  row,
  stack,
  text,
  undoAndRedo,
} from "../parts/controls.js";
import { edit } from "../parts/draft.js";
import { remarks, save } from "../parts/files.js";
import { sharing } from "../parts/links.js";
import { colourControls, swatches } from "../parts/palette.js";
import { Painter } from "../parts/pieces.js";
import { ruleControls } from "../parts/rules.js";
import { findingView } from "../parts/words.js";
import { onLeaving } from "../passing.js";
import { box, keep } from "../store.js";

const START =
  "Lay your real tiles out in this order, and leave them unturned. Pick a colour, then tap edges to paint them.";
const HELP =
  "Tap a tile's number to choose it. On a keyboard, the arrows move, and the digits paint a tile's sides, clockwise.";
let [brush, chosen, isStroke] = ["", 0, false];
onLeaving("box", () => {
  [brush, chosen] = ["", 0];
});

/** @param {string} name */
function choose(name) {
  brush = name;
}

/** Paints an edge with the brush, and returns whether that changed it. An edge that `continues` a stroke is
 * undone together with the rest.
 * @param {number} tile @param {number} side */
function paint(tile, side, continues = false) {
  const edges = box().tiles.now.puzzle.tiles[tile];
  chosen = tile;
  if (!(side in edges) || edges[side] === brush) return false;
  edit(({ puzzle }) => puzzle.tiles[tile].splice(side, 1, brush), continues);
  return true;
}

/** @param {Event} event */
function paintUnder({ target }, continues = false) {
  const side = target instanceof Element && target.getAttribute("data-side");
  const tile = target instanceof Element && target.closest("[data-tile]")?.getAttribute("data-tile");
  return side && tile ? paint(Number(tile), Number(side), continues) : false;
}

/** Paints each edge that the mouse is dragged over. A finger paints only by tapping, so that it can still
 * scroll.
 * @param {PointerEvent} event */
function stroke(event) {
  if (event.type === "pointerdown") isStroke = false;
  if (event.pointerType === "mouse" && event.buttons === 1 && paintUnder(event, isStroke)) isStroke = true;
}

/** @param {Painter} painter @param {Check} check */
function grid(painter, check) {
  const pieces = painter.tiles.puzzle.tiles.map((edges, index) =>
    painter.piece(
      { edges, tile: index + 1 },
      {
        class: index === chosen && "chosen",
        "data-tile": index,
        onclick: handled((/** @type {Event} */ event) => {
          chosen = index;
          paintUnder(event);
        }),
        onkeydown: handled(
          (/** @type {KeyboardEvent} */ { key }) => /^[1-6]$/.test(key) && paint(index, Number(key) - 1),
        ),
      },
      check.suspects(index + 1) && h("span", { class: "badge" }, "?"),
    ),
  );
  return roving("Tiles", { class: "tiles large", onpointerdown: stroke, onpointermove: stroke }, pieces);
}

/** @param {Painter} painter */
function tileTools(painter) {
  const edges = painter.tiles.puzzle.tiles[chosen];
  const add = (/** @type {string[]} */ added) => () =>
    edit(({ puzzle }) => {
      chosen = puzzle.tiles.push([...added]) - 1;
    });
  const plain = (/** @type {string} */ name) =>
    (edges ?? painter.fullBoard?.cells[0].outline ?? []).map(() => name);
  const turn = () => edit(({ puzzle }) => puzzle.tiles[chosen].unshift(puzzle.tiles[chosen].pop() ?? ""));
  const remove = () =>
    edit(({ puzzle, shots }) => [puzzle.tiles, shots].map((each) => each?.splice(chosen, 1)));
  return row(
    button("Add a tile", add(plain(""))),
    button("Add a wild", add(plain("*"))),
    button("Copy", add(edges), { off: !edges }),
    button("Turn", turn, { off: !edges || !painter.tiles.puzzle.rotate || painter.tiles.shots?.[chosen] }),
    button("Delete", remove, { off: !edges }),
  );
}

export function editor() {
  const { name, tiles } = box();
  const [painter, check, { puzzle, colours }] = [
    new Painter(tiles.now, true),
    new Check(tiles.now),
    tiles.now,
  ];
  if (brush !== "*" && !colours.includes(brush)) brush = colours[0] ?? "*";
  chosen = Math.max(0, Math.min(chosen, puzzle.tiles.length - 1));
  const isRepeated = (/** @type {string} */ kind) => check.known.warnings?.some((each) => each.kind === kind);
  const onReading = remarks.about === JSON.stringify(puzzle) ? remarks.findings : [];
  return [
    card(
      "Your tiles",
      !tiles.now.photos && text(START, "soft"),
      h(
        "div",
        { class: "pinned" },
        swatches(painter, brush, choose),
        h(
          "div",
          { class: "row bar" },
          announced("verdict", check.verdict()),
          check.known.solvable && !check.isInDoubt && link("Solve it", "#solve"),
          ...undoAndRedo("tiles", "amend"),
        ),
      ),
      ...onReading.filter(({ kind }) => !isRepeated(kind)).map((each) => findingView(each, null, true)),
      grid(painter, check),
      tileTools(painter),
      text(HELP, "soft"),
    ),
    stack(
      card(
        "Check",
        announced("findings", ...check.details()),
        row(
          link("Solve it", "#solve"),
          link("See the edges in groups", "#edges", ""),
          tiles.now.photos && link("See the photograph", "#photo", ""),
        ),
      ),
      card("Colours", ...colourControls(painter, brush, choose)),
      card("Board and rules", ...ruleControls(painter)),
      card(
        "This puzzle",
        row(
          entry("Its name", name, (typed) => typed.trim() && keep({ ...box(), name: typed.trim() }), {
            maxlength: 60,
          }),
          button("Save as a file", () => save(box())),
        ),
        ...sharing("puzzle", name, tiles.now),
      ),
    ),
  ];
}
