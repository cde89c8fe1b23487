"""Turns a plan into tensors to make, and the dot products that read a term's value from the last two.

A cell that is left out needs no tensor: each of its faces picks a slice from either side, and one dot
product gives the weight of all the boards around that face. If the cell has few faces, that is far less
work than a product over all its colourings. It also gives a count for each face, when that is asked.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.sieve.network import Network, Region
from squaredeal.engines.sieve.ordering import Contraction, Plan, region_of
from squaredeal.engines.sieve.tensors import Product, Sums, Tensor, Values, View, laid_out
from squaredeal.model.board import Cell
from squaredeal.model.problem import Kind
from squaredeal.model.tiles import bitset, members

Accepted = tuple[tuple[int, tuple[int, ...]], ...]  # for each leg of a cell, the states that a face allows


class Dot(NamedTuple):
    left: Tensor
    left_entries: np.ndarray
    right: Tensor
    right_entries: np.ndarray


class Readout(NamedTuple):
    """Adds a dot product, times the coefficient of the same number, to an output."""

    dot: int
    output: int


class Leaves:
    """What all the schedules of one network share: the weights, and the tensors of single cells."""

    def __init__(self, network: Network, kinds: Sequence[Kind]) -> None:
        self.network = network
        self.weights = Tensor(len(kinds) + 2)
        self.place = {kind: n for n, kind in enumerate(kinds)}
        self.zero, self.one = len(kinds), len(kinds) + 1
        self.nothing = View(Sums.of_lists(self.weights, [[self.one]]), {})
        self._tensors: dict[object, Tensor] = {}
        self._faces: dict[Cell, dict[Accepted, list[int]]] = {}

    def _weighted_faces(self, cell: Cell) -> Iterator[tuple[int, int]]:
        """Each face of the cell that is in stock, with the place of its weight."""
        problem = self.network.problem
        for face in members(problem.domains[cell]):
            if (kind := problem.catalogue.kind[face]) in self.place:
                clock.heed()
                yield face, self.place[kind]

    def view(self, cell: Cell) -> View:
        network, sides = self.network, dict(sorted(self.network.sides[cell].items()))
        axes, span = laid_out({leg: len(network.legs[leg].states) for leg in sides.values()}, padded=False)
        key = network.problem.domains[cell], *((side, network.likeness(cell, side)) for side in sides)
        if key not in self._tensors:
            lists: list[list[int]] = [[] for _ in range(span)]
            for face, weight in self._weighted_faces(cell):
                steps = [
                    [axes[leg].stride * n for n in places]
                    for leg, places in network.accepted(cell, face).items()
                ]
                for parts in product(*steps):
                    lists[sum(parts)].append(weight)
            self._tensors[key] = Sums.of_lists(self.weights, [each or [self.zero] for each in lists])
        return View(self._tensors[key], axes)

    def faces_by_surroundings(self, cell: Cell) -> dict[Accepted, list[int]]:
        """The cell's faces, grouped so that those in a group have boards of the same weight around them."""
        if cell not in self._faces:
            network = self.network
            whole = bitset(network.cells)
            turns = [m.legs for m in network.motions if m.keeps == whole and m.cells[cell] == cell]
            groups = self._faces[cell] = {}
            for face, _ in self._weighted_faces(cell):
                if all((accepted := network.accepted(cell, face)).values()):
                    images = [accepted, *({legs[leg]: n for leg, n in accepted.items()} for legs in turns)]
                    groups.setdefault(min(tuple(sorted(image.items())) for image in images), []).append(face)
        return self._faces[cell]


class Schedule:
    def __init__(self, leaves: Leaves, plan: Plan, by_face: bool) -> None:
        """With `by_face` there is an output for each face of the cell left out. Otherwise there is one."""
        self.leaves, self.network, self.by_face = leaves, leaves.network, by_face
        self._tensors: dict[Tensor, None] = {}
        self._made: dict[Region, View] = {}
        sides = sorted((plan.left, plan.right), key=lambda side: region_of(side).bit_count())
        self.left, self.right = map(self._make, sides)
        self.shared = [leg for leg in self.left.axes if leg in self.right.axes]
        self.groups = {(): []} if plan.left_out is None else leaves.faces_by_surroundings(plan.left_out)

    def _make(self, tree: Contraction | None) -> View:
        if tree is None:
            self._tensors[self.leaves.nothing.tensor] = None
            return self.leaves.nothing
        # Long chains are walked by a loop, to spare Python's stack.
        spine, region = [], region_of(tree)
        while (view := self._known(region)) is None and isinstance(tree, tuple):
            tree, later = tree
            spine.append(later)
            region ^= region_of(later)
        if view is None:
            view = self._made[region] = self.leaves.view(Cell(region.bit_length() - 1))
            self._tensors[view.tensor] = None
        for later in reversed(spine):
            clock.heed()
            made = Product(view, self._make(later))
            region |= region_of(later)
            self._tensors[made], self._made[region], view = None, made.view, made.view
        return view

    def _known(self, region: Region) -> View | None:
        """The value of a region that is a moved copy of one already made."""
        for motion in self.network.motions:
            if twin := self._made.get(motion.moved(region) or 0):
                own = {leg for cell in members(region) for leg in self.network.sides[Cell(cell)].values()}
                back = {motion.legs[leg]: leg for leg in own}
                return View(twin.tensor, {back[leg]: axis for leg, axis in twin.axes.items()})
        return None

    @property
    def largest(self) -> int:
        return max(tensor.size for tensor in self._tensors)

    def _slices(self, view: View, accepted: Accepted) -> np.ndarray:
        """The offsets of the slices that a face allows, which are to be added together."""
        steps = [[view.axes[leg].stride * n for n in places] for leg, places in accepted if leg in view.axes]
        return np.array(sorted(map(sum, product(*steps))), np.int64)

    @cached_property
    def operations(self) -> float:
        """The cost of one pass over one vector of terms, in multiply-adds."""
        length = self.left.size(self.shared)
        summed = {
            (view.tensor, slices.tobytes()): len(slices)
            for view in (self.left, self.right)
            for accepted in self.groups
            if len(slices := self._slices(view, accepted)) > 1
        }
        faces = sum(map(len, self.groups.values()))
        reading = len(self.groups) * (4 * length + 30) + 60 * (faces if self.by_face else len(self.groups))
        return (
            200 + reading + 2.5 * length * sum(summed.values()) + sum(t.operations() for t in self._tensors)
        )

    @cached_property
    def dots(self) -> list[Dot]:
        """One for each group of faces."""
        sums: dict[tuple[Tensor, bytes], Tensor] = {}

        def side(view: View, accepted: Accepted) -> tuple[Tensor, np.ndarray]:
            picks = view.offsets(self.shared)[:, None] + self._slices(view, accepted)
            if picks.shape[1] == 1:
                return view.tensor, picks[:, 0]
            # A `*` allows several slices. In a fixed order, two sides that need the same sums share them.
            order = picks[:, 0].argsort()
            if (key := (view.tensor, picks[order].tobytes())) not in sums:
                sums[key] = Sums(
                    view.tensor, picks[order].ravel(), np.full(len(picks), picks.shape[1], np.int64)
                )
            return sums[key], order.argsort().astype(np.int64)

        return [Dot(*side(self.left, accepted), *side(self.right, accepted)) for accepted in self.groups]

    @cached_property
    def _readings(self) -> tuple[list[Readout], Sums, list[list[int]]]:
        leaves, kind = self.leaves, self.network.problem.catalogue.kind
        readouts, coefficients, outputs = [], [], list[list[int]]()
        for dot, faces in enumerate(self.groups.values()):
            weights = [leaves.place[kind[face]] for face in faces]
            if not self.by_face:
                readouts.append(Readout(dot, 0))
                coefficients.append(weights or [leaves.one])
                continue
            for weight in dict.fromkeys(weights):
                readouts.append(Readout(dot, len(outputs)))
                coefficients.append([weight])
                outputs.append([face for face, own in zip(faces, weights) if own == weight])
        return (
            readouts,
            Sums.of_lists(leaves.weights, coefficients or [[leaves.zero]]),
            outputs if self.by_face else [[0]],
        )

    @property
    def readouts(self) -> list[Readout]:
        return self._readings[0]

    @property
    def coefficients(self) -> Sums:
        return self._readings[1]

    @property
    def outputs(self) -> list[list[int]]:
        """For each output, the faces whose sum it is; or just the key 0."""
        return self._readings[2]

    @cached_property
    def tensors(self) -> list[Tensor]:
        """All but the weights, in the order of their making."""
        last = (tensor for dot in self.dots for tensor in (dot.left, dot.right))
        return list(dict.fromkeys([*self._tensors, *last, self.coefficients]))

    @cached_property
    def last_use(self) -> dict[Tensor, int]:
        """The place in `tensors` after which each one's room can be reused."""
        uses = {operand: n for n, tensor in enumerate(self.tensors) for operand in tensor.operands}
        kept = (tensor for dot in self.dots for tensor in (dot.left, dot.right))
        return {tensor: uses.get(tensor, 0) for tensor in self.tensors} | dict.fromkeys(
            [*kept, self.coefficients, self.leaves.weights], len(self.tensors)
        )

    def evaluate(self, weights: np.ndarray) -> Iterator[tuple[Tensor, Values]]:
        """Makes each tensor in turn with numpy, for a row of weights a term. The caller may rescale it."""
        ends = np.tile(np.array([0, 1], np.float64), (len(weights), 1))
        values = {self.leaves.weights: np.hstack([weights, ends])}
        for n, tensor in enumerate(self.tensors):
            clock.heed()
            values[tensor] = tensor.evaluate(values)
            yield tensor, values
            for operand in tensor.operands:
                if self.last_use[operand] == n:
                    values.pop(operand, None)
