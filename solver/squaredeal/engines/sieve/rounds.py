"""The sums in the rounds of a certificate: the sieve, with residues for the weights of its first kinds.

The polynomial must be the very one that `check_certificate.py` evaluates, even on boards that repeat a tile.
So nothing is propagated and no symmetry is used: a cell's faces depend only on the border and the pins.
"""

import math
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines import costs
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.protocol import Effort, Outcome, Stored, Unit
from squaredeal.engines.sieve import residue_kernel
from squaredeal.engines.sieve.job import ranges_left, stored_units
from squaredeal.engines.sieve.network import Network, state_facing
from squaredeal.engines.sieve.planning import plan_schedule
from squaredeal.engines.sieve.program import Residues
from squaredeal.engines.sieve.schedule import Schedule
from squaredeal.engines.sieve.summing import aligned
from squaredeal.engines.sieve.tensors import Product
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import check_memory
from squaredeal.puzzle.problem import Problem, cases
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, unpack

_POLL_SECONDS = 0.015  # between looks at the clock
_PRODUCT, _REDUCTION = 2, 5  # what each costs modulo the prime, in vector multiply-adds


class _Priced:
    """A schedule, with its cost for a vector of terms."""

    def __init__(self, schedule: Schedule, _: Terms) -> None:
        self.schedule = schedule
        self.operations = 500.0 + sum(2 * _PRODUCT * dot.length + 3 * _REDUCTION for dot in schedule.dots)
        for tensor in schedule.tensors:
            if isinstance(tensor, Product):
                entries = math.prod(3 * math.ceil(side / 3) for side in tensor.sides)
                self.operations += entries * (_PRODUCT * tensor.summands + _REDUCTION)
            else:
                self.operations += tensor.operations()


def _around_the_pins(puzzle: Puzzle, stock: Sequence[int]) -> Problem:
    """Each cell keeps the faces that are in stock, suit the border, and match its pinned neighbours."""
    (problem,) = cases(puzzle)
    catalogue, pins, domains = problem.catalogue, dict(puzzle.pins), list(problem.domains)
    in_stock = sum(faces for faces, copies in zip(catalogue.of_kind, stock) if copies)
    for cell in puzzle.board.cells:
        domains[cell] &= catalogue.everything if cell in pins else in_stock
        for _, side, other, other_side in puzzle.board.joins_of[cell]:
            if other in pins:
                domains[cell] &= catalogue.accepts[side][unpack(pins[other])[other_side]]
    return replace(problem, domains=tuple(domains))


def _network(puzzle: Puzzle, problem: Problem) -> Network:
    """The tensor network of the certificate's polynomial.

    If just one tile has a `*`, a join of two `*` counts once for each state, as it does in the checker.
    """
    cells = [cell for cell in puzzle.board.cells if cell not in dict(puzzle.pins)]
    exact = Network.of(problem, cells, [2] * len(problem.catalogue.stock))
    if sum(WILD in unpack(tile) for tile in puzzle.tiles) > 1:
        return exact
    colours = set(puzzle.colour_counts)
    states = tuple(sorted(colours | {state_facing(problem, colour) for colour in colours}))
    return Network(
        problem, cells, [leg._replace(states=states) if WILD in leg.states else leg for leg in exact.legs]
    )


class Polynomial:
    """A plan for evaluating F. Its variables are the unpinned kinds, in the order of `Puzzle.copies`."""

    def __init__(self, puzzle: Puzzle, effort: Effort) -> None:
        (plain,) = cases(puzzle)
        catalogue, stock = plain.catalogue, list(plain.catalogue.stock)
        for _, face in puzzle.pins:
            stock[catalogue.kind[catalogue.id_of[face]]] -= 1
        kinds = [kind for kind, copies in enumerate(stock) if copies]
        self.copies, self.spares = [stock[kind] for kind in kinds], puzzle.spares
        problem = _around_the_pins(puzzle, stock)
        self.is_zero = not all(problem.domains)
        self.term_seconds, self.thread_bytes = 0.0, 1
        if kinds and not self.is_zero:
            network = _network(puzzle, problem)
            terms = Terms(kinds, self.copies, [range(len(kinds))], len(network.cells))
            priced = plan_schedule(network, terms, None, None, effort, _Priced)
            self.layout = Residues(priced.schedule)
            self.program = self.layout.assemble()
            self.term_seconds = costs.seconds(costs.vector_steps(priced.operations))
            self.thread_bytes = 8 * LANES * (self.layout.room + len(self.program.dots))

    def terms_after(self, fixed: int) -> int:
        return 0 if self.is_zero else math.prod(copies + 1 for copies in self.copies[fixed:])


# The rounds of one certificate share a plan, even when they are resumed or sent to a cluster's workers.
_plans: dict[Puzzle, Polynomial] = {}


def polynomial_of(puzzle: Puzzle, effort: Effort) -> Polynomial:
    if (found := _plans.get(puzzle)) is None:
        _plans.clear()
        found = _plans[puzzle] = Polynomial(puzzle, effort)
    return found


def _centred(value: int, prime: int) -> int:
    return (value + prime // 2) % prime - prime // 2


@lru_cache(maxsize=4)
def _factors(free: tuple[int, ...], prime: int) -> np.ndarray:
    """By kind and digit j: (-1)^j C(m, j) / (2^m m!), so that summing over j takes the m-th difference."""
    factors = np.zeros((len(free), max(free, default=0) + 1), np.float64)
    for row, m in zip(factors, free):
        scale = pow(2**m * math.factorial(m), -1, prime)
        row[: m + 1] = [_centred((-1) ** j * math.comb(m, j) * scale, prime) for j in range(m + 1)]
    return factors


class RoundJob:
    """One round's values. The first kinds have the `weights`, and the next one takes each of the `points`."""

    def __init__(
        self, polynomial: Polynomial, prime: int, weights: Sequence[int], points: Sequence[int], memory: int
    ) -> None:
        self.polynomial, self.prime, self.weights, self.points = (
            polynomial,
            prime,
            list(weights),
            list(points),
        )
        check_memory("sieve", polynomial.thread_bytes, memory, self.seconds())
        self._threads = threading.Semaphore(memory // polynomial.thread_bytes)

    def _unit(self, point: int, start: int, stop: int) -> Unit:
        return Unit(point, (start,), (stop,), (stop - start) * self.polynomial.term_seconds)

    def units(self) -> list[Unit]:
        terms = self.polynomial.terms_after(len(self.weights) + 1)
        return [self._unit(point, 0, terms) for point in range(len(self.points)) if terms]

    def seconds(self) -> float:
        return sum(unit.size for unit in self.units())

    def _adder(self, point: int) -> Callable[[int, int], int]:
        """A function for one thread, which gives the sum of the terms from one number up to another."""
        polynomial, fixed = self.polynomial, [*self.weights, self.points[point]]
        free, leaves = polynomial.copies[len(fixed) :], polynomial.layout.schedule.leaves
        memory = aligned(np.float64, polynomial.layout.room, LANES)
        memory[: len(fixed)] = np.array([_centred(weight, self.prime) for weight in fixed])[:, None]
        memory[leaves.one] = 1
        digits = np.zeros(len(free), np.int64)
        vectors = (aligned(np.float64, LANES * (number + 1)) for number in (len(free), polynomial.spares))
        terms = residue_kernel.Terms(
            len(fixed), np.array(free, np.int64), _factors(tuple(free), self.prime), digits, *vectors
        )
        pieces = aligned(np.float64, LANES * len(polynomial.program.dots))
        add = partial(
            residue_kernel.add_terms, polynomial.program, terms, memory.ravel(), pieces, float(self.prime)
        )

        def total(start: int, stop: int) -> int:
            sums, rest = aligned(np.float64, LANES), start
            for place in reversed(range(len(free))):
                rest, digits[place] = divmod(rest, free[place] + 1)
            add(stop - start, sums)
            return int(sums.sum())

        return total

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        (start,), (stop,), total = unit.start, unit.stop, 0
        quota = LANES * (1 + int(min(seconds / 2, _POLL_SECONDS) / self.polynomial.term_seconds) // LANES)
        with self._threads:
            term, deadline, add = start, clock.now() + seconds, self._adder(unit.part)
            while term == start or (term < stop and clock.now() < deadline and not is_preempted()):
                total, term = total + add(term, end := min(term + quota, stop)), end
        rest = [self._unit(unit.part, *ends) for ends in ranges_left(start, term, stop, is_preempted())]
        return Outcome({unit.part: total % self.prime}, self._unit(unit.part, start, term).size, rest)

    def recipe(self) -> Stored:
        return {"engine": "sieve"}

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        """The value at each point."""
        return Counter({x: sums.get(number, 0) % self.prime for number, x in enumerate(self.points)})

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        own = {"prime": self.prime, "weights": self.weights, "points": self.points}
        return {"recipe": self.recipe(), "round": own, "pending": stored_units(pending or ())}
