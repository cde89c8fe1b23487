"""One run's limits: its clock, its deadline, its threads, and who hears of its progress.

A run makes its deadline current while it works, in its own thread and in those that it starts. Code far
below it calls `heed()` and needs no argument for that. Runs in other threads have other deadlines.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from copy import copy
from decimal import Decimal
from typing import NamedTuple, TypeVar

from squaredeal import options
from squaredeal.errors import Cancelled, InputError, TimeLimitReached
from squaredeal.text import option, quoted

Result = TypeVar("Result")

# Planning may overrun a limit by this many seconds, so that a short run can still say how far it got.
GRACE = 0.7
Item = TypeVar("Item")


def never() -> bool:
    return False


class Stopwatch:
    """Seconds since it was made, less those spent paused for imports and compiling."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._origin = self._paused_at = time.perf_counter()
        self._pauses = 0

    def elapsed(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.perf_counter()) - self._origin

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.perf_counter()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._origin += time.perf_counter() - self._paused_at


class Deadline(NamedTuple):
    stopwatch: Stopwatch
    at: float  # on that stopwatch
    cancel: threading.Event | None = None
    grace: float = GRACE
    is_waived: Callable[[], bool] = never  # while this is true, only cancelling stops the run

    def remaining(self) -> float:
        return self.at - self.stopwatch.elapsed()

    def heed_cancel(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            raise Cancelled("the work was cancelled")

    def heed(self) -> None:
        self.heed_cancel()
        if self.remaining() < -self.grace and not self.is_waived():
            raise TimeLimitReached

    @contextmanager
    def current(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def heed() -> None:
    """Raise if the current run has been cancelled, or is past its time limit and its grace."""
    if deadline := _current.get():
        deadline.heed()


def now() -> float:
    """Seconds on the current run's stopwatch. Only differences have a meaning."""
    deadline = _current.get()
    return deadline.stopwatch.elapsed() if deadline else time.perf_counter()


@contextmanager
def paused() -> Iterator[None]:
    deadline = _current.get()
    with deadline.stopwatch.paused() if deadline else nullcontext():
        yield


@contextmanager
def unlimited() -> Iterator[None]:
    """A block that neither a time limit nor cancelling can cut short."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


def in_thread(work: Callable[[], Result]) -> "Future[Result]":
    """Start work in a new thread, on the current run's clock.

    A ThreadPoolExecutor would refuse work once the main thread has ended.
    """
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        threading.Thread(target=copy_context().run, args=[run], name="squaredeal").start()
    except RuntimeError:  # no thread can be started, so work in this one
        run()
    return future


class Progress(float):
    """The fraction of the work that is done. It never falls, and it is 1 at the end."""

    task: str = ""  # what is being done now
    seconds_left: float | None = None  # in that task
    seconds_range: tuple[float, float] | None = None  # between which its recent forecasts have lain
    estimate: Decimal | None = None  # of the answer, during a long count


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
    """What a run has in common with its side tasks."""

    worked = False  # some unit has run, so there is progress to report on stopping
    owes_a_unit = False  # the run keeps a checkpoint, and has not yet advanced it
    fraction = 0.0
    estimate: Decimal | None = None


class Control:
    def __init__(
        self,
        jobs: int | None = None,
        time_limit: float | None = None,
        progress: Callable[[Progress], object] | None = None,
        cancel: threading.Event | None = None,
        scheduler: str | None = None,
    ) -> None:
        if progress is not None and not callable(progress):
            raise InputError(f"{option('progress')} is a function, not {quoted(progress)}")
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise InputError(f"{option('cancel')} is a threading.Event, not {quoted(cancel)}")
        if scheduler is not None and not isinstance(scheduler, str):
            raise InputError(f"{option('scheduler')} is an address, not {quoted(scheduler)}")
        self.jobs = usable_cores() if jobs is None else options.whole(jobs, "jobs", 1, 4096)
        self.time_limit, self.scheduler = options.seconds(time_limit), scheduler
        self.shared = shared = _Shared()
        self.deadline = Deadline(Stopwatch(), self.time_limit, cancel, is_waived=lambda: shared.owes_a_unit)
        self._listener, self._span = progress, (0.0, 1.0)

    @contextmanager
    def active(self) -> Iterator["Control"]:
        """Work within this block heeds this control's deadline."""
        with self.deadline.current():
            self.deadline.heed()
            try:
                yield self
            except TimeLimitReached as stop:
                stop.done = stop.done or self.shared.fraction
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
        """For items that are made in batches: cancelling is heeded between any two."""
        for item in items:
            self.deadline.heed()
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
        self.deadline.heed()

    def _of_whole(self, fraction: float) -> float:
        """How far the whole run has got, when this control's task has got so far."""
        low, high = self._span
        return max(self.shared.fraction, low + (high - low) * min(fraction, 1))

    def stopped(self, fraction: float) -> TimeLimitReached:
        """The error for a task that was stopped part way. Its `done` is a fraction of the whole run."""
        return TimeLimitReached(self._of_whole(fraction))

    def report(self, task: str, fraction: float, seconds_range: tuple[float, float] | None = None) -> None:
        self.shared.fraction = self._of_whole(fraction)
        if self._listener is not None:
            progress = Progress(self.shared.fraction)
            progress.task = task
            progress.seconds_range = seconds_range
            progress.estimate = self.shared.estimate
            progress.seconds_left = math.prod(map(math.sqrt, seconds_range)) if seconds_range else None
            self._listener(progress)

    def pass_on(self, progress: Progress) -> None:
        """A listener for another run, which makes up all of this control's portion."""
        self.report(progress.task, progress, progress.seconds_range)

    def portion(self, start: float, end: float) -> "Control":
        """For a task that makes up this stretch of the work, as fractions."""
        part, (low, high) = copy(self), self._span
        part._span = low + (high - low) * start, low + (high - low) * end
        return part

    def aside(self) -> "Control":
        """For a task whose progress says nothing of the whole."""
        return self.portion(0, 0)

    def within(self, seconds: float, jobs: int | None = None) -> AbstractContextManager["Control"]:
        """A block for a side task, which is given up after so many seconds."""
        side = self.aside()
        side.time_limit = max(0, min(seconds, self.remaining()))
        side.jobs = jobs or self.jobs
        side.deadline = self.deadline._replace(
            at=min(self.deadline.at, self.elapsed() + seconds), is_waived=never
        )
        side.scheduler = None
        return side.active()

    def trial(self, seconds: float) -> AbstractContextManager["Control"]:
        """A block for timing a task as if it ran alone on one thread. It is cut off after so many seconds."""
        side = Control(1, None, None, self.deadline.cancel)
        seconds = max(0, min(seconds, self.remaining() + GRACE / 2))
        side.deadline = side.deadline._replace(at=seconds, grace=min(seconds, GRACE / 4))
        return side.active()
