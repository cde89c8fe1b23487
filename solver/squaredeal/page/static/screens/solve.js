/** The screen that shows tilings and counts them. */
import { act, ask, doing, forget } from "../api.js";
import { h } from "../dom.js";
import { board } from "../parts/board.js";
import { Check } from "../parts/checking.js";
import { announced, button, card, entry, link, row, stack, text } from "../parts/controls.js";
import { solversPuzzle } from "../parts/draft.js";
import { notReady } from "../parts/games.js";
import { sharing } from "../parts/links.js";
import { markedPhotos } from "../parts/photo.js";
import { Painter } from "../parts/pieces.js";
import { counted, roughly, status } from "../parts/words.js";
import { box } from "../store.js";
import { saveFile } from "./print.js";

/** @import { Child } from "../dom.js" */
/** @import { Board, Puzzle, Replies } from "../types.js" */

const PAGE = 20n; // numbered tilings in one answer
const LEGEND =
  "The middle of a tile has its number. ↻2 means two steps clockwise from how it lies on the Tiles screen.";

/** Where the owner has got to among the tilings of one puzzle. `number` is 0 while they are only samples.
 * @param {string} about */
const fresh = (about) => ({
  about,
  samples: /** @type {Map<string, Board>} */ (new Map()),
  at: 0,
  least: 1,
  number: 0n,
  first: 0n,
  fault: "",
  spoils: false, // the owner has asked to see solutions, though a challenge is unfinished
});
let place = fresh("");

/** @param {Puzzle} puzzle */
function sampled(puzzle) {
  const call = ask("tilings", { puzzle, least: place.least });
  for (const each of call.known.tilings ?? [])
    place.samples.set(JSON.stringify(each.cells.map(({ edges }) => edges)), each);
  const samples = [...place.samples.values()];
  if (call.result?.all) place.at = Math.max(0, Math.min(place.at, samples.length - 1));
  const step = (/** @type {number} */ by) => {
    place.at += by;
    if (place.at >= samples.length) place.least = place.at + 1;
  };
  const isLast = place.at >= samples.length - (call.result?.all ? 1 : 0);
  const title = place.at ? "Another tiling" : "A tiling";
  return { call, tiling: samples[place.at] ?? samples.at(-1), title, step, isFirst: !place.at, isLast };
}

/** @param {Puzzle} puzzle @param {string} count It is "0" until it is known. */
function numbered(puzzle, count) {
  const call = ask("numbered", { puzzle, number: String(place.first), count });
  const step = (/** @type {number} */ by) => {
    place.number += BigInt(by);
    if (place.number < place.first) place.first = place.number > PAGE ? place.number - PAGE + 1n : 1n;
    if (place.number >= place.first + (count === "0" ? 1n : PAGE) || count === "0")
      place.first = place.number;
  };
  const [tiling, title] = [
    call.result?.tilings[Number(place.number - place.first)],
    `Tiling number ${place.number.toLocaleString("en")}`,
  ];
  return { call, tiling, title, step, isFirst: place.number === 1n, isLast: place.number === BigInt(count) };
}

/** @param {string} typed @param {string | undefined} count */
function goTo(typed, count) {
  const digits = typed.replace(/[\s,_]/g, "");
  const number = /^\d+$/.test(digits) ? BigInt(digits) : 0n;
  const fits = number > 0n && (!count || number <= BigInt(count));
  place.fault = fits
    ? ""
    : `A tiling's number is a whole number from 1${count ? ` to ${BigInt(count).toLocaleString("en")}` : ""}.`;
  if (fits) Object.assign(place, { number, first: number });
}

/** The count or its estimate. The headline is always of solutions, where turning the whole board makes no new
 * one.
 * @param {Partial<Replies["counts"]>} known @returns {Child[]} */
function figures({ estimate, turns = 1, count, up_to_turning: turned, up_to_colours: alike }) {
  const each = "with each turn of the whole board counted apart";
  const about = (/** @type {string} */ tilings) =>
    text(`about ${roughly(tilings, turns)} solutions`, "figure");
  if (!count) return estimate ? [about(estimate), text("That is an estimate.", "soft")] : [];
  if (!turned)
    return [
      about(`${count[0]}.${count.slice(1, 4)}e${count.length - 1}`),
      text(`There are exactly ${counted(BigInt(count), "tiling")}, ${each}.`, "soft"),
    ];
  return [
    text(counted(BigInt(turned), "solution"), "figure"),
    turned !== count &&
      text(
        `Turning the whole board makes no new solution. There are ${counted(BigInt(count), "tiling")}, ${each}.`,
        "soft",
      ),
    alike &&
      alike !== turned &&
      text(
        `If mirror images and swaps of colours make no new solution either, there are ${BigInt(alike).toLocaleString("en")}.`,
        "soft",
      ),
  ];
}

/** @param {string} title @param {Board} tiling @param {Painter} painter @param {Puzzle} puzzle */
function shown(title, { cells }, painter, puzzle) {
  const keep = () => saveFile("picture", { cells }, "tiling.svg");
  return {
    picture: stack(
      h("h2", { "aria-live": "polite" }, title),
      h("div", { class: "stage" }, board(title, cells, painter)),
    ),
    notes: stack(
      text(LEGEND + (puzzle.flip ? " ⇄ means first flip it over." : ""), "soft"),
      painter.key(),
      row(button("Save this picture", keep)),
      status(doing("picture"), "Drawing"),
    ),
  };
}

/** The search for the closest layout. It shows the best so far, even once it is stopped.
 * @param {Painter} painter @param {Puzzle} puzzle */
function closest(painter, puzzle) {
  const call = doing("closest", "closest");
  const { tiling, matched, joins, optimal } = call?.known ?? {};
  const title = `${optimal ? "The closest layout" : "The closest layout found"}: ${matched} of ${joins} joins match`;
  return stack(
    tiling && shown(title, tiling, painter, puzzle).picture,
    tiling &&
      text("A red ✕ marks two edges that do not match. The slip, if there is one, may be anywhere.", "soft"),
    status(call, "Looking for a closer one"),
    !call &&
      !!puzzle.rows &&
      puzzle.match !== "corners" &&
      row(button("Find the closest layout", () => act("closest", "closest", { puzzle }))),
  );
}

export function solve() {
  const tiles = box().tiles.now;
  const [painter, check, puzzle] = [new Painter(tiles), new Check(tiles), solversPuzzle(tiles)];
  if (place.about !== JSON.stringify(puzzle)) {
    place = fresh(JSON.stringify(puzzle));
    forget("closest");
  }
  const game = box().solitaire.now;
  if (game.isShared && game.laid.length + game.clues.length < puzzle.tiles.length && !place.spoils)
    return [
      card(
        "This may give away your challenge",
        row(
          link("Back to the challenge", "#solitaire"),
          button("Show me anyway", () => Object.assign(place, { spoils: true })),
        ),
      ),
    ];
  const findings = announced("findings", ...check.details());
  if ((check.unpainted && !tiles.isUnread) || check.call?.error)
    return [notReady(check.unpainted && check.verdict(), findings)];
  if (check.isInDoubt)
    return [
      card("Settle this first", text("An answer could be for other tiles than yours.", "soft"), findings),
    ];
  if (!check.known.solvable) {
    const title = check.known.solvable === false ? "There is no tiling" : "No tiling has turned up yet";
    return check.known.solvable === false || check.call?.isSlow
      ? [card(title, findings), card("", closest(painter, puzzle))]
      : [];
  }
  const counting = ask("counts", { puzzle });
  const { count } = counting.known;
  const { call, tiling, title, step, isFirst, isLast } = place.number
    ? numbered(puzzle, count ?? "0")
    : sampled(puzzle);
  const view = tiling && shown(title, tiling, painter, puzzle);
  return [
    card(
      "",
      view?.picture,
      row(
        button("Previous", () => step(-1), { off: isFirst }),
        button("Next", () => step(1), { off: isLast }),
        place.number > 0n && button("Back to any tiling", () => Object.assign(place, { number: 0n })),
      ),
      status(call, "Finding a tiling"),
    ),
    stack(
      card(
        "How many?",
        announced("count", ...figures(counting.known), status(counting, "Counting")),
        findings,
      ),
      tiling &&
        !!tiles.photos?.length &&
        card(
          "Where each tile goes",
          ...markedPhotos(tiles, tiling.cells),
          text("Each tile has its row and column. Turn it so that its arrow points up.", "soft"),
        ),
      card(
        "",
        view?.notes,
        row(
          entry("Go to a tiling by its number", "", (typed) => goTo(typed, count), { inputmode: "numeric" }),
          button("Go", () => {}),
        ),
        announced("fault", place.fault && text(place.fault, "bad")),
      ),
      card(
        "",
        text("A count is only as right as the tiles.", "soft"),
        row(link("Check against the box", "#edges", "")),
        ...sharing("puzzle", box().name, tiles),
      ),
    ),
  ];
}
