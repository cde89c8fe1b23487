/** Buttons, fields and the boxes that hold them. */
import { forget } from "../api.js";
import { h } from "../dom.js";
import { render } from "../render.js";
import { box, undoOrRedo } from "../store.js";

/** @import { Call } from "../api.js" */
/** @import { Attributes, Child } from "../dom.js" */
/** @import { Part } from "../store.js" */

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  h("section", { class: "card", key: title }, title && h("h2", {}, title), ...children);

/** @param {Child[]} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** @param {Child[]} children */
export const stack = (...children) => h("div", { class: "stack" }, ...children);

/** @param {string} words */
export const text = (words, kind = "") => h("p", { class: kind }, words);

/** A region whose changes a screen reader says aloud. @param {string} key @param {Child[]} children */
export const announced = (key, ...children) =>
  h("div", { key, class: `stack ${key}`, role: "status" }, ...children);

/** @param {string} summary @param {Child[]} children */
export const folded = (summary, ...children) =>
  h("details", { key: summary }, h("summary", {}, summary), stack(...children));

/** Wraps a handler, so that the page is drawn again after it.
 * @template {unknown[]} A @param {(...given: A) => unknown} handler */
export const handled =
  (handler) =>
  (/** @type {A} */ ...given) => {
    handler(...given);
    render();
  };

/** A button. One that is `off` does nothing but can still hold the focus, which a disabled one would drop.
 * @param {string} label @param {() => unknown} press @param {Attributes & {off?: unknown}} more */
export function button(label, press, { off, ...more } = {}) {
  const onclick = handled(() => off || press());
  return h(
    "button",
    { type: "button", key: label, onclick, "aria-disabled": !!off && "true", ...more },
    label,
  );
}

/** @param {string} label @param {string} href */
export const link = (label, href, kind = "main") => h("a", { href, class: `button ${kind}` }, label);

/** @param {Event} event */
const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @param {string} label @param {string} value @param {string[][]} options Each is a value and its name.
 * @param {(value: string) => unknown} change */
export function choice(label, value, options, change) {
  const items = options.map(([each, name]) => h("option", { value: each }, name));
  const onchange = handled((/** @type {Event} */ event) => change(fieldOf(event).value));
  return h("label", { key: label }, label, h("select", { value, onchange, "aria-label": label }, ...items));
}

/** @param {string} label @param {string | number} value @param {(value: string) => unknown} change
 * @param {Attributes} more */
export function entry(label, value, change, more = {}) {
  const onchange = handled((/** @type {Event} */ event) => {
    const typed = fieldOf(event).value;
    fieldOf(event).value = String(value); // it shows the state, which may or may not take what was typed
    change(typed);
  });
  const type = typeof value === "number" ? "number" : "text";
  return h("label", { key: label }, label, h("input", { type, value, onchange, ...more }));
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function tick(label, checked, change) {
  const onchange = handled((/** @type {Event} */ event) => change(fieldOf(event).checked));
  return h(
    "label",
    { key: label, class: "check" },
    h("input", { type: "checkbox", checked, onchange }),
    label,
  );
}

/** @param {string} label @param {(files: File[]) => void} take @param {Attributes} more */
export function picker(label, take, more = {}, kind = "") {
  const onchange = (/** @type {Event} */ event) => {
    take([...(fieldOf(event).files ?? [])]);
    fieldOf(event).value = "";
  };
  return h(
    "label",
    { key: label, class: `button ${kind}` },
    label,
    h("input", { type: "file", onchange, ...more }),
  );
}

/** @param {Part} part @param {string[]} slots The calls that a step back or forth makes stale. */
export function undoAndRedo(part, ...slots) {
  const step = (/** @type {"earlier" | "later"} */ from) => () => {
    forget(...slots);
    undoOrRedo(part, from);
  };
  const { earlier, later } = box()[part];
  return [
    button("Undo", step("earlier"), { off: !earlier.length }),
    button("Redo", step("later"), { off: !later.length }),
  ];
}

/** The progress of a call that is slow, with a way to stop it and to start it again.
 * @param {Call<unknown> | undefined} call @param {string} activity @returns {Child} */
export function progress(call, activity) {
  if (call?.state === "stopped")
    return row(text(`${activity}: stopped.`, "soft"), button("Start again", call.restart, { key: "switch" }));
  if (call?.state !== "running" || !call.isSlow) return false;
  return row(
    h("progress", {
      key: !call.progress,
      "aria-label": activity,
      ...(call.progress && { value: call.progress }),
    }),
    h("p", { class: "soft", "aria-live": "off" }, `${activity}… ${call.note}`),
    button("Stop", call.stop, { key: "switch" }),
  );
}
