"""Compiling the kernels that Python calls, and keeping them on disk between runs."""

import contextlib
import functools
import hashlib
import logging
import pickle
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from beamcore import collector
from beamcore.jit.linking import Function
from beamcore.jit.turns import wait_for_turn

log = logging.getLogger("beamstep")

# Kernels allocate nothing, so they need no reference counts; nor do they raise on division.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# An absolute import. Parsing each file whole would slow every start.
_IMPORT = re.compile(r"^ *(?:from (\S+) )?import (\([^)]*|.*)", re.MULTILINE)
_NOT_NAMES = re.compile(r"#.*| as \w+|[(,]")


def entry(function: Function) -> Function:
    """Compile a kernel that Python calls, and cache it."""
    dispatcher = numba.njit(function, **_OPTIONS)
    if not numba.config.DISABLE_JIT:
        try:
            dispatcher._cache = _Cache(function)
        except RuntimeError:  # no folder is writable, so every run compiles
            dispatcher._cache = _NoCache()
    return dispatcher


def machine_code(function: Any, *examples: object) -> Callable[..., Any]:
    """An entry for arguments typed like `examples`, without Numba's slow type check per call."""
    with collector.paused(), _interruptible():  # compiling makes millions of objects
        return function.compile(tuple(map(numba.typeof, examples)))


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """Raise a Ctrl-C that arrives in one of LLVM's callbacks, where ctypes would swallow it."""
    previous, interrupted = sys.unraisablehook, False

    def hook(unraisable: Any) -> None:
        nonlocal interrupted
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            interrupted = True
        else:
            previous(unraisable)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = previous
        if interrupted:
            raise KeyboardInterrupt from None


def source_files(module: str) -> dict[Path, str]:
    """The text of a module, and of all that it transitively imports of its package and beamcore.

    A package's `__init__.py` counts only where a name is imported from that file itself.
    """
    packages = {module.partition(".")[0], "beamcore"}
    sources: dict[Path, str] = {}
    names = [module]
    while names:
        package, *parts = names.pop().split(".")
        if package in packages and (file := _defining_file(package, parts)) not in sources:
            sources[file] = file.read_text("utf-8")
            names += _imported_names(sources[file])
    return sources


@functools.cache
def _imported_names(source: str) -> list[str]:
    return [
        f"{origin}.{name}" if origin else name
        for origin, imported in _IMPORT.findall(source)
        for name in _NOT_NAMES.sub(" ", imported).split()
    ]


def _defining_file(package: str, parts: list[str]) -> Path:
    """The file of a dotted name, which is a module or a member of one."""
    contents = _contents(sys.modules[package].__path__[0])
    for part in parts:
        if f"{part}.py" in contents:
            return contents[f"{part}.py"]
        if part in contents:
            contents = _contents(contents[part])
    return contents["__init__.py"]


@functools.cache
def _contents(folder: str | Path) -> dict[str, Path]:
    return {path.name: path for path in Path(folder).iterdir()}


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of all that a module's kernels are built from.

    Numba looks only at an entry's own file, and would serve a stale kernel after a change to a
    callee or a constant.
    """
    return hashlib.sha256("\0".join(source_files(module).values()).encode()).hexdigest()


@functools.cache
def announce() -> None:
    """Say, once, that this start will be slow."""
    log.warning("Compiling the kernels for this computer. Later runs start at once.")


class _Checksummed(caching.CompileResultCacheImpl):
    """Stores machine code under zlib's checksum: damaged code would crash, not raise."""

    def reduce(self, result: Any) -> bytes:
        *parts, environments = super().reduce(result)
        # An environment holds a function's Python objects, and loading it imports its module.
        # Numba's own functions, such as `min`, have none to hold and are slow to import.
        ours = [it for it in environments if not it.globals["__name__"].startswith("numba.")]
        return zlib.compress(serialize.dumps((*parts, ours)), level=1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        checked = "-checked" if numba.config.BOUNDSCHECK else ""
        return super().get_filename_base(fullname, abiflags) + checked


class _Cache(caching.FunctionCache):
    """Numba's cache, but never stale, and a miss rather than an error when it is damaged."""

    _impl_class = _Checksummed

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _fingerprint(function.__module__)
        self._kernel = f"{function.__module__}.{function.__name__}"
        self._turn = contextlib.ExitStack()  # held from a miss until the kernel is saved

    def load_overload(self, signature: Any, context: Any) -> Any:
        result = _load(self, signature, context)
        if result is None:
            announce()
            if wait_for_turn(self._kernel, self._turn):
                result = _load(self, signature, context)
            if result is not None:  # another process has compiled it meanwhile
                self._turn.close()
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        with self._turn, contextlib.suppress(OSError):  # a full disk only slows the next start
            super().save_overload(signature, result)


def _load(cache: caching.FunctionCache, signature: Any, context: Any) -> Any:
    try:
        # Numba would first import all that its compiler knows, to no use for machine code.
        return cache._load_overload(signature, context)
    except Exception:  # unpickling damaged bytes can raise anything
        with contextlib.suppress(OSError):
            cache.flush()
        return None


class _NoCache(caching.NullCache):
    def load_overload(self, signature: Any, context: Any) -> None:
        announce()
