/** A player's loose tiles: which one is chosen, and how each is turned. Both games use it. */
import { drag } from "./drag.js";
import { piece } from "./pieces.js";

/** @import { Held } from "./types.js" */

export class Hand {
  chosen = 0; // a tile's number, or 0 for none
  /** @type {Map<number, number>} */
  poses = new Map();

  /** @param {() => void} onChange @param {(target: number) => void} onDrop */
  constructor(onChange, onDrop) {
    this.onChange = onChange;
    this.onDrop = onDrop;
  }

  get pose() {
    return this.poses.get(this.chosen) ?? 0;
  }

  /** @param {Held[]} held */
  turn(held) {
    const faces = held.find(({ tile }) => tile === this.chosen)?.faces;
    if (faces) this.poses.set(this.chosen, (this.pose + 1) % faces.length);
    this.onChange();
  }

  /** @param {Held[]} held */
  pieces(held, isPlayable = true) {
    return held.map(({ tile, faces }) => {
      const cell = { tile, edges: faces[this.poses.get(tile) ?? 0] };
      if (!isPlayable) return piece(cell);
      return piece(cell, {
        class: tile === this.chosen ? "loose chosen" : "loose",
        "data-key": `tile ${tile}`,
        "aria-pressed": String(tile === this.chosen),
        onclick: () => {
          if (tile === this.chosen) return this.turn(held);
          this.chosen = tile;
          this.onChange();
        },
        onpointerdown: (/** @type {PointerEvent} */ press) =>
          drag(press, (target) => {
            this.chosen = tile;
            this.onDrop(target);
          }),
      });
    });
  }
}
