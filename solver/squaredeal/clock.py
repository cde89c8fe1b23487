"""A stopwatch that leaves out imports and compiling."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_pauses = 0
_paused_at = 0.0
_lost = 0.0


def now() -> float:
    """Seconds on a clock that stands still during `paused()`."""
    with _lock:
        return (_paused_at if _pauses else time.perf_counter()) - _lost


@contextmanager
def paused() -> Iterator[None]:
    global _pauses, _paused_at, _lost
    with _lock:
        if not _pauses:
            _paused_at = time.perf_counter()
        _pauses += 1
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if not _pauses:
                _lost += time.perf_counter() - _paused_at
