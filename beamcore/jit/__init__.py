"""Compiling kernels, and keeping them on disk between runs.

`@kernel` marks a function that only kernels call; `@entry` marks one that Python calls. Only
entries are cached, each with its callees linked in.
"""

import contextlib
import functools
import hashlib
import logging
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, serialize

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger("beamstep")

# Kernels allocate nothing, so they need no reference counts; nor do they raise on division.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function for other kernels to call. It cannot allocate arrays."""
    return numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)


def entry(function: Function) -> Function:
    """Compile a kernel that Python calls, and cache it. It cannot allocate arrays."""
    dispatcher = numba.njit(function, **_OPTIONS)
    if not numba.config.DISABLE_JIT:
        try:
            dispatcher._cache = _Cache(function)
        except RuntimeError:  # no folder is writable, so every run compiles
            dispatcher._cache = _NoCache()
    return dispatcher


@functools.cache
def _fingerprint(package: str) -> str:
    """A hash of all that a package's kernels are built from.

    Numba looks only at an entry's own file, and would serve a stale kernel after a change to a
    callee, a constant or bounds checking.
    """
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for source in sorted(Path(sys.modules[package].__path__[0]).rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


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
        self._cache_file._source_stamp = _fingerprint(function.__module__.partition(".")[0])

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
