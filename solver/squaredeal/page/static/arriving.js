/** What is put on the shelf as the page opens: work in format 1, the puzzle given to `serve`, a link, or an example. */
import { request } from "./api.js";
import { followLink } from "./parts/links.js";
import { withShots } from "./parts/shots.js";
import { attempt, history, newId, open, set, setting, shelf, shelve } from "./store.js";

const [FORMAT_1, LAST_RUN] = ["squaredeal", "squaredeal.run"];

/** @param {string} text */
const digest = (text) =>
  `${text.length} ${[...text].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) | 0, 0)}`;

/** Puts work that was stored in format 1 on the shelf. That format had one copy for the browser and one
 * for each tab. Each is converted once, and the original is left as it is. */
async function upgrade() {
  for (const text of attempt(() => [localStorage, sessionStorage].map((each) => each.getItem(FORMAT_1))) ??
    []) {
    const work = attempt(() => JSON.parse(text ?? ""));
    if (!text || work?.version !== 1 || setting("upgraded").includes(digest(text))) continue;
    const parts = (await request("upgrade", { work })).result;
    if (!parts) continue;
    shelve("My puzzle", parts);
    set("pasted", work.pasted);
    set("showWays", work.showWays);
    set("upgraded", [...setting("upgraded"), digest(text)]);
  }
}

/** Opens the puzzle that was named on the command line, once in each tab. */
async function openGiven() {
  const given = (await request("given", {})).result ?? {};
  const [{ draft, run = "", title = "" }, id] = [given, newId()];
  if (!draft || attempt(() => sessionStorage.getItem(LAST_RUN)) === run) return;
  attempt(() => sessionStorage.setItem(LAST_RUN, run));
  const wanted = JSON.stringify(draft.puzzle);
  const same = shelf().find((each) => !each.removed && JSON.stringify(each.tiles.now.puzzle) === wanted);
  if (same) open(same.id);
  else shelve(title, { id, tiles: history(await withShots(id, { ...given, draft, findings: [] })) });
}

async function addExample() {
  const example = (await request("start", { name: "5x5" })).result;
  // The solver may have been slow to load, and the owner may have begun something meanwhile.
  if (example && !shelf().length) shelve("Square Deal", { tiles: history(example.draft) });
}

/** Fills the shelf as the page opens, and resolves to the screen to begin on. */
export async function arrive() {
  await upgrade();
  await openGiven();
  await followLink();
  if (shelf().length) return "#tiles";
  addExample();
  return "#puzzles";
}
