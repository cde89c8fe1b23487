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
from squaredeal.engines.sieve.interpreter import BATCH, CHUNK, Program
from squaredeal.engines.sieve.program import assemble
from squaredeal.errors import OutOfReach

_POLL_SECONDS = 0.006  # between looks at the clock
_LIMB_WEIGHTS = np.array([1 << shift for shift in kernel.LIMB_SHIFTS], object)
_ALL = np.zeros(0, np.int64)


class Summer:
    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic, self.schedule, self.terms = arithmetic, arithmetic.schedule, arithmetic.terms
        self.term_seconds = costs.seconds(costs.vector_steps(arithmetic.operations))
        # A term adds less than 2^32 times `growth` to a limb, so this many keep every limb below 2^63.
        readout = self.schedule.readout
        pieces = sum(self.schedule.dots[each.dot].length // CHUNK + 1 for each in readout.readings)
        growth = self.terms.symmetries * arithmetic.bounds[readout.coefficients].peak * pieces
        self.most_terms = (1 << 30) // max(growth, 1)
        if self.most_terms < (MODULAR_TERMS if arithmetic.moduli else LANES):
            raise OutOfReach("its sums are too large for exact arithmetic")

    @property
    def thread_bytes(self) -> int:
        """At most what one thread needs: a vector for each entry that is in use, in singles and in doubles.
        """
        return 2 * 8 * LANES * self.schedule.most_entries_in_use

    def steps(self) -> costs.Steps:
        """The steps of the whole sum. Even a single term takes a whole vector."""
        evaluated = self.terms.evaluated + LANES
        return {**self.terms.overhead(), **costs.vector_steps(self.arithmetic.operations * evaluated)}

    def add_up(
        self, term: int, stop: int, seconds: float, recalled: Callable[[], bool]
    ) -> tuple[list[int], int]:
        """Each output's sum over some terms from `term` on, and the next term to do."""
        deadline = clock.now() + seconds
        quota = BATCH * (1 + int(min(seconds / 2, _POLL_SECONDS) / self.term_seconds) // BATCH)
        add_some = _KernelRun(self, min(quota, self.most_terms))
        totals = np.zeros(len(self.schedule.readout.outputs), object)
        while True:
            sums, term = add_some(term, stop)
            totals += sums
            if term == stop or clock.now() > deadline or recalled():
                return totals.tolist(), term

    @cached_property
    def assembled(self) -> tuple[Program, int]:
        return assemble(self.arithmetic)


def _aligned(number: type[np.int64 | np.float64], *shape: int) -> np.ndarray:
    """Zeros, placed so that no vector straddles two cache lines."""
    room = np.zeros(math.prod(shape) + 8, number)
    return room[-room.ctypes.data % 64 // 8 :][: math.prod(shape)].reshape(shape)


class _KernelRun:
    """One thread's use of the kernel."""

    def __init__(self, summer: Summer, quota: int) -> None:
        self.arithmetic, self.terms, self.quota = summer.arithmetic, summer.terms, quota
        self.program, room = summer.assembled
        memory = _aligned(np.float64, room * LANES)
        leaves = summer.schedule.leaves
        weights = memory[: leaves.weights.span * LANES].view(np.float32).reshape(-1, BATCH)
        weights[leaves.one] = memory[leaves.weights.span * LANES :][:LANES] = 1
        passes = max(1, len(self.arithmetic.moduli))
        outputs = len(summer.schedule.readout.outputs)
        self._limbs = outputs, len(kernel.LIMB_SHIFTS), LANES
        self.scratch = kernel.Scratch(
            memory,
            weights,
            _aligned(np.int64, 2 * LANES * len(self.program.dots)),
            np.zeros(len(self.terms.kinds), np.int64),
            np.zeros((self.terms.symmetries, 2), np.int64),
            np.zeros((BATCH, 6), np.int64),
            _aligned(np.float64, LANES),
            np.zeros((kernel.SLOTS, 2), np.int64),
            _aligned(np.int64, kernel.SLOTS, passes, math.prod(self._limbs)),
            np.zeros(MODULAR_TERMS, np.int64),
        )

    def __call__(self, term: int, stop: int) -> tuple[np.ndarray, int]:
        if not self.arithmetic.tries_guards:
            sums, term, _ = self._pass(
                self.arithmetic.moduli, _ALL, term, stop, min(self.quota, MODULAR_TERMS)
            )
            return sums, term
        sums, term, failed = self._pass([], _ALL, term, stop, self.quota)
        if len(failed):
            sums += self._pass(self.arithmetic.moduli, failed, int(failed[0]), stop, len(failed))[0]
        return sums, term

    def _pass(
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
