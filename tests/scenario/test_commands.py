"""`beamstep new`, `list` and `bench`, recordings, and hot reload."""

import contextlib
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scenarios
from scenarios import InputError
from scenarios.examples import bundled
from scenarios.runtime import reload
from scenarios.runtime.recordings import read_recording
from tests.paths import DATA
from tests.scenario.art import SAMPLE, assert_same, composed, noise, save

HEADER = {"format": "beamstep-recording", "version": 1, "machine": "gba", "seed": 3, "frames": 9}
RECORDING = f'{json.dumps(HEADER)}\n[2, "press", "right"]\n[6, "release", "right"]\n'
STEERED = 'actors.a = {}\nkeys = [{ key = "right", when = "held", actor = "a", move = [1, 0] }]'


def test_help_names_every_command(beamstep):
    status, said = beamstep("--help")
    assert status == 0
    assert all(f"  {name} " in said for name in ("run", "check", "export", "studio", "bench"))


def test_list_has_every_example(beamstep):
    status, said = beamstep("list")
    assert status == 0
    assert [line.split()[0] for line in said.split("\n\n")[0].splitlines()] == list(bundled())


def test_an_unknown_example_gets_the_nearest(beamstep):
    status, said = beamstep("run", "wlak")
    assert status == 2
    assert 'Did you mean "walk"?' in said


def test_bench_prints_a_row_for_each(beamstep, write):
    status, said = beamstep("bench", write(SAMPLE), "walk", "--frames", 3)
    assert status == 0
    assert [row.split()[1] for row in said.splitlines()] == ["machine", "GBA", "GBA"]


def test_a_new_folder_plays_and_passes_its_check(beamstep, machine):
    assert beamstep("new", "my game", "--machine", machine)[0] == 0
    assert beamstep("check", "my game")[0] == 0
    run = scenarios.load("my game")
    run.press("right")
    run.step(4)
    assert run.actors["hero"].x == 108


def test_a_new_folder_starts_from_ones_own_sheet(beamstep, hero):
    assert beamstep("new", "mine", "--art", "hero.png")[0] == 0
    run = scenarios.load("mine")
    run.step(9)
    assert_same(run.picture(), composed((hero[1], 104, 64), backdrop=(0, 0, 132)))


def test_new_copies_an_example_and_never_overwrites(beamstep, tmp_path):
    assert beamstep("new", "copy", "--example", "walk")[0] == 0
    assert scenarios.load("copy").actors["hero"].at == (40, 12)
    (tmp_path / "copy" / "walk.toml").write_text("mine")
    assert beamstep("new", "copy", "--example", "walk")[0] == 2
    assert (tmp_path / "copy" / "walk.toml").read_text() == "mine"


@pytest.mark.parametrize("form", [RECORDING, "\ufeff" + RECORDING.replace("\n", " \r\n\r\n")])
def test_a_scenario_replays_its_recording(scene, tmp_path, form):
    (tmp_path / "in.rec").write_bytes(form.encode())
    assert scene(f'replay = "in.rec"\n{STEERED}', frames=9).actors["a"].x == 4


def test_a_headless_replay_lasts_as_long_as_the_recording(beamstep, write, tmp_path):
    (tmp_path / "in.rec").write_text(RECORDING)
    beamstep("run", write(f"frames = 2\n{STEERED}"), "--replay", "in.rec", "--capture", "f%d.png")
    assert len(list(tmp_path.glob("f?.png"))) == 9


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "line 1: it has format version 2"),
        ("beamstep-", "", "line 1: this is no Beamstep recording"),
        ('"press", "right"', '"press", "rihgt"', 'line 2.*Did you mean "right"'),
        ('"right"]\n[6', "\n[6", "line 2: this is no event"),
        (RECORDING, "", "empty"),
    ],
)
def test_a_damaged_recording_is_refused_at_its_line(tmp_path, old, new, message):
    (tmp_path / "in.rec").write_text(RECORDING.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_recording(tmp_path / "in.rec")


_ATOMS = st.integers() | st.floats() | st.text() | st.sampled_from([None, True, "a", "gba"])
_VALUES = st.recursive(_ATOMS, st.lists, max_leaves=4)
_KINDS = st.sampled_from(["press", "release", "type", "click", "point"])


@given(
    st.dictionaries(st.sampled_from(list(HEADER)), _VALUES, max_size=1),
    st.lists(st.tuples(st.integers(0, 2) | _VALUES, _KINDS, _VALUES), max_size=2),
)
def test_any_recording_plays_or_is_refused(write, tmp_path, changes, events):
    (tmp_path / "in.rec").write_text("\n".join(map(json.dumps, [HEADER | changes, *events])))
    with contextlib.suppress(InputError):
        run = scenarios.load(write(STEERED), replay=tmp_path / "in.rec")
        run.step(3)
        assert run.frame == 3


def test_a_reload_comes_back_to_the_same_frame_with_the_same_input(write, tmp_path, monkeypatch):
    monkeypatch.setattr(reload, "POLL_SECONDS", 0)
    path = write(
        STEERED.replace("{}", '{ sheet = "it" }\nimages.it.file = "it.png"'), it=noise(8, 8)
    )
    reloader = reload.Reloader(path)
    scenarios.Run(reloader.run).press("right")
    reloader.run.step(5)
    assert not reloader.poll()
    save(tmp_path / "it.png", larger := noise(16, 16))
    assert reloader.poll()
    assert_same(scenarios.Run(reloader.run).picture(), composed((larger, 5, 0)))
    good = reloader.run
    path.write_text("broken")
    assert not reloader.poll()
    assert reloader.run is good
    assert "line 1" in reloader.problem


def test_a_programs_control_codes_do_not_reach_a_terminal(beamstep, tmp_path, monkeypatch):
    (tmp_path / "a.bas").write_text('10 PRINT CHR$(27);"[2J"')
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert beamstep("run", "a.bas", "--headless") == (0, "[2J\n")


def test_a_module_that_a_script_imports_is_watched(write, tmp_path, monkeypatch):
    monkeypatch.setattr(reload, "POLL_SECONDS", 0)
    (tmp_path / "knobs.py").write_text("X = 1")
    script = "import knobs\ndef play(stage): stage.actors['a'].x = knobs.X"
    reloader = reload.Reloader(write(STEERED, script))
    reloader.step()
    (tmp_path / "knobs.py").write_text("X = 22")
    assert reloader.poll()
    assert scenarios.Run(reloader.run).actors["a"].x == 22


def test_a_recording_is_not_recorded_over_while_it_plays(beamstep, write, tmp_path):
    (tmp_path / "in.rec").write_text(RECORDING)
    assert beamstep("run", write(STEERED), "--replay", "in.rec", "--record", "in.rec")[0] == 2
    assert (tmp_path / "in.rec").read_text() == RECORDING
    assert beamstep("run", "scene.toml", "--record", "in.rec")[0] == 0


def test_a_scenarios_own_machine_comes_before_its_recordings(scene, tmp_path):
    (tmp_path / "in.rec").write_text(RECORDING)
    assert scene('machine = "cpc"\nreplay = "in.rec"').picture().shape == (200, 320, 3)


def test_a_new_scene_plays_the_walk_tag_of_its_art(beamstep, tmp_path):
    art = DATA / "faults" / "art" / "ase-ignore-empty" / "hero.json"
    assert beamstep("new", "mine", "--art", art)[0] == 0
    assert 'tag = "walk"' in (tmp_path / "mine" / "scene.toml").read_text("utf-8")
    assert beamstep("check", "mine")[0] == 0
