"""Proves that a schedule's arithmetic is exact, or says what must be checked to keep it so.

Entries are integers held in doubles, which are exact below 2^53. The first tensors are small enough for
singles, which are exact below 2^24 and twice as fast. The last products are formed in two halves, and may
reach 2^102. There are three lines of defence:

1. Bounds that hold for every term come from running the schedule with each weight at its largest.
2. Where those are too high, a guard compares the operands' largest entries as each term runs. Weights of
   mixed sign mostly cancel, so few terms fail it.
3. A term that fails is run once for each of several moduli, and rebuilt by the Chinese remainder theorem.

Where most terms have small entries, they are first tried in int16, under guards of their own.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import count, permutations

import numpy as np

from squaredeal.engines.sieve.bounds import (
    ROUNDING,
    Bound,
    Guard,
    failure_rate,
    guards_for,
    sampled_peaks,
    worst_case,
)
from squaredeal.engines.sieve.int16 import Int16Plan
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
_WORTH_INT16 = 1e10  # operations in a whole sum, for a vector of terms each. That is about half a second
_LARGEST_DIVISOR = 1 << 64  # larger known divisors are not used, since singles end at 2^128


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
            products = (math.prod(map(divisors.__getitem__, some)) for some in tensor.factors)
            divisors[tensor] = min(*products, _LARGEST_DIVISOR)
    return divisors


def _derived(tensor: Tensor, bounds: dict[Tensor, Bound]) -> Bound:
    """A bound from those of the operands alone."""
    peak = 0
    for first, *others in (map(bounds.__getitem__, some) for some in tensor.factors):
        own = tensor.summands * first.peak
        for second in others:
            own = min(own * second.peak, first.peak * second.total, first.total * second.peak)
        peak += own
    return Bound(peak, peak * tensor.size)


class Arithmetic:
    def __init__(self, schedule: Schedule, terms: Terms) -> None:
        self.schedule, self.terms = schedule, terms
        self.bounds = worst_case(schedule, terms.copies)
        self._last_pairs = list(dict.fromkeys((dot.left.tensor, dot.right.tensor) for dot in schedule.dots))
        divisors = _known_divisors(schedule, terms)
        unproved = [t for t in schedule.tensors if self.bounds[t].peak >= EXACT * divisors[t]]
        self.guards = [guard for t in unproved for guard in guards_for(t, EXACT * divisors[t])] + [
            Guard(pair, LAST_PRODUCT / ROUNDING)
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
    def _peaks(self) -> dict[Tensor, np.ndarray]:
        return sampled_peaks(self.schedule, self.terms)

    def _failure_rate(self, guards: Sequence[Guard]) -> float:
        return failure_rate(guards, self._peaks) if guards else 0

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
        return self._pass_operations(self.measured) + self._failure_rate(
            self.guards
        ) * modular, modular or math.inf

    @property
    def tries_guards(self) -> bool:
        """Whether terms are first tried without a modulus, under guards.

        Ryser's terms serve as a check, so they always use the moduli, which a count seldom does.
        """
        return not self.terms.ryser and self._costs[0] <= self._costs[1]

    @property
    def _floating_operations(self) -> float:
        return self.singles_operations + self._costs[0 if self.tries_guards else 1]

    def _operations_with(self, int16: Int16Plan) -> float:
        return int16.operations + self._failure_rate(int16.guards) * self._floating_operations

    @cached_property
    def int16(self) -> Int16Plan | None:
        """The plan for trying each term in int16 first, or None if that would not pay."""
        if self.terms.ryser or self._floating_operations * self.terms.evaluated < _WORTH_INT16:
            return None
        int16 = Int16Plan(self.schedule, self.bounds)
        return int16 if self._operations_with(int16) < 0.9 * self._floating_operations else None

    @property
    def operations(self) -> float:
        return self._operations_with(self.int16) if self.int16 else self._floating_operations
