"""What is added to the format or the plan is reported until an exporter learns it."""

from dataclasses import dataclass

import pytest

import scenarios
from scenarios import context
from scenarios.exporters import cpc, gba
from scenarios.exporters.coverage import unhandled_keys
from scenarios.exporters.options import Options
from scenarios.format.actions import TimelineTable
from scenarios.format.art import AnimationTable
from scenarios.format.reader import parse
from scenarios.format.scenario import Scenario
from scenarios.plan.actions import Action
from scenarios.plan.operations import Operation
from scenarios.plan.plan import Plan
from scenarios.plan.resolve import timeline_action
from scenarios.runtime.run import runner_of
from tests.scenario.art import SAMPLE


@dataclass
class Shake(Operation):
    pass


def test_a_new_operation_or_trigger_is_reported(write, tmp_path, monkeypatch):
    def extended(source):
        plan = Plan(source)
        entry = plan.timeline[0]
        entry.trigger.inputs.append(Shake(("timeline", 0, "tilt")))
        entry.operations[0].operations.append(Shake(("timeline", 0, "blink")))
        entry.operations.append(Shake(("timeline", 0, "shake")))
        plan.actions.append(Action(("timers", 0), object(), []))
        return plan

    run = scenarios.load(write(f'{SAMPLE}[[timeline]]\nframe = 9\nactor = "hero"\nmove = [3, 4]\n'))
    monkeypatch.setattr(context, "Plan", extended)
    scenarios.export(run, tmp_path / "out")
    assert run.notices == [
        "The exported player leaves out tilt, blink, shake (line 17, timeline[1]).",
        "The exported player leaves out this entry (timers[1]).",
    ]
    assert "bs_move_by(heroActor, BS_INT(3), BS_INT(4));" in (tmp_path / "out/scene.c").read_text()


@pytest.mark.parametrize("exporter", [gba, cpc])
def test_a_new_key_is_reported(exporter):
    class NewAnimation(AnimationTable):
        sound: str = ""

    class NewScenario(Scenario):
        music: str = ""
        animations: dict[str, NewAnimation]

    tables = {"music": "a.mod", "animations": {"hop": {"every": 2, "sound": "hop.wav"}}}
    found = unhandled_keys(NewScenario.model_validate(tables), exporter.COVERAGE)
    assert set(found) == {("music",), ("animations", "hop", "sound")}


@pytest.mark.parametrize("exporter", [gba, cpc])
def test_an_exporter_claims_only_keys_that_exist(exporter):
    for table, keys in exporter.COVERAGE.items():
        assert set(keys.split()) <= table.model_fields.keys()


def test_export_neither_changes_a_scene_nor_reads_its_machine(write):
    text = f'{SAMPLE}[texts.late]\nsay = "Hi"\nvisible = false\ncolour = "#f08010"\n'
    run = scenarios.load(write(f'{text}[layers.wall]\nfile = "hero.png"\nvisible = false\n'))
    scene = runner_of(run).scene
    world, machine = scene.world, scene.backend.machine
    colours, memory = scene.sprites.palettes.to_bytes(), machine.peek(0x05000000, 1024)
    scene.backend.machine = None
    files = {file.name: file.text for file in gba.sources(scene, print, Options())}
    assert "lateTiles" in files["art.h"] and "wallTiles" in files["art.h"]
    assert not (world.layers["wall"].visible or world.texts["late"].picture)
    assert (scene.sprites.palettes.to_bytes(), machine.peek(0x05000000, 1024)) == (colours, memory)


def test_an_action_key_cannot_go_unresolved(tmp_path):
    class NewEntry(TimelineTable):
        shake: int = 0

    source = parse("", tmp_path / "a.toml")
    with pytest.raises(NotImplementedError, match="shake"):
        timeline_action(source, 0, NewEntry(frame=1, shake=2))
