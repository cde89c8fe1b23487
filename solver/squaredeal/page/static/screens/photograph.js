/** The photograph, with each tile outlined. Any change to an outline has the tiles read again. */
import { act, doing } from "../api.js";
import { h } from "../dom.js";
import { fetchImage, keepImage } from "../images.js";
import { Check } from "../parts/checking.js";
import { announced, button, card, entry, handled, link, row, text, undoAndRedo } from "../parts/controls.js";
import { edit } from "../parts/draft.js";
import { photoView, sizeOf, tag } from "../parts/photo.js";
import { withShots } from "../parts/shots.js";
import { counted, status } from "../parts/words.js";
import { render } from "../render.js";
import { blankTiles, box, history, newId, shelve } from "../store.js";

/** @import { Outline, Photo } from "../types.js" */

const LONGEST_SIDE = 2000; // pixels that are kept
const HELP =
  "Every tile should have one outline. Tap an outline to choose it, and drag its corners onto the tile's. On a keyboard, the arrows move a corner.";
const STEPS = new Map(
  Object.entries({ ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] }),
);
/** Outlines that have been moved, and not yet read. @type {{about: string, outlines: Outline[]} | undefined} */
let pending;
let [chosen, isAdding, waiting] = [-1, false, 0];
export const opening = { fault: "" };

/** Drawing it afresh heeds its turn, and leaves behind where it was taken. @param {Blob} file */
async function shrunk(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((length) => Math.round(scale * length));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  if (context)
    Object.assign(context, { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, width, height);
  return { url: canvas.toDataURL("image/jpeg", 0.92), width, height };
}

const readOutlines = () =>
  (box().tiles.now.shots ?? []).flatMap((shot) => (shot?.outline ? [shot.outline] : []));
const signature = () => box().id + JSON.stringify(readOutlines());
const outlines = () => (pending?.about === signature() ? pending.outlines : readOutlines());

/** @param {Outline[]} [corners] Without them, the tiles are searched for. @param {number} [colours] */
async function read(corners, colours) {
  const { id, tiles } = box();
  const urls = await Promise.all((tiles.now.photos ?? []).map(({ key }) => fetchImage(key)));
  act("scan", "scan", { images: urls.map((url) => url.split(",")[1]), corners, colours }, async (opened) => {
    const fresh = await withShots(id, opened);
    if (box().id === id) edit((now) => Object.assign(now, fresh));
    if (JSON.stringify(pending?.outlines) === JSON.stringify(corners)) pending = undefined;
  });
}

/** @param {Blob[]} files */
export async function takePhotos(files) {
  const [id, photos] = [newId(), /** @type {Photo[]} */ ([])];
  try {
    for (const file of files) {
      const { url, width, height } = await shrunk(file);
      photos.push({ key: await keepImage(id, url), width, height });
    }
  } catch {
    opening.fault = "This browser cannot open that picture. If it is HEIC, export it as JPEG.";
    return render();
  }
  if (!photos.length) return;
  opening.fault = "";
  shelve("My box", { id, tiles: history({ ...blankTiles(0, []), photos }) });
  location.hash = "#photo";
  read();
}

/** @param {(outlines: Outline[]) => unknown} alter @param {number} [delay] Without one, it is not read yet. */
function reshape(alter, delay) {
  const changed = structuredClone(outlines());
  alter(changed);
  pending = { about: signature(), outlines: changed };
  doing("scan")?.stop();
  clearTimeout(waiting);
  if (delay !== undefined) waiting = setTimeout(() => read(changed), delay);
  render();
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

/** The new outline is like the nearest one. @param {number} image @param {Photo} photo @param {number[]} at */
function add(image, { width }, [x, y]) {
  const square = [-1, 1, 1, -1].map((sign, n) => [(sign * width) / 10, ((n < 2 ? -1 : 1) * width) / 10]);
  const away = (/** @type {Outline} */ { points }) => Math.hypot(points[0][0] - x, points[0][1] - y);
  const like =
    outlines()
      .filter((each) => each.image === image)
      .sort((a, b) => away(a) - away(b))[0]?.points ?? square;
  const points = like.map(([across, down]) => [
    x + across - (like[0][0] + like[2][0]) / 2,
    y + down - (like[0][1] + like[2][1]) / 2,
  ]);
  isAdding = false;
  reshape((all) => {
    chosen = all.filter((each) => each.image <= image).length;
    all.splice(chosen, 0, { image, points });
  }, 0);
}

/** @param {number[]} point @param {number} corner @param {number} radius */
function handle([cx, cy], corner, radius) {
  const moveTo = (/** @type {number[]} */ to, /** @type {number | undefined} */ delay = undefined) =>
    reshape((all) => all[chosen].points.splice(corner, 1, to), delay);
  const isHeld = (/** @type {PointerEvent} */ event) =>
    /** @type {Element} */ (event.target).hasPointerCapture(event.pointerId);
  return h("circle", {
    ...{ key: `corner ${corner}`, cx, cy, r: radius, class: "handle", tabindex: 0, role: "button" },
    "aria-label": `Corner ${corner + 1} of tile ${chosen + 1}`,
    onpointerdown: (/** @type {PointerEvent} */ event) =>
      /** @type {Element} */ (event.target).setPointerCapture(event.pointerId),
    onpointermove: (/** @type {PointerEvent} */ event) => isHeld(event) && moveTo(pointOf(event)),
    onpointerup: () => reshape(() => {}, 0),
    onkeydown(/** @type {KeyboardEvent} */ event) {
      const step = STEPS.get(event.key);
      if (!step) return;
      event.preventDefault();
      moveTo([cx + (step[0] * radius) / 8, cy + (step[1] * radius) / 8], 600);
    },
  });
}

/** @param {Photo} photo @param {number} index */
function outlined(photo, index) {
  const marks = outlines().flatMap(({ image, points }, n) => {
    const choose = handled(() => {
      chosen = n;
    });
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && choose();
    const attributes = {
      class: n === chosen ? "frame current" : "frame",
      tabindex: 0,
      role: "button",
      "aria-label": `The outline of tile ${n + 1}`,
    };
    return image === index + 1
      ? [
          h("polygon", { points: points.join(" "), onclick: choose, onkeydown, ...attributes }),
          ...tag(points, String(n + 1)),
        ]
      : [];
  });
  const own = outlines()[chosen];
  const handles =
    own?.image === index + 1
      ? own.points.map((point, n) => handle(point, n, Math.min(photo.width / 22, sizeOf(own.points) / 3)))
      : [];
  const onclick = (/** @type {MouseEvent} */ event) =>
    isAdding && add(index + 1, photo, event.detail ? pointOf(event) : [photo.width / 2, photo.height / 2]);
  return photoView(
    photo,
    { role: "group", "aria-label": "Your photograph", class: chosen < 0 ? "photo" : "photo held", onclick },
    ...marks,
    ...handles,
  );
}

export function photograph() {
  const [tiles, call] = [box().tiles.now, doing("scan")];
  if (!tiles.photos?.length) return [card("No photograph", row(link("Take one", "#puzzles")))];
  const [found, isRead] = [outlines().length, tiles.puzzle.tiles.length > 0];
  const isStale = pending?.about === signature() && call?.state !== "running";
  const startAdding = () => {
    [isAdding, chosen] = [!isAdding, -1];
  };
  const remove = () => {
    reshape((all) => all.splice(chosen, 1), 0);
    chosen = -1;
  };
  const message = isAdding
    ? "Tap the middle of the tile to add."
    : isRead
      ? `${counted(found, "tile")} outlined.`
      : "";
  return [
    card(
      "Your photograph",
      ...tiles.photos.map(outlined),
      h(
        "div",
        { class: "pinned low" },
        announced(
          "message",
          message && text(message),
          call?.state !== "stopped" && status(call, "Reading the tiles"),
        ),
        row(
          button(isAdding ? "Do not add" : "Add a tile", startAdding, { key: "add" }),
          button("Remove this tile", remove, { off: !outlines()[chosen] }),
          (isStale || (!isRead && call?.state !== "running")) &&
            button("Read the tiles", () => read(found ? outlines() : undefined)),
          isRead && link("Next: check the edges", "#edges"),
        ),
      ),
    ),
    card(
      "If the reading is wrong",
      text(HELP, "soft"),
      ...(isRead ? new Check(tiles).doubts() : []),
      row(
        entry(
          "How many colours or whole pictures",
          "",
          (typed) => read(outlines(), Number(typed) || undefined),
          { inputmode: "numeric", size: 4 },
        ),
      ),
      row(...undoAndRedo("tiles", "scan")),
    ),
  ];
}
