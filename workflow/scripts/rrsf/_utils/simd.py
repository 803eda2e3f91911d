"""Short SIMD vectors for kernels.

Numba vectorises only the simplest loops. A `Lanes` value is an LLVM vector that a kernel adds,
compares and selects like a number; a scalar operand is broadcast to every lane. LLVM maps it
to the registers that the CPU has, and the results are the same on all of them.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from rrsf._utils.jit import inlined, kernel

TypedIntrinsic = tuple[Any, Callable[..., Any]] | None
CACHE_LINE = 64
DOUBLE_LANES = 8
"""The float64 lanes of a cache line."""
REGISTER_LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8
"""32-bit lanes in this CPU's widest register, and at least 8. It must not change any result."""


@kernel
def allocate_aligned(n_rows: int, n_columns: int, dtype: Any) -> np.ndarray:
    """Allocate zeros of shape (n_rows, n_columns), aligned to a cache line.

    Loading or storing a vector that spans two cache lines costs twice as much.
    """
    memory = np.zeros(n_rows * n_columns + CACHE_LINE, dtype)
    offset = (CACHE_LINE - np.int64(memory.ctypes.data) % CACHE_LINE) // memory.itemsize
    return memory[offset : offset + n_rows * n_columns].reshape(n_rows, n_columns)


class Lanes(types.Type):
    def __init__(self, dtype: types.Type, count: int) -> None:
        self.dtype = dtype
        self.count = count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _emit_broadcast(
    context: Any, builder: Any, value: Any, numba_type: types.Type, lanes: Lanes
) -> Any:
    """Return `value` if it is a vector; otherwise broadcast it to every lane."""
    if isinstance(numba_type, Lanes):
        return value
    number = context.cast(builder, value, numba_type, lanes.dtype)
    index = ir.IntType(32)
    undefined = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    first = builder.insert_element(undefined, number, index(0))
    return builder.shuffle_vector(first, undefined, ir.VectorType(index, lanes.count)(None))


def _build_elementwise(
    numba_types: tuple[Any, ...], emit_instructions: Callable[..., Any], returns_mask: bool = False
) -> TypedIntrinsic:
    lanes = next(
        (numba_type for numba_type in reversed(numba_types) if isinstance(numba_type, Lanes)), None
    )
    if lanes is None:
        return None

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit_instructions(
            builder, *(_emit_broadcast(context, builder, *pair, lanes) for pair in pairs)
        )

    return (Lanes(types.boolean, lanes.count) if returns_mask else lanes)(
        *numba_types
    ), generate_code


def _emit_llvm_call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    vector = vectors[0].type
    function = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(result, [vector] * len(vectors)),
        f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}",
    )
    return builder.call(function, vectors)


def _define_operator(
    operation: Callable[..., Any], emit_instructions: Callable[..., Any], returns_mask: bool = False
) -> None:
    @intrinsic
    def apply_operator(_: Any, left: Any, right: Any) -> TypedIntrinsic:
        return _build_elementwise((left, right), emit_instructions, returns_mask)

    @overload(operation, jit_options={"forceinline": True})
    def select_overload(left, right):  # type: ignore[no-untyped-def]  # must match the lambda
        if isinstance(left, Lanes) or isinstance(right, Lanes):
            return lambda left, right: apply_operator(left, right)


def _dispatch_on_dtype(
    on_floats: Callable[..., Any], on_integers: Callable[..., Any]
) -> Callable[..., Any]:
    def emit_instructions(builder: Any, left: Any, right: Any) -> Any:
        is_integer = isinstance(left.type.element, ir.IntType)
        return (on_integers if is_integer else on_floats)(builder, left, right)

    return emit_instructions


def _make_comparison(relation: str) -> Callable[..., Any]:
    return _dispatch_on_dtype(
        lambda builder, *pair: builder.fcmp_ordered(relation, *pair),
        lambda builder, *pair: builder.icmp_signed(relation, *pair),
    )


def _make_selection(relation: str) -> Callable[..., Any]:
    return lambda builder, *pair: builder.select(_make_comparison(relation)(builder, *pair), *pair)


def minimum(left: Any, right: Any) -> Any:
    """Compute the lane-wise minimum. Only kernels can call it."""


def maximum(left: Any, right: Any) -> Any:
    """Compute the lane-wise maximum. Only kernels can call it."""


for _operation in (operator.add, operator.iadd):
    _define_operator(_operation, _dispatch_on_dtype(ir.IRBuilder.fadd, ir.IRBuilder.add))
for _operation in (operator.sub, operator.isub):
    _define_operator(_operation, _dispatch_on_dtype(ir.IRBuilder.fsub, ir.IRBuilder.sub))
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)
_define_operator(operator.and_, ir.IRBuilder.and_)
_define_operator(operator.or_, ir.IRBuilder.or_)
_define_operator(operator.xor, ir.IRBuilder.xor)
_define_operator(operator.lshift, ir.IRBuilder.shl)
_define_operator(operator.rshift, ir.IRBuilder.ashr)
_define_operator(operator.eq, _make_comparison("=="), returns_mask=True)
_define_operator(operator.lt, _make_comparison("<"), returns_mask=True)
_define_operator(operator.le, _make_comparison("<="), returns_mask=True)
_define_operator(operator.gt, _make_comparison(">"), returns_mask=True)
_define_operator(operator.ge, _make_comparison(">="), returns_mask=True)
_define_operator(minimum, _make_selection("<"))
_define_operator(maximum, _make_selection(">"))


@intrinsic
def minimum_nonnegative(_: Any, left: Any, right: Any) -> TypedIntrinsic:
    """The minimum of nonnegative float32 lanes, which order as their bits do.

    Comparing them as integers leaves the CPU's floating-point units free.
    """

    def emit_instructions(builder: Any, *vectors: Any) -> Any:
        integers = ir.VectorType(ir.IntType(32), left.count)
        pair = (builder.bitcast(vector, integers) for vector in vectors)
        return builder.bitcast(_make_selection("<")(builder, *pair), vectors[0].type)

    return _build_elementwise((left, right), emit_instructions)


@intrinsic
def where(_: Any, mask: Any, if_true: Any, if_false: Any) -> TypedIntrinsic:
    """Select `if_true` in the lanes of `mask`, else `if_false`. At least one is a vector."""
    return _build_elementwise((mask, if_true, if_false), ir.IRBuilder.select)


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> TypedIntrinsic:
    """`left * right + addend`, rounded once."""

    def emit_instructions(builder: Any, *vectors: Any) -> Any:
        return _emit_llvm_call(builder, "fma", vectors[0].type, *vectors)

    return _build_elementwise((left, right, addend), emit_instructions)


@intrinsic
def reinterpret_lanes(_: Any, lanes: Any, dtype: Any) -> TypedIntrinsic:
    """The bits of `lanes` as numbers of `dtype`, which has the same size."""
    result = Lanes(dtype.instance_type, lanes.count)

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(lanes, dtype), generate_code


@intrinsic
def reduce_max(_: Any, lanes: Any) -> TypedIntrinsic:
    """The largest lane. No lane may be NaN."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = _emit_llvm_call(builder, "vector.reduce.fmax", values[0].type.element, *values)
        result.fastmath.add("nnan")
        return result

    return lanes.dtype(lanes), generate_code


@intrinsic
def reduce_sum(_: Any, lanes: Any) -> TypedIntrinsic:
    """The sum of integer lanes."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _emit_llvm_call(builder, "vector.reduce.add", values[0].type.element, *values)

    return lanes.dtype(lanes), generate_code


@intrinsic
def find_first(_: Any, mask: Any) -> TypedIntrinsic:
    """The position of the first true lane, or the number of lanes if there is none."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(mask.count))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), ir.IntType(64))

    return types.int64(mask), generate_code


@intrinsic
def count_set_bits(_: Any, word: Any) -> TypedIntrinsic:
    """How many bits of a 64-bit word are 1."""
    return types.int64(word), lambda _, builder, __, values: builder.ctpop(values[0])


def _emit_address(context: Any, builder: Any, numba_type: Any, values: Any, lanes: Lanes) -> Any:
    array, start = values[:2]
    data = context.make_array(numba_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), context.get_value_type(lanes).as_pointer())


@intrinsic(prefer_literal=True)
def load_vector(_: Any, array: Any, start: Any, count: Any) -> TypedIntrinsic:
    """`array[start:start + count]` as a vector. The array is contiguous, `count` a constant."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    lanes = Lanes(array.dtype, count.literal_value)

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_emit_address(context, builder, array, values, lanes), align=1)

    return lanes(array, types.intp, count), generate_code


@intrinsic
def store_vector(_: Any, array: Any, start: Any, lanes: Any) -> TypedIntrinsic:
    """Write a vector to a contiguous array of its type."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _emit_address(context, builder, array, values, lanes), align=1)
        return context.get_dummy_value()

    return types.none(array, types.intp, lanes), generate_code


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> TypedIntrinsic:
    """Start loading the cache line of `array[index]`. The array is contiguous."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _emit_address(context, builder, array, values, Lanes(array.dtype, 1))
        # The flags select a read, into all cache levels, of data.
        arguments = [address, *map(ir.IntType(32), (0, 3, 1))]
        function_type = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, arguments)
        return context.get_dummy_value()

    return types.none(array, types.intp), generate_code


@intrinsic
def get_lane_indices(_: Any, like: Any) -> TypedIntrinsic:
    """0, 1, 2, ... in a vector of the type of `like`."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return values[0].type(list(range(like.count)))

    return like(like), generate_code


@intrinsic(prefer_literal=True)
def broadcast_scalar(_: Any, number: Any, count: Any) -> TypedIntrinsic:
    """A vector of the number's type, with the number in each of `count` lanes."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    lanes = Lanes(number, count.literal_value)

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _emit_broadcast(context, builder, values[0], number, lanes)

    return lanes(number, count), generate_code


def _emit_shuffle(builder: Any, left: Any, right: Any, indices: Sequence[int]) -> Any:
    """Pick the lanes `indices` of the concatenation of `left` and `right`."""
    mask = ir.VectorType(ir.IntType(32), len(indices))(list(indices))
    return builder.shuffle_vector(left, right, mask)


@intrinsic(prefer_literal=True)
def load_quads(_: Any, array: Any, starts: Any, count: Any) -> TypedIntrinsic:
    """Load a vector of `count` lanes, a constant, as four elements from each of the first `starts`.

    The array is contiguous, and `starts` is a tuple of indices.
    """
    if not isinstance(count, types.IntegerLiteral):
        return None
    lanes = Lanes(array.dtype, count.literal_value)

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        quad = Lanes(array.dtype, 4)
        parts = [
            builder.load(_emit_address(context, builder, array, (values[0], start), quad), align=1)
            for start in cgutils.unpack_tuple(builder, values[1])[: lanes.count // 4]
        ]
        while len(parts) > 1:
            indices = range(2 * parts[0].type.count)
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [_emit_shuffle(builder, low, high, indices) for low, high in pairs]
        return parts[0]

    return lanes(array, types.UniTuple(types.intp, len(starts)), count), generate_code


@intrinsic
def transpose_quads(_: Any, a: Any, b: Any, c: Any, d: Any) -> TypedIntrinsic:
    """Transpose the 4 x 4 matrix that each aligned run of four lanes forms across the vectors."""
    result = types.UniTuple(a, 4)

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def deinterleave(left: Any, right: Any) -> list[Any]:
            quads = range(0, a.count, 4)
            evens = [quad + lane for quad in quads for lane in (0, 2, a.count, a.count + 2)]
            odds = [lane + 1 for lane in evens]
            return [_emit_shuffle(builder, left, right, indices) for indices in (evens, odds)]

        low = deinterleave(*values[:2])
        high = deinterleave(*values[2:])
        first, third = deinterleave(low[0], high[0])
        second, fourth = deinterleave(low[1], high[1])
        return context.make_tuple(builder, result, [first, second, third, fourth])

    return result(a, b, c, d), generate_code


@intrinsic
def select_unpredictable(_: Any, condition: Any, if_true: Any, if_false: Any) -> TypedIntrinsic:
    """Select one of two integers without branching, for an unpredictable `condition`."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = builder.select(*values)
        result.set_metadata("unpredictable", builder.module.add_metadata([]))
        return result

    return types.int64(types.boolean, types.int64, types.int64), generate_code


@inlined
def clear_doubles(values: np.ndarray) -> None:
    """Zero a contiguous array whose size is a multiple of `DOUBLE_LANES`."""
    for start in range(0, values.size, DOUBLE_LANES):
        store_vector(values, start, broadcast_scalar(0.0, DOUBLE_LANES))
