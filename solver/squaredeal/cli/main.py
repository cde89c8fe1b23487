"""The `squaredeal` command: its subcommands, and how errors and signals become exit codes."""

import io
import os
import signal
import sys
from contextlib import suppress
from typing import Any

import click

from squaredeal.cli import bench, check, console, count, design, play, shared, solve
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.version import __version__

_INTERRUPTED, _TERMINATED = 130, 143


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which takes the same way out as Ctrl-C so that checkpoints are saved."""


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, context: click.Context) -> Any:
        console.relay_log()
        try:
            code = super().invoke(context) or 0
            sys.stdout.flush()
        except InputError as error:
            console.tell(f"Error: {error}")
            code = shared.BAD_INPUT
        except TimeLimitReached as stop:
            console.tell(f"Unfinished: {stop}.")
            code = shared.OUT_OF_TIME
        except KeyboardInterrupt as interrupt:
            console.tell("Stopped.")
            code = _TERMINATED if isinstance(interrupt, _Terminated) else _INTERRUPTED
        except OSError as error:
            code = 0 if isinstance(error, BrokenPipeError) else shared.BAD_INPUT
            if code:
                console.tell(f"Error: {error}")
            with suppress(OSError, ValueError):  # or Python would complain again, as it flushes on exit
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        finally:
            console.bar.clear()
        context.exit(code)


@click.group(
    cls=_Commands,
    commands=[count.count, solve.solve, solve.pick, check.verify, check.hint, check.repair,
              design.estimate, design.generate, bench.bench, play.play],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=shared.examples(
        "count --show", "count my-box.txt --board 4x6", "solve macmahon --output tiling.png", "play"
    ),
)  # fmt: skip
@click.version_option(__version__, prog_name="squaredeal")
def main() -> None:
    """Find, list and exactly count the tilings of square edge-matching puzzles.

    PUZZLE is a built-in (5x5, the default; 4x6; macmahon), a JSON, text or CSV file, or - for standard input.

    Exit codes: 0 done, 1 no tiling or an invalid one, 2 bad input, 3 out of time, 130 interrupted.
    """


def _terminate(*_: object) -> None:
    raise _Terminated


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, but its idle threads would spin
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
