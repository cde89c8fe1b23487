"""The commands `tally` and `export`."""

from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared


@shared.command(epilog=shared.examples("tally 5x5 --cell 3,3", "tally macmahon --output heat.png"))
@shared.source
@shared.rules
@click.option("--cell", metavar="R,C", multiple=True, help="Only this cell. Repeatable. [default: all]")
@click.option("-o", "--output", metavar="FILE", help="Draw a heat map: .svg, .png or .pdf.")
@shared.force
@shared.engine
@shared.memory
@shared.jobs
@shared.time_limit
@shared.as_json
def tally(source: str, rules: dict[str, Any], as_json: bool, **how: Any) -> None:
    """Count how often each tile lies in each cell."""
    puzzle = console.load(source, rules, how)
    console.show_result(squaredeal.tally(puzzle, progress=console.bar, **how), as_json)
    console.tell_rules(puzzle)


@shared.command(
    epilog=shared.examples(
        "export --to text -o mine.txt",
        "export macmahon --to cnf --output macmahon.cnf",
        "export macmahon --to dlx",
    )
)
@shared.source
@shared.rules
@click.option(
    "--to",
    metavar="text|cnf|dlx|dlx3",
    help="A file to edit; DIMACS; or input for Knuth's DLX2 or DLX3. [default: cnf]",
)
@click.option("-o", "--output", metavar="FILE", help="Write here.")
@shared.force
@shared.time_limit
@shared.as_json
def export(source: str, rules: dict[str, Any], output: str | None, as_json: bool, **how: Any) -> None:
    """Write the puzzle as text to edit, or for a SAT or exact cover solver."""
    puzzle, output = console.load(source, rules, how), None if output == "-" else output
    result = squaredeal.export(puzzle, output=output, **how)
    if as_json:
        console.show_result(result, as_json)
    elif output is None:
        console.show(result.text.rstrip("\n"))
    console.tell_rules(puzzle)
