"""Draws random tilings with the sampler, where that is far quicker than reaching them by their numbers.

The forecasts here do not depend on the processor or the threads, so a seed gives the same draws everywhere.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np

from squaredeal.engines import costs
from squaredeal.engines.choosing import budgets
from squaredeal.engines.driving.driver import Ledger, drive
from squaredeal.engines.faces import FaceCounter
from squaredeal.engines.sieve.engine import Sampler
from squaredeal.errors import OutOfReach

_WIDE_PROBE = 16_384  # nodes a level. The first probe alone can be out by a factor of ten


def _worthwhile_sampler(counter: FaceCounter, draws: int) -> tuple[Sampler, float] | None:
    """A sampler that should be much the quicker method, and the seconds that it may spend on a first draw."""
    if counter.method.engine != "auto" or len(counter.cases) != 1:
        return None
    search = counter.listings.first
    by_search = search.seconds() + costs.seconds({"listed tiling": search.expected_tilings()})
    if by_search < budgets.QUICK_NUMBERING:
        return None
    with suppress(OutOfReach):
        sampler = Sampler(counter.cases[0], counter.method.memory_bytes)
        by_number = min(sampler.seconds_to_number(), by_search / draws, budgets.LONGEST_SAMPLING)
        if draws * by_number < budgets.QUICK_NUMBERING:
            return None
        search.probe(_WIDE_PROBE)
        tilings = search.expected_tilings()
        if tilings and budgets.POLICY.rough_doubt * sampler.seconds_for_a_draw(tilings) < by_number:
            return sampler, by_number
    return None


def sampled(counter: FaceCounter, draws: int, seed: int) -> Iterator[np.ndarray]:
    """So many independent, uniform tilings, as batches of rows; or none, if they are better drawn by number.

    The forecast may be wrong, and there may be no tiling at all. So the sampler gives up if it has found
    nothing in the time that a numbered draw would take.
    """
    if not (chosen := _worthwhile_sampler(counter, draws)):
        return
    (sampler, patience), control, found, spent = chosen, counter.control, 0, 0.0
    for first in count(0, sampler.batches_at_once):
        units = [sampler.unit(seed, first + n) for n in range(sampler.batches_at_once)]
        task = control.portion(found / draws, found / draws)
        for _, ready in drive(sampler, Ledger.fresh(units), task, "Drawing", ordered=True):
            for _, rows in ready:
                yield rows[: draws - found]
                if (found := found + len(rows)) >= draws:
                    return
        spent += sum(unit.size for unit in units)
        if not found and spent > patience:
            return
