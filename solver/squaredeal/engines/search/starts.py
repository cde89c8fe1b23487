"""Finds a fruitful place in a search from which to start listing."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from squaredeal.engines.protocol import Path, Unit
from squaredeal.engines.search.job import SearchJob
from squaredeal.engines.search.stretch import END, START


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


def dive(job: SearchJob, seconds: float, rng: np.random.Generator) -> Start:
    """Descend at random as far as possible, and search on from there for a while."""
    if not job.parts:
        return Start(job, 0, START, False)
    part = int(rng.choice(len(job.parts), p=job.shares()))
    tree = job.tree(part)
    width = int(min(max(128, seconds / tree.node_seconds / 200), 8192))
    probe = tree.probe(START, END, width, rng)
    walk = tree.walk(
        probe.deepest, END, lambda nodes: not probe.reached_tiling and nodes * tree.node_seconds < seconds
    )
    return Start(job, part, probe.deepest, walk.tilings > 0)


def with_restarts(
    jobs: list[SearchJob], seconds: float, hurry: Callable[[], bool], rng: np.random.Generator
) -> Start:
    """Dive into each job in turn, for longer and longer, for about so many seconds in all.

    A plain search can lose itself for ever in a barren subtree: its times have heavy tails (Gomes, Selman
    and Kautz, 1998). If no dive bears fruit, the start is one of the first job's.
    """
    trial = 0.001
    while True:
        for job in jobs:
            start = dive(job, trial, rng)
            seconds -= 2 * trial
            if start.fruitful or (job is jobs[0] and (seconds < 0 or hurry())):
                return start
        trial = min(1.3 * trial, 0.2)
