"""Runs each call in a thread, and streams its news to the page as lines of JSON.

A job is cancelled when its connection closes, so the page stops one by dropping the request, and a closed tab
leaves nothing running.
"""

import asyncio
import gc
import json
import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from squaredeal.page.calls.job import Call, Data, Job
from squaredeal.page.calls.table import last_news
from squaredeal.page.serving.counts import ResumingJob

MOST_JOBS = 16
_LONG_JOB = 0.5  # seconds
_COMPILING = "Compiling for this computer. That takes some seconds, the first time only."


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
            last = last_news(call, data, job)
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
        loop, queue = asyncio.get_running_loop(), asyncio.Queue[Data]()

        def send(news: Data) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(queue.put_nowait, news)

        self.running.add(job := ResumingJob(send, threading.Event()))
        threading.Thread(target=self._run, args=(call, data, job), daemon=True).start()
        try:
            news: Data = {}
            while not news.keys() & {"result", "error"}:
                try:
                    news = await asyncio.wait_for(queue.get(), 1)
                except TimeoutError:
                    # Even empty news shows whether the page is still there.
                    news = {"note": _COMPILING if self._is_compiling else ""}
                yield json.dumps(news) + "\n"
        finally:
            job.cancel.set()
