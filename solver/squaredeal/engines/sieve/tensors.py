"""The tensors of a schedule. Each is a flat array of entries, made from earlier ones."""

import math
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from squaredeal.engines.jit.vectors import BLOCK_SHAPES

Values = dict["Tensor", np.ndarray]  # each tensor's entries as [term, entry]
_CACHED_ENTRIES = 6000  # a tensor with more is slower to write and to read back


class Tensor:
    """A table of weights. An instance of this base class has one for each kind, and then a zero and a one."""

    summands = 1  # the most that go into one entry, from each of its `factors`

    def __init__(self, span: int, *operands: "Tensor") -> None:
        self.span = self.size = span  # the memory that it takes, and its entries; padding makes them differ
        self._make_from([operands])

    def _make_from(self, factors: Sequence[tuple["Tensor", ...]]) -> None:
        """Record what the tensor is made from.

        Each summand of an entry is a product of one entry from each tensor in one of these tuples.
        """
        self.factors, self.operands = factors, tuple(each for some in factors for each in some)
        self.depth: int = max((operand.depth + 1 for operand in self.operands), default=0)

    @cached_property
    def holed(self) -> "Tensor":
        """Where a wild is placed: the same region with the wild in one of its cells, laid out alike."""
        raise NotImplementedError

    @cached_property
    def entries(self) -> np.ndarray:
        return np.arange(self.span, dtype=np.int64)

    def operations(self) -> float:
        """The cost of making it, in vector multiply-adds."""
        return 0

    def evaluate(self, values: Values) -> np.ndarray:
        raise NotImplementedError


class Sums(Tensor):
    """A tensor in which each entry is a sum of some entries of one source."""

    def lists(self) -> tuple[np.ndarray, np.ndarray]:
        """Picks and lengths: entry n adds up the next `lengths[n]` of the picks, which is at least one."""
        raise NotImplementedError

    def evaluate(self, values: Values) -> np.ndarray:
        picks, lengths = self.lists()
        starts = (lengths.cumsum() - lengths).astype(np.intp)
        return np.add.reduceat(values[self.operands[0]][:, picks], starts, axis=1)


class ListedSums(Sums):
    holed: "ListedSums"

    def __init__(self, source: Tensor, lists: Sequence[Sequence[int]]) -> None:
        super().__init__(len(lists), source)
        self._picks = np.array([pick for each in lists for pick in each], np.int64)
        self._lengths = np.array([len(each) for each in lists], np.int64)
        self.summands = int(self._lengths.max(initial=1))

    def lists(self) -> tuple[np.ndarray, np.ndarray]:
        return self._picks, self._lengths

    def is_just(self, pick: int) -> np.ndarray:
        """For each entry, whether it is this entry of the source and nothing more."""
        return (self._lengths == 1) & (self._picks[self._lengths.cumsum() - 1] == pick)

    def operations(self) -> float:
        return 2.5 * len(self._picks) + 4 * self.size


class Axis(NamedTuple):
    states: int
    stride: int


class View(NamedTuple):
    """A tensor, or a slice of one, as the value of a region. Several regions may share a tensor."""

    tensor: Tensor
    axes: dict[int, Axis]  # by leg
    start: int = 0  # the offset of its first entry

    @property
    def identity(self) -> Hashable:
        """A key that is equal for views that differ only in the legs that their axes stand for."""
        return self.tensor, self.start, *sorted(self.axes.values())

    @property
    def holed(self) -> "View":
        return self._replace(tensor=self.tensor.holed)

    def offsets(self, legs: Iterable[int]) -> np.ndarray:
        """The offset of each combination of these legs' states. The last leg varies fastest."""
        offsets = np.zeros(1, np.int64)
        for states, stride in map(self.axes.__getitem__, legs):
            offsets = (offsets[:, None] + stride * np.arange(states, dtype=np.int64)).ravel()
        return offsets

    def size(self, legs: Iterable[int]) -> int:
        return math.prod(self.axes[leg].states for leg in legs)


class SliceSums(Sums):
    """The sum of several slices of one tensor, which differ only in where they start."""

    def __init__(self, shape: View, starts: Sequence[int]) -> None:
        super().__init__(shape.size(shape.axes), shape.tensor)
        self._shape, self._starts, self.summands = shape, starts, len(starts)

    @cached_property
    def holed(self) -> "SliceSums":
        return SliceSums(self._shape.holed, self._starts)

    @staticmethod
    def _legs(shape: View) -> list[int]:
        return sorted(shape.axes, key=lambda leg: shape.axes[leg][::-1], reverse=True)

    def view_for(self, shape: View) -> View:
        """A view of this sum, named by the legs of another view that has the same identity."""
        return View(self, laid_out({leg: shape.axes[leg].states for leg in self._legs(shape)}, False)[0])

    def lists(self) -> tuple[np.ndarray, np.ndarray]:
        picks = self._shape.offsets(self._legs(self._shape))[:, None] + np.array(self._starts, np.int64)
        return picks.ravel(), np.full(self.size, self.summands, np.int64)

    def operations(self) -> float:
        return (2.5 * self.summands + 4) * self.size


class Widened(Tensor):
    """A copy in doubles of a tensor that was made in singles, laid out alike."""

    def __init__(self, source: Tensor) -> None:
        super().__init__(source.span, source)
        self.size = source.size

    @cached_property
    def entries(self) -> np.ndarray:
        return self.operands[0].entries

    def operations(self) -> float:
        return 20 + 3 * self.size


class Packed(Tensor):
    """One operand of a product in 16 bits, with two summands side by side in each entry."""

    def __init__(self, source: Tensor, lines: np.ndarray, summands: np.ndarray) -> None:
        """The source has a row or column at each offset in `lines`, with these `summands` along it."""
        self.lines, self.along, self.pairs = lines, summands, (len(summands) + 1) // 2
        super().__init__(len(lines) * self.pairs, source)

    def operations(self) -> float:
        return 20 + 3 * self.size


def laid_out(states: dict[int, int], padded: bool) -> tuple[dict[int, Axis], int]:
    """Axes for these legs, and the room that they take."""
    axes, span = {}, 1
    for leg in reversed(states):
        if padded and span % 16 == 0:
            span += 1  # or entries a stride apart would all compete for the same few places in the cache
        axes[leg], span = Axis(states[leg], span), span * states[leg]
    return {leg: axes[leg] for leg in states}, span


def block_operations(rows: int, columns: int, terms: int, shape: int) -> float:
    height, width = BLOCK_SHAPES[shape]
    blocks = math.ceil(rows / height) * math.ceil(columns / width)
    # Fewer than eight sums leave the multipliers idle, and each load takes the time of a multiply-add.
    return blocks * (terms * max(height * width, 8, 1.5 * (height + width) + 2) + 2.5 * height * width + 12)


Lines = tuple[np.ndarray, np.ndarray]  # for each row or column: its offset in its factor, and in the result


class Multiplication(NamedTuple):
    """A matrix product for the kernel.

    Each band of rows has its own terms: where they start in each factor.
    """

    shape: int  # of BLOCK_SHAPES
    columns: Lines
    bands: Sequence[tuple[Lines, Sequence[np.ndarray]]]


class Product(Tensor):
    """Two views contracted over the legs that they share: a matrix product."""

    def __init__(self, left: View, right: View) -> None:
        self.shared = [leg for leg in left.axes if leg in right.axes]
        self.summands = left.size(self.shared)
        rows, columns = (view.size(view.axes) // self.summands for view in (left, right))
        _, self.shape, swap = min(
            (block_operations(*sizes, self.summands, shape), shape, swap)
            for shape in range(len(BLOCK_SHAPES))
            for swap, sizes in enumerate([(rows, columns), (columns, rows)])
        )
        self.left, self.right = (right, left) if swap else (left, right)
        self.row_legs, self.column_legs = (
            [leg for leg in view.axes if leg not in self.shared] for view in (self.left, self.right)
        )
        states = {
            leg: view.axes[leg].states
            for view in (self.left, self.right)
            for leg in view.axes
            if leg not in self.shared
        }
        axes, span = laid_out(states, padded=True)
        super().__init__(span, self.left.tensor, self.right.tensor)
        self.view, self.size, self._given = View(self, axes), rows * columns, (left, right)

    def view_for(self, left: View, right: View) -> View:
        """A view of this product, named by the legs of two views that are like its operands."""
        axes: dict[int, Axis] = {}
        for given, view in zip(self._given, (left, right)):
            own = {axis: self.view.axes[leg] for leg, axis in given.axes.items() if leg in self.view.axes}
            free = (leg for leg in view.axes if (leg in left.axes) != (leg in right.axes))
            axes |= {leg: own[view.axes[leg]] for leg in free}
        return View(self, axes)

    @cached_property
    def entries(self) -> np.ndarray:
        return self.view.offsets(self.view.axes)

    @cached_property
    def holed(self) -> "Product":
        """The same product with the wild in it: on the left or on the right, as in the derivative of a
        product.
        """
        holed, (left, right) = copy(self), self.operands
        holed._make_from([(left.holed, right), (left, right.holed)])
        holed.view = self.view._replace(tensor=holed)
        return holed

    @property
    def sides(self) -> tuple[int, int]:
        """The product's rows and its columns."""
        return self.left.size(self.row_legs), self.right.size(self.column_legs)

    def results(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        """The offsets of its rows, counted from this start, and of its columns."""
        return start + self.view.offsets(self.row_legs), self.view.offsets(self.column_legs)

    def operations(self) -> float:
        blocks = block_operations(*self.sides, self.summands * len(self.factors), self.shape)
        return 60 + blocks + (3 * self.size if self.size > _CACHED_ENTRIES else 0)

    def evaluate(self, values: Values) -> np.ndarray:
        left, right = self.left, self.right
        lefts = left.start + left.offsets(self.row_legs)[:, None] + left.offsets(self.shared)
        rights = right.start + right.offsets(self.shared)[:, None] + right.offsets(self.column_legs)
        total = np.sum([values[one][:, lefts] @ values[other][:, rights] for one, other in self.factors], 0)
        result = np.zeros((len(total), self.span), np.float64)
        result[:, self.view.offsets(self.view.axes)] = total.reshape(len(total), -1)
        return result
