"""Sound in captures and from Python: the samples, their length, and their place in a video."""

import wave
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import scenarios
from beamcore.audio import SAMPLE_RATE, StepBuffer, silence
from scenarios.capture import wav
from scenarios.capture.video import encoding_video
from scenarios.runtime.run import runner_of
from tests.scenario.art import SAMPLE

FRAME_SECONDS = {"gba": 280_896 / 2**24, "cpc": 0.019968}


def read_wav(path):
    with wave.open(str(path)) as file:
        assert file.getparams()[:3] == (2, 2, SAMPLE_RATE)
        return np.frombuffer(file.readframes(file.getnframes()), np.int16).reshape(-1, 2)


def read_video(path):
    """The times at which the picture and the sound end, and the samples."""
    av = pytest.importorskip("av")
    with av.open(str(path)) as video:
        stream = video.streams.video[0]
        picture_end = [f.time for f in video.decode(stream)][-1] + float(1 / stream.guessed_rate)
    with av.open(str(path)) as video:
        frames = list(video.decode(audio=0))
    samples = np.hstack([frame.to_ndarray() for frame in frames]).T * 0x8000
    return picture_end, frames[0].time + len(samples) / SAMPLE_RATE, samples


def test_a_scene_is_silent_for_as_long_as_it_runs(scene, machine):
    run = scene("frames = 200", machine=machine)
    with pytest.raises(scenarios.InputError, match="start_sound"):
        run.take_sound()
    run.start_sound()
    assert run.take_sound().shape == (0, 2)
    run.step(100)
    run.start_sound()
    samples = run.take_sound()
    assert samples.dtype == np.int16 and not samples.any()
    assert len(samples) == pytest.approx(100 * FRAME_SECONDS[machine] * SAMPLE_RATE, abs=1)


def test_listeners_take_nothing_from_each_other(scene):
    run = scene("frames = 200")
    run.start_sound()
    run.step()
    take = runner_of(run).listen()
    run.step(2)
    assert (len(take()) // 800, len(run.take_sound()) // 800, len(take())) == (2, 3, 0)


def test_one_run_makes_several_captures(beamstep, write, tmp_path):
    names = ["a.wav", "a.gif", "a.png", "f%d.png"]
    options = [word for name in names for word in ("--capture", f"out/{name}")]
    assert beamstep("run", write(SAMPLE), "--headless", "--range", "3:4", *options) == (0, "")
    made = sorted(file.name for file in (tmp_path / "out").iterdir())
    assert made == ["a.gif", "a.png", "a.wav", "f3.png", "f4.png"]
    assert len(read_wav("out/a.wav")) == pytest.approx(2 * 803.6, abs=1)


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ("a.wav", "A.WAV", "written by --capture"),
        ("f1.png", "f%d.png", "written by --capture"),
        ("f%d.png", "f1%d.png", "a folder of its own"),
        ("a.gif", "notes.wav", "not a WAV sound"),
        ("a.gif", "a.mp3", 'the kind ".mp3"'),
    ],
)
def test_a_refused_capture_stops_them_all(beamstep, write, tmp_path, one, other, cause):
    file = write(SAMPLE)
    (tmp_path / "notes.wav").write_text("mine")
    before = set(tmp_path.iterdir())
    status, said = beamstep("run", file, "--headless", "--capture", one, "--capture", other)
    assert status and cause in said
    assert set(tmp_path.iterdir()) == before


def test_a_full_wav_is_kept(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(wav, "SAMPLE_RATE", 1)
    with wav.writing_wav(tmp_path / "a.wav") as add:
        for _ in range(5):
            add(silence(2 * 3600 + 1))
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert file.getnframes() == 6 * 3600
    assert caplog.text.count("6 hours") == 1


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
@pytest.mark.parametrize("samples_a_frame", [800, 700, 1000])
def test_a_video_keeps_its_sound_in_step(tmp_path, suffix, samples_a_frame):
    pytest.importorskip("av")
    sound = silence(40 * samples_a_frame)
    sound[20_000:, 0] = 9000 * np.sin(np.arange(len(sound) - 20_000) / 9)
    path = tmp_path / f"a{suffix}"
    with path.open("wb") as file, encoding_video(file, suffix, Fraction(1, 60)) as add:
        for part in np.split(sound, 40):
            add(np.zeros((16, 16, 3), np.uint8), part)
    picture_end, sound_end, heard = read_video(path)
    assert picture_end == pytest.approx(sound_end, abs=1 / 60)
    assert (heard[:27_000] - sound[:27_000]).std() < 300


@pytest.fixture
def tune(tmp_path):
    """A BASIC program that plays a falling note on channel A, by writing the sound chip."""
    (tmp_path / "tune.bas").write_text(
        "10 r=7:v=62:GOSUB 40:r=8:v=15:GOSUB 40\n"
        "20 r=0:FOR v=60 TO 250:GOSUB 40:NEXT\n"
        "30 GOTO 30\n"
        "40 OUT &F400,r:OUT &F600,&C0:OUT &F600,0:OUT &F400,v:OUT &F600,&80:OUT &F600,0:RETURN\n"
    )
    return tmp_path / "tune.bas"


def test_a_wav_has_pythons_samples_and_a_video_sounds_like_it(beamstep, tune):
    pytest.importorskip("av")
    run = scenarios.load(tune)
    run.start_sound()
    run.step(10)
    run.take_sound()
    run.step(20)
    samples = run.take_sound()
    assert samples[:, 0].std() > 1000
    for name in "a", "b":
        options = [f"--capture={name}.{kind}" for kind in ("wav", "mp4", "webm")]
        assert beamstep("run", tune, "--headless", "--range", "10:29", *options)[0] == 0
    assert np.array_equal(read_wav("a.wav"), samples)
    for kind in "mp4", "webm":
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()
        picture_end, sound_end, heard = read_video(f"a.{kind}")
        assert picture_end == pytest.approx(sound_end, abs=FRAME_SECONDS["cpc"])
        assert np.corrcoef(heard[:18_000, 0], samples[:18_000, 0])[0, 1] > 0.98


def test_a_run_that_keeps_no_sound_mixes_none(beamstep, tune, monkeypatch):
    monkeypatch.setattr(StepBuffer, "__init__", lambda *_: pytest.fail("it made a mixer"))
    assert beamstep("run", tune, "--headless", "--frames", 5, "--capture", "a.gif")[0] == 0
