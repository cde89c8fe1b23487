"""Chooses the order in which the plain backtracker fills the cells, and builds its tables."""

import heapq
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from squaredeal.engines.jit.bits import in_words
from squaredeal.engines.plain.backtracking import Stack, Tables
from squaredeal.puzzle.mesh import Mesh
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import WILD

Record = TypeVar("Record", Tables, Stack)
_SETS = ("domains", "accepts", "kind_faces", "in_stock", "untried")  # the fields that hold sets of faces


@lru_cache(maxsize=16)
def turns_about_a_cell(board: Mesh) -> tuple[Cell, list[Symmetry]]:
    """The cell that the most turns of the board leave in its place, such as a centre, and those turns."""
    names = (name for name in board.move_names() if not name.flipped)
    turns = [Symmetry(move) for move in map(board.move_named, names) if move]
    about = {cell: [turn for turn in turns if turn.cells[cell] == cell] for cell in board.cells}
    return max(about.items(), key=lambda item: len(item[1]))


@lru_cache(maxsize=16)
def filling_order(board: Mesh, first: tuple[Cell, ...], is_framed: bool) -> tuple[Cell, ...]:
    """The order of filling: the `first` cells, and then always the cell that has most sides to match.

    Within a frame, ties go line by line. Otherwise they go to the cell nearest the start, which keeps the
    laid cells in a compact block.
    """
    places = board.coordinates
    start = places[first[0] if first else 0]

    def distance(cell: Cell) -> int:
        return 0 if is_framed else max(abs(a - b) for a, b in zip(places[cell], start))

    rank = {cell: n for n, cell in enumerate(sorted(board.narrow_order(), key=distance))}
    bound = Counter(cell for cell, _ in board.border_sides if is_framed)
    waiting = sorted((-bound[cell], rank[cell], cell) for cell in board.cells)
    order: dict[Cell, None] = {}
    while len(order) < board.size:
        cell = first[len(order)] if len(order) < len(first) else heapq.heappop(waiting)[2]
        if cell not in order:
            order[cell] = None
            for join in board.joins_of[cell]:
                bound[join.other] += 1
                heapq.heappush(waiting, (-bound[join.other], rank[join.other], join.other))
    return tuple(order)


def order_for(problem: Problem, asked: Cell | None) -> tuple[Cell, ...]:
    """The order in which to fill a problem's cells.

    The asked cell comes first, since tilings are counted by the first cell's face. Pins come next.
    """
    board, is_framed = problem.board, problem.border is not None
    pinned = [cell for cell, faces in zip(board.cells, problem.domains) if faces.bit_count() == 1]
    first = tuple(dict.fromkeys(pinned if asked is None else [asked, *pinned]))
    return filling_order(board, first if first or is_framed else turns_about_a_cell(board)[:1], is_framed)


@lru_cache(maxsize=16)
def joins_behind(board: Mesh, order: tuple[Cell, ...]) -> list[int]:
    """The table `Tables.behind`."""
    depth = {cell: n for n, cell in enumerate(order)}
    return [
        depth[end[0]] << 3 | end[1] if end and depth[end[0]] < depth[cell] else -1
        for cell in order
        for end in board.across[cell]
    ]


def at_the_root(problem: Problem, order: tuple[Cell, ...], first_sets: Sequence[int]) -> tuple[Tables, Stack]:
    """A search, as Python runs it, for the tilings whose first few cells have faces from these sets."""
    catalogue, cells = problem.catalogue, len(order)
    colours = len(catalogue.palette) + 1
    wild_last = bytes.maketrans(bytes([WILD]), bytes([colours - 1]))
    tables = Tables(
        problem.board.sides,
        colours,
        1,
        joins_behind(problem.board, order),
        [int.from_bytes(edges.translate(wild_last), "little") for edges in catalogue.edges],
        catalogue.kind,
        [*first_sets, *(problem.domains[cell] for cell in order[len(first_sets) :])],
        [faces for side in catalogue.accepts for faces in side.values()],
        catalogue.of_kind,
    )
    untried = [first_sets[0]] + [0] * (cells - 1)
    tilings = [0] * len(catalogue.faces)
    stack = Stack(
        [0], list(catalogue.stock), [0] * cells, [0] * cells, tilings, [catalogue.everything], untried
    )
    return tables, stack


def as_arrays(record: Record, words: int) -> Record:
    """The same record as the compiled kernel takes it, with each set of faces in so many words."""

    def converted(name: str, value: Any) -> Any:
        if name in _SETS:
            return in_words(value, words)
        if isinstance(value, list):
            return np.array(value, np.int64)
        return words if name == "words" else value

    return type(record)(*map(converted, record._fields, record))
