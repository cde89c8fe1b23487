"""The errors that callers may catch."""

import errno
import math
import os
import sys
import traceback
from typing import Any

from squaredeal.findings import Finding, Place
from squaredeal.text import command, engine_in_words, is_for_page, option, printable

_HOPELESS = 1e-7  # of the work done: a million times the time limit would not be enough


class InputError(ValueError):
    """A puzzle, file or option cannot be used. The message names the cause, and `finding` has it as data."""

    def __init__(self, cause: "str | Finding" = "", *more: object) -> None:
        super().__init__(str(cause), *more)
        self.finding = cause if isinstance(cause, Finding) else Finding("argument", str(cause), "refusal")


def refusal(where: Place | str, fact: str, kind: str = "unreadable", **about: Any) -> InputError:
    """The error for something that a file or an option says. `where` is a place, or the name of a file."""
    place = Place(where) if isinstance(where, str) else where
    known: dict[str, Any] = {"rule": place.rule, "tiles": (place.tile,) if place.tile else ()}
    return InputError(Finding(kind, fact, "refusal", place, **(known | about)))


class OutOfReach(InputError):
    """An engine or a strategy cannot take this puzzle."""


class NeedsMemory(OutOfReach):
    """An engine could take this puzzle if it were allowed more memory.

    `seconds` is how long it would take.
    """

    seconds = math.inf


def check_memory(engine: str, needed: float, allowed: int, seconds: float) -> None:
    """Refuse a job that needs too many bytes, and name a limit that is enough for the whole of it."""
    if needed > allowed:
        megabytes = math.ceil(needed / 10**6)
        enough = (
            f"{megabytes:,} MB, which the command line can allow"
            if is_for_page()
            else option("memory", megabytes)
        )
        error = NeedsMemory(
            f"this puzzle is too large for {engine_in_words(engine)} in {allowed // 10**6:,} MB: "
            f"its tables would need {enough}"
        )
        error.seconds = seconds
        raise error


class Cancelled(Exception):
    """Work stopped because its `cancel` event was set."""


class TimeLimitReached(Exception):
    """Work stopped at its time limit.

    `done` is the estimated fraction finished. `partial` is what the function had by then, if anything.
    """

    def __init__(self, done: float = 0.0, detail: str = "") -> None:
        super().__init__(done)
        self.done, self.detail = done, detail
        self.partial: Any = None

    def in_brief(self) -> str:
        if self.detail:
            return f"stopped by the time limit; {self.detail}"
        if not self.done:
            return "stopped by the time limit"
        if self.done < _HOPELESS:
            return "stopped by the time limit; at this rate it will not finish"
        percent = f"{100 * self.done:.3g}" if self.done > 1e-5 else f"{100 * self.done:.5f}"
        return f"stopped by the time limit, about {percent}% done"

    def __str__(self) -> str:
        advice = f". Try a smaller board or more pinned tiles, or {command('estimate')} for a rough count"
        return self.in_brief() + (advice if 0 < self.done < _HOPELESS and not self.detail else "")


def missing_extra(need: str, extra: str) -> InputError:
    return InputError(
        f"{need}. Install squaredeal[{extra}]; in the project's folder, that is: pip install '.[{extra}]'"
    )


def described(error: BaseException) -> str:
    """An error from a user's code, with the last of their own lines that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if not each.filename.startswith(("<frozen", os.path.dirname(__file__)))]
    return printable(
        repr(error) + "".join(f", on line {each.lineno} of {each.filename}" for each in own[-1:])
    )


def is_closed_pipe(error: OSError) -> bool:
    """Whether the error says that the reader has gone.

    Windows reports a closed pipe as an invalid argument.
    """
    return isinstance(error, BrokenPipeError) or (
        sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    )
