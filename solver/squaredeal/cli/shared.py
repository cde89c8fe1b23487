"""Options and remarks that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from squaredeal import options
from squaredeal.cli import console
from squaredeal.errors import printable
from squaredeal.formats.loading import load
from squaredeal.model.puzzle import Puzzle
from squaredeal.run.control import Control

NO_TILING = INVALID = 1
BAD_INPUT, OUT_OF_TIME = 2, 3

Command = Callable[..., Any]

_RULES = {
    "board": click.option("--board", metavar="ROWSxCOLS", help="The board's size."),
    "border": click.option("--border", metavar="free|any|COLOUR", help="What border sides must show."),
    "hole": click.option("--hole", metavar="R,C", multiple=True, help="Remove a cell. Repeatable."),
    "place": click.option("--place", metavar="R,C=EDGES", multiple=True, help="Pin a tile. Repeatable."),
    "rotate": click.option("--rotate/--no-rotate", default=None, help="May tiles be turned? [default: yes]"),
    "match": click.option(
        "--match", metavar="same|halves", help="An edge meets its equal, or its other half."
    ),
    "order": click.option("--order", metavar="trbl", help="The order in which the file lists edges."),
}

source = click.argument("source", metavar="[PUZZLE]", default="5x5")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
up_to = click.option(
    "--up-to", default="none", metavar="none|rotation|reflection|colours", help="One tiling for each class.",
    callback=lambda context, parameter, value: options.level(value.lower()),
)  # fmt: skip
engine = click.option("--engine", type=click.Choice(options.ENGINES), default="auto", help="[default: auto]")
strategy = click.option(
    "--strategy", default="auto", metavar="NAME",
    help="auto (default), rows, corner, colour, planned, frame, constrained, memo or frame-memo.",
)  # fmt: skip
without = click.option(
    "--without",
    type=click.Choice(options.PRUNING),
    multiple=True,
    help="Switch off a pruning rule. Repeatable.",
)
memory = click.option(
    "--memory",
    type=int,
    default=options.MEMORY_MB,
    metavar="MB",
    show_default=True,
    help="Cap on remembered states.",
)
jobs = click.option("--jobs", type=int, metavar="N", help="Threads. [default: every usable core]")
time_limit = click.option("--time-limit", type=float, metavar="SECONDS", help="Stop with exit code 3.")
checkpoint = click.option("--checkpoint", metavar="FILE", help="Save progress here, and resume from it.")


def rules(command: Command) -> Command:
    """Adds the rule options, and hands them to the command as one dictionary, `rules`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in _RULES}
        return command(rules=given, **arguments)

    for option in reversed(_RULES.values()):
        gathered = option(gathered)
    return gathered


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  squaredeal {line}" for line in lines)


def read_puzzle(source: str, rules: dict[str, Any]) -> Puzzle:
    from squaredeal.advice.slips import lone_colours, look_alike_colours, no_halves

    puzzle = load(source, **rules)
    for warning in filter(None, [lone_colours(puzzle), look_alike_colours(puzzle), no_halves(puzzle)]):
        console.tell(warning)
    return puzzle


def control(
    jobs: int | None = None, time_limit: float | None = None, scheduler: str | None = None
) -> Control:
    return Control(jobs, time_limit, scheduler, console.bar)


def explain_no_tiling(puzzle: Puzzle, control: Control) -> None:
    from squaredeal.advice.explain import explain

    console.tell("There is no tiling.")
    for remark in explain(puzzle, control):
        console.tell(remark)


def rules_in_words(puzzle: Puzzle) -> str:
    stated = puzzle.rules
    border = {"free": "free border", "any": "border all of one colour"}.get(str(puzzle.border))
    words = [
        border or f"border {stated['border']}",
        "tiles may be turned" if puzzle.rotate else "tiles may not be turned",
        "an edge meets its other half" if puzzle.palette.halves else "touching edges are the same colour",
        *(f"hole at {row},{col}" for row, col in stated["holes"]),
        *(f"{','.join(pin['edges'])} pinned at {pin['row']},{pin['col']}" for pin in stated["place"]),
    ]
    return printable("; ".join(words))
