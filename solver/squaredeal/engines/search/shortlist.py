"""Chooses a strategy by probing.

Effort is reckoned in nodes, never by the clock, so the same request gets the same choice on any machine.
"""

from contextlib import suppress
from dataclasses import replace

from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort, Request
from squaredeal.engines.search.job import SearchJob, Tactics
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.errors import OutOfReach

_SHARE = 0.12  # of the best predicted time, that probing may cost
_LONGEST = 8.0  # seconds of probing, however long the search
_HOPELESS = 1e5  # times the best predicted time
_LONG_ODDS = 6  # an unpromising strategy is probed only within this fraction of the allowance
_STRIPS_ALLOWANCES = 1.2  # what building strips may cost, beyond the probing
_MOST_STRIPS_GAIN = 3  # a probe that promises more has just died out early
_HELD_BYTES = 100_000_000  # of tables, for the jobs that are not in the lead


class Shortlist:
    """The strategies' jobs for one request, built when first wanted."""

    def __init__(self, request: Request) -> None:
        self.request = request
        problems = [part.problem for part in request.parts[:1]]
        self.long_shots = {
            name for name, each in STRATEGIES.items() if not all(map(each.promising, problems))
        }
        named = request.method.strategy
        self.waiting = sorted(STRATEGIES, key=self.long_shots.__contains__) if named == "auto" else [named]
        self.jobs: list[SearchJob] = []
        self.spent = 0.0
        self.effort = Effort()

    def ranked(self) -> list[SearchJob]:
        return sorted(self.jobs, key=SearchJob.seconds)

    def first(self) -> SearchJob:
        while not self.jobs:
            self._build_next()
        return self.jobs[0]

    def best(self, effort: Effort) -> SearchJob:
        """The job that should finish first."""
        self.effort = effort
        if not self.first().parts:
            return self.jobs[0]
        while self.waiting:
            odds = _LONG_ODDS if self.waiting[0] in self.long_shots else 1
            if odds * (self.spent + self._setup_seconds(self.waiting[0])) > self._allowance():
                break
            self._build_next()
        self._rehearse_counters()
        self._compare(4096)
        self._vary_pivot()
        self._compare(4096)
        self._compare(16_384)
        return self._in_strips(self.ranked()[0])

    def _allowance(self) -> float:
        """The seconds that may go on probing, in all."""
        if self.effort.hurry():
            return 0
        # Probing is serial, so many threads get less of it. On two, a poorer choice would cost more.
        least = min(self.effort.time_to_beat, self.ranked()[0].seconds()) / max(1, self.effort.threads / 2)
        return min(_SHARE * least, 2 + least / 1000, _LONGEST)

    def _setup_seconds(self, strategy: str) -> float:
        """Breaking symmetry gives every strategy about as many trees as the first one has."""
        cells = sum(part.problem.board.size for part in self.jobs[0].parts)
        return costs.seconds(
            {"tree cell": cells * (STRATEGIES[strategy].setup if strategy in STRATEGIES else 1)}
        )

    def _add(self, job: SearchJob) -> None:
        job.seconds()  # builds and probes its trees
        self.jobs.append(job)
        leader, *others = self.ranked()
        self.jobs = [each for each in self.jobs if each.seconds() <= _HOPELESS * leader.seconds()]
        if sum(other.nbytes for other in others) > _HELD_BYTES:
            for other in others:
                other.release_trees()

    def _build_next(self) -> None:
        strategy = self.waiting.pop(0)
        try:
            self._add(SearchJob(self.request, Tactics(strategy)))
        except OutOfReach:
            if not self.jobs and not self.waiting:
                raise
        if self.jobs:
            self.spent += self._setup_seconds(strategy)

    def _rehearse_counters(self) -> None:
        for job in self.jobs if len(self.jobs) > 1 else ():
            seconds = min((self._allowance() - self.spent) / 4, 1)
            if not job.strategy.lists and seconds > 0.003:
                job.rehearse(seconds)
                self.spent += seconds

    def _compare(self, width: int) -> None:
        """Probe more widely, but only the jobs that might yet prove best."""
        margin = self.ranked()[0].seconds() * (1 + 20_000 / width)
        close = [job for job in self.jobs if job.seconds() < margin and job.widest_probe < width]
        cost = sum(job.probe_seconds(width) for job in close)
        if len(self.jobs) > 1 and self.spent + cost <= self._allowance():
            self.spent += cost
            for job in close:
                job.probe(width)

    def _vary_pivot(self) -> None:
        """Try the leader with other pivots; on a framed set, each corner tile gives another tree."""
        leader = self.ranked()[0]
        pivoted = any(len(part.images) > 1 for part in leader.parts)
        if leader.tactics.variant or leader.tactics.strips or not (pivoted and leader.strategy.lists):
            return
        for variant in range(1, 4):
            if self.spent + self._setup_seconds("rows") > self._allowance():
                return
            self.spent += self._setup_seconds("rows")
            job = leader.with_variant(variant)
            if job.parts == leader.parts:
                return
            with suppress(OutOfReach):
                self._add(job)

    def _in_strips(self, job: SearchJob) -> SearchJob:
        """Strips about halve a search, more surely than a probe could tell, so they are taken on trust."""
        able = job.strategy.strips and not job.tactics.strips and "strips" not in self.request.method.without
        # They repay nothing unless the job will run, so then they must be cheap.
        allowance = _STRIPS_ALLOWANCES * self._allowance() / (1 if self.effort.will_run else 4)
        if able and self._setup_seconds(job.tactics.strategy) < allowance:
            with suppress(OutOfReach):
                joined = SearchJob(self.request, replace(job.tactics, strips=True), job.ordered_parts)
                joined.least_seconds = job.seconds() / _MOST_STRIPS_GAIN
                joined.seconds()
                others = [other for other in self.jobs if other.tactics.strategy != job.tactics.strategy]
                self.jobs, job = [joined, *others], joined
        return job
