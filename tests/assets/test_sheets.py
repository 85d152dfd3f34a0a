"""Aseprite's and Butano's sheets."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from beamcore.errors import InputError
from beamcore.files import MAX_TEXT_BYTES
from scenarios.assets.sheets import read_sheet
from scenarios.assets.tags import MAX_TAG_STEPS, Tag
from tests.assets.making import TEXT_FORMS, mangled, rgba, survives
from tests.paths import SHARED, needs_shared

ASEPRITE = SHARED / "samples" / "sheets" / "aseprite"
BUTANO = SHARED / "samples" / "sheets" / "butano"

FRAMES = np.random.default_rng(1).integers(0, 256, (3, 4, 6, 4), np.uint8) | np.uint8(
    [0, 0, 0, 255]
)
FRAMES[:, 0] = FRAMES[:, :, :2] = 0


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def export(folder, *, form="array", trimmed=False, image="hero.png", tags=(), saved="hero.png"):
    x, y = (2, 1) if trimmed else (0, 0)
    w, h = 6 - x, 4 - y
    (folder / saved).parent.mkdir(exist_ok=True)
    Image.fromarray(np.hstack(FRAMES[:, y:, x:])).save(folder / saved)
    frames = [
        {
            "frame": box(n * w, 0, w, h),
            "spriteSourceSize": box(x, y, w, h),
            "sourceSize": {"w": 6, "h": 4},
            "duration": 10 * (n + 1),
        }
        for n in range(3)
    ]
    if form == "hash":
        frames = {f"hero {n}.aseprite": frame for n, frame in enumerate(frames, 9)}
    tags = [{"name": "walk", "from": 0, "to": 2} | tag for tag in tags]
    path = folder / "hero.json"
    path.write_text(
        json.dumps({"frames": frames, "meta": {"image": image, "frameTags": tags}}, indent=1)
    )
    return path


def assert_is_the_hero(path):
    sheet = read_sheet(path)
    assert np.array_equal(rgba(sheet.images, sheet.palette), FRAMES)
    assert sheet.ms == (10, 20, 30)


@pytest.mark.parametrize("form", ["array", "hash"])
@pytest.mark.parametrize("trimmed", [False, True])
@pytest.mark.parametrize("saving", TEXT_FORMS)
def test_each_form_of_export(form, trimmed, saving, tmp_path):
    path = export(tmp_path, form=form, trimmed=trimmed)
    path.write_bytes(TEXT_FORMS[saving](path.read_text()))
    assert_is_the_hero(path)


@pytest.mark.parametrize(
    ("image", "saved"),
    [
        ("old/place/hero.png", "hero.png"),
        (r"C:\Users\me\hero.png", "hero.png"),
        ("/home/me/hero.png", "hero.png"),
        ("renamed since.png", "hero.png"),
        (None, "HERO.PNG"),
        (r"Mi Arte\HÉROE.png", "mi arte/héroe.png"),
    ],
)
def test_the_picture_is_found(image, saved, tmp_path, monkeypatch):
    path = export(tmp_path, image=image, saved=saved).rename(tmp_path / "Hero.JSON")
    monkeypatch.chdir(tmp_path.parent)
    assert_is_the_hero(Path(tmp_path.name, path.name))


@pytest.mark.parametrize(
    ("direction", "repeat", "images"),
    [
        ("forward", 0, (0, 1, 2)),
        ("Reverse", 0, (2, 1, 0)),
        ("pingpong", 0, (0, 1, 2, 1)),
        ("pingpong_reverse", 0, (2, 1, 0, 1)),
        ("forward", "2", (0, 1, 2, 0, 1, 2)),
        ("pingpong", "3", (0, 1, 2, 1, 0, 1, 2)),
    ],
)
def test_tags_play_in_their_direction(direction, repeat, images, tmp_path):
    sheet = read_sheet(export(tmp_path, tags=[{"direction": direction, "repeat": repeat}]))
    assert sheet.tags == {"walk": Tag(images, tuple(10 * (n + 1) for n in images), not repeat)}


@pytest.mark.parametrize(
    ("names", "ms"),
    [(["v2 10.ase", "v2 11.ase", "v2 9.ase"], (30, 10, 20)), (["b 1", "b 0", "a 0"], (10, 20, 30))],
)
def test_the_order_of_named_frames(names, ms, tmp_path):
    path = export(tmp_path)
    frames = json.loads(path.read_text())["frames"]
    path.write_text(json.dumps({"frames": dict(zip(names, frames, strict=True))}))
    assert read_sheet(path).ms == ms


def test_inner_padding_is_left_out(tmp_path):
    path = export(tmp_path)
    document = json.loads(path.read_text())
    for number, frame in enumerate(document["frames"]):
        frame["frame"] = box(number * 10, 0, 10, 8)
    path.write_text(json.dumps(document))
    padded = np.pad(FRAMES, ((0, 0), (2, 2), (2, 2), (0, 0)))
    Image.fromarray(np.hstack(padded)).save(tmp_path / "hero.png")
    assert_is_the_hero(path)


def test_tags_of_one_name_are_all_kept(tmp_path):
    tags = read_sheet(export(tmp_path, tags=[{}, {"name": "walk 2"}, {"to": 0}])).tags
    assert list(tags) == ["walk", "walk 2", "walk 3"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"tags": [{"to": 3}]}, 'tag "walk" runs from frame 0 to 3'),
        ({"tags": [{"direction": "pinpong"}]}, 'mean "pingpong"'),
        ({"saved": "other.png"}, '"hero.png" is not there'),
    ],
)
def test_faults_are_named(change, words, tmp_path):
    with pytest.raises(InputError, match=f"hero.json: .*{words}"):
        read_sheet(export(tmp_path, **change))


def test_the_limit_on_tag_steps(tmp_path):
    sheet = read_sheet(export(tmp_path, tags=[{"to": 0, "repeat": MAX_TAG_STEPS}]))
    assert len(sheet.tags["walk"].images) == MAX_TAG_STEPS
    with pytest.raises(InputError, match=f"{MAX_TAG_STEPS:,}"):
        read_sheet(export(tmp_path, tags=[{"to": 0, "repeat": MAX_TAG_STEPS + 1}]))


def test_the_limit_on_json(tmp_path):
    path = export(tmp_path)
    path.write_bytes(path.read_bytes().ljust(MAX_TEXT_BYTES))
    assert_is_the_hero(path)
    path.write_bytes(path.read_bytes() + b" ")
    with pytest.raises(InputError, match=f"{MAX_TEXT_BYTES:,}"):
        read_sheet(path)


def test_mangled_exports_give_a_sheet_or_a_message(tmp_path):
    path = export(tmp_path, trimmed=True, tags=[{"direction": "pingpong", "repeat": "2"}])
    assert {survives(lambda: read_sheet(path)) for _ in mangled(path)} == {True, False}


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize("named", ["Coin.BMP", "coin.json"])
def test_butanos_pair_by_either_name(form, named, tmp_path):
    Image.new("P", (8, 24)).save(tmp_path / "Coin.BMP")
    (tmp_path / "coin.json").write_bytes(TEXT_FORMS[form]('{\n"type": "sprite",\n"height": 8\n}'))
    assert read_sheet(tmp_path / named).images.shape == (3, 8, 8)


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"), [("ninja", 16), ("caveman", 1), ("dice", 6), ("village", 1)]
)
def test_butanos_samples(name, count):
    sheet = read_sheet(BUTANO / f"{name}.json")
    with Image.open(BUTANO / f"{name}.bmp") as image:
        assert np.array_equal(sheet.images, np.vsplit(np.asarray(image), count))
        assert sheet.palette.ravel().tolist() == image.getpalette()


@needs_shared
@pytest.mark.parametrize(
    ("name", "ms", "tag", "images"),
    [
        ("man", (100,) * 12, "WalkLeft", (10, 11)),
        ("beetle", (500,) * 3, "Loop", (0, 1, 2, 1)),
        ("boonga", (250,) * 2, None, None),
        ("sound", (20,) * 16, "Bounce", (*range(16), *range(14, 0, -1))),
        ("countAndColours", (500,) * 4 + (100,) * 7 + (500,) * 8, "NumbersDown", (14, 13, 12, 11)),
    ],
)
def test_aseprites_exported_samples(name, ms, tag, images):
    sheet = read_sheet(ASEPRITE / f"{name}.json")
    cut = read_sheet(ASEPRITE / f"{name}.png", size=sheet.images.shape[:0:-1])
    assert np.array_equal(
        rgba(sheet.images, sheet.palette), rgba(cut.images[: len(ms)], cut.palette)
    )
    assert sheet.ms == ms
    assert sheet.tags[tag].images == images if tag else not sheet.tags


@needs_shared
@pytest.mark.parametrize(
    "name",
    ["man.aseprite", "beetle.aseprite", "boonga.ase", "sound.aseprite", "countAndColours.aseprite"],
)
def test_a_native_file_and_its_export_agree(name):
    native, exported = (
        read_sheet(ASEPRITE / name),
        read_sheet((ASEPRITE / name).with_suffix(".json")),
    )
    assert np.array_equal(
        rgba(native.images, native.palette), rgba(exported.images, exported.palette)
    )
    assert (native.ms, native.tags) == (exported.ms, exported.tags)


@needs_shared
@pytest.mark.parametrize(
    ("name", "opaque", "tags"),
    [
        ("1empty3", [107, 0, 120], [(0, 1), (2,)]),
        ("bg-index-3", [12], []),
        ("beetle-indexed-multi-layer", [2798, 2760, 2649], [(0, 1, 2, 1), (2, 1)]),
        (
            "tags3",
            [8, 8, 6, 6, 6, 8, 8, *[6] * 5],
            [(0, 1, 2, 3), (7, 6, 5, 4), (8, 9, 10, 11, 10, 9)],
        ),
        (
            "tags3x123reps",
            [9, 9, 7, 7, 9, 9, 7, 7, 7],
            [(0, 1, 2), (5, 4, 3), (6, 7, 8, 7, 6)],  # the file repeats them 1, 1 and 2 times
        ),
    ],
)
def test_native_samples(name, opaque, tags):
    sheet = read_sheet(ASEPRITE / f"{name}.aseprite")
    assert np.count_nonzero(sheet.images, axis=(1, 2)).tolist() == opaque
    assert [tag.images for tag in sheet.tags.values()] == tags


@needs_shared
@pytest.mark.parametrize("name", ["tags3.aseprite", "boonga.ase"])
def test_mangled_native_files_give_a_sheet_or_a_message(name, tmp_path):
    (path := tmp_path / name).write_bytes((ASEPRITE / name).read_bytes())
    assert {survives(lambda: read_sheet(path)) for _ in mangled(path)} == {True, False}
