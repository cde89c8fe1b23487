"""The puzzle as a text file that its owner can edit: settings, and then a tile on each line."""

from collections.abc import Iterator
from typing import Any

from squaredeal.errors import InputError
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rules.table import in_force
from squaredeal.read.sources import puzzle_from


def _values(name: str, value: Any) -> list[str]:
    """A rule's value as its option takes it. A rule that may be repeated has any number of them."""

    def listed(names: str | list[str]) -> str:
        return names if isinstance(names, str) else ",".join(names)

    match name:
        case "side":
            return [f"{side}={listed(names)}" for side, names in value.items()]
        case "pair":
            return ["=".join(pair) for pair in value]
        case "hole":
            return [f"{row},{col}" for row, col in value]
        case "place":
            return [f"{pin['row']},{pin['col']}={listed(pin['edges'])}" for pin in value]
        case "border" | "rim":
            return [listed(value)]
    return [("yes" if value else "no") if isinstance(value, bool) else str(value)]


def _lines(puzzle: Puzzle) -> Iterator[str]:
    yield "# Each line below the settings is one tile, clockwise. A * matches anything."
    for rule, value in in_force(puzzle):
        yield from (f"{rule.name}: {each}" for each in _values(rule.name, value))
    yield "layout: edges"
    yield from (", ".join(puzzle.palette.spell(tile)) for tile in puzzle.tiles)


def text(puzzle: Puzzle) -> list[str]:
    """The file's lines. They are read back first, since plain text cannot hold every name or every board."""
    lines = list(_lines(puzzle))
    try:
        read = puzzle_from("\n".join(lines).encode())
        if read == puzzle and not read.origin.objections:
            return lines
    except InputError:
        pass
    raise InputError("this puzzle's names or board cannot be written as plain text, so keep it as JSON")
