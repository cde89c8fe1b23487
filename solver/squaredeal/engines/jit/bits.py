"""Machine operations on words, and on runs of RUN words."""

from collections.abc import Sequence

import numpy as np

from squaredeal.engines.jit.marks import helper, machine_op
from squaredeal.engines.jit.processor import HAS_COMPRESS

WORD = 64  # bits
RUN = 8
SETS = 16 if HAS_COMPRESS else 8  # sets of 32 bits in a vector
# For each set of lanes, its members as the first bytes of a word.
_MEMBERS = np.array(
    [
        int.from_bytes(bytes(lane for lane in range(RUN) if lanes >> lane & 1), "little")
        for lanes in range(1 << RUN)
    ],
    np.int64,
)


def in_words(sets: Sequence[int], words: int) -> np.ndarray:
    """Python's integers as a kernel takes them: each in so many words, the lowest first."""
    return np.frombuffer(bytearray().join([each.to_bytes(8 * words, "little") for each in sets]), np.int64)


def from_words(array: np.ndarray, words: int) -> list[int]:
    data, size = array.tobytes(), 8 * words
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


@machine_op
def count_bits(word: int) -> int:
    return (int(word) % 2**64).bit_count()


@machine_op
def lowest_bit(word: int) -> int:
    return (int(word) & -int(word)).bit_length() - 1


@machine_op
def exchange(array: np.ndarray, at: int, value: int) -> int:
    """Atomically store a value and return the one that it replaced."""
    old, array[at] = array[at], value
    return int(old)


@machine_op
def lanes_within(array: np.ndarray, at: int, word: int) -> int:
    """A bit for each of the RUN words from `at` whose bits are all in `word`."""
    return sum(1 << lane for lane in range(RUN) if not array[at + lane] & ~word)


@machine_op
def store_run(array: np.ndarray, at: int, first: int, steps: int) -> None:
    """Store `first` plus each byte of `steps`."""
    array[at : at + RUN] = [first + step for step in int(steps).to_bytes(RUN, "little")]


@machine_op
def append_unions(out: np.ndarray, size: int, word: int, sets: np.ndarray, at: int, number: int) -> int:
    """Of up to SETS sets from `at`, append the union with `word` of each that is disjoint from it.

    Returns the new size. It may overwrite entries past that, and it reads a whole vector of `sets`.
    """
    unions = [each | int(word) for each in sets[at : at + number].tolist() if not each & int(word)]
    out[size : size + len(unions)] = unions
    return size + len(unions)


@helper
def append_lanes(array: np.ndarray, size: int, first: int, lanes: int) -> int:
    """Append `first` plus each lane of a set, with no loop to mispredict.

    It may overwrite entries past the new size.
    """
    store_run(array, size, first, _MEMBERS[np.uint64(lanes)])
    return size + count_bits(lanes)
