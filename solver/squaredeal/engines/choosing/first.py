"""Finds a first tiling on a large board, where no one search can be trusted to.

Times to a first tiling have heavy tails. So the time is shared, in growing turns, between the beam, random
dives, and a complete search that is never starved: only that can prove that there is no tiling. Turns are
measured in work and not by the clock, so a seed always gives the same tiling.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from squaredeal.clock import Control
from squaredeal.engines.choosing import budgets
from squaredeal.engines.choosing.chooser import searches
from squaredeal.engines.protocol import Request
from squaredeal.engines.search.engine import CompleteSearch, SearchPlan, Start, Tactics, dive, start_at
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import Rectangle

if TYPE_CHECKING:
    from squaredeal.engines.beam.engine import Hit

_LARGE = 64  # cells
_MOST_PARTS = 8  # that the beam tries
_BEAM_ORDER = "the beam's order"


class NoTiling(Exception):
    """The complete search has ended."""


def suits(puzzle: Puzzle) -> bool:
    """The beam takes only rectangles, and on a small board the search needs no help."""
    return (
        isinstance(board := puzzle.board, Rectangle)
        and not (puzzle.corners or puzzle.repeat)
        and board.size >= _LARGE
        and len(puzzle.pins) < board.size
    )


def _beam_turns(request: Request, rng: np.random.Generator) -> Iterator[tuple[float, int, "Hit | None"]]:
    from squaredeal.engines.beam.engine import attempts  # not before, so that small puzzles start sooner

    for results in zip(*(attempts(part.problem, rng) for part in request.parts[:_MOST_PARTS])):
        yield from ((seconds, part, hit) for part, (seconds, hit) in enumerate(results))


def _start_at(request: Request, part: int, hit: "Hit", only_one: bool) -> Start:
    """A search that begins with the beam's tiling. In the beam's order, its near neighbours come next."""
    if only_one:
        pinned = replace(request.parts[part].problem, domains=tuple(1 << face for face in hit.faces))
        return start_at(searches(replace(request, parts=[Part.of(pinned)])).first, 0, hit.faces)
    try:
        plan = SearchPlan(
            replace(request, method=replace(request.method, order=hit.order)), Tactics(_BEAM_ORDER)
        )
    except OutOfReach:
        plan = searches(request).first
    return start_at(plan, part, hit.faces)


def first_tiling(
    request: Request, control: Control, rng: np.random.Generator, only_one: bool
) -> Start | None:
    """None if a complete search is short enough to do the work. The request must not break symmetry."""
    shortlist = cache(lambda: searches(request))  # on a large board, the beam is often done before this is
    beam, complete, spent, turn = _beam_turns(request, rng), None, 0.0, budgets.FIRST_TURN
    # Any tiling will do if only one is wanted. Otherwise the beam's order could make the rest slow to list.
    light = budgets.effort(budgets.FEW_TO_BEAT, control)
    if not only_one and shortlist().best(light).seconds() < budgets.SEARCHABLE_FOR_LISTING:
        return None
    while request.parts:
        while spent < budgets.BEAM_TURNS * turn:
            control.check()
            seconds, part, hit = next(beam)
            if hit:
                return _start_at(request, part, hit, only_one)
            spent += seconds
        plan = shortlist().best(budgets.effort(budgets.PLANNING_TURNS * turn, control))
        if plan.seconds() < budgets.SEARCHABLE_TURNS * turn:
            return None
        for each in (ranked := shortlist().ranked()[: budgets.DIVERS]):
            control.check()
            if (start := dive(each, budgets.DIVING_TURNS * turn / len(ranked), rng)).fruitful:
                return start
        if complete is None or complete.job.seconds() > budgets.RESTART_GAIN * plan.seconds():
            complete = CompleteSearch(plan)
        if found := complete.go_on(budgets.COMPLETE_TURNS * turn, control.check):
            return found
        if complete.is_finished:
            break
        turn *= budgets.TURN_GROWTH
    raise NoTiling
