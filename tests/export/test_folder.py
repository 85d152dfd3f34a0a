"""What export does to the user's folder, and to their names."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import scenarios
from cpcsim.assembler import assemble
from scenarios.exporters.gba import pictures
from tests.export.building import assert_player_agrees, needs_cc
from tests.paths import symlink
from tests.scenario.art import SAMPLE, noise

AWKWARD = [
    *("int", "ld", "HL", "a", "db", "main", "scene", "Bs", "spritesShared", "", "_", "9 lives"),
    *("hero", "Hero", "héro", "hero_2", "hero 2", "x", "xMap", "勇者", "魔王", "n" * 300),
    *("*/ oops /*", "??/", "end\\", 'say "hi"\r\nld a,1', "a:nop;{}%s", "\x1a\0"),
]


def contents(folder):
    paths = sorted(folder.rglob("*"))
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture
def exported(write, tmp_path):
    """A folder with an export in it, and a scenario that would change several of its files."""
    scenarios.export(write(SAMPLE), tmp_path / "out")
    return tmp_path / "out", write(SAMPLE.replace("hero]", "man]").replace('"hero"', '"man"'))


@pytest.fixture
def awkward(write, tmp_path):
    text = ""
    for number, name in enumerate(map(json.dumps, AWKWARD)):
        text += f'[sheets.{name}]\nfile = "dots.png"\nsize = [8, 8]\n'
        text += f"[animations.{name}]\nsheet = {name}\n"
        text += f"[actors.{name}]\nplay = {name}\nat = [{8 * number}, 0]\nangle = {number % 2}\n"
    text += '[layers.x]\nfile = "dots.png"\n[layers."*/"]\nfile = "dots.png"\n'
    name = "é ;%.toml" if sys.platform == "win32" else "é ?? *.toml"  # Windows forbids ? and *
    return write(text, dots=noise(16, 8)).rename(tmp_path / name)


@needs_cc
def test_any_names_make_valid_c(awkward, tmp_path):
    assert_player_agrees(awkward, tmp_path / "out", frames=3)


def test_any_names_make_valid_assembly_and_basic(awkward, tmp_path):
    scenarios.export(scenarios.load(awkward, machine="cpc"), tmp_path / "out")
    labels = assemble(tmp_path / "out" / "make_graficos.asm").labels
    assert sum(label.startswith("IMG_") for label in labels) == 2 * len(AWKWARD)
    run = scenarios.load(tmp_path / "out" / "show.bas")
    run.step(600)
    assert run.finished


def test_the_bytes_are_the_same_from_any_process_folder_and_frame(tmp_path, machine):
    run = scenarios.load("brawler", machine=machine)
    run.step(30)
    picture = run.picture()
    paths = scenarios.export(run, tmp_path / "a")
    command = [sys.executable, "-m", "scenarios", "export", "brawler", "--machine", machine]
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([*command, "--out", "b"], cwd=tmp_path, env=environment, check=True)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert set(paths) == {path for path in (tmp_path / "a").rglob("*") if path.is_file()}
    assert run.frame == 30
    assert (run.picture() == picture).all()


def test_a_second_export_replaces_only_what_changed(exported):
    folder, changed = exported
    (folder / "notes.txt").write_text("mine")
    art = folder / "art.h"
    art.write_bytes(art.read_bytes().replace(b"\n", b"\r\n"))  # as git checks out on Windows
    os.utime(folder / "main.c", (0, 0))
    scenarios.export(changed, folder)
    assert "manTiles" in art.read_text()
    assert (folder / "notes.txt").read_text() == "mine"
    assert (folder / "main.c").stat().st_mtime == 0


def test_an_edited_main_is_kept(exported, beamstep):
    folder, changed = exported
    mine = (folder / "main.c").read_text() + "/* mine */\n"
    (folder / "main.c").write_text(mine)
    status, said = beamstep("export", changed, "--out", folder)
    assert (status, (folder / "main.c").read_text()) == (0, mine)
    assert "main.c was edited, so it is kept" in said
    assert "manTiles" in (folder / "art.h").read_text()


@pytest.mark.parametrize("how", ["foreign", "edited", "link", "folder", "rom is a file"])
def test_other_peoples_files_stop_it(exported, beamstep, tmp_path, how):
    folder, changed = exported
    path = folder / {"foreign": "main.c", "rom is a file": "rom"}.get(how, "scene.c")
    kept = path.rename(tmp_path / "kept")
    if how == "link":
        symlink(path, kept)
    elif how == "folder":
        path.mkdir()
    else:
        path.write_text(kept.read_text() + "int mine;\n" if how == "edited" else "mine")
    before = contents(tmp_path)
    status, said = beamstep("export", changed, "--out", folder)
    assert (status, said.count("\n")) == (2, 1)
    assert str(path) in said
    assert contents(tmp_path) == before


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["write_bytes", "replace"])
@pytest.mark.parametrize("target", ["out", "new/deeper"])
def test_a_fault_half_way_changes_nothing(exported, beamstep, monkeypatch, fault, step, target):
    folder, changed = exported
    before, real, calls = contents(folder.parent), getattr(Path, step), iter(range(99))

    def failing(*arguments):
        if next(calls) == 3:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing)
    status, said = beamstep("export", changed, "--out", target)
    assert status == (2 if isinstance(fault, OSError) else 130)
    assert len(said.strip().splitlines()) == 1
    assert contents(folder.parent) == before


def test_ctrl_c_waits_while_the_files_change_places(exported, monkeypatch, tmp_path):
    folder, changed = exported
    scenarios.export(changed, tmp_path / "whole")
    real = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *a: signal.raise_signal(signal.SIGINT) or real(*a))
    with pytest.raises(KeyboardInterrupt):
        scenarios.export(changed, folder)
    assert contents(folder) == contents(tmp_path / "whole")


def test_bad_input_makes_no_folder(write, beamstep, tmp_path, machine):
    for text, cause in ("frames = 9", "no art to export"), (SAMPLE + "veloctiy = 1", "veloctiy"):
        status, said = beamstep("export", write(text), "--out", "out", "--machine", machine)
        assert (status, cause in said, (tmp_path / "out").exists()) == (2, True, False)
    status, said = beamstep("export", write(SAMPLE), "--out", "hero.png")
    assert (status, "hero.png: this is not a folder" in said) == (2, True)


def test_what_is_left_out_is_told(write, tmp_path):
    text = f"{SAMPLE}[[timeline]]\nframe = 9\nfade = 1\n[[keys]]\nkey = 'click'\nspawn = 'down'\n"
    run = scenarios.load(write(text, script="def play(stage):\n    yield"))
    scenarios.export(run, tmp_path / "out")
    assert run.notices == [
        "The exported player leaves out script (line 1, script).",
        "The exported player leaves out clicks (line 22, keys[1].key).",
    ]


@pytest.mark.parametrize(("limit", "size"), [("MAX_PICTURES", 6), ("MAX_SPRITE_PIXELS", 6144)])
def test_limits_of_sheets(write, tmp_path, monkeypatch, limit, size):
    monkeypatch.setattr(pictures, limit, size)
    scenarios.export(write(SAMPLE), tmp_path / "out")
    monkeypatch.setattr(pictures, limit, size - 1)
    with pytest.raises(scenarios.InputError, match=f"limit is {size - 1:,}"):
        scenarios.export(write(SAMPLE), tmp_path / "out")


def test_a_scene_with_more_actors_than_memory_is_told(write, tmp_path):
    text = SAMPLE + "".join(f"[actors.a{n}]\nvars.v{n % 40} = 1\n" for n in range(300))
    run = scenarios.load(write(text))
    scenarios.export(run, tmp_path / "out")
    assert "has 301 actors, and the console has memory for about 188" in run.notices[-1]
