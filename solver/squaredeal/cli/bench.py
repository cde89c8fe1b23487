"""`bench`"""

import csv
import io
import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from squaredeal.cli import console, shared
from squaredeal.errors import printable
from squaredeal.formats import atomic
from squaredeal.formats.loading import load
from squaredeal.formats.numbers import digits, roughly
from squaredeal.options import Method

if TYPE_CHECKING:
    from squaredeal.tasks.bench import Run

_COLUMNS = ("puzzle", "strategy", "count", "complete", "nodes", "seconds", "nodes_per_second", "reason")
_DISAGREEMENT = 1


def _record(run: "Run") -> dict[str, Any]:
    return {
        "puzzle": run.puzzle,
        "strategy": run.strategy,
        "count": None if run.count is None else digits(run.count),
        "complete": run.count is not None,
        "nodes": run.nodes,
        "seconds": round(run.seconds, 6),
        "nodes_per_second": round(run.nodes / run.seconds),
        "reason": run.reason,
        "chosen": run.chosen,
        "nodes_by_depth": run.nodes_by_depth,
    }


def _row(*cells: str) -> str:
    return "  {:<12}{:>26}{:>16}{:>10}{:>9}  {}".format(*cells).rstrip()


def _line(run: "Run") -> str:
    count = "-" if run.count is None else digits(run.count, True)
    note = run.reason or (f"chose {run.chosen}" if run.chosen else "")
    return _row(
        run.strategy, count, f"{run.nodes:,}", roughly(run.nodes / run.seconds), f"{run.seconds:.3f}", note
    )


def _as_csv(runs: Sequence[dict[str, Any]]) -> bytes:
    def inert(value: object) -> object:
        """A spreadsheet would run a name that starts like a formula."""
        return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in tuple("=+-@") else value

    text = io.StringIO()
    csv.writer(text).writerows([_COLUMNS, *([inert(record[key]) for key in _COLUMNS] for record in runs)])
    return text.getvalue().encode()


@click.command(
    epilog=shared.examples(
        "bench --csv runs.csv --plots charts",
        "bench macmahon --strategy colour --strategy auto --without symmetry",
    )
)
@click.argument("sources", metavar="[PUZZLE]...", nargs=-1)
@shared.rules
@click.option(
    "--strategy",
    "strategies",
    metavar="NAME",
    multiple=True,
    help="Repeatable; also auto and sieve. [default: all]",
)
@shared.without
@shared.memory
@click.option("--jobs", type=int, default=1, metavar="N", show_default=True, help="Threads.")
@click.option(
    "--time-limit", type=float, default=4.0, metavar="SECONDS", show_default=True, help="For each run."
)
@click.option("--csv", "csv_path", metavar="FILE", help="Write the table here too.")
@click.option("--plots", metavar="FOLDER", help="Draw time.png and nodes.png here.")
@shared.as_json
def bench(
    sources: tuple[str, ...],
    rules: dict[str, Any],
    strategies: tuple[str, ...],
    jobs: int,
    time_limit: float,
    csv_path: str | None,
    plots: str | None,
    as_json: bool,
    **method: Any,
) -> int:
    """Compare search strategies, on a built-in suite or your puzzles.

    Exits with 1 if two strategies disagree.
    """
    puzzles, how = [load(source, **rules) for source in sources], Method.of(**method)
    from squaredeal.pictures import plots as charts
    from squaredeal.tasks import bench as benching

    puzzles, names = (
        puzzles or [load(puzzle, **rules) for puzzle in benching.suite()],
        benching.names(strategies),
    )
    writers = {csv_path: _as_csv} if csv_path else {}
    if plots:
        charts.require()
        with atomic.reporting(plots):
            os.makedirs(plots, exist_ok=True)
        writers |= {
            os.path.join(plots, "time.png"): charts.time_by_strategy,
            os.path.join(plots, "nodes.png"): charts.nodes_by_depth,
        }
    for path in writers:
        atomic.check_writable(path)

    say = (lambda _: None) if as_json else console.show
    say(_row("strategy", "count", "nodes", "nodes/s", "seconds", ""))
    records: list[dict[str, Any]] = []
    disputed = []
    for puzzle in puzzles:
        say(printable(puzzle.name))
        runs = []
        for run in benching.runs(puzzle, names, how, lambda: shared.control(jobs, time_limit)):
            runs.append(run)
            say(_line(run))
        records += map(_record, runs)
        disputed += [puzzle.name] * benching.disagree(runs)
    if as_json:
        console.show(json.dumps({"runs": records}))
    for path, writer in writers.items():
        with atomic.replacing(path) as file:
            file.write(writer(records))
    for name in disputed:
        console.tell(
            f"ERROR: the strategies DISAGREE on {name}. One count is wrong: please report this puzzle."
        )
    return _DISAGREEMENT if disputed else 0
