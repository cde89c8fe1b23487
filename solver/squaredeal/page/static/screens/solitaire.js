/** The solitaire, with the number of ways that remain. */
import { act, ask, doing, forget, request } from "../api.js";
import { h } from "../dom.js";
import { roving } from "../parts/arrows.js";
import { board } from "../parts/board.js";
import { announced, button, card, choice, handled, row, stack, text, tick } from "../parts/controls.js";
import { posed, unpainted } from "../parts/draft.js";
import { drag } from "../parts/drag.js";
import { changedSince, hasChanged, notReady, table } from "../parts/games.js";
import { Hand } from "../parts/hand.js";
import { sharing } from "../parts/links.js";
import { Painter, pointsDown } from "../parts/pieces.js";
import { counted, roughly, sentence, status } from "../parts/words.js";
import { render } from "../render.js";
import { box, boxCalled, change, set, setting, travel } from "../store.js";
import { LEVELS } from "./print.js";

/** @import { Child } from "../dom.js" */
/** @import { Box, Cell, Held, Laid, Pin, Replies } from "../types.js" */

const HELP =
  "Tap a tile and then a cell, or hold it and drag it. Tap it again, or press R, to turn it. Tap a laid tile to lift it.";
const hand = new Hand();
const actions = { queue: Promise.resolve(), waiting: 0, remark: "" };

/** While the game's tiles are still the box's, a doubt that is settled in the box is settled in the game too.
 * @param {Box} playing */
function sourceOf({ tiles, solitaire }) {
  const { source } = solitaire.now;
  return source && hasChanged(source, tiles.now) ? source : tiles.now;
}

/** @param {Box} playing @param {Laid[]} laid */
function question(playing = box(), laid = playing.solitaire.now.laid) {
  const { level, clues } = playing.solitaire.now;
  return { puzzle: { ...posed(sourceOf(playing)), ...(level && { place: clues }) }, laid };
}

/** A player may act again before the last action is answered, so each waits for those before it.
 * @param {(playing: Box) => unknown} action */
function inTurn(action) {
  const { id } = box();
  Object.assign(actions, { waiting: actions.waiting + 1, remark: "" });
  actions.queue = actions.queue.then(async () => {
    const playing = boxCalled(id);
    forget("hint");
    if (playing) await action(playing);
    actions.waiting--;
    render();
  });
}

/** The solver judges the position. If it objects, nothing changes. @param {(laid: Laid[]) => Laid[]} alter */
const move = (alter) =>
  inTurn(async (playing) => {
    const [source, laid] = [sourceOf(playing), alter(playing.solitaire.now.laid)];
    const { error } = await request("position", question(playing, laid));
    if (error) actions.remark = sentence(error);
    else change("solitaire", (game) => Object.assign(game, { source, laid }), { id: playing.id });
  });

/** @param {Laid[]} laid @param {Cell} [cell] */
const allBut = (laid, cell) => laid.filter(({ row, col }) => row !== cell?.row || col !== cell?.col);

/** @param {Cell} cell @param {number} tile @param {string[]} edges @param {Cell} [from] */
function lay({ row, col }, tile, edges, from) {
  move((laid) => [...allBut(laid, from), { row, col, tile, edges }]);
}

/** A tile lands just as the hand shows it. So a triangle that points the wrong way is first turned there.
 * @param {Cell} cell @param {Held} held */
function layFromHand(cell, held) {
  const isInverted = pointsDown(cell.outline);
  if (cell.outline.length !== 3 || isInverted === hand.isInverted(held.tile))
    return lay(cell, held.tile, hand.faceOf(held));
  hand.take(held.tile, hand.faceOf(held), isInverted);
  actions.remark = `That cell points ${isInverted ? "down" : "up"}, and now your tile does too. Turn it, or tap the cell again.`;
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

/** A new game is a step like any other, so Undo brings back the old one.
 * @param {Box} playing @param {string} level @param {Pin[]} clues */
function begin({ id, tiles }, level, clues) {
  const game = { source: level ? tiles.now : null, level, clues, laid: [] };
  inTurn(() => change("solitaire", (now) => Object.assign(now, game), { id }));
  if (location.hash === "#solitaire") scrollTo(0, 0);
}

function challenge() {
  const playing = box();
  const data = { puzzle: posed(playing.tiles.now), level: setting("level") };
  act("challenge", "challenge", data, (made) => begin(playing, made.level, made.puzzle.place));
}

/** @param {Replies["position"]} position */
function hint({ hand: held, board: { cells } }) {
  const turnReady = (/** @type {Replies["hint"]} */ { tile = 0, pose = 0, cell }) => {
    const index = held.findIndex((each) => each.tile === tile);
    hand.take(tile, held[index]?.faces[pose] ?? [], pointsDown(cells[cell ?? 0].outline));
    document.querySelectorAll(".loose")[index]?.scrollIntoView({ block: "nearest", inline: "center" });
  };
  inTurn((playing) => act("hint", "hint", question(playing), turnReady));
}

/** A hint's tile may since have been turned, or put down. @param {Replies["position"]} position */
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
const step = (from) => inTurn(({ id }) => id === box().id && travel("solitaire", from));

const undoAndRedo = () => [
  button("Undo", () => step("earlier"), { off: !box().solitaire.earlier.length && !actions.waiting }),
  button("Redo", () => step("later"), { off: !box().solitaire.later.length && !actions.waiting }),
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
  if (actions.remark) return text(actions.remark, "bad");
  const prompt = hand.chosenFrom(position.hand) ? `Tile ${hand.chosen}: choose its cell.` : "Choose a tile.";
  return status(doing("hint"), "Thinking") || text(hintWords(position) ?? prompt);
}

/** @param {Replies["position"]} position @param {Painter} painter */
function game(position, painter) {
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
    announced("ways", ...(setting("showWays") && !position.full ? ways() : [])),
  );
}

export function solitaire() {
  const [{ level, laid, source, clues }, tiles] = [box().solitaire.now, sourceOf(box())];
  const [painter, making] = [new Painter(tiles), doing("challenge", "challenge")];
  const position = unpainted(tiles.puzzle) ? undefined : ask("position", question());
  if (!position || position.error)
    return [
      notReady(
        position ? status(position, "") : text("Some edges are not painted yet."),
        row(...undoAndRedo()),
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
