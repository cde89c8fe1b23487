/** Draws tiles and boards. Every edge bears a label, so colour is never the only cue. */
import { Task } from "./api.js";
import { html, svg, text } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Board, Cell, Ink, Puzzle } from "./types.js" */

const CORNERS = [
  [0, 0],
  [100, 0],
  [100, 100],
  [0, 100],
  [0, 0],
];
const LABELS = [
  [50, 16],
  [83, 50],
  [50, 85],
  [17, 50],
];
const DARK = "#1e1e22";
const inking = new Task();
/** @type {Map<string, Ink>} */
let inks = new Map();

/** @param {string} name @returns {Ink} */
export const inkOf = (name) => inks.get(name) ?? { paint: "#e4e1d8", pen: DARK, label: name.slice(0, 2) };

/** @param {string[]} colours @param {Puzzle} puzzle */
export async function fetchInks(colours, { match, pairs }) {
  const answer = await inking.run("inks", { colours, match, pairs });
  if (answer) inks = new Map(answer.inks);
}

/** @param {number} side @param {string} stroke @param {number} width */
function along(side, stroke, width) {
  return svg("path", { d: `M${CORNERS[side]}L${CORNERS[side + 1]}`, stroke, "stroke-width": width });
}

/** @param {Partial<Cell>} cell */
export function tilePicture({ edges, tile, turns, flipped, clue, border, bad }) {
  const picture = svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" });
  border?.forEach((name, side) => name && picture.append(along(side, inkOf(name).paint, 14)));
  if (!edges) return picture;
  const isWild = edges.every((name) => name === "*");
  edges.forEach((name, side) => {
    const [{ paint, pen, label }, [x, y]] = [inkOf(name), LABELS[side]];
    const points = `${CORNERS[side]} ${CORNERS[side + 1]} 50,50`;
    picture.append(
      svg("polygon", {
        points,
        fill: paint,
        stroke: DARK,
        "stroke-width": isWild ? 0 : 0.6,
        "data-side": side,
      }),
    );
    if (!isWild)
      picture.append(svg("text", { x, y, fill: pen, "font-size": 19 - 2.5 * label.length }, label));
  });
  if (isWild) {
    const star = Array.from({ length: 16 }, (_, n) =>
      [Math.sin, Math.cos].map((f) => 50 + (n % 2 ? 20 : 45) * f((n * Math.PI) / 8)),
    );
    picture.append(
      svg("polygon", { points: star.join(" "), fill: "#ffc828", stroke: DARK, "pointer-events": "none" }),
    );
  }
  picture.append(svg("rect", { width: 100, height: 100, fill: "none", stroke: DARK, "stroke-width": 2 }));
  if (tile) {
    const turn = `${flipped ? "⇄" : ""}${turns ? `↻${turns}` : ""}`;
    picture.append(
      svg("rect", {
        x: 33,
        y: 33,
        width: 34,
        height: 34,
        rx: clue ? 2 : 17,
        fill: clue ? DARK : "#fff",
        stroke: clue ? "#fff" : DARK,
      }),
      svg(
        "text",
        { x: 50, y: turn ? 44 : 50, fill: clue ? "#fff" : DARK, "font-size": tile > 99 ? 13 : 16 },
        String(tile),
      ),
      svg("text", { x: 50, y: 59, fill: clue ? "#fff" : DARK, "font-size": 11 }, turn),
    );
  }
  for (const side of bad ?? []) {
    const [x, y] = [0, 1].map((n) => (CORNERS[side][n] + CORNERS[side + 1][n]) / 2);
    picture.append(
      along(side, "#fff", 12),
      along(side, "#c8001e", 7),
      svg("circle", { cx: x, cy: y, r: 11, fill: "#c8001e", stroke: "#fff" }),
      svg("text", { x, y, fill: "#fff", "font-size": 15 }, "✕"),
    );
  }
  return picture;
}

/** For someone who cannot see it. @param {Partial<Cell>} cell */
export function describe({ row, col, tile, edges, turns, clue }) {
  const where = row === undefined ? "" : `Row ${row}, column ${col}: `;
  const what = `${clue ? "clue, " : ""}tile ${tile ?? ""}${turns ? `, turned ${turns}` : ""}`;
  return where + (edges ? `${what}, ${edges.map((name) => name || "unpainted").join(" ")}` : "empty");
}

/** It is a button if it does anything. @param {Partial<Cell>} cell @param {Attributes} more @param {Child[]} children */
export function piece(cell, more = {}, ...children) {
  const kind = `piece ${cell.edges ? "" : "empty"} ${more.class ?? ""}`;
  const attributes = {
    role: more.onclick ? null : "img",
    "aria-label": describe(cell),
    ...more,
    class: kind,
  };
  const isBare = !cell.edges && !cell.border;
  return html(more.onclick ? "button" : "div", attributes, !isBare && tilePicture(cell), ...children);
}

/** @param {Board} board @param {(cell: Cell, index: number) => HTMLElement} draw */
export function boardOf({ rows, cols, cells }, draw = (cell) => piece(cell), largest = 116) {
  const pieces = cells.map((cell, index) => {
    const element = draw(cell, index);
    element.style.gridArea = `${cell.row} / ${cell.col}`;
    if (cell.bad) element.style.zIndex = "1";
    return element;
  });
  const width = `min(100%, ${cols * largest + 20}px, max(${(70 * cols) / rows}vh, ${cols * 30 + 20}px))`;
  const style = { width, gridTemplateColumns: `repeat(${cols}, minmax(24px, 1fr))`, gridAutoRows: "1fr" };
  return html("div", { class: "board", style }, ...pieces);
}

/** What the labels stand for, where they are not the names themselves. */
export function key() {
  const shortened = [...inks].filter(([name, ink]) => ink.label !== name);
  return (
    shortened.length > 0 && text(shortened.map(([name, ink]) => `${ink.label} = ${name}`).join(", "), "soft")
  );
}
