"""The one interface that a strategy's search offers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from squaredeal.engines.costs import Steps
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.cuts import Cut
from squaredeal.engines.search.path_range import START, PathRange
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell, Symmetry

_LARGEST_LOG = 600  # keeps an estimate within a double


@dataclass(frozen=True)
class TreeSpec:
    """What a strategy is given to build a tree from."""

    problem: Problem
    order: Sequence[Cell]  # the strategy's own
    # A tree may prune the tilings that are not lex-leaders under these, but it need not.
    symmetries: Sequence[Symmetry]
    without: frozenset[str]  # pruning rules that are switched off
    memory: int  # bytes, for remembering states
    table_bytes: int  # the most that its tables may take, even while they are built
    strips: bool  # lay several tiles a step


class Probe(NamedTuple):
    """What one random descent says of a path range of a tree.

    It is stochastic enumeration (Rubinstein, 2013): Knuth's unbiased estimator (1975), with a fixed number
    of nodes kept on each level.
    """

    log_nodes: np.ndarray  # by depth; the last is the tilings; -inf where the descent had died out
    log_work: np.ndarray  # the same, less any nodes that the search would not need to visit
    middle: Path  # splits the work about evenly
    deepest: Path  # a random one of the deepest nodes reached
    work: int  # nodes that the probe itself looked at
    exact: bool  # it saw every node

    @property
    def visits(self) -> float:
        return float(np.exp(np.minimum(self.log_work, _LARGEST_LOG)).sum())

    @property
    def tilings(self) -> float:
        return float(np.exp(min(self.log_nodes[-1], _LARGEST_LOG)))

    @property
    def reached_tiling(self) -> bool:
        return bool(np.isfinite(self.log_nodes[-1]))


class Walk(NamedTuple):
    tilings: int
    nodes: np.ndarray  # by depth
    work: int  # on the scale of Probe.visits
    resume: Path | None  # where to go on; None if the path range is finished
    found: np.ndarray | None = None
    failures: int | None = None  # the nodes that had no child, from a tree that counts them


class Tree(Protocol):
    node_steps: Steps  # what one node costs
    node_seconds: float

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe: ...

    def walk(
        self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0, most: float = math.inf
    ) -> Walk:
        """Search a path range, always making some progress. Now and then ask `go_on`, giving the work so far.

        If some tilings are `wanted`, keep them, and stop at about that many. Stop at about `most` nodes.
        """

    def shuffle(self, rank: np.ndarray) -> None:
        """From now on, try faces in the order of these ranks. Paths from before mean nothing any more."""

    def halves(self, start: Path, stop: Path, probe: Probe) -> list[PathRange]:
        """Split a path range in two, given a probe of it. A range that cannot be cut is returned whole."""

    def starting_at(self, path: Path) -> list[PathRange]:
        """The whole tree, beginning at a path from `probe` or `path_of`, and wrapping round."""

    def path_of(self, faces: Sequence[int]) -> Path:
        """The path of a tiling, which is given as a FaceId for each cell."""

    def cut_at(self, path: Path) -> Cut:
        """What a path means, in terms that any tree can take up."""

    def range_between(self, start: Cut, stop: Cut | None) -> PathRange | None:
        """The path range between two cuts, or None if this tree does not branch as the cuts do."""


def summarise(
    sizes: np.ndarray, shares: np.ndarray, path_of: Callable[[int, int], Path], rng: np.random.Generator
) -> Probe:
    """A probe from the states alive at each depth, and the share of candidates followed to get there."""
    with np.errstate(divide="ignore"):
        log_nodes = np.log(sizes) - np.log(shares).cumsum()
    if not sizes[0]:
        return Probe(log_nodes, log_nodes, START, START, 0, bool(shares[0] == 1))
    busiest, deepest = int(log_nodes.argmax()), int(np.flatnonzero(sizes)[-1])
    middle = path_of(busiest + 1, int(sizes[busiest]) // 2)
    end = path_of(deepest + 1, int(rng.integers(sizes[deepest])))
    return Probe(log_nodes, log_nodes, middle, end, int(sizes.sum()), bool(shares.min() == 1))
