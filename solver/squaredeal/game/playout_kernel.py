"""Plays games out from a position, each time with a fresh shuffle of the unseen tiles.

A set of faces is two words, with a bit for each of 32 tiles in each of four turns. A position is one flat
array, so that it can be copied cheaply. Squares are numbered on a grid with room for every legal board.
"""

import numpy as np
from numpy import uint64 as u

from squaredeal.engines.jit.bits import count_bits, lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper

SPAN, GRID = 5, 11
MIDDLE = GRID * GRID // 2
PLAYER, GAP_TURN, TOP, BOTTOM, LEFT, RIGHT, OPEN, FITTING = range(8)  # FITTING: the tiles that fit somewhere
UP, DOWN = 8, 10  # by player: a set of tiles, and a count
UNSEEN = 12
SQUARES = 13  # OPEN of them: (square, two words of faces that fit)
TOUCHING = SQUARES + 3 * 28  # as bytes, by square: laid neighbours, plus LAID if it is laid itself
LENGTH = TOUCHING + 16
LAID = 16
FLIP = -1  # in place of a square
_LATE, _TRIES = 6, 5  # once they have this few tiles, my playouts compare this many places
_TILES = 0xFFFFFFFF
_BOTH_HALVES = 0x100000001


@helper
def _random(state: int, below: int) -> tuple[int, int]:
    mixed = u(state) * u(6364136223846793005) + u(1442695040888963407)
    return np.int64(mixed), np.int64((mixed >> u(32)) * u(below) >> u(32))  # type: ignore[return-value]


@helper
def _touch(position: np.ndarray, square: int, amount: int) -> int:
    """Add to a square's byte, and return what it was."""
    word, shift = u(TOUCHING + (square >> 3)), 8 * (square & 7)
    before = position[word] >> shift & 255
    position[word] += amount << shift
    return before


@helper
def _lay(position: np.ndarray, accepts: np.ndarray, square: int, face: int) -> None:
    """Lay a face on a square. `accepts` is [face, side, word]: what may lie on that side of that face."""
    player, row, col = position[PLAYER], square // GRID, square % GRID
    position[UP + player] &= ~(1 << (face & 31))
    if not (_touch(position, square, LAID) >= 3 and position[GAP_TURN]):
        position[PLAYER] = 1 - player
    position[TOP], position[BOTTOM] = min(position[TOP], row), max(position[BOTTOM], row)
    position[LEFT], position[RIGHT] = min(position[LEFT], col), max(position[RIGHT], col)
    end = SQUARES + 3 * position[OPEN]
    for other in (square - GRID, square + 1, square + GRID, square - 1):
        position[u(end)], position[u(end + 1)], position[u(end + 2)] = other, -1, -1
        end += 3 * (_touch(position, other, 1) == 0)
    kept, fitting = SQUARES, 0
    for at in range(SQUARES, end, 3):
        other = position[u(at)]
        step = other - square
        side = 4 - 4 * (step == -GRID) - 3 * (step == 1) - 2 * (step == GRID) - (step == -1)
        low = position[u(at + 1)] & accepts[u(face), u(side), 0]
        high = position[u(at + 2)] & accepts[u(face), u(side), 1]
        row = other * 373 >> 12  # divides by GRID, for any square
        col = other - row * GRID
        inside = (row > position[BOTTOM] - SPAN) & (row < position[TOP] + SPAN)
        inside &= (col > position[RIGHT] - SPAN) & (col < position[LEFT] + SPAN) & (step != 0)
        position[u(kept)], position[u(kept + 1)], position[u(kept + 2)] = other, low, high
        fitting |= (low | high) * inside
        kept += 3 * (inside & ((low | high) != 0))
    position[OPEN] = (kept - SQUARES) // 3
    position[FITTING] = (fitting | fitting >> 32) & _TILES


@helper
def _count_places(position: np.ndarray, tiles: int) -> int:
    places, mask = 0, tiles * _BOTH_HALVES
    for at in range(SQUARES, SQUARES + 3 * position[OPEN], 3):
        places += count_bits(position[u(at + 1)] & mask) + count_bits(position[u(at + 2)] & mask)
    return places


@helper
def _nth_place(position: np.ndarray, tiles: int, n: int) -> tuple[int, int]:
    at, mask = SQUARES, tiles * _BOTH_HALVES
    while True:
        low, high = position[u(at + 1)] & mask, position[u(at + 2)] & mask
        if n < count_bits(low) + count_bits(high):
            break
        n -= count_bits(low) + count_bits(high)
        at += 3
    in_high = n >= count_bits(low)
    faces = high if in_high else low
    for _ in range(n - in_high * count_bits(low)):
        faces &= faces - 1
    return position[u(at)], 64 * in_high + lowest_bit(faces)


@helper
def _choose(
    position: np.ndarray, accepts: np.ndarray, tiles: int, places: int, n: int, trial: np.ndarray
) -> int:
    """Choose, of a few places from the n-th on, the one that leaves the other player least and
    this one most.
    """
    me, unseen, tries = position[PLAYER], position[UNSEEN], min(places, _TRIES)
    best, best_worth = n, -9.0
    for attempt in range(tries):
        place = (n + attempt * places // tries) % places
        square, face = _nth_place(position, tiles, place)
        for word in range(LENGTH):
            trial[word] = position[word]
        _lay(trial, accepts, square, face)
        fitting = trial[FITTING]
        worth = 0.4 * (fitting & trial[UP + me] != 0) - 0.7 * (fitting & trial[UP + 1 - me] != 0)
        if trial[DOWN + 1 - me]:
            worth -= count_bits(fitting & unseen) / count_bits(unseen)
        if worth > best_worth:
            best, best_worth = place, worth
    return best


@helper
def _play_out(
    position: np.ndarray,
    accepts: np.ndarray,
    deck: np.ndarray,
    me: int,
    must_flip: bool,
    luck: int,
    trial: np.ndarray,
) -> int:
    """Play a game out, and return twice this player's score.

    Face-down tiles come from opposite ends of the deck.
    """
    while True:
        player = position[PLAYER]
        mine = position[DOWN + me] + count_bits(position[UP + me])
        theirs = position[DOWN + 1 - me] + count_bits(position[UP + 1 - me])
        stuck = not (
            position[DOWN] or position[DOWN + 1] or (position[UP] | position[UP + 1]) & position[FITTING]
        )
        if stuck or not mine or not theirs:
            return 1 + (mine < theirs) - (mine > theirs)
        tiles, down = position[UP + player] & position[FITTING], position[DOWN + player]
        places = _count_places(position, tiles) if tiles and not must_flip else 0
        luck, n = _random(luck, places + (down > 0 and (player != me or not places)))
        must_flip = False
        if n == places and down:
            tiles = 1 << deck[u(down - 1 if player == me else len(deck) - down)]
            position[DOWN + player] -= 1
            position[UP + player] |= tiles
            position[UNSEEN] &= ~tiles
            places = _count_places(position, tiles)
            luck, n = _random(luck, places)
        if places > 1 and player == me and theirs <= _LATE:
            n = _choose(position, accepts, tiles, places, n, trial)
        if places:
            square, face = _nth_place(position, tiles, n)
            _lay(position, accepts, square, face)
        else:
            position[PLAYER] = 1 - player


@kernel
def score_moves(
    position: np.ndarray,
    accepts: np.ndarray,
    laid: np.ndarray,
    moves: np.ndarray,
    deck: np.ndarray,
    rounds: int,
    luck: int,
    scores: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """First lays `laid` on the position. Then adds up playouts of each move, all on the same shuffles.

    A move, like a laid tile, is a (square, face).
    """
    me = position[PLAYER]
    for n in range(len(laid)):
        _lay(position, accepts, laid[n, 0], laid[n, 1])
    position[PLAYER] = me
    for _ in range(rounds):
        for n in range(1, len(deck)):
            luck, other = _random(luck, n + 1)
            deck[n], deck[other] = deck[other], deck[n]
        luck, _ = _random(luck, 1)
        for move in range(len(moves)):
            for n in range(LENGTH):
                scratch[0, n] = position[n]
            if moves[move, 0] != FLIP:
                _lay(scratch[0], accepts, moves[move, 0], moves[move, 1])
            scores[move] += _play_out(
                scratch[0], accepts, deck, me, moves[move, 0] == FLIP, luck ^ 0x5DEECE66D, scratch[1]
            )
