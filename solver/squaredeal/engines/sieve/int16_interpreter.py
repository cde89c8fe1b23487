"""Runs a program in int16 on a batch of terms, as part of the kernel.

Every tensor and dot product is made once for the whole batch. The first half of the batch is in the even
lanes.
"""

import numpy as np
from numpy import int64 as i64
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.engines.jit.marks import helper
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.jit.vectors import (
    Vector,
    add_int32s,
    add_integers,
    even_products,
    int32s_as_doubles,
    int32s_from_singles,
    larger_int32s,
    load,
    multiply_int16_matrices,
    odd_products,
    pack,
    spread,
    store,
)
from squaredeal.engines.sieve.interpreter import (
    ACTION,
    ALIKE,
    ARGUMENT,
    DOTS,
    END,
    FIRST,
    FORGET_PEAK,
    KEEP_PEAK,
    LEFT,
    MEASURE,
    MULTIPLY,
    PACK,
    RIGHT,
    SUM,
    Program,
    store_halves,
)


@helper
def _sum(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray) -> None:
    at, target = step[2], step[ARGUMENT]
    for entry in range(step[0], step[1]):
        total, end = load(memory, offsets[u(at)]), at + i64(offsets[u(entry)])
        at += 1
        while at != end:
            total = add_int32s(total, load(memory, offsets[u(at)]))
            at += 1
        store(memory, target, total)
        target += LANES


@helper
def _pack(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray) -> None:
    """Pack pairs of entries into 16 bits each.

    The range has the offsets of the two entries that go into each packed one.
    """
    target = step[ARGUMENT]
    for at in range(step[0], step[1], 2):
        store(memory, target, pack(load(memory, offsets[u(at)]), load(memory, offsets[u(at + 1)])))
        target += LANES


@helper
def _measure(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray) -> None:
    a = b = spread(0.0)
    for at in range(step[0], step[1], 4):
        a = larger_int32s(larger_int32s(a, load(memory, offsets[u(at)])), load(memory, offsets[u(at + 1)]))
        b = larger_int32s(
            larger_int32s(b, load(memory, offsets[u(at + 2)])), load(memory, offsets[u(at + 3)])
        )
    store(memory, step[ARGUMENT], larger_int32s(a, b))


@helper
def _add_product(x: Vector, y: Vector, halves: tuple[Vector, Vector]) -> tuple[Vector, Vector]:
    return add_integers(halves[0], even_products(x, y)), add_integers(halves[1], odd_products(x, y))


@helper
def _dots(program: Program, memory: np.ndarray, results: np.ndarray, piece: int) -> int:
    """Makes one piece or, to share their left factors, two that are alike. Returns how many."""
    offsets, own = program.offsets, program.dots[piece]
    left, first, at, end = memory[u(own[LEFT]) :], memory[u(own[RIGHT]) :], own[FIRST], own[END]
    a = b = spread(0.0), spread(0.0)
    if own[ALIKE] < 2:
        while at != end:
            a = _add_product(load(left, offsets[u(at)]), load(first, offsets[u(at + 1)]), a)
            at += 2
        store_halves(results, piece, a)
        return 1
    second = memory[u(program.dots[piece + 1, RIGHT]) :]
    while at != end:
        x, offset = load(left, offsets[u(at)]), offsets[u(at + 1)]
        a, b = _add_product(x, load(first, offset), a), _add_product(x, load(second, offset), b)
        at += 2
    store_halves(results, piece, a)
    store_halves(results, piece + 1, b)
    return 2


@helper
def evaluate_int16(program: Program, memory: np.ndarray, pieces: np.ndarray) -> None:
    """Run the int16 program for a batch of terms.

    The dot products of both halves wait in the second half of `pieces`.
    """
    offsets, peak = program.offsets, spread(0.0)  # the largest magnitude in the latest product
    for n in range(len(program.single_steps)):
        step = program.single_steps[n]
        if step[ACTION] == MULTIPLY:
            peak = larger_int32s(peak, multiply_int16_matrices(memory, offsets, step, step[ARGUMENT]))
        elif step[ACTION] == FORGET_PEAK:
            peak = spread(0.0)
        elif step[ACTION] == KEEP_PEAK:
            store(memory, step[ARGUMENT], peak)
        elif step[ACTION] == PACK:
            _pack(memory, offsets, step)
        elif step[ACTION] == SUM:
            _sum(memory, offsets, step)
        elif step[ACTION] == MEASURE:
            _measure(memory, offsets, step)
        elif step[ACTION] == DOTS:
            piece = step[0]
            while piece < step[1]:
                piece += _dots(program, memory, pieces[u(len(pieces) // 2) :], piece)
        else:
            for at in range(step[0], step[1], 2):
                store(memory, offsets[u(at + 1)], int32s_from_singles(load(memory, offsets[u(at)])))


@helper
def take_half(program: Program, memory: np.ndarray, pieces: np.ndarray, half: int) -> None:
    """Leaves one half's peaks, coefficients and pieces just as `evaluate_doubles` would."""
    offsets, step = program.offsets, program.double_steps[0]
    for at in range(step[0], step[1], 2):
        store(memory, offsets[u(at + 1)], int32s_as_doubles(load(memory, offsets[u(at)]), half))
    for piece in range(len(program.dots)):
        store_halves(
            pieces, piece, (load(pieces, len(pieces) // 2 + (2 * piece + half) * LANES), spread(0.0))
        )
