/** The one way in which the page changes: something changes the state, and all is drawn from it again. */

let draw = () => {};
let isDue = false;
let isHeld = false;

/** Gives the focus to the nearest control that is left, when the element that had it has gone.
 * @param {Element[]} ancestors */
function refocus(ancestors) {
  for (const ancestor of ancestors.filter((each) => each.isConnected)) {
    const heir = ancestor.querySelector('button:not([tabindex="-1"]), a[href]');
    if (heir instanceof HTMLElement) return heir.focus({ preventScroll: true });
  }
}

function drawNow() {
  isDue = false;
  if (isHeld) return;
  const [focused, ancestors] = [document.activeElement, /** @type {Element[]} */ ([])];
  for (let each = focused?.parentElement; each; each = each.parentElement) ancestors.push(each);
  draw();
  if (!focused || focused === document.activeElement) return;
  if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
  else refocus(ancestors);
}

/** Has the page drawn again soon. Several calls in a row make one drawing. */
export function render() {
  if (!isDue) setTimeout(drawNow);
  isDue = true;
}

/** @param {() => void} drawAll */
export function startRendering(drawAll) {
  draw = drawAll;
  // Leaving a text field changes the state. Nothing may move until the click that left it has landed.
  addEventListener("mousedown", () => {
    isHeld = document.activeElement?.matches("input") ?? false;
  });
  for (const end of ["mouseup", "change", "keydown", "mousemove"])
    addEventListener(end, (event) => {
      const isStillDown =
        event instanceof MouseEvent ? event.buttons : event.target instanceof HTMLInputElement;
      if (!isHeld || isStillDown) return;
      isHeld = false;
      render();
    });
  render();
}
