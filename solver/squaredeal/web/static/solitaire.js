/** The solitaire, with the number of ways that remain. */
import { Task, grouped, inWords } from "./api.js";
import { button, card, choice, html, redraw, row, stack, text, tick } from "./dom.js";
import { Hand } from "./hand.js";
import { boardOf, key, piece } from "./pieces.js";
import { save, work } from "./store.js";

/** @import { Board, Held, Laid, Puzzle } from "./types.js" */

/** A game goes on for as long as the tiles and rules are those that it began with. */
function currentGame() {
  const game = work.solitaire;
  return game && JSON.stringify(game.source) === JSON.stringify(work.puzzle) ? game : newGame(work.puzzle);
}

/** @param {Puzzle} puzzle @param {string} [level] */
function newGame(puzzle, level) {
  work.solitaire = {
    source: structuredClone(work.puzzle),
    puzzle: structuredClone(puzzle),
    level,
    laid: [],
    undo: [],
  };
  save();
  return work.solitaire;
}

/** @param {HTMLElement} main */
export function solitaire(main) {
  const [table, loose, ways, message] = [
    stack(),
    stack(),
    stack(),
    html("p", { class: "message", role: "status" }),
  ];
  const [moving, counting, hinting, making] = ["Laying", "Counting", "Thinking", "Making a challenge"].map(
    (doing) => new Task(doing),
  );
  let [game, marked, level] = [currentGame(), -1, "easy"];
  /** @type {{board: Board, hand: Held[], full: boolean, rules: string} | undefined} */
  let position;
  const hand = new Hand(draw, lay);

  function draw() {
    if (!position) return;
    const held = position.hand;
    const board = boardOf(position.board, (cell, index) =>
      piece(cell, {
        class: index === marked ? "marked" : "",
        "data-drop": index,
        "data-key": `cell ${index}`,
        onclick: cell.clue ? null : () => (cell.edges ? lift(index) : lay(index)),
      }),
    );
    redraw(
      table,
      html("h2", {}, game.level ? `Challenge: ${game.level}` : "Solitaire"),
      board,
      row(
        button("Turn", () => hand.turn(held), { disabled: !hand.chosen }),
        button("Undo", () => move(game.undo.at(-1) ?? [], game.undo.slice(0, -1)), {
          disabled: !game.undo.length,
        }),
        button("Hint", hint, { disabled: position.full }),
        button("Clear", () => move([]), { disabled: !game.laid.length }),
      ),
    );
    const help = `Drag a tile to the board, or tap it and then a cell. Tap it again to turn it. Tap a laid tile to lift it. Rules: ${position.rules}.`;
    redraw(loose, html("div", { class: "tiles" }, ...hand.pieces(held)), text(help, "soft"), key());
  }

  async function countWays() {
    counting.stop();
    redraw(ways);
    if (!work.showWays) return;
    const possible = text("✓ It can still be finished", "good");
    const answer = await counting.run("ways", game, ({ estimate }) =>
      redraw(
        ways,
        possible,
        estimate && text(`about ${inWords(estimate)} ways`, "figure"),
        estimate && text("An estimate, until the count is done.", "soft"),
      ),
    );
    if (answer?.count === "0")
      redraw(ways, text("✕ It cannot be finished from here", "bad"), text("0 ways", "figure"));
    else if (answer)
      redraw(
        ways,
        possible,
        text(`${grouped(answer.count)} ${answer.count === "1" ? "way" : "ways"}`, "figure"),
        text("Exactly.", "soft"),
      );
  }

  /** The server judges the position; if it objects, nothing changes. @param {Laid[]} laid */
  async function move(laid, undo = [...game.undo.slice(-199), game.laid]) {
    const answer = await moving.run("position", { puzzle: game.puzzle, laid });
    if (!answer) return;
    hinting.stop();
    position = /** @type {NonNullable<typeof position>} */ (answer);
    Object.assign(game, { laid, undo });
    save();
    marked = -1;
    if (!position.hand.some(({ tile }) => tile === hand.chosen)) hand.chosen = 0;
    message.textContent = position.full ? "★ Solved! Every edge matches." : "";
    draw();
    countWays();
  }

  /** @param {number} cell */
  function lay(cell) {
    if (hand.chosen) move([...game.laid, { cell, tile: hand.chosen, pose: hand.pose }]);
    else message.textContent = "Choose a tile first.";
    draw();
  }

  /** @param {number} cell */
  function lift(cell) {
    const lifted = game.laid.find((each) => each.cell === cell);
    if (!lifted) return;
    hand.chosen = lifted.tile;
    hand.poses.set(lifted.tile, lifted.pose);
    move(game.laid.filter((each) => each !== lifted));
  }

  async function hint() {
    const answer = await hinting.run("hint", game);
    if (!answer) return;
    [marked, hand.chosen, message.textContent] = [answer.cell ?? -1, answer.tile ?? 0, answer.text];
    hand.poses.set(hand.chosen, answer.pose);
    draw();
  }

  /** @param {Puzzle} puzzle @param {string} [grade] */
  function begin(puzzle, grade) {
    game = newGame(puzzle, grade);
    hand.poses.clear();
    move([], []);
  }

  async function challenge() {
    const answer = await making.run("challenge", { puzzle: work.puzzle, level });
    if (answer) begin(answer.puzzle, answer.level);
  }

  const levels = choice(
    "Level",
    level,
    [
      ["easy", "Easy"],
      ["medium", "Medium"],
      ["hard", "Hard"],
    ],
    (value) => {
      level = value;
    },
  );
  const showing = tick("Show the ways that remain", work.showWays, (checked) => {
    work.showWays = checked;
    save();
    countWays();
  });
  redraw(
    main,
    card("", table, message, moving.status, hinting.status),
    stack(
      card("", loose),
      card("", showing, html("div", { role: "status", id: "ways" }, ways), counting.status),
      card(
        "",
        row(
          levels,
          button("New challenge", challenge, { class: "main" }),
          button("Empty board", () => begin(work.puzzle)),
        ),
        making.status,
      ),
    ),
  );
  move(game.laid, game.undo);
}
