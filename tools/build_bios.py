"""Assemble `gbasim/system/bios/bios.s` into `assembled.txt`. Needs binutils-arm-none-eabi.

Run: python -m tools.build_bios
"""

import math
import struct
import subprocess
import tempfile
import textwrap
from pathlib import Path

from elftools.elf.elffile import ELFFile

from gbasim.system.bios import calls
from gbasim.system.bios.image import LISTING

SHARED = (
    "CALL_OPCODE",
    "DIVIDE",
    "SQUARE_ROOT",
    "ARC_TANGENT",
    "ARC_TANGENT_2",
    "KEY_TO_FREQUENCY",
)


def assemble(folder: Path) -> Path:
    sines = (int(0x4000 * math.sin(step * math.tau / 256)) for step in range(256 + 64))
    (folder / "sines.s").write_text("".join(f".hword {sine}\n" for sine in sines))
    defined = [f"--defsym={name}={getattr(calls, name)}" for name in SHARED]
    source = str(LISTING.with_name("bios.s"))
    for command in (
        ["arm-none-eabi-as", "-mcpu=arm7tdmi", *defined, source, "-o", "bios.o"],
        ["arm-none-eabi-ld", "-Ttext=0", "--entry=Vectors", "bios.o", "-o", "bios.elf"],
    ):
        subprocess.run(command, cwd=folder, check=True)
    return folder / "bios.elf"


def listing() -> str:
    """Each routine's name, and then its words."""
    with tempfile.TemporaryDirectory() as folder, assemble(Path(folder)).open("rb") as file:
        elf = ELFFile(file)
        code = next(elf.iter_sections("SHT_PROGBITS")).data()
        names = {
            symbol["st_value"]: symbol.name
            for symbol in next(elf.iter_sections("SHT_SYMTAB")).iter_symbols()  # type: ignore[attr-defined]
            if symbol["st_info"]["bind"] == "STB_GLOBAL" and symbol["st_value"] < len(code)
        }
    starts = sorted(names)
    lines = ["# Built from bios.s by: python -m tools.build_bios"]
    for start, end in zip(starts, [*starts[1:], len(code)], strict=True):
        words = " ".join(f"{word:08X}" for (word,) in struct.iter_unpack("<I", code[start:end]))
        lines += [f"{names[start]}:", *textwrap.wrap(words, 72)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    LISTING.write_text(listing(), "ascii")
