"""Runs a sieve program modulo a prime of 48 bits, for the rounds of a certificate.

A residue is a whole number in a double, of at most about half the prime either way. A product of two is too
large for a double, so it is cut exactly into a multiple of 2^48 and the rest, and the two are summed apart.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import int64 as i64
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.jit.vectors import (
    Vector,
    add,
    exact_multiply_add,
    load,
    multiply_add,
    spread,
    store,
    subtract,
)
from squaredeal.engines.sieve.interpreter import (
    ACTION,
    ARGUMENT,
    END,
    FIRST,
    LEFT,
    RIGHT,
    SUM,
    Program,
    reduced,
)
from squaredeal.engines.sieve.kernel import count_up

MOST_PRODUCTS = 27  # that one Sum can hold exactly
_ROUNDER = 1.5 * 2.0**100  # adding it rounds to a multiple of 2^48

Sum = tuple[Vector, Vector]  # the multiples of 2^48, with the rounder added, and the rest
Sums = tuple[Sum, Sum, Sum]
Prime = tuple[Vector, Vector]  # its inverse, and its negative
Three = tuple[Any, Any, Any]  # offsets


class Terms(NamedTuple):
    """The terms for the kinds whose weights are still to be summed over. Those are the last kinds."""

    fixed: int  # how many kinds come before them
    copies: np.ndarray  # [free kind]
    factors: np.ndarray  # [free kind, digit]: residues
    digits: np.ndarray  # [free kind]: those of the next term
    lane_factors: np.ndarray  # scratch, a vector for each free kind, and then one that is 0 in idle lanes
    monomials: np.ndarray  # scratch, a vector for each degree up to the number of spare tiles


@helper
def _starting_at(residue: Vector) -> Sum:
    return spread(_ROUNDER), residue


@helper
def _plus_product(total: Sum, x: Vector, y: Vector) -> Sum:
    high = multiply_add(x, y, total[0])
    return high, add(total[1], exact_multiply_add(x, y, subtract(total[0], high)))


@helper
def _residue(total: Sum, prime: Prime) -> Vector:
    return reduced(add(reduced(subtract(total[0], spread(_ROUNDER)), *prime), total[1]), *prime)


@helper
def _times_plus(x: Vector, y: Vector, more: Vector, prime: Prime) -> Vector:
    return _residue(_plus_product(_starting_at(more), x, y), prime)


@helper
def _plus_products(row: Sums, x: Vector, ys: tuple[Vector, Vector, Vector]) -> Sums:
    return _plus_product(row[0], x, ys[0]), _plus_product(row[1], x, ys[1]), _plus_product(row[2], x, ys[2])


@helper
def _three(offsets: np.ndarray, at: int) -> Three:
    """Three offsets, taking every second one, since they come in pairs."""
    return i64(offsets[u(at)]), i64(offsets[u(at + 2)]), i64(offsets[u(at + 4)])


@helper
def _load_three(memory: np.ndarray, start: Any, at: Three) -> tuple[Vector, Vector, Vector]:
    return load(memory, start + at[0]), load(memory, start + at[1]), load(memory, start + at[2])


@helper
def _store_three(memory: np.ndarray, start: int, at: Three, row: Sums, prime: Prime) -> None:
    store(memory, start + at[0], _residue(row[0], prime))
    store(memory, start + at[1], _residue(row[1], prime))
    store(memory, start + at[2], _residue(row[2], prime))


@helper
def _folded(row: Sums, prime: Prime) -> Sums:
    """The same sums, with room for more products."""
    a, b, c = _residue(row[0], prime), _residue(row[1], prime), _residue(row[2], prime)
    return _starting_at(a), _starting_at(b), _starting_at(c)


@helper
def _multiply(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, prime: Prime) -> None:
    """A matrix product in blocks of three by three. The step is as for `multiply_matrices`."""
    zero = _starting_at(spread(0.0))
    for row in range(step[0], step[1], 6):
        rows, result_rows = _three(offsets, row), _three(offsets, row + 1)
        for column in range(step[2], step[3], 6):
            columns, result_columns = _three(offsets, column), _three(offsets, column + 1)
            a = b = c = zero, zero, zero
            for first in range(step[4], step[5], 2 * MOST_PRODUCTS):
                if first > step[4]:
                    a, b, c = _folded(a, prime), _folded(b, prime), _folded(c, prime)
                for term in range(first, min(first + 2 * MOST_PRODUCTS, step[5]), 2):
                    xs = _load_three(memory, i64(offsets[u(term)]), rows)
                    ys = _load_three(memory, i64(offsets[u(term + 1)]), columns)
                    a, b, c = (
                        _plus_products(a, xs[0], ys),
                        _plus_products(b, xs[1], ys),
                        _plus_products(c, xs[2], ys),
                    )
            _store_three(memory, result_rows[0], result_columns, a, prime)
            _store_three(memory, result_rows[1], result_columns, b, prime)
            _store_three(memory, result_rows[2], result_columns, c, prime)


@helper
def _sum(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, prime: Prime) -> None:
    """Add up entries.

    The first range of offsets has each entry's number of summands, and the second has their places.
    """
    at, target = step[2], step[ARGUMENT]
    for entry in range(step[0], step[1]):
        total = spread(0.0)
        for number in range(i64(offsets[u(entry)])):
            total = add(total, load(memory, offsets[u(at + number)]))
            if number & 31 == 31:
                total = reduced(total, *prime)
        store(memory, target, reduced(total, *prime))
        at, target = at + i64(offsets[u(entry)]), target + LANES


@helper
def _all_boards(program: Program, memory: np.ndarray, pieces: np.ndarray, prime: Prime) -> Vector:
    """The total weight of the boards, for the weights that are at the start of the memory."""
    offsets = program.offsets
    for step in program.double_steps:
        if step[ACTION] == SUM:
            _sum(memory, offsets, step, prime)
        else:
            _multiply(memory, offsets, step, prime)
    for piece, dot in enumerate(program.dots):
        total = _starting_at(spread(0.0))
        for at in range(dot[FIRST], dot[END], 2):
            x, y = load(memory, dot[LEFT] + offsets[u(at)]), load(memory, dot[RIGHT] + offsets[u(at + 1)])
            total = _plus_product(total, x, y)
        store(pieces, LANES * piece, _residue(total, prime))
    total = _starting_at(spread(0.0))
    for number, reading in enumerate(program.readings):
        if number % MOST_PRODUCTS == 0:
            total = _starting_at(_residue(total, prime))
        total = _plus_product(total, load(pieces, LANES * reading[0]), load(memory, reading[1]))
    return _residue(total, prime)


@helper
def _factor(terms: Terms, memory: np.ndarray, prime: Prime) -> Vector:
    """Each lane's factor: one for each free kind, and the sum of the monomials for the spare tiles."""
    monomials, zero = terms.monomials, spread(0.0)
    store(monomials, 0, spread(1.0))
    for at in range(LANES, len(monomials), LANES):
        store(monomials, at, zero)
    for kind in range(terms.fixed + len(terms.copies)):
        weight = load(memory, LANES * kind)
        for at in range(LANES, len(monomials), LANES):
            store(monomials, at, _times_plus(weight, load(monomials, at - LANES), load(monomials, at), prime))
    factor = load(monomials, len(monomials) - LANES)
    for at in range(0, len(terms.lane_factors), LANES):
        factor = _times_plus(factor, load(terms.lane_factors, at), zero, prime)
    return factor


@kernel
def add_terms(
    program: Program,
    terms: Terms,
    memory: np.ndarray,
    pieces: np.ndarray,
    modulus: float,
    number: int,
    sums: np.ndarray,
) -> None:
    """Add so many more terms, one to a lane, to the vector `sums`. The fixed weights are in the memory."""
    prime, free = (spread(1.0 / modulus), spread(-modulus)), len(terms.copies)
    for done in range(0, number, LANES):
        for lane in range(LANES):
            for kind in range(free):
                digit = terms.digits[u(kind)]
                memory[u(LANES * (terms.fixed + kind) + lane)] = terms.copies[u(kind)] - 2 * digit
                terms.lane_factors[u(LANES * kind + lane)] = terms.factors[u(kind), u(digit)]
            terms.lane_factors[u(LANES * free + lane)] = done + lane < number
            if done + lane + 1 < number:
                count_up(terms.digits, terms.copies)
        factor = _factor(terms, memory, prime)
        store(sums, 0, _times_plus(factor, _all_boards(program, memory, pieces, prime), load(sums, 0), prime))
