/**
 * Calls to the solver. A screen `ask`s for what it needs each time that it is drawn, and the call is made only
 * when the question changes. So an answer on show is always the answer for the state on show.
 */
import { timeLeftTeller } from "./forecasts.js";
import { render } from "./render.js";
import { send, whenBack } from "./transport.js";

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
 * @property {boolean} isAwaited Something is to be done with its result, so it goes on when its screen is left.
 * @property {number} [progress]
 * @property {string} note
 * @property {Promise<void>} [ended]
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

whenBack(() => {
  for (const [slot, call] of slots) if (call.state === "stopped") slots.delete(slot);
  render();
});

/** @param {Call<unknown>} call */
function remember(call) {
  remembered.set(call.key, call);
  if (remembered.size > MOST_REMEMBERED) remembered.delete([...remembered.keys()][0]);
}

/** Sends a call, and updates it with each piece of news until it ends.
 * @template T @param {Call<T>} call @param {string} name @param {string} body @param {AbortSignal} signal */
async function follow(call, name, body, signal) {
  const timeLeft = timeLeftTeller();
  await send(
    name,
    body,
    signal,
    ({ result, partial, error, finding, progress = call.progress, secondsLeft, note }) => {
      if (signal.aborted) return;
      Object.assign(call, { progress, known: { ...call.known, ...partial, ...result } });
      call.note = note || (secondsLeft === undefined ? call.note : timeLeft(secondsLeft));
      if (result) Object.assign(call, { state: "done", result, latest: result });
      if (error) Object.assign(call, { state: "failed", error, finding });
      if (call.state === "running") render();
    },
  );
  if (call.state === "running") call.state = "stopped";
  if (call.result) remember(call);
}

/** Starts a call in a slot. A slot holds one call at a time, so the one before is stopped.
 * @template T @param {string} slot @param {string} name @param {string} body @param {(result: T) => void} [then] */
function start(slot, name, body, then) {
  const [request, before] = [new AbortController(), slots.get(slot)];
  /** @type {Call<T>} */
  const call = {
    key: name + body,
    state: "running",
    known: {},
    latest: before?.latest,
    isSlow: false,
    isAwaited: !!then,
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
  call.ended = follow(call, name, body, request.signal).then(() => {
    clearTimeout(slowing);
    if (call.result) then?.(call.result);
    render();
  });
  return call;
}

/** Returns the call that answers a question for the screen being drawn, and starts it if it is new. The call
 * is stopped once no screen asks for it.
 * @template {keyof Replies} Name @param {Name} name @param {object} data @returns {Call<Replies[Name]>} */
export function ask(name, data, slot = `${name}`) {
  const body = JSON.stringify(data);
  const known = [slots.get(slot), remembered.get(name + body)].find((call) => call?.key === name + body);
  wanted.add(slot);
  if (known !== slots.get(slot)) slots.get(slot)?.stop();
  if (known) slots.set(slot, known);
  return known ?? start(slot, name, body);
}

/** Starts a call for something that the owner has done. With a `then`, it runs to its end on any screen.
 * Without one, it is stopped once no screen shows it through `doing`.
 * @template {keyof Replies} Name @param {string} slot @param {Name} name @param {object} data
 * @param {(result: Replies[Name]) => void} [then] @returns {Call<Replies[Name]>} */
export function act(slot, name, data, then) {
  render();
  return start(slot, name, JSON.stringify(data), then);
}

/** Returns the call that `act` started in a slot, if any, and marks it as still wanted.
 * @template {keyof Replies} Name @param {string} slot @param {Name} [_name] It gives the type.
 * @returns {Call<Replies[Name]> | undefined} */
export function doing(slot, _name) {
  wanted.add(slot);
  return slots.get(slot);
}

/** Stops the calls in these slots, and drops their results. @param {string[]} names */
export function forget(...names) {
  for (const slot of names) {
    slots.get(slot)?.stop();
    slots.delete(slot);
  }
}

/** Stops all that the last drawing did not ask for. */
export function stopUnwanted() {
  for (const [slot, { isAwaited, state }] of slots)
    if (!wanted.has(slot) && !(isAwaited && state === "running")) forget(slot);
  wanted = new Set();
}

/** Makes a call that belongs to no screen, and so goes on wherever the owner goes.
 * @template {keyof Replies} Name @param {Name} name @param {object} data
 * @returns {Promise<{result?: Replies[Name], error?: string, finding?: Finding}>} */
export async function request(name, data) {
  const body = JSON.stringify(data);
  const call = /** @type {Call<Replies[Name]>} */ ({
    key: name + body,
    state: "running",
    known: {},
    stop() {},
  });
  await follow(call, name, body, new AbortController().signal);
  return call.state === "stopped" ? { error: "squaredeal is not answering" } : call;
}
