"""The one interface that a strategy's search offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from squaredeal.engines.costs import Steps
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.cuts import Cursor
from squaredeal.engines.search.stretch import START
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
    """What one random descent says of a stretch of a tree.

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
    resume: Path | None  # where to go on; None if the stretch is finished
    found: np.ndarray | None = None


class Tree(Protocol):
    node_steps: Steps  # what one node costs
    node_seconds: float

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe: ...

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        """Search a stretch, always making some progress. Now and then ask `go_on`, giving the work so far.

        If some tilings are `wanted`, keep them, and stop at about that many.
        """

    def cursor(self) -> Cursor:
        """A cursor at the root, which says what each rank of a path means."""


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
