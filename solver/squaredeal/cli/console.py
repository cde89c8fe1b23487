"""What a command says: results, messages, its progress, and its exit code."""

import io
import json
import logging
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import click

import squaredeal
from squaredeal.text import labelled_rows, roughly, time_range

NO_TILING = INVALID = DISAGREEMENT = CRASHED = 1
BAD_INPUT, OUT_OF_TIME = 2, 3
_EXIT_CODE = "squaredeal.exit_code"
_EXPLAINING_SECONDS = 3
_PATIENCE = 0.6  # seconds of work before a bar appears
_quiet = threading.Event()  # the engines' threads report progress too, and have no click context


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or not (stream.encoding or "").lower().startswith("utf"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


class Bar:
    """A progress bar that shows only on a terminal, and only once the work proves long."""

    def __init__(self) -> None:
        self._display: Any = None
        self._quiet_until: float | None = None

    def __call__(self, progress: "squaredeal.Progress") -> None:
        left, estimate = progress.seconds_range, progress.estimate
        notes = [
            f"{time_range(*(max(round(n, 0), 1) for n in left))} left" if left else "",
            f"about {roughly(estimate)} tilings" if estimate else "",
        ]
        self.update(progress.task, progress, "; ".join(filter(None, notes)))

    @staticmethod
    def is_possible() -> bool:
        return sys.stderr.isatty() and not _quiet.is_set()

    def update(self, task: str, fraction: float, beside: str = "") -> None:
        if self._quiet_until is None:
            self._quiet_until = time.monotonic() + _PATIENCE
        if time.monotonic() < self._quiet_until or not self.is_possible():
            return
        if self._display is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress

            columns = ("{task.description}", BarColumn(), "{task.percentage:5.1f}%", "{task.fields[left]}")
            self._display = Progress(
                *columns,
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
                refresh_per_second=5,
            )
            self._display.add_task(task, total=1, left="")
            self._display.start()
        self._display.update(self._display.task_ids[0], description=task, completed=fraction, left=beside)

    def clear(self) -> None:
        """Take the bar off the screen, to make way for other output."""
        self._quiet_until = None
        if self._display is not None:
            self._display.stop()
            self._display = None


bar = Bar()


def tell(message: str) -> None:
    bar.clear()
    click.echo(message, err=True)


def hush(_context: click.Context, _option: click.Parameter, is_wanted: bool) -> None:
    """The callback of `--quiet`."""
    (_quiet.set if is_wanted else _quiet.clear)()


def note(message: str) -> None:
    """As `tell`, for what `--quiet` leaves out. Errors, warnings and doubts are always told."""
    if not _quiet.is_set():
        tell(message)


def show(text: str) -> None:
    bar.clear()
    click.echo(text)


class _StandardOutput(io.RawIOBase):
    """Standard output, which clears the progress bar before each write."""

    def write(self, data: Any) -> int:
        if sys.stdout.isatty():
            bar.clear()
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return len(data)


def destination(output: str | None) -> dict[str, Any]:
    """The keywords that send tilings to a file or, failing that, to standard output."""
    if output in (None, "-"):
        return {"output": cast(BinaryIO, _StandardOutput()), "colour": wants_colour(sys.stdout)}
    return {"output": output}


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (tell if record.levelno >= logging.WARNING else note)(record.getMessage())


def relay_log() -> None:
    """Send the package's log to standard error.

    The lower layers never print; what they log is for the user.
    """
    logger = logging.getLogger("squaredeal")
    logger.handlers, logger.propagate = [_Teller()], False
    logger.setLevel(logging.INFO)
    for name in ("distributed.client", "distributed.utils"):  # they log tracebacks of errors that we report
        logging.getLogger(name).disabled = True


def load(source: str, rules: dict[str, Any], how: dict[str, Any] | None = None) -> "squaredeal.Puzzle":
    """Read the puzzle within the command's time limit, unless that could keep a checkpoint from advancing."""
    time_limit = how["time_limit"] if how and not how.get("checkpoint") else None
    return squaredeal.load(source, time_limit=time_limit, **rules)


def settle(code: int, context: click.Context | None = None) -> None:
    """Set the exit code. Do so before printing a verdict, so that a closed pipe cannot lose it."""
    (context or click.get_current_context()).meta[_EXIT_CODE] = code


def settled(context: click.Context) -> int:
    return context.meta.get(_EXIT_CODE, 0)


def show_result(result: Any, as_json: bool) -> None:
    show(json.dumps(result.as_dict()) if as_json else str(result))


def tell_rules(puzzle: "squaredeal.Puzzle") -> None:
    """Print the puzzle and its rules beside an answer, so that a misread puzzle is noticed."""
    from squaredeal.puzzle.remarks import remarks  # the help needs no puzzle, so it waits for none of this

    rows = [("Puzzle", puzzle.summary()), ("Rules", puzzle.rules_in_words()), ("Note", remarks(puzzle))]
    note(labelled_rows([(label, text) for label, text in rows if text]))


def explain_no_tiling(puzzle: "squaredeal.Puzzle", jobs: int | None, time_limit: float | None) -> None:
    tell("There is no tiling.")
    # Part of any time limit has gone already, so this gets only a moment more.
    seconds = _EXPLAINING_SECONDS if time_limit is None or time_limit > 10 else 0.2
    for remark in squaredeal.explain(puzzle, jobs=jobs, time_limit=seconds):
        tell(remark)


def text_or_path(argument: str) -> str | Path:
    """The argument as text if it is a viewer link, and otherwise as the path of a file."""
    return argument if argument.lower().startswith(("https://", "http://")) else Path(argument)
