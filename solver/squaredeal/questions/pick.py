"""`pick`: the tilings that have given numbers, or uniform random draws."""

import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Unpack

from squaredeal import options
from squaredeal.control import Control
from squaredeal.engines.draws import sampled
from squaredeal.errors import InputError
from squaredeal.options import Method
from squaredeal.progress import Progress
from squaredeal.puzzle.tiling import Tiling, tilings_from
from squaredeal.questions.load import load
from squaredeal.questions.numbering import Picker
from squaredeal.questions.scan import Art, with_art
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import digits, option
from squaredeal.write.tilings import Output, TilingWriter

MOST_DRAWS = 1_000_000


@takes_rules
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
        tilings, _ = _picked(Picker(loaded, method, control), numbers, random, seed)
        return list(tilings)


@takes_rules
def write_picks(
    puzzle: Source,
    output: Output,
    number: int | Iterable[int] | None = None,
    *,
    format: str | None = None,
    colour: bool = False,
    art: Art = None,
    force: bool = False,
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
    """Write what `pick` gives, as `write_tilings` does. A picture's caption has its number, if known."""
    numbers, seed = _numbers(number, random), options.seed(seed)
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    method = Method.of(engine, memory=memory)
    writer = TilingWriter(loaded := with_art(loaded, art, output, force), output, format, colour, force)
    writer.check_room(random or len(numbers))
    with writer.telling_how_far(), Control(jobs, time_limit, progress, cancel).whole_run() as control:
        tilings, caption = _picked(Picker(loaded, method, control), numbers, random, seed)
        if first := next(tilings, None):
            writer.write(chain([first], tilings), caption)
    return writer.written


def _picked(
    picker: Picker, numbers: list[int], draws: int | None, seed: int | None
) -> tuple[Iterator[Tiling], Callable[[int], str]]:
    """The tilings that were asked for, and a function that gives the caption of each from its place."""
    if draws:
        batches = sampled(picker.counter, draws, options.seeded(seed).getrandbits(128))
        if (first := next(batches, None)) is not None:
            tilings = tilings_from(picker.puzzle, chain([first], batches))
            return picker.control.cancellably(tilings), lambda n: f"Draw {n + 1}"
        numbers = picker.random_numbers(draws, seed)
    return picker.tilings(numbers), lambda n: f"No. {digits(numbers[n], True)}"


def _numbers(number: int | Iterable[int] | None, random: int | None) -> list[int]:
    if (number is None) == (random is None):
        raise InputError(f"give either {option('number')} or {option('random')}")
    if number is None:
        options.whole(random, "random", 1, MOST_DRAWS)
        return []
    return [options.whole(n, "number", 1) for n in (number if isinstance(number, Iterable) else [number])]
