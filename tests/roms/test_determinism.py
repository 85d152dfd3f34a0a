"""A console does the same however its steps are cut, and from a snapshot at any cycle."""

import copy

import numpy as np
import pytest

from beamcore import snapshots
from beamcore.errors import InputError
from gbasim import Console, Machine
from gbasim.clock import CYCLES_PER_FRAME
from gbasim.system.cartridge.loading import Cartridge
from tests.roms.building import build_rom, needs_arm

pytestmark = needs_arm

FRAMES = 6
# Everything at once, with the picture made of timer readings, so that one cycle's slip shows.
BUSY = r"""
#define DMA(n, from, to, control) do { AT32(0x040000B0 + 12 * n) = (u32)(from); \
    AT32(0x040000B4 + 12 * n) = (u32)(to); AT32(0x040000B8 + 12 * n) = (control); } while (0)
#define CLOCK AT16(0x0400010C)
#define NOISE ((volatile u16 *)0x02000000)
u32 count;

void interrupted(u16 flags) { NOISE[count++ & 255] = PALETTE[1 + (flags & 63)] = CLOCK; }

int main(void) {
    DISPCNT = 0x1444;
    AT16(0x04000204) = 0x4317;
    AT16(0x0400010E) = 0x80;
    AT32(0x04000080) = 0x0B000000;
    AT16(0x04000084) = 0x80;
    DMA(1, 0x08000000, 0x040000A0, 0xB6000000);
    AT32(0x04000100) = 0x0080FC00;
    AT32(0x04000104) = 0x00C4FFFB;
    on_interrupt = interrupted;
    DISPSTAT = 70 << 8;
    enable_interrupts(0x0815);
    for (u32 frame = 0;; frame++) {
        AT16(0x040000BA) = 0;
        DMA(0, NOISE, PALETTE, 0xA2400001);
        DMA(3, NOISE, OAM, 0x84000040);
        DMA(3, 0x08000000, VRAM + 0x8000, 0x84000100);
        DMA(3, NOISE, PALETTE + 64, 0x800001C0);
        NOISE[frame] = CLOCK;
        DMA(3, NOISE + frame, VRAM, 0xC1004B00);
        while (VCOUNT != 20) {}
        for (int n = 0; n < 900; n++) VRAM[n * 21] += CLOCK * n;
        DMA(3, VRAM, VRAM + 9000, 0x80000800);
        while (!(DISPSTAT & 2)) {}
        PALETTE[0] = CLOCK + KEYINPUT;
        vblank_intr_wait();
    }
}
"""


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return build_rom(tmp_path_factory.mktemp("busy"), BUSY)


def play(console, cuts=(), at_cut=lambda console: console):
    """Each frame's picture, and the last state of everything but the picture unit."""
    frames = []
    ends = {CYCLES_PER_FRAME * (n + 1) for n in range(FRAMES)}
    console.schedule([[2 * CYCLES_PER_FRAME + 999, 0x0200_0010, 0x7FFF, 2]])
    for cycle in sorted({*ends, *cuts}):
        console.step(cycle - console.cycle)
        if cycle in ends:
            frames.append(console.frame.tobytes())
            console.buttons = len(frames)
        else:
            console = at_cut(console)
    arrays = snapshots.unpack("GBA", console.snapshot())
    return frames, {name: a.tobytes() for name, a in arrays.items() if name.startswith("console")}


def random_cuts(seed, count):
    return np.random.default_rng(seed).integers(FRAMES * CYCLES_PER_FRAME, size=count).tolist()


@pytest.fixture(scope="module")
def whole(rom):
    frames, state = play(Console(rom))
    assert len(set(frames)) == FRAMES
    return frames, state


@pytest.mark.parametrize("count", [10, 1000, 100_000])
def test_any_split_of_a_step_gives_the_same(rom, whole, count):
    assert play(Console(rom), random_cuts(count, count)) == whole


def test_a_snapshot_at_any_cycle_gives_the_same(rom, whole):
    def reopened(console):
        fresh = Console(console.cartridge)
        fresh.restore(console.snapshot())
        return fresh

    assert play(Console(rom), random_cuts(1, 40), reopened) == whole
    assert play(Console(rom), random_cuts(2, 2), copy.deepcopy) == whole


def test_looking_changes_nothing(rom, whole):
    def look(console):
        assert len(console.peek(0x0400_0000, 0x400)) == 0x400
        assert console.registers["pc"] < 0x0A00_0000
        return console

    assert play(Console(rom), random_cuts(3, 300), look) == whole


def test_a_scene_opens_the_picture_of_a_consoles_snapshot(rom):
    console, machine = Console(rom), Machine()
    console.step(3 * CYCLES_PER_FRAME)
    machine.restore(console.snapshot())
    assert np.array_equal(machine.frame, console.frame)


def test_a_wrong_snapshot_is_refused_and_changes_nothing(rom):
    console = Console(rom)
    console.step(CYCLES_PER_FRAME)
    before = console.snapshot()
    arrays = snapshots.unpack("GBA", before)
    for data, cause in [
        (Machine().snapshot(), "a scene"),
        (Console(Cartridge(bytes(8))).snapshot(), "another ROM"),
        (snapshots.pack("GBA", arrays | {"console_cycle": 1 << 50}), "console_cycle"),
        (snapshots.pack("GBA", arrays | {"console_dma_channel": 4}), "console_dma_channel"),
        (snapshots.pack("GBA", arrays | {"console_beam_due": 0}), "console_beam_due"),
    ]:
        with pytest.raises(InputError, match=cause):
            console.restore(data)
    assert console.snapshot() == before
