/** The controls for the board and the rules. Every rule in force can be seen here. */
import { board } from "./board.js";
import { button, choice, entry, folded, handled, row, text, tick } from "./controls.js";
import { edit } from "./draft.js";

/** @import { Puzzle } from "../types.js" */
/** @import { Painter } from "./pieces.js" */

const [LONGEST_SIDE, LONGEST_OUTLINE] = [50, 18];
const WRAPS = [
  ["none", "Flat"],
  ["cylinder", "A cylinder"],
  ["torus", "A torus"],
];

/** @param {Partial<Puzzle>} changes */
const rule = (changes) => edit(({ puzzle }) => Object.assign(puzzle, changes));

/** The options for a menu of colours. They include the value in force, even if it is not in the palette.
 * @param {Painter} painter @param {string} value */
const named = ({ tiles }, value) =>
  [...new Set([...tiles.colours, value])]
    .filter((name) => !["", "free", "any"].includes(name))
    .map((name) => [name, name]);

/** @param {"rows" | "cols"} key @param {string} typed */
function resize(key, typed) {
  edit(({ puzzle }) => {
    puzzle[key] = Math.max(1, Math.min(Math.round(Number(typed)), LONGEST_SIDE));
    const { rows = 1, cols = 1 } = puzzle;
    puzzle.holes = puzzle.holes.filter(([row, col]) => row <= rows && col <= cols);
    puzzle.place = puzzle.place.filter(({ row, col }) => row <= rows && col <= cols);
    fitBlanks(puzzle, rows * cols - puzzle.holes.length);
  });
}

/** Adds or removes blank tiles, so that an owner has as many to paint as the board takes.
 * @param {Puzzle} puzzle @param {number} cells */
function fitBlanks({ tiles }, cells) {
  const hasBlanks = tiles.some((tile) => !tile.some(Boolean));
  while (tiles.length > cells && !tiles[tiles.length - 1].some(Boolean)) tiles.pop();
  while (hasBlanks && tiles.length < cells) tiles.push(tiles[0].map(() => ""));
}

/** @param {string} form @param {number} length */
function reshape(form, length) {
  edit(({ puzzle }) => {
    const n = Math.max(1, Math.min(Math.round(length), LONGEST_OUTLINE));
    const ofHexagons = form === "triangle" ? (n * (n + 1)) / 2 : 3 * n * (n - 1) + 1;
    Object.assign(puzzle, { board: `${form}:${n}`, holes: [], place: [] });
    fitBlanks(puzzle, puzzle.shape === "hexagon" ? ofHexagons : n * n * (form === "triangle" ? 1 : 6));
  });
}

/** @param {Puzzle} puzzle */
function size({ rows, cols, board, mesh, shape }) {
  if (mesh) return [text(`The board is the file's own, of ${mesh.length} cells.`)];
  if (!board)
    return [
      entry("Rows", rows ?? 1, (typed) => resize("rows", typed), { min: 1, max: LONGEST_SIDE }),
      entry("Columns", cols ?? 1, (typed) => resize("cols", typed), { min: 1, max: LONGEST_SIDE }),
    ];
  const [form, length] = board.split(":");
  const forms = (shape ? ["triangle", "hexagon"] : ["cube"]).map((each) => [each, `A ${each}`]);
  return [
    choice("The board", form, forms, (other) => reshape(other, Number(length))),
    entry("Cells along a side", Number(length), (typed) => reshape(form, Number(typed)), {
      min: 1,
      max: LONGEST_OUTLINE,
    }),
  ];
}

/** @param {Painter} painter */
function holes(painter) {
  const { holes } = painter.tiles.puzzle;
  return (
    painter.fullBoard &&
    board("Holes", painter.fullBoard.cells, painter, (cell) => {
      const others = holes.filter(([row, col]) => row !== cell.row || col !== cell.col);
      const isHole = others.length < holes.length;
      const onclick = handled(() => rule({ holes: isHole ? others : [...holes, [cell.row, cell.col]] }));
      const name = `A hole at row ${cell.row}, column ${cell.col}`;
      return painter.piece(cell, {
        class: isHole && "hole",
        "aria-label": name,
        "aria-pressed": String(isHole),
        onclick,
      });
    })
  );
}

/** @param {Painter} painter */
function sides(painter) {
  return ["top", "right", "bottom", "left"].map((side) => {
    const { [side]: shown = "", ...others } = painter.tiles.puzzle.sides ?? {};
    const options = [["", "As the border"], ["free", "Anything"], ...named(painter, String(shown))];
    return choice(`The ${side} side`, String(shown), options, (name) =>
      rule({ sides: name ? { ...others, [side]: name } : others }),
    );
  });
}

/** @param {Painter} painter */
export function ruleControls(painter) {
  const { puzzle } = painter.tiles;
  const border = [puzzle.border].flat().join(" or ");
  const borders = [["free", "Anything"], ["any", "All one colour"], ...named(painter, border)];
  const unpin = puzzle.place.map((pin) =>
    button(`Unpin row ${pin.row}, column ${pin.col}`, () =>
      rule({ place: puzzle.place.filter((other) => other !== pin) }),
    ),
  );
  return [
    row(
      ...size(puzzle),
      choice("The border shows", border, borders, (border) =>
        edit((tiles) => Object.assign(tiles, { puzzle: { ...tiles.puzzle, border }, asksBorder: false })),
      ),
    ),
    tick("Tiles may be turned", puzzle.rotate, (rotate) => rule({ rotate })),
    tick("There is no end of each tile", puzzle.repeat ?? false, (repeat) => rule({ repeat })),
    row(...unpin),
    !!puzzle.rim?.length &&
      row(
        text(`The frame shows ${puzzle.rim.join(", ")}.`),
        button("Drop the frame", () => rule({ rim: [] })),
      ),
    folded(
      "More rules, and holes",
      tick("Tiles may be flipped over", puzzle.flip ?? false, (flip) => rule({ flip })),
      !!puzzle.rows &&
        row(
          choice("The board is", puzzle.wrap ?? "none", WRAPS, (wrap) => rule({ wrap })),
          ...sides(painter),
        ),
      text("Tap a cell to make it a hole.", "soft"),
      holes(painter),
    ),
  ];
}
