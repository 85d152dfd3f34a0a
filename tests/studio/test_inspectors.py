import re
from pathlib import Path

import numpy as np
import pytest

from cpcsim.colours import FIRMWARE_RGB
from gbasim.tiles import to_rgb
from scenarios.backends.inspection import Chart, Table
from tests.paths import ROOT
from tests.studio.helpers import WALK, figure, open_studio, settle

STATES = sorted((ROOT / "tests" / "data" / "gba" / "savestates").glob("*.ss1"))
SPLIT = """
[[timeline]]
frame = 0
repeat = 1
write = {{ {0} = {1} }}
[[timeline]]
frame = 0
repeat = 1
line = 80
write = {{ {0} = {2} }}
"""


def at_line(state, line, cycle=0):
    state.scene.seek_beam(line, cycle)
    return settle(state).scene.inspector


def rows(inspector, page):
    tables = [
        section for section in inspector.pages()[page].sections() if isinstance(section, Table)
    ]
    return {row.cells[0]: row for table in tables for row in table.rows}


def explain(state, x, y):
    inspector = at_line(state, *state.scene.inspector.beam_at(x, y))
    return inspector.explain(x, y)


def shown(origin):
    """The colour that an explanation claims."""
    facts = dict(origin.facts)
    if "Ink" in facts:
        return FIRMWARE_RGB[int(facts["Ink"].partition(",")[0])].tolist()
    return to_rgb(int(facts["Colour"].partition(":")[0], 16)).tolist()


def test_scroll_changed_on_line_80_differs_between_lines_40_and_120(studio):
    text = 'layers.sky.file = "sky.png"' + SPLIT.format("BG0HOFS", 3, 50)
    state = studio(text, sky_png=np.tile(figure(0, 8, 8), (32, 32, 1)))
    for line, scroll in (120, 50), (40, 3), (79, 3), (81, 50):
        inspector = at_line(state, line)
        assert rows(inspector, "Registers")["BG0HOFS"].cells[2] == f"x {scroll}"
        [chart] = inspector.pages()["Maps"].sections()
        assert chart.frames[0][0] == scroll
        assert np.array_equal(
            chart.pixels[line, scroll:][:200, :3], state.scene.monitor[line, :200]
        )


@pytest.mark.parametrize(
    "register, page, row, expected",
    [("R13", "CRTC", "R13", ["3", "20"]), ("INK1", "Inks", "Pen 1", ["3", "20"])],
)
def test_a_cpc_change_on_line_80_differs_too(studio, register, page, row, expected):
    state = studio('machine = "cpc"' + SPLIT.format(register, 3, 20))
    found = [rows(at_line(state, line), page)[row].cells[1] for line in (40, 120)]
    assert [re.match(r"\d+", cell)[0] for cell in found] == expected


def test_a_gba_pixel_names_its_actor_sprite_tile_and_colour(studio):
    state = studio(f"{WALK}oam = 5\ntile = 100\n")
    origin = explain(state, 41 + 9, 12 + 10)
    facts = dict(origin.facts)
    assert (origin.at, origin.headline, facts["Sprite"]) == ((50, 22), "hero", "OAM entry 5")
    assert facts["Tile"].startswith("105,") and facts["Palette"].startswith("sprite colour")
    assert shown(origin) == figure(0)[4, 1, :3].tolist()
    assert explain(state, 42, 13).headline == "backdrop"
    [picture] = rows(state.scene.inspector, "OAM")["5"].pictures
    assert np.array_equal(picture[6:24, 8:22], figure(0))


def test_a_cpc_pixel_names_its_actor_byte_and_pen(studio):
    state = studio(f'machine = "cpc"\n{WALK}')
    left, top = state.scene.inspector.corner
    origin = explain(state, left + 40 + 9.5, top + 12 + 10.5)
    facts = dict(origin.facts)
    assert (origin.at, origin.headline) == ((49, 22), "hero")
    assert facts["Byte"].endswith(f"&{0xC000 + 6 * 0x800 + 2 * 80 + 12:04X}")
    assert shown(origin) == figure(0)[4, 1, :3].tolist()
    assert explain(state, 2, 2).headline == "the border"
    assert rows(state.scene.inspector, "Sprites")["0"].cells[1:] == (
        "hero",
        "2",
        "10, 12",
        "1, frame 0",
    )
    assert len(rows(state.scene.inspector, "Sequences")["1"].pictures) == 6


@pytest.mark.parametrize(
    "name",
    ["floor", "raster", "split", "pearls", "salvage", *STATES],
    ids=lambda section: Path(section).stem,
)
def test_explanations_agree_with_the_picture_and_looking_changes_nothing(folder, name):
    state = open_studio(name)
    state.scene.seek(12)
    run = settle(state).scene.playback.run
    before, (width, height) = run.machine.snapshot(), run.backend.monitor_size
    for page in state.scene.pages().values():
        sections = page.sections()
        assert sections
        for chart in (section for section in sections if isinstance(section, Chart)):
            assert chart.describe(0, 0) and chart.pixels.shape[2] == 4
            chart.describe(chart.pixels.shape[1] - 1, chart.pixels.shape[0] - 1)
    assert run.machine.snapshot() == before
    xs = np.random.default_rng(0).integers(width, size=height) + 0.5
    for y in range(0, height, 7):
        assert shown(explain(state, xs[y], y)) == state.scene.colour_at(xs[y], y).tolist(), y
        x, line = state.scene.inspector.beam_point(*state.scene.beam)
        assert line == y and 0 < x - xs[y] <= 8


def test_basic_shows_its_line_and_variables_as_of_the_beam(studio):
    program = '10 a$="hi":DIM b%(40):b%(1)=7\n20 n=n+1:GOTO 20\n'
    state = studio('script = "logic.bas"', logic_bas=program)
    state.scene.seek(3)
    early, late = (at_line(settle(state), line) and rows(state.scene, "BASIC") for line in (0, 190))
    assert (late["10"].tone, late["20"].tone, late["A$"].cells[1]) == ("", "current", "'hi'")
    assert late["B%()"].cells[1].startswith("0, 7, 0")
    assert float(early["N!"].cells[1]) < float(late["N!"].cells[1])


def test_anima_shows_its_line_and_variables(studio):
    state = studio('script = "logic.ani"', logic_ani="e1(2) = 5\nscore = 7\nPAUSE 99\nscore = 8\n")
    found = rows(state.scene, "BASIC")
    assert [found[line].tone for line in "234"] == ["", "current", ""]
    assert (found["SCORE"].cells[1], found["E1()"].cells[1]) == ("7", "0, 0, 5")


def test_the_budget_is_of_the_frame_that_shows(studio):
    state = studio(WALK.replace("dx", "dy"))
    for frame, top in (39, 22), (0, 13):
        state.scene.seek(frame)
        reading = settle(state).scene.playback.reading
        assert reading.frame == frame
        assert np.flatnonzero(reading.load > reading.load.min()).tolist() == [*range(top, top + 32)]
