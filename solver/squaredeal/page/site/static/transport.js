/** The site's transport: it runs each call in a worker of this browser, and shares long counts among several. */
import { render } from "./render.js";
import { countBegunFor, share } from "./sharing.js";
import { attempt, hasUnstoredWork } from "./store.js";
import { BUILD, addWorker, loading, run } from "./workers.js";

const FAILED =
  "squaredeal could not be loaded. Check the connection, and reload the page. A browser from before 2023 cannot run it.";
const LOADED_BY_A_WORKER = /^python\.zip|^pyodide\/.*\.(wasm|zip|json)$/;
export const abilities = { pdf: false, isPublic: true };
const OUTDATED = "There is a new version of this page. Save your work as a file, and then reload.";
const LEFT_BUILD = "squaredeal.left";
let allBytes = 0;
let hasBuild = !!navigator.serviceWorker?.controller;

/** What the owner should know about the solver just now. @returns {{words: string, progress?: number} | undefined} */
export function condition() {
  if (loading.hasFailed) return { words: FAILED };
  if (loading.isOutdated) return { words: OUTDATED };
  if (loading.isDone) return undefined;
  return { words: "Loading the solver…", progress: allBytes && Math.min(1, loading.bytes / allBytes) };
}

/** Runs a call, and tells each piece of its news. @param {string} name @param {string} body
 * @param {AbortSignal} signal @param {(news: any) => void} tell */
export async function send(name, body, signal, tell) {
  // Only a server is given a puzzle to open, or has a code for a phone.
  if (name === "given" || name === "phone") return tell({ result: {} });
  const call = name + body;
  const kept = await countBegunFor(call);
  const news = kept ? { share: kept } : await run({ name, body, signal, tell });
  if (!news.share) return tell(news);
  const { count, error } = await share({ call, sums: [], done: 0, ...news.share }, signal, tell);
  tell(
    count ? await run({ name, body, signal, tell, shared: { job: count.job, sums: count.sums } }) : { error },
  );
}

/** Does nothing, since the site has no server that could go away and come back. @param {() => void} _then */
export function whenBack(_then) {}

/** Reloads the page, whose code may not suit a new build's workers. It does not if that would lose work
 * that the browser has refused to store, or if it has already reloaded from this build. */
function reloadForNewBuild() {
  if (hasUnstoredWork() || attempt(() => sessionStorage.getItem(LEFT_BUILD)) === BUILD) return;
  attempt(() => sessionStorage.setItem(LEFT_BUILD, BUILD));
  location.reload();
}

navigator.serviceWorker?.addEventListener("controllerchange", () => {
  loading.isOutdated ||= hasBuild;
  hasBuild = true;
  loading.onchange();
});

loading.onchange = () => {
  if (loading.isOutdated) reloadForNewBuild();
  // The files are kept for use offline, once the first worker has no more need of the network.
  if (loading.isDone) navigator.serviceWorker?.register("offline.js").catch(() => {});
  render();
};
addWorker();
fetch("files.json")
  .then((response) => response.json())
  .then((sizes) => {
    for (const [name, size] of Object.entries(sizes)) if (LOADED_BY_A_WORKER.test(name)) allBytes += size;
  })
  .catch(() => {});
