/** Restores the owner's work, and shows the screen that the address names. */
import { Task, stopAll } from "./api.js";
import { duel } from "./duel.js";
import { editor } from "./editor.js";
import { fetchInks } from "./pieces.js";
import { print } from "./print.js";
import { solitaire } from "./solitaire.js";
import { solve } from "./solve.js";
import { adopt, restore, work } from "./store.js";

/** @type {Map<string, (main: HTMLElement) => void>} */
const SCREENS = new Map([
  ["#tiles", editor],
  ["#solve", solve],
  ["#solitaire", solitaire],
  ["#two-players", duel],
  ["#print", print],
]);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

async function show() {
  const address = location.hash;
  const name = SCREENS.has(address) ? address : "#tiles";
  stopAll();
  main.ondrop = null;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.getAttribute("href") === name) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  await fetchInks(work.colours, work.puzzle);
  if (address === location.hash) SCREENS.get(name)?.(main);
}

/** A puzzle that was named on the command line is opened once; Undo brings back the work that it replaced. */
async function begin() {
  const [hasWork, task] = [restore(), new Task()];
  const given = await task.run("given", {});
  if (given?.puzzle && given.id !== work.given) {
    work.given = given.id;
    adopt(given.puzzle);
  } else if (!hasWork) {
    const example = await task.run("start", { name: "5x5" });
    if (example) adopt(example.puzzle);
  }
  addEventListener("hashchange", show);
  addEventListener("reconnected", show);
  show();
}

main.addEventListener("dragover", (event) => event.preventDefault());
begin();
