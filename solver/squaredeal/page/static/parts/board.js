/** Draws a board of any shape, from the outlines of its cells. */
import { h } from "../dom.js";
import { roving } from "./arrows.js";
import { SIDE, between, bounds, label } from "./pieces.js";

/** @import { View } from "../dom.js" */
/** @import { Cell } from "../types.js" */
/** @import { Painter } from "./pieces.js" */

const MARGIN = 0.16; // round the board, for what its border must show

/** @param {Cell} cell @param {number} side */
const endsOf = ({ outline }, side) =>
  [outline[side], outline[(side + 1) % outline.length]].map((point) => point.map((each) => SIDE * each));

/** Draws what a cell's border sides must show, and a cross on each join that does not match.
 * @param {Cell} cell @param {Painter} painter */
function marks(cell, painter) {
  const border = (cell.border ?? []).flatMap((names, side) => {
    const [a, b] = endsOf(cell, side);
    const [from, to] = [a, b].map(([x, y]) => [x + 0.08 * (b[1] - a[1]), y - 0.08 * (b[0] - a[0])]);
    // A side that may show several colours has a share of its strip in each.
    const along = (/** @type {number} */ shares) => between(from, to, 0.08 + (0.84 * shares) / names.length);
    return names.flatMap((name, n) => {
      const ink = painter.ink(name);
      return [
        h("path", { d: `M${along(n)}L${along(n + 1)}`, stroke: ink.paint, "stroke-width": 13 }),
        label(along(n + 0.5), ink.label, 11, ink.pen),
      ];
    });
  });
  const wrong = (cell.bad ?? []).flatMap((side) => {
    const [a, b] = endsOf(cell, side);
    const [cx, cy] = between(a, b);
    return [
      h("path", { d: `M${a}L${b}`, stroke: "#fff", "stroke-width": 11 }),
      h("path", { d: `M${a}L${b}`, stroke: "#c8001e", "stroke-width": 6 }),
      h("circle", { cx, cy, r: 12, fill: "#c8001e", stroke: "#fff", "stroke-width": 2, class: "wrong" }),
      label([cx, cy], "✕", 15, "#fff"),
    ];
  });
  return [...border, ...wrong];
}

/** @param {string} name @param {Cell[]} cells @param {Painter} painter @param {(cell: Cell, index: number) => View} draw */
export function board(name, cells, painter, draw = (cell) => painter.piece(cell)) {
  const inner = bounds(cells.flatMap(({ outline }) => outline));
  const [left, top] = [inner.left - MARGIN, inner.top - MARGIN];
  const [width, height] = [inner.width + 2 * MARGIN, inner.height + 2 * MARGIN];
  const pieces = cells.map((cell, index) => {
    const [own, piece] = [bounds(cell.outline), draw(cell, index)];
    const style = {
      left: `${(100 * (own.left - left)) / width}%`,
      top: `${(100 * (own.top - top)) / height}%`,
      width: `${(100 * own.width) / width}%`,
      height: `${(100 * own.height) / height}%`,
    };
    return h(piece.tag, { key: `${cell.row} ${cell.col}`, ...piece.attributes, style }, ...piece.children);
  });
  const viewBox = [left, top, width, height].map((each) => SIDE * each).join(" ");
  const overlay = h(
    "svg",
    { viewBox, class: "overlay", "aria-hidden": "true" },
    ...cells.flatMap((cell) => marks(cell, painter)),
  );
  return roving(name, { class: "board", style: { "--across": `${width}`, "--down": `${height}` } }, [
    ...pieces,
    overlay,
  ]);
}
