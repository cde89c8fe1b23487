"""Reaches a tiling by its number: fix one cell at a time, counting the completions of each choice.

The order is that of a dictionary. Cells are compared in reading order, a cell by its top, right, bottom
and left edges, and edges by the names of their colours, with `*` last. People quote these numbers, so the
order must never change.
"""

import random
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from squaredeal.engines.search.choosing import Candidates
from squaredeal.engines.search.job import Groundwork
from squaredeal.engines.sieve.job import SieveJob
from squaredeal.errors import InputError
from squaredeal.formats.numbers import digits
from squaredeal.model.narrowing import narrowed
from squaredeal.model.problem import cases
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import members
from squaredeal.model.tiling import Tiling
from squaredeal.options import Method
from squaredeal.planning import chooser as engines
from squaredeal.run.control import Control
from squaredeal.run.driver import finish
from squaredeal.tasks import solve as solving
from squaredeal.tasks.count import Counting

_LISTED_CELLS = 4_000_000  # tilings x cells, up to which they are simply listed and sorted
_SEARCH_SETUP = 0.004  # seconds, for each choice that the search counts


class _Node:
    """The tilings that agree on their first cells, as runs of consecutive numbers."""

    def __init__(self, puzzle: Puzzle, count: int | None, method: Method, control: Control) -> None:
        self.puzzle, self.method, self.control = puzzle, method, control
        self.rows: np.ndarray | None = None
        self.choices: list[tuple[int, int]] = []  # (face, tilings)
        self._settle_forced_cells()
        if self.open_faces:
            self._tally(count)
        self.count = len(self.rows) if self.rows is not None else sum(n for _, n in self.choices)

    def _settle_forced_cells(self) -> None:
        """Find the first cell with a choice. If there is none, there is at most one tiling."""
        domains = [0] * self.puzzle.board.size
        problems = list(filter(None, map(narrowed, cases(self.puzzle))))
        for problem in problems:
            domains = [a | b for a, b in zip(domains, problem.domains)]
        self.cell = next((cell for cell, domain in enumerate(domains) if domain.bit_count() > 1), 0)
        self.open_faces = list(members(domains[self.cell])) if domains[self.cell].bit_count() > 1 else []
        if not self.open_faces:
            self.rows = np.array([[d.bit_length() - 1 for d in domains]] * bool(problems), np.uint16)

    def _tally(self, count: int | None) -> None:
        puzzle, control, faces = self.puzzle, self.control, self.puzzle.faces
        sieve = SieveJob(puzzle, asked=self.cell, at_most=count) if self.method.engine == "sieve" else None
        if sieve is None:
            if self.method.engine == "auto":
                sieve = engines.sieve_within(puzzle, 1e7, asked=self.cell, at_most=count)
            rival = sieve.seconds() if sieve else np.inf
            if count is None or count < 1e9 or rival > 100:
                search = Candidates(Groundwork(engines.question(puzzle, Method(), True)), "auto")
                job = search.best(control.time_is_up, rival)
                few = (job.expected_tilings() if count is None else count) * puzzle.board.size < _LISTED_CELLS
                if few and job.seconds() < 2 * rival + 0.01 and self._list():
                    return
                sieve = sieve if rival < job.seconds() + _SEARCH_SETUP * len(self.open_faces) else None
        if sieve:
            counts = sieve.counts(
                finish(sieve, control, f"Choosing for {puzzle.board.name_of(self.cell)}").sums
            )
            self.choices = [(faces[face], counts[face]) for face in sorted(counts)]
        else:
            self.choices = [
                (faces[f], Counting(self.child(faces[f]), self.method, control, quiet=True).run())
                for f in self.open_faces
            ]

    def _list(self) -> bool:
        """False if there turn out to be too many."""
        most = 2 * _LISTED_CELLS // self.puzzle.board.size
        nothing = np.zeros((0, self.puzzle.board.size), np.uint16)
        rows = np.concatenate([nothing, *solving.batches(self.puzzle, Method(), self.control, limit=most)])
        if len(rows) < most:
            self.rows = rows[np.lexsort(rows.T[::-1])]
        return len(rows) < most

    def child(self, face: int) -> Puzzle:
        return self.puzzle.with_pins(dict(self.puzzle.pins) | {self.cell: face})


class Picker:
    def __init__(self, puzzle: Puzzle, method: Method, control: Control) -> None:
        self.puzzle, self.method, self.control = puzzle, method, control
        self._root = _Node(puzzle, None, method, control)
        self.count = self._root.count

    def random_numbers(self, how_many: int, seed: int | None) -> list[int]:
        """Independent draws, each exactly uniform."""
        rng = random.Random(None if seed is None else hex(seed))
        return [rng.randrange(self.count) + 1 for _ in range(how_many if self.count else 0)]

    def tilings(self, numbers: Sequence[int]) -> Iterator[Tiling]:
        for number in numbers:
            if number > self.count:
                raise InputError(
                    f"there is no tiling number {digits(number)}: the count is {digits(self.count)}"
                )
        rows = dict(self._descend(sorted({number - 1 for number in numbers})))
        return solving.tilings(self.puzzle, (rows[number - 1][None] for number in numbers))

    def _descend(self, ranks: list[int]) -> Iterator[tuple[int, np.ndarray]]:
        """Ranks that fall under one choice go down together, and so share its passes."""
        waiting: list[tuple[Puzzle | None, int, int, list[int]]] = [(None, self.count, 0, ranks)]
        while waiting:
            puzzle, count, first, ranks = waiting.pop()
            self.control.check()
            node = self._root if puzzle is None else _Node(puzzle, count, self.method, self.control)
            if node.count != count:
                raise ArithmeticError("the choices of a cell do not add up to the count before them")
            if node.rows is not None:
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
