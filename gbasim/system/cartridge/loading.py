"""Reading a program: a cartridge's ROM, a multiboot image, or an ELF file of either.

The header's logo and checksum are not required, since many homebrew builds have neither.
"""

import io
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from beamcore.errors import InputError
from beamcore.files import read_bytes
from beamcore.kinds import kind_of
from gbasim.system.cartridge.chips import EEPROM, FLASH_64K, FLASH_128K, SRAM

ROM, MAX_ROM_SIZE = 0x0800_0000, 32 << 20
EWRAM, EWRAM_SIZE = 0x0200_0000, 256 << 10
HEADER_SIZE = 0xC0  # a multiboot image's entry point follows it
MAX_ELF_SIZE = 256 << 20  # with debugging information

_TITLE = slice(0xA0, 0xAC)
_ELF_MAGIC = b"\x7fELF"
_ALLOCATED = 0x2  # the flag of a section that is in memory at run time
_BRANCH = 0xEA  # the top byte of an ARM `b`
_FIX = "Give the .gba or .elf file that the game's build makes."
_REBUILD = "Build or copy it again."

# Nintendo's save libraries leave their name in a ROM, and homebrew copies the habit.
_SAVE_ID = re.compile(rb"EEPROM_V|FLASH(?:1M|512)?_V|SRAM(?:_F)?_V")
_SAVE_KINDS = {
    b"EEPROM_V": EEPROM,
    b"FLASH1M_V": FLASH_128K,
    b"FLASH512_V": FLASH_64K,
    b"FLASH_V": FLASH_64K,
}
# A DS ROM may start with a branch too, so these are tried first.
_OTHER_MACHINES = {
    "a Nintendo DS ROM": rb".{192}\x24\xff\xae\x51.{152}\x56\xcf",
    "a Game Boy ROM": rb".{260}\xce\xed\x66\x66\xcc\x0d",
    "a NES ROM": rb"NES\x1a",
    "a Nintendo 64 ROM": rb"\x80\x37\x12\x40|\x37\x80\x40\x12",
    "a Mega Drive ROM": rb".{256} ?SEGA ",
}


class Cartridge(NamedTuple):
    """A program: the ROM, what EWRAM starts with (a multiboot image), and where it starts."""

    rom: bytes
    ewram: bytes = b""
    entry: int = ROM
    save_kind: int = SRAM

    @property
    def title(self) -> str:
        """The name in the header, which may be empty."""
        return (self.rom or self.ewram)[_TITLE].partition(b"\0")[0].decode("ascii", "replace")


def load_rom(path: Path | str) -> Cartridge:
    """Read a .gba, .mb or .elf file, going by its contents."""
    return parse_rom(read_bytes(Path(path), MAX_ELF_SIZE), Path(path))


def parse_rom(data: bytes, file: Path | None = None) -> Cartridge:
    """The program in a file's bytes."""
    try:
        if data.startswith(_ELF_MAGIC):
            program = _from_elf(data)
        else:
            program = _from_image(data, named_multiboot=bool(file and file.suffix.lower() == ".mb"))
    except InputError as error:
        error.file = file
        raise
    return program._replace(save_kind=save_kind(program.rom or program.ewram))


def save_kind(rom: bytes) -> int:
    """The chip that a ROM names. One that names none gets SRAM, as on a flash cart."""
    # Finding the common ending first is many times quicker than searching for the pattern.
    ends = (found.end() for found in re.finditer(b"_V", rom))
    names = {name for end in ends for name in _SAVE_ID.findall(rom, max(end - 10, 0), end)}
    return next((kind for name, kind in _SAVE_KINDS.items() if name in names), SRAM)


def _from_image(data: bytes, named_multiboot: bool) -> Cartridge:
    _check_image(data)
    if not named_multiboot:
        # Most multiboot images copy themselves from a cartridge. This serves the others too.
        return Cartridge(data, data if _is_linked_for_ewram(data) else b"")
    if len(data) > EWRAM_SIZE:
        raise _too_large("a multiboot image", len(data), EWRAM_SIZE)
    return Cartridge(b"", data, EWRAM + HEADER_SIZE if _branch_target(data, HEADER_SIZE) else EWRAM)


def _check_image(data: bytes) -> None:
    if not data:
        raise InputError("the file is empty", fix=_REBUILD)
    for name, pattern in _OTHER_MACHINES.items():
        if re.match(pattern, data, re.DOTALL):
            raise InputError(f"it is {name}, not a GBA ROM", fix=_FIX)
    start = _branch_target(data, 0)
    if start is None and not _starts_with_code(data):
        kind = kind_of(data)
        what = (
            f"it is {kind.name}, not" if kind else "it does not start with ARM code, so it is not"
        )
        raise InputError(f"{what} a GBA ROM", fix=_FIX)
    if len(data) > MAX_ROM_SIZE:
        raise _too_large("a cartridge", len(data), MAX_ROM_SIZE)
    if start is not None and start + 4 > len(data):
        cause = f"it is cut off: it has {len(data):,} bytes, and its code starts at byte {start:,}"
        raise InputError(cause, fix=_REBUILD)


def _too_large(what: str, size: int, limit: int) -> InputError:
    cause = f"it has {size:,} bytes, and {what} holds at most {limit:,}"
    return InputError(cause, fix="Make the game smaller, or remove any padding.")


def _branch_target(data: bytes, at: int) -> int | None:
    """The offset that the instruction at `at` leads to, if it is a branch."""
    if len(data) < at + 4 or data[at + 3] != _BRANCH:
        return None
    return at + 8 + 4 * int.from_bytes(data[at : at + 3], "little", signed=True)


def _starts_with_code(data: bytes) -> bool:
    """A bare program has no header, but its first ARM instructions have the condition "always"."""
    tops = data[3:8:4]
    return len(tops) == 2 and all(top >> 4 == 0xE for top in tops)


def _is_linked_for_ewram(data: bytes) -> bool:
    """Multiboot images are named .gba too, but their pointers lead into EWRAM, not the ROM."""
    if len(data) > EWRAM_SIZE:
        return False
    words = np.frombuffer(data, "<u4", len(data) // 4)
    functions = words[words & 1 == 1]  # Thumb ones: a cartridge's variables are in EWRAM too
    to_ewram, to_rom = (
        np.count_nonzero((functions > base) & (functions < base + len(data)))
        for base in (EWRAM, ROM)
    )
    return bool(to_ewram > 4 * to_rom)


def _from_elf(data: bytes) -> Cartridge:
    """Lay the segments out by their load addresses, as objcopy does to make the .gba."""
    entry, segments = _read_elf(data)
    in_rom = any(ROM <= address < ROM + MAX_ROM_SIZE for address, _ in segments)
    base, limit = (ROM, MAX_ROM_SIZE) if in_rom else (EWRAM, EWRAM_SIZE)
    if (size := sum(len(contents) for _, contents in segments)) > limit:
        raise _too_large("a cartridge" if in_rom else "a multiboot image", size, limit)
    image = bytearray()
    for address, contents in segments:
        offset = address - base
        if not 0 <= offset <= limit - len(contents):
            raise InputError(
                f"{len(contents):,} bytes load at {address:#010x}, outside the "
                f"{'cartridge' if in_rom else 'multiboot image'} ({limit:,} bytes at {base:#010x})",
                fix="Link it for the GBA, with a script that loads every section there.",
            )
        image += bytes(max(offset - len(image), 0))
        image[offset : offset + len(contents)] = contents
    if not image:
        raise InputError("it holds no code to load", fix=_FIX)
    if in_rom:
        return Cartridge(bytes(image))  # a console starts at the header, whatever the ELF says
    return Cartridge(b"", bytes(image), entry if entry % 4 == 0 and entry >> 24 == 2 else EWRAM)


def _read_elf(data: bytes) -> tuple[int, list[tuple[int, memoryview]]]:
    """The entry point, and each segment's load address and bytes."""
    from elftools.common.exceptions import ELFError  # late: it is slow to import
    from elftools.elf.elffile import ELFFile

    damaged = InputError("this ELF file is cut off or damaged", fix=_REBUILD)
    try:
        elf = ELFFile(io.BytesIO(data))
        if elf["e_machine"] != "EM_ARM" or not elf.little_endian:
            cause = f"it is a program for {elf.get_machine_arch()}, not for the GBA"
            raise InputError(cause, fix=_FIX)
        if elf["e_type"] != "ET_EXEC":
            raise InputError("it is an object file or a library, not a linked program", fix=_FIX)
        segments = [segment.header for segment in elf.iter_segments("PT_LOAD")]
        sections = [section.header for section in elf.iter_sections()]
    except InputError:
        raise
    except (ELFError, ValueError, OverflowError, AssertionError, RecursionError):
        raise damaged from None
    # A segment may also cover the file's own headers, which are no part of the program.
    stored = [each.sh_offset for each in sections if each.sh_flags & _ALLOCATED and each.sh_size]
    first = min(stored, default=0)
    parts = []
    for segment in segments:
        start, end = max(segment.p_offset, first), segment.p_offset + segment.p_filesz
        if segment.p_filesz and end > len(data):
            raise damaged
        if start < end:
            parts.append((segment.p_paddr + start - segment.p_offset, memoryview(data)[start:end]))
    return elf["e_entry"], parts
