"""Chooses a strategy by probing, and finds a fruitful place to start listing.

Effort is reckoned in nodes, never by the clock, so the same question gets the same choice on any machine.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from squaredeal.engines.protocol import Path, Unit
from squaredeal.engines.search.job import Groundwork, SearchJob
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.engines.search.tree import END, START
from squaredeal.errors import OutOfReach

_SETUP_SECONDS_PER_CELL = 1.5e-4
_SHARE = 0.12  # of the best predicted time, that probing may cost
_HOPELESS = 1e5  # times the best predicted time
_LONG_ODDS = 6  # an unpromising strategy is probed only within this fraction of the allowance
_STRIPS_ALLOWANCES = 1.2  # what building strips may cost, beyond the probing
_MOST_STRIPS_GAIN = 3  # a probe that promises more has just died out early
_LONGEST = 8.0  # seconds

Hurry = Callable[[], bool]  # is time up?


class Candidates:
    """The strategies' jobs for one question, built when first wanted."""

    def __init__(self, groundwork: Groundwork, strategy: str) -> None:
        self.groundwork = groundwork
        self.long_shots = {
            name for name, s in STRATEGIES.items() if not s.promising(groundwork.question.puzzle)
        }
        self.waiting = (
            sorted(STRATEGIES, key=self.long_shots.__contains__) if strategy == "auto" else [strategy]
        )
        self.jobs: list[SearchJob] = []
        self.spent = 0.0

    def _cost(self, strategy: str) -> float:
        """The time to build a job. Breaking symmetry gives every strategy about the same number of trees."""
        cells = self.groundwork.question.puzzle.board.size * max(1, len(self.jobs[0].trees))
        return STRATEGIES[strategy].setup * _SETUP_SECONDS_PER_CELL * cells

    def _build_next(self) -> None:
        strategy = self.waiting.pop(0)
        try:
            self.jobs.append(SearchJob(self.groundwork, strategy))
        except OutOfReach:
            if not self.jobs and not self.waiting:
                raise
        self.spent += self._cost(strategy) if self.jobs else 0
        if len(self.jobs) > 1:  # a large puzzle's tables are large, so let the hopeless ones go
            least = min(job.seconds() for job in self.jobs)
            self.jobs = [job for job in self.jobs if job.seconds() <= _HOPELESS * least]

    def first(self) -> SearchJob:
        while not self.jobs:
            self._build_next()
        return self.jobs[0]

    def best(
        self, hurry: Hurry, rival_seconds: float = float("inf"), threads: int = 1, will_run: bool = True
    ) -> SearchJob:
        """The job that should finish first. Probing stays cheap beside it, or beside a rival engine.

        Strips repay nothing unless the job will run, so it then gets them only if they are cheap.
        """
        # Probing is serial, so many threads get less of it. On two, a poorer choice would cost more.
        sharers = max(1, threads / 2)

        def allowance() -> float:
            least = min(rival_seconds, *(job.seconds() for job in self.jobs)) / sharers
            return 0 if hurry() else min(_SHARE * least, 2 + least / 1000, _LONGEST)

        self.first()
        while self.waiting:
            odds = _LONG_ODDS if self.waiting[0] in self.long_shots else 1
            if odds * (self.spent + self._cost(self.waiting[0])) > allowance():
                break
            self._build_next()
        counters = [job for job in self.jobs if not STRATEGIES[job.strategy].lists and len(self.jobs) > 1]
        for job in counters:
            if (rehearsal := min((allowance() - self.spent) / 4, 1)) > 0.003:
                job.rehearse(rehearsal)
                self.spent += rehearsal
        self._compare(allowance, 4096)
        self._vary(allowance)
        self._compare(allowance, 16_384)
        return self._in_strips(min(self.jobs, key=SearchJob.seconds), allowance() / (1 if will_run else 4))

    def _vary(self, allowance: Callable[[], float]) -> None:
        """Try the leader with other pivots; on a framed set, each corner tile gives another tree."""
        leader = min(self.jobs, key=SearchJob.seconds)
        pivoted = any(len(part.images) > 1 for part in leader.parts)
        if leader.variant or leader.strips or not (pivoted and STRATEGIES[leader.strategy].lists):
            return
        for variant in range(1, 4):
            if self.spent + self._cost("rows") > allowance():
                return
            self.spent += self._cost("rows")
            job = SearchJob(self.groundwork, leader.strategy, leader.orders, variant)
            if job.fingerprint() == leader.fingerprint():
                return
            self.jobs.append(job)

    def _in_strips(self, job: SearchJob, allowance: float) -> SearchJob:
        """Strips about halve a search, more surely than a probe could tell, so they are taken on trust."""
        able = STRATEGIES[job.strategy].strips and "strips" not in self.groundwork.question.without
        if able and not job.strips and self._cost(job.strategy) < _STRIPS_ALLOWANCES * allowance:
            with suppress(OutOfReach):
                plain = job.seconds()
                job = SearchJob(self.groundwork, job.strategy, job.orders, job.variant, strips=True)
                job.least_seconds = plain / _MOST_STRIPS_GAIN
                self.jobs = [job, *(other for other in self.jobs if other.strategy != job.strategy)]
        return job

    def _compare(self, allowance: Callable[[], float], widest: int) -> None:
        """Probe ever more widely, but only the jobs that might yet prove best."""
        for width in (w for w in (4096, 16_384) if w <= widest and len(self.jobs) > 1):
            least = min(job.seconds() for job in self.jobs)
            close = [job for job in self.jobs if job.seconds() < least * (1 + 20_000 / width)]
            close = [job for job in close if job.widest < width]
            cost = sum(_survey_seconds(job, width) for job in close)
            if self.spent + cost > allowance():
                return
            self.spent += cost
            for job in close:
                job.probe(width)


def _survey_seconds(job: SearchJob, width: int) -> float:
    return sum(
        3 * min(width * len(s[0].log_nodes), s[0].work * width / 1024) * tree.node_seconds
        for tree, s in zip(job.trees, job.surveys)
    )


class Start(NamedTuple):
    job: SearchJob
    part: int
    path: Path
    fruitful: bool  # a tiling is known to lie just after it

    def units(self) -> list[Unit]:
        """All the job's work, beginning here and wrapping round."""
        units = self.job.units()
        if not units:
            return []
        ends = [(self.path, END), (START, self.path)] if self.path > START else [(START, END)]
        after, *before = (self.job.measured(self.part, *pair)[0] for pair in ends)
        return [after, *units[self.part + 1 :], *units[: self.part], *before]


def _try(job: SearchJob, seconds: float, rng: np.random.Generator) -> Start:
    """Descend at random as far as possible, and search on from there for a while."""
    if not job.trees:
        return Start(job, 0, START, False)
    part = int(rng.choice(len(job.trees), p=job.shares()))
    tree = job.trees[part]
    survey = tree.survey(START, END, int(min(max(128, seconds / tree.node_seconds / 200), 8192)), rng)
    walk = tree.walk(
        survey.deepest, END, lambda nodes: not survey.reached_tiling and nodes * tree.node_seconds < seconds
    )
    return Start(job, part, survey.deepest, walk.tilings > 0)


def first_try(candidates: Candidates, rng: np.random.Generator) -> Start:
    return _try(candidates.first(), 0.002, rng)


def hunt(jobs: list[SearchJob], seconds: float, hurry: Hurry, rng: np.random.Generator) -> Start:
    """A plain search can lose itself for ever in a barren subtree, so restart it at random for a while.

    If no job bears fruit in about so many seconds, the start is one of the first job's.
    """
    trial = 0.001
    while True:
        for job in jobs:
            start = _try(job, trial, rng)
            seconds -= 2 * trial
            if start.fruitful or (job is jobs[0] and (seconds < 0 or hurry())):
                return start
        trial = min(1.3 * trial, 0.2)
