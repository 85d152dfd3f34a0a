"""A game's save memory: where it starts from, and when it is written."""

import pytest

import scenarios
from scenarios import InputError
from scenarios.runtime.loading import start
from scenarios.runtime.save_file import POLL_FRAMES, SaveFile
from tests.roms.building import needs_arm
from tests.scenario.test_window import window
from tests.studio.helpers import save

__all__ = ["window"]
pytestmark = needs_arm

SAVES = 'frames = 8\ngba.rom = "game.gba"\ntimeline = [{ frame = 2, tap = "a" }]\n'


def sram(first):
    return bytes([first]).ljust(0x8000, b"\xff")


def test_headless_runs_start_blank_or_from_the_named_save_and_write_none(game, write, beamstep):
    (sav := game.with_suffix(".sav")).write_bytes(sram(64))
    for named, loaded in ("", 255), ('gba.save = "game.sav"', 64):
        path = write(f"{SAVES}{named}\nexpect = [{{ vars.loaded = {loaded} }}]")
        assert beamstep("check", path)[0] == beamstep("run", path)[0] == 0
    assert sav.read_bytes() == sram(64)


def test_a_save_is_written_once_the_game_has_stopped_and_keeps_its_clock(game):
    clock = bytes(range(16))
    (path := game.with_suffix(".sav")).write_bytes(sram(64) + clock)
    file = SaveFile(path)
    file.follow(runner := start(game, save=file.start))
    scenarios.Run(runner).press("a")
    for first in 64, 80:
        for _ in range(POLL_FRAMES):
            runner.step()
            file.poll()
        assert path.read_bytes() == sram(first) + clock


def test_a_game_that_never_saves_leaves_no_file(game):
    file = SaveFile(game.with_suffix(".sav"))
    file.follow(runner := start(game))
    runner.step(3)
    file.flush()
    assert not file.path.exists()


def test_another_file_of_that_name_is_refused(game):
    game.with_suffix(".sav").write_text("my notes")
    with pytest.raises(InputError, match="no saved game"):
        SaveFile(game.with_suffix(".sav"))


def test_a_window_keeps_the_save_and_its_recording_replays_without_it(game, window, beamstep):
    (sav := game.with_suffix(".sav")).write_bytes(sram(64))
    it = window("game.gba", "--record", "in.rec", "--capture", "a.apng", "--scale", "1")
    it.until(lambda: it.pixels()[0, 0, 0] == 66)
    it.do("key", "x")
    it.until(lambda: it.pixels()[0, 0, 0] == 82)
    assert it.close() == 0
    assert sav.read_bytes() == sram(80)
    assert beamstep("run", "game.gba", "--replay", "in.rec", "--capture", "b.apng")[0] == 0
    assert sav.with_name("a.apng").read_bytes() == sav.with_name("b.apng").read_bytes()


def test_a_damaged_save_in_a_recording_is_refused(game):
    (path := game.with_name("in.rec")).write_text(
        '{"format": "beamstep-recording", "version": 1, "machine": "gba", "seed": 0, '
        '"frames": 3, "save": "eJw="}'
    )
    with pytest.raises(InputError, match="line 1: the saved game in this recording is damaged"):
        scenarios.load(game, replay=path)


def test_watch_plays_a_rebuild_from_the_save_that_it_opened_with(game, builds, window):
    (sav := game.with_suffix(".sav")).write_bytes(sram(64))
    it = window("game.gba", "--watch", "--scale", "1")
    it.until(lambda: it.pixels()[-1, -1, 0] == 66)
    it.do("key", "x", "Right")
    it.until(lambda: sav.read_bytes() == sram(80))
    before = it.pixels()[-1, -1]
    save(game, builds[1].read_bytes())
    it.until(lambda: it.pixels()[-1, -1, 1] != before[1])  # the hero has gone further
    assert it.pixels()[-1, -1, 0] == before[0]
    assert it.close() == 0
    assert sav.read_bytes() == sram(80)
