"""The `.dsk` container, standard or extended: where each sector lies in it.

Weak sectors, gaps and the controller's status bytes are not modelled.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

SECTOR_BYTES = 512
FILLER = 0xE5  # what formatting leaves, and so also the mark of a free directory entry

_STANDARD, _EXTENDED = b"MV - CPC", b"EXTENDED"
_INFO_BYTES = 0x100  # the size of the disc's information block, and of each track's
_TRACKS, _SIDES, _TRACK_SIZE, _TRACK_SIZES = 0x30, 0x31, 0x32, 0x34  # in the disc's block
_SIZE_CODE, _SECTOR_COUNT, _SECTOR_LIST = 0x14, 0x15, 0x18  # in a track's
_SECTOR_INFO = struct.Struct("<BBBB2xH")  # track, side, number, size code, stored length
_CODE_OF_512, _GAP = 2, 0x4E


class Sector(NamedTuple):
    """The four bytes of its ID, which need not be true, and where the image has its data."""

    track: int
    side: int
    number: int
    size_code: int
    place: slice


def is_image(image: bytes) -> bool:
    return len(image) >= _INFO_BYTES and image.startswith((_STANDARD, _EXTENDED))


def find_sectors(image: bytes) -> dict[tuple[int, int], list[Sector]]:
    """The sectors by track and side. One that is cut off is left out."""
    extended = image.startswith(_EXTENDED)
    tracks, sides = image[_TRACKS], image[_SIDES] & 3 or 1
    if extended:
        sizes = [256 * size for size in image[_TRACK_SIZES:_INFO_BYTES]][: tracks * sides]
    else:
        sizes = [int.from_bytes(image[_TRACK_SIZE:_TRACK_SIZES], "little")] * (tracks * sides)
    sectors: dict[tuple[int, int], list[Sector]] = {}
    end = _INFO_BYTES
    for index, size in enumerate(sizes):
        start, end = end, min(end + size, len(image))
        if end - start < _INFO_BYTES:
            continue
        info, at = image[start : start + _INFO_BYTES], start + _INFO_BYTES
        listed = list(_SECTOR_INFO.iter_unpack(info[_SECTOR_LIST:]))[: info[_SECTOR_COUNT]]
        for track, side, number, size_code, stored in listed:
            length = stored if extended else 128 << (info[_SIZE_CODE] & 7)
            if at + length <= end:
                sector = Sector(track, side, number, size_code, slice(at, at + length))
                sectors.setdefault(divmod(index, sides), []).append(sector)
            at += length
    return sectors


def formatted(tracks: int, numbers: Sequence[int]) -> bytes:
    """A standard one-sided image, with these sectors in this order on every track."""
    track_size = _INFO_BYTES + len(numbers) * SECTOR_BYTES
    title = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n"
    parts = [struct.pack("<34s14sBBH204x", title, b"Beamstep", tracks, 1, track_size)]
    for track in range(tracks):
        layout = (_CODE_OF_512, len(numbers), _GAP, FILLER)
        info = struct.pack("<16sB3x4B", b"Track-Info\r\n", track, *layout)
        info += b"".join(_SECTOR_INFO.pack(track, 0, n, _CODE_OF_512, 0) for n in numbers)
        parts.append(info.ljust(_INFO_BYTES, b"\0").ljust(track_size, bytes([FILLER])))
    return b"".join(parts)
