/** The owner's puzzles, and how safe they are in this browser. */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { render } from "../render.js";
import { box, discard, keep, open, shelf } from "../store.js";
import { button, card, picker, row, stack, text } from "./controls.js";
import { readFiles, saveShelf } from "./files.js";
import { Painter, lookAt } from "./pieces.js";
import { counted } from "./words.js";

/** @import { Box, Replies } from "../types.js" */

let isPersistent = false;
/** The inks of each palette on the shelf. @type {Map<string, Replies["look"] | undefined>} */
const looks = new Map();

navigator.storage?.persisted?.().then((answer) => {
  isPersistent = answer;
  render();
});

/** Asks the solver for the inks of the thumbnails: one box at a time, since a shelf may be long.
 * @param {Box[]} boxes */
function askForInks(boxes) {
  for (const { tiles } of boxes) {
    const key = JSON.stringify(lookAt(tiles.now));
    if (looks.has(key)) continue;
    const call = ask("look", lookAt(tiles.now), "thumbnail");
    if (!call.result && !call.error) return;
    looks.set(key, call.result);
  }
}

/** @param {Box} each */
function thumbnail({ tiles: { now } }) {
  const painter = new Painter(now, false, looks.get(JSON.stringify(lookAt(now))) ?? null);
  const step = Math.max(1, Math.floor(now.puzzle.tiles.length / 4));
  const tiles = [0, 1, 2, 3].map((n) => n * step).filter((n) => n in now.puzzle.tiles);
  const pictures = tiles.map((n) => painter.picture({ tile: n + 1, edges: now.puzzle.tiles[n] }, false));
  return h("span", { class: "thumbnail", "aria-hidden": "true" }, ...pictures);
}

/** @param {Box} each */
function shelved(each) {
  const show = () => {
    open(each.id);
    location.hash = "#tiles";
  };
  const rename = () => {
    const name = prompt("A new name", each.name)?.trim().slice(0, 60);
    const now = shelf().find(({ id }) => id === each.id);
    if (name && now) keep({ ...now, name });
  };
  const remove = () => {
    const isOpen = each.id === box().id;
    keep({ ...each, removed: true });
    if (isOpen) open("");
  };
  const date = new Date(each.changed).toLocaleDateString("en-GB", { dateStyle: "medium" });
  return h(
    "li",
    { key: each.id, class: "shelved" },
    thumbnail(each),
    button(each.name, show, { class: "name", "aria-current": each.id === box().id && "true" }),
    row(
      text(`${counted(each.tiles.now.puzzle.tiles.length, "tile")}, ${date}`, "soft name"),
      button("Rename", rename, { "aria-label": `Rename ${each.name}` }),
      button("Remove", remove, { "aria-label": `Remove ${each.name}` }),
    ),
  );
}

/** @param {Box} each */
function removed(each) {
  const forever = () => confirm(`Delete ${each.name} for good? That cannot be undone.`) && discard(each.id);
  const back = () => keep({ ...each, removed: false });
  return h(
    "li",
    { key: each.id, class: "row" },
    text(each.name, "name"),
    button("Bring back", back),
    button("Delete", forever),
  );
}

function safety() {
  if (!isSecureContext)
    return "This browser may clear these, and it will not show them if the computer's address changes. Save the shelf to keep them.";
  return isPersistent
    ? "This browser has agreed to keep these, with their games, at this address."
    : "This browser holds these at this address, but may clear them. Safari does after a week with no visit. Save the shelf to keep them.";
}

export function shelfCard() {
  const [kept, gone] = [false, true].map((state) => shelf().filter((each) => !!each.removed === state));
  askForInks(kept);
  return card(
    "Your puzzles",
    h("ul", {}, ...kept.map(shelved)),
    gone.length > 0 && stack(h("h3", {}, "Removed"), h("ul", {}, ...gone.map(removed))),
    text(safety(), "soft"),
    row(button("Save the shelf", saveShelf), picker("Restore a shelf", readFiles)),
  );
}
