"""Says when a schedule can run in narrow integers, and what that costs.

A product then takes its operands in 16 bits, and gives 32. One instruction does two multiply-adds for each of
twice as many terms as a vector has doubles. The last products are in 64 bits. Guards prove each term exact,
and a term that fails one is run again in floating point.
"""

import math

from squaredeal.engines.jit.processor import REGISTERS
from squaredeal.engines.jit.vectors import BLOCK_SHAPES
from squaredeal.engines.sieve.bounds import ROUNDING, Bound, Guard, guards_for
from squaredeal.engines.sieve.schedule import READING_OPERATIONS, Schedule
from squaredeal.engines.sieve.tensors import Packed, Product, Tensor, View, block_operations

OPERAND, ENTRY, DOT = 1 << 15, 1 << 31, 1 << 62  # each must stay below its limit
_DOT_OPERATIONS, _MEASURE_OPERATIONS = 5.5, 1.5  # for each product in it, and for each entry
# A multiply-add may take two instructions, and so one more register than it does in floating point.
_SHAPES = [n for n, (height, width) in enumerate(BLOCK_SHAPES) if (height + 1) * width + 2 <= REGISTERS]


class Narrow:
    def __init__(self, schedule: Schedule, bounds: dict[Tensor, Bound]) -> None:
        self.schedule = schedule
        self._packed: dict[object, Packed] = {}
        # For each product, the packed copies of each of its pairs of factors.
        self.packs = {each: self._packs_of(each) for each in schedule.tensors if isinstance(each, Product)}
        guards = [
            Guard((each,), OPERAND)
            for product in self.packs
            for each in product.operands
            if bounds[each].peak >= OPERAND
        ]
        guards += [
            guard
            for each in schedule.tensors
            if bounds[each].peak >= ENTRY
            for guard in guards_for(each, ENTRY)
        ]
        guards += [
            Guard((dot.left.tensor, dot.right.tensor), DOT / dot.length / ROUNDING)
            for dot in schedule.dots
            if bounds[dot.left.tensor].peak * bounds[dot.right.tensor].peak * dot.length >= DOT
        ]
        self.guards = list(dict.fromkeys(guards))
        self.measured = {tensor for guard in self.guards for tensor in guard.operands}

    def _packs_of(self, product: Product) -> list[tuple[Packed, Packed]]:
        def packed(tensor: Tensor, view: View, legs: list[int]) -> Packed:
            name = (
                tensor,
                view.start,
                *(tuple(view.axes[leg] for leg in some) for some in (legs, product.shared)),
            )
            if name not in self._packed:
                self._packed[name] = Packed(
                    tensor, view.start + view.offsets(legs), view.offsets(product.shared)
                )
            return self._packed[name]

        return [
            (packed(left, product.left, product.row_legs), packed(right, product.right, product.column_legs))
            for left, right in product.factors
        ]

    def cheapest_shape(self, product: Product) -> tuple[float, int]:
        """The cost of a product, and the block shape that gives it."""
        pairs = math.ceil(product.summands / 2) * len(product.factors)
        return min((60 + block_operations(*product.sides, pairs, shape), shape) for shape in _SHAPES)

    @property
    def operations(self) -> float:
        """On the scale of `Schedule.operations`, whose vector has half as many terms."""
        made = (
            self.cheapest_shape(each)[0] if isinstance(each, Product) else each.operations()
            for each in self.schedule.tensors
        )
        packing = sum(each.operations() for each in self._packed.values())
        measuring = _MEASURE_OPERATIONS * sum(each.size for each in self.measured)
        dots = sum(_DOT_OPERATIONS * dot.length + 60 for dot in self.schedule.dots)
        return (
            200
            + (sum(made) + packing + measuring + dots) / 2
            + READING_OPERATIONS * len(self.schedule.readout.readings)
            + 8 * len(self.guards)
        )
