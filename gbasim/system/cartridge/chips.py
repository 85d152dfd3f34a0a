"""The kinds of save chip, and their contents as a .sav file."""

import numpy as np

from beamcore.errors import InputError
from gbasim.system.state import SAVE_SIZE, State

SRAM, FLASH_64K, FLASH_128K, EEPROM = range(4)
CHIP_NAMES = ("SRAM", "64 KB of Flash", "128 KB of Flash", "EEPROM")

SRAM_SIZE = 0x8000
FLASH_BANK_SIZE = 0x1_0000
SMALL_EEPROM_SIZE, LARGE_EEPROM_SIZE = 0x200, 0x2000
ERASED = 0xFF

_SIZES = (SRAM_SIZE, FLASH_BANK_SIZE, SAVE_SIZE, LARGE_EEPROM_SIZE)
_CLOCK_BYTES = 16  # mGBA appends the state of a cartridge's clock


def install(c: State, rom_size: int, kind: int, data: bytes | None = None) -> None:
    """Fit a save chip, blank or holding a .sav file, beside a ROM of some size."""
    c["save_kind"] = kind
    c["eeprom_start"] = 0
    if kind == EEPROM:  # a ROM of over 16 MB leaves it only the last 256 bytes
        c["eeprom_start"] = 0x0DFF_FF00 if rom_size > 16 << 20 else 0x0D00_0000
    load_save(c, data or b"")


def load_save(c: State, data: bytes) -> None:
    """Fill the chip from a .sav file.

    Emulators and flash carts pad their files or cut them short, so only extra data is refused.
    """
    kind = c["save_kind"]
    size = _SIZES[kind]
    if len(data) % SMALL_EEPROM_SIZE == _CLOCK_BYTES:
        data = data[:-_CLOCK_BYTES]
    extra = data[size:]
    if extra.strip(b"\0\xff") and extra != (data[:size] * (len(data) // size))[size:]:
        raise InputError(
            f"the save has {len(data):,} bytes, and this ROM's {CHIP_NAMES[kind]} holds {size:,}",
            fix="Check that the save belongs to this game.",
        )
    c["save"][:] = np.frombuffer(data[:size].ljust(SAVE_SIZE, b"\xff"), np.uint8)
    c["save_changed"] = 0


def save_bytes(c: State) -> bytes:
    """The chip's contents, as other emulators' .sav files have them."""
    size = _SIZES[c["save_kind"]]
    if c["save_kind"] == EEPROM and c["eeprom_size"] == SMALL_EEPROM_SIZE:
        size = SMALL_EEPROM_SIZE
    return c["save"][:size].tobytes()
