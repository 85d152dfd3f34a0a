"""The files beside a listing, seen as its disc. Nothing in the folder is ever changed."""

import contextlib
import functools
import re
from pathlib import Path

from beamcore.files import read_bytes, real_path, track
from cpcsim.disc.amsdos import BLOCK_BYTES, Disc, Listed
from cpcsim.disc.errors import DiscError, Status
from cpcsim.disc.files import BINARY, TEXT, DiscFile
from cpcsim.disc.names import Name

MAX_FILE_BYTES = 1 << 20

_CONTROL_CODE = re.compile(rb"[^\t\n\r\x1a -\xff]")


class Folder(Disc):
    """A blank disc, which takes what a program writes, over the files of one folder.

    Only names that AMSDOS allows are seen, and no link that leads out of the folder.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, Disc.blank().to_bytes())
        self.tracks = {}

    @functools.cached_property
    def files(self) -> dict[Name, Path]:
        """The folder's files that the program has not erased or replaced."""
        files: dict[Name, Path] = {}
        home = real_path(self.path)
        with contextlib.suppress(OSError):
            for path in sorted(self.path.iterdir()):
                name = _disc_name(path.name)
                if name and real_path(path).parent == home and path.is_file():
                    files.setdefault(name, path)
        return files

    def catalogue(self) -> dict[Name, Listed]:
        listed = {name: Listed(name, self._kilobytes[path]) for name, path in self.files.items()}
        return listed | super().catalogue()

    def describe(self, name: str) -> Path | str:
        return next((path for each, path in self.files.items() if str(each) == name), name)

    def missing(self, typed: str, name: Name) -> DiscError:
        track(self.path / str(name).rstrip(".").lower())  # so that making it reloads the run
        error = super().missing(typed, name)
        cause = f'there is no "{typed}" beside the listing'
        fix = f"{error.fix} " if error.fix.startswith("Did") else ""
        fix += "Put it there, or name a .dsk image as disc in a scenario's [cpc] table."
        return DiscError(Status.NOT_FOUND, cause, name=name.padded, fix=fix)

    def content(self, name: Name) -> bytes:
        if name not in self.files:
            return super().content(name)
        return _as_on_cpc(read_bytes(self.files[name], MAX_FILE_BYTES))

    def read_binary(self, typed: str, user: int = 0) -> DiscFile:
        """Tools on the host write no header, so a file without one is a binary, byte for byte."""
        name, file = self.locate(typed, user), self.read(typed, user)
        if file.kind == TEXT and name in self.files:
            return DiscFile(file.name, BINARY, read_bytes(self.files[name], MAX_FILE_BYTES))
        return file

    def erase(self, name: Name) -> None:
        self.files.pop(name, None)
        super().erase(name)

    def rename(self, old: Name, new: Name) -> None:
        if old in self.files:
            self.files[new] = self.files.pop(old)
        else:
            super().rename(old, new)

    @functools.cached_property
    def _kilobytes(self) -> dict[Path, int]:
        sizes = dict.fromkeys(self.files.values(), 0)
        for path in sizes:
            with contextlib.suppress(OSError):
                sizes[path] = -(-path.stat().st_size // BLOCK_BYTES)
        return sizes


def _as_on_cpc(data: bytes) -> bytes:
    """Text that was written on the host gets the CPC's characters and line ends."""
    if _CONTROL_CODE.search(data):
        return data
    with contextlib.suppress(UnicodeDecodeError):
        data = data.decode("utf-8-sig").encode("latin-1", "replace")
    return data if b"\r" in data else data.replace(b"\n", b"\r\n")


def _disc_name(host_name: str) -> Name | None:
    if host_name.isascii() and not set(host_name) & set(" :"):
        with contextlib.suppress(DiscError):
            return Name.parse(host_name)
    return None
