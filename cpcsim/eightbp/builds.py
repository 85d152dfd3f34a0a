"""Recognises a binary of the library in RAM, for programs that come with a disc and no source.

The inspectors and budgets need the addresses of the project's tables, and the commands' names. The
code is searched for the instructions that hold the first, and for the table of the second.
"""

import re
from typing import NamedTuple

from cpcsim import layout
from cpcsim.assembler import Assembly, Segment
from cpcsim.eightbp import routines
from cpcsim.eightbp.versions import NEWEST, OLDEST

_CODE = slice(23000, 0x8000)
_JUMP_BYTES = 3
_FIRST_COMMAND = b"PRINTSPAL\xcc"  # the last letter of a name has its top bit set

# Bytes in hex, `..` for any byte, and labels. `-1` marks an operand that is one below its label.
# A later line overrules an earlier one.
_SIGNATURES = """
ed 42 29 01 IMAGE_LIST 09 4e 23 46
01 _SEQUENCES_LIST 09 22 f2 c7
32 f6 c7 21 _MACRO_SEQUENCES 3a ef c7
32 d1 c7 21 ROUTE_LIST 87 06 00
2a _MAP_TABLE 01 c7 00 09
3a ALPHA_ANCHO 4f 32 de c7 3a ALPHA_ALTO 32 df c7
3a ALPHA_TAMANO 5f cd .. .. 01 ALPHA_LETTERS 09 22 d8 c7
e5 47 0e 00 21 ALPHA_LIST 7e
5d 01 _END_FLIP_IMAGES-1 af ed 42 30
af 21 _BEGIN_FLIP_IMAGES-1 ed 52 30 06
01 21 _BEGIN_BG_IMAGES-1 11 _END_BG_IMAGES-1 cd .. .. 30 2a 3a
3a _ZOOM_LIMIT_A bd 38 11 3a _ZOOM_LIMIT_B a7
2a d6 c7 01 _BEGIN_3D_SEGMENTS ed 42 d4
4b d6 c7 21 _BEGIN_3D_SEGMENTS-1 11 _END_3D_SEGMENTS-1 cd
"""


class Build(NamedTuple):
    #: The labels, with the sprite table and the stars as they are now.
    data: Assembly
    #: The published version that the binary is most like.
    version: int
    routines: dict[int, str]


def recognise(ram: bytes) -> Build | None:
    found = commands_of(ram)
    if not found:
        return None
    spans = ((layout.SPRITE_TABLE, layout.SPRITE_TABLE_END), (layout.STAR_BANK, layout.HIMEM + 1))
    segments = tuple(Segment(start, ram[start:end]) for start, end in spans)

    def similarity(version: int) -> int:
        builds = (routines.of_build(version, option) for option in range(4))
        return max(len(found.items() & build.items()) for build in builds)

    version = max(range(NEWEST, OLDEST - 1, -1), key=similarity)
    return Build(Assembly(segments, _labels(ram[_CODE])), version, found)


def _labels(code: bytes) -> dict[str, int]:
    labels = {}
    for signature in _SIGNATURES.strip().splitlines():
        words = signature.split()
        names = [word for word in words if len(word) > 2]
        parts = ("(..)" if w in names else "." if w == ".." else rf"\x{w}" for w in words)
        if found := re.search("".join(parts).encode(), code, re.DOTALL):
            for name, operand in zip(names, found.groups(), strict=True):
                labels[name.removesuffix("-1")] = _word(operand) + name.endswith("-1")
    # Older libraries test only one end of these ranges.
    if "_END_FLIP_IMAGES" in labels:
        labels.setdefault("_BEGIN_FLIP_IMAGES", layout.OLD_DATA_AREA)
    if "_ZOOM_LIMIT_A" in labels and "_BEGIN_3D_SEGMENTS" in labels:
        labels["_BEGIN_3D_ZOOM_IMAGES"] = labels["_ZOOM_LIMIT_A"]
        labels["_END_3D_ZOOM_IMAGES"] = labels["_BEGIN_3D_SEGMENTS"]
        labels.setdefault("_END_3D_SEGMENTS", layout.DATA_AREA_END)
    return labels


def commands_of(ram: bytes) -> dict[int, str]:
    """Read the RSX table: the address of the names, then a jump for each name.

    Each command is there twice: at its routine, and then at its jump.
    """
    first = ram.find(_FIRST_COMMAND, _CODE.start, _CODE.stop)
    table = ram.find(first.to_bytes(2, "little", signed=True) + b"\xc3", _CODE.start, _CODE.stop)
    if first < 0 or table < 0:
        return {}
    names = re.findall(rb"[ -\x7f]*[\x80-\xff]", ram[first : _CODE.stop].partition(b"\0")[0])
    found = {}
    for number, name in enumerate(names):
        jump = table + 2 + _JUMP_BYTES * number
        command = bytes(byte & 0x7F for byte in name).decode("ascii")
        found[_word(ram[jump + 1 : jump + _JUMP_BYTES])] = found[jump] = command
    return found


def _word(data: bytes) -> int:
    return int.from_bytes(data, "little")
