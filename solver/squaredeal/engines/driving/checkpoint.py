"""A run's state on disk: plain JSON under a checksum, replaced atomically, and locked while in use."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from squaredeal import clock
from squaredeal.engines.driving.driver import Ledger
from squaredeal.engines.protocol import Effort, Job, Stored
from squaredeal.engines.registry import ENGINES
from squaredeal.errors import InputError
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.text import option, printable
from squaredeal.write import files

FORMAT, VERSION = "squaredeal checkpoint", 5
SAVE_SECONDS = 2.0
_MOST_SAVING = 0.1  # of the run's time. A checkpoint that is slow to write is saved less often


class EarlierRuns(NamedTuple):
    """The runs whose work a checkpoint holds."""

    runs: int = 0
    seconds: float = 0
    are_all_timed: bool = True  # formats before 4 did not record any time


NO_EARLIER_RUNS = EarlierRuns()


def _checksum(data: dict[str, Any]) -> str:
    body = {key: value for key, value in data.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


class Checkpoint:
    """The file that saves a count or a listing, as a few stages of one job each."""

    def __init__(self, path: files.FilePath, puzzle: Puzzle, task: dict[str, Any]) -> None:
        self.path, self.name, self.puzzle = path, printable(str(path)), puzzle
        self._data = {"format": FORMAT, "version": VERSION, "puzzle": puzzle.digest(), "task": task}
        self.stages: dict[str, dict[str, Any]] = {}
        self.earlier = NO_EARLIER_RUNS
        self._is_failing = False
        self._next_save = time.monotonic() + SAVE_SECONDS

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.name}: {reason}. It is left as it was; name another file to start afresh")

    @contextmanager
    def opened(self) -> Iterator["Checkpoint"]:
        with clock.paused():
            from filelock import FileLock, Timeout

        if not isinstance(self.path, str | os.PathLike):
            raise InputError(f"{option('checkpoint')} is the name of a file")
        path = Path(self.path).resolve()
        if path.exists():
            self._check_is_ours()  # before the lock, so that nothing is made beside a stranger's file
        lock = FileLock(f"{path}.lock", timeout=0, thread_local=False)
        with files.reporting(self.path):
            os.stat(path.parent)  # the lock would make a missing folder
            try:
                lock.acquire()
            except Timeout:
                raise self.refusal("this checkpoint is in use by a running count") from None
        try:
            if path.exists():
                with clock.paused():
                    self._load()
            if not self.stages or any(stage["pending"] for stage in self.stages.values()):
                files.check_writable(self.path)  # so that a fault shows before any work is done
            yield self
        finally:
            lock.release()

    def _check_is_ours(self) -> None:
        """Refuse a file that is not a checkpoint.

        It may be of any size, so it is judged by its first bytes.
        """
        if not os.path.isfile(self.path):
            raise self.refusal("this is not a regular file, so it cannot be a checkpoint")
        try:
            with open(self.path, "rb") as file:
                start = file.read(1000)
        except OSError as error:
            raise self.refusal(f"cannot read it: {error.strerror}") from None
        if FORMAT.encode() not in start:
            raise self.refusal("this is not a checkpoint")

    def _read(self) -> Stored:
        try:
            data = json.loads(Path(self.path).read_bytes())
        except (OSError, ValueError, RecursionError):
            raise self.refusal("this checkpoint is damaged") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise self.refusal("this is not a checkpoint")
        if data.get("version") not in range(1, VERSION + 1):
            raise self.refusal(
                f"this release reads checkpoints up to format version {VERSION}; upgrade squaredeal"
            )
        if data.get("checksum") != _checksum(data):
            raise self.refusal("this checkpoint is damaged")
        if data["puzzle"] != self._data["puzzle"]:
            halves = f" (if it was made before halves were inferred, say {option('match', 'same')})"
            raise self.refusal(
                "this checkpoint is for another puzzle, or other rules"
                + (halves if self.puzzle.palette.halves else "")
            )
        if data["task"] != self._data["task"]:
            raise self.refusal(f"this checkpoint is for another task: {printable(json.dumps(data['task']))}")
        return data

    def _load(self) -> None:
        data = self._read()
        self.stages = data["stages"]
        self.earlier = EarlierRuns(**data.get("time", {"runs": 1, "are_all_timed": False}))
        if data["version"] == 1:
            # It is done once, and must not be cut short, or a short time limit would never get past it.
            with clock.paused():
                from squaredeal.engines.driving.format1.convert import Mismatch, converted

                try:
                    self.stages = {
                        name: converted(name, stage, self.puzzle, data["task"])
                        for name, stage in self.stages.items()
                    }
                except Mismatch:
                    raise self.refusal("this checkpoint was not written by a release of squaredeal") from None
            self.stages = json.loads(json.dumps(self.stages))

    def _write(self) -> None:
        began, (runs, seconds, are_all_timed) = time.monotonic(), self.earlier
        so_far = EarlierRuns(runs + 1, seconds + clock.now(), are_all_timed)
        # The text may be huge, so it is made only once, in the form that the checksum is taken over.
        text = json.dumps(
            self._data | {"stages": self.stages, "time": so_far._asdict()}, sort_keys=True
        ).encode()
        try:
            with files.replacing(self.path) as file:
                file.write(memoryview(text)[:-1])
                file.write(f', "checksum": "{hashlib.sha256(text).hexdigest()}"}}\n'.encode())
            self._is_failing = False
        except InputError as error:
            # The work in hand is worth more than this save, and the last good file still stands.
            if not self._is_failing:
                logging.getLogger("squaredeal").warning("Warning: %s. The next save will try again.", error)
            self._is_failing = True
        self._next_save = time.monotonic() + max(SAVE_SECONDS, (time.monotonic() - began) / _MOST_SAVING)

    def resume(self, stage: str, method: Method, effort: Effort) -> tuple[Job, Ledger]:
        """Restore a saved stage, with the engine that began it. No time limit cuts this short."""
        saved = self.stages[stage]
        if method.engine not in ("auto", engine := saved["recipe"]["engine"]):
            made, wanted = option("engine", engine), option("engine", method.engine)
            raise self.refusal(f"this checkpoint was made with {made}, not {wanted}")
        with clock.paused():
            job, pending = ENGINES[engine].restore(saved, self.puzzle, method, effort)
        sums = {int(key): int(total, 16) for key, total in saved["sums"].items()}
        return job, Ledger(tuple(pending), sums, saved["done"], tuple(saved["nodes"]))

    def is_due(self) -> bool:
        return time.monotonic() > self._next_save

    def save(self, stage: str, job: Job, ledger: Ledger, **more: Any) -> None:
        if stage in self.stages and not self.stages[stage]["pending"]:
            return
        with clock.unlimited():  # the last save of a run comes after its time is up
            work = job.store(ledger.pending)
        sums = {str(key): hex(total) for key, total in ledger.sums.items()}
        self.stages[stage] = work | {"sums": sums, "done": ledger.done, "nodes": ledger.nodes} | more
        self._write()
