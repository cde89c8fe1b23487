"""The kinds, shuffles and moduli that format 1 gave one problem."""

import math
from collections import Counter
from collections.abc import Sequence

from squaredeal.engines.driving.format1.sieve.network import Network
from squaredeal.engines.driving.format1.sieve.ordering import Plan, Planner
from squaredeal.engines.driving.format1.sieve.schedule import CellTables, Schedule
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Symmetry


class Sieve:
    def __init__(self, problem: Problem, group: Sequence[Symmetry]) -> None:
        self.network = Network(problem, group)
        stock, images = self.network.stock, list(map(problem.catalogue.kind_images, group))
        self.kinds = sorted(
            (kind for kind, copies in enumerate(stock) if copies),
            key=lambda k: (-sum(image[k] != k for image in images), min(image[k] for image in images), k),
        )
        self.copies = [stock[kind] for kind in self.kinds]
        self.shuffles = sorted(
            {tuple(self.kinds.index(image[kind]) for kind in self.kinds) for image in images}
        )
        self.spares = sum(self.copies) - len(self.network.cells)
        self.moduli, self.most, self._operations = [0], 0, math.inf
        self._coprime_to = len(group) * math.prod(2**m * math.factorial(m) for m in self.copies)

    def choose_moduli(self) -> None:
        planner, cells = Planner(self.network), CellTables(self.network)
        for plan in planner.sweeps() if planner.whole else [None]:
            self._consider(cells, plan)
        if self._seconds() > 0.08 and len(self.network.cells) <= 48:
            for plan in planner.refinements():
                self._consider(cells, plan)

    def _consider(self, cells: CellTables, plan: Plan | None) -> None:
        schedule, moduli, most = Schedule(cells, plan), [0], 0
        if (
            schedule.operations() >= self._operations
            or max(table.size for table in schedule.tables) > 600_000
        ):
            return
        if not schedule.prove(0):
            if (bits := next((n for n in range(49, 15, -3) if schedule.prove(1 << n)), None)) is None:
                return
            tiles, open_cells = sum(self.copies), len(self.network.cells)
            most = max(1, min(schedule.most_boards(), math.perm(tiles, open_cells) * 4**open_cells))
            moduli, candidate = [], 1 << bits
            while math.prod(moduli) <= most:
                if math.gcd(candidate, self._coprime_to * math.prod(moduli)) == 1:
                    moduli.append(candidate)
                candidate -= 1
        if (operations := schedule.operations() * len(moduli)) < self._operations:
            self.moduli, self.most, self._operations = moduli, most, operations

    def _seconds(self) -> float:
        terms, kinds = math.prod(m + 1 for m in self.copies), len(self.kinds)
        codes = math.prod(
            math.comb(n + m, m) if (n + 1) ** m <= (m + 1) ** n else (m + 1) ** n
            for m, n in Counter(self.copies).items()
        )
        evaluating = (terms / (2 * len(self.shuffles)) + 8) * (self._operations * 0.022e-9 + 2e-9 * kinds)
        return evaluating + (4e-6 + kinds * (0.5e-6 + 1.5e-7 * self.spares)) * min(codes, terms / 2)
