/**
 * Calls to the server. A screen `ask`s for what it needs each time that it is drawn, and the call is made only
 * when the question changes. So an answer on show is always the answer for the state on show.
 */
import { render } from "./render.js";

/** @import { Finding, Replies } from "./types.js" */

/**
 * @template T
 * @typedef {object} Call
 * @property {string} key
 * @property {"running" | "done" | "failed" | "stopped"} state
 * @property {Partial<T>} known The result, or as much of it as has come.
 * @property {T} [result]
 * @property {T} [latest] The result, or else the last one in this slot, to show until it comes.
 * @property {string} [error]
 * @property {Finding} [finding]
 * @property {boolean} isSlow
 * @property {number} [progress]
 * @property {string} note
 * @property {() => void} stop
 * @property {() => void} restart
 */

const SLOW = 400; // milliseconds
const MOST_REMEMBERED = 40;
/** @type {Map<string, Call<any>>} */
const slots = new Map();
/** @type {Map<string, Call<any>>} */
const remembered = new Map();
/** @type {Set<string>} */
let wanted = new Set();
export const server = { isGone: false };

async function awaitServer() {
  if (server.isGone) return;
  server.isGone = true;
  while (!(await fetch("icon.svg", { cache: "no-store" }).catch(() => null))?.ok) {
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
  server.isGone = false;
  for (const [slot, call] of slots) if (call.state === "stopped") slots.delete(slot);
  render();
}

/** @param {Response} response */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
  if (rest) yield JSON.parse(rest);
}

/** @template T @param {Call<T>} call @param {string} name @param {string} body @param {AbortSignal} signal */
async function follow(call, name, body, signal) {
  try {
    for await (const news of linesOf(await fetch(`api/${name}`, { method: "POST", body, signal }))) {
      if (signal.aborted) return;
      const { result, partial, error, finding, progress = call.progress, note = call.note } = news;
      Object.assign(call, { progress, note, known: { ...call.known, ...partial, ...result } });
      if (result) Object.assign(call, { state: "done", result, latest: result });
      if (error) Object.assign(call, { state: "failed", error, finding });
      if (call.state !== "running") return;
      render();
    }
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof DOMException || error instanceof SyntaxError))
      throw error;
  }
  if (!signal.aborted) awaitServer();
  call.state = "stopped";
}

/** Dropping the request stops its work on the server.
 * @template T @param {string} slot @param {string} name @param {string} body @param {(result: T) => void} then */
function start(slot, name, body, then) {
  const [request, before] = [new AbortController(), slots.get(slot)];
  /** @type {Call<T>} */
  const call = {
    key: name + body,
    state: "running",
    known: {},
    latest: before?.latest,
    isSlow: false,
    note: "",
    stop() {
      if (call.state !== "running") return;
      call.state = "stopped";
      request.abort();
    },
    restart: () => start(slot, name, body, then),
  };
  before?.stop();
  slots.set(slot, call);
  const slowing = setTimeout(() => {
    call.isSlow = true;
    render();
  }, SLOW);
  follow(call, name, body, request.signal).then(() => {
    clearTimeout(slowing);
    if (call.result) {
      remembered.set(call.key, call);
      if (remembered.size > MOST_REMEMBERED) remembered.delete([...remembered.keys()][0]);
      then(call.result);
    }
    render();
  });
  return call;
}

/** For a screen that is being drawn. The call is stopped once no screen asks for it.
 * @template {keyof Replies} Name @param {Name} name @param {object} data @returns {Call<Replies[Name]>} */
export function ask(name, data, slot = `${name}`) {
  const body = JSON.stringify(data);
  const known = [slots.get(slot), remembered.get(name + body)].find((call) => call?.key === name + body);
  wanted.add(slot);
  if (known !== slots.get(slot)) slots.get(slot)?.stop();
  if (known) slots.set(slot, known);
  return known ?? start(slot, name, body, () => {});
}

/** For something that the owner does. It lasts while the screen shows its slot with `doing`.
 * @template {keyof Replies} Name @param {string} slot @param {Name} name @param {object} data
 * @param {(result: Replies[Name]) => void} then */
export function act(slot, name, data, then = () => {}) {
  start(slot, name, JSON.stringify(data), then);
  render();
}

/** @template {keyof Replies} Name @param {string} slot @param {Name} [_name] It gives the type.
 * @returns {Call<Replies[Name]> | undefined} */
export function doing(slot, _name) {
  wanted.add(slot);
  return slots.get(slot);
}

/** @param {string[]} names */
export function forget(...names) {
  for (const slot of names) {
    slots.get(slot)?.stop();
    slots.delete(slot);
  }
}

/** Stops all that the last drawing did not ask for. */
export function stopUnwanted() {
  forget(...[...slots.keys()].filter((slot) => !wanted.has(slot)));
  wanted = new Set();
}

/** A call that belongs to no screen, and so goes on wherever the owner goes.
 * @template {keyof Replies} Name @param {Name} name @param {object} data
 * @returns {Promise<{result?: Replies[Name], error?: string, finding?: Finding}>} */
export async function request(name, data) {
  const call = /** @type {Call<Replies[Name]>} */ ({ state: "running", known: {} });
  await follow(call, name, JSON.stringify(data), new AbortController().signal);
  return call.state === "stopped" ? { error: "squaredeal is not answering" } : call;
}
