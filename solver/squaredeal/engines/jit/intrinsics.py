"""The LLVM code of each machine operation in `bits` and `vectors`, under the operation's own name."""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from itertools import product
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from squaredeal.engines.jit.bits import RUN, SETS
from squaredeal.engines.jit.processor import HAS_COMPRESS, HAS_FMA, LANES
from squaredeal.engines.jit.vectors import BLOCK_SHAPES, LIMB_BITS

_WORD = ir.IntType(64)
_RUN = ir.VectorType(_WORD, RUN)
_DOUBLES, _INTEGERS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(_WORD, LANES)
_SINGLES, _INT32S = ir.VectorType(ir.FloatType(), 2 * LANES), ir.VectorType(ir.IntType(32), 2 * LANES)
_PACKED = ir.VectorType(ir.IntType(16), 4 * LANES)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _DOUBLES)


_VECTOR = VectorType()


class _Call(NamedTuple):
    """One use of an operation, as numba hands it over."""

    context: Any
    builder: Any
    signature: Any
    values: Any

    def array(self, argument: int) -> Any:
        return self.context.make_array(self.signature.args[argument])(
            self.context, self.builder, self.values[argument]
        )

    def check(self, array: Any, index: Any, span: int) -> None:
        """Emit a check of an index, if NUMBA_BOUNDSCHECK asks for those."""
        if numba.config.BOUNDSCHECK:
            for end in (index, self.builder.add(index, _WORD(span - 1))):
                cgutils.do_boundscheck(self.context, self.builder, end, array.nitems)

    def word(self, argument: int) -> Any:
        return self.context.cast(
            self.builder, self.values[argument], self.signature.args[argument], types.intp
        )

    def pointer(self, to: Any, span: int, argument: int = 0) -> Any:
        """A pointer into an array, made from two arguments: a flat array, and then an index."""
        array, index = self.array(argument), self.word(argument + 1)
        self.check(array, index, span)
        return self.builder.bitcast(self.builder.gep(array.data, [index]), to.as_pointer())

    def splat(self, value: Any, lanes: int) -> Any:
        first = self.builder.insert_element(ir.VectorType(value.type, lanes)(None), value, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))

    def shuffled(self, first: Any, second: Any, lanes: Iterable[int]) -> Any:
        chosen = list(lanes)
        return self.builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(chosen))(chosen))

    def viewed(self, vector: Any) -> list[Any]:
        """The arguments, which are all vectors, as this type."""
        return [self.builder.bitcast(value, vector) for value in self.values]

    def llvm(self, name: str, *operands: Any) -> Any:
        vector = operands[0].type
        shape = ir.FunctionType(vector, [vector] * len(operands))
        suffix = f"v{vector.count}{vector.element.intrinsic_name}"
        function = cgutils.get_or_insert_function(self.builder.module, shape, f"llvm.{name}.{suffix}")
        return self.builder.call(function, operands)


def _lanes_within(call: _Call) -> Any:
    builder = call.builder
    run = builder.load(call.pointer(_RUN, RUN), align=8)
    missing = builder.and_(run, call.splat(builder.not_(call.values[2]), RUN))
    within = builder.icmp_unsigned("==", missing, _RUN(None))
    return builder.zext(builder.bitcast(within, ir.IntType(RUN)), _WORD)


def _store_run(call: _Call) -> None:
    builder = call.builder
    steps = builder.zext(builder.bitcast(call.values[3], ir.VectorType(ir.IntType(8), RUN)), _RUN)
    builder.store(builder.add(call.splat(call.values[2], RUN), steps), call.pointer(_RUN, RUN), 8)


def _packed(call: _Call, values: Any, chosen: Any, lanes: Any) -> Any:
    """Emit code that moves the chosen lanes to the front.

    Without the instruction, a table gives the shuffle.
    """
    builder, vector = call.builder, values.type
    if HAS_COMPRESS:
        shape = ir.FunctionType(vector, [vector, vector, chosen.type])
        compress = cgutils.get_or_insert_function(
            builder.module, shape, "llvm.x86.avx512.mask.compress.v16i32"
        )
        return builder.call(compress, [values, values, chosen])
    orders = [[lane for lane in range(SETS) if choice >> lane & 1] for choice in range(1 << SETS)]
    rows = [vector(order + [0] * (SETS - len(order))) for order in orders]
    table = cgutils.global_constant(builder.module, ".shuffles", ir.ArrayType(vector, len(rows))(rows))
    order = builder.load(builder.gep(table, [_WORD(0), lanes]), align=4)
    packed = vector(None)
    for lane in map(ir.IntType(32), range(SETS)):
        value = builder.extract_element(values, builder.extract_element(order, lane))
        packed = builder.insert_element(packed, value, lane)
    return packed


def _append_unions(call: _Call) -> Any:
    builder, vector = call.builder, ir.VectorType(ir.IntType(32), SETS)
    word = call.splat(builder.trunc(call.word(2), vector.element), SETS)
    sets = builder.load(call.pointer(vector, SETS, 3), align=4)
    apart = builder.icmp_unsigned("==", builder.and_(sets, word), vector(None))
    number = call.splat(builder.trunc(call.word(5), vector.element), SETS)
    apart = builder.and_(apart, builder.icmp_signed("<", vector(list(range(SETS))), number))
    lanes = builder.zext(builder.bitcast(apart, ir.IntType(SETS)), _WORD)
    builder.store(_packed(call, builder.or_(sets, word), apart, lanes), call.pointer(vector, SETS), 4)
    return builder.add(call.word(1), builder.ctpop(lanes))


def _larger_magnitude(call: _Call) -> Any:
    peak, size = call.values[0], call.llvm("fabs", call.values[1])
    return call.builder.select(call.builder.fcmp_ordered(">", size, peak), size, peak)


def _exact_multiply_add(call: _Call) -> Any:
    """Emit a multiply-add that does not round its product.

    Without the instruction, `llvm.fma` would be a call of a slow library routine for each lane.

    Dekker (1971) finds a product's rounding error with plain operations, on factors that are split in two.
    """
    if HAS_FMA:
        return call.llvm("fma", *call.values)
    builder, (a, b, c) = call.builder, call.values

    def split(value: Any) -> tuple[Any, Any]:
        scaled = builder.fmul(value, call.splat(ir.DoubleType()(2.0**27 + 1), LANES))
        high = builder.fsub(scaled, builder.fsub(scaled, value))
        return high, builder.fsub(value, high)

    rounded = builder.fmul(a, b)
    error = builder.fneg(rounded)
    for x, y in product(split(a), split(b)):
        error = builder.fadd(error, builder.fmul(x, y))
    return builder.fadd(builder.fadd(rounded, c), error)


def _spread_integer(call: _Call) -> Any:
    return call.builder.bitcast(call.splat(call.values[0], LANES), _DOUBLES)


def _add_integers(call: _Call) -> Any:
    a, b = call.viewed(_INTEGERS)
    return call.builder.bitcast(call.builder.add(a, b), _DOUBLES)


def _add_singles(call: _Call) -> Any:
    a, b = call.viewed(_SINGLES)
    return call.builder.bitcast(call.builder.fadd(a, b), _DOUBLES)


def _load_singles(call: _Call) -> Any:
    singles = call.builder.load(call.pointer(ir.VectorType(ir.FloatType(), LANES), LANES // 2), align=8)
    return call.builder.fpext(singles, _DOUBLES)


def _add_to_limbs(call: _Call) -> None:
    """Emit `add_to_limbs`. Both factors are widened from 32 bits, which processors multiply in one step."""
    builder, int32s = call.builder, ir.VectorType(ir.IntType(32), LANES)
    first = call.pointer(_INTEGERS, 2 * LANES)
    integers = builder.bitcast(call.values[2], _INTEGERS)
    times = builder.sext(builder.fptosi(call.values[3], int32s), _INTEGERS)
    low = builder.and_(integers, call.splat(_WORD((1 << LIMB_BITS) - 1), LANES))
    high = builder.trunc(builder.lshr(integers, call.splat(_WORD(LIMB_BITS), LANES)), int32s)
    for n, limb in enumerate((low, builder.sext(high, _INTEGERS))):
        pointer = builder.gep(first, [_WORD(n)])
        builder.store(builder.add(builder.load(pointer, align=8), builder.mul(limb, times)), pointer, 8)


def _int32s_from_singles(call: _Call) -> Any:
    int32s = call.builder.fptosi(call.viewed(_SINGLES)[0], _INT32S)
    interleaved = call.shuffled(int32s, int32s, (n // 2 + n % 2 * LANES for n in range(2 * LANES)))
    return call.builder.bitcast(interleaved, _DOUBLES)


def _int32s_as_doubles(call: _Call) -> Any:
    builder = call.builder
    shifts = call.splat(builder.mul(call.word(1), _WORD(32)), LANES)
    lanes = builder.lshr(builder.bitcast(call.values[0], _INTEGERS), shifts)
    return builder.sitofp(builder.trunc(lanes, ir.VectorType(ir.IntType(32), LANES)), _DOUBLES)


def _larger_int32s(builder: Any, peak: Any, value: Any) -> Any:
    size = builder.select(
        builder.icmp_signed("<", value, _INT32S(None)), builder.sub(_INT32S(None), value), value
    )
    return builder.select(builder.icmp_signed(">", size, peak), size, peak)


def _pack(call: _Call) -> Any:
    builder, (a, b) = call.builder, call.viewed(_INT32S)
    low, high = builder.and_(a, _INT32S([0xFFFF] * 2 * LANES)), builder.shl(b, _INT32S([16] * 2 * LANES))
    return builder.bitcast(builder.or_(low, high), _DOUBLES)


def _wide_products(call: _Call, shift: int) -> Any:
    """Emit 64-bit products of the 32 bits that a left shift brings to the top of each lane."""
    builder = call.builder
    a, b = (
        builder.ashr(builder.shl(each, _INTEGERS([shift] * LANES)), _INTEGERS([32] * LANES))
        for each in call.viewed(_INTEGERS)
    )
    return builder.bitcast(builder.mul(a, b), _DOUBLES)


def _multiply_add_pairs(call: _Call, x: Any, y: Any, total: Any) -> Any:
    """Emit a multiply-add of pairs of 16-bit integers.

    LLVM knows this pattern as one instruction, or two: `vpdpwssd`, or `pmaddwd` and an addition.
    """
    builder, wide = call.builder, ir.VectorType(ir.IntType(32), 4 * LANES)
    products = builder.mul(*(builder.sext(builder.bitcast(each, _PACKED), wide) for each in (x, y)))
    even, odd = (call.shuffled(products, products, range(first, 4 * LANES, 2)) for first in (0, 1))
    return builder.add(total, builder.add(even, odd))


class _MatrixProduct:
    """Emits a matrix product.

    A block of sums stays in registers while its terms are added: few loads feed many multiply-adds.
    """

    def __init__(self, call: _Call, vector: Any) -> None:
        self.call, self.builder, self.vector = call, call.builder, vector
        self.memory, self.offsets, spans = (call.array(n) for n in range(3))
        self.spans = [self.builder.load(self.builder.gep(spans.data, [_WORD(n)])) for n in range(6)]
        self.peak = cgutils.alloca_once_value(self.builder, _INT32S(None))

    def emit(self) -> Any:
        """Emit the product.

        For a result in 32-bit integers, the emitted code returns its largest magnitude.
        """
        builder = self.builder
        for number, (height, width) in enumerate(BLOCK_SHAPES):
            with builder.if_then(builder.icmp_signed("==", self.call.values[3], _WORD(number))):
                rows = cgutils.for_range_slice(builder, *self.spans[0:2], _WORD(2 * height))
                with rows as (row, _):
                    columns = cgutils.for_range_slice(builder, *self.spans[2:4], _WORD(2 * width))
                    with columns as (column, _):
                        self._block(row, height, column, width)
        return builder.bitcast(builder.load(self.peak), _DOUBLES)

    def _multiply_add(self, *operands: Any) -> Any:
        return (
            _multiply_add_pairs(self.call, *operands)
            if self.vector == _INT32S
            else self.call.llvm("fmuladd", *operands)
        )

    def _offset(self, at: Any, step: int) -> Any:
        pointer = self.builder.gep(self.offsets.data, [self.builder.add(at, _WORD(step))])
        return self.builder.zext(self.builder.load(pointer), _WORD)

    def _entry(self, first: Any, second: Any) -> Any:
        self.call.check(self.memory, self.builder.add(first, second), LANES)
        pointer = self.builder.gep(self.builder.gep(self.memory.data, [first]), [second])
        return self.builder.bitcast(pointer, self.vector.as_pointer())

    def _block(self, row: Any, height: int, column: Any, width: int) -> None:
        builder = self.builder
        lefts = [self._offset(row, 2 * n) for n in range(height)]
        rights = [self._offset(column, 2 * n) for n in range(width)]
        before, loop, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)

        builder.position_at_end(loop)
        term = builder.phi(_WORD)
        sums = {(r, c): builder.phi(self.vector) for r in range(height) for c in range(width)}
        left_step, right_step = self._offset(term, 0), self._offset(term, 1)
        ys = [builder.load(self._entry(right, right_step), align=8) for right in rights]
        totals: dict[tuple[int, int], Any] = {}
        for r, left in enumerate(lefts):
            x = builder.load(self._entry(left, left_step), align=8)
            totals |= {(r, c): self._multiply_add(x, y, sums[r, c]) for c, y in enumerate(ys)}
        following = builder.add(term, _WORD(2))
        term.add_incoming(self.spans[4], before)
        term.add_incoming(following, builder.block)
        for place, running in sums.items():
            running.add_incoming(self.vector(None), before)
            running.add_incoming(totals[place], builder.block)
        # There is always a term. Testing for equality keeps LLVM from unrolling, which would spill sums.
        builder.cbranch(builder.icmp_signed("!=", following, self.spans[5]), loop, after)

        builder.position_at_end(after)
        column_results = [self._offset(column, 2 * n + 1) for n in range(width)]
        for r in range(height):
            row_result = self._offset(row, 2 * r + 1)
            for c, column_result in enumerate(column_results):
                builder.store(totals[r, c], self._entry(row_result, column_result), align=8)
        if self.vector == _INT32S:
            builder.store(
                reduce(partial(_larger_int32s, builder), totals.values(), builder.load(self.peak)), self.peak
            )


_EMITTERS: dict[str, tuple[Any, Callable[[_Call], Any]]] = {
    "count_bits": (types.int64, lambda call: call.builder.ctpop(call.values[0])),
    "lowest_bit": (types.int64, lambda call: call.builder.cttz(call.values[0], ir.IntType(1)(0))),
    "exchange": (
        types.int64,
        lambda call: call.builder.atomic_rmw("xchg", call.pointer(_WORD, 1), call.values[2], "acq_rel"),
    ),
    "lanes_within": (types.int64, _lanes_within),
    "append_unions": (types.int64, _append_unions),
    "store_run": (types.void, _store_run),
    "load": (_VECTOR, lambda call: call.builder.load(call.pointer(_DOUBLES, LANES), align=8)),
    "store": (types.void, lambda call: call.builder.store(call.values[2], call.pointer(_DOUBLES, LANES), 8)),
    "spread": (_VECTOR, lambda call: call.splat(call.values[0], LANES)),
    "spread_integer": (_VECTOR, _spread_integer),
    "add": (_VECTOR, lambda call: call.builder.fadd(*call.values)),
    "subtract": (_VECTOR, lambda call: call.builder.fsub(*call.values)),
    "multiply_add": (_VECTOR, lambda call: call.llvm("fmuladd", *call.values)),
    "exact_multiply_add": (_VECTOR, _exact_multiply_add),
    "larger_magnitude": (_VECTOR, _larger_magnitude),
    "add_integers": (_VECTOR, _add_integers),
    "add_to_limbs": (types.void, _add_to_limbs),
    "multiply_matrices": (types.void, lambda call: _MatrixProduct(call, _DOUBLES).emit()),
    "multiply_single_matrices": (types.void, lambda call: _MatrixProduct(call, _SINGLES).emit()),
    "multiply_int16_matrices": (_VECTOR, lambda call: _MatrixProduct(call, _INT32S).emit()),
    "int32s_from_singles": (_VECTOR, _int32s_from_singles),
    "int32s_as_doubles": (_VECTOR, _int32s_as_doubles),
    "add_int32s": (
        _VECTOR,
        lambda call: call.builder.bitcast(call.builder.add(*call.viewed(_INT32S)), _DOUBLES),
    ),
    "larger_int32s": (
        _VECTOR,
        lambda call: call.builder.bitcast(_larger_int32s(call.builder, *call.viewed(_INT32S)), _DOUBLES),
    ),
    "pack": (_VECTOR, _pack),
    "even_products": (_VECTOR, lambda call: _wide_products(call, 32)),
    "odd_products": (_VECTOR, lambda call: _wide_products(call, 0)),
    "add_singles": (_VECTOR, _add_singles),
    "load_singles": (_VECTOR, _load_singles),
}


def register(operation: Callable[..., Any]) -> None:
    """Make jitted code use the emitter wherever it calls the operation."""
    result, emit = _EMITTERS[operation.__name__]

    def typer(a: Any, b: Any = None, c: Any = None, d: Any = None, e: Any = None, f: Any = None) -> Any:
        return result

    def lower(*given: Any) -> Any:
        value = emit(_Call(*given))
        return None if result == types.void else value

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, types.VarArg(types.Any))(lower)
