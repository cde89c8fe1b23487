"""The `strong` player: tries its moves on shuffles of the unseen tiles, dropping the worse half in turn.

That is sequential halving (Karnin, Koren and Somekh, 2013) over determinised playouts.
"""

import functools
import math
import random

import numpy as np

from squaredeal.game import playout_kernel as k
from squaredeal.game.rules import Lay, Move, Table
from squaredeal.puzzle.mesh import Address
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import SIDES, opposite
from squaredeal.puzzle.tiles import Face, Pose, unpack

PLAYOUTS = 13_000  # for a move with twelve tiles still to come; shorter games get more


@functools.lru_cache(maxsize=4)
def _tables(puzzle: Puzzle) -> tuple[np.ndarray, dict[tuple[int, Face], int]]:
    """The kernel's `accepts`, and its number for each (tile, face). A fifth side accepts everything."""
    numbers: dict[tuple[int, Face], int] = {}
    for turns in range(4 if puzzle.rotate else 1):
        for tile, face in enumerate(puzzle.tiles):
            numbers.setdefault((tile, Pose(turns=turns).of(face)), 32 * turns + tile)
    accepts = np.full((128, 5, 2), 2**64 - 1, np.uint64)
    for (_, face), number in numbers.items():
        for side, edge in zip(SIDES, unpack(face)):
            fits = sum(
                1 << other
                for (_, shown), other in numbers.items()
                if puzzle.palette.matches(edge, unpack(shown)[opposite(side)])
            )
            accepts[number, side] = fits % 2**64, fits >> 64
    return accepts.view(np.int64), numbers


def _square(square: Address) -> int:
    return k.MIDDLE + square[0] * k.GRID + square[1]


def best_move(table: Table, rng: random.Random) -> Move:
    if len(table.moves) == 1:
        return table.moves[0]
    accepts, numbers = _tables(table.puzzle)
    any_tile = {face: number for (_, face), number in numbers.items()}
    laid = np.array([(_square(square), any_tile[face]) for square, face in table.board.items()], np.int64)
    moves = np.array(
        [
            (_square(m.square), numbers[m.tile, m.face]) if isinstance(m, Lay) else (k.FLIP, 0)
            for m in table.moves
        ],
        np.int64,
    )
    position, scratch = np.zeros(k.LENGTH, np.int64), np.zeros((2, k.LENGTH), np.int64)
    position[[k.PLAYER, k.GAP_TURN]] = table.player, table.gap_turn
    position[k.TOP : k.RIGHT + 1] = k.GRID // 2
    deck = np.array(sorted(table.unseen), np.int64)
    scores = np.zeros(len(moves), np.int64)
    k.score_moves(position, accepts, laid, moves, deck, 0, 0, scores, scratch)
    position[k.UP : k.UP + 2] = [sum(1 << tile for tile in tiles) for tiles in table.face_up]
    position[k.DOWN : k.DOWN + 2] = table.face_down
    position[k.UNSEEN] = sum(1 << tile for tile in table.unseen)

    each_heat = PLAYOUTS * 14 / (sum(table.left) + 2) / math.ceil(math.log2(len(moves)))
    alive = np.arange(len(moves), dtype=np.int64)
    while len(alive) > 1:
        rounds = math.ceil(each_heat / len(alive))
        k.score_moves(
            position, accepts, laid[:0], moves[alive], deck, rounds, rng.getrandbits(62), scores, scratch
        )
        better = np.argsort(-scores, kind="stable")[: (len(alive) + 1) // 2]
        alive, scores = alive[better], scores[better]
    return table.moves[alive[0]]
