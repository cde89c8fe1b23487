"""The sieve for one narrowed problem: its arithmetic, its cost, and its sums over a range of terms."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from squaredeal import clock
from squaredeal.engines.sieve.kernel import CHUNK, LIMB_SHIFTS, SLOTS, Bench, Numbering, Program, advance
from squaredeal.engines.sieve.network import Network
from squaredeal.engines.sieve.ops import LANES
from squaredeal.engines.sieve.ordering import Plan, Planner
from squaredeal.engines.sieve.program import lay_out
from squaredeal.engines.sieve.schedule import CellTables, Schedule
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import OutOfReach
from squaredeal.model.problem import Problem
from squaredeal.model.symmetry import Symmetry
from squaredeal.model.tiles import members

MOST_TERMS = 1 << 42
MOST_ENTRIES = 600_000  # in one table
_OPERATION_SECONDS = 0.022e-9  # for one term, on a reference core
_WORTH_REFINING = 0.08  # seconds
_POLL_SECONDS = 0.006  # between looks at the clock


def _moduli(largest: int, divisor: int, bound: int) -> list[int]:
    """Pairwise coprime numbers, coprime to the divisor too, whose product passes the bound."""
    moduli, product, candidate = [], 1, largest
    while product <= bound:
        if math.gcd(candidate, divisor) == 1 == math.gcd(candidate, product):
            moduli.append(candidate)
            product *= candidate
        candidate -= 1
    return moduli


class Sieve:
    """Its outputs are the count or, if a cell is `asked`, the count for each face in that cell's domain."""

    def __init__(
        self, problem: Problem, group: Sequence[Symmetry], asked: int | None, at_most: int | None
    ) -> None:
        self.problem, self.group, self.at_most = problem, group, at_most
        self.network = Network(problem, group, asked)
        self.terms = Terms(self.network, group)
        self.faces = [0] if asked is None else list(members(problem.domains[asked]))
        if self.terms.total > MOST_TERMS:
            raise OutOfReach(
                f"it has too many different tiles: about 2^{self.terms.total.bit_length() - 1} terms, "
                f"and the limit is 2^{MOST_TERMS.bit_length() - 1}"
            )
        self._planner = Planner(self.network)
        widest = max((self.network.size(legs) for legs in self.network.legs_of.values()), default=1)
        if max(self._planner.largest, widest) > MOST_ENTRIES:
            raise OutOfReach(
                f"too many colours for so wide a board: a table would pass {MOST_ENTRIES:,} entries"
            )
        self._cells = CellTables(self.network)
        self.operations = math.inf
        for plan in self._planner.sweeps() if self._planner.whole else [None]:
            self._consider(plan)
        if self.operations == math.inf:
            raise OutOfReach("its tables are too large for exact arithmetic")

    def _consider(self, plan: Plan | None) -> None:
        schedule = Schedule(self._cells, plan)
        if schedule.operations() >= self.operations or max(t.size for t in schedule.tables) > MOST_ENTRIES:
            return
        moduli = [0]
        if not schedule.prove(0):
            bits = next((bits for bits in range(49, 15, -3) if schedule.prove(1 << bits)), None)
            if bits is None:
                return
            tiles, cells = sum(self.terms.copies), len(self.network.cells)
            bound = min(schedule.most_boards(), math.perm(tiles, cells) * 4**cells)
            moduli = _moduli(
                1 << bits, self.terms.divisor * len(self.group), max(1, min(bound, self.at_most or bound))
            )
        if (operations := schedule.operations() * len(moduli)) < self.operations:
            self.schedule, self.moduli, self.operations = schedule, moduli, operations

    def refine(self) -> None:
        """Look harder for a cheap plan, if the sum is long enough to repay that."""
        if self.seconds() > _WORTH_REFINING and len(self.network.cells) <= 48:
            for plan in self._planner.refinements():
                self._consider(plan)

    def term_seconds(self) -> float:
        return self.operations * _OPERATION_SECONDS + 2e-9 * len(self.terms.kinds)

    def seconds(self) -> float:
        """The predicted time on one reference core."""
        evaluated = self.terms.total / self.terms.symmetries + 8
        return evaluated * self.term_seconds() + self.terms.factor_seconds()

    @cached_property
    def _compiled(self) -> tuple[Program, int, Numbering]:
        return *lay_out(self.schedule, self.terms.kinds), self.terms.numbering()

    def _bench(self, room: int) -> Bench:
        kinds, (rows, columns, shared) = len(self.terms.kinds), self.schedule.shape(self.schedule.last.table)
        memory = np.zeros((room + 1) * LANES + 8)
        memory = memory[-memory.ctypes.data % 64 // 8 :]
        memory[(kinds + 1) * LANES : (kinds + 2) * LANES] = 1
        return Bench(
            memory,
            np.zeros(2 * LANES * rows * columns * -(-shared // CHUNK), np.int64),
            np.zeros(kinds, np.int64),
            np.zeros((self.terms.symmetries, 2), np.int64),
            np.zeros((LANES, 4), np.int64),
            np.zeros((SLOTS, 2), np.int64),
            np.zeros((SLOTS, len(self.moduli), len(self.faces), len(LIMB_SHIFTS)), np.int64),
        )

    def add_up(
        self, term: int, stop: int, seconds: float, recalled: Callable[[], bool]
    ) -> tuple[list[int], int]:
        """Each output's sum over some terms from `term` on, and the next term to do."""
        deadline = clock.now() + seconds
        program, room, numbering = self._compiled
        bench, moduli = self._bench(room), np.array(self.moduli, float)
        # A term adds less than 2^32 times this to a limb, so the budget keeps every limb below 2^63.
        growth = self.terms.symmetries * max(self.terms.copies, default=1) * max(1, len(program.readouts))
        budget = min(
            int(min(seconds / 2, _POLL_SECONDS) / self.term_seconds()) | LANES - 1, (1 << 30) // growth
        )
        totals = np.zeros((len(self.moduli), len(self.faces), len(LIMB_SHIFTS)), object)
        while True:
            term = advance(program, numbering, bench, moduli, term, stop, budget)
            if len(used := np.flatnonzero(bench.slots[:, 0])):
                factors = np.array([self.terms.factor(*slot) for slot in bench.slots[used].tolist()], object)
                totals += np.tensordot(factors, bench.sums[used].astype(object), 1)
                bench.slots[used] = bench.sums[used] = 0
            if term == stop or clock.now() > deadline or recalled():
                break
        residues = totals @ np.array([1 << shift for shift in LIMB_SHIFTS], object)
        if self.moduli == [0]:
            return residues[0].tolist(), term
        product = math.prod(self.moduli)
        basis = np.array([product // m * pow(product // m, -1, m) for m in self.moduli], object)
        return (basis @ residues % product).tolist(), term

    def counts(self, sums: Sequence[int]) -> list[int]:
        """The outputs, from their sums over all terms."""
        divisor = self.terms.divisor
        if self.network.asked is not None:
            # One term stood for its whole orbit, so each face takes the mean over the faces of its orbit.
            by_face, images = (
                dict(zip(self.faces, sums)),
                list(map(self.problem.catalogue.images, self.group)),
            )
            sums = [sum(by_face[image[face]] for image in images) for face in self.faces]
            divisor *= len(images)
        if self.moduli != [0]:
            product = math.prod(self.moduli)
            return [total * pow(divisor, -1, product) % product for total in sums]
        if any(total < 0 or total % divisor for total in sums):
            raise ArithmeticError("the sieve's sum is not a count; its work units were lost or repeated")
        return [total // divisor for total in sums]
