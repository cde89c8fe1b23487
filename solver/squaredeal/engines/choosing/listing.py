"""Plans a listing: which search, and where in it to start."""

import math
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from squaredeal.clock import Control
from squaredeal.engines.choosing import budgets, first, requests
from squaredeal.engines.choosing.chooser import choose, searches
from squaredeal.engines.choosing.first import NoTiling
from squaredeal.engines.driving.driver import finish
from squaredeal.engines.protocol import Plan, Unit
from squaredeal.engines.search.engine import SearchPlan, Shortlist, Start, dive
from squaredeal.errors import TimeLimitReached
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle

_FEW = 1000  # tilings: any fruitful start gives so many at once
_ENDLESS = 1e11  # tilings: nobody lists them all, so the rate matters and the whole tree does not


def random_source(seed: int | None) -> np.random.Generator:
    """Any integer is a seed. None draws a fresh one."""
    return np.random.default_rng(None if seed is None else list(sha256(hex(seed).encode()).digest()))


class Wanted(NamedTuple):
    """Which tilings to list."""

    limit: int | None = None
    up_to: str = "none"
    seed: int = 0
    symmetric: bool = False  # only those that some symmetry at the level `up_to` leaves as they are
    every: bool = False  # with no limit: the caller means to take them all, rather than stop when it likes


def _with_restarts(
    plans: list[SearchPlan], seconds: float, control: Control, rng: np.random.Generator
) -> Start:
    """Dive into each plan in turn, for longer and longer, for about so many seconds in all.

    A plain search can lose itself for ever in a subtree with no tiling: its times have heavy tails (Gomes,
    Selman and Kautz, 1998). If no dive finds a tiling, the start is one of the first plan's.
    """
    trial = budgets.SHORTEST_DIVE
    while True:
        for plan in plans:
            start = dive(plan, trial, rng)
            seconds -= 2 * trial  # its probe costs as much as its walk
            if start.fruitful or (plan is plans[0] and (seconds < 0 or control.must_hurry())):
                return start
        trial = min(budgets.DIVE_GROWTH * trial, budgets.LONGEST_DIVE)


def from_a_dive(plan: SearchPlan, rng: np.random.Generator) -> Start:
    return dive(plan, budgets.FIRST_DIVE, rng)


def plan_listing(
    puzzle: Puzzle, method: Method, control: Control, wanted: Wanted
) -> tuple[SearchPlan, list[Unit]]:
    """A plan that lists the tilings, and its units in the order to run them."""
    rng, (limit, up_to, *_, every) = random_source(wanted.seed), wanted
    few = limit is not None and limit <= _FEW
    is_open_ended = few or not (limit or every)
    without_symmetry = replace(method, without=method.without | {"symmetry"})
    any_will_do = limit == 1 or (up_to == "none" and is_open_ended)
    if first.suits(puzzle) and method.strategy == "auto" and any_will_do:
        request = requests.for_tilings(puzzle, without_symmetry, listing=True)
        try:
            if found := first.first_tiling(request, control, rng, only_one=limit == 1):
                return found.job, found.units()
        except NoTiling:
            return searches(replace(request, parts=[])).first, []

    # First try without symmetry, with which the first few tilings would be copies of one another.
    plainly = without_symmetry if up_to == "none" else method
    shortlist = searches(requests.for_classes(puzzle, plainly, up_to, listing=True))
    start = from_a_dive(shortlist.first, rng)
    plentiful = start.fruitful and start.job.expected_tilings() > _ENDLESS
    suffices = (start.fruitful and limit == 1) or (plentiful and is_open_ended)
    if suffices or start.job.seconds() < budgets.LISTED_AT_ONCE:
        return start.job, start.units()
    if plainly != method:
        shortlist = searches(requests.for_classes(puzzle, method, up_to, listing=True))
    if plentiful:
        quickest = shortlist.best(budgets.effort(budgets.PLENTIFUL_TO_BEAT, control))
        better = _with_restarts([quickest], budgets.PLENTIFUL_DIVES, control, rng)
        start = better if better.fruitful else start
    elif found := _harder_start(puzzle, shortlist, control, rng, few):
        start = found
    else:
        return start.job, []
    return start.job, start.units()


def _harder_start(
    puzzle: Puzzle, shortlist: Shortlist, control: Control, rng: np.random.Generator, few: bool
) -> Start | None:
    """None if counting shows, sooner than listing could, that there is nothing to find."""

    def restart(seconds: float) -> Start:
        ranked = shortlist.ranked()
        any_will_do = few or ranked[0].expected_tilings() > _ENDLESS
        return _with_restarts(ranked[: budgets.DIVERS if any_will_do else 1], seconds, control, rng)

    share = budgets.FEW_DIVES_SHARE if few else budgets.ALL_DIVES_SHARE
    if few:
        seconds = shortlist.best(budgets.effort(budgets.FEW_TO_BEAT, control)).seconds()
        if (start := restart(min(share * seconds, budgets.EARLY_DIVES))).fruitful:
            return start
    seconds = shortlist.best(budgets.effort(control=control)).seconds()
    dives = min(share * seconds, budgets.LONGEST_DIVES)
    if shortlist.request.method.strategy != "auto" or dives < budgets.WORTH_COUNTING:
        return restart(dives)
    # Whether counting is quicker varies with the processor. So the dives are the same either way, and a
    # listing starts at the same place on every machine.
    if (start := restart(min(dives, budgets.SHORT_DIVES))).fruitful:
        return start
    counting = choose(requests.for_tilings(puzzle, Method()), control, min(seconds, budgets.FEW_TO_BEAT))
    is_worthwhile = counting.seconds() < budgets.COUNT_SHARE * seconds
    goes_first = counting.seconds() < budgets.COUNT_FIRST_RATIO * dives
    if is_worthwhile and goes_first and _has_no_tiling(counting, control):
        return None
    if (start := restart(dives)).fruitful:
        return start
    return None if is_worthwhile and not goes_first and _has_no_tiling(counting, control) else start


def _has_no_tiling(counting: Plan, control: Control) -> bool:
    # At a time limit the search takes over, since its work, unlike this, is kept by a checkpoint.
    with suppress(TimeLimitReached), control.within(math.inf) as side:
        return not finish(counting, side, "Checking that there is a tiling").total()
    return False
