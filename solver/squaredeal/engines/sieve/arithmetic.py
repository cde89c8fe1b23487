"""Proves that a schedule's arithmetic is exact, or says what must be checked to keep it so.

Entries are integers held in doubles, which are exact below 2^53. The first tensors are small enough for
singles, which are exact below 2^24 and twice as fast. The last products are formed in two halves, and may
reach 2^102. There are three lines of defence:

1. Bounds that hold for every term come from running the schedule with each weight at its largest.
2. Where those are too high, a guard compares the operands' largest entries as each term runs. Weights of
   mixed sign mostly cancel, so few terms fail it.
3. A term that fails is run once for each of several moduli, and rebuilt by the Chinese remainder theorem.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, permutations
from typing import NamedTuple

import numpy as np

from squaredeal.engines.sieve.schedule import Schedule
from squaredeal.engines.sieve.tensors import Tensor, Widened
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import OutOfReach

EXACT = 1 << 53
EXACT_IN_SINGLES = 1 << 24
LAST_PRODUCT = 1 << 102
MODULAR_TERMS = 256  # the most that are summed before their residues are rebuilt
MODULUS_BITS = range(49, 15, -3)
# The moduli cover this many bits more than a sum needs, so a wrong residue goes unnoticed only once in a
# million times.
_SPARE_BITS = 20
_ROUNDING = 1 + 2.0**-30  # more than one step's relative error in doubles
_TINY = 2.0**-400  # a bound is raised to this, relative to its tensor's largest, so that none underflows
_SAMPLE_ENTRIES = 1_000_000
_LARGEST_DIVISOR = 1 << 64  # larger known divisors are not used, since singles end at 2^128


class Bound(NamedTuple):
    """Limits the absolute values of a tensor's entries, and so every partial sum that goes into one."""

    peak: int
    total: int


class Guard(NamedTuple):
    """A term is exact if the product of these tensors' largest entries is below the limit."""

    operands: tuple[Tensor, ...]
    limit: float


def _worst_case(schedule: Schedule, copies: Sequence[int]) -> dict[Tensor, Bound]:
    weights = schedule.leaves.weights
    bounds = {weights: Bound(max([1, *copies]), sum(copies) + 1)}
    exponents = {weights: 0}
    for tensor, values in schedule.evaluate(np.array([copies], np.float64)):
        # Each tensor is kept scaled to below 1, with its own exponent, since doubles end at 2^1024.
        shift = math.frexp(values[tensor].max() * _ROUNDING)[1]
        scaled = np.ldexp(values[tensor] * _ROUNDING, -shift)
        values[tensor] = scaled = np.where(scaled > 0, np.maximum(scaled, _TINY), 0)
        exponents[tensor] = shift + sum(exponents[operand] for operand in tensor.operands)
        sizes = (scaled.max(), scaled.sum() * _ROUNDING)
        bounds[tensor] = Bound(*(int(Fraction(size) * Fraction(2) ** exponents[tensor]) for size in sizes))
    return bounds


def _known_divisors(schedule: Schedule, terms: Terms) -> dict[Tensor, int]:
    """For each tensor, a power of two that divides its entries in every term. It takes up no precision.

    A weight of Glynn's is odd just when its kind's copies are. So if an even number of tiles fit each
    colouring of a cell, all that cell's entries are even.
    """
    weights, divisors = schedule.leaves.weights, dict[Tensor, int]()
    copies = {weights: np.array([[*terms.copies, 0, 1]], np.float64)}
    for tensor in schedule.tensors:
        if weights in tensor.operands:
            divisors[tensor] = 1 if terms.ryser or (tensor.evaluate(copies) % 2).any() else 2
        else:
            divisors[tensor] = min(math.prod(map(divisors.__getitem__, tensor.operands)), _LARGEST_DIVISOR)
    return divisors


def _derived(tensor: Tensor, bounds: dict[Tensor, Bound]) -> Bound:
    """A bound from those of the operands alone."""
    known = [bounds[operand] for operand in tensor.operands]
    peak = tensor.summands * math.prod(bound.peak for bound in known)
    if len(known) == 2:
        peak = min(peak, known[0].peak * known[1].total, known[0].total * known[1].peak)
    return Bound(peak, peak * tensor.size)


class Arithmetic:
    def __init__(self, schedule: Schedule, terms: Terms) -> None:
        self.schedule, self.terms = schedule, terms
        self.bounds = _worst_case(schedule, terms.copies)
        self._last_pairs = list(dict.fromkeys((dot.left.tensor, dot.right.tensor) for dot in schedule.dots))
        divisors = _known_divisors(schedule, terms)
        unproved = [t for t in schedule.tensors if self.bounds[t].peak >= EXACT * divisors[t]]
        # The limits are lowered a little, because the guards themselves are worked out in doubles.
        self.guards = [Guard(t.operands, EXACT * divisors[t] / t.summands / _ROUNDING) for t in unproved] + [
            Guard(pair, LAST_PRODUCT / _ROUNDING)
            for pair in self._last_pairs
            if math.prod(self.bounds[tensor].peak for tensor in pair) >= LAST_PRODUCT
        ]
        self.measured = {tensor for guard in self.guards for tensor in guard.operands}
        self.reduced: set[Tensor] = set()
        self.moduli: list[int] = []
        if self.guards or terms.ryser:
            self._choose_moduli()
        self.singles = {schedule.leaves.weights}
        for tensor in schedule.tensors:
            is_small = self.bounds[tensor].peak < EXACT_IN_SINGLES * divisors[tensor]
            if is_small and tensor not in self.reduced and self.singles.issuperset(tensor.operands):
                self.singles.add(tensor)
        self.doubles = [tensor for tensor in schedule.tensors if tensor not in self.singles]
        wanted = [*(each for tensor in self.doubles for each in tensor.operands), *schedule.last]
        self.widened = {tensor: Widened(tensor) for tensor in wanted if tensor in self.singles}

    @cached_property
    def largest_output(self) -> int:
        """A bound on one term's value."""
        peaks = [
            min(
                self.bounds[a].peak * min(dot.length * self.bounds[b].peak, self.bounds[b].total)
                for a, b in permutations(view.tensor for view in dot)
            )
            for dot in self.schedule.dots
        ]
        readout = self.schedule.readout
        return self.bounds[readout.coefficients].peak * sum(peaks[each.dot] for each in readout.readings)

    @property
    def _largest_sum(self) -> int:
        return self.largest_output * self.terms.symmetries * MODULAR_TERMS

    def _choose_moduli(self) -> None:
        for bits in MODULUS_BITS:
            if (reduced := self._reductions(1 << bits)) is not None:
                self.reduced, product, candidate = reduced, 1, (1 << bits) - 1
                while len(self.moduli) < 2 or product <= self._largest_sum << _SPARE_BITS + 1:
                    if math.gcd(candidate, product) == 1:
                        self.moduli.append(candidate)
                        product *= candidate
                    candidate -= 2
                return
        raise OutOfReach("its tensors are too large for exact arithmetic")

    def _reductions(self, modulus: int) -> set[Tensor] | None:
        """The tensors to reduce by a modulus below this one so that every step is exact, if that can be.

        Reducing never makes an entry larger, so the worst-case bounds still hold.
        """
        bounds, reduced = dict(self.bounds), set()

        def reduce_one(operands: Sequence[Tensor]) -> bool:
            larger = max(operands, key=lambda operand: bounds[operand].peak)
            if bounds[larger].peak <= modulus or not larger.operands:
                return False
            reduced.add(larger)
            bounds[larger] = Bound(modulus, min(bounds[larger].total, modulus * larger.size))
            return True

        for tensor in self.schedule.tensors:
            while (bound := Bound(*map(min, self.bounds[tensor], _derived(tensor, bounds)))).peak >= EXACT:
                if not reduce_one(tensor.operands):
                    return None
            bounds[tensor] = bound
        for left, right in self._last_pairs:
            while bounds[left].peak * bounds[right].peak >= LAST_PRODUCT:
                if not reduce_one((left, right)):
                    return None
        return reduced

    @cached_property
    def _basis(self) -> tuple[int, np.ndarray]:
        product = math.prod(self.moduli)
        return product, np.array([product // m * pow(product // m, -1, m) for m in self.moduli], object)

    def use_one_modulus(self) -> int:
        """Work by one modulus only. That is several times quicker, but gives just the sum's remainder."""
        self.moduli = [next(m for m in count(self.moduli[0], -2) if math.gcd(m, self.terms.divisor) == 1)]
        vars(self).pop("_costs", None)
        return self.moduli[0]

    def rebuilt(self, residues: np.ndarray) -> np.ndarray:
        """Sums of at most MODULAR_TERMS terms, from their residues, which lie along the last axis."""
        product, basis = self._basis
        sums = (residues @ basis + product // 2) % product - product // 2
        if len(self.moduli) > 1 and (abs(sums) > self._largest_sum).any():
            raise ArithmeticError("the sieve's residues disagree, so its arithmetic has gone wrong")
        return sums

    @cached_property
    def failure_rate(self) -> float:
        """About what share of the terms fail a guard."""
        if not self.guards:
            return 0
        size = min(48, max(4, _SAMPLE_ENTRIES // self.schedule.largest))
        sample = np.random.default_rng(0).integers(0, self.terms.total, size, np.int64)
        failed = np.zeros(size, bool)
        peaks = {self.schedule.leaves.weights: np.ones(size, np.float64)}
        with np.errstate(over="ignore", invalid="ignore"):
            for tensor, values in self.schedule.evaluate(self.terms.weights(sample)):
                peaks[tensor] = np.abs(values[tensor]).max(1)
            for operands, limit in self.guards:
                failed |= ~(np.prod([peaks[tensor] for tensor in operands], axis=0) < limit)
        return (int(failed.sum()) + 0.5) / (size + 0.5)

    @cached_property
    def singles_operations(self) -> float:
        """The cost of the tensors made in singles. It is half their cost in doubles, and so is the saving."""
        return sum(tensor.operations() for tensor in self.singles) / 2

    def _pass_operations(self, extra: set[Tensor]) -> float:
        """The cost of the tensors made in doubles. Only those are made again for each modulus."""
        doubles = self.schedule.operations - 2 * self.singles_operations
        return doubles + sum(t.operations() for t in self.widened.values()) + 3 * sum(t.size for t in extra)

    @cached_property
    def _costs(self) -> tuple[float, float]:
        """The cost of a vector of terms if the guards are tried first, and if moduli are used at once."""
        modular = len(self.moduli) * self._pass_operations(self.reduced)
        return self._pass_operations(self.measured) + self.failure_rate * modular, modular or math.inf

    @property
    def tries_guards(self) -> bool:
        """Ryser's terms serve as a check, so they always use the moduli, which a count seldom does."""
        return not self.terms.ryser and self._costs[0] <= self._costs[1]

    @property
    def operations(self) -> float:
        return self.singles_operations + self._costs[0 if self.tries_guards else 1]
