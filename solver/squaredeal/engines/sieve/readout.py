"""Says which dot products a term's value is read from, and with what coefficients.

A cell that is left out needs no tensor: each of its faces picks a slice from either side, and one dot
product gives the weight of all the boards around that face. If the cell has few faces, that is far less
work than a product over all its colourings. It also gives a count for each face, when that is asked.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from squaredeal import clock
from squaredeal.engines.sieve.leaves import HOLE, Leaves, Places
from squaredeal.engines.sieve.tensors import Axis, ListedSums, Product, Tensor, View
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import bitset

_MOST_BRANCHES = 40_000  # times the lists of options, in the search for the fewest slices
Filling = tuple[int, ...]  # a FaceId for each cell that is left out
Surroundings = tuple[tuple[int, Places], ...]  # for each leg out of those cells, the states that it allows
Slices = tuple[Hashable, Hashable]  # names for what some surroundings pick from the left and the right


class Question(NamedTuple):
    """Asks, for each key, the weight of the boards that have one of its fillings in the cells left out."""

    left_out: tuple[Cell, ...]  # two at most
    fillings: Mapping[int, Sequence[Filling]]


class Reading(NamedTuple):
    """Adds a dot product, times a coefficient, to an output."""

    dot: int
    coefficient: int
    output: int


class _Addend(NamedTuple):
    """The weight of the boards round one filling, times the weights at these two places."""

    surroundings: Surroundings
    first: int
    second: int


class Readout:
    def __init__(self, leaves: Leaves, question: Question) -> None:
        self._leaves, self.left_out = leaves, question.left_out
        self._faces = [leaves.faces(cell) for cell in self.left_out]
        self._turns = self._turns_in_place()
        outputs = self._outputs(question)
        self.outputs = list(outputs.values())  # the keys of each
        surroundings: dict[Surroundings, int] = {}
        dots: dict[tuple[int, int | None], int] = {}
        # Addends that differ only in their second weight share a reading, whose coefficient has them all.
        seconds: dict[tuple[int, int, int], list[int]] = defaultdict(list)
        for output, addends in enumerate(outputs):
            for around, *weights in addends:
                first, second = (leaves.one if weight == HOLE else weight for weight in weights)
                for side in self._holed_sides(weights.count(HOLE)):
                    dot = surroundings.setdefault(around, len(surroundings)), side
                    seconds[dots.setdefault(dot, len(dots)), output, first].append(second)
        wanted = [(first, *some) for (_, _, first), some in seconds.items()]
        self.coefficients, offsets = _coefficients(leaves, wanted)
        self.readings = sorted(Reading(dot, at, output) for (dot, output, _), at in zip(seconds, offsets))
        # For each surroundings, those that give the same dot products, because a turn of the board relates
        # them.
        self.alternatives = list(map(self._images, surroundings))
        self.dots = list(dots)  # each has the number of its surroundings, and the side with the wild, if any

    def _holed_sides(self, holes_left_out: int) -> list[int | None]:
        """The ways in which the two sides may hold the placed wild.

        A placed wild lies in just one cell: in one that is left out, or on the left, or on the right.
        """
        if not self._leaves.has_hole or holes_left_out == 1:
            return [None]
        return [] if holes_left_out else [0, 1]

    def _outputs(self, question: Question) -> dict[tuple[_Addend, ...], list[int]]:
        """Each output's addends and keys. Keys with the same addends, such as a tile's turns, share one."""
        addends = {
            key: [addend for filling in fillings for addend in self._addends(filling)]
            for key, fillings in question.fillings.items()
        }
        parts = self._parts(addend.surroundings for some in addends.values() for addend in some)
        outputs = defaultdict(list)
        for key, some in addends.items():
            split = (_Addend(part, first, second) for whole, first, second in some for part in parts[whole])
            outputs[tuple(sorted(split))].append(key)
        return outputs

    def _turns_in_place(self) -> list[dict[int, int]]:
        """What becomes of the legs, in each motion of the whole network that keeps the cells left out."""
        network, whole = self._leaves.network, bitset(self._leaves.network.cells)
        return [
            motion.legs
            for motion in (network.motions if self.left_out else ())
            if motion.keeps == whole and all(motion.cells[cell] == cell for cell in self.left_out)
        ]

    def _images(self, surroundings: Surroundings) -> list[Surroundings]:
        turned = ([(legs[leg], places) for leg, places in surroundings] for legs in self._turns)
        return sorted({tuple(sorted(image)) for image in (surroundings, *turned)})

    def _addends(self, filling: Filling) -> list[_Addend]:
        """The addends of a filling: one for each way in which its faces match each other."""
        if any(face not in faces for face, faces in zip(filling, self._faces)):
            return []
        weights, outer, ways = [self._leaves.one] * 2, dict[int, Places](), 1
        for face, faces in zip(filling, self._faces):
            weight, accepted = faces[face]
            weights.append(weight)
            for leg, places in accepted.items():
                if leg in outer:
                    ways *= len(set(outer.pop(leg)) & set(places))
                else:
                    outer[leg] = places
        return [_Addend(self._images(tuple(outer.items()))[0], *weights[-2:])] * ways

    def _parts(self, wholes: Iterable[Surroundings]) -> dict[Surroundings, list[Surroundings]]:
        """For each of these surroundings, the ones whose dot products add up to its own.

        A `*` allows several states, so it needs sums of slices. But if other faces need nearly all of those
        states anyway, it is cheaper to add up their dot products.
        """
        parts = {whole: [whole] for whole in wholes}
        needed = set(parts)
        for whole in parts:
            colourings = math.prod(len(places) for _, places in whole)
            if 1 < colourings <= 2 * (1 + len(self._turns)) * len(needed):
                clock.check_deadline()
                exact = product(*([(leg, (place,)) for place in places] for leg, places in whole))
                split = [self._images(each)[0] for each in exact]
                if len(set(split) - needed) ** 2 <= colourings:
                    parts[whole] = split
                    needed.update(split)
        return parts


def _coefficients(leaves: Leaves, wanted: Sequence[tuple[int, ...]]) -> tuple[Tensor, list[int]]:
    """A tensor of coefficients, and where each lies. Each is its first weight times the sum of its others."""
    firsts = {first: n for n, first in enumerate(dict.fromkeys(each[0] for each in wanted))}
    sums = {rest: n for n, rest in enumerate(dict.fromkeys(each[1:] for each in wanted))}
    columns = ListedSums(leaves.weights, list(sums) or [[leaves.zero]])
    if firsts.keys() <= {leaves.one}:
        return columns, [sums[each[1:]] for each in wanted]
    rows = ListedSums(leaves.weights, [[first] for first in firsts])
    table = Product(View(rows, {0: Axis(rows.size, 1)}), View(columns, {1: Axis(columns.size, 1)}))
    down, across = (table.view.axes[leg].stride for leg in (0, 1))
    return table, [down * firsts[each[0]] + across * sums[each[1:]] for each in wanted]


def _fewest_names(options: Sequence[Sequence[Slices]]) -> frozenset[Hashable]:
    """A small set of slices that has an option from every list, by a limited branch and bound."""
    lists = [list(dict.fromkeys(map(frozenset, some))) for some in options]
    best, waiting = frozenset[Hashable]().union(*chain(*lists)), [frozenset[Hashable]()]
    for _ in range(_MOST_BRANCHES // len(lists)):
        if not waiting:
            break
        if len(have := waiting.pop()) >= len(best):
            continue
        if unmet := [some for some in lists if not any(option <= have for option in some)]:
            hardest = max(unmet, key=lambda some: (min(len(option - have) for option in some), -len(some)))
            waiting += sorted((have | option for option in hardest), key=len, reverse=True)
        else:
            best = have
    return best


def choose_fewest_slices(options: Sequence[Sequence[Slices]], is_worth_a_search: bool) -> list[int]:
    """Picks one option from each list, greedily: first to need few slices, then to share the left ones."""
    remaining = [dict(enumerate(some)) for some in options]
    if is_worth_a_search and options:
        names = _fewest_names(options)
        remaining = [{n: pair for n, pair in some.items() if names.issuperset(pair)} for some in remaining]
    while True:
        clock.check_deadline()
        uses = Counter(name for some in remaining for pair in some.values() for name in pair)
        vital = {name for some in remaining for name in set.intersection(*map(set, some.values()))}
        if (dropped := min((n for n in uses if n not in vital), key=uses.__getitem__, default=None)) is None:
            break
        remaining = [{n: pair for n, pair in some.items() if dropped not in pair} for some in remaining]
    while undecided := [some for some in remaining if len(some) > 1]:
        ((shared, _),) = Counter(left for some in undecided for left, _ in some.values()).most_common(1)
        remaining = [
            next(({n: pair} for n, pair in some.items() if pair[0] == shared), some) for some in remaining
        ]
    return [min(some) for some in remaining]
