/** Takes in photographs: for a new puzzle, as more of this one, or in place of one of its pictures. */
import { act, doing } from "../api.js";
import { h } from "../dom.js";
import { decoded, keepImage } from "../images.js";
import { render } from "../render.js";
import { blankTiles, box, history, newId, open, shelve } from "../store.js";
import { button, picker, row, text } from "./controls.js";
import { addPhoto, removePhoto } from "./outlines.js";
import { correct } from "./reading.js";
import { sentence } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { Tiles } from "../types.js" */
/** @typedef {{url: string, width: number, height: number, outlines: number[][][], isUnsure?: boolean}} Taken */
/** @typedef {{box?: string, replaces?: string}} Purpose Without a box, the pictures begin a new puzzle. */

const LONGEST_SIDE = 2000; // pixels that are kept
const UNREADABLE = "this browser cannot open it. If it is HEIC, export it as JPEG";
let activity = "";
let isStopped = false;
/** The pictures that could not be read. One in which no tiles were found can still be outlined by hand.
 * @type {{words: string, taken?: Taken, purpose: Purpose}[]} */
let failures = [];

/** Makes a smaller JPEG of a photograph. Drawing it afresh applies its EXIF turn and its colour profile, and
 * drops its location.
 * @param {Blob} file @returns {Promise<Taken>} */
async function shrunk(file) {
  const address = URL.createObjectURL(file);
  const image = await decoded(address).finally(() => URL.revokeObjectURL(address));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((length) => Math.round(scale * length));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (pen) Object.assign(pen, { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, width, height);
  const url = canvas.toDataURL("image/jpeg", 0.92);
  canvas.width = 0; // This frees its pixels now, and not at some later collection.
  return { url, width, height, outlines: [] };
}

/** @param {Taken[]} pictures @param {Purpose} purpose */
async function keep(pictures, purpose) {
  const id = purpose.box ?? newId();
  const keys = await Promise.all(pictures.map(({ url }) => keepImage(id, url)));
  const add = (/** @type {Tiles} */ tiles) => {
    if (purpose.replaces) removePhoto(tiles, purpose.replaces);
    pictures.forEach(({ url, outlines, ...photo }, n) =>
      addPhoto(tiles, { ...photo, key: keys[n] }, outlines),
    );
    return tiles;
  };
  if (purpose.box) {
    open(id);
    correct(add);
  } else shelve("My box", { id, tiles: history({ ...add(blankTiles(0, [])), isUnread: true }) });
  purpose.box = id;
  location.hash = "#photo";
}

/** Finds the tiles in each photograph, and adds them to a puzzle.
 * @param {Blob[]} files @param {Purpose} purpose */
export async function takePhotos(files, purpose = {}) {
  const [found, isOneOfMany] = [/** @type {Taken[]} */ ([]), files.length > 1 || !!purpose.box];
  [failures, isStopped] = [[], false];
  for (const [n, file] of files.entries()) {
    const name = `${files.length > 1 ? `picture ${n + 1}` : "the picture"}${file instanceof File ? ` (${file.name})` : ""}`;
    activity = `Finding the tiles in ${name}…`;
    render();
    const taken = await shrunk(file).catch(() => undefined);
    const call =
      taken && act("finding", "outline", { image: taken.url.split(",")[1], name, isOneOfMany }, () => {});
    await call?.ended;
    if (isStopped) break;
    const {
      result,
      error = taken ? "squaredeal is not answering" : `${name}: ${UNREADABLE}`,
      finding,
    } = call ?? {};
    if (taken && result) found.push({ ...taken, ...result });
    else
      failures.push({
        words: sentence(error),
        taken: finding?.kind === "no-tiles" ? taken : undefined,
        purpose,
      });
  }
  if (found.length) await keep(found, purpose);
  activity = "";
  render();
}

/** @param {() => Purpose} purpose */
export const cameraButtons = (purpose) => [
  picker("Add a photo", (files) => takePhotos(files, purpose()), {
    accept: "image/*",
    capture: "environment",
  }),
  picker("Add from my photos", (files) => takePhotos(files, purpose()), {
    accept: "image/*",
    multiple: true,
  }),
];

/** How the latest pictures are getting on, and which of them failed. @returns {Child[]} */
export function cameraNews() {
  const call = doing("finding");
  const stop = () => {
    [isStopped, activity] = [true, ""];
    call?.stop();
  };
  const bar = h("progress", {
    key: !call?.progress,
    "aria-label": activity,
    ...(call?.progress && { value: call.progress }),
  });
  if (activity) return [row(bar, text(`${activity} ${call?.note ?? ""}`, "soft name"), button("Stop", stop))];
  const relevant = failures.filter(({ purpose }) => !purpose.box || purpose.box === box().id);
  return relevant.map((failure) => {
    const { words, taken, purpose } = failure;
    const dismiss = () => failures.splice(failures.indexOf(failure), 1);
    const byHand = () => taken && dismiss() && keep([taken], purpose);
    return h(
      "div",
      { class: "finding refusal" },
      text(words),
      row(taken && button("Outline them myself", byHand), button("Leave it out", dismiss)),
    );
  });
}
