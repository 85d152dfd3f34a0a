"""Each of Aseprite's export options leaves a tag playing its own frames."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from beamcore.errors import InputError
from scenarios.assets.aseprite.export import MAX_TAGS
from scenarios.assets.sheets import read_sheet
from tests.assets.making import mangled, rgba, survives

FAULTS = Path(__file__).parents[1] / "data" / "faults" / "art"
IDLE_WALK = [("idle", 0, 1), ("walk", 2, 3)]
EMPTY = ()


def export(folder, names, tags, *, form="hash", layers=(), cells=None):
    """Image n is a row with only pixel n painted, so a stack of layers shows its parts."""
    count = len(names)
    picture = np.zeros((count, count, 4), np.uint8)
    picture[range(count), range(count)] = 200, 0, 0, 255
    Image.fromarray(picture).save(folder / "hero.png")
    size = {"w": count, "h": 1}
    frames = [
        {
            "filename": name,
            "frame": {"x": 0, "y": n, **size},
            "spriteSourceSize": {"x": 0, "y": cells[n] if cells else 0, **size},
            "sourceSize": size,
            "duration": 70,
        }
        for n, name in enumerate(names)
    ]
    text = json.dumps(frames)
    if form == "hash":  # written by hand, since names may repeat
        text = "{" + ", ".join(f'"{it["filename"]}": {json.dumps(it)}' for it in frames) + "}"
    listed = [{"name": name, "from": first, "to": last} for name, first, last in tags]
    meta = json.dumps({"frameTags": listed, "layers": list(layers)})
    (folder / "hero.json").write_text(f'{{"frames": {text}, "meta": {meta}}}')
    return folder / "hero.json"


def plays(path):
    """For each tag, the exported image that each step shows, or a tuple of several or none."""
    sheet = read_sheet(path)
    shown = [tuple(np.flatnonzero(image).tolist()) for image in sheet.images]
    shown = [parts[0] if len(parts) == 1 else parts for parts in shown]
    return {name: [shown[n] for n in tag.images] for name, tag in sheet.tags.items()}


def default(stem, *numbers):
    return [f"{stem} {number}.aseprite" for number in numbers]


@pytest.mark.parametrize(
    ("case", "tags"),
    [
        ("ase-ignore-empty", {"blink": [0, None], "walk": [1, 2]}),
        ("ase-two-sprites", {"walk": [0, 1], "fly": [2, 3]}),
        ("ase-one-tag", {"walk": [0, 1]}),
        ("ase-split-grid", {}),
    ],
)
def test_reported_exports(case, tags):
    sheet = read_sheet(FAULTS / case / "hero.json")
    cut = read_sheet(FAULTS / case / "hero.png", size=(8, 8))
    images, cells = rgba(sheet.images, sheet.palette), rgba(cut.images, cut.palette)
    assert np.array_equal(images[: len(cells)], cells)
    assert list(sheet.tags) == list(tags)
    for name, steps in tags.items():
        wanted = [np.zeros_like(cells[0]) if cell is None else cells[cell] for cell in steps]
        assert np.array_equal(images[list(sheet.tags[name].images)], wanted)


CASES = {
    "first frame empty": (
        default("hero", 1, 2, 3),
        IDLE_WALK,
        {"idle": [EMPTY, 0], "walk": [1, 2]},
    ),
    "last frame empty too": (
        default("hero 2", 0, 2),
        IDLE_WALK,
        {"idle": [0, EMPTY], "walk": [1, EMPTY]},
    ),
    "frame1 with a gap": (["h1", "h3", "h4"], IDLE_WALK, {"idle": [0, EMPTY], "walk": [1, 2]}),
    "one tag": (
        default("hero #walk", 0, 1, 2),
        [("idle", 0, 0), ("walk", 1, 3)],
        {"walk": [0, 1, 2]},
    ),
    "the first tag": (default("hero #idle", 0, 1), IDLE_WALK, {"idle": [0, 1]}),
    "one tag with a gap": (default("hero #hit", 0, 2), [("hit", 4, 6)], {"hit": [0, EMPTY, 1]}),
    "split tags, nested, past untagged frames": (
        [*default("hero #all", 0, 1, 2), "hero #hit 2.aseprite"],
        [("all", 2, 4), ("hit 2", 3, 3)],
        {"all": [0, 1, 2], "hit 2": [1]},
    ),
    "three sprites and a still": (
        [*default("a", 0, 1, 2, 3), "rock.aseprite", *default("b", 0, 1), *default("c", 0, 2)],
        [*IDLE_WALK, ("walk", 0, 1), ("fly", 0, 2)],
        {"idle": [0, 1], "walk": [2, 3], "walk 2": [5, 6], "fly": [7, EMPTY, 8]},
    ),
    "titles with brackets": (
        default("bat (red)", 0, 1) + default("bat (blue)", 0, 1),
        [("fly", 0, 1), ("fly", 0, 1)],
        {"fly": [0, 1], "fly 2": [2, 3]},
    ),
    "tags named for their sprite": (
        default("hero", 0, 1) + default("bat", 0, 1),
        [("bat fly", 0, 1)],
        {"bat fly": [2, 3]},
    ),
    "split layers with an empty cel": (
        default("hero (body)", 0, 1) + default("hero (hat)", 1),
        [("walk", 0, 1)],
        {"walk": [0, (1, 2)], "walk (body)": [0, 1], "walk (hat)": [EMPTY, 2]},
    ),
    "split layers and tags": (
        default("hero (body) #walk", 0, 1) + default("hero (hat) #walk", 0, 1),
        IDLE_WALK,
        {"walk": [(0, 2), (1, 3)], "walk (body)": [0, 1], "walk (hat)": [2, 3]},
    ),
    "tags that end in a number": (
        ["hit10", "hit11", "hit20", "hit21"],
        [("hit1", 0, 1), ("hit2", 3, 4)],
        {"hit1": [0, 1], "hit2": [2, 3]},
    ),
}


@pytest.mark.parametrize("form", ["hash", "array"])
@pytest.mark.parametrize("case", CASES)
def test_export_options(case, form, tmp_path):
    names, tags, wanted = CASES[case]
    assert plays(export(tmp_path, names, tags, form=form)) == wanted


@pytest.mark.parametrize("form", ["hash", "array"])
@pytest.mark.parametrize(
    "pattern",
    [
        "{frame}",
        "{frame1:03}_hero2.png",
        "hero {frame1}.aseprite",
        "hero",
        "{tag}",
        "{tagframe}",
        "{tag}{tagframe}",
        "{tag}/{tagframe1:02}",
        "hero_{tag}_{frame}",
        "hero_{tag}_{frame1}",
        "hero {tag} {tagframe}.ase",
        "hero_{frame}_{duration}",
    ],
)
def test_filename_formats(pattern, form, tmp_path):
    names = [
        pattern.format(
            frame=n,
            frame1=n + 1,
            tag=IDLE_WALK[n // 2][0],
            tagframe=n % 2,
            tagframe1=n % 2 + 1,
            duration=100 + 50 * (n % 2),
        )
        for n in range(4)
    ]
    assert plays(export(tmp_path, names, IDLE_WALK, form=form)) == {"idle": [0, 1], "walk": [2, 3]}


def test_listed_layers_are_found_in_custom_names(tmp_path):
    names, layers = ["body-0", "body-1", "hat-0", "hat-1"], [{"name": "body"}, {"name": "hat"}]
    path = export(tmp_path, names, [("walk", 0, 1)], layers=layers)
    assert plays(path)["walk"] == [(0, 2), (1, 3)]


@pytest.mark.parametrize("form", ["hash", "array"])
def test_split_grid_gives_every_cell(form, tmp_path):
    path = export(tmp_path, default("hero", 0, 0, 1, 1), [], form=form, cells=[0, 1, 0, 1])
    assert np.array_equal(read_sheet(path).images[:, 0], np.eye(4))


def test_merged_duplicates_keep_their_own_times(tmp_path):
    path = export(tmp_path, default("hero", 0, 1, 2, 3), IDLE_WALK, form="array")
    document = json.loads(path.read_text())
    document["frames"][3] |= {"frame": document["frames"][0]["frame"], "duration": 30}
    path.write_text(json.dumps(document))
    assert plays(path)["walk"] == [2, 0]
    assert read_sheet(path).tags["walk"].ms == (70, 30)


@pytest.mark.parametrize(
    ("names", "tags", "more", "words"),
    [
        (default("hero", 0, 1), IDLE_WALK, {}, "All frames and Ignore Empty"),
        (["h2", "h4", "h9"], IDLE_WALK, {}, "Ignore Empty"),
        (["hero"] * 3, IDLE_WALK, {}, "Ignore Empty"),
        (["0", "1", "0", "1"], [("walk", 0, 1)], {}, "Item Filename"),
        (default("a", 0, 1) + default("b", 0, 1), [("fly", 0, 1)], {}, "Item Tagname"),
        (default("a", 0, 0), [("fly", 0, 0)], {"cells": [0, 1]}, "Split Grid"),
        (
            default("a (body)", 0) + default("a (shade)", 0),
            [("fly", 0, 0)],
            {"layers": [{"name": "body"}, {"name": "shade", "blendMode": "multiply"}]},
            'Split Layers .* "shade"',
        ),
        (["a"], [("fly", 0, 0)] * (MAX_TAGS + 1), {}, f"{MAX_TAGS:,} tags"),
    ],
)
def test_what_the_names_cannot_tell(names, tags, more, words, tmp_path):
    with pytest.raises(InputError, match=f"hero.json: .*{words}"):
        read_sheet(export(tmp_path, names, tags, **more))


@pytest.mark.parametrize("case", ["split layers and tags", "three sprites and a still"])
def test_mangled_names_give_a_sheet_or_a_message(case, tmp_path):
    path = export(tmp_path, *CASES[case][:2])
    assert {survives(lambda: read_sheet(path)) for _ in mangled(path)} == {True, False}
