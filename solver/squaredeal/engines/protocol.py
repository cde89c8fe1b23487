"""What every engine offers.

An engine turns a request into a plan: a job, and a forecast of its cost. A job is cut into units, which can
run anywhere and in any order.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from squaredeal.model.group import Group
from squaredeal.model.parts import Part
from squaredeal.model.problem import FaceId
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import Cell, Symmetry
from squaredeal.options import Method

Path = tuple[int, ...]
Stored = dict[str, Any]  # plain data, fit for JSON


class Classes(NamedTuple):
    """A request for the lex-leader of each class only."""

    symmetries: Sequence[Symmetry] = ()  # that must not make a tiling less; if none, its part's own group
    whole_group: Group | None = None  # given if `symmetries` are only some of it


class Pin(NamedTuple):
    cell: Cell
    face: FaceId


class Loosened(NamedTuple):
    """The same puzzle, with one pinned face replaced by any of its images under the symmetries it spoilt."""

    parts: Sequence[Part]  # already narrowed. Their groups keep the pin's cell in its place
    pin: Pin


@dataclass(frozen=True)
class Request:
    parts: Sequence[Part]  # already narrowed
    method: Method
    listing: bool = False  # find the tilings, and do not only count them
    asked: Cell | None = None  # count the tilings by the face in this cell
    classes: Classes | None = None
    loosened: Callable[[], Loosened | None] = lambda: None  # another way to the same counts, if there is one


def never() -> bool:
    return False


class Policy(NamedTuple):
    """How long an engine may plan, and how far it trusts its forecasts. `planning.budgets` sets these."""

    probing_share: float  # of the best forecast so far, that the search may spend on probes
    usual_probing: float  # seconds, beyond which it spends only `long_probing_share` of the forecast
    long_probing_share: float
    longest_probing: float  # seconds
    long_shot_share: float  # of the probing time, within which a strategy that seldom wins is still tried
    rehearsal_share: float  # of the probing time that is left, for a trial run of a memo strategy
    hopeless_ratio: float  # a strategy whose forecast is so many times the best one is dropped
    probe_doubt: float  # a probe of width w may be out by a factor of 1 + probe_doubt / w
    strips_share: float  # of the probing time, that building strips may take besides
    unused_strips_share: float  # the same, if only the forecast is wanted
    most_strips_gain: float  # a probe of strips that promises more has just died out early
    refining_share: float  # of the best forecast so far, that the sieve may spend on its order of products
    longest_refining: float  # seconds
    underdog_share: float  # of the favourite's forecast, that a less promising way is planned to beat


class Effort(NamedTuple):
    """How hard to plan."""

    policy: Policy
    time_to_beat: float = math.inf  # planning stays cheap beside this, and beside the best plan so far
    threads: int = 1
    hurry: Callable[[], bool] = never  # if so, take the best plan so far
    will_run: bool = True  # or else only the forecast is wanted


class Unit(NamedTuple):
    """The stretch of one part's work from `start` up to, but not including, `stop`.

    For the search these are paths down the tree, in dictionary order; for the sieve, a term's number.
    """

    part: int
    start: Path
    stop: Path
    size: float  # estimated seconds on a reference core
    state: bytes = (
        b""  # what the transfer matrix has counted so far, since it cannot start part way without it
    )


class Outcome(NamedTuple):
    sums: dict[int, int]  # to be added up, key by key, over all units
    size: float  # of the work done, on the scale of Unit.size
    rest: list[Unit]  # what the unit left undone, in order
    nodes: Sequence[int] = ()  # by depth
    found: np.ndarray | None = None  # from a job that lists: a row of FaceIds for each tiling


OUTPUTS = 1 << 16  # a sum's key is its part times this, plus the asked cell's face or 0


def by_asked_face(parts: Sequence[Part], asked: Cell | None, sums: Mapping[int, int]) -> Counter[int]:
    """`Job.counts`, for an engine whose sums are its parts' own tilings."""
    counts: Counter[int] = Counter()
    for key, total in sums.items():
        part, face = parts[key // OUTPUTS], key % OUTPUTS
        for symmetry in part.images:
            counts[0 if asked is None else part.problem.catalogue.images(symmetry, asked)[face]] += total
    return +counts


class Runnable(Protocol):
    """All that the driver needs of a job."""

    def run(self, unit: Unit, seconds: float, recalled: Callable[[], bool] = never) -> Outcome:
        """Work on a unit for about this long, or until `recalled` to share what is left.

        It has no effect but its result, so it may be run twice.
        """


class Job(Runnable, Protocol):
    def recipe(self) -> Stored:
        """The `engine` and the `strategy`, if any, with other choices that resuming should keep."""

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        """From the sums of all units: the tilings by the asked cell's FaceId, or all under one key."""

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        """The work itself, in terms that do not depend on how this release would plan it.

        Given None, it keeps every part under its present number, for a worker that will be sent units.
        """


class Plan(Job, Protocol):
    """A job that has not begun. Asking these questions changes nothing in it."""

    def seconds(self) -> float:
        """The forecast: the predicted time on one reference core."""

    def units(self) -> list[Unit]:
        """All the work, in order."""


class Engine(Protocol):
    def optimistic_seconds(self, request: Request) -> float:
        """A quick figure that no job for this request should beat. Infinite if the engine cannot serve it."""

    def plan(self, request: Request, effort: Effort) -> Plan:
        """Raises OutOfReach, with the reason, for a request that it cannot take."""

    def restore(self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort) -> tuple[Job, list[Unit]]:
        """A job and its pending units, from what `Job.store` gave in this or any earlier release."""
