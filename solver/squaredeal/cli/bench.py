"""The commands `estimate` and `bench`."""

import functools
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.questions.benching.runs import Run, Table
from squaredeal.text import printable

_boards = click.option(
    "--board", metavar="ROWSxCOLS", multiple=True, help="The board's size. Repeatable in a family."
)


@shared.command(epilog=shared.examples("estimate 4x6", "estimate big.txt --border 0 --time-limit 30 --json"))
@shared.source
@shared.rules
@shared.plugin
@shared.strategy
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


@shared.command(
    epilog=shared.examples(
        "bench --csv runs.csv --plots charts",
        "bench macmahon --strategy colour --strategy colour:without=symmetry --strategy auto",
        "bench --first --board 5x5 --frame --unplanted --colours 2-8 --seeds 20 --plots charts",
    )
)
@click.argument("sources", metavar="[PUZZLE]...", nargs=-1)
@functools.partial(shared.rules, board=_boards)
@shared.plugin
@click.option(
    "--strategy", metavar="NAME[:KEY=VALUE,...]", multiple=True,
    help="Repeatable. A strategy, an engine or auto. The keys are without, restarts=luby, restart_nodes, "
    "strips=on, and a plug-in's parameters. [default: every strategy]",
)  # fmt: skip
@click.option("--first", is_flag=True, help="Search depth first for one tiling, and do not count.")
@click.option("--colours", "--colors", metavar="N[-M]", multiple=True, help="Generate a family. Repeatable.")
@click.option("--frame", is_flag=True, help="Give the family a border colour of its own.")
@click.option(
    "--rim-colours", type=int, default=0, metavar="K", help="Keep K colours for joins along the frame."
)
@click.option("--unplanted", is_flag=True, help="Deal the family's edges at random; there may be no tiling.")
@click.option("--seeds", type=int, metavar="N", help="Puzzles of each size in the family. [default: 1]")
@click.option("--shuffles", type=int, metavar="N", help="Run each puzzle N times, with its faces shuffled.")
@click.option("--rounds", type=int, metavar="N", help="Time each run N times. [default: short ones, up to 5]")
@shared.without
@shared.memory
@click.option(
    "-j", "--jobs", type=int, default=1, metavar="N", show_default=True, help="Threads for each count."
)
@click.option("--parallel", type=int, default=1, metavar="N", help="Do N runs at once, one to a core.")
@click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help="For each run. [default: 4, or none with --node-limit]",
)
@click.option("--node-limit", type=int, metavar="N", help="For each run, and the same on any machine.")
@click.option("--runs", metavar="FILE.jsonl", help="Add each run to this file, and skip those that it has.")
@click.option("--csv", metavar="FILE", help="Write the table here too.")
@shared.force
@click.option("--plots", metavar="FOLDER", help="Draw a cactus plot and other charts here, as PNG and SVG.")
@shared.as_json
def bench(sources: tuple[str, ...], rules: dict[str, Any], as_json: bool, **how: Any) -> None:
    """Compare search strategies, on a built-in suite, a generated family or your puzzles.

    Exits with 1 if two strategies disagree.
    """
    table = Table(how["strategy"])

    def show(run: Run) -> None:
        console.show("\n".join(table.lines_for(run)))

    if how["time_limit"] is None:
        del how["time_limit"]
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
    else:
        console.show(f"\n{result.summary_text()}")
