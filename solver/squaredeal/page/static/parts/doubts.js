/** What the reading of a photograph left unsure, each with a way to settle it by sight. */
import { h } from "../dom.js";
import { button, link, row, text } from "./controls.js";
import { JOINS, doubtedEdges, edit, exampleOf, settle, vouchFor, widerDoubts } from "./draft.js";
import { edgeName, example, half, joined, pictureButton } from "./halves.js";
import { correct, currentReading } from "./reading.js";
import { sentence, status } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { Doubt, Tiles } from "../types.js" */
/** @import { Edge } from "./halves.js" */
/** @import { Painter } from "./pieces.js" */

const BEFORE_JOINS = ["tiles", "wild"]; // the doubts that no join can settle
const UNREAD = { about: JOINS.about, text: "the photograph was not read again after the last change" };

/** @param {string} key @param {Child[]} children */
const warning = (key, ...children) => h("div", { class: "finding warning", key }, ...children);

/** Gives an edge the colour that the owner says it is like, and vouches for it and for that colour's example.
 * It also vouches for an example of the group that the edge leaves, or the next reading would move all of
 * that group too.
 * @param {Edge} edge @param {string} name */
export const moveEdge = (edge, name) =>
  correct((tiles) => {
    const { tile, side } = edge;
    for (const group of [name, tiles.puzzle.tiles[tile]?.[side]]) {
      const like = exampleOf(tiles, group, edge);
      if (like) vouchFor(tiles, like.tile, like.side);
    }
    tiles.joins = tiles.joins?.filter(({ edges }) => !edges.includes(4 * tile + side));
    if (name !== "*" && !tiles.colours.includes(name)) tiles.colours.push(name);
    tiles.puzzle.tiles[tile]?.splice(side, 1, name);
    vouchFor(tiles, tile, side);
  });

/** @param {Painter} painter @param {(edge: Edge) => void} pick Offers every colour for an edge. */
function edgeQuestions(painter, pick) {
  return doubtedEdges(painter.tiles).map(({ tile, edge: side, was, or }) => {
    const edge = { tile, side };
    const like = (/** @type {string} */ name) =>
      pictureButton(`It is ${name}`, () => moveEdge(edge, name), {}, example(painter, name, edge));
    return warning(
      `${tile} ${side}`,
      row(half(painter, edge), text(`${edgeName(painter, edge)}: which is it like?`, "name")),
      row(
        ...[was, or].filter((name) => exampleOf(painter.tiles, name, edge)).map(like),
        button("Neither", () => pick(edge)),
      ),
    );
  });
}

/** Asks which pairing of the halves is right: the present one, or one of the others that were read.
 * @param {Painter} painter @param {string} question */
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
    colours: [link("Check the joins", "#joins")],
    joins: [link("Check the joins", "#joins")],
  }[about] ?? [button("I have checked it", () => edit((tiles) => settle(tiles, about)))];
  return warning(words, text(sentence(words)), row(...controls));
}

/** @param {Painter} painter @param {(about: string) => boolean} isWanted */
const widerQuestions = (painter, isWanted) =>
  widerDoubts(painter.tiles)
    .filter(({ about }) => isWanted(about))
    .map((doubt) => widerQuestion(painter, doubt));

/** @param {Painter} painter */
export const outlineQuestions = (painter) => widerQuestions(painter, (about) => BEFORE_JOINS.includes(about));

/** The questions about every open doubt. Each rests on those before it, so they are best settled in this
 * order.
 * @param {Painter} painter @param {(edge: Edge) => void} pick @returns {Child[]} */
export function questions(painter, pick) {
  const needsJoins = widerDoubts(painter.tiles).some(({ about }) => about === JOINS.about);
  return [
    ...outlineQuestions(painter),
    ...widerQuestions(
      painter,
      (about) => ![...BEFORE_JOINS, "pairing", needsJoins && "colours"].includes(about),
    ),
    ...edgeQuestions(painter, pick),
    ...widerQuestions(painter, (about) => about === "pairing"),
  ];
}

/** A warning for when the photographs need reading again, but that has failed or was stopped.
 * @param {Tiles} tiles @returns {Child} */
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
