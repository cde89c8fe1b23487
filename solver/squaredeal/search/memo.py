"""The tree of a script, counted with a table of states seen before."""

import math
import threading
from collections.abc import Callable

import numpy as np

from squaredeal.model.board import OUTSIDE
from squaredeal.model.problem import Problem
from squaredeal.model.work import Path
from squaredeal.search import memo_kernel as k
from squaredeal.search.sweep import Sweep
from squaredeal.search.tables import Tables
from squaredeal.search.tree import END, START, Survey, Walk


class Memo(Sweep):
    def __init__(self, problem: Problem, tables: Tables, table_bytes: int) -> None:
        super().__init__(problem, tables)
        self.node_seconds = 45e-9
        self.most_slots = max(1, table_bytes // (8 * (k.STATE + len(tables.root))))
        self._log_states = _log_states(problem, tables.cell.tolist())
        self._table: np.ndarray | None = None
        self._allocating = threading.Lock()

    def survey(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Survey:
        """A state is opened once, so a level holds no more nodes than its parents' states can have."""
        survey = super().survey(start, stop, width, rng)
        above = np.concatenate([[0], survey.log_nodes[:-1]])
        merged = np.maximum(above - self._log_states, 0)
        return survey._replace(log_work=survey.log_nodes - merged)

    def _shared_table(self) -> np.ndarray:
        with self._allocating:
            if self._table is None:
                nodes = self.survey(START, END, 512, np.random.default_rng(0)).visits
                slots = int(min(self.most_slots, max(2 * nodes, 2**16), 2**31))
                self._table = np.zeros(slots * (k.STATE + len(self.tables.root)), np.int64)
            return self._table

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        table, levels = self._shared_table(), self.steps + 1
        states, marks = np.zeros((levels, len(self.tables.root)), np.int64), np.zeros((levels, 10), np.int64)
        states[0], marks[0, [k.ON_START, k.ON_STOP, k.SLOT]] = self.tables.root, (1, 1, -1)
        descent = k.Descent(states, marks, np.zeros(10, np.int64))
        level, budget, resume = 0, 5000, None
        while (
            level := k.advance(self.tables, descent, table, np.array(start), np.array(stop), level, budget)
        ) >= 0:
            if not go_on(int(descent.totals[k.WORK])):
                ranks = (marks[: level + 1, k.NEXT] - marks[: level + 1, k.BASE]).tolist()
                if (path := (*(rank - 1 for rank in ranks[:-1]), ranks[-1])) > start:
                    resume = path
                    break
            budget = min(2 * budget, 200_000)
        total = int(descent.totals[k.HIGH]) * k.CARRY + int(descent.totals[k.LOW])
        return Walk(total, marks[1:, k.NODES], resume)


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
