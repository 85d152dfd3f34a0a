"""What holds for every drawn example."""

import shutil

import numpy as np
import pytest
from PIL import Image

import scenarios
from scenarios.examples import FOLDER
from tools.art.examples import DRAWN, redraw

ON_BOTH = ("walk", "brawler", "explosions", "island", "dungeon")
WRITTEN_BY_HAND = (
    ".toml",
    ".py",
    ".pyc",
    ".ani",
    "make_graficos.asm",
    "routes.asm",
    "sequences.asm",
    *(".c", ".h", ".s", ".ld"),
)
BUILT = (".gba", ".elf")


def drawn_files(folder):
    def content(path):
        if path.suffix == ".png":  # its compressed bytes depend on zlib's version
            return np.array(Image.open(path).convert("RGBA")).tolist()
        return path.read_bytes() if path.suffix in (".scr", ".bin") else path.read_text("utf-8")

    paths = [it for it in folder.rglob("*.*") if not it.name.endswith(WRITTEN_BY_HAND + BUILT)]
    return {path.relative_to(folder): content(path) for path in paths}


@pytest.mark.parametrize("name", DRAWN)
def test_the_art_is_what_its_script_draws(name, tmp_path):
    redraw(name, tmp_path)
    drawn, kept = drawn_files(tmp_path), drawn_files(FOLDER / name)
    assert drawn.keys() == kept.keys()
    assert [path for path in drawn if drawn[path] != kept[path]] == []


@pytest.mark.parametrize("name", DRAWN)
def test_a_copy_of_its_folder_checks_clean(name, tmp_path):
    result = scenarios.check(shutil.copytree(FOLDER / name, tmp_path / "copy") / f"{name}.toml")
    assert result["findings"] == result["notices"] == []


@pytest.mark.parametrize("name", ON_BOTH)
def test_it_meets_its_expectations_on_the_cpc_too(name):
    assert scenarios.check(name, machine="cpc")["notices"] == []
