"""The assembled BIOS. `tools/build_bios.py` writes `assembled.txt`, so users need no assembler."""

import functools
from pathlib import Path

import numpy as np

from gbasim.system.state import BIOS_SIZE, State

LATCH_AT_START = 0xE129_F000  # what a read of the BIOS gives before any call or interrupt
# The registers that the boot code leaves set: SOUNDBIAS, RCNT and POSTFLG, by offset.
_AFTER_BOOT = {0x088: 0x0200, 0x134: 0x8000, 0x300: 0x0001}
LISTING = Path(__file__).with_name("assembled.txt")


@functools.cache
def _assembled() -> tuple[bytes, dict[int, str]]:
    code, names = bytearray(), {}
    for line in LISTING.read_text("ascii").splitlines():
        if line.endswith(":"):
            names[len(code)] = line[:-1]
        elif not line.startswith("#"):
            code += b"".join(int(word, 16).to_bytes(4, "little") for word in line.split())
    return bytes(code.ljust(BIOS_SIZE, b"\0")), names


def install(c: State) -> None:
    """Put the BIOS in a console, as it is once it has booted. The processor is reset apart."""
    c["bios"][:] = np.frombuffer(image(), np.uint8)
    c["bios_latch"] = LATCH_AT_START
    for offset, value in _AFTER_BOOT.items():
        c["io"][offset // 2] = value


def image() -> bytes:
    """The 16 KB at address 0."""
    return _assembled()[0]


def routines() -> dict[int, str]:
    """Each routine's name, by its first address, in order."""
    return dict(_assembled()[1])
