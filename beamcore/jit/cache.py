"""Compiling the kernels that Python calls, and keeping them on disk between runs."""

import contextlib
import functools
import gc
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

from beamcore.jit.linking import Function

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
    collecting = gc.isenabled()
    gc.disable()  # compiling makes millions of objects, which the collector would keep walking
    try:
        with _interruptible():
            return function.compile(tuple(map(numba.typeof, examples)))
    finally:
        if collecting:
            gc.enable()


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
            for origin, imported in _IMPORT.findall(sources[file]):
                for name in _NOT_NAMES.sub(" ", imported).split():
                    names.append(f"{origin}.{name}" if origin else name)
    return sources


def _defining_file(package: str, parts: list[str]) -> Path:
    """The file of a dotted name, which is a module or a member of one."""
    folder = Path(sys.modules[package].__path__[0])
    for part in parts:
        if (file := folder / f"{part}.py").is_file():
            return file
        if (folder / part).is_dir():
            folder /= part
    return folder / "__init__.py"


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of all that a module's kernels are built from.

    Numba looks only at an entry's own file, and would serve a stale kernel after a change to a
    callee or a constant.
    """
    return hashlib.sha256("\0".join(source_files(module).values()).encode()).hexdigest()


@functools.cache
def _announce() -> None:
    log.warning("Compiling the kernels for this computer. Later runs start at once.")


class _Checksummed(caching.CompileResultCacheImpl):
    """Stores machine code under zlib's checksum: damaged code would crash, not raise."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), level=1)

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

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            result = super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            result = None
            with contextlib.suppress(OSError):
                self.flush()
        if result is None:
            _announce()
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only the next start's time
            super().save_overload(signature, result)


class _NoCache(caching.NullCache):
    def load_overload(self, signature: Any, context: Any) -> None:
        _announce()
