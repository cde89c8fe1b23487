"""Gives each tile of a puzzle its picture from a photograph of the same box.

The puzzle may have been typed, so its names, its order of tiles and their turns may all be other than those
that were read.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from squaredeal.errors import refusal
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, Pose, unpack
from squaredeal.read.photos.numerics import assignment
from squaredeal.write.pictures.art import posed

_LEAST_AGREEMENT = 0.85  # the share of edges, which allows for corrections


def _edges(puzzle: Puzzle) -> np.ndarray:
    return np.array([list(unpack(tile)) for tile in puzzle.tiles])


def _renaming(ours: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For each colour that was seen, the one of ours that most often stands in its place; or -1."""
    (own, at), (other, other_at) = (np.unique(each.ravel(), return_inverse=True) for each in (ours, seen))
    together = np.zeros((len(other), len(own)))
    np.add.at(together, (other_at, at), 1)
    renaming, (rows, columns) = np.full(WILD + 1, -1), assignment(-together)
    renaming[other[rows]] = own[columns]
    return renaming


def _first_guesses(
    puzzle: Puzzle, scan: Puzzle, ours: np.ndarray, turned: np.ndarray
) -> Iterator[np.ndarray]:
    """Guesses at how the scan's colours are ours, the likeliest first.

    Several may fit a set that has symmetry.
    """
    initials = {name[0].casefold(): colour for colour, name in enumerate(puzzle.palette.names)}
    by_name = np.full(WILD + 1, WILD)
    for colour, name in enumerate(scan.palette.names):
        own = puzzle.palette.number(name)
        by_name[colour] = initials.get(name[0], -1) if own is None else own
    yield by_name
    yield _renaming(ours, turned[0, : len(ours)])
    for varied in sorted(ours, key=lambda tile: -len(set(tile)))[:2]:
        for turns, tile in product(range(4), range(turned.shape[1])):
            yield _renaming(varied, turned[turns, tile])


def art_for(puzzle: Puzzle, scan: Puzzle) -> tuple[bytes | None, ...]:
    if puzzle.board.sides != 4 or len(scan.tiles) < len(puzzle.tiles):
        fact = f"it shows {len(scan.tiles)} square tiles, which are not the puzzle's {len(puzzle.tiles)}"
        raise refusal(scan.name, fact)
    ours = _edges(puzzle)
    turned = np.array([np.roll(_edges(scan), turns, 1) for turns in range(4)])
    own, best = np.arange(len(ours)), (0.0, np.zeros(0, int), np.zeros(0, int))
    for renaming in _first_guesses(puzzle, scan, ours, turned):
        for _ in range(4):
            agreement = (renaming[turned][:, None] == ours[:, None]).sum(-1)
            tiles = assignment(-agreement.max(0) - 0.01 * np.eye(*agreement.shape[1:]))[1]
            turns = agreement[:, own, tiles].argmax(0)
            renaming = _renaming(ours, turned[turns, tiles])
        if (share := agreement[turns, own, tiles].mean() / 4) > best[0]:
            best = share, tiles, turns
        if share == 1:
            break
    if best[0] < _LEAST_AGREEMENT:
        raise refusal(
            scan.name, f"its tiles are not the puzzle's: at best, {best[0]:.0%} of their edges agree"
        )
    return tuple(
        posed(scan.origin.art[tile] or b"", Pose(turns=int(n)), "JPEG") for tile, n in zip(*best[1:])
    )
