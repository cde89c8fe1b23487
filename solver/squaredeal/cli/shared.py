"""Options and remarks that several commands share."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import squaredeal
from squaredeal.cli import console
from squaredeal.model.rules.table import OPTIONS, Rule

NO_TILING = INVALID = DISAGREEMENT = CRASHED = 1
BAD_INPUT, OUT_OF_TIME = 2, 3
_EXIT_CODE = "squaredeal.exit_code"
_EXPLAINING_SECONDS = 3

Command = Callable[..., Any]


source = click.argument("source", metavar="[PUZZLE]", default="5x5")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
up_to = click.option(
    "--up-to", default="none", metavar="none|rotation|reflection|colours", help="One tiling for each class.",
    callback=lambda context, parameter, value: value.lower(),
)  # fmt: skip
engine = click.option(
    "--engine", default="auto", metavar="auto|search|sieve|meet|transfer", help="[default: auto]"
)
strategy = click.option(
    "--strategy", default="auto", metavar="NAME",
    help="auto (default), rows, corner, colour, planned, frame, constrained, memo, frame-memo, "
    "or a registered order.",
)  # fmt: skip
without = click.option(
    "--without", metavar="RULE", multiple=True,
    help="Switch off symmetry, narrowing, budget, deadlines or strips. Repeatable.",
)  # fmt: skip
memory = click.option(
    "--memory", type=int, metavar="MB", help="The most that an engine may use. [default: 2000]"
)
jobs = click.option("--jobs", type=int, metavar="N", help="Threads. [default: every usable core]")
time_limit = click.option("--time-limit", type=float, metavar="SECONDS", help="Stop with exit code 3.")
art = click.option(
    "--art", metavar="FOLDER|PICTURE", multiple=True,
    help="Draw with a folder of images for the edges, or with photographs of the tiles. Repeatable.",
)  # fmt: skip
force = click.option("--force", is_flag=True, help="Replace the output file, if it exists.")
checkpoint = click.option("--checkpoint", metavar="FILE", help="Save progress here, and resume from it.")


def _rule_option(rule: Rule) -> Command:
    if not rule.metavar:
        flag = rule.name.replace("_", "-")
        return click.option(f"--{flag}/--no-{flag}", default=None, help=rule.help)
    words = f"{rule.help} Repeatable." if rule.plural else rule.help
    return click.option(f"--{rule.name}", metavar=rule.metavar, multiple=bool(rule.plural), help=words)


def rules(command: Command, **instead: Command) -> Command:
    """Adds the rule options, and hands them to the command as one dictionary, `rules`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in OPTIONS}
        return command(rules=given, **arguments)

    for name, rule in reversed(OPTIONS.items()):
        gathered = (instead.get(name) or _rule_option(rule))(gathered)
    return gathered


def load(source: str, rules: dict[str, Any], how: dict[str, Any] | None = None) -> "squaredeal.Puzzle":
    """Reading heeds the command's time limit, unless that could keep a checkpoint from ever advancing."""
    time_limit = how["time_limit"] if how and not how.get("checkpoint") else None
    return squaredeal.load(source, time_limit=time_limit, **rules)


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  squaredeal {line}" for line in lines)


def settle(code: int, context: click.Context | None = None) -> None:
    """Set the exit code. Do so before printing a verdict, so that a closed pipe cannot lose it."""
    (context or click.get_current_context()).meta[_EXIT_CODE] = code


def settled(context: click.Context) -> int:
    return context.meta.get(_EXIT_CODE, 0)


def show_result(result: Any, as_json: bool) -> None:
    console.show(json.dumps(result.as_dict()) if as_json else str(result))


def tell_rules(puzzle: "squaredeal.Puzzle") -> None:
    """Every answer comes with the question, so that a misread puzzle is noticed."""
    console.tell(f"Puzzle: {puzzle.summary()}\nRules:  {puzzle.rules_in_words()}")


def explain_no_tiling(puzzle: "squaredeal.Puzzle", jobs: int | None, time_limit: float | None) -> None:
    console.tell("There is no tiling.")
    # Part of any time limit has gone already, so this gets only a moment more.
    seconds = _EXPLAINING_SECONDS if time_limit is None or time_limit > 10 else 0.2
    for remark in squaredeal.explain(puzzle, jobs=jobs, time_limit=seconds):
        console.tell(remark)


def text_or_path(argument: str) -> str | Path:
    """A layout is given as a viewer link, or as the name of a file."""
    return argument if argument.lower().startswith(("https://", "http://")) else Path(argument)
