"""Runs each call in a thread, and streams its news to the page as lines of JSON.

A line holds `progress`, `note` or `partial`; the last holds `result`, or `error` and perhaps its `finding`.
A job is cancelled when its connection closes, so the page stops one by dropping the request, and a closed tab
leaves nothing running.
"""

import asyncio
import gc
import json
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import squaredeal
from squaredeal.text import addressing, time_range

Data = dict[str, Any]
MOST_JOBS = 16
_NEWS_SECONDS = 0.2
_LONG_JOB = 0.5  # seconds
_COMPILING = "Compiling for this computer. That takes some seconds, the first time only."


class Job:
    def __init__(self) -> None:
        self.cancel, self._told_at = threading.Event(), 0.0
        self._loop, self.news = asyncio.get_running_loop(), asyncio.Queue[Data]()

    def tell(self, **news: Any) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self.news.put_nowait, news)

    def _progress(self, done: "squaredeal.Progress") -> None:
        if time.monotonic() > self._told_at + _NEWS_SECONDS:
            self._told_at = time.monotonic()
            left = (
                f"{time_range(*(max(1, round(n)) for n in done.seconds_range))} left"
                if done.seconds_range
                else ""
            )
            self.tell(progress=float(done), note=left)

    @property
    def watched(self) -> Data:
        """The keywords that let the page follow a function of the API, and stop it."""
        return {"progress": self._progress, "cancel": self.cancel}


Call = Callable[[Data, Job], Data]


class Jobs(logging.Handler):
    """The running jobs. It is a log handler too, to learn when the kernels are being compiled."""

    def __init__(self) -> None:
        super().__init__()
        self.running: set[Job] = set()
        self._is_compiling = False

    def emit(self, record: logging.LogRecord) -> None:
        self._is_compiling = getattr(record, "compiling", self._is_compiling)

    def _run(self, call: Call, data: Data, job: Job) -> None:
        began = time.monotonic()
        last: Data = {"error": "Something went wrong in squaredeal. Its terminal has the details."}
        try:
            with addressing("page"):
                last = {"result": call(data, job)}
        except squaredeal.Cancelled:
            last = {"error": "Stopped."}
        except squaredeal.InputError as error:
            last = {"error": str(error), "finding": error.finding.as_dict()}
        except squaredeal.TimeLimitReached as error:
            last = {"error": str(error)}
        finally:
            self.running.discard(job)
            job.tell(**last)
        # The error that ends a stopped job refers to the job's tables, and they to it, so they are never
        # freed by their reference counts alone.
        if time.monotonic() > began + _LONG_JOB:
            gc.collect()

    async def stream(self, call: Call, data: Data) -> AsyncIterator[str]:
        # A cancelled job that is waiting for the compiler ends only when that does.
        wanted = sum(not job.cancel.is_set() for job in list(self.running))
        if wanted >= MOST_JOBS or len(self.running) >= 8 * MOST_JOBS:
            yield json.dumps({"error": "Too much is running at once. Stop something, or close a tab."}) + "\n"
            return
        self.running.add(job := Job())
        threading.Thread(target=self._run, args=(call, data, job), daemon=True).start()
        try:
            news: Data = {}
            while not news.keys() & {"result", "error"}:
                try:
                    news = await asyncio.wait_for(job.news.get(), 1)
                except TimeoutError:
                    # Even empty news shows whether the page is still there.
                    news = {"note": _COMPILING if self._is_compiling else ""}
                yield json.dumps(news) + "\n"
        finally:
            job.cancel.set()
