"""Counts a puzzle's tilings by the face in one cell, for `pick` and `tally`."""

from collections import Counter
from functools import cached_property

import numpy as np

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.chooser import choose
from squaredeal.engines.choosing.listing import searches
from squaredeal.engines.driving.driver import finish
from squaredeal.engines.listing import all_rows
from squaredeal.engines.protocol import Plan
from squaredeal.engines.search.engine import Portfolio
from squaredeal.options import Method
from squaredeal.puzzle.problem import FaceSet, cases
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell

_LISTED_CELLS = 4_000_000  # tilings x cells, up to which they are simply listed


class FaceCounter:
    """Counts tilings by the face in a cell. It propagates once, for all the cells that are asked about."""

    def __init__(self, puzzle: Puzzle, method: Method, control: Control) -> None:
        self.puzzle, self.method, self.control = puzzle, method, control
        self.cases = list(filter(None, map(propagated, cases(puzzle))))

    def faces_at(self, cell: Cell) -> FaceSet:
        faces = 0
        for problem in self.cases:
            faces |= problem.domains[cell]
        return faces

    def job(self, cell: Cell) -> Plan:
        return choose(requests.for_faces(self.puzzle, self.method, cell, self.cases), self.control)

    def counts(self, job: Plan, task: str, start: float = 0, end: float = 1) -> Counter[int]:
        """The tilings by FaceId. The progress runs from `start` to `end` meanwhile."""
        return +finish(job, self.control.portion(start, end), task)

    @cached_property
    def listings(self) -> Portfolio:
        """The searches that could list the tilings. Their probes also say about how many there are."""
        return searches(requests.for_listing(self.puzzle, self.cases))

    def release_tables(self) -> None:
        vars(self).pop("listings", None)

    def has_far_too_many_to_list(self) -> bool:
        return (
            self.listings.first.expected_tilings() * self.puzzle.board.size
            > budgets.FAR_TOO_MANY * _LISTED_CELLS
        )

    def listed(self, count: int | None, time_to_beat: float) -> np.ndarray | None:
        """Every tiling, if they are few and can be listed in this time. `count` is None if unknown."""
        most = _LISTED_CELLS // self.puzzle.board.size
        if self.method.engine not in ("auto", "search") or (count is not None and count > most):
            return None
        if count is None and self.has_far_too_many_to_list():
            return None
        job = self.listings.best(budgets.effort_within(self.control, time_to_beat))
        if job.seconds() > time_to_beat or (count is None and job.expected_tilings() >= most):
            return None
        return all_rows(self.puzzle, self.control.aside(), 2 * most)
