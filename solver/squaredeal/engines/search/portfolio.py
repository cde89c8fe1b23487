"""Chooses a strategy by probing, within the budget that it is given.

Effort is reckoned in nodes, never by the clock, so the same request gets the same choice on any machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Attempt, Effort, Request
from squaredeal.engines.search.job import Tactics
from squaredeal.engines.search.plan import SearchPlan, ordered_parts
from squaredeal.engines.search.strategies import STRATEGIES, in_order_of_promise
from squaredeal.errors import OutOfReach

_HELD_BYTES = 100_000_000  # plans that are not in the lead may keep so many bytes of tables
_WIDE, _WIDEST = 4096, 16_384  # of the probes that settle close contests
_VARIANTS = 4  # a framed set has four corner tiles
_SHORTEST_REHEARSAL, _LONGEST_REHEARSAL = 0.003, 1  # seconds


class Portfolio:
    """The strategies' plans for one request. The first is made at once, and `best` makes more."""

    def __init__(self, request: Request, effort: Effort) -> None:
        self.request, self.effort = request, effort
        problems = [part.problem for part in request.parts[:1]]
        self.long_shots = {
            name for name, each in STRATEGIES.items() if not all(map(each.promising, problems))
        }
        named = request.method.strategy
        self.waiting = in_order_of_promise(problems) if named == "auto" else [named]
        self._attempts: dict[str, Attempt] = {}
        self.plans: list[SearchPlan] = []
        self.spent = 0.0
        while not self.plans:
            self._build_next()
        self.first = self.plans[0]

    def ranked(self) -> list[SearchPlan]:
        return sorted(self.plans, key=SearchPlan.seconds)

    def attempts(self) -> list[Attempt]:
        """Each strategy with its best forecast, or the reason why it has none."""
        forecasts = {plan.tactics.strategy: plan.seconds() for plan in reversed(self.ranked())}
        reason = "planning it would have cost more than it was likely to save"
        return [
            *(each._replace(forecast=forecasts.get(name)) for name, each in self._attempts.items()),
            *(Attempt("search", name, None, 0, reason) for name in self.waiting),
        ]

    @contextmanager
    def _working_on(self, strategy: str) -> Iterator[None]:
        """Record the time that a strategy's planning takes, and why its first plan declines."""
        began = clock.now()
        attempt = self._attempts.get(strategy, Attempt("search", strategy, None, 0, None))
        try:
            yield
        except OutOfReach as error:
            if not self.plans and not self.waiting:
                raise
            attempt = attempt if strategy in self._attempts else attempt._replace(reason=str(error))
        self._attempts[strategy] = attempt._replace(seconds=attempt.seconds + clock.now() - began)

    def best(self, effort: Effort) -> SearchPlan:
        """The plan that should finish first. Work done for an earlier call is kept."""
        self.effort = effort
        if not self.plans[0].parts:
            return self.plans[0]
        while self.waiting:
            share = effort.policy.long_shot_share if self.waiting[0] in self.long_shots else 1
            if self.spent + self._setup_seconds(self.waiting[0]) > share * self._allowance():
                break
            self._build_next()
        self._rehearse_memos()
        self._compare(_WIDE)
        self._vary_pivot()
        self._compare(_WIDE)
        self._compare(_WIDEST)
        return self._in_strips(self.ranked()[0])

    def _allowance(self) -> float:
        """The seconds that may go on probing, in all."""
        policy, time_to_beat, threads, hurry, _ = self.effort
        if hurry():
            return 0
        # Probing uses one thread, so it gets less time when more than two would share the search.
        forecast = min(time_to_beat, self.ranked()[0].seconds()) / max(1, threads / 2)
        return min(policy.planning_share * forecast, policy.longest_probing)

    def _setup_seconds(self, strategy: str) -> float:
        """Breaking symmetry gives every strategy about as many trees as the first one has."""
        cells = sum(part.problem.board.size for part in self.plans[0].parts)
        return costs.seconds(
            {"tree cell": cells * (STRATEGIES[strategy].setup if strategy in STRATEGIES else 1)}
        )

    def _add(self, plan: SearchPlan) -> None:
        self.plans.append(plan)
        others = self.ranked()[1:]
        if sum(other.nbytes for other in others) > min(_HELD_BYTES, self.request.method.memory_bytes // 4):
            for other in others:
                other.release_trees()

    def _build_next(self) -> None:
        strategy = self.waiting.pop(0)
        with self._working_on(strategy):
            self._add(SearchPlan(self.request, Tactics(strategy)))
        if self.plans:
            self.spent += self._setup_seconds(strategy)

    def _rehearse_memos(self) -> None:
        for plan in self.plans if len(self.plans) > 1 else ():
            seconds = min(
                (self._allowance() - self.spent) * self.effort.policy.long_shot_share, _LONGEST_REHEARSAL
            )
            if not plan.strategy.lists and seconds > _SHORTEST_REHEARSAL:
                with self._working_on(plan.tactics.strategy):
                    plan.rehearse(seconds)
                self.spent += seconds

    def _compare(self, width: int) -> None:
        """Probe more widely, but only the plans that might yet prove best."""
        margin = self.ranked()[0].seconds() * (1 + self.effort.policy.probe_doubt / width)
        close = [plan for plan in self.plans if plan.seconds() < margin and plan.widest_probe < width]
        cost = sum(plan.probe_seconds(width) for plan in close)
        if len(self.plans) > 1 and self.spent + cost <= self._allowance():
            self.spent += cost
            for plan in close:
                with self._working_on(plan.tactics.strategy):
                    plan.probe(width)

    def _vary_pivot(self) -> None:
        """Try the leader with other pivots. On a framed set, each corner tile gives another tree."""
        leader = self.ranked()[0]
        pivoted = any(len(part.images) > 1 for part in leader.parts)
        if leader.tactics.variant or leader.tactics.strips or not (pivoted and leader.strategy.lists):
            return
        tried = [plan.tactics.variant for plan in self.plans if plan.strategy is leader.strategy]
        for variant in range(max(tried) + 1, _VARIANTS):
            if self.spent + self._setup_seconds("rows") > self._allowance():
                return
            self.spent += self._setup_seconds("rows")
            if (parts := ordered_parts(self.request, leader.orders, variant)) == leader.ordered_parts:
                return
            with self._working_on(leader.tactics.strategy):
                self._add(SearchPlan(self.request, replace(leader.tactics, variant=variant), parts))

    def _in_strips(self, plan: SearchPlan) -> SearchPlan:
        """The same plan, laying several tiles a step.

        That nearly always halves the time, and probes are too noisy to show it, so it is not compared.
        """
        policy, tactics = self.effort.policy, plan.tactics
        able = plan.strategy.strips and not tactics.strips and "strips" not in self.request.method.without
        if able and self._setup_seconds(tactics.strategy) < self._allowance():
            with self._working_on(tactics.strategy):
                # A probe that shows a greater gain has merely met dead ends early.
                floor = plan.seconds() / policy.rough_doubt
                plan = SearchPlan(self.request, replace(tactics, strips=True), plan.ordered_parts, floor)
                self.plans = [
                    plan,
                    *(other for other in self.plans if other.tactics.strategy != tactics.strategy),
                ]
        return plan
