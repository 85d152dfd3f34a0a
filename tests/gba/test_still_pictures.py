"""Frames of a still picture are not drawn, and that must never show."""

import numpy as np
import pytest

from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE
from gbasim.console import Console
from gbasim.system.cartridge.loading import Cartridge

ENDLESS_LOOP = (0xEAFF_FFFE).to_bytes(4, "little")
BITMAP_WITH_SPRITES = 0x1443
BIG_SPRITE = (0x0020, 0xC020, 0x0200)
DMA3, DMA_16_WORDS = 0x0400_00D4, 0x8400_0010


def copy_by_dma(console):
    console.step(100 * CYCLES_PER_LINE)  # into V-blank, where it goes as a block
    for offset, value in enumerate((0x0200_0000, reg.VRAM + 0x8000, DMA_16_WORDS)):
        console.write(DMA3 + 4 * offset, value, 4)


CHANGES = {
    "vram": lambda console: console.write(reg.VRAM + 0x9002, 0x1234),
    "a byte of the palette": lambda console: console.write(reg.PALETTE + 0x203, 0x12, 1),
    "oam": lambda console: console.write(reg.OAM, 0x0040_0060, 4),
    "a byte of a register": lambda console: console.write(reg.DISPCNT + 1, 0x04, 1),
    "the same reference point": lambda console: console.write(reg.BG2Y, 0, 4),
    "load": lambda console: console.load(reg.VRAM + 0x9000, bytes(64)),
    "dma": copy_by_dma,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_still_picture_follows_each_kind_of_change(change):
    whole, halved = consoles = [Console(Cartridge(ENDLESS_LOOP)) for _ in range(2)]
    noise = np.random.default_rng(0).bytes(reg.VRAM_SIZE)
    for console in consoles:
        console.load(reg.VRAM, noise)
        console.load(reg.PALETTE, noise[: reg.PALETTE_SIZE])
        console.load(reg.OAM, np.array(BIG_SPRITE, "<u2"))
        console.write(reg.DISPCNT, BITMAP_WITH_SPRITES)
        console.step(70 * CYCLES_PER_LINE)
    pictures = set()
    for frame in range(12):
        if frame == 6:
            for console in consoles:
                CHANGES[change](console)
        whole.step(CYCLES_PER_FRAME)
        for _ in range(2):  # less than a frame is always drawn
            halved.step(CYCLES_PER_FRAME // 2)
        assert np.array_equal(whole.frame, halved.frame), frame
        if frame >= 5:
            pictures.add(whole.frame.tobytes())
    assert len(pictures) > 1
    assert whole.snapshot() == halved.snapshot()


@pytest.mark.parametrize("dot", [0, 47, 500, 990, 1100])
@pytest.mark.parametrize("control", [BITMAP_WITH_SPRITES, reg.OBJ_ON | reg.OBJ_1D])
def test_a_still_picture_is_whole_wherever_the_steps_end(control, dot):
    console = Console(Cartridge(ENDLESS_LOOP))
    noise = np.random.default_rng(0).bytes(reg.VRAM_SIZE)
    console.load(reg.VRAM, noise)
    console.load(reg.PALETTE, noise[: reg.PALETTE_SIZE])
    console.load(reg.OAM, np.array([70, 0xC000, 0x0200], "<u2"))  # it begins at x = 0 of line 70
    console.write(reg.DISPCNT, control)
    console.step(2 * CYCLES_PER_FRAME + 70 * CYCLES_PER_LINE + dot)
    drawn = console.frame
    for _ in range(6):
        console.step(CYCLES_PER_FRAME)
        assert np.array_equal(console.frame, drawn)
