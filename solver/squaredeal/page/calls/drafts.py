"""A puzzle as the page keeps it while it is entered.

It may be unfinished: an unpainted edge is "". Its matching is spelt out as pairs, so that no name has a
meaning of its own, and renaming a colour changes no rule.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import squaredeal
from squaredeal.page.calls.job import Data
from squaredeal.page.calls.wire import field, loaded
from squaredeal.puzzle.mesh import SHAPES


def _pairs(puzzle: "squaredeal.Puzzle") -> Iterator[list[str]]:
    """The draft's pairs.

    A half whose partner is on no tile gets a name for that partner, so that it does not meet itself.
    """
    palette = puzzle.palette
    partners = {name: other for pair in palette.pairs for name, other in (pair, pair[::-1])}
    for colour, (name, mate) in enumerate(zip(palette.names, palette.mates)):
        if mate > colour:
            yield [name, palette.name(mate)]
        elif mate < 0:
            yield [name, partners.get(name, f"other half of {name}")]


def draft_of(puzzle: "squaredeal.Puzzle") -> Data:
    pairs, topics = list(_pairs(puzzle)), {objection.kind for objection in puzzle.origin.objections}
    colours = dict.fromkeys([*(name for pair in pairs for name in pair), *puzzle.palette.names])
    return {
        "puzzle": puzzle.as_dict() | {"match": "corners" if puzzle.corners else "same", "pairs": pairs},
        "colours": list(colours),
        "vouched": not topics & {"names", "match"},
        "asksBorder": "border" in topics,
    }


def _names_in(value: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _names_in(each)
    elif isinstance(value, str) and value not in ("", "*", "free", "any"):
        yield value


def stand_in(data: Data, colours: list[Any]) -> "squaredeal.Puzzle":
    """An unfinished puzzle, made whole: its edges are all painted, and every colour and pin has a tile."""
    tiles = field(data, "tiles", list)
    if not all(isinstance(tile, list) for tile in tiles):
        raise squaredeal.InputError("each tile is a list of its edges")
    names = dict.fromkeys(_names_in([colours, *(data.get(key) for key in ("border", "sides", "pairs"))]))
    sides = SHAPES.get(str(data.get("shape")), 4)
    whole = [[next(_names_in(tile), "*") if name == "" else name for name in tile] for tile in tiles]
    whole += [[name] * sides for name in [*names, "*"]] + [
        field(pin, "edges", list) for pin in field(data, "place", list, [])
    ]
    return loaded(data | {"tiles": whole, "repeat": True})


def draft_from(data: Data, colours: list[Any]) -> Data:
    """The page's draft of a JSON puzzle that may be unfinished.

    Unused colours have no say in how the others match.
    """
    draft = draft_of(used := stand_in(data, []))
    with suppress(squaredeal.InputError):  # such as an unused colour that would be a third half
        if (fuller := stand_in(data, colours)).palette.halves == used.palette.halves:
            draft = draft_of(fuller)
    del draft["vouched"], draft["asksBorder"]  # a stand-in can say nothing of those
    tiles = zip(data["tiles"], used.as_dict()["tiles"])
    draft["puzzle"]["tiles"] = [["" if old == "" else new for old, new in zip(*tile)] for tile in tiles]
    if not data.get("repeat"):
        del draft["puzzle"]["repeat"]
    draft["colours"] = list(dict.fromkeys([*_names_in(colours), *draft["colours"]]))
    return draft
