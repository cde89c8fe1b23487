"""Machine operations that numba does not expose. Each has a plain twin, for NUMBA_DISABLE_JIT=1."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from squaredeal.jit import element_pointer, machine_op

RUN = 8
_WORD = ir.IntType(64)


def _store_run(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    vector = ir.VectorType(_WORD, RUN)
    first = builder.insert_element(vector(None), arguments[2], _WORD(0))
    same = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), RUN)(None))
    pointer = element_pointer(context, builder, signature, arguments, RUN)
    builder.store(
        builder.add(same, vector(list(range(RUN)))), builder.bitcast(pointer, vector.as_pointer()), 8
    )


@machine_op(types.void, _store_run)
def store_run(array: np.ndarray, at: int, first: int) -> None:
    """Store first, first + 1, ... with one instruction, and so with no loop to mispredict."""
    array[at : at + RUN] = first + np.arange(RUN)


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
