"""The search behind the engine protocol. Code outside the engines uses only the names in `__all__`."""

import math
from dataclasses import replace

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort, Guess, Request, Stored, Unit
from squaredeal.engines.search import cuts
from squaredeal.engines.search.job import SearchJob, Tactics, strategy_for
from squaredeal.engines.search.measuring import Course, MeasuredSearch
from squaredeal.engines.search.memo.tree import log_states
from squaredeal.engines.search.orders.simple import rows
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.plan import SearchPlan, job_for
from squaredeal.engines.search.portfolio import Portfolio
from squaredeal.engines.search.starts import Start, dive, start_at
from squaredeal.engines.search.storing import OrderedPart, StoredUnit, restored_search
from squaredeal.engines.search.strategies import STRATEGIES, in_order_of_promise
from squaredeal.options import Method
from squaredeal.puzzle import odds
from squaredeal.puzzle.parts import Part, fixed_problem
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.puzzle import Puzzle

__all__ = [
    "STRATEGIES", "Course", "MeasuredSearch", "Portfolio", "SearchEngine", "SearchJob", "SearchPlan", "Start",
    "Tactics", "dive", "job_for", "start_at",
]  # fmt: skip

_LARGEST_LOG = 600  # keeps a guess within a double
_MEMO_PLANNING = 6  # times as long as one strategy's, since a memo is planned only after several others


def _guess(part: Part, price: float) -> Guess:
    """The guessed cost of visiting every node after planning at this `price`, or every state of a memo if
    less.
    """
    problem = part.problem
    if problem.fixed_by:
        return Guess(price, 0)
    log_nodes = odds.log_nodes(problem, STRATEGIES[in_order_of_promise([problem])[0]].order(problem))
    # The model knows nothing of the border's budget, which prunes so well that only the tilings are sure.
    # It overrates even those, since it lets too many of the border's edges lie inside.
    has_budget = problem.border is not None and problem.border_surplus
    log_visits = log_nodes[-1] - 1 if has_budget else log_nodes.max()
    seconds = math.exp(min(log_visits, _LARGEST_LOG)) / len(part.group) * costs.SECONDS["batch node"]
    if seconds < _MEMO_PLANNING * price:
        return Guess(price, seconds)
    states = math.exp(min(log_states(problem, rows(problem)).max(), _LARGEST_LOG))
    remembering = Guess(_MEMO_PLANNING * price, states * costs.SECONDS["memo node"] * costs.LOOK_UP_NODES)
    return min(Guess(price, seconds), remembering, key=sum)


def _as_sub_problems(whole: OrderedPart, unit: StoredUnit) -> list[OrderedPart]:
    pieces = []
    for allowed in cuts.sub_problems(unit.start, unit.stop):
        clock.check_deadline()
        problem = whole.part.problem.restricted(allowed)
        if all(problem.domains) and problem.fixed_by:
            problem = fixed_problem(problem, problem.fixed_by)
        if all(problem.domains) and (smaller := propagated(problem)):
            pieces.append(OrderedPart(replace(whole.part, problem=smaller), whole.order))
    return pieces


class SearchEngine:
    def guess(self, request: Request) -> Guess:
        guesses = []
        for part in request.parts:
            asked = 0 if request.asked is None else part.problem.domains[request.asked].bit_count()
            trees = max(1, asked / len(part.group))
            guesses.append(_guess(part, costs.seconds({"tree cell": trees * part.problem.board.size})))
        return Guess(sum(each.planning for each in guesses), sum(each.running for each in guesses))

    def plan(self, request: Request, effort: Effort) -> SearchPlan:
        portfolio = Portfolio(request, effort)
        plan = portfolio.best(effort)
        for attempt in portfolio.attempts():
            effort.record(attempt)
        return plan

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[SearchJob, list[Unit]]:
        """Rebuild a stored job.

        A unit whose cuts fit the tree becomes a path range, and any other becomes sub-problems.
        """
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
            is_whole = not unit.start and unit.stop is None
            path_range = (
                (START, END) if is_whole else trial.tree(unit.part).range_between(unit.start, unit.stop)
            )
            if path_range is None:
                own = _as_sub_problems(parts[unit.part], unit)
                first = len(parts) + len(pieces)
                units += [Unit(first + n, START, END, unit.size / len(own)) for n in range(len(own))]
                pieces += own
            elif path_range[0] < path_range[1]:
                units.append(Unit(unit.part, *path_range, unit.size))
        return SearchJob(request, tactics, [*parts, *pieces]) if pieces else trial, units
