"""Finds a cheap, exact way to evaluate one network's terms."""

import math
from contextlib import suppress

from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort
from squaredeal.engines.sieve.arithmetic import Arithmetic
from squaredeal.engines.sieve.network import Network
from squaredeal.engines.sieve.ordering import Plan, Planner
from squaredeal.engines.sieve.schedule import Leaves, Schedule
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import OutOfReach
from squaredeal.model.board import Cell

MOST_ENTRIES = 600_000  # in one tensor
_SHARE = 0.06  # of the best predicted time, that refining the plan may cost
_LONGEST = 1.5  # seconds of refining
_MOST_REFINED_CELLS = 48
_PLAN_REGIONS = 40  # trying a plan costs about as much as planning this many regions


def _middle_cell(network: Network) -> Cell | None:
    """Only a cell at the very centre leaves two sides that can be alike."""
    board = network.problem.board
    cell = board.cell_at.get((board.rows // 2, board.cols // 2))
    return (
        cell
        if board.rows % 2 and board.cols % 2 and cell in network.sides and len(network.cells) > 4
        else None
    )


class _Contest:
    def __init__(self, network: Network, terms: Terms, by_face: bool) -> None:
        self.leaves, self.terms, self.by_face = Leaves(network, terms.kinds), terms, by_face
        self.best: Arithmetic | None = None
        self.operations = math.inf

    def enter(self, *plans: Plan) -> None:
        """Proving a schedule exact is the slow part, so only those that could still win get that far."""
        schedules = [Schedule(self.leaves, plan, self.by_face) for plan in plans]
        for schedule in sorted(schedules, key=lambda schedule: schedule.operations):
            if schedule.operations < self.operations and schedule.largest <= MOST_ENTRIES:
                with suppress(OutOfReach):
                    if (arithmetic := Arithmetic(schedule, self.terms)).operations < self.operations:
                        self.best, self.operations = arithmetic, arithmetic.operations

    def seconds(self) -> float:
        return costs.seconds(costs.vector_steps(self.operations * self.terms.total / self.terms.symmetries))


def plan_arithmetic(network: Network, terms: Terms, asked: Cell | None, effort: Effort) -> Arithmetic:
    planner = Planner(network, asked)
    widest_cell = max(map(network.size, network.legs_of.values()), default=1)
    if max(planner.narrowest, widest_cell) > MOST_ENTRIES:
        raise OutOfReach(
            f"too many colours for so wide a board: a tensor would pass {MOST_ENTRIES:,} entries"
        )
    contest = _Contest(network, terms, asked is not None)
    contest.enter(*planner.sweeps())
    if contest.best is None:
        raise OutOfReach("its tensors are too large for exact arithmetic")
    if not 4 <= len(network.cells) <= _MOST_REFINED_CELLS:
        return contest.best

    planners, largest = [planner], float(planner.narrowest)
    if asked is not None:
        largest = Planner(network, None).narrowest * math.sqrt(network.size(network.legs_of[asked]))
    elif (middle := _middle_cell(network)) is not None:
        planners.insert(0, Planner(network, middle))
    turns, tried = [each.refinements(min(largest, MOST_ENTRIES)) for each in planners], 0
    while turns and not effort.hurry():
        spent = costs.seconds(
            {"sieve region": _PLAN_REGIONS * (tried + 1) + sum(p.regions_planned for p in planners)}
        )
        if spent > min(_SHARE * min(contest.seconds(), effort.time_to_beat), _LONGEST):
            break
        cuts = turns.pop(0)
        for plan in cuts:
            contest.enter(*filter(None, [plan]))
            turns.append(cuts)
            tried += 1
            break
    return contest.best
