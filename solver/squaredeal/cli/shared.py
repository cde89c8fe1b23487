"""The options that several commands share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from squaredeal.cli import completing, helping
from squaredeal.options import PRUNING
from squaredeal.puzzle.rules.table import OPTIONS, Rule

Command = Callable[..., Any]
PLUGINS = "squaredeal.plugins"  # the key under which click's context keeps their paths


_STRATEGIES = ("auto", "rows", "corner", "colour", "planned", "frame", "constrained", "memo", "frame-memo")

command = partial(click.command, cls=helping.Command)
method_option = partial(click.option, cls=helping.MethodOption)
source = click.argument("source", metavar="[PUZZLE]", default="5x5")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
up_to = click.option(
    "--up-to", default="none", metavar="none|rotation|reflection|colours",
    help="Take as one the tilings that differ only by turning the board; by flipping it too; or also by "
    "swapping colours.",
    callback=lambda context, parameter, value: value.lower(),
)  # fmt: skip
engine = method_option(
    "--engine",
    default="auto",
    metavar="auto|plain|search|sieve|meet|transfer",
    help="How to count: by backtracking (plain, search), by inclusion and exclusion (sieve), by meeting in "
    "the middle, or by a transfer matrix. [default: auto, the quickest]",
)


def _run_plugins(context: click.Context, _option: click.Parameter, paths: tuple[str, ...]) -> None:
    context.meta[PLUGINS] = paths
    for path in paths:
        from squaredeal.engines.choosing.plugins import run_plugin

        run_plugin(path)


plugin = method_option(
    "--plugin", metavar="FILE.py", multiple=True, type=click.Path(exists=True, dir_okay=False),
    expose_value=False, callback=_run_plugins, help="Run this Python file first, to register strategies.",
)  # fmt: skip
strategy = method_option(
    "--strategy", default="auto", metavar="NAME",
    shell_complete=completing.among(_STRATEGIES),
    help=f"The search's order: {', '.join(_STRATEGIES)}, or one that is registered. [default: auto]",
)  # fmt: skip
without = method_option(
    "--without", metavar="RULE", multiple=True,
    shell_complete=completing.among(PRUNING),
    help=f"Switch off one of the search's ways to prune: {', '.join(PRUNING)}. Repeatable.",
)  # fmt: skip
memory = method_option(
    "--memory", type=int, metavar="MB", help="The most that an engine may use. [default: 2000]"
)
jobs = click.option("-j", "--jobs", type=int, metavar="N", help="Threads. [default: every usable core]")
time_limit = click.option("--time-limit", type=float, metavar="SECONDS", help="Stop with exit code 3.")
art = click.option(
    "--art", metavar="FOLDER|PICTURE", multiple=True,
    help="Draw with a folder of images for the edges, or with photographs of the tiles. Repeatable.",
)  # fmt: skip
force = click.option("--force", is_flag=True, help="Let the output replace a puzzle, or a file that is read.")
checkpoint = method_option("--checkpoint", metavar="FILE", help="Save progress here, and resume from it.")


def _rule_option(rule: Rule) -> Command:
    if not rule.metavar:
        flag = rule.name.replace("_", "-")
        return click.option(f"--{flag}/--no-{flag}", cls=helping.RuleOption, default=None, help=rule.help)
    words = f"{rule.help} Repeatable." if rule.plural else rule.help
    return click.option(
        f"--{rule.name}", cls=helping.RuleOption, metavar=rule.metavar, multiple=bool(rule.plural), help=words
    )


def rules(function: Command, **instead: Command) -> Command:
    """Adds the rule options. `main` hands them to the command as one dictionary, `rules`."""
    for name, rule in reversed(OPTIONS.items()):
        function = (instead.get(name) or _rule_option(rule))(function)
    return function


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  squaredeal {line}" for line in lines)
