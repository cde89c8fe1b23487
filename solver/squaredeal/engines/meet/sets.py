"""Sets of tiles as bits, and their places in a table.

A kind with m copies has m bits. One quarter of a half takes them from the low end and the other from the
high end, so the two sets are disjoint exactly when there are enough copies for both. A set's rank depends
only on how many of each kind it has.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from squaredeal.errors import OutOfReach

MOST_TILES = 31
_MOST_BITS = 21  # that one table of ranks may be indexed by


def _multisets(copies: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """For each set of these kinds' bits, the number of its multiset; and for each multiset, its size."""
    masks = np.arange(1 << sum(copies))
    numbers, place = np.zeros(len(masks), np.int64), 1
    for start, own in zip(accumulate(copies, initial=0), copies):
        numbers += place * np.bitwise_count(masks >> start & (1 << own) - 1).astype(np.int64)
        place *= own + 1
    sizes = np.zeros(place, np.int64)
    sizes[numbers] = np.bitwise_count(masks)
    return numbers, sizes


class TileSets:
    def __init__(self, stock: Sequence[int]) -> None:
        """Give each tile a bit.

        Single tiles get the highest bits, which are those that sort the sets into passes.
        """
        kinds = sorted((kind for kind, copies in enumerate(stock) if copies), key=lambda kind: -stock[kind])
        self.copies = [stock[kind] for kind in kinds]
        starts = list(accumulate(self.copies, initial=0))
        self.fields = {kind: (1 << stock[kind]) - 1 << start for kind, start in zip(kinds, starts)}
        self.bits = starts[-1]
        self._low_kinds = min(range(len(starts)), key=lambda n: abs(2 * starts[n] - self.bits))
        self.low_bits = starts[self._low_kinds]
        if max(self.low_bits, self.bits - self.low_bits) > _MOST_BITS:
            raise OutOfReach(f"it has more than {_MOST_BITS} identical tiles")

    def ranks(self, size: int) -> tuple[np.ndarray, np.ndarray, int]:
        """The tables that number the sets of one size.

        A set of this size has the rank `low[its low bits] + high[its high bits]`, below the last value.
        """
        (low, low_sizes), (high, high_sizes) = map(
            _multisets, (self.copies[: self._low_kinds], self.copies[self._low_kinds :])
        )
        of_size = np.bincount(low_sizes, minlength=self.bits + 1).astype(np.int64)
        order = np.argsort(low_sizes, kind="stable")
        within = np.zeros(len(order), np.int64)
        within[order] = np.arange(len(order)) - (np.cumsum(of_size) - of_size)[low_sizes[order]]
        room = np.where(high_sizes <= size, of_size[(size - high_sizes).clip(0)], 0)
        return (
            within[low].astype(np.uint32),
            (np.cumsum(room) - room)[high].astype(np.uint32),
            int(room.sum()),
        )
