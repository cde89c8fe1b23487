/** Draws the screen that the address names. */
import { server, stopUnwanted } from "./api.js";
import { arrive } from "./arriving.js";
import { h, patch } from "./dom.js";
import { keepReading } from "./parts/reading.js";
import { render, startRendering } from "./render.js";
import { duel } from "./screens/duel.js";
import { edges } from "./screens/edges.js";
import { editor } from "./screens/editor.js";
import { photograph } from "./screens/photograph.js";
import { print } from "./screens/print.js";
import { puzzles, readFiles } from "./screens/puzzles.js";
import { solitaire } from "./screens/solitaire.js";
import { solve } from "./screens/solve.js";
import { box, hasUnstoredWork } from "./store.js";

const SCREENS = [
  { address: "#puzzles", name: "Puzzles", draw: puzzles },
  { address: "#tiles", name: "Tiles", draw: editor },
  { address: "#photo", name: "Photograph", draw: photograph, under: "#tiles" },
  { address: "#edges", name: "Edges", draw: edges, under: "#tiles" },
  { address: "#solve", name: "Solve", draw: solve },
  { address: "#solitaire", name: "Solitaire", draw: solitaire },
  { address: "#two-players", name: "Two players", draw: duel },
  { address: "#print", name: "Print", draw: print },
];
const GONE = "squaredeal is not answering. Your work is kept. Start it again on your computer.";
const UNSTORED = "This browser will not store your work. Save it as a file before you leave.";

function drawAll() {
  const [screen, { id, name }] = [
    SCREENS.find((each) => each.address === location.hash) ?? SCREENS[0],
    box(),
  ];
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
      h("p", { id: "banner", role: "alert" }, (server.isGone && GONE) || (hasUnstoredWork() && UNSTORED)),
    ),
    h("main", { key: screen === SCREENS[0] ? "" : screen.address + id }, ...screen.draw()),
  ]);
  keepReading();
  stopUnwanted();
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  render();
});
addEventListener("storage", render);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  location.hash = "#puzzles";
  readFiles([...event.dataTransfer.files]);
});
const first = await arrive().catch(() => "#puzzles");
// The token for a phone is in a cookie by now, and should not stay on show.
history.replaceState(null, "", location.pathname + (location.hash || first));
startRendering(drawAll);
