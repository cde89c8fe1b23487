/**
 * Has the owner check a reading by its joins. Nobody can tell whether six penguins are alike, but anyone can see
 * that half a blue one does not go on into a green one.
 */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { board } from "../parts/board.js";
import { announced, button, card, link, row, text, undoAndRedo } from "../parts/controls.js";
import { outlineQuestions, readingNews } from "../parts/doubts.js";
import {
  JOINS,
  checkedJoins,
  edit,
  hasDoubts,
  settle,
  solversPuzzle,
  unpainted,
  widerDoubts,
} from "../parts/draft.js";
import { notReady } from "../parts/games.js";
import { edgeName, half, pictureButton } from "../parts/halves.js";
import { Painter } from "../parts/pieces.js";
import { correct, currentReading } from "../parts/reading.js";
import { counted, status } from "../parts/words.js";
import { box } from "../store.js";

/** @import { Child } from "../dom.js" */
/** @import { Join, Replies, Tiles } from "../types.js" */

/** The joins on show, and those of them for which the owner has reversed what the reading says. */
let sheet = { about: "", reversed: /** @type {Set<Join>} */ (new Set()) };

/** @param {number} edge */
const edgeAt = (edge) => ({ tile: edge >> 2, side: edge % 4 });

/** @param {Painter} painter @param {Join} join */
function enlarged(painter, { edges }) {
  const [one, other] = edges.map(edgeAt);
  return h("span", { class: "joined" }, half(painter, one, "upturned"), half(painter, other));
}

/** @param {Painter} painter @param {Join} join */
function toggle(painter, join) {
  const fits = join.fits !== sheet.reversed.has(join);
  return pictureButton(
    join.edges.map((edge) => edgeName(painter, edgeAt(edge))).join(" against "),
    () => sheet.reversed.delete(join) || sheet.reversed.add(join),
    { class: fits ? "like join" : "like join misfit", "aria-pressed": String(!fits) },
    enlarged(painter, join),
    h("span", { class: "number" }, fits ? "fits" : "✕ does not fit"),
  );
}

/** @param {Join[]} joins */
function submit(joins) {
  const seen = joins.map((join) => ({ ...join, fits: join.fits !== sheet.reversed.has(join) }));
  (sheet.reversed.size ? correct : edit)((tiles) => {
    tiles.joins = [...(tiles.joins ?? []), ...seen];
  });
  scrollTo(0, 0);
}

/** Settles the doubts that joins can settle, once every join that matters has been seen to fit.
 * @param {Tiles} tiles */
function confirm(tiles) {
  for (const about of [JOINS.about, "colours", "pairing"]) settle(tiles, about);
  for (const shot of tiles.shots ?? []) if (shot) shot.doubts = [];
}

/** @param {Painter} painter @param {Replies["joins"]} asked @returns {Child[]} */
function toCheck(painter, { joins, layout }) {
  const [bad, wrong] = [joins.filter(({ fits }) => !fits).length, sheet.reversed.size];
  const proceed = wrong ? "Read it again" : bad ? "These are right" : "They all fit";
  return [
    card(
      layout ? "Do these joins fit?" : "A few more joins",
      text("Each should make one whole picture, or one colour. Tap any that does not."),
      bad > 0 && text("As read, there is no solution. If a join that has a ✕ does fit, tap that too."),
      h("div", { class: "edges joins" }, ...joins.map((join) => toggle(painter, join))),
      // It comes after the last join, and is not pinned, so that nobody can press it without passing them all.
      row(
        button(proceed, () => submit(joins), { class: "main", key: "proceed" }),
        announced("verdict", wrong > 0 && text(`${counted(wrong, "correction")}.`)),
      ),
      row(
        undoAndRedo("tiles")[0],
        link("See the edges in groups", "#edges", ""),
        !hasDoubts(painter.tiles) && link("Solve it", "#solve", ""),
      ),
    ),
    layout
      ? card(
          "The layout that they are from",
          h("div", { class: "stage" }, board("A layout to check", layout.cells, painter)),
        )
      : card(
          "",
          text("No layout joins these edges, so each is set against one that it should meet.", "soft"),
        ),
  ];
}

/** @param {Painter} painter @param {Join[]} denied */
function stuck(painter, denied) {
  const startAgain = () => edit((tiles) => Object.assign(tiles, { joins: [] }));
  return card(
    "These joins are still misread",
    text(
      "No reading was found that agrees with you about them. Move their edges by hand, or take a clearer photograph.",
    ),
    h("div", { class: "edges joins" }, ...denied.map((join) => enlarged(painter, join))),
    row(
      link("See the edges in groups", "#edges"),
      undoAndRedo("tiles")[0],
      button("Check them all again", startAgain),
    ),
  );
}

function confirmed() {
  const again = () =>
    edit((tiles) => {
      tiles.checked = tiles.checked?.filter((about) => about !== JOINS.about);
      tiles.joins = [];
    });
  return card(
    "",
    text("✓ The joins fit.", "good figure"),
    row(
      link("Solve it", "#solve"),
      link("See the edges in groups", "#edges", ""),
      button("Check them again", again),
    ),
  );
}

export function joins() {
  const tiles = box().tiles.now;
  const painter = new Painter(tiles);
  if (tiles.isUnread)
    return [
      card(
        "Reading the tiles",
        readingNews(tiles) || status(currentReading(), "Reading") || text("Reading…"),
      ),
    ];
  if (unpainted(tiles.puzzle)) return [notReady(text("Some edges are not painted yet."))];
  if (widerDoubts(tiles).some(({ about }) => about === "tiles" || about === "wild"))
    return [card("Settle this first", ...outlineQuestions(painter))];
  if (tiles.checked?.includes(JOINS.about)) return [confirmed()];
  const margins = tiles.puzzle.tiles.flatMap((edges, n) => tiles.shots?.[n]?.margins ?? edges.map(() => 0));
  const call = ask("joins", {
    puzzle: { ...solversPuzzle(tiles), doubts: undefined },
    margins,
    ...checkedJoins(tiles),
  });
  if (sheet.about !== call.key) sheet = { about: call.key, reversed: new Set() };
  if (!call.result)
    return [card("Do these joins fit?", status(call, "Laying out your tiles") || text("One moment…"))];
  if (call.result.denied.length) return [stuck(painter, call.result.denied)];
  if (call.result.joins.length) return toCheck(painter, call.result);
  edit(confirm, true);
  return [confirmed()];
}
