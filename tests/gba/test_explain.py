import numpy as np
import pytest
from hypothesis import given, settings

import gbasim
from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HEIGHT, WIDTH
from gbasim.debug.explain import Source, describe_registers, describe_sprites, explain_pixel
from tests.gba import scenes
from tests.paths import DATA

RED, BLUE = 0x001F, 0x7C00


@pytest.fixture
def machine():
    """A red pixel of OAM entry 5 at (43, 14), over a blue tile of BG1."""
    machine, oam = gbasim.Machine(), gbasim.ShadowOam()
    oam.define(5, (16, 16), tile=20, at=(34, 12), palette=3, priority=1)
    machine.load(reg.OAM, oam.words)
    machine.load(reg.OBJ_VRAM + 21 * 32 + 2 * 4, b"\x70")
    machine.load(reg.VRAM + 9 * 32, b"\x22" * 32)
    machine.write(reg.VRAM + 0x2000 + 2 * (32 + 5), 0x4009)
    machine.write(reg.OBJ_PALETTE + 2 * 0x37, RED)
    machine.write(reg.PALETTE + 2 * 0x42, BLUE)
    machine.write(reg.BG1CNT, 4 << reg.BG_SCREEN_BASE_SHIFT | 2)
    machine.write(reg.DISPCNT, reg.BG1_ON | reg.OBJ_ON | reg.OBJ_1D)
    return machine


def test_a_pixel_names_its_entry_tile_and_palette_entry(machine):
    pixel = explain_pixel(machine, 43, 14)
    assert pixel.layers == (
        Source("OBJ", RED, 256 + 0x37, priority=1, oam_entry=5, tile=21, address=0x060102A8),
        Source("BG1", BLUE, 0x42, priority=2, tile=9, address=0x06000139, map_address=0x0600204A),
        Source("backdrop", 0, 0),
    )
    assert str(pixel) == "OAM entry 5, priority 1, tile 21, palette entry 311"
    assert explain_pixel(machine, 42, 14).top.layer == "BG1"
    assert str(explain_pixel(machine, 0, 0)) == "backdrop, palette entry 0"


def test_a_pixel_names_its_window_and_effect(machine):
    machine.write(reg.DISPCNT, reg.BG1_ON | reg.OBJ_ON | reg.OBJ_1D | reg.WIN1_ON)
    machine.write(reg.WIN1H, 43 << 8 | 44)
    machine.write(reg.WIN1V, HEIGHT)
    machine.write(reg.WININ, 0x3F00)
    machine.write(reg.BLDCNT, reg.LAYER_OBJ | reg.BLEND_ALPHA | reg.LAYER_BG1 << 8)
    machine.write(reg.BLDALPHA, 0x1010)
    pixel = explain_pixel(machine, 43, 14)
    assert pixel.colour == RED | BLUE
    assert str(pixel).endswith("; blended with BG1, priority 2, tile 9, palette entry 66; in WIN1")
    assert str(explain_pixel(machine, 44, 14)) == "backdrop, palette entry 0; outside the windows"
    machine.write(reg.DISPCNT, reg.FORCED_BLANK)
    assert str(explain_pixel(machine, 43, 14)) == "forced blank"


@settings(max_examples=60)
@given(scenes.recipes)
def test_an_explanation_has_the_colour_that_the_machine_draws(recipe):
    seed, mode, features, targets, _ = recipe
    scene = scenes.random_scene(seed, mode, set(features) - {"green swap"}, targets, count=0)
    machine = scenes.ready(scene)
    machine.step(CYCLES_PER_FRAME)
    for x, y in np.random.default_rng(seed).integers((WIDTH, HEIGHT), size=(25, 2)):
        assert explain_pixel(machine, x, y).colour == machine.frame[y, x], (x, y)


def test_a_sprite_is_not_named_where_the_line_ran_out_of_time():
    machine, oam = gbasim.Machine(), gbasim.ShadowOam()
    for entry in range(20):
        oam.define(entry, (64, 64), tile=0, at=(100 if entry == 19 else 0, 0))
    machine.load(reg.OAM, oam.words)
    machine.load(reg.OBJ_VRAM, b"\x11" * 0x8000)
    machine.write(reg.DISPCNT, reg.OBJ_ON)
    assert [explain_pixel(machine, x, 9).top.oam_entry for x in (111, 112)] == [19, None]


def test_a_raster_effect_is_explained_on_its_own_line():
    scene = scenes.read(DATA / "gba" / "bench" / "floor.npz")
    machine = scenes.ready(scene | {"writes": scene["writes"][0]})
    machine.step(120 * CYCLES_PER_LINE)
    row = [explain_pixel(machine, x, 120).colour for x in range(WIDTH)]
    assert row == scene["frame"][120].tolist()


@pytest.mark.parametrize("point", [(-1, 0), (WIDTH, 0), (0, HEIGHT)])
def test_a_pixel_off_the_screen_is_refused(machine, point):
    with pytest.raises(InputError, match="off the screen"):
        explain_pixel(machine, *point)


def test_registers_are_decoded(machine):
    machine.write(reg.BG2X, -0x180, 4)
    machine.write(reg.MOSAIC, 0xF021)
    machine.step(5 * CYCLES_PER_LINE + 1100)
    registers = {each.name: each for each in describe_registers(machine)}
    assert list(registers) == list(reg.NAMED)
    assert (registers["BG1CNT"].address, registers["BG1CNT"].value) == (reg.BG1CNT, 0x0402)
    assert registers["BG1CNT"].fields == {
        "priority": 2,
        "character block": 0,
        "mosaic": False,
        "colours": 16,
        "screen block": 4,
        "wrap": False,
        "size": 0,
    }
    assert registers["BG2X"].fields == {"x": -1.5}
    assert registers["BG2PA"].fields == {"x per pixel": 1}
    assert list(registers["MOSAIC"].fields.values()) == [2, 3, 1, 16]
    assert registers["VCOUNT"].fields == {"line": 5}
    assert registers["DISPSTAT"].fields["in H-blank"] is True


def test_sprites_are_decoded(machine):
    machine.load(reg.OAM + 8, np.array([0x67F0, 0x83FE, 0x0C07], "<u2"))
    for n, value in enumerate((256, -1, 2, -256)):
        machine.write(reg.OAM + 32 + 8 * n + 6, value)
    sprites = describe_sprites(machine)
    assert [sprite.entry for sprite in sprites if not sprite.hidden] == [1, 5]
    plain, affine = sprites[5], sprites[1]
    assert (plain.x, plain.y, plain.box, plain.tile, plain.palette) == (34, 12, (16, 16), 20, 3)
    assert (plain.matrix, plain.mode, plain.colours) == (None, "normal", 16)
    assert (affine.x, affine.y, affine.width, affine.box) == (-2, -16, 32, (64, 32))
    assert (affine.matrix_number, affine.matrix) == (1, (256, -1, 2, -256))
    assert (affine.mode, affine.colours, affine.priority) == ("semi-transparent", 256, 3)
