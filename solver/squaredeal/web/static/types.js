/**
 * The data that passes between the page and the server. Edges go clockwise from the top.
 *
 * @typedef {object} Puzzle a JSON puzzle; while it is being entered, an unpainted edge is ""
 * @property {number} rows
 * @property {number} cols
 * @property {string[][]} tiles
 * @property {string} border
 * @property {boolean} rotate
 * @property {string} [match] left out, the server goes by the names
 * @property {number[][]} holes
 * @property {{row: number, col: number, edges: string[]}[]} place
 * @property {string[][]} [pairs]
 * @property {string} [wrap]
 * @property {Record<string, string | string[]>} [sides]
 * @property {boolean} [flip]
 *
 * @typedef {{row: number, col: number, edges?: string[], tile?: number, turns?: number, flipped?: boolean,
 *   clue?: boolean, border?: (string | null)[], bad?: number[]}} Cell
 * @typedef {{rows: number, cols: number, cells: Cell[]}} Board
 * @typedef {{tile: number, faces: string[][]}} Held a tile in hand, with each way that it may lie
 * @typedef {{cell: number, tile: number, pose: number}} Laid
 * @typedef {{paint: string, pen: string, label: string}} Ink
 * @typedef {{source: Puzzle, puzzle: Puzzle, level?: string, laid: Laid[], undo: Laid[][]}} Solitaire
 *   `puzzle` is `source` with the clues of a challenge, if there is one
 * @typedef {{puzzle: Puzzle, seed: number, hand: number, gap: boolean, opponent: string, moves: number[]}} Duel
 */
export {};
