/** Dragging a tile onto a cell, with a mouse or a finger. A press that does not move stays a click. */

const SLACK = 8; // pixels

/** `onDrop` is given the `data-drop` of the cell. @param {PointerEvent} press @param {(target: number) => void} onDrop */
export function drag(press, onDrop) {
  const picture = /** @type {Element} */ (press.currentTarget).querySelector("svg");
  if (!picture || press.button) return;
  const ghost = document.createElement("div");
  ghost.className = "piece ghost";
  ghost.append(picture.cloneNode(true));
  const listening = new AbortController();
  const end = () => {
    listening.abort();
    ghost.remove();
  };
  addEventListener(
    "pointermove",
    ({ clientX, clientY }) => {
      if (Math.hypot(clientX - press.clientX, clientY - press.clientY) > SLACK) document.body.append(ghost);
      Object.assign(ghost.style, { left: `${clientX}px`, top: `${clientY}px` });
    },
    { signal: listening.signal },
  );
  addEventListener(
    "pointerup",
    ({ clientX, clientY }) => {
      const target = ghost.isConnected && document.elementFromPoint(clientX, clientY)?.closest("[data-drop]");
      end();
      if (target) onDrop(Number(target.getAttribute("data-drop")));
    },
    { signal: listening.signal },
  );
  addEventListener("pointercancel", end, { signal: listening.signal });
}
