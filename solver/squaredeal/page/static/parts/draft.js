/** Questions about a puzzle that is being entered, and changes that keep its rules in step with its tiles. */
import { change } from "../store.js";

/** @import { Puzzle, Tiles } from "../types.js" */

export const UNSURE = {
  about: "tiles",
  text: "a tile may have been missed, or something else taken for one",
};

export const JOINS = { about: "joins", text: "the reading had doubts, so its joins need a look" };

/** The joins that the owner has checked, as the solver takes them. @param {Tiles} tiles */
export function checkedJoins({ joins = [] }) {
  const [fits, misfits] = [true, false].map((wanted) =>
    joins.filter((join) => join.fits === wanted).map(({ edges }) => edges),
  );
  return { fits, misfits };
}

/** Forgets which joins were checked. Joins name their tiles by number, so they are void once the numbers
 * change.
 * @param {Tiles} tiles */
export function forgetJoins(tiles) {
  if (tiles.joins) tiles.joins = [];
  tiles.checked = tiles.checked?.filter((about) => about !== JOINS.about);
}

/** Reopens the doubt that a tile may lack its outline, since the owner settled it for other tiles.
 * @param {Tiles} tiles */
function doubtOutlinesAgain(tiles) {
  tiles.checked = tiles.checked?.filter((about) => about !== "tiles");
  tiles.doubts = [UNSURE, ...widerDoubts(tiles).filter(({ about }) => about !== "tiles")];
  for (const photo of tiles.photos ?? []) photo.isUnsure = true;
}

/** Changes the open puzzle's tiles or rules, as a step that can be undone. If the number of tiles changes,
 * the checks that rested on it are reopened.
 * @param {(tiles: Tiles) => unknown} alter */
export function edit(alter, continues = false) {
  const alterAndRecount = (/** @type {Tiles} */ tiles) => {
    const before = tiles.puzzle.tiles.length;
    alter(tiles);
    if (tiles.puzzle.tiles.length < before) forgetJoins(tiles);
    if (!tiles.photos?.length || tiles.puzzle.tiles.length === before) return;
    if (tiles.checked?.includes("tiles")) doubtOutlinesAgain(tiles);
    // Files from 0.4.0 do not say whether the owner chose the board. It then follows the number of tiles.
    tiles.readBoard ??= [Number(tiles.puzzle.rows), Number(tiles.puzzle.cols)];
  };
  change("tiles", alterAndRecount, { continues });
}

/** @param {Puzzle} puzzle */
export const unpainted = (puzzle) => puzzle.tiles.flat().filter((name) => !name).length;

/** @param {Puzzle} puzzle @param {string} name */
export const partnerOf = (puzzle, name) =>
  puzzle.pairs?.find((pair) => pair.includes(name))?.find((other) => other !== name) ?? "";

/** The edges in doubt. A doubt ends when its edge is changed, or vouched for. @param {Tiles} tiles */
export const doubtedEdges = ({ puzzle, shots }) =>
  (shots ?? []).flatMap((shot, tile) =>
    (shot?.doubts ?? [])
      .filter(({ edge, was }) => puzzle.tiles[tile]?.[edge] === was)
      .map((doubt) => ({ ...doubt, tile })),
  );

/** For each edge of a photographed tile, the name that the owner has given it, or else null.
 * @param {Tiles} tiles @param {number} tile */
export const ownersEdges = ({ puzzle, shots }, tile) =>
  puzzle.tiles[tile].map((name, side) => (name && name !== shots?.[tile]?.read?.[side] ? name : null));

/** Records that the owner says this edge is right as it stands.
 * @param {Tiles} tiles @param {number} tile @param {number} side */
export function vouchFor({ shots }, tile, side) {
  const shot = shots?.[tile];
  shot?.read?.splice(side, 1, null);
  if (shot) shot.doubts = shot.doubts.filter(({ edge }) => edge !== side);
}

/** Every edge of one colour, the most typical first. @param {Tiles} tiles @param {string} name */
export function membersOf(tiles, name) {
  const doubts = doubtedEdges(tiles);
  const members = tiles.puzzle.tiles.flatMap((edges, tile) =>
    edges.flatMap((each, side) => {
      if (each !== name) return [];
      const isDoubted = doubts.some((doubt) => doubt.tile === tile && doubt.edge === side);
      return [
        { tile, side, isDoubted, oddness: isDoubted ? 1e9 : (tiles.shots?.[tile]?.oddness?.[side] ?? 0) },
      ];
    }),
  );
  return members.sort((a, b) => a.oddness - b.oddness);
}

/** The edge that stands for a colour: the most typical of those that the owner has named, or else of all.
 * It is never the edge `unlike`, which is to be compared with it.
 * @param {Tiles} tiles @param {string} name @param {{tile: number, side: number}} [unlike]
 * @returns {{tile: number, side: number} | undefined} */
export function exampleOf(tiles, name, unlike) {
  const members = membersOf(tiles, name).filter(
    ({ tile, side }) => tile !== unlike?.tile || side !== unlike.side,
  );
  return members.find(({ tile, side }) => ownersEdges(tiles, tile)[side]) ?? members[0];
}

/** The doubts that are about more than one edge, and that the owner has not settled. @param {Tiles} tiles */
export const widerDoubts = ({ doubts, checked }) =>
  (doubts ?? [])
    .map((doubt) => (typeof doubt === "string" ? { about: doubt, text: doubt } : doubt))
    .filter(({ about }) => !checked?.includes(about));

/** Records that the owner has checked a subject of doubt, so that no reading may doubt it or change it.
 * @param {Tiles} tiles @param {string} about */
export function settle(tiles, about) {
  tiles.checked = [...new Set([...(tiles.checked ?? []), about])];
}

/** The doubts that are still open, as a puzzle file has them. @param {Tiles} tiles */
const openDoubts = (tiles) => [
  ...doubtedEdges(tiles).map(({ tile, edge, or }) => ({ tile: tile + 1, edge, or })),
  ...widerDoubts(tiles),
  ...(tiles.isUnread ? [{ about: "unread", text: "the photograph was still being read" }] : []),
];

/** Whether the reading of a photograph still leaves anything in doubt. @param {Tiles} tiles */
export const hasDoubts = (tiles) => openDoubts(tiles).length > 0;

/** The puzzle as it is sent to the solver. Pairs that are on no tile are left out, since it would refuse
 * them. Open doubts are put in, so that it gives no answer while there are any.
 * @param {Tiles} tiles */
export function solversPuzzle(tiles) {
  const { puzzle, vouched, asksBorder } = tiles;
  const used = new Set(puzzle.tiles.flat());
  const unsettled = [...(vouched ? [] : ["names", "match"]), ...(asksBorder ? ["border"] : [])];
  return {
    ...puzzle,
    pairs: puzzle.pairs?.filter((pair) => pair.some((name) => used.has(name))),
    doubts: hasDoubts(tiles) ? openDoubts(tiles) : undefined,
    unsettled: unsettled.length ? unsettled : undefined,
  };
}

/** The colours in groups: a colour alone, or two halves. @param {Tiles} tiles */
export function colourGroups({ puzzle, colours }) {
  return colours.flatMap((name, n) => {
    const partner = colours.indexOf(partnerOf(puzzle, name));
    return partner < 0 ? [[name]] : partner > n ? [[name, colours[partner]]] : [];
  });
}

/** The palette's spelling of a typed colour, or the name as typed if it is new. Case tells two names apart
 * only if both are in the palette, as A and a may be.
 * @param {Tiles} tiles @param {string} typed */
export function spelling({ colours }, typed) {
  const name = typed.trim().replace(/\s+/g, " ");
  return colours.includes(name)
    ? name
    : (colours.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
}

/** Renames a colour everywhere. If the new name is taken the two merge, and if it is "" the colour is removed.
 * @param {Tiles} tiles @param {string} old @param {string} name */
export function recolour(tiles, old, name) {
  const { puzzle, colours } = tiles;
  const isNew = name !== "" && name !== "*" && !colours.includes(name);
  /** @param {string} each */
  const renamed = (each, otherwise = "") => (each === old ? name || otherwise : each);
  tiles.colours = isNew ? colours.map((each) => renamed(each)) : colours.filter((each) => each !== old);
  tiles.vouched = false;
  // One edge of each group records, for later readings, what the owner has called it.
  for (const like of [old, name].map((each) => exampleOf(tiles, each)))
    if (name && like) vouchFor(tiles, like.tile, like.side);
  for (const shot of tiles.shots ?? [])
    if (shot?.read && name) shot.read = shot.read.map((each) => each && renamed(each));
  tiles.pairings = [];
  for (const doubt of (tiles.shots ?? []).flatMap((shot) => shot?.doubts ?? []))
    Object.assign(doubt, { was: renamed(doubt.was), or: renamed(doubt.or) });
  puzzle.tiles = puzzle.tiles.map((tile) => tile.map((each) => renamed(each)));
  puzzle.pairs = puzzle.pairs
    ?.filter((pair) => isNew || !pair.includes(old))
    .map((pair) => pair.map((each) => renamed(each)));
  puzzle.rim = puzzle.rim?.map((each) => renamed(each, "*"));
  const border = [...new Set([puzzle.border].flat().map((each) => renamed(each)))].filter(Boolean);
  puzzle.border = border.includes("*") ? "free" : border.length > 1 ? border : (border[0] ?? "free");
  for (const pin of puzzle.place) pin.edges = pin.edges.map((each) => renamed(each));
  puzzle.place = puzzle.place.filter((pin) => pin.edges.every(Boolean));
  for (const [side, shown] of Object.entries(puzzle.sides ?? {})) {
    const now = Array.isArray(shown) ? shown.map((each) => renamed(each, "*")) : renamed(shown, "free");
    puzzle.sides = { ...puzzle.sides, [side]: now };
  }
}

/** Makes two colours halves of each other, and ends any pairs that they were in.
 * @param {Tiles} tiles @param {string} name @param {string} other With "", the colour meets itself again. */
export function pair(tiles, name, other) {
  const { puzzle } = tiles;
  if (tiles.photos) settle(tiles, "pairing");
  const kept = (puzzle.pairs ?? []).filter((each) => !each.includes(name) && !each.includes(other));
  puzzle.pairs = other ? [...kept, [name, other]] : kept;
}

/** Pairs two colours, and then pairs the two partners that they leave over.
 * @param {Tiles} tiles @param {string} name @param {string} other */
export function swapPartner(tiles, name, other) {
  const [one, another] = [partnerOf(tiles.puzzle, name), partnerOf(tiles.puzzle, other)];
  pair(tiles, name, other);
  if (one && another && one !== other) pair(tiles, one, another);
}
