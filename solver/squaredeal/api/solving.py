"""`solve` and `pick`, and writing what they find."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Unpack

import numpy as np

from squaredeal import options
from squaredeal.api.reading import load
from squaredeal.api.scanning import Art, with_art
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.formats import files
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling
from squaredeal.options import Method
from squaredeal.planning.listing import Wanted
from squaredeal.planning.orders import resolved
from squaredeal.run.control import Control, Progress
from squaredeal.tasks.pick import Picker
from squaredeal.tasks.solve import batches, tilings
from squaredeal.tasks.writer import Output, TilingWriter
from squaredeal.text import digits, option

MOST_DRAWS = 1_000_000


def _wanted(limit: int | None, up_to: str, seed: int | None, symmetric: bool, least: int) -> Wanted:
    limit = None if limit is None else options.whole(limit, "limit", least)
    if symmetric and options.level(up_to) == "none":
        raise InputError(f"{option('symmetric')} needs {option('up_to')}, to say which moves count")
    return Wanted(limit, options.level(up_to), options.seed(seed) or 0, bool(symmetric))


def _batches(puzzle: Puzzle, method: Method, control: Control, wanted: Wanted) -> Iterator[np.ndarray]:
    if not wanted.symmetric:
        return batches(puzzle, method, control, wanted)
    from squaredeal.tasks.symmetric import symmetric_batches

    return symmetric_batches(puzzle, method, control, wanted)


def solve(
    puzzle: Source,
    *,
    limit: int | None = None,
    up_to: str = "none",
    symmetric: bool = False,
    seed: int | None = None,
    strategy: str = "auto",
    without: Iterable[str] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Iterator[Tiling]:
    """Lazily, every tiling once (or one of each class), up to `limit`. The seed sets where it starts."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    wanted = _wanted(limit, up_to, seed, symmetric, 0)
    method = resolved(Method.of("auto", strategy, without), loaded)
    control = Control(jobs, time_limit, progress, cancel)
    return control.cancellably(tilings(loaded, control.lazily(_batches(loaded, method, control, wanted))))


@contextmanager
def _keeping_tally(writer: TilingWriter) -> Iterator[None]:
    try:
        yield
    except TimeLimitReached as stop:
        stop.partial = writer.written
        raise


def write_tilings(
    puzzle: Source,
    output: Output,
    *,
    format: str | None = None,
    colour: bool = False,
    art: Art = None,
    checkpoint: files.FilePath | None = None,
    limit: int | None = None,
    up_to: str = "none",
    symmetric: bool = False,
    seed: int | None = None,
    strategy: str = "auto",
    without: Iterable[str] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> int:
    """Write what `solve` gives to a file or a binary stream, far faster than a loop could. Returns how many.

    At a time limit, that number is the error's `partial`. `colour` paints pictures for a terminal.
    """
    loaded = load(puzzle, time_limit=None if checkpoint else time_limit, cancel=cancel, **rules)
    wanted = _wanted(limit, up_to, seed, symmetric, 1)
    method = resolved(Method.of("auto", strategy, without), loaded)
    writer = TilingWriter(loaded := with_art(loaded, art, output), output, format, colour)
    if checkpoint is not None and symmetric:
        raise InputError(f"{option('symmetric')} cannot go with {option('checkpoint')}")
    if checkpoint is not None and (writer.path is None or writer.is_image):
        raise InputError(
            f"{option('checkpoint')} needs {option('output')}, and a text file there rather than a picture"
        )
    with _keeping_tally(writer), Control(jobs, time_limit, progress, cancel).whole_run() as control:
        wanted = wanted._replace(every=not writer.is_image)
        if checkpoint is None:
            writer.write_rows(_batches(loaded, method, control, wanted))
        else:
            from squaredeal.tasks.listing import Listing

            Listing(loaded, method, control, wanted, writer).run(checkpoint)
    return writer.written


def _numbers(number: int | Iterable[int] | None, random: int | None) -> list[int]:
    if (number is None) == (random is None):
        raise InputError(f"give either {option('number')} or {option('random')}")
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
    memory: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> list[Tiling]:
    """The tilings with these numbers (from 1), or `random` uniform draws. Empty if there is no tiling."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    method = Method.of(engine, memory=memory)
    numbers = _numbers(number, random)
    seed = options.seed(seed)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        picker = Picker(loaded, method, control)
        return list(picker.tilings(picker.random_numbers(random, seed) if random else numbers))


def write_picks(
    puzzle: Source,
    output: Output,
    number: int | Iterable[int] | None = None,
    *,
    format: str | None = None,
    colour: bool = False,
    art: Art = None,
    random: int | None = None,
    seed: int | None = None,
    engine: str = "auto",
    memory: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> int:
    """Write what `pick` gives, as `write_tilings` does. Pictures are captioned with their numbers."""
    numbers, seed = _numbers(number, random), options.seed(seed)
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    method = Method.of(engine, memory=memory)
    writer = TilingWriter(loaded := with_art(loaded, art, output), output, format, colour)
    writer.check_room(random or len(numbers))
    with _keeping_tally(writer), Control(jobs, time_limit, progress, cancel).whole_run() as control:
        picker = Picker(loaded, method, control)
        numbers = picker.random_numbers(random, seed) if random else numbers
        if first := next(picked := picker.tilings(numbers), None):
            writer.write(chain([first], picked), lambda n: f"No. {digits(numbers[n], True)}")
    return writer.written
