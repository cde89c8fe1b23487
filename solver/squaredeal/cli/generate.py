"""The command `generate`."""

from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared


@shared.command(
    epilog=shared.examples(
        "generate --board 5x5 --colours 8 --frame --unique --seed 1 > puzzle.json",
        "generate --board 7x7 --colours 10 --frame --rim-colours 3 | squaredeal count -",
    )
)
@click.option("--board", default="4x4", metavar="ROWSxCOLS", show_default=True)
@click.option(
    "--shape", type=click.Choice(["square", "triangle", "hexagon"]), help="With a board such as triangle:3."
)
@click.option("--colours", "--colors", type=int, metavar="N", help="Colours 1 to N. [default: by the size]")
@click.option("--frame", is_flag=True, help="Give the border a colour of its own, 0.")
@click.option(
    "--rim-colours", type=int, default=0, metavar="K", help="Keep K of them for joins along the frame."
)
@click.option("--rotate/--no-rotate", default=True, help="May tiles be turned? [default: yes]")
@click.option("--unique", is_flag=True, help="Prove that there is one tiling, up to symmetry.")
@click.option(
    "--fewest-colours", "--fewest-colors", is_flag=True, help="As --unique, with as few as can be found."
)
@click.option(
    "--match",
    type=click.Choice(["same", "halves", "corners"]),
    default="same",
    help="With halves, N meets -N.",
)
@click.option("--wrap", metavar="cylinder|torus", help="Join the board's opposite sides.")
@click.option("--hole", metavar="ROW,COL", multiple=True, help="Leave this cell out. Repeatable.")
@click.option("--unplanted", is_flag=True, help="Deal the edges at random, so that there may be no tiling.")
@click.option("--distinct", is_flag=True, help="Make no two tiles the same.")
@click.option("--seed", type=int, metavar="N", help="Make the puzzle repeatable.")
@click.option("-o", "--output", metavar="FILE", help="Write here.")
@shared.force
@shared.jobs
@shared.time_limit
def generate(**wishes: Any) -> None:
    """Make a puzzle, as JSON. It is solvable unless it is --unplanted."""
    puzzle = squaredeal.generate(progress=console.bar, **wishes)
    if wishes["output"] is None:
        console.show(puzzle.as_json())
