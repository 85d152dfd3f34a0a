"""A ROM as a scenario: input, expectations, scripts, snapshots and reloading."""

import shutil

import numpy as np
import pytest

import scenarios
from scenarios import InputError
from scenarios.runtime import reload
from tests.roms.building import needs_arm
from tests.studio.helpers import open_studio, save, settle

pytestmark = needs_arm

ROM = 'frames = 12\ngba.rom = "game.gba"\n'
KEYINPUT = ["a", "b", "select", "start", "right", "left", "up", "down", "r", "l"]


def test_frame_0_is_the_first_after_the_entry_point(game):
    run = scenarios.load(game)
    assert run.machine.cycle == 0
    run.step()
    assert (run.machine.cycle, run.vars["ticks"]) == (160 * 1232, 1)
    run.step(2)
    assert (run.machine.cycle, run.vars["ticks"]) == ((160 + 2 * 228) * 1232, 3)


@pytest.mark.parametrize("name", ["game.elf", "GAME.GBA", "cargo-output"])
def test_a_bare_program_is_a_scenario(game, beamstep, name):
    game.rename("built") if name == "GAME.GBA" else game.with_suffix(".elf").rename("built")
    shutil.move("built", name)
    assert beamstep("run", name, "--frames", 2, "--headless") == (0, "ready\n")


def test_each_button_has_its_bit_and_a_short_tap_counts(game):
    run = scenarios.load(game)
    for bit, button in enumerate(KEYINPUT):
        run.press(button)
        run.release(button)
        run.step()
        assert run.vars["buttons"] == 1 << bit


def test_the_timeline_plays_and_expectations_read_the_game(game, checked):
    text = f"""{ROM}
timeline = [
    {{ frame = 2, press = "right" }},
    {{ frame = 5, release = "right", tap = "a", write = {{ ticks = 1000 }} }},
    {{ frame = 11, line = 80, write = {{ BACKDROP = 0x7C00 }} }},
]
[[expect]]
vars = {{ hero.x = -4, hero.hp = 200, ticks = 1007 }}
text = "ready\\nsaved"
pixel = [0, 80]
colour = "blue"
"""
    assert checked(text)["status"] == "passed"
    failed = checked(text.replace("-4", "-5").replace("saved", "lost").replace("80]", "79]"))
    assert len(failed["failures"]) == 3
    assert "hero.x is -4, not -5" in str(failed["failures"])


def test_a_golden_tells_one_build_from_the_next(game, builds, write, report):
    path = write(ROM + 'timeline = [{frame = 1, tap = "right"}]\nexpect = [{golden = "end.png"}]')
    assert [report(path, "--update")[0], report(path)[0]] == [0, 0]
    shutil.copy(builds[1], game)
    assert report(path)[0] == 1


def test_the_log_is_printed_as_text_and_a_fatal_line_is_a_notice(game, write, beamstep):
    status, said = beamstep("run", write(ROM + 'timeline = [{frame = 3, tap = ["a", "b"]}]'))
    assert status == 0
    assert said.startswith("ready\nsaved \\x1b[2J\nout of cheese\n")
    assert "fatal error in frame 3: out of cheese" in said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('backdrop = "red"', 'line 3, backdrop: "backdrop" needs a scene'),
        ("gba.mode = 3", '"mode" needs a scene'),
        ('gba.state = "a.ss1"', "name its .sav"),
        ("timeline = [{ frame = 1, fade = 0.5 }]", "can press, release"),
        ('timeline = [{ frame = 1, tap = "enter" }]', 'no button "enter"'),
        ('timeline = [{ frame = 1, script = "x", enabled = true }]', 'no script "x"'),
        ("timeline = [{ frame = 1, write = { tiks = 1 } }]", 'Did you mean "ticks"'),
        ("timeline = [{ frame = 1, write = { BG0HOF = 1 } }]", 'Did you mean "BG0HOFS"'),
        ("timeline = [{ frame = 1, write = { loaded = 256 } }]", "0 to 255"),
        ("timeline = [{ frame = 1, line = 3, write = { ticks = 1 } }]", "Leave out line"),
        ('expect = [{ actor = "hero", vars = { x = 1 } }]', "vars alone"),
        ("expect = [{ vars = { tiks = 1 } }]", 'Did you mean "ticks"'),
        ('machine = "cpc"', "does not run on the CPC"),
        ('gba.elf = "game.gba"', "not a whole ELF"),
        ('gba.save = "game.gba"', "a GBA ROM, and is no saved game"),
    ],
)
def test_what_cannot_go_with_a_rom_is_refused(game, write, text, said):
    with pytest.raises(InputError, match=said):
        scenarios.check(write(ROM + text))


def test_a_rom_is_not_exported_and_its_keys_need_one(game, write, tmp_path):
    with pytest.raises(InputError, match="only a scene"):
        scenarios.export(game, tmp_path / "out")
    with pytest.raises(InputError, match="belongs to no ROM"):
        scenarios.load(write('gba.save = "a.sav"'))


def test_only_the_elf_that_the_rom_was_built_from_is_used(game, builds, write):
    fixed = bytearray(game.read_bytes().ljust(1 << 16, b"\xff"))
    fixed[0xA0:0xA4] = b"GAME"  # as gbafix does
    game.write_bytes(fixed)
    assert scenarios.load(game).vars["ticks"] == 0
    shutil.copy(builds[1], game)
    run = scenarios.load(game)
    assert run.notices == ["game.elf is not used: game.gba was not built from it."]
    with pytest.raises(InputError, match="no symbols"):
        run.vars["ticks"]
    with pytest.raises(InputError, match="not built from it"):
        scenarios.load(write(ROM + 'gba.elf = "game.elf"'))


def test_a_script_plays_the_game_and_changes_its_memory(game, write):
    script = """
        def play(stage):
            yield
            stage.press("right")
            while stage.vars["hero.x"] < 0:
                yield
            stage.release("right")
            stage.machine.write(stage.vars.address("hero.hp"), 7, 1)
            yield stage.frames(3)
            stage.actors
    """
    run = scenarios.load(write(ROM, script))
    with pytest.raises(InputError, match=r"line 9, frame 9: .*stage.actors needs a scene"):
        run.step(12)
    assert (run.vars["hero.x"], run.vars["hero.hp"]) == (0, 7)


def test_a_snapshot_takes_the_game_back(game):
    def play(run):
        run.step(4)
        return run.vars["hero.x"], run.picture().tobytes(), run.machine.cycle

    first, second = scenarios.load(game), scenarios.load(game)
    first.press("right")
    first.step(3)
    first.machine.step(100_000)
    second.machine.restore(first.machine.snapshot())
    second.press("right")
    assert play(first) == play(second)


def test_a_rebuild_comes_back_to_the_same_frame(game, builds, monkeypatch):
    monkeypatch.setattr(reload, "POLL_SECONDS", 0)
    reloader = reload.Reloader(game)
    scenarios.Run(reloader.run).press("right")
    reloader.run.step(5)
    save(game, b"")  # the linker has only begun
    assert not reloader.poll()
    assert "empty" in reloader.problem
    save(game, builds[1].read_bytes())
    save(game.with_suffix(".elf"), builds[1].with_suffix(".elf").read_bytes())
    assert reloader.poll()
    assert (reloader.run.frame, reloader.run.driver.variables["hero.x"]) == (5, 5)


def test_the_studio_inspects_a_rom(game):
    state = open_studio(game)
    for frame, line in (0, 80), (0, 200), (2, 80):
        state.scene.seek(frame)
        state.scene.seek_beam(line)
        inspector = settle(state).scene.inspector
        assert not state.scene.problem
        assert inspector.backend.machine.line == (0 if line == 200 else line)
        assert all(page.sections() is not None for page in state.scene.pages().values())
    assert inspector.explain(5, 5).headline == "backdrop"
    assert np.array_equal(state.scene.monitor[0, 0], (255, 181, 0))
