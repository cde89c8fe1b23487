/** Draws the screen that the address names. */
import { stopUnwanted } from "./api.js";
import { arrive } from "./arriving.js";
import { h, patch } from "./dom.js";
import { button, card, row, text } from "./parts/controls.js";
import { readFiles } from "./parts/files.js";
import { addressOnShow, followLink, isLink } from "./parts/links.js";
import { keepReading } from "./parts/reading.js";
import { endWhatHasPassed } from "./passing.js";
import { render, startRendering } from "./render.js";
import { duel } from "./screens/duel.js";
import { edges } from "./screens/edges.js";
import { editor } from "./screens/editor.js";
import { joins } from "./screens/joins.js";
import { photograph } from "./screens/photograph.js";
import { bookletNews, print, printedPages } from "./screens/print.js";
import { puzzles } from "./screens/puzzles.js";
import { solitaire } from "./screens/solitaire.js";
import { solve } from "./screens/solve.js";
import { box, hasUnstoredWork, keep } from "./store.js";
import { ignoreStrayTaps } from "./taps.js";
import { condition } from "./transport.js";

const SCREENS = [
  { address: "#puzzles", name: "Puzzles", draw: puzzles },
  { address: "#tiles", name: "Tiles", draw: editor },
  { address: "#photo", name: "Photograph", draw: photograph, under: "#tiles" },
  { address: "#joins", name: "Joins", draw: joins, under: "#tiles" },
  { address: "#edges", name: "Edges", draw: edges, under: "#tiles" },
  { address: "#solve", name: "Solve", draw: solve },
  { address: "#solitaire", name: "Solitaire", draw: solitaire },
  { address: "#two-players", name: "Two players", draw: duel },
  { address: "#print", name: "Print", draw: print },
];
const UNSTORED = "This browser will not store your work. Save it as a file before you leave.";

const OPENING = {
  address: "",
  name: "Opening",
  under: "",
  draw: () => [card("", text("Opening the puzzle…"))],
};

/** What the owner should know, whichever screen is on show. */
function notices() {
  const { words, progress } = condition() ?? {};
  return [
    words &&
      row(progress !== undefined && h("progress", { value: progress, "aria-label": words }), text(words)),
    hasUnstoredWork() && text(UNSTORED),
    box().removed &&
      row(
        text("This puzzle was removed in another tab."),
        button("Bring it back", () => keep({ ...box(), removed: false })),
      ),
    location.hash !== "#print" && bookletNews(),
  ];
}

function drawAll() {
  const address = addressOnShow();
  const screen = SCREENS.find((each) => each.address === address) ?? (isLink(address) ? OPENING : SCREENS[0]);
  const { id, name } = box();
  endWhatHasPassed({ box: id, screen: screen.address || "a link" });
  const links = SCREENS.filter(({ under }) => !under).map((each) =>
    h(
      "a",
      { href: each.address, "aria-current": each.address === (screen.under ?? screen.address) && "page" },
      each.name,
    ),
  );
  document.title = `${screen.name}: ${name}`;
  patch(document.body, [
    h(
      "header",
      {},
      h("h1", {}, h("img", { src: "icon.svg", alt: "squaredeal" }), h("span", {}, name)),
      h("nav", { "aria-label": "Screens" }, ...links),
      h("div", { id: "banner", role: "alert" }, ...notices()),
    ),
    h("main", { key: screen === SCREENS[0] ? "" : screen.address + id }, ...screen.draw()),
    printedPages() || "",
  ]);
  keepReading();
  stopUnwanted();
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  followLink();
  render();
});
ignoreStrayTaps();
addEventListener("storage", render);
addEventListener("beforeunload", (event) => hasUnstoredWork() && event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  location.hash = "#puzzles";
  readFiles([...event.dataTransfer.files]);
});
// The token for a phone is in a cookie by now, and should not stay on show.
history.replaceState(null, "", location.pathname + location.hash);
const arriving = arrive().then((first) => {
  if (!location.hash) history.replaceState(null, "", first);
  render();
});
// A solver that is at hand answers before anything is drawn. The page does not wait for one that is loading.
await Promise.race([arriving, new Promise((resolve) => setTimeout(resolve, condition() ? 0 : 1000))]);
startRendering(drawAll);
