"""No command destroys a file: the cases of `data/faults/files`, and others of their kinds."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from scenarios.runtime.named_files import NamedFiles
from tests.paths import DATA

RECORDING = (DATA / "faults/files/record-wiped/bug.rec").read_text("utf-8")
REPORT = "<!DOCTYPE html><title>Beamstep check: 1 passed</title>"
MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="set.tsx"/>
<layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"""
TILESET = '<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>'
FRAME = {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "duration": 100}
SHEET = json.dumps({"frames": [FRAME], "meta": {"image": "cells.png"}})
SCREEN = None  # stands for a picture of the screen's size, as a golden is


def make(files, folder=Path()):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is SCREEN:
            Image.new("RGB", (240, 160), "teal").save(folder / name)
        else:
            (folder / name).write_text(text, "utf-8")


def tree(folder=Path()):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def golden(name, more=""):
    return f"frames = 2\nexpect = [{{ golden = '{name}' }}]\n{more}"


def copy_case(name, section="files"):
    shutil.copytree(DATA / "faults" / section / name, ".", dirs_exist_ok=True)


def assert_refused(beamstep, command, words):
    before = tree()
    status, said = beamstep(*command.split())
    assert status == 2 and words in said
    assert tree() == before


RUN = "run s.toml --headless"
CASES = {
    "record-wiped": (f"{RUN} --record bug.rec --capture a.jpg", 'kind ".jpg"'),
    "record-is-capture": (f"{RUN} --record a.gif --capture a.gif", "written by --capture"),
    "update-over-art": ("check . --update", "a file that menu.toml reads"),
    "update-over-unreadable": ("check s.toml --update", "a JPEG picture, not a PNG"),
    "capture-over-golden": (f"{RUN} --capture end.png --scale 3", "a golden of s.toml"),
    "series-over-art": (f"{RUN} --capture level1%d.png", "level10.png: it is a file that"),
    "golden-mkdir-outside": ("check x --update", 'no folder "made"'),
    "shared-golden": ("check . --update", "both a.toml and b.toml, and they draw it differently"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_known_loss_is_refused(beamstep, case):
    copy_case(case)
    assert_refused(beamstep, *CASES[case])


UPDATE, PLAIN = "check . --update", {"s.toml": "frames = 2"}
OTHERS = {
    "a capture that never starts": (
        {**PLAIN, "a.rec": RECORDING},
        f"{RUN} --record a.rec --capture s.toml/a.gif",
        "cannot write",
    ),
    "a recording in a series": (
        PLAIN,
        f"{RUN} --record new/F1.png --capture new/f%d.png",
        "by --capture",
    ),
    "a recording as a capture's folder": (PLAIN, f"{RUN} --record a --capture a/a.png", "folder"),
    "the other machine's art": (
        {"s.toml": golden("a.png", "on.cpc.layers.a.file = 'A.PNG'"), "a.png": SCREEN},
        UPDATE,
        "s.toml reads",
    ),
    "a tileset's picture": (
        {"s.toml": golden("m/tiles.png"), "z.toml": "on.cpc.map.file = 'm/m.tmx'"}
        | {"m/m.tmx": MAP, "m/set.tsx": TILESET, "m/tiles.png": SCREEN},
        UPDATE,
        "z.toml reads",
    ),
    "a sheet's picture": (
        {"s.toml": "on.cpc.sheets.a.file = 'a.json'", "a.json": SHEET, "cells.png": SCREEN},
        f"{RUN} --capture cells.png",
        "s.toml reads",
    ),
    "one of a sheet's numbered files": (
        {"s.toml": golden("w2.png"), "z.toml": "sheets.a.file = 'w%d.png'"}
        | {"w1.png": SCREEN, "w2.png": SCREEN},
        UPDATE,
        "z.toml reads",
    ),
    "a project's binary": (
        {"s.toml": "cpc.data = 'a.asm'", "a.asm": 'org 33600\nincbin "b.bin"', "b.bin": ""},
        f"{RUN} --record b.bin",
        "s.toml reads",
    ),
    "a broken scenario's art": (
        {"s.toml": golden("a.png"), "z.toml": "[layers.a\nfile = 'a.png'", "a.png": SCREEN},
        UPDATE,
        "z.toml reads",
    ),
    "text named as a golden": ({"s.toml": golden("a.png"), "a.png": "mine"}, UPDATE, "not a PNG"),
    "text named as a capture": ({**PLAIN, "a.gif": "mine"}, f"{RUN} --capture a.gif", "not a GIF"),
    "text named as a frame": ({**PLAIN, "01.png": "mine"}, f"{RUN} --capture ##.png", "not a PNG"),
    "someone's page": ({**PLAIN, "a.html": "<p>mine"}, "check . --html a.html", "not a Beamstep"),
    "the other machine's golden": (
        {"s.toml": "on.cpc.expect = [{ golden = 'new/a.png' }]"},
        f"{RUN} --capture new/a.png",
        "a golden of s.toml",
    ),
    "digits after a series' number": (
        {"s.toml": "images.a.file = 'a2107.png'", "a2107.png": SCREEN},
        f"{RUN} --capture a2%d7.png --range 10:11",
        "a2107.png: it is a file that",
    ),
    "a capture's detour": (PLAIN, f"{RUN} --capture new/../a.png", 'no folder "new"'),
    "an export's detour": (
        {"s.toml": "layers.a.file = 'a.png'", "a.png": SCREEN},
        "export s.toml --out new/../out",
        'no folder "new"',
    ),
    "a golden of a scenario that stops": (
        {"s.toml": golden("a.png"), "z.toml": golden("./A.png", "frams = 1")},
        UPDATE,
        "z.toml did not draw it",
    ),
}


@pytest.mark.parametrize("case", OTHERS)
def test_another_loss_of_those_kinds_is_refused(beamstep, case):
    files, command, words = OTHERS[case]
    make(files)
    assert_refused(beamstep, command, words)


def test_a_whole_png_that_cannot_be_read_is_no_damaged_golden(beamstep):
    make({"s.toml": golden("poster.png")})
    Image.new("1", (5000, 5000)).save("poster.png")
    assert_refused(beamstep, UPDATE, "5000x5000")


def test_only_a_run_that_took_input_replaces_a_recording(beamstep):
    copy_case("record-wiped")
    status, said = beamstep(*RUN.split(), "--record", "bug.rec")
    assert status == 0 and "is kept" in said and Path("bug.rec").read_text("utf-8") == RECORDING
    make({"in.rec": RECORDING.replace("700", "1").replace("900", "2")})
    assert beamstep(*RUN.split(), "--record", "bug.rec", "--replay", "in.rec")[0] == 0
    assert Path("bug.rec").read_text("utf-8") == Path("in.rec").read_text("utf-8")


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.apng", "a.mp4", "a.webm", "out/a%d.png"])
def test_an_earlier_capture_is_replaced(beamstep, name):
    make({"s.toml": "frames = 2", "z.toml": "frames = 2\nbackdrop = 'red'"})
    assert beamstep(*RUN.split(), "--capture", name)[0] == 0
    before = tree()
    assert beamstep("run", "z.toml", "--headless", "--capture", name)[0] == 0
    assert tree() != before and tree().keys() == before.keys()


def test_an_earlier_report_is_replaced(beamstep):
    make(PLAIN)
    assert [beamstep("check", ".", "--html", "new/a.html")[0] for _ in range(2)] == [0, 0]


def test_a_series_may_stop_short_of_art(beamstep):
    copy_case("series-over-art")
    assert beamstep(*RUN.split(), "--capture", "level%d.png")[0] == 0


def test_a_file_named_like_a_failures_picture_is_kept(beamstep, report):
    copy_case("evidence-over-file")
    before = tree()
    status, (result,) = report(".")
    assert status == 1 and tree() == before
    assert "boss.actual.png is not a check's own" in result["notices"][0]
    assert beamstep(*UPDATE.split())[0] == beamstep("check", ".")[0] == 0
    assert before.items() < tree().items()


def test_a_failures_picture_is_kept_once_it_is_drawn_on(beamstep):
    make({"s.toml": golden("a.png"), "a.png": SCREEN})
    assert beamstep("check", ".")[0] == 1
    with Image.open("a.difference.png") as picture:
        info = PngImagePlugin.PngInfo()
        info.add_text(*picture.text.popitem())  # as an editor that keeps a file's texts does
        picture.putpixel((0, 0), (1, 2, 3))
        picture.save("a.difference.png", pnginfo=info)
    assert beamstep(*UPDATE.split())[0] == 0
    assert sorted(map(str, tree())) == ["a.difference.png", "a.png", "s.toml"]


def test_a_shared_golden_is_written_only_if_all_agree(beamstep):
    make({"a.toml": golden("end.png"), "b.toml": golden("end.png")})
    assert beamstep(*UPDATE.split())[0] == beamstep("check", ".")[0] == 0
    make({"a.toml": golden("end.png", "backdrop = 'red'")})
    assert_refused(beamstep, UPDATE, "both a.toml and b.toml")
    assert beamstep("check", ".")[0] == 1
    assert Path("end.actual.png").exists()  # though b.toml then passed


def test_a_folder_named_like_an_example_is_that_folder(beamstep):
    copy_case("example-fallback", "verdicts")
    Path("Walk").mkdir()
    for name in "dungeon", "Walk":
        assert_refused(beamstep, f"check {name}", f"{name}: this folder has no scenarios")


def test_a_bare_listing_names_its_8bp_project(tmp_path):
    make(
        {"BASIC/a.bas": "10 END", "ASM/make_graficos.asm": 'read "b.asm"', "ASM/b.asm": ""},
        tmp_path,
    )
    names = {use.path.name for use in NamedFiles(tmp_path / "BASIC/a.bas", "a").inputs()}
    assert names == {"a.bas", "make_graficos.asm", "b.asm"}


# Every output at every input and every other output

PROJECT = {
    "s.toml": """frames = 2
        layers.a.file = "layer.png"
        script = "logic.py"
        [on.cpc]
        map.file = "m.tmx"
        sheets.a.file = "sheet.json"
        images.a.file = "film.gif"
        replay = "in.rec"
        cpc.data = "data.asm"
        expect = [{ golden = "end.png" }]""",
    "logic.py": "import empty\ndef play(stage): pass",
    "empty.py": "",
    "in.rec": RECORDING,
    "m.tmx": MAP,
    "set.tsx": TILESET,
    "sheet.json": SHEET,
    "data.asm": 'org 33600\nincbin "page.html"',
    "page.html": REPORT,
    **dict.fromkeys(["layer.png", "tiles.png", "cells.png", "film.gif", "end.png"], SCREEN),
}
SPELLINGS = ["plain", "absolute", "up and down", "hard link", "upper case"]
if sys.platform != "win32":  # where a symbolic link needs a privilege
    SPELLINGS += ["linked folder", "link"]


def spell(target, spelling, alias):
    """Another path to the target. A link is named `alias`, which suits the option."""
    if spelling == "link":
        Path(alias).symlink_to(target)
    elif spelling == "hard link" and Path(target).exists():
        os.link(target, alias)
    elif spelling == "linked folder":
        Path("here").symlink_to(Path.cwd())
        return f"here/{target}"
    elif spelling == "upper case":
        return target.upper()
    elif spelling == "up and down":
        return f"../{Path.cwd().name}/{target}"
    else:
        return str(Path(target).absolute()) if spelling == "absolute" else target
    return alias


def aim(option, target, spelling):
    """A command whose `option` leads to the target."""
    ending = Path(target).suffix
    if option == "series":
        spell(target, "link" if spelling == "link" else "hard link", "f1.png")
        pattern = (
            "f%d.png"
            if spelling in ("link", "hard link", "upper case")
            else spell("f%d.png", spelling, "")
        )
        return [*RUN.split(), "--capture", pattern]
    if option == "--update":
        make({"g.toml": golden(spell(target, spelling, "alias.png"))})
        return ["check", "s.toml", "g.toml", "--update"]
    if option == "evidence":
        make({"g.toml": golden("missing.png")})
        spell(target, "link" if spelling == "link" else "hard link", "missing.actual.png")
        return ["check", "s.toml", "g.toml"]
    if option == "--html":
        return ["check", "s.toml", option, spell(target, spelling, "alias.html")]
    if option == "--out":
        return ["export", "s.toml", option, spell(target, spelling, "alias")]
    if option == "--record":
        return [*RUN.split(), option, spell(target, spelling, "alias.rec")]
    return [*RUN.split(), option, spell(target, spelling, f"alias{ending}")]


def files_in(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Moves to a fresh copy of `PROJECT`."""
    make(PROJECT, tmp_path / "original")

    def project():
        folder = tmp_path / f"copy{len(list(tmp_path.iterdir()))}"
        monkeypatch.chdir(shutil.copytree(tmp_path / "original", folder))
        return folder

    return project


@pytest.mark.parametrize(
    "option", ["--capture", "series", "--record", "--update", "evidence", "--html", "--out"]
)
@settings(max_examples=4, phases=[Phase.generate])
@given(spellings=st.lists(st.sampled_from(SPELLINGS), min_size=len(PROJECT), max_size=len(PROJECT)))
def test_no_output_reaches_an_input(beamstep, project, option, spellings):
    for target, spelling in zip(PROJECT, spellings, strict=True):
        folder = project()
        command = aim(option, target, spelling)
        before = files_in(folder)
        status, said = beamstep(*command)
        assert before.items() <= files_in(folder).items(), command
        if option not in ("--out", "evidence"):  # these may go on, beside the file
            assert status == 2, (command, said)


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("existing", [False, True])
@pytest.mark.parametrize(
    ("target", "command"),
    [
        ("out.png", f"{RUN} --capture out.png --record {{}}"),
        ("out1.png", f"{RUN} --capture out%d.png --record {{}}"),
        ("out.png", "check g.toml --update --html {}"),
    ],
)
def test_no_output_reaches_another(beamstep, project, spelling, existing, target, command):
    folder = project()
    make({"g.toml": golden(target), **({target: ""} if existing else {})})
    command = command.format(spell(target, spelling, "alias.html"))
    before = files_in(folder)
    assert beamstep(*command.split())[0] == 2
    assert files_in(folder) == before
