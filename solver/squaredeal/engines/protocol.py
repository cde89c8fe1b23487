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

from squaredeal.clock import never
from squaredeal.options import Method
from squaredeal.puzzle.group import Group
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import FaceId
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell, Symmetry

Path = tuple[int, ...]
Stored = dict[str, Any]  # plain data, fit for JSON


class Classes(NamedTuple):
    """A request for the lex-leader of each class only."""

    # A lex-leader is no greater than its image under any of these. With none, each part's own group is used.
    symmetries: Sequence[Symmetry] = ()
    # If `symmetries` are only part of the group, each tiling must also be tested against this whole one.
    whole_group: Group | None = None


class Pin(NamedTuple):
    cell: Cell
    face: FaceId


class Loosened(NamedTuple):
    """The same puzzle, except that one pinned cell may hold any face in the orbit of its pin.

    That restores the symmetries that the pin broke.
    """

    parts: Sequence[Part]  # They are already narrowed, and their symmetries keep the pin's cell in its place.
    pin: Pin


@dataclass(frozen=True)
class Request:
    parts: Sequence[Part]  # already narrowed
    method: Method
    listing: bool = False  # find the tilings, and do not only count them
    asked: Cell | None = None  # count the tilings by the face in this cell
    classes: Classes | None = None
    # This makes a form of the request with more symmetry, if loosening a pin gives one.
    loosened: Callable[[], Loosened | None] = lambda: None


class Policy(NamedTuple):
    """How long an engine may plan, and how far it trusts its forecasts. `choosing.budgets` sets these."""

    probing_share: float  # the search may spend this share of its best forecast on probes
    # Past so many seconds of probes, it spends only `long_probing_share` of the forecast on more.
    usual_probing: float
    long_probing_share: float
    longest_probing: float  # seconds
    # A strategy that seldom wins is tried only within this first share of the probing time.
    long_shot_share: float
    # A trial run of a memo strategy may take this share of the probing time that is left.
    rehearsal_share: float
    hopeless_ratio: float  # a strategy whose forecast is so many times the best one is dropped
    probe_doubt: float  # a probe of width w may be out by a factor of 1 + probe_doubt / w
    strips_share: float  # building strips may add this share to the probing time
    unused_strips_share: float  # the same, if only the forecast is wanted
    # Strips are never forecast to be more than so many times quicker. A probe that says so has merely hit
    # dead ends early.
    most_strips_gain: float
    # The sieve may spend this share of its best forecast on finding a better order of contraction.
    refining_share: float
    longest_refining: float  # seconds
    # A second, less promising plan is made as if the time to beat were this share of the first plan's
    # forecast, so it gets less effort.
    underdog_share: float


class Effort(NamedTuple):
    """How hard to plan."""

    policy: Policy
    # Planning may take only a small share of this time, or of the best forecast so far.
    time_to_beat: float = math.inf
    threads: int = 1
    hurry: Callable[[], bool] = never  # once this is true, the engine returns the best plan so far
    will_run: bool = True  # false if only the forecast is wanted


class Unit(NamedTuple):
    """A piece of one part's work, which can run by itself.

    For most engines it runs from `start` up to, but not including, `stop`. Those are paths down the search's
    tree, numbers of the sieve's terms, or numbers of the colourings of meet's middle cut.
    """

    part: int
    start: Path
    stop: Path
    size: float  # estimated seconds on a reference core
    # The transfer matrix keeps here what it has counted so far, since it cannot start part way without it.
    state: bytes = b""


class Outcome(NamedTuple):
    sums: dict[int, int]  # to be added up, key by key, over all units
    size: float  # how much work was done, on the scale of Unit.size
    rest: list[Unit]  # what the unit left undone, in order
    nodes: Sequence[int] = ()  # by depth
    found: np.ndarray | None = None  # from a job that lists: a row of FaceIds for each tiling


OUTPUTS = 1 << 16  # a sum's key is its part times this, plus the asked cell's face or 0


def by_asked_face(parts: Sequence[Part], asked: Cell | None, sums: Mapping[int, int]) -> Counter[int]:
    """`Job.counts` for an engine that counts each part's own tilings. Each image of the part has as many."""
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
