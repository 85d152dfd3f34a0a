"""SRAM and Flash, on the 8-bit bus at 0x0E000000. The commands and IDs are GBATEK's.

Not modelled: the time that Flash takes to write or erase, and Atmel's chips.
"""

from beamcore.jit import inlined, kernel
from gbasim.system.cartridge.chips import (
    EEPROM,
    ERASED,
    FLASH_64K,
    FLASH_128K,
    FLASH_BANK_SIZE,
    SRAM,
    SRAM_SIZE,
)
from gbasim.system.state import SAVE_SIZE, State

# A command is written to COMMAND_PORT, after FIRST_KEY there and SECOND_KEY at KEY_PORT.
COMMAND_PORT, KEY_PORT = 0x5555, 0x2AAA
FIRST_KEY, SECOND_KEY = 0xAA, 0x55
NO_COMMAND, ERASE_CHIP, ERASE_SECTOR, PREPARE_ERASE = 0x00, 0x10, 0x30, 0x80
SHOW_ID, PROGRAM, SELECT_BANK, RESET = 0x90, 0xA0, 0xB0, 0xF0

SECTOR_SIZE = 0x1000
PANASONIC_64K, SANYO_128K = 0x1B32, 0x1362  # the device, then the maker


@inlined
def store(c: State, index: int, value: int) -> None:
    """Set a byte of the save memory, noting any change."""
    index &= SAVE_SIZE - 1
    if c.save[index] != value:
        c.save[index] = value
        c.save_changed = 1


@kernel
def read_save(c: State, address: int) -> int:
    """A byte. The bus repeats it across a wider read."""
    if c.save_kind == SRAM:
        return c.save[address & (SRAM_SIZE - 1)]
    if c.save_kind == EEPROM:
        return ERASED  # nothing drives this bus
    offset = address & (FLASH_BANK_SIZE - 1)
    if c.flash_shows_id and offset < 2:
        chip = PANASONIC_64K if c.save_kind == FLASH_64K else SANYO_128K
        return (chip >> 8 * offset) & 0xFF
    return c.save[(c.flash_bank & 1) * FLASH_BANK_SIZE + offset]


@kernel
def _erase(c: State, start: int, size: int) -> None:
    for index in range(start, start + size):
        store(c, index, ERASED)


@inlined
def _run_command(c: State, offset: int, command: int) -> None:
    may_erase = c.flash_command == PREPARE_ERASE
    c.flash_command = NO_COMMAND
    if may_erase and command == ERASE_SECTOR:
        _erase(c, c.flash_bank * FLASH_BANK_SIZE + (offset & -SECTOR_SIZE), SECTOR_SIZE)
    elif offset != COMMAND_PORT:
        return
    elif may_erase and command == ERASE_CHIP:
        _erase(c, 0, SAVE_SIZE)
    elif command == SHOW_ID:
        c.flash_shows_id = 1
    elif command == RESET:
        c.flash_shows_id = 0
    else:
        c.flash_command = command


@inlined
def _write_flash(c: State, offset: int, value: int) -> None:
    unlocked = c.flash_unlocked
    c.flash_unlocked = 0
    if c.flash_command == PROGRAM:
        store(c, c.flash_bank * FLASH_BANK_SIZE + offset, value)
        c.flash_command = NO_COMMAND
    elif c.flash_command == SELECT_BANK and offset == 0:
        c.flash_bank = value & 1 if c.save_kind == FLASH_128K else 0
        c.flash_command = NO_COMMAND
    elif unlocked == 2:
        _run_command(c, offset, value)
    elif offset == COMMAND_PORT and value == FIRST_KEY:
        c.flash_unlocked = 1
    elif unlocked == 1 and offset == KEY_PORT and value == SECOND_KEY:
        c.flash_unlocked = 2
    elif value == RESET:  # the one command that needs no keys
        c.flash_shows_id = 0
        c.flash_command = NO_COMMAND


@kernel
def write_save(c: State, address: int, value: int) -> None:
    """Write the low byte of `value`."""
    if c.save_kind == SRAM:
        store(c, address & (SRAM_SIZE - 1), value & 0xFF)
    elif c.save_kind != EEPROM:
        _write_flash(c, address & (FLASH_BANK_SIZE - 1), value & 0xFF)
