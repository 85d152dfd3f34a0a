"""Bit counts that are one instruction on the host."""

from typing import Any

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
