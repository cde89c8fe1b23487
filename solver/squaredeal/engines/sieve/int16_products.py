"""The two ways to make a product in int16: as dense matrices, or by laying a cell face by face."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from squaredeal.engines.jit.processor import REGISTERS
from squaredeal.engines.jit.vectors import BLOCK_SHAPES
from squaredeal.engines.sieve.leaves import Leaves
from squaredeal.engines.sieve.tensors import (
    ListedSums,
    Multiplication,
    Packed,
    Product,
    Tensor,
    View,
    block_operations,
)

# A multiply-add may take two instructions, and so one more register than it does in floating point.
_SHAPES = [n for n, (height, width) in enumerate(BLOCK_SHAPES) if (height + 1) * width + 2 <= REGISTERS]
_ONE_ROW = next(n for n in _SHAPES if BLOCK_SHAPES[n][0] == 1)
_FIRST = np.zeros(1, np.int64)
Places = Mapping[Tensor, int]  # where each lies in the kernel's memory


class Packer:
    """Makes packed copies, and never the same one twice."""

    def __init__(self) -> None:
        self._copies: dict[object, Packed] = {}

    def __call__(self, source: Tensor, lines: np.ndarray, summands: np.ndarray = _FIRST) -> Packed:
        name = source, lines.tobytes(), summands.tobytes()
        return self._copies.setdefault(name, Packed(source, lines, summands))


class Dense:
    """A product in which both factors are packed, so that each multiply-add takes two summands."""

    sums_first: tuple[Tensor, ...] = ()

    def __init__(self, product: Product, packed: Packer) -> None:
        self.product, self.pairs = product, math.ceil(product.summands / 2)
        sides = (product.left, product.row_legs), (product.right, product.column_legs)
        self.operands: list[Tensor] = [
            packed(tensor, view.start + view.offsets(legs), view.offsets(product.shared))
            for factors in product.factors
            for tensor, (view, legs) in zip(factors, sides)
        ]
        terms = self.pairs * len(product.factors)
        self.operations, self.shape = min(
            (60 + block_operations(*product.sides, terms, shape), shape) for shape in _SHAPES
        )

    def multiplications(self, place: Places) -> Iterator[Multiplication]:
        rows, columns = (self.pairs * np.arange(number, dtype=np.int64) for number in self.product.sides)
        along = np.arange(self.pairs, dtype=np.int64)
        terms = [np.concatenate([place[each] + along for each in self.operands[side::2]]) for side in (0, 1)]
        row_results, column_results = self.product.results(place[self.product])
        yield Multiplication(self.shape, (columns, column_results), [((rows, row_results), terms)])


class _Factor(NamedTuple):
    view: View
    legs: list[int]  # those that it does not share


class FaceByFace:
    """A product with a single cell, made face by face.

    With many colours most entries have no face, and are skipped.

    Each entry of the cell is packed beside a zero, so the other factor needs no packing. A placed wild fits
    every colouring of the cell, so its part is one more summand: the other factor, summed over the shared
    legs.
    """

    def __init__(self, product: Product, side: int, leaves: Leaves, packed: Packer) -> None:
        """The cell is on this `side` of the product."""
        factors = _Factor(product.left, product.row_legs), _Factor(product.right, product.column_legs)
        self.product, self.side, self.other = product, side, factors[1 - side]
        cell, legs = factors[side]
        entries = cell.start + cell.offsets(legs)[:, None] + cell.offsets(product.shared)
        assert isinstance(cell.tensor, ListedSums)
        self.has_face = ~cell.tensor.is_just(leaves.zero)[entries]
        self.has_face[~self.has_face.any(1), 0] = True  # the kernel needs at least one summand
        self.faces, plain = packed(cell.tensor, entries[self.has_face]), self.other.view.tensor
        self.is_holed = len(product.factors) > 1
        self.operands = [self.faces, plain]
        self.sums_first: tuple[Tensor, ...] = ()
        if self.is_holed:
            self.one, self.sums_first = packed(leaves.weights, _FIRST + leaves.one), (plain,)
            self.summed = Tensor(plain.span)  # laid out like the first slice of the other factor
            self.operands += [plain.holed, self.one, self.summed]

    @property
    def operations(self) -> float:
        summands = self.has_face.sum(1).tolist()
        if self.is_holed:
            summands = [self.product.summands, *(each + 1 for each in summands)]
        columns = self.other.view.size(self.other.legs)
        return sum(20 + block_operations(1, columns, each, _ONE_ROW) for each in summands)

    @staticmethod
    def suits(product: Product, side: int, leaves: Leaves) -> bool:
        cell = (product.left, product.right)[side].tensor
        if not isinstance(cell, ListedSums):
            return False
        return len(product.factors) == 1 or bool(cell.holed.is_just(leaves.one).all())

    def multiplications(self, place: Places) -> Iterator[Multiplication]:
        (view, legs), results = self.other, self.product.results(place[self.product])
        columns, along = view.offsets(legs), view.start + view.offsets(self.product.shared)
        source = place[view.tensor.holed if self.is_holed else view.tensor]
        if self.is_holed:
            terms = [np.full_like(along, place[self.one]), place[view.tensor] + along]
            yield Multiplication(
                _ONE_ROW, (columns, columns), [((_FIRST, _FIRST + place[self.summed]), terms)]
            )
        lines, face = [], place[self.faces]
        for has_face, result in zip(self.has_face, results[self.side]):
            terms = [face + np.arange(has_face.sum(), dtype=np.int64), source + along[has_face]]
            face += len(terms[0])
            if self.is_holed:
                terms = [np.append(each, place[more]) for each, more in zip(terms, (self.one, self.summed))]
            lines.append(((_FIRST, _FIRST + result), terms))
        yield Multiplication(_ONE_ROW, (columns, results[1 - self.side]), lines)


def cheapest_way(product: Product, leaves: Leaves, packed: Packer) -> Dense | FaceByFace:
    ways: list[Dense | FaceByFace] = [Dense(product, packed)]
    ways += [
        FaceByFace(product, side, leaves, packed)
        for side in (0, 1)
        if FaceByFace.suits(product, side, leaves)
    ]
    return min(
        ways,
        key=lambda way: way.operations + sum(t.operations() for t in way.operands if isinstance(t, Packed)),
    )
