/** Carries the pictures, outlines, corrections and doubts of photographed tiles into and out of puzzle files. */
import { decoded, fetchImage, keepImage } from "../images.js";
import { JOINS, ownersEdges, solversPuzzle } from "./draft.js";
import { sizeOf } from "./photo.js";

/** @import { Opened, Photo, Puzzle, SavedDoubt, SavedPhotographs, Tiles } from "../types.js" */

const KEPT_SIDE = 200; // pixels along a tile, in a photograph that a file keeps

/** @param {SavedDoubt[]} doubts @param {number} tile From 0. @param {string[]} edges */
export const edgeDoubts = (doubts, tile, edges) =>
  doubts.flatMap(({ edge = 0, or = "", ...doubt }) =>
    doubt.tile === tile + 1 ? [{ edge, or, was: edges[edge] }] : [],
  );

/** The doubts that are not about one edge. Any doubt about an edge, the colours or the pairing adds one about
 * the joins, since the reading is then unsure even once that doubt is settled.
 * @param {SavedDoubt[]} doubts */
export function otherDoubts(doubts, hasPictures = true) {
  const wider = doubts.flatMap(({ about = "", text }) => (text ? [{ about, text }] : []));
  const isShaky = hasPictures && doubts.some(({ about }) => !about || ["colours", "pairing"].includes(about));
  return isShaky && !wider.some(({ about }) => about === JOINS.about) ? [...wider, JOINS] : wider;
}

/** @param {string} box @param {string} url @param {boolean} isUnsure @returns {Promise<Photo>} */
async function photoFrom(box, url, isUnsure) {
  const { width, height } = await decoded(url).catch(() => ({ width: 1, height: 1 }));
  return { key: await keepImage(box, url), width, height, isUnsure };
}

/** The tiles of a reply from the solver, with their pictures stored and replaced by keys.
 * @param {string} box @param {Opened} opened @returns {Promise<Tiles>} */
export async function withShots(box, { draft, art, photographs, doubts = [] }) {
  const shot = async (/** @type {string[]} */ edges, /** @type {number} */ n) => {
    const [url, kept] = [art?.[n], photographs?.tiles[n]];
    return {
      picture: url?.startsWith("data:image/") ? await keepImage(box, url) : "",
      doubts: edgeDoubts(doubts, n, edges),
      ...(kept && { outline: { image: kept.image, points: kept.points }, read: kept.read }),
    };
  };
  const isUnsure = doubts.some(({ about }) => about === "tiles");
  const isPhotographed = !!art?.length || doubts.length > 0 || !!photographs;
  return {
    ...draft,
    shots: isPhotographed ? await Promise.all(draft.puzzle.tiles.map(shot)) : [],
    doubts: otherDoubts(doubts, !!art?.length).filter(({ about }) => about !== "unread" || !photographs),
    ...(photographs && {
      photos: await Promise.all(photographs.images.map((url) => photoFrom(box, url, isUnsure))),
      readBoard: photographs.board ?? undefined,
      checked: photographs.checked,
      number: photographs.colours,
      isUnread: doubts.some(({ about }) => about === "unread"),
    }),
  };
}

/** The puzzle with its tiles' pictures. @param {Tiles} tiles @param {Puzzle} puzzle */
export async function withArt(tiles, puzzle = solversPuzzle(tiles)) {
  const keys = puzzle.tiles.map((_, n) => tiles.shots?.[n]?.picture);
  const art = await Promise.all(keys.map(async (key) => (key && (await fetchImage(key))) || null));
  return art.some(Boolean) ? { ...puzzle, art } : puzzle;
}

/** A copy of a photograph for a saved file. A file may be passed on, so whatever lies further than about a
 * tile from the tiles is blacked out.
 * @param {Photo} photo @param {number[][][]} outlines */
async function trimmed({ key, width, height }, outlines) {
  const side = Math.max(1, ...outlines.map(sizeOf));
  const [scale, canvas] = [
    outlines.length ? Math.min(1, KEPT_SIDE / side) : 0.1,
    document.createElement("canvas"),
  ];
  Object.assign(canvas, { width: Math.ceil(scale * width), height: Math.ceil(scale * height) });
  const [pen, image] = [canvas.getContext("2d"), await decoded(await fetchImage(key)).catch(() => null)];
  if (pen && image) {
    Object.assign(pen, { lineWidth: 2.4 * side, lineJoin: "round", imageSmoothingQuality: "high" }).scale(
      scale,
      scale,
    );
    for (const points of outlines) pen.stroke(new Path2D(`M${points.join("L")}Z`));
    Object.assign(pen, { globalCompositeOperation: "source-in" }).drawImage(image, 0, 0, width, height);
  }
  return { url: canvas.toDataURL("image/jpeg", 0.88), scale };
}

/** The photographs, outlines and corrections that a saved file needs, so that its reading can still be
 * corrected.
 * @param {Tiles} tiles @returns {Promise<SavedPhotographs | undefined>} */
export async function savedPhotographs(tiles) {
  const { photos = [], shots = [], puzzle } = tiles;
  if (!photos.length) return undefined;
  const outlinesIn = (/** @type {number} */ image) =>
    shots.flatMap((shot) => (shot?.outline?.image === image ? [shot.outline.points] : []));
  const images = await Promise.all(photos.map((photo, n) => trimmed(photo, outlinesIn(n + 1))));
  const outlined = puzzle.tiles.map((edges, n) => {
    const outline = shots[n]?.outline;
    if (!outline) return null;
    const points = outline.points.map((point) => point.map((each) => each * images[outline.image - 1].scale));
    return {
      image: outline.image,
      points,
      read: ownersEdges(tiles, n).map((name, side) => (name ? null : edges[side])),
    };
  });
  return {
    images: images.map(({ url }) => url),
    tiles: outlined,
    checked: tiles.checked,
    colours: tiles.number,
    board: tiles.readBoard,
  };
}
