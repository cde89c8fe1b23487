"""The steps from which a method is chosen, and the record of what each one found.

They follow the ski-rental rule: no step of planning is paid for while the best method so far could finish in
the time that the step would take. All of it is reckoned in nodes and fixed costs, so no clock decides.
"""

import math

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.choosing import budgets
from squaredeal.engines.plain.engine import PlainJob
from squaredeal.engines.protocol import Attempt, Effort, Guess, Plan, Request
from squaredeal.engines.registry import ENGINES
from squaredeal.errors import NeedsMemory, OutOfReach
from squaredeal.text import duration, engine_in_words


def price_of_a_search(cells: int) -> float:
    """What it costs to propagate, find the symmetries, and build and probe one tree."""
    return costs.seconds({"tree cell": 2 * cells})


class Contest:
    def __init__(self, time_to_beat: float = math.inf) -> None:
        self.time_to_beat = time_to_beat
        self.plain: PlainJob | None = None
        self.plans: dict[str, Plan] = {}
        self._guesses: dict[str, Guess | None] = {}
        self._planned_for: dict[str, float] = {}  # the time that each engine was last asked to beat
        self._attempts: dict[tuple[str, str | None], Attempt] = {}
        self._lacking_memory: list[NeedsMemory] = []

    def _record(self, attempt: Attempt) -> None:
        before = self._attempts.get(key := (attempt.engine, attempt.strategy))
        self._attempts[key] = attempt._replace(seconds=attempt.seconds + (before.seconds if before else 0))

    def try_plain(self, request: Request, price: float, wanted: float = math.inf) -> PlainJob | None:
        """Backtrack while that may be quicker than paying `price`. Returns the job if it needs no rival.

        That is when it has finished, or a listing has the tilings that are `wanted`.
        """
        began, share = clock.now(), budgets.POLICY.planning_share
        job = ENGINES["plain"].plan(request, budgets.effort())
        assert isinstance(job, PlainJob)
        self.plain, left = job, 0.0
        while not (is_enough := job.is_finished or job.tilings_met >= wanted):
            clock.check_deadline()
            if spent := job.seconds_tried:
                left = job.seconds() - spent
                # An early forecast is rough, so it gets the benefit of the doubt. And no forecast says how
                # soon a first tiling will come.
                is_early = spent < share * price
                may_finish = left < (price * share * price / spent if is_early else price) and spent < price
                if job.is_full or not (may_finish or (is_early and wanted < math.inf)):
                    break
            job.try_further(wanted, left if wanted == math.inf or left < price else 0)
        reason = None if is_enough else f"it did not finish in the {duration(price)} that a plan would cost"
        self._record(
            Attempt("plain", None, job.seconds_tried + left * (not is_enough), clock.now() - began, reason)
        )
        return job if is_enough else None

    @property
    def best_seconds(self) -> float:
        return min(map(budgets.to_compare, self.plans.values()), default=math.inf)

    def guess(self, name: str, request: Request) -> Guess | None:
        """An engine's quick guess at the cost of a request, or None if it cannot serve the request."""
        if name not in self._guesses:
            began, guess, reason = clock.now(), None, ""
            try:
                guess = ENGINES[name].guess(request)
            except OutOfReach as error:
                reason = str(error)
            self._guesses[name] = guess
            if guess:
                reason = f"by a quick guess it needs {duration(sum(guess))}, so it was not planned"
            self._record(Attempt(name, None, None, clock.now() - began, reason))
        return self._guesses[name]

    def plan(self, name: str, request: Request, effort: Effort) -> None:
        """Have an engine plan, unless it has already done so with about this much effort."""
        if effort.time_to_beat <= budgets.POLICY.rough_doubt * self._planned_for.get(name, -1):
            return
        self._planned_for[name], began = effort.time_to_beat, clock.now()
        try:
            plan = ENGINES[name].plan(request, effort._replace(record=self._record))
        except OutOfReach as error:
            if request.method.engine != "auto":
                raise
            self._lacking_memory += [error] if isinstance(error, NeedsMemory) else []
            self._planned_for[name] = math.inf
            self._record(Attempt(name, None, None, clock.now() - began, str(error)))
            return
        if name == "search":  # it has recorded each of its strategies
            self._attempts.pop((name, None), None)
        else:
            self._record(Attempt(name, None, plan.seconds(), clock.now() - began, None))
        self.plans[name] = min(plan, self.plans.get(name, plan), key=budgets.to_compare)

    def plan_if_it_may_win(self, name: str, request: Request, time_to_beat: float = math.inf) -> None:
        guess, doubt = self.guess(name, request), budgets.FORECAST_DOUBT
        if guess and guess.planning + guess.running / doubt < self.best_seconds:
            limits = time_to_beat, self.best_seconds, self.time_to_beat, budgets.COMPARED_AS_IF
            self.plan(name, request, budgets.effort(min(limits)))

    def winner(self) -> Plan:
        """The quickest plan. If no engine could plan, the plain backtracker goes on."""
        # With more memory, the user could have in minutes a count that no other engine would finish.
        cramped = min(self._lacking_memory, key=lambda error: error.seconds, default=None)
        if cramped and self.best_seconds > max(budgets.TOO_LONG_TO_SETTLE_FOR, cramped.seconds):
            raise cramped
        winner = min(self.plans.values(), key=budgets.to_compare, default=self.plain)
        assert winner
        return winner

    def attempts(self, winner: Plan) -> list[Attempt]:
        """Each method that was tried or considered, in that order. Only the winner has no reason."""
        recipe = winner.recipe()
        key = recipe["engine"], recipe.get("strategy")
        rival = f"{engine_in_words(key[0])} ({key[1]})" if key[1] else engine_in_words(key[0])
        return [
            each._replace(reason=None if own == key else each.reason or f"{rival} was forecast to be quicker")
            for own, each in self._attempts.items()
        ]
