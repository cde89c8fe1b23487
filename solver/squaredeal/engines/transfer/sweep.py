"""Fills the board a cell at a time, and counts the ways to reach each colouring of the joins that are open.

A colouring is one integer, with a few bits for each open join. If the count is by a cell's face, that face
takes the lowest bits.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.transfer.counts import WORD, added_up, colourings_in, row_words
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.mesh import CellSide
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge, members

_CHUNK = 1 << 16  # rows that are made at a time, which bounds the memory in use and the wait for a time limit
# A step holds its table, the next one in pieces and whole, and the table that its slice began with. Saving
# a checkpoint takes about as many copies again, but never at the same time.
_TABLE_COPIES = 6
_SORTING_BYTES = 32  # for each row


class Step(NamedTuple):
    cell: Cell
    closed: dict[int, int]  # for each side that meets an earlier cell, the shift of that join's bits
    opened: dict[int, int]  # the same, for later cells
    colourings: float  # at most, before this step
    choices: int  # the most faces that fit any one colouring
    words: int  # in a row of the table after this step. No count can pass the product of all choices so far


class Sweep:
    def __init__(self, problem: Problem, order: Sequence[Cell], asked: Cell | None) -> None:
        self.problem, self.order, self.asked, catalogue = problem, order, asked, problem.catalogue
        self.face_bits = 0 if asked is None else len(catalogue.faces).bit_length()
        self.bits = (len(catalogue.palette) - (catalogue.edge_counts[WILD] == 0)).bit_length()

    def _choices(self, cell: Cell, closed: Sequence[int]) -> int:
        catalogue, domain = self.problem.catalogue, self.problem.domains[cell]
        if catalogue.edge_counts[WILD]:
            return max(1, domain.bit_count())
        shown = Counter(tuple(catalogue.edges[face][side] for side in closed) for face in members(domain))
        return max(shown.values(), default=1)

    @cached_property
    def steps(self) -> list[Step]:
        """The sweep's step for each cell.

        Checkpoints store colourings, so the place of each join's bits must never change.
        """
        problem = self.problem
        shifts: dict[CellSide, int] = {}
        states: dict[int, int] = {}  # for each place in a colouring, how many edges it may hold
        choices_in: dict[tuple[int, ...], int] = {}
        steps, done, faces, count_bits = list[Step](), set[Cell](), 1, 0.0
        for cell in self.order:
            clock.check_deadline()
            joins = problem.board.joins_of[cell]
            before = faces * math.prod(states.values())
            closed = {join.side: shifts.pop((cell, join.side)) for join in joins if join.other in done}
            opened = {}
            states = {place: number for place, number in states.items() if place not in closed.values()}
            for join in (join for join in joins if join.other not in done):
                place = min(set(range(len(states) + 1)) - set(states))
                opened[join.side] = shifts[join.ends[1]] = place
                states[place] = len(list(problem.catalogue.edges_shown(problem.domains[cell], join.side)))
                if self.face_bits + (place + 1) * self.bits > 62:
                    raise OutOfReach(
                        "this puzzle is beyond the transfer matrix's reach: its board is too wide"
                    )
            closed, opened = (
                {side: self.face_bits + place * self.bits for side, place in each.items()}
                for each in (closed, opened)
            )
            if (kind := (problem.domains[cell], *closed)) not in choices_in:
                choices_in[kind] = self._choices(cell, list(closed))
            count_bits += math.log2(choices_in[kind])
            steps.append(Step(cell, closed, opened, before, choices_in[kind], row_words(count_bits)))
            done.add(cell)
            faces *= problem.domains[cell].bit_count() if cell == self.asked else 1
        return steps

    @property
    def memory(self) -> float:
        """The most bytes that any step can need."""
        return max(
            step.colourings * (_TABLE_COPIES * WORD.itemsize * step.words + _SORTING_BYTES)
            for step in self.steps
        )

    def _ways(self, step: Step) -> dict[tuple[Edge, ...], list[int]]:
        """For the edges that a face shows to earlier cells: what each such face writes in a colouring."""
        catalogue, ways = self.problem.catalogue, dict[tuple[Edge, ...], list[int]]()
        wild = len(catalogue.palette)
        for face in members(self.problem.domains[step.cell]):
            edges = catalogue.edges[face]
            written = sum(min(edges[side], wild) << shift for side, shift in step.opened.items())
            written += face if step.cell == self.asked else 0
            ways.setdefault(tuple(edges[side] for side in step.closed), []).append(written)
        return ways

    def _fitting(self, step: Step, edges: tuple[Edge, ...], colourings: np.ndarray) -> np.ndarray:
        """The rows whose open joins match these edges of the cell."""
        palette, fits = self.problem.catalogue.palette, np.ones(len(colourings), bool)
        for edge, shift in zip(edges, step.closed.values()):
            if edge != WILD:
                facing = colourings >> shift & (1 << self.bits) - 1
                fits &= (facing == palette.mates[edge]) | (facing == len(palette))
        return np.flatnonzero(fits)

    def _pieces(self, step: Step, table: np.ndarray) -> Iterator[np.ndarray]:
        """Split a table's rows into pieces.

        Rows can merge only if they agree on the joins that stay open, so no piece parts two such rows.
        """
        staying = ~sum((1 << self.bits) - 1 << shift for shift in step.closed.values())
        kept = colourings_in(table) & staying
        order = np.argsort(kept, kind="stable")
        kept, ways = kept[order], self._ways(step)
        starts = dict.fromkeys(np.searchsorted(kept, kept[:: max(1, _CHUNK // step.choices)]).tolist())
        for start, stop in pairwise([*starts, len(kept)] if ways else []):
            clock.check_deadline()
            rows = table.take(order[start:stop], axis=0)
            colourings, sources, targets = colourings_in(rows), [], []
            for edges, writes in ways.items():
                fitting = self._fitting(step, edges, colourings)
                sources += [fitting] * len(writes)
                targets += [kept[start + fitting] | written for written in writes]
            yield added_up(rows, np.concatenate(sources), np.concatenate(targets), step.words)

    def after(self, step: Step, table: np.ndarray) -> bytes:
        """The bytes of the next table."""
        return b"".join([piece.tobytes() for piece in self._pieces(step, table)])
