"""Waiting for the palette or VRAM in the cycles in which the picture unit reads them.

The cycles are those of `gbasim.ppu`, worked out from the registers, since the picture is drawn
later. Not modelled: the sprites' reads of OAM and VRAM, and the read of a blend's second colour.
"""

from beamcore.jit import inlined, kernel
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HBLANK_START, HEIGHT, WIDTH
from gbasim.ppu.affine_background import BG2_MAP_CYCLE, BITMAP_CYCLE
from gbasim.ppu.display import ENABLE_DELAY, LAYERS_SHIFT, MODE_LAYERS, MODE_TEXT_LAYERS
from gbasim.ppu.merge import MERGE_CYCLE
from gbasim.ppu.sprites import START_CYCLE
from gbasim.ppu.state import BG0CNT, BG0HOFS, DISPCNT, FIRST_BITMAP_MODE, VRAM_REPEAT
from gbasim.system import state as st
from gbasim.system.state import State
from gbasim.system.video import background_vram_size

FIRST_AFFINE_CYCLE = BG2_MAP_CYCLE - 2
FETCH_END = HBLANK_START - 1
# A bit for each of a tile's eight slots: its map entry is read in the first, and then its pixels.
SLOTS_4BPP, SLOTS_8BPP = 0b0010_0011, 0b1010_1011


@inlined
def _latched_dispcnt(c: State, line: int) -> int:
    """DISPCNT as the picture unit latched it on a recent line, counted from power-on."""
    unchanged = line * CYCLES_PER_LINE + START_CYCLE >= c.dispcnt_written
    return c.io[DISPCNT] if unchanged else c.dispcnt_latch[line & 3]


@inlined
def before_dispcnt_write(c: State) -> None:
    last = (c.cycle - 1 - START_CYCLE) // CYCLES_PER_LINE
    for line in range(last - ENABLE_DELAY, last + 1):
        c.dispcnt_latch[line & 3] = _latched_dispcnt(c, line)
    c.dispcnt_written = c.cycle


@inlined
def _text_reads(c: State, bg: int, dot: int) -> bool:
    slot = ((dot + 1) >> 2) + (c.io[BG0HOFS + 2 * bg] & 7)
    slots = SLOTS_8BPP if c.io[BG0CNT + bg] & reg.BG_256_COLORS else SLOTS_4BPP
    tile_start = dot - 4 * (slot & 7)
    return slot >= 8 and tile_start < FETCH_END and slots >> (slot & 7) & 1 != 0


@inlined
def _backgrounds_read(c: State, latched: int, dot: int) -> bool:
    mode = c.io[DISPCNT] & reg.MODE_MASK
    layers = (c.io[DISPCNT] & latched) >> LAYERS_SHIFT & MODE_LAYERS >> 4 * mode & 15
    text, turn = layers & MODE_TEXT_LAYERS >> 4 * mode, (dot + 1) & 3
    if text >> turn & 1:
        return _text_reads(c, turn, dot)
    if not FIRST_AFFINE_CYCLE <= dot < FETCH_END:
        return False
    if mode >= FIRST_BITMAP_MODE:
        return layers != 0 and (dot - BITMAP_CYCLE) & 3 == 0
    return layers & ~text & (reg.LAYER_BG3 if turn < 2 else reg.LAYER_BG2) != 0


@inlined
def _is_busy(c: State, region: int, latched: int, dot: int) -> bool:
    if region == st.VRAM_REGION:
        return _backgrounds_read(c, latched, dot)
    return 0 <= dot - MERGE_CYCLE < 4 * WIDTH and (dot - MERGE_CYCLE) & 3 == 0


@kernel
def wait_for_halfword(c: State, address: int) -> None:
    """Spend the cycle of one access to the palette or VRAM, and any that it must wait."""
    region, position = address >> st.REGION_SHIFT, c.cycle % CYCLES_PER_FRAME
    c.cycle += 1
    c.stable_until = 0
    if position >= HEIGHT * CYCLES_PER_LINE:
        return
    latched = _latched_dispcnt(c, (c.cycle - 1) // CYCLES_PER_LINE - ENABLE_DELAY)
    if (c.io[DISPCNT] | latched) & reg.FORCED_BLANK:
        return
    if region == st.VRAM_REGION and address & (VRAM_REPEAT - 1) >= background_vram_size(c):
        return
    dot = position % CYCLES_PER_LINE
    while _is_busy(c, region, latched, dot):
        dot += 1
        c.cycle += 1
