/** What the reading of a photograph left unsure, each with a way to settle it by sight. */
import { h } from "../dom.js";
import { button, link, row, text } from "./controls.js";
import { doubtedEdges, edit, exampleOf, settle, vouchFor, widerDoubts } from "./draft.js";
import { edgeName, example, half, joined, pictureButton } from "./halves.js";
import { correct, currentReading } from "./reading.js";
import { sentence, status } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { Doubt, Tiles } from "../types.js" */
/** @import { Edge } from "./halves.js" */
/** @import { Painter } from "./pieces.js" */

const UNREAD = { about: "colours", text: "the photograph was not read again after the last change" };

/** @param {string} key @param {Child[]} children */
const warning = (key, ...children) => h("div", { class: "finding warning", key }, ...children);

/** The owner says that an edge is like the example of a colour, and so vouches for both.
 * @param {Edge} edge @param {string} name */
export const moveEdge = ({ tile, side }, name) =>
  correct((tiles) => {
    const like = exampleOf(tiles, name);
    if (like) vouchFor(tiles, like.tile, like.side);
    if (name !== "*" && !tiles.colours.includes(name)) tiles.colours.push(name);
    tiles.puzzle.tiles[tile]?.splice(side, 1, name);
    vouchFor(tiles, tile, side);
  });

/** @param {Tiles} tiles */
function vouchForAll(tiles) {
  for (const [tile, edges] of tiles.puzzle.tiles.entries())
    for (const side of edges.keys()) vouchFor(tiles, tile, side);
  settle(tiles, "colours");
}

/** @param {Painter} painter @param {(edge: Edge) => void} pick Offers every colour for an edge. */
function edgeQuestions(painter, pick) {
  return doubtedEdges(painter.tiles).map(({ tile, edge: side, was, or }) => {
    const edge = { tile, side };
    const like = (/** @type {string} */ name) =>
      pictureButton(`It is ${name}`, () => moveEdge(edge, name), {}, example(painter, name));
    return warning(
      `${tile} ${side}`,
      row(half(painter, edge), text(`${edgeName(painter, edge)}: which is it like?`, "name")),
      row(
        ...[was, or].filter((name) => painter.tiles.colours.includes(name)).map(like),
        button("Neither", () => pick(edge)),
      ),
    );
  });
}

/** The halves as they are paired now, and as they might be. @param {Painter} painter @param {string} question */
export function pairingQuestion(painter, question) {
  const { puzzle, pairings = [] } = painter.tiles;
  const offer = (/** @type {string[][]} */ pairs, /** @type {number} */ n) => {
    const take = () =>
      edit((tiles) => {
        tiles.puzzle.pairs = pairs;
        tiles.pairings = [puzzle.pairs ?? [], ...pairings].filter((_, index) => index !== n);
        settle(tiles, "pairing");
      });
    const label = n ? `Pairing ${n + 1} is right` : "These are right";
    return pictureButton(
      label,
      take,
      { class: "like pairing" },
      h("span", {}, ...pairs.map((pair) => joined(painter, pair))),
      label,
    );
  };
  const unpair = () =>
    correct((tiles) => {
      tiles.puzzle.pairs = [];
      settle(tiles, "pairing");
    });
  return warning(
    "pairing",
    text(question),
    ...[puzzle.pairs ?? [], ...pairings.slice(0, 2)].map(offer),
    row(button("They are not halves: like meets like", unpair)),
  );
}

/** @param {Painter} painter @param {Doubt} doubt */
function widerQuestion(painter, { about, text: words }) {
  if (about === "pairing")
    return pairingQuestion(painter, `${sentence(words)} Does each pair make a whole picture?`);
  const controls = {
    tiles: [
      link("See the photograph", "#photo", ""),
      button("Every tile has its outline", () => edit((tiles) => settle(tiles, about))),
    ],
    colours: [button("I have checked every group", () => edit(vouchForAll))],
  }[about] ?? [button("I have checked it", () => edit((tiles) => settle(tiles, about)))];
  return warning(words, text(sentence(words)), row(...controls));
}

/** In the order in which they are best settled, since each rests on those before it.
 * @param {Painter} painter @param {(edge: Edge) => void} pick @returns {Child[]} */
export function questions(painter, pick) {
  const wider = (/** @type {(about: string) => boolean} */ isWanted) =>
    widerDoubts(painter.tiles)
      .filter(({ about }) => isWanted(about))
      .map((doubt) => widerQuestion(painter, doubt));
  return [
    ...wider((about) => about === "tiles"),
    ...edgeQuestions(painter, pick),
    ...wider((about) => about !== "tiles" && about !== "pairing"),
    ...wider((about) => about === "pairing"),
  ];
}

/** While the photographs are being read again. @param {Tiles} tiles @returns {Child} */
export function readingNews({ isUnread }) {
  const call = currentReading();
  const takeAsItIs = () =>
    edit((tiles) =>
      Object.assign(tiles, {
        isUnread: false,
        checked: tiles.checked?.filter((about) => about !== UNREAD.about),
        doubts: [...(tiles.doubts ?? []), UNREAD],
      }),
    );
  if (!isUnread || call?.state === "running" || call?.result) return false;
  return warning(
    "unread",
    status(call, "Reading the photograph") || text("The photograph has not been read."),
    row(link("See the photograph", "#photo", ""), button("Go on without it", takeAsItIs)),
  );
}
