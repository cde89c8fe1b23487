"""The search for the closest layout, as work units. Unlike the exhaustive engines, it has no end of its own.

A unit is one thread's endless series of passes, called a line. Its threads share the best layout so far, so
it runs on one machine.
"""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines.beam import orders
from squaredeal.engines.beam.proof import Proof
from squaredeal.engines.beam.scoring import scoring_for
from squaredeal.engines.beam.search import Beam, Scored, widest_for
from squaredeal.engines.beam.tables import Tables
from squaredeal.engines.protocol import Outcome, Unit
from squaredeal.errors import TimeLimitReached
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell

_MEMORY = 320_000_000  # for all the threads' beams
_FIRST_WIDTH, _GROWTH = 50, 8
_PILOT_WIDTH = 400  # passes up to this width are made in every order of cells, to choose among them
_PROVABLE_CELLS = 36  # on a larger board a proof would not end
_MENDING_SHARE = 0.06  # after a pass, this share of its time goes on mending the best layout
_PROOF_NODES = 200_000  # between looks at the clock


def mismatched_cells(problem: Problem, faces: Sequence[int]) -> list[Cell]:
    """One cell of each join that does not match."""
    edges, matches = problem.catalogue.edges, problem.catalogue.palette.matches
    return [
        cell
        for cell, side, other, other_side in problem.board.joins
        if not matches(edges[faces[cell]][side], edges[faces[other]][other_side])
    ]


class ClosestJob:
    def __init__(
        self,
        cases: Sequence[Problem],
        proof_parts: Sequence[Problem],
        start: Scored,
        least: int,
        threads: int,
        seconds: float,
        seed: Sequence[int],
    ) -> None:
        """Set up the search for the best layout.

        Every layout belongs to one of `cases`, and is an image of one in `proof_parts`.

        It is known that no layout has fewer than `least` mismatches.
        """
        self.tables, self.proof_parts = list(map(Tables, cases[:8])), proof_parts
        self.best, self.least = start, least
        self.threads, self.deadline = threads, clock.now() + seconds
        self._lock, self._is_stopped = threading.Lock(), False
        self._lines = [self._line(n, np.random.default_rng([*seed, n])) for n in range(threads)]

    @property
    def is_optimal(self) -> bool:
        return self.best.mismatches <= self.least

    def stop(self) -> None:
        self._is_stopped = True

    def units(self) -> list[Unit]:
        return [Unit(line, (0,), (1,), 1) for line in range(self.threads)]

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        """Run one step of a line of passes.

        A pass cannot be interrupted, so this may take longer than `seconds`.
        """
        with suppress(TimeLimitReached):
            if self._time_left() > 0:
                next(self._lines[unit.part])
        return Outcome({}, 0, [unit] if self._time_left() > 0 else [])

    def _time_left(self) -> float:
        return 0 if self._is_stopped or self.is_optimal else self.deadline - clock.now()

    def _offer(self, layout: Scored | None) -> None:
        """Keep the layout if it is as good as the best, so that mending can drift along a plateau."""
        with self._lock:
            if layout and layout.mismatches <= self.best.mismatches:
                self.best = layout

    def _line(self, number: int, rng: np.random.Generator) -> Iterator[None]:
        """Makes ever wider passes. After each it mends the best layout and, on a small board, proves."""
        proving = (
            self._proving() if number == 0 and self.tables[0].problem.board.size <= _PROVABLE_CELLS else None
        )
        plans = [(tables, order) for tables in self.tables for order in orders.for_layouts(tables.problem)]
        results = [0.0] * len(plans)
        width = _FIRST_WIDTH
        widest = widest_for(self.tables[0], _MEMORY // self.threads)
        while True:
            began = clock.now()
            chosen = range(len(plans)) if width <= _PILOT_WIDTH else [results.index(min(results))]
            for n in chosen:
                layout = self._pass(*plans[n], width, rng)
                results[n] += width**0.5 * (layout.mismatches if layout else len(plans[n][1]))
                yield
            took = clock.now() - began
            if self._time_left() < took / 2:  # there is no time for a pass as wide as the last
                yield from self._for(math.inf, self._mending(rng))
            elif took > 1:
                yield from self._for(took * _MENDING_SHARE, self._mending(rng))
            if proving:
                yield from self._for(2 * took + 0.05, proving)
            affordable = (
                0.93 * width * len(chosen) * self._time_left() / (took + 1e-9) / (3 if proving else 1)
            )
            is_last = width > _PILOT_WIDTH and affordable < 5 * _GROWTH * width
            width = max(1, int(min(widest, affordable if is_last else _GROWTH * width)))

    def _for(self, seconds: float, steps: Iterator[None]) -> Iterator[None]:
        until = clock.now() + seconds
        while clock.now() < until:
            next(steps, None)
            yield

    def _pass(
        self, tables: Tables, order: Sequence[Cell], width: int, rng: np.random.Generator
    ) -> Scored | None:
        began, states = clock.now(), 0

        def width_at(depth: int) -> int:
            """The beam's width at a level, reduced if the pass could not otherwise finish in time."""
            nonlocal states
            if (left := self._time_left()) <= 0:
                return 0
            took = clock.now() - began + 1e-9  # the clock stands still while another thread compiles
            affordable = states * left / took / (len(order) - depth) if depth > 20 else width
            states += (now := max(1, int(min(width, 0.95 * affordable))))
            return now

        self._offer(
            layout := Beam(tables, scoring_for(tables), width, rng).run(
                order, tables.problem.domains, width_at
            )
        )
        return layout

    def _mending(self, rng: np.random.Generator) -> Iterator[None]:
        """Large neighbourhood search (Shaw, 1998): lift the tiles in a window or two, and lay them afresh."""
        while True:
            faces = self.best.faces
            fitting = (
                t for t in self.tables if all(d >> face & 1 for d, face in zip(t.problem.domains, faces))
            )
            tables = next(fitting, None)
            if tables and (bad := mismatched_cells(tables.problem, faces)):
                problem = tables.problem
                window = orders.window(problem.board, [bad[n] for n in rng.integers(len(bad), size=2)], rng)
                kept = [cell for cell in orders.rows(problem) if cell not in window]
                domains = [
                    faces_at if cell in window else 1 << faces[cell]
                    for cell, faces_at in enumerate(problem.domains)
                ]
                beam = Beam(tables, scoring_for(tables, noise=0.3), 1500, rng)
                self._offer(
                    beam.run(
                        [*kept, *window],
                        domains,
                        lambda _: 1500 if self._time_left() > 0 else 0,
                        self.best.mismatches,
                    )
                )
            yield

    def _proving(self) -> Iterator[None]:
        """Rule out one number of mismatches after another, from the least up."""
        while not self.is_optimal:
            for proof in (Proof(Tables(problem)) for problem in self.proof_parts):
                while not (proof.is_finished or self.is_optimal):
                    self._offer(proof.go_on(self.least, _PROOF_NODES))
                    yield
            if not self.is_optimal:
                self.least += 1
