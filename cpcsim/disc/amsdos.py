"""Reads AMSDOS files from a `.dsk` image, standard or extended, in data, system or IBM format.

Only the first side and user 0 are read. Nothing is ever written.
"""

import itertools
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from beamcore.files import read_bytes

MAX_DISC_BYTES = 4 << 20
BASIC, BINARY, TEXT = "BASIC", "binary", "text"

_INFO_BYTES = 0x100  # the size of the disc's information block, and of each track's
_SECTOR_BYTES, _RECORD_BYTES, _ENTRY_BYTES = 512, 128, 32
# By the number of a track's first sector: reserved tracks, and sectors per track.
_FORMATS = {0xC1: (0, 9), 0x41: (2, 9), 0x01: (1, 8)}
_DIRECTORY_BLOCKS = (0, 1)
_END_OF_TEXT = b"\x1a"
_PROTECTED = 1


class DiscFile(NamedTuple):
    """A file without its header. `address` is where a binary was saved from."""

    name: str
    kind: str
    data: bytes
    address: int = 0
    protected: bool = False

    @classmethod
    def parse(cls, name: str, content: bytes) -> "DiscFile":
        """A file starts with a header if its first 67 bytes are followed by their sum."""
        checksum = sum(content[:67])
        if len(content) < _RECORD_BYTES or not checksum or checksum != _word(content, 67):
            return cls(name, TEXT, content.partition(_END_OF_TEXT)[0])
        kind, length = content[18], _word(content, 64) or _word(content, 24)
        data = content[_RECORD_BYTES : _RECORD_BYTES + length]
        protected = bool(kind & _PROTECTED)
        return cls(name, BINARY if kind & 0xE else BASIC, data, _word(content, 21), protected)


class Disc:
    """The files of one image."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sectors = self._read_sectors(read_bytes(path, MAX_DISC_BYTES))
        self._first = min((number for track, number in self._sectors if track == 0), default=0)
        if self._first not in _FORMATS:
            raise self._error("it is not in AMSDOS's data, system or IBM format")
        directory = b"".join(map(self._block, _DIRECTORY_BLOCKS))
        self._extents: dict[str, dict[int, bytes]] = {}
        for start in range(0, len(directory), _ENTRY_BYTES):
            entry = directory[start : start + _ENTRY_BYTES]
            if entry[0] == 0:
                name = bytes(byte & 0x7F for byte in entry[1:12]).decode("ascii").upper()
                name = f"{name[:8].rstrip()}.{name[8:].rstrip()}"
                self._extents.setdefault(name, {})[entry[12]] = entry

    @property
    def names(self) -> list[str]:
        return sorted(self._extents)

    def find(self, typed: str) -> str | None:
        """The file that a program means by a name, trying AMSDOS's usual extensions."""
        stem, dot, extension = typed.upper().replace(" ", "").rpartition(":")[2].partition(".")
        names = (f"{stem}.{ending}" for ending in ([extension] if dot else ["", "BAS", "BIN"]))
        return next((name for name in names if name in self._extents), None)

    def read(self, typed: str) -> DiscFile:
        name = self.find(typed)
        if name is None:
            cause = f'there is no "{typed}" on it'
            raise InputError(cause, file=self.path, fix=did_you_mean(typed, self.names))
        content = b""
        for expected, (extent, entry) in enumerate(sorted(self._extents[name].items())):
            if extent != expected:
                raise self._error(f"a part of {name} is missing from its directory")
            blocks = itertools.takewhile(bool, entry[16:])
            content += b"".join(map(self._block, blocks))[: entry[15] * _RECORD_BYTES]
        return DiscFile.parse(name, content)

    def _block(self, number: int) -> bytes:
        reserved, per_track = _FORMATS[self._first]
        data = b""
        for index in (2 * number, 2 * number + 1):
            track, sector = reserved + index // per_track, self._first + index % per_track
            found = self._sectors.get((track, sector), b"")
            if len(found) < _SECTOR_BYTES:
                raise self._error(f"sector &{sector:02X} of track {track} is missing or cut off")
            data += found[:_SECTOR_BYTES]
        return data

    def _read_sectors(self, image: bytes) -> dict[tuple[int, int], bytes]:
        extended = image.startswith(b"EXTENDED")
        if len(image) < _INFO_BYTES or not (extended or image.startswith(b"MV - CPC")):
            raise self._error("this is not a CPC disc image")
        tracks, sides = image[0x30], image[0x31] & 3 or 1
        sizes = [256 * size for size in image[0x34:_INFO_BYTES]]
        if not extended:
            sizes = [_word(image, 0x32)] * (tracks * sides)
        sectors = {}
        start = _INFO_BYTES
        for index, size in enumerate(sizes[: tracks * sides]):
            track, start = image[start : start + size], start + size
            if index % sides or len(track) < _INFO_BYTES:
                continue
            at = _INFO_BYTES
            for info in range(0x18, _INFO_BYTES, 8)[: track[0x15]]:
                length = _word(track, info + 6) if extended else 128 << (track[0x14] & 7)
                sectors[index // sides, track[info + 2]] = track[at : at + length]
                at += length
        return sectors

    def _error(self, cause: str) -> InputError:
        return InputError(cause, file=self.path, fix="Use a whole .dsk image of an AMSDOS disc.")


def _word(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2], "little")
