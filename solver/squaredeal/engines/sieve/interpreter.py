"""Runs a program on a batch of terms, as part of the kernel. Offsets count doubles.

A batch is as many terms as a vector has singles. Its small tensors are made once, in singles. The rest, and
the dot products, are made in doubles, for each half of the batch in turn.
"""

from typing import NamedTuple

import numpy as np
from numpy import int64 as i64
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.engines.jit.marks import helper
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.jit.vectors import (
    Vector,
    add,
    add_integers,
    add_singles,
    exact_multiply_add,
    larger_magnitude,
    load,
    load_singles,
    multiply_add,
    multiply_matrices,
    multiply_single_matrices,
    spread,
    spread_integer,
    store,
    subtract,
)

# A step is six bounds on ranges of `offsets`, then its action and an argument.
ACTION, ARGUMENT = 6, 7
SUM, MULTIPLY, WIDEN, MEASURE, REDUCE, TO_INTEGERS, PACK, DOTS, FORGET_PEAK, KEEP_PEAK = range(10)
BATCH = 2 * LANES
LEFT, RIGHT, FIRST, END, ALIKE = range(5)  # of a piece of a dot product
CHUNK = 1024  # products whose halves, each below 2^52, are summed in one int64
HIGH_BITS = 51  # the weight of a product's high half
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number
_HIGH_ROUNDER = 1.5 * 2.0 ** (52 + HIGH_BITS)  # ... and to a multiple of 2^51
_ROUNDER_BITS, _HIGH_ROUNDER_BITS = np.array([_ROUNDER, _HIGH_ROUNDER]).view(np.int64)


class Program(NamedTuple):
    single_steps: np.ndarray  # [step, 8]
    double_steps: np.ndarray
    offsets: np.ndarray
    # [piece of a dot product, LEFT...]. FIRST and END bound its pairs of offsets. ALIKE pieces, from this
    # one on, differ only in RIGHT.
    dots: np.ndarray
    readings: np.ndarray  # [(piece, coefficient's offset, output)]
    guards: np.ndarray  # [guard, the offsets of two peaks]
    limits: np.ndarray  # [guard]
    is_int16: bool  # then `int16_interpreter` runs it, and its single steps are in integers


@helper
def _sum(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, in_singles: bool) -> None:
    """Add up entries. The first range has each entry's number of summands, the second their offsets."""
    at, target = step[2], step[ARGUMENT]
    for entry in range(step[0], step[1]):
        total, end = load(memory, offsets[u(at)]), at + i64(offsets[u(entry)])
        at += 1
        while at != end:
            value = load(memory, offsets[u(at)])
            total = add_singles(total, value) if in_singles else add(total, value)
            at += 1
        store(memory, target, total)
        target += LANES


@helper
def _widen(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, half: int) -> None:
    """Copy entries from singles to doubles.

    The range has pairs of offsets: an entry in singles, and its place in doubles.
    """
    singles = memory[u(half * (LANES // 2)) :]
    for at in range(step[0], step[1], 2):
        store(memory, offsets[u(at + 1)], load_singles(singles, offsets[u(at)]))


@helper
def _measure(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray) -> None:
    """Store the largest magnitude among some entries, whose number is a multiple of four."""
    a = b = c = d = spread(0.0)
    for at in range(step[0], step[1], 4):
        a = larger_magnitude(a, load(memory, offsets[u(at)]))
        b = larger_magnitude(b, load(memory, offsets[u(at + 1)]))
        c = larger_magnitude(c, load(memory, offsets[u(at + 2)]))
        d = larger_magnitude(d, load(memory, offsets[u(at + 3)]))
    store(memory, step[ARGUMENT], larger_magnitude(larger_magnitude(a, b), larger_magnitude(c, d)))


@helper
def reduced(value: Vector, inverse: Vector, minus: Vector) -> Vector:
    """The value less the nearest multiple of a modulus, which is given as its inverse and its negative."""
    rounder = spread(_ROUNDER)
    return exact_multiply_add(subtract(multiply_add(value, inverse, rounder), rounder), minus, value)


@helper
def _reduce(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, modulus: float) -> None:
    inverse, minus = spread(1.0 / modulus), spread(-modulus)
    for at in range(step[0], step[1]):
        store(memory, offsets[u(at)], reduced(load(memory, offsets[u(at)]), inverse, minus))


@helper
def _add_product(x: Vector, y: Vector, halves: tuple[Vector, Vector]) -> tuple[Vector, Vector]:
    """Add x * y to a sum that is kept in two halves.

    x * y is cut, exactly, into a multiple of 2^51 and the rest, as in Dekker's product (1971).

    Added to its rounder, each half is an integer in the low bits of a double, and those bits are summed.
    """
    high = multiply_add(x, y, spread(_HIGH_ROUNDER))
    low = exact_multiply_add(x, y, subtract(spread(_HIGH_ROUNDER + _ROUNDER), high))
    return add_integers(halves[0], low), add_integers(halves[1], high)


@helper
def _no_products(products: int) -> tuple[Vector, Vector]:
    """Starting values for a sum's two halves, which cancel the rounders that so many products will add."""
    return spread_integer(-products * _ROUNDER_BITS), spread_integer(-products * _HIGH_ROUNDER_BITS)


@helper
def store_halves(pieces: np.ndarray, piece: int, halves: tuple[Vector, Vector]) -> None:
    store(pieces, 2 * LANES * piece, halves[0])
    store(pieces, 2 * LANES * piece + LANES, halves[1])


@helper
def _dot(program: Program, memory: np.ndarray, pieces: np.ndarray, piece: int) -> None:
    offsets, own = program.offsets, program.dots[piece]
    left, right, at, end = memory[u(own[LEFT]) :], memory[u(own[RIGHT]) :], own[FIRST], own[END]
    halves = _no_products((end - at) >> 1)
    while at != end:
        halves = _add_product(load(left, offsets[u(at)]), load(right, offsets[u(at + 1)]), halves)
        at += 2
    store_halves(pieces, piece, halves)


@helper
def _three_dots(program: Program, memory: np.ndarray, pieces: np.ndarray, piece: int) -> None:
    """Make three pieces that are alike, which share the loading of their offsets and of their
    left factors.
    """
    offsets, own = program.offsets, program.dots[piece]
    left, first, at, end = memory[u(own[LEFT]) :], memory[u(own[RIGHT]) :], own[FIRST], own[END]
    second = memory[u(program.dots[piece + 1, RIGHT]) :]
    third = memory[u(program.dots[piece + 2, RIGHT]) :]
    a = b = c = _no_products((end - at) >> 1)
    while at != end:
        x, offset = load(left, offsets[u(at)]), offsets[u(at + 1)]
        a = _add_product(x, load(first, offset), a)
        b = _add_product(x, load(second, offset), b)
        c = _add_product(x, load(third, offset), c)
        at += 2
    store_halves(pieces, piece, a)
    store_halves(pieces, piece + 1, b)
    store_halves(pieces, piece + 2, c)


@helper
def evaluate_singles(program: Program, memory: np.ndarray) -> None:
    for n in range(len(program.single_steps)):
        step = program.single_steps[n]
        if step[ACTION] == MULTIPLY:
            multiply_single_matrices(memory, program.offsets, step, step[ARGUMENT])
        else:
            _sum(memory, program.offsets, step, True)


@helper
def evaluate_doubles(
    program: Program, memory: np.ndarray, pieces: np.ndarray, half: int, modulus: float
) -> None:
    """Run the program's steps in doubles.

    A modulus of 0 is none, and then the peaks are measured for the guards.
    """
    offsets = program.offsets
    for n in range(len(program.double_steps)):
        step = program.double_steps[n]
        if step[ACTION] == MULTIPLY:
            multiply_matrices(memory, offsets, step, step[ARGUMENT])
        elif step[ACTION] == SUM:
            _sum(memory, offsets, step, False)
        elif step[ACTION] == WIDEN:
            _widen(memory, offsets, step, half)
        elif step[ACTION] == MEASURE and not modulus:
            _measure(memory, offsets, step)
        elif step[ACTION] == REDUCE and modulus:
            _reduce(memory, offsets, step, modulus)
    piece = 0
    while piece < len(program.dots):
        if program.dots[piece, ALIKE] >= 3:
            _three_dots(program, memory, pieces, piece)
            piece += 3
        else:
            _dot(program, memory, pieces, piece)
            piece += 1


@helper
def passes_guards(program: Program, memory: np.ndarray, lane: int) -> bool:
    passes = True
    for n in range(len(program.limits)):
        passes &= (
            memory[u(program.guards[n, 0] + lane)] * memory[u(program.guards[n, 1] + lane)]
            < program.limits[n]
        )
    return passes
