"""The `squaredeal` command: its subcommands, and how errors and signals become exit codes."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import click

import squaredeal
from squaredeal.cli import (
    bench,
    best,
    check,
    completing,
    console,
    count,
    evidence,
    generate,
    guards,
    helping,
    play,
    printing,
    scan,
    serve,
    shared,
    site,
    solve,
)
from squaredeal.errors import is_closed_pipe
from squaredeal.puzzle.rules.table import OPTIONS
from squaredeal.text import addressing

_INTERRUPTED, _TERMINATED = 130, 143
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_GROUPS = {
    "Solve and count": [solve.solve, count.count, check.hint, printing.draw],
    "Your own box": [serve.serve, scan.scan, check.repair, best.best, play.play],
    "Make puzzles": [generate.generate, printing.challenge, site.site],
    "Check and study": [
        check.verify,
        solve.pick,
        evidence.tally,
        evidence.export,
        bench.estimate,
        bench.bench,
    ],
    "Help": [helping.help_command],
}
_QUIET = click.Option(
    ["-q", "--quiet"],
    is_flag=True,
    expose_value=False,
    callback=console.hush,
    help="Show no progress or notes.",
)


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which takes the same way out as Ctrl-C so that checkpoints are saved."""


def _after_failed_write(error: OSError, code_so_far: int) -> int:
    """The exit code after a failed write. A closed pipe is no error, and leaves the code as it was."""
    if not is_closed_pipe(error):
        with suppress(OSError):
            console.tell(f"Error: {error}")
    with suppress(OSError, ValueError):  # or Python would complain again, as it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return code_so_far if is_closed_pipe(error) else console.BAD_INPUT


def _exit_code(context: click.Context, command: Callable[[], Any]) -> int:
    try:
        try:
            command()
            sys.stdout.flush()
        except squaredeal.InputError as error:
            console.settle(console.BAD_INPUT, context)
            console.tell(f"Error: {error}")
        except squaredeal.TimeLimitReached as stop:
            console.settle(console.OUT_OF_TIME, context)
            console.tell(f"Unfinished: {stop}.")
        except KeyboardInterrupt as interrupt:
            console.settle(_TERMINATED if isinstance(interrupt, _Terminated) else _INTERRUPTED, context)
            console.tell("Stopped.")
    except OSError as error:
        return _after_failed_write(error, console.settled(context))
    finally:
        console.bar.clear()
    return console.settled(context)


def _with_rules_gathered(command: Callable[..., Any], **arguments: Any) -> Any:
    guards.check_input_is_not_ignored(arguments)
    guards.check_plugins_are_kept(arguments)
    rules = {name: arguments.pop(name) for name in OPTIONS}
    return command(rules=rules, **arguments)


class _Commands(click.Group):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        for command in self.commands.values():
            completing.add_completion(command)
            command.params.append(_QUIET)
            if command.callback and OPTIONS.keys() <= {parameter.name for parameter in command.params}:
                command.callback = partial(_with_rules_gathered, command.callback)

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        helping.list_commands(_GROUPS, formatter)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(context, args)
        except OSError as error:  # from printing the help or the version
            context.exit(_after_failed_write(error, 0))

    def invoke(self, context: click.Context) -> Any:
        console.relay_log()
        invoke = super().invoke
        with addressing("terminal"):
            context.exit(_exit_code(context, lambda: invoke(context)))


@click.group(
    cls=_Commands,
    commands=[command for commands in _GROUPS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=shared.examples(
        "count --show", "count my-box.txt --board 4x6", "solve macmahon --output tiling.png", "play"
    ),
)  # fmt: skip
@click.version_option(squaredeal.__version__, prog_name="squaredeal")
def main() -> None:
    """Find, list and exactly count the tilings of edge-matching puzzles.

    PUZZLE is a built-in (5x5, the default; 4x6; macmahon; triangles; corners), a file of tiles, a photograph
    of them, or - for standard input.

    Exit codes: 0 done, 1 no tiling or an invalid one, 2 bad input, 3 out of time, 130 interrupted.
    """


def _terminate(*_: object) -> None:
    raise _Terminated


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, but its idle threads would spin
    # Imports make many objects and little garbage. Looking for it, then and at exit, slows a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _terminate)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main(prog_name="squaredeal")
    except SystemExit as leaving:
        if leaving.code in (_INTERRUPTED, _TERMINATED):
            with suppress(OSError):
                sys.stderr.flush()
            os._exit(int(leaving.code))  # without waiting for a compiler that may still be at work
        raise
