/**
 * The owner's work. Each tab has its own copy, and a new tab starts from the one last saved.
 * Later releases must go on reading every version of this format.
 */
import { banner } from "./dom.js";

/** @import { Duel, Puzzle, Solitaire } from "./types.js" */

const KEY = "squaredeal";
const VERSION = 1;

/** @param {number} rows @param {number} cols @returns {Puzzle} */
export function blankPuzzle(rows, cols) {
  const tiles = Array.from({ length: rows * cols }, () => ["", "", "", ""]);
  return { rows, cols, tiles, border: "free", rotate: true, holes: [], place: [] };
}

export const work = {
  version: VERSION,
  puzzle: blankPuzzle(0, 0),
  colours: /** @type {string[]} */ ([]),
  earlier: /** @type {{puzzle: Puzzle, colours: string[]}[]} */ ([]),
  pasted: "",
  given: "", // the digest of the last puzzle that was named on the command line
  solitaire: /** @type {Solitaire | null} */ (null),
  duel: /** @type {Duel | null} */ (null),
  showWays: true,
};

let isReadOnly = false;

/** Returns whether there was any work to restore. */
export function restore() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "null");
    isReadOnly = stored?.version > VERSION;
    if (stored?.version === VERSION) Object.assign(work, stored);
    return stored?.version === VERSION;
  } catch {
    return false;
  }
}

export function save() {
  if (isReadOnly)
    return banner("A later squaredeal stored work here, and it is kept. What you do now is not stored.");
  try {
    const isLarge = JSON.stringify(work).length > 1e6;
    const kept = JSON.stringify(isLarge ? { ...work, earlier: work.earlier.slice(-1) } : work);
    sessionStorage.setItem(KEY, kept);
    localStorage.setItem(KEY, kept);
  } catch {
    banner("This browser will not store your work. Save it as a file before you leave.");
  }
}

/** Keeps the tiles as they are now, for Undo. */
export function remember() {
  work.earlier = [
    ...work.earlier.slice(-49),
    structuredClone({ puzzle: work.puzzle, colours: work.colours }),
  ];
}

/** @param {Puzzle} puzzle */
export const coloursOf = (puzzle) => [...new Set(puzzle.tiles.flat())].filter((name) => name && name !== "*");

/** @param {Puzzle} puzzle */
export function adopt(puzzle, colours = coloursOf(puzzle)) {
  if (work.puzzle.tiles.length) remember();
  Object.assign(work, { puzzle, colours });
  save();
}
