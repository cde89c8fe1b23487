/** The screen that makes files to print. */
import { Task } from "./api.js";
import { button, card, choice, download, entry, redraw, row, stack, text } from "./dom.js";
import { work } from "./store.js";

/** @param {Task} task @param {string} call @param {Record<string, unknown>} data @param {string} name */
export async function saveFile(task, call, data, name) {
  const answer = await task.run(call, data);
  if (answer)
    download(
      name,
      Uint8Array.from(atob(answer.content), (character) => character.charCodeAt(0)),
    );
}

/** @param {HTMLElement} main */
export function print(main) {
  const wishes = { puzzle: work.puzzle, paper: "a4", number: 12, level: "mixed", size: 45, cells: [] };

  /** @param {string} label @param {string} call @param {string} name @param {Node[]} controls */
  function maker(label, call, name, ...controls) {
    const task = new Task("Making it");
    return stack(
      row(
        ...controls,
        button(label, () => saveFile(task, call, wishes, name), { class: "main" }),
      ),
      task.status,
    );
  }

  const levels = [
    ["mixed", "From easy to hard"],
    ["easy", "Easy"],
    ["medium", "Medium"],
    ["hard", "Hard"],
  ];
  redraw(
    main,
    stack(
      card(
        "A booklet of challenges",
        text(
          "The rules, a page for each challenge, and the answers at the back. Hard ones take some seconds each to make.",
          "soft",
        ),
        maker(
          "Make the booklet",
          "booklet",
          "challenges.pdf",
          entry(
            "How many",
            wishes.number,
            (value) => {
              wishes.number = Math.round(Number(value));
            },
            { min: 1, max: 1000 },
          ),
          choice("Level", wishes.level, levels, (level) => {
            wishes.level = level;
          }),
        ),
      ),
      card(
        "Tiles to cut out",
        text("Shuffled and turned, with cut marks. Print them at 100%.", "soft"),
        maker(
          "Make the cut-outs",
          "cut_outs",
          "cut-outs.pdf",
          entry(
            "Width in mm",
            wishes.size,
            (value) => {
              wishes.size = Math.round(Number(value));
            },
            { min: 5 },
          ),
        ),
      ),
      card(
        "A picture of a tiling",
        text("To choose which, save it from the Solve screen.", "soft"),
        maker("Make the picture", "picture", "tiling.svg"),
      ),
    ),
    card(
      "Paper",
      row(
        choice(
          "Size",
          wishes.paper,
          [
            ["a4", "A4"],
            ["letter", "Letter"],
          ],
          (paper) => {
            wishes.paper = paper;
          },
        ),
      ),
    ),
  );
}
