/** Opens files and pasted text, and saves a puzzle or the whole shelf as a file. */
import { request } from "../api.js";
import { download } from "../dom.js";
import { fetchImage, keepImageAs } from "../images.js";
import { onLeaving } from "../passing.js";
import { render } from "../render.js";
import { VERSION, boxCalled, history, keep, newId, shelf, shelve } from "../store.js";
import { takePhotos } from "./camera.js";
import { button, entry, stack, text } from "./controls.js";
import { solversPuzzle, unpainted } from "./draft.js";
import { savedPhotographs, withArt, withShots } from "./shots.js";
import { counted, findingView, sentence } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { Box, Finding, Tiles } from "../types.js" */
/** @typedef {{name: string, content: string, said: object, finding?: Finding, note?: string}} Reading */

const LARGEST = 20_000_000; // bytes; the solver refuses what is cut short here
const LARGEST_SHELF = 400_000_000;
const READING = "Reading…";
const SHELF_START = '{"squaredeal shelf":';
/** The files that are not yet on the shelf, each with what the owner has `said` of it. @type {Reading[]} */
let unopened = [];
/** The reader's remarks about the puzzle that was last opened. They are shown until its tiles change. */
export const remarks = { about: "", findings: /** @type {Finding[]} */ ([]) };

onLeaving("screen", () => {
  unopened = unopened.filter(({ finding, note }) => finding || note === READING);
});

/** Puts a puzzle on the shelf, and goes to a `screen` that shows it.
 * @param {string} name @param {Tiles} tiles @param {{findings?: Finding[], id?: string, screen?: string}} more */
export function begin(name, tiles, { findings = [], id = newId(), screen = "#tiles" } = {}) {
  shelve(name, { id, tiles: history(tiles) });
  Object.assign(remarks, { about: JSON.stringify(tiles.puzzle), findings });
  location.hash = screen;
}

/** @param {Blob} blob @returns {Promise<string>} */
function inBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(blob.slice(0, LARGEST + 1));
  });
}

/** @param {Reading} reading @param {object} more */
async function read(reading, more = {}) {
  Object.assign(reading, { said: { ...reading.said, ...more }, finding: undefined, note: READING });
  render();
  const {
    result,
    error = "",
    finding,
  } = await request("read", { content: reading.content, said: reading.said });
  if (result && unopened.includes(reading)) {
    const id = newId();
    const tiles = await withShots(id, result);
    unopened = unopened.filter((each) => each !== reading);
    // While other files that came with it have something to say, the owner stays to see that.
    begin(reading.name, tiles, {
      findings: result.findings,
      id,
      screen: unopened.length ? location.hash : "#tiles",
    });
  } else Object.assign(reading, { finding, note: error && sentence(error) });
  render();
}

/** Forgets the files that could not be opened. */
export function dismissFiles() {
  unopened = unopened.filter(({ note }) => note === READING);
}

/** Opens each file as a puzzle, or restores it if it is a shelf. Photographs that come together make one
 * puzzle.
 * @param {Blob[]} files */
export async function readFiles(files) {
  const photographs = files.filter(({ type }) => type.startsWith("image/"));
  const readings = [];
  dismissFiles();
  for (const file of files.filter((each) => !photographs.includes(each))) {
    const name = file instanceof File ? file.name.replace(/\.\w+$/, "") : "My puzzle";
    const isShelf = (await file.slice(0, SHELF_START.length).text()) === SHELF_START;
    const reading = {
      name,
      said: {},
      content: isShelf ? "" : await inBase64(file),
      note: isShelf ? await restore(file) : READING,
    };
    unopened.push(reading);
    if (!isShelf) readings.push(reading);
  }
  render();
  scrollTo(0, 0); // That is where the news of them is shown.
  for (const reading of readings) await read(reading);
  if (photographs.length) await takePhotos(photographs);
}

/** How each file is getting on, with any way to settle its refusal. @returns {Child[]} */
export const fileNews = () =>
  unopened.map((reading) => {
    const { name, finding, note = "" } = reading;
    if (!finding) return text(`${name}: ${note}`);
    const board = entry("Rows x columns", "", (size) => read(reading, { board: size }), {
      placeholder: "4x6",
      size: 6,
    });
    const needsBoard = finding.remedies.some(({ rule }) => rule === "board") || finding.rule === "board";
    const leave = button("Leave it", () => unopened.splice(unopened.indexOf(reading), 1));
    const view = findingView(
      finding,
      ({ rule, value }) => read(reading, { [rule]: value }),
      true,
      needsBoard && board,
      leave,
    );
    return stack(text(`${name}:`, "soft"), view);
  });

/** Downloads a puzzle as a JSON file. An unfinished puzzle keeps its whole palette, which only the page
 * reads.
 * @param {Box} saved */
export async function save({ name, tiles: { now } }) {
  const finished = solversPuzzle(now);
  const puzzle = unpainted(now.puzzle) ? { ...finished, ...now.puzzle, colours: now.colours } : finished;
  const content = { ...(await withArt(now, puzzle)), photographs: await savedPhotographs(now) };
  download(`${name}.json`, `${JSON.stringify(content)}\n`);
}

/** Downloads every puzzle in one file, with its games, its steps to undo, and its pictures. */
export async function saveShelf() {
  const boxes = shelf().filter(({ removed }) => !removed);
  const keys = boxes.flatMap(
    (each) => JSON.stringify(each).match(new RegExp(`${each.id} \\d+-\\d+`, "g")) ?? [],
  );
  const images = await Promise.all([...new Set(keys)].map(async (key) => [key, await fetchImage(key)]));
  download(
    "squaredeal-shelf.json",
    JSON.stringify({ "squaredeal shelf": VERSION, boxes, images: Object.fromEntries(images) }),
  );
}

/** @param {any} each */
const isBox = (each) =>
  each?.version === VERSION &&
  /^\d+-\d+$/.test(each.id) &&
  typeof each.name === "string" &&
  Number.isFinite(each.changed) &&
  [each.tiles, each.solitaire, each.duel].every(
    (part) => part?.now && [part.earlier, part.later].every(Array.isArray),
  ) &&
  [each.tiles.now.colours, each.solitaire.now.laid, each.duel.now.moves, each.tiles.now.puzzle?.tiles].every(
    Array.isArray,
  ) &&
  [each.tiles.now.colours, ...each.tiles.now.puzzle.tiles].every(
    (names) => Array.isArray(names) && names.every((name) => typeof name === "string"),
  );

/** Adds the puzzles of a saved shelf, and resolves to a sentence on what happened. Nothing is replaced: a
 * puzzle that has changed since it was saved comes back as a copy.
 * @param {Blob} file */
async function restore(file) {
  if (file.size > LARGEST_SHELF) return `It is larger than the limit of ${LARGEST_SHELF / 1e6} MB.`;
  const saved = await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined);
  if (saved?.["squaredeal shelf"] > VERSION) return "A later release of squaredeal saved this shelf.";
  if (!Array.isArray(saved?.boxes) || !saved.boxes.every(isBox))
    return "This shelf is damaged, so nothing was restored.";
  const work = (/** @type {Box} */ each) =>
    JSON.stringify([each.tiles, each.solitaire, each.duel]).replaceAll(each.id, "");
  const wanted = /** @type {Box[]} */ (saved.boxes).filter(
    (each) => !shelf().some((own) => !own.removed && work(own) === work(each)),
  );
  for (const each of wanted.reverse()) {
    const id = boxCalled(each.id) ? newId() : each.id;
    for (const [key, url] of Object.entries(saved.images ?? {}))
      if (key.startsWith(`${each.id} `) && /^data:image\//.test(url))
        await keepImageAs(key.replace(each.id, id), url);
    const name = id === each.id ? each.name : `${each.name} (restored)`;
    keep({ ...JSON.parse(JSON.stringify(each).replaceAll(each.id, id)), name, removed: false });
  }
  return `${counted(wanted.length, "puzzle")} restored, and ${saved.boxes.length - wanted.length} already here.`;
}
