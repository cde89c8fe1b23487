/** Dragging a tile onto a cell. A finger must first rest on the tile, so that a swipe still scrolls. */

const SLACK = 8; // pixels that a press may move and still be a click
const REST = 220; // milliseconds
let isCarrying = false;

addEventListener("touchmove", (event) => isCarrying && event.preventDefault(), { passive: false });
addEventListener("contextmenu", (event) => isCarrying && event.preventDefault());

/** Follows a press on a tile. If the tile is dropped on a cell, `onDrop` is given that cell's `data-drop`.
 * @param {PointerEvent} press @param {(target: number) => void} onDrop */
export function drag(press, onDrop) {
  const picture = /** @type {Element} */ (press.currentTarget).querySelector("svg");
  if (!picture || press.button) return;
  const [ghost, listening] = [document.createElement("div"), new AbortController()];
  let hasMoved = false;
  ghost.className = "piece ghost";
  ghost.append(picture.cloneNode(true));

  /** @param {PointerEvent} at */
  function carry({ clientX, clientY }) {
    isCarrying = true;
    Object.assign(ghost.style, { left: `${clientX}px`, top: `${clientY}px` });
    document.documentElement.append(ghost);
  }

  const resting = press.pointerType === "touch" ? setTimeout(carry, REST, press) : undefined;
  function end() {
    isCarrying = false;
    clearTimeout(resting);
    listening.abort();
    ghost.remove();
  }

  /** @param {PointerEvent} event */
  function move(event) {
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK;
    if (hasMoved && (isCarrying || !resting)) carry(event);
    else if (hasMoved) end();
  }

  /** @param {PointerEvent} event */
  function drop({ clientX, clientY }) {
    const target = hasMoved && document.elementFromPoint(clientX, clientY)?.closest("[data-drop]");
    end();
    if (target) onDrop(Number(target.getAttribute("data-drop")));
  }

  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", drop, { signal });
  addEventListener("pointercancel", end, { signal });
}
