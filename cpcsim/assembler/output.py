"""The assembled bytes, kept inside the areas that 8BP gives them."""

import re

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.assembler.assembly import Segment
from cpcsim.hardware import RAM_BYTES

MAX_ASSEMBLED_BYTES = 1 << 20  # blocks may overlap, so this is more than RAM holds

# A block must end in the first of these that holds its `org`: name, start, end.
Areas = tuple[tuple[str, int, int], ...]
AREAS: Areas = (
    ("the sprite table", layout.SPRITE_TABLE, layout.SPRITE_TABLE_END),
    ("8BP's data area", layout.DATA_AREA, layout.DATA_AREA_END),
    ("the map table and stars", layout.MAP_TABLE, layout.HIMEM + 1),
    # Games were published with the old memory map whose last images spill into the layout.
    ("8BP's data area and layout", layout.OLD_DATA_AREA, layout.STAR_BANK),
)


class Output:
    def __init__(self, areas: Areas) -> None:
        self._areas = (*areas, ("RAM", 0, RAM_BYTES))
        #: The address that labels get. `org` can store the bytes elsewhere, by `_shift`.
        self.address = self._shift = 0
        #: The highest address that may be written.
        self.limit = RAM_BYTES - 1
        #: False after `nocode`, where addresses advance and nothing is written.
        self.enabled = True
        self.has_code = False
        self._area = ""
        self._end = 0
        self._total = 0
        self._memory = bytearray(RAM_BYTES)
        self._written = bytearray(RAM_BYTES)

    def move(self, address: int, target: int) -> None:
        for name, start, end in self._areas:
            if self.has_code and end == layout.DATA_AREA_END and target > start:
                continue  # a game that has no layout may put a song after its images, and over it
            if start <= target < end and 0 <= address < RAM_BYTES:
                self.address, self._area, self._end = address, name, end
                self._shift = target - address
                return
        wrong = target if 0 <= address < RAM_BYTES else address
        raise InputError(f"the address {wrong} is outside RAM", fix="Give one from 0 to 65535.")

    def emit(self, data: bytes | bytearray) -> None:
        if not self._area:
            raise InputError(
                "this data has no address",
                fix=f'Put "org {layout.DATA_AREA}" before it, or start from make_graficos.',
            )
        start = self.address + self._shift
        end = start + len(data)
        if end > self._end:
            raise InputError(
                f"this data reaches {end - 1}, past the end of {self._area} at {self._end - 1}",
                fix="Make the data smaller, or move some of it with org.",
            )
        if data and self.enabled and end - 1 > self.limit:
            raise InputError(
                f'this reaches {end - 1}, past the "limit" of {self.limit}',
                fix="Make it smaller, or raise the limit.",
            )
        self._total += len(data)
        if self._total > MAX_ASSEMBLED_BYTES:
            raise InputError(
                f"more than {MAX_ASSEMBLED_BYTES:,} bytes are assembled",
                fix="Remove blocks that others overwrite.",
            )
        if self.enabled:
            self._memory[start:end], self._written[start:end] = data, b"\1" * len(data)
        self.address += len(data)

    def segments(self) -> tuple[Segment, ...]:
        runs = (run.span() for run in re.finditer(b"\1+", self._written))
        return tuple(Segment(start, bytes(self._memory[start:end])) for start, end in runs)
