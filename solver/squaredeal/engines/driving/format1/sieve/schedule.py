"""The cost of a plan, and the modulus that it needed, as format 1 reckoned them."""

from collections import Counter
from dataclasses import dataclass, field

from squaredeal.engines.driving.format1.sieve.network import Edge, Network
from squaredeal.engines.driving.format1.sieve.ordering import Plan, moved

EXACT = 1 << 53
LAST_PRODUCT = 1 << 103


@dataclass(eq=False)
class Table:
    size: int
    weights: Counter[tuple[int, int]] = field(default_factory=Counter)  # a cell's: (entry, kind) -> faces
    factors: "tuple[View, View] | None" = None


@dataclass(frozen=True)
class View:
    """A table as the value of one region."""

    table: Table
    strides: dict[Edge, int]
    region: int


def strides_for(network: Network, legs: list[Edge]) -> tuple[dict[Edge, int], int]:
    strides, size = {}, 1
    for leg in reversed(legs):
        strides[leg], size = size, size * len(network.states[leg])
    return {leg: strides[leg] for leg in legs}, size


def split_legs(first: View, second: View) -> tuple[list[Edge], list[Edge], list[Edge]]:
    """The legs of the first alone, of the second alone, and of both."""
    return (
        [leg for leg in first.strides if leg not in second.strides],
        [leg for leg in second.strides if leg not in first.strides],
        [leg for leg in first.strides if leg in second.strides],
    )


class CellTables:
    """The tables of single cells. Cells that are alike share one."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._views: dict[int, View] = {}
        self._alike: dict[object, Table] = {}

    def view(self, cell: int) -> View:
        if cell not in self._views:
            network = self.network
            problem, sides = network.problem, network.sides[cell]
            strides, size = strides_for(network, list(sides.values()))
            legs = tuple((side, edge[0] == cell, *network.states[edge]) for side, edge in sides.items())
            key = problem.domains[cell], legs
            if key not in self._alike:
                kind = problem.catalogue.kind
                weights = Counter((entry, kind[face]) for face, entry in network.entries(cell, strides))
                self._alike[key] = Table(size, weights)
            self._views[cell] = View(self._alike[key], strides, 1 << cell)
        return self._views[cell]


ONE = View(Table(1), {}, 0)  # the one table with neither weights nor factors


class Schedule:
    """The `tables` to make, in order. The last is never stored, but summed into the result."""

    def __init__(self, cells: CellTables, plan: Plan | None) -> None:
        self.network = cells.network
        self.tables: dict[Table, None] = {ONE.table: None}
        self._cells = cells
        self._made: dict[int, View] = {}
        first, second = plan if isinstance(plan, tuple) else (plan, None)
        smaller_first = sorted((first, second), key=lambda part: _region(part).bit_count())
        self.last = self._join(*map(self._make, smaller_first))
        self.reduced: set[Table] = set()

    def _make(self, plan: Plan | None) -> View:
        if plan is None:
            return ONE
        # Long chains are walked by a loop, to spare Python's stack.
        spine, region = [], _region(plan)
        while (view := self._known(region)) is None and isinstance(plan, tuple):
            plan, later = plan
            spine.append(later)
            region ^= _region(later)
        if view is None:
            view = self._made[region] = self._cells.view(region.bit_length() - 1)
            self.tables[view.table] = None
        for later in reversed(spine):
            view = self._join(view, self._make(later))
            self._made[view.region] = view
        return view

    def _known(self, region: int) -> View | None:
        """The value of a region that is a turned copy of one already made."""
        edges = self.network.states
        for turn in self.network.turns:
            if twin := self._made.get(moved(region, turn)):
                back: dict[int, int] = {image: cell for cell, image in enumerate(turn)}
                legs = {(back[dark], back[light]): n for (dark, light), n in twin.strides.items()}
                return View(
                    twin.table, {leg if leg in edges else leg[::-1]: n for leg, n in legs.items()}, region
                )
        return None

    def _join(self, first: View, second: View) -> View:
        own, theirs, _ = split_legs(first, second)
        strides, size = strides_for(self.network, own + theirs)
        table = Table(size, factors=(first, second))
        self.tables[table] = None
        return View(table, strides, first.region | second.region)

    def shape(self, table: Table) -> list[int]:
        """A product's rows, columns, and terms in each entry."""
        assert table.factors
        return [strides_for(self.network, legs)[1] for legs in split_legs(*table.factors)]

    def prove(self, modulus: int) -> bool:
        """Whether all the arithmetic is exact, with reductions by at most this modulus (0: with none).

        Sets `reduced` to the tables that must be reduced.
        """
        self.reduced = set()
        bounds: dict[Table, tuple[int, int]] = {ONE.table: (1, 1)}
        for table in list(self.tables)[1:]:
            while True:
                bounds[table] = self._bounds(table, bounds)
                operands = [view.table for view in table.factors or ()]
                if table is self.last.table:
                    if bounds[operands[0]][0] * bounds[operands[1]][0] < LAST_PRODUCT:
                        break
                elif bounds[table][0] < EXACT:
                    break
                larger = max(operands, key=lambda operand: bounds[operand][0], default=None)
                if larger is None or not 0 < modulus < bounds[larger][0]:
                    return False
                self.reduced.add(larger)
                bounds[larger] = modulus, modulus * larger.size
        return True

    def _bounds(
        self, table: Table, known: dict[Table, tuple[int, int]], unit: bool = False
    ) -> tuple[int, int]:
        """Bounds on the largest entry, and on the sum of all."""
        if table.factors is None:
            entries: Counter[int] = Counter()
            for (entry, kind), faces in table.weights.items():
                entries[entry] += faces * (1 if unit else self.network.stock[kind])
            return max(entries.values(), default=0), entries.total()
        (most_a, sum_a), (most_b, sum_b) = (known[view.table] for view in table.factors)
        most = min(self.shape(table)[2] * most_a * most_b, most_a * sum_b, sum_a * most_b)
        return most, min(sum_a * sum_b, most * table.size)

    def most_boards(self) -> int:
        """A bound on the matching boards if tiles could repeat freely, and so on the count."""
        bounds = {ONE.table: (1, 1)}
        for table in list(self.tables)[1:]:
            bounds[table] = self._bounds(table, bounds, unit=True)
        return bounds[self.last.table][1]

    def operations(self) -> float:
        """The cost of one pass over one vector of terms, in multiply-adds."""
        total = 400.0
        for table in self.tables:
            total += 2 * len(table.weights) + table.size * (
                3 * (table in self.reduced) + 2 * (not table.factors)
            )
            if table.factors:
                rows, columns, terms = self.shape(table)
                if table is self.last.table:
                    total += rows * columns * (3.5 * terms + 100)
                else:
                    total += 60 + 9 * -(-rows // 3) * -(-columns // 3) * (terms + 2.5)
        return total


def _region(plan: Plan | None) -> int:
    region = 0
    while isinstance(plan, tuple):
        plan, later = plan
        region |= _region(later)
    return region if plan is None else region | 1 << plan
