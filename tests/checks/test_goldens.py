import numpy as np
import pytest
from PIL import Image

import scenarios
from scenarios.checks.diff_images import CHANGED, RING
from tests.paths import DATA, symlink
from tests.scenario.art import SAMPLE, noise, save


def scene(golden="goldens/walk.png", frame=1):
    return f"frames = 62\n{SAMPLE}[[expect]]\nframe = {frame}\ngolden = '{golden}'\n"


def pixels(path):
    with Image.open(path) as picture:
        return np.array(picture.convert("RGB"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_missing_golden_fails_until_it_is_written(beamstep, write, tmp_path, machine):
    arguments = "check", write(scene()), "--machine", machine
    status, said = beamstep(*arguments)
    assert status == 1 and "missing" in said and "--update" in said
    assert [path.name for path in (tmp_path / "goldens").iterdir()] == ["walk.actual.png"]
    status, said = beamstep(*arguments, "--update")
    assert status == 0 and "1 golden written" in said
    assert [path.name for path in (tmp_path / "goldens").iterdir()] == ["walk.png"]
    run = scenarios.load(arguments[1], machine=machine)
    run.step(2)
    assert np.array_equal(pixels(tmp_path / "goldens/walk.png"), run.picture())
    assert beamstep(*arguments)[0] == 0
    assert "written" not in beamstep(*arguments, "--update")[1]


@pytest.mark.parametrize(("x", "y"), [(100, 70), (239, 159)])
def test_one_changed_pixel_fails_and_shows(beamstep, write, tmp_path, x, y):
    path, folder = write(scene()), tmp_path / "goldens"
    beamstep("check", path, "--update")
    right = pixels(folder / "walk.png")
    wrong = right.copy()
    wrong[y, x, 2] ^= 1
    save(folder / "walk.png", wrong)
    status, said = beamstep("check", path)
    assert status == 1 and f"1 pixel, at [{x}, {y}]" in said and "walk.difference.png" in said
    assert np.array_equal(pixels(folder / "walk.expected.png"), wrong)
    assert np.array_equal(pixels(folder / "walk.actual.png"), right)
    difference = pixels(folder / "walk.difference.png")
    assert np.argwhere((difference == CHANGED).all(axis=2)).tolist() == [[y, x]]
    assert tuple(difference[y - 5, x]) == RING
    assert beamstep("check", path, "--update")[0] == 0
    assert [path.name for path in folder.iterdir()] == ["walk.png"]


@pytest.mark.parametrize("mode", ["P", "RGBA"])
def test_a_golden_as_another_tool_saves_and_another_system_names_it(report, write, tmp_path, mode):
    report(write(scene("goldens/é walk.png")), "--update")
    path = tmp_path / "goldens/é walk.png"
    Image.fromarray(pixels(path)).convert(mode, dither=Image.Dither.NONE).save(path)
    status, (result,) = report(write(scene("Goldens\\É Walk.PNG")), "--update")
    assert (status, result["updated"]) == (0, [])


def test_a_golden_of_another_size_fails_and_is_not_replaced(beamstep, write, tmp_path):
    path = write(scene())
    beamstep("check", path, "--update")
    status, said = beamstep("check", path, "--machine", "cpc")
    assert status == 1 and "240x160" in said and "320x200" in said
    before = contents(tmp_path)
    status, said = beamstep("check", path, "--machine", "cpc", "--update")
    assert status == 2 and "other machine" in said and contents(tmp_path) == before


def test_a_damaged_golden_is_bad_input_until_it_is_rewritten(beamstep, write, tmp_path):
    path = write(scene("walk.png"))
    (tmp_path / "walk.png").write_bytes((tmp_path / "hero.png").read_bytes()[:99])
    status, said = beamstep("check", path)
    assert status == 2 and "walk.png" in said
    assert beamstep("check", path, "--update")[0] == beamstep("check", path)[0] == 0


def test_one_golden_for_two_frames(beamstep, write):
    again = "[[expect]]\nframe = {}\ngolden = 'goldens/walk.png'"
    assert beamstep("check", write(scene() + again.format(60)), "--update")[0] == 0
    status, said = beamstep("check", write(scene() + again.format(61)), "--update")
    assert status == 1 and "its own golden" in said


@pytest.mark.parametrize(
    "golden", ["scene.toml", "notes.txt", "", "hero.png", "SKY.PNG", "link.png", "a.actual.png"]
)
def test_update_writes_over_nothing_but_a_golden(beamstep, write, tmp_path, golden):
    (tmp_path / "notes.txt").write_text("mine")
    if golden == "link.png":
        symlink(tmp_path / golden, "notes.txt")
    path = write(scene(golden) + '[layers.sky]\nfile = "sky.png"\nrepeat = false', sky=SKY)
    before = contents(tmp_path)
    assert beamstep("check", path, "--update")[0] == 2
    assert contents(tmp_path) == before


SKY = np.tile(noise(8, 8), (20, 30, 1))  # of the screen's size, as a golden is


def test_a_failure_does_not_write_over_art(beamstep, write, tmp_path):
    path = write(scene("a.png") + '[images.b]\nfile = "a.actual.png"', **{"a.actual": noise(8, 8)})
    before = contents(tmp_path)
    assert beamstep("check", path)[0] == 2 and contents(tmp_path) == before


def test_nothing_is_written_outside_the_scenarios_folder(beamstep, tmp_path):
    (inner := tmp_path / "inner").mkdir()
    (inner / "scene.toml").write_text("frames = 1\n[[expect]]\ngolden = '../out.png'")
    status, said = beamstep("check", inner, "--update")
    assert status == 2 and "outside" in said
    assert beamstep("check", inner)[0] == 1
    assert [path.name for path in tmp_path.iterdir()] == ["inner"]
    (inner / "out.actual.png").rename(tmp_path / "out.png")
    assert beamstep("check", inner)[0] == 0


def test_a_run_that_stops_on_an_error_rewrites_nothing(beamstep, write, tmp_path):
    path = write(scene(), "def play(stage):\n    yield stage.frames(9)\n    1 / 0")
    status, said = beamstep("check", path, "--update")
    assert status == 2 and "frame 9" in said and not (tmp_path / "goldens").exists()


def test_a_full_disk_leaves_the_old_golden_whole(beamstep, write, tmp_path, monkeypatch):
    beamstep("check", write(scene()), "--update")
    path = write(scene(frame=61))
    before = contents(tmp_path)

    def fill(self, file, *_, **__):
        file.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Image.Image, "save", fill)
    status, said = beamstep("check", path, "--update")
    assert status == 2 and "No space left" in said and contents(tmp_path) == before


def test_the_stored_golden_of_the_first_release(machine):
    result = scenarios.check(DATA / "formats/golden/scene.toml", machine=machine)
    assert result["tested"] == {"gba": 3, "cpc": 5}[machine]  # the CPC's own, and two shared
