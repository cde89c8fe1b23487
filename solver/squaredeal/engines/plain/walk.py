"""One unit of the plain backtracker's work, which can be paused, forecast and cut up."""

import numpy as np

from squaredeal.engines.jit.bits import WORD, from_words
from squaredeal.engines.jit.kernels import stays_uncompiled
from squaredeal.engines.plain.backtracking import backtrack, compiled_backtrack
from squaredeal.engines.plain.tables import as_arrays, at_the_root
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.symmetry import Cell

_MOST_NODES = 1e250  # no forecast says more, so that each fits a float


class Walk:
    """One run of the backtracker.

    It starts in Python, and moves to the compiled kernel once that is worth loading.
    """

    def __init__(self, problem: Problem, order: tuple[Cell, ...], first_sets: tuple[FaceSet, ...]) -> None:
        self.tables, self.stack = at_the_root(problem, order, first_sets)
        self.order, self.nodes, self._is_compiled = order, 0, False

    @property
    def is_finished(self) -> bool:
        return self.stack.depth[0] < 0

    def advance(self, quota: int, room: int, nodes_to_follow: float) -> np.ndarray:
        """Search on for up to `quota` nodes, and return the tilings met, if there is `room` for any."""
        if not self._is_compiled and not stays_uncompiled(quota, nodes_to_follow):
            words = (len(self.tables.kind) - 1) // WORD + 1
            self.tables, self.stack = as_arrays(self.tables, words), as_arrays(self.stack, words)
            self._is_compiled = True
        found = np.empty(min(room, quota) * len(self.order), np.uint16)
        search = compiled_backtrack if self._is_compiled else backtrack
        nodes, filled = search(self.tables, self.stack, quota, found)
        self.nodes += nodes
        rows = found[:filled].reshape(-1, len(self.order))
        return rows[:, np.argsort(self.order)] if filled else rows

    def untried(self) -> list[tuple[FaceSet, float]]:
        """For each cell down to the current one: its untried faces, and about how many nodes lie under them.

        The forecast supposes that each node has as many children as those met so far at its depth.
        """
        stack, depth = self.stack, int(self.stack.depth[0])
        sets = stack.untried[: (depth + 1) * self.tables.words]
        sets = from_words(sets, self.tables.words) if self._is_compiled else sets
        left = [faces.bit_count() for faces in sets] + [0] * (len(self.order) - depth - 1)
        nodes, subtree, sizes = list(map(int, stack.nodes)), 1.0, []
        for cell in reversed(range(len(self.order))):
            sizes.append(left[cell] * subtree)
            children = (nodes[cell] + left[cell]) / max(nodes[cell - 1], 1)
            subtree = min(1 + children * subtree, _MOST_NODES)
        return list(zip(sets, reversed(sizes)))
