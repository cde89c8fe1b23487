"""Machine operations on vectors of LANES doubles. Some read the bits as integers or as singles."""

from fractions import Fraction
from typing import Any

import numpy as np

from squaredeal.engines.jit.marks import machine_op
from squaredeal.engines.jit.processor import LANES, REGISTERS

Vector = Any
# The rows and columns that `multiply_matrices` can hold in registers at once.
BLOCK_SHAPES = (
    ((3, 3), (4, 4), (5, 5), (1, 8), (3, 7)) if REGISTERS == 32 else ((3, 3), (4, 3), (2, 4), (2, 5), (1, 4))
)
LIMB_BITS = 31


def _as_integers(vector: Vector) -> np.ndarray:
    return vector.view(np.int64)


@machine_op
def load(array: np.ndarray, at: int) -> Vector:
    return array[at : at + LANES].view(np.float64).copy()


@machine_op
def load_singles(array: np.ndarray, at: int) -> Vector:
    """LANES singles, which take half the room of a vector, as doubles."""
    return array[at : at + LANES // 2].view(np.float32).astype(np.float64)


@machine_op
def store(array: np.ndarray, at: int, vector: Vector) -> None:
    """Store the vector's bits, whatever the array's type."""
    array[at : at + LANES] = vector.view(array.dtype)


@machine_op
def spread(value: float) -> Vector:
    return np.full(LANES, value, np.float64)


@machine_op
def spread_integer(value: int) -> Vector:
    return np.full(LANES, value, np.int64).view(np.float64)


@machine_op
def add(a: Vector, b: Vector) -> Vector:
    return a + b


@machine_op
def add_singles(a: Vector, b: Vector) -> Vector:
    return (a.view(np.float32) + b.view(np.float32)).view(np.float64)


@machine_op
def subtract(a: Vector, b: Vector) -> Vector:
    return a - b


@machine_op
def multiply_add(a: Vector, b: Vector, c: Vector) -> Vector:
    """a * b + c. The product may or may not be rounded first."""
    return a * b + c


@machine_op
def exact_multiply_add(a: Vector, b: Vector, c: Vector) -> Vector:
    """a * b + c, for whole numbers whose result is below 2^53, however large the product is."""
    return np.array([float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c)], np.float64)


@machine_op
def larger_magnitude(peak: Vector, value: Vector) -> Vector:
    return np.maximum(peak, np.abs(value))


@machine_op
def add_integers(a: Vector, b: Vector) -> Vector:
    """The sum of the bits of each, as integers that wrap round."""
    return (_as_integers(a) + _as_integers(b)).view(np.float64)


@machine_op
def add_to_limbs(limbs: np.ndarray, at: int, integers: Vector, times: Vector) -> None:
    """Add multiples of integers below 2^62 to two vectors of limbs. `times` are whole, and below 2^31."""
    high, low = np.divmod(_as_integers(integers), 1 << LIMB_BITS)
    limbs[at : at + 2 * LANES] += (np.array([low, high]) * times.astype(np.int64)).ravel()


@machine_op
def multiply_matrices(memory: np.ndarray, offsets: np.ndarray, spans: np.ndarray, shape: int) -> None:
    """A matrix product whose entries are vectors. Nothing in it may need rounding.

    `spans` bounds three ranges of `offsets`, each a list of pairs: (operand, result) for each row, the
    same for each column, and (left, right) for each term of an entry. The numbers of rows and columns are
    multiples of BLOCK_SHAPES[shape].
    """
    _multiply(memory, offsets, spans, np.float64)


@machine_op
def multiply_single_matrices(memory: np.ndarray, offsets: np.ndarray, spans: np.ndarray, shape: int) -> None:
    """As `multiply_matrices`, for vectors that hold twice as many singles."""
    _multiply(memory, offsets, spans, np.float32)


@machine_op
def multiply_int16_matrices(memory: np.ndarray, offsets: np.ndarray, spans: np.ndarray, shape: int) -> Vector:
    """As `multiply_matrices`, for operands that `pack` made.

    The result has 32-bit integers, which wrap round.

    Returns the largest magnitude in the result.
    """
    return np.abs(_multiply(memory, offsets, spans, np.int16).view(np.int32)).max((0, 1)).view(np.float64)


@machine_op
def int32s_from_singles(vector: Vector) -> Vector:
    """Whole singles as integers of 32 bits. The first half go to the even lanes, and the rest to the odd."""
    return vector.view(np.float32).reshape(2, LANES).T.ravel().astype(np.int32).view(np.float64)


@machine_op
def int32s_as_doubles(vector: Vector, half: int) -> Vector:
    """The even lanes of 32-bit integers, or the odd ones, as doubles."""
    return vector.view(np.int32)[half::2].astype(np.float64)


@machine_op
def add_int32s(a: Vector, b: Vector) -> Vector:
    return (a.view(np.int32) + b.view(np.int32)).view(np.float64)


@machine_op
def larger_int32s(peak: Vector, value: Vector) -> Vector:
    return np.maximum(peak.view(np.int32), np.abs(value.view(np.int32))).view(np.float64)


@machine_op
def pack(a: Vector, b: Vector) -> Vector:
    """In each lane of 32 bits, the low 16 of one vector and then of the other."""
    return np.column_stack([a.view(np.int16)[::2], b.view(np.int16)[::2]]).ravel().view(np.float64)


@machine_op
def even_products(a: Vector, b: Vector) -> Vector:
    """The products of the even 32-bit lanes, as 64-bit integers."""
    return (a.view(np.int32)[::2].astype(np.int64) * b.view(np.int32)[::2]).view(np.float64)


@machine_op
def odd_products(a: Vector, b: Vector) -> Vector:
    return (a.view(np.int32)[1::2].astype(np.int64) * b.view(np.int32)[1::2]).view(np.float64)


def _multiply(
    memory: np.ndarray, offsets: np.ndarray, spans: np.ndarray, number: type[np.number]
) -> np.ndarray:
    rows, columns, terms = (
        offsets[spans[n] : spans[n + 1]].astype(np.int64).reshape(-1, 2) // LANES for n in (0, 2, 4)
    )
    entries = memory[: len(memory) // LANES * LANES].reshape(-1, LANES).view(number)
    left = entries[rows[:, :1] + terms[:, 0]]
    right = entries[columns[:, :1] + terms[:, 1]]
    sums = np.einsum("rtl,ctl->rcl", left, right, dtype=np.int32 if number is np.int16 else number)
    if number is np.int16:
        sums = (sums[..., ::2] + sums[..., 1::2]).copy().view(number)
    entries[rows[:, 1:] + columns[:, 1]] = sums
    return sums
