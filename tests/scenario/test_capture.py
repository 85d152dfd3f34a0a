"""Headless captures: their pictures, their times, and what a fault leaves behind."""

import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.scenario.art import SAMPLE, assert_same, composed, noise

RESTLESS = SAMPLE.replace("every = 61", "every = 1").replace("dy = 1", "dx = [3, 3, 3, -3, -3, -3]")


def frames_of(path):
    with Image.open(path) as film:
        return [
            (np.asarray(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(film)
        ]


def restless(hero, frame):
    return composed((hero[frame % 6], 40 + [3, 6, 9, 6, 3, 0][frame % 6], 12))


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a test hide the display")
def test_a_png_is_the_last_frame(beamstep, write, hero):
    status, said = beamstep("run", write(SAMPLE), "--frames", 62, "--capture", "out/a.png")
    assert (status, said) == (0, "There is no display, so this runs headless.\n")
    assert_same(np.asarray(Image.open("out/a.png")), composed((hero[1], 40, 14)))


@pytest.mark.parametrize("name", ["f%03d.png", "f{frame:03}.png", "f###.png"])
def test_a_series_has_each_frame_of_the_range_scaled(beamstep, write, hero, tmp_path, name):
    beamstep("run", write(RESTLESS), "--capture", f"out/{name}", "--range", "4:6", "--scale", 2)
    files = sorted((tmp_path / "out").iterdir())
    assert [file.name for file in files] == ["f004.png", "f005.png", "f006.png"]
    for frame, file in enumerate(files, 4):
        assert_same(np.asarray(Image.open(file)), restless(hero, frame).repeat(2, 0).repeat(2, 1))


def test_an_apng_keeps_every_frame_and_the_consoles_time(beamstep, write, hero):
    beamstep("run", write(RESTLESS), "--frames", 600, "--capture", "a.apng")
    frames = frames_of("a.apng")
    assert len(frames) == 600
    assert sum(ms for _, ms in frames) == pytest.approx(10_046, abs=1)
    for frame, (picture, _) in enumerate(frames):
        assert_same(picture, restless(hero, frame))


def test_a_gif_drops_frames_and_keeps_the_consoles_time(beamstep, write, hero):
    beamstep("run", write(RESTLESS), "--frames", 600, "--capture", "a.gif")
    frames = frames_of("a.gif")
    assert min(ms for _, ms in frames) == 20
    assert sum(ms for _, ms in frames) == 10_050
    drawn = {restless(hero, frame).tobytes() for frame in range(6)}
    assert {picture.tobytes() for picture, _ in frames} == drawn
    assert_same(frames[-1][0], restless(hero, 599))


def test_a_still_gif_lasts_as_long_on_the_cpc(beamstep, write):
    beamstep("run", write(SAMPLE), "--machine", "cpc", "--frames", 500, "--capture", "a.gif")
    assert sum(ms for _, ms in frames_of("a.gif")) == 9_980


def test_the_cpcs_border_can_be_captured(beamstep, write):
    beamstep("run", write('machine = "cpc"\ncpc.border = 6'), "--capture", "a.png", "--border")
    picture = np.asarray(Image.open("a.png"))
    assert picture.shape == (544, 768, 3)
    assert picture[[0, 272], [0, 384]].tolist() == [[255, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_has_every_frame(beamstep, write, hero, name):
    av = pytest.importorskip("av")
    beamstep("run", write(RESTLESS), "--frames", 30, "--capture", name, "--scale", 2)
    with av.open(name) as video:
        frames = list(video.decode(video=0))
    assert len(frames) == 30
    assert frames[-1].time == pytest.approx(29 / 59.73, abs=0.002)
    last = frames[-1].to_ndarray(format="rgb24")[::2, ::2].astype(int)
    errors = [np.abs(last - restless(hero, frame)).mean() for frame in range(6)]
    assert np.argmin(errors) == 29 % 6


def test_a_video_without_the_extra_says_how_to_get_it(beamstep, write, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    status, said = beamstep("run", write(SAMPLE), "--capture", "a.mp4")
    assert status == 2
    assert "[video]" in said
    assert not list(tmp_path.glob("*.mp4"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.jif", 'Did you mean ".gif"?'), ("hero.png/a.gif", "cannot write"), ("d.gif", "folder")],
)
def test_a_capture_that_cannot_be_made_is_refused(beamstep, write, tmp_path, name, cause):
    (tmp_path / "d.gif").mkdir()
    status, said = beamstep("run", write(SAMPLE), "--headless", "--capture", name)
    assert status == 2
    assert cause in said
    assert said.count("\n") == 1


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.png", "a%d.png"])
def test_a_failed_run_leaves_the_earlier_capture(beamstep, write, tmp_path, name):
    path = write(SAMPLE, "def play(stage):\n    yield stage.frames(9)\n    1 / 0")
    earlier = tmp_path / name.replace("%d", "0")
    assert beamstep("run", path, "--capture", name, "--frames", 1)[0] == 0
    data = earlier.read_bytes()
    before = set(tmp_path.iterdir())
    assert beamstep("run", path, "--capture", name)[0] == 2
    assert (earlier.read_bytes(), set(tmp_path.iterdir())) == (data, before)


@pytest.mark.parametrize(
    ("option", "name"),
    [("--capture", "a07.png"), ("--capture", "../{}/a%02d.png"), ("--record", "scene.toml")],
)
def test_the_scenarios_own_files_are_not_written_over(beamstep, write, tmp_path, option, name):
    path = write('images.a.file = "A07.PNG"', a07=noise(8, 8))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert beamstep("run", path, "--frames", 9, option, name.format(tmp_path.name))[0] == 2
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def start(folder, *arguments, **settings):
    command = [sys.executable, "-m", "scenarios", "run", "scene.toml", "--headless", *arguments]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **settings)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stop_leaves_the_earlier_capture(beamstep, write, tmp_path, stop):
    beamstep("run", write(RESTLESS), "--frames", 30, "--capture", "a.gif")
    data, number = (tmp_path / "a.gif").read_bytes(), getattr(signal, stop)
    before = set(tmp_path.iterdir())
    interruptible = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    with start(tmp_path, "--frames", "9999999", "--capture", "a.gif", **interruptible) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*.gif")):
            time.sleep(0.02)
        process.send_signal(number)
        said = process.stderr.read()
    assert process.returncode == 130
    assert said.strip() == "beamstep: interrupted; no file was left half-written"
    assert ((tmp_path / "a.gif").read_bytes(), set(tmp_path.iterdir())) == (data, before)


@pytest.mark.parametrize("name", ["a.apng", "a.mp4", "a.webm"])
def test_a_full_disk_leaves_the_earlier_capture(beamstep, scene, tmp_path, name):
    resource = pytest.importorskip("resource")
    scene('layers.a = { file = "it.png", spin = 1 }', it=noise(64, 64))
    beamstep("run", "scene.toml", "--frames", 1, "--capture", name)
    data = (tmp_path / name).read_bytes()
    before = set(tmp_path.iterdir())
    small = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))}
    with start(tmp_path, "--capture", name, **small) as process:
        said = process.stderr.read()
    assert process.returncode == 2
    assert said.startswith(f"beamstep: {name}: cannot write it")
    assert said.count("\n") == 1
    assert ((tmp_path / name).read_bytes(), set(tmp_path.iterdir())) == (data, before)
