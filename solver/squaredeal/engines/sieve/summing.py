"""Adds up a range of one network's terms, exactly."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.sieve import kernel
from squaredeal.engines.sieve.arithmetic import MODULAR_TERMS, Arithmetic
from squaredeal.engines.sieve.int16 import PIECE
from squaredeal.engines.sieve.interpreter import BATCH, CHUNK, Program
from squaredeal.engines.sieve.program import assemble
from squaredeal.errors import OutOfReach

_POLL_SECONDS = 0.015  # between looks at the clock
_LIMB_WEIGHTS = np.array([1 << shift for shift in kernel.LIMB_SHIFTS], object)
_NO_TERMS = np.zeros(0, np.int64)


class TermAdder:
    """Adds up the terms of one network, in whichever arithmetic is quickest and still exact."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic, self.schedule, self.terms = arithmetic, arithmetic.schedule, arithmetic.terms
        self.term_seconds = costs.seconds(costs.vector_steps(arithmetic.operations))
        # A term adds less than 2^32 times `growth` to a limb, so this many keep every limb below 2^63.
        readout, piece = self.schedule.readout, PIECE if arithmetic.int16 else CHUNK
        pieces = sum(self.schedule.dots[each.dot].length // piece + 1 for each in readout.readings)
        growth = self.terms.symmetries * arithmetic.bounds[readout.coefficients].peak * pieces
        self.most_terms = (1 << 30) // max(growth, 1)
        if self.most_terms < (MODULAR_TERMS if arithmetic.moduli else LANES):
            raise OutOfReach("its sums are too large for exact arithmetic")

    @property
    def thread_bytes(self) -> int:
        """At most what one thread needs: a vector for each entry that is in use, in each of its forms."""
        return (4 if self.arithmetic.int16 else 2) * 8 * LANES * self.schedule.most_entries_in_use

    def steps(self) -> costs.Steps:
        """The steps of the whole sum. Even a single term takes a whole vector."""
        evaluated = self.terms.evaluated + LANES
        return {**self.terms.overhead(), **costs.vector_steps(self.arithmetic.operations * evaluated)}

    def add_up(
        self, term: int, stop: int, seconds: float, is_preempted: Callable[[], bool]
    ) -> tuple[list[int], int]:
        """Each output's sum over some terms from `term` on, and the next term to do."""
        deadline = clock.now() + seconds
        quota = BATCH * (1 + int(min(seconds / 2, _POLL_SECONDS) / self.term_seconds) // BATCH)
        lines = _FallbackSums(self, min(quota, self.most_terms))
        while True:
            term = lines.add_some(term, stop)
            if term == stop or clock.now() > deadline or is_preempted():
                return lines.totals(), term

    @cached_property
    def floating_program(self) -> tuple[Program, int]:
        return assemble(self.arithmetic)

    @cached_property
    def int16_program(self) -> tuple[Program, int] | None:
        return assemble(self.arithmetic.int16) if self.arithmetic.int16 else None


class _FallbackSums:
    """One thread's sums. Terms that fail the guards of one kind of arithmetic wait for the next."""

    def __init__(self, adder: TermAdder, quota: int) -> None:
        arithmetic, floating = adder.arithmetic, _KernelRun(adder, *adder.floating_program)
        # Each line is a run, its moduli, and the most terms that it may take at once.
        self._lines: list[tuple[_KernelRun, list[int], int]] = []
        if adder.int16_program:
            self._lines.append((_KernelRun(adder, *adder.int16_program), [], quota))
        if arithmetic.tries_guards:
            self._lines.append((floating, [], quota))
        self._lines.append((floating, arithmetic.moduli, min(quota, MODULAR_TERMS)))
        self._sums, self._failed = np.zeros(len(adder.schedule.readout.outputs), object), _NO_TERMS

    def add_some(self, term: int, stop: int) -> int:
        run, moduli, quota = self._lines[0]
        sums, term, failed = run(moduli, _NO_TERMS, term, stop, quota)
        self._sums, self._failed = self._sums + sums, np.concatenate([self._failed, failed])
        if len(self._failed) >= 8 * BATCH:  # fewer would leave much of their last batch empty
            self._retry()
        return term

    def _retry(self) -> None:
        for run, moduli, quota in self._lines[1:]:
            waiting, self._failed = self._failed, _NO_TERMS
            while len(waiting):
                sums, term, failed = run(moduli, waiting, int(waiting[0]), int(waiting[-1]) + 1, quota)
                self._sums, self._failed = self._sums + sums, np.concatenate([self._failed, failed])
                waiting = waiting[waiting >= term]

    def totals(self) -> list[int]:
        self._retry()
        return self._sums.tolist()


def aligned(number: type[np.int64 | np.float64], *shape: int) -> np.ndarray:
    """Zeros, placed so that no vector straddles two cache lines."""
    room = np.zeros(math.prod(shape) + 8, number)
    return room[-room.ctypes.data % 64 // 8 :][: math.prod(shape)].reshape(shape)


class _KernelRun:
    """One thread's use of the kernel, for one program."""

    def __init__(self, adder: TermAdder, program: Program, room: int) -> None:
        self.arithmetic, self.terms, self.program = adder.arithmetic, adder.terms, program
        memory = aligned(np.float64, room * LANES)
        leaves = adder.schedule.leaves
        weights = memory[: leaves.weights.span * LANES].view(np.float32).reshape(-1, BATCH)
        weights[leaves.one] = memory[leaves.weights.span * LANES :][:LANES] = 1
        passes = max(1, len(self.arithmetic.moduli))
        outputs = len(adder.schedule.readout.outputs)
        self._limbs = outputs, len(kernel.LIMB_SHIFTS), LANES
        self.scratch = kernel.Scratch(
            memory,
            weights,
            aligned(np.int64, 4 * LANES * len(self.program.dots)),
            np.zeros(len(self.terms.kinds), np.int64),
            np.zeros((self.terms.symmetries, 2), np.int64),
            np.zeros((BATCH, 6), np.int64),
            aligned(np.float64, LANES),
            np.zeros((kernel.SLOTS, 2), np.int64),
            aligned(np.int64, kernel.SLOTS, passes, math.prod(self._limbs)),
            np.zeros(MODULAR_TERMS, np.int64),
        )

    def __call__(
        self, moduli: list[int], chosen: np.ndarray, term: int, stop: int, quota: int
    ) -> tuple[np.ndarray, int, np.ndarray]:
        """The sums of the terms that went well, the next term, and those that failed a guard."""
        scratch, doubles = self.scratch, np.array(moduli or [0], np.float64)
        term, failures = kernel.advance(
            self.program, self.terms.numbering, scratch, doubles, chosen, term, stop, quota
        )
        used = np.flatnonzero(scratch.slots[:, 0])
        factors = np.array([self.terms.factor(*slot) for slot in scratch.slots[used].tolist()], object)
        by_lane = scratch.sums[used, : len(doubles)].reshape(len(used), len(doubles), *self._limbs)
        by_slot = by_lane.sum(-1).astype(object) @ _LIMB_WEIGHTS
        scratch.slots[used] = scratch.sums[used] = 0
        exact = self.arithmetic.rebuilt(by_slot.swapaxes(1, 2)) if moduli else by_slot[:, 0]
        return (factors[:, None] * exact).sum(0), int(term), scratch.failed[:failures].copy()
