/** Changes to the photographs and the outlines on them. A tile keeps its corrections as its outline moves. */
import { forgetJoins, recolour } from "./draft.js";
import { sizeOf } from "./photo.js";
import { between } from "./pieces.js";

/** @import { Photo, Shot, Tiles } from "../types.js" */

/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {number[][]} points */
const centreOf = (points) => between(points[0], points[2]);

/** @param {Tiles} tiles @param {number} image From 1. */
export const outlinesIn = ({ shots = [] }, image) =>
  shots.flatMap((shot, tile) =>
    shot?.outline?.image === image ? [{ tile, points: shot.outline.points }] : [],
  );

/** Removes tiles, and any colour that was only on them. @param {Tiles} tiles @param {number[]} numbers */
export function removeTiles(tiles, numbers) {
  if (numbers.length) forgetJoins(tiles);
  const shown = numbers.flatMap((n) => tiles.puzzle.tiles[n]);
  tiles.puzzle.tiles = tiles.puzzle.tiles.filter((_, n) => !numbers.includes(n));
  tiles.shots = tiles.shots?.filter((_, n) => !numbers.includes(n));
  const left = ["", "*", ...tiles.puzzle.tiles.flat()];
  for (const name of new Set(shown)) if (!left.includes(name)) recolour(tiles, name, "");
}

/** Gives a tile a new outline. Its corners start where the old one's did, so that each edge stays the same
 * edge.
 * @param {Shot | null | undefined} shot @param {number[][]} points */
export function moveOutline(shot, points) {
  if (!shot?.outline) return;
  const old = shot.outline.points;
  const turned = points.map((_, n) => [...points.slice(n), ...points.slice(0, n)]);
  const misfit = (/** @type {number[][]} */ each) =>
    each.reduce((sum, point, n) => sum + distance(point, old[n]), 0);
  shot.outline.points = turned.sort((a, b) => misfit(a) - misfit(b))[0];
  shot.picture = "";
}

/** Adds outlines to a picture. A new outline moves the old one that is on its tile, or else makes a new tile.
 * Any other tiles that it covers are removed.
 * @param {Tiles} tiles @param {number} image @param {number[][][]} outlines */
export function placeOutlines(tiles, image, outlines) {
  const [old, moved, covered] = [outlinesIn(tiles, image), new Set(), new Set()];
  const shots = tiles.puzzle.tiles.map((_, n) => tiles.shots?.[n] ?? null);
  tiles.shots = shots;
  for (const points of outlines) {
    const away = (/** @type {number[][]} */ other) =>
      distance(centreOf(other), centreOf(points)) / sizeOf(points);
    const same = old.find(
      (each) =>
        away(each.points) < 0.3 && sizeOf(each.points) > 0.7 * sizeOf(points) && !moved.has(each.tile),
    );
    for (const each of old) if (away(each.points) < 0.7) covered.add(each.tile);
    if (same) {
      moved.add(same.tile);
      moveOutline(shots[same.tile], points);
    } else {
      tiles.puzzle.tiles.push(["", "", "", ""]);
      shots.push({ picture: "", outline: { image, points }, doubts: [], read: ["", "", "", ""] });
    }
  }
  removeTiles(
    tiles,
    [...covered].filter((tile) => !moved.has(tile)),
  );
}

/** @param {Tiles} tiles @param {Photo} photo @param {number[][][]} outlines */
export function addPhoto(tiles, photo, outlines) {
  tiles.photos = [...(tiles.photos ?? []), photo];
  tiles.checked = tiles.checked?.filter((about) => about !== "tiles" && about !== "colours");
  placeOutlines(tiles, tiles.photos.length, outlines);
}

/** Removes a photograph and its tiles. @param {Tiles} tiles @param {string} key */
export function removePhoto(tiles, key) {
  const image = 1 + (tiles.photos ?? []).findIndex((photo) => photo.key === key);
  if (!image) return;
  removeTiles(
    tiles,
    outlinesIn(tiles, image).map(({ tile }) => tile),
  );
  tiles.photos?.splice(image - 1, 1);
  tiles.checked = tiles.checked?.filter((about) => about !== "tiles");
  for (const shot of tiles.shots ?? []) if (shot?.outline && shot.outline.image > image) shot.outline.image--;
}
