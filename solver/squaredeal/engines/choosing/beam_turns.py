"""The beam's turns at finding a first tiling, on a board so large that a search may never find one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.plain.engine import PlainJob
from squaredeal.engines.protocol import Lister, Unit
from squaredeal.engines.search.engine import Portfolio, SearchPlan, Tactics, start_at
from squaredeal.errors import OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import Rectangle

if TYPE_CHECKING:
    from squaredeal.engines.beam.engine import Hit

_MOST_PARTS = 8  # that the beam tries
_BEAM_ORDER = "the beam's order"


class BeamTurns:
    def __init__(self, puzzle: Puzzle, method: Method, rng: np.random.Generator, only_one: bool) -> None:
        plainly = replace(method, without=method.without | {"symmetry"})
        self.request, self.only_one = requests.for_tilings(puzzle, plainly, listing=True), only_one
        self._attempts, self._spent = self._each_attempt(rng), 0.0

    @staticmethod
    def suit(puzzle: Puzzle) -> bool:
        """Whether the beam is worth a turn.

        It takes only rectangles, and on a small board the search needs no help.
        """
        return (
            isinstance(board := puzzle.board, Rectangle)
            and not (puzzle.corners or puzzle.repeat)
            and board.size >= budgets.BEAM_CELLS
            and len(puzzle.pins) < board.size
        )

    def _each_attempt(self, rng: np.random.Generator) -> Iterator[tuple[float, int, "Hit | None"]]:
        from squaredeal.engines.beam.engine import attempts  # not before, so that small puzzles start sooner

        for results in zip(*(attempts(part.problem, rng) for part in self.request.parts[:_MOST_PARTS])):
            yield from ((seconds, part, hit) for part, (seconds, hit) in enumerate(results))

    def go_on(self, seconds_in_all: float, control: Control) -> tuple[Lister, list[Unit]] | None:
        """Search until `seconds_in_all` are spent.

        If a tiling is found, return a listing that begins with it.
        """
        while self.request.parts and self._spent < seconds_in_all:
            control.check()
            seconds, part, hit = next(self._attempts)
            if hit:
                return self._listing_from(part, hit)
            self._spent += seconds
        return None

    def _listing_from(self, part: int, hit: "Hit") -> tuple[Lister, list[Unit]]:
        """A listing that starts at the beam's tiling.

        It keeps the beam's order, so near neighbours come next.
        """
        request = self.request
        if self.only_one:
            pinned = replace(request.parts[part].problem, domains=tuple(1 << face for face in hit.faces))
            job = PlainJob(replace(request, parts=[Part.of(pinned)]), [hit.order])
            job.try_further()
            return job, job.units()
        try:
            plan = SearchPlan(
                replace(request, method=replace(request.method, order=hit.order)), Tactics(_BEAM_ORDER)
            )
        except OutOfReach:
            plan = Portfolio(request, budgets.effort()).first
        return plan, start_at(plan, part, hit.faces).units()
