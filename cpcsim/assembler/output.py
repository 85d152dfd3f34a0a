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
        self.address = 0
        self._area = ""
        self._end = 0
        self._total = 0
        self._memory = bytearray(RAM_BYTES)
        self._written = bytearray(RAM_BYTES)

    def move(self, address: int) -> None:
        for name, start, end in self._areas:
            if start <= address < end:
                self.address, self._area, self._end = address, name, end
                return
        raise InputError(f"the address {address} is outside RAM", fix="Give one from 0 to 65535.")

    def emit(self, data: bytes | bytearray) -> None:
        if not self._area:
            raise InputError(
                "this data has no address",
                fix=f'Put "org {layout.DATA_AREA}" before it, or start from make_graficos.',
            )
        start, end = self.address, self.address + len(data)
        if end > self._end:
            raise InputError(
                f"this data reaches {end - 1}, past the end of {self._area} at {self._end - 1}",
                fix="Make the data smaller, or move some of it with org.",
            )
        self._total += len(data)
        if self._total > MAX_ASSEMBLED_BYTES:
            raise InputError(
                f"more than {MAX_ASSEMBLED_BYTES:,} bytes are assembled",
                fix="Remove blocks that others overwrite.",
            )
        self._memory[start:end], self._written[start:end] = data, b"\1" * len(data)
        self.address = end

    def segments(self) -> tuple[Segment, ...]:
        runs = (run.span() for run in re.finditer(b"\1+", self._written))
        return tuple(Segment(start, bytes(self._memory[start:end])) for start, end in runs)
