"""Look-ups in a table that fits in vector registers, which beat a load for each lane.

LLVM has no portable form of these, so they are x86's own. A kernel tests the flags below, and has
another way for other processors. Numba caches code by the same features.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic

from beamcore.jit.simd import Vector

_GIVEN = config.CPU_FEATURES
_FEATURES = (codegen.get_host_cpu_features() if _GIVEN is None else _GIVEN).split(",")

CAN_SHUFFLE_BYTES = "+avx2" in _FEATURES
CAN_SHUFFLE_HALFWORDS = "+avx512bw" in _FEATURES
REGISTER_HALFWORDS = 32 if CAN_SHUFFLE_HALFWORDS else 16  # the lanes that are worth having
TABLE_SIZE = 64
BYTE_INDICES = 16


def _call(builder: Any, name: str, *operands: Any) -> Any:
    kind = ir.FunctionType(operands[0].type, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _lanes(builder: Any, vector: Any, start: int, count: int) -> Any:
    """`count` lanes from `start` on, going round again at the vector's end."""
    order = [(start + n) % vector.type.count for n in range(count)]
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), count)(order))


def _shuffle_quarters(builder: Any, table: Any, indices: Any) -> Any:
    """AVX2 looks in 16 bytes in each half of a register, and gives 0 for an index over 127."""
    twice, found = _lanes(builder, indices, 0, 32), []
    for start in (0, 32):
        within = builder.xor(twice, twice.type([start] * 16 + [start + 16] * 16))
        chosen = builder.add(within, twice.type([128 - 16] * 32))
        half = _lanes(builder, table, start, 32)
        found.append(_call(builder, "llvm.x86.avx2.pshuf.b", half, chosen))
    both = builder.or_(*found)
    return builder.or_(_lanes(builder, both, 0, 16), _lanes(builder, both, 16, 16))


@intrinsic
def shuffle_bytes(_: Any, table: Any, indices: Any) -> Any:
    """`table[indices]`, for TABLE_SIZE bytes and BYTE_INDICES indices within them."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if "+avx512vbmi" not in _FEATURES:
            return _shuffle_quarters(builder, *values)
        wide = _lanes(builder, values[1], 0, TABLE_SIZE)
        found = _call(builder, "llvm.x86.avx512.permvar.qi.512", values[0], wide)
        return _lanes(builder, found, 0, BYTE_INDICES)

    result = Vector(types.uint8, BYTE_INDICES)
    return result(Vector(types.uint8, TABLE_SIZE), result), lower


@intrinsic
def shuffle_halfwords(_: Any, table: Any, indices: Any) -> Any:
    """`table[indices % TABLE_SIZE]`, for TABLE_SIZE uint16s and a register of indices."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        low, high = (_lanes(builder, values[0], start, 32) for start in (0, 32))
        return _call(builder, "llvm.x86.avx512.vpermi2var.hi.512", low, values[1], high)

    result = Vector(types.uint16, REGISTER_HALFWORDS)
    return result(Vector(types.uint16, TABLE_SIZE), result), lower
