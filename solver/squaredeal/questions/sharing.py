"""A count in units, for workers that share no memory with each other: those of a browser.

Whoever deals out the units only passes text about. Every sum is made here, in whole numbers of any size.
"""

import base64
import functools
import pickle
from collections import Counter
from typing import Any, NamedTuple

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets
from squaredeal.engines.choosing.chooser import choose_for_count
from squaredeal.engines.driving.driver import finish
from squaredeal.engines.driving.serialising import deserialised, serialised
from squaredeal.engines.protocol import Job, Unit
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle

_WORTH_SHARING = 0.5  # seconds of forecast. A shorter count would end before other workers had planned it
_WITH_LARGE_TABLES = ("meet", "transfer")  # engines in which each worker builds large tables of its own


class Shared(NamedTuple):
    job: str  # serialised
    units: list[dict[str, Any]]  # each has its `text`, and its `size` in seconds
    needs_tables: bool


def _packed(value: object) -> str:
    return base64.b64encode(pickle.dumps(value)).decode()


def _unpacked(text: str) -> Any:
    """The value that `_packed` wrote. The text must come from one of the same page's workers."""
    return pickle.loads(base64.b64decode(text))


def _dealt(units: list[Unit]) -> list[dict[str, Any]]:
    return [{"text": _packed(unit), "size": unit.size} for unit in units]


@functools.lru_cache(maxsize=1)  # a phone has no room for the tables of two
def _kept_job(job_data: str) -> Job:
    return deserialised(_unpacked(job_data))


def begin(puzzle: Puzzle, control: Control) -> int | Shared:
    """The count, if it is quick; or else its units."""
    with control.active():
        plan = choose_for_count(puzzle, Method(), control).plan
        if plan.seconds() < _WORTH_SHARING:
            return finish(plan, control).total()
    job_data = serialised(plan, puzzle, None, budgets.effort())
    return Shared(_packed(job_data), _dealt(plan.units()), plan.recipe()["engine"] in _WITH_LARGE_TABLES)


def work(job_data: str, unit: str, seconds: float) -> dict[str, Any]:
    """The `sums` of one slice of a unit, the `size` of the work done, and the units that are its `rest`."""
    outcome = _kept_job(job_data).run(_unpacked(unit), seconds)
    return {"sums": _packed(outcome.sums), "size": outcome.size, "rest": _dealt(outcome.rest)}


def total(job_data: str, sums: list[str]) -> int:
    """The count, from the sums of every slice."""
    added: Counter[int] = Counter()
    for each in sums:
        added.update(_unpacked(each))
    return _kept_job(job_data).counts(added).total()
