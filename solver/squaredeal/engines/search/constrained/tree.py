"""The tree that chooses a cell at each node, by the fewest faces or by a user's hook."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.jit.bits import WORD, from_words, in_words
from squaredeal.engines.leaders import EMPTY, Symmetries
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.constrained import heuristics, kernel, paths
from squaredeal.engines.search.constrained.kernel import ASKED, CELL, FAILURES, FIRST, NEXT, NODES
from squaredeal.engines.search.constrained.paths import Frame
from squaredeal.engines.search.cuts import Cut, Decision
from squaredeal.engines.search.path_range import END, START, PathRange
from squaredeal.engines.search.tree import Probe, TreeSpec, Walk
from squaredeal.options import Hook
from squaredeal.puzzle.problem import FaceSet
from squaredeal.puzzle.tiles import members

_POLL_SECONDS = 0.005  # between looks at the clock
_DESCENT_WIDTH = 64  # a probe makes one descent for so much of its width
_NO_LUCK = np.zeros(0, np.float64)


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


class ConstrainedTree:
    def __init__(self, spec: TreeSpec, hook: Hook | None = None) -> None:
        problem, catalogue, board = spec.problem, spec.problem.catalogue, spec.problem.board
        self.problem, self.hook, self.cells = problem, hook, board.size
        self.words = (len(catalogue.faces) - 1) // WORD + 1
        self.domains = self._bitsets(problem.domains)
        self.neighbours, self.facing = np.full((2, self.cells, board.sides), -1, np.int64)
        for cell, side, other, other_side in (join for joins in board.joins_of for join in joins):
            self.neighbours[cell, side], self.facing[cell, side] = other, other_side
        accepts = np.zeros((board.sides, 256, self.words), np.int64)
        for side, by_edge in enumerate(catalogue.accepts):
            accepts[side, list(by_edge)] = self._bitsets(list(by_edge.values()))
        self.edges, self.mates = (
            np.array(catalogue.edge_array, np.int64),
            np.array(catalogue.palette.mates, np.int64),
        )
        # Every walk of this tree shares these, so that how it is cut into slices changes no choice.
        self.failures = np.zeros(self.cells, np.int64)
        self.constraints = kernel.Constraints(
            accepts,
            np.array(catalogue.kind, np.int64),
            self._bitsets(catalogue.of_kind),
            np.arange(len(catalogue.faces), dtype=np.int64),
            Symmetries.of(problem, spec.symmetries),
            looks_ahead="deadlines" not in spec.without,
            uses_up="deadlines" not in spec.without and not problem.spares,
            asks=bool(hook and hook.choose),
        )
        self._advance = heuristics.loop_for(hook) if hook and hook.cell_score else kernel.advance
        self.nbytes = self.domains.nbytes + accepts.nbytes + self.constraints.of_kind.nbytes
        self.node_steps: costs.Steps = {
            "constrained node": 1,
            "constrained cell": self.cells,
            "constrained word": self.cells * self.words,
            "constrained symmetry": len(spec.symmetries),
            "chosen cell": self.cells * self.constraints.asks,
        }
        self.node_seconds = costs.seconds(self.node_steps)

    def _bitsets(self, sets: Sequence[FaceSet]) -> np.ndarray:
        return in_words(sets, self.words).reshape(len(sets), self.words)

    def shuffle(self, rank: np.ndarray) -> None:
        self.constraints = self.constraints._replace(rank=rank)

    def _at(self, path: Path, failures: np.ndarray) -> tuple[kernel.Position, kernel.State]:
        """An empty board, with the path's frames filled in for the loop to follow."""
        catalogue = self.problem.catalogue
        position = kernel.Position(
            np.zeros(self.cells, np.int64),
            np.full(self.cells, EMPTY, np.int64),
            failures,
            self.domains.copy(),
            in_words([catalogue.everything], self.words),
            np.array(catalogue.stock, np.int64),
            np.empty((self.cells, self.problem.board.sides, self.words), np.int64),
            np.zeros((self.cells + 1, 6), np.int64),
            np.empty(sum(map(int.bit_count, self.problem.domains)), np.uint16),
            np.empty(self.words, np.int64),
            np.empty(len(catalogue.faces), np.float64),
        )
        position.frames[:, CELL] = EMPTY
        for depth, frame in enumerate(paths.frames_of(path)):
            self._fill(position, depth, frame)
        options, laid, _, domains, in_stock, *_ = position
        arrays = (
            options,
            laid,
            self.neighbours,
            self.facing,
            self.edges,
            failures,
            domains,
            in_stock,
            self.mates,
        )
        parameters = heuristics.parameters_of(self.hook) if self.hook and self.hook.cell_score else None
        return position, kernel.State._make(
            [0, *map(_read_only, arrays), parameters or kernel.NoParameters()]
        )

    @staticmethod
    def _fill(position: kernel.Position, depth: int, frame: Frame) -> None:
        first = position.frames[depth - 1, kernel.END] if depth else 0
        position.frames[depth, :NODES] = frame.cell, first, first, first + len(frame.faces)
        position.faces[first : first + len(frame.faces)] = frame.faces

    def _ask(self, position: kernel.Position, depth: int) -> Frame:
        """The choice of a hook that runs in Python."""
        assert self.hook and self.hook.choose
        sets = from_words((position.domains & position.in_stock).ravel(), self.words)
        rank, faces = self.constraints.rank.tolist(), position.laid.tolist()
        laid = {cell: faces[cell] for cell in position.frames[:depth, CELL].tolist()}
        candidates = {
            cell: sorted(members(own), key=rank.__getitem__)
            for cell, own in enumerate(sets)
            if cell not in laid
        }
        return Frame(*self.hook.choose(laid, candidates, position.failures.tolist()))

    def _run(self, position: kernel.Position, state: kernel.State, depth: int, *more: Any) -> tuple[int, int]:
        """One call of the loop. If it stops to ask the hook, the frame is filled for the next call."""
        depth, rows = self._advance(self.constraints, position, state, depth, *more)
        if depth >= 0 and position.frames[depth, CELL] == ASKED:
            self._fill(position, depth, self._ask(position, depth))
        return depth, rows

    @staticmethod
    def _path_left(position: kernel.Position, depth: int) -> Path:
        """The path of the work that is left.

        Above the current depth, each frame's first face is the one that lies on the board.
        """
        frames = enumerate(position.frames[: depth + 1, :NODES].tolist())
        return paths.of_frames(
            [Frame(cell, position.faces[at - (n < depth) : end].tolist()) for n, (cell, _, at, end) in frames]
        )

    def walk(
        self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0, most: float = math.inf
    ) -> Walk:
        position, state = self._at(start, self.failures)
        found, frames = np.empty((wanted, self.cells), np.uint16), position.frames
        nodes, given = frames[:-1, NODES], max(len(paths.frames_of(start)) - 1, 0)
        nodes[:given] = -1  # whoever made the path has counted the nodes on it
        quota = 1 + int(_POLL_SECONDS / self.node_seconds)
        depth, rows, work, poll_at, resume = 0, 0, -given, min(500, quota), None
        while resume is None:
            depth, rows = self._run(
                position, state, depth, int(min(poll_at, most)) - work, found, rows, _NO_LUCK
            )
            if depth < 0:
                break
            work = int(nodes.sum())
            if frames[depth, NEXT] == frames[depth, kernel.END]:
                continue  # a frame that is empty cannot be the end of a path
            if work >= most or 0 < wanted == rows or (work >= poll_at and not go_on(work)):
                resume = self._path_left(position, depth)
            elif work >= poll_at:
                poll_at = work + min(work, quota)
        listed = found[:rows].copy() if wanted else None
        return Walk(
            int(frames[-1, NODES]), nodes, int(nodes.sum()), resume, listed, int(frames[:, FAILURES].sum())
        )

    def _descents(
        self, start: Path, rng: np.random.Generator
    ) -> Iterator[tuple[np.ndarray, kernel.Position]]:
        """Knuth's random descents. Each gives the log of its estimate of the nodes at each depth."""
        nowhere = np.empty((0, self.cells), np.uint16)
        while True:
            clock.check_deadline()
            position, state = self._at(start, self.failures.copy())
            frames, luck, depth = position.frames, rng.random(self.cells), 0
            while True:
                depth, _ = self._run(position, state, depth, self.cells + 1, nowhere, 0, luck)
                if frames[depth, NODES] or frames[depth, FIRST] == frames[depth, kernel.END]:
                    break
            taken = frames[: int(frames[:-1, NODES].sum())]
            yield np.log(taken[:, kernel.END] - taken[:, FIRST]).cumsum(), position

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe:
        affordable = int(_POLL_SECONDS / self.node_seconds / self.cells)
        number = max(1, min(width // _DESCENT_WIDTH, affordable))
        log_sums, deepest, most, work, is_exact = np.full(self.cells, -np.inf), start, 0, 0, True
        for _, (logs, position) in zip(range(number), self._descents(start, rng)):
            log_sums[: len(logs)] = np.logaddexp(log_sums[: len(logs)], logs)
            work, is_exact = work + len(logs), is_exact and not logs.any()
            if len(logs) > most:
                position.frames[len(logs) - 1, NEXT] -= 1
                most, deepest = len(logs), self._path_left(position, len(logs) - 1)
        log_nodes = log_sums - math.log(number)
        return Probe(log_nodes, log_nodes, START, deepest, work, is_exact)

    def halves(self, start: Path, stop: Path, probe: Probe) -> list[PathRange]:
        """Split a path range in two.

        The shallowest frame with a choice gives up half its faces. A hook in Python gets one thread.
        """
        frames = paths.frames_of(start)
        depth = next((n for n, frame in enumerate(frames) if len(frame.faces) > 1), None)
        if depth is None or self.constraints.asks:
            return [(start, stop)]
        (cell, faces), above = frames[depth], frames[:depth]
        earlier, later = (
            Frame(cell, faces[: (len(faces) + 1) // 2]),
            Frame(cell, faces[(len(faces) + 1) // 2 :]),
        )
        return [
            (paths.of_frames([*above, earlier, *frames[depth + 1 :]]), END),
            (paths.of_frames([*above, later]), END),
        ]

    def starting_at(self, path: Path) -> list[PathRange]:
        """The whole tree, as one path range. The paths of descents and of tilings leave out no face."""
        return [(path, END)]

    def path_of(self, faces: Sequence[int]) -> Path:
        cut = [Decision(cell, (faces[cell],), ()) for cell in self.problem.board.narrow_order()]
        return paths.path_from(self.problem, cut) or START

    def cut_at(self, path: Path) -> Cut:
        return paths.cut_at(self.problem, path)

    def range_between(self, start: Cut, stop: Cut | None) -> PathRange | None:
        path = paths.path_from(self.problem, start) if stop is None else None
        return None if path is None else (path, END)
