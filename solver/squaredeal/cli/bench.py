"""`estimate` and `bench`"""

import functools
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.text import printable

_boards = click.option(
    "--board", metavar="ROWSxCOLS", multiple=True, help="The board's size. Repeatable in a family."
)


@click.command(epilog=shared.examples("estimate 4x6", "estimate big.txt --border 0 --time-limit 30 --json"))
@shared.source
@shared.rules
@click.option("--seed", type=int, default=0, metavar="N", help="Use other random probes.")
@click.option(
    "--time-limit", type=float, default=1.0, metavar="SECONDS", show_default=True, help="Time to spend."
)
@shared.as_json
def estimate(source: str, rules: dict[str, Any], as_json: bool, **how: Any) -> None:
    """Say how long counting and solving would take, and estimate the count."""
    puzzle = console.load(source, rules)
    found = squaredeal.estimate(puzzle, progress=console.bar, **how)
    console.show(found.as_json() if as_json else str(found))
    console.tell_rules(puzzle)


@click.command(
    epilog=shared.examples(
        "bench --csv runs.csv --plots charts",
        "bench macmahon --strategy colour --strategy auto --without symmetry",
        "bench --first --frame --colours 4 --board 8x8 --board 12x12 --seeds 5 --plots charts",
    )
)
@click.argument("sources", metavar="[PUZZLE]...", nargs=-1)
@functools.partial(shared.rules, board=_boards)
@shared.plugin
@click.option(
    "--strategy", metavar="NAME", multiple=True, help="Repeatable; also auto and sieve. [default: all]"
)
@click.option("--first", is_flag=True, help="Time the search for one tiling, not the count.")
@click.option(
    "--colours", "--colors", type=int, metavar="N", multiple=True, help="Generate a family. Repeatable."
)
@click.option("--frame", is_flag=True, help="Give the family a border colour of its own.")
@click.option("--seeds", type=int, metavar="N", help="Puzzles of each size in the family. [default: 1]")
@shared.without
@shared.memory
@click.option("--jobs", type=int, default=1, metavar="N", show_default=True, help="Threads.")
@click.option(
    "--time-limit", type=float, default=4.0, metavar="SECONDS", show_default=True, help="For each run."
)
@click.option("--csv", metavar="FILE", help="Write the table here too.")
@shared.force
@click.option(
    "--plots", metavar="FOLDER", help="Draw time.png, nodes.png and, for a family, growth.png here."
)
@shared.as_json
def bench(sources: tuple[str, ...], rules: dict[str, Any], as_json: bool, **how: Any) -> None:
    """Compare search strategies, on a built-in suite, a generated family or your puzzles.

    Exits with 1 if two strategies disagree.
    """
    names: list[str] = []

    def show(run: Any) -> None:
        if not names:
            console.show(run.HEADING)
        if names[-1:] != [run.puzzle]:
            names.append(run.puzzle)
            console.show(printable(run.puzzle))
        console.show(str(run))

    rules["board"] = list(rules["board"])
    result = squaredeal.bench(
        list(sources), on_run=None if as_json else show, progress=console.bar, **how, **rules
    )
    for name in result.disputed:
        console.settle(console.DISAGREEMENT)
        console.tell(
            f"ERROR: the strategies DISAGREE on {printable(name)}. One count is wrong: "
            "please report this puzzle."
        )
    if as_json:
        console.show_result(result, as_json)
