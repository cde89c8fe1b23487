/** Shows all the edges of one kind together, so that a stranger stands out when they are held against the box. */
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { Check } from "../parts/checking.js";
import { announced, button, card, link, row, stack, text, undoAndRedo } from "../parts/controls.js";
import { moveEdge, pairingQuestion, questions, readingNews } from "../parts/doubts.js";
import {
  colourGroups,
  edit,
  exampleOf,
  membersOf,
  recolour,
  swapPartner,
  widerDoubts,
} from "../parts/draft.js";
import { edgeName, example, half, joined, pictureButton } from "../parts/halves.js";
import { Painter } from "../parts/pieces.js";
import { correct, lastReading } from "../parts/reading.js";
import { counted } from "../parts/words.js";
import { onLeaving } from "../passing.js";
import { box } from "../store.js";

/** @import { Child } from "../dom.js" */
/** @import { Edge } from "../parts/halves.js" */

const HELP =
  "All the edges in a group should look alike, here and in your box. Tap one that does not belong.";
/** What the owner is choosing a colour for: an edge, a group to merge, or a group to find the partner of.
 * @type {{edge?: Edge, merging?: string, pairing?: string}} */
let choosing = {};

/** @param {typeof choosing} what */
function choose(what = {}) {
  choosing = what;
}

onLeaving("box", choose);
onLeaving("screen", choose);

/** @param {Painter} painter @param {string} name */
function group(painter, name) {
  const members = membersOf(painter.tiles, name).reverse();
  const pieces = members.map((edge) => {
    const isPicked = choosing.edge?.tile === edge.tile && choosing.edge.side === edge.side;
    return pictureButton(
      edgeName(painter, edge),
      () => choose(isPicked ? {} : { edge }),
      { class: isPicked ? "like edge chosen" : "like edge", "aria-pressed": String(isPicked) },
      half(painter, edge),
      h(
        "span",
        { class: edge.isDoubted ? "number badge" : "number" },
        edge.isDoubted ? "?" : String(edge.tile + 1),
      ),
    );
  });
  return stack(
    row(
      h("h3", { class: "name" }, painter.chip(name), `${name === "*" ? "wild" : name} (${members.length})`),
      name !== "*" &&
        button("Same as…", () => choose({ merging: name }), { "aria-label": `${name} is the same as…` }),
    ),
    roving(name, { class: "edges" }, pieces),
  );
}

/** @param {Painter} painter @param {string[]} names */
function whole(painter, names) {
  const hasHalves =
    painter.tiles.puzzle.pairs?.length ||
    (painter.tiles.photos && painter.tiles.checked?.includes("pairing"));
  return h(
    "div",
    { class: "whole stack", key: names[0] },
    hasHalves &&
      row(
        joined(painter, names),
        button("These do not join", () => choose({ pairing: names[0] }), {
          "aria-label": `Find what ${names[0]} meets`,
        }),
      ),
    ...names.map((name) => group(painter, name)),
  );
}

/** @param {string[]} colours */
function unusedName(colours) {
  let number = 1;
  while (colours.includes(`other ${number}`)) number++;
  return `other ${number}`;
}

/** The colours as pictures, for whatever is being chosen. @param {Painter} painter @returns {Child[]} */
function choices(painter) {
  const [{ edge, merging, pairing }, { colours, puzzle }] = [choosing, painter.tiles];
  /** @param {Child[]} question @param {string[]} names @param {(name: string) => Child} picture
   * @param {(name: string) => void} take @param {Child[]} more */
  const sheet = (question, names, picture, take, ...more) => {
    const offer = (/** @type {string} */ name) =>
      pictureButton(name, () => [take(name), choose()], {}, picture(name));
    return [
      row(...question),
      roving("Choose one", { class: "edges choices" }, names.map(offer)),
      row(...more, button("Cancel", choose)),
    ];
  };
  const alone = (/** @type {string} */ name) =>
    exampleOf(painter.tiles, name, edge) ? example(painter, name, edge) : painter.chip(name);
  if (edge && puzzle.tiles[edge.tile]) {
    const other = (/** @type {string} */ label, /** @type {string} */ name) =>
      button(label, () => [moveEdge(edge, name), choose()]);
    const question = [half(painter, edge), text(`${edgeName(painter, edge)}: which is it like?`, "name")];
    return sheet(
      question,
      colours,
      alone,
      (name) => moveEdge(edge, name),
      other("None of these", unusedName(colours)),
      other("Wild", "*"),
    );
  }
  if (merging && colours.includes(merging)) {
    const merge = (/** @type {string} */ name) => correct((tiles) => recolour(tiles, merging, name));
    const others = colours.filter((name) => name !== merging);
    return sheet([alone(merging), text("Which group shows the same as this?", "name")], others, alone, merge);
  }
  if (!pairing || !colours.includes(pairing)) return [];
  const meet = (/** @type {string} */ name) =>
    edit((tiles) => swapPartner(tiles, pairing, name === pairing ? "" : name));
  return sheet(
    [text("Which makes a whole picture?")],
    colours,
    (name) => joined(painter, [pairing, name]),
    meet,
  );
}

export function edges() {
  const tiles = box().tiles.now;
  const [painter, check] = [new Painter(tiles), new Check(tiles)];
  const [open, sheet] = [questions(painter, (edge) => choose({ edge })), choices(painter)];
  const isPairingAsked = widerDoubts(tiles).some(({ about }) => about === "pairing");
  if (check.known.solvable === false && tiles.pairings?.length && !isPairingAsked)
    open.push(
      pairingQuestion(painter, "With these pairs there is no tiling. With another pairing there is one."),
    );
  const moved = lastReading.tiles === JSON.stringify(tiles.puzzle.tiles) && lastReading.moved;
  const bar = [
    announced(
      "verdict",
      check.verdict(),
      moved && text(`That moved ${counted(moved, "more edge")}.`, "soft"),
    ),
    link("Solve it", "#solve"),
    undoAndRedo("tiles", "amend")[0],
  ];
  return [
    card(
      "",
      readingNews(tiles),
      open.length > 0 && stack(h("h2", {}, "Settle these first"), ...open),
      h("h2", {}, "The edges in groups"),
      text(HELP, "soft"),
      ...colourGroups(tiles).map((names) => whole(painter, names)),
      tiles.puzzle.tiles.flat().includes("*") && h("div", { class: "whole", key: "*" }, group(painter, "*")),
      h(
        "div",
        { class: "pinned low", key: "pinned" },
        ...(sheet.length ? sheet : [h("div", { class: "row bar" }, ...bar)]),
      ),
    ),
    card(
      "Check",
      announced("findings", ...check.details(false)),
      row(link("Back to the tiles", "#tiles", ""), tiles.photos && link("See the photograph", "#photo", "")),
    ),
  ];
}
