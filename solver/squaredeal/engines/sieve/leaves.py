"""The tensors of single cells, which all the schedules of one network share."""

from collections.abc import Sequence
from itertools import product

from squaredeal import clock
from squaredeal.engines.sieve.network import Network
from squaredeal.engines.sieve.tensors import Axis, ListedSums, Tensor, View, laid_out
from squaredeal.puzzle.problem import Kind
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Side, members

HOLE = -1  # in place of the weight of the kind that is placed
Places = tuple[int, ...]  # of some of a leg's states
# All that settles a cell's tensor: how many states each leg has, and each face's weight and places.
_Content = tuple[tuple[int, ...], tuple[tuple[int, tuple[Places, ...]], ...]]


def _ways_round(sides: list[Side]) -> list[list[Side]]:
    """The sides in order round the cell, from each one and in each direction."""
    return [way[n:] + way[:n] for way in (sides, sides[::-1]) for n in range(len(sides))] or [[]]


class Leaves:
    def __init__(self, network: Network, kinds: Sequence[Kind], placed: Kind | None) -> None:
        """Make the cells' tensors. A kind that is `placed` has no weight.

        Each tensor leaves it out, and has a `holed` twin with it.
        """
        self.network, self.has_hole = network, placed is not None
        self.weights = Tensor(len(kinds) + 2)
        self.place = {kind: n for n, kind in enumerate(kinds)} | ({} if placed is None else {placed: HOLE})
        self.zero, self.one = len(kinds), len(kinds) + 1
        self.nothing = View(self._sums([[self.one]]), {})
        self._tensors: dict[_Content, tuple[Tensor, list[Axis]]] = {}
        self._orders: dict[object, tuple[_Content, list[list[Side]]]] = {}

    def faces(self, cell: Cell) -> dict[int, tuple[int, dict[int, Places]]]:
        """For each face that can lie in the cell: the place of its weight, and the states that it allows."""
        problem, faces = self.network.problem, {}
        for face in members(problem.domains[cell]):
            if (kind := problem.catalogue.kind[face]) in self.place:
                clock.check_deadline()
                if all((accepted := self.network.accepted(cell, face)).values()):
                    faces[face] = self.place[kind], accepted
        return faces

    def views(self, cell: Cell) -> list[View]:
        """The cell's tensor, in every way round that gives the same entries.

        Cells that are turned or mirrored copies of each other get the same tensor.
        """
        network, legs = self.network, self.network.sides[cell]
        key = network.problem.domains[cell], *((side, network.likeness(cell, side)) for side in sorted(legs))
        if key not in self._orders:
            self._orders[key] = self._least_content(cell)
        content, orders = self._orders[key]
        if content not in self._tensors:
            self._tensors[content] = self._tensor(content)
        tensor, axes = self._tensors[content]
        return [View(tensor, {legs[side]: axis for side, axis in zip(order, axes)}) for order in orders]

    def _least_content(self, cell: Cell) -> tuple[_Content, list[list[Side]]]:
        """The cell's least content over all orders of its sides, and the orders that give it."""
        legs, faces = self.network.sides[cell], self.faces(cell).values()
        orders: dict[_Content, list[list[Side]]] = {}
        for order in _ways_round(sorted(legs)):
            states = tuple(len(self.network.legs[legs[side]].states) for side in order)
            entries = ((weight, tuple(places[legs[side]] for side in order)) for weight, places in faces)
            orders.setdefault((states, tuple(sorted(entries))), []).append(order)
        return min(orders.items())

    def _tensor(self, content: _Content) -> tuple[Tensor, list[Axis]]:
        states, faces = content
        axes, span = laid_out(dict(enumerate(states)), padded=False)
        lists: list[list[int]] = [[] for _ in range(span)]
        for weight, places in faces:
            clock.check_deadline()
            for steps in product(*([axes[leg].stride * n for n in some] for leg, some in enumerate(places))):
                lists[sum(steps)].append(weight)
        return self._sums(lists), list(axes.values())

    def _sums(self, lists: list[list[int]]) -> Tensor:
        tensor = ListedSums(self.weights, [[n for n in each if n != HOLE] or [self.zero] for each in lists])
        if self.has_hole:
            tensor.holed = ListedSums(
                self.weights, [[self.one] * each.count(HOLE) or [self.zero] for each in lists]
            )
        return tensor
