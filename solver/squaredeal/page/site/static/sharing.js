/** Shares a long count among the workers, and keeps its finished units, so that it can go on after any stop. */
import { keepOther, otherKept } from "./images.js";
import { BUILD, CORES, run } from "./workers.js";

/**
 * @typedef {{text: string, size: number}} Unit
 * @typedef {object} Count Its texts are Python's own, and suit only the build that made them.
 * @property {string} call The name and body of the call that it is for.
 * @property {string} job
 * @property {Unit[]} units Those that are unfinished.
 * @property {boolean} needs_tables Each worker builds large tables of its own.
 * @property {string[]} sums Those of the finished slices.
 * @property {number} done Their size.
 */

const [KEY, MOST_KEPT, SAVE_EVERY] = [`counts ${BUILD}`, 4, 2000];
/** The counts that were begun in this browser, the latest first. @type {Promise<Count[]>} */
const counts = otherKept("counts").then((kept) => (kept?.key === KEY ? kept.counts : []));

/** @param {string} call */
export const countBegunFor = async (call) => (await counts).find((each) => each.call === call);

/** @param {Count} count */
async function save(count) {
  const all = await counts;
  const others = all.filter((each) => each.call !== count.call);
  all.splice(0, all.length, count, ...others.slice(0, MOST_KEPT - 1));
  await keepOther("counts", { key: KEY, counts: all });
}

/** Deals out the units of a count until none is left. Resolves to an error, or else to the finished count.
 * It works on a copy, since the call that was stopped before it may still be ending.
 * @param {Count} begun @param {AbortSignal} signal @param {(news: object) => void} tell
 * @returns {Promise<{count?: Count, error?: string}>} */
export async function share(begun, signal, tell) {
  const [count, began] = [structuredClone(begun), performance.now()];
  /** @type {Map<Unit, Promise<{unit: Unit, news: any}>>} */
  const running = new Map();
  const left = () => count.units.reduce((sum, { size }) => sum + size, 0);
  let [slices, savedAt] = [0, began];
  const saveNow = () => save(count);
  signal.addEventListener("abort", saveNow);
  if (count.done) tell({ progress: count.done / (count.done + left()) });
  while (count.units.length) {
    const room = Math.min(CORES, count.needs_tables ? 2 : CORES) - running.size;
    for (const unit of count.units.filter((each) => !running.has(each)).slice(0, room)) {
      const slice = run({
        name: "slice",
        body: JSON.stringify({ job: count.job, unit: unit.text }),
        signal,
        tell,
      });
      running.set(
        unit,
        slice.then((news) => ({ unit, news })),
      );
    }
    const { unit, news } = await Promise.race(running.values());
    if (!news.result) return news;
    running.delete(unit);
    count.units.splice(count.units.indexOf(unit), 1, ...news.result.rest);
    count.sums.push(news.result.sums);
    count.done += news.result.size;
    const seconds = (((performance.now() - began) / 1000) * left()) / (count.done - begun.done);
    tell({
      progress: count.done / (count.done + left()),
      secondsLeft: ++slices > 4 * CORES ? [seconds, seconds] : null,
    });
    if (performance.now() > savedAt + SAVE_EVERY) {
      savedAt = performance.now();
      saveNow();
    }
  }
  await saveNow();
  return { count };
}
