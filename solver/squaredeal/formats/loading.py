"""The one way in for puzzles."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from squaredeal.errors import InputError, quoted
from squaredeal.formats import builtin, decode, json_puzzle, text_puzzle
from squaredeal.formats.draft import Draft
from squaredeal.formats.rules import Rules, is_list, suggestion
from squaredeal.model.puzzle import Puzzle

Source = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any] | Puzzle


def read(text: str, name: str, options: Rules) -> Draft:
    if re.match(r"\s*(?:(?://|```).*\s*)?[{\[]", text):  # a comment or fence is an error, but one about JSON
        return json_puzzle.read(json_puzzle.parse(text, name), name, text)
    return text_puzzle.read(text, name, options)


def _draft(source: Source, options: Rules) -> Draft:
    if isinstance(source, Puzzle):
        return json_puzzle.read(source.as_dict(), source.name)
    if not isinstance(source, str | os.PathLike):
        return json_puzzle.read(source, "puzzle")
    if isinstance(source, str) and source != "-":
        if source in builtin.PUZZLES or (source.lower() in builtin.PUZZLES and not os.path.exists(source)):
            if options.values.get("order", "trbl") != "trbl":
                raise InputError("--order is for files; a built-in puzzle's edges are already in order")
            draft = json_puzzle.read(builtin.PUZZLES[source.lower()], source.lower())
            return replace(draft, order_is_known=True)
        if not os.path.exists(source):
            raise InputError(
                f"{decode.name_of(source)}: no such file, and no such built-in puzzle"
                + (suggestion(source, builtin.PUZZLES) or f" ({', '.join(builtin.PUZZLES)})")
            )
    return read(decode.read_text(source), decode.name_of(source), options)


def load(
    source: Source = "5x5",
    *,
    board: str | tuple[int, int] | None = None,
    border: str | int | None = None,
    hole: Iterable[Any] = (),
    place: Iterable[Any] = (),
    rotate: bool | None = None,
    match: str | None = None,
    order: str | None = None,
) -> Puzzle:
    """Read a puzzle, or raise InputError.

    `source` is a built-in name, a path, `-` for standard input, the data of a JSON puzzle, a list of
    tiles, or a Puzzle. The rules take what the options of the same names take. `hole` and `place` are
    lists, such as `["2,2", (3, 3)]` and `["1,1=RGBB", (1, 2, "RRGB")]`.
    """
    options = Rules()
    for key, value in {
        "board": board,
        "border": border,
        "rotate": rotate,
        "match": match,
        "order": order,
    }.items():
        if value is not None:
            options.state(key, value, f"--{key}")
    for key, values in {"hole": hole, "place": place}.items():
        if isinstance(values, str):
            values = [values]
        if not is_list(values) and not isinstance(values, Mapping):
            raise InputError(f"--{key}: expected a list, not {quoted(values)}")
        for item in values.items() if isinstance(values, Mapping) else values:
            options.state(key, item, f"--{key}")
    return _draft(source, options).finish(options)
