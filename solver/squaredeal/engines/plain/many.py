"""The plain backtracker for many sets of tiles that share a board and its rules.

Building a problem in Python takes far longer than searching nine tiles. So here the kernel fills the tables
for each set itself, from the set's edges.
"""

import threading
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.bits import WORD, count_bits, lowest_bit
from squaredeal.engines.jit.kernels import is_numba_due, kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.plain.backtracking import Stack, Tables, backtrack
from squaredeal.engines.plain.classes import UNSURE, class_sizes
from squaredeal.engines.plain.tables import filling_order, joins_behind, turns_about_a_cell
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, unpack

LEFT_OUT = -1  # in place of a count that must be made in the usual way
_MOST_CELLS, _MOST_TILES = 25, 64
_MOST_NODES = 5_000_000  # for one set. Planning another engine takes about as long as so many
_QUICK_CELLS, _QUICK_NODES = 12, 20_000  # for a lone puzzle. Building its problem takes as long as so many


class Setting(NamedTuple):
    """A board and its rules, in flat arrays."""

    poses: int
    # This is 1 if the board turns about its first cell, so that one turn of each tile there is enough.
    turns_first: int
    sources: Any  # [pose, side]: the side of the tile, as it is written, that its edge comes from
    matches: Any  # [colour, colour]
    suits: Any  # [cell, side, colour]: whether the border lets it show there
    is_ruled: Any  # [cell, side]: whether the border has any say
    shows: Any  # scratch, [colour]: the faces of one word that show it on one side
    nowhere: Any  # it has no room, since no tiling is kept


@helper
def _add_tile(setting: Setting, tables: Tables, stack: Stack, edges: Any, at: int, tile: int) -> None:
    """Give the tile its own kind and faces, all in one word, unless an earlier tile is identical."""
    sides, per_word = tables.sides, WORD // setting.poses
    first, own = (
        tile // per_word * WORD + tile % per_word * setting.poses,
        tile * tables.words + tile // per_word,
    )
    stack.stock[tile] = tables.kind_faces[own] = 0
    for pose in range(setting.poses):
        packed = 0
        for side in range(sides):
            packed |= edges[at + setting.sources[pose * sides + side]] << 8 * side
        tables.edges[first + pose], tables.kind[first + pose] = packed, tile
        earlier = 0 if pose == 0 else first
        while tables.edges[earlier] != packed:
            earlier += 1
        if earlier < first:
            stack.stock[tables.kind[earlier]] += 1
            for unused in range(first, first + setting.poses):
                tables.edges[unused] = -1
            return
        if earlier == first + pose:
            tables.kind_faces[own] |= np.int64(1) << (earlier & (WORD - 1))
    stack.stock[tile] = 1
    stack.in_stock[first // WORD] |= tables.kind_faces[own]


@helper
def _fill_word(setting: Setting, tables: Tables, faces: int, word: int) -> None:
    """Fill one word of `accepts` and of `domains`. `faces` are those that the word has."""
    sides, colours, words, shows = tables.sides, tables.colours, tables.words, setting.shows
    cells = len(tables.domains) // words
    for cell in range(cells):
        tables.domains[cell * words + word] = faces
    for side in range(sides):
        for colour in range(colours):
            shows[colour] = 0
        left = faces
        while left != 0:
            shows[tables.edges[word * WORD + lowest_bit(left)] >> 8 * side & 255] |= left & -left
            left &= left - 1
        for facing in range(colours):
            accepted = 0
            for colour in range(colours):
                accepted |= shows[colour] * setting.matches[facing * colours + colour]
            tables.accepts[(side * colours + facing) * words + word] = accepted
        for cell in range(cells):
            if setting.is_ruled[cell * sides + side]:
                suiting = 0
                for colour in range(colours):
                    suiting |= shows[colour] * setting.suits[(cell * sides + side) * colours + colour]
                tables.domains[cell * words + word] &= suiting


@helper
def _total(setting: Setting, tables: Tables, stack: Stack) -> int:
    """Add up the tilings by their first faces, and clear them for the next set."""
    total = 0
    for face in range(len(stack.tilings)):
        turns = count_bits(tables.kind_faces[tables.kind[face] * tables.words + face // WORD])
        total += stack.tilings[face] * (turns if setting.turns_first else 1)
        stack.tilings[face] = 0
    return total


@kernel
def _count_sets(
    setting: Setting, tables: Tables, stack: Stack, edges: Any, counts: Any, done: int, most: int
) -> int:
    """Count the sets after the first `done`, for a while. Returns how many are done then."""
    tiles, words, spent = len(stack.stock), tables.words, 0
    while done < len(counts) and spent < most:
        for word in range(words):
            stack.in_stock[word] = 0
        for tile in range(tiles):
            _add_tile(setting, tables, stack, edges, (done * tiles + tile) * tables.sides, tile)
        for word in range(words):
            _fill_word(setting, tables, stack.in_stock[word], word)
            stack.untried[word] = tables.domains[word]
            for tile in range(tiles if setting.turns_first else 0):
                faces = tables.kind_faces[tile * words + word]
                stack.untried[word] &= ~(faces & (faces - 1))
        stack.depth[0] = 0
        spent += backtrack(tables, stack, most, setting.nowhere)[0]
        total = _total(setting, tables, stack)
        counts[done] = LEFT_OUT if stack.depth[0] >= 0 else total
        done += 1
    return done


def _flat(values: Any) -> np.ndarray:
    return np.array(values, np.int64).ravel()


class SetCounter:
    """Counts sets that differ from one puzzle only in their tiles' edges. It is for one thread at a time."""

    def __init__(self, puzzle: Puzzle) -> None:
        board, poses, edges = puzzle.board, puzzle.poses, [*range(len(puzzle.palette)), WILD]
        first, turns = turns_about_a_cell(board)
        is_framed = len(puzzle.border_colours) == 1
        order = filling_order(board, () if is_framed else (first,), is_framed)
        self.puzzle, tiles, colours = puzzle, len(puzzle.tiles), len(edges)
        words = (tiles - 1) // (WORD // len(poses)) + 1
        turns_first = len(turns) == board.sides and puzzle.rotate and not (puzzle.flip or puzzle.named_sides)
        demands = [puzzle.demands.get((cell, side), ()) for cell in order for side in range(board.sides)]
        setting = Setting(
            len(poses),
            int(turns_first and order[0] == first),
            _flat([pose.sources(board.sides) for pose in poses]),
            _flat([[puzzle.palette.matches(a, b) for b in edges] for a in edges]),
            _flat([[edge in (*shown, WILD) for edge in edges] for shown in demands]),
            _flat(list(map(bool, demands))),
            _flat([0] * colours),
            np.empty(0, np.uint16),
        )
        sizes = WORD * words, board.size * words, board.sides * colours * words, tiles * words
        tables = Tables(
            board.sides,
            colours,
            words,
            _flat(joins_behind(board, order)),
            np.full(WORD * words, -1, np.int64),
            *(np.zeros(size, np.int64) for size in sizes),
        )
        depths = 1, tiles, board.size, board.size, WORD * words, words, board.size * words
        self._arguments = setting, tables, Stack(*(np.zeros(size, np.int64) for size in depths))

    @staticmethod
    def takes(puzzle: Puzzle) -> bool:
        board = puzzle.board
        is_small = board.size <= _MOST_CELLS and len(puzzle.tiles) <= _MOST_TILES
        has_other_rules = puzzle.pins or puzzle.corners or puzzle.repeat or puzzle.border == "any"
        return is_small and board.wrap == "none" and not has_other_rules

    def counts(self, sets: np.ndarray, up_to: str, most_nodes: int = _MOST_NODES) -> list[int]:
        """Count each set.

        `sets` has edges by set, tile and side. The wild is the last colour. A count may be LEFT_OUT.
        """
        flat, counts, done = sets.astype(np.int64).ravel(), np.zeros(len(sets), np.int64), 0
        while done < len(counts):
            clock.check_deadline()
            done = _count_sets(*self._arguments, flat, counts, done, most_nodes)
        if up_to != "none" and len(solvable := np.flatnonzero(counts > 0)):
            sizes = class_sizes(sets[solvable], self.puzzle, up_to)
            counts[solvable] = np.where(sizes == UNSURE, LEFT_OUT, counts[solvable] // np.maximum(sizes, 1))
        return counts.tolist()


def all_but_tiles(puzzle: Puzzle) -> Hashable:
    """All of a puzzle but its tiles.

    One SetCounter serves every puzzle that it `takes` and that agrees in this.
    """
    rules = puzzle.border, puzzle.rotate, puzzle.flip, puzzle.sides, puzzle.rim
    return puzzle.palette, puzzle.board, len(puzzle.tiles), rules


class _Recent(threading.local):
    """The counters that this thread has used lately."""

    def __init__(self) -> None:
        self.counters: dict[Hashable, SetCounter] = {}


_recent = _Recent()


def count_at_once(puzzle: Puzzle) -> int:
    """The count of a tiny puzzle, or LEFT_OUT. A loop over like puzzles thus builds its tables only once."""
    if puzzle.board.size > _QUICK_CELLS or not (is_numba_due() and SetCounter.takes(puzzle)):
        return LEFT_OUT
    if (key := all_but_tiles(puzzle)) not in _recent.counters:
        if len(_recent.counters) > 100:
            _recent.counters.clear()
        _recent.counters[key] = SetCounter(puzzle)
    edges = b"".join(map(unpack, puzzle.tiles)).replace(bytes([WILD]), bytes([len(puzzle.palette)]))
    sets = np.frombuffer(edges, np.uint8).reshape(1, len(puzzle.tiles), -1)
    return _recent.counters[key].counts(sets, "none", _QUICK_NODES)[0]
