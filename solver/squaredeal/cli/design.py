"""`estimate` and `generate`"""

import json
from decimal import Decimal
from typing import Any

import click

from squaredeal.cli import console, shared
from squaredeal.formats import atomic, json_puzzle
from squaredeal.formats.numbers import duration, roughly


def _plain_number(number: Decimal | None) -> str:
    """JSON's numbers have no upper limit, though Python's floats do."""
    return "null" if number is None else json.dumps(float(number)) if number < 1e300 else f"{number:.6e}"


@click.command(epilog=shared.examples("estimate 4x6", "estimate big.txt --border 0 --time-limit 30 --json"))
@shared.source
@shared.rules
@click.option("--seed", type=int, default=0, metavar="N", help="Use other random probes.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 1e6),
    default=1.0,
    metavar="SECONDS",
    show_default=True,
    help="Time to spend.",
)
@shared.as_json
def estimate(source: str, rules: dict[str, Any], seed: int, time_limit: float, as_json: bool) -> None:
    """Estimate the count, and the time of a full search."""
    puzzle = shared.read_puzzle(source, rules)
    from squaredeal.tasks import estimate as estimating

    found = estimating.estimate(puzzle, seed, shared.control(1, time_limit))
    if as_json:
        counts = "".join(
            f'"{key}": {_plain_number(getattr(found, key))}, ' for key in ("count", "low", "high")
        )
        rest = {key: getattr(found, key) for key in ("search_seconds", "strategy", "probes", "exact")}
        console.show("{" + counts + json.dumps(rest)[1:])
        return
    if found.exact:
        tilings = f"{roughly(found.count or 0)}, as the probes saw the whole tree"
    elif found.count is None or found.low is None or found.high is None:
        tilings = (
            f"unknown: none of {found.probes:,} probes reached one, which does not show that there are none"
        )
    else:
        tilings = f"about {roughly(found.count)} (95% interval {roughly(found.low)} to {roughly(found.high)})"
    console.show(f"Tilings:     {tilings}")
    console.show(
        f"Full search: about {duration(found.search_seconds)} on one core, by the strategy {found.strategy}"
    )


@click.command(
    epilog=shared.examples(
        "generate --board 5x5 --colours 8 --frame --unique --seed 1 > puzzle.json",
        "generate --board 7x7 --colours 10 --frame --rim-colours 3 | squaredeal count -",
    )
)
@click.option("--board", default="4x4", metavar="ROWSxCOLS", show_default=True)
@click.option("--colours", "--colors", type=int, metavar="N", help="Colours 1 to N. [default: by the size]")
@click.option("--frame", is_flag=True, help="Give the border a colour of its own, 0.")
@click.option(
    "--rim-colours", type=int, default=0, metavar="K", help="Keep K of them for joins along the frame."
)
@click.option("--rotate/--no-rotate", default=True, help="May tiles be turned? [default: yes]")
@click.option("--unique", is_flag=True, help="Prove that there is one tiling, up to symmetry.")
@click.option("--seed", type=int, metavar="N", help="Make the puzzle repeatable.")
@click.option("--output", metavar="FILE", help="Write here.")
@shared.jobs
@shared.time_limit
@click.option("--json", "as_json", is_flag=True, hidden=True)
def generate(
    output: str | None, jobs: int | None, time_limit: float | None, as_json: bool, **wishes: Any
) -> None:
    """Make a solvable puzzle, as JSON."""
    from squaredeal.design import generate as generating

    if output is not None:
        atomic.check_writable(output)
    text = json_puzzle.write(generating.generate(control=shared.control(jobs, time_limit), **wishes))
    if output is None:
        console.show(text)
    else:
        with atomic.replacing(output) as file:
            file.write(f"{text}\n".encode())
