"""Counts the tilings for each colouring of the middle cut.

Two quarters' layouts make a half's if they agree on the joins between them and share no tile. The first
half's layouts are tallied by their set of tiles, and each of the second's looks up the tiles that it leaves.
A tally is a byte, and each time that it wraps round, a carry is added to a second table.

A colouring is worked in passes, one for each choice of a few tiles, so that the tallies in use fit the cache.
"""

import numpy as np

from squaredeal.engines.jit.bits import SETS, append_unions, lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper

# The state. A round is one pass over one colouring; its stages are the first half, and then the second half
# for each face of the asked cell.
ROUND, STOP, STAGE, PAIR, ROW, TOUCHED, HAS_CARRY, STATE_WORDS = range(8)
# The shape of the tables. Four more words follow: each quarter's first key.
PASS_BITS, LOW_BITS, STAGES, FACE_STEP, FIRST_INNER, SECOND_INNER, FIRST_KEYS = range(7)
BATCH = 1024  # unions that are gathered before they are tallied or looked up
u = np.uint64


@helper
def _from_bit(words: np.ndarray, at: np.uint64) -> int:
    """The 32 bits from this one on. Each word overlaps the next by so many, so one word has them all."""
    return int(np.int64(words[at >> u(5)] >> (at & u(31)) & u(0xFFFF_FFFF)))


@helper
def _ranked(unions: np.ndarray, size: int, low: np.ndarray, high: np.ndarray, low_bits: int) -> None:
    mask = u(len(low) - 1)
    for n in range(size):
        union = u(unions[u(n)])
        unions[u(n)] = low[union & mask] + high[union >> u(low_bits)]


@helper
def _tally(
    ranks: np.ndarray,
    size: int,
    tallies: np.ndarray,
    carries: np.ndarray,
    touched: np.ndarray,
    state: np.ndarray,
) -> None:
    for n in range(size):
        rank = ranks[u(n)]
        tally = np.uint8(tallies[rank] + np.uint8(1))
        tallies[rank] = tally
        if tally == 0:
            carries[rank] += 1
            state[HAS_CARRY] = 1
    first = state[TOUCHED]
    if first + size <= len(touched):
        for n in range(size):
            touched[u(first + n)] = ranks[u(n)]
    state[TOUCHED] = first + size


@helper
def _clear(
    tallies: np.ndarray, carries: np.ndarray, touched: np.ndarray, state: np.ndarray, start: int, stop: int
) -> None:
    if state[TOUCHED] <= len(touched):
        for n in range(state[TOUCHED]):
            tallies[touched[u(n)]] = 0
    else:
        for n in range(start, stop):
            tallies[u(n)] = 0
    if state[HAS_CARRY]:
        for n in range(start, stop):
            carries[u(n)] = 0
    state[TOUCHED] = state[HAS_CARRY] = 0


@kernel
def meet(
    state: np.ndarray,
    shape: np.ndarray,
    cut_parts: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    filled: np.ndarray,
    sets: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    pass_ranks: np.ndarray,
    tallies: np.ndarray,
    carries: np.ndarray,
    touched: np.ndarray,
    unions: np.ndarray,
    totals: np.ndarray,
    quota: int,
) -> None:
    """Join the two halves' layouts for some colourings of the cut.

    Adds to `totals`, by the asked face: the tallies that were looked up, and their carries.

    The arguments from `shape` to `pass_ranks` are those of `tables.Tables`. The rest are this thread's own.
    """
    pass_bits, low_bits, full = shape[PASS_BITS], shape[LOW_BITS], (1 << shape[PASS_BITS]) - 1
    while state[ROUND] < state[STOP] and quota > 0:
        cut, pattern, stage = state[ROUND] >> pass_bits, state[ROUND] & full, state[STAGE]
        quota -= 20
        if weights[cut] == 0 or stage == shape[STAGES] or (stage > 0 and state[TOUCHED] == 0):
            _clear(tallies, carries, touched, state, pass_ranks[pattern], pass_ranks[pattern + 1])
            state[ROUND] += 1
            state[STAGE] = 0
            continue
        # The first half uses the pass's tiles that `pattern` has, and the second half uses the others.
        half = 1 if stage else 0
        inner = shape[FIRST_INNER + half]
        wanted = pattern ^ full if half else pattern
        first_key = shape[FIRST_KEYS + 2 * half] + (stage - half) * shape[FACE_STEP]
        second_key, rest = shape[FIRST_KEYS + 2 * half + 1], cut
        for join in range(len(cut_parts)):
            digit, rest = rest % cut_parts[join, 0], rest // cut_parts[join, 0]
            first_key += digit * cut_parts[join, 1 + 2 * half]
            second_key += digit * cut_parts[join, 2 + 2 * half]
        low, high, size = lows[half], highs[half], 0
        pair, row = state[PAIR], state[ROW]
        share = pair // inner  # which of the wanted tiles the first quarter has
        key = pair % inner  # the colouring of the joins between the two quarters
        while True:
            is_over = share > wanted or quota <= 0
            if size >= BATCH or is_over:
                _ranked(unions, size, low, high, low_bits)
                if half == 0:
                    _tally(unions, size, tallies, carries, touched, state)
                else:
                    found = 0
                    for n in range(size):
                        found += int(tallies[unions[u(n)]])
                    totals[stage - 1, 0] += found * weights[cut]
                    for n in range(size * state[HAS_CARRY]):
                        totals[stage - 1, 1] += carries[unions[u(n)]] * weights[cut]
                quota -= size
                size = 0
                if is_over:
                    break
            one = u(first_key + share * inner + key)
            other = u(second_key + (wanted ^ share) * inner + key)
            # Where most buckets are empty, this skips many of them at one stroke.
            both = _from_bit(filled, one) & _from_bit(filled, other) | 1 << 31
            skipped = min(lowest_bit(both), inner - 1 - key)
            key += skipped
            one, other = one + u(skipped), other + u(skipped)
            start, stop = starts[one], starts[one + u(1)]
            other_start, other_stop = starts[other], starts[other + u(1)]
            if stop - start > other_stop - other_start:  # the longer bucket fills the vectors better
                start, stop, other_start, other_stop = other_start, other_stop, start, stop
            quota -= 2
            while start + row < stop and size < BATCH:
                word, at = sets[u(start + row)], other_start
                while at + SETS < other_stop:
                    size = append_unions(unions, size, word, sets, at, SETS)
                    at += SETS
                size = append_unions(unions, size, word, sets, at, other_stop - at)
                quota -= (other_stop - other_start) >> 4
                row += 1
            if start + row >= stop:
                row, key = 0, key + 1
                if key == inner:
                    key, share = 0, share + 1
                    while share < wanted and share & ~wanted:
                        share += 1
        is_done = share > wanted
        state[STAGE] += is_done
        state[PAIR], state[ROW] = 0 if is_done else share * inner + key, row
