"""Each of the CPC's findings, just over its limit and just under it."""

import textwrap

import pytest

import scenarios
from cpcsim.hardware import FRAME_CYCLES
from tests.checks.findings import found, only, peak
from tests.paths import DATA
from tests.scenario.art import noise, solid

RED = (255, 0, 0)
CPC = 'machine = "cpc"\nframes = 2\n'


def image(label, rows):
    data = "".join(f"db {','.join(map(str, row))}\n" for row in rows)
    return f"{label}\ndb {len(rows[0])},{len(rows)}\n{data}"


IMAGES = {  # numbered from 16
    "BLOCK": [[255] * 4] * 16,
    "EDGED": [[0] * 4] + [[0, 255, 255, 0]] * 14 + [[0] * 4],
    "BLANK": [[0] * 4] * 16,
    "SPECK": [[0] * 4] * 15 + [[0, 0, 0, 1]],
    "BOAT": [[240, 255, 255, 240]] * 16,
    "WIDE": [[255] * 8] * 16,
}


@pytest.fixture
def project(tmp_path):
    def project(sequence="BLOCK,0", origin=33600, more=""):
        words = (sequence.split(",") + ["0"] * 8)[:8]
        text = f"org {origin}\n_SEQUENCES_LIST\ndw {','.join(words)}\n"
        text += f"IMAGE_LIST\ndw {','.join(IMAGES)}\n"
        text += "".join(image(*each) for each in IMAGES.items()) + more
        (tmp_path / "data.asm").write_text(text)

    project()
    return project


@pytest.fixture
def basic(tmp_path, project, checked):
    """Checks a BASIC program that has 8BP, from line 20 on."""

    def basic(program, frames=40, memory="MEMORY 23499:", more=""):
        listing = f"10 {memory}CALL &6B78:DEFINT a-z\n{textwrap.dedent(program)}"
        (tmp_path / "game.bas").write_text(listing)
        return checked(f'script = "game.bas"\nframes = {frames}\ncpc.data = "data.asm"\n{more}')

    return basic


GAME = """
20 |SETUPSP,0,0,1:|SETUPSP,0,9,17
30 |PRINTSPALL,0,0,1
40 FOR i=1 TO {}:NEXT
50 GOTO 30
"""


def test_the_frame_rate_of_a_basic_game(basic):
    assert peak(basic(GAME.format(30)), "frame-rate") == 25
    result = basic(GAME.format(80))
    finding = only(result, "frame-rate", figure=16.7, limit=25, basic_line=40, severity="warning")
    assert "3.0 frames" in finding["message"] and result["status"] == "passed"


def test_a_cycle_is_shared_out_by_command_and_by_line(basic):
    timing = basic(GAME.format(80), frames=200)["timing"]
    assert timing["game_cycle"] == pytest.approx(3 * FRAME_CYCLES, rel=0.01)
    assert list(timing["lines"]) == ["40", "30", "50"]
    assert sum(timing["lines"].values()) == pytest.approx(timing["game_cycle"], rel=0.02)
    assert list(timing["commands"]) == ["|PRINTSPALL"]
    assert 0 < timing["lines"]["30"] - timing["commands"]["|PRINTSPALL"] < 3000


def test_a_game_with_only_printsp_has_cycles(basic):
    program = "20 |SETUPSP,0,9,17\n30 FRAME:|PRINTSP,0,90,9\n35 |PRINTSP,0,120,9\n40 GOTO 30"
    assert basic(program)["timing"]["game_cycle"] == pytest.approx(FRAME_CYCLES, rel=0.01)


def test_one_slow_cycle_is_not_a_slow_game(basic):
    program = "20 FOR c=1 TO 12:|PRINTSPALL,0,0,1\n30 IF c=6 THEN FOR i=1 TO 400:NEXT\n40 NEXT"
    assert peak(basic(program, frames=60), "frame-rate") == 50.1


def test_a_scenario_sets_its_own_least_rate(basic):
    assert basic(GAME.format(80), more="budget.limits.frame-rate = 16.7")["findings"] == []
    result = basic(GAME.format(80), more="budget.limits.frame-rate = 17")
    only(result, "frame-rate", limit=17, severity="failure")


def test_a_limit_with_nothing_to_test_is_pointed_out(basic):
    result = basic("20 PRINT 1", more="budget.limits.frame-rate = 17")
    assert "frame-rate" in result["notices"][0] and "20" in result["timing"]["lines"]


def mover(height, y=0, more=""):
    text = f'machine = "cpc"\nframes = 30\n{more}\nimages.box.file = "box.png"\n'
    return text + f'actors.box = {{ sheet = "box", at = [0, {y}], velocity = [4, 0] }}', {
        "box": noise(64, height)
    }


def test_the_frame_rate_of_masked_drawing(checked):
    """450 µs, and 398 for each line of 16 bytes: 99 lines are the most that two frames hold."""
    text, art = mover(99)
    result = checked(text, **art)
    assert peak(result, "frame-rate") == 25
    assert result["timing"]["commands"] == {"masked drawing": 450 + 99 * 398}
    text, art = mover(100)
    only(checked(text, **art), "frame-rate", figure=16.7, subject="masked drawing")


def torn_frames(path):
    """How many pictures differ from any that instant drawing gives."""
    real = scenarios.load(path)
    path.write_text('cpc.timing = "instant"\n' + path.read_text())
    instant, whole, shown = scenarios.load(path), set(), []
    for _ in range(30):
        real.step(), instant.step()
        whole.add(instant.picture().tobytes()), shown.append(real.picture().tobytes())
    return sum(picture not in whole for picture in shown)


@pytest.mark.parametrize(("y", "torn"), [(0, True), (40, True), (41, False), (150, False)])
def test_an_actor_under_the_beam_is_one_that_the_picture_shows_torn(checked, tmp_path, y, torn):
    text, art = mover(20, y)
    result = checked(text, **art)
    assert bool(torn_frames(tmp_path / "scene.toml")) == torn
    if torn:
        assert y <= only(result, "under-beam", subject="box", frame=1, limit=0)["line"] < y + 20
    else:
        assert result["findings"] == []


PRINTING = """
def play(stage):
    stage.lib.call("SETUPSP", 3, 9, 21)
    yield stage.line({})
    stage.lib.call("PRINTSP", 3, 100, 0)
"""


def inked(run):
    return (run.picture() != run.picture()[0, 0]).any(axis=2)


def test_a_sprite_under_the_beam_is_one_of_which_the_picture_shows_part(checked, project, tmp_path):
    shown = []
    for line in range(76, 89):
        result = checked(CPC + 'cpc.data = "data.asm"', PRINTING.format(line))
        run = scenarios.load(tmp_path / "scene.toml")
        run.step()
        shown.append(whole := int(inked(run)[100:116, :32].all(axis=1).sum()))
        if inked(run).any() and whole < 16:
            only(result, "under-beam", subject="sprite 3", line=100 + whole, figure=16 - whole)
        else:
            assert result["findings"] == []
    assert shown[0] == 16 and shown[-1] == 0 and len(set(shown)) > 4


@pytest.mark.parametrize(("line", "late"), [(0, False), (150, True)])
def test_a_lines_load_is_when_it_last_changed(project, write, line, late):
    run = scenarios.load(write(CPC + 'cpc.data = "data.asm"', PRINTING.format(line)))
    budget = run._runner.open_budget()
    run.step()
    _, load, limit, _ = budget.measure()
    assert load.nonzero()[0].tolist() == list(range(100, 116))
    assert limit[100] == (72 + 100) * 64 and (load > limit).sum() == 16 * late
    assert inked(run).any() != late
    run.step()
    assert not budget.measure().load.any()


def moving(number, dy, dx, before=""):
    return f"""
    20 {before}|SETUPSP,2,0,9:|SETUPSP,2,9,{number}:|LOCATESP,2,100,30:|SETUPSP,2,5,{dy},{dx}
    30 FOR i=1 TO 4:|PRINTSPALL,0,0,1:|AUTOALL:NEXT
    """


@pytest.mark.parametrize(("dy", "dx"), [(0, 1), (0, -1), (1, 0), (-1, -1), (0, 0)])
def test_a_margin_as_wide_as_the_step_leaves_no_trail(basic, dy, dx):
    assert basic(moving(17, dy, dx))["findings"] == []


@pytest.mark.parametrize(
    ("number", "dy", "dx", "left", "advice"),
    [
        (16, 0, 1, 16, "BLOCK a blank margin of 1 byte on its left"),
        (17, 0, -2, 14, "EDGED a blank margin of 2 bytes on its right"),
        (17, 2, 0, 2, "2 lines above it"),
        (17, -20, 0, 28, "20 lines below it"),
    ],
)
def test_a_trail(basic, number, dy, dx, left, advice):
    result = basic(moving(number, dy, dx))
    finding = only(result, "trail", subject="sprite 2", figure=left, limit=0, basic_line=30)
    assert advice in finding["fix"] and finding["severity"] == "warning"


def test_what_is_erased_or_is_scenery_is_no_trail(basic):
    erased = "20 FOR x=1 TO 5:|SETUPSP,0,9,16:|PRINTSP,0,9,x:CLS:NEXT"
    stamped = "20 |SETUPSP,0,9,16:FOR x=0 TO 20 STEP 4:|PRINTSP,0,9,x:NEXT"
    on_water = moving(20, 0, 1, before="WINDOW 10,22,10,20:PAPER 1:CLS:")
    for program in erased, stamped, on_water:
        result = basic(program, frames=90)
        assert found(result, "trail") == [] and result["frames"] < 90
    assert found(basic(moving(20, 0, 1)), "trail")


def test_actors_that_8bp_prints_leave_trails_and_masked_ones_do_not(checked):
    text, _ = mover(8, 150, 'cpc.printing = "8bp"')
    only(checked(text, box=solid(16, 8, RED)), "trail", subject="box", frame=1, line=150, figure=8)
    assert checked(mover(8, 150)[0])["findings"] == []


def test_a_death_sequence_must_end_blank(basic, project):
    project("BLOCK,BLANK,1")
    assert peak(basic("20 END"), "death-image") == 0
    project("BLOCK,SPECK,1")
    finding = only(basic("20 END"), "death-image", subject="sequence 1", figure=1, limit=0)
    assert "SPECK" in finding["message"]


def test_a_death_sequence_made_by_setupsq(basic):
    result = basic("20 |SETUPSQ,1,18,16,1,0,0,0,0,0")
    only(result, "death-image", figure=64, basic_line=20)


def test_art_against_the_data_area(checked):
    """The sequences take 496 bytes, and each image 4 besides its own."""

    def art(last, more=""):
        text = CPC + 'images.big.file = "big.png"\nimages.last.file = "last.png"'
        return checked(text + more, big=noise(64 * 4, 123), last=noise(4, last))

    assert peak(art(64), "data-area") == 8440
    only(art(65), "data-area", subject="last 0", figure=8441, limit=8440, severity="warning")
    assert peak(art(65, "\nbudget.limits.data-area = 8441"), "data-area") == 8441


def test_a_project_against_the_data_area(basic, project):
    room = 42040 - 33500 - 16 - 12 - 5 * 66 - 130
    project(origin=33500, more=f"TITLE\nds {room}")
    assert peak(basic("20 END"), "data-area") == 8440
    project(origin=33500, more=f"TITLE\nds {room + 1}")
    only(basic("20 END"), "data-area", subject="TITLE", figure=8441)


def test_sequences(checked):
    def animations(count):
        tables = "".join(f'animations.a{n}.sheet = "hero"\n' for n in range(count))
        return checked(CPC + 'sheets.hero = { file = "hero.png", size = 32 }\n' + tables)

    assert peak(animations(31), "sequences") == 31
    only(animations(32), "sequences", subject="a31", figure=32, limit=31)


def test_the_sprite_table(checked):
    def actors(count):
        tables = "".join(f'actors.a{n}.sheet = "hero"\n' for n in range(count))
        away = 'actors.away = { sheet = "hero", at = [400, 0] }\n'
        return checked(CPC + 'sheets.hero = { file = "hero.png", size = 32 }\n' + away + tables)

    assert peak(actors(32), "sprite-table") == 32
    only(actors(33), "sprite-table", subject="a32", figure=33, limit=32)


def test_himem_above_the_library(basic):
    assert peak(basic("20 END", memory="MEMORY 23500:"), "himem") == 23500
    only(basic("20 END", memory="MEMORY 23501:"), "himem", figure=23501, limit=23500)


def test_variables_that_reach_the_library(basic):
    def dimensioned(count):
        return basic(f"20 DIM a({count})", memory="MEMORY 30000:")

    room = 23500 - 0x170
    most = 11000 + (room - peak(dimensioned(11000), "basic-memory")) // 2
    assert room - 1 <= peak(dimensioned(most), "basic-memory") <= room
    only(dimensioned(most + 1), "basic-memory", subject="game.bas", limit=room, basic_line=20)


@pytest.mark.parametrize("scenario", [DATA / "cpc/basic/timers.bas", "pearls"])
def test_counting_changes_no_picture(scenario):
    plain, counted = scenarios.load(scenario), scenarios.load(scenario)
    budget = counted._runner.open_budget()
    for _ in range(250):
        plain.step(), counted.step(), budget.measure()
        assert (plain.machine.frame == counted.machine.frame).all()
    assert plain.text == counted.text and budget.profiles()
