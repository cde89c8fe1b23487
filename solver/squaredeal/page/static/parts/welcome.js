/** What a stranger sees first: what the site does, and three ways to begin. */
import { act, doing } from "../api.js";
import { h } from "../dom.js";
import { blankTiles, open, shelf } from "../store.js";
import { takePhotos } from "./camera.js";
import { announced, handled, picker, row, text } from "./controls.js";
import { begin } from "./files.js";
import { Painter } from "./pieces.js";
import { status } from "./words.js";

export const PAINTS = ["red", "green", "blue", "yellow"];
const GAME = "Square Deal";
const CAMERA = "M12 30h17l7-11h28l7 11h17a6 6 0 0 1 6 6v42a6 6 0 0 1-6 6H12a6 6 0 0 1-6-6V36a6 6 0 0 1 6-6z";

const camera = () =>
  h(
    "svg",
    { viewBox: "0 0 100 100", "aria-hidden": "true" },
    h("path", { d: CAMERA, fill: "#1c2a4a" }),
    h("circle", { cx: 50, cy: 56, r: 18, fill: "#5aa9e6", stroke: "#fff", "stroke-width": 6 }),
  );

/** @param {string[]} tiles Each is the initials of its colours, with a space for an edge that is unpainted. */
function drawn(...tiles) {
  const painter = new Painter(blankTiles(0, PAINTS), false, null);
  const edgesOf = (/** @type {string} */ tile) =>
    [...tile].map((c) => PAINTS.find((name) => name[0] === c) ?? "");
  return tiles.map((tile) => painter.picture({ edges: edgesOf(tile) }, false));
}

function play() {
  const own = shelf().find((each) => each.name === GAME && !each.removed);
  if (!own)
    return act("game", "start", { name: "5x5" }, ({ draft }) => begin(GAME, draft, { screen: "#solitaire" }));
  open(own.id);
  location.hash = "#solitaire";
}

/** @param {import("../dom.js").View} control @param {import("../dom.js").Child[]} pictures */
const withPicture = ({ tag, attributes, children }, ...pictures) =>
  h(tag, attributes, h("span", { class: "art", "aria-hidden": "true" }, ...pictures), ...children);

/** @param {string} label @param {() => unknown} press */
const choice = (label, press) =>
  h("button", { type: "button", class: "way", onclick: handled(press) }, label);

export function welcome() {
  const photograph = picker(
    "Photograph my puzzle",
    takePhotos,
    { accept: "image/*", capture: "environment" },
    "way",
  );
  return [
    h("h2", { class: "lead" }, "Solve an edge-matching puzzle from its tiles, and count every solution."),
    h(
      "div",
      { class: "ways-in" },
      withPicture(photograph, camera()),
      withPicture(
        choice("Paint it", () => begin("My colours", blankTiles(3, PAINTS))),
        ...drawn("rg b"),
      ),
      withPicture(choice("Play Square Deal", play), ...drawn("rgbr", "bbrg", "brgg", "rgbr")),
    ),
    row(
      text(
        "For a photograph, lay all the tiles a little apart, and take them from above with no flash.",
        "soft name",
      ),
      picker("Choose photos", takePhotos, { accept: "image/*", multiple: true }),
    ),
    announced("game", status(doing("game"), "Setting out the tiles")),
  ];
}
