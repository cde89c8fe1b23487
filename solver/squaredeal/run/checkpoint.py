"""A run's state on disk: plain JSON under a checksum, replaced atomically, and locked while in use."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from squaredeal.engines.protocol import Job, Unit
from squaredeal.errors import InputError, printable
from squaredeal.formats import atomic
from squaredeal.model.puzzle import Puzzle
from squaredeal.run.driver import Ledger

FORMAT, VERSION = "squaredeal checkpoint", 1
SAVE_SECONDS = 2.0
_LARGEST = 64_000_000


def _checksum(data: dict[str, Any]) -> str:
    body = {key: value for key, value in data.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


class Checkpoint:
    """A count or a listing is a few stages, each one job. With no path, nothing is kept."""

    def __init__(self, path: str | os.PathLike[str] | None, puzzle: Puzzle, task: dict[str, Any]) -> None:
        self.path, self.name = path, printable(os.fspath(path or ""))
        self._data = {"format": FORMAT, "version": VERSION, "puzzle": puzzle.fingerprint(), "task": task}
        self.stages: dict[str, dict[str, Any]] = {}
        self._saved_at = time.monotonic()

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.name}: {reason}. It is left as it was; name another file to start afresh")

    @contextmanager
    def opened(self) -> Iterator["Checkpoint"]:
        if self.path is None:
            yield self
            return
        from filelock import FileLock, Timeout

        path = Path(self.path).resolve()
        if path.exists():
            self._read()  # before the lock, so that nothing is made beside a stranger's file
        lock = FileLock(f"{path}.lock", timeout=0, thread_local=False)
        with atomic.reporting(self.path):
            os.stat(path.parent)  # the lock would make a missing folder
            try:
                lock.acquire()
            except Timeout:
                raise self.refusal("this checkpoint is in use by a running count") from None
        try:
            if path.exists():
                self._read()
            if not self.stages or any(stage["pending"] for stage in self.stages.values()):
                self._write()  # so that an unwritable path shows before work starts
            yield self
        finally:
            lock.release()

    def _read(self) -> None:
        assert self.path is not None
        if not os.path.isfile(self.path):
            raise self.refusal("this is not a regular file, so it cannot be a checkpoint")
        try:
            with open(self.path, "rb") as file:
                text = file.read(_LARGEST)
            data = json.loads(text)
        except OSError as error:
            raise self.refusal(f"cannot read it: {error.strerror}") from None
        except (ValueError, RecursionError):
            ours = FORMAT.encode() in text[:100]
            raise self.refusal("this checkpoint is damaged" if ours else "this is not a checkpoint") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise self.refusal("this is not a checkpoint")
        if data.get("version") != VERSION:
            raise self.refusal(
                f"this release reads checkpoints of format version {VERSION}; upgrade squaredeal"
            )
        if data.get("checksum") != _checksum(data):
            raise self.refusal("this checkpoint is damaged")
        if data["puzzle"] != self._data["puzzle"]:
            raise self.refusal("this checkpoint is for another puzzle, or other rules")
        if data["task"] != self._data["task"]:
            raise self.refusal(f"this checkpoint is for another task: {printable(json.dumps(data['task']))}")
        self.stages = data["stages"]

    def _write(self) -> None:
        assert self.path is not None
        data = self._data | {"stages": self.stages}
        with atomic.replacing(self.path) as file:
            file.write(json.dumps(data | {"checksum": _checksum(data)}).encode() + b"\n")
        self._saved_at = time.monotonic()

    def resume(self, stage: str, job: Job) -> Ledger:
        """The stage's ledger, for a job built from its recipe."""
        saved = self.stages[stage]
        if saved["split"] != job.fingerprint():
            raise self.refusal("this checkpoint cuts the work in a way that this release does not")
        pending = tuple(
            Unit(part, tuple(start), tuple(stop), size) for part, start, stop, size in saved["pending"]
        )
        sums = {int(key): int(total, 16) for key, total in saved["sums"].items()}
        return Ledger(pending, sums, saved["done"], tuple(saved["nodes"]))

    def is_due(self) -> bool:
        return self.path is not None and time.monotonic() > self._saved_at + SAVE_SECONDS

    def save(self, stage: str, job: Job, ledger: Ledger, **more: Any) -> None:
        if self.path is None:
            return
        state = {
            "recipe": job.recipe(),
            "split": self.stages.get(stage, {}).get("split") or job.fingerprint(),
            "sums": {str(key): hex(total) for key, total in ledger.sums.items()},
            "pending": ledger.pending,
            "done": ledger.done,
            "nodes": ledger.nodes,
        }
        state = json.loads(json.dumps(state | more))
        if self.stages.get(stage) != state:
            self.stages[stage] = state
            self._write()
