/** One worker. It runs one call at a time, and posts each piece of news as JSON. */
import { PHOTO_CALLS, withPhotographs } from "./photographs.js";
import { startPython } from "./python.js";

const LOOK_EVERY = 60; // milliseconds
const folder = new URL(".", import.meta.url).href;
const plainFetch = fetch;

/** Tells the page how much has come. It also names the type, which not every file server knows.
 * @type {typeof fetch} */
self.fetch = async (address, options) => {
  const response = await plainFetch(address, options);
  if (!response.ok) throw new Error(`${address} could not be fetched`);
  const counting = new TransformStream({
    transform(piece, next) {
      postMessage({ bytes: piece.length });
      next.enqueue(piece);
    },
  });
  // If Pyodide's own download is cut, it only warns, and then waits for ever.
  response.body?.pipeTo(counting.writable).catch((error) => self.onmessage || reportError(error));
  const headers = {
    "Content-Type": String(address).endsWith(".wasm") ? "application/wasm" : "application/octet-stream",
  };
  return new Response(counting.readable, { headers });
};

/** Returns a function that says whether the page has stopped the call. A busy worker hears no messages, and a
 * plain file server does not let it share memory with the page. So the page stops a call by revoking an
 * address, which the worker tries to fetch now and then.
 * @param {string} stopAddress */
function stopWatcher(stopAddress) {
  let [isStopped, nextLook] = [false, performance.now() + LOOK_EVERY];
  return () => {
    if (isStopped || performance.now() < nextLook) return isStopped;
    try {
      const look = new XMLHttpRequest();
      look.open("GET", stopAddress, false);
      look.send();
      isStopped = look.status !== 200;
    } catch {
      isStopped = true;
    }
    nextLook = performance.now() + LOOK_EVERY;
    return isStopped;
  };
}

async function start() {
  const pyodide = await startPython(
    folder,
    fetch(`${folder}python.zip`).then((response) => response.arrayBuffer()),
  );
  const { answer } = pyodide.pyimport("squaredeal.page.site.worker");
  const send = (/** @type {string} */ news) => postMessage({ news });
  const note = (/** @type {string} */ note) => send(JSON.stringify({ note }));
  self.onmessage = async ({ data: { name, body, shared, stopAddress } }) => {
    const run = () => answer(name, body, shared, send, stopWatcher(stopAddress));
    const news = PHOTO_CALLS.includes(name) ? await withPhotographs(pyodide, folder, body, note, run) : run();
    postMessage({ news, isLast: true });
  };
  postMessage({ build: pyodide.FS.readFile("/packages/build.txt", { encoding: "utf8" }) });
}

addEventListener("unhandledrejection", (event) => reportError(event.reason));
start();
