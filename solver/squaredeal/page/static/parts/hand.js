/** A player's loose tiles: which one is chosen, and how each is turned. Both games use it. */
import { onLeaving } from "../passing.js";
import { button, handled } from "./controls.js";
import { drag } from "./drag.js";
import { looseOutline } from "./pieces.js";

/** @import { Held } from "../types.js" */
/** @import { Painter } from "./pieces.js" */

const INVERTED = looseOutline(3).map(([x, y]) => [-x, -y]);

export class Hand {
  chosen = 0; // a tile's number, or 0 for none
  /** How each tile lies, once it has been turned. @type {Map<number, string>} */
  #faces = new Map();
  /** The triangles that are held with a corner at the bottom. @type {Set<number>} */
  #inverted = new Set();
  /** The chosen tile, as it was last drawn. @type {Held | undefined} */
  #held;

  constructor() {
    onLeaving("box", () => {
      this.chosen = 0;
      this.#faces.clear();
      this.#inverted.clear();
    });
  }

  /** @param {Held} held */
  faceOf({ tile, faces }) {
    return faces.find((face) => JSON.stringify(face) === this.#faces.get(tile)) ?? faces[0];
  }

  /** @param {Held[]} held */
  chosenFrom(held) {
    this.#held = held.find(({ tile }) => tile === this.chosen);
    return this.#held;
  }

  /** @param {number} tile @param {string[]} edges */
  take(tile, edges, isInverted = false) {
    this.#inverted[isInverted ? "add" : "delete"](tile);
    this.chosen = tile;
    this.#faces.set(tile, JSON.stringify(edges));
  }

  turn() {
    if (this.#held?.tile !== this.chosen) return;
    const { faces } = this.#held;
    const face = this.faceOf(this.#held);
    // A triangle points up and down by turns, as the cells do.
    if (face.length === 3 && !this.isInverted(this.chosen)) this.take(this.chosen, face, true);
    else this.take(this.chosen, faces[(faces.indexOf(face) + 1) % faces.length]);
  }

  /** @param {number} tile */
  isInverted(tile) {
    return this.#inverted.has(tile);
  }

  /** @param {Held[]} held */
  turnButton(held) {
    const faces = this.chosenFrom(held)?.faces ?? [];
    return button("Turn", () => this.turn(), { off: faces.length < 2 && faces[0]?.length !== 3 });
  }

  /** The key R turns the chosen tile, wherever the focus is in the game. */
  onkeydown = handled((/** @type {KeyboardEvent} */ event) => {
    if (event.key.toLowerCase() === "r" && !event.ctrlKey && !event.metaKey) this.turn();
  });

  /** @param {Held[]} held @param {Painter} painter @param {((held: Held, target: number) => void) | null} onDrop */
  pieces(held, painter, onDrop) {
    return held.map((each) => {
      const isChosen = each.tile === this.chosen;
      const choose = () => {
        this.chosen = each.tile;
      };
      const dropped = handled((/** @type {number} */ target) => {
        choose();
        onDrop?.(each, target);
      });
      return painter.piece(
        {
          tile: each.tile,
          edges: this.faceOf(each),
          outline: this.isInverted(each.tile) && each.faces[0].length === 3 ? INVERTED : undefined,
        },
        {
          key: each.tile,
          class: isChosen ? "loose chosen" : "loose",
          "aria-pressed": String(isChosen),
          "aria-disabled": !onDrop && "true",
          onclick: handled(() => onDrop && (isChosen ? this.turn() : choose())),
          onpointerdown: onDrop && ((/** @type {PointerEvent} */ press) => drag(press, dropped)),
        },
      );
    });
  }
}
