"""One call of the page while it runs."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import squaredeal

Data = dict[str, Any]
_NEWS_SECONDS = 0.2


class Flag(Protocol):
    def is_set(self) -> bool: ...


class Job:
    """One running call.

    `send` takes news to the page: a `progress` with its `secondsLeft`, or a `partial` result.
    """

    def __init__(self, send: Callable[[Data], object], cancel: Flag) -> None:
        self.send, self._told_at = send, 0.0
        self.cancel: Any = cancel  # it is set once the page no longer wants the answer

    def tell(self, **news: Any) -> None:
        self.send(news)

    def _progress(self, done: "squaredeal.Progress") -> None:
        if (now := time.monotonic()) > self._told_at + _NEWS_SECONDS:
            self._told_at = now
            self.tell(progress=float(done), secondsLeft=done.seconds_range)

    def count(self, puzzle: "squaredeal.Puzzle") -> int:
        """The exact count, after telling an estimate of it."""
        self.tell_estimate(puzzle)
        return squaredeal.count(puzzle, **self.watched)

    def tell_estimate(self, puzzle: "squaredeal.Puzzle", seconds: float = 0.25) -> None:
        with suppress(squaredeal.TimeLimitReached):
            found = squaredeal.estimate(puzzle, time_limit=seconds, forecasts=False, cancel=self.cancel)
            if found.count:
                self.tell(partial={"estimate": f"{found.count:.1e}"})

    @property
    def watched(self) -> Data:
        """The keywords that let the page follow a function of the API, and stop it."""
        return {"progress": self._progress, "cancel": self.cancel}


Call = Callable[[Data, Job], Data]
