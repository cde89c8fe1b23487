/** A group of buttons that is one stop for the Tab key. The arrow keys move within it, by what is seen. */
import { h } from "../dom.js";
import { render } from "../render.js";

/** @import { Attributes, View } from "../dom.js" */

const STEPS = new Map([
  ["ArrowUp", [0, -1]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, 1]],
  ["ArrowLeft", [-1, 0]],
]);
/** For each group, the place of the button that last had the focus. @type {Map<string, number>} */
const stops = new Map();

/** @param {Event} event */
const buttonsIn = (event) => [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Moves the focus to the nearest button in the arrow's direction. Left and right go on to the next row at
 * the end of one.
 * @param {KeyboardEvent} event */
function onkeydown(event) {
  const [step, buttons] = [STEPS.get(event.key), buttonsIn(event)];
  const from = buttons.findIndex((each) => each === event.target);
  if (!step || from < 0) return;
  event.preventDefault();
  const [x, y] = centreOf(buttons[from]);
  const ahead = buttons.flatMap((button) => {
    const [dx, dy] = [centreOf(button)[0] - x, centreOf(button)[1] - y];
    const [along, aside] = [dx * step[0] + dy * step[1], Math.abs(dx * step[1] + dy * step[0])];
    return along > 2 && (step[1] || aside < 2) ? [{ button, distance: along + 3 * aside }] : [];
  });
  (ahead.sort((a, b) => a.distance - b.distance)[0]?.button ?? buttons[from + step[0]])?.focus();
}

/** Groups buttons so that only one of them is a stop for the Tab key (a roving tabindex).
 * @param {string} name @param {Attributes} attributes @param {View[]} children */
export function roving(name, attributes, children) {
  const buttons = children.filter(({ tag }) => tag === "button");
  const stop = buttons[Math.min(stops.get(name) ?? 0, buttons.length - 1)];
  for (const button of buttons) {
    button.attributes.tabindex = button === stop ? 0 : -1;
    button.attributes.onfocus = () => {
      stops.set(name, buttons.indexOf(button));
      render();
    };
  }
  return h("div", { key: name, role: "group", "aria-label": name, onkeydown, ...attributes }, ...children);
}
