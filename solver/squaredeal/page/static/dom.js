/**
 * A screen is described as plain data, and `patch` makes the page agree with it. Elements that stay are never
 * replaced, so they keep the focus. Text only ever goes in as text, so a name can never become markup.
 */

/** @typedef {Record<string, unknown>} Attributes */
/** @typedef {{tag: string, attributes: Attributes, children: (View | string)[]}} View */
/** @typedef {View | string | false | null | undefined | 0} Child */

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = ["value", "checked"];
/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/** Describes an element. A `key` attribute tells an element from its siblings when they come and go.
 * @param {string} tag @param {Attributes} attributes @param {Child[]} children @returns {View} */
export function h(tag, attributes = {}, ...children) {
  return { tag, attributes, children: children.flatMap((child) => (child ? [child] : [])) };
}

/** The key that matches a view to an element. An element is kept for a new view only if both have the same
 * identity. A `div` is known by its first class too, or a warning that comes and goes would take the place
 * of the picture below it.
 * @param {View | string | undefined} view */
function identity(view) {
  if (typeof view !== "object") return "";
  const kind = view.tag === "div" ? String(view.attributes.class).split(" ")[0] : "";
  return `${view.tag} ${view.attributes.key ?? kind}`;
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {unknown} value */
function assign(element, name, value) {
  if (name === "style") {
    element.removeAttribute("style");
    for (const [property, each] of Object.entries(value ?? {})) element.style.setProperty(property, each);
  } else if (name.startsWith("on") || PROPERTIES.includes(name))
    Object.assign(element, { [name]: value ?? null });
  else if (value === false || value == null) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/** @param {HTMLElement | SVGElement} element @param {View} view */
function update(element, view) {
  const old = shown.get(element)?.attributes ?? {};
  shown.set(element, view);
  patch(element, view.children);
  for (const name of Object.keys({ ...old, ...view.attributes })) {
    const isMenu = name === "value" && view.tag === "select"; // its options may have changed under it
    if (name !== "key" && (old[name] !== view.attributes[name] || isMenu))
      assign(element, name, view.attributes[name]);
  }
}

/** @param {Element} parent @param {View | string} view */
function created(parent, view) {
  if (typeof view === "string") return document.createTextNode(view);
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/** Makes the children of `parent` agree with the views, and reuses every element that it can.
 * @param {Element} parent @param {(View | string)[]} views */
export function patch(parent, views) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const name = identity(shown.get(node));
    spare.set(name, [...(spare.get(name) ?? []), node]);
  }
  const nodes = views.map((view) => spare.get(identity(view))?.shift() ?? created(parent, view));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, n) => {
    const view = views[n];
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof view !== "string") update(/** @type {HTMLElement} */ (node), view);
    else if (node.nodeValue !== view) node.nodeValue = view;
  });
}

const TYPES = { json: "application/json", pdf: "application/pdf", svg: "image/svg+xml" };

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: Object(TYPES)[name.replace(/.*\./, "")] }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
