"""`hint`, `repair` and `explain`"""

import threading
from collections.abc import Callable
from typing import Unpack

from squaredeal.advice import explain as explaining
from squaredeal.advice import hint as hinting
from squaredeal.advice import repair as repairing
from squaredeal.api.reading import load
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.run.control import Control, Progress


def hint(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> hinting.Hint:
    """How to go on from the tiles laid so far. Give those with `place`, oldest first, here or to `load`."""
    loaded = load(puzzle, **rules)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        return hinting.hint(loaded, loaded.origin.placed, control)


def repair(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> repairing.Repairs:
    """The changes to one tile that make the set solvable, likeliest first.

    At a time limit, those found so far are the error's `partial`.
    """
    loaded = load(puzzle, **rules)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        return repairing.repair(loaded, control)


def explain(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> list[str]:
    """For a puzzle that has no tiling: a short proof, and the likely causes.

    It takes a few seconds at most.
    """
    loaded = load(puzzle, **rules)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        return explaining.explain(loaded, control)
