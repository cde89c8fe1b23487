/**
 * What the page stores, in format 2, and what the server answers. Edges go clockwise.
 *
 * @typedef {{row: number, col: number, edges: string[]}} Pin
 * @typedef {object} Puzzle A JSON puzzle. An unpainted edge is "", and all halves are spelt out as `pairs`.
 * @property {string[][]} tiles
 * @property {number} [rows]
 * @property {number} [cols]
 * @property {string | string[]} border "free", "any", a colour, or the several colours that it may show.
 * @property {boolean} rotate
 * @property {string} match
 * @property {number[][]} holes
 * @property {Pin[]} place
 * @property {string[][]} [pairs]
 * @property {string} [wrap]
 * @property {Record<string, string | string[]>} [sides]
 * @property {boolean} [flip]
 * @property {string} [shape]
 * @property {string} [board] In place of rows and columns: an outline, such as "hexagon:2".
 * @property {string[][]} [mesh]
 * @property {string[]} [rim]
 * @property {boolean} [repeat]
 *
 * @typedef {object} Tiles A puzzle as it is being entered.
 * @property {Puzzle} puzzle
 * @property {string[]} colours The palette, with any colours that are on no tile yet.
 * @property {boolean} vouched The owner, or the file, has said what these names mean, and which are halves.
 * @property {boolean} [asksBorder] Nobody has chosen a border yet, so a colour that frames the board is queried.
 * @property {boolean} [typed] It came from a file that does not name its sides, so their order may be another.
 * @property {Photo[]} [photos]
 * @property {(Shot | null)[]} [shots] For each tile that has a picture.
 * @property {(Doubt | string)[]} [doubts] What the reading of the photographs left unsure, other than single edges.
 * @property {string[]} [checked] What the owner has settled, as doubts are `about`: tiles, pairing and so on.
 * @property {number} [number] Of colours or whole pictures, if the owner has given it.
 * @property {number[]} [readBoard] The rows and columns that the last reading gave. Any others are the owner's.
 * @property {string[][][]} [pairings] Other ways to pair the halves that look plausible and have a tiling.
 * @property {Join[]} [joins] Those that the owner has checked, while the tiles keep their numbers.
 * @property {boolean} [isUnread] Something has changed, and the photographs have not yet been read again.
 *
 * @typedef {{edges: number[], fits: boolean}} Join Two edges, each as four times its tile, from 0, plus its side.
 * @typedef {{about: string, text: string}} Doubt
 * @typedef {{key: string, width: number, height: number, isUnsure?: boolean}} Photo `images.js` keeps it, under
 *   that key. It `isUnsure` if a tile in it may have been missed.
 * @typedef {{image: number, points: number[][]}} Outline
 * @typedef {object} Shot A tile as it was photographed.
 * @property {string} picture A key, or "" until it has been cut out.
 * @property {Outline} [outline]
 * @property {{edge: number, was: string, or: string}[]} doubts
 * @property {(string | null)[]} [read] The name that the reading gave each edge. An edge that has any other
 *   name now, or null here, is the owner's, and no reading may change it.
 * @property {number[]} [oddness] How unlike the rest of its group each edge looks.
 * @property {number[]} [margins] How surely each edge was read.
 *
 * @typedef {Pin & {tile: number}} Laid
 * @typedef {{source: Tiles | null, clues: Pin[], level: string, laid: Laid[], isShared?: boolean}} Solitaire
 *   A game keeps the tiles that it began with. Until its first move it has none, and follows the box.
 *   One that `isShared` is a challenge that came by a link.
 * @typedef {{kind: string} & Partial<Laid>} Move A "flip", a "pass" or a "lay".
 * @typedef {{source: Tiles | null, seed: number, deal: number[], hand: number, gap: boolean, opponent: string,
 *   moves: Move[]}} Duel `deal` has the tiles' numbers: the start tile, and then each hand.
 *
 * @typedef {object} Box One puzzle on the shelf, with its games.
 * @property {number} version
 * @property {string} id
 * @property {string} name
 * @property {number} changed When, in milliseconds.
 * @property {boolean} [removed]
 * @property {History<Tiles>} tiles
 * @property {History<Solitaire>} solitaire
 * @property {History<Duel>} duel
 */

/**
 * @template T
 * @typedef {{now: T, earlier: Partial<T>[], later: Partial<T>[]}} History A step holds only what it changes.
 */

/**
 * @typedef {{rule: string, value: unknown, label: string}} Remedy
 * @typedef {{kind: string, fact: string, level: string, line: number, joiner: string, tiles: number[],
 *   edges: number[][], mend: string[], rule: string, remedies: Remedy[]}} Finding
 * @typedef {{row: number, col: number, outline: number[][], edges?: string[], tile?: number, turns?: number,
 *   flipped?: boolean, clue?: boolean, border?: string[][], bad?: number[]}} Cell
 * @typedef {{cells: Cell[]}} Board
 * @typedef {{tile: number, faces: string[][]}} Held A tile in hand, with each way that it may lie.
 * @typedef {{paint: string, pen: string, label: string}} Ink
 * @typedef {Partial<Doubt & {tile: number, edge: number, or: string}>} SavedDoubt
 * @typedef {{images: string[], tiles: ((Outline & {read: (string | null)[]}) | null)[], checked?: string[],
 *   colours?: number, board?: number[]}} SavedPhotographs
 * @typedef {{draft: Tiles, findings: Finding[], art?: (string | null)[], photographs?: SavedPhotographs,
 *   doubts?: SavedDoubt[]}} Opened
 * @typedef {{content?: string, pages?: string[]}} Printed A file, or else pages of SVG, in base 64.
 * @typedef {{player: number, flipped: number | null, laid: number | null, again: boolean}} Turn
 * @typedef {{played: Move[], deal: number[], laid: Laid[], open: {row: number, col: number}[], hands: Held[][],
 *   down: number[], player: number, flipped: number | null, legal: (Move & {pose?: number})[],
 *   winner: number | null, turns: Turn[]}} Table
 *
 * @typedef {object} Replies The result of each call. Its partial results have some of the same keys.
 * @property {Opened} start
 * @property {Opened} read
 * @property {{outlines: number[][][], isUnsure: boolean}} outline
 * @property {{tiles: string[][], board: number[], pairs: string[][], pairings: string[][][], oddness: number[][],
 *   margins: number[][], art: string[], doubts: SavedDoubt[]}} scan
 * @property {{joins: Join[], layout?: Board, denied: Join[]}} joins
 * @property {{address?: string, code?: string, warning?: string}} phone
 * @property {Partial<Opened & {run: string, title: string}>} given
 * @property {Partial<Box>} upgrade
 * @property {Tiles} amend
 * @property {{inks: [string, Ink][], board: Board}} look
 * @property {{rules: string, spares: number, objections: Finding[], warnings: Finding[], solvable?: boolean,
 *   causes?: Finding[]}} check
 * @property {{tilings: Board[], all: boolean}} tilings
 * @property {{tilings: Board[]}} numbered
 * @property {{estimate?: string, turns: number, count: string, up_to_turning: string | null,
 *   up_to_colours: string | null}} counts
 * @property {{tiling: Board, joins: number, matched: number, optimal: boolean}} closest
 * @property {{board: Board, hand: Held[], full: boolean, rules: string}} position
 * @property {{solvable?: boolean, estimate?: string, count: string}} ways
 * @property {{text: string, cell: number | null, tile?: number, pose?: number}} hint
 * @property {{puzzle: Puzzle, level: string}} challenge
 * @property {Table} duel
 * @property {Printed & {levels: string[]}} booklet
 * @property {Printed} cut_outs
 * @property {Printed} picture
 * @property {{names: string[]}} unprintable
 */
export {};
