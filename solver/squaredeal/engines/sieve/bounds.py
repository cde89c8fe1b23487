"""Bounds on a schedule's entries that hold for every term, and guards for where those are too high."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from squaredeal.engines.sieve.schedule import Schedule
from squaredeal.engines.sieve.tensors import Tensor
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import OutOfReach

ROUNDING = 1 + 2.0**-30  # more than one step's relative error in doubles
_TINY = 2.0**-400  # a bound is raised to this, relative to its tensor's largest, so that none underflows
_UNSCALED_BITS = 300
_SAMPLE_ENTRIES = 1_000_000


class Bound(NamedTuple):
    """Limits the absolute values of a tensor's entries, and so every partial sum that goes into one."""

    peak: int
    total: int


class Guard(NamedTuple):
    """A term is exact if the product of these tensors' largest entries is below the limit."""

    operands: tuple[Tensor, ...]
    limit: float


def worst_case(schedule: Schedule, copies: Sequence[int]) -> dict[Tensor, Bound]:
    weights = schedule.leaves.weights
    bounds = {weights: Bound(max([1, *copies]), sum(copies) + 1)}
    exponents = {weights: 0}
    for tensor, values in schedule.evaluate(np.array([copies], np.float64)):
        # Doubles end at 2^1024, so a large tensor is kept scaled to below 1, with an exponent of its own.
        inherited = sum(exponents[operand] for operand in tensor.operands)
        if inherited and len(tensor.factors) > 1:
            raise OutOfReach("its entries are too large for a wild to be placed")
        shift = math.frexp(values[tensor].max() * ROUNDING)[1]
        shift *= inherited > 0 or shift > _UNSCALED_BITS
        scaled = np.ldexp(values[tensor] * ROUNDING, -shift)
        values[tensor] = scaled = np.where(scaled > 0, np.maximum(scaled, _TINY), 0)
        exponents[tensor] = shift + inherited
        sizes = (scaled.max(), scaled.sum() * ROUNDING)
        bounds[tensor] = Bound(*(int(Fraction(size) * Fraction(2) ** exponents[tensor]) for size in sizes))
    return bounds


def guards_for(tensor: Tensor, limit: int) -> list[Guard]:
    """The guards that keep each of a tensor's entries, and every partial sum of one, below the limit.

    Their own limits are lowered a little, because they are worked out in doubles.
    """
    return [
        Guard(some, limit / (tensor.summands * len(tensor.factors)) / ROUNDING) for some in tensor.factors
    ]


def sampled_peaks(schedule: Schedule, terms: Terms) -> dict[Tensor, np.ndarray]:
    """The largest entry of each tensor, in each of some terms that are drawn at random."""
    size = min(96, max(4, _SAMPLE_ENTRIES // schedule.largest))
    sample = np.random.default_rng(0).integers(0, terms.total, size, np.int64)
    peaks = {schedule.leaves.weights: np.full(size, max([1, *terms.copies]), np.float64)}
    with np.errstate(over="ignore", invalid="ignore"):
        for tensor, values in schedule.evaluate(terms.weights(sample)):
            peaks[tensor] = np.abs(values[tensor]).max(1)
    return peaks


def failure_rate(guards: Sequence[Guard], peaks: dict[Tensor, np.ndarray]) -> float:
    """About what share of the terms fail one of these guards, of which there is at least one."""
    with np.errstate(over="ignore", invalid="ignore"):
        passes = np.all(
            [np.prod([peaks[each] for each in operands], 0) < limit for operands, limit in guards], 0
        )
    return (int((~passes).sum()) + 0.5) / (len(passes) + 0.5)
