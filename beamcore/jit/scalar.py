"""Bit counts that are one instruction on the host, and a hint for laying out branches."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic
def count_ones(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


@intrinsic
def trailing_zeros(_: Any, value: Any) -> Any:
    """The number of the lowest bit that is set, or 64."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), emit


def _expect(builder: Any, condition: Any, usual: bool) -> Any:
    bit = ir.IntType(1)
    hint = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
    return builder.call(hint, [condition, bit(int(usual))])


@intrinsic
def likely(_: Any, condition: Any) -> Any:
    """The condition, which nearly always holds: the other case is kept out of the hot code."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _expect(builder, values[0], True)

    return types.boolean(types.boolean), emit


@intrinsic
def unlikely(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _expect(builder, values[0], False)

    return types.boolean(types.boolean), emit
