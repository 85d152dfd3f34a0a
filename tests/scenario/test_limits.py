"""The scenario's own limits, just under and just over."""

import json

import numpy as np
import pytest

import scenarios
from scenarios import InputError
from scenarios.format import reader, values
from scenarios.runtime.recordings import MAX_RECORDING_BYTES, read_recording
from scenarios.world import catalogue
from tests.scenario.art import solid

HERO = 'sheets.s = { file = "hero.png", size = 32 }\n'


def padded(text, size):
    return text + " " * (size - len(text))


LIMITS = {
    "bytes": (reader.MAX_SCENARIO_BYTES, lambda n: padded("#", n)),
    "key": (reader.MAX_DEPTH, lambda n: "on.cpc" + ".a" * (n - 2) + " = 1"),
    "frames": (values.MAX_FRAMES, lambda n: f"frames = {n}"),
    "coordinate": (values.MAX_COORDINATE, lambda n: f"actors.a.at = [{n}, 0]"),
    "steps": (
        values.MAX_STEPS,
        lambda n: f'{HERO}animations.a = {{ sheet = "s", images = {[0] * n} }}',
    ),
    "actors": (values.MAX_ACTORS, lambda n: "".join(f"[actors.a{i}]\n" for i in range(n))),
    "text": (values.MAX_TEXT, lambda n: f'texts.a.say = "{"x" * n}"'),
    "scale": (values.MAX_SCALE, lambda n: f"actors.a.scale = {n}"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_scenario_at_a_limit_runs_and_one_past_it_is_refused(scene, name):
    limit, text = LIMITS[name]
    assert scene(text(limit)).frame == 1
    with pytest.raises(InputError, match=f"{limit}|{limit:,}"):
        scene(text(limit + 1))


def test_a_spawn_past_the_limit_of_actors_is_dropped_by_name(scene):
    script = f"def play(stage):\n    for _ in range({values.MAX_ACTORS + 1}): stage.spawn('t')"
    run = scene("[templates.t]", script)
    assert len(run.actors) == values.MAX_ACTORS
    assert ['"t#4096" was dropped' in notice for notice in run.notices] == [True]


def test_the_art_of_a_scenario_has_a_limit(scene, monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_ART_PIXELS", 2 * 192 * 32)
    text = HERO + 'images.b.file = "hero.png"\n'
    assert scene(text).frame == 1
    with pytest.raises(InputError, match="12,289 pixels"):
        scene(text + 'images.c.file = "c.png"', c=solid(1, 1, (9, 9, 9)))


def test_a_recording_has_a_limit(tmp_path):
    header = {
        "format": "beamstep-recording",
        "version": 1,
        "machine": "gba",
        "seed": 0,
        "frames": 5,
    }
    (tmp_path / "a").write_text(padded(json.dumps(header), MAX_RECORDING_BYTES))
    assert read_recording(tmp_path / "a").log.length == 5
    (tmp_path / "a").write_text(padded(json.dumps(header), MAX_RECORDING_BYTES + 1))
    with pytest.raises(InputError, match="limit"):
        read_recording(tmp_path / "a")


def test_a_run_cannot_be_asked_for_too_many_frames(beamstep):
    assert beamstep("run", "walk", "--frames", values.MAX_FRAMES + 1)[0] == 2
    with pytest.raises(InputError, match="100,000,000"):
        scenarios.load("walk").step(np.int64(values.MAX_FRAMES + 1))


def test_deep_nesting_is_refused(scene):
    with pytest.raises(InputError, match="nested too deeply"):
        scene("a = " + "[" * 100_000)
