/** The site's transport: it runs each call in a worker of this browser, and shares long counts among several. */
import { render } from "./render.js";
import { hasUnstoredWork } from "./store.js";
import { CORES, hire, loading, run } from "./workers.js";

/** @typedef {{text: string, size: number}} Unit */

const FAILED =
  "squaredeal could not be loaded. Check the connection, and reload the page. A browser from before 2023 cannot run it.";
const LOADED_BY_A_WORKER = /^python\.zip|\.(wasm|zip)$|lock\.json$/;
export const abilities = { photographs: false, pdf: false, isPublic: true };
const OUTDATED = "There is a new version of this page. Save your work as a file, and then reload.";
let allBytes = 0;
let hasBuild = !!navigator.serviceWorker?.controller;
let isOutdated = false;

/** What the owner should know about the solver just now. @returns {{words: string, progress?: number} | undefined} */
export function condition() {
  if (loading.hasFailed) return { words: FAILED };
  if (isOutdated) return { words: OUTDATED };
  if (loading.isDone) return undefined;
  return { words: "Loading the solver…", progress: allBytes && Math.min(1, loading.bytes / allBytes) };
}

/** Deals out the units of a count until none is left. Resolves to the sums of the slices, or to an error.
 * @param {{parcel: string, units: Unit[], is_hungry: boolean}} count @param {AbortSignal} signal
 * @param {(news: object) => void} tell @returns {Promise<{sums?: string[], error?: string}>} */
async function share({ parcel, units: pending, is_hungry: isHungry }, signal, tell) {
  const [sums, began] = [/** @type {string[]} */ ([]), performance.now()];
  /** @type {Map<Unit, Promise<{unit: Unit, news: any}>>} */
  const running = new Map();
  let done = 0;
  while (pending.length || running.size) {
    for (const unit of pending.splice(0, Math.min(CORES, isHungry ? 2 : CORES) - running.size)) {
      const slice = run({ name: "slice", body: JSON.stringify({ parcel, unit: unit.text }), signal, tell });
      running.set(
        unit,
        slice.then((news) => ({ unit, news })),
      );
    }
    const { unit, news } = await Promise.race(running.values());
    if (!news.result) return news;
    running.delete(unit);
    sums.push(news.result.sums);
    pending.unshift(...news.result.rest);
    done += news.result.size;
    const left = [...pending, ...running.keys()].reduce((sum, { size }) => sum + size, 0);
    const seconds = (((performance.now() - began) / 1000) * left) / done;
    tell({
      progress: done / (done + left),
      secondsLeft: sums.length > 4 * CORES ? [seconds, seconds] : null,
    });
  }
  return { sums };
}

/** Runs a call, and tells each piece of its news. @param {string} name @param {string} body
 * @param {AbortSignal} signal @param {(news: any) => void} tell */
export async function send(name, body, signal, tell) {
  // Only a server is given a puzzle to open, or has a code for a phone.
  if (name === "given" || name === "phone") return tell({ result: {} });
  const news = await run({ name, body, signal, tell });
  if (!news.share) return tell(news);
  const { sums, error } = await share(news.share, signal, tell);
  tell(
    sums ? await run({ name, body, signal, tell, shared: { parcel: news.share.parcel, sums } }) : { error },
  );
}

/** There is no server to lose. @param {() => void} _then */
export function whenBack(_then) {}

// When a new build takes over, this page's code may not suit its workers. But a reload would lose any work that
// the browser has refused to store.
navigator.serviceWorker?.addEventListener("controllerchange", () => {
  isOutdated = hasBuild;
  hasBuild = true;
  if (isOutdated && !hasUnstoredWork()) location.reload();
  else render();
});

loading.onchange = () => {
  // The files are kept for use offline, once the first worker has no more need of the network.
  if (loading.isDone) navigator.serviceWorker?.register("offline.js").catch(() => {});
  render();
};
hire();
fetch("files.json")
  .then((response) => response.json())
  .then((sizes) => {
    for (const [name, size] of Object.entries(sizes)) if (LOADED_BY_A_WORKER.test(name)) allBytes += size;
  })
  .catch(() => {});
