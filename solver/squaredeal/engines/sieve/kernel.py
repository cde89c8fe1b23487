"""Adds up a range of the sieve's terms: it finds the least of each orbit, and evaluates them in batches."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.engines.jit.bits import lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.jit.vectors import LIMB_BITS, add_to_limbs, load, multiply_add, spread
from squaredeal.engines.sieve.int16_interpreter import evaluate_int16, take_half
from squaredeal.engines.sieve.interpreter import (
    BATCH,
    HIGH_BITS,
    Program,
    evaluate_doubles,
    evaluate_singles,
    passes_guards,
)

SHARE, SLOT, BLOCK_END, BLOCK_CODE, BLOCK_DIGITS, TERM = range(6)  # of a lane
LIMB_SHIFTS = (0, LIMB_BITS, HIGH_BITS, HIGH_BITS + LIMB_BITS)  # a sum is held as four limbs of these weights
SLOTS = 1024


class Numbering(NamedTuple):
    copies: np.ndarray  # [kind]
    codes: np.ndarray  # [kind, digit]
    shuffles: np.ndarray  # [symmetry, kind]; the first is the identity
    fast: int  # terms are taken in blocks, within which only the digits from this place on vary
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
def _add_up(program: Program, scratch: Scratch, slot: int, modulus: int) -> None:
    sums, shares = scratch.sums[u(slot), u(modulus)], load(scratch.shares, 0)
    for n in range(len(program.readings)):
        piece = 2 * LANES * program.readings[n, 0]
        at = 4 * LANES * program.readings[n, 2]
        times = multiply_add(shares, load(scratch.memory, program.readings[n, 1]), spread(0.0))
        add_to_limbs(sums, at, load(scratch.pieces, piece), times)
        add_to_limbs(sums, at + 2 * LANES, load(scratch.pieces, piece + LANES), times)


@helper
def _add_up_lanes(program: Program, scratch: Scratch, lanes: np.ndarray, waiting: int, modulus: int) -> None:
    """Add finished terms to their slots' sums.

    `waiting` has a bit for each lane to be added. Those that share a slot go together.
    """
    while waiting:
        slot = lanes[u(lowest_bit(waiting)), SLOT]
        for lane in range(LANES):
            joins = waiting >> lane & (lanes[lane, SLOT] == slot)
            scratch.shares[lane] = joins * lanes[lane, SHARE]
            waiting ^= joins << lane
        _add_up(program, scratch, slot, modulus)


@helper
def _run_batch(program: Program, scratch: Scratch, moduli: np.ndarray, terms: int, failures: int) -> int:
    if program.is_int16:
        evaluate_int16(program, scratch.memory, scratch.pieces)
    else:
        evaluate_singles(program, scratch.memory)
    for half in range(1 + (terms > LANES)):
        lanes = scratch.lanes[u(half * LANES) :]
        for n in range(len(moduli)):
            if program.is_int16:
                take_half(program, scratch.memory, scratch.pieces, half)
            else:
                evaluate_doubles(program, scratch.memory, scratch.pieces, half, moduli[n])
            exact = 0
            for lane in range(min(terms - half * LANES, LANES)):
                if moduli[n] or passes_guards(program, scratch.memory, lane):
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
    """The size of the current term's orbit, or 0 if the term is not the least in it."""
    fixing = 1
    kinds = len(scratch.digits)
    symmetries = numbering.step * len(numbering.shuffles)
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
def count_up(digits: np.ndarray, copies: np.ndarray) -> None:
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
            count_up(scratch.digits, numbering.copies)
