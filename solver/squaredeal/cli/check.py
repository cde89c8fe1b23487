"""The commands `verify`, `hint` and `repair`."""

from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared


@shared.command(
    epilog=shared.examples("verify macmahon all.txt", "solve --format line | squaredeal verify 5x5 -")
)
@click.argument("source", metavar="PUZZLE")
@click.argument("file", metavar="FILE")
@shared.rules
@click.option("--score", is_flag=True, help="Count the joins that match. A bad one is then no fault.")
@shared.as_json
def verify(source: str, file: str, rules: dict[str, Any], score: bool, as_json: bool) -> None:
    """Check tilings, or the certificate of a count.

    Tilings are in line or JSON form, or are viewer links.
    """
    if source == file == "-":
        raise squaredeal.InputError("the puzzle and the tilings cannot both come from standard input")
    puzzle = console.load(source, rules)
    verdict = squaredeal.verify(puzzle, console.text_or_path(file), score=score)
    if not verdict:
        console.settle(console.INVALID)
    for fault in verdict.faults if as_json else ():
        console.tell(fault)
    console.show_result(verdict, as_json)
    console.tell_rules(puzzle)


@shared.command(epilog=shared.examples("hint --place 1,1=RRGB --place 1,2=GGBR", "hint macmahon --json"))
@shared.source
@shared.rules
@shared.jobs
@shared.time_limit
@shared.as_json
def hint(source: str, rules: dict[str, Any], as_json: bool, **how: Any) -> None:
    """Say how to go on from the tiles laid so far.

    Give each laid tile with --place, oldest first.
    """
    puzzle = console.load(source, rules, how)
    found = squaredeal.hint(puzzle, progress=console.bar, **how)
    if not found.solvable:
        console.settle(console.NO_TILING)
    console.show_result(found, as_json)
    console.tell_rules(puzzle)


@shared.command(epilog=shared.examples("repair my-box.csv --match halves"))
@click.argument("source", metavar="PUZZLE")
@shared.rules
@shared.jobs
@shared.time_limit
@shared.as_json
def repair(source: str, rules: dict[str, Any], as_json: bool, **how: Any) -> None:
    """Help to find the slip in a set that has no tiling."""
    puzzle = console.load(source, rules, how)
    try:
        console.show_result(squaredeal.repair(puzzle, progress=console.bar, **how), as_json)
    except squaredeal.TimeLimitReached as stop:
        console.settle(console.OUT_OF_TIME)
        if stop.partial and not as_json:
            console.show_result(stop.partial, as_json)
        raise
    console.tell_rules(puzzle)
