/** Shows all the edges of one kind together, so that a stranger stands out when they are held against the box. */
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { Check } from "../parts/checking.js";
import {
  announced,
  button,
  card,
  choice,
  handled,
  link,
  row,
  stack,
  text,
  undoAndRedo,
} from "../parts/controls.js";
import { doubtedEdges, edit, swapPartner, wholes } from "../parts/draft.js";
import { swatches } from "../parts/palette.js";
import { Painter, sideName } from "../parts/pieces.js";
import { box } from "../store.js";

const HELP =
  "Each tile is turned to show the edge in question. All the edges in a group should look alike, here and in your box. Tap one that does not belong, and then its colour.";
/** The tile and side that are being moved to another group. @type {number[]} */
let picked = [];

/** @param {string} name */
function move(name) {
  const [tile, side] = picked;
  edit(({ puzzle, shots }) => {
    puzzle.tiles[tile]?.splice(side, 1, name);
    const shot = shots?.[tile];
    if (shot) shot.doubts = shot.doubts.filter(({ edge }) => edge !== side);
  });
  picked = [];
}

/** @param {Painter} painter @param {number} tile @param {number} side */
function withEdgeUp(painter, tile, side) {
  const edges = painter.tiles.puzzle.tiles[tile];
  return {
    tile: tile + 1,
    turns: (edges.length - side) % edges.length,
    edges: [...edges.slice(side), ...edges.slice(0, side)],
  };
}

/** @param {Painter} painter @param {number} tile @param {number} side */
function edgeView(painter, tile, side, isDoubted = false) {
  const [edges, isPicked] = [painter.tiles.puzzle.tiles[tile], picked[0] === tile && picked[1] === side];
  const onclick = handled(() => {
    picked = isPicked ? [] : [tile, side];
  });
  const words = `Tile ${tile + 1}, ${sideName(side, edges.length, painter.atCorners)}`;
  const attributes = {
    key: words,
    class: isPicked && "chosen",
    "aria-label": words,
    "aria-pressed": String(isPicked),
  };
  const badge = isDoubted && h("span", { class: "badge" }, "?");
  return painter.piece(withEdgeUp(painter, tile, side), { ...attributes, onclick }, badge);
}

/** Every edge of one colour. @param {Painter} painter @param {string} name */
function membersOf(painter, name) {
  const doubts = doubtedEdges(painter.tiles);
  return painter.tiles.puzzle.tiles.flatMap((edges, tile) =>
    edges.flatMap((each, side) =>
      each === name
        ? [{ tile, side, isDoubted: doubts.some((doubt) => doubt.tile === tile && doubt.edge === side) }]
        : [],
    ),
  );
}

/** An edge of this colour that is not in doubt. @param {Painter} painter @param {string} name */
function example(painter, name) {
  const sure = membersOf(painter, name).find(({ isDoubted }) => !isDoubted);
  return sure && painter.piece(withEdgeUp(painter, sure.tile, sure.side), { "aria-hidden": "true" });
}

/** @param {Painter} painter @param {string} name */
function group(painter, name) {
  const members = membersOf(painter, name);
  members.sort((a, b) => Number(b.isDoubted) - Number(a.isDoubted));
  const pieces = members.map(({ tile, side, isDoubted }) => edgeView(painter, tile, side, isDoubted));
  return stack(
    h("h3", {}, painter.chip(name), `${name} (${members.length})`),
    roving(name, { class: "tiles edges" }, pieces),
  );
}

/** Each doubted edge, with the two things that it may be. @param {Painter} painter */
function doubted(painter) {
  return doubtedEdges(painter.tiles).map(({ tile, edge, was, or }) => {
    const settle = (/** @type {string} */ name) => {
      const onclick = handled(() => {
        picked = [tile, edge];
        move(name);
      });
      const label = `It is ${name}`;
      return h(
        "button",
        { type: "button", key: name, class: "like", onclick },
        example(painter, name),
        label,
      );
    };
    return h(
      "div",
      { class: "finding warning", key: `${tile} ${edge}` },
      text(`Tile ${tile + 1}, ${sideName(edge, 4)}, could not be read for sure. Which is its top edge like?`),
      row(
        h("div", { class: "tiles edges" }, edgeView(painter, tile, edge, true)),
        ...[was, or].filter(Boolean).map(settle),
      ),
    );
  });
}

/** @param {Painter} painter @param {string[]} names */
function whole(painter, names) {
  const { puzzle, colours } = painter.tiles;
  const others = [["", "Itself"], ...colours.filter((name) => name !== names[0]).map((name) => [name, name])];
  const meet = (/** @type {string} */ other) => edit((tiles) => swapPartner(tiles.puzzle, names[0], other));
  return stack(
    h("div", { class: "whole" }, ...names.map((name) => group(painter, name))),
    !!puzzle.pairs?.length && row(choice(`${names[0]} meets`, names[1] ?? "", others, meet)),
  );
}

export function edges() {
  const tiles = box().tiles.now;
  const [painter, check, [tile, side]] = [new Painter(tiles), new Check(tiles), picked];
  const shown = tiles.puzzle.tiles[tile];
  const unpick = () => {
    picked = [];
  };
  return [
    card(
      "The edges in groups",
      text(HELP, "soft"),
      ...doubted(painter),
      ...wholes(tiles).map((names) => whole(painter, names)),
      h(
        "div",
        { class: "pinned low" },
        shown &&
          row(
            text(`Tile ${tile + 1}, ${sideName(side, shown.length, painter.atCorners)}, is really:`),
            button("Leave it", unpick),
          ),
        shown && swatches(painter, shown[side], move, "Move it to"),
        h(
          "div",
          { class: "row bar" },
          announced("verdict", check.verdict()),
          link("Solve it", "#solve"),
          undoAndRedo("tiles", "amend")[0],
        ),
      ),
    ),
    card(
      "Check",
      announced("findings", ...check.details()),
      row(link("Back to the tiles", "#tiles", ""), tiles.photos && link("See the photograph", "#photo", "")),
    ),
  ];
}
