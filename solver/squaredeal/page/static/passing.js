/** Notes and choices that belong to one puzzle, or to one visit of a screen, and so must not outlive it. */

/** @type {{box: (() => void)[], screen: (() => void)[]}} */
const endings = { box: [], screen: [] };
const last = { box: "", screen: "" };

/** Registers a function to call whenever another box, or another screen, comes on show.
 * @param {"box" | "screen"} subject @param {() => void} end It is called when another takes that one's place. */
export function onLeaving(subject, end) {
  endings[subject].push(end);
}

/** Calls the functions of `onLeaving` if the box or the screen has changed. It comes first in each drawing.
 * @param {{box: string, screen: string}} onShow */
export function endWhatHasPassed(onShow) {
  for (const subject of /** @type {const} */ (["box", "screen"])) {
    if (last[subject] && last[subject] !== onShow[subject]) for (const end of endings[subject]) end();
    last[subject] = onShow[subject];
  }
}
