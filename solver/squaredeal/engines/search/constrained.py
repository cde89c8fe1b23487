"""The tree that always branches on the most constrained cell. A path is the faces laid, in turn."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from squaredeal.engines.protocol import Path
from squaredeal.engines.search import constrained_kernel as k
from squaredeal.engines.search.leaders_kernel import EMPTY, rivals_of
from squaredeal.engines.search.tree import Survey, Walk, summarise
from squaredeal.model.problem import Problem
from squaredeal.model.symmetry import Symmetry


class Constrained:
    def __init__(self, problem: Problem, rivals: Sequence[Symmetry], use_deadlines: bool) -> None:
        catalogue = problem.catalogue
        self.problem = problem
        self.cells = problem.board.size
        self.words = (len(catalogue.faces) + 63) // 64
        self.domains = self._bitsets(problem.domains)
        accepts = np.zeros((4, 256, self.words), np.int64)
        for side, by_edge in enumerate(catalogue.accepts):
            accepts[side, list(by_edge)] = self._bitsets(list(by_edge.values()))
        self.grid = k.Grid(
            np.array(problem.board.neighbours, np.int64),
            accepts,
            np.array(catalogue.kind, np.int64),
            self._bitsets(catalogue.of_kind),
            rivals_of(problem, rivals),
            use_deadlines and not problem.spares,
        )
        self.node_seconds = (50 + (1.5 + 0.5 * self.words) * self.cells + 5 * len(rivals)) * 1e-9

    def _bitsets(self, sets: Sequence[int]) -> np.ndarray:
        data = b"".join(faces.to_bytes(8 * self.words, "little") for faces in sets)
        return np.frombuffer(data, "<i8").astype(np.int64).reshape(len(sets), self.words)

    def digest(self) -> str:
        return hashlib.sha256(self.domains.astype("<i8").tobytes() + bytes([self.grid.use_up])).hexdigest()

    def _position(self) -> k.Position:
        marks = np.zeros((self.cells + 1, 5), np.int64)
        marks[0, [k.CELL, k.ON_START, k.ON_STOP]] = EMPTY, 1, 1
        return k.Position(
            np.full(self.cells, EMPTY, np.int64),
            self.domains.copy(),
            self._bitsets([self.problem.catalogue.everything])[0],
            np.array(self.problem.catalogue.stock, np.int64),
            np.empty((self.cells, 4, self.words), np.int64),
            np.empty((self.cells, self.words), np.int64),
            np.empty(self.words, np.int64),
            marks,
        )

    def survey(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Survey:
        width = max(4, min(width // 4, 2_000_000 // (self.cells * self.cells * self.words)))
        position, sizes, shares = self._position(), np.zeros(self.cells, int), np.ones(self.cells)
        cells, faces = np.zeros((1, self.cells), np.int16), np.zeros((1, 0), np.int16)
        levels = []
        for depth in range(self.cells):
            options = np.empty((len(faces), self.words), np.int64)
            k.branches(self.grid, position, cells, faces, options)
            allowed = np.unpackbits(options.astype("<i8").view(np.uint8), axis=1, bitorder="little")
            if depth < len(start) and tuple(faces[0]) == start[:depth]:
                allowed[0, : start[depth]] = 0
            if depth < len(stop) and tuple(faces[-1]) == stop[:depth]:
                allowed[-1, stop[depth] + (depth + 1 < len(stop)) :] = 0
            parents, chosen = allowed.nonzero()
            if len(parents) > width:
                shares[depth] = width / len(parents)
                sample = ((np.arange(width) + rng.random()) / shares[depth]).astype(int)
                parents, chosen = parents[sample], chosen[sample]
            if not len(parents):
                break
            cells, faces = cells[parents], np.column_stack([faces[parents], chosen.astype(np.int16)])
            sizes[depth] = len(faces)
            levels.append(faces)
        return summarise(sizes, shares, lambda level, n: tuple(levels[level - 1][n].tolist()), rng)

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        position, found = self._position(), np.empty((wanted, self.cells), np.uint16)
        bounds, nodes = (np.array(start), np.array(stop)), position.marks[1:, k.NODES]
        depth, rows, budget, resume = 0, 0, 500, None
        while True:
            depth, rows = k.advance(self.grid, position, *bounds, depth, budget, found, rows)
            if depth < 0:
                break
            path = tuple(position.marks[: depth + 1, k.FACE].tolist())
            if path > start and ((wanted and rows == len(found)) or not go_on(int(nodes.sum()))):
                resume = path
                break
            budget = min(2 * budget, int(0.005 / self.node_seconds))
        return Walk(int(nodes[-1]), nodes, int(nodes.sum()), resume, found[:rows].copy() if wanted else None)
