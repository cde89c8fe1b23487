"""Outlines the tiles in a picture: all of them unaided, or those that the owner points at."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.errors import InputError
from squaredeal.read.photos import finding, lines, sizing
from squaredeal.read.photos.contents import Contents
from squaredeal.read.photos.finding import Found, Table
from squaredeal.read.photos.quads import (
    UNIT,
    areas_of,
    grid_over,
    hull_of,
    in_reading_order,
    is_tile_shaped,
    lengths_of,
    mapped,
    resized,
    upright,
)

_BLOCK_SIDES = (3, 4, 5)  # tiles along a block that is guessed
_FEWEST_COMPARED = 6  # tiles. Among fewer, an edge need not recur
_MOST_PIXELS, _GUESSING_PIXELS = 1400, 320  # along the picture's longer side
_LEAST_WORTH, _CLEAR_WORTH, _PLAIN_WORTH = 0.55, 0.75, 0.82
_SNAPPING_GAIN = 0.2  # the most worth that moving a grid onto its lines adds
_GUESS_MARGIN = 1.15  # the ratio by which other outlines must beat those with the clearest lines


def _snapped(rgb: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Rough outlines, with each side moved onto a line near it."""
    shrink = min(1, 160 / float(np.median(lengths_of(quads))))
    return lines.snapped(resized(rgb, shrink), quads * shrink) / shrink


def _without_gaps(rgb: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Outlines that may have taken in the gap between tiles are drawn in, if they then hold more."""
    table = Table(rgb, quads)
    flat = mapped(quads, np.linalg.inv(table.to_picture))
    tight = _snapped(rgb, mapped(lines.innermost(table.field.faint, flat), table.to_picture))
    return tight if Contents(rgb, tight).worth() > Contents(rgb, quads).worth() + 0.01 else quads


def hold_no_tiles(rgb: np.ndarray, quads: np.ndarray, may_be_few: bool) -> bool:
    """Whether these are chance squares, in a picture of something else. Even hand-drawn tiles hold more."""
    if len(quads) < _FEWEST_COMPARED:
        return not may_be_few and Contents(rgb, quads).worth() < _LEAST_WORTH - 0.1
    return Contents(rgb, quads).worth() < _LEAST_WORTH


def are_doubtful(rgb: np.ndarray, quads: np.ndarray) -> bool:
    """Whether these outlines, or any one of them, hold too little of what tiles hold."""
    if (contents := Contents(rgb, quads)).is_paint or len(quads) < _FEWEST_COMPARED:
        return False
    recurrence = contents.recurrence(contents)
    return bool(recurrence.mean() < 0.7 or recurrence.min() < 0.6 * np.median(recurrence))


def _merit(worth: float, quads: np.ndarray) -> float:
    """The merit of some outlines.

    Outlines should hold tiles, and leave none out, so the area that they cover counts too.
    """
    return -np.log(1.1 - worth) * float(np.abs(areas_of(quads)).sum()) ** 0.35


class _Rival(NamedTuple):
    found: Found
    worth: float  # of what its outlines hold
    merit: float


def _by_lines(rgb: np.ndarray, families: list[sizing.Family], wanted: int | None) -> list[_Rival]:
    """The outlines of each likely size, the clearest first. It stops at any that plainly hold tiles."""
    rivals: list[_Rival] = []
    tables = sorted((Table(rgb, each.clearest) for each in families), key=lambda each: -each.worth)
    while tables:  # A table takes tens of megabytes, so each is let go once it has been tried.
        if found := finding.tiles_like(rgb, tables.pop(0), wanted):
            worth = Contents(rgb, found.quads).worth()
            rivals.append(_Rival(found, worth, _merit(worth, found.quads)))
            if worth > _PLAIN_WORTH and len(found.quads) >= _FEWEST_COMPARED:
                break
    return rivals


def _guessed(
    rgb: np.ndarray, blocks: list[np.ndarray], wanted: int | None, to_beat: float
) -> Iterator[_Rival]:
    """Outlines guessed from a grid.

    Where tiles touch, their seams may hardly show. So this tries an even grid over each block.
    """
    small = resized(rgb, shrink := _GUESSING_PIXELS / max(rgb.shape))
    for block, side in product(filter(is_tile_shaped, blocks), _BLOCK_SIDES):
        clock.check_deadline()
        grid = grid_over(block, side, side)
        if wanted not in (None, len(grid)):
            continue
        at_best = min(1, Contents(small, grid * shrink).worth() + _SNAPPING_GAIN)
        # A guess has no lines to speak for it, so it must clearly hold tiles.
        if at_best > _CLEAR_WORTH and _merit(at_best, grid) > to_beat:
            quads = _snapped(rgb, grid)
            if (worth := Contents(rgb, quads).worth()) > _CLEAR_WORTH:
                yield _Rival(Found(quads), worth, _merit(worth, quads))


def _chosen(rivals: list[_Rival]) -> Found:
    """Choose among rival sets of outlines.

    The first has the clearest lines, and is favoured, unless another covers far more.

    Squares that straddle the tiles can have clear lines and recur as well, but they cover only the middle.
    """
    first, best = rivals[0], max(rivals, key=lambda each: each.merit)
    covers_more = areas_of(best.found.quads).sum() > 1.3 * areas_of(first.found.quads).sum()
    if best.merit < _GUESS_MARGIN * first.merit and not covers_more:
        best = first
    close = (each for each in rivals if each.merit * _GUESS_MARGIN > best.merit and each.worth > _CLEAR_WORTH)
    is_unsure = any(len(each.found.quads) != len(best.found.quads) for each in close)
    return best.found._replace(is_number_unsure=best.found.is_number_unsure or is_unsure)


def tiles_in(rgb: np.ndarray, wanted: int | None = None, tell: Callable[[float], object] = bool) -> Found:
    """The outlines of the tiles in a picture.

    `wanted` is how many there are, if that is known. There may be none. `tell` hears the share done.
    """
    rgb = resized(rgb, shrink := min(1, _MOST_PIXELS / max(rgb.shape)))
    tell(0.05)
    families, blocks = sizing.squares_in(rgb)
    tell(0.45)
    if not (rivals := _by_lines(rgb, families, wanted)):
        return Found(np.zeros((0, 4, 2)))
    tell(0.8)
    blocks += [UNIT * rgb.shape[1::-1] - 0.5, *(hull_of(each.found.quads) for each in rivals)]
    rivals += _guessed(rgb, blocks, wanted, max(each.merit for each in rivals) / _GUESS_MARGIN)
    best = _chosen(rivals)
    quads = _without_gaps(rgb, best.quads)
    quads = (quads + 0.5) / shrink - 0.5
    return best._replace(quads=in_reading_order(np.array(list(map(upright, quads)))))


def block_at(rgb: np.ndarray, corners: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """The tiles of a block whose four corners are marked, in any order. They may lie a little apart."""
    block = corners[np.argsort(np.angle((corners - corners.mean(0)) @ (1, 1j)))]
    if not is_tile_shaped(block) or areas_of(block) < 400 * rows * cols:
        raise InputError("Those are not the four corners of a block of tiles. Tap them again.")
    return _without_gaps(rgb, _snapped(rgb, grid_over(upright(block), rows, cols)))


def tile_at(rgb: np.ndarray, point: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The outline of the tile that was tapped, which is of one size with any that are `known`.

    If no square shows there, it is a plain one round the point, for the owner to move.
    """
    sizes = [known] if len(known) else [family.clearest for family in sizing.squares_in(rgb).families]
    side = float(np.median(lengths_of(sizes[0]))) if sizes else min(rgb.shape[:2]) / 4
    best, best_merit = point + (UNIT - 0.5) * side, 0.0
    for table in (Table(rgb, quads) for quads in sizes):
        offsets = (
            np.linalg.norm(mapped(table.quads, table.to_picture).mean(1) - point, axis=1) / table.true_side
        )
        merits = np.where(offsets < 0.45, table.scores.clip(0.01) * (1 - offsets), 0)
        if merits.max(initial=0) > best_merit:
            best, best_merit = finding.exact(rgb, table, table.quads[[merits.argmax()]])[0], merits.max()
    return upright(best)
