"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from squaredeal.puzzle.rules.table import OPTIONS, Rule

Command = Callable[..., Any]
PLUGINS = "squaredeal.plugins"  # the key under which click's context keeps their paths


source = click.argument("source", metavar="[PUZZLE]", default="5x5")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
up_to = click.option(
    "--up-to", default="none", metavar="none|rotation|reflection|colours", help="One tiling for each class.",
    callback=lambda context, parameter, value: value.lower(),
)  # fmt: skip
engine = click.option(
    "--engine", default="auto", metavar="auto|plain|search|sieve|meet|transfer", help="[default: auto]"
)


def _run_plugins(context: click.Context, _option: click.Parameter, paths: tuple[str, ...]) -> None:
    context.meta[PLUGINS] = paths
    for path in paths:
        from squaredeal.engines.choosing.plugins import run_plugin

        run_plugin(path)


plugin = click.option(
    "--plugin", metavar="FILE.py", multiple=True, type=click.Path(exists=True, dir_okay=False),
    expose_value=False, callback=_run_plugins, help="Run this Python file first, to register strategies.",
)  # fmt: skip
strategy = click.option(
    "--strategy", default="auto", metavar="NAME",
    help="auto (default), rows, corner, colour, planned, frame, constrained, memo, frame-memo, "
    "or one that is registered.",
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
force = click.option("--force", is_flag=True, help="Let the output replace a puzzle, or a file that is read.")
checkpoint = click.option("--checkpoint", metavar="FILE", help="Save progress here, and resume from it.")


def _rule_option(rule: Rule) -> Command:
    if not rule.metavar:
        flag = rule.name.replace("_", "-")
        return click.option(f"--{flag}/--no-{flag}", default=None, help=rule.help)
    words = f"{rule.help} Repeatable." if rule.plural else rule.help
    return click.option(f"--{rule.name}", metavar=rule.metavar, multiple=bool(rule.plural), help=words)


def rules(command: Command, **instead: Command) -> Command:
    """Adds the rule options. `main` hands them to the command as one dictionary, `rules`."""
    for name, rule in reversed(OPTIONS.items()):
        command = (instead.get(name) or _rule_option(rule))(command)
    return command


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  squaredeal {line}" for line in lines)
