"""Shell completion for parameters that are plain text to click, because the API checks their values."""

import glob
import os
from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem

from squaredeal.read.builtin import PUZZLES

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def among(words: Iterable[str]) -> Completer:
    return lambda _context, _parameter, typed: [
        CompletionItem(each) for each in words if each.startswith(typed)
    ]


def _files(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def _puzzles(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """The built-in puzzles and the files that begin as typed.

    They are listed here, since bash drops every other suggestion once it is asked to find files itself.
    """
    paths = glob.glob(glob.escape(os.path.expanduser(typed)) + "*")
    if not (built_in := among(PUZZLES)(context, parameter, typed)):
        return _files(context, parameter, typed)
    return built_in + list(map(CompletionItem, sorted(paths)))


def completer_for(metavar: str) -> Completer | None:
    """What a parameter's placeholder in the help says that it takes."""
    if "PUZZLE" in metavar:
        return _puzzles
    if any(word in metavar for word in ("FILE", "FOLDER", "IMAGE")):
        return _files
    return among([word for word in metavar.split("|") if word.islower()]) if "|" in metavar else None


class Completed(click.types.StringParamType):
    """Text, with suggestions."""

    def __init__(self, completer: Completer) -> None:
        self.completer = completer

    def shell_complete(
        self, context: click.Context, parameter: click.Parameter, typed: str
    ) -> list[CompletionItem]:
        return self.completer(context, parameter, typed)


def add_completion(command: click.Command) -> None:
    for parameter in command.params:
        if parameter.type is click.STRING and (completer := completer_for(parameter.metavar or "")):
            parameter.type = Completed(completer)
