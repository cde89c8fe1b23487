"""The search by one named strategy, with no planning, as `bench` studies it."""

from dataclasses import replace

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.listing import searches
from squaredeal.engines.search.engine import SearchJob, Tactics, job_for
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle


def search_to_measure(
    puzzle: Puzzle, method: Method, control: Control, first: bool, strips: bool
) -> SearchJob:
    """The search that `bench` is to measure.

    With the strategy `auto`, it is the search's own choice, which uses `strips` only if they pay.
    """
    if not strips:
        method = replace(method, without=method.without | {"strips"})
    request = requests.for_tilings(puzzle, method, listing=first)
    if method.strategy == "auto":
        return searches(request).best(budgets.effort(control=control))
    return job_for(request, Tactics(method.strategy, strips=strips))
