/** Pictures of single edges, and of two edges joined, so that an owner can choose by sight. */
import { h } from "../dom.js";
import { handled } from "./controls.js";
import { exampleOf } from "./draft.js";
import { sideName } from "./pieces.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @import { Painter } from "./pieces.js" */
/** @typedef {{tile: number, side: number}} Edge */

/** @param {Painter} painter @param {Edge} edge */
export const edgeName = (painter, { tile, side }) =>
  `Tile ${tile + 1}, ${sideName(side, painter.tiles.puzzle.tiles[tile].length, painter.atCorners)}`;

/** A picture of a tile, turned to have this edge first. Of a square, only the half by that edge is shown.
 * @param {Painter} painter @param {Edge | undefined} edge */
export function half(painter, edge, kind = "") {
  if (!edge) return h("span", { class: "half" });
  const [edges, { tile, side }] = [painter.tiles.puzzle.tiles[edge.tile], edge];
  const turns = (edges.length - side) % edges.length;
  const cell = { tile: tile + 1, turns, edges: [...edges.slice(side), ...edges.slice(0, side)] };
  const isSquare = edges.length === 4 && !painter.atCorners;
  return h("span", { class: `half ${isSquare ? "square" : ""} ${kind}` }, painter.picture(cell, false));
}

/** @param {Painter} painter @param {string} name @param {Edge} [unlike] */
export const example = (painter, name, unlike, kind = "") =>
  half(painter, exampleOf(painter.tiles, name, unlike), kind);

/** A picture of two colours as they would meet. @param {Painter} painter @param {string[]} names */
export const joined = (painter, [one, other = one]) =>
  h("span", { class: "joined" }, example(painter, one, undefined, "upturned"), example(painter, other));

/** @param {string} label @param {() => unknown} press @param {Attributes} more @param {Child[]} pictures */
export const pictureButton = (label, press, more, ...pictures) =>
  h(
    "button",
    { type: "button", key: label, class: "like", "aria-label": label, onclick: handled(press), ...more },
    ...pictures,
  );
