"""Reaches a tiling by its number: fix one cell at a time, counting the completions of each choice.

The order is that of a dictionary. Cells are compared in reading order, a cell by its top, right, bottom
and left edges, and edges by the names of their colours, with `*` last. People quote these numbers, so the
order must never change.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from squaredeal import clock
from squaredeal.errors import InputError
from squaredeal.model.board import Cell
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import Face
from squaredeal.model.tiling import Tiling
from squaredeal.options import Method, seeded
from squaredeal.run.control import Control
from squaredeal.tasks.faces import FaceCounter
from squaredeal.tasks.solve import tilings
from squaredeal.text import digits

_QUICK = 0.05  # seconds. A listing this short is taken without planning anything else


class _Node:
    """The tilings that agree on their first cells: all of them in order, or their counts by the next face."""

    def __init__(self, puzzle: Puzzle, count: int | None, method: Method, control: Control) -> None:
        self.puzzle = puzzle
        self.rows: np.ndarray | None = None
        self.choices: list[tuple[Face, int]] = []
        counter = FaceCounter(puzzle, method, control)
        faces = [counter.faces_at(cell) for cell in puzzle.board.cells]
        self.cell = next((Cell(cell) for cell, options in enumerate(faces) if options.bit_count() > 1), None)
        if self.cell is None:
            self.rows = np.array(
                [[face.bit_length() - 1 for face in faces]] if counter.cases else [], np.uint16
            )
        else:
            self._branch(counter, self.cell, count)
        self.count = len(self.rows) if self.rows is not None else sum(n for _, n in self.choices)

    def _branch(self, counter: FaceCounter, cell: Cell, count: int | None) -> None:
        if (rows := counter.listed(count, _QUICK)) is None:
            job = counter.job(cell)
            # A listing saves this pass, and those of all the cells after it.
            if job.seconds() < _QUICK / 2 or (rows := counter.listed(count, 2 * job.seconds())) is None:
                counts = counter.counts(job, f"Choosing for {self.puzzle.board.name_of(cell)}")
                self.choices = [(self.puzzle.faces[face], counts[face]) for face in sorted(counts)]
                return
        self.rows = rows[np.lexsort(rows.T[::-1])]

    def child(self, face: Face) -> Puzzle:
        assert self.cell is not None
        return self.puzzle.with_pins(dict(self.puzzle.pins) | {self.cell: face})


class Picker:
    def __init__(self, puzzle: Puzzle, method: Method, control: Control) -> None:
        self.puzzle, self.method, self.control = puzzle, method, control
        self._root = _Node(puzzle, None, method, control.portion(0, 0.3))
        self.count = self._root.count

    def random_numbers(self, how_many: int, seed: int | None) -> list[int]:
        """Independent draws, each exactly uniform."""
        rng, numbers = seeded(seed), []
        for _ in range(how_many if self.count else 0):
            clock.heed()
            numbers.append(rng.randrange(self.count) + 1)
        return numbers

    def tilings(self, numbers: Sequence[int]) -> Iterator[Tiling]:
        if (highest := max(numbers, default=0)) > self.count:
            raise InputError(
                f"there is no tiling number {digits(highest)}: the count is {digits(self.count)}"
            )
        rows = dict(self._descend(sorted({number - 1 for number in numbers})))
        for tiling in tilings(self.puzzle, (rows[number - 1][None] for number in numbers)):
            clock.heed()
            yield tiling

    def _descend(self, ranks: list[int]) -> Iterator[tuple[int, np.ndarray]]:
        """Ranks that fall under one choice go down together, and so share its passes."""
        waiting: list[tuple[Puzzle | None, int, int, list[int]]] = [(None, self.count, 0, ranks)]
        remaining = self.control.portion(0.3, 1)
        wanted, reached = max(len(ranks), 1), 0
        while waiting:
            puzzle, count, first, ranks = waiting.pop()
            self.control.check()
            node = self._root
            if puzzle is not None:
                # Each pinned tile halves the work that is left for these ranks.
                share = 2.0 ** -min(len(puzzle.pins) - len(self.puzzle.pins), 50)
                ends = [(reached + len(ranks) * (1 - left)) / wanted for left in (2 * share, share)]
                node = _Node(puzzle, count, self.method, remaining.portion(*ends))
            if node.count != count:
                raise ArithmeticError("the choices of a cell do not add up to the count before them")
            if node.rows is not None:
                reached += len(ranks)
                yield from ((rank, node.rows[rank - first].copy()) for rank in ranks)
                continue
            starts = list(accumulate((n for _, n in node.choices), initial=first))
            groups: dict[int, list[int]] = {}
            for rank in ranks:
                groups.setdefault(bisect_right(starts, rank) - 1, []).append(rank)
            waiting += [
                (node.child(node.choices[n][0]), node.choices[n][1], starts[n], some)
                for n, some in groups.items()
            ]
