"""Putting an export's files in a folder, all or none, and never over someone else's work.

The first line of each file holds a checksum of the rest. So a file says by itself whether export
wrote it and whether it was edited since, wherever it has been copied or checked out.
"""

import os
import re
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError
from beamcore.files import writing
from beamcore.folders import write_all

_STAMP = "Written by beamstep export, checksum"
_STAMPED = re.compile(rf"{_STAMP} ([0-9a-f]{{8}})".encode())
_BMP_RESERVED = 6
_DSK_MAKER = slice(0x22, 0x30)

Notice = Callable[[str], object]


class SourceFile(NamedTuple):
    """`comment` is its language's comment format. A `starter` file is kept once it is edited.

    So is a `default` one, which also gives way to a file that the user's project already has.
    """

    name: str
    text: str
    comment: str
    newline: str = "\n"
    starter: bool = False
    default: bool = False

    def encoded(self) -> bytes:
        stamp = self.comment.format(f"{_STAMP} {zlib.crc32(self.text.encode()):08x}")
        return f"{stamp}\n{self.text}".replace("\n", self.newline).encode("ascii")


class BitmapFile(NamedTuple):
    """A BMP, whose checksum goes in the reserved bytes of its header."""

    name: str
    data: bytes

    def encoded(self) -> bytes:
        start, rest = self.data[:_BMP_RESERVED], self.data[_BMP_RESERVED + 4 :]
        return start + zlib.crc32(rest).to_bytes(4, "little") + rest


class DiscImage(NamedTuple):
    """A `.dsk`, whose checksum goes in the header's field for the name of its maker."""

    name: str
    data: bytes

    def encoded(self) -> bytes:
        start, rest = self.data[: _DSK_MAKER.start], self.data[_DSK_MAKER.stop :]
        return start + f"Beamstep{zlib.crc32(rest) & 0xFFFFFF:06x}".encode() + rest


Exported = SourceFile | BitmapFile | DiscImage


def write_sources(folder: Path, files: Iterable[Exported], notice: Notice) -> list[Path]:
    """Write the files, and return their paths."""
    with writing(folder):
        if os.path.lexists(folder) and not folder.is_dir():
            raise InputError("this is not a folder", file=folder, fix="Name a folder.")
        wanted = {
            folder / file.name: file.encoded()
            for file in files
            if _may_write(folder / file.name, file, notice)
        }
        # An unchanged file keeps its date, so that make does not build it again.
        changed = {
            p: data for p, data in wanted.items() if not p.exists() or p.read_bytes() != data
        }
        write_all(folder, changed)
    return list(wanted)


def _may_write(path: Path, file: Exported, notice: Notice) -> bool:
    if not os.path.lexists(path):
        return True
    data = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    fix = "Move it away, or name another folder."
    if not isinstance(file, SourceFile):
        if file._replace(data=data).encoded() == data:
            return True
        cause = "it is not as export wrote it, so nothing was written"
        raise InputError(cause, file=path, fix=fix)
    first, _, rest = data.replace(b"\r\n", b"\n").partition(b"\n")
    stamp = _STAMPED.search(first)
    if stamp and int(stamp[1], 16) == zlib.crc32(rest):
        return True
    if file.default or (stamp and file.starter):
        notice(f"{path} {'was edited' if stamp else 'is your own'}, so it is kept as it is.")
        return False
    cause = "it was edited since export wrote it" if stamp else "export did not write it"
    raise InputError(f"{cause}, so nothing was written", file=path, fix=fix)
