"""Outlines the tiles in a picture: all of them unaided, or those that the owner points at."""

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
_CLEAR_WORTH = 0.75
_GUESS_MARGIN = 1.15  # the ratio by which other outlines must beat those with the clearest lines


def _snapped(rgb: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Rough outlines, with each side moved onto a line near it."""
    shrink = min(1, 160 / float(np.median(lengths_of(quads))))
    near = resized(rgb, shrink)
    return np.array([lines.snapped(near, quad * shrink) / shrink for quad in quads])


def _without_gaps(rgb: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Outlines that may have taken in the gap between tiles are drawn in, if they then hold more."""
    table = Table(rgb, quads)
    flat = mapped(quads, np.linalg.inv(table.to_picture))
    tight = _snapped(rgb, mapped(lines.innermost(table.field.faint, flat), table.to_picture))
    return tight if Contents(rgb, tight).worth() > Contents(rgb, quads).worth() + 0.01 else quads


def are_doubtful(rgb: np.ndarray, quads: np.ndarray) -> bool:
    """Whether these outlines, or any one of them, hold too little of what tiles hold."""
    if (contents := Contents(rgb, quads)).is_paint or len(quads) < _FEWEST_COMPARED:
        return False
    recurrence = contents.recurrence(contents)
    return bool(recurrence.mean() < 0.7 or recurrence.min() < 0.6 * np.median(recurrence))


def _merit(worth: float, quads: np.ndarray) -> float:
    """Outlines should hold tiles, and leave none out, so the area that they cover counts too."""
    return -np.log(1.1 - worth) * float(np.abs(areas_of(quads)).sum()) ** 0.35


def tiles_in(rgb: np.ndarray, wanted: int | None = None) -> Found:
    """`wanted` is how many there are, if that is known. There may be none."""
    families, blocks = sizing.squares_in(rgb)
    tables = sorted((Table(rgb, each.clearest) for each in families), key=lambda each: -each.worth)
    by_lines = [found for table in tables if (found := finding.tiles_like(rgb, table, wanted))]
    if not by_lines:
        return Found(np.zeros((0, 4, 2)))
    # Where tiles touch, their seams may hardly show. Then they fill a block, or the whole picture.
    blocks += [UNIT * rgb.shape[1::-1] - 0.5, *(hull_of(found.quads) for found in by_lines)]
    grids = [
        grid_over(block, side, side) for block in filter(is_tile_shaped, blocks) for side in _BLOCK_SIDES
    ]
    clock.heed()
    guesses = (_snapped(rgb, grid) for grid in grids if wanted in (None, len(grid)))
    rivals = [(found, Contents(rgb, found.quads).worth()) for found in by_lines]
    for quads in guesses:
        # A guess has no lines to speak for it, so it must clearly hold tiles.
        if (worth := Contents(rgb, quads).worth()) > _CLEAR_WORTH:
            rivals.append((Found(quads), worth))
    merits = [_merit(worth, found.quads) for found, worth in rivals]
    merits[0] *= _GUESS_MARGIN
    best, _ = rivals[int(np.argmax(merits))]
    quads = _without_gaps(rgb, best.quads)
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
