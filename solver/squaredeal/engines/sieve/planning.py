"""Finds a cheap, exact way to evaluate one network's terms."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Generic, Protocol, TypeVar

from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort
from squaredeal.engines.sieve.leaves import Leaves
from squaredeal.engines.sieve.network import Network
from squaredeal.engines.sieve.ordering import LastProduct, Planner
from squaredeal.engines.sieve.readout import Question, Readout
from squaredeal.engines.sieve.schedule import Schedule
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.problem import Kind
from squaredeal.puzzle.tiles import bitset, members

MOST_ENTRIES = 600_000  # in one tensor
_MOST_REFINED_CELLS = 48
_PLAN_REGIONS = 40  # trying a plan costs about as much as planning this many regions
_TOTAL = Question((), {0: [()]})


def _total_round_the_middle(network: Network) -> Question | None:
    """The total, with the centre cell left out of the contraction.

    The two halves round it can then share tensors.
    """
    places = network.problem.board.coordinates
    middle = tuple((min(axis) + max(axis)) / 2 for axis in zip(*places))
    cell = next((cell for cell in network.cells if places[cell] == middle), None)
    if cell is None or len(network.cells) <= 4:
        return None
    return Question((cell,), {0: [(face,) for face in members(network.problem.domains[cell])]})


class Priced(Protocol):
    """A schedule in one kind of arithmetic."""

    schedule: Schedule

    @property
    def operations(self) -> float:
        """What a vector of terms costs, in multiply-adds."""


Way = TypeVar("Way", bound=Priced)


class _Contest(Generic[Way]):
    def __init__(self, leaves: Leaves, terms: Terms, priced: Callable[[Schedule, Terms], Way]) -> None:
        self.leaves, self.terms, self.priced = leaves, terms, priced
        self.best: Way | None = None
        self.operations = math.inf

    def enter(self, readout: Readout, plans: Iterable[LastProduct]) -> None:
        """Proving a schedule exact is the slow part, so only those that could still win get that far."""
        schedules = [Schedule.of(self.leaves, plan, readout) for plan in plans]
        for schedule in sorted(schedules, key=lambda schedule: schedule.operations):
            saving = 0 if self.best is None else max(0, self.best.schedule.operations - self.operations)
            if schedule.operations - saving < self.operations and schedule.largest <= MOST_ENTRIES:
                with suppress(OutOfReach):
                    if (arithmetic := self.priced(schedule, self.terms)).operations < self.operations:
                        self.best, self.operations = arithmetic, arithmetic.operations

    def seconds(self) -> float:
        return costs.seconds(costs.vector_steps(self.operations * self.terms.evaluated))


def plan_schedule(
    network: Network,
    terms: Terms,
    placed: Kind | None,
    question: Question | None,
    effort: Effort,
    priced: Callable[[Schedule, Terms], Way],
) -> Way:
    """The cheapest exact way found to answer the question or, without one, to weigh all the boards."""
    planner = Planner(network, (question or _TOTAL).left_out)
    widest_cell = max(map(network.size, network.legs_of.values()), default=1)
    if max(planner.narrowest, widest_cell) > MOST_ENTRIES:
        raise OutOfReach(
            f"too many colours for so wide a board: a tensor would pass {MOST_ENTRIES:,} entries"
        )
    leaves = Leaves(network, terms.kinds, placed)
    contest = _Contest(leaves, terms, priced)
    readouts = {planner: Readout(leaves, question or _TOTAL)}
    contest.enter(readouts[planner], planner.first_plans())
    if contest.best is None:
        raise OutOfReach("its tensors are too large for exact arithmetic")
    if not 4 <= len(network.cells) <= _MOST_REFINED_CELLS:
        return contest.best

    largest = float(planner.narrowest)
    if question is not None:
        # The legs of the cells left out may be shared evenly between the two sides.
        outer = network.size(planner.legs(bitset(question.left_out)))
        largest = Planner(network, ()).narrowest * math.sqrt(outer)
    elif middle := _total_round_the_middle(network):
        readouts = {Planner(network, middle.left_out): Readout(leaves, middle), **readouts}
    turns = deque(
        (readout, each.refinements(min(largest, MOST_ENTRIES))) for each, readout in readouts.items()
    )
    tried = 0
    while turns and not effort.hurry():
        spent = costs.seconds(
            {"sieve region": _PLAN_REGIONS * (tried + 1) + sum(each.regions_planned for each in readouts)}
        )
        forecast = min(contest.seconds(), effort.time_to_beat)
        if spent > min(effort.policy.planning_share / 2 * forecast, effort.policy.longest_refining):
            break
        readout, cuts = turns.popleft()
        for plan in islice(cuts, 1):
            contest.enter(readout, filter(None, [plan]))
            turns.append((readout, cuts))
            tried += 1
    return contest.best
