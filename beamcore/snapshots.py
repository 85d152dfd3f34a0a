"""The container of a machine's snapshot: named arrays in a NumPy `.npz`, with a format version.

Arrays are stored by name, so a machine may lay its state out differently in a later release.
"""

import io
import zipfile
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from beamcore.errors import InputError, too_new

VERSION = 1
MAX_BYTES = 256 << 20
_FIX = "Pass the bytes that snapshot() returned."
_READ_ERRORS = (
    *(OSError, ValueError, KeyError, TypeError, EOFError, MemoryError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)


def pack(machine: str, arrays: Mapping[str, ArrayLike]) -> bytes:
    """Arrays as bytes. The same arrays always give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, array in {"machine": machine, "version": VERSION, **arrays}.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            undated = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(undated, member.getvalue(), zipfile.ZIP_DEFLATED, compresslevel=1)
    return stream.getvalue()


def damaged(name: str) -> InputError:
    """The error for an array that a machine cannot restore."""
    return InputError(f'the snapshot is damaged: its "{name}" is missing or impossible', fix=_FIX)


def unpack(machine: str, data: bytes) -> dict[str, np.ndarray]:
    """The arrays of one of `machine`'s snapshots. The caller checks their shapes and values."""
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            size = sum(member.file_size for member in archive.zip.infolist())
            arrays = dict(archive) if size <= MAX_BYTES else {}
        owner, version = str(arrays.pop("machine")), int(arrays.pop("version"))
    except _READ_ERRORS:
        raise InputError("this is not a whole Beamstep snapshot", fix=_FIX) from None
    if owner != machine:
        raise InputError(f"this is a snapshot of a {owner}, not of a {machine}", fix=_FIX)
    if version > VERSION:
        raise too_new(version, VERSION)
    return arrays


def checked_array(
    arrays: dict[str, np.ndarray], name: str, shape: tuple[int, ...], highest: ArrayLike
) -> np.ndarray:
    """One of a snapshot's arrays, if the kernels can safely run on it."""
    array = np.asarray(arrays.get(name, ""))
    fits = array.shape == shape and array.dtype.kind in "iu"
    if not fits or (array < 0).any() or (array > highest).any():
        raise damaged(name)
    return array
