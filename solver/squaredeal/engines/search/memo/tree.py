"""The tree of a compiled search program, counted with a transposition table."""

import math
import threading
from collections.abc import Callable

import numpy as np

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.batch.tree import BatchTree
from squaredeal.engines.search.compile.cursor import CompiledProgram
from squaredeal.engines.search.memo import kernel
from squaredeal.engines.search.path_range import END, START, as_array
from squaredeal.engines.search.tree import Probe, Walk
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell

_CACHED_STATES = 5000


class MemoTree(BatchTree):
    """A tree that is counted with a transposition table.

    It has the batch tree's shape, so that kernel probes it.
    """

    def __init__(self, problem: Problem, compiled: CompiledProgram, table_bytes: int) -> None:
        super().__init__(problem, compiled)
        self.node_steps = {"memo node": 1}
        self.node_seconds = costs.seconds(self.node_steps)
        # No count passes the product, over the steps, of the most candidates that one key has.
        widest = np.maximum.reduceat(np.diff(self.tables.starts), self.tables.key_base[:-1].astype(np.intp))
        self.limbs = math.prod(widest.tolist()).bit_length() // kernel.LIMB_BITS + 1
        self.slot_words = kernel.STATE + compiled.words + self.limbs
        self.most_slots = min(max(1, table_bytes // (8 * self.slot_words)), 2**31)
        self._table, self._look_ups, self._lock = np.zeros(0, np.int64), 0, threading.Lock()

        # Look states up only on levels where the subtree below one is likely to cost more than that.
        # On levels that the probe never reached, both sides of this comparison are -inf, so states are looked
        # up there.
        nodes = super().probe(START, END, 1024, np.random.default_rng(0)).log_nodes
        below = np.append(np.logaddexp.accumulate(nodes[:0:-1])[::-1], -np.inf)
        self.worthwhile = np.append(False, below >= nodes + math.log(costs.LOOK_UP_NODES))
        # A probe can miss the large subtrees of a lopsided tree. Where states are few, a look-up is cheap.
        states = log_states(problem, self.tables.cell[:, 0].tolist())
        self.worthwhile[1:-2] |= states[1:-1] < math.log(_CACHED_STATES)
        # While the table can hold a level's states, each is opened once, however many nodes lead to it.
        crowding = np.maximum(states - math.log(self.most_slots), 0)
        merged = np.maximum(np.append(0, nodes[:-1]) - states - 3 * crowding, 0) * self.worthwhile[:-1]
        self._log_merged = np.maximum.accumulate(merged)

    @property
    def nbytes(self) -> int:
        return self.compiled.nbytes + self._table.nbytes

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe:
        probe = super().probe(start, stop, width, rng)
        look_ups = np.log1p(costs.LOOK_UP_NODES * self.worthwhile[1:])
        return probe._replace(log_work=probe.log_nodes - self._log_merged + look_ups)

    def rehearse(self, work: int) -> bool:
        """Run for a while, and return whether states repeated far more often than their bound suggested."""
        walk = self.walk(START, END, lambda so_far: so_far < work)
        rng = np.random.default_rng(0)
        covered = sorted(
            BatchTree.probe(self, START, walk.resume or END, 2048, rng).visits for _ in range(3)
        )[1]
        gain = (covered + 1) / (int(walk.nodes.sum()) + 1)
        if gain > 2:
            self._log_merged = np.maximum(self._log_merged, math.log(gain))
        return gain > 2

    def _table_after(self, look_ups: int) -> np.ndarray:
        """The transposition table to use after so many look-ups.

        Fresh memory is slow to touch, so the table starts small and is replaced by larger ones as it fills.
        """
        with self._lock:
            self._look_ups += look_ups
            slots = len(self._table) // self.slot_words
            if slots <= self._look_ups and slots < self.most_slots:
                # The sizes are chosen to end exactly at the cap, so the table before the last is small while
                # both are held.
                larger = (self.most_slots >> shift for shift in range(30, -1, -3))
                slots = next((n for n in larger if n > max(slots, 2**15)), self.most_slots)
                self._table = np.zeros(slots * self.slot_words, np.int64)
            return self._table

    def _descent(self) -> kernel.Descent:
        states, counts, marks = (
            np.zeros((self.steps + 1, width), np.int64) for width in (self.compiled.words, self.limbs, 8)
        )
        states[0] = self.tables.root
        marks[0, [kernel.ON_START, kernel.ON_STOP]] = 1
        return kernel.Descent(states, counts, marks, self.worthwhile)

    def walk(
        self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0, most: float = math.inf
    ) -> Walk:
        descent = self._descent()
        bounds = (as_array(start), as_array(stop))
        table = self._table_after(0)
        marks, nodes = descent.marks, descent.marks[:, kernel.NODES]
        level, visits, quota, resume, look_ups = 0, 0, 5000, None, 0
        while True:
            level, visits = kernel.advance(self.tables, descent, table, *bounds, level, visits, quota)
            before, look_ups = look_ups, int(nodes @ self.worthwhile)
            work = int(visits) + costs.LOOK_UP_NODES * look_ups
            if (larger := self._table_after(look_ups - before)) is not table:
                table, marks[:, kernel.SLOT] = larger, kernel.NO_SLOT
            if level < 0:
                break
            if nodes.sum() >= most or not go_on(work):
                *above, last = (marks[: level + 1, kernel.NEXT] - marks[: level + 1, kernel.BASE]).tolist()
                if (path := (*(rank - 1 for rank in above), last)) > start:
                    resume = path
                    break
            quota = min(2 * quota, 200_000)
        limbs = descent.counts.astype(object).sum(0)
        total = sum(int(limb) << kernel.LIMB_BITS * n for n, limb in enumerate(limbs))
        return Walk(total, nodes[1:], work, resume)


def log_states(problem: Problem, order: list[Cell]) -> np.ndarray:
    """For each step, the log of a bound on the states before it: ways to use tiles, times open edges."""
    catalogue = problem.catalogue
    ways = np.full(len(order), -np.inf)
    ways[0] = 0
    for copies in catalogue.stock:
        clock.check_deadline()
        without = ways.copy()
        for used in range(1, min(copies + 1, len(order))):
            ways[used:] = np.logaddexp(ways[used:], without[:-used])
    open_edges: dict[tuple[Cell, int], float] = {}
    bounds = []
    for step, cell in enumerate(order):
        clock.check_deadline()
        bounds.append(ways[step] + sum(open_edges.values()))
        for _, side, other, other_side in problem.board.joins_of[cell]:
            if open_edges.pop((other, other_side), None) is None:
                shown = sum(bool(faces & problem.domains[cell]) for faces in catalogue.shows[side].values())
                open_edges[cell, side] = math.log(shown)
    return np.array(bounds, np.float64)
