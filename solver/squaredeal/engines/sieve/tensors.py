"""The tensors of a schedule. Each is a flat array of entries, made from earlier ones."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from squaredeal.jit.vectors import BLOCK_SHAPES

Values = dict["Tensor", np.ndarray]  # each tensor's entries as [term, entry]
_CACHED_ENTRIES = 6000  # a tensor with more is slower to write and to read back


class Tensor:
    """As it stands, the tensor that holds the weights. They are followed by a zero and a one."""

    operands: tuple["Tensor", ...] = ()
    summands = 1  # the most that go into one entry

    def __init__(self, span: int) -> None:
        self.span = self.size = span  # its room, and the entries in that room

    @cached_property
    def entries(self) -> np.ndarray:
        return np.arange(self.span, dtype=np.int64)

    def operations(self) -> float:
        """The cost of making it, in vector multiply-adds."""
        return 0

    def evaluate(self, values: Values) -> np.ndarray:
        raise NotImplementedError


class Sums(Tensor):
    """Each entry is a sum of some entries of one source."""

    def __init__(self, source: Tensor, picks: np.ndarray, lengths: np.ndarray) -> None:
        """Entry n adds up the next `lengths[n]` of `picks`, which is at least one."""
        super().__init__(len(lengths))
        self.operands, self.picks, self.lengths = (source,), picks, lengths
        self.summands = int(lengths.max(initial=1))

    @classmethod
    def of_lists(cls, source: Tensor, lists: Sequence[Sequence[int]]) -> "Sums":
        picks = np.array([pick for each in lists for pick in each], np.int64)
        return cls(source, picks, np.array([len(each) for each in lists], np.int64))

    def operations(self) -> float:
        return 2.5 * len(self.picks) + 4 * self.size

    def evaluate(self, values: Values) -> np.ndarray:
        return np.add.reduceat(
            values[self.operands[0]][:, self.picks], self.lengths.cumsum() - self.lengths, axis=1
        )


class Axis(NamedTuple):
    states: int
    stride: int


class View(NamedTuple):
    """A tensor as the value of one region. Several regions may share a tensor."""

    tensor: Tensor
    axes: dict[int, Axis]  # by leg

    def offsets(self, legs: Iterable[int]) -> np.ndarray:
        """Of each combination of these legs' states, with the last varying fastest."""
        offsets = np.zeros(1, np.int64)
        for states, stride in map(self.axes.__getitem__, legs):
            offsets = (offsets[:, None] + stride * np.arange(states, dtype=np.int64)).ravel()
        return offsets

    def size(self, legs: Iterable[int]) -> int:
        return math.prod(self.axes[leg].states for leg in legs)


def laid_out(states: dict[int, int], padded: bool) -> tuple[dict[int, Axis], int]:
    """Axes for these legs, and the room that they take."""
    axes, span = {}, 1
    for leg in reversed(states):
        if padded and span % 16 == 0:
            span += 1  # or entries a stride apart would all compete for the same few places in the cache
        axes[leg], span = Axis(states[leg], span), span * states[leg]
    return {leg: axes[leg] for leg in states}, span


def _block_operations(rows: int, columns: int, terms: int, shape: int) -> float:
    height, width = BLOCK_SHAPES[shape]
    blocks = math.ceil(rows / height) * math.ceil(columns / width)
    # Fewer than eight sums leave the multipliers idle, and each load takes the time of a multiply-add.
    return blocks * (terms * max(height * width, 8, 1.5 * (height + width) + 2) + 2.5 * height * width + 12)


class Product(Tensor):
    """Two views contracted over the legs that they share: a matrix product."""

    def __init__(self, left: View, right: View) -> None:
        self.shared = [leg for leg in left.axes if leg in right.axes]
        self.summands = left.size(self.shared)
        rows, columns = (view.size(view.axes) // self.summands for view in (left, right))
        self._operations, self.shape, swap = min(
            (_block_operations(*sizes, self.summands, shape), shape, swap)
            for shape in range(len(BLOCK_SHAPES))
            for swap, sizes in enumerate([(rows, columns), (columns, rows)])
        )
        self.left, self.right = (right, left) if swap else (left, right)
        self.operands = self.left.tensor, self.right.tensor
        self.row_legs, self.column_legs = (
            [leg for leg in view.axes if leg not in self.shared] for view in (self.left, self.right)
        )
        states = {
            leg: view.axes[leg].states
            for view in (self.left, self.right)
            for leg in view.axes
            if leg not in self.shared
        }
        axes, self.span = laid_out(states, padded=True)
        self.view, self.size = View(self, axes), rows * columns

    @cached_property
    def entries(self) -> np.ndarray:
        return self.view.offsets(self.view.axes)

    def operations(self) -> float:
        return 60 + self._operations + (3 * self.size if self.size > _CACHED_ENTRIES else 0)

    def evaluate(self, values: Values) -> np.ndarray:
        left, right = self.left, self.right
        rows = values[left.tensor][:, left.offsets(self.row_legs)[:, None] + left.offsets(self.shared)]
        columns = values[right.tensor][
            :, right.offsets(self.shared)[:, None] + right.offsets(self.column_legs)
        ]
        result = np.zeros((len(rows), self.span), np.float64)
        result[:, self.view.offsets(self.view.axes)] = (rows @ columns).reshape(len(rows), -1)
        return result
