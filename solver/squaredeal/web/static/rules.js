/** The controls for the board and the rules. */
import { button, choice, entry, html, row, text, tick } from "./dom.js";
import { boardOf, piece } from "./pieces.js";
import { work } from "./store.js";

/** @import { Puzzle } from "./types.js" */
/** @typedef {(changes: Partial<Puzzle>) => void} Change */

const LONGEST_SIDE = 50;
const named = () => work.colours.map((name) => [name, name]);

/** @param {Change} change */
function holes(change) {
  const { rows, cols, holes } = work.puzzle;
  const cells = Array.from({ length: rows * cols }, (_, n) => ({
    row: Math.floor(n / cols) + 1,
    col: (n % cols) + 1,
  }));
  return boardOf(
    { rows, cols, cells },
    (cell, index) => {
      const others = holes.filter(([row, col]) => row !== cell.row || col !== cell.col);
      const isHole = others.length < holes.length;
      const onclick = () => change({ holes: isHole ? others : [...holes, [cell.row, cell.col]] });
      return piece(
        cell,
        { class: isHole ? "hole" : "", "data-key": `hole ${index}`, "aria-pressed": String(isHole), onclick },
        isHole && "✕",
      );
    },
    34,
  );
}

/** @param {Change} change */
function sides(change) {
  const given = work.puzzle.sides ?? {};
  return ["top", "right", "bottom", "left"].map((side) => {
    const { [side]: shown, ...others } = given;
    const pattern = Array.isArray(shown) ? [[String(shown), String(shown)]] : [];
    const options = [["", "As the border"], ["free", "Anything"], ...named(), ...pattern];
    return choice(`The ${side} side`, String(shown ?? ""), options, (name) =>
      change({ sides: name ? { ...others, [side]: name } : others }),
    );
  });
}

/** @param {Change} change */
export function ruleControls(change) {
  const { puzzle } = work;
  /** @param {string} label @param {"rows" | "cols"} key */
  const size = (label, key) =>
    entry(
      label,
      puzzle[key],
      (value) => {
        const length = Math.max(1, Math.min(Math.round(Number(value)), LONGEST_SIDE));
        const [rows, cols] = key === "rows" ? [length, puzzle.cols] : [puzzle.rows, length];
        change({ rows, cols, holes: puzzle.holes.filter(([row, col]) => row <= rows && col <= cols) });
      },
      { min: 1, max: LONGEST_SIDE },
    );
  const unpin = puzzle.place.map((pin) =>
    button(`Unpin row ${pin.row}, column ${pin.col}`, () =>
      change({ place: puzzle.place.filter((other) => other !== pin) }),
    ),
  );
  return {
    usual: [
      row(
        size("Rows", "rows"),
        size("Columns", "cols"),
        choice(
          "The border shows",
          puzzle.border,
          [["free", "Anything"], ["any", "All one colour"], ...named()],
          (border) => change({ border }),
        ),
      ),
      tick("Tiles may be turned", puzzle.rotate, (rotate) => change({ rotate })),
      unpin.length > 0 && row(...unpin),
    ],
    more: [
      tick("Tiles may be flipped over", puzzle.flip ?? false, (flip) => change({ flip })),
      row(
        choice(
          "Touching edges are",
          puzzle.match ?? "",
          [
            ["", "As the names suggest"],
            ["same", "The same colour"],
            ["halves", "Halves, by their names"],
          ],
          (match) => change({ match: match || undefined }),
        ),
        choice(
          "The board is",
          puzzle.wrap ?? "none",
          [
            ["none", "Flat"],
            ["cylinder", "A cylinder"],
            ["torus", "A torus"],
          ],
          (wrap) => change({ wrap }),
        ),
      ),
      row(...sides(change)),
      text("Click a cell to make it a hole.", "soft"),
      html("div", {}, holes(change)),
    ],
  };
}
