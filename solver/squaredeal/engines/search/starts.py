"""Finds a place in a search from which to start listing, so that a tiling comes soon."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.engines.protocol import Path, Unit
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.plan import SearchPlan


class Start(NamedTuple):
    job: SearchPlan
    part: int
    path: Path
    fruitful: bool  # a tiling is known to lie just after it

    def units(self) -> list[Unit]:
        """All the job's work, beginning here and wrapping round."""
        units = self.job.units()
        if not units:
            return []
        ends = self.job.tree(self.part).starting_at(self.path)
        after, *before = (self.job.measured(self.part, *pair)[0] for pair in ends)
        return [after, *units[self.part + 1 :], *units[: self.part], *before]


def dive(job: SearchPlan, seconds: float, rng: np.random.Generator) -> Start:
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


def start_at(job: SearchPlan, part: int, faces: Sequence[int]) -> Start:
    """The place of a tiling that is known, given as a FaceId for each cell."""
    return Start(job, part, job.tree(part).path_of(faces), True)
