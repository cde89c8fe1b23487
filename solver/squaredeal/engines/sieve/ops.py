"""Vectors of doubles, a term to a lane. Each operation has a plain twin, for NUMBA_DISABLE_JIT=1."""

from fractions import Fraction
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import models, register_model

from squaredeal.jit import element_pointer, machine_op, splat


def _lanes() -> int:
    """One register's worth, so that a block of sums stays in registers."""
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return 8 if "+avx512f" in features else 4


LANES = _lanes()
_DOUBLES, _WORDS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(64), LANES)
Vector = Any


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _DOUBLES)


_VECTOR = VectorType()


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(
        element_pointer(context, builder, signature, arguments, LANES), _DOUBLES.as_pointer()
    )


@machine_op(
    _VECTOR, lambda c, builder, s, arguments: builder.load(_pointer(c, builder, s, arguments), align=8)
)
def load(array: np.ndarray, at: int) -> Vector:
    return array[at : at + LANES].view(np.float64).copy()


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=8)


@machine_op(types.void, _store)
def store(array: np.ndarray, at: int, vector: Vector) -> None:
    """Store the vector's bits, whatever the array's type."""
    array[at : at + LANES] = vector.view(array.dtype)


@machine_op(_VECTOR, lambda context, builder, signature, arguments: splat(builder, arguments[0], LANES))
def spread(value: float) -> Vector:
    return np.full(LANES, value)


def _fused(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    shape = ir.FunctionType(_DOUBLES, [_DOUBLES] * 3)
    return builder.call(
        cgutils.get_or_insert_function(builder.module, shape, f"llvm.fma.v{LANES}f64"), arguments
    )


@machine_op(_VECTOR, _fused)
def fused(a: Vector, b: Vector, c: Vector) -> Vector:
    """a * b + c, rounded once."""
    return np.array([float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c)])


def _multiply_add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    a, b, c = arguments
    return builder.fadd(builder.fmul(a, b, flags=["contract"]), c, flags=["contract"])


@machine_op(_VECTOR, _multiply_add)
def multiply_add(a: Vector, b: Vector, c: Vector) -> Vector:
    """a * b + c, for values that need no rounding. Unlike `fused`, it is quick on any processor."""
    return a * b + c


@machine_op(_VECTOR, lambda context, builder, signature, arguments: builder.fsub(*arguments))
def subtract(a: Vector, b: Vector) -> Vector:
    return a - b


def _add_bits(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    total, value, origin = (builder.bitcast(argument, _WORDS) for argument in arguments)
    return builder.bitcast(builder.add(total, builder.sub(value, origin)), _DOUBLES)


@machine_op(_VECTOR, _add_bits)
def add_steps(total: Vector, value: Vector, origin: Vector) -> Vector:
    """Add to `total`, whose bits are integers, the number of doubles from `origin` to `value`."""
    return (total.view(np.int64) + value.view(np.int64) - origin.view(np.int64)).view(np.float64)
