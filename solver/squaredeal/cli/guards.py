"""Refuses a command line that would answer for the wrong puzzle, or overwrite one of its own inputs."""

import select
import sys
from typing import Any

import click

import squaredeal
from squaredeal.cli import shared
from squaredeal.write import files


def _is_input_waiting() -> bool:
    """Whether standard input holds something now. It never waits, since a pipe may stay open for ever."""
    try:
        stream: Any = sys.stdin.buffer
        if stream.isatty():
            return False
        if sys.platform == "win32" and not stream.seekable():
            import _winapi
            import msvcrt

            return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(stream.fileno()))[0] > 0
        return bool((stream.seekable() or select.select([stream], [], [], 0)[0]) and stream.read(1))
    except (AttributeError, OSError, ValueError):  # it is closed
        return False


def check_input_is_not_ignored(arguments: dict[str, Any]) -> None:
    """Refuse waiting input if no puzzle is named, or `cat mine.json | squaredeal count` would
    count the 5x5.
    """
    context = click.get_current_context()
    has_no_puzzle = "source" in arguments and not arguments.get("each")
    has_no_puzzle &= context.get_parameter_source("source") == click.core.ParameterSource.DEFAULT
    if has_no_puzzle and arguments.get("source") and arguments.get("start") != "-" and _is_input_waiting():
        name = f"squaredeal {context.info_name}"
        raise squaredeal.InputError(
            "input is waiting on standard input, but no PUZZLE is named. "
            f"Say `{name} -` to read it, or `{name} 5x5` for the built-in puzzle"
        )


def check_plugins_are_kept(arguments: dict[str, Any]) -> None:
    for plugin in click.get_current_context().meta.get(shared.PLUGINS, ()):
        for keyword in ("output", "csv", "certificate", "runs"):
            if (
                arguments.get(keyword)
                and not arguments["force"]
                and files.is_same_file(plugin, arguments[keyword])
            ):
                raise files.would_overwrite(keyword, "the plug-in", plugin)
