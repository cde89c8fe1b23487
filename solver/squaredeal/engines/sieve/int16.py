"""Says when a schedule can run in int16, and what that costs.

A product then takes its operands in 16 bits, and gives 32. One instruction does two multiply-adds for each of
twice as many terms as a vector has doubles. The last products are in 64 bits. Guards prove each term exact,
and a term that fails one is run again in floating point.
"""

from squaredeal.engines.sieve.bounds import ROUNDING, Bound, Guard, guards_for
from squaredeal.engines.sieve.int16_products import Packer, cheapest_way
from squaredeal.engines.sieve.schedule import READING_OPERATIONS, Schedule
from squaredeal.engines.sieve.tensors import Packed, Product, Tensor

OPERAND, ENTRY, DOT = 1 << 15, 1 << 31, 1 << 62  # each must stay below its limit
PIECE = 128  # products of a dot product that are summed in one word. With more, more terms would overflow it
_DOT_OPERATIONS, _MEASURE_OPERATIONS = 5.5, 1.5  # for each product in it, and for each entry


class Int16Plan:
    def __init__(self, schedule: Schedule, bounds: dict[Tensor, Bound]) -> None:
        self.schedule = schedule
        products, packer = (each for each in schedule.tensors if isinstance(each, Product)), Packer()
        self.ways = {product: cheapest_way(product, schedule.leaves, packer) for product in products}
        operands = (each for way in self.ways.values() for each in way.operands)
        self.packs = list(dict.fromkeys(each for each in operands if isinstance(each, Packed)))
        limits = [(each, float(OPERAND)) for product in self.ways for each in product.operands]
        limits += [
            (each, OPERAND / product.summands / ROUNDING)
            for product, way in self.ways.items()
            for each in way.sums_first
        ]
        guards = [Guard((each,), limit) for each, limit in limits if bounds[each].peak >= limit]
        guards += [
            guard
            for each in schedule.tensors
            if bounds[each].peak >= ENTRY
            for guard in guards_for(each, ENTRY)
        ]
        guards += [
            Guard((dot.left.tensor, dot.right.tensor), DOT / min(dot.length, PIECE) / ROUNDING)
            for dot in schedule.dots
            if bounds[dot.left.tensor].peak * bounds[dot.right.tensor].peak * min(dot.length, PIECE) >= DOT
        ]
        self.guards = list(dict.fromkeys(guards))
        self.measured = {tensor for guard in self.guards for tensor in guard.operands}

    @property
    def operations(self) -> float:
        """The cost of one batch, on the scale of `Schedule.operations`, whose vector has half
        as many terms.
        """
        made = (
            self.ways[each].operations if isinstance(each, Product) else each.operations()
            for each in self.schedule.tensors
        )
        packing = sum(each.operations() for each in self.packs)
        # A product is measured as it is made, at little cost.
        measuring = _MEASURE_OPERATIONS * sum(each.size for each in self.measured - self.ways.keys())
        dots = sum(_DOT_OPERATIONS * dot.length + 60 for dot in self.schedule.dots)
        return (
            200
            + (sum(made) + packing + measuring + dots) / 2
            + READING_OPERATIONS * len(self.schedule.readout.readings)
            + 8 * len(self.guards)
        )
