"""The machine against the reference frames and the per-cycle model."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings, strategies

import gbasim
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HEIGHT
from tests.gba import model, scenes
from tests.paths import DATA, needs_shared

references = pytest.mark.parametrize(
    "path", scenes.VECTORS + scenes.REAL_FRAMES, ids=lambda path: path.stem
)


def assert_same(picture, expected):
    wrong = np.argwhere(picture != expected)
    assert len(wrong) == 0, f"{len(wrong)} pixels differ, the first at y, x = {wrong[0]}"


def test_every_vector_is_here():
    assert len(scenes.VECTORS) == 168


@needs_shared
def test_every_real_frame_is_here():
    assert len(scenes.REAL_FRAMES) == 20


@references
def test_reference_frame_whole_and_cut_at_random_cycles(path):
    scene = scenes.read(path)
    assert_same(scenes.picture(scene), scene["frame"])
    cuts = scenes.random_cycles(np.random.default_rng(list(path.stem.encode())), 2000)
    assert_same(scenes.picture(scene, cuts), scene["frame"])


@references
def test_the_model_draws_the_reference_frame(path):
    scene = scenes.read(path)
    assert_same(model.picture(scene), scene["frame"])


@pytest.mark.parametrize("name", ["walk", "mode2", "crowd", "floor", "text", "midline"])
def test_a_benchmark_scene_has_the_same_picture_on_every_lap(name):
    scene = scenes.read(DATA / "gba" / "bench" / f"{name}.npz")
    machine = scenes.loaded(scene)
    machine.step(CYCLES_PER_FRAME)
    for n, table in enumerate([*scene["writes"], scene["writes"][0]]):
        machine.schedule(table)
        machine.step(CYCLES_PER_FRAME)
        if n % len(scene["writes"]) == 0:
            assert_same(machine.frame, scene["frame"])


@settings(max_examples=120)
@given(scenes.recipes)
def test_the_kernels_agree_with_the_model(recipe):
    scene = scenes.random_scene(*recipe)
    expected = model.picture(scene)
    assert_same(scenes.picture(scene), expected)
    cuts = scenes.random_cycles(np.random.default_rng(recipe[0] + 1), 1000)
    assert_same(scenes.picture(scene, cuts), expected)


@pytest.mark.parametrize("mode", range(6))
def test_single_cycles_give_the_same_picture(mode):
    scene = scenes.random_scene(mode, mode)
    assert_same(scenes.picture(scene, range(30 * CYCLES_PER_LINE)), scenes.picture(scene))


@pytest.mark.parametrize("seed", range(6))
def test_a_v_blank_in_one_step_leaves_the_same_state_as_line_by_line(seed):
    scene = scenes.random_scene(seed, 0, targets=["DISPCNT", "windows"], count=seed)
    blank = range(HEIGHT * CYCLES_PER_LINE, CYCLES_PER_FRAME, CYCLES_PER_LINE)
    rng = np.random.default_rng(seed)
    scene["writes"][:, 0] = np.sort(rng.integers(blank.start, blank.stop, seed))
    whole, by_lines = scenes.ready(scene), scenes.ready(scene)
    for machine in whole, by_lines:
        machine.step(blank.start - 1)
        machine.write(reg.WIN0V, 170 << 8 | 100)
        machine.write(reg.WIN1V, 100 << 8 | 200)
        machine.write(reg.DISPCNT, seed)
    whole.step(1 + len(blank) * CYCLES_PER_LINE)
    for cycles in 1, *[CYCLES_PER_LINE] * len(blank):
        by_lines.step(cycles)
    assert whole.snapshot() == by_lines.snapshot()


@pytest.mark.parametrize("mode", [2, 3, 4, 5])
def test_steps_at_the_limits_of_the_fast_paths_agree_with_the_model(mode):
    scene = scenes.random_scene(mode, mode, features=[], count=0)
    scene["io"][0] |= reg.BG2_ON | reg.BG3_ON
    steps = [0, 1, -1, 0x7F, 0x80, -0x80, 0x100, -0x100, 0x400, 0x401, 0x7FFF, -0x8000]
    rng, writes = np.random.default_rng(mode), []
    for line in range(HEIGHT):
        for first in reg.BG2PA, reg.BG3PA:
            dx, dy = (0x100, 0) if line % 4 == 0 else rng.choice(steps, 2)
            x, y = rng.choice([-1, 0, 127, 128, 159, 239], 2) * 256 + rng.choice([0, 255], 2)
            control = reg.BG2CNT + 2 * (first == reg.BG3PA)
            writes.append(
                (line * CYCLES_PER_LINE, control, rng.integers(1 << 16) & ~reg.BG_MOSAIC, 2)
            )
            for offset, value in (0, dx), (4, dy), (8, x), (12, y):
                writes.append((line * CYCLES_PER_LINE, first + offset, value, 4))
    scene["writes"] = np.array(writes, np.int64)
    assert_same(scenes.picture(scene), model.picture(scene))


@settings(max_examples=30)
@given(scenes.recipes)
def test_writing_by_hand_is_the_same_as_scheduling(recipe):
    scene = scenes.random_scene(*recipe)
    machine = scenes.loaded(scene)
    for cycle, address, value, width in scene["writes"].tolist():
        machine.step(CYCLES_PER_FRAME + cycle - machine.cycle)
        machine.write(address, value, width)
    machine.step(2 * CYCLES_PER_FRAME - machine.cycle)
    assert_same(machine.frame, scenes.picture(scene))


@settings(max_examples=40)
@given(scenes.recipes, strategies.booleans())
def test_a_snapshot_at_any_cycle_goes_on_the_same(recipe, pickled):
    scene = scenes.random_scene(*recipe)
    original = scenes.ready(scene)
    original.step(int(scenes.random_cycles(np.random.default_rng(recipe[0]), 1)[0]))
    if pickled:
        copy = pickle.loads(pickle.dumps(original))
    else:
        copy = gbasim.Machine()
        copy.restore(original.snapshot())
    for _ in range(3):
        assert (copy.cycle, copy.line) == (original.cycle, original.line)
        assert_same(copy.frame, original.frame)
        for machine in (copy, original):
            machine.step(CYCLES_PER_FRAME - machine.cycle % CYCLES_PER_FRAME)
