/**
 * Reads the photographs again whenever the tiles say that they are unread, whichever screen is on show. The
 * owner's corrections go with the request, and the reply changes only what the owner has not decided.
 */
import { ask } from "../api.js";
import { imageOf, keepImage } from "../images.js";
import { box } from "../store.js";
import { JOINS, UNSURE, checkedJoins, edit, ownersEdges, recolour } from "./draft.js";
import { edgeDoubts, otherDoubts } from "./shots.js";

/** @import { Call } from "../api.js" */
/** @import { Replies, Tiles } from "../types.js" */

/** How many edges the last reading moved, and the tiles as it left them. */
export const lastReading = { moved: 0, tiles: "" };
/** @type {Call<Replies["scan"]> | undefined} */
let applying;

/** The numbers of the tiles that are outlined, picture by picture. @param {Tiles} tiles */
const outlined = ({ shots = [] }) =>
  [...shots.keys()]
    .filter((n) => shots[n]?.outline)
    .sort((a, b) => Number(shots[a]?.outline?.image) - Number(shots[b]?.outline?.image));

/** @param {Tiles} tiles */
function requestFor(tiles) {
  const [{ puzzle, shots = [], photos = [], checked = [] }, numbers] = [tiles, outlined(tiles)];
  const elsewhere = puzzle.tiles.filter((_, n) => !numbers.includes(n)).flat();
  // The reading numbers the edges of only the outlined tiles, picture by picture.
  const renumbered = (/** @type {number[][]} */ joins) =>
    joins
      .map((join) => join.map((edge) => 4 * numbers.indexOf(edge >> 2) + (edge % 4)))
      .filter((join) => join.every((edge) => edge >= 0));
  const { fits, misfits } = checkedJoins(tiles);
  return {
    fits: renumbered(fits),
    misfits: renumbered(misfits),
    images: photos.map(({ key }) => imageOf(key).split(",")[1]),
    corners: numbers.map((n) => shots[n]?.outline),
    before: numbers.map((n) => puzzle.tiles[n]),
    said: numbers.map((n) => ownersEdges(tiles, n)),
    taken: elsewhere,
    colours: tiles.number,
    isOutlined: checked.includes("tiles"),
    meetThemselves: checked.includes("pairing") && !puzzle.pairs?.length,
  };
}

/** Takes the pairs of a new reading. If the owner has settled the pairing, it takes only those of new groups.
 * @param {Tiles} tiles @param {string[][]} read @param {string[]} names */
function mergePairs(tiles, read, names) {
  const { puzzle, checked } = tiles;
  const isOwners = checked?.includes("pairing");
  const kept = (puzzle.pairs ?? []).filter((pair) => isOwners || !pair.some((name) => names.includes(name)));
  const isNew = (/** @type {string} */ name) => !isOwners || !tiles.colours.includes(name);
  puzzle.pairs = [...kept, ...read.filter((pair) => pair.every(isNew))];
  // A group that the owner has never seen cannot have been paired by them.
  if (kept.length && names.some(isNew)) tiles.checked = checked?.filter((about) => about !== "pairing");
}

/** Takes a new reading into the tiles, apart from what the owner has decided.
 * @param {Tiles} tiles @param {Replies["scan"]} read @param {string[]} pictures */
function merge(tiles, read, pictures) {
  const [{ puzzle }, before] = [tiles, structuredClone(tiles.puzzle.tiles)];
  outlined(tiles).forEach((tile, n) => {
    const [said, shot] = [ownersEdges(tiles, tile), tiles.shots?.[tile]];
    puzzle.tiles[tile] = read.tiles[n].map((name, side) => said[side] ?? name);
    Object.assign(shot ?? {}, {
      picture: pictures[n],
      read: read.tiles[n].map((name, side) => (said[side] ? null : name)),
      oddness: read.oddness[n],
      margins: read.margins[n],
      doubts: edgeDoubts(read.doubts, n, read.tiles[n]).filter(({ edge }) => !said[edge]),
    });
  });
  const names = [...new Set(puzzle.tiles.flat())].filter((name) => name && name !== "*");
  for (const gone of new Set(before.flat()))
    if (gone && gone !== "*" && !names.includes(gone)) recolour(tiles, gone, "");
  // A join that does not fit outweighs an earlier word about the pairs.
  if (tiles.joins?.some(({ fits }) => !fits) && puzzle.pairs?.length)
    tiles.checked = tiles.checked?.filter((about) => about !== "pairing");
  mergePairs(tiles, read.pairs, read.tiles.flat());
  const board = [puzzle.rows, puzzle.cols];
  if (puzzle.rows === 0 || String(board) === String(tiles.readBoard)) [puzzle.rows, puzzle.cols] = read.board;
  const doubts = otherDoubts(read.doubts);
  // A doubt about the joins stays through every later reading, until they are confirmed as they then stand.
  const wasShaky = tiles.joins?.length || tiles.doubts?.some((doubt) => Object(doubt).about === JOINS.about);
  if (wasShaky && !doubts.includes(JOINS)) doubts.push(JOINS);
  if (String(before) !== String(puzzle.tiles))
    tiles.checked = tiles.checked?.filter((about) => about !== JOINS.about);
  const isUnsure =
    tiles.photos?.some((photo) => photo.isUnsure) && !doubts.some(({ about }) => about === "tiles");
  Object.assign(tiles, {
    colours: [...new Set([...tiles.colours, ...(puzzle.pairs ?? []).flat(), ...names])],
    doubts: isUnsure ? [UNSURE, ...doubts] : doubts,
    pairings: read.pairings,
    readBoard: read.board,
    vouched: true,
    isUnread: false,
  });
  const moved = before.flat().filter((name, n) => name && name !== puzzle.tiles.flat()[n]).length;
  Object.assign(lastReading, { moved, tiles: JSON.stringify(puzzle.tiles) });
}

/** @param {Call<Replies["scan"]>} call @param {Replies["scan"]} read */
async function apply(call, read) {
  const { id, tiles } = box();
  const kept = outlined(tiles.now).map((tile) => tiles.now.shots?.[tile]?.picture);
  applying = call;
  const pictures = await Promise.all(kept.map((key, n) => key || keepImage(id, read.art[n])));
  applying = undefined;
  // It is undone together with the change that called for it.
  if (box().id === id && currentReading() === call) edit((now) => merge(now, read, pictures), true);
}

/** The call that is reading the photographs, if they need it. */
export function currentReading() {
  const tiles = box().tiles.now;
  const isReady = tiles.isUnread && outlined(tiles).length && tiles.photos?.every(({ key }) => imageOf(key));
  return isReady ? ask("scan", requestFor(tiles)) : undefined;
}

/** Starts a reading that is due, and applies one that has come. It is called at each drawing of the page. */
export function keepReading() {
  const call = currentReading();
  if (call?.result && call !== applying) apply(call, call.result);
}

/** Makes a correction, and has the other edges read again in its light. @param {(tiles: Tiles) => unknown} alter */
export const correct = (alter) =>
  edit((tiles) => {
    alter(tiles);
    tiles.isUnread = outlined(tiles).length > 0;
  });
