/** Tiles that were photographed: their pictures, and what the reading left in doubt. */
import { fetchImage, keepImage } from "../images.js";
import { posed } from "./draft.js";

/** @import { Opened, Puzzle, Tiles } from "../types.js" */

/** The tiles of a reply, with their pictures put away. @param {string} box @param {Opened} opened @returns {Promise<Tiles>} */
export async function withShots(box, { draft, art, corners, doubts = [] }) {
  const shot = async (/** @type {string | null} */ url, /** @type {number} */ n) => ({
    picture: url?.startsWith("data:image/") ? await keepImage(box, url) : "",
    outline: corners?.[n],
    doubts: doubts.flatMap(({ tile, edge = 0, or = "" }) =>
      tile === n + 1 ? [{ edge, or, was: draft.puzzle.tiles[n][edge] }] : [],
    ),
  });
  const isPhotographed = !!art?.length || doubts.length > 0;
  const shots = !isPhotographed
    ? []
    : await Promise.all(draft.puzzle.tiles.map((_, n) => shot(art?.[n] ?? null, n)));
  return { ...draft, shots, doubts: doubts.flatMap(({ text }) => (text ? [text] : [])) };
}

/** The puzzle with its pictures, for a file. @param {Tiles} tiles @param {Puzzle} puzzle */
export async function withArt(tiles, puzzle = posed(tiles)) {
  const keys = puzzle.tiles.map((_, n) => tiles.shots?.[n]?.picture);
  const art = await Promise.all(keys.map(async (key) => (key && (await fetchImage(key))) || null));
  return art.some(Boolean) ? { ...puzzle, art } : puzzle;
}
