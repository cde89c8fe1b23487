"""Machine operations that numba does not expose. Each has a plain twin, for NUMBA_DISABLE_JIT=1."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from squaredeal.jit import element_pointer, helper, machine_op, splat

RUN = 8  # words in a vector
_WORDS = ir.VectorType(ir.IntType(64), RUN)
_BYTES = ir.VectorType(ir.IntType(8), RUN)
# For each set of lanes, its members as the first bytes of a word.
_MEMBERS = (
    np.array(
        [sorted(range(RUN), key=lambda lane: not lanes >> lane & 1) for lanes in range(1 << RUN)], np.uint8
    )
    .view(np.int64)[:, 0]
    .copy()
)


def _run_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(element_pointer(context, builder, signature, arguments, RUN), _WORDS.as_pointer())


def _lanes_within(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    run = builder.load(_run_at(context, builder, signature, arguments), align=8)
    missing = builder.and_(run, splat(builder, builder.not_(arguments[2]), RUN))
    within = builder.icmp_unsigned("==", missing, _WORDS(None))
    return builder.zext(builder.bitcast(within, ir.IntType(RUN)), ir.IntType(64))


@machine_op(types.int64, _lanes_within)
def lanes_within(array: np.ndarray, at: int, word: int) -> int:
    """A bit for each of the RUN words from `at` whose bits are all in `word`."""
    return sum(1 << lane for lane in range(RUN) if not array[at + lane] & ~word)


def _store_run(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    steps = builder.zext(builder.bitcast(arguments[3], _BYTES), _WORDS)
    run = builder.add(splat(builder, arguments[2], RUN), steps)
    builder.store(run, _run_at(context, builder, signature, arguments), 8)


@machine_op(types.void, _store_run)
def store_run(array: np.ndarray, at: int, first: int, steps: int) -> None:
    """Store `first` plus each byte of `steps`."""
    array[at : at + RUN] = first + np.array([steps]).view(np.uint8).astype(np.int64)


@machine_op(types.int64, lambda context, builder, signature, arguments: builder.ctpop(arguments[0]))
def count_bits(word: int) -> int:
    return (int(word) % 2**64).bit_count()


@machine_op(
    types.int64, lambda context, builder, signature, arguments: builder.cttz(arguments[0], ir.IntType(1)(0))
)
def lowest_bit(word: int) -> int:
    return (int(word) & -int(word)).bit_length() - 1


def _exchange(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = element_pointer(context, builder, signature, arguments, 1)
    return builder.atomic_rmw("xchg", pointer, arguments[2], "acq_rel")


@machine_op(types.int64, _exchange)
def exchange(array: np.ndarray, at: int, value: int) -> int:
    """Atomically store a value and return the one that it replaced."""
    old, array[at] = array[at], value
    return int(old)


@helper
def append_lanes(array: np.ndarray, size: int, first: int, lanes: int) -> int:
    """Append `first` plus each lane of a set, with no loop to mispredict. It scribbles past the new size."""
    store_run(array, size, first, _MEMBERS[np.uint64(lanes)])
    return size + count_bits(lanes)
