"""The tree of a script, searched by the batch kernel."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from squaredeal.engines.protocol import Path
from squaredeal.engines.search.leaders_kernel import rivals_of
from squaredeal.engines.search.ops import RUN
from squaredeal.engines.search.sweep_kernel import (
    BATCH,
    CURSOR,
    LOW,
    NODES,
    OFFERED,
    ON_START,
    ON_STOP,
    RUNS,
    SAMPLED,
    SIZE,
    Stack,
    advance,
)
from squaredeal.engines.search.tables import Tables
from squaredeal.engines.search.tree import Survey, Walk, summarise
from squaredeal.model.problem import Problem
from squaredeal.model.symmetry import Symmetry

_scratch = threading.local()


class Sweep:
    def __init__(self, problem: Problem, tables: Tables, rivals: Sequence[Symmetry] = ()) -> None:
        self.tables = tables
        self.rivals = rivals_of(problem, rivals)
        self.cells = problem.board.size
        self.steps = len(tables.cell)
        self.room = BATCH + RUNS * RUN + int(np.diff(tables.starts).max())
        in_strips = len(tables.face) > 1
        self.node_seconds = (2.4 + 0.5 * len(tables.root) + 1.4 * in_strips + 40 * (len(rivals) > 1)) * 1e-9

    def digest(self) -> str:
        return self.tables.digest()

    def _stack(self, room: int) -> Stack:
        """A stack at the root. Each thread reuses its memory, since fresh pages are slow."""
        room = (room + 2 * RUN) // 16 * 16 + 8
        levels, words = self.steps + 1, len(self.tables.root)
        need = levels * room * (words + 2)
        if len(getattr(_scratch, "memory", ())) < need:
            _scratch.memory = np.empty(need, np.int64)
        links, keys, states = np.split(_scratch.memory[:need], [levels * room, 2 * levels * room])
        stack = Stack(
            states.reshape(levels, words, room),
            keys.view(np.int32).reshape(levels, 2 * room),
            links.reshape(levels, room),
            np.zeros((levels, 8), np.int64),
            np.empty(room, np.int64),
            np.empty(self.cells, np.int64),
        )
        stack.states[0, :, 0], stack.keys[0, 0], stack.marks[0, SIZE] = self.tables.root, 0, 1
        stack.marks[0, [ON_START, ON_STOP]] = 0
        return stack

    def _lineage(self, stack: Stack, level: int, state: int) -> tuple[Path, list[int]]:
        """A state's path, and where in its batch each node on that path stands."""
        ranks, places = [], []
        for above in range(level - 1, -1, -1):
            places.append(state)
            link = stack.links.item(above + 1, state)
            state = link >> 32
            ranks.append((link & LOW) - self.tables.starts.item(stack.keys.item(above, state)))
        return tuple(ranks[::-1]), places[::-1]

    def survey(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Survey:
        width = min(width, max(64, 4_000_000 // (self.steps * len(self.tables.root))))
        stack, nowhere = self._stack(width), np.empty((0, self.cells), np.uint16)
        bounds, luck = (np.array(start), np.array(stop)), rng.random(self.steps)
        advance(self.tables, stack, self.rivals, *bounds, 0, 1 << 62, nowhere, 0, width, luck)
        offered, sampled = np.maximum(stack.marks[:-1, [OFFERED, SAMPLED]], 1).T
        return summarise(
            stack.marks[1:, SIZE], sampled / offered, lambda *node: self._lineage(stack, *node)[0], rng
        )

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        stack = self._stack(self.room)
        found = np.empty((wanted and wanted + len(stack.places), self.cells), np.uint16)
        luck = np.zeros(self.steps)
        bounds, nodes = (np.array(start), np.array(stop)), stack.marks[1:, NODES]
        level, rows, budget = 0, 0, 20_000
        while True:
            level, rows = advance(
                self.tables, stack, self.rivals, *bounds, level, budget, found, rows, 0, luck
            )
            if level < 0:
                resume = None
                break
            if (wanted and len(found) < rows + len(stack.places)) or not go_on(int(nodes.sum())):
                resume, places = self._lineage(stack, level, stack.marks.item(level, CURSOR))
                if resume > start:
                    break
            budget = min(2 * budget, 2_000_000)
        if resume:
            # Nodes from the resume path on are made again by whoever resumes, so they count there.
            for depth, place in enumerate(places):
                nodes[depth] -= stack.marks[depth + 1, SIZE] - place - (depth + 1 < level)
        by_depth = np.zeros(self.tables.depth[-1], np.int64)
        by_depth[self.tables.depth - 1] = nodes
        return Walk(
            int(nodes[-1]), by_depth, int(nodes.sum()), resume, found[:rows].copy() if wanted else None
        )
