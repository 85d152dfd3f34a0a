"""The disc ROM's low-level commands that loaders use. Their names are single control codes."""

from cpcsim.firmware.jump_block import command
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers

_SECTOR_TIME = 22_000  # a ninth of a turn of the disc


@command("\x01", address=0xC033)
@command("\x02", address=0xC036)
@command("\x03", address=0xC039)
@command("\x07", address=0xC045)
@command("\x09", address=0xC04B)
def prepare(firmware: Packs, r: Registers) -> None:
    """Messages, timings, the format, the head's track and retries: an image needs none set."""
    r.carry = True


@command("\x04", address=0xC03C, time=_SECTOR_TIME)
def read_sector(firmware: Packs, r: Registers) -> None:
    """Sector C of track D, to HL."""
    disc = firmware.drive.disc
    sector = next((each for each in disc.tracks.get((r.d, 0), ()) if each.number == r.c), None)
    r.carry = sector is not None
    if sector is not None:
        firmware.write(r.hl, disc.sector_data(sector))
        r.a = 0
