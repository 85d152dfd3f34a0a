"""The firmware's volume and tone envelopes: their format in RAM, and a note's way through one.

An envelope is a count of sections, then three bytes for each: a count of steps, their size, and
the ticks that each lasts. It is read as it plays, so redefining it changes a note in progress.
Source: the firmware guide (SOFT 968), and register writes recorded on an emulated 6128.
"""

VOLUME_TABLE, TONE_TABLE = 0xB2A6, 0xB396  # where a 6128 would keep envelope 0
ENVELOPE_BYTES, MAX_SECTIONS = 16, 5
NUMBERS = range(1, 16)
REPEATS = 0x80  # in a tone envelope's count of sections
HARDWARE = 0x80  # a volume section from here up is the chip's envelope shape, then its period
ABSOLUTE = 0xF0  # a tone section from here up is a period of twelve bits, then a pause
LONGEST_PAUSE = 256  # which is written as 0
STEADY_TICKS = 200  # how long a volume envelope that is not defined lasts

Section = tuple[int, int, int]

_SECTION_BYTES = 3


def address(table: int, number: int) -> int:
    return table + ENVELOPE_BYTES * number


def hardware_section(shape: int, period: int) -> Section:
    return HARDWARE | shape, period & 0xFF, period >> 8 & 0xFF


def absolute_section(period: int, pause: int) -> Section:
    return ABSOLUTE | period >> 8, period & 0xFF, pause


def encode(sections: list[Section], *, repeats: bool = False) -> bytes:
    header = len(sections) | (REPEATS if repeats and sections else 0)
    return bytes([header, *(value & 0xFF for section in sections for value in section)])


class Envelope:
    """A note's place in an envelope, which it plays `runs` times."""

    __slots__ = ("_address", "_next", "_ram", "_runs", "_steps", "_timed_below", "wait")

    def __init__(self, ram: memoryview, table: int, number: int, runs: int = 1) -> None:
        self._ram, self._runs = ram, runs
        self._address = address(table, number)
        self._timed_below = HARDWARE if table == VOLUME_TABLE else ABSOLUTE
        self._next = self._steps = 0  # the next section, and the steps left in this one
        #: Ticks until the next step, or 0 if there is none.
        self.wait = 0

    @property
    def is_defined(self) -> bool:
        return bool(self._ram[self._address] & ~REPEATS)

    def step(self) -> Section | None:
        """Move on a step, and return its section. None when the envelope is over."""
        if not self._steps and not self._enter_section():
            return None
        self._steps -= 1
        return self._section()

    def _enter_section(self) -> bool:
        header = self._ram[self._address]
        if self._next >= min(header & ~REPEATS, MAX_SECTIONS):
            endless = self._timed_below == ABSOLUTE and header & REPEATS
            if not self.is_defined or not (endless or self._runs > 1):
                return False
            self._next, self._runs = 0, self._runs - 1
        self._next += 1
        count = self._section()[0]
        self._steps = count if 0 < count < self._timed_below else 1
        return True

    def _section(self) -> Section:
        start = self._address + 1 + _SECTION_BYTES * (self._next - 1)
        return self._ram[start], self._ram[start + 1], self._ram[start + 2]
