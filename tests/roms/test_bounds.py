"""No ROM, register or snapshot takes the console out of bounds, or stops frames from passing."""

import os
import subprocess
import sys

import numpy as np

from beamcore import snapshots
from gbasim import Console
from gbasim.clock import CYCLES_PER_FRAME
from gbasim.system import state
from gbasim.system.cartridge.loading import Cartridge
from gbasim.system.snapshot import ARRAY_NAMES
from tests.paths import ROOT

ROM, IO, DMA0 = 0x0800_0000, 0x0400_0000, 0x0400_00B0
EDGES = [0, 0x400, 0x4000, 0x8000, 0x1_8000, 0x2_0000, 0x4_0000, 0x100_0000]


def address(rng):
    """Near the end of a memory, or of a mirror."""
    return int((rng.integers(17) << 24) + rng.choice(EDGES) + rng.integers(-40, 8)) & state.WORD


def disturb(console, rng):
    """Random code soon loses itself, so aim it at the memories and start the other units."""
    c = console.record
    c["r"][:15] = [address(rng) for _ in range(15)]
    c["r"][15], c["thumb"], c["halted"] = ROM + 4 * rng.integers(256), rng.integers(2), 0
    c["pipeline"] = 0
    for width in 1, 2, 4, 1, 2, 4:
        console.write(IO + int(rng.integers(0x310)), int(rng.integers(1 << 32)), width)
        console.write(address(rng), int(rng.integers(1 << 32)), width)
        console.read(address(rng), width)
    control = int(rng.integers(1 << 16)) << 16 | int(rng.integers(200))
    channel = DMA0 + 12 * int(rng.integers(4))
    for n, value in (2, 0), (0, address(rng)), (1, address(rng)), (2, control):
        console.write(channel + 4 * n, value, 4)


def random_snapshot(console, rng):
    """Every field at random within its limits, and often at one. Only the clocks must agree."""
    arrays = snapshots.unpack("GBA", console.snapshot())
    for name, (kind, shape, limits) in state.SAVED.items():
        low, high = limits or (0, np.iinfo(kind).max)
        if name in state.DUE:
            low = int(console.record["cycle"]) + 1
        if name not in ("cycle", "step_end", "prefetch_ready"):
            values = rng.integers(low, high, shape, kind, endpoint=True)
            extreme = rng.choice(np.array([low, high], kind), shape)
            arrays[ARRAY_NAMES[name]] = np.where(rng.random(shape) < 0.5, extreme, values)
    return snapshots.pack("GBA", arrays)


def step(console, cycles):
    end = console.cycle + cycles
    console.step(cycles)
    assert console.cycle == end <= console.record["cycle"] < end + 8 * CYCLES_PER_FRAME


def play_noise(seeds=48):
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        rom = rng.bytes(rng.choice([0, 5, 1024, 0x2_0002]))
        console = Console(Cartridge(rom, rng.bytes(4096), save_kind=seed % 4))
        if seed % 2:
            console.start_meter()
        step(console, CYCLES_PER_FRAME)
        for _ in range(60):
            disturb(console, rng)
            step(console, int(rng.integers(10_000)))
        if seed % 3 == 0:
            console.restore(random_snapshot(console, rng))
        step(console, CYCLES_PER_FRAME)


def play_checked():
    console = Console(Cartridge(bytes(8)))
    console.record["fifo_head"] = state.FIFO_SIZE  # beyond its limits, to show that checks are on
    console.record["fifo_count"] = 1
    console.write(IO + 0x84, 0x80)
    console.write(IO + 0x100, 0x80_FFFF, 4)
    try:
        console.step(100)
    except IndexError:
        play_noise()
    else:
        sys.exit("bounds are not checked")


def test_random_bytes_take_no_kernel_out_of_bounds_and_frames_pass():
    result = subprocess.run(
        [sys.executable, "-c", "from tests.roms import test_bounds; test_bounds.play_checked()"],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr


def test_frames_pass_while_dma_holds_the_bus_for_whole_pictures():
    console = Console(Cartridge((0xEAFF_FFFE).to_bytes(4, "little")))  # b .
    for n, value in enumerate((0x0200_0000, 0x0500_0000, 0xA340_0000)):
        console.write(DMA0 + 4 * n, value, 4)
        console.write(DMA0 + 12 + 4 * n, value, 4)
    console.load(0x0200_0000, b"\x1f\0")
    step(console, 10 * CYCLES_PER_FRAME)
    assert (console.frame == 0x1F).all()
