"""Recognising a file by its first bytes, whatever its name says."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError

HEAD_BYTES = 1 << 16  # a PNG's colour profile may come before the chunk that makes it animated

_AMSDOS_HEADER_BYTES, _AMSDOS_TYPE, _AMSDOS_CHECKSUM = 128, 18, 67
_AMSDOS_NOT_BASIC = 0x0E  # bits of the type
_LONGEST_TOKENISED_LINE = 300

_WRONG_FILE = "Check that this is the file you mean."
_ART_FIX = "Name it as the file of an image, a sheet or a layer."
_ROM_FIX = "Name it as rom in a scenario's [gba] table, or end its name with .gba or .elf."
_ARCHIVE_FIX = "Unpack it, and give a file from it."


class Kind(NamedTuple):
    """A file type. `fix` is the advice if one is given in place of text; None for text types."""

    name: str
    matches: Callable[[bytes], object]
    fix: str | None = _WRONG_FILE


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


def _is_apng(head: bytes) -> bool:
    return bool(PNG.matches(head)) and b"\0\0\0\x08acTL" in head.partition(b"IDAT")[0]


def _has_amsdos_header(head: bytes) -> bool:
    stated = int.from_bytes(head[_AMSDOS_CHECKSUM:][:2], "little")
    fields = head[:_AMSDOS_CHECKSUM]
    return len(head) >= _AMSDOS_HEADER_BYTES and 0 in fields and 0 < stated == sum(fields)


def _is_tokenised(head: bytes) -> bool:
    """Without a header, each line starts with its length and ends with 0, up to a length of 0."""
    if _has_amsdos_header(head):
        return not head[_AMSDOS_TYPE] & _AMSDOS_NOT_BASIC
    start = 0
    while length := int.from_bytes(head[start : start + 2], "little"):
        start += length
        if not 4 < length <= _LONGEST_TOKENISED_LINE or head[start - 1 : start] != b"\0":
            return False
    return start > 0


PNG = Kind("a PNG picture", _starts(rb"\x89PNG\r\n\x1a\n"), _ART_FIX)
APNG = Kind("an animated PNG", _is_apng, _ART_FIX)
GIF = Kind("a GIF picture", _starts(rb"GIF8[79]a.*\0"), _ART_FIX)
MP4 = Kind("an MP4 video", _starts(rb"\0...ftyp(isom|iso\d|mp4\d|avc1)"))
WEBM = Kind("a WebM video", _starts(rb"\x1a\x45\xdf\xa3.{,64}webm"))
WAV = Kind("a WAV sound", _starts(rb"RIFF....WAVE"))
DISC = Kind(
    "a CPC disc image",
    _starts(rb"(MV - CPC|EXTENDED CPC DSK).*\0"),
    "Name it as disc in a scenario's [cpc] table, or end its name with .dsk.",
)
TOKENISED = Kind("a tokenised BASIC listing", _is_tokenised, 'End its name with ".bas".')
AMSDOS = Kind("a CPC file with an AMSDOS header", _has_amsdos_header)
RECORDING = Kind(
    "a Beamstep recording",
    _starts(rb'(\xef\xbb\xbf)?\s*\{[^\n]*"format"\s*:\s*"beamstep-recording"'),
    None,
)
REPORT = Kind("a Beamstep report", _starts(rb"<!DOCTYPE html>.*<title>Beamstep check:"), None)
# A ROM starts with a branch, and its header has the fixed byte 0x96 once it is finished.
ROM = Kind("a GBA ROM", _starts(rb"...\xea.{174}\x96\0|.\0\0\xea"), _ROM_FIX)
ELF = Kind("an ELF program", _starts(rb"\x7fELF"), _ROM_FIX)
SAVE_STATE = Kind(
    "an mGBA save state", _starts(rb".\0\0\x01.{12}[ -~\0]{16}"), 'End its name with ".ss0".'
)

# The first that matches counts.
_KINDS = (
    *(APNG, PNG, GIF, MP4, WEBM, WAV, DISC, RECORDING, REPORT),
    Kind("a JPEG picture", _starts(rb"\xff\xd8\xff"), _ART_FIX),
    Kind("a BMP picture", _starts(rb"BM.{12}[\x0c-\x7c]\0\0\0"), _ART_FIX),
    Kind("an Aseprite file", _starts(rb"....\xe0\xa5.{6}[\x08\x10\x20]\0"), _ART_FIX),
    Kind("a WebP picture", _starts(rb"RIFF....WEBP")),
    Kind("a TIFF picture", _starts(rb"II\*\0|MM\0\*")),
    Kind("a Photoshop file", _starts(rb"8BPS\0")),
    Kind("a GIMP file", _starts(rb"gimp xcf .{4}\0")),
    *(ROM, ELF, SAVE_STATE),
    Kind("a CPC snapshot", _starts(rb"MV - SNA\0")),
    Kind("a CPC tape image", _starts(rb"ZXTape!\x1a")),
    Kind("a zip archive", _starts(rb"PK(\x03\x04|\x05\x06)"), _ARCHIVE_FIX),
    Kind("a gzip archive", _starts(rb"\x1f\x8b\x08"), _ARCHIVE_FIX),
    Kind("a 7-Zip archive", _starts(rb"7z\xbc\xaf\x27\x1c"), _ARCHIVE_FIX),
    Kind("a RAR archive", _starts(rb"Rar!\x1a\x07"), _ARCHIVE_FIX),
    *(TOKENISED, AMSDOS),
    Kind("UTF-16", _starts(rb"\xff\xfe|\xfe\xff|([\t-~]\0){4}|(\0[\t-~]){4}"), "Save it as UTF-8."),
)


def kind_of(data: bytes) -> Kind | None:
    """The kind of a file that starts with `data`, if it is a known one."""
    head = data[:HEAD_BYTES]
    return next((kind for kind in _KINDS if kind.matches(head)), None)


def kind_of_file(path: Path) -> Kind | None:
    with path.open("rb") as file:
        return kind_of(file.read(HEAD_BYTES))


def check_text(data: bytes, file: Path | str) -> None:
    """Refuse data that is not text, naming its kind if that is known."""
    kind = kind_of(data)
    if kind and kind.fix:
        raise InputError(f"it is {kind.name}, not UTF-8 text", file=file, fix=kind.fix)
    # CP/M ends a text with Ctrl-Z, and anything may follow that.
    if b"\0" in data.partition(b"\x1a")[0].rstrip(b"\0"):
        raise InputError("this is not a text file", file=file, fix=_WRONG_FILE)
