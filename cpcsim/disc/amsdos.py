"""AMSDOS's file system, which is CP/M 2.2's, on a `.dsk` image in data, system or IBM format.

The image is held in memory: a write changes what `to_bytes` gives, and never the file.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from beamcore.files import read_bytes
from cpcsim.disc import image as dsk
from cpcsim.disc.errors import DiscError, Status
from cpcsim.disc.files import END_OF_TEXT, MAX_LENGTH, RECORD_BYTES, TEXT, DiscFile
from cpcsim.disc.names import USERS, USUAL_EXTENSIONS, Name

MAX_DISC_BYTES = 4 << 20
BLOCK_BYTES = 1024
ENTRIES = 64

_TRACKS = 40
_DIRECTORY_BLOCKS = (0, 1)
_ENTRY_BYTES, _NAME_BYTES = 32, 12
_READ_ONLY, _HIDDEN, _EXTENT, _RECORDS, _BLOCKS = 9, 10, 12, 15, 16  # offsets in an entry
_ATTRIBUTE = 0x80
_EXTENT_BYTES = 16 * BLOCK_BYTES  # what one entry holds
_DATA_SECTORS = (0xC1, 0xC6, 0xC2, 0xC7, 0xC3, 0xC8, 0xC4, 0xC9, 0xC5)  # interleaved 2:1


class _Format(NamedTuple):
    first_sector: int
    reserved_tracks: int
    sectors: int

    @property
    def blocks(self) -> int:
        return (_TRACKS - self.reserved_tracks) * self.sectors * dsk.SECTOR_BYTES // BLOCK_BYTES


_FORMATS = _Format(0xC1, 0, 9), _Format(0x41, 2, 9), _Format(0x01, 1, 8)


class Listed(NamedTuple):
    """A file as the directory describes it. CAT does not show a hidden one."""

    name: Name
    kilobytes: int
    read_only: bool = False
    hidden: bool = False


class Disc:
    """The files of one image. Names are typed as a program types them, such as "3:level.bin"."""

    def __init__(self, path: Path, image: bytes | None = None) -> None:
        """The image is read from `path` unless it is given."""
        self.path = path
        image = read_bytes(path, MAX_DISC_BYTES) if image is None else image
        if not dsk.is_image(image):
            raise self._damaged("this is not a CPC disc image")
        self._image = bytearray(image)
        #: The sectors of each track and side, for the controller. A folder has none.
        self.tracks = dsk.find_sectors(image)
        self._sectors = {
            (track, number): slice(place.start, place.start + dsk.SECTOR_BYTES)
            for (track, side), sectors in self.tracks.items()
            for _, _, number, _, place in reversed(sectors)
            if side == 0 and place.stop - place.start >= dsk.SECTOR_BYTES
        }
        formats = [each for each in _FORMATS if (0, each.first_sector) in self._sectors]
        if not self._sectors:
            raise self._damaged("its tracks are missing or cut off")
        if not formats:
            raise self._damaged("it is not in AMSDOS's data, system or IBM format")
        self._format = formats[0]
        self._entries = _pieces(b"".join(map(self._block, _DIRECTORY_BLOCKS)), _ENTRY_BYTES)
        self._index()

    @classmethod
    def blank(cls, path: Path = Path("disc")) -> "Disc":
        """An empty disc in data format, which holds 178 KB. `path` names it in messages."""
        return cls(path, dsk.formatted(_TRACKS, _DATA_SECTORS))

    def describe(self, name: str) -> Path | str:
        """What to call one of its files in a message."""
        return f"{self.path}:{name}"

    def to_bytes(self) -> bytes:
        return bytes(self._image)

    def sector_data(self, sector: dsk.Sector) -> bytes:
        return bytes(self._image[sector.place])

    def catalogue(self) -> dict[Name, Listed]:
        """Every user's files, in the directory's order."""
        return self._listed

    @property
    def names(self) -> list[str]:
        """User 0's files."""
        return sorted(str(name) for name in self.catalogue() if name.user == 0)

    @property
    def free_bytes(self) -> int:
        return len(self._free_blocks()) * BLOCK_BYTES

    def find(self, typed: str, user: int = 0) -> Name | None:
        """The file that a program means by a name, if there is one."""
        try:
            return self.locate(typed, user)
        except DiscError:
            return None

    def locate(self, typed: str, user: int = 0) -> Name:
        """The file that a program means by a name, trying AMSDOS's usual extensions."""
        name = Name.parse(typed, user)
        for extension in (name.extension,) if "." in typed else USUAL_EXTENSIONS:
            if (found := name._replace(extension=extension)) in self.catalogue():
                return found
        raise self.missing(typed, name)

    def missing(self, typed: str, name: Name) -> DiscError:
        others = sorted(str(other) for other in self.catalogue() if other.user == name.user)
        fix = did_you_mean(typed, others) if others else "It has no files."
        cause = f'there is no "{typed}" on it'
        return DiscError(Status.NOT_FOUND, cause, name=name.padded, file=self.path, fix=fix)

    def read(self, typed: str, user: int = 0) -> DiscFile:
        name = self.locate(typed, user)
        return DiscFile.parse(str(name), self.content(name))

    def read_binary(self, typed: str, user: int = 0) -> DiscFile:
        """A file that a program loads at an address of its own choice."""
        return self.read(typed, user)

    def content(self, name: Name) -> bytes:
        """A file's records, with its header if it has one."""
        extents = {self._entries[at][_EXTENT]: self._entries[at] for at in self._slots[name]}
        content = b""
        for expected, (extent, entry) in enumerate(sorted(extents.items())):
            if extent != expected:
                raise self._damaged(f"a part of {name} is missing from its directory")
            blocks = itertools.takewhile(bool, entry[_BLOCKS:])
            content += b"".join(map(self._block, blocks))[: entry[_RECORDS] * RECORD_BYTES]
        return content

    def write(self, file: DiscFile, user: int = 0) -> None:
        """Add a file, or replace the one of its name."""
        name = Name.parse(file.name, user)
        if file.kind != TEXT and len(file.data) > MAX_LENGTH:
            cause = f"{name} has {len(file.data):,} bytes, and a header counts to {MAX_LENGTH:,}"
            raise InputError(cause, fix="Split it.")
        self.store(name, file.to_bytes(name))

    def store(self, name: Name, content: bytes) -> None:
        """Write a file's records. If they do not fit, nothing changes."""
        self.check_room(name, len(content))
        self.erase(name)
        content += END_OF_TEXT * (-len(content) % RECORD_BYTES)
        blocks, slots = iter(self._free_blocks()), iter(self._free_slots())
        for number, extent in enumerate(_pieces(content, _EXTENT_BYTES) or [b""]):
            entry = name.to_bytes() + bytes([number, 0, 0, len(extent) // RECORD_BYTES])
            for piece in _pieces(extent, BLOCK_BYTES):
                self._set_block(block := next(blocks), piece.ljust(BLOCK_BYTES, END_OF_TEXT))
                entry += bytes([block])
            self._entries[next(slots)] = entry.ljust(_ENTRY_BYTES, b"\0")
        self._write_directory()

    def check_room(self, name: Name, size: int) -> None:
        """Refuse a file that would not fit in place of the one of its name."""
        room = len(self._free_blocks(without=name)) * BLOCK_BYTES
        if size > room:
            cause = f"{name} needs {size:,} bytes, and {room:,} are free"
            raise DiscError(Status.DISC_FULL, cause, file=self.path, fix="Store less on the disc.")
        slots = len(self._free_slots()) + len(self._slots.get(name, ()))
        if not slots or size > slots * _EXTENT_BYTES:
            cause = f"there is no room for {name} among the directory's {ENTRIES} entries"
            raise DiscError(Status.DIRECTORY_FULL, cause, file=self.path, fix="Use fewer files.")

    def check_writable(self, name: Name) -> None:
        if name in self._listed and self._listed[name].read_only:
            cause = f"{name} is read-only"
            raise DiscError(Status.READ_ONLY, cause, name=name.padded, file=self.path)

    def erase(self, name: Name) -> None:
        """Remove a file, if it is there."""
        self.check_writable(name)
        if name in self._slots:
            self._relabel(name, bytes([dsk.FILLER]))

    def rename(self, old: Name, new: Name) -> None:
        """The new name must be free."""
        self.check_writable(old)
        self._relabel(old, new.to_bytes())

    def _relabel(self, name: Name, start: bytes) -> None:
        for at in self._slots[name]:
            self._entries[at] = start + self._entries[at][len(start) :]
        self._write_directory()

    def _write_directory(self) -> None:
        pieces = _pieces(b"".join(self._entries), BLOCK_BYTES)
        for block, piece in zip(_DIRECTORY_BLOCKS, pieces, strict=True):
            self._set_block(block, piece)
        self._index()

    def _index(self) -> None:
        self._slots: dict[Name, list[int]] = {}
        self._listed: dict[Name, Listed] = {}
        for at, entry in enumerate(self._entries):
            if entry[0] in USERS:
                self._slots.setdefault(Name.from_bytes(entry[:_NAME_BYTES]), []).append(at)
        for name, slots in self._slots.items():
            first = self._entries[slots[0]]
            size = sum(block != 0 for at in slots for block in self._entries[at][_BLOCKS:])
            flags = (first[offset] >= _ATTRIBUTE for offset in (_READ_ONLY, _HIDDEN))
            self._listed[name] = Listed(name, size, *flags)

    def _free_slots(self) -> list[int]:
        return [at for at, entry in enumerate(self._entries) if entry[0] == dsk.FILLER]

    def _free_blocks(self, without: Name | None = None) -> list[int]:
        unused = {*self._free_slots(), *(self._slots.get(without, ()) if without else ())}
        used = set(_DIRECTORY_BLOCKS).union(
            *(entry[_BLOCKS:] for at, entry in enumerate(self._entries) if at not in unused)
        )
        return [
            block
            for block in range(self._format.blocks)
            if block not in used and all(key in self._sectors for key in self._sectors_of(block))
        ]

    def _sectors_of(self, block: int) -> Iterator[tuple[int, int]]:
        first, reserved, per_track = self._format
        for index in (2 * block, 2 * block + 1):
            yield reserved + index // per_track, first + index % per_track

    def _block(self, block: int) -> bytes:
        data = b""
        for track, sector in self._sectors_of(block):
            if (track, sector) not in self._sectors:
                raise self._damaged(f"sector &{sector:02X} of track {track} is missing or cut off")
            data += self._image[self._sectors[track, sector]]
        return data

    def _set_block(self, block: int, data: bytes) -> None:
        halves = _pieces(data, dsk.SECTOR_BYTES)
        for key, half in zip(self._sectors_of(block), halves, strict=True):
            self._image[self._sectors[key]] = half

    def _damaged(self, cause: str) -> InputError:
        return InputError(cause, file=self.path, fix="Use a whole .dsk image of an AMSDOS disc.")


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
