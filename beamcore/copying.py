"""Freezes a graph of objects, so that any number of independent copies can be made of it later.

It is a pickle that never leaves the process. So it can hold what an ordinary one cannot (closures,
and views that share an array's memory), and can refer to what never changes instead of copying it.
Classes need no code for it, with these exceptions:

- An object that stores an array's address has a `relink` method, which is called on each copy.
  It may also have `attributes_to_copy`, to leave out a large buffer that `relink` makes again.
- `id()` is a safe key only for a shared object, such as a read-only array.
- A generator cannot be copied. Freezing a graph that holds one raises `CannotCopyError`.
"""

import functools
import io
import pickle
import sys
import weakref
from pathlib import PurePath
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MethodType,
    ModuleType,
)
from typing import Any, Generic, TypeVar

import numpy as np

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")
Reduction = Any  # what `__reduce__` returns

_PACKAGES = ("beamcore", "gbasim", "cpcsim", "scenarios")
_ALWAYS_SHARED = (type, ModuleType, CodeType, PurePath, BaseException, np.dtype)
_CACHE_LINE = 64
_COMPRESSION_LEVEL = 1
_POINTER_BYTES = 8


class CannotCopyError(Exception):
    """Something in the graph cannot be copied, at least for now."""


class Frozen(Generic[T]):
    """`value` as it is now. Copies share the instances of the `shared` classes with it."""

    def __init__(self, value: T, shared: tuple[type, ...] = ()) -> None:
        file = io.BytesIO()
        pickler = _Pickler(file, shared)
        try:
            pickler.dump(value)
        except (TypeError, pickle.PicklingError, RecursionError) as error:
            raise CannotCopyError(str(error)) from error
        pickler.dump(pickler.to_relink)
        self._data = zstd.compress(file.getbuffer(), _COMPRESSION_LEVEL)
        self._shared = pickler.shared

    @property
    def size(self) -> int:
        """The bytes that it takes, without what is shared."""
        return len(self._data) + _POINTER_BYTES * len(self._shared)

    def copy(self) -> T:
        unpickler = _Unpickler(zstd.decompress(self._data), self._shared)
        value = unpickler.load()
        for each in unpickler.load():
            each.relink()
        return value


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, shared: tuple[type, ...]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared_types = _ALWAYS_SHARED + shared
        self._constants = _constants(len(sys.modules))
        self.shared: list[object] = []
        self.to_relink: list[object] = []

    def reducer_override(self, value: Any) -> Reduction:
        """Pickle calls this once for each object, except plain numbers, strings and containers."""
        if value is _shared:
            return NotImplemented
        if id(value) in self._constants or isinstance(value, self._shared_types):
            return self._share(value)
        kind = type(value)
        if kind in _REDUCERS:
            return _REDUCERS[kind](value) or self._share(value)
        if hasattr(kind, "relink"):
            self.to_relink.append(value)
            attributes = getattr(kind, "attributes_to_copy", vars)(value)
            return _new, (kind,), attributes, None, None, _set_attributes
        return NotImplemented

    def _share(self, value: object) -> Reduction:
        self.shared.append(value)
        return _shared, (len(self.shared) - 1,)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: list[object]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        """Every other class and function is itself shared, so only `_shared` is found by name."""
        return self._shared.__getitem__


def _shared(index: int) -> object:
    """Stands in a pickle for the look-up of a shared object."""
    raise NotImplementedError


@functools.lru_cache(1)
def _constants(modules_loaded: int) -> dict[int, object]:
    """The globals of our modules, by id. They are shared, as code may compare them with `is`."""
    ours = [module for name, module in list(sys.modules.items()) if name.startswith(_PACKAGES)]
    return {id(value): value for module in ours for value in vars(module).values()}


def _new(kind: type) -> object:
    return object.__new__(kind)


def _set_attributes(value: object, attributes: dict[str, object]) -> None:
    for name, attribute in attributes.items():
        setattr(value, name, attribute)


# Functions. Each `_reduce` function gives None for an object that is to be shared.


def _reduce_function(function: FunctionType) -> Reduction:
    if "<locals>" not in function.__qualname__:
        return None
    module = sys.modules.get(function.__globals__.get("__name__", ""))
    if module is None or vars(module) is not function.__globals__:
        raise TypeError(f"cannot copy {function.__qualname__}, which is of no imported module")
    arguments = function.__code__, module, function.__closure__
    if not (function.__defaults__ or function.__kwdefaults__ or vars(function)):
        return _new_function, arguments
    defaults = {"__defaults__": function.__defaults__, "__kwdefaults__": function.__kwdefaults__}
    return _new_function, arguments, defaults | vars(function), None, None, _set_attributes


def _new_function(code: CodeType, module: ModuleType, cells: tuple[CellType, ...]) -> FunctionType:
    return FunctionType(code, vars(module), closure=cells)


def _reduce_cell(cell: CellType) -> Reduction:
    try:
        return CellType, (), (cell.cell_contents,), None, None, _fill_cell
    except ValueError:  # its variable has no value yet
        return CellType, ()


def _fill_cell(cell: CellType, contents: tuple[object]) -> None:
    (cell.cell_contents,) = contents


def _reduce_builtin(function: BuiltinFunctionType) -> Reduction:
    """A method such as `items.append` follows its object. A kernel's code is shared."""
    owner, name = function.__self__, function.__name__
    if isinstance(owner, ModuleType) or not hasattr(owner, name):
        return None
    return getattr, (owner, name)


# Arrays


class _Block(bytearray):
    """The memory of one copied array."""


def _owner(array: np.ndarray) -> np.ndarray:
    """The array whose memory this one is a view of, or else itself."""
    base: Any = array.base
    while isinstance(base, np.ndarray | np.void | memoryview):
        if isinstance(base, np.ndarray):
            array = base
        base = base.obj if isinstance(base, memoryview) else base.base
    if array.flags.writeable and not isinstance(base, _Block | None):
        raise TypeError(f"cannot copy a view of a {type(base).__name__}")
    return array


def _reduce_array(array: np.ndarray) -> Reduction:
    owner = _owner(array)
    if not owner.flags.writeable:
        return None
    if array.dtype.hasobject:
        raise TypeError("cannot copy an array of objects")
    layout = array.shape, array.dtype, array.strides
    if array is owner:
        memory = pickle.PickleBuffer(array.ravel("K").view(np.uint8).data.toreadonly())
        return _new_array, (memory, array.ctypes.data % _CACHE_LINE, *layout)
    offset = array.ctypes.data - owner.ctypes.data if array.size else 0
    return _new_view, (owner, offset, array.flags.writeable, *layout)


def _new_array(data: bytes, misalignment: int, shape: Any, dtype: Any, strides: Any) -> np.ndarray:
    """It lies across cache lines as the original did, which the kernels' speed depends on."""
    block = _Block(len(data) + _CACHE_LINE)
    start = (misalignment - np.frombuffer(block, np.uint8).ctypes.data) % _CACHE_LINE
    memoryview(block)[start : start + len(data)] = data
    return np.ndarray(shape, dtype, block, start, strides)


def _new_view(
    owner: np.ndarray, offset: int, writeable: bool, shape: Any, dtype: Any, strides: Any
) -> np.ndarray:
    view = np.ndarray(shape, dtype, owner.ravel("K"), offset, strides)
    view.flags.writeable = writeable
    return view


def _reduce_record(record: np.void) -> Reduction:
    if record.base is None:
        return _first_record, (np.array([record]),)
    owner = _owner(record.base)
    offset = np.frombuffer(record.data, np.uint8).ctypes.data - owner.ctypes.data
    return _first_record, (np.ndarray(1, record.dtype, owner, offset),)


def _first_record(array: np.ndarray) -> np.void:
    return array[0]


def _reduce_memoryview(view: memoryview) -> Reduction:
    if isinstance(view.obj, bytes):
        return None
    return _new_memoryview, (np.asarray(view), view.format)


def _new_memoryview(array: np.ndarray, item_format: Any) -> memoryview:
    view = array.data
    return view if view.format == item_format else view.cast("B").cast(item_format)


def _reduce_weak_keys(table: weakref.WeakKeyDictionary) -> Reduction:
    return weakref.WeakKeyDictionary, (), None, None, iter(list(table.items()))


_REDUCERS: dict[type, Any] = {
    FunctionType: _reduce_function,
    CellType: _reduce_cell,
    MethodType: lambda method: (MethodType, (method.__func__, method.__self__)),
    BuiltinFunctionType: _reduce_builtin,
    np.ndarray: _reduce_array,
    np.void: _reduce_record,
    memoryview: _reduce_memoryview,
    weakref.WeakKeyDictionary: _reduce_weak_keys,
}
