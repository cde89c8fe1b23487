"""Typing slips: signs of one, and the puzzle as it would be without it."""

import re
from collections import Counter
from dataclasses import replace

from squaredeal.errors import quoted
from squaredeal.model.colours import key_of
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import WILD, unpack


def _some(items: list[str]) -> str:
    return ", ".join(items[:6]) + f" and {len(items) - 6} more" * (len(items) > 6)


def lone_colours(puzzle: Puzzle) -> str | None:
    """A warning of colours that appear on just one edge, which is what a typing slip looks like."""
    edges = Counter(edge for tile in puzzle.tiles for edge in unpack(tile) if edge != WILD)
    mates = puzzle.palette.mates
    lone = [
        f"{quoted(puzzle.palette.name(edge))} (tile {number})"
        for number, tile in enumerate(puzzle.tiles, 1)
        for edge in unpack(tile)
        if edges[edge] == 1 and (mates[edge] == edge or not edges[mates[edge]])
    ]
    return f"Warning: a colour that appears only once may be a typing slip: {_some(lone)}." if lone else None


def _gist(name: str) -> str:
    """What is left of a name without the marks that people, and spreadsheets, write in several ways."""
    if number := re.fullmatch(r"(?:\+|(-))?0*(\d+?)(?:\.0*)?", name):
        return (number[1] or "") + number[2]
    return re.sub(r"(?<=[^\W\d])[ _-]+(?=\w)|(?<=\w)[.,;:]+$", "", name)


def look_alike_colours(puzzle: Puzzle) -> str | None:
    """A warning of names such as 1 and 1.0, which are different colours but were probably meant as one."""
    alike: dict[str, list[str]] = {}
    for name in puzzle.palette.names:
        alike.setdefault(_gist(key_of(name, puzzle.palette.halves)), []).append(quoted(name))
    pairs = [" and ".join(names[:2]) for names in alike.values() if len(names) > 1]
    return f"Warning: these look alike, but count as different colours: {_some(pairs)}." if pairs else None


def no_halves(puzzle: Puzzle) -> str | None:
    if puzzle.palette.halves and not puzzle.palette.wholes:
        return "Warning: no colour marks a half, as A and a, 1 and -1, or owl/head and owl/tail do."
    return None


def with_tiles(puzzle: Puzzle, tiles: list[int]) -> Puzzle | None:
    """The puzzle as if its file had listed these; None if a pinned tile would be missing."""
    pins = dict(puzzle.pins) | {cell: tiles[tile] for tile, cell in puzzle.pinned_tiles}
    changed = replace(puzzle, tiles=tuple(tiles)).with_pins(pins)
    return (
        None
        if Counter(replace(changed, tiles=tuple(pins.values())).copies) - Counter(changed.copies)
        else changed
    )
