"""The kernels as other settings compile them. Each run is a process that calls this module."""

import os
import subprocess
import sys

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from beamcore import snapshots
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE
from gbasim.ppu import state
from gbasim.snapshot import ARRAY_NAMES
from tests.gba import scenes
from tests.paths import ROOT


def in_a_process(function, **settings):
    code = f"from tests.gba import test_kernels; test_kernels.{function.__name__}()"
    result = subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def random_snapshot(rng):
    """Every field at random within its limits, and often at one of them."""
    arrays = {"writes": np.empty((0, 4), np.int64)}
    for name, (kind, shape, limits) in state.SAVED.items():
        low, high = limits or (0, np.iinfo(kind).max)
        values = rng.integers(low, high, shape, endpoint=True)
        extreme = rng.choice([low, high], shape)
        arrays[ARRAY_NAMES[name]] = np.where(rng.random(shape) < 0.3, extreme, values).astype(kind)
    return snapshots.pack("GBA", arrays)


def checks_are_on():
    from numba import njit

    from beamcore.jit import inlined
    from beamcore.jit.simd import look_up, store

    @inlined
    def copy(array, base, last):
        store(array, 0, look_up(array, base, array, 0, np.uint16, 8))
        array[last] = 0

    checked = njit(lambda array, base, last: copy(array, base, last))
    checked(np.zeros(8, np.uint16), 7, 7)
    for base, last in (8, 7), (7, 8):
        with pytest.raises(IndexError):
            checked(np.zeros(8, np.uint16), base, last)


def play_noise():
    checks_are_on()
    for seed in range(160):
        rng, scene = np.random.default_rng(seed), scenes.random_scene(seed, seed % 8, count=500)
        if seed // 8 % 2:
            for name in ("io", "palette", "vram", "oam"):
                noise = rng.bytes(scene[name].nbytes) if seed % 5 else b"\xff" * scene[name].nbytes
                scene[name] = np.frombuffer(noise, scene[name].dtype)
        machine = scenes.ready(scene)
        if seed % 3:
            machine.start_meter()
        for cycles in np.diff([0, *scenes.random_cycles(rng, 300), CYCLES_PER_FRAME]):
            machine.step(cycles)
        machine.restore(random_snapshot(rng))
        for cycles in (*rng.integers(8, size=20), CYCLES_PER_LINE, CYCLES_PER_FRAME):
            machine.step(cycles)


def play_vectors():
    for path in scenes.VECTORS:
        scene = scenes.read(path)
        assert np.array_equal(scenes.picture(scene), scene["frame"]), path


def shuffle_tables():
    from numba import njit

    from beamcore.jit.shuffles import CAN_SHUFFLE_BYTES, CAN_SHUFFLE_HALFWORDS, shuffle_bytes
    from beamcore.jit.simd import load, store

    @njit
    def shuffle(table, row):
        for at in range(0, len(row), 16):
            store(row, at, shuffle_bytes(load(table, 0, 64), load(row, at, 16)))

    assert CAN_SHUFFLE_BYTES and not CAN_SHUFFLE_HALFWORDS
    rng = np.random.default_rng(0)
    table, row = rng.permutation(256)[:64].astype(np.uint8), rng.integers(0, 64, 4096, np.uint8)
    expected = table[row]
    shuffle(table, row)
    assert np.array_equal(row, expected)


@pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="this processor has no AVX2")
def test_avx2_alone_looks_up_a_tile_in_quarters():
    in_a_process(shuffle_tables, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx2")


def test_random_bytes_take_no_kernel_out_of_bounds():
    in_a_process(play_noise, NUMBA_BOUNDSCHECK="1")


def test_a_processor_with_no_vector_extensions_draws_the_same():
    in_a_process(play_vectors, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")


def test_importing_gbasim_does_not_import_numba():
    code = "import sys, gbasim.debug.explain; gbasim.Machine(); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
