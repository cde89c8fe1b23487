"""Runs units on Dask workers. They only compute; the coordinator alone adds up, so a rerun is harmless."""

import functools
import hashlib
import logging
import math
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import squaredeal
from squaredeal import clock
from squaredeal.engines.protocol import Job, Outcome, Unit
from squaredeal.errors import InputError, missing_extra, printable

log = logging.getLogger("squaredeal")
_CONNECT_SECONDS = 4
_building = threading.Lock()


@functools.cache
def _code_digest() -> str:
    sources = sorted(Path(squaredeal.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()[:10]


def release() -> str:
    return f"{squaredeal.__version__} (code {_code_digest()})"


@functools.lru_cache(maxsize=2)
def _job(pickled: bytes) -> tuple[Job, str]:
    job = pickle.loads(pickled)
    return job, job.fingerprint()


def work(pickled: bytes, fingerprint: str, unit: tuple[Any, ...], seconds: float) -> bytes | str:
    """On a worker: the pickled outcome, or why there is none."""
    with _building:
        job, rebuilt = _job(pickled)
    if rebuilt != fingerprint:
        return "cuts the work differently"
    return pickle.dumps(job.run(Unit(*unit), seconds))


def _errand() -> Callable[..., bytes | str | None]:
    """A local function travels by value, so it runs even where squaredeal is missing or different."""

    def errand(wanted: str, order: bytes = b"") -> bytes | str | None:
        import importlib
        import pickle

        try:
            cluster = importlib.import_module("squaredeal.run.cluster")
        except ImportError:
            return "has no squaredeal, or a version that cannot serve a cluster"
        if cluster.release() != wanted:
            return f"has squaredeal version {cluster.release()}"
        return cluster.work(*pickle.loads(order)) if order else None

    return errand


def _refusal(who: str, why: object) -> InputError:
    return InputError(f"{who} {printable(str(why))}; install version {release()} on every worker")


def connect(address: str) -> Any:
    """A client of the scheduler, whose workers all have this version of squaredeal."""
    with clock.paused():
        try:
            import distributed
        except ImportError:
            raise missing_extra("--scheduler needs Dask", "cluster") from None
    try:
        client = distributed.Client(address or "no address", timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise InputError(
            f"no Dask scheduler answers at '{printable(address)}' ({printable(str(error))}). "
            "Start one with 'dask scheduler --host HOST', and give its address, as in tcp://HOST:8786"
        ) from None
    try:
        for worker, complaint in client.run(_errand(), release(), on_error="ignore").items():
            if complaint:
                raise _refusal(f"the worker at {worker}", complaint)
    except BaseException:
        client.close()
        raise
    return client


class Cluster:
    grace = 1.0

    def __init__(self, job: Job, address: str) -> None:
        self.address, self.client = address, connect(address)
        self._job, self._fingerprint, self._errand = pickle.dumps(job), job.fingerprint(), _errand()
        self._threads, self._asked_at = -1, -math.inf
        self._held: dict[Future[Outcome], Any] = {}  # Dask cancels a task that nobody holds

    def _lost(self) -> InputError:
        return InputError(
            f"lost the Dask scheduler at '{printable(self.address)}'; start it and run this again"
        )

    def width(self) -> int:
        """Two units a thread, so that the next is already there when one ends."""
        if self.client.status != "running":
            raise self._lost()
        if time.monotonic() > self._asked_at + 2:
            try:
                threads = sum(self.client.nthreads().values())
            except (OSError, AttributeError):
                raise self._lost() from None
            if not threads and self._threads:
                log.warning(
                    "The scheduler has no workers; waiting. Start one with: dask worker %s", self.address
                )
            self._threads, self._asked_at = threads, time.monotonic()
        return max(1, 2 * self._threads)

    def slice_for(self, left: float) -> float:
        """A slice cannot be recalled, so slices shorten as the end nears."""
        return max(left / (4 * max(self._threads, 1)), 0.05)

    def recall(self, wanted: bool) -> None:
        """Workers hear nothing while they run."""

    def submit(self, unit: Unit, seconds: float) -> Future[Outcome]:
        result: Future[Outcome] = Future()
        order = pickle.dumps((self._job, self._fingerprint, tuple(unit), max(seconds, 0.05)))

        def settle(task: Any) -> None:
            from distributed import KilledWorker

            try:
                answer = task.result()
                if not isinstance(answer, bytes):
                    raise _refusal("a worker", answer)
                result.set_result(pickle.loads(answer))
            except KilledWorker:  # Dask gives up after a few deaths; the unit just goes back in line
                result.set_result(Outcome({}, 0.0, [unit]))
            except BaseException as error:
                result.set_exception(self._lost() if task.status == "cancelled" else error)
            self._held.pop(result, None)

        try:
            self._held[result] = task = self.client.submit(self._errand, release(), order, pure=False)
        except Exception:
            if self.client.status == "running":
                raise
            raise self._lost() from None
        task.add_done_callback(settle)
        return result

    def close(self) -> None:
        self.client.close(timeout=1)
