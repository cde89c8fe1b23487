"""What an engine hands to the runner: a job, cut into units that can run anywhere and in any order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np

Path = tuple[int, ...]


class Unit(NamedTuple):
    """The stretch of one part's work from `start` up to, but not including, `stop`.

    For the search these are paths down the tree, in dictionary order; for the sieve, a term's number.
    """

    part: int
    start: Path
    stop: Path
    size: float  # estimated seconds on a reference core


class Outcome(NamedTuple):
    sums: dict[int, int]  # to be added up, key by key, over all units
    size: float  # of the work done, on the scale of Unit.size
    rest: list[Unit]  # what the unit left undone, in order
    nodes: Sequence[int] = ()  # by depth
    found: np.ndarray | None = None  # tilings as rows of face numbers, from a job that lists


def never() -> bool:
    return False


class Job(Protocol):
    """Pickling a job must give one with the same fingerprint, which is how it reaches a cluster."""

    def recipe(self) -> dict[str, Any]:
        """Plain data for the choices that were made in building it."""

    def units(self) -> list[Unit]:
        """All the work, in order."""

    def run(self, unit: Unit, seconds: float, recalled: Callable[[], bool] = never) -> Outcome:
        """Work on a unit for about this long, or until `recalled` to share what is left.

        It has no effect but its result, so it may be run twice.
        """

    def fingerprint(self) -> str:
        """A digest of everything that gives units and sums their meaning."""
