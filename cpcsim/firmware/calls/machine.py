"""The machine pack's calls, which go straight to the hardware, and starting a program."""

from beamcore.errors import InputError
from cpcsim.firmware import addresses, entries, jump_block
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import INTERRUPT_CODE, Packs
from cpcsim.firmware.registers import Registers


@routine(addresses.INITIALISE, time=25_000)
def initialise(firmware: Packs, r: Registers) -> None:
    """Put everything as it is at switch-on, with no BASIC."""
    firmware.restore_entries(entries.START, entries.END)
    firmware.write(addresses.INTERRUPT_JUMP, INTERRUPT_CODE)
    for entry in (0xBCC8, 0xBB00, 0xBCA7, 0xBBFF, 0xBB4E, 0xBBBA):  # each pack's own reset
        jump_block.ROUTINES[entry].action(firmware, Registers())
    firmware.write(addresses.TIME, bytes(4))
    firmware.write(addresses.RAM_SELECTION, bytes(2))


@routine(addresses.LOAD_FAILED)
def load_failed(firmware: Packs, r: Registers) -> None:
    raise InputError(
        "the loader given to MC BOOT PROGRAM (&BD13) failed",
        fix="Check that the disc has the program's files.",
    )


@routine(0xBD19, time=0)
def wait_flyback(firmware: Packs, r: Registers) -> None:
    """For BASIC's CALL. Machine code has the one in `routines.asm`."""
    firmware.screen.wait_for_flyback()


@routine(0xBD1C)
def set_mode(firmware: Packs, r: Registers) -> None:
    if r.a < 3:
        firmware.screen.send_mode(r.a)


@routine(0xBD1F, time=40)
def screen_offset(firmware: Packs, r: Registers) -> None:
    firmware.screen.send_start(r.a << 8, r.hl)


@routine(0xBD28, 0xBD58)
def set_up_printer(firmware: Packs, r: Registers) -> None:
    """The printer takes every character as it is, so there is nothing to reset or translate."""
    r.carry = True


@routine(0xBD2E)
def busy_printer(firmware: Packs, r: Registers) -> None:
    r.carry = False


@routine(0xBD31, 0xBDF1, time=40)
def send_printer(firmware: Packs, r: Registers) -> None:
    firmware.text.record(chr(r.a & 0x7F))
    r.carry = True


@routine(0xBD37, time=4000)
def jump_restore(firmware: Packs, r: Registers) -> None:
    firmware.restore_entries(entries.START, entries.INDIRECTIONS)
