"""A run's stopwatch and deadline.

A run makes its deadline current while it works, in its own thread and in those that it starts. Code far
below it calls `check_deadline()` and needs no argument for that. Runs in other threads have other deadlines.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from typing import NamedTuple, TypeVar

from squaredeal.errors import Cancelled, TimeLimitReached

Result = TypeVar("Result")

# Planning may overrun a limit by this many seconds, so that a short run can still say how far it got.
GRACE = 0.7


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

    def check_cancelled(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            raise Cancelled("the work was cancelled")

    def check(self) -> None:
        self.check_cancelled()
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


def check_deadline() -> None:
    """Raise if the current run has been cancelled, or is past its time limit and its grace."""
    if deadline := _current.get():
        deadline.check()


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
