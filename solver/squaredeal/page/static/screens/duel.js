/** The two-player game. The server lists the legal moves, and the page only chooses among them. */
import { act, ask, doing, forget } from "../api.js";
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { board } from "../parts/board.js";
import {
  announced,
  button,
  card,
  choice,
  folded,
  handled,
  row,
  stack,
  text,
  tick,
  undoAndRedo,
} from "../parts/controls.js";
import { solversPuzzle, unpainted } from "../parts/draft.js";
import { changedSince, table } from "../parts/games.js";
import { Hand } from "../parts/hand.js";
import { Painter, describe, looseOutline } from "../parts/pieces.js";
import { counted, status } from "../parts/words.js";
import { render } from "../render.js";
import { box, boxCalled, change, set, setting } from "../store.js";

/** @import { Duel, Held, Move, Table, Tiles, Turn } from "../types.js" */

const PAUSE = 600; // milliseconds before each of the computer's moves, so that they can be followed
const MOST_TILES = 31;
const RULES =
  "On your turn, flip a face-down tile or lay a face-up one. A flipped tile must be laid if it fits. Tiles must touch and match, within 5 by 5. Whoever lays their last tile wins. If nobody can move, whoever has fewer tiles wins. A flip cannot be undone.";
const OPPONENTS = [
  ["strong", "The computer"],
  ["random", "The computer, at random"],
  ["friend", "A friend"],
];
const hand = new Hand();
let isPausing = false;

/** @param {Duel} game */
const request = ({ source, ...game }) => ({ ...game, puzzle: source && solversPuzzle(source) });

const names = () =>
  box().duel.now.opponent === "friend" ? ["Player 1", "Player 2"] : ["You", "The computer"];

/** @param {Table} state */
const isComputers = (state) =>
  state.player === 1 && state.legal.length > 0 && box().duel.now.opponent !== "friend";

/** @param {Table} state @param {Move | undefined} move */
function make(state, move) {
  if (!move || JSON.stringify(state.played) !== JSON.stringify(box().duel.now.moves)) return;
  const { kind, tile, row, col, edges } = move;
  change("duel", (game) => game.moves.push({ kind, tile, row, col, edges }));
}

/** Asks for the computer's move, and makes it after a pause. It is undone together with the move that it
 * answers.
 * @param {Duel} game */
function computersMove(game) {
  const [call, { id }] = [ask("duel", { ...request(game), advance: true }, "computer"), box()];
  const moves = call.result?.played;
  if (moves && !isPausing) {
    isPausing = true;
    setTimeout(() => {
      isPausing = false;
      const isStillWanted = JSON.stringify(boxCalled(id)?.duel.now) === JSON.stringify(game);
      if (isStillWanted) change("duel", (now) => Object.assign(now, { moves }), { continues: true, id });
      render();
    }, PAUSE);
  }
  return status(call, "The computer is thinking");
}

/** The Undo and Redo buttons. Undo is off if it would take back a flip, since the player has seen that
 * tile. */
function undoAndRedoFairly() {
  const { now, earlier } = box().duel;
  const { moves, seed } = earlier.at(-1) ?? {};
  const wouldPeek =
    seed === undefined && moves && now.moves.slice(moves.length).some(({ kind }) => kind === "flip");
  const [undo, redo] = undoAndRedo("duel", "computer");
  return [
    wouldPeek ? button("Undo", () => {}, { off: true, title: "A flip cannot be taken back" }) : undo,
    redo,
  ];
}

/** @param {Turn} turn */
function told({ player, flipped, laid, again }) {
  const flip = `flipped tile ${flipped}${laid ? " and laid it" : ", which fits nowhere"}`;
  const what = flipped ? flip : laid ? `laid tile ${laid}` : "had no move, and passed";
  return `${names()[player]} ${what}.${again ? " That filled a gap, and earns another turn." : ""}`;
}

/** @param {Table} state */
function prompt(state) {
  const { legal, player, flipped, winner, hands, down } = state;
  if (legal.length) {
    const task = flipped
      ? `lay tile ${flipped}`
      : legal[0].kind === "pass"
        ? "no move, so pass"
        : "flip a tile, or lay one";
    return `${names()[player]}: ${isComputers(state) ? "thinking…" : `${task}.`}`;
  }
  const left = hands.map((held, seat) => held.length + down[seat]).sort((a, b) => a - b);
  if (winner === null) return `A draw: nobody can move, and each has ${counted(left[0], "tile")} left.`;
  const why = left[0]
    ? `Nobody can move, so fewer tiles wins: ${left[0]} to ${left[1]}.`
    : "That was the last tile.";
  return `★ ${names()[winner]} won. ${why}`;
}

/** The move that lays a tile on a square, as it lies if that fits.
 * @param {Table} state @param {Held | undefined} held @param {{row: number, col: number}} square */
function moveTo(state, held, { row, col }) {
  if (!held || isComputers(state)) return undefined;
  const moves = state.legal.filter((move) => move.tile === held.tile && move.row === row && move.col === col);
  return moves.find((move) => String(move.edges) === String(hand.faceOf(held))) ?? moves[0];
}

/** @param {Table} state @param {Painter} painter @param {Held | undefined} held */
function squares(state, painter, held) {
  const all = [...state.laid, ...state.open].sort((a, b) => a.row - b.row || a.col - b.col);
  const [top, left] = [Math.min(...all.map(({ row }) => row)), Math.min(...all.map(({ col }) => col))];
  const cells = all.map((each) => ({
    ...each,
    outline: looseOutline(4).map(([x, y]) => [x + each.col, y + each.row]),
  }));
  return board("The board", cells, painter, (cell, index) => {
    const move = moveTo(state, held, cell);
    const name =
      describe({ ...cell, row: cell.row - top + 1, col: cell.col - left + 1 }) + (move ? "; it fits" : "");
    const isLatest = state.laid.length > 1 && all[index] === state.laid.at(-1);
    const attributes = { class: move && "fits", "aria-label": name, "aria-disabled": !move && "true" };
    const drop = state.open.indexOf(all[index]);
    return painter.piece(
      cell,
      { ...attributes, "data-drop": drop >= 0 && drop, onclick: handled(() => make(state, move)) },
      move && h("span", {}, "fits"),
      isLatest && h("span", { class: "ring" }),
    );
  });
}

/** @param {Table} state @param {Painter} painter @param {number} seat */
function seatView(state, painter, seat) {
  const [held, down, isTurn] = [
    state.hands[seat],
    state.down[seat],
    seat === state.player && state.legal.length > 0,
  ];
  const canPlay = isTurn && !isComputers(state);
  const flip = canPlay ? state.legal.find(({ kind }) => kind === "flip") : undefined;
  const name = `${names()[seat]}: flip one of ${counted(down, "face-down tile")}`;
  const pile = button(String(down), () => make(state, flip), {
    key: "pile",
    class: "piece back",
    off: !flip,
    "aria-label": name,
  });
  const drop = (/** @type {Held} */ each, /** @type {number} */ to) =>
    make(state, moveTo(state, each, state.open[to]));
  return h(
    "div",
    { class: isTurn ? "seat turn" : "seat" },
    h("h2", {}, `${names()[seat]}: ${held.length + down} left`),
    roving(`The hand of ${names()[seat]}`, { class: "tiles strip" }, [
      pile,
      ...hand.pieces(held, painter, canPlay ? drop : null),
    ]),
  );
}

/** @param {Duel} game @param {Tiles} source */
function played(game, source) {
  const [call, painter] = [ask("duel", request(game)), new Painter(source)];
  const state = call.latest;
  if (!state) return [card("", status(call, "Setting out the game"), row(...undoAndRedo("duel")))];
  if (state.flipped) hand.chosen = state.flipped;
  const [held, turns] = [isComputers(state) ? [] : state.hands[state.player], state.turns.map(told)];
  const pass = isComputers(state) ? undefined : state.legal.find(({ kind }) => kind === "pass");
  return [
    table(
      hand,
      squares(state, painter, hand.chosenFrom(held)),
      announced(
        "message",
        text(turns.slice(-1).join(""), "soft"),
        text(prompt(state)),
        call.result && isComputers(state) && computersMove(game),
      ),
      ...[0, 1].map((seat) => seatView(state, painter, seat)),
      row(
        hand.turnButton(held),
        button("Pass", () => make(state, pass), { off: !pass }),
        ...undoAndRedoFairly(),
      ),
    ),
    card(
      "This game",
      text(RULES, "soft"),
      painter.key(),
      changedSince(source),
      folded("Every turn so far", h("ol", {}, ...turns.map((each) => h("li", {}, each)))),
    ),
  ];
}

/** Why this puzzle cannot be played by two, or "" if it can. @param {Tiles} tiles @param {number[]} sizes */
function objection({ puzzle }, sizes) {
  if (unpainted(puzzle)) return "Some edges are not painted yet.";
  if (puzzle.flip)
    return "In this game a tile has a back, so it cannot be played with tiles that may be flipped.";
  if (!puzzle.rows || puzzle.match === "corners")
    return "This game needs square tiles that match at their edges.";
  const fits = sizes.length > 0 && puzzle.tiles.length <= MOST_TILES;
  return fits
    ? ""
    : `This game needs from 21 to ${MOST_TILES} tiles, and this puzzle has ${puzzle.tiles.length}.`;
}

function newGame() {
  const [source, { id }] = [box().tiles.now, box()];
  const sizes = [12, 10].filter((size) => 2 * size < source.puzzle.tiles.length);
  const [size, fault] = [
    sizes.includes(setting("hand")) ? setting("hand") : sizes[0],
    objection(source, sizes),
  ];
  function deal() {
    const wishes = { hand: size, gap: setting("gap"), opponent: setting("opponent") };
    const game = { ...wishes, source, seed: Math.floor(Math.random() * 2 ** 31), deal: [], moves: [] };
    act("deal", "duel", request(game), (dealt) => {
      forget("computer");
      change("duel", (now) => Object.assign(now, game, { deal: dealt.deal }), { id });
      scrollTo(0, 0);
    });
  }
  return card(
    "A new game",
    fault
      ? text(fault)
      : stack(
          row(
            choice("Against", setting("opponent"), OPPONENTS, (value) => set("opponent", value)),
            choice(
              "Tiles each",
              String(size),
              sizes.map((each) => [String(each), String(each)]),
              (value) => set("hand", Number(value)),
            ),
          ),
          tick("Filling a gap with three or four neighbours earns another turn", setting("gap"), (checked) =>
            set("gap", checked),
          ),
          row(button("Deal", deal, { class: "main" })),
        ),
    announced("dealing", status(doing("deal"), "Dealing")),
  );
}

export function duel() {
  const { now, later } = box().duel;
  if (now.source) return [...played(now, now.source), newGame()];
  return [card("Two players", text(RULES), later.length > 0 && row(...undoAndRedo("duel"))), newGame()];
}
