"""Short vectors for kernels: a Numba type whose operators act on every lane at once.

They are LLVM's portable vectors, so they become AVX, SSE or NEON as the computer allows. Unlike a
vectorised loop, they need no scalar remainder, which is what makes short spans cheap. An integer
operand is broadcast to every lane, and lanes wrap at their own width. Memory access
is checked under NUMBA_BOUNDSCHECK=1, as indexing is.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

_I32 = ir.IntType(32)
_I64 = ir.IntType(64)


class Vector(types.Type):
    """`count` integers, or `count` booleans: a mask."""

    def __init__(self, lane: Any, count: int) -> None:
        self.lane = lane
        self.count = count
        super().__init__(f"Vector({lane}x{count})")


def _llvm(vector: Vector) -> Any:
    bits = 1 if vector.lane == types.boolean else vector.lane.bitwidth
    return ir.VectorType(ir.IntType(bits), vector.count)


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, _llvm(vector))


def _broadcast(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    blank = ir.Constant(_llvm(vector), None)
    first = builder.insert_element(blank, context.cast(builder, value, given, vector.lane), _I32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_I32, vector.count)(None))


def _vector_type(*operands: Any) -> Any:
    """The one vector type among operands, if the rest are integers."""
    vectors = {kind for kind in operands if not isinstance(kind, types.Integer | types.Boolean)}
    vector = vectors.pop() if len(vectors) == 1 else None
    return vector if isinstance(vector, Vector) else None


def _define(functions: list[Any], emit: Callable[..., Any], *, compares: bool = False) -> None:
    class Typing(AbstractTemplate):
        def generic(self, operands: Any, _: Any) -> Any:
            if len(operands) != 2 or not (vector := _vector_type(*operands)):
                return None
            return (Vector(types.boolean, vector.count) if compares else vector)(*operands)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_type(*signature.args)
        pairs = zip(values, signature.args, strict=True)
        a, b = (_broadcast(context, builder, *pair, vector) for pair in pairs)
        return emit(builder, a, b, getattr(vector.lane, "signed", False))

    for function in functions:
        infer_global(function)(type("Typing", (Typing,), {"key": function}))
        lower_builtin(function, Vector, Vector)(lower)
        for scalar in (types.Integer, types.Boolean):
            lower_builtin(function, Vector, scalar)(lower)
            lower_builtin(function, scalar, Vector)(lower)


def _instruction(unsigned: str, signed: str = "") -> Callable[..., Any]:
    return lambda builder, a, b, sign: getattr(builder, (sign and signed) or unsigned)(a, b)


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b, sign: (builder.icmp_signed if sign else builder.icmp_unsigned)(
        symbol, a, b
    )


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b, sign: builder.select(
        _comparison(symbol)(builder, a, b, sign), a, b
    )


def minimum(a: Any, b: Any) -> Any:
    """The lesser of each pair of lanes."""
    raise TypeError("only kernels have vectors")


def maximum(a: Any, b: Any) -> Any:
    """The greater of each pair of lanes."""
    raise TypeError("only kernels have vectors")


_define([operator.add, operator.iadd], _instruction("add"))
_define([operator.sub, operator.isub], _instruction("sub"))
_define([operator.mul], _instruction("mul"))
_define([operator.and_, operator.iand], _instruction("and_"))
_define([operator.or_, operator.ior], _instruction("or_"))
_define([operator.xor], _instruction("xor"))
_define([operator.lshift], _instruction("shl"))
_define([operator.rshift], _instruction("lshr", "ashr"))
_define([operator.eq], _comparison("=="), compares=True)
_define([operator.ne], _comparison("!="), compares=True)
_define([operator.lt], _comparison("<"), compares=True)
_define([operator.ge], _comparison(">="), compares=True)
_define([minimum], _choice("<"))
_define([maximum], _choice(">"))


@intrinsic(prefer_literal=True)
def ramp(_: Any, lane: Any, count: Any) -> Any:
    """The vector 0, 1, 2... of a NumPy type."""
    vector = Vector(lane.dtype, count.literal_value)
    return vector(lane, count), lambda *_: _llvm(vector)(list(range(vector.count)))


@intrinsic(prefer_literal=True)
def splat(_: Any, value: Any, lane: Any, count: Any) -> Any:
    """A vector of a NumPy type with one value in every lane."""
    vector = Vector(lane.dtype, count.literal_value)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _broadcast(context, builder, values[0], value, vector)

    return vector(value, lane, count), lower


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes of `mask`, `other` in the rest. One of the two may be an integer."""
    vector = _vector_type(chosen, other)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = (_broadcast(context, builder, values[n], signature.args[n], vector) for n in (1, 2))
        return builder.select(values[0], a, b)

    return vector(mask, chosen, other), lower


@intrinsic
def convert(_: Any, vector: Any, lane: Any) -> Any:
    """Each lane as another NumPy type: truncated or zero-extended."""
    result = Vector(lane.dtype, vector.count)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        resize = builder.zext if lane.dtype.bitwidth > vector.lane.bitwidth else builder.trunc
        same = lane.dtype.bitwidth == vector.lane.bitwidth
        return values[0] if same else resize(values[0], _llvm(result))

    return result(vector, lane), lower


@intrinsic
def recast(_: Any, vector: Any, lane: Any) -> Any:
    """The same bytes as lanes of another NumPy type."""
    result = Vector(lane.dtype, vector.count * vector.lane.bitwidth // lane.dtype.bitwidth)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], _llvm(result))

    return result(vector, lane), lower


def _shuffled(vector: Vector, number: Any, order: list[int]) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.shuffle_vector(values[0], values[0], ir.VectorType(_I32, len(order))(order))

    return Vector(vector.lane, len(order))(vector, number), lower


@intrinsic(prefer_literal=True)
def repeat(_: Any, vector: Any, times: Any) -> Any:
    """Each lane repeated `times` times."""
    count = times.literal_value
    return _shuffled(vector, times, [n // count for n in range(vector.count * count)])


@intrinsic(prefer_literal=True)
def reverse(_: Any, vector: Any, group: Any) -> Any:
    """The lanes in reverse order within each group, whose size is a power of two."""
    return _shuffled(vector, group, [n ^ (group.literal_value - 1) for n in range(vector.count)])


@intrinsic
def join(_: Any, first: Any, second: Any) -> Any:
    """The lanes of one vector, and then those of another of its type."""
    result = Vector(first.lane, 2 * first.count)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        order = ir.VectorType(_I32, result.count)(list(range(result.count)))
        return builder.shuffle_vector(*values, order)

    return result(first, first), lower


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    """Whether a mask has a lane set."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = ir.IntType(mask.count)
        return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))

    return types.boolean(mask), lower


@intrinsic
def lane_bits(_: Any, mask: Any) -> Any:
    """A mask of up to 64 lanes as an integer, with the first lane lowest."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.count)), _I64)

    return types.int64(mask), lower


def _pointer(context: Any, builder: Any, kinds: Any, values: Any, count: int) -> Any:
    """The address of `count` items, given arguments that begin (array, index)."""
    array = context.make_array(kinds[0])(context, builder, values[0])
    index = context.cast(builder, values[1], kinds[1], types.int64)
    if context.enable_boundscheck:
        _check_bounds(context, builder, index, count, array.nitems)
    return builder.gep(array.data, [index])


def _check_bounds(context: Any, builder: Any, index: Any, count: int, size: Any) -> None:
    last = builder.sub(size, _I64(count))
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", index, last)):
        context.call_conv.return_user_exc(builder, IndexError, ("a vector is out of bounds",))


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, count: Any) -> Any:
    """`array.flat[index : index + count]` as a vector."""
    vector = Vector(array.dtype, count.literal_value)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _pointer(context, builder, signature.args, values, vector.count)
        return builder.load(builder.bitcast(pointer, _llvm(vector).as_pointer()), align=1)

    return vector(array, index, count), lower


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Put a vector into an array of its lanes' type, from `index` on."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _pointer(context, builder, signature.args, values, vector.count)
        builder.store(values[2], builder.bitcast(pointer, _llvm(vector).as_pointer()), align=1)
        return context.get_dummy_value()

    return (types.none(array, index, vector), lower) if vector.lane == array.dtype else None


@intrinsic
def load_as(_: Any, array: Any, index: Any, kind: Any) -> Any:
    """One integer of a NumPy type at least as wide as an array's, from `array.flat[index]` on."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        items = kind.dtype.bitwidth // array.dtype.bitwidth
        pointer = _pointer(context, builder, signature.args, values, items)
        wide = builder.bitcast(pointer, ir.IntType(kind.dtype.bitwidth).as_pointer())
        return context.cast(builder, builder.load(wide, align=1), kind.dtype, types.int64)

    return types.int64(array, index, kind), lower


@intrinsic
def store_as(_: Any, array: Any, index: Any, kind: Any, value: Any) -> Any:
    """Put an integer's low bytes into an array, as one item of a NumPy type at least as wide."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        items = kind.dtype.bitwidth // array.dtype.bitwidth
        pointer = _pointer(context, builder, signature.args, values, items)
        wide = builder.bitcast(pointer, ir.IntType(kind.dtype.bitwidth).as_pointer())
        builder.store(context.cast(builder, values[3], value, kind.dtype), wide, align=1)
        return context.get_dummy_value()

    return types.none(array, index, kind, value), lower


def _lower_gather(context: Any, builder: Any, signature: Any, values: Any, indices: Any) -> Any:
    """Lower a call that begins (array, base), given the address of its uint16 indices.

    These are plain loads, which on many processors beat the gather instruction. The empty assembly
    statement keeps LLVM from taking the indices out of a vector register instead, which is slow.
    """
    array, vector = signature.args[0], signature.return_type
    source = context.make_array(array)(context, builder, values[0])
    base = context.cast(builder, values[1], signature.args[1], types.int64)
    origin, result = builder.gep(source.data, [base]), _llvm(vector)(None)
    row = builder.bitcast(indices, ir.IntType(16).as_pointer())
    builder.asm(ir.FunctionType(ir.VoidType(), [row.type]), "", "r,~{memory}", [row], True)
    for n in range(vector.count):
        index = builder.zext(builder.load(builder.gep(row, [_I32(n)])), _I64)
        if context.enable_boundscheck:
            items = vector.lane.bitwidth // array.dtype.bitwidth
            _check_bounds(context, builder, builder.add(base, index), items, source.nitems)
        item = builder.bitcast(builder.gep(origin, [index]), result.type.element.as_pointer())
        result = builder.insert_element(result, builder.load(item, align=1), _I32(n))
    return result


@intrinsic
def gather(_: Any, array: Any, base: Any, indices: Any) -> Any:
    """The 16 bits that start at `base` plus each of a vector of uint16s."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        spill = cgutils.alloca_once(builder, _llvm(indices))
        builder.store(values[2], spill)
        return _lower_gather(context, builder, signature, values, spill)

    return (indices(array, base, indices), lower) if indices.lane == types.uint16 else None


@intrinsic(prefer_literal=True)
def look_up(_: Any, array: Any, base: Any, row: Any, at: Any, lane: Any, count: Any) -> Any:
    """The integers of a NumPy type that start at `base` plus each of `row[at : at + count]`.

    It is about twice as quick as `gather`, if an earlier loop stored those uint16s.
    """
    vector = Vector(lane.dtype, count.literal_value)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        indices = _pointer(context, builder, signature.args[2:], values[2:], vector.count)
        return _lower_gather(context, builder, signature, values, indices)

    return (vector(array, base, row, at, lane, count), lower) if row.dtype == types.uint16 else None
