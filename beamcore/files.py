"""Finding, reading and writing users' files."""

import contextlib
import json
import os
import re
import secrets
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path, PurePath

from beamcore.errors import InputError, MissingFileError, did_you_mean
from beamcore.kinds import HEAD_BYTES, check_text

MAX_TEXT_BYTES = 8 << 20
BACKSLASH_FIX = "Between double quotes, write a path with / in place of \\."

_ESCAPES = re.compile(r"[\b\t\n\f\r]\S")

_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


class TooLargeError(InputError):
    """A file past its limit."""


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


def locate_new(folder: Path, written: str) -> Path:
    """Like `locate`, for a path whose last parts need not exist yet."""
    with tracking(set()):
        for part in path_parts(written):
            try:
                folder = locate(folder, part)
            except InputError:
                folder /= part
    return folder


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, but a symlink loop or an invalid name raises nothing."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path.absolute()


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
    alike = [entry for entry in present if folded(entry) == folded(name)]
    if len(alike) == 1:
        return folder / alike[0]
    if alike:
        raise InputError(
            f'"{name}" could be {" or ".join(alike)} in {folder}',
            fix="Write the name in the letter case of the one you mean.",
        )
    track(folder / name)
    fix = did_you_mean(name, present) if present else "Check the path."
    where = "this folder" if folder == Path() else folder
    raise MissingFileError(f'there is no "{name}" in {where}', fix=fix)


def folded(name: str) -> str:
    """A name without what Windows and macOS ignore: letter case, and how accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def read_bytes(path: Path, limit: int) -> bytes:
    """A whole file of at most `limit` bytes."""
    track(path)
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, never raises
        cause = "this is not a file" if os.path.lexists(path) else "there is no such file"
        raise InputError(cause, file=path, fix="Check the path.")
    try:
        size = path.stat().st_size
        if size <= limit:
            return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", file=path) from None
    raise TooLargeError(
        f"it has {size:,} bytes, and the limit is {limit:,}", file=path, fix="Use a smaller file."
    )


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A UTF-8 file, decoded by `as_text`."""
    try:
        data = read_bytes(path, limit)
    except TooLargeError:
        with contextlib.suppress(OSError), path.open("rb") as file:
            check_text(file.read(HEAD_BYTES), path)  # "it is a ROM" helps more than "too large"
        raise
    check_text(data, path)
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


def track(path: Path) -> None:
    """Add a file to the set that `tracking` collects, if any."""
    if (opened := _opened.get()) is not None:
        opened.add(path)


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
    """Yield a scratch file that becomes `path` only if the block raises nothing."""
    target = real_path(path)  # a link keeps pointing at its file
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
    """Refuse now a file that could not be written at the end of long work. Nothing is made."""
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, never raises
        raise InputError("this is a folder", file=path, fix="Name a file in it.")
    check_direct(path)
    with writing(path):
        folder = next((up for up in real_path(path).parents if up.exists()), path.parent)
        tempfile.TemporaryFile(dir=folder).close()


def check_direct(path: Path) -> None:
    """Refuse `missing/../name`, since writing it would create the folder `missing`."""
    for each in reversed((path, *path.parents)):
        if each.name == ".." and not os.path.isdir(each.parent):  # noqa: PTH112
            cause = f'there is no folder "{each.parent.name}" for its ".." to leave'
            raise InputError(cause, file=path, fix="Write the path without that detour.")
