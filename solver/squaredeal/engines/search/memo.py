"""The tree of a script, counted with a table of states seen before."""

import math
import threading
from collections.abc import Callable

import numpy as np

from squaredeal.engines.protocol import Path
from squaredeal.engines.search import memo_kernel as k
from squaredeal.engines.search.sweep import Sweep
from squaredeal.engines.search.tables import Tables
from squaredeal.engines.search.tree import END, START, Survey, Walk
from squaredeal.model.board import OUTSIDE
from squaredeal.model.problem import Problem

_LOOK_UP = 12  # the cost of one, in nodes: it nearly always misses the processor's cache


class Memo(Sweep):
    def __init__(self, problem: Problem, tables: Tables, table_bytes: int) -> None:
        super().__init__(problem, tables)
        self.node_seconds = 14e-9
        self.slot_words = k.STATE + len(tables.root)
        self.most_slots = min(max(1, table_bytes // (8 * self.slot_words)), 2**31)
        self._table, self._look_ups, self._lock = np.zeros(0, np.int64), 0, threading.Lock()

        # Look states up only on levels where the subtree below one is likely to cost more than that.
        nodes = super().survey(START, END, 1024, np.random.default_rng(0)).log_nodes
        below = np.append(np.logaddexp.accumulate(nodes[:0:-1])[::-1], -np.inf)
        self.worthwhile = np.append(False, below >= nodes + math.log(_LOOK_UP))  # true too where no probe got
        # While the table can hold a level's states, each is opened once, however many nodes lead to it.
        states = _log_states(problem, tables.cell[:, 0].tolist())
        crowding = np.maximum(states - math.log(self.most_slots), 0)
        merged = np.maximum(np.append(0, nodes[:-1]) - states - 3 * crowding, 0) * self.worthwhile[:-1]
        self._log_merged = np.maximum.accumulate(merged)

    def survey(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Survey:
        survey = super().survey(start, stop, width, rng)
        return survey._replace(
            log_work=survey.log_nodes - self._log_merged + np.log1p(_LOOK_UP * self.worthwhile[1:])
        )

    def rehearse(self, work: int) -> bool:
        """Repeats are usually far commoner than the bound on states promises. True if a trial shows that."""
        walk, rng = self.walk(START, END, lambda so_far: so_far < work), np.random.default_rng(0)
        covered = np.median(
            [Sweep.survey(self, START, walk.resume or END, 2048, rng).visits for _ in range(3)]
        )
        gain = (covered + 1) / (walk.nodes.sum() + 1)
        if gain > 2:
            self._log_merged = np.maximum(self._log_merged, math.log(gain))
        return bool(gain > 2)

    def _table_after(self, look_ups: int) -> np.ndarray:
        """Fresh memory is slow to touch, so the table starts small and is traded up as it fills."""
        with self._lock:
            self._look_ups += look_ups
            slots = len(self._table) // self.slot_words
            if slots <= self._look_ups and slots < self.most_slots:
                # The steps end just at the cap, so that the old table adds little while it lingers.
                larger = (self.most_slots >> shift for shift in range(30, -1, -3))
                slots = next((n for n in larger if n > max(slots, 2**15)), self.most_slots)
                self._table = np.zeros(slots * self.slot_words, np.int64)
            return self._table

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        levels = self.steps + 1
        states, marks = np.zeros((levels, len(self.tables.root)), np.int64), np.zeros((levels, 10), np.int64)
        states[0], marks[0, [k.ON_START, k.ON_STOP, k.SLOT]] = self.tables.root, (1, 1, -1)
        descent = k.Descent(states, marks, np.zeros(10, np.int64), self.worthwhile)
        bounds, nodes = (np.array(start), np.array(stop)), marks[:, k.NODES]
        level, budget, resume, look_ups, table = 0, 5000, None, 0, self._table_after(0)
        while True:
            level = k.advance(self.tables, descent, table, *bounds, level, budget)
            before, look_ups = look_ups, int(nodes @ self.worthwhile)
            work = int(descent.totals[k.WORK]) + _LOOK_UP * look_ups
            if (larger := self._table_after(look_ups - before)) is not table:
                table, marks[:, k.SLOT] = larger, -1
            if level < 0:
                break
            if descent.totals[k.HIGH] >= k.CARRY or not go_on(work):
                ranks = (marks[: level + 1, k.NEXT] - marks[: level + 1, k.BASE]).tolist()
                if (path := (*(rank - 1 for rank in ranks[:-1]), ranks[-1])) > start:
                    resume = path
                    break
            budget = min(2 * budget, 200_000)
        total = int(descent.totals[k.HIGH]) * k.CARRY + int(descent.totals[k.LOW])
        return Walk(total, nodes[1:], work, resume)


def _log_states(problem: Problem, order: list[int]) -> np.ndarray:
    """For each step, the log of a bound on the states before it: ways to use tiles, times open edges."""
    catalogue, neighbours = problem.catalogue, problem.board.neighbours
    ways = np.zeros(1)
    for copies in catalogue.stock:
        shifted = [np.pad(ways, (n, copies - n), constant_values=-np.inf) for n in range(copies + 1)]
        ways = np.logaddexp.reduce(shifted)[: len(order)]
    open_edges: dict[tuple[int, int], float] = {}
    bounds = []
    for step, cell in enumerate(order):
        bounds.append(ways[step] + sum(open_edges.values()))
        for side, other in enumerate(neighbours[cell]):
            if other != OUTSIDE and open_edges.pop((other, cell), None) is None:
                shown = sum(bool(faces & problem.domains[cell]) for faces in catalogue.shows[side].values())
                open_edges[cell, other] = math.log(shown)
    return np.array(bounds)
