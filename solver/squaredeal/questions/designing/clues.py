"""Finds few clues that leave exactly one tiling."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.contest import Contest
from squaredeal.engines.choosing.listing import searches
from squaredeal.engines.listing import rows_of
from squaredeal.errors import TimeLimitReached
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Face

Clues = dict[Cell, Face]
_MOST_ROWS = 50_000  # completions that are worth listing to choose one clue
_PLAINLY = Method(without=frozenset({"symmetry"}))
_STALL = 60  # moves with no gain, after which the search goes back to its best
_TENURE = 4  # moves for which a clue that was lifted may not come back


class ClueSearch:
    """Searches for clues that leave one tiling.

    The puzzle's own pins always stay, and are not among the clues.
    """

    def __init__(self, puzzle: Puzzle, control: Control, rng: random.Random) -> None:
        self.puzzle, self.control, self.rng = puzzle, control, rng
        self.spent = 0.0  # forecast seconds, and not real ones, so that a seed always gives the same clues

    def with_clues(self, clues: Clues) -> Puzzle:
        return self.puzzle.with_pins(dict(self.puzzle.pins) | clues)

    def completions(self, clues: Clues, most: int, affordable: float = 1) -> np.ndarray | None:
        """The tilings that keep the clues.

        None if there are more than `most`, or if listing them is not affordable.
        """
        self.control.check()
        self.spent += budgets.CLUE_PLANNING
        # The forecast may be far too low, so a listing also has a limit in real time.
        with suppress(TimeLimitReached), self.control.within(2 * budgets.CLUE_SEARCH, jobs=1) as side:
            request = requests.for_classes(self.with_clues(clues), _PLAINLY, "none", listing=True)
            job: Any = Contest().try_plain(request, budgets.CLUE_PLANNING / 2, most + 1)
            if job is None:
                job = searches(request).best(budgets.effort(budgets.QUICK_LISTING / 2))
                if (cost := job.seconds() * min(1, 2 * most / (job.expected_tilings() + 1))) > affordable:
                    return None
                self.spent += cost
            rows = list(rows_of(job, job.units(), side, most + 1))
            return np.concatenate(rows) if sum(map(len, rows)) <= most else None
        return None

    def thinned(self, answer: Sequence[Face], suffices: Callable[[Clues], bool]) -> Clues:
        """Start with the whole answer, and lift each clue in turn that can be done without."""
        given = dict(self.puzzle.pins)
        clues = {cell: face for cell, face in zip(self.puzzle.board.cells, answer) if cell not in given}
        for cell in self.rng.sample(list(clues), len(clues)):
            if suffices(fewer := _without(clues, cell)):
                clues = fewer
        return clues

    def _rarest(self, rows: np.ndarray, barred: Sequence[tuple[Cell, Face]]) -> tuple[Cell, Face, int]:
        """The clue that leaves the fewest of these tilings, and how many it leaves."""
        faces = self.puzzle.faces
        tally = np.array([np.bincount(column, minlength=len(faces)) for column in rows.T])
        for cell, face in barred:
            tally[cell, faces.index(face)] = 0
        tally[tally == 0] = len(rows) + 1
        row, index = self.rng.choice(np.argwhere(tally == tally.min()).tolist())
        return Cell(row), faces[index], int(tally[row, index])

    def fewer(self, clues: Clues, on_move: Callable[[float], bool]) -> Clues:
        """The smallest set found that leaves one tiling, which need not be the same tiling.

        `on_move` may say to stop. This is a tabu search. A move lifts a clue, lists the tilings that the
        others leave, and lays the clue that the fewest of them share. Once one tiling is left, the search
        goes on with a clue fewer.
        """
        fewest, left, lifted, stalled = clues, 1, list[tuple[Cell, Face]](), 0
        until = self.spent + (budget := budgets.CLUE_SEARCH * min(1, self.puzzle.board.size / 25) ** 3)
        while clues and self.spent < until and on_move(1 - (until - self.spent) / budget):
            if (stalled := stalled + 1) > _STALL:
                clues, left, stalled = fewest, 1, 0
            cell = self.rng.choice(sorted(clues))
            others, most = _without(clues, cell), min(_MOST_ROWS, 600 * left + 3000)
            if (rows := self.completions(others, most, budgets.CLUE_MOVE)) is None:
                stalled += _STALL // 10
                continue
            if left == 1 and len(rows) < most * self.rng.random():
                clues, left, stalled = others, len(rows), 0
            else:
                lifted = [*lifted[-_TENURE:], (cell, clues[cell])]
                cell, face, count = self._rarest(rows, lifted)
                if count < len(rows) and count <= left * self.rng.uniform(1, 1.9) + (left > 1):
                    clues, left, stalled = others | {cell: face}, count, 0 if count < left else stalled
            if left == 1:
                fewest = clues
        return fewest


def _without(clues: Clues, lifted: Cell) -> Clues:
    return {cell: face for cell, face in clues.items() if cell != lifted}
