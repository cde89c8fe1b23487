/** The shelf, and the ways to put a new puzzle on it. Opening one never replaces another. */
import { act, ask, doing, forget } from "../api.js";
import { download, h } from "../dom.js";
import { cameraButtons, cameraNews, takePhotos } from "../parts/camera.js";
import {
  announced,
  button,
  card,
  entry,
  folded,
  handled,
  picker,
  row,
  stack,
  text,
} from "../parts/controls.js";
import { posed, unpainted } from "../parts/draft.js";
import { savedPhotographs, withArt, withShots } from "../parts/shots.js";
import { counted, findingView, status } from "../parts/words.js";
import {
  blankTiles,
  box,
  discard,
  history,
  keep,
  newId,
  open,
  set,
  setting,
  shelf,
  shelve,
} from "../store.js";

/** @import { Box, Finding, Tiles } from "../types.js" */

const EXAMPLES = [
  ["5x5", "Square Deal"],
  ["4x6", "Square Deal, 4x6"],
  ["macmahon", "MacMahon's squares"],
  ["pictures", "Halves of pictures"],
  ["triangles", "MacMahon's triangles"],
  ["hexagons", "Seven hexagons"],
  ["corners", "Matching corners"],
  ["tetravex", "TetraVex"],
  ["framed", "A framed 5x5"],
];
const PICTURES = ["owl", "fox", "hare", "crow"].map((animal) => [`${animal} head`, `${animal} tail`]);
const PAINTS = ["red", "green", "blue", "yellow"];
const LARGEST = 20_000_000; // bytes; the server refuses what is cut short here

/** The file in hand, and what the owner has said of it. It is forgotten with the next file. */
let reading = { name: "", content: "", said: /** @type {Record<string, unknown>} */ ({}) };
/** What the reader remarked, until the tiles are changed. */
export const remarks = { about: "", findings: /** @type {Finding[]} */ ([]) };

/** @param {string} name @param {Tiles} tiles @param {Finding[]} findings */
function begin(name, tiles, findings = [], id = newId()) {
  shelve(name, { id, tiles: history(tiles) });
  Object.assign(remarks, { about: JSON.stringify(tiles.puzzle), findings });
  location.hash = "#tiles";
}

/** @param {string} shape @param {string} board @param {number} number @param {number} sides @returns {Tiles} */
function blankShapes(shape, board, number, sides) {
  const {
    puzzle: { rows, cols, ...rules },
    ...blank
  } = blankTiles(0, PAINTS);
  return {
    ...blank,
    puzzle: { ...rules, shape, board, tiles: Array.from({ length: number }, () => Array(sides).fill("")) },
  };
}

function blankCorners() {
  const blank = blankTiles(3, PAINTS);
  return { ...blank, puzzle: { ...blank.puzzle, match: "corners" } };
}

/** @param {Blob} blob @returns {Promise<string>} */
function inBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(blob.slice(0, LARGEST + 1));
  });
}

/** @param {Record<string, unknown>} more */
function read(more = {}) {
  const { name, content, said } = reading;
  act("read", "read", { content, said: Object.assign(said, more) }, async (opened) => {
    const id = newId();
    begin(name, await withShots(id, opened), opened.findings, id);
  });
}

/** @param {Blob[]} files */
export async function readFiles(files) {
  const [file] = files;
  if (!file || file.type.startsWith("image/")) return takePhotos(files);
  const name = file instanceof File ? file.name.replace(/\.\w+$/, "") : "My puzzle";
  reading = { name, content: await inBase64(file), said: {} };
  read();
}

/** An unfinished puzzle keeps its whole palette, which only the page reads. @param {Box} saved */
export async function save({ name, tiles: { now } }) {
  const { unsettled, ...finished } = posed(now);
  const puzzle = unpainted(now.puzzle) ? { ...finished, ...now.puzzle, colours: now.colours } : finished;
  const content = { ...(await withArt(now, puzzle)), photographs: await savedPhotographs(now) };
  download(`${name}.json`, `${JSON.stringify(content)}\n`);
}

function readingStatus() {
  const call = doing("read");
  if (!call?.finding) return status(call, "Reading");
  const board = entry("Rows x columns", "", (size) => read({ board: size }), { placeholder: "4x6", size: 6 });
  const needsBoard =
    call.finding.remedies.some(({ rule }) => rule === "board") || call.finding.rule === "board";
  return findingView(call.finding, ({ rule, value }) => read({ [rule]: value }), true, needsBoard && board);
}

function fromText() {
  const oninput = handled((/** @type {Event} */ event) => {
    forget("read");
    set("pasted", /** @type {HTMLTextAreaElement} */ (event.target).value);
  });
  const example = "red green blue blue\nred red green blue";
  return folded(
    "Type or paste them",
    text("One tile on each line, clockwise from the top.", "soft"),
    h("textarea", {
      rows: 5,
      "aria-label": "Tiles as text",
      placeholder: example,
      value: setting("pasted"),
      oninput,
    }),
    row(button("Read the text", () => readFiles([new Blob([setting("pasted")])]), { class: "main" })),
  );
}

/** @param {Box} each */
function shelved(each) {
  const show = () => {
    open(each.id);
    location.hash = "#tiles";
  };
  const remove = () => {
    keep({ ...each, removed: true });
    if (each.id === box().id) open("");
  };
  return h(
    "li",
    { key: each.id, class: "row" },
    button(each.name, show, { class: "name", "aria-current": each.id === box().id && "true" }),
    text(counted(each.tiles.now.puzzle.tiles.length, "tile"), "soft"),
    button("Remove", remove, { "aria-label": `Remove ${each.name}` }),
  );
}

/** @param {Box} each */
function removed(each) {
  const forever = () => confirm(`Delete ${each.name} for good? That cannot be undone.`) && discard(each.id);
  const back = () => keep({ ...each, removed: false });
  return h(
    "li",
    { key: each.id, class: "row" },
    text(each.name, "name"),
    button("Bring back", back),
    button("Delete", forever),
  );
}

function phoneCard() {
  const { address, code, warning = "" } = ask("phone", {}).known;
  if (!address || address.startsWith(location.origin)) return false;
  return card(
    "On your phone",
    h("img", { src: code, alt: "A QR code of the address below", class: "code" }),
    text(address, "soft"),
    text(warning),
  );
}

export function puzzles() {
  const example = (/** @type {string[]} */ [name, title]) =>
    button(title, () => act("example", "start", { name }, ({ draft }) => begin(title, draft)));
  const [kept, gone] = [false, true].map((state) => shelf().filter((each) => !!each.removed === state));
  return [
    stack(
      card(
        "A new puzzle",
        row(...cameraButtons("Take a photo", "Choose photos", undefined, "main")),
        text("Lay all the tiles a little apart, and take them from above, with no flash.", "soft"),
        announced("camera", ...cameraNews()),
        row(
          button("Paint colours", () => begin("My colours", blankTiles(3, PAINTS))),
          button("Paint heads and tails", () =>
            begin("My pictures", blankTiles(3, PICTURES.flat(), PICTURES)),
          ),
          button("Paint triangles", () => begin("My triangles", blankShapes("triangle", "triangle:3", 9, 3))),
          button("Paint hexagons", () => begin("My hexagons", blankShapes("hexagon", "hexagon:2", 7, 6))),
          button("Paint corners", () => begin("My corners", blankCorners())),
          picker("Open a file", readFiles),
        ),
        announced("reading", readingStatus()),
        fromText(),
      ),
      card(
        "Examples",
        row(...EXAMPLES.map(example)),
        announced("example", status(doing("example"), "Making it")),
      ),
      phoneCard(),
    ),
    card(
      "Your puzzles",
      h("ul", {}, ...kept.map(shelved)),
      gone.length > 0 && stack(h("h3", {}, "Removed"), h("ul", {}, ...gone.map(removed))),
      text("This browser keeps them, each with its games.", "soft"),
    ),
  ];
}
