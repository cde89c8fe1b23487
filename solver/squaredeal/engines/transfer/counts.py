"""A table of colourings and their counts, which may be far too large for any machine integer.

Each row is 32-bit words, least first: two for the colouring, and the rest for its count.
"""

from collections.abc import Iterator, Sequence

import numpy as np

WORD = np.dtype("<u4")
KEY_WORDS = 2


def row_words(count_bits: float) -> int:
    return KEY_WORDS + int(count_bits + 1) // 32 + 1


def table_of(colourings: Sequence[int], counts: Sequence[int]) -> np.ndarray:
    words = row_words(max(counts, default=0).bit_length())
    rows = (
        (count << 64 | colouring).to_bytes(4 * words, "little")
        for colouring, count in zip(colourings, counts)
    )
    return np.frombuffer(b"".join(rows), WORD).reshape(-1, words)


def colourings_in(table: np.ndarray) -> np.ndarray:
    return table[:, :KEY_WORDS].copy().view("<i8")[:, 0]


def rows_in(table: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each colouring, with its count."""
    counts = (int.from_bytes(row.tobytes(), "little") for row in table[:, KEY_WORDS:])
    return zip(colourings_in(table).tolist(), counts)


def added_up(table: np.ndarray, sources: np.ndarray, targets: np.ndarray, words: int) -> np.ndarray:
    """A new table, in which the count of each row in `sources` is added to the colouring in `targets`."""
    order = np.argsort(targets, kind="stable")
    sources, targets = sources[order], targets[order]
    is_last = np.diff(targets, append=-1) != 0
    lasts = np.flatnonzero(is_last)
    result = np.empty((len(lasts), words), WORD)
    result[:, :KEY_WORDS] = targets[lasts].astype("<i8").view(WORD).reshape(-1, KEY_WORDS)
    carries = np.zeros(len(lasts), np.int64)
    for word in range(KEY_WORDS, words):
        if word < table.shape[1]:
            running_totals = np.cumsum(table[:, word].take(sources), dtype=np.int64).take(lasts)
            carries += running_totals
            carries[1:] -= running_totals[:-1]
        result[:, word] = carries
        carries >>= 32
    assert not carries.any(), "a count has passed its proved bound"
    return result
