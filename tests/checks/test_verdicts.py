"""A verdict means what it says: nothing is dropped, converted or replaced in silence."""

import shutil
import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenarios.format import locations
from scenarios.format.locations import Locations
from scenarios.world import glyphs
from tests.paths import DATA

HERO = 'sheets.hero = { file = "hero.png", size = 32 }\nactors.hero.sheet = "hero"\n'


@pytest.fixture
def case(tmp_path):
    def case(name):
        shutil.copytree(DATA / "faults" / "verdicts" / name, tmp_path, dirs_exist_ok=True)

    return case


def warnings(result):
    return " ".join([*result["notices"], *(it["message"] for it in result["findings"])])


def test_a_folder_is_never_taken_for_the_example_of_its_name(case, beamstep, tmp_path):
    case("example-fallback-run")
    status, said = beamstep("export", "dungeon", "--out", "o")
    assert status == 2 and "several scenarios" in said and not (tmp_path / "o").exists()
    (tmp_path / "walk").mkdir()
    (tmp_path / "walk" / "game.bas").write_text("10 END")
    status, said = beamstep("run", "walk", "--headless")
    assert status == 2 and "no scenario" in said and "game.bas" in said


def test_a_run_lasts_until_its_last_timeline_entry(case, report, checked):
    case("timeline-past")
    status, [result] = report("s.toml")
    assert (status, result["frames"], result["failures"][0]["actual"]) == (1, 701, [45, 12])
    tween = 'timeline = [{ frame = 590, actor = "hero", at = [80, 0], over = 40 }]\n'
    result = checked(HERO + tween + 'expect = [{ actor = "hero", at = [80, 0] }]')
    assert (result["status"], result["frames"]) == ("passed", 630)


def test_entries_that_a_run_never_reaches_get_a_warning(checked, tmp_path):
    result = checked(
        "frames = 5\n[[timeline]]\nframe = 4\nfade = 1\n[[timeline]]\nframe = 5\nfade = 0"
    )
    assert "line 5, timeline[2] is for frame 5" in warnings(result)
    (tmp_path / "a.bas").write_text("10 END")
    result = checked('script = "a.bas"\ntimeline = [{ frame = 90, tap = "a" }]')
    assert "timeline[1] is for frame 90" in warnings(result)
    assert not warnings(checked("frames = 5\ntimeline = [{ frame = 4, fade = 1 }]"))


def test_a_replay_that_is_cut_short_gets_a_warning(case, report, beamstep):
    case("replay-cut")
    said = warnings(report("s.toml")[1][0])
    assert "900 frames" in said and "after 120" in said
    _, said = beamstep("run", "s.toml", "--headless", "--replay", "bug.rec", "--frames", 7)
    assert "900 frames" in said and "after 7" in said


@pytest.mark.parametrize(
    ("name", "program", "words"),
    [
        ("a.bas", None, "line 10, not waiting for input"),
        ("b.bas", "10 CLS\n20 INPUT a$", "line 20, waiting for input"),
        ("c.bas", '5 WHILE INKEY$="":WEND', "line 5, waiting for input"),
        ("d.ani", "DO: PAUSE: LOOP UNTIL KEY", "line 1, waiting for input"),
    ],
)
def test_a_program_that_does_not_end_gets_a_warning(
    case, report, tmp_path, monkeypatch, name, program, words
):
    monkeypatch.setattr("scenarios.runtime.runner.DEFAULT_PROGRAM_FRAMES", 80)
    case("basic-cut-off")
    if program:
        (tmp_path / name).write_text(program)
    said = warnings(report(name)[1][0])
    assert "did not end in 80 frames" in said and words in said


def test_a_machine_adds_its_expectations_to_the_shared_ones(case, report, checked):
    case("on-drops-expect")
    status, [result] = report("s.toml")
    assert (status, result["tested"]) == (1, 2)
    assert result["failures"][0]["place"] == "line 4, expect[1].at"
    own = '[[on.cpc.expect]]\nactor = "hero"\nat = [9, 9]'
    result = checked(
        f'machine = "cpc"\nframes = 1\n{HERO}[[expect]]\nactor = "hero"\nimage = 0\n{own}'
    )
    assert result["tested"] == 2
    assert [it["place"] for it in result["failures"]] == ["line 10, on.cpc.expect[1].at"]


def test_a_shared_golden_is_skipped_only_by_the_other_machine(checked):
    scene = """frames = 1
        expect = [{ golden = "none.png" }, { text = "absent" }]
        on.gba.expect = [{ pixel = [0, 0], colour = "black" }]
        on.cpc.expect = [{ pixel = [0, 0], colour = "black" }]
    """
    assert [it["key"] for it in checked(scene)["failures"]] == ["golden", "text"]


def test_a_shared_timeline_that_a_machine_replaces_gets_a_notice(checked):
    entry = "timeline = [{ frame = 0, fade = 1 }]\n"
    result = checked(f"frames = 1\n{entry}[on.gba]\n{entry}")
    assert "replaces the shared timeline" in warnings(result)


def test_values_have_their_types(case, beamstep):
    case("lax-types")
    status, said = beamstep("check", "s.toml")
    assert status == 2
    assert all(
        key in said for key in ("frames: true", "at[1]: true", "at[2]: false", 'visible: "no"')
    )


@pytest.mark.parametrize(
    "line",
    [
        'frames = "60"',
        "actors.hero.visible = 0",
        'actors.hero.scale = "2"',
        "actors.hero.opacity = true",
        "backdrop = [true, false, true]",
        "animations.a = { sheet = 'hero', dx = true }",
        "on.gba.seed = false",
        "gba.lines.BG0HOFS = [0, true]",
        "timeline = [{ frame = 0, actor = 'hero', add = { n = '1' } }]",
    ],
)
def test_no_value_changes_its_type(checked, line):
    assert "line 3" in checked(HERO + line)["error"]


def test_a_whole_number_may_have_a_point(checked):
    assert checked("frames = 2.0\nbackdrop = 'red'")["frames"] == 2


def test_text_off_the_screen_does_not_count(case, report, checked):
    case("text-offscreen")
    status, [result] = report("s.toml")
    assert status == 1 and "not all on the screen" in result["failures"][0]["message"]
    scene = 'frames = 1\ntexts.t = { say = "GAME OVER", at = [%d, %d] }\nexpect = [{ text = "%s" }]'
    for x, y, text, status in [
        (168, 152, "GAME OVER", "passed"),
        (176, 0, "GAME OVER", "failed"),
        (176, 0, "GAME", "passed"),
        (-4, 0, "GAME", "failed"),
        (0, 156, "GAME", "failed"),
    ]:
        assert checked(scene % (x, y, text))["status"] == status


def test_text_that_cannot_be_shown_gets_a_notice(case, report, checked):
    case("text-clip")
    notices = report("scene.toml")[1][0]["notices"]
    assert [('"t" runs off' in it, "no あ," in it) for it in notices].count((True, False)) == 1
    assert sum("no あ," in it for it in notices) == 2
    assert checked('frames = 1\ntexts.t.say = "¿Qué? Ça, Łódź “ok”…"')["notices"] == []


def test_each_accented_letter_has_a_glyph_of_its_own():
    letters = "aàáâãäåeèéêëiìíîïnñoòóôõöøuùúûücçAÀÁÄÅEÉÈNÑOÖUÜCÇ?"
    assert len({glyphs.render(letter).tobytes() for letter in letters}) == len(letters)
    assert np.array_equal(glyphs.render("e\N{COMBINING ACUTE ACCENT}"), glyphs.render("é"))
    assert np.array_equal(glyphs.render("é")[2:], glyphs.render("e")[2:])


def test_deep_tables_are_refused_with_the_limit(case, beamstep, checked):
    case("deep-inline-key")
    status, said = beamstep("check", "s.toml")
    assert status == 2 and "limit of 100" in said
    nested = "{" + ".".join("a" * 90) + " = "
    assert "limit of 100" in checked(f"on.gba = {nested * 30}1{'}' * 30}")["error"]
    assert checked(f'frames = 1\ntitle = "{"a." * 500}"')["status"] == "passed"


def test_the_text_is_scanned_once_however_many_expectations_fail(case, report, monkeypatch):
    case("failing-expects")
    scans, scan = [], locations.statements
    monkeypatch.setattr(locations, "statements", lambda text: scans.append(1) or scan(text))
    failures = report("s.toml")[1][0]["failures"]
    assert len(failures) == 300 and len(scans) == 1
    assert failures[-1]["place"] == "line 1203, expect[300].at"


@given(st.lists(st.sampled_from(['"],{"', "[1, 2]", "{ q = '=' }", '"""a\nb = 1"""']), min_size=1))
def test_an_entry_of_an_inline_list_is_found_on_its_line(values):
    entries = "".join(f"  {{ a = {it}, b{n} = 1 }}, # [\n" for n, it in enumerate(values))
    text = f"keys = [\n{entries}]"
    assert len(tomllib.loads(text)["keys"]) == len(values)
    for n in range(len(values)):
        line = text.count("\n", 0, text.index(f"b{n} =")) + 1
        assert Locations(text, "gba").describe(("keys", n, f"b{n}")).startswith(f"line {line},")
