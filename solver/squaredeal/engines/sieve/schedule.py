"""Turns a plan into tensors to make, and the dot products that read a term's value from the last ones."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.sieve.leaves import Leaves
from squaredeal.engines.sieve.ordering import Contraction, LastProduct
from squaredeal.engines.sieve.readout import Readout, Surroundings, choose_fewest_slices
from squaredeal.engines.sieve.tensors import Axis, Product, SliceSums, Tensor, Values, View

_DOT_OPERATIONS = 4  # for each product in it
READING_OPERATIONS = 12


class Dot(NamedTuple):
    """Two views that have the same legs."""

    left: View
    right: View

    @property
    def length(self) -> int:
        return self.left.size(self.left.axes)

    def offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """Where the factors lie, counted from each view's start, in the order of the left view."""
        legs = sorted(self.left.axes, key=lambda leg: -self.left.axes[leg].stride)
        return self.left.offsets(legs), self.right.offsets(legs)


def _joints(left: View, right: View) -> list[tuple[Axis, Axis]]:
    return sorted((axis, right.axes[leg]) for leg, axis in left.axes.items() if leg in right.axes)


def _product_name(left: View, right: View) -> object:
    return left.identity, right.identity, *_joints(left, right)


def _slice_name(view: View, surroundings: Surroundings) -> object:
    return view.tensor, *sorted((view.axes[leg], places) for leg, places in surroundings if leg in view.axes)


class _Maker:
    """Makes views, and never the same tensor twice: regions of the same shape and content share one."""

    def __init__(self, leaves: Leaves) -> None:
        self.leaves = leaves
        self._products: dict[object, Product] = {}
        self._sums: dict[object, SliceSums] = {}

    def region(self, tree: Contraction | None) -> list[View]:
        """The region's tensor, in each of the ways round that give the same entries."""
        if tree is None:
            return [self.leaves.nothing]
        spine = []  # long chains are walked by a loop, to spare Python's stack
        while isinstance(tree, tuple):
            tree, later = tree
            spine.append(later)
        views = self.leaves.views(tree)
        for later in reversed(spine):
            clock.check_deadline()
            views = [self.product(*self.factors(views, self.region(later)))]
        return views

    @staticmethod
    def factors(lefts: Sequence[View], rights: Sequence[View]) -> tuple[View, View]:
        """Picks a left and a right view by the axes that they share and by nothing else, so that congruent
        regions get the same product.
        """
        return min(((left, right) for left in lefts for right in rights), key=lambda pair: _joints(*pair))

    def product(self, left: View, right: View) -> View:
        if swapped := self._products.get(_product_name(right, left)):
            return swapped.view_for(right, left)
        if (name := _product_name(left, right)) not in self._products:
            self._products[name] = Product(left, right)
        return self._products[name].view_for(left, right)

    def sliced(self, view: View, surroundings: Surroundings) -> View:
        """The view with the legs of the left-out cell summed away, over the states that its face allows."""
        places = {leg: some for leg, some in surroundings if leg in view.axes}
        rest = View(view.tensor, {leg: axis for leg, axis in view.axes.items() if leg not in places})
        starts = [view.start]
        for leg, some in places.items():
            starts = [start + view.axes[leg].stride * n for start in starts for n in some]
        if len(starts) == 1:
            return rest._replace(start=starts[0])
        if (key := (rest.identity, *sorted(starts))) not in self._sums:
            self._sums[key] = SliceSums(rest, sorted(starts))
        return self._sums[key].view_for(rest)


def _needed(tensors: Sequence[Tensor]) -> list[Tensor]:
    """These tensors and all that they are made from, except the weights. Each comes after its operands."""
    order: dict[Tensor, None] = {}
    waiting = list(reversed(tensors))
    while waiting:
        if missing := [each for each in waiting[-1].operands if each.operands and each not in order]:
            waiting += sorted(missing, key=lambda tensor: tensor.depth)
        else:
            order[waiting.pop()] = None
    return list(order)


class Schedule:
    def __init__(self, leaves: Leaves, readout: Readout, dots: list[Dot]) -> None:
        self.leaves, self.network, self.readout, self.dots = leaves, leaves.network, readout, dots
        # The tensors that a term's value is read from.
        self.last = [
            *(dot.right.tensor for dot in dots),
            *(dot.left.tensor for dot in dots),
            readout.coefficients,
        ]
        self.tensors = _needed(self.last)  # in the order of their making

    @classmethod
    def of(cls, leaves: Leaves, plan: LastProduct, readout: Readout) -> "Schedule":
        maker, trees = _Maker(leaves), (plan.left, plan.right)
        left, right = (maker.region(tree)[0] for tree in trees)
        options = [
            [(_slice_name(left, each), _slice_name(right, each)) for each in some]
            for some in readout.alternatives
        ]
        # A wild is placed only in a long sum, where one slice fewer repays a search.
        chosen = [
            some[n] for some, n in zip(readout.alternatives, choose_fewest_slices(options, leaves.has_hole))
        ]

        def slices_of(view: View) -> list[View]:
            return [maker.sliced(view, each) for each in chosen]

        def slices_alone(tree: Contraction | None, view: View) -> list[View]:
            """Slices the factors of a side's last product, so that only the slices in use get made."""
            if not isinstance(tree, tuple):
                return slices_of(view)
            factors = maker.factors(*map(maker.region, tree))
            return list(map(maker.product, *map(slices_of, factors)))

        ways = [map(slices_of, (left, right))]
        if readout.left_out:
            ways.append(map(slices_alone, trees, (left, right)))

        def dots_of(sides: Iterable[list[View]]) -> list[Dot]:
            both = list(sides)
            # A holed side goes on the left, since dot products are bundled by their left factor.
            return [
                Dot(both[0][n], both[1][n]) if side is None else Dot(both[side][n].holed, both[1 - side][n])
                for n, side in readout.dots
            ]

        return min((cls(leaves, readout, dots_of(way)) for way in ways), key=lambda s: s.operations)

    @property
    def largest(self) -> int:
        return max(tensor.size for tensor in self.tensors)

    @cached_property
    def operations(self) -> float:
        """The cost of one pass over one vector of terms, in multiply-adds."""
        dots = sum(_DOT_OPERATIONS * dot.length + 30 for dot in self.dots)
        readings = READING_OPERATIONS * len(self.readout.readings)
        return 200 + dots + readings + sum(tensor.operations() for tensor in self.tensors)

    @cached_property
    def last_use(self) -> dict[Tensor, int]:
        """The place in `tensors` after which each one's room can be reused."""
        uses = {operand: n for n, tensor in enumerate(self.tensors) for operand in tensor.operands}
        return uses | dict.fromkeys([*self.last, self.leaves.weights], len(self.tensors))

    @property
    def most_entries_in_use(self) -> int:
        most = entries = 0
        for n, tensor in enumerate(self.tensors):
            entries += tensor.size
            most = max(most, entries)
            entries -= sum(operand.size for operand in set(tensor.operands) if self.last_use[operand] == n)
        return most

    def evaluate(self, weights: np.ndarray) -> Iterator[tuple[Tensor, Values]]:
        """Makes each tensor in turn with numpy, for a row of weights a term. The caller may rescale it."""
        ends = np.tile(np.array([0, 1], np.float64), (len(weights), 1))
        values = {self.leaves.weights: np.hstack([weights, ends])}
        for n, tensor in enumerate(self.tensors):
            clock.check_deadline()
            values[tensor] = tensor.evaluate(values)
            yield tensor, values
            for operand in tensor.operands:
                if self.last_use[operand] == n:
                    values.pop(operand, None)
