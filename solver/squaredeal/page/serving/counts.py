"""Keeps the finished work of the page's long counts, so that Stop, a reload or another screen loses none."""

import tempfile
import threading
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

import squaredeal
from squaredeal.page.calls.job import Job

_QUICK = 3  # seconds. A count that ends so soon is not worth a checkpoint.
_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)  # One job at a time may hold a checkpoint.


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    """The folder for the checkpoints of stopped counts. It lasts as long as the server does."""
    return tempfile.TemporaryDirectory(prefix="squaredeal-")


class ResumingJob(Job):
    def count(self, puzzle: "squaredeal.Puzzle") -> int:
        self.tell_estimate(puzzle)
        path = Path(_folder().name, name := puzzle.digest())
        if not path.exists():
            with suppress(squaredeal.TimeLimitReached):
                return squaredeal.count(puzzle, time_limit=_QUICK, **self.watched)
        while not _turns[name].acquire(timeout=0.1):
            if self.cancel.is_set():
                raise squaredeal.Cancelled("the work was cancelled")
        try:
            return squaredeal.count(puzzle, checkpoint=path, **self.watched)
        finally:
            _turns[name].release()
