"""Findings for what the hardware, or its monitor, cannot show as asked."""

import pytest

import scenarios
from tests.checks.findings import found, only, peak
from tests.checks.test_gba_budgets import DOT, RED, SHEET, actors
from tests.paths import DATA
from tests.scenario.art import solid


@pytest.mark.parametrize(("size", "more"), [((64, 64), "scale = 2"), ((32, 64), "scale = 1.5")])
def test_a_double_size_actor_that_wraps(checked, write, size, more):
    def at(y):
        text = DOT + actors(1, "dot", lambda _: (80, y), lambda _: more)
        result = checked(text, dot=solid(*size, RED))
        run = scenarios.load(write(text))
        run.step()
        return result, run.picture().any()

    result, shows = at(159)
    assert shows and peak(result, "sprite-wrap") == 0
    result, shows = at(160)
    assert not shows and only(result, "sprite-wrap", subject="a0", severity="failure")
    assert peak(at(192)[0], "sprite-wrap") == 0  # it has left the screen


@pytest.mark.parametrize(
    ("size", "fits", "cut", "pixels"),
    [((16, 16), "scale = 2", "scale = 4", 192), ((32, 8), "angle = 180", "angle = 90", 128)],
)
def test_an_actor_cut_by_its_box(checked, size, fits, cut, pixels):
    def result(more):
        return checked(DOT + actors(1, "dot", lambda _: (80, 60), lambda _: more), dot=dot)

    dot = solid(*size, RED)
    assert peak(result(fits), "sprite-box") == 0
    only(result(cut), "sprite-box", subject="a0", figure=pixels, severity="warning")


def test_one_blend_at_a_time(checked):
    same = SHEET + actors(2, more=lambda _: "opacity = 0.5")
    assert peak(checked(same), "blending") == 1
    only(checked(same + "[[timeline]]\nframe = 1\nfade = 0.5"), "blending", frame=1, figure=2)
    only(checked(SHEET + actors(2, more=lambda n: f"opacity = 0.{3 + 4 * n}")), "blending")


@pytest.mark.parametrize(
    ("count", "more", "figure"), [(38, "", 1220), (30, "hblank_free = true", 964)]
)
def test_a_line_near_the_sprite_limit(checked, count, more, figure):
    assert found(checked(SHEET + actors(count - 1) + f"[gba]\n{more}"), "sprite-margin") == []
    result = checked(SHEET + actors(count) + f"[gba]\n{more}")
    only(result, "sprite-margin", figure=figure, line=50, severity="warning")


def test_a_finding_is_allowed_for_a_type(checked):
    text = SHEET + actors(39, more=lambda _: 'type = "bee"') + '[budget]\nallow = "sprite-time:bee"'
    assert checked(text)["status"] == "passed"


@pytest.mark.parametrize(
    ("writes", "names"),
    [
        ("R4 = 30", ["frame-sync"]),
        ("R4 = 45", ["frame-sync"]),
        ("R7 = 60", ["frame-sync"]),
        ("R9 = 3", ["frame-sync"]),
        ("R0 = 55", ["frame-sync", "line-sync"]),
        ("R2 = 70", ["line-sync"]),
        ("R5 = 2", []),
        ("R1 = 48, R2 = 50, R6 = 34, R7 = 35", []),
    ],
)
def test_a_monitor_would_roll(checked, writes, names):
    text = f'machine = "cpc"\nframes = 8\ntimeline = [{{ frame = 1, write = {{ {writes} }} }}]'
    assert sorted(finding["name"] for finding in checked(text)["findings"]) == names


def test_a_split_screen_that_adds_up_holds(checked):
    """Two CRTC frames, of 19 and 20 rows, with the vertical sync in the second."""
    script = """
    def play(stage):
        yield stage.line(8)
        while True:
            stage.write("R4", 18)
            stage.write("R7", 127)
            yield stage.cycles(160 * 64)
            stage.write("R4", 19)
            stage.write("R7", 11)
            yield stage.cycles(152 * 64)
    """
    assert peak(checked('machine = "cpc"\nframes = 8', script), "frame-sync") == 0


@pytest.mark.parametrize("state", sorted(DATA.glob("gba/savestates/*.ss?")), ids=lambda p: p.name)
def test_a_save_state_is_not_charged_with_our_copying(checked, state):
    text = f"gba.state = '{state}'\n" + DOT
    assert peak(checked(text, dot=solid(8, 8, RED)), "vblank-bytes") == 0
    moving = checked(text + actors(1, "dot", more=lambda _: "velocity = [1, 0]"))
    assert 0 < peak(moving, "vblank-bytes") <= 8
