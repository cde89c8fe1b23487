"""Times one strategy on one puzzle, once."""

import math
import threading
import time
from dataclasses import replace
from typing import Any, NamedTuple

from squaredeal.control import Control
from squaredeal.engines.choosing.listing import Wanted
from squaredeal.engines.choosing.named import search_to_measure
from squaredeal.engines.driving.driver import Ledger, drive
from squaredeal.engines.jit.kernels import load_numba_at_once
from squaredeal.engines.listing import batches
from squaredeal.engines.protocol import Stored
from squaredeal.engines.search.engine import Course, MeasuredSearch, SearchJob, SearchPlan
from squaredeal.errors import OutOfReach, TimeLimitReached
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.problem import forget_catalogues
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.benching.runs import Run
from squaredeal.questions.benching.variants import Variant
from squaredeal.questions.counting import Counting


class Task(NamedTuple):
    blank: Run  # It says what to run, and has no results yet.
    puzzle: Puzzle
    variant: Variant


class _Measurement:
    """One run in progress.

    It keeps the results as they come, since a time limit can end the work at any point.
    """

    def __init__(self, task: Task, control: Control) -> None:
        self.run, self.variant, self.control = task.blank, task.variant, control
        # Each run must pay for its own tables and symmetries, or the first on each puzzle would pay for all.
        self.puzzle = replace(task.puzzle)
        group_of.cache_clear()
        forget_catalogues()

    def _note(self, **results: Any) -> None:
        self.run = replace(self.run, **results)

    def _note_nodes(self, recipe: Stored, nodes: int, by_depth: tuple[int, ...] | None) -> None:
        """Record the nodes of a run, if it has any.

        Only a backtracking search has nodes, and one that lays strips never makes most of them.
        """
        if self.variant.method.engine in ("auto", "search") and self.variant.method.strategy == "auto":
            self._note(chosen=recipe.get("strategy") or recipe.get("engine"))
        if recipe.get("engine") in ("plain", "search") and not recipe.get("strips"):
            self._note(nodes=nodes, nodes_by_depth=by_depth)

    def _go_on(self) -> bool:
        self.control.deadline.check_cancelled()
        return not self.control.time_is_up()

    def _search_in_order(self, job: SearchJob) -> None:
        run, unit = self.run, self.variant.restart_nodes
        search = MeasuredSearch(
            job, Course(run.first, run.node_limit or math.inf, run.shuffle, unit), self._go_on
        )
        try:
            is_complete = search.run()
        finally:
            self._note_nodes(job.recipe(), search.nodes, search.nodes_by_depth)
            self._note(failures=search.failures, restarts=search.restarts if unit else None)
        if is_complete:
            self._note(**{"found": search.tilings > 0} if run.first else {"count": search.tilings})
        elif search.nodes == run.node_limit:
            self._note(reason="stopped by the node limit", stopped="nodes")
        else:
            raise TimeLimitReached

    def _search_on_threads(self, job: SearchJob) -> None:
        plan = job if isinstance(job, SearchPlan) else SearchPlan(job.request, job.tactics, job.ordered_parts)
        ledger = Ledger.fresh(plan.units())
        try:
            for ledger, _ in drive(plan, ledger, self.control, "Counting"):  # noqa: B007, B020
                pass
        finally:
            self._note_nodes(job.recipe(), sum(ledger.nodes), ledger.nodes)
        self._note(count=plan.counts(ledger.sums).total())

    def _count(self) -> None:
        counting = Counting(self.puzzle, self.variant.method, self.control, quiet=True)
        try:
            self._note(count=counting.run())
        finally:
            self._note_nodes(counting.recipe, sum(counting.ledger.nodes), counting.ledger.nodes)

    def work(self) -> None:
        run, method = self.run, self.variant.method
        if self.variant.is_search:
            if self.variant.strips and run.node_limit:
                raise OutOfReach("strips skip nodes, so a node limit cannot stop them")
            strips = self.variant.strips or (method.strategy == "auto" and not (run.first or run.node_limit))
            job = search_to_measure(self.puzzle, method, self.control, run.first, strips)
            (self._search_in_order if run.jobs == 1 else self._search_on_threads)(job)
        elif run.node_limit:
            raise OutOfReach("a node limit can stop only a strategy of the search")
        elif not run.first:
            self._count()
        elif method.engine == "auto":
            found = batches(self.puzzle, method, self.control, Wanted(1, seed=run.shuffle or 0))
            self._note(found=any(map(len, found)))
        else:
            raise OutOfReach("this engine can only count; it cannot list tilings")


def measured(task: Task, cancel: threading.Event | None = None) -> Run:
    """The run filled in. Its time includes planning and building tables, but not compiling."""
    load_numba_at_once()
    began, began_on_cpu = time.perf_counter(), time.process_time()
    control = Control(task.blank.jobs, task.blank.time_limit, None, cancel)
    measurement = _Measurement(task, control)
    try:
        with control.active():
            measurement.work()
        run = measurement.run
    except OutOfReach as error:
        return replace(task.blank, reason=str(error))
    except TimeLimitReached as stop:
        run = replace(measurement.run, reason=stop.in_brief(), stopped="time")
    seconds = control.elapsed()
    paused = time.perf_counter() - began - seconds
    cpu_seconds = max(time.process_time() - began_on_cpu - paused, 0)
    return replace(run, seconds=round(seconds, 7), cpu_seconds=round(cpu_seconds, 7))
