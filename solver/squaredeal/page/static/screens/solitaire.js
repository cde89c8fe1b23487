/** The solitaire, with the number of ways that remain. */
import { act, ask, doing, forget } from "../api.js";
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { board } from "../parts/board.js";
import {
  announced,
  button,
  card,
  choice,
  handled,
  row,
  stack,
  text,
  tick,
  undoAndRedo,
} from "../parts/controls.js";
import { posed, unpainted } from "../parts/draft.js";
import { drag } from "../parts/drag.js";
import { changedSince, notReady, table } from "../parts/games.js";
import { Hand } from "../parts/hand.js";
import { Painter } from "../parts/pieces.js";
import { counted, roughly, status } from "../parts/words.js";
import { box, change, set, setting } from "../store.js";
import { LEVELS } from "./print.js";

/** @import { Child } from "../dom.js" */
/** @import { Cell, Held, Laid, Pin, Replies } from "../types.js" */

const DOUBLE_TAP = 450; // milliseconds, within which a second tap on a cell does nothing
const HELP =
  "Tap a tile and then a cell, or hold it and drag it. Tap it again, or press R, to turn it. Tap a laid tile to lift it.";
const hand = new Hand();
let lastTap = { cell: -1, at: 0 };

/** While the game's tiles are still the box's, a doubt that is settled in the box is settled in the game too. */
function sourceNow() {
  const { source } = box().solitaire.now;
  return source && changedSince(source) ? source : box().tiles.now;
}

/** @param {Laid[]} laid */
function request(laid = box().solitaire.now.laid) {
  const { level, clues } = box().solitaire.now;
  return { puzzle: { ...posed(sourceNow()), ...(level && { place: clues }) }, laid };
}

/** The server judges the position. If it objects, nothing changes. @param {Laid[]} laid */
function move(laid) {
  const source = sourceNow();
  act("move", "position", request(laid), () => {
    forget("hint");
    change("solitaire", (game) => Object.assign(game, { source, laid }));
  });
}

/** @param {Cell} [cell] */
const allBut = (cell) =>
  box().solitaire.now.laid.filter(({ row, col }) => row !== cell?.row || col !== cell?.col);

/** @param {Cell} cell @param {number} tile @param {string[]} edges @param {Cell} [from] */
function lay({ row, col }, tile, edges, from) {
  move([...allBut(from), { row, col, tile, edges }]);
}

/** @param {Cell} cell @param {number} index @param {Held[]} held @param {MouseEvent} event */
function tap(cell, index, held, event) {
  const isDouble = lastTap.cell === index && event.detail > 0 && event.timeStamp < lastTap.at + DOUBLE_TAP;
  const chosen = hand.chosenFrom(held);
  lastTap = { cell: index, at: event.timeStamp };
  if (cell.clue || isDouble) return;
  if (cell.tile && cell.edges) {
    hand.take(cell.tile, cell.edges);
    move(allBut(cell));
  } else if (chosen) lay(cell, chosen.tile, hand.faceOf(chosen));
}

/** A new game is a step like any other, so Undo brings back the old one. @param {string} level @param {Pin[]} clues */
function begin(level, clues, source = box().tiles.now) {
  forget("hint", "move");
  change("solitaire", (game) =>
    Object.assign(game, { source: level ? source : null, level, clues, laid: [] }),
  );
}

function challenge() {
  const source = box().tiles.now;
  const data = { puzzle: posed(source), level: setting("level") };
  act("challenge", "challenge", data, (made) => begin(made.level, made.puzzle.place, source));
}

/** @param {Held[]} held */
function hint(held) {
  forget("move");
  act("hint", "hint", request(), ({ tile = 0, pose = 0 }) => {
    const index = held.findIndex((each) => each.tile === tile);
    hand.take(tile, held[index]?.faces[pose] ?? []);
    document.querySelectorAll(".loose")[index]?.scrollIntoView({ block: "nearest", inline: "center" });
  });
}

/** @returns {Child[]} */
function ways() {
  const call = ask("ways", request());
  const { solvable, estimate, count } = call.known;
  if (count === "0") return [text("✕ It cannot be finished from here.", "bad")];
  const figure = count
    ? counted(BigInt(count), "way")
    : estimate
      ? `about ${roughly(estimate)} ways`
      : solvable && "Some ways";
  return [figure && h("p", {}, h("b", { class: "figure" }, figure), " to finish"), status(call, "Counting")];
}

/** @param {Replies["position"]} position */
function message({ full, hand: held }) {
  const [moving, hinting] = [doing("move"), doing("hint", "hint")];
  if (full) return text("★ Solved! Every edge matches.", "good");
  const prompt = hand.chosenFrom(held) ? `Tile ${hand.chosen}: choose its cell.` : "Choose a tile.";
  return status(moving, "Laying") || status(hinting, "Thinking") || text(hinting?.result?.text ?? prompt);
}

/** @param {Replies["position"]} position @param {Painter} painter */
function game(position, painter) {
  const [{ cells }, held, marked] = [position.board, position.hand, doing("hint", "hint")?.result?.cell];
  const squares = board("The board", cells, painter, (cell, index) => {
    const { tile, edges, clue } = cell;
    const carry = (/** @type {PointerEvent} */ press) =>
      tile && edges && !clue && drag(press, (to) => to === index || lay(cells[to], tile, edges, cell));
    const onclick = handled((/** @type {MouseEvent} */ event) => tap(cell, index, held, event));
    const attributes = {
      class: index === marked && "marked",
      "data-drop": index,
      "aria-disabled": clue && "true",
    };
    return painter.piece(
      cell,
      { ...attributes, onclick, onpointerdown: carry },
      index === marked && h("span", { class: "ring" }),
    );
  });
  const loose = hand.pieces(held, painter, (each, to) => lay(cells[to], each.tile, hand.faceOf(each)));
  return table(
    hand,
    squares,
    announced("message", message(position)),
    roving("Your hand", { class: "tiles tray" }, loose),
    row(
      hand.turnButton(held),
      button("Hint", () => hint(held), { off: position.full }),
      ...undoAndRedo("solitaire", "hint", "move"),
    ),
    announced("ways", ...(setting("showWays") && !position.full ? ways() : [])),
  );
}

export function solitaire() {
  const [{ level, laid, source }, tiles] = [box().solitaire.now, sourceNow()];
  const [painter, making] = [new Painter(tiles), doing("challenge", "challenge")];
  const position = unpainted(tiles.puzzle) ? undefined : ask("position", request());
  if (!position || position.error)
    return [
      notReady(
        position ? status(position, "") : text("Some edges are not painted yet."),
        row(...undoAndRedo("solitaire")),
      ),
    ];
  const easier = making?.result && making.result.level !== setting("level") && making.result.level;
  return [
    position.latest ? game(position.latest, painter) : stack(status(position, "Setting out the tiles")),
    card(
      level ? `This challenge is ${level}` : "Solitaire",
      text(`${HELP} Rules: ${position.latest?.rules ?? ""}.`, "soft"),
      painter.key(),
      changedSince(source),
      tick("Show the ways that remain", setting("showWays"), (checked) => set("showWays", checked)),
      row(button("Lift all", () => move([]), { off: !laid.length })),
    ),
    card(
      "A new game",
      row(
        choice("Level", setting("level"), LEVELS, (value) => set("level", value)),
        button("New challenge", challenge, { class: "main" }),
        button("Empty board", () => begin("", [])),
      ),
      announced(
        "making",
        status(making, "Making a challenge"),
        easier && text(`That one came out ${easier}.`),
      ),
      text("Undo brings back the game before.", "soft"),
    ),
  ];
}
