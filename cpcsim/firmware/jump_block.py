"""The table of the routines that Python serves. The modules of `calls` fill it."""

from collections.abc import Callable
from typing import NamedTuple

from cpcsim.firmware.entries import ENTRY_BYTES
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers

DISC_ROM = 7
#: A routine returns this to be run again in the next frame.
WAIT = "wait"
_FIRST_COMMAND = 0xC100  # in the upper ROM, past those that programs call by address

Action = Callable[[Packs, Registers], object]


class Routine(NamedTuple):
    action: Action
    #: Microseconds, besides those of the jump into the ROM and those that the action spends.
    time: int


#: By the address of the entry, or for the ROM's own entries and commands, by that in the ROM.
ROUTINES: dict[int, Routine] = {}
#: The address of each of the disc ROM's commands.
COMMANDS: dict[str, int] = {}


def routine(*addresses: int, time: int = 20) -> Callable[[Action], Action]:
    """Register a function as the routine at these addresses."""

    def register(action: Action) -> Action:
        ROUTINES.update(dict.fromkeys(addresses, Routine(action, time)))
        return action

    return register


def command(name: str, *, address: int = 0, time: int = 200) -> Callable[[Action], Action]:
    """Register a function as one of the disc ROM's commands, for KL FIND COMMAND to find."""
    COMMANDS[name] = address or _FIRST_COMMAND + ENTRY_BYTES * len(COMMANDS)
    return routine(COMMANDS[name], time=time)
