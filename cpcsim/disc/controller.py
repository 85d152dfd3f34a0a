"""The µPD765 disc controller, as far as loaders use it to read sectors. From NEC's datasheet.

It answers at once: there is no seek time, rotation or overrun. Every drive holds the one disc.
Writing, formatting, scanning and reading a whole track are left out, and stop the run.
"""

from collections import deque
from collections.abc import Callable

from beamcore.errors import InputError
from cpcsim.disc.amsdos import Disc
from cpcsim.disc.image import Sector

# The main status register.
_BUSY, _EXECUTING, _TO_PROCESSOR, _READY = 0x10, 0x20, 0x40, 0x80
# Status registers 0, 1 and 3, which commands give as results.
_SEEK_END, _ABNORMAL_END, _INVALID = 0x20, 0x40, 0x80
_NO_ADDRESS_MARK, _NO_DATA, _END_OF_CYLINDER = 0x01, 0x04, 0x80
_TRACK_ZERO, _DRIVE_READY = 0x10, 0x20

_OPCODE_BITS, _UNIT_BITS, _SIDE_SHIFT = 0x1F, 0x07, 2
_LEFT_OUT = {0x02: "READ TRACK", 0x05: "WRITE DATA", 0x09: "WRITE DELETED DATA", 0x0D: "FORMAT"}
_LEFT_OUT |= dict.fromkeys((0x11, 0x19, 0x1D), "SCAN")


class Controller:
    def __init__(self, disc: Disc) -> None:
        self._disc = disc
        self._command = bytearray()
        self._output: deque[int] = deque()  # any sectors' bytes, and then the result
        self._result_length = 0
        self._track = 0
        self._ids_read = 0  # stands in for the disc's rotation
        self._seek_status: int | None = None
        #: By opcode: how many parameters the command has, and what gives its result.
        self._commands: dict[int, tuple[int, Callable[..., tuple[int, ...]]]] = {
            0x03: (2, lambda *_: ()),  # SPECIFY, which only sets times
            0x04: (1, self._sense_drive),
            0x06: (8, self._read_data),
            0x07: (1, self._seek),  # RECALIBRATE
            0x08: (0, self._sense_interrupt),
            0x0A: (1, self._read_id),
            0x0C: (8, self._read_data),  # READ DELETED DATA
            0x0F: (2, self._seek),
        }

    @property
    def status(self) -> int:
        """What port &FB7E reads."""
        if self._output:
            executing = _EXECUTING if len(self._output) > self._result_length else 0
            return _READY | _TO_PROCESSOR | _BUSY | executing
        return _READY | _BUSY if self._command else _READY

    @property
    def data(self) -> int:
        """What port &FB7F would read."""
        return self._output[0] if self._output else 0xFF

    def read(self) -> None:
        """`data` has been read."""
        if self._output:
            self._output.popleft()

    def write(self, value: int) -> None:
        if self._output:
            return
        self._command.append(value)
        opcode, *parameters = self._command
        if name := _LEFT_OUT.get(opcode & _OPCODE_BITS):
            fix = "The controller only reads sectors here. Save through the firmware's CAS calls."
            raise InputError(f"gives the disc controller its command {name}", fix=fix)
        count, run = self._commands.get(opcode & _OPCODE_BITS, (0, lambda: (_INVALID,)))
        if len(parameters) == count:
            self._command.clear()
            result = run(*parameters)
            self._output.extend(result)
            self._result_length = len(result)

    def _sectors(self, unit: int) -> list[Sector]:
        return self._disc.tracks.get((self._track, unit >> _SIDE_SHIFT & 1), [])

    def _sense_drive(self, unit: int) -> tuple[int, ...]:
        return (unit & _UNIT_BITS | _DRIVE_READY | (0 if self._track else _TRACK_ZERO),)

    def _seek(self, unit: int, track: int = 0) -> tuple[int, ...]:
        self._track, self._seek_status = track, _SEEK_END | unit & _UNIT_BITS
        return ()

    def _sense_interrupt(self) -> tuple[int, ...]:
        status, self._seek_status = self._seek_status, None
        return (_INVALID,) if status is None else (status, self._track)

    def _read_id(self, unit: int) -> tuple[int, ...]:
        if not (sectors := self._sectors(unit)):
            return _ABNORMAL_END | unit & _UNIT_BITS, _NO_ADDRESS_MARK, 0, 0, 0, 0, 0
        sector = sectors[self._ids_read % len(sectors)]
        self._ids_read += 1
        return unit & _UNIT_BITS, 0, 0, sector.track, sector.side, sector.number, sector.size_code

    def _read_data(
        self, unit: int, track: int, side: int, number: int, size_code: int, last: int, *_: int
    ) -> tuple[int, ...]:
        """A CPC never signals the end of a transfer, so even a good one ends "abnormally"."""
        sectors = {sector.number: sector for sector in reversed(self._sectors(unit))}
        status = _NO_DATA
        while (sector := sectors.pop(number, None)) and sector.track == track:
            self._output.extend(self._disc.sector_data(sector)[: 128 << min(size_code, 8)])
            if number == last:
                status = _END_OF_CYLINDER
                break
            number = (number + 1) & 0xFF
        return _ABNORMAL_END | unit & _UNIT_BITS, status, 0, track, side, number, size_code
