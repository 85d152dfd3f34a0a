"""The window, under Xvfb and with real key and mouse events."""

import json
import shutil
import subprocess
import sys
import time
import wave

import numpy as np
import pytest
from PIL import Image, ImageGrab

from scenarios.window.pacing import Pacer
from tests.scenario.art import SAMPLE, composed, save, solid
from tests.scenario.sound_server import sound_server

PATIENCE = 120  # seconds; the kernels may have to be compiled
PLAYABLE = """
backdrop = "blue"
images.dot.file = "dot.png"
actors.hero.sheet = "dot"
keys = [
    { key = "right", when = "held", actor = "hero", move = [1, 1] },
    { key = "click", spawn = "dot", name = "mark" },
]
"""


class Window:
    def __init__(self, environment, folder, *arguments):
        self.environment = environment
        command = [sys.executable, "-m", "scenarios", "run", *arguments]
        self.process = subprocess.Popen(command, cwd=folder, env=environment)
        self.id = self.until(lambda: self.do("search", "--onlyvisible", "--name", "Beamstep"))
        self.do("windowfocus", "--sync", self.id)

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True
        ).stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None, "the window closed"
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return result

    def pixels(self):
        lines = self.do("getwindowgeometry", "--shell", self.id).split()
        at = {key: int(value) for key, value in (line.split("=") for line in lines)}
        box = at["X"], at["Y"], at["X"] + at["WIDTH"], at["Y"] + at["HEIGHT"]
        return np.asarray(ImageGrab.grab(box, xdisplay=self.environment["DISPLAY"]).convert("RGB"))

    def shows(self, picture):
        return self.until(lambda: np.array_equal(self.pixels(), picture))

    def close(self):
        self.do("key", "ctrl+q")
        return self.process.wait(PATIENCE)


@pytest.fixture
def window(display, tmp_path):
    opened = []

    def window(*arguments):
        opened.append(Window(display, tmp_path, *arguments))
        return opened[-1]

    yield window
    for each in opened:
        each.process.kill()
        each.process.wait()


def enlarged(picture, scale):
    return picture.repeat(scale, 0).repeat(scale, 1)


def test_the_window_shows_sharp_pixels_at_a_whole_scale(window, write, hero, tmp_path):
    write(SAMPLE.replace("every = 61", "every = 1000000"))
    picture = composed((hero[0], 40, 13))
    it = window("scene.toml")
    it.shows(enlarged(picture, 4))
    it.do("windowsize", it.id, 800, 500)
    framed = np.pad(enlarged(picture, 3), ((10, 10), (40, 40), (0, 0)))
    it.shows(framed)
    it.do("key", "F1")
    it.until(lambda: not np.array_equal(it.pixels(), framed))
    it.do("key", "F1", "F2", "F12", "F3", "F3")
    first = it.until(lambda: list(tmp_path.glob("scene-*.png")))[0]
    assert np.array_equal(np.asarray(Image.open(first)), picture)
    assert it.close() == 0


def test_recorded_input_replays_headless_to_the_same_frames(
    window, write, beamstep, machine, tmp_path
):
    write(PLAYABLE, dot=solid(8, 8, (255, 0, 0)))
    it = window("scene.toml", "--machine", machine, "--record", "in.rec", "--capture", "a.apng")

    def reds():
        return np.argwhere((it.pixels() == (255, 0, 0)).all(axis=2))

    top = it.until(lambda: reds().tolist())[0][0]
    it.do("keydown", "Right")
    it.until(lambda: len(found := reds()) and found[0, 0] > top + 20)
    it.do("keyup", "Right", "mousemove", "--window", it.id, 600, 150, "click", 1)
    it.until(lambda: tuple(it.pixels()[150, 600]) == (255, 0, 0))
    assert it.close() == 0
    kinds = {json.loads(line)[1] for line in (tmp_path / "in.rec").read_text().splitlines()[1:]}
    assert kinds >= {"press", "release", "click"}
    assert beamstep("run", "scene.toml", "--replay", "in.rec", "--capture", "b.apng")[0] == 0
    assert (tmp_path / "a.apng").read_bytes() == (tmp_path / "b.apng").read_bytes()


def test_watch_shows_a_saved_sheet_and_survives_a_broken_one(window, write, tmp_path):
    red, green = solid(8, 8, (255, 0, 0)), solid(8, 8, (0, 255, 0))
    write('images.dot.file = "dot.png"\nactors.a = { sheet = "dot", at = [200, 150] }', dot=red)
    it = window("scene.toml", "--watch", "--scale", "2")
    it.shows(enlarged(composed((red, 200, 150)), 2))
    (tmp_path / "dot.png").write_text("not yet")
    it.until(lambda: it.pixels()[:8].any())  # the error
    assert tuple(it.pixels()[300, 400]) == (255, 0, 0)
    save(tmp_path / "dot.png", green)
    it.shows(enlarged(composed((green, 200, 150)), 2))
    assert it.close() == 0


@pytest.mark.parametrize("monitor_hertz", [30, 60, 75, 144])
def test_frames_come_at_the_consoles_rate_on_any_monitor(monitor_hertz):
    pacer = Pacer(1 / 59.73, 0)
    refreshes = range(100 * monitor_hertz + 1)
    assert sum(pacer.due(n / monitor_hertz) for n in refreshes) in (5973, 5974)


def test_a_long_stall_is_not_made_up():
    pacer = Pacer(0.02, 0)
    assert [pacer.due(now) for now in (0, 0.01, 0.07, 5, 5.01)] == [1, 0, 3, 1, 0]


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")
def test_a_sound_server_plays_what_is_captured_until_muted_paused_or_gone(
    window, display, tmp_path, capfd
):
    with sound_server(display) as (server, played):
        it = window("cartridge", "--scale", "1", "--capture", "out.wav")
        it.until(lambda: np.count_nonzero(played()[:, 0]) > 48_000)
        heard = played()
        for off, on in [("key F5", "key F5"), ("key F2 F3", "key F2"), ("keydown F4", "keyup F4")]:
            it.do(*off.split())
            it.until(lambda: not played()[-14_400:].any())
            it.do(*on.split())
            it.until(lambda: played()[-2400:].any())
        server.kill()
        errors = []
        it.until(lambda: errors.append(capfd.readouterr().err) or "silence" in "".join(errors))
        assert it.close() == 0
    said = "".join(errors) + capfd.readouterr().err
    assert said.count("plays in silence") == 1 and "Traceback" not in said

    with wave.open(str(tmp_path / "out.wav")) as file:
        made = np.frombuffer(file.readframes(43_200), np.int16).reshape(-1, 480, 2)
    # A busy machine leaves gaps, which spoil the 10 ms around them.
    places = [heard.tobytes().find(block.tobytes()) for block in made if block.any()]
    assert np.mean(np.diff(places) == made[0].nbytes) > 0.6


@pytest.mark.parametrize(("name", "notices"), [("cartridge", 1), ("walk", 0)])
def test_no_sound_device_is_told_once_if_the_machine_has_sound(display, name, notices):
    command = [sys.executable, "-m", "scenarios", "run", name, "--frames", "5", "--scale", "1"]
    result = subprocess.run(command, env=display, capture_output=True, text=True, check=True)
    assert result.stderr.count("There is no sound device, so this plays in silence.") == notices
