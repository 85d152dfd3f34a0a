"""Finding, reading and writing users' files."""

import codecs
import contextlib
import json
import os
import re
import secrets
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path, PurePath

from beamcore.errors import InputError, MissingFileError, did_you_mean

MAX_TEXT_BYTES = 8 << 20
BACKSLASH_FIX = "Between double quotes, write a path with / in place of \\."

_ESCAPES = re.compile(r"[\b\t\n\f\r]\S")

_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


def locate(folder: Path, written: str) -> Path:
    """The file that `written` names from `folder`, as Windows or macOS would find it.

    Backslashes separate folders, and neither letter case nor the way an accent is encoded matters.
    """
    if _ESCAPES.search(written.strip(" ")):
        raise InputError(
            f"a \\ in the path {json.dumps(written)} was read as an escape", fix=BACKSLASH_FIX
        )
    path = folder
    for part in path_parts(written):
        path = _child(path, part)
    return path


def path_parts(written: str) -> tuple[str, ...]:
    """The names in a path. A root, such as `C:\\` or a network share, stays one part."""
    return PurePath(written.strip().replace("\\", "/")).parts


def _child(folder: Path, name: str) -> Path:
    try:
        if (folder / name).exists():
            return folder / name
        present = sorted(entry.name for entry in folder.iterdir())
    except (OSError, ValueError):
        present = []
    alike = [entry for entry in present if _folded(entry) == _folded(name)]
    if len(alike) == 1:
        return folder / alike[0]
    if alike:
        raise InputError(
            f'"{name}" could be {" or ".join(alike)} in {folder}',
            fix="Write the name in the letter case of the one you mean.",
        )
    note(folder / name)
    fix = did_you_mean(name, present) if present else "Check the path."
    where = "this folder" if folder == Path() else folder
    raise MissingFileError(f'there is no "{name}" in {where}', fix=fix)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def read_bytes(path: Path, limit: int) -> bytes:
    """A whole file of at most `limit` bytes."""
    note(path)
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, never raises
        cause = "this is not a file" if os.path.lexists(path) else "there is no such file"
        raise InputError(cause, file=path, fix="Check the path.")
    try:
        size = path.stat().st_size
        if size <= limit:
            return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", file=path) from None
    raise InputError(
        f"it has {size:,} bytes, and the limit is {limit:,}", file=path, fix="Use a smaller file."
    )


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A UTF-8 file, `as_text`."""
    data = read_bytes(path, limit)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError("it is UTF-16, not UTF-8 text", file=path, fix="Save it as UTF-8.")
    return as_text(data)


def as_text(data: bytes) -> str:
    """UTF-8 with any line ends as `\\n`. A byte of another encoding becomes U+FFFD."""
    text = data.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextlib.contextmanager
def tracking(opened: set[Path]) -> Iterator[None]:
    """Add to `opened` every file that is read or missed in the block, so that it can be watched."""
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)


def note(path: Path) -> None:
    """Count a file among those that `tracking` gathers."""
    if (opened := _opened.get()) is not None:
        opened.add(path)


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether a path leads to one of these files, by whatever name."""
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk or an unwritable folder into one clear line about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write it: {error.strerror or error}",
            file=path,
            fix="Check that the folder exists, is writable and has room.",
        ) from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that becomes `path` only if the block ends well."""
    target = path.resolve()  # a link keeps pointing at its file
    scratch = target.with_name(f".{secrets.token_hex(6)}.part{target.suffix}")
    with writing(path):
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            if target.is_file():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Refuse now a file that `replacing` could not write at the end of long work."""
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, never raises
        raise InputError("this is a folder", file=path, fix="Name a file in it.")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
