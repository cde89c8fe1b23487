"""Finds the one-edge changes that make an unsolvable set solvable."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from squaredeal.advice.slips import with_tiles
from squaredeal.model import limits
from squaredeal.model.colours import NO_MATE, Palette, key_of
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import SIDES, WILD, pack, unpack
from squaredeal.run.control import Control
from squaredeal.tasks.solve import any_tiling


class Repair(NamedTuple):
    tile: int  # from 1
    side: int
    edges: tuple[str, ...]


def _missing_halves(palette: Palette) -> Iterator[str]:
    """Names for the other halves that the set lacks. A suffix is guessed only if the set uses just two."""
    suffixes = {
        key_of(n, True).rpartition("/")[2]: n.rpartition("/")[2] for n in palette.names if "/" in n[1:]
    }
    for name, mate in zip(palette.names, palette.mates):
        if mate != NO_MATE:
            continue
        key = key_of(name, True)
        if "/" not in key:
            yield name.swapcase() if key.isalpha() else key[1:] if key[0] == "-" else f"-{key}"
        elif len(suffixes) == 2:
            other = next(text for suffix, text in suffixes.items() if suffix != key.rpartition("/")[2])
            yield f"{name.rpartition('/')[0]}/{other}"


def repairs(puzzle: Puzzle, control: Control) -> Iterator[Repair]:
    """A colour is tried on an edge only if a `*` there would do, and an edge only if a wild tile would."""
    names = (*puzzle.palette.names, *_missing_halves(puzzle.palette))[: limits.COLOURS]
    puzzle = replace(puzzle, palette=Palette(names, puzzle.palette.halves))
    known: dict[object, bool] = {}

    def solvable_with(number: int, edges: list[int]) -> bool:
        tiles = [*puzzle.tiles[:number], pack(edges), *puzzle.tiles[number + 1 :]]
        if (changed := with_tiles(puzzle, tiles)) is None:
            return False
        if (key := (changed.pins, *changed.copies.items())) not in known:
            known[key] = any_tiling(changed, control) is not None
        return known[key]

    for number, tile in enumerate(puzzle.tiles):
        control.progress("Trying repairs", number / len(puzzle.tiles), None)
        if not solvable_with(number, [WILD] * 4):
            continue
        for side in SIDES:
            edges = list(unpack(tile))
            for colour in (WILD, *range(len(names))):
                edges[side] = colour
                if not solvable_with(number, edges):
                    if colour == WILD:
                        break
                elif colour != WILD:
                    yield Repair(number + 1, side, puzzle.palette.spell(pack(edges)))
