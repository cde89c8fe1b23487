/** Builds elements. Text only ever goes in as text, so that a name can never become markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, unknown>} Attributes */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), (event) => value(event));
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  html("section", { class: "card" }, title && html("h2", {}, title), ...children);

/** @param {Child[]} children */
export const row = (...children) => html("div", { class: "row" }, ...children);

/** @param {Child[]} children */
export const stack = (...children) => html("div", { class: "stack" }, ...children);

/** @param {string} words */
export const text = (words, kind = "") => html("p", { class: kind }, words);

/** @param {string} label @param {() => unknown} onclick @param {Attributes} more */
export const button = (label, onclick, more = {}) =>
  html("button", { type: "button", "data-key": label, onclick, ...more }, label);

/** @param {string} label @param {string} value @param {string[][]} options each a value and its name @param {(value: string) => unknown} change */
export function choice(label, value, options, change) {
  const items = options.map(([each, name]) =>
    html("option", { value: each, selected: each === value }, name),
  );
  const select = html("select", { "data-key": label, "aria-label": label }, ...items);
  select.onchange = () => change(select.value);
  return html("label", {}, label, select);
}

/** @param {string} label @param {string | number} value @param {(value: string) => unknown} change @param {Attributes} more */
export function entry(label, value, change, more = {}) {
  const type = typeof value === "number" ? "number" : "text";
  const input = html("input", { type, value, "data-key": label, ...more });
  input.onchange = () => change(input.value);
  return html("label", {}, label, input);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function tick(label, checked, change) {
  const input = html("input", { type: "checkbox", checked, "data-key": label });
  input.onchange = () => change(input.checked);
  return html("label", { class: "check" }, input, label);
}

/** Redraws part of the page. The keyboard's focus stays with the element that has the same `data-key`.
 * @param {Element} parent @param {Child[]} children */
export function redraw(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  // A field that is removed reports its change, which would start a second redraw inside this one.
  if (focused instanceof HTMLInputElement) focused.onchange = null;
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** A notice across the top of the page, or none. @param {string} words */
export function banner(words) {
  Object.assign(document.getElementById("banner") ?? {}, { textContent: words, hidden: !words });
}
