"""Typing slips: signs of one, and the puzzle as it would be without it."""

from collections import Counter
from dataclasses import replace

from squaredeal.errors import quoted
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import WILD, unpack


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
    listed = ", ".join(lone[:6]) + f" and {len(lone) - 6} more" * (len(lone) > 6)
    return f"Warning: a colour that appears only once may be a typing slip: {listed}." if lone else None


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
