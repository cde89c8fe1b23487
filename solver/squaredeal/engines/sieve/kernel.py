"""Evaluates a range of the sieve's terms, a batch at a time. Offsets count doubles.

A batch is as many terms as a vector has singles. Its small tensors are made once, in singles. The rest are
made in doubles, for each half of the batch in turn.
"""

from typing import NamedTuple

import numpy as np
from numpy import int64 as i64
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.jit.bits import lowest_bit
from squaredeal.jit.kernels import helper, kernel
from squaredeal.jit.processor import LANES
from squaredeal.jit.vectors import (
    LIMB_BITS,
    Vector,
    add,
    add_integers,
    add_singles,
    add_to_limbs,
    fused,
    larger_magnitude,
    load,
    load_singles,
    multiply_matrices,
    multiply_single_matrices,
    spread,
    spread_integer,
    store,
    subtract,
)

# A step is six bounds on stretches of `offsets`, then its action and an argument.
ACTION, ARGUMENT = 6, 7
SUM, MULTIPLY, WIDEN, MEASURE, REDUCE = range(5)
BATCH = 2 * LANES
LEFT, RIGHT, FIRST, END, ALIKE = range(5)  # of a piece of a dot product
SHARE, SLOT, BLOCK_END, BLOCK_CODE, BLOCK_DIGITS, TERM = range(6)  # of a lane
CHUNK = 1024  # products whose halves, each at most 2^51, are summed in one int64
LIMB_SHIFTS = (0, LIMB_BITS, 51, 51 + LIMB_BITS)  # a sum is held as four limbs of these weights
SLOTS = 1024
_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number
_HIGH_ROUNDER = 1.5 * 2.0**103  # ... and to a multiple of 2^51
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


class Numbering(NamedTuple):
    copies: np.ndarray  # [kind]
    codes: np.ndarray  # [kind, digit]
    shuffles: np.ndarray  # [symmetry, kind]; the first is the identity
    fast: int  # digits from here on vary within a block
    block: int  # terms in a block
    step: int  # between weights. If it is 2, negating them all is a symmetry too


class Scratch(NamedTuple):
    memory: np.ndarray  # vectors: the weights, a one in doubles, the peaks, then the tensors
    weights: np.ndarray  # [kind, lane]: the start of the memory, as singles
    pieces: np.ndarray  # vectors of integers: a low and a high half for each piece
    digits: np.ndarray  # [kind]
    undecided: np.ndarray  # [(symmetry, first digit to compare)]
    lanes: np.ndarray  # [lane, SHARE...]. A term's share is the size of its orbit, with its factor's sign
    shares: np.ndarray  # a vector: the shares of the lanes in one slot, and 0 for the others
    slots: np.ndarray  # [SLOTS, (code + 1 or 0, a term with that code)]
    sums: np.ndarray  # [SLOTS, modulus, output, (limb, lane)], flat from the output on
    failed: np.ndarray  # terms that failed a guard


@helper
def _sum(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, in_singles: bool) -> None:
    """The first stretch has each entry's number of summands, the second their offsets."""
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
    """The stretch has pairs of offsets: an entry in singles, and its place in doubles."""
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
def _reduce(memory: np.ndarray, offsets: np.ndarray, step: np.ndarray, modulus: float) -> None:
    """Subtract the nearest multiple of the modulus from some entries."""
    rounder, inverse, minus = spread(_ROUNDER), spread(1.0 / modulus), spread(-modulus)
    for at in range(step[0], step[1]):
        value = load(memory, offsets[u(at)])
        store(memory, offsets[u(at)], fused(subtract(fused(value, inverse, rounder), rounder), minus, value))


@helper
def _add_product(x: Vector, y: Vector, halves: tuple[Vector, Vector]) -> tuple[Vector, Vector]:
    """x * y is cut, exactly, into a multiple of 2^51 and the rest, as in Dekker's product (1971).

    Added to its rounder, each half is an integer in the low bits of a double, and those bits are summed.
    """
    high = fused(x, y, spread(_HIGH_ROUNDER))
    low = fused(x, y, subtract(spread(_HIGH_ROUNDER + _ROUNDER), high))
    return add_integers(halves[0], low), add_integers(halves[1], high)


@helper
def _no_products(products: int) -> tuple[Vector, Vector]:
    """Halves that will cancel the rounders of so many products."""
    return spread_integer(-products * _ROUNDER_BITS), spread_integer(-products * _HIGH_ROUNDER_BITS)


@helper
def _store_halves(scratch: Scratch, piece: int, halves: tuple[Vector, Vector]) -> None:
    store(scratch.pieces, 2 * LANES * piece, halves[0])
    store(scratch.pieces, 2 * LANES * piece + LANES, halves[1])


@helper
def _dot(program: Program, scratch: Scratch, piece: int) -> None:
    memory, offsets, own = scratch.memory, program.offsets, program.dots[piece]
    left, right, at, end = memory[u(own[LEFT]) :], memory[u(own[RIGHT]) :], own[FIRST], own[END]
    halves = _no_products((end - at) >> 1)
    while at != end:
        halves = _add_product(load(left, offsets[u(at)]), load(right, offsets[u(at + 1)]), halves)
        at += 2
    _store_halves(scratch, piece, halves)


@helper
def _three_dots(program: Program, scratch: Scratch, piece: int) -> None:
    """Three pieces that are alike share the loading of their offsets and of their left factors."""
    memory, offsets, own = scratch.memory, program.offsets, program.dots[piece]
    left, first, at, end = memory[u(own[LEFT]) :], memory[u(own[RIGHT]) :], own[FIRST], own[END]
    second, third = memory[u(program.dots[piece + 1, RIGHT]) :], memory[u(program.dots[piece + 2, RIGHT]) :]
    a = b = c = _no_products((end - at) >> 1)
    while at != end:
        x, offset = load(left, offsets[u(at)]), offsets[u(at + 1)]
        a = _add_product(x, load(first, offset), a)
        b = _add_product(x, load(second, offset), b)
        c = _add_product(x, load(third, offset), c)
        at += 2
    _store_halves(scratch, piece, a)
    _store_halves(scratch, piece + 1, b)
    _store_halves(scratch, piece + 2, c)


@helper
def _evaluate_singles(program: Program, memory: np.ndarray) -> None:
    for n in range(len(program.single_steps)):
        step = program.single_steps[n]
        if step[ACTION] == MULTIPLY:
            multiply_single_matrices(memory, program.offsets, step, step[ARGUMENT])
        else:
            _sum(memory, program.offsets, step, True)


@helper
def _evaluate_doubles(program: Program, scratch: Scratch, half: int, modulus: float) -> None:
    """A modulus of 0 is none, and then the peaks are measured for the guards."""
    memory, offsets = scratch.memory, program.offsets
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
            _three_dots(program, scratch, piece)
            piece += 3
        else:
            _dot(program, scratch, piece)
            piece += 1


@helper
def _passes_guards(program: Program, memory: np.ndarray, lane: int) -> bool:
    passes = True
    for n in range(len(program.limits)):
        passes &= (
            memory[u(program.guards[n, 0] + lane)] * memory[u(program.guards[n, 1] + lane)]
            < program.limits[n]
        )
    return passes


@helper
def _add_up(program: Program, scratch: Scratch, slot: int, modulus: int) -> None:
    sums, shares = scratch.sums[u(slot), u(modulus)], load(scratch.shares, 0)
    for n in range(len(program.readings)):
        piece, at = 2 * LANES * program.readings[n, 0], 4 * LANES * program.readings[n, 2]
        times = fused(shares, load(scratch.memory, program.readings[n, 1]), spread(0.0))
        add_to_limbs(sums, at, load(scratch.pieces, piece), times)
        add_to_limbs(sums, at + 2 * LANES, load(scratch.pieces, piece + LANES), times)


@helper
def _add_up_lanes(program: Program, scratch: Scratch, lanes: np.ndarray, waiting: int, modulus: int) -> None:
    """`waiting` has a bit for each lane to be added. Those that share a slot go together."""
    while waiting:
        slot = lanes[u(lowest_bit(waiting)), SLOT]
        for lane in range(LANES):
            joins = waiting >> lane & (lanes[lane, SLOT] == slot)
            scratch.shares[lane] = joins * lanes[lane, SHARE]
            waiting ^= joins << lane
        _add_up(program, scratch, slot, modulus)


@helper
def _run_batch(program: Program, scratch: Scratch, moduli: np.ndarray, terms: int, failures: int) -> int:
    _evaluate_singles(program, scratch.memory)
    for half in range(1 + (terms > LANES)):
        lanes = scratch.lanes[u(half * LANES) :]
        for n in range(len(moduli)):
            _evaluate_doubles(program, scratch, half, moduli[n])
            exact = 0
            for lane in range(min(terms - half * LANES, LANES)):
                if moduli[n] or _passes_guards(program, scratch.memory, lane):
                    exact |= 1 << lane
                else:
                    scratch.failed[failures] = lanes[lane, TERM]
                    failures += 1
            _add_up_lanes(program, scratch, lanes, exact, n)
    return failures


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
def _open_block(numbering: Numbering, scratch: Scratch, term: int) -> int:
    """Set the digits. Returns how many symmetries the leading ones leave undecided; -1 to skip the block."""
    for kind in range(len(scratch.digits) - 1, -1, -1):
        scratch.digits[kind] = term % (numbering.copies[kind] + 1)
        term //= numbering.copies[kind] + 1
    undecided = 0
    for symmetry in range(3 - numbering.step, 2 * len(numbering.shuffles), 3 - numbering.step):
        at = _compare(numbering, scratch.digits, symmetry, 0, numbering.fast)
        if at == -1:
            return -1
        scratch.undecided[undecided, 0], scratch.undecided[undecided, 1] = symmetry, at
        undecided += at >= 0
    return undecided


@helper
def _orbit_size(numbering: Numbering, scratch: Scratch, undecided: int) -> int:
    """Of the term whose digits are set; 0 unless it is the least of its orbit."""
    fixing, kinds, symmetries = 1, len(scratch.digits), numbering.step * len(numbering.shuffles)
    for n in range(undecided):
        at = _compare(numbering, scratch.digits, scratch.undecided[n, 0], scratch.undecided[n, 1], kinds)
        if at == -1:
            return 0
        fixing += at == kinds
    return symmetries if fixing == 1 else symmetries // fixing


@helper
def _weigh(numbering: Numbering, scratch: Scratch, lane: int, kind: int, end: int) -> tuple[int, int]:
    """Give a lane the weights of some kinds. Returns their part of the term's code, and their digits' sum."""
    code = digits = 0
    while kind < end:
        digit = scratch.digits[u(kind)]
        scratch.weights[u(kind), u(lane)] = numbering.copies[u(kind)] - numbering.step * digit
        code, digits = code + numbering.codes[u(kind), u(digit)], digits + digit
        kind += 1
    return code, digits


@helper
def _load_lane(
    numbering: Numbering, scratch: Scratch, lane: int, term: int, orbit: int, block_end: int
) -> bool:
    """Put the term in a lane, and find its code a slot. Returns whether the slot is a new one."""
    own, slots = scratch.lanes[lane], scratch.slots
    if own[BLOCK_END] != block_end:  # otherwise the lane already has the leading weights
        own[BLOCK_CODE], own[BLOCK_DIGITS] = _weigh(numbering, scratch, lane, 0, numbering.fast)
        own[BLOCK_END] = block_end
    code, digits = _weigh(numbering, scratch, lane, numbering.fast, len(scratch.digits))
    code += 1 + own[BLOCK_CODE]
    own[SHARE] = orbit * (1 - 2 * (own[BLOCK_DIGITS] + digits & 1))
    slot = (code ^ code >> 9 ^ code >> 19 ^ code >> 29) & SLOTS - 1
    while slots[u(slot), 0] != code and slots[u(slot), 0]:
        slot = slot + 37 & SLOTS - 1
    is_new = slots[u(slot), 0] == 0
    slots[u(slot), 0], slots[u(slot), 1] = code, term
    own[SLOT], own[TERM] = slot, term
    return is_new


@helper
def _count_up(digits: np.ndarray, copies: np.ndarray) -> None:
    kind = len(digits) - 1
    while kind > 0 and digits[u(kind)] == copies[u(kind)]:
        digits[u(kind)] = 0
        kind -= 1
    if kind >= 0:
        digits[u(kind)] += 1


@kernel
def advance(
    program: Program,
    numbering: Numbering,
    scratch: Scratch,
    moduli: np.ndarray,
    chosen: np.ndarray,
    term: int,
    stop: int,
    quota: int,
) -> tuple[int, int]:
    """Add terms to the sums until `stop`, or the quota of terms is spent, or the scratch is nearly full.

    Only the least term of each orbit is evaluated. If some are `chosen`, it goes through just those, and
    `term` must be the first. Returns the number of the next term, and how many failed a guard.
    """
    lanes = used = failures = undecided = block_end = taken = 0
    while True:
        finished = (
            term >= stop or quota <= 0 or 2 * used > SLOTS or failures + 2 * BATCH > len(scratch.failed)
        )
        if lanes == BATCH or (finished and lanes):
            failures, lanes = _run_batch(program, scratch, moduli, lanes, failures), 0
        if finished:
            return min(term, stop), failures
        if term >= block_end or len(chosen):
            undecided = _open_block(numbering, scratch, term)
            block_end = term - term % numbering.block + numbering.block
            if undecided < 0:
                term, quota = block_end, quota - 1
                continue
        orbit = _orbit_size(numbering, scratch, undecided)
        if orbit:
            used += _load_lane(numbering, scratch, lanes, term, orbit, block_end)
            lanes, quota = lanes + 1, quota - 1
        if len(chosen):
            taken += 1
            term = chosen[taken] if taken < len(chosen) else stop
        else:
            term += 1
            _count_up(scratch.digits, numbering.copies)
