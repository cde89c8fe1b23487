/**
 * Drops the second tap of a double tap, if the first has changed what lies under the finger. Otherwise it would
 * press whatever has just appeared there: an edge of the puzzle that opened, or the answer to the next question.
 * Tapping one control twice, such as Undo, still presses it twice.
 */

const DOUBLE_TAP = 400; // milliseconds from one tap to the start of the next
const FINGER = 30; // pixels that the second tap may stray
/** @type {{x: number, y: number, at: number, control: Element | null, meaning: string} | undefined} */
let first;
let pressedAt = 0;

/** @param {Element | null} element */
const controlAround = (element) =>
  element?.closest("button, a, summary, label, select, [role=button], [data-drop]") ?? element;

/** A text that changes when a control is reused for a new purpose. Usually that is its label. The words in a
 * picture change whenever it is painted or turned, so a picture gives its purpose in `data-tap`.
 * @param {Element | null} control */
const meaningOf = (control) =>
  control?.querySelector("svg") || control instanceof SVGElement
    ? (control.getAttribute("data-tap") ?? "")
    : (control?.textContent ?? "");

/** @param {MouseEvent} event */
function isStray({ clientX, clientY }) {
  if (!first || pressedAt > first.at + DOUBLE_TAP) return false;
  if (Math.hypot(clientX - first.x, clientY - first.y) > FINGER) return false;
  const control = controlAround(document.elementFromPoint(first.x, first.y));
  return control !== first.control || meaningOf(control) !== first.meaning;
}

/** @param {MouseEvent} event */
function guard(event) {
  // A click by the keyboard, or one that a label passes on to its field, is no tap.
  if (event.type === "click" && (!event.detail || event.timeStamp === first?.at)) return;
  if (event.type === "pointerdown") pressedAt = event.timeStamp;
  if (event.type === "pointermove" && !event.buttons) return;
  if (isStray(event)) {
    event.stopImmediatePropagation();
    event.preventDefault();
  } else if (event.type === "click") {
    const [x, y] = [event.clientX, event.clientY];
    const control = controlAround(document.elementFromPoint(x, y));
    first = { x, y, at: event.timeStamp, control, meaning: meaningOf(control) };
  }
}

export function ignoreStrayTaps() {
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "mousedown", "click"]))
    addEventListener(type, guard, { capture: true });
}
