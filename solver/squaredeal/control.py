"""The limits that a run works within, and those that it hands to each of its tasks."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from typing import TypeVar

from squaredeal import options
from squaredeal.clock import GRACE, Deadline, Stopwatch, never
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.progress import Meter, Progress
from squaredeal.text import option, quoted

Item = TypeVar("Item")


def usable_cores() -> int:
    """The cores that this process may run on, less any that a container's quota withholds."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return cores
    return max(1, min(cores, math.ceil(quota / period)))


class _Shared:
    """What decides, for a run and all its tasks, whether it may stop at its time limit."""

    worked = False  # some unit has run, so there is progress to report on stopping
    owes_a_unit = False  # the run keeps a checkpoint, and has not yet advanced it


class Control:
    """What a task is given to work within: its number of threads, its deadline and its progress meter."""

    def __init__(
        self,
        jobs: int | None = None,
        time_limit: float | None = None,
        progress: Callable[[Progress], object] | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        if progress is not None and not callable(progress):
            raise InputError(f"{option('progress')} is a function, not {quoted(progress)}")
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise InputError(f"{option('cancel')} is a threading.Event, not {quoted(cancel)}")
        self.jobs = usable_cores() if jobs is None else options.whole(jobs, "jobs", 1, 4096)
        self.time_limit = options.seconds(time_limit)
        self.shared = shared = _Shared()
        self.deadline = Deadline(Stopwatch(), self.time_limit, cancel, is_waived=lambda: shared.owes_a_unit)
        self.meter = Meter(progress)

    @contextmanager
    def active(self) -> Iterator["Control"]:
        """A block in which this control's deadline is the current one."""
        with self.deadline.current():
            self.deadline.check()
            try:
                yield self
            except TimeLimitReached as stop:
                stop.done = stop.done or self.meter.whole.fraction
                raise

    @contextmanager
    def whole_run(self) -> Iterator["Control"]:
        """As `active`, for all that one public function does."""
        with self.active():
            self.report("Starting", 0)
            yield self
            self.report("Done", 1)

    def lazily(self, items: Iterable[Item]) -> Iterator[Item]:
        """As `whole_run`, for an iterator: active while an item is made, but not while the caller has it."""
        iterator = iter(items)
        try:
            while True:
                with self.active():
                    item = next(iterator)
                yield item
        except StopIteration:
            self.report("Done", 1)
        finally:
            getattr(iterator, "close", lambda: None)()

    def cancellably(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, with the deadline checked between any two, since they may be made in batches."""
        for item in items:
            self.deadline.check()
            yield item

    def elapsed(self) -> float:
        return self.deadline.stopwatch.elapsed()

    def remaining(self) -> float:
        return self.deadline.remaining()

    def time_is_up(self) -> bool:
        return self.remaining() <= 0

    def must_hurry(self) -> bool:
        """Whether planning should settle for what it has."""
        return self.time_is_up() and not self.deadline.is_waived()

    def must_stop(self) -> bool:
        return self.shared.worked and self.must_hurry()

    def check(self, done: float = 0.0) -> None:
        if self.must_stop():
            raise self.stopped(done)
        self.deadline.check()

    def stopped(self, fraction: float) -> TimeLimitReached:
        """The error for a task that was stopped part way. Its `done` is a fraction of the whole run."""
        return TimeLimitReached(self.meter.of_whole(fraction))

    def report(self, task: str, fraction: float, seconds_range: tuple[float, float] | None = None) -> None:
        self.meter.report(task, fraction, seconds_range)

    def portion(self, start: float, end: float) -> "Control":
        """The control for a task that makes up this part of the work, given as fractions."""
        part = copy(self)
        part.meter = self.meter.portion(start, end)
        return part

    def aside(self) -> "Control":
        """The control for a task whose progress says nothing of the whole."""
        return self.portion(0, 0)

    def within(self, seconds: float, jobs: int | None = None) -> AbstractContextManager["Control"]:
        """A block for a side task, which is given up after so many seconds."""
        side = self.aside()
        side.time_limit = max(0, min(seconds, self.remaining()))
        side.jobs = jobs or self.jobs
        side.deadline = self.deadline._replace(
            at=min(self.deadline.at, self.elapsed() + seconds), is_waived=never
        )
        return side.active()

    def trial(self, seconds: float) -> AbstractContextManager["Control"]:
        """A block for timing a task as if it ran alone on one thread. It is cut off after so many seconds."""
        side = Control(1, None, None, self.deadline.cancel)
        seconds = max(0, min(seconds, self.remaining() + GRACE / 2))
        side.deadline = side.deadline._replace(at=seconds, grace=min(seconds, GRACE / 4))
        return side.active()
