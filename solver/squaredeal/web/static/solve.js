/** The screen that shows tilings and counts them. */
import { Task, grouped, inWords } from "./api.js";
import { button, card, html, redraw, row, stack, text } from "./dom.js";
import { boardOf, key } from "./pieces.js";
import { saveFile } from "./print.js";
import { work } from "./store.js";

/** @import { Board } from "./types.js" */

/** @param {HTMLElement} main */
export function solve(main) {
  const { puzzle } = work;
  const [view, steps, total, rules] = [stack(), stack(), stack(), stack()];
  const [finding, counting, picking, saving] = [
    "Looking for a tiling",
    "Counting",
    "Finding it",
    "Drawing",
  ].map((doing) => new Task(doing));
  /** @type {Board[]} */
  let tilings = [];
  // `first` is the number of tilings[0], or 0 while they are only samples.
  let [at, first, count] = [0, 0n, 0n];

  /** @param {Board} board @param {string} title */
  function show(board, title) {
    const legend =
      "The middle of a tile gives its number. ↻2 means two quarter turns clockwise from how it lies on the Tiles screen.";
    const keep = () => saveFile(saving, "picture", { puzzle, cells: board.cells }, "tiling.svg");
    redraw(
      view,
      html("h2", {}, title),
      boardOf(board),
      text(legend + (puzzle.flip ? " ⇄ means first flip it left to right." : ""), "soft"),
      key(),
      row(button("Save this picture", keep)),
    );
  }

  function draw() {
    if (!tilings.length) return;
    const number = first + BigInt(at);
    show(
      tilings[at],
      first ? `Tiling number ${grouped(String(number))}` : at ? "Another tiling" : "A tiling",
    );
    /** @param {number} step */
    const move = (step) => () => {
      if (!tilings[at + step]) return goTo(first ? number + BigInt(step) : 1n);
      at += step;
      draw();
    };
    const isLast = first ? number >= count : at + 1 === tilings.length && count <= tilings.length;
    redraw(
      steps,
      row(
        button("Previous", move(-1), { disabled: first ? number === 1n : !at }),
        button("Next", move(1), { disabled: isLast }),
      ),
    );
  }

  /** @param {bigint | string} number */
  async function goTo(number) {
    const answer = await picking.run("numbered", { puzzle, number: String(number), count: String(count) });
    if (!answer) return;
    finding.stop();
    [tilings, at, first] = [answer.tilings, 0, BigInt(number)];
    draw();
  }

  async function closest() {
    finding.stop();
    const answer = await picking.run("closest", { puzzle });
    if (answer) show(answer.tiling, `The closest layout: ${answer.score}`);
  }

  async function countThem() {
    redraw(total);
    const answer = await counting.run("count", { puzzle }, ({ estimate }) =>
      redraw(
        total,
        text(`about ${inWords(estimate)}`, "figure"),
        text("An estimate, until the count is done.", "soft"),
      ),
    );
    if (!answer) return total.append(row(button("Count", countThem)));
    count = BigInt(answer.count);
    redraw(
      total,
      text(grouped(answer.count), "figure"),
      text("Exactly. A tiling that is turned round counts as another.", "soft"),
    );
    draw();
  }

  /** @param {Record<string, any>} news */
  function found(news) {
    if (news.rules) {
      const warnings = news.warnings.map((/** @type {string} */ warning) => text(`⚠ ${warning}`));
      return redraw(
        rules,
        text(`Rules: ${news.rules}. Spare tiles: ${news.spares || "none"}.`, "soft"),
        ...warnings,
      );
    }
    const isFirstNews = !tilings.length;
    if (!first) tilings = news.tilings;
    draw();
    if (tilings.length && isFirstNews) countThem();
    if (tilings.length) return;
    redraw(total, text("0", "figure"));
    redraw(
      view,
      html("h2", {}, "There is no tiling"),
      ...news.reasons.map((/** @type {string} */ reason) => text(reason)),
      row(
        button("Check the tiles", () => location.assign("#tiles")),
        offer,
      ),
    );
  }

  const offer = button("Find the closest layout", closest, { class: "main" });
  const number = html("input", {
    inputmode: "numeric",
    "aria-label": "A tiling's number",
    placeholder: "A tiling's number",
  });
  const go = () => goTo(number.value.replace(/[\s,_]/g, ""));
  number.onkeydown = (event) => event.key !== "Enter" || go();
  redraw(
    main,
    card("", view, finding.status, saving.status),
    stack(
      card("How many tilings?", total, counting.status, rules),
      card("See others", steps, row(number, button("Go", go)), picking.status),
    ),
  );
  if (!puzzle.tiles.flat().every(Boolean))
    return redraw(view, text("Some triangles are not painted yet. Finish them on the Tiles screen."));
  setTimeout(
    () => view.hasChildNodes() || redraw(view, text("No tiling has turned up yet."), row(offer)),
    4000,
  );
  finding.run("tilings", { puzzle }, found).then((answer) => answer && found(answer));
}
