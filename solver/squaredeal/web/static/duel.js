/** The two-player game. The server lists the legal moves, and the page only chooses among them. */
import { Task } from "./api.js";
import { button, card, choice, html, redraw, row, stack, text, tick } from "./dom.js";
import { Hand } from "./hand.js";
import { boardOf, key, piece } from "./pieces.js";
import { save, work } from "./store.js";

/** @import { Cell, Duel, Held } from "./types.js" */
/** @typedef {{kind: string, tile?: number, pose?: number, row?: number, col?: number}} Move */
/** @typedef {{moves: number[], laid: Cell[], open: Cell[], hands: Held[][], down: number[], player: number, flipped: number | null, legal: Move[], winner: number | null}} Table */

const PAUSE = 600; // milliseconds before each of the computer's moves, so that they can be followed
const RULES =
  "On your turn, flip a face-down tile or lay a face-up one. A flipped tile must be laid if it fits. Tiles must touch and match, within 5 by 5. Whoever lays their last tile wins.";

/** @param {HTMLElement} main */
export function duel(main) {
  const [view, hands, task] = [stack(), stack(), new Task("Thinking")];
  const { hand: size = 12, gap = false, opponent = "strong" } = work.duel ?? {};
  const wishes = { hand: size, gap, opponent };
  const hand = new Hand(draw, (square) => table && layAt(table.open[square]));
  /** @type {Table | undefined} */
  let table;
  let [game, timer] = [
    work.duel && JSON.stringify(work.duel.puzzle) === JSON.stringify(work.puzzle) ? work.duel : dealt(),
    0,
  ];

  /** @returns {Duel} */
  function dealt() {
    return {
      puzzle: structuredClone(work.puzzle),
      seed: Math.floor(Math.random() * 2 ** 31),
      ...wishes,
      moves: [],
    };
  }

  const isComputers = () => table?.player === 1 && game.opponent !== "friend";

  /** @param {number[]} moves */
  async function play(moves, advance = false) {
    clearTimeout(timer);
    const answer = await task.run("duel", { ...game, moves, advance });
    if (!answer) return;
    table = /** @type {Table} */ (answer);
    game.moves = table.moves;
    work.duel = game;
    save();
    hand.chosen = table.flipped ?? 0;
    draw();
    if (isComputers() && table.legal.length)
      timer = setTimeout(() => view.isConnected && play(game.moves, true), PAUSE);
  }

  /** @param {Move | undefined} move */
  const make = (move) => table && move && play([...game.moves, table.legal.indexOf(move)]);

  /** The moves that lay the chosen tile on a square, the one that needs no turning first. @param {Cell} square */
  function movesTo({ row, col }) {
    const moves = (isComputers() ? [] : (table?.legal ?? [])).filter(
      (move) => move.tile === hand.chosen && move.row === row && move.col === col,
    );
    return moves.sort((a, b) => Number(b.pose === hand.pose) - Number(a.pose === hand.pose));
  }

  /** @param {Cell} square */
  function layAt(square) {
    draw();
    make(movesTo(square)[0]);
  }

  /** @param {Table} table */
  function drawBoard({ laid, open }) {
    const squares = [...laid, ...open];
    const [top, left] = [
      Math.min(...squares.map(({ row }) => row)),
      Math.min(...squares.map(({ col }) => col)),
    ];
    const cells = squares.map((each) => ({ ...each, row: each.row - top + 1, col: each.col - left + 1 }));
    const [rows, cols] = [Math.max(...cells.map(({ row }) => row)), Math.max(...cells.map(({ col }) => col))];
    return boardOf(
      { rows, cols, cells },
      (cell, index) => {
        if (cell.edges) return piece(cell, { class: index && index === laid.length - 1 ? "marked" : "" });
        const [move] = movesTo(squares[index]);
        const attributes = { class: "fits", "data-key": `square ${index}`, onclick: () => make(move) };
        return piece(
          cell,
          { ...(move && attributes), "data-drop": index - laid.length },
          move && (move.pose === hand.pose ? "fits" : "↻ fits"),
        );
      },
      96,
    );
  }

  function draw() {
    if (!table) return;
    const { legal, player, winner, down, flipped } = table;
    const names = game.opponent === "friend" ? ["Player 1", "Player 2"] : ["You", "The computer"];
    const result = winner === null ? "A draw." : `★ ${names[winner]} won!`;
    const task = isComputers()
      ? "thinking…"
      : flipped
        ? "lay the flipped tile."
        : legal[0]?.kind === "pass"
          ? "no move, so pass."
          : "flip a tile, or lay one.";
    redraw(
      view,
      html("h2", { role: "status" }, legal.length ? `${names[player]}: ${task}` : result),
      drawBoard(table),

      key(),
    );
    redraw(
      hands,
      ...table.hands.map((held, seat) => {
        const isTurn = seat === player && legal.length > 0;
        const canPlay = isTurn && !isComputers();
        const [flip, pass] = ["flip", "pass"].map((kind) =>
          canPlay ? legal.find((move) => move.kind === kind) : undefined,
        );
        const pile = button(String(down[seat]), () => make(flip), {
          class: "piece back",
          disabled: !flip,
          "data-key": "pile",
          "aria-label": `Flip one of ${down[seat]} face-down tiles`,
        });
        const panel = card(
          `${names[seat]}: ${held.length + down[seat]} left`,
          html("div", { class: "tiles" }, down[seat] > 0 && pile, ...hand.pieces(held, canPlay)),
          pass && row(button("Pass", () => make(pass))),
        );
        panel.classList.toggle("turn", isTurn);
        return panel;
      }),
    );
  }

  redraw(
    main,
    card("", view, task.status),
    stack(
      hands,
      card("", text(RULES, "soft")),
      card(
        "A new game",
        row(
          choice(
            "Against",
            opponent,
            [
              ["strong", "The computer"],
              ["random", "The computer, at random"],
              ["friend", "A friend"],
            ],
            (value) => {
              wishes.opponent = value;
            },
          ),
          choice(
            "Tiles each",
            String(size),
            [
              ["12", "12"],
              ["10", "10"],
            ],
            (value) => {
              wishes.hand = Number(value);
            },
          ),
        ),
        tick("The gap rule", gap, (checked) => {
          wishes.gap = checked;
        }),
        text(
          "Filling a gap that has three or four neighbours earns another turn. The publisher's leaflet has this rule.",
          "soft",
        ),
        row(
          button(
            "Deal",
            () => {
              game = dealt();
              hand.poses.clear();
              play([]);
            },
            { class: "main" },
          ),
        ),
      ),
    ),
  );
  play(game.moves);
}
