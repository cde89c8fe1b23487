/** The screen for entering tiles. */
import { Task } from "./api.js";
import { button, card, html, redraw, row, stack, text } from "./dom.js";
import { opening } from "./opening.js";
import { paletteControls } from "./palette.js";
import { fetchInks, piece } from "./pieces.js";
import { ruleControls } from "./rules.js";
import { remember, save, work } from "./store.js";

/** @typedef {{rules?: string, spares?: number, solvable?: boolean, notices?: {text: string, tiles: number[]}[], repairs?: {tile: number, edges: string[], text: string}[]}} Review */

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/** @param {HTMLElement} main */
export function editor(main) {
  const [palette, tools, verdict, usual, more] = [stack(), stack(), stack(), stack(), stack()];
  const [grid, reviewing] = [html("div", { class: "tiles large" }), new Task("Checking the tiles")];
  let [brush, chosen, isStroke] = [work.colours[0] ?? "*", 0, false];
  /** @type {Review} */
  let review = {};

  /** A stroke of the brush over many triangles is undone as one. @param {() => void} change */
  function edit(change, isNewStep = true) {
    if (isNewStep) remember();
    change();
    refresh();
  }

  /** @param {number} tile @param {number} side */
  function paint(tile, side, isNewStep = true) {
    const edges = work.puzzle.tiles[tile];
    chosen = tile;
    if (edges[side] === brush) return false;
    edit(() => {
      edges[side] = brush;
    }, isNewStep);
    return true;
  }

  /** @param {Event} event */
  function paintUnder({ target }, isNewStep = true) {
    const side = target instanceof Element && target.getAttribute("data-side");
    const tile = target instanceof Element && target.closest("[data-tile]")?.getAttribute("data-tile");
    return side && tile ? paint(Number(tile), Number(side), isNewStep) : false;
  }

  /** @param {number} tile @param {string[]} edges */
  const rewrite = (tile, edges) => edit(() => work.puzzle.tiles.splice(tile, 1, edges));

  function drawTiles() {
    const { tiles } = work.puzzle;
    chosen = Math.max(0, Math.min(chosen, tiles.length - 1));
    redraw(
      grid,
      ...tiles.map((edges, index) => {
        const warnings = [
          ...(review.notices ?? []).filter((each) => each.tiles.includes(index + 1)),
          ...(review.repairs ?? []).slice(0, 1).filter((each) => each.tile === index + 1),
        ];
        return piece(
          { edges, tile: index + 1 },
          {
            class: index === chosen ? "chosen" : "",
            title: warnings.map((each) => each.text).join("\n") || null,
            "data-tile": index,
            "data-key": `tile ${index}`,
            onclick: (/** @type {Event} */ event) => {
              chosen = index;
              if (!paintUnder(event)) drawTiles();
            },
            onkeydown: (/** @type {KeyboardEvent} */ event) => {
              if (!ARROWS.includes(event.key)) return;
              event.preventDefault();
              paint(index, ARROWS.indexOf(event.key));
            },
          },
          warnings.length > 0 && html("span", { class: "badge" }, "!"),
        );
      }),
    );
    const add = (/** @type {string[]} */ edges) =>
      edit(() => {
        chosen = tiles.push([...edges]) - 1;
      });
    const [edges, needsTile] = [tiles[chosen], { disabled: !tiles.length }];
    redraw(
      tools,
      row(
        button("Add a tile", () => add(["", "", "", ""])),
        button("Add a wild", () => add(["*", "*", "*", "*"])),
        button("Copy", () => add(edges), needsTile),
        button("Turn", () => rewrite(chosen, [edges[3], ...edges.slice(0, 3)]), needsTile),
        button("Delete", () => edit(() => tiles.splice(chosen, 1)), needsTile),
        button("Undo", () => edit(() => Object.assign(work, work.earlier.pop()), false), {
          disabled: !work.earlier.length,
        }),
      ),
    );
  }

  function drawPalette() {
    redraw(
      palette,
      ...paletteControls(
        brush,
        (name) => {
          brush = name;
          drawPalette();
        },
        edit,
      ),
    );
  }

  /** @param {Review} news */
  function drawReview(news) {
    review = news;
    const unpainted = work.puzzle.tiles.flat().filter((name) => !name).length;
    redraw(
      verdict,
      unpainted > 0 && text(`Triangles still to paint: ${unpainted}.`),
      review.solvable && text("✓ These tiles have a tiling.", "good"),
      review.solvable === false && text("✕ These tiles have no tiling.", "bad"),
      review.rules &&
        text(`${work.puzzle.tiles.length} tiles, ${review.spares || "none"} spare; ${review.rules}.`, "soft"),
      ...(review.notices ?? []).map((notice) => text(`⚠ ${notice.text}`)),
      ...(review.repairs ?? []).map((repair) =>
        row(
          text(repair.text),
          button("Apply", () => rewrite(repair.tile - 1, repair.edges)),
        ),
      ),
      review.rules && row(button("Solve it", () => location.assign("#solve"), { class: "main" })),
    );
    if (review.notices?.length || review.repairs?.length) drawTiles();
  }

  let inked = "";
  async function refresh() {
    const { puzzle, colours } = work;
    save();
    if (brush !== "*" && !colours.includes(brush)) brush = colours[0] ?? "*";
    reviewing.stop();
    drawReview({});
    const controls = ruleControls((changes) => edit(() => Object.assign(puzzle, changes)));
    redraw(usual, ...controls.usual);
    redraw(more, ...controls.more);
    drawPalette();
    drawTiles();
    const wanted = JSON.stringify([colours, puzzle.match, puzzle.pairs]);
    if (wanted !== inked) {
      inked = wanted;
      fetchInks(colours, puzzle).then(() => {
        drawPalette();
        drawTiles();
      });
    }
    const found =
      puzzle.tiles.flat().every(Boolean) && (await reviewing.run("review", { puzzle }, drawReview));
    if (found) drawReview(found);
  }

  // A finger paints by tapping, so that it can still scroll. A mouse also paints all that it is dragged over.
  grid.onpointerdown = (event) => {
    isStroke = event.pointerType === "mouse" && !event.button && paintUnder(event);
  };
  grid.onpointermove = (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1 && paintUnder(event, !isStroke)) isStroke = true;
  };
  const source = opening(refresh);
  main.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    source.read(event.dataTransfer.files[0]);
  };
  const help =
    "Pick a colour, then click or drag over triangles. Click a tile's number to choose it. On a keyboard, the arrow keys paint a tile's four sides.";
  redraw(
    main,
    stack(source.panel, card("Your tiles", text(help, "soft"), palette, tools, grid)),
    stack(
      card("Check", verdict, reviewing.status),
      card("Board and rules", usual, html("details", {}, html("summary", {}, "More rules, and holes"), more)),
    ),
  );
  refresh();
}
