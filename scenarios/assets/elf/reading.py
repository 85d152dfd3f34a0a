"""Opening an ELF with pyelftools, and telling whether a ROM was built from it."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from beamcore.errors import InputError
from beamcore.files import read_bytes

MAX_ELF_BYTES = 256 << 20
ROM_START, MULTIBOOT_START = 0x0800_0000, 0x0200_0000
HEADER_BYTES = 0xC0  # gbafix fills these in after linking


@contextlib.contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Turn a damaged ELF into one clear line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # pyelftools raises errors of many kinds
        cause = f"it is not a whole ELF file ({error})"
        raise InputError(cause, file=path, fix="Build it again.") from None


def open_elf(path: Path) -> ELFFile:
    with parsing(path):
        elf = ELFFile(io.BytesIO(read_bytes(path, MAX_ELF_BYTES)))
        if (elf["e_machine"], elf.elfclass, elf.little_endian) != ("EM_ARM", 32, True):
            cause = f"it is a program for {elf.get_machine_arch() or 'another processor'}"
            raise InputError(cause, file=path, fix="Give the ELF of a GBA game.")
    return elf


def built_from(rom: bytes, elf: ELFFile) -> bool:
    """Whether the ROM holds all that the ELF loads. Its header and any padding may differ."""
    pieces = sorted(_loaded_sections(elf))
    in_rom = [piece for piece in pieces if piece[0] >= ROM_START]
    start = ROM_START if in_rom else MULTIBOOT_START
    for address, data in in_rom or pieces:
        offset = address - start
        skipped = max(0, HEADER_BYTES - offset)
        if offset < 0 or rom[offset + skipped : offset + len(data)] != data[skipped:]:
            return False
    return bool(pieces)


def _loaded_sections(elf: ELFFile) -> Iterator[tuple[int, bytes]]:
    """Each section's load address and bytes. A segment would include the gaps between them."""
    segments = list(elf.iter_segments("PT_LOAD"))
    for section in elf.iter_sections("SHT_PROGBITS"):
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_size"]:
            for segment in segments:
                if (
                    0
                    <= (inside := section["sh_offset"] - segment["p_offset"])
                    < segment["p_filesz"]
                ):
                    elf.stream.seek(section["sh_offset"])
                    yield segment["p_paddr"] + inside, elf.stream.read(section["sh_size"])
                    break
