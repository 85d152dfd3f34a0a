"""Each of the GBA's findings, just over its limit and just under it."""

import numpy as np
import pytest

import scenarios
from tests.checks.findings import found, only, peak
from tests.scenario.art import gba_colours, noise, solid

SHEET = 'frames = 3\n[sheets.hero]\nfile = "hero.png"\nsize = 32\n'
DOT = 'frames = 3\n[images.dot]\nfile = "dot.png"\n'
RED = (255, 0, 0)


def actors(count, sheet="hero", place=lambda n: (4 * n, 50), more=lambda n: ""):
    return "".join(
        f'[actors.a{n}]\nsheet = "{sheet}"\nat = {list(place(n))}\n{more(n)}\n'
        for n in range(count)
    )


def scattered(n):
    return n % 16 * 14, n // 16 * 16


def spawns(what, count, more=lambda n: ""):
    return "".join(
        f'[[timeline]]\nframe = 1\nspawn = "{what}"\nat = [{scattered(n)[0]}, {scattered(n)[1]}]\n'
        f"{more(n)}\n"
        for n in range(count)
    )


def test_a_crowded_line_fails_and_names_the_first_actor_cut_off(beamstep, write):
    status, said = beamstep("check", write(SHEET + actors(46)))
    assert status == 1
    assert "frame 0, line 50" in said and '"a7" is the first sprite to be cut off' in said


def test_the_actor_named_is_the_first_that_loses_pixels(checked, write):
    """Opaque squares, the newest in front, of which each shows its left 4 pixels."""
    text = DOT + actors(46, "dot", more=lambda n: f"order = {n}")
    result = checked(text, dot=solid(32, 32, RED))
    only(result, "sprite-time", subject="a7", line=50, figure=1476, limit=1232, frames=3)
    run = scenarios.load(write(text))
    run.step()
    assert run.picture()[50, :, 0].nonzero()[0][0] == 4 * 7


def test_sprite_time_at_its_limit(checked):
    assert peak(checked(SHEET + actors(38)), "sprite-time") == 1220
    only(checked(SHEET + actors(39)), "sprite-time", subject="a0", figure=1252, severity="failure")


def test_hblank_free_shortens_the_time(checked):
    assert peak(checked(SHEET + actors(30) + "[gba]\nhblank_free = true"), "sprite-time") == 964
    finding = only(checked(SHEET + actors(31) + "[gba]\nhblank_free = true"), "sprite-time")
    assert finding["limit"] == 964 and "hblank_free" in finding["fix"]


def test_oam_entries(checked):
    dot = solid(8, 8, RED)
    assert peak(checked(DOT + spawns("dot", 128), dot=dot), "oam-entries") == 128
    result = checked(DOT + spawns("dot", 129), dot=dot)
    only(result, "oam-entries", subject="dot#128", frame=1, line=124, figure=129, limit=128)
    assert result["status"] == "failed" and result["notices"] == []


def test_matrices(checked):
    def turned(count):
        return checked(DOT + spawns("dot", count, lambda n: f"angle = {5 + 5 * n}"), dot=dot)

    dot = solid(8, 8, RED)
    assert peak(turned(32), "matrices") == 32
    only(turned(33), "matrices", subject="dot#32", figure=33, limit=32, severity="failure")


def test_sprite_tiles(checked):
    def shown(count):
        text = 'frames = 3\n[sheets.big]\nfile = "big.png"\nsize = 64\n'
        return checked(text + spawns("big", count, lambda n: f"image = {n}"), big=big)

    big = noise(64 * 17, 64)
    assert peak(shown(16), "sprite-tiles") == 1024
    only(shown(17), "sprite-tiles", subject="big#16", figure=1088, limit=1024, severity="failure")


def test_too_many_actors(checked, machine):
    script = """
    def play(stage):
        for _ in range({}):
            stage.spawn("hero", (-99, -99))
        yield
    """
    text = f'machine = "{machine}"\n' + SHEET.replace("= 3\n", "= 1\n")
    assert found(checked(text, script.format(4096)), "actors") == []
    only(checked(text, script.format(4097)), "actors", figure=4097, limit=4096, severity="failure")


@pytest.mark.parametrize(
    ("name", "table"), [("sprite-colours", "images"), ("background-colours", "layers")]
)
def test_a_full_palette(checked, name, table):
    def coloured(count):
        pixels = np.resize(gba_colours(count), (16, 16, 3))
        return checked(f'frames = 2\n[{table}.art]\nfile = "art.png"', art=pixels)

    assert peak(coloured(255), name) == 255
    result = coloured(256)
    only(result, name, subject="art", figure=256, limit=255, severity="warning")
    assert result["status"] == "passed"


def test_bytes_copied_in_vblank(checked):
    script = """
    def play(stage):
        yield
        stage.machine.load(0x06000000, bytes({}))
    """
    assert peak(checked("frames = 3", script.format(41_888)), "vblank-bytes") == 41_888
    fields = {"frame": 1, "line": 160, "subject": "logic.py", "limit": 41_888, "frames": 1}
    only(checked("frames = 3", script.format(41_890)), "vblank-bytes", figure=41_890, **fields)


def test_a_late_vblank_names_whose_tiles_were_copied(checked):
    text = SHEET + '[images.dot]\nfile = "dot.png"\n[animations.go]\nsheet = "hero"\n'
    text += '[actors.small]\nsheet = "dot"\n[actors.walker]\nplay = "go"\n'
    result = checked(text + "[budget]\nlimits.vblank-bytes = 511", dot=solid(8, 8, RED))
    only(result, "vblank-bytes", subject="walker", figure=512, frame=1)


def test_bytes_copied_in_hblank(checked):
    script = """
    def play(stage):
        yield stage.hblank(20)
        stage.machine.load(0x05000000, bytes({}))
    """
    assert peak(checked("frames = 2", script.format(112)), "hblank-bytes") == 112
    result = checked("frames = 2", script.format(114))
    only(result, "hblank-bytes", frame=0, line=20, figure=114, limit=112, severity="warning")


def test_a_write_while_the_beam_draws(checked):
    text = "frames = 3\n[[timeline]]\nframe = 1\nwrite = {{ BG1VOFS = 3 }}\nline = 70\ncycle = {}"
    assert peak(checked(text.format(1007)), "drawing-writes") == 0
    result = checked(text.format(1006))
    only(result, "drawing-writes", subject="BG1VOFS", frame=1, line=70, figure=1, limit=0)
    assert result["status"] == "passed"


SCENE = SHEET + '[layers.sky]\nfile = "hero.png"\n' + actors(3, more=lambda n: "angle = 10")


@pytest.mark.parametrize(
    "name",
    [
        *("actors", "sprite-time", "oam-entries", "matrices", "sprite-tiles", "background-vram"),
        *("sprite-colours", "background-colours"),
    ],
)
def test_a_scenario_sets_its_own_limit(checked, name):
    used = peak(checked(f"{SCENE}[budget]\nlimits.{name} = 99999"), name)
    assert checked(f"{SCENE}[budget]\nlimits.{name} = {used}")["findings"] == []
    result = checked(f"{SCENE}[budget]\nlimits.{name} = {used - 1}")
    finding = only(result, name, figure=used, limit=used - 1, severity="failure")
    assert finding["subject"] in ("a0", "a1", "a2", "hero", "sky")


def test_a_higher_limit_does_not_give_the_hardware_more(checked):
    result = checked(SHEET + actors(46) + "[budget]\nlimits.sprite-time = 2000")
    only(result, "sprite-time", limit=1232, severity="failure")


@pytest.mark.parametrize(
    ("allow", "status"),
    [
        ('["sprite-time"]', "passed"),
        ('" Sprite_Time "', "passed"),
        ('["sprite-time: a7"]', "passed"),
        ('["sprite-time:a8"]', "failed"),
        ('["trail"]', "failed"),
    ],
)
def test_a_finding_is_allowed_by_name(checked, allow, status):
    assert checked(SHEET + actors(46) + f"[budget]\nallow = {allow}")["status"] == status


@pytest.mark.parametrize("entry", ['allow = ["sprite-tme"]', "limits.sprite-tme = 5"])
def test_a_misspelt_finding_is_refused(checked, entry):
    error = checked(f"frames = 1\n[budget]\n{entry}")["error"]
    assert "line 3, budget" in error and '"sprite-tme"' in error
    assert 'Did you mean "sprite-time"?' in error


def test_spawns_of_one_template_are_one_finding(checked):
    result = checked(DOT + spawns("dot", 140), dot=solid(8, 8, RED))
    only(result, "oam-entries", subject="dot#128", frame=1, frames=2, last_frame=2)


def test_a_budget_can_be_opened_in_mid_run(write):
    run = scenarios.load(write(SHEET + actors(46)))
    run.step()
    assert run.machine.meter is None
    budget = run._runner.open_budget()
    run.step()
    reading = budget.measure()
    assert reading.frame == 1 and [finding.frame for finding in reading.findings] == [1]
    assert (reading.load > reading.limit).nonzero()[0].tolist() == list(range(50, 82))


def test_a_bitmap_takes_half_of_the_sprite_tiles(checked):
    text = 'frames = 1\nlayers.sky = { file = "hero.png", kind = "bitmap" }\n'
    assert peak(checked(text), "sprite-tiles") == 512
    only(checked(text + "budget.limits.sprite-tiles = 511"), "sprite-tiles", subject="the bitmap")
