/** The screen that makes files to print. */
import { act, ask, doing, forget } from "../api.js";
import { download, h } from "../dom.js";
import { announced, button, card, choice, entry, link, row, stack, text } from "../parts/controls.js";
import { solversPuzzle, unpainted } from "../parts/draft.js";
import { notReady } from "../parts/games.js";
import { withArt } from "../parts/shots.js";
import { counted, status } from "../parts/words.js";
import { onLeaving } from "../passing.js";
import { render } from "../render.js";
import { box, set, setting } from "../store.js";
import { abilities } from "../transport.js";

export const LEVELS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
];
const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];

/** The pages that the browser is to print, as SVG in base 64. They `wait` until the owner comes back for them. */
let made = { pages: /** @type {string[]} */ ([]), of: "", wait: false };

/** What the pages are of: one puzzle, on one size of paper. */
const subject = () => JSON.stringify([box().id, box().tiles.now.puzzle, setting("paper")]);
const pagesNow = () => (made.of === subject() ? made.pages : []);

onLeaving("box", () => doing("booklet")?.state === "running" || forget("booklet"));

/** The pages as images. They are all that shows when the browser prints. */
export const printedPages = () =>
  pagesNow().length > 0 &&
  location.hash === "#print" &&
  h(
    "div",
    { id: "pages", class: setting("paper") },
    ...pagesNow().map((page, n) =>
      h("img", { src: `data:image/svg+xml;base64,${page}`, alt: `Page ${n + 1}` }),
    ),
  );

function printPages() {
  made.wait = false;
  render();
  const images = () =>
    [...document.querySelectorAll("#pages img")].map((image) =>
      /** @type {HTMLImageElement} */ (image).decode(),
    );
  setTimeout(() => Promise.allSettled(images()).then(() => window.print()), 100);
}

/** @param {"booklet" | "cut_outs" | "picture"} call @param {object} data @param {string} name */
export async function saveFile(call, data, name) {
  const of = subject();
  const wanted = { ...data, pdf: abilities.pdf, title: box().name, puzzle: await withArt(box().tiles.now) };
  act(call, call, wanted, ({ content = "", pages }) => {
    if (!pages)
      return download(
        name,
        Uint8Array.from(atob(content), (character) => character.charCodeAt(0)),
      );
    made = { pages, of, wait: true };
    if (location.hash === "#print" && of === subject()) printPages();
  });
}

/** The booklet's progress, for the banner on other screens, since it is slow to make. Its errors are shown
 * only on the Print screen. */
export function bookletNews() {
  const call = doing("booklet");
  if (call?.state === "running") return status(call, "Making the booklet");
  return (
    made.wait && pagesNow().length > 0 && row(text("Your pages are ready."), link("Go to them", "#print", ""))
  );
}

/** What the booklet lacks of what was asked for. @param {string[]} levels */
function shortfall(levels) {
  const [number, level] = [setting("booklet"), setting("bookletLevel")];
  const found = LEVELS.map(([name]) => [levels.filter((each) => each === name).length, name]);
  const isEasier =
    level === "mixed" ? number > 2 && !levels.includes("hard") : levels.some((each) => each !== level);
  return stack(
    text(
      `The booklet has ${counted(levels.length, "challenge")}: ${found
        .filter(([n]) => n)
        .map((each) => each.join(" "))
        .join(", ")}.`,
    ),
    levels.length < number && text(`You asked for ${number}, but no more different ones were found.`, "bad"),
    isEasier && text("Not all came out at the level that you asked for.", "bad"),
  );
}

/** @type {typeof set} */
function setForBooklet(name, value) {
  forget("booklet");
  set(name, value);
}

export function print() {
  const tiles = box().tiles.now;
  if (unpainted(tiles.puzzle)) return [notReady(text("Some edges are not painted yet."))];
  const [puzzle, booklet] = [solversPuzzle(tiles), doing("booklet", "booklet")];
  const fonts = abilities.pdf ? ask("unprintable", { puzzle, title: box().name }) : undefined;
  if (fonts?.error) return [notReady(status(fonts, ""))];
  const names = fonts?.result?.names ?? [];
  const wishes = () => ({
    paper: setting("paper"),
    number: setting("booklet"),
    level: setting("bookletLevel"),
    size: setting("width"),
  });
  return [
    stack(
      card(
        "Paper",
        row(choice("Size", setting("paper"), PAPERS, (paper) => set("paper", paper))),
        !abilities.pdf &&
          text("Your browser prints the pages, or saves them as a PDF. Choose a scale of 100%.", "soft"),
        pagesNow().length > 0 &&
          row(
            button(
              `Print those ${counted(pagesNow().length, "page")}${made.wait ? "" : " again"}`,
              printPages,
            ),
          ),
        names.length > 0 &&
          text(
            `No font on the computer has all of ${names.join(", ")}. They would print as code numbers, so you may want to rename them first.`,
            "bad",
          ),
      ),
      card(
        "A booklet of challenges",
        text(
          "The rules, a page for each challenge, and the answers at the back. Hard ones take some seconds each to make.",
          "soft",
        ),
        row(
          entry(
            "How many",
            setting("booklet"),
            (typed) => setForBooklet("booklet", Math.round(Number(typed))),
            { min: 1, max: 1000 },
          ),
          choice("Level", setting("bookletLevel"), [["mixed", "From easy to hard"], ...LEVELS], (level) =>
            setForBooklet("bookletLevel", level),
          ),
          button("Make the booklet", () => saveFile("booklet", wishes(), "challenges.pdf"), {
            class: "main",
          }),
        ),
        announced(
          "booklet",
          booklet?.result ? shortfall(booklet.result.levels) : status(booklet, "Making it"),
        ),
      ),
    ),
    stack(
      card(
        "Tiles to cut out",
        text("Shuffled and turned, with cut marks. Print them at 100%.", "soft"),
        row(
          entry("Width in mm", setting("width"), (typed) => set("width", Number(typed)), {
            min: 5,
            step: "any",
          }),
          button("Make the cut-outs", () => saveFile("cut_outs", wishes(), "cut-outs.pdf"), {
            class: "main",
          }),
        ),
        announced("cut-outs", status(doing("cut_outs"), "Making them")),
      ),
      card(
        "A picture of a tiling",
        text("To choose which, save it from the Solve screen.", "soft"),
        row(
          button("Make the picture", () => saveFile("picture", { cells: [] }, "tiling.svg"), {
            class: "main",
          }),
        ),
        announced("picture", status(doing("picture"), "Drawing")),
      ),
    ),
  ];
}
