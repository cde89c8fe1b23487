/** Draws tiles. Every edge bears a label, so colour is never the only cue. */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { imageOf } from "../images.js";
import { text } from "./controls.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @import { Cell, Ink, Replies, Tiles } from "../types.js" */

const DARK = "#1e1e22";
const HUES = new Map(Object.entries({ red: 0, yellow: 48, green: 135, blue: 220 }));
export const SIDE = 100; // the length of a tile's side in a picture
const SIDE_NAMES = new Map([
  [3, ["bottom", "left", "right"]],
  [4, ["top", "right", "bottom", "left"]],
  [6, ["upper right", "right", "lower right", "lower left", "left", "upper left"]],
]);

/** The name of a side of a loose tile, such as "top". @param {number} side @param {number} sides */
export const sideName = (side, sides, atCorners = false) =>
  atCorners ? `corner ${side + 1}` : SIDE_NAMES.get(sides)?.[side];

/** The corners of a tile that is on no board, from where its first edge starts. @param {number} sides */
export function looseOutline(sides) {
  const [radius, first] = [0.5 / Math.sin(Math.PI / sides), { 3: 120, 4: -45 }[sides] ?? 0];
  const angles = Array.from({ length: sides }, (_, n) => ((first + (360 * n) / sides) * Math.PI) / 180);
  return angles.map((angle) => [radius * Math.sin(angle), -radius * Math.cos(angle)]);
}

/** @param {number[][]} points */
export function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** @param {number[]} a @param {number[]} b */
export const between = (a, b, share = 0.5) => a.map((each, n) => each + share * (b[n] - each));

/** @param {number[]} at @param {string} words @param {number} size */
export const label = ([x, y], words, size, fill = DARK, degrees = 0) =>
  h("text", { x, y, fill, "font-size": size, transform: !!degrees && `rotate(${degrees} ${x} ${y})` }, words);

/** Whether an outline is a triangle with a corner at the bottom. @param {number[][]} [outline] */
export const pointsDown = (outline) => outline?.length === 3 && outline[2][1] > outline[0][1];

/** Describes a cell or a tile in words, for a screen reader. @param {Partial<Cell>} cell */
export function describe({ row, col, tile, edges, turns, clue, bad, outline }, atCorners = false) {
  const where = row === undefined ? "" : `Row ${row}, column ${col}: `;
  if (!edges) return `${where}empty`;
  const what = `${clue ? "clue, " : ""}tile ${tile ?? ""}${turns ? `, turned ${turns}` : ""}`;
  const isInverted = pointsDown(outline) && !atCorners;
  const nameOf = (/** @type {number} */ side) =>
    isInverted ? ["top", "right", "left"][side] : sideName(side, edges.length, atCorners);
  const shown = edges.map((name, side) => `${nameOf(side)} ${name === "*" ? "wild" : name || "unpainted"}`);
  return `${where}${what}, ${shown.join(", ")}${bad ? "; a join does not match" : ""}`;
}

/** Draws a tile's number and turns at its centre: on a dark square for a clue, and otherwise on a pale disc.
 * @param {Partial<Cell>} cell @param {number[]} centre @param {number} radius */
function numberPlate({ tile, turns, flipped, clue }, [x, y], radius) {
  const [turn, pen] = [`${flipped ? "⇄" : ""}${turns ? `↻${turns}` : ""}`, clue ? "#fff" : DARK];
  const plate = {
    x: x - radius,
    y: y - radius,
    width: 2 * radius,
    height: 2 * radius,
    rx: clue ? 2 : radius,
  };
  return [
    h("rect", { ...plate, fill: clue ? DARK : "#fff", stroke: pen }),
    label([x, turn ? y - radius / 3 : y], String(tile), Number(tile) > 99 ? 0.75 * radius : radius, pen),
    turn && label([x, y + radius / 2], turn, 0.65 * radius, pen),
  ];
}

/** The request for a puzzle's inks and board. @param {Tiles} tiles */
export const lookAt = ({ puzzle, colours }) => ({
  puzzle: { ...puzzle, tiles: [], holes: [], place: [] },
  colours,
});

/** An ink to paint with until the solver has loaded and chosen one. Two halves share a hue, and the later is pale.
 * @param {string} name @param {Tiles} tiles @returns {Ink} */
function provisionalInk(name, { colours, puzzle }) {
  if (!colours.includes(name)) return { paint: "#e4e1d8", pen: DARK, label: name.slice(0, 2) };
  const whole = puzzle.pairs?.find((pair) => pair.includes(name)) ?? [name];
  const hue = HUES.get(name) ?? 43 * colours.indexOf(whole[0]);
  const isPale = whole.indexOf(name) > 0 || name === "yellow";
  const label = name.replace(/(\S)\S*\s*/g, "$1").slice(0, 2);
  return { paint: `hsl(${hue} 75% ${isPale ? 65 : 32}%)`, pen: isPale ? DARK : "#fff", label };
}

/** Draws the tiles of one puzzle. */
export class Painter {
  /** With `showsReading`, a photographed tile also bears the label of each edge. The painter asks the solver
   * for its inks, unless `known` gives them, or is null for provisional ones.
   * @param {Tiles} tiles @param {Replies["look"] | null} [known] */
  constructor(tiles, showsReading = false, known = undefined) {
    const look = known === undefined ? ask("look", lookAt(tiles)) : { latest: known, result: known };
    this.showsReading = showsReading;
    this.tiles = tiles;
    this.atCorners = tiles.puzzle.match === "corners";
    this.inks = new Map(look.latest?.inks);
    /** The board before any holes are made. */
    this.fullBoard = look.result?.board;
  }

  /** @param {string} name @returns {Ink} */
  ink(name) {
    return this.inks.get(name) ?? provisionalInk(name, this.tiles);
  }

  /** @param {string[]} edges @param {number[][]} corners @param {number[]} centre */
  #paint(edges, corners, centre) {
    const isWild = edges.every((name) => name === "*");
    const star = Array.from({ length: 16 }, (_, n) =>
      [Math.sin, Math.cos].map(
        (f, axis) => centre[axis] + (n % 2 ? 5 : 11) * edges.length * f((n * Math.PI) / 8),
      ),
    );
    const sides = edges.flatMap((name, side) => {
      const [ink, a, b] = [this.ink(name), corners[side], corners[(side + 1) % edges.length]];
      const before = between(corners[(side || edges.length) - 1], a);
      const [region, at] = this.atCorners
        ? [[before, a, between(a, b), centre], between(a, centre, 0.42)]
        : [[a, b, centre], between(between(a, b), centre, 0.32)];
      // Level letters soon cross a triangle's sloping side.
      const isAlong = edges.length === 3 && ink.label.length > 1 && !this.atCorners;
      const degrees = isAlong ? (Math.atan((b[1] - a[1]) / (b[0] - a[0])) * 180) / Math.PI : 0;
      return [
        h("polygon", {
          points: region.join(" "),
          fill: ink.paint,
          stroke: !isWild && DARK,
          "data-side": side,
        }),
        !isWild && label(at, ink.label, 11 + 2 * edges.length - 2.5 * ink.label.length, ink.pen, degrees),
      ];
    });
    return [
      ...sides,
      isWild && h("polygon", { points: star.join(" "), fill: "#ffc828", stroke: DARK, class: "inert" }),
    ];
  }

  /** The tile's own picture, if it has one, lying as the cell has it.
   * @param {Partial<Cell>} cell @param {number[][]} corners @param {number[]} centre */
  #photographed({ tile = 0, edges = [], ...pose }, corners, centre) {
    const [key, written] = [this.tiles.shots?.[tile - 1]?.picture, this.tiles.puzzle.tiles[tile - 1]];
    if (!key || !imageOf(key) || corners.length !== 4) return [];
    const poses = [false, true].flatMap((flipped) => [0, 1, 2, 3].map((turns) => ({ turns, flipped })));
    const shows = (/** @type {(typeof poses)[0]} */ each) =>
      edges.every(
        (name, side) => name === written[(4 + (each.flipped ? each.turns - side : side - each.turns)) % 4],
      );
    const { turns = 0, flipped } = pose.turns === undefined ? (poses.find(shows) ?? pose) : pose;
    const transform = `translate(${centre}) rotate(${90 * turns}) scale(${flipped ? -1 : 1} 1)`;
    const chips = edges.flatMap((name, side) => {
      const [ink, [x, y]] = [
        this.ink(name),
        between(between(corners[side], corners[(side + 1) % 4]), centre, 0.2),
      ];
      return [
        h("rect", {
          x: x - 12,
          y: y - 8,
          width: 24,
          height: 16,
          rx: 3,
          fill: ink.paint,
          stroke: "#fff",
          class: "inert",
        }),
        label([x, y], ink.label, 11, ink.pen),
      ];
    });
    return [
      h("image", {
        href: imageOf(key),
        x: -SIDE / 2,
        y: -SIDE / 2,
        width: SIDE,
        height: SIDE,
        transform,
        class: "inert",
      }),
      ...(this.showsReading ? chips : []),
    ];
  }

  /** @param {Partial<Cell>} cell */
  picture(cell, isNumbered = true) {
    const outline = cell.outline ?? looseOutline(cell.edges?.length ?? 4);
    const corners = outline.map((point) => point.map((each) => SIDE * each));
    const centre = [0, 1].map(
      (axis) => corners.reduce((sum, point) => sum + point[axis], 0) / corners.length,
    );
    const { left, top, width, height } = bounds(corners);
    return h(
      "svg",
      { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": "true" },
      ...(cell.edges ? this.#paint(cell.edges, corners, centre) : []),
      ...this.#photographed(cell, corners, centre),
      h("polygon", { points: corners.join(" "), class: cell.edges ? "outline" : "outline empty" }),
      ...(cell.edges && cell.tile && isNumbered ? numberPlate(cell, centre, 4 * corners.length) : []),
    );
  }

  /** A tile or a cell as an element. That is a button if `more` has an `onclick`, and otherwise an image.
   * @param {Partial<Cell>} cell @param {Attributes} more @param {Child[]} children */
  piece(cell, more = {}, ...children) {
    const attributes = {
      role: !more.onclick && "img",
      "aria-label": describe(cell, this.atCorners),
      ...more,
    };
    return h(
      more.onclick ? "button" : "div",
      { ...attributes, class: `piece ${more.class || ""}` },
      this.picture(cell),
      ...children,
    );
  }

  /** @param {string} name */
  chip(name) {
    const { paint, pen, label } = this.ink(name);
    return h("b", { class: "chip", "aria-hidden": "true", style: { background: paint, color: pen } }, label);
  }

  /** What the labels stand for, where they are not the names themselves. */
  key() {
    const shortened = [...this.inks].filter(([name, ink]) => ink.label !== name);
    return (
      shortened.length > 0 &&
      text(shortened.map(([name, ink]) => `${ink.label} = ${name}`).join(", "), "soft")
    );
  }
}
