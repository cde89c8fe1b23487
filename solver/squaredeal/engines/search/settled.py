"""The tree of a problem that has just one face left for each cell. It needs no tables and no kernel."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from squaredeal.engines import costs
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.cuts import Branch
from squaredeal.engines.search.stretch import START
from squaredeal.engines.search.tree import Probe, Walk
from squaredeal.puzzle.problem import Problem


class SettledTree:
    """Its root has one child, the whole board, if that is a tiling."""

    nbytes = 0

    def __init__(self, problem: Problem) -> None:
        self.node_steps: costs.Steps = {"batch node": 1}
        self.node_seconds = costs.seconds(self.node_steps)
        self.cells = problem.board.cells
        self.faces = [domain.bit_length() - 1 for domain in problem.domains]
        catalogue = problem.catalogue
        edges = [problem.catalogue.edges[face] for face in self.faces]
        used = Counter(catalogue.kind[face] for face in self.faces)
        self.is_tiling = all(n <= catalogue.stock[kind] for kind, n in used.items()) and all(
            catalogue.palette.matches(edges[cell][side], edges[other][other_side])
            for cell, side, other, other_side in problem.board.joins
        )

    def _tilings(self, start: Path, stop: Path) -> int:
        return int(self.is_tiling and start <= START < stop)

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe:
        log_nodes = np.full(len(self.cells), 0.0 if self._tilings(start, stop) else -np.inf)
        return Probe(log_nodes, log_nodes, START, START, len(self.cells), True)

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        tilings = self._tilings(start, stop)
        found = np.array([self.faces], np.uint16)[:tilings] if wanted else None
        return Walk(tilings, np.full(len(self.cells), tilings), len(self.cells), None, found)

    def cursor(self) -> "_Cursor":
        laid = tuple((cell, (face,)) for cell, face in zip(self.cells, self.faces))
        return _Cursor([(0, laid)] if self.is_tiling else [])


class _Cursor:
    def __init__(self, at_root: list[Branch]) -> None:
        self._branches: list[Branch] | None = at_root

    def branches(self) -> list[Branch] | None:
        return self._branches

    def take(self, rank: int) -> None:
        self._branches = None
