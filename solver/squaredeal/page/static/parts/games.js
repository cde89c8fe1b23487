/** What the two games have in common. */
import { h } from "../dom.js";
import { box } from "../store.js";
import { card, link, row, text } from "./controls.js";

/** @import { Child } from "../dom.js" */
/** @import { Tiles } from "../types.js" */
/** @import { Hand } from "./hand.js" */

/** @param {Tiles} source @param {Tiles} now */
export function hasChanged(source, now) {
  const fields = (/** @type {Tiles} */ { puzzle }) => JSON.stringify(Object.entries(puzzle).sort());
  return fields(source) !== fields(now);
}

/** A note for a game whose puzzle has been edited since it began. A game keeps its own tiles, so that
 * painting can never spoil it.
 * @param {Tiles | null} source */
export function changedSince(source) {
  return (
    source &&
    hasChanged(source, box().tiles.now) &&
    text(
      "This game keeps the tiles and rules that it began with. A new one takes them as they are now.",
      "soft",
    )
  );
}

/** @param {Child[]} why */
export const notReady = (...why) =>
  card("The tiles are not ready", ...why, row(link("Go to the tiles", "#tiles")));

/** Lays out the board, the latest message and the hand, so that they are always in view together.
 * @param {Hand} hand @param {Child} board @param {Child[]} beside */
export const table = (hand, board, ...beside) =>
  h(
    "section",
    { class: "table", key: "table", onkeydown: hand.onkeydown },
    h("div", { class: "stage" }, board),
    h("div", { class: "beside" }, ...beside),
  );
