"""The rule for which nodes lie in a path range of a tree. Every kernel follows it.

A path gives the rank of one child at each level. A range begins at the node `start`, and ends just before
the node `stop`. So only the nodes on those two paths have children that lie outside it.
"""

import numpy as np

from squaredeal.engines.jit.marks import helper
from squaredeal.engines.protocol import Path

PathRange = tuple[Path, Path]  # its start and its stop
START: Path = (0,)
END: Path = (1 << 30,)


def as_array(path: Path) -> np.ndarray:
    return np.array(path, np.int64)


@helper
def first_rank(start: np.ndarray, level: int) -> int:
    """For the node on `start` at this level: its first child in the path range."""
    return start[level] if level < len(start) else 0


@helper
def end_rank(stop: np.ndarray, level: int) -> int:
    """For the node on `stop`: its first child past the path range.

    If `stop` goes on below a child, that child is still in the path range.
    """
    return stop[level] + (level + 1 < len(stop)) if level < len(stop) else 0


@helper
def stays_on(path: np.ndarray, level: int, rank: int) -> bool:
    """For a node on the path: whether its child of this rank is on it too, with more of the path below."""
    return level + 1 < len(path) and rank == path[level]
