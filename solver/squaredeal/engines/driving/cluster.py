"""Runs units on Dask workers. They only compute; the coordinator alone adds up, so a rerun is harmless."""

import functools
import hashlib
import importlib
import inspect
import logging
import pickle
import sys
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from pathlib import Path
from typing import Any

from squaredeal import clock, version
from squaredeal.engines.driving.serialising import deserialised, serialised
from squaredeal.engines.protocol import Effort, Job, Outcome, Unit
from squaredeal.errors import InputError, missing_extra
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.text import option, printable

log = logging.getLogger("squaredeal")
_CONNECT_SECONDS = 4
_POLL_SECONDS = 1  # between questions to the scheduler
_SILENT_SECONDS = 10  # without an answer from it, before the user is told
_MOST_DEATHS = 2  # of one unit, each after Dask's own retries
_building = threading.Lock()
_kept_job = functools.lru_cache(maxsize=2)(deserialised)  # two counts may share a worker


@functools.cache
def _code_digest() -> str:
    sources = sorted(Path(version.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()[:10]


def release() -> str:
    return f"{sys.modules['squaredeal'].__version__} (code {_code_digest()})"


def work(job_data: bytes, unit: tuple[Any, ...], seconds: float) -> bytes:
    """Run one slice of a unit on a Dask worker, and return the pickled outcome."""
    with _building:
        job = _kept_job(job_data)
    return pickle.dumps(job.run(Unit(*unit), seconds))


# It travels as source text to the built-in `eval`. Bytecode would crash another version of Python, and a
# function of ours, sent by name, could not say what is wrong where squaredeal is missing or different.
_ERRAND = """(lambda load: (
    "runs Python %d.%d" % load("sys").version_info[:2] if load("sys").version_info[:2] != python
    else "has no squaredeal" if load("importlib.util").find_spec("squaredeal") is None
    else "has squaredeal version " + load("squaredeal.engines.driving.cluster").release()
    if load("squaredeal.engines.driving.cluster").release() != release
    else order and load("squaredeal.engines.driving.cluster").work(*load("pickle").loads(order))
))(__import__("importlib").import_module)"""


def _errand(order: bytes = b"") -> Callable[[], bytes | str]:
    """The task for a Dask worker. It gives the outcome of the order, or why that worker cannot serve."""
    return functools.partial(
        eval, _ERRAND, {"python": tuple(sys.version_info[:2]), "release": release(), "order": order}
    )


def _refusal(who: str, why: object) -> InputError:
    python = ".".join(map(str, sys.version_info[:2]))
    return InputError(
        f"{who} {printable(str(why))}; install version {release()}, on Python {python}, on every worker"
    )


def _connect(address: str) -> Any:
    import distributed

    try:
        return distributed.Client(address or "no address", timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise InputError(
            f"no Dask scheduler answers at '{printable(address)}' ({printable(str(error))}). "
            "Start a dask scheduler with TLS, as the manual's page on long counts shows, and give its address"
        ) from None


class _Watcher:
    """Asks the scheduler about its workers, in a thread of its own, so that a frozen one holds nothing up."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.client: Any = None
        self.threads, self.heard_at = 0, time.monotonic()
        self.error: BaseException | None = None
        self.has_answered, self.closed = threading.Event(), threading.Event()
        self._said: set[str] = set()
        with clock.paused():
            try:
                importlib.import_module("distributed")
            except ImportError:
                raise missing_extra(f"{option('scheduler')} needs Dask", "cluster") from None
        self._thread = threading.Thread(target=copy_context().run, args=[self._watch], daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.closed.set()
        self._thread.join(0.2)

    def say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            log.warning("%s", message)

    def _watch(self) -> None:
        try:
            client = self.client = _connect(self.address)
            for worker, complaint in client.run(_errand(), on_error="ignore").items():
                if complaint:
                    raise _refusal(f"the worker at {worker}", complaint)
            while not self.closed.is_set():
                self._ask(client)
                self.has_answered.set()
                self.closed.wait(_POLL_SECONDS)
        except BaseException as error:
            self.error = error if isinstance(error, InputError) else _lost(self.address)
            self.has_answered.set()
            self.closed.wait()
        if self.client is not None:
            self.client.close(timeout=1)

    def _ask(self, client: Any) -> None:
        if client.status != "running":
            raise _lost(self.address)
        # Newer releases of Dask describe only a few workers unless they are asked for all.
        every = (
            {"n_workers": -1} if "n_workers" in inspect.signature(client.scheduler_info).parameters else {}
        )
        workers = client.scheduler_info(**every)["workers"]
        paused = [address for address, worker in workers.items() if worker.get("status") == "paused"]
        if not workers:
            self.say(
                "The scheduler has no workers; waiting. Start one with: "
                f"dask worker {printable(self.address)}"
            )
        for address in paused:
            self.say(
                f"The worker at {printable(address)} has paused at its memory limit, and does no work. "
                f"Give it a larger limit, or lower {option('memory')}."
            )
        self.threads = sum(worker["nthreads"] for address, worker in workers.items() if address not in paused)
        self.heard_at = time.monotonic()


def _lost(address: str) -> InputError:
    return InputError(f"lost the Dask scheduler at '{printable(address)}'; start it and run this again")


class Cluster:
    grace = 0.7

    def __init__(self, job: Job, puzzle: Puzzle, method: Method, effort: Effort, address: str) -> None:
        self._job_data = serialised(job, puzzle, method.memory, effort)
        self._watcher = _Watcher(address)
        self._held: dict[Future[Outcome], Any] = {}  # Dask cancels a task that nobody holds
        self._deaths: Counter[Unit] = Counter()

    def width(self) -> int:
        """How many units to keep in flight: two for each thread, so that the next is already there when one
        ends.
        """
        watcher = self._watcher
        watcher.has_answered.wait(0.05)
        if watcher.error:
            raise watcher.error
        if time.monotonic() > watcher.heard_at + _SILENT_SECONDS:
            watcher.say(
                f"The Dask scheduler at '{printable(watcher.address)}' has stopped answering; waiting."
            )
        return 2 * watcher.threads

    def slice_for(self, left: float) -> float:
        """The longest that a slice should run.

        A worker cannot be pre-empted, so slices shorten as the end nears.
        """
        return max(left / (4 * max(self._watcher.threads, 1)), 0.05)

    def preempt(self, wanted: bool) -> None:
        """Do nothing, since workers hear nothing while they run."""

    def _outcome(self, task: Any, unit: Unit) -> Outcome:
        from distributed import KilledWorker

        try:
            answer = task.result()
        except KilledWorker:
            self._deaths[unit] += 1
            if self._deaths[unit] < _MOST_DEATHS:
                return Outcome({}, 0.0, [unit])
            raise InputError(
                "one unit of work keeps killing the workers that run it, so the count has stopped. See their "
                f"logs; if they ran out of memory, lower {option('memory')}"
            ) from None
        except BaseException:
            if task.status == "cancelled":
                raise _lost(self._watcher.address) from None
            raise
        if not isinstance(answer, bytes):
            raise _refusal("a worker", answer)
        return pickle.loads(answer)

    def submit(self, unit: Unit, seconds: float) -> Future[Outcome]:
        result: Future[Outcome] = Future()
        client, context = self._watcher.client, copy_context()
        order = pickle.dumps((self._job_data, tuple(unit), max(seconds, 0.05)))

        def settle(task: Any) -> None:
            try:
                result.set_result(context.run(self._outcome, task, unit))
            except BaseException as error:
                result.set_exception(error)
            self._held.pop(result, None)

        try:
            self._held[result] = task = client.submit(_errand(order), key=f"squaredeal-{uuid.uuid4().hex}")
        except Exception:
            if client.status == "running":
                raise
            raise _lost(self._watcher.address) from None
        task.add_done_callback(settle)
        return result

    def close(self) -> None:
        self._watcher.close()
