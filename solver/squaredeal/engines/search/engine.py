"""The search behind the engine protocol. Code outside the engines uses only the names in `__all__`."""

import math
from dataclasses import replace

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort, Request, Stored, Unit
from squaredeal.engines.search import cuts
from squaredeal.engines.search.job import SearchJob, Tactics, strategy_for
from squaredeal.engines.search.leaders import Symmetries, only_leaders
from squaredeal.engines.search.memo.tree import log_states
from squaredeal.engines.search.orders.simple import rows
from squaredeal.engines.search.plan import SearchPlan
from squaredeal.engines.search.shortlist import Shortlist
from squaredeal.engines.search.starts import CompleteSearch, Start, dive, start_at
from squaredeal.engines.search.storing import OrderedPart, StoredUnit, restored_search
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.engines.search.stretch import END, START
from squaredeal.options import Method
from squaredeal.puzzle import odds
from squaredeal.puzzle.narrowing import narrowed
from squaredeal.puzzle.parts import Part, fixed_problem
from squaredeal.puzzle.puzzle import Puzzle

__all__ = [
    "STRATEGIES", "CompleteSearch", "SearchEngine", "SearchJob", "SearchPlan", "Shortlist", "Start",
    "Symmetries", "Tactics", "dive", "only_leaders", "start_at",
]  # fmt: skip

_PLENTY = 1e11  # tilings. With fewer, the guess at their number is too rough to rule the search out


def _optimistic_seconds(part: Part) -> float:
    """A lower bound on the time.

    The search must visit each tiling or, with a memo, most of the states on its widest level.
    """
    problem = part.problem
    if (
        problem.fixed_by
        or problem.is_settled
        or (log_tilings := odds.log_tilings(problem)) < math.log(_PLENTY)
    ):
        return 0
    visiting = math.exp(min(log_tilings, 600)) / len(part.group) * costs.SECONDS["batch node"] / 10
    remembering = (
        math.exp(min(log_states(problem, rows(problem)).max(), 600)) * costs.SECONDS["memo node"] / 2
    )
    return min(visiting, remembering)


def _as_sub_problems(whole: OrderedPart, unit: StoredUnit) -> list[OrderedPart]:
    pieces = []
    for allowed in cuts.sub_problems(unit.start, unit.stop):
        clock.heed()
        problem = whole.part.problem.restricted(allowed)
        if all(problem.domains) and problem.fixed_by:
            problem = fixed_problem(problem, problem.fixed_by)
        if all(problem.domains) and (smaller := narrowed(problem)):
            pieces.append(OrderedPart(replace(whole.part, problem=smaller), whole.order))
    return pieces


class SearchEngine:
    def optimistic_seconds(self, request: Request) -> float:
        trees = sum(
            1 if request.asked is None else part.problem.domains[request.asked].bit_count() / len(part.group)
            for part in request.parts
            if not part.problem.is_settled
        )
        cells = request.parts[0].problem.board.size if request.parts else 0
        return costs.seconds({"tree cell": trees * cells}) + sum(map(_optimistic_seconds, request.parts))

    def plan(self, request: Request, effort: Effort) -> SearchPlan:
        return Shortlist(request, effort).best(effort)

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[SearchJob, list[Unit]]:
        """A unit whose cuts fit the tree is a stretch of it again. Any other becomes sub-problems."""
        recipe = work["recipe"]
        request, parts, stored_units = restored_search(
            work, puzzle, replace(method, without=frozenset(recipe["without"]))
        )
        tactics = Tactics(recipe["strategy"], strips=recipe["strips"])
        if method.strategy not in ("auto", tactics.strategy):
            tactics = Tactics(method.strategy)
            strategy = strategy_for(request, tactics.strategy)
            parts = [OrderedPart(part, strategy.order(part.problem)) for part, _ in parts]
        trial, units = SearchJob(request, tactics, parts), []
        pieces: list[OrderedPart] = []
        for unit in stored_units:
            start, stop = (trial.path_to(unit.part, cut) for cut in (unit.start, unit.stop))
            # A user's strategy may choose otherwise in the job's own trees than it did in these.
            if start is None or stop is None or method.choose:
                own = _as_sub_problems(parts[unit.part], unit)
                first = len(parts) + len(pieces)
                units += [Unit(first + n, START, END, unit.size / len(own)) for n in range(len(own))]
                pieces += own
            elif start < stop:
                units.append(Unit(unit.part, start, stop, unit.size))
        return SearchJob(request, tactics, [*parts, *pieces]) if pieces else trial, units
