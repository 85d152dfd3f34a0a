"""Arrays and kernels reached by their address, so that one record can lead to everything else.

Python must keep alive whatever an address points to. Indexing is checked under NUMBA_BOUNDSCHECK=1.
"""

from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def entry_address(function: Any, *examples: object) -> int:
    """The address of an entry's machine code for arguments typed like `examples`, for `call_at`."""
    arguments = tuple(map(numba.typeof, examples))
    function.compile(arguments)
    result = function.overloads[arguments]
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


@intrinsic
def call_at(_: Any, address: Any, arguments: Any) -> Any:
    """Call an entry that returns nothing, with a tuple typed as `entry_address` was told."""
    kinds = tuple(map(types.unliteral, arguments))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(types.none, kinds)
        function = builder.inttoptr(values[0], kind.as_pointer())
        passed = [builder.extract_value(values[1], n) for n in range(len(kinds))]
        status, _ = convention.call_function(builder, function, types.none, kinds, passed)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, arguments), lower


def _array(context: Any, builder: Any, kind: Any, address: Any, sizes: list[Any]) -> Any:
    array = context.make_array(kind)(context, builder)
    item = context.get_constant(types.intp, context.get_abi_sizeof(array.data.type.pointee))
    strides = [item]
    for size in sizes[:0:-1]:
        strides.insert(0, builder.mul(strides[0], size))
    data = builder.inttoptr(address, array.data.type)
    context.populate_array(
        array, data=data, shape=sizes, strides=strides, itemsize=item, meminfo=None
    )
    return array._getvalue()


@intrinsic
def array_at(_: Any, address: Any, shape: Any, kind: Any) -> Any:
    """The C-ordered array of a NumPy type at an address. `shape` is a tuple."""
    result = types.Array(kind.dtype, len(shape), "C")

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sizes = [builder.extract_value(values[1], n) for n in range(result.ndim)]
        return _array(context, builder, result, values[0], sizes)

    return result(types.int64, types.UniTuple(types.int64, result.ndim), kind), lower


@intrinsic
def address_of(_: Any, array: Any) -> Any:
    """The address of an array's first item."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.ptrtoint(data, context.get_value_type(types.int64))

    return types.int64(array), lower


@intrinsic
def record_array_at(_: Any, address: Any, dtype: Any) -> Any:
    """The array of one record at an address. `dtype` is a structured NumPy dtype."""
    result = types.Array(dtype.dtype, 1, "C")

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _array(context, builder, result, values[0], [context.get_constant(types.intp, 1)])

    return result(types.int64, dtype), lower
