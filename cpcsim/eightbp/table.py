"""Setting the sprite table and other memory: SETUPSP, LOCATESP, PEEK and POKE."""

import struct

from cpcsim import layout
from cpcsim.eightbp.animation import Animation
from cpcsim.eightbp.context import POSITION, WORD, Context, entry_of
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.eightbp.references import Variable
from cpcsim.hardware import RAM, SCREEN, signed
from cpcsim.layout import FRAME, IMAGE, ROUTE, SEQUENCE, SEQUENCE_FRAMES, VX, VY, Y

_ENTRY = struct.Struct("<xhh2xBxH5x")  # y, x, sequence, image
_UNSET_IMAGE = 34000
#: The table as the library's own file has it, before a project's data or program changes it.
INITIAL_TABLE = _ENTRY.pack(50, 50, 2, _UNSET_IMAGE) + (layout.SPRITES - 1) * _ENTRY.pack(
    0, 0, 1, _UNSET_IMAGE
)


class Table:
    def __init__(self, ctx: Context, animation: Animation) -> None:
        self._ctx, self._animation = ctx, animation

    def setupsp(self, sprite: int, field: int, value: int) -> None:
        ctx, entry, field = self._ctx, entry_of(sprite), field & 0xFF
        ctx.ram[entry + field] = value & 0xFF
        if field == IMAGE:
            ctx.elapsed += costs.SETUPSP_IMAGE
            WORD.pack_into(ctx.ram, entry + IMAGE, value & 0xFFFF)
            if 0 <= value < 256:
                ctx.run(jobs.IMAGE_OF, entry)
        elif field == SEQUENCE:
            ctx.elapsed += costs.SETUPSP_SEQUENCE
            ctx.ram[entry + FRAME] = SEQUENCE_FRAMES - 1
            self._animation.advance(entry)
        elif field == ROUTE:
            ctx.elapsed += costs.SETUPSP_ROUTE
            ctx.state["steps"][0, sprite & 0xFF] = 0
        else:
            ctx.elapsed += costs.SETUPSP

    def setupsp_speeds(self, sprite: int, _field: int, vy: int, vx: int) -> None:
        ctx, entry = self._ctx, entry_of(sprite)
        ctx.elapsed += costs.SETUPSP_SPEEDS
        ctx.ram[entry + VY], ctx.ram[entry + VX] = vy & 0xFF, vx & 0xFF

    def locatesp(self, sprite: int, y: int, x: int) -> None:
        self._ctx.elapsed += costs.LOCATESP
        POSITION.pack_into(self._ctx.ram, entry_of(sprite) + Y, y & 0xFFFF, x & 0xFFFF)

    def peek(self, address: int, variable: Variable) -> None:
        ctx = self._ctx
        ctx.elapsed += costs.PEEK
        if _touches_screen(address):
            with ctx.clock.preview():
                word = ctx.word(address)
        else:
            word = ctx.word(address)
        variable.value = signed(word)

    def poke(self, address: int, value: int) -> None:
        ctx = self._ctx
        ctx.elapsed += costs.POKE
        if _touches_screen(address):
            ctx.send(
                [(costs.POKE, (address + i) & 0xFFFF, value >> 8 * i & 0xFF, RAM) for i in (0, 1)]
            )
        else:
            ctx.set_word(address, value)


def _touches_screen(address: int) -> bool:
    return address & 0xFFFF >= SCREEN - 1
