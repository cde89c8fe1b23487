"""`solve` and `pick`"""

import os
import re
from decimal import Decimal
from typing import Any

import click

from squaredeal import options
from squaredeal.api.public import pick_numbers
from squaredeal.cli import console, shared
from squaredeal.cli.output import Printer
from squaredeal.errors import InputError, TimeLimitReached, printable, quoted
from squaredeal.formats.numbers import digits
from squaredeal.model.puzzle import Puzzle
from squaredeal.options import Method

_format = click.option(
    "--format", "form", type=click.Choice(["picture", "line", "json"]), help="[default: picture]"
)
_output = click.option("--output", metavar="FILE", help="Write here. A .svg or .png file is drawn.")


def _printer(puzzle: Puzzle, source: str, form: str | None, as_json: bool, output: str | None) -> Printer:
    if as_json and form not in (None, "json"):
        raise InputError(f"--json cannot go with --format {form}")
    if output and os.path.isfile(output) and os.path.isfile(source) and os.path.samefile(source, output):
        raise InputError(f"--output would overwrite the puzzle, {printable(source)}")
    return Printer(puzzle, "json" if as_json else form, output)


def _tilings(number: int) -> str:
    return f"{number:,} tiling{'s' * (number != 1)}"


@click.command(
    epilog=shared.examples(
        "solve --seed 7",
        "solve macmahon --all --up-to colours --format line --output all.txt",
        "solve 4x6 --limit 6 --output sheet.png",
    )
)
@shared.source
@shared.rules
@click.option("--limit", type=int, metavar="N", help="At most this many tilings. [default: 1]")
@click.option("--all", "every", is_flag=True, help="Every tiling, once.")
@shared.up_to
@click.option("--seed", type=int, default=0, metavar="N", help="Start from another tiling.")
@shared.strategy
@shared.without
@shared.jobs
@shared.time_limit
@shared.checkpoint
@_format
@_output
@shared.as_json
def solve(
    source: str,
    rules: dict[str, Any],
    limit: int | None,
    every: bool,
    up_to: str,
    seed: int,
    jobs: int | None,
    time_limit: float | None,
    checkpoint: str | None,
    form: str | None,
    output: str | None,
    as_json: bool,
    **method: Any,
) -> int:
    """Find one tiling, several, or all."""
    puzzle, how = shared.read_puzzle(source, rules), Method.of(**method)
    limit = options.whole(limit, "limit", 1) if limit is not None else None if every else 1
    printer = _printer(puzzle, source, form, as_json, output)
    if checkpoint is not None and (printer.path is None or printer.is_image):
        raise InputError("--checkpoint needs --output, and a text file there rather than a picture")
    from squaredeal.tasks import listing
    from squaredeal.tasks import solve as solving

    control = shared.control(jobs, time_limit)
    try:
        if checkpoint is None or printer.path is None:
            printer.stream(
                solving.batches(puzzle, how, control, up_to, seed, limit, every=not printer.is_image)
            )
        else:
            task = {"up_to": up_to, "seed": seed, "limit": limit, "format": printer.form}
            listing.Listing(puzzle, how, control, printer.path).run(checkpoint, task, printer)
    except TimeLimitReached:
        found = f"{_tilings(printer.written)} so far" if printer.written else "Nothing written yet"
        console.tell(f"{found}; that says nothing of the rest.")
        raise
    if not printer.written:
        shared.explain_no_tiling(puzzle, control)
        return shared.NO_TILING
    if printer.path is not None:
        console.tell(f"{printable(printer.path)} holds {_tilings(printer.written)}.")
    return 0


def _number(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,9000}|\d{1,3}([,_ ]\d{3}){1,3000}|\d{1,9}[eE]\d{1,4}", text.strip()):
        raise InputError(f"--number is a whole number, not {quoted(text)}")
    return int(Decimal(re.sub("[,_ ]", "", text)))


@click.command(
    epilog=shared.examples(
        "pick 5x5 --number 10000000000000000000", "pick macmahon --random 6 --seed 1 --output six.svg"
    )
)
@shared.source
@shared.rules
@click.option("--number", metavar="K", multiple=True, help="The K-th tiling, from 1. Repeatable.")
@click.option("--random", type=int, metavar="N", help="Draw N tilings, each exactly uniformly.")
@click.option("--seed", type=int, metavar="N", help="Make the draws repeatable.")
@shared.engine
@shared.jobs
@shared.time_limit
@_format
@_output
@shared.as_json
def pick(
    source: str,
    rules: dict[str, Any],
    number: tuple[str, ...],
    random: int | None,
    seed: int | None,
    engine: str,
    jobs: int | None,
    time_limit: float | None,
    form: str | None,
    output: str | None,
    as_json: bool,
) -> int:
    """Reach a tiling by its number, or at random.

    Tilings are in dictionary order: by cell in reading order, then by edge (top, right, bottom, left), then
    by colour name, with * last.
    """
    numbers = pick_numbers([_number(text) for text in number] or None, random)
    puzzle = shared.read_puzzle(source, rules)
    printer = _printer(puzzle, source, form, as_json, output)
    printer.check_room(random or len(numbers))
    from squaredeal.tasks.pick import Picker

    control = shared.control(jobs, time_limit)
    picker = Picker(puzzle, Method.of(engine), control)
    if not picker.count:
        shared.explain_no_tiling(puzzle, control)
        return shared.NO_TILING
    numbers = picker.random_numbers(random, seed) if random else numbers
    printer.print(picker.tilings(numbers), [f"No. {digits(n, True)}" for n in numbers])
    return 0
