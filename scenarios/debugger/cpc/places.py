"""A place is a BASIC line's number, an address in RAM, or an address in one of our ROMs."""

from cpcsim.basic.interpreter import MACHINE_CODE
from cpcsim.hardware import RAM_BYTES
from scenarios.debugger.base import Author

IN_RAM, IN_ROM = MACHINE_CODE, MACHINE_CODE + RAM_BYTES  # added to an address


def address_of(place: int) -> int:
    return place % RAM_BYTES


def basic_line(line: int) -> Author:
    return Author(f"BASIC line {line}", line)
