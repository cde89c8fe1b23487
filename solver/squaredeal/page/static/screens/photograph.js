/** The photographs, with each tile outlined, and the ways to mend those outlines. */
import { request } from "../api.js";
import { h } from "../dom.js";
import { fetchImage } from "../images.js";
import { cameraButtons, cameraNews, takePhotos } from "../parts/camera.js";
import {
  announced,
  button,
  card,
  entry,
  handled,
  link,
  picker,
  row,
  stack,
  text,
  undoAndRedo,
} from "../parts/controls.js";
import { edit, settle, widerDoubts } from "../parts/draft.js";
import {
  distance,
  moveOutline,
  outlinesIn,
  placeOutlines,
  removePhoto,
  removeTiles,
} from "../parts/outlines.js";
import { photoView, sizeOf, tag } from "../parts/photo.js";
import { correct, currentReading } from "../parts/reading.js";
import { counted, sentence, status } from "../parts/words.js";
import { onLeaving } from "../passing.js";
import { render } from "../render.js";
import { box } from "../store.js";

/** @import { Child } from "../dom.js" */
/** @import { Photo, Tiles } from "../types.js" */

const HELP =
  "Every tile should have one outline. Tap a tile that has none. Tap an outline to remove it, or to drag its corners.";
const ABOUT_BLOCKS = "If the tiles touch and the outlines are astray, use Mark a block.";
const STEPS = new Map(
  Object.entries({ ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] }),
);
let chosen = -1;
/** The corner that is being dragged, where it has got to, and how far from it the finger is.
 * @type {{corner: number, at: number[], grip: number[]} | undefined} */
let dragged;
/** The warnings above the pictures. They stay as they are during a drag, or the picture would move under it.
 * @type {{text: string}[]} */
let doubts = [];
/** The block that is being marked. @type {{key: string, corners: number[][]} | undefined} */
let block;
const blockSize = { rows: 3, columns: 3 };
/** The queue of taps that ask for an outline. They are answered in turn, so that none is dropped. */
const snapping = { queue: Promise.resolve(), waiting: 0, fault: "" };
onLeaving("box", () => {
  [chosen, block, snapping.fault] = [-1, undefined, ""];
});

/** Asks the solver for the outlines that a tap or a marked block means, and adds them.
 * @param {Photo} photo @param {object} gesture */
function snap({ key }, gesture) {
  const { id } = box();
  const imageIn = (/** @type {Tiles} */ { photos = [] }) => 1 + photos.findIndex((each) => each.key === key);
  Object.assign(snapping, { waiting: snapping.waiting + 1, fault: "" });
  snapping.queue = snapping.queue.then(async () => {
    const known = outlinesIn(box().tiles.now, imageIn(box().tiles.now)).map(({ points }) => points);
    const image = (await fetchImage(key)).split(",")[1];
    const { result, error = "" } = await request("outline", {
      image,
      name: "the picture",
      known,
      ...gesture,
    });
    if (result && box().id === id && imageIn(box().tiles.now))
      correct((tiles) => placeOutlines(tiles, imageIn(tiles), result.outlines));
    Object.assign(snapping, { waiting: snapping.waiting - 1, fault: error });
    render();
  });
}

/** @param {MouseEvent} event */
function pointOf({ currentTarget, clientX, clientY }) {
  const toPhoto = /** @type {Element} */ (currentTarget)
    .closest("svg")
    ?.getScreenCTM()
    ?.inverse();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPhoto);
  return [Math.round(x), Math.round(y)];
}

/** @param {Photo} photo @param {MouseEvent} event */
function tapped(photo, event) {
  if (block) {
    block = {
      key: photo.key,
      corners: [...(block.key === photo.key ? block.corners : []), pointOf(event)].slice(-4),
    };
  } else if (event.target instanceof SVGImageElement) {
    if (chosen < 0) snap(photo, { tap: pointOf(event) });
    chosen = -1;
  }
}

/** @param {number[]} point @param {string} kind */
const dotAt = (point, kind) => h("path", { d: `M${point}h0.01`, class: kind });

/** @param {number[][]} points @param {number} corner @param {number[]} to */
const moveCorner = (points, corner, to) =>
  correct(({ shots }) =>
    moveOutline(
      shots?.[chosen],
      points.map((point, n) => (n === corner ? to : point)),
    ),
  );

/** The handle on a corner of an outline. A finger that starts on it drags it, and anywhere else scrolls the
 * page.
 * @param {number[][]} points @param {number} corner */
function handle(points, corner) {
  const [x, y] = points[corner];
  return h(
    "g",
    {
      ...{ key: `corner ${corner}`, class: "handle", tabindex: 0, role: "button" },
      "aria-label": `Corner ${corner + 1} of tile ${chosen + 1}`,
      onpointerdown(/** @type {PointerEvent} */ event) {
        /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
        dragged = {
          corner,
          at: [x, y],
          grip: pointOf(event).map((each, axis) => points[corner][axis] - each),
        };
      },
      onpointermove: handled((/** @type {PointerEvent} */ event) => {
        if (dragged) dragged.at = pointOf(event).map((each, axis) => each + Number(dragged?.grip[axis]));
      }),
      onkeydown(/** @type {KeyboardEvent} */ event) {
        const step = STEPS.get(event.key)?.map((each) => (each * sizeOf(points)) / 50);
        if (!step) return;
        event.preventDefault();
        moveCorner(points, corner, [x + step[0], y + step[1]]);
      },
    },
    dotAt([x, y], "reach"),
    dotAt([x, y], "knob"),
  );
}

/** Stores the corner where it was let go. The window hears this even if the handle has gone meanwhile. */
function endDrag() {
  if (!dragged) return;
  const { corner, at } = dragged;
  const points = box().tiles.now.shots?.[chosen]?.outline?.points;
  if (points && distance(points[corner], at) > 0) moveCorner(points, corner, at);
  dragged = undefined;
  render();
}

addEventListener("pointerup", endDrag);
addEventListener("pointercancel", endDrag);
// Safari and Chromium ignore `touch-action` on the shapes of an SVG.
addEventListener("touchmove", (event) => dragged && event.preventDefault(), { passive: false });

/** @param {number} tile @param {number[][]} points */
function frame(tile, points) {
  const choose = handled(() => {
    if (!block) chosen = chosen === tile ? -1 : tile;
  });
  return [
    h("polygon", {
      points: points.join(" "),
      class: tile === chosen ? "frame current" : "frame",
      tabindex: 0,
      role: "button",
      "aria-label": `The outline of tile ${tile + 1}`,
      onclick: choose,
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && choose(),
    }),
    ...tag(points, String(tile + 1), 0.13),
  ];
}

/** @param {Tiles} tiles @param {Photo} photo @param {number} index */
function outlined(tiles, photo, index) {
  const outlines = outlinesIn(tiles, index + 1).map(({ tile, points }) => ({
    tile,
    points: points.map((point, n) => (tile === chosen && n === dragged?.corner ? dragged.at : point)),
  }));
  const own = outlines.find(({ tile }) => tile === chosen)?.points;
  const corners = block?.key === photo.key ? block.corners : [];
  const onclick = handled((/** @type {MouseEvent} */ event) => tapped(photo, event));
  const retake = (/** @type {File[]} */ files) => takePhotos(files, { box: box().id, replaces: photo.key });
  return stack(
    photoView(
      photo,
      {
        role: "group",
        "aria-label": `Picture ${index + 1}`,
        class: block ? "photo marking" : "photo",
        onclick,
      },
      ...outlines.flatMap(({ tile, points }) => frame(tile, points)),
      ...(own?.map((_, corner) => handle(own, corner)) ?? []),
      ...corners.map((corner) => dotAt(corner, "knob")),
    ),
    row(
      text(`Picture ${index + 1}: ${counted(outlines.length, "tile")}`, "soft name"),
      picker("Retake", retake, { accept: "image/*", "aria-label": `Retake picture ${index + 1}` }),
      button("Remove", () => correct((now) => removePhoto(now, photo.key)), {
        "aria-label": `Remove picture ${index + 1}`,
      }),
    ),
  );
}

/** @param {Photo[]} photos @param {{key: string, corners: number[][]}} marked @returns {Child[]} */
function blockTools(photos, { key, corners }) {
  const cancel = () => {
    block = undefined;
  };
  const finish = () => {
    const photo = photos.find((each) => each.key === key);
    if (photo) snap(photo, { block: corners, ...blockSize });
    cancel();
  };
  const size = (/** @type {string} */ label, /** @type {"rows" | "columns"} */ name) =>
    entry(label, blockSize[name], (typed) => Object.assign(blockSize, { [name]: Number(typed) }), {
      min: 1,
      max: 10,
    });
  return [
    announced("message", text(`Tap the four outer corners of the block: ${corners.length} so far.`)),
    row(
      size("Rows", "rows"),
      size("Columns", "columns"),
      button("Outline it", finish, { off: corners.length < 4, class: "main" }),
      button("Cancel", cancel),
    ),
  ];
}

/** @param {Tiles} tiles @returns {Child[]} */
function tools(tiles) {
  const [found, call] = [tiles.shots?.filter((shot) => shot?.outline).length ?? 0, currentReading()];
  const remove = () => {
    correct((now) => removeTiles(now, [chosen]));
    chosen = -1;
  };
  const mark = () => {
    [block, chosen] = [{ key: "", corners: [] }, -1];
  };
  const isBusy = snapping.waiting > 0 || call?.state === "running";
  return [
    announced(
      "message",
      text(`${counted(found, "tile")} outlined.${isBusy ? " Reading…" : ""}`),
      snapping.fault && text(sentence(snapping.fault), "bad"),
      call?.state !== "running" && status(call, "Reading the tiles"),
    ),
    row(
      tiles.shots?.[chosen]?.outline ? button("Remove this tile", remove) : button("Mark a block", mark),
      undoAndRedo("tiles")[0],
      found > 0 && link("Next: check it", "#joins"),
    ),
  ];
}

export function photograph() {
  const {
    id,
    tiles: { now: tiles },
  } = box();
  const photos = tiles.photos ?? [];
  if (!dragged) doubts = widerDoubts(tiles).filter(({ about }) => about === "tiles");
  const giveNumber = (/** @type {string} */ typed) =>
    correct((now) => Object.assign(now, { number: Number(typed) || null }));
  return [
    card(
      "Your photograph",
      announced("camera", ...cameraNews()),
      text(HELP, "soft"),
      doubts.length > 0 &&
        h(
          "div",
          { class: "finding warning" },
          ...doubts.map((doubt) => text(sentence(doubt.text))),
          text(ABOUT_BLOCKS),
          row(button("Every tile has its outline", () => edit((now) => settle(now, "tiles")))),
        ),
      ...photos.map((photo, index) => outlined(tiles, photo, index)),
      h("div", { class: "pinned low" }, ...(block ? blockTools(photos, block) : tools(tiles))),
    ),
    card(
      "More to go on",
      row(...cameraButtons(() => ({ box: id }))),
      row(
        entry("How many colours or whole pictures", String(tiles.number ?? ""), giveNumber, {
          inputmode: "numeric",
          size: 4,
        }),
      ),
    ),
  ];
}
