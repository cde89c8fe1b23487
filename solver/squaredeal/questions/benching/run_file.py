"""A file of runs: one line of JSON for each, added as it ends, so that killing the process loses none."""

import json
import os

from squaredeal.errors import InputError, refusal
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.benching.runs import Run
from squaredeal.text import printable
from squaredeal.write import files

FORMAT, VERSION = "squaredeal run", 1
_LINE_START = json.dumps({"format": FORMAT})[:-1]


class RunFile:
    def __init__(self, path: files.FilePath) -> None:
        self.path = path
        with files.reporting(path), open(path, "a+b") as file:
            file.seek(0)
            data = file.read()
        lines = data.decode("utf-8-sig", errors="replace").split("\n")
        runs = (self._run_in(line, number) for number, line in enumerate(lines, 1))
        self.runs = {run.identity: run for run in runs if run}
        self._ends_mid_line = bool(lines[-1])
        if lines[-1].strip() and not self._run_in(lines[-1], len(lines)):
            with files.reporting(path):
                os.truncate(path, data.rfind(b"\n") + 1)
            self._ends_mid_line = False

    def _refusal(self, number: int, fault: str) -> InputError:
        return refusal(printable(os.fspath(self.path)), f"line {number} {fault}. The file was left as it is")

    def _run_in(self, line: str, number: int) -> Run | None:
        """The run on a line of the file.

        None for a blank line, or for one that was cut short as it was written.
        """
        try:
            data = json.loads(line)
            if data["format"] == FORMAT and data["format_version"] > VERSION:
                raise self._refusal(number, "was written by a later release of squaredeal")
            return Run.from_dict(data)
        except InputError:
            raise
        except (ValueError, ArithmeticError, KeyError, TypeError, RecursionError) as error:
            is_ours = line.startswith(_LINE_START) or _LINE_START.startswith(line.strip())
            if is_ours and isinstance(error, json.JSONDecodeError):
                return None
            raise self._refusal(number, "is not a run of `bench`") from None

    def add(self, run: Run, puzzle: Puzzle) -> None:
        """Append a run.

        Its line has the puzzle itself, so that the run can be repeated from this file alone.
        """
        record = {"format": FORMAT, "format_version": VERSION, **run.as_dict()}
        line = json.dumps(record | {"definition": json.dumps(puzzle.as_dict(), separators=(",", ":"))})
        with files.reporting(self.path), open(self.path, "ab") as file:
            file.write(("\n" * self._ends_mid_line + line + "\n").encode())
        self._ends_mid_line = False
