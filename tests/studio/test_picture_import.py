import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import scenarios
from beamcore.errors import InputError
from scenarios.cli import main
from scenarios.studio.files import open_file
from tests.paths import ROOT
from tests.studio.helpers import WALK, changed_lines, figure, open_studio, save, settle, sheet

STRIP = sheet([figure(seed) for seed in range(6)])
DIAMOND = figure(0, 20, 20) * (np.abs(np.indices((20, 20)) - 9.5).sum(axis=0) <= 10)[..., None]
PAPERED = np.where(STRIP[..., 3:] > 0, STRIP, np.uint8([0, 128, 0, 255]))


@pytest.mark.parametrize(
    "pixels, kind, size, transparent",
    [
        (STRIP, "sheets", (32, 32), "auto"),
        (np.vstack([STRIP[:28]] * 3), "sheets", (32, 28), "auto"),
        (
            np.vstack([np.tile(np.pad(DIAMOND, ((0, 0), (2, 2), (0, 0))), (1, 3, 1))] * 5),
            "sheets",
            (24, 20),
            "auto",
        ),
        (PAPERED, "sheets", (32, 32), "#008000"),
        (figure(0, 64, 16), "sheets", (16, 16), "auto"),
        (figure(0, 20, 30), "sheets", None, "auto"),
        (figure(0, 240, 160), "layers", None, "auto"),
    ],
    ids=["strip", "rows", "rows that touch", "on paper", "tiles", "one image", "screen"],
)
def test_a_pictures_grid_and_paper_are_guessed(folder, pixels, kind, size, transparent):
    save(folder / "art.png", pixels)
    importer = open_studio("art.png").importing
    assert (importer.settings.kind, importer.settings.size, importer.settings.transparent) == (
        kind,
        size,
        transparent,
    )
    assert all(look.size > 0 for look in importer.renditions.values())


def spaced(cells, across, margin, spacing, colour):
    height, width = cells[0].shape[:2]
    counts = np.array([len(cells) // across, across])
    shape = counts * (np.array([height, width]) + spacing) - spacing + 2 * margin
    pixels = np.full((*shape, 4), colour, np.uint8)
    for number, cell in enumerate(cells):
        y, x = margin + np.array(divmod(number, across)) * (height + spacing, width + spacing)
        pixels[y : y + height, x : x + width] = cell
    return pixels


CLEAR, BLACK, GREEN = (0, 0, 0, 0), (0, 0, 0, 255), (0, 128, 0, 255)


@pytest.mark.parametrize(
    "cells, across, margin, spacing, colour, transparent",
    [
        (np.hsplit(STRIP, 6), 6, 0, 2, CLEAR, "auto"),
        (np.hsplit(STRIP, 6), 3, 1, 2, CLEAR, "auto"),
        (np.hsplit(PAPERED, 6), 3, 3, 1, GREEN, "#008000"),
        (np.hsplit(PAPERED, 6), 3, 1, 1, BLACK, "#008000"),
        ([figure(seed, 16, 16) for seed in range(32)], 16, 0, 1, CLEAR, "auto"),
        ([figure(seed, 21, 13) for seed in range(24)], 12, 2, 3, BLACK, "auto"),
    ],
    ids=["strip", "rows", "on paper", "ruled paper", "tiles", "ruled tiles"],
)
def test_gaps_are_guessed_and_written(folder, cells, across, margin, spacing, colour, transparent):
    save(folder / "art.png", spaced(cells, across, margin, spacing, colour))
    state = open_studio("art.png")
    state.accept_import()
    table = state.document.get("sheets", "art")
    assert table["size"] == [cells[0].shape[1], cells[0].shape[0]]
    assert (table.get("margin", 0), table["spacing"]) == (margin, spacing)
    assert table.get("transparent", "auto") == transparent
    assert len(state.art.images["art"]) == len(cells)


def test_typing_a_margin_replaces_a_grid_by_its_size(studio, folder):
    state = studio('[sheets.hero]\nfile = "hero.png"\ngrid = [12, 2]\n')
    state.import_picture(folder / "hero.png")
    state.importing.change(margin=4)
    state.accept_import()
    assert state.document.get("sheets", "hero") == {
        "file": "hero.png",
        "size": [16, 16],
        "margin": 4,
    }


def test_each_machines_look_is_what_it_then_draws(folder, machine):
    art = np.random.default_rng(0).integers(256, size=(32, 64, 4), dtype=np.uint8)
    save(folder / "art.png", art | np.uint8([0, 0, 0, 255]))
    state = open_studio("art.png")
    state.importing.change(colours=15)
    look = settle(state).importing.renditions[machine]
    assert state.importing.original.colours == 2048
    assert (look.size, look.colours) == {"gba": (1024, 15), "cpc": (516, 4)}[machine]
    state.accept_import()
    state.document.edit("Show", {("actors", "a", "image"): "art:1"})
    state.save()
    (run := scenarios.load("art.toml", machine=machine)).step()
    assert np.array_equal(run.picture()[:32, :32], look.pixels[:, 32:, :3])


def test_a_grid_that_does_not_divide_is_explained_and_refused(folder):
    state = open_studio("hero.png")
    state.importing.change(size=(30, 32))
    assert "does not divide" in settle(state).importing.problem
    with pytest.raises(InputError):
        state.accept_import()
    assert not state.document.dirty


def test_a_picture_that_the_scenario_has_is_set_up_again(studio, folder):
    state = studio()
    state.import_picture(folder / "hero.png")
    state.importing.change(size=(16, 32))
    state.accept_import()
    assert changed_lines(WALK, state.document.text) == ["- size = [32, 32]", "+ size = [16, 32]"]


@pytest.mark.parametrize("scene", ["new/deeper/scène 1.toml", "walk"])
def test_a_picture_from_elsewhere_is_found_after_saving(folder, scene):
    save(path := folder / "Mon héros.PNG", STRIP)
    state = open_studio(scene)
    state.import_picture(path)
    state.accept_import()
    state.save()
    assert len(scenarios.load(state.document.path)._runner.world.catalogue.images["mon_héros"]) == 6


def test_from_a_png_to_sources_without_typing_toml(folder, machine):
    state = open_studio("hero.png")
    state.accept_import()
    state.animator.insert(state.art.images["hero"])
    state.set_machine(machine)
    exported = state.export()
    assert exported.folder == folder / f"hero-{machine}" and not (folder / "hero.toml").exists()
    sources = [path for path in exported.files if path.suffix in (".c", ".asm")]
    assert any("walk" in path.read_text().lower() for path in sources)


def test_an_animated_picture_plays_as_soon_as_it_is_added(folder):
    first, *others = (Image.fromarray(figure(seed)) for seed in range(3))
    first.save(folder / "spark.png", save_all=True, append_images=others, duration=50)
    state = open_studio("spark.png")
    state.accept_import()
    state.save()
    (run := scenarios.load("spark.toml")).step(4)
    assert (state.animator.unit, run.actors["spark"].image) == ("ms", 1)


def test_a_bare_script_opens_without_touching_a_scenario_of_its_name(folder):
    save(folder / "game.bas", '10 PRINT "HI"\n')
    save(folder / "game.toml", WALK)
    state = open_studio("GAME.BAS")
    assert (state.machine, state.document.dirty) == ("cpc", False) and state.scene.playback
    state.save()
    assert (folder / "game.toml").read_text() == WALK
    assert (folder / "game-2.toml").read_text().lower() == 'script = "game.bas"\n'


def test_a_misspelt_name_is_not_taken_for_a_new_file(folder):
    with pytest.raises(InputError, match='Did you mean "walk"'):
        open_file("wallk")


@pytest.mark.parametrize(
    "file, missing, words",
    [
        ("hero.png", "no_such_module", 'pip install ".[studio]"'),
        ("hero.png", "sys", "no display"),
        ("gone.png", "sys", 'there is no "gone.png"'),
        ("cut.png", "sys", "cut.png"),
    ],
)
def test_the_command_refuses_in_one_line(folder, monkeypatch, capsys, file, missing, words):
    save(folder / "cut.png", (folder / "hero.png").read_bytes()[:90])
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr("scenarios.cli.studio.REQUIRED_MODULES", [missing])
    with pytest.raises(SystemExit) as ending:
        main(["studio", file])
    [line] = capsys.readouterr().err.splitlines()
    assert ending.value.code == 2 and words in line


def test_the_editing_logic_imports_no_widgets():
    code = (
        "import sys, scenarios.studio.state, scenarios.backends.cpc.inspection\n"
        "sys.exit(bool({'imgui_bundle', 'pyglet', 'OpenGL'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
