"""Plans a listing: which search, and where in it to start."""

from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from squaredeal.engines.protocol import Effort, Job, Unit
from squaredeal.engines.search.job import SearchJob
from squaredeal.engines.search.shortlist import Shortlist
from squaredeal.engines.search.starts import Start, dive, with_restarts
from squaredeal.errors import TimeLimitReached
from squaredeal.model.puzzle import Puzzle
from squaredeal.options import Method
from squaredeal.planning import requests
from squaredeal.planning.chooser import choose
from squaredeal.planning.first import LARGE, NoTiling, first_tiling
from squaredeal.run.control import Control
from squaredeal.run.driver import finish

_FEW = 1000  # tilings: any fruitful start gives so many at once
_ENDLESS = 1e11  # tilings: nobody lists them all, so the rate matters and the whole tree does not
_AT_ONCE = 0.003  # seconds for a whole search, which needs no better plan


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


def plan_listing(
    puzzle: Puzzle, method: Method, control: Control, wanted: Wanted
) -> tuple[SearchJob, list[Unit]]:
    """A job that lists the tilings, and its units in the order to run them."""
    rng, (limit, up_to, *_, every) = random_source(wanted.seed), wanted
    few = limit is not None and limit <= _FEW
    is_open_ended = few or not (limit or every)
    if (
        puzzle.board.size >= LARGE
        and method.strategy == "auto"
        and (limit == 1 or (up_to == "none" and is_open_ended))
    ):
        request = requests.for_tilings(
            puzzle, replace(method, without=method.without | {"symmetry"}), listing=True
        )
        try:
            if first := first_tiling(request, control, rng, only_one=limit == 1):
                return first.job, first.units()
        except NoTiling:
            return Shortlist(replace(request, parts=[])).first(), []
    # First try without symmetry, with which the first few tilings would be copies of one another.
    plainly = replace(method, without=method.without | {"symmetry"}) if up_to == "none" else method
    shortlist = Shortlist(requests.for_classes(puzzle, plainly, up_to, listing=True))
    start = dive(shortlist.first(), 0.002, rng)
    plentiful = start.fruitful and start.job.expected_tilings() > _ENDLESS
    suffices = (start.fruitful and limit == 1) or (plentiful and is_open_ended)
    if suffices or start.job.seconds() < _AT_ONCE:
        return start.job, start.units()

    if plainly != method:
        shortlist = Shortlist(requests.for_classes(puzzle, method, up_to, listing=True))
    if plentiful:
        quickest = shortlist.best(Effort(0.15, hurry=control.must_hurry))
        better = with_restarts([quickest], 0.05, control.must_hurry, rng)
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
        return with_restarts(ranked[: 4 if any_will_do else 1], seconds, control.must_hurry, rng)

    if few:
        seconds = shortlist.best(Effort(1, hurry=control.must_hurry)).seconds()
        if (start := restart(min(seconds / 10, 0.1))).fruitful:
            return start
    seconds = shortlist.best(Effort(hurry=control.must_hurry)).seconds()
    patience = min(seconds / (10 if few else 100), 20)
    if shortlist.request.method.strategy != "auto" or patience < 0.02:
        return restart(patience)
    # Whether counting is quicker varies with the processor. So the dives are the same either way, and a
    # listing starts at the same place on every machine.
    if (start := restart(min(patience, 0.2))).fruitful:
        return start
    counting = choose(requests.for_tilings(puzzle, Method()), control, min(seconds, 1))
    if counting.seconds() < min(seconds / 2, 4 * patience) and _has_no_tiling(counting, control):
        return None
    if (start := restart(patience)).fruitful:
        return start
    return (
        None
        if 4 * patience <= counting.seconds() < seconds / 2 and _has_no_tiling(counting, control)
        else start
    )


def _has_no_tiling(counting: Job, control: Control) -> bool:
    with suppress(TimeLimitReached):  # the search meets the limit next, once a checkpoint can hold it
        return not finish(counting, control.aside(), "Checking that there is a tiling").total()
    return False
