/** The solitaire, with the number of ways that remain. */
import { act, ask, doing, forget } from "../api.js";
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { board } from "../parts/board.js";
import { announced, button, card, choice, handled, row, stack, text, tick } from "../parts/controls.js";
import { solversPuzzle, unpainted } from "../parts/draft.js";
import { drag } from "../parts/drag.js";
import { changedSince, hasChanged, notReady, table } from "../parts/games.js";
import { Hand } from "../parts/hand.js";
import { sharing } from "../parts/links.js";
import { Painter, pointsDown } from "../parts/pieces.js";
import { counted, roughly, sentence, status } from "../parts/words.js";
import { onLeaving } from "../passing.js";
import { box, change, retract, set, setting, undoOrRedo } from "../store.js";
import { LEVELS } from "./print.js";

/** @import { Child } from "../dom.js" */
/** @import { Box, Cell, Held, Laid, Pin, Replies } from "../types.js" */

const HELP =
  "Tap a tile and then a cell, or hold it and drag it. Tap it again, or press R, to turn it. Tap a laid tile to lift it.";
const hand = new Hand();
/** Why the last move was not made. */
let remark = "";

function clearNotes() {
  remark = "";
  forget("hint");
}
onLeaving("box", clearNotes);

/** The tiles that the game is played with. While they equal the box's, the box's are used, so that a doubt
 * that is settled there is settled in the game too.
 * @param {Box} playing */
function sourceOf({ tiles, solitaire }) {
  const { source } = solitaire.now;
  return source && hasChanged(source, tiles.now) ? source : tiles.now;
}

/** @param {Box} playing @param {Laid[]} laid */
function question(playing = box(), laid = playing.solitaire.now.laid) {
  const { level, clues } = playing.solitaire.now;
  return { puzzle: { ...solversPuzzle(sourceOf(playing)), ...(level && { place: clues }) }, laid };
}

/** Makes a move. It is shown and stored at once, however busy the solver is, and is taken back if the solver
 * then objects.
 * @param {(laid: Laid[]) => Laid[]} alter */
function move(alter) {
  const source = sourceOf(box());
  clearNotes();
  change("solitaire", (game) => Object.assign(game, { source, laid: alter(game.laid) }));
}

/** The position with these moves made, which the solver may not have judged yet.
 * @param {Replies["position"]} start @param {Laid[]} laid @param {boolean} isEndless @returns {Replies["position"]} */
function after(start, laid, isEndless) {
  const cells = start.board.cells.map((cell) => ({
    ...cell,
    ...laid.find(({ row, col }) => row === cell.row && col === cell.col),
  }));
  const held = start.hand.filter(({ tile }) => isEndless || !laid.some((each) => each.tile === tile));
  return { ...start, board: { cells }, hand: held, full: false };
}

/** The position on show, and whether the solver has judged it. */
function position() {
  const { now, earlier } = box().solitaire;
  const start = ask("position", question(box(), []), "start");
  const judged = now.laid.length ? ask("position", question()) : start;
  if (judged.error && !start.error && earlier.at(-1)?.laid) {
    remark = sentence(judged.error);
    retract("solitaire");
  }
  const moved = start.result && after(start.result, now.laid, !!sourceOf(box()).puzzle.repeat);
  return { start, shown: judged.result ?? moved ?? start.latest, isJudged: !!judged.result };
}

/** @param {Laid[]} laid @param {Cell} [cell] */
const allBut = (laid, cell) => laid.filter(({ row, col }) => row !== cell?.row || col !== cell?.col);

/** @param {Cell} cell @param {number} tile @param {string[]} edges @param {Cell} [from] */
function lay({ row, col }, tile, edges, from) {
  move((laid) => [...allBut(laid, from), { row, col, tile, edges }]);
}

/** Lays a tile just as the hand shows it. A triangle that points the wrong way is not laid, but turned in the
 * hand.
 * @param {Cell} cell @param {Held} held */
function layFromHand(cell, held) {
  const isInverted = pointsDown(cell.outline);
  if (cell.outline.length !== 3 || isInverted === hand.isInverted(held.tile))
    return lay(cell, held.tile, hand.faceOf(held));
  hand.take(held.tile, hand.faceOf(held), isInverted);
  remark = `That cell points ${isInverted ? "down" : "up"}, and now your tile does too. Turn it, or tap the cell again.`;
}

/** @param {Cell} cell @param {Held[]} held */
function tap(cell, held) {
  const chosen = hand.chosenFrom(held);
  if (cell.clue) return;
  if (cell.tile && cell.edges) {
    hand.take(cell.tile, cell.edges, pointsDown(cell.outline));
    move((laid) => allBut(laid, cell));
  } else if (chosen) layFromHand(cell, chosen);
}

/** Starts a new game. That is a step like any other, so Undo brings back the old one.
 * @param {Box} playing @param {string} level @param {Pin[]} clues */
function begin({ id, tiles }, level, clues) {
  const game = { source: level ? tiles.now : null, level, clues, laid: [], isShared: false };
  clearNotes();
  change("solitaire", (now) => Object.assign(now, game), { id });
  if (location.hash === "#solitaire") scrollTo(0, 0);
}

function challenge() {
  const playing = box();
  const data = { puzzle: solversPuzzle(playing.tiles.now), level: setting("level") };
  act("challenge", "challenge", data, (made) => begin(playing, made.level, made.puzzle.place));
}

/** @param {Replies["position"]} position */
function hint({ hand: held, board: { cells } }) {
  const turnReady = (/** @type {Replies["hint"]} */ { tile = 0, pose = 0, cell }) => {
    const index = held.findIndex((each) => each.tile === tile);
    hand.take(tile, held[index]?.faces[pose] ?? [], pointsDown(cells[cell ?? 0].outline));
    document.querySelectorAll(".loose")[index]?.scrollIntoView({ block: "nearest", inline: "center" });
  };
  clearNotes();
  act("hint", "hint", question(), turnReady);
}

/** The words of the hint. They change if its tile has since been turned or put down.
 * @param {Replies["position"]} position */
function hintWords({ hand: held, board: { cells } }) {
  const { text: words, tile, pose = 0, cell } = doing("hint", "hint")?.result ?? {};
  const chosen = hand.chosenFrom(held);
  const isReady =
    chosen &&
    chosen.tile === tile &&
    hand.faceOf(chosen) === chosen.faces[pose] &&
    hand.isInverted(tile) === pointsDown(cells[cell ?? 0].outline);
  return !tile || isReady ? words : `Tile ${tile} goes in the ring. Hint turns it ready.`;
}

/** @param {"earlier" | "later"} from */
function step(from) {
  clearNotes();
  undoOrRedo("solitaire", from);
}

const undoAndRedo = () => [
  button("Undo", () => step("earlier"), { off: !box().solitaire.earlier.length }),
  button("Redo", () => step("later"), { off: !box().solitaire.later.length }),
];

/** @returns {Child[]} */
function ways() {
  const call = ask("ways", question());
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
function message(position) {
  if (position.full) return text("★ Solved! Every edge matches.", "good");
  if (remark) return text(remark, "bad");
  const prompt = hand.chosenFrom(position.hand) ? `Tile ${hand.chosen}: choose its cell.` : "Choose a tile.";
  return status(doing("hint"), "Thinking") || text(hintWords(position) ?? prompt);
}

/** @param {Replies["position"]} position @param {Painter} painter @param {boolean} isJudged */
function game(position, painter, isJudged) {
  const [{ cells }, held, marked] = [position.board, position.hand, doing("hint", "hint")?.result?.cell];
  const squares = board("The board", cells, painter, (cell, index) => {
    const { tile, edges, clue } = cell;
    const carry = (/** @type {PointerEvent} */ press) =>
      tile && edges && !clue && drag(press, (to) => to === index || lay(cells[to], tile, edges, cell));
    const onclick = handled(() => tap(cell, held));
    const attributes = {
      class: index === marked && "marked",
      "data-drop": index,
      "data-tap": tile,
      "aria-disabled": clue && "true",
    };
    return painter.piece(
      cell,
      { ...attributes, onclick, onpointerdown: carry },
      index === marked &&
        h("span", {
          class: `ring ${cell.outline.length !== 3 ? "" : pointsDown(cell.outline) ? "down" : "up"}`,
        }),
    );
  });
  const loose = hand.pieces(held, painter, (each, to) => layFromHand(cells[to], each));
  return table(
    hand,
    squares,
    announced("message", message(position)),
    roving("Your hand", { class: "tiles tray" }, loose),
    row(
      hand.turnButton(held),
      button("Hint", () => hint(position), { off: position.full }),
      ...undoAndRedo(),
    ),
    announced("ways", ...(setting("showWays") && isJudged && !position.full ? ways() : [])),
  );
}

export function solitaire() {
  const [{ level, laid, source, clues }, tiles] = [box().solitaire.now, sourceOf(box())];
  const [painter, making] = [new Painter(tiles), doing("challenge", "challenge")];
  const { start, shown, isJudged = false } = unpainted(tiles.puzzle) ? {} : position();
  if (!start || start.error)
    return [
      notReady(start ? status(start, "") : text("Some edges are not painted yet."), row(...undoAndRedo())),
    ];
  const easier = making?.result && making.result.level !== setting("level") && making.result.level;
  return [
    shown ? game(shown, painter, isJudged) : stack(status(start, "Setting out the tiles")),
    card(
      level === "shared" ? "A challenge for you" : level ? `This challenge is ${level}` : "Solitaire",
      text(`${HELP} Rules: ${shown?.rules ?? ""}.`, "soft"),
      painter.key(),
      changedSince(source),
      tick("Show the ways that remain", setting("showWays"), (checked) => set("showWays", checked)),
      row(button("Lift all", () => move(() => []), { off: !laid.length })),
      ...sharing(
        "play",
        level ? `${box().name}: a challenge (${level})` : box().name,
        tiles,
        level ? { place: clues } : {},
      ),
    ),
    card(
      "A new game",
      row(
        choice("Level", setting("level"), LEVELS, (value) => set("level", value)),
        button("New challenge", challenge, { class: "main" }),
        button("Empty board", () => begin(box(), "", [])),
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
