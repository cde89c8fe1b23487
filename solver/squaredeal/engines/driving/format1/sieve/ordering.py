"""The orders in which format 1 tried multiplying a network's tables together.

A plan is a cell, or a pair of plans to be joined over the edges between them.
"""

from collections.abc import Iterator
from functools import reduce

from squaredeal.engines.driving.format1.sieve.network import Network
from squaredeal.puzzle.tiles import members

Plan = int | tuple["Plan", "Plan"]


class Planner:
    def __init__(self, network: Network) -> None:
        self.network = network
        squares = network.problem.board.addresses
        cells = network.cells
        self.orders = [cells, sorted(cells, key=lambda cell: squares[cell][::-1])]
        self.whole = sum(1 << cell for cell in cells)
        # For each axis, the cells up to each line.
        self.before = [
            sum(1 << cell for cell in cells if squares[cell][axis] <= line)
            for axis in (0, 1)
            for line in sorted({squares[cell][axis] for cell in cells})[:-1]
        ]
        self._legs = {1 << cell: legs for cell, legs in network.legs_of.items()}
        self._sizes: dict[int, int] = {}
        self._best: dict[int, tuple[float, Plan]] = {}
        self.largest = min(max(self._growth(order), default=1) for order in self.orders)

    def _growth(self, order: list[int]) -> Iterator[int]:
        legs = 0
        for cell in order:
            legs ^= self.network.legs_of[cell]
            yield self.size(legs)

    def size(self, legs: int) -> int:
        if legs not in self._sizes:
            self._sizes[legs] = self.network.size(legs)
        return self._sizes[legs]

    def legs(self, region: int) -> int:
        if region not in self._legs:
            self._legs[region] = reduce(int.__xor__, (self._legs[1 << cell] for cell in members(region)))
        return self._legs[region]

    def sweeps(self) -> Iterator[Plan]:
        """Transfer matrices: one cell after another, from one end, or from both to meet in the middle."""
        for order in self.orders:
            if max(self._growth(order)) > 16 * self.largest:
                continue
            yield _chain(order)
            if 4 <= len(order) <= 200:
                half = len(order) // 2
                yield _chain(order[:-half]), _chain(order[-half:][::-1])

    def refinements(self) -> Iterator[Plan]:
        """Cuts near the middle, with the cheapest way found to build each side."""
        squares, orders = self.network.problem.board.addresses, list(self.orders)
        if not self.network.turns:  # the cut may step either way along its line
            orders += [
                sorted(orders[0], key=lambda cell: (squares[cell][n], -squares[cell][1 - n])) for n in (0, 1)
            ]
        for order in orders:
            middle = len(order) // 2
            spread = 0 if self.network.turns else 2
            for cut in range(max(1, middle - spread), min(len(order), len(order) - middle + spread + 1)):
                first = sum(1 << cell for cell in order[:cut])
                sides = first, self.whole ^ first
                if all(self._fits(side) and self._cheapest(side)[0] < float("inf") for side in sides):
                    yield self._cheapest(sides[0])[1], self._cheapest(sides[1])[1]

    def _fits(self, region: int) -> bool:
        return self.size(self.legs(region)) <= self.largest

    def _splits(self, region: int) -> set[int]:
        """One side of each straight cut, and the cells at the ends of the region's outermost lines."""
        squares = self.network.problem.board.addresses
        cells = list(members(region))
        parts = {region & before for before in self.before}
        for axis in (0, 1):
            for pick in (min, max):
                line = pick(squares[cell][axis] for cell in cells)
                ends = [cell for cell in cells if squares[cell][axis] == line]
                parts |= {1 << ends[0], 1 << ends[-1]}
        return parts - {0, region}

    def _cheapest(self, region: int) -> tuple[float, Plan]:
        if region in self._best:
            return self._best[region]
        if region.bit_count() == 1:
            return self.size(self.legs(region)), region.bit_length() - 1
        best: tuple[float, Plan] = (float("inf"), 0)
        joins = []
        for part in sorted(self._splits(region)):
            rest = region ^ part
            self._legs.setdefault(rest, self.legs(region) ^ self.legs(part))
            if self._fits(part) and self._fits(rest):
                joins.append(
                    (self.size(self.legs(part) | self.legs(rest)) + self.size(self.legs(region)), part, rest)
                )
        for cost, part, rest in sorted(joins):
            if cost >= best[0]:
                break
            (first_cost, first), (second_cost, second) = self._cheapest(part), self._cheapest(rest)
            twins = part.bit_count() == rest.bit_count() and any(
                moved(part, t) == rest for t in self.network.turns
            )
            if (total := cost + first_cost + (0 if twins else second_cost)) < best[0]:
                best = total, (first, second)
        self._best[region] = best
        for turn in self.network.turns:  # its images are built alike, so that their parts are shared too
            self._best.setdefault(moved(region, turn), (best[0], _moved_plan(best[1], turn)))
        return best


def _chain(cells: list[int]) -> Plan:
    plan: Plan = cells[0]
    for cell in cells[1:]:
        plan = plan, cell
    return plan


def moved(region: int, cells: tuple[int, ...]) -> int:
    return sum(1 << cells[cell] for cell in members(region))


def _moved_plan(plan: Plan, cells: tuple[int, ...]) -> Plan:
    return (
        cells[plan] if isinstance(plan, int) else (_moved_plan(plan[0], cells), _moved_plan(plan[1], cells))
    )
