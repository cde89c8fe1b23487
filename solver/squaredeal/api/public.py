"""The functions of `import squaredeal`. Each imports the engines only when it is called."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from squaredeal import clock, options
from squaredeal.errors import InputError
from squaredeal.formats import tilings
from squaredeal.formats.loading import Source, load
from squaredeal.model.checker import Checker
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling
from squaredeal.options import Method
from squaredeal.run.control import Control

MOST_DRAWS = 1_000_000


def _puzzle(source: Source) -> Puzzle:
    return source if isinstance(source, Puzzle) else load(source)


def count(
    puzzle: Source,
    *,
    up_to: str = "none",
    engine: str = "auto",
    strategy: str = "auto",
    without: Iterable[str] = (),
    memory: int = options.MEMORY_MB,
    jobs: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> int:
    """The exact number of tilings, or of their classes. Raises TimeLimitReached; never a partial count."""
    puzzle, method, level = (
        _puzzle(puzzle),
        Method.of(engine, strategy, without, memory),
        options.level(up_to),
    )
    with clock.paused():
        from squaredeal.tasks.count import Counting
    return Counting(puzzle, method, Control(jobs, time_limit, scheduler)).run(level, checkpoint)


def solve(
    puzzle: Source,
    *,
    limit: int | None = None,
    up_to: str = "none",
    seed: int | None = None,
    strategy: str = "auto",
    without: Iterable[str] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Tiling]:
    """Lazily, every tiling once (or one of each class), up to `limit`. The seed sets where it starts."""
    puzzle, method, level = _puzzle(puzzle), Method.of("auto", strategy, without), options.level(up_to)
    limit = None if limit is None else options.whole(limit, "limit", 0)
    with clock.paused():
        from squaredeal.tasks import solve as solving
    rows = solving.batches(puzzle, method, Control(jobs, time_limit), level, seed or 0, limit)
    return solving.tilings(puzzle, rows)


def pick_numbers(number: int | Iterable[int] | None, random: int | None) -> list[int]:
    """Checks `pick`'s arguments before any work is done."""
    if (number is None) == (random is None):
        raise InputError("give either --number or --random")
    if number is None:
        options.whole(random, "random", 1, MOST_DRAWS)
        return []
    return [options.whole(n, "number", 1) for n in (number if isinstance(number, Iterable) else [number])]


def pick(
    puzzle: Source,
    number: int | Iterable[int] | None = None,
    *,
    random: int | None = None,
    seed: int | None = None,
    engine: str = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
) -> list[Tiling]:
    """The tilings with these numbers (from 1), or `random` uniform draws. Empty if there is no tiling."""
    puzzle, method, numbers = _puzzle(puzzle), Method.of(engine), pick_numbers(number, random)
    with clock.paused():
        from squaredeal.tasks.pick import Picker
    picker = Picker(puzzle, method, Control(jobs, time_limit))
    return (
        list(picker.tilings(picker.random_numbers(random, seed) if random else numbers))
        if picker.count
        else []
    )


@dataclass(frozen=True)
class Verdict:
    """True if the tiling is valid."""

    faults: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.faults


def verify(puzzle: Source, tiling: Tiling | str | dict[str, Any]) -> Verdict:
    """Check a Tiling, a line of text in either form, or the data of a JSON tiling."""
    data = tiling.as_dict() if isinstance(tiling, Tiling) else tiling
    grid = tilings.parse(data, "the tiling") if isinstance(data, str) else tilings.grid_of(data, "the tiling")
    return Verdict(tuple(Checker(_puzzle(puzzle)).faults(grid)))
