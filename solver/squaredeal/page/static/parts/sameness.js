/** Tells whether two puzzles are the same, and hides the order in which a puzzle's tiles were entered. */

/** @import { Puzzle } from "../types.js" */

/** @template T @param {T[]} items */
const sorted = (items) =>
  items
    .map((item) => JSON.stringify(item))
    .sort()
    .map((item) => /** @type {T} */ (JSON.parse(item)));

/** The tiles sorted, each in its least turn. Tiles are often entered as they lie solved, which this hides.
 * @param {Puzzle} puzzle */
export const inNeutralOrder = ({ tiles, rotate }) =>
  sorted(
    tiles.map((tile) =>
      rotate ? sorted(tile.map((_, n) => [...tile.slice(n), ...tile.slice(0, n)]))[0] : tile,
    ),
  );

/** A text that is equal for two puzzles with the same tiles and rules, however they are listed.
 * @param {Puzzle} puzzle */
export function canonicalForm(puzzle) {
  const { rows, cols, board, shape, mesh, wrap, sides, rim, rotate, flip, repeat, match } = puzzle;
  const used = new Set(puzzle.tiles.flat());
  const pairs = (puzzle.pairs ?? []).filter((pair) => pair.some((name) => used.has(name))).map(sorted);
  const pins = puzzle.place.map(({ row, col, edges }) => [row, col, edges]);
  const rules = [rows, cols, board, shape, mesh, wrap === "none" ? "" : wrap, rotate, flip, repeat, match];
  const lists = [Object.entries(sides ?? {}), [puzzle.border].flat(), puzzle.holes, pins, pairs];
  return JSON.stringify([
    rules.map((rule) => rule || null),
    rim ?? [],
    lists.map((list) => sorted(/** @type {unknown[]} */ (list))),
    inNeutralOrder(puzzle),
  ]);
}
