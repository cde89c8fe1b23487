"""The tree of a compiled search program, searched by the batch kernel."""

import math
import mmap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from squaredeal.engines import costs
from squaredeal.engines.jit.bits import RUN
from squaredeal.engines.leaders import Symmetries
from squaredeal.engines.protocol import Path
from squaredeal.engines.search import cuts
from squaredeal.engines.search.batch import stack as layout
from squaredeal.engines.search.batch.kernel import advance
from squaredeal.engines.search.batch.stack import Stack
from squaredeal.engines.search.compile.cursor import CompiledProgram, TableCursor
from squaredeal.engines.search.compile.tables import NO_CELL, shuffled
from squaredeal.engines.search.path_range import END, START, PathRange, as_array
from squaredeal.engines.search.tree import Probe, Walk, summarise
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Symmetry

_LARGE_WORDS = 2_000_000
_MOST_PROBE_WORDS = 4_000_000
_idle_memory: list[np.ndarray] = []


def _fresh_memory(words: int) -> np.ndarray:
    if words < _LARGE_WORDS:
        return np.empty(words, np.int64)
    # Most of a large stack is never touched. In small pages, that part takes no memory.
    pages = mmap.mmap(-1, 8 * words)
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_NOHUGEPAGE)
    return np.frombuffer(pages, np.int64)


@contextmanager
def _borrowed_memory(words: int) -> Iterator[np.ndarray]:
    """A block of memory on loan from a pool, since fresh pages are slow to touch."""
    memory = None
    with suppress(IndexError):
        memory = _idle_memory.pop()
    if memory is None or len(memory) < words:
        memory = _fresh_memory(words)
    yield memory[:words]
    if len(memory) < 4 * _LARGE_WORDS:
        _idle_memory.append(memory)


class BatchTree:
    def __init__(
        self, problem: Problem, compiled: CompiledProgram, symmetries: Sequence[Symmetry] = ()
    ) -> None:
        self.compiled, self.tables, self.steps = compiled, compiled.tables, compiled.steps
        self.symmetries = Symmetries.of(problem, symmetries)
        self.problem, self.cells = problem, problem.board.size
        # A batch may overshoot by one round of runs, the last of which takes in a whole key's candidates.
        self.room = layout.BATCH + layout.RUNS * RUN + int(np.diff(self.tables.starts).max())
        self.node_steps: costs.Steps = {
            "batch node": 1,
            "batch word": compiled.words,
            "batch strip": int(len(self.tables.face) > 1),
            "batch lex-leader": int(len(self.symmetries.colours) > 0),
        }
        self.node_seconds = costs.seconds(self.node_steps)

    @property
    def nbytes(self) -> int:
        return self.compiled.nbytes

    def shuffle(self, rank: np.ndarray) -> None:
        self.tables = self.compiled.tables = shuffled(self.tables, rank)

    def halves(self, start: Path, stop: Path, probe: Probe) -> list[PathRange]:
        return (
            [(start, probe.middle), (probe.middle, stop)] if start < probe.middle < stop else [(start, stop)]
        )

    def starting_at(self, path: Path) -> list[PathRange]:
        return [(path, END), (START, path)] if path > START else [(START, END)]

    def path_of(self, faces: Sequence[int]) -> Path:
        cursor, path = TableCursor(self.compiled), []
        while branches := cursor.branches():
            path.append(
                next(rank for rank, choices in branches if all(faces[at] in some for at, some in choices))
            )
            cursor.take(path[-1])
        return tuple(path)

    def cut_at(self, path: Path) -> cuts.Cut:
        return cuts.cut_at(TableCursor(self.compiled), path)

    def range_between(self, start: cuts.Cut, stop: cuts.Cut | None) -> PathRange | None:
        first = cuts.path_to(TableCursor(self.compiled), start)
        last = END if stop is None else cuts.path_to(TableCursor(self.compiled), stop)
        return None if first is None or last is None else (first, last)

    @contextmanager
    def _stack(self, room: int) -> Iterator[Stack]:
        """A stack at the root."""
        room = (room + 2 * RUN) // 16 * 16 + 8  # an odd number of cache lines, so that rows do not collide
        levels, words = self.steps + 1, self.compiled.words
        with _borrowed_memory(levels * room * (words + 2)) as memory:
            size = levels * room
            stack = Stack(
                memory[2 * size :].reshape(levels, words, room),
                memory[size : 2 * size].view(np.int32).reshape(levels, 2 * room),
                memory[:size].reshape(levels, room),
                np.zeros((levels, 8), np.int64),
                np.empty(room, np.int64),
                np.empty(self.cells, np.int64),
            )
            stack.states[0, :, 0], stack.keys[0, 0], stack.marks[0, layout.SIZE] = self.tables.root, 0, 1
            yield stack

    def _lineage(self, stack: Stack, level: int, state: int) -> tuple[Path, list[int]]:
        """A state's path, and where in its batch each node on that path stands."""
        ranks, places = [], []
        for above in range(level - 1, -1, -1):
            places.append(state)
            link = stack.links.item(above + 1, state)
            state = link >> 32
            ranks.append((link & layout.LOW) - self.tables.starts.item(stack.keys.item(above, state)))
        return tuple(ranks[::-1]), places[::-1]

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe:
        width = min(width, max(64, _MOST_PROBE_WORDS // (self.steps * self.compiled.words)))
        nowhere, luck = np.empty((0, self.cells), np.uint16), rng.random(self.steps)
        with self._stack(width) as stack:
            advance(
                self.tables,
                stack,
                self.symmetries,
                as_array(start),
                as_array(stop),
                0,
                1 << 62,
                nowhere,
                0,
                width,
                luck,
            )
            offered, sampled = np.maximum(stack.marks[:-1, [layout.OFFERED, layout.SAMPLED]], 1).T
            sizes = stack.marks[1:, layout.SIZE]
            return summarise(sizes, sampled / offered, lambda *node: self._lineage(stack, *node)[0], rng)

    def walk(
        self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0, most: float = math.inf
    ) -> Walk:
        with self._stack(self.room) as stack:
            found = np.empty((wanted + len(stack.places) if wanted else 0, self.cells), np.uint16)
            bounds = (as_array(start), as_array(stop))
            no_luck = np.zeros(self.steps, np.float64)
            nodes = stack.marks[1:, layout.NODES]
            level, rows, quota, resume = 0, 0, int(min(20_000, most)), None
            while resume is None:
                level, rows = advance(
                    self.tables, stack, self.symmetries, *bounds, level, quota, found, rows, 0, no_luck
                )
                if level < 0:
                    break
                is_full = wanted and len(found) < rows + len(stack.places)
                if is_full or nodes.sum() >= most or not go_on(int(nodes.sum())):
                    resume = self._resume_path(stack, level, start)
                quota = min(2 * quota, 2_000_000)
        by_depth = np.zeros(self.tables.depth[-1], np.int64)
        by_depth[self.tables.depth - 1] = nodes
        return Walk(
            int(nodes[-1]),
            by_depth,
            int(nodes.sum()),
            resume,
            self._completed(found[:rows].copy()) if wanted else None,
        )

    def _completed(self, rows: np.ndarray) -> np.ndarray:
        """The rows as whole tilings.

        Under a fixing symmetry, the search lays only the first cell of each cycle.
        """
        if symmetry := self.problem.fixed_by:
            next_cell = symmetry.cells
            for first in set(self.tables.cell.ravel().tolist()) - {NO_CELL}:
                cell = first
                while next_cell[cell] != first:
                    rows[:, next_cell[cell]] = np.take(
                        self.problem.catalogue.images(symmetry, cell), rows[:, cell]
                    )
                    cell = next_cell[cell]
        return rows

    def _resume_path(self, stack: Stack, level: int, start: Path) -> Path | None:
        """The path of the next state to expand, unless stopping there would make no progress."""
        path, places = self._lineage(stack, level, stack.marks.item(level, layout.CURSOR))
        if path <= start:
            return None
        # The unit that resumes from this path will make these nodes again, so they are left out of this
        # count.
        for depth, place in enumerate(places, 1):
            marks = stack.marks[depth]
            marks[layout.NODES] -= marks[layout.SIZE] - place - (1 if depth < level else 0)
        return path
