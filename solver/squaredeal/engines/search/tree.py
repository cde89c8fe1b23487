"""The one interface that a strategy's search offers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from squaredeal.engines.protocol import Path

START: Path = (0,)
END: Path = (1 << 30,)


class Survey(NamedTuple):
    """What one random descent says of a stretch of a tree. Its estimates are unbiased."""

    log_nodes: np.ndarray  # by depth; the last is the tilings; -inf where the descent had died out
    log_work: np.ndarray  # the same, less any nodes that the search would not need to visit
    middle: Path  # splits the work about evenly
    deepest: Path  # a random one of the deepest nodes reached
    work: int  # nodes that the survey itself looked at
    exact: bool  # it saw every node

    @property
    def visits(self) -> float:
        return float(np.exp(np.minimum(self.log_work, 600)).sum())

    @property
    def tilings(self) -> float:
        return float(np.exp(min(self.log_nodes[-1], 600)))

    @property
    def reached_tiling(self) -> bool:
        return bool(np.isfinite(self.log_nodes[-1]))


class Walk(NamedTuple):
    tilings: int
    nodes: np.ndarray  # by depth
    work: int  # on the scale of Survey.visits
    resume: Path | None  # where to go on; None if the stretch is finished
    found: np.ndarray | None = None


class Tree(Protocol):
    node_seconds: float  # on a reference core; a constant, so that choices do not depend on the clock

    def survey(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Survey: ...

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        """Search a stretch, always making some progress. Now and then ask `go_on`, giving the work so far.

        If some tilings are `wanted`, keep them, and stop at about that many.
        """

    def digest(self) -> str: ...


def summarise(
    sizes: Sequence[int] | np.ndarray,
    shares: Sequence[float] | np.ndarray,
    path_of: Callable[[int, int], Path],
    rng: np.random.Generator,
) -> Survey:
    """A survey from the states alive at each depth, and the share of candidates followed to get there."""
    alive = np.asarray(sizes)
    with np.errstate(divide="ignore"):
        log_nodes = np.log(alive) - np.log(shares).cumsum()
    if not alive[0]:
        return Survey(log_nodes, log_nodes, START, START, 0, shares[0] == 1)
    busiest, deepest = int(log_nodes.argmax()), int(np.flatnonzero(alive)[-1])
    middle = path_of(busiest + 1, int(alive[busiest]) // 2)
    end = path_of(deepest + 1, int(rng.integers(alive[deepest])))
    return Survey(log_nodes, log_nodes, middle, end, int(alive.sum()), min(shares) == 1)
