"""The plain backtracker for many sets of tiles that share a board and its rules.

Building a problem in Python takes a hundred times as long as searching nine tiles. So here the kernel fills
the tables for each set itself, from the set's edges.
"""

from typing import Any, NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.bits import count_bits, lowest_bit
from squaredeal.engines.jit.kernels import DISABLED, kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.plain.backtracking import WORD, Stack, Tables, backtrack
from squaredeal.engines.plain.engine import filling_order, for_kernel, joins_behind, turns_about_a_cell
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD

TOO_LONG = -1  # in place of a count
_MOST_CELLS, _MOST_TILES = 25, 64
_MOST_NODES = 5_000_000  # for one set. Planning another engine takes about as long as so many


class Setting(NamedTuple):
    """A board and its rules, in flat lists."""

    poses: int
    # This is 1 if the board turns about its first cell, so that one turn of each tile there is enough.
    turns_first: int
    sources: Any  # [pose, side]: the side of the tile, as it is written, that its edge comes from
    matches: Any  # [colour, colour]
    demands: Any  # [cell, side]: the colour that it must show, or -1
    shows: Any  # scratch, [colour]: the faces of one word that show it on one side


@helper
def _add_tile(setting: Setting, tables: Tables, stack: Stack, edges: Any, at: int, tile: int) -> None:
    """Give the tile its own kind and faces, unless an earlier tile is identical."""
    sides, per_word = tables.sides, WORD // setting.poses
    first = tile // per_word * WORD + tile % per_word * setting.poses
    stack.stock[tile] = tables.kind_faces[tile] = 0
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
            tables.kind_faces[tile] |= 1 << (earlier & (WORD - 1))
    stack.stock[tile] = 1
    stack.in_stock[first // WORD] |= tables.kind_faces[tile]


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
            wanted = setting.demands[cell * sides + side]
            if wanted >= 0:
                tables.domains[cell * words + word] &= shows[wanted] | shows[colours - 1]


@helper
def _keep_one_turn_first(setting: Setting, tables: Tables, tiles: int) -> None:
    for tile in range(tiles):
        word, faces = tile // (WORD // setting.poses), tables.kind_faces[tile]
        if faces != 0:
            tables.domains[word] &= ~(faces & (faces - 1))
            tables.weights[word * WORD + lowest_bit(faces)] = count_bits(faces)


@kernel
def _count_sets(setting: Setting, tables: Tables, stack: Stack, edges: Any, counts: Any, done: int) -> int:
    """Count the sets after the first `done`, for a while. Returns how many are done then."""
    tiles, spent = len(stack.stock), 0
    while done < len(counts) and spent < _MOST_NODES:
        for word in range(tables.words):
            stack.in_stock[word] = 0
        for tile in range(tiles):
            _add_tile(setting, tables, stack, edges, (done * tiles + tile) * tables.sides, tile)
        for word in range(tables.words):
            _fill_word(setting, tables, stack.in_stock[word], word)
        if setting.turns_first:
            _keep_one_turn_first(setting, tables, tiles)
        stack.depth[0], stack.word[0], stack.untried[0] = 0, -1, 0
        tilings, nodes = backtrack(tables, stack, _MOST_NODES)
        counts[done] = TOO_LONG if stack.depth[0] >= 0 else tilings
        done, spent = done + 1, spent + nodes
    return done


class SetCounter:
    """Counts sets that differ from one puzzle only in their tiles' edges."""

    def __init__(self, puzzle: Puzzle) -> None:
        board, poses, edges = puzzle.board, puzzle.poses, [*range(len(puzzle.palette)), WILD]
        first, turns = turns_about_a_cell(board)
        order, self.tiles, self.colours = filling_order(board, first), len(puzzle.tiles), len(edges)
        words = (self.tiles - 1) // (WORD // len(poses)) + 1
        turns_first = len(turns) == board.sides and puzzle.rotate and not (puzzle.flip or puzzle.named_sides)
        setting = Setting(
            len(poses),
            int(turns_first),
            [source for pose in poses for source in pose.sources(board.sides)],
            [int(puzzle.palette.matches(a, b)) for a in edges for b in edges],
            [puzzle.demands.get((cell, side), [-1])[0] for cell in order for side in range(board.sides)],
            [0] * self.colours,
        )
        tables = Tables(
            board.sides,
            self.colours,
            words,
            joins_behind(board, order),
            domains=[0] * board.size * words,
            accepts=[0] * board.sides * self.colours * words,
            edges=[-1] * WORD * words,
            kind=[0] * WORD * words,
            kind_faces=[0] * self.tiles,
            weights=[1] * WORD * words,
        )
        stack = Stack(*([0] * size for size in (1, self.tiles, words, board.size, board.size, board.size)))
        self._arguments = list(map(for_kernel, (setting, tables, stack)))

    @staticmethod
    def takes(puzzle: Puzzle) -> bool:
        board = puzzle.board
        is_small = board.size <= _MOST_CELLS and len(puzzle.tiles) <= _MOST_TILES
        has_other_rules = puzzle.pins or puzzle.corners or puzzle.repeat or puzzle.border == "any"
        has_other_rules = has_other_rules or len(puzzle.border_colours) > 1
        return is_small and board.wrap == "none" and not has_other_rules

    def counts(self, edges: np.ndarray) -> list[int]:
        """`edges` is by set, tile and side, with the wild as the last colour. A count may be TOO_LONG."""
        setting, tables, stack = self._arguments
        flat, counts, done = edges.astype(np.int64).ravel(), np.zeros(len(edges), np.int64), 0
        while done < len(counts):
            clock.heed()
            done = _count_sets(setting, tables, stack, flat.tolist() if DISABLED else flat, counts, done)
        return counts.tolist()
