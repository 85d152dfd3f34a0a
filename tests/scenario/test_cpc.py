"""What only the CPC's stage has: pens, drawing time, and 8BP."""

import numpy as np
import pytest

from cpcsim import layout
from tests.paths import DATA
from tests.scenario.art import assert_same, composed, noise, solid

CPC = 'machine = "cpc"\nsheets.hero = { file = "hero.png", size = 32 }\n'
SIZE = 320, 200


@pytest.mark.parametrize(("mode", "wide", "width"), [(0, 2, 320), (1, 1, 320), (2, 1, 640)])
def test_x_counts_the_modes_pixels_and_is_drawn_at_whole_bytes(scene, mode, wide, width):
    it = noise(11, 7, [(255, 128, 0)])
    text = f"""
        cpc.mode = {mode}
        images.it.file = "it.png"
        actors.a = {{ sheet = "it", at = [25, 3] }}
    """
    run = scene(text, machine="cpc", it=it)
    assert run.actors["a"].x == 25
    assert_same(run.picture(), composed((it.repeat(wide, 1), 24 * wide, 3), size=(width, 200)))


def test_art_with_more_colours_than_pens_gets_a_notice(scene):
    it = noise(16, 16, [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (255, 255, 255)])
    text = 'images.it.file = "it.png"\nactors.a.sheet = "it"\n'
    assert_same(
        scene(text + "cpc.mode = 0", machine="cpc", it=it).picture(),
        composed((it.repeat(2, 1), 0, 0), size=SIZE),
    )
    assert '"it" has 5 colours and is shown in 3' in scene(text, machine="cpc").notices[0]


def test_the_background_is_restored(scene, hero):
    ground = noise(320, 200, seed=5)
    text = """
        cpc.timing = "instant"
        layers.a.file = "ground.png"
        actors.a = { sheet = "hero", velocity = [4, 3] }
    """
    run = scene(CPC + text, ground=ground, frames=9)
    assert_same(run.picture(), composed((ground, 0, 0), (hero[0], 36, 27), size=SIZE))


def test_a_late_stage_skips_pictures_and_never_logic(scene, hero):
    actors = "".join(
        f'actors.a{n} = {{ sheet = "hero", at = [{36 * n}, 0], velocity = [0, 1], type = "t" }}\n'
        for n in range(8)
    )
    text = CPC + actors + 'timeline = [{ frame = 30, actor = "t", velocity = [0, 0] }]\n'
    real, instant = scene(text, frames=20), scene(text + 'cpc.timing = "instant"', frames=20)
    assert real.actors["a7"].y == instant.actors["a7"].y == 20
    assert_same(instant.picture(), composed(*((hero[0], 36 * n, 20) for n in range(8)), size=SIZE))
    assert (real.picture() != instant.picture()).any()
    real.step(20)
    assert_same(real.picture(), composed(*((hero[0], 36 * n, 30) for n in range(8)), size=SIZE))


def test_8bps_own_printing_leaves_a_trail(scene):
    text = """
        cpc = { printing = "8bp", timing = "instant" }
        images.it.file = "it.png"
        actors.a = { sheet = "it", velocity = [4, 0] }
    """
    run = scene(text, machine="cpc", it=solid(8, 8, (255, 0, 0)), frames=5)
    assert_same(run.picture(), composed((solid(24, 8, (255, 0, 0)), 4, 0), size=SIZE))


def test_8bps_own_printing_ends_a_death_sequence_on_its_blank(scene):
    text = """
        cpc = { printing = "8bp", timing = "instant" }
        animations.die = { sheet = "hero", end = "remove" }
        actors.a.play = "die"
    """
    run = scene(CPC + text, frames=6)
    assert run.picture().any()
    run.step()
    assert not run.picture().any()


@pytest.mark.parametrize("count", [1, 7, 8, 9, 14, 30])
@pytest.mark.parametrize("end", ["loop", "hold", "remove", "other"])
def test_8bp_plays_the_sequences_as_the_scenario_does(scene, count, end):
    text = f"""
        sheets.it = {{ file = "it.png", size = 8 }}
        animations.a = {{ sheet = "it", images = {list(range(count))}, {end=} }}
        animations.other = {{ sheet = "it", images = [30, 31, 32], flip = true }}
        actors.a.play = "a"
        cpc.timing = "instant"
    """
    run = scene(text, machine="cpc", it=noise(8 * 33, 8))
    lib, ram = run._runner.scene.library, run.machine.ram
    run.step(0)
    first = run._runner.scene.project.steps[run._runner.world.animations.find("a")][0][0]
    lib.start("SETUPSP", 9, 0, layout.PRINTED | layout.ANIMATED)
    lib.start("SETUPSP", 9, 7, first)
    ours, its = (layout.SPRITE_TABLE + 16 * number for number in (0, 9))
    for _ in range(2 * count + 6):
        run.step()
        lib.start("ANIMA", 9)
        if not run.actors["a"].visible:
            assert not any(lib.image(lib.sprites()[9].image).data)
            lib.start("ANIMA", 9)
            assert ram[its] == 0
            return
        assert ram[ours + 9 : ours + 11].tolist() == ram[its + 9 : its + 11].tolist()
    assert end != "remove"


def test_art_past_the_data_area_still_shows(scene):
    it = noise(64 * 12, 64)
    text = (
        'sheets.it = { file = "it.png", size = 64 }\nactors.a.sheet = "it"\ncpc.timing = "instant"'
    )
    run = scene(text, machine="cpc", it=it)
    run.actors["a"].image = 11
    run.step()
    assert "it 11" in run._runner.scene.project.left_out
    assert not run.machine.ram[layout.DATA_AREA_END : 0xC000].any()
    assert_same(run.picture(), composed((it[:, -64:], 0, 0), size=SIZE))


def test_a_script_calls_a_project_and_the_runner_keeps_time(scene):
    script = """
        def play(stage):
            stage.lib.call("SETUPSP", 0, 9, 16)
            for _ in range(100):
                stage.lib.call("PRINTSP", 0, 50, 20)
            yield
            stage.actors["log"].x = stage.frame
    """
    project = DATA / "cpc" / "project" / "mode0" / "make_graficos.asm"
    run = scene(
        f"cpc = {{ mode = 0, data = '{project}' }}\nactors.log = {{}}", script, machine="cpc"
    )
    start = run.machine.cycle
    run.step(20)
    assert run.machine.cycle - start == 20 * 19968
    assert 4 < run.actors["log"].x < 20
    assert len(np.unique(run.picture()[50:70, 80:120].reshape(-1, 3), axis=0)) > 2


def test_a_sheet_that_nothing_shows_gets_only_the_pens_left_over(scene):
    it = noise(8, 8, [(0, 0, 255), (255, 128, 0)], holes=False)
    run = scene(CPC + 'images.it.file = "it.png"\nactors.a.sheet = "it"', it=it)
    assert_same(run.picture(), composed((it, 0, 0), size=SIZE))
