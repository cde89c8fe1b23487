"""The commands `solve` and `pick`."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.text import counted, printable, quoted

_CLOSEST = "`squaredeal best` finds the closest layout, with the fewest joins that do not match."
_format = click.option(
    "--format", "form", type=click.Choice(["picture", "line", "json"]), help="[default: picture]"
)
_output = click.option("-o", "--output", metavar="FILE", help="Write here. A .svg or .png file is drawn.")


def _write(
    write: Callable[..., int],
    source: str,
    rules: dict[str, Any],
    form: str | None,
    output: str | None,
    as_json: bool,
    **how: Any,
) -> None:
    if as_json and form not in (None, "json"):
        raise squaredeal.InputError(f"--json cannot go with --format {form}")
    puzzle = console.load(source, rules, how)
    try:
        written = write(
            puzzle,
            **console.destination(output),
            format="json" if as_json else form,
            progress=console.bar,
            **how,
        )
    except squaredeal.TimeLimitReached as stop:
        found = f"{counted(stop.partial, 'tiling')} so far" if stop.partial else "Nothing written yet"
        console.tell(f"{found}; that says nothing of the rest.")
        if not stop.partial and write is squaredeal.write_tilings:
            console.tell(_CLOSEST)
        raise
    if not written:
        console.settle(console.NO_TILING)
    console.tell_rules(puzzle)
    if not written and how.get("symmetric"):
        console.tell("No tiling is symmetric.")
    elif not written:
        console.explain_no_tiling(puzzle, how["jobs"], how["time_limit"])
        console.tell(_CLOSEST)
    elif output not in (None, "-"):
        console.note(f"{printable(output or '')} holds {counted(written, 'tiling')}.")


@shared.command(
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
@click.option(
    "--symmetric", is_flag=True, help="Only tilings that look the same after some change that --up-to allows."
)
@click.option("--seed", type=int, default=0, metavar="N", help="Start from another tiling.")
@shared.strategy
@shared.plugin
@shared.without
@shared.jobs
@shared.time_limit
@shared.checkpoint
@_format
@_output
@shared.art
@shared.force
@shared.as_json
def solve(limit: int | None, every: bool, **how: Any) -> None:
    """Find one tiling, several, or all."""
    _write(squaredeal.write_tilings, limit=1 if limit is None and not every else limit, **how)


def _number(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,9000}|\d{1,3}([,_ ]\d{3}){1,3000}|\d{1,9}[eE]\d{1,4}", text.strip()):
        raise squaredeal.InputError(f"--number is a whole number, not {quoted(text)}")
    return int(Decimal(re.sub("[,_ ]", "", text)))


@shared.command(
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
@shared.memory
@shared.jobs
@shared.time_limit
@_format
@_output
@shared.art
@shared.force
@shared.as_json
def pick(number: tuple[str, ...], **how: Any) -> None:
    """Reach a tiling by its number, or at random.

    Tilings are in dictionary order: by cell in reading order, then by edge (top, right, bottom, left), then
    by colour name, with * last.
    """
    _write(squaredeal.write_picks, number=list(map(_number, number)) or None, **how)
