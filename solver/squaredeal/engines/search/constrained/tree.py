"""The tree that always branches on the most constrained cell. A path is the faces laid, in turn."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.constrained import kernel
from squaredeal.engines.search.cuts import Branch
from squaredeal.engines.search.leaders import EMPTY, Symmetries
from squaredeal.engines.search.stretch import as_array, end_rank, first_rank
from squaredeal.engines.search.tree import Probe, Walk, summarise
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.symmetry import Cell, Symmetry

_POLL_SECONDS = 0.005


class ConstrainedTree:
    def __init__(self, problem: Problem, symmetries: Sequence[Symmetry], use_deadlines: bool) -> None:
        catalogue = problem.catalogue
        self.problem = problem
        self.cells = problem.board.size
        self.words = (len(catalogue.faces) + 63) // 64
        self.domains = self._bitsets(problem.domains)
        accepts = np.zeros((problem.board.sides, 256, self.words), np.int64)
        across = np.full((self.cells, problem.board.sides, 2), -1, np.int64)
        for cell, side, *beyond in chain(*problem.board.joins_of):
            across[cell, side] = beyond
        for side, by_edge in enumerate(catalogue.accepts):
            accepts[side, list(by_edge)] = self._bitsets(list(by_edge.values()))
        self.constraints = kernel.Constraints(
            across,
            catalogue.edge_array,
            accepts,
            np.array(catalogue.kind, np.int64),
            self._bitsets(catalogue.of_kind),
            Symmetries.of(problem, symmetries),
            use_deadlines and not problem.spares,
        )
        self.nbytes = self.domains.nbytes + accepts.nbytes + self.constraints.of_kind.nbytes
        self.node_steps: costs.Steps = {
            "constrained node": 1,
            "constrained cell": self.cells,
            "constrained word": self.cells * self.words,
            "constrained symmetry": len(symmetries),
        }
        self.node_seconds = costs.seconds(self.node_steps)

    def _bitsets(self, sets: Sequence[FaceSet]) -> np.ndarray:
        data = b"".join(faces.to_bytes(8 * self.words, "little") for faces in sets)
        return np.frombuffer(data, "<i8").astype(np.int64).reshape(len(sets), self.words)

    def empty_position(self) -> kernel.Position:
        marks = np.zeros((self.cells + 1, 5), np.int64)
        marks[0, [kernel.CELL, kernel.ON_START, kernel.ON_STOP]] = EMPTY, 1, 1
        return kernel.Position(
            np.full(self.cells, EMPTY, np.int64),
            self.domains.copy(),
            self._bitsets([self.problem.catalogue.everything])[0],
            np.array(self.problem.catalogue.stock, np.int64),
            np.empty((self.cells, self.problem.board.sides, self.words), np.int64),
            np.empty((self.cells, self.words), np.int64),
            np.empty(self.words, np.int64),
            marks,
        )

    def cursor(self) -> "_Paths":
        return _Paths(self)

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe:
        width = max(4, min(width // 4, 2_000_000 // (self.cells * self.cells * self.words)))
        paths = _Paths(self)
        sizes = np.zeros(self.cells, np.int64)
        shares = np.ones(self.cells, np.float64)
        levels = []
        for depth in range(self.cells):
            clock.heed()
            allowed, faces = paths.options(), paths.faces[:, :depth]
            if depth < len(start) and tuple(faces[0].tolist()) == start[:depth]:
                allowed[0, : first_rank(as_array(start), depth)] = 0
            if depth < len(stop) and tuple(faces[-1].tolist()) == stop[:depth]:
                allowed[-1, end_rank(as_array(stop), depth) :] = 0
            parents, chosen = allowed.nonzero()
            if len(parents) > width:
                shares[depth] = width / len(parents)
                sample = ((np.arange(width) + rng.random()) / shares[depth]).astype(np.int64)
                parents, chosen = parents[sample], chosen[sample]
            if not len(parents):
                break
            paths.extend(parents, chosen)
            sizes[depth] = len(parents)
            levels.append(paths.faces)
        return summarise(sizes, shares, lambda level, n: tuple(levels[level - 1][n, :level].tolist()), rng)

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        position = self.empty_position()
        found = np.empty((wanted, self.cells), np.uint16)
        bounds = (as_array(start), as_array(stop))
        nodes = position.marks[1:, kernel.NODES]
        most = max(10, int(_POLL_SECONDS / self.node_seconds))
        depth, rows, quota, resume = 0, 0, min(500, most), None
        while True:
            depth, rows = kernel.advance(self.constraints, position, *bounds, depth, quota, found, rows)
            if depth < 0:
                break
            path = tuple(position.marks[: depth + 1, kernel.FACE].tolist())
            if path > start and ((wanted and rows == len(found)) or not go_on(int(nodes.sum()))):
                resume = path
                break
            quota = min(2 * quota, most)
        return Walk(int(nodes[-1]), nodes, int(nodes.sum()), resume, found[:rows].copy() if wanted else None)


class _Paths:
    """Some paths of equal length, which grow together. With just one, it is the tree's cursor."""

    def __init__(self, tree: ConstrainedTree) -> None:
        self.tree, self.position, self.laid, self.length = tree, tree.empty_position(), 0, 0
        self.cells, self.faces = np.zeros((2, 1, tree.cells), np.int16)

    def options(self) -> np.ndarray:
        """Whether each face may go in each path's next cell, as [path, face]."""
        words = np.empty((len(self.faces), self.tree.words), np.int64)
        self.laid = kernel.branch(
            self.tree.constraints, self.position, self.laid, self.length, self.cells, self.faces, words
        )
        return np.unpackbits(words.astype("<i8").view(np.uint8), axis=1, bitorder="little")

    def extend(self, parents: np.ndarray, faces: np.ndarray) -> None:
        self.cells, self.faces = self.cells[parents], self.faces[parents]
        self.faces[:, self.length] = faces
        self.length += 1

    def branches(self) -> list[Branch] | None:
        if self.length == self.tree.cells:
            return None
        faces = np.flatnonzero(self.options()[0]).tolist()
        cell = Cell(int(self.cells[0, self.length]))
        return [(face, ((cell, (face,)),)) for face in faces]

    def take(self, rank: int) -> None:
        self.extend(np.zeros(1, np.int64), np.array([rank], np.int64))
