/** The shelf, and the ways to put a new puzzle on it. Opening one never replaces another. */
import { act, ask, doing } from "../api.js";
import { h } from "../dom.js";
import { cameraNews } from "../parts/camera.js";
import { announced, button, card, folded, handled, picker, row, stack, text } from "../parts/controls.js";
import { begin, dismissFiles, fileNews, readFiles } from "../parts/files.js";
import { linkNews } from "../parts/links.js";
import { shelfCard } from "../parts/shelf.js";
import { PAINTS, welcome } from "../parts/welcome.js";
import { status } from "../parts/words.js";
import { blankTiles, set, setting } from "../store.js";
import { abilities } from "../transport.js";

/** @import { Tiles } from "../types.js" */

const EXAMPLES = [
  ["5x5", "Square Deal"],
  ["4x6", "Square Deal, 4x6"],
  ["macmahon", "MacMahon's squares"],
  ["pictures", "Halves of pictures"],
  ["triangles", "MacMahon's triangles"],
  ["hexagons", "Seven hexagons"],
  ["corners", "Matching corners"],
  ["tetravex", "TetraVex"],
  ["framed", "A framed 5x5"],
];
const PICTURES = ["owl", "fox", "hare", "crow"].map((animal) => [`${animal} head`, `${animal} tail`]);

/** @param {string} shape @param {string} board @param {number} number @param {number} sides @returns {Tiles} */
function blankShapes(shape, board, number, sides) {
  const {
    puzzle: { rows, cols, ...rules },
    ...blank
  } = blankTiles(0, PAINTS);
  return {
    ...blank,
    puzzle: { ...rules, shape, board, tiles: Array.from({ length: number }, () => Array(sides).fill("")) },
  };
}

function blankCorners() {
  const blank = blankTiles(3, PAINTS);
  return { ...blank, puzzle: { ...blank.puzzle, match: "corners" } };
}

function fromText() {
  const oninput = handled((/** @type {Event} */ event) => {
    dismissFiles();
    set("pasted", /** @type {HTMLTextAreaElement} */ (event.target).value);
  });
  const example = "red green blue blue\nred red green blue";
  return folded(
    "Type or paste them",
    text("One tile on each line, clockwise from the top.", "soft"),
    h("textarea", {
      rows: 5,
      "aria-label": "Tiles as text",
      placeholder: example,
      value: setting("pasted"),
      oninput,
    }),
    row(button("Read the text", () => readFiles([new Blob([setting("pasted")])]), { class: "main" })),
  );
}

function phoneCard() {
  const { address, code, warning = "" } = ask("phone", {}).known;
  if (!address || address.startsWith(location.origin)) return false;
  return card(
    "On your phone",
    h("img", { src: code, alt: "A QR code of the address below", class: "code" }),
    text(address, "soft"),
    text(warning),
  );
}

export function puzzles() {
  const example = (/** @type {string[]} */ [name, title]) =>
    button(title, () => act("example", "start", { name }, ({ draft }) => begin(title, draft)));
  return [
    stack(
      announced("opening", linkNews()),
      announced("reading", ...fileNews()),
      card("", ...welcome(), announced("camera", ...cameraNews())),
      card(
        "Other puzzles",
        row(
          button("Paint heads and tails", () =>
            begin("My pictures", blankTiles(3, PICTURES.flat(), PICTURES)),
          ),
          button("Paint triangles", () => begin("My triangles", blankShapes("triangle", "triangle:3", 9, 3))),
          button("Paint hexagons", () => begin("My hexagons", blankShapes("hexagon", "hexagon:2", 7, 6))),
          button("Paint corners", () => begin("My corners", blankCorners())),
          picker("Open a file", readFiles, { multiple: true }),
        ),
        fromText(),
      ),
      shelfCard(),
    ),
    stack(
      card(
        "Examples",
        row(...EXAMPLES.map(example)),
        text(
          "Square Deal's tiles here are our assumption. To count your own, photograph or paint them.",
          "soft",
        ),
        announced("example", status(doing("example"), "Making it")),
      ),
      phoneCard(),
      abilities.isPublic &&
        h(
          "p",
          { class: "soft" },
          "It all runs on this device. ",
          h("a", { href: "licences.txt" }, "Licences"),
        ),
    ),
  ];
}
