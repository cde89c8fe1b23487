"""One call of the page while it runs."""

import time
from collections.abc import Callable
from typing import Any, Protocol

import squaredeal
from squaredeal.text import time_range

Data = dict[str, Any]
_NEWS_SECONDS = 0.2


class Flag(Protocol):
    def is_set(self) -> bool: ...


class Job:
    """`send` takes news to the page: a `progress` with a `note`, or a `partial` result."""

    def __init__(self, send: Callable[[Data], object], cancel: Flag) -> None:
        self.send, self._told_at = send, 0.0
        self.cancel: Any = cancel  # it is set once the page no longer wants the answer

    def tell(self, **news: Any) -> None:
        self.send(news)

    def _progress(self, done: "squaredeal.Progress") -> None:
        if time.monotonic() > self._told_at + _NEWS_SECONDS:
            self._told_at = time.monotonic()
            left = done.seconds_range and time_range(*(max(1, round(n)) for n in done.seconds_range))
            self.tell(progress=float(done), note=f"{left} left" if left else "")

    @property
    def watched(self) -> Data:
        """The keywords that let the page follow a function of the API, and stop it."""
        return {"progress": self._progress, "cancel": self.cancel}


Call = Callable[[Data, Job], Data]
