"""Chooses a strategy by probing, within the budget that it is given.

Effort is reckoned in nodes, never by the clock, so the same request gets the same choice on any machine.
"""

from contextlib import suppress
from dataclasses import replace

from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort, Request
from squaredeal.engines.search.job import Tactics
from squaredeal.engines.search.plan import SearchPlan, ordered_parts
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.errors import OutOfReach

_HELD_BYTES = 100_000_000  # plans that are not in the lead may keep so many bytes of tables
_WIDE, _WIDEST = 4096, 16_384  # of the probes that settle close contests
_VARIANTS = 4  # a framed set has four corner tiles
_SHORTEST_REHEARSAL, _LONGEST_REHEARSAL = 0.003, 1  # seconds


class Shortlist:
    """The strategies' plans for one request. The first is made at once, and `best` makes more."""

    def __init__(self, request: Request, effort: Effort) -> None:
        self.request, self.effort = request, effort
        problems = [part.problem for part in request.parts[:1]]
        self.long_shots = {
            name for name, each in STRATEGIES.items() if not all(map(each.promising, problems))
        }
        named = request.method.strategy
        self.waiting = sorted(STRATEGIES, key=self.long_shots.__contains__) if named == "auto" else [named]
        self.plans: list[SearchPlan] = []
        self.spent = 0.0
        while not self.plans:
            self._build_next()
        self.first = self.plans[0]

    def ranked(self) -> list[SearchPlan]:
        return sorted(self.plans, key=SearchPlan.seconds)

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
        for_long_search = policy.usual_probing + policy.long_probing_share * forecast
        return min(policy.probing_share * forecast, for_long_search, policy.longest_probing)

    def _setup_seconds(self, strategy: str) -> float:
        """Breaking symmetry gives every strategy about as many trees as the first one has."""
        cells = sum(part.problem.board.size for part in self.plans[0].parts)
        return costs.seconds(
            {"tree cell": cells * (STRATEGIES[strategy].setup if strategy in STRATEGIES else 1)}
        )

    def _add(self, plan: SearchPlan) -> None:
        self.plans.append(plan)
        leader, *others = self.ranked()
        longest = self.effort.policy.hopeless_ratio * leader.seconds()
        self.plans = [each for each in self.plans if each.seconds() <= longest]
        if sum(other.nbytes for other in others) > min(_HELD_BYTES, self.request.method.memory_bytes // 4):
            for other in others:
                other.release_trees()

    def _build_next(self) -> None:
        strategy = self.waiting.pop(0)
        try:
            self._add(SearchPlan(self.request, Tactics(strategy)))
        except OutOfReach:
            if not self.plans and not self.waiting:
                raise
        if self.plans:
            self.spent += self._setup_seconds(strategy)

    def _rehearse_memos(self) -> None:
        for plan in self.plans if len(self.plans) > 1 else ():
            seconds = min(
                (self._allowance() - self.spent) * self.effort.policy.rehearsal_share, _LONGEST_REHEARSAL
            )
            if not plan.strategy.lists and seconds > _SHORTEST_REHEARSAL:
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
                plan.probe(width)

    def _vary_pivot(self) -> None:
        """Try the leader with other pivots. On a framed set, each corner tile gives another tree."""
        leader = self.ranked()[0]
        pivoted = any(len(part.images) > 1 for part in leader.parts)
        if leader.tactics.variant or leader.tactics.strips or not (pivoted and leader.strategy.lists):
            return
        for variant in range(1, _VARIANTS):
            if self.spent + self._setup_seconds("rows") > self._allowance():
                return
            self.spent += self._setup_seconds("rows")
            if (parts := ordered_parts(self.request, leader.orders, variant)) == leader.ordered_parts:
                return
            with suppress(OutOfReach):
                self._add(SearchPlan(self.request, replace(leader.tactics, variant=variant), parts))

    def _in_strips(self, plan: SearchPlan) -> SearchPlan:
        """The same plan, laying several tiles a step.

        That nearly always halves the time, and probes are too noisy to show it, so it is not compared.
        """
        policy, tactics = self.effort.policy, plan.tactics
        able = plan.strategy.strips and not tactics.strips and "strips" not in self.request.method.without
        share = policy.strips_share if self.effort.will_run else policy.unused_strips_share
        if able and self._setup_seconds(tactics.strategy) < share * self._allowance():
            with suppress(OutOfReach):
                floor = plan.seconds() / policy.most_strips_gain
                plan = SearchPlan(self.request, replace(tactics, strips=True), plan.ordered_parts, floor)
                self.plans = [
                    plan,
                    *(other for other in self.plans if other.tactics.strategy != tactics.strategy),
                ]
        return plan
