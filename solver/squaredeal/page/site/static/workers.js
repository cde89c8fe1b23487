/** The workers that run Python, and the tasks that wait for them. */
import { PHOTO_CALLS } from "./photographs.js";

/**
 * @typedef {object} Task
 * @property {string} name
 * @property {string} body
 * @property {unknown} [shared] The sums of a count that was shared out.
 * @property {AbortSignal} signal
 * @property {(news: any) => void} tell
 * @property {(news: any) => void} finish
 * @typedef {{worker: Worker, isReady: boolean, task?: Task, busySince?: number, hasOpenCV?: boolean}} Member
 */

export const BUILD = "{digest}";
export const CORES = Math.min(navigator.hardwareConcurrency || 2, 4); // more would not fit a phone's memory
const MOST_WORKERS = Math.max(CORES, 4); // so that a few long calls cannot hold up the quick ones
const PATIENCE = 500; // milliseconds that every worker has spent on one call, before another is started
const STOPPING = 2500; // milliseconds that a stopped call may take to end, before its worker is ended
const STALLED = 90_000; // milliseconds that a worker which is loading may be silent
const BROKEN =
  "squaredeal could not go on in this browser. It may be out of memory, or too old. Reload the page to try again.";
/** @type {Member[]} */
const members = [];
/** @type {Task[]} */
let waiting = [];
export const loading = { bytes: 0, isDone: false, hasFailed: false, isOutdated: false, onchange: () => {} };

/** Ends a worker, and fails its task. The last worker is replaced, unless it never loaded.
 * @param {Member} member @param {object} [news] */
function endWorker(member, news = { error: BROKEN }) {
  member.worker.terminate();
  if (members.includes(member)) members.splice(members.indexOf(member), 1);
  member.task?.finish(news);
  if (!member.isReady && !members.length) {
    Object.assign(loading, { hasFailed: true }).onchange();
    for (const task of waiting.splice(0)) task.finish(news);
  } else if (!members.length) addWorker();
}

/** Starts another worker, unless there are enough or one is still loading. */
export function addWorker() {
  if (members.length >= MOST_WORKERS || members.some(({ isReady }) => !isReady)) return;
  /** @type {Member} */
  const member = {
    worker: new Worker(new URL("worker.js", import.meta.url), { type: "module" }),
    isReady: false,
  };
  members.push(member);
  const giveUp = () => member.isReady || endWorker(member);
  let watchdog = setTimeout(giveUp, STALLED);
  member.worker.onerror = () => endWorker(member);
  member.worker.onmessage = ({ data: { bytes = 0, build, news, isLast } }) => {
    const [{ task }, isReady] = [member, build === BUILD];
    clearTimeout(watchdog);
    // A new build may have taken over since this page was loaded, and its Python may not suit this page's calls.
    if (build && !isReady) return Object.assign(loading, { isOutdated: true }).onchange();
    if (!member.isReady) watchdog = setTimeout(giveUp, STALLED);
    if (isLast) member.task = undefined;
    if (news) task?.[isLast ? "finish" : "tell"](JSON.parse(news));
    member.isReady ||= !!isReady;
    if (!loading.isDone)
      Object.assign(loading, {
        bytes: loading.bytes + bytes,
        isDone: !!isReady,
        hasFailed: false,
      }).onchange();
    assignTasks();
  };
}

/** @param {Member} member @param {Task} task */
function assign(member, task) {
  const [{ name, body, signal }, stopAddress] = [task, URL.createObjectURL(new Blob(["go on"]))];
  const stop = () => {
    URL.revokeObjectURL(stopAddress);
    setTimeout(() => member.task === running && endWorker(member), STOPPING);
  };
  const finish = (/** @type {object} */ news) => {
    signal.removeEventListener("abort", stop);
    URL.revokeObjectURL(stopAddress);
    task.finish(news);
  };
  const running = { ...task, finish };
  signal.addEventListener("abort", stop);
  Object.assign(member, { task: running, busySince: Date.now() });
  member.hasOpenCV ||= PHOTO_CALLS.includes(name);
  member.worker.postMessage({ name, body, shared: JSON.stringify(task.shared ?? null), stopAddress });
}

/** Gives waiting tasks to idle workers. The slices of a shared count come after every other call. */
function assignTasks() {
  for (const task of waiting) if (task.signal.aborted) task.finish({ error: "Stopped." });
  waiting = waiting.filter(({ signal }) => !signal.aborted);
  waiting.sort((a, b) => Number(a.name === "slice") - Number(b.name === "slice"));
  for (const task of [...waiting]) {
    const idle = members.filter((member) => member.isReady && !member.task);
    // A phone has little room for a second OpenCV.
    const member = idle.find(({ hasOpenCV }) => !!hasOpenCV === PHOTO_CALLS.includes(task.name)) ?? idle[0];
    if (!member) return;
    waiting.shift();
    assign(member, task);
  }
}

/** Whether a worker has been busy for so long that another should start. A photograph takes much memory and
 * only some seconds, so it is given longer.
 * @param {Member} member */
function isHeldUp({ task, busySince = Date.now() }) {
  return Date.now() > busySince + (PHOTO_CALLS.includes(task?.name ?? "") ? 40 * PATIENCE : PATIENCE);
}

/** Queues a call for the next idle worker, and resolves to its last news.
 * @param {Omit<Task, "finish">} wanted @returns {Promise<any>} */
export function run(wanted) {
  return new Promise((finish) => {
    const task = { ...wanted, finish };
    const addWorkerIfNeeded = () => {
      if (!waiting.includes(task)) return;
      const areAllHeldUp = members.every(isHeldUp);
      if (task.name === "slice" ? members.length < CORES : areAllHeldUp) addWorker();
      setTimeout(addWorkerIfNeeded, PATIENCE / 4);
    };
    waiting.push(task);
    assignTasks();
    addWorkerIfNeeded();
  });
}
