/**
 * The owner's work: a shelf of boxes, and some settings. Only a change writes, and it writes only its own box,
 * which it reads afresh first. So no tab can overwrite another's work. Later releases must read all this.
 */
import { discardImages, images } from "./images.js";
import { render } from "./render.js";

/** @import { Box, History, Tiles } from "./types.js" */
/** @typedef {"tiles" | "solitaire" | "duel"} Part */

export const VERSION = 2;
const [BOX, SETTING, OPEN] = ["squaredeal.box.", "squaredeal.setting.", "squaredeal.open"];
const MOST_STEPS = 200;
const MOST_CHARACTERS = 400_000; // of one box, past which its oldest steps are dropped

const DEFAULTS = {
  pasted: "",
  showWays: true,
  level: "easy",
  opponent: "strong",
  hand: 12,
  gap: false,
  paper: "a4",
  booklet: 12,
  bookletLevel: "mixed",
  width: 45,
  site: "",
  upgraded: /** @type {string[]} */ ([]),
};
/** What the browser would not store, which is kept here until the page closes. @type {Map<string, string>} */
const unstored = new Map();
/** @type {Map<string, {text: string, value: unknown}>} */
const parsed = new Map();
let openId = "";
/** @type {Box | undefined} */
let lastShown;

export const hasUnstoredWork = () => unstored.size > 0 || images.areUnstored;

/** Runs `use`, and returns undefined if it throws, since a browser may refuse all use of its storage.
 * @template T @param {() => T} use */
export function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} key */
function read(key) {
  const text = unstored.get(key) ?? attempt(() => localStorage.getItem(key));
  if (text && parsed.get(key)?.text !== text)
    parsed.set(key, { text, value: attempt(() => JSON.parse(text)) });
  return text ? parsed.get(key)?.value : undefined;
}

/** @param {string} key @param {unknown} value */
function write(key, value) {
  const text = JSON.stringify(value);
  unstored.set(key, text);
  attempt(() => {
    localStorage.setItem(key, text);
    unstored.delete(key);
  });
  render();
}

/** @template {keyof typeof DEFAULTS} Name @param {Name} name */
export const setting = (name) =>
  /** @type {(typeof DEFAULTS)[Name]} */ (read(SETTING + name) ?? DEFAULTS[name]);

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @param {(typeof DEFAULTS)[Name]} value */
export const set = (name, value) => write(SETTING + name, value);

/** Every stored box, the latest first. The boxes of a later release are left out, and left alone. */
export function shelf() {
  const keys = new Set([...unstored.keys(), ...(attempt(() => Object.keys(localStorage)) ?? [])]);
  const boxes = /** @type {Box[]} */ ([...keys].filter((key) => key.startsWith(BOX)).map(read));
  return boxes.filter((each) => each?.version === VERSION).sort((a, b) => b.changed - a.changed);
}

/** The box that this tab shows. If another tab deletes it, this one keeps it in view, as removed. */
export function box() {
  openId ||= attempt(() => sessionStorage.getItem(OPEN)) ?? "";
  const stored = /** @type {Box | undefined} */ (read(BOX + openId));
  const found =
    stored ??
    (lastShown?.id === openId ? { ...lastShown, removed: true } : shelf().find((each) => !each.removed));
  if (found && found.id !== openId) open(found.id);
  lastShown = found;
  if (read(BOX + blank.id)) blank = blankBox();
  return found ?? blank;
}

/** @param {string} id */
export function open(id) {
  openId = id;
  attempt(() => sessionStorage.setItem(OPEN, id));
  render();
}

/** @param {string} id */
export const boxCalled = (id) => (id === box().id ? box() : /** @type {Box | undefined} */ (read(BOX + id)));

/** Stores a box under its own date, which says when its tiles or games last changed. @param {Box} changed */
export function keep(changed) {
  for (
    let steps = MOST_STEPS;
    steps;
    steps = JSON.stringify(changed).length > MOST_CHARACTERS ? steps >> 1 : 0
  )
    for (const part of [changed.tiles, changed.solitaire, changed.duel])
      part.earlier.splice(0, part.earlier.length - steps);
  write(BOX + changed.id, { ...changed, changed: changed.changed || Date.now() });
}

/** @param {string} id */
export function discard(id) {
  if (id === openId) open("");
  unstored.delete(BOX + id);
  discardImages(id);
  attempt(() => localStorage.removeItem(BOX + id));
  render();
}

/** @template T @param {T} now @returns {History<T>} */
export const history = (now) => ({ now, earlier: [], later: [] });

/** @param {number} side @param {string[]} colours @param {string[][]} pairs @returns {Tiles} */
export function blankTiles(side, colours, pairs = []) {
  const tiles = Array.from({ length: side * side }, () => ["", "", "", ""]);
  const rules = { border: "free", rotate: true, match: "same", pairs, holes: [], place: [] };
  return { puzzle: { rows: side, cols: side, tiles, ...rules }, colours, vouched: true, asksBorder: true };
}

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {string} name @param {Partial<Box>} parts @returns {Box} */
function newBox(name, { id = newId(), tiles, solitaire, duel }) {
  const noDuel = { source: null, seed: 0, deal: [], hand: 12, gap: false, opponent: "strong", moves: [] };
  return {
    ...{ version: VERSION, id, name, changed: 0 },
    tiles: { ...history(blankTiles(0, [])), ...tiles },
    solitaire: { ...history({ source: null, clues: [], level: "", laid: [] }), ...solitaire },
    duel: { ...history(noDuel), ...duel },
  };
}

const blankBox = () =>
  newBox("My puzzle", { tiles: history(blankTiles(3, ["red", "green", "blue", "yellow"])) });
/** The box that is shown while the shelf is empty. Once it is changed it goes on the shelf, and a new
 * blank is made. */
let blank = blankBox();

/** Puts a new box on the shelf, under a name of its own, and opens it.
 * @param {string} wish @param {Partial<Box>} parts */
export function shelve(wish, parts) {
  const taken = shelf().map((each) => each.name);
  let name = wish;
  for (let n = 2; taken.includes(name); n++) name = `${wish} (${n})`;
  const added = newBox(name, parts);
  keep(added);
  open(added.id);
}

/** @param {Box} before @param {Part} part @param {(history: History<Record<string, unknown>>) => void} step */
function rewrite(before, part, step) {
  const copy = structuredClone({ ...before, removed: false, changed: Date.now() });
  step(/** @type {History<any>} */ (copy[part]));
  keep(copy);
  navigator.storage?.persist?.(); // or Safari drops our storage after a week without a visit
}

/** Makes a change that can be undone. `alter` works on a copy. One that `continues` is undone with the last.
 * A reply may come after the owner has opened another box, so its change names the `id` that it is for.
 * @template {Part} P @param {P} part @param {(now: Box[P]["now"]) => void} alter */
export function change(part, alter, { continues = false, id = box().id } = {}) {
  const target = boxCalled(id);
  if (!target) return;
  const [before, after] = [target[part].now, structuredClone(target[part].now)].map(Object);
  alter(after);
  const keys = Object.keys(after).filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  if (!keys.length) return render();
  rewrite(target, part, (steps) => {
    const step = Object.fromEntries(keys.map((key) => [key, before[key] ?? null]));
    steps.earlier.push({ ...step, ...(continues && steps.earlier.pop()) });
    Object.assign(steps, { now: after, later: [] });
  });
}

/** Undoes the last step for good, since it should never have been made. @param {Part} part */
export function retract(part) {
  rewrite(box(), part, (steps) => Object.assign(steps.now, steps.earlier.pop()));
}

/** Undoes a step, or does it again. @param {Part} part @param {"earlier" | "later"} from */
export function undoOrRedo(part, from) {
  rewrite(box(), part, (steps) => {
    const step = steps[from].pop();
    if (!step) return;
    const back = Object.fromEntries(Object.keys(step).map((key) => [key, steps.now[key] ?? null]));
    steps[from === "earlier" ? "later" : "earlier"].push(back);
    Object.assign(steps.now, step);
  });
}
