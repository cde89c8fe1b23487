"""Runs the page's calls in a browser's worker, which `static/worker.js` starts."""

import gc
import json
import logging
import traceback
from collections.abc import Callable
from typing import Any

import squaredeal
from squaredeal.control import Control
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.table import CALLS, last_news
from squaredeal.questions import sharing

_SLICE_SECONDS = 0.4
_ESTIMATE_SECONDS = 1  # in less, a phone would often find no figure at all
_NOT_HERE = "That needs a library which does not run in a browser. Install squaredeal on a computer for it."
_NO_MEMORY = "This puzzle needs more memory than a browser can give. Install squaredeal on a computer for it."
logging.getLogger("squaredeal").addHandler(logging.NullHandler())


class _ToBeShared(Exception):
    """Raised to hand a long count to the page.

    A worker cannot wait for others. So a long count ends its call, which is made again with the sums.
    """


class _BrowserJob(Job):
    def __init__(
        self, send: Callable[[Data], object], is_stopped: Callable[[], bool], shared: Data | None
    ) -> None:
        super().__init__(send, self)
        self._is_stopped, self._shared = is_stopped, shared

    def is_set(self) -> bool:
        return self._is_stopped()

    def count(self, puzzle: "squaredeal.Puzzle") -> int:
        if self._shared:
            return sharing.total(self._shared["job"], self._shared["sums"])
        if isinstance(begun := sharing.begin(puzzle, Control(1, **self.watched)), sharing.Shared):
            self.tell_estimate(puzzle, _ESTIMATE_SECONDS)
            raise _ToBeShared(begun)
        return begun


def _slice(data: Data, job: Job) -> Data:
    with Control(1, cancel=job.cancel).active():
        return sharing.work(data["job"], data["unit"], _SLICE_SECONDS)


def answer(
    name: str, body: str, shared: str, send: Callable[[str], Any], is_stopped: Callable[[], bool]
) -> str:
    """Run one of the page's calls.

    Sends any news as JSON, and returns the last. That may be a count to `share` among the workers.
    """
    job = _BrowserJob(lambda news: send(json.dumps(news)), is_stopped, json.loads(shared))
    try:
        news = last_news(_slice if name == "slice" else CALLS[name], json.loads(body), job)
    except _ToBeShared as long_count:
        news = {"share": long_count.args[0]._asdict()}
    except ImportError:
        news = {"error": _NOT_HERE}
    except MemoryError:
        news = {"error": _NO_MEMORY}
    except Exception as error:
        traceback.print_exc()  # to the browser's console
        news = {"error": f"Something went wrong in squaredeal: {error!r}"}
    if "error" in news:
        gc.collect()  # the error that ends a job and the job's tables refer to each other
    return json.dumps(news)
