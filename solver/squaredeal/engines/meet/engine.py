"""Meeting in the middle behind the engine protocol."""

import math
from collections.abc import Iterator
from dataclasses import replace

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.meet.job import Meeting, MeetJob
from squaredeal.engines.meet.openings import (
    MOST_PLACED_WILDS,
    Opening,
    wild_face,
    wilds_in,
    with_wilds_placed,
)
from squaredeal.engines.meet.quarters import MOST_COLOURS
from squaredeal.engines.meet.sets import MOST_TILES, TileSets
from squaredeal.engines.meet.splitting import Splitter
from squaredeal.engines.protocol import Effort, Guess, Request, Stored, Unit
from squaredeal.errors import OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.puzzle import Puzzle

_LAYOUTS_TO_LEAST = 30  # the real work is seldom less than so many times the bound on a half's layouts
_LONGEST = 30 * 86_400  # seconds. Within this, no tally's carries can overflow a word


def _open_cells(problem: Problem) -> int:
    return sum(domain.bit_count() > 1 for domain in problem.domains)


def _objection(request: Request) -> str | None:
    if request.listing or request.classes is not None or any(part.problem.fixed_by for part in request.parts):
        return "it can only count"
    for problem in (part.problem for part in request.parts):
        if problem.spares:
            return "it cannot leave tiles spare"
        if _open_cells(problem) + (request.asked is not None) > MOST_TILES:
            return f"it has more than {MOST_TILES} cells to fill"
        if len(problem.catalogue.palette) > MOST_COLOURS:
            return f"it has more than {MOST_COLOURS} colours"
    return None


def _least_layouts(part: Part) -> float:
    """A lower bound on the layouts of half the board.

    It supposes that the half holds half of all the joins; a real one holds fewer, since some lie on the cut.
    """
    if (face := wild_face(part)) is not None:
        wild = 1 << face
        others = (cell for cell in part.problem.board.cells if part.problem.domains[cell] != wild)
        part = replace(part, problem=part.problem.restricted(dict.fromkeys(others, ~wild)))
    opening = Opening(part, None)
    if sum(opening.stock) != len(opening.cells) or min(opening.stock) < 0:
        return 0
    whole = sum(map(math.log, [*opening.faces_in_cells, *opening.chances]))
    return math.exp(whole / 2) * opening.shortage[len(opening.cells) // 2] / len(opening.group)


def _setting_up(part: Part) -> float:
    """The least time to build a part's tables. Each way to place its wilds has tables of its own."""
    open_cells = _open_cells(part.problem)
    placings = max(1, math.comb(open_cells, wilds_in(part)) / len(part.group))
    return placings * costs.seconds({"meet part": 1, "meet pair of cells": open_cells**2})


def _meetings(request: Request) -> Iterator[Meeting]:
    for given in request.parts:
        # Meet needs propagated domains, but `--without narrowing` leaves them as they were.
        problem = propagated(given.problem)
        for part in with_wilds_placed(replace(given, problem=problem)) if problem else ():
            clock.check_deadline()
            opening = Opening(part, request.asked)
            if min(opening.stock) < 0 or not all(map(opening.faces, opening.cells)):
                continue
            TileSets(opening.stock)  # this refuses what it cannot hold
            quarters, pass_bits, steps, table_bytes = Splitter(opening).best(request.asked)
            meeting = Meeting(opening, quarters, pass_bits, costs.seconds(steps), table_bytes)
            if meeting.seconds > _LONGEST:
                raise OutOfReach("it would take over a month")
            yield meeting


class MeetEngine:
    def guess(self, request: Request) -> Guess:
        if objection := _objection(request):
            raise OutOfReach(objection)
        # Forecasts take joins to match independently. With wilds left loose, they are far too low.
        if any(wilds_in(part) > MOST_PLACED_WILDS for part in request.parts):
            raise OutOfReach(f"its time cannot be forecast with more than {MOST_PLACED_WILDS} wilds")
        layouts = _LAYOUTS_TO_LEAST * sum(map(_least_layouts, request.parts))
        return Guess(sum(map(_setting_up, request.parts)), costs.seconds({"meet layout": layouts}))

    def plan(self, request: Request, effort: Effort) -> MeetJob:
        try:
            if objection := _objection(request):
                raise OutOfReach(objection)
            meetings = list(_meetings(request))
        except OutOfReach as reason:
            raise OutOfReach(f"this puzzle is beyond the reach of meeting in the middle: {reason}") from None
        return MeetJob(meetings, request.asked, request.method.memory_bytes)

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[MeetJob, list[Unit]]:
        meetings = [Meeting.restored(data, puzzle, work["asked"]) for data in work["parts"]]
        job = MeetJob(meetings, work["asked"], method.memory_bytes)
        return job, job.pending(work["pending"])
