"""The examples that show the GBA's own hardware."""

import numpy as np
import pytest

from gbasim import registers as reg
from tests.examples.looking import art, colours, share_shown, started

OBJ_TILES = 0x06010000


@pytest.mark.parametrize(
    ("frame", "image", "y"), [(0, 0, 13), (60, 0, 13), (61, 1, 14), (366, 0, 19)]
)
def test_walk_is_the_classic_first_scene(frame, image, y):
    machine = started("walk", frame + 1).machine
    assert machine.read(reg.DISPCNT) & 0x47 == 0x42  # mode 2, 1D
    attributes = [machine.read(reg.OAM + 5 * 8 + 2 * n) for n in range(3)]
    assert attributes == [0x2000 | y, 0x8000 | 40, 666]  # 256 colours, 32x32

    tiles = np.frombuffer(machine.peek(OBJ_TILES + 666 * 32, 1024), np.uint8)
    indices = tiles.reshape(4, 4, 8, 8).swapaxes(1, 2).reshape(32, 32)
    palette = np.frombuffer(machine.peek(reg.PALETTE + 0x200, 512), "<u2")
    wanted = art("walk/hero.png")[:, 32 * image : 32 * image + 32].astype(int)
    opaque = wanted[..., 3] > 0
    assert ((indices > 0) == opaque).all()
    assert (palette[indices] == (wanted[..., :3] >> 3) @ (1, 32, 1024))[opaque].all()


def test_walks_background_turns():
    machine = started("walk", 361).machine  # a quarter of a turn
    matrix = np.frombuffer(machine.peek(reg.BG2PA, 8), "<i2")
    assert abs(matrix).tolist() == [0, 256, 256, 0]


def test_the_floors_scale_goes_with_the_distance_from_the_horizon():
    run = started("floor", 30)
    machine, products = run.machine, []
    for line in 70, 100, 150:
        run._runner.advance(run._runner.backend.next_time(line, 100))
        pa, _, pc, _ = np.frombuffer(machine.peek(reg.BG2PA, 8), "<i2").tolist()
        products.append(np.hypot(pa, pc) / 256 * (line - 60))
    assert products == pytest.approx([26] * 3, rel=0.01)


def test_nearer_palms_are_larger_and_lower():
    actors = started("floor", 30).actors
    palms = [it for it in actors.live if it.sheet == "palm" and it.visible]
    scales = [it.scale[0] for it in sorted(palms, key=lambda it: it.y)]
    assert scales == sorted(scales)
    assert scales[-1] > 3 * scales[0]


def test_the_player_can_stop_the_racer():
    run = started("floor", 5)
    run.press("down")
    run.step()
    road = run.picture()[110:, :80]
    run.step(10)
    assert (run.picture()[110:, :80] == road).all()
    run.release("down")
    run.step()
    assert (run.picture()[110:, :80] != road).any()


def test_nearer_layers_scroll_faster():
    machine = started("parallax", 65).machine
    assert np.frombuffer(machine.peek(reg.BG0HOFS, 16), "<u2")[::2].tolist() == [128, 48, 16, 2]


def test_the_spotlight_leaves_only_the_fox_in_the_light():
    run = started("parallax", 150)
    bright = run.picture()
    run.step(150)
    picture, fox = run.picture(), run.actors["fox"]
    image = art("parallax/fox.png")[:, 48 * fox.image : 48 * fox.image + 48]
    assert share_shown(picture, image, fox.x, fox.y) > 0.95  # but for a firefly
    assert picture[:70].max() < 100 < 240 < bright[:70].max()


def test_rasters_beam_begins_in_mid_line_at_the_cycle_asked_for():
    picture = started("raster", 1).picture()
    sky = art("raster/coast.png")[:, :240, 3] == 0
    for line in 20, 25, 30:
        edge = 44 + int((37 - line - 1) / 0.14)
        left, right = (
            colours(picture[line, part][sky[line, part]]) for part in np.s_[:edge, edge:]
        )
        assert len(left) == len(right) == 1
        assert left != right
    assert len(colours(picture[:80, 0])) > 20  # the gradient


def test_rasters_sea_waves_and_its_coast_stays():
    run = started("raster", 1)
    before = run.picture()[:, :36]
    run.step(15)
    moved = (run.picture()[:, :36] != before).any(axis=(1, 2))
    assert not moved[:104].any()
    assert moved[104:].sum() > 20
