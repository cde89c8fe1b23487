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

    parts: Sequence[Part]  # They are propagated, and their symmetries keep the pin's cell in its place.
    pin: Pin


@dataclass(frozen=True)
class Request:
    parts: Sequence[Part]  # already propagated
    method: Method
    listing: bool = False  # find the tilings, and do not only count them
    asked: Cell | None = None  # count the tilings by the face in this cell
    classes: Classes | None = None
    # This makes a form of the request with more symmetry, if loosening a pin gives one.
    loosened: Callable[[], Loosened | None] = lambda: None


class Policy(NamedTuple):
    """How long an engine may plan, and how far it trusts its forecasts. `choosing.budgets` sets these."""

    planning_share: float  # of the best forecast so far, that may be spent on finding a better plan
    longest_probing: float  # seconds, for the search's probes
    longest_refining: float  # seconds, for the sieve's orders of contraction
    long_shot_share: float  # of the planning time, for what seldom wins
    probe_doubt: float  # a probe of width w may be out by a factor of 1 + probe_doubt / w
    rough_doubt: float  # the factor within which a guess, or a search's forecast, usually lies


class Guess(NamedTuple):
    """What an engine expects a request to cost, before it has planned. Both are seconds."""

    planning: float
    running: float


class Attempt(NamedTuple):
    """One method that was tried or considered."""

    engine: str
    strategy: str | None
    forecast: float | None  # in seconds on the reference core; None if it was never planned
    seconds: float  # that were really spent on it
    reason: str | None  # why it lost or declined


def _forget(_: Attempt) -> None:
    pass


class Effort(NamedTuple):
    """How hard to plan."""

    policy: Policy
    # Planning may take only a small share of this time, or of the best forecast so far.
    time_to_beat: float = math.inf
    threads: int = 1
    hurry: Callable[[], bool] = never  # once this is true, the engine returns the best plan so far
    record: Callable[[Attempt], None] = _forget  # an engine with several strategies reports each one to this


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


BATCH_CELLS = 2_000_000  # a slice of a listing returns tilings with about so many cells in all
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

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        """Work on a unit for about this long, or until it is pre-empted to share what is left.

        It has no effect but its result, so it may be run twice.
        """


class Job(Runnable, Protocol):
    def recipe(self) -> Stored:
        """The `engine` and the `strategy`, if any, with other choices that resuming should keep."""

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        """The tilings by the asked cell's FaceId, or all under one key, given the sums of all the units."""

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


class Lister(Job, Protocol):
    """A job that can list tilings. Each row that a unit finds stands for its images under the unit's part."""

    batch_cells: int

    @property
    def parts(self) -> Sequence[Part]: ...


class Engine(Protocol):
    def guess(self, request: Request) -> Guess:
        """A quick figure, which errs low. Raises OutOfReach, with the reason, if the engine cannot serve."""

    def plan(self, request: Request, effort: Effort) -> Plan:
        """Plan a job. Raises OutOfReach, with the reason, for a request that the engine cannot take."""

    def restore(self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort) -> tuple[Job, list[Unit]]:
        """A job and its pending units, from what `Job.store` gave in this or any earlier release."""
