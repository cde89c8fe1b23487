"""Runs a job's units in short slices, and adds up what they return.

A slice that does not finish its unit returns the rest, cut in two. The earliest units run first, so the
list of pending units stays short however long the job is. When a thread has nothing to do, the running
slices are pre-empted to share their work.
"""

import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from itertools import zip_longest
from typing import NamedTuple, Protocol

import numpy as np

from squaredeal import clock
from squaredeal.control import Control
from squaredeal.engines.protocol import Outcome, Plan, Runnable, Unit
from squaredeal.errors import TimeLimitReached

_EARLIEST = 0.2  # seconds of work, before which the pace is mostly overhead
_MOST_KEPT = 2000
_SHORTEST_SLICE = 0.002
_LONGEST_SLICE = 1.0
_MOST_HELD = 8


class Pace:
    """Forecasts a run's time, and revises that as units prove larger or smaller than they seemed.

    The range runs from the least to the greatest forecast over the later half of the run so far.
    """

    def __init__(self) -> None:
        # Each entry has the time at which a forecast was made, and the total time that it predicted.
        self._forecasts: deque[tuple[float, float]] = deque(maxlen=_MOST_KEPT)

    def seconds_left(self, elapsed: float, done: float, left: float) -> tuple[float, float] | None:
        """The forecast of the time left, given the amounts of work that are `done` and `left`."""
        if elapsed < _EARLIEST or not done:
            return None
        forecasts = self._forecasts
        if not forecasts or elapsed - forecasts[-1][0] > elapsed / _MOST_KEPT:
            forecasts.append((elapsed, elapsed * (1 + left / done)))
        while len(forecasts) > 1 and forecasts[0][0] < elapsed / 2:
            forecasts.popleft()
        wholes, now = [whole for _, whole in forecasts], elapsed * left / done
        return max(min(wholes) - elapsed, now / 2), max(max(wholes) - elapsed, now)


class Ledger(NamedTuple):
    """The state of a run. It is replaced whole, so an interrupt never finds it half updated."""

    pending: tuple[Unit, ...]  # running ones included
    sums: dict[int, int]
    done: float = 0.0
    nodes: tuple[int, ...] = ()

    @classmethod
    def fresh(cls, units: list[Unit]) -> "Ledger":
        return cls(tuple(units), {})

    @property
    def left(self) -> float:
        return sum(unit.size for unit in self.pending)

    @property
    def fraction(self) -> float:
        return min((self.done + 1e-15) / (self.done + self.left + 1e-12), 0.9999) if self.pending else 1.0

    def after(self, unit: Unit, outcome: Outcome) -> "Ledger":
        at, sums = self.pending.index(unit), Counter(self.sums)
        sums.update(outcome.sums)
        nodes = tuple(a + b for a, b in zip_longest(self.nodes, outcome.nodes, fillvalue=0))
        pending = (*self.pending[:at], *outcome.rest, *self.pending[at + 1 :])
        return Ledger(pending, dict(sums), self.done + outcome.size, nodes)


class Found(NamedTuple):
    part: int
    rows: np.ndarray


class Pool(Protocol):
    grace: float  # how long to wait for running slices once time is up

    def width(self) -> int:
        """How many units to keep in flight."""

    def slice_for(self, left: float) -> float:
        """The longest that a slice should run, with so many seconds of work left in all."""

    def submit(self, unit: Unit, seconds: float) -> Future[Outcome]: ...

    def preempt(self, wanted: bool) -> None:
        """Ask running slices to end early, or stop asking.

        A pool that cannot reach its slices ignores this.
        """

    def close(self) -> None: ...


class Threads:
    """The pool that runs each slice in a thread of this process. The kernels release the GIL."""

    longest_slice = 0.15
    grace = math.inf

    def __init__(self, job: Runnable, threads: int) -> None:
        self.job, self.threads = job, threads
        self.is_preempting = False

    def width(self) -> int:
        return self.threads

    def slice_for(self, left: float) -> float:
        return self.longest_slice

    def submit(self, unit: Unit, seconds: float) -> Future[Outcome]:
        if unit.size < _SHORTEST_SLICE / 2:  # a thread would take longer to start
            done: Future[Outcome] = Future()
            done.set_result(self.job.run(unit, _SHORTEST_SLICE))
            return done
        earliest = clock.now() + _SHORTEST_SLICE
        return clock.in_thread(
            lambda: self.job.run(unit, seconds, lambda: self.is_preempting and clock.now() > earliest)
        )

    def preempt(self, wanted: bool) -> None:
        self.is_preempting = wanted

    def close(self) -> None:
        self.preempt(True)


def _outcome(future: Future[Outcome], ledger: Ledger, control: Control) -> Outcome:
    try:
        return future.result()
    except TimeLimitReached:  # met while a slice was building its tables
        raise control.stopped(ledger.fraction) from None


def drive(
    job: Runnable,
    ledger: Ledger,
    control: Control,
    task: str,
    ordered: bool = False,
    pool: Pool | None = None,
) -> Iterator[tuple[Ledger, list[Found]]]:
    """Run a job's units, yielding the ledger as it changes, with any new tilings. Raises TimeLimitReached.

    If `ordered`, tilings come in the order of the units, whatever the number of threads; they may then
    lag behind the ledger. The units run on this machine's threads, unless another pool is given.
    """
    began, done_before, seconds, pace = clock.now(), ledger.done, _SHORTEST_SLICE, Pace()
    running: dict[Future[Outcome], Unit] = {}
    # The pending units in order, with the tilings that must wait for the units before them.
    line: list[Unit | Found] = list(ledger.pending)
    with closing(pool or Threads(job, control.jobs)) as pool:
        while ledger.pending:
            control.deadline.check_cancelled()
            stopping = control.must_stop()
            if (stopping and not running) or control.remaining() < -pool.grace:
                yield ledger, [item for item in line if isinstance(item, Found)]
                raise control.stopped(ledger.fraction)
            width, busy = pool.width(), set(running.values())
            clogged = len(line) - len(ledger.pending) >= _MOST_HELD
            for unit in ledger.pending[: 0 if stopping else 1 if clogged else width]:
                if unit not in busy and len(running) < width:
                    length = min(seconds, control.remaining(), pool.slice_for(ledger.left))
                    running[pool.submit(unit, max(length, _SHORTEST_SLICE))] = unit
            pool.preempt(len(ledger.pending) < width)
            if not running:
                time.sleep(0.02)  # the pool has no workers just now
            for future in wait(running, 0.05, FIRST_COMPLETED).done:
                unit, outcome = running.pop(future), _outcome(future, ledger, control)
                ledger, control.shared.worked = ledger.after(unit, outcome), True
                found = (
                    [Found(unit.part, outcome.found)]
                    if outcome.found is not None and len(outcome.found)
                    else []
                )
                at = next(n for n, item in enumerate(line) if isinstance(item, Unit) and item == unit)
                line[at : at + 1] = [*found, *outcome.rest] if ordered else outcome.rest
                ready = [] if ordered else found
                while line and isinstance(front := line[0], Found):
                    ready.append(front)
                    del line[0]
                if len(ledger.pending) >= min(width, 4) or width == 1:
                    seconds = min(4 * seconds, _LONGEST_SLICE)
                yield ledger, ready
            left = pace.seconds_left(clock.now() - began, ledger.done - done_before, ledger.left)
            control.report(task, ledger.fraction, left)


def finish(job: Plan, control: Control, task: str = "Counting") -> Counter[int]:
    """Run a job that lists nothing to its end, and give its counts."""
    ledger = Ledger.fresh(job.units())
    for ledger, _ in drive(job, ledger, control, task):  # noqa: B007, B020
        pass
    return job.counts(ledger.sums)
