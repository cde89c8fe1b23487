"""Searches depth first on one thread, and counts its nodes exactly, so that every machine gets the same."""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.batch.tree import BatchTree
from squaredeal.engines.search.job import SearchJob
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.tree import Tree

_SLICE = 1_000_000  # nodes. The slice that finds a first tiling may be searched twice, so slices are short.


class Course(NamedTuple):
    """How far to search, and in what order."""

    first: bool = False  # stop at the first tiling
    node_limit: float = math.inf
    shuffle: int | None = None  # the seed for the order of the faces; None keeps their own order
    restart_nodes: int | None = None  # the unit of Luby's schedule; None never restarts


def luby() -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4, 1, ... (Luby, Sinclair and Zuckerman, 1993), by Knuth's reluctant doubling."""
    run, length = 1, 1
    while True:
        yield length
        run, length = (run + 1, 1) if run & -run == length else (run, 2 * length)


def _nodes_up_to(tree: Tree, start: Path, tiling: np.ndarray) -> np.ndarray:
    """By depth, the nodes that a search of one node at a time would visit from `start` to this tiling.

    A batch tree makes many nodes at once, and so has also made some that come after the tiling.
    """
    with clock.paused():
        nodes = tree.walk(start, tree.path_of(tiling.tolist()), lambda _: True).nodes
    nodes[-1] += 1
    return nodes


class MeasuredSearch:
    """A search that `bench` measures. Its attributes say what was done, even if it was stopped."""

    def __init__(self, job: SearchJob, course: Course, go_on: Callable[[], bool]) -> None:
        self.job, self.course, self.go_on = job, course, go_on
        self.nodes = self.tilings = self.restarts = 0
        self.failures: int | None = None
        self._by_depth = np.zeros(1, np.int64)

    @property
    def nodes_by_depth(self) -> tuple[int, ...] | None:
        """The nodes at each depth. None if a limit fell within a batch, whose nodes have no known order."""
        return tuple(self._by_depth.tolist()) if self._by_depth.sum() == self.nodes else None

    def _search(self, part: int, tree: Tree, limit: float) -> bool:
        """Whether the tree ended, or gave the first tiling, before the nodes in all passed the limit."""
        start, first, in_batches = START, self.course.first, isinstance(tree, BatchTree)
        while True:
            most = max(min(limit - self.nodes, _SLICE if first else math.inf), in_batches)
            walk = tree.walk(start, END, lambda _: self.go_on(), int(first), most)
            nodes = walk.nodes
            if in_batches and walk.found is not None and walk.tilings:
                nodes = _nodes_up_to(tree, start, walk.found[0])
            self._by_depth = self._by_depth + nodes
            self.nodes += int(nodes.sum())
            if walk.failures is not None:
                self.failures = (self.failures or 0) + walk.failures
            if self.nodes > limit:
                self.nodes = int(limit)
                return False
            self.tilings += walk.tilings * len(self.job.parts[part].images)
            if walk.resume is None or (first and walk.tilings):
                return True
            if not self.go_on() or (self.nodes == limit and not in_batches):
                return False
            start = walk.resume

    def _attempt(self, limit: float, rng: np.random.Generator | None) -> bool:
        """Search from the root. The parts differ in one tile's place, so they are shuffled with the faces."""
        parts = self.job.parts
        rank = rng.permutation(len(parts[0].problem.catalogue.faces)) if rng and parts else None
        for part in rng.permutation(len(parts)).tolist() if rng else range(len(parts)):
            tree = self.job.tree(part)
            if rank is not None:
                tree.shuffle(rank)
            if not self._search(part, tree, limit):
                return False
            if self.course.first and self.tilings:
                break
        return True

    def run(self) -> bool:
        """Search, and return whether the answer was reached. A restart keeps what a heuristic has learnt."""
        _, node_limit, shuffle, unit = self.course
        for self.restarts, length in zip(count(), luby()):
            is_shuffled = shuffle is not None or self.restarts
            rng = np.random.default_rng([shuffle or 0, self.restarts]) if is_shuffled else None
            if self._attempt(min(node_limit, self.nodes + unit * length) if unit else node_limit, rng):
                return True
            if not unit or self.nodes >= node_limit or not self.go_on():
                break
        return False
