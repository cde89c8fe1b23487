"""Chooses the order in which a network is contracted, by dynamic programming over regions of the board."""

import math
import random
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, combinations
from operator import xor
from typing import NamedTuple

from squaredeal import clock
from squaredeal.engines.sieve.network import Legs, Network, Region
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import bitset, members

# A cell, or two trees to be contracted over the legs between them.
Contraction = Cell | tuple["Contraction", "Contraction"]
# A region is charged this share of its cost if a congruent one lies elsewhere, since one tensor may serve
# both.
_SHARED = 0.5
_WIDE_SWEEP = 100_000  # entries, past which other orders are grown
_MOST_GROWN_CELLS, _GROWINGS = 48, 24


class LastProduct(NamedTuple):
    """The two regions that meet in the last product. Any cells that are left out lie between them."""

    left: Contraction | None
    right: Contraction | None


class _Grown(NamedTuple):
    cost: int  # in multiply-adds
    widest: int  # entries
    plan: LastProduct


def _chain(cells: list[Cell]) -> Contraction | None:
    tree: Contraction | None = None
    for cell in cells:
        tree = cell if tree is None else (tree, cell)
    return tree


def _moved(tree: Contraction, cells: Sequence[Cell]) -> Contraction:
    return (_moved(tree[0], cells), _moved(tree[1], cells)) if isinstance(tree, tuple) else cells[tree]


class Planner:
    def __init__(self, network: Network, left_out: tuple[Cell, ...]) -> None:
        self.network, self.left_out = network, left_out
        board = network.problem.board
        self.coordinates = board.coordinates
        self.axes = range(len(board.coordinates[0]))
        self.cells = [cell for cell in network.cells if cell not in left_out]
        in_use = set(self.cells)
        self.lines = [[cell for cell in board.along(axis) if cell in in_use] for axis in self.axes]
        self._legs = {1 << cell: legs for cell, legs in network.legs_of.items()}
        self._narrowest_sweep = min(map(self._widest, self.lines))
        # On a board that is not flat, such as a cube, every line may cut far more joins than it need.
        is_worth_growing = self._narrowest_sweep > _WIDE_SWEEP and 4 <= len(self.cells) <= _MOST_GROWN_CELLS
        grown = [self._grown(random.Random(seed)) for seed in range(_GROWINGS * is_worth_growing)]
        self._grown_plans = sorted(grown, key=lambda each: each.cost)[:2]
        self.narrowest = min([self._narrowest_sweep, *(each.widest for each in self._grown_plans)])
        self._best: dict[Region, tuple[float, Contraction]] = {}
        self._before: list[Region] = []
        self._largest = 0.0

    @property
    def regions_planned(self) -> int:
        return len(self._best)

    def _widest(self, order: list[Cell]) -> int:
        """The largest tensor that a sweep in this order makes."""
        legs = accumulate((self.network.legs_of[cell] for cell in order), xor)
        return max(map(self.network.size, legs), default=1)

    def _grown(self, rng: random.Random) -> _Grown:
        """Greedy contraction: it joins the two regions whose tensor grows least. Chance breaks ties."""
        trees: dict[Region, Contraction] = {1 << cell: cell for cell in self.cells}
        size, cost, widest = self.network.size, 0, 1

        def growth(pair: tuple[Region, Region]) -> tuple[bool, int, float]:
            one, other = map(self.legs, pair)
            return not one & other, size(one ^ other) - size(one) - size(other), rng.random()

        while len(trees) > 2:
            clock.check_deadline()
            first, second = min(combinations(trees, 2), key=growth)
            trees[first | second] = trees.pop(first), trees.pop(second)
            cost += size(self.legs(first) | self.legs(second))
            widest = max(widest, size(self.legs(first | second)))
        return _Grown(cost, widest, LastProduct(*trees.values()))

    def first_plans(self) -> Iterator[LastProduct]:
        """Transfer matrices, from one end or from both to meet in the middle; and any that were grown."""
        yield from (each.plan for each in self._grown_plans)
        for order in map(list, dict.fromkeys(map(tuple, self.lines))):
            if self._widest(order) > 16 * self.narrowest:
                continue
            if 4 <= len(order) <= 200:
                half = len(order) // 2
                yield LastProduct(_chain(order[:-half]), _chain(order[-half:][::-1]))
            if not self.left_out:
                yield LastProduct(_chain(order[:-1]), _chain(order[-1:]))
            else:
                yield LastProduct(_chain(order[::-1]), None)

    def refinements(self, largest: float) -> Iterator[LastProduct | None]:
        """Cuts, from the middle outwards, with the cheapest way found to build each side.

        No tensor gets more than `largest` entries. A cut that fails gives None, so that the caller can stop.
        """
        at, whole, seen = self.coordinates, bitset(self.cells), set[Region | None]()
        self._largest = largest
        self._before = [
            bitset(cell for cell in self.cells if at[cell][axis] <= line)
            for axis in self.axes
            for line in sorted({at[cell][axis] for cell in self.cells})[:-1]
        ]
        # A cut that ends part way along a line may take that line's cells from either end.
        stepped = [sorted(self.cells, key=lambda cell: (at[cell][n], -at[cell][n - 1])) for n in self.axes]
        cells = len(self.cells)
        for cut in sorted(range(max(1, cells // 4), cells - cells // 4), key=lambda n: abs(2 * n - cells)):
            firsts = [bitset(order[:cut]) for order in (*self.lines, *stepped)]
            for first in sorted(firsts, key=lambda region: self.network.size(self.legs(region))):
                if first in seen or not (self._fits(first) and self._fits(whole ^ first)):
                    continue
                alike = (first, whole ^ first)
                seen.update(
                    alike,
                    (
                        m.moved(side)
                        for m in self.network.motions
                        if m.moved(whole) == whole
                        for side in alike
                    ),
                )
                (left_cost, left), (right_cost, right) = map(self._cheapest, alike)
                yield LastProduct(left, right) if left_cost + right_cost < math.inf else None

    def legs(self, region: Region) -> Legs:
        if region not in self._legs:
            self._legs[region] = reduce(xor, (self._legs[1 << cell] for cell in members(region)))
        return self._legs[region]

    def _fits(self, region: Region) -> bool:
        return self.network.size(self.legs(region)) <= self._largest

    def _splits(self, region: Region) -> set[Region]:
        """One side of each straight cut, and the cells at the ends of the region's outermost lines."""
        cells = list(members(region))
        parts = {region & before for before in self._before}
        for axis in self.axes:
            for pick in (min, max):
                line = pick(self.coordinates[cell][axis] for cell in cells)
                ends = [cell for cell in cells if self.coordinates[cell][axis] == line]
                parts |= {1 << ends[0], 1 << ends[-1]}
        return parts - {0, region}

    def _cheapest(self, region: Region) -> tuple[float, Contraction]:
        """The fewest multiply-adds found to build a region, and how."""
        size, motions = self.network.size, self.network.motions
        if region in self._best:
            return self._best[region]
        if region.bit_count() == 1:
            return size(self.legs(region)), Cell(region.bit_length() - 1)
        clock.check_deadline()
        products = []
        for part in sorted(self._splits(region)):
            rest = region ^ part
            self._legs.setdefault(rest, self.legs(region) ^ self.legs(part))
            if self._fits(part) and self._fits(rest):
                products.append(
                    (size(self.legs(part) | self.legs(rest)) + 2 * size(self.legs(region)), part, rest)
                )
        best: tuple[float, Contraction] = (math.inf, Cell(0))
        for cost, part, rest in sorted(products):
            if cost >= best[0]:
                break
            (first_cost, first), (second_cost, second) = self._cheapest(part), self._cheapest(rest)
            if part.bit_count() == rest.bit_count() and any(m.moved(part) == rest for m in motions):
                second_cost = 0
            if (total := cost + first_cost + second_cost) < best[0]:
                best = total, (first, second)
        images = [(image, motion) for motion in motions if (image := motion.moved(region))]
        if any(not image & region for image, _ in images):
            best = best[0] * _SHARED, best[1]
        self._best[region] = best
        for image, motion in images:  # they are built alike, so that their parts are shared too
            if image not in self._best:
                self._best[image] = best[0], _moved(best[1], motion.cells)
        return best
