"""All of a machine's state as one flat NumPy record, which every kernel takes as `s`.

Each field that a snapshot keeps states the range of its values here. The kernels stay in bounds
for any values in those ranges, in any combination.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_LINE, HEIGHT, WIDTH

State: TypeAlias = Any  # a record of STATE
Lanes: TypeAlias = Any  # a simd.Vector
as_int64: Any = np.int64  # in a kernel, int() would keep a narrow or literal type

# Where `s.io` has each register. An affine background's registers are AFFINE_STRIDE apart.
DISPCNT, GREENSWAP, DISPSTAT, VCOUNT, BG0CNT = range(5)
BG0HOFS, BG0VOFS, BG2PA, BG2PB, BG2PC, BG2PD, BG2X, WIN0H, WIN1H, WIN0V, WIN1V = (
    (address - reg.IO) // 2
    for address in (
        *(reg.BG0HOFS, reg.BG0VOFS, reg.BG2PA, reg.BG2PB, reg.BG2PC, reg.BG2PD, reg.BG2X),
        *(reg.WIN0H, reg.WIN1H, reg.WIN0V, reg.WIN1V),
    )
)
WININ, WINOUT, MOSAIC, BLDCNT, BLDALPHA, BLDY = (
    (address - reg.IO) // 2
    for address in (reg.WININ, reg.WINOUT, reg.MOSAIC, reg.BLDCNT, reg.BLDALPHA, reg.BLDY)
)
AFFINE_STRIDE = 8
REGISTERS = reg.IO_SIZE // 2

FIRST_BITMAP_MODE = 3
TILE_VRAM_SIZE = 0x1_0000  # the backgrounds' share of VRAM in modes 0-2
BITMAP_VRAM_SIZE = 0x1_4000  # and in modes 3-5
VRAM_REPEAT = 0x2_0000
VRAM_FOLD = 0x8000  # addresses past the end of VRAM fall back by this much

# `s.colors` is the palette, then this line's pixels of a direct-colour bitmap, then white. So one
# number of ten bits names any colour, and 0 is transparent in a layer.
OBJ_COLORS = 256
DIRECT_COLORS = 512
WHITE = 1023
COLOR_MASK = 0x03FF

# A sprite pixel is its colour's number and these. The merge's keys have the same priority and
# SEMI_TRANSPARENT bits, with the layer's rank between them.
SEMI_TRANSPARENT_SHIFT = 10
SEMI_TRANSPARENT = 1 << SEMI_TRANSPARENT_SHIFT
IN_MOSAIC = 0x0800
IN_WINDOW = 0x1000
PRIORITY_SHIFT = 14
PRIORITY_MASK = 0xC000

SPRITES = 128
SPRITE_SLOTS = CYCLES_PER_LINE // 2
HBLANK_FREE_SLOTS = 482
NOWHERE = -1  # no address

# Vectors overhang their span, so line buffers are padded at both ends. Pixel x is at MARGIN + x.
LANES = 32
MARGIN = 32
ROW = 352
PICTURE = WIDTH * HEIGHT
CACHE_LINE = 64  # bytes, on the host

# The meter's columns, each with a value per line.
SLOTS_NEEDED, SLOTS_AVAILABLE, FIRST_CUT, DRAW_WRITES, FIRST_ADDRESS, BLANK_BYTES = range(6)
METER_COLUMNS = 6
METER_ROWS = HEIGHT + 1  # the last is V-blank


class Field(NamedTuple):
    """A field's type and shape, and the least and greatest value where the type allows more."""

    kind: Any
    shape: tuple[int, ...] = ()
    limits: tuple[int, int] | None = None


def _number(low: int, high: int, *shape: int) -> Field:
    return Field(np.int64, shape, (low, high))


def _row(*shape: int) -> Field:
    return Field(np.uint16, (*shape, ROW))


_POINT = (-(1 << 40), 1 << 40)

SAVED = {
    # Memories; the spare items let a gather read 16 bits at the last address.
    "vram": Field(np.uint8, (reg.VRAM_SIZE + 64,)),
    "colors": Field(np.uint16, (COLOR_MASK + 1,)),
    "oam": Field(np.uint16, (reg.OAM_SIZE // 2,)),
    "pictures": Field(np.uint16, (2, PICTURE + LANES), (0, 0x7FFF)),
    # Line buffers
    "layers": Field(np.uint16, (4, ROW), (0, COLOR_MASK)),
    "sprite_rows": _row(2),  # by the line's parity: one is shown while the other is drawn
    "window_rows": _row(2),
    "top": _row(),
    "second": _row(),
    "top_color": _row(),
    # The beam
    "cycle": _number(0, 1 << 61),
    "io": _number(0, 0xFFFF, REGISTERS),
    "dispcnt_latch": _number(0, 0xFFFF, 4),  # DISPCNT at cycle 40, by line modulo 4
    "early_match": _number(0, 1),  # the V-counter match flag during cycle 0
    # Backgrounds
    "points": _number(*_POINT, 4),  # affine reference points: BG2's x and y, then BG3's
    "point_written": _number(0, 15),  # a bit for each
    "cursors": _number(*_POINT, 4),  # the points, as they advance along this line
    "texel_address": _number(NOWHERE, TILE_VRAM_SIZE - 1, 2),  # between a map and a pixel read
    "tile_entry": _number(0, 0xFFFF, 4),
    "tile_address": _number(0, 2 * TILE_VRAM_SIZE, 4),
    "tile_8bpp": _number(0, 1, 4),
    "tile_left": _number(0, 8, 4),  # pixels of the current tile still to draw
    "tile_data": _number(0, 0xFFFF, 4),
    "bg_mosaic_y": _number(0, 15),
    # The OAM fetcher
    "slots": _number(0, SPRITE_SLOTS),
    "entry": _number(0, SPRITES),
    "fetch_step": _number(0, 5),
    "wait": _number(0, 127),  # slots until the next step
    "pending_wait": _number(0, 127),  # the wait that starts after the next step
    "fetched": _number(0, 0xFFFF, 7),  # three attributes, then the matrix
    "obj_mosaic_y": _number(0, 15),
    "obj_mosaic_height": _number(1, 16),
    # The sprite drawer
    "sprite": _number(0, 0xFFFF, 7),
    "sprite_entry": _number(0, SPRITES),
    "sprite_x": _number(-512, 512),
    "sprite_end": _number(-512, 512),
    "sprite_delay": _number(0, 1),
    "sprite_flags": _number(0, 0xFFFF, 2),  # the OR of a row's pixel flags; 0 if it is empty
    "slots_needed": _number(0, 1 << 16),
    # Windows and the merge
    "window_x": _number(0, 1, 2),
    "window_y": _number(0, 1, 2),
    "mosaic_x": _number(0, WIDTH, 2),  # BG, OBJ
    "held_sprite": _number(0, 0xFFFF),
}

# How many of this line's cycles each unit has been through. Between steps, all equal `dot`.
PROGRESS = ("backgrounds_done", "sprites_done", "windows_done", "layers_done", "colors_done")

# An OAM entry as the drawer needs it, which `sprite_drawer.decode` explains.
_SPRITE_FIELDS = (
    *("valid", "affine", "start", "end", "slots", "origin", "top", "width", "height", "address"),
    *("is_8bpp", "flags", "flipped", "row_flip", "matrix", "middle", "pitch", "stride"),
    *("left", "right", "first_x", "first_offset"),
)
DECODED_SPRITE = np.dtype(
    {
        "names": _SPRITE_FIELDS,
        "formats": [np.uint16 if name == "flags" else np.int16 for name in _SPRITE_FIELDS],
        "itemsize": CACHE_LINE,
    }
)

_DERIVED = {
    "addresses": _row(),  # these five are scratch rows, between the passes over a line
    "indices": _row(),
    "entries": _row(),
    "offsets": Field(np.uint8, (2 * ROW,)),
    "texels": Field(np.uint8, (2 * ROW,)),
    "decoded": Field(DECODED_SPRITE, (SPRITES + 1,)),  # the last is the drawer's own
    "mosaic_rows": _row(5),  # the backgrounds and the sprites, in blocks
    "controls": _row(),
    "top_numbers": _row(),  # the colour numbers in `top`, until their colours are read
    "first_line": Field(np.uint8, (2 * SPRITES,)),  # where each OAM entry shows; then padding
    "line_count": Field(np.uint8, (2 * SPRITES,)),
    "run_starts": Field(np.int64, (4,)),  # a bit for each pixel of an affine background
    "meters": Field(np.int64, (2, METER_COLUMNS, METER_ROWS)),
    **dict.fromkeys(("line", "dot", "frames", "head", "tail"), Field(np.int64)),
    **dict.fromkeys(("oam_loaded", "metering", *PROGRESS), Field(np.int64)),
}

# Narrow fields come first: their sizes keep each other on cache lines.
_FIELDS = sorted((SAVED | _DERIVED).items(), key=lambda item: item[1].kind is np.int64)
STATE = np.dtype([(name, field.kind, field.shape) for name, field in _FIELDS], align=True)


def power_on() -> np.ndarray:
    """An array of one record, at cycle 0. The matrices are the identity, as the BIOS sets them."""
    block = np.zeros(STATE.itemsize + CACHE_LINE, np.uint8)
    start = -block.ctypes.data % CACHE_LINE
    state = block[start : start + STATE.itemsize].view(STATE)
    s = state[0]
    s["io"][[BG2PA, BG2PD, BG2PA + AFFINE_STRIDE, BG2PD + AFFINE_STRIDE]] = 0x100
    s["colors"][WHITE] = 0x7FFF
    s["texel_address"] = NOWHERE
    s["obj_mosaic_height"] = s["oam_loaded"] = 1
    return state
