"""Finds, for many sets of tiles at once, how many tilings there are in each class up to symmetry.

If no symmetry can leave a tiling as it is, every class has one tiling for each symmetry, and a division gives
the number of classes. That is so for nearly every set, and a few array operations show it. The rest are left
to Burnside's lemma, one by one.
"""

from functools import lru_cache

import numpy as np

from squaredeal.puzzle.mesh import Mesh
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Move
from squaredeal.puzzle.tiles import Pose

UNSURE = 0  # in place of a size
_MIX = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=8)
def _other_moves(board: Mesh, with_flips: bool) -> list[Move]:
    moves = map(board.move_named, (name for name in board.move_names() if with_flips or not name.flipped))
    return [move for move in moves if move and not move.is_identity]


def _kinds(sets: np.ndarray, puzzle: Puzzle, pose: Pose) -> np.ndarray:
    """For each set, a number for the kind of each tile after a pose, in rising order."""
    sides = sets.shape[2]
    posed, places = sets[:, :, pose.sources(sides)].astype(np.int64), 256 ** np.arange(sides, dtype=np.int64)
    weights = np.array([places[np.argsort(own.sources(sides))] for own in puzzle.poses], np.int64)
    return np.sort((posed @ weights.T).min(2), axis=1)


def _mixed(values: np.ndarray) -> np.ndarray:
    values = (values + _MIX) * _MIX
    return (values ^ values >> np.uint64(29)) * _MIX


def _has_distinct_colours(sets: np.ndarray, colours: int) -> np.ndarray:
    """For each set, whether every colour is unlike all others, even in a mirror. Then none can be renamed.

    Each colour gets a hash of the tiles that it is on, and of its neighbours there.
    """
    index = sets + np.arange(len(sets), dtype=np.intp)[:, None, None] * colours
    hashes = np.zeros(len(sets) * colours, np.uint64)
    for _ in range(3):
        edges = _mixed(hashes)[index]
        around = _mixed(np.roll(edges, 1, 2) + np.roll(edges, -1, 2)) + edges.sum(2, np.uint64, keepdims=True)
        np.add.at(hashes, index.ravel(), _mixed(around).ravel())
    return np.all(np.diff(np.sort(hashes.reshape(-1, colours), axis=1)), axis=1)


def class_sizes(sets: np.ndarray, puzzle: Puzzle, up_to: str) -> np.ndarray:
    """For edges by set, tile and side, under the puzzle's rules: the size of a set's classes, or UNSURE."""
    is_sure = np.full(len(sets), not (puzzle.flip or puzzle.named_sides))
    sizes, kinds = np.ones(len(sets), np.int64), _kinds(sets, puzzle, Pose())
    differs = np.pad(np.diff(kinds) != 0, [(0, 0), (1, 1)], constant_values=True)
    single_tiles = (differs[:, 1:] & differs[:, :-1]).sum(1)
    is_kept: dict[Pose, np.ndarray] = {}
    for move in _other_moves(puzzle.board, up_to != "rotation"):
        if puzzle.rotate and not move.flipped:
            # A tiling that this turn leaves as it is has each single tile spare, or in a cell that stays.
            is_sure &= single_tiles > puzzle.spares + sum(map(int.__eq__, move.cells, puzzle.board.cells))
            sizes += 1
            continue
        pose = Pose(move.flipped, 0 if puzzle.rotate else move.turns[0])
        if pose not in is_kept:
            is_kept[pose] = (_kinds(sets, puzzle, pose) == kinds).all(1)
        is_sure &= ~is_kept[pose]
    if up_to == "colours":
        is_sure &= _has_distinct_colours(sets, len(puzzle.palette) + 1)
    return np.where(is_sure, sizes, UNSURE)
