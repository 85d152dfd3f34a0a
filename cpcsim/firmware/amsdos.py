"""What the disc ROM does for BASIC and for machine code alike: loading, messages and commands."""

from collections.abc import Callable, Sequence
from typing import Any

from cpcsim.disc.drive import BYTE_TIME, OPEN_TIME
from cpcsim.disc.errors import DiscError, Status
from cpcsim.disc.names import USERS
from cpcsim.firmware.packs import Packs
from cpcsim.hardware import RAM_BYTES, SCREEN

_BANK_BYTES = 0x4000


def load(firmware: Packs, address: int, data: bytes) -> None:
    """Copy a file into the banks that are switched in. A screen fills as the time passes."""
    clock, machine = firmware.clock, firmware.clock.machine
    while data:
        count = _BANK_BYTES - address % _BANK_BYTES
        part, offset = data[:count], machine.ram_offset(address)
        if SCREEN <= offset < RAM_BYTES:
            clock.store(offset, part, BYTE_TIME * len(part))
        else:
            machine.memory.data[offset : offset + len(part)] = part
            clock.spend(BYTE_TIME * len(part))
        address, data = (address + count) % RAM_BYTES, data[count:]


def report(firmware: Packs, error: DiscError) -> None:
    firmware.drive.status = error.status
    if error.message:
        firmware.text.write(0, f"\r\n{error.message}\r\n")


def print_catalogue(firmware: Packs) -> None:
    firmware.clock.spend(OPEN_TIME)
    firmware.text.write(0, firmware.drive.catalogue(firmware.text.windows[0].width))


def _directory(firmware: Packs, pattern: str = "") -> None:
    firmware.text.write(0, firmware.drive.directory(pattern, firmware.text.windows[0].width))


def _set_user(firmware: Packs, user: int) -> None:
    if user not in USERS:
        raise _bad_command()
    firmware.drive.user = user


#: Each bar command's action, the types of its arguments, and how many of them it needs.
COMMANDS: dict[str, tuple[Callable[..., object], tuple[type, ...], int]] = {
    "DIR": (_directory, (str,), 0),
    "ERA": (lambda firmware, pattern: firmware.drive.erase(pattern), (str,), 1),
    "REN": (lambda firmware, new, old: firmware.drive.rename(new, old), (str, str), 2),
    "USER": (_set_user, (int,), 1),
    "DRIVE": (lambda *_: None, (str,), 1),
    # Both drives, and the tape, hold the one disc.
    **dict.fromkeys(
        ("A", "B", "DISC", "DISC.IN", "DISC.OUT", "TAPE", "TAPE.IN", "TAPE.OUT"),
        (lambda _: None, (), 0),
    ),
}


def run_command(firmware: Packs, name: str, arguments: Sequence[Any]) -> None:
    """A string may be given as its descriptor's address. A failure only prints a message."""
    action, types, needed = COMMANDS[name]
    try:
        if not needed <= len(arguments) <= len(types):
            raise _bad_command()
        values = [
            _string_at(firmware, value) if kind is str and not isinstance(value, str) else value
            for kind, value in zip(types, arguments, strict=False)
        ]
        if types[:1] == (str,):
            firmware.clock.spend(OPEN_TIME)
        action(firmware, *values)
    except DiscError as error:
        report(firmware, error)


def _string_at(firmware: Packs, descriptor: int) -> str:
    def read(address: int, count: int) -> bytes:
        return bytes(firmware.peek((address + at) % RAM_BYTES) for at in range(count))

    length, low, high = read(descriptor, 3)
    return read(high << 8 | low, length).decode("latin-1")


def _bad_command() -> DiscError:
    return DiscError(Status.BAD_COMMAND, "the command's arguments are wrong")
