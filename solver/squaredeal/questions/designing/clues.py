"""Finds few clues that leave exactly one tiling."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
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
_MOST_ROWS = 20_000  # tilings that are worth listing to choose one clue
_FEW_ROWS = 100  # tilings, from which a walk can often get back to one without another clue
_PLAINLY = Method(without=frozenset({"symmetry"}))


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
        with suppress(TimeLimitReached), self.control.within(budgets.LONGEST_CLUE_LISTING, jobs=1) as side:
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

    def _rarest(self, rows: np.ndarray, lifted: Cell, lifted_face: Face) -> tuple[Cell, Face, int]:
        """The clue, other than the one just lifted, that leaves fewest of these tilings; and how many."""
        faces = self.puzzle.faces
        tally = np.array([np.bincount(column, minlength=len(faces)) for column in rows.T])
        tally[lifted, faces.index(lifted_face)] = 0
        tally[tally == 0] = len(rows) + 1
        row, index = self.rng.choice(np.argwhere(tally == tally.min()).tolist())
        return Cell(row), faces[index], int(tally[row, index])

    def walk(self, clues: Clues) -> Iterator[Clues | None]:
        """A local search from clues that leave one tiling, until no move is left to try.

        A move lifts a clue, and lists the tilings that the others leave. If the clues had left just one, and
        now leave few, the walk goes on with a clue fewer. Otherwise it lays the clue that the fewest of the
        tilings share, provided that this leaves no more than before.

        After each try it yields the clues if they leave one tiling, which need not be the first one; or None.
        """
        left, tried = 1, set[frozenset[tuple[Cell, Face]]]()
        while cells := [cell for cell in clues if frozenset(_without(clues, cell).items()) not in tried]:
            others = _without(clues, lifted := self.rng.choice(cells))
            tried.add(frozenset(others.items()))
            rows = self.completions(others, _MOST_ROWS, budgets.CLUE_MOVE)
            if rows is not None and left == 1 and len(rows) <= _FEW_ROWS:
                clues, left = others, len(rows)
            elif rows is not None:
                cell, face, count = self._rarest(rows, lifted, clues[lifted])
                if count <= left and count < len(rows):
                    clues, left = others | {cell: face}, count
            yield clues if left == 1 else None

    def fewest(self, start: Callable[[], Clues], on_move: Callable[[float], bool]) -> Clues:
        """The smallest set of clues that is met in walks from new starts. `on_move` may say to stop.

        A walk soon sticks, so many short ones do better than one that is long. One clue cannot be bettered,
        since a start has none if none are needed.
        """
        best = clues = start()
        until = self.spent + (budget := budgets.CLUE_SEARCH * min(1, self.puzzle.board.size / 25) ** 2)
        while len(best) > 1:
            for found in chain([clues], self.walk(clues)):
                best = best if found is None else min(best, found, key=len)
                if self.spent >= until or not on_move(1 - (until - self.spent) / budget):
                    return best
            clues = start()
        return best


def _without(clues: Clues, lifted: Cell) -> Clues:
    return {cell: face for cell, face in clues.items() if cell != lifted}
