"""Chooses a strategy by probing, and finds a fruitful place to start listing.

Effort is reckoned in nodes, never by the clock, so the same puzzle always gets the same choice.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from squaredeal.errors import OutOfReach
from squaredeal.model.work import Path, Unit
from squaredeal.search.job import Groundwork, SearchJob
from squaredeal.search.strategies import STRATEGIES
from squaredeal.search.tree import END, START

_SETUP_SECONDS_PER_CELL = 1.5e-4
_SHARE = 0.1  # of the best predicted time, that probing may cost

Hurry = Callable[[], bool]  # is time up?


class Candidates:
    """The strategies' jobs for one question, built when first wanted."""

    def __init__(self, groundwork: Groundwork, strategy: str) -> None:
        self.groundwork = groundwork
        self.waiting = list(STRATEGIES) if strategy == "auto" else [strategy]
        self.jobs: list[SearchJob] = []
        self.spent = 0.0

    def next_cost(self) -> float:
        cells = self.groundwork.question.puzzle.board.size
        return STRATEGIES[self.waiting[0]].setup * _SETUP_SECONDS_PER_CELL * cells

    def build_next(self) -> None:
        self.spent += self.next_cost()
        try:
            self.jobs.append(SearchJob(self.groundwork, self.waiting.pop(0)))
        except OutOfReach:
            if not self.jobs and not self.waiting:
                raise

    def first(self) -> SearchJob:
        while not self.jobs:
            self.build_next()
        return self.jobs[0]

    def best(self, hurry: Hurry, rival_seconds: float = float("inf")) -> SearchJob:
        """The job that should finish first. Probing stays cheap beside it, or beside a rival engine."""

        def allowance() -> float:
            return 0 if hurry() else _SHARE * min(rival_seconds, *(job.seconds() for job in self.jobs))

        self.first()
        while self.waiting and self.spent + self.next_cost() < allowance():
            self.build_next()
        width = 256
        while width < 16_000:
            width *= 4
            least = min(job.seconds() for job in self.jobs)
            close = [job for job in self.jobs if job.seconds() < least * (1 + 20_000 / width)]
            self.spent += sum(_survey_seconds(job, width) for job in close)
            if self.spent > allowance():
                break
            for job in close:
                job.probe(width)
        return min(self.jobs, key=SearchJob.seconds)


def _survey_seconds(job: SearchJob, width: int) -> float:
    return sum(2 * width * len(s[0].log_nodes) * tree.node_seconds for tree, s in zip(job.trees, job.surveys))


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
    sizes = np.array([unit.size + 1e-9 for unit in job.units()])
    part = int(rng.choice(len(sizes), p=sizes / sizes.sum()))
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
