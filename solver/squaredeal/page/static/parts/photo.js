/** Draws a photograph with marks on its tiles. */
import { h } from "../dom.js";
import { imageOf } from "../images.js";
import { between, label } from "./pieces.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @import { Cell, Photo, Tiles } from "../types.js" */

/** @param {Photo} photo @param {Attributes} attributes @param {Child[]} marks */
export const photoView = ({ key, width, height }, attributes, ...marks) =>
  h(
    "svg",
    { key, class: "photo", viewBox: `0 0 ${width} ${height}`, ...attributes },
    h("image", { href: imageOf(key), width, height }),
    ...marks,
  );

/** @param {number[][]} points */
export const sizeOf = ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {number[][]} points @param {string} words @param {number} radius As a share of the tile's side. */
export function tag(points, words, radius = 0.2) {
  const [[cx, cy], size] = [between(points[0], points[2]), sizeOf(points)];
  return [h("circle", { cx, cy, r: radius * size, class: "tag" }), label([cx, cy], words, 0.17 * size)];
}

/** Each photograph, marked with the row and column of each tile, and the side that goes at the top.
 * @param {Tiles} tiles @param {Cell[]} cells */
export function markedPhotos({ photos, shots }, cells) {
  return (photos ?? []).map((photo, index) => {
    const marks = cells.flatMap(({ tile = 0, turns = 0, flipped, row, col }) => {
      const outline = shots?.[tile - 1]?.outline;
      if (outline?.image !== index + 1) return [];
      const { points } = outline;
      const top = flipped ? turns : (4 - turns) % 4;
      const [a, b, centre] = [points[top], points[(top + 1) % 4], between(points[0], points[2])];
      const arrow = [between(between(a, b), centre, 0.1), between(a, centre, 0.62), between(b, centre, 0.62)];
      return [
        h("polygon", { points: arrow.join(" "), class: "arrow" }),
        ...tag(points, `${row},${col}${flipped ? "⇄" : ""}`),
      ];
    });
    return photoView(
      photo,
      { role: "img", "aria-label": "Your photograph, with each tile's place" },
      ...marks,
    );
  });
}
