"""Evaluates a range of the sieve's terms, a vector of them at a time."""

from typing import NamedTuple

import numpy as np
from numpy import int64 as i64
from numpy import uint64 as u

from squaredeal.engines.sieve.ops import LANES, add_steps, fused, load, multiply_add, spread, store, subtract
from squaredeal.jit import helper, kernel

IS_PRODUCT, REDUCE, FIRST, END, ROWS, ROWS_END, COLUMNS, COLUMNS_END, SHARED, SHARED_END = range(10)
CHUNK = 1024  # products whose halves, each below 2^52, are summed in one int64
LIMB_SHIFTS = (0, 32, 52, 84)  # a sum is held as four limbs of these weights
SLOTS = 1024
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number
_HIGH_ROUNDER = 1.5 * 2.0**104  # ... and to a multiple of 2^52


class Program(NamedTuple):
    steps: np.ndarray  # [table, IS_PRODUCT...]; the ranges are of `pairs`
    pairs: np.ndarray  # offsets. A product has (operand, result); a cell (entry, how many), then its weights
    readouts: np.ndarray  # [(piece of the last product, the kind whose weight multiplies it or -1, output)]


class Numbering(NamedTuple):
    copies: np.ndarray  # [kind]
    codes: np.ndarray  # [kind, digit]
    shuffles: np.ndarray  # [symmetry, kind]; the first is the identity
    fast: int  # digits from here on vary within a block
    block: int  # terms in a block


class Bench(NamedTuple):
    memory: np.ndarray  # vectors: the weights, a zero, a one, then the tables
    pieces: np.ndarray  # vectors of integers: a low and a high half for each piece
    digits: np.ndarray  # [kind]
    undecided: np.ndarray  # [(symmetry, first digit to compare)]
    lanes: np.ndarray  # [lane, (orbit size, slot, end of its block, that block's code)]
    slots: np.ndarray  # [SLOTS, (code + 1 or 0, a term with that code)]
    sums: np.ndarray  # [SLOTS, modulus, output, limb]


@helper
def _gather(memory: np.ndarray, pairs: np.ndarray, step: np.ndarray) -> None:
    """A cell's table: each entry is a sum of weights."""
    at, one = step[COLUMNS], spread(1.0)
    for entry in range(step[ROWS], step[ROWS_END], 2):
        total, end = load(memory, pairs[u(at)]), at + i64(pairs[u(entry + 1)]) // LANES
        at += 1
        while at < end:
            total = multiply_add(load(memory, pairs[u(at)]), one, total)
            at += 1
        store(memory, pairs[u(entry)], total)


@helper
def _multiply(memory: np.ndarray, pairs: np.ndarray, step: np.ndarray) -> None:
    """A matrix product, three rows by three columns at a time: nine sums for six loads."""
    columns, columns_end, shared_start, shared_end = (
        step[COLUMNS],
        step[COLUMNS_END],
        step[SHARED],
        step[SHARED_END],
    )
    for row in range(step[ROWS], step[ROWS_END], 6):
        a0, a1, a2 = pairs[u(row)], pairs[u(row + 2)], pairs[u(row + 4)]
        for column in range(columns, columns_end, 6):
            b0, b1, b2 = pairs[u(column)], pairs[u(column + 2)], pairs[u(column + 4)]
            s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = spread(0.0)
            shared = shared_start
            while True:  # never empty; a counted loop would be unrolled, which costs more than it saves
                a, b = pairs[u(shared)], pairs[u(shared + 1)]
                y0, y1, y2 = load(memory, b0 + b), load(memory, b1 + b), load(memory, b2 + b)
                x = load(memory, a0 + a)
                s00, s01, s02 = multiply_add(x, y0, s00), multiply_add(x, y1, s01), multiply_add(x, y2, s02)
                x = load(memory, a1 + a)
                s10, s11, s12 = multiply_add(x, y0, s10), multiply_add(x, y1, s11), multiply_add(x, y2, s12)
                x = load(memory, a2 + a)
                s20, s21, s22 = multiply_add(x, y0, s20), multiply_add(x, y1, s21), multiply_add(x, y2, s22)
                shared += 2
                if shared == shared_end:
                    break
            r0, r1, r2 = pairs[u(row + 1)], pairs[u(row + 3)], pairs[u(row + 5)]
            c0, c1, c2 = pairs[u(column + 1)], pairs[u(column + 3)], pairs[u(column + 5)]
            store(memory, r0 + c0, s00)
            store(memory, r0 + c1, s01)
            store(memory, r0 + c2, s02)
            store(memory, r1 + c0, s10)
            store(memory, r1 + c1, s11)
            store(memory, r1 + c2, s12)
            store(memory, r2 + c0, s20)
            store(memory, r2 + c1, s21)
            store(memory, r2 + c2, s22)


@helper
def _multiply_wide(memory: np.ndarray, pairs: np.ndarray, step: np.ndarray, pieces: np.ndarray) -> None:
    """The last product. Each x * y is cut, exactly, into a multiple of 2^52 and the rest."""
    rounder, high_rounder, minus_rounder = spread(_ROUNDER), spread(_HIGH_ROUNDER), spread(-_ROUNDER)
    at = 0
    for row in range(step[ROWS], step[ROWS_END], 2):
        for column in range(step[COLUMNS], step[COLUMNS_END], 2):
            for chunk in range(step[SHARED], step[SHARED_END], 2 * CHUNK):
                low = high = spread(0.0)
                end = chunk + 2 * CHUNK if chunk + 2 * CHUNK < step[SHARED_END] else step[SHARED_END]
                for shared in range(chunk, end, 2):
                    x = load(memory, pairs[u(row)] + pairs[u(shared)])
                    y = load(memory, pairs[u(column)] + pairs[u(shared + 1)])
                    rounded = fused(x, y, high_rounder)
                    rest = fused(x, y, subtract(high_rounder, rounded))
                    high = add_steps(high, rounded, high_rounder)
                    low = add_steps(low, subtract(rest, minus_rounder), rounder)
                store(pieces, at, low)
                store(pieces, at + LANES, high)
                at += 2 * LANES


@helper
def _evaluate(program: Program, bench: Bench, modulus: float) -> None:
    memory, pairs = bench.memory, program.pairs
    for n in range(len(program.steps) - 1):
        step = program.steps[n]
        if step[IS_PRODUCT]:
            _multiply(memory, pairs, step)
        else:
            _gather(memory, pairs, step)
        if step[REDUCE]:
            rounder, inverse, minus = spread(_ROUNDER), spread(1.0 / modulus), spread(-modulus)
            for at in range(step[FIRST], step[END], LANES):
                value = load(memory, at)
                store(memory, at, fused(subtract(fused(value, inverse, rounder), rounder), minus, value))
    _multiply_wide(memory, pairs, program.steps[len(program.steps) - 1], bench.pieces)


@helper
def _add_up(program: Program, bench: Bench, lanes: int, modulus: int) -> None:
    for lane in range(lanes):
        sums = bench.sums[u(bench.lanes[lane, 1]), u(modulus)]
        for n in range(len(program.readouts)):
            at, kind, output = (
                2 * LANES * program.readouts[n, 0],
                program.readouts[n, 1],
                u(program.readouts[n, 2]),
            )
            times = bench.lanes[lane, 0] * (i64(bench.memory[u(kind * LANES + lane)]) if kind >= 0 else 1)
            low, high = bench.pieces[u(at + lane)], bench.pieces[u(at + LANES + lane)]
            sums[output, 0] += times * (low & 0xFFFFFFFF)
            sums[output, 1] += times * (low >> 32)
            sums[output, 2] += times * (high & 0xFFFFFFFF)
            sums[output, 3] += times * (high >> 32)


@helper
def _compare(numbering: Numbering, digits: np.ndarray, symmetry: int, at: int, known: int) -> int:
    """Compares the term's image with the term, from digit `at` on, using only the first `known` digits.

    Returns -1 if the image is less, -2 if it is greater, or else where the comparison had to stop. An odd
    symmetry negates the weights too.
    """
    shuffle = numbering.shuffles[u(symmetry >> 1)]
    while at < known and shuffle[u(at)] < known:
        image = digits[u(shuffle[u(at)])]
        if symmetry & 1:
            image = numbering.copies[u(at)] - image
        if image != digits[u(at)]:
            return -1 if image < digits[u(at)] else -2
        at += 1
    return at


@helper
def _open_block(numbering: Numbering, bench: Bench, term: int) -> int:
    """Set the digits. Returns how many symmetries the leading ones leave undecided; -1 to skip the block."""
    for kind in range(len(bench.digits) - 1, -1, -1):
        bench.digits[kind] = term % (numbering.copies[kind] + 1)
        term //= numbering.copies[kind] + 1
    undecided = 0
    for symmetry in range(1, 2 * len(numbering.shuffles)):
        at = _compare(numbering, bench.digits, symmetry, 0, numbering.fast)
        if at == -1:
            return -1
        bench.undecided[undecided, 0], bench.undecided[undecided, 1] = symmetry, at
        undecided += at >= 0
    return undecided


@helper
def _weigh(numbering: Numbering, bench: Bench, lane: int, kind: int, end: int) -> int:
    """Give a lane the weights of some kinds. Returns their share of the term's code."""
    code = 0
    while kind < end:
        digit = bench.digits[u(kind)]
        bench.memory[u(kind * LANES + lane)] = numbering.copies[u(kind)] - 2 * digit
        code += numbering.codes[u(kind), u(digit)]
        kind += 1
    return code


@kernel
def advance(
    program: Program,
    numbering: Numbering,
    bench: Bench,
    moduli: np.ndarray,
    term: int,
    stop: int,
    budget: int,
) -> int:
    """Add terms to the sums until `stop`, or the budget of terms is spent, or the slots are half full.

    Only the least term of each orbit is evaluated. Returns the number of the next term.
    """
    digits, copies, kinds, slots = bench.digits, numbering.copies, len(bench.digits), bench.slots
    lanes = used = undecided = block_end = 0
    while True:
        finished = term >= stop or budget < 0 or 2 * used > SLOTS
        if lanes == LANES or (finished and lanes):
            for n in range(len(moduli)):
                _evaluate(program, bench, moduli[n])
                _add_up(program, bench, lanes, n)
            lanes = 0
        if finished:
            return term if term < stop else stop
        if term >= block_end:
            undecided = _open_block(numbering, bench, term)
            block_end = term - term % numbering.block + numbering.block
            if undecided < 0:
                term, budget = block_end, budget - 1
                continue
        fixing = 1
        for n in range(undecided):
            at = _compare(numbering, digits, bench.undecided[n, 0], bench.undecided[n, 1], kinds)
            if at == -1:
                fixing = 0
                break
            fixing += at == kinds
        if fixing:
            if bench.lanes[lanes, 2] != block_end:  # otherwise the lane already has the leading weights
                bench.lanes[lanes, 2] = block_end
                bench.lanes[lanes, 3] = _weigh(numbering, bench, lanes, 0, numbering.fast)
            code = 1 + bench.lanes[lanes, 3] + _weigh(numbering, bench, lanes, numbering.fast, kinds)
            slot = (code ^ code >> 9 ^ code >> 19 ^ code >> 29) & SLOTS - 1
            while slots[u(slot), 0] != code and slots[u(slot), 0]:
                slot = slot + 37 & SLOTS - 1
            used += slots[u(slot), 0] == 0
            slots[u(slot), 0], slots[u(slot), 1] = code, term
            orbit = 2 * len(numbering.shuffles)
            bench.lanes[lanes, 0], bench.lanes[lanes, 1] = orbit if fixing == 1 else orbit // fixing, slot
            lanes, budget = lanes + 1, budget - 1
        term += 1
        kind = kinds - 1
        while kind > 0 and digits[u(kind)] == copies[u(kind)]:
            digits[u(kind)] = 0
            kind -= 1
        if kinds:
            digits[u(kind)] += 1
