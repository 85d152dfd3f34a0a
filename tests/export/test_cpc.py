"""8BP's data files, and the listing that shows them."""

import itertools
import re
import shutil

import numpy as np
import pytest

import scenarios
from beamcore.font import GLYPHS
from cpcsim import layout
from cpcsim.assembler import assemble
from scenarios.backends.cpc.project import Project
from scenarios.exporters import alphabet
from scenarios.exporters.cpc import STOCK_BYTES
from tests.paths import ROOT
from tests.scenario.art import SAMPLE, composed, noise

FAULTS = ROOT / "tests" / "data" / "faults"
V42 = ROOT.parent / "8BP" / "8BP_V42" / "ASM"
MORE = """
[sheets.small]
file = "small.png"
size = [8, 5]
[animations.long]
sheet = "small"
images = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 5]
flip = "x"
end = "die"
[animations.die]
images = ["small:2", "hero:1"]
end = "remove"
"""


def shown(listing, pictures, zoom=1):
    """Which of these pictures the listing's screen holds alone, in turn."""
    run, seen = scenarios.load(listing), []
    wanted = [
        composed((it.repeat(zoom, axis=1), 0, 0), size=(it.shape[1] * zoom, len(it)))
        for it in pictures
    ]

    def trimmed(picture):
        rows, columns = picture.any(axis=2).nonzero()
        return picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].tobytes()

    numbers = {trimmed(picture): number for number, picture in enumerate(wanted)}
    while not run.finished:
        run.step(2)  # no image is shown for less
        assert run.frame < 2000
        if (picture := run.picture()).any() and trimmed(picture) in numbers:
            seen.append(numbers[trimmed(picture)])
    assert run.notices == []
    return [number for number, _ in itertools.groupby(seen)]


@pytest.mark.parametrize("mode", [0, 1])
def test_the_listing_shows_the_images_in_their_order(write, hero, beamstep, tmp_path, mode):
    path = write(f"{SAMPLE}[cpc]\nmode = {mode}\n")
    status, said = beamstep("export", path, "--out", "out", "--machine", "cpc")
    assert status == 0
    assert "but not: actors" in said
    assert shown(tmp_path / "out" / "show.bas", hero, 2 - mode) == [0, 1, 2, 3, 4, 5]


def test_chains_flips_deaths_and_images_of_no_animation(write, hero, tmp_path):
    small = noise(96, 5, seed=1)
    path = write(f'machine = "cpc"\n{SAMPLE.replace("61", "2")}{MORE}', small=small)
    scenarios.export(path, tmp_path / "out")
    smalls = np.split(small, 12, axis=1)
    pictures = [*hero, *(it[:, ::-1] for it in smalls[:10]), *smalls]
    long, die = [6 + n for n in (9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 5)], [18, 1]
    rest = [16 + n for n in range(12) if n != 2]
    assert shown(tmp_path / "out" / "show.bas", pictures) == [*range(6), *long, *die, *rest]


def test_the_images_assemble_to_the_stages_own_bytes(write, tmp_path):
    run = scenarios.load(write(SAMPLE + MORE, small=noise(96, 5)), machine="cpc")
    scenarios.export(run, tmp_path / "out")
    built = assemble(tmp_path / "out" / "make_graficos.asm")
    [(address, data)] = built.segments
    stage = run._runner.scene.project.assembly
    images = data[built.labels["_BEGIN_IMAGES"] - address : built.labels["_END_IMAGES"] - address]
    assert address == stage.segments[0][0]
    assert images == stage.segments[0][1][stage.labels["_END_FLIP_IMAGES"] - address :]


def test_the_listing_is_one_that_a_cpc_can_load(write, tmp_path):
    many = "".join(f'[animations."a{n} é\\n"]\nsheet = "small"\n' for n in range(20))
    path = write(f'machine = "cpc"\n{SAMPLE}{MORE}{many}', small=noise(96, 5))
    scenarios.export(path, tmp_path / "out")
    *lines, last = (tmp_path / "out" / "show.bas").read_bytes().split(b"\r\n")
    numbers = [int(re.fullmatch(rb"(\d+) [ -~]{1,240}", line)[1]) for line in lines]
    assert last == b""
    assert numbers == sorted(set(numbers))


@pytest.mark.skipif(not V42.is_dir(), reason="no checkout of 8BP")
def test_two_files_drop_into_a_v42_project(write, hero, tmp_path):
    scenarios.export(write(f'machine = "cpc"\n{SAMPLE}[cpc]\nmode = 0\n'), tmp_path / "out")
    project = shutil.copytree(V42, tmp_path / "game" / "ASM")
    shutil.copytree(V42.with_name("MUSIC"), project.with_name("MUSIC"))
    before = assemble(project / "make_graficos_mygame.asm").labels
    for name in "images_mygame.asm", "sequences_mygame.asm":
        shutil.copyfile(tmp_path / "out" / name, project / name)
    after = assemble(project / "make_graficos_mygame.asm").labels
    assert {name for name in before if not name.startswith(("SOLDADO", "DISPARO"))} <= set(after)
    assert after["_END_GRAPH"] < layout.DATA_AREA_END
    (tmp_path / "game" / "BASIC").mkdir()
    listing = shutil.copy(tmp_path / "out" / "show.bas", tmp_path / "game" / "BASIC")
    assert shown(listing, hero, 2) == [0, 1, 2, 3, 4, 5]


def test_art_past_the_data_area_is_named(write, tmp_path):
    text = 'machine = "cpc"\n[sheets.big]\nfile = "big.png"\nsize = [120, 100]\n'
    run = scenarios.load(write(text, big=noise(360, 100)))
    scenarios.export(run, tmp_path / "out")
    assert run.notices[-1].endswith("big 2.")
    assert "IMG_BIG_1" in assemble(tmp_path / "out" / "make_graficos.asm").labels


def played(folder, listing):
    """The run of a listing that starts by loading the export in this folder."""
    (folder / "game.bas").write_text(f'10 MEMORY 23499:LOAD"8BP0.BIN":CALL &6B78\n{listing}\n')
    run = scenarios.load(folder / "game.bas")
    run.step(60)
    return run


def lit(run):
    picture = run.picture()
    return (picture != picture[-1, -1]).any(axis=2)


def test_printat_works_in_a_fresh_export(write, tmp_path):
    scenarios.export(write(f'machine = "cpc"\n{SAMPLE}'), tmp_path / "out")
    run = scenarios.load(shutil.copy(FAULTS / "cpc/export-printat/case.bas", tmp_path / "out"))
    run.step(30)
    assert np.array_equal(lit(run)[:8, :16], np.unpackbits(GLYPHS[list(b"HI")].T, axis=1))


@pytest.mark.parametrize(("mode", "height", "width"), [(0, 5, 8), (1, 8, 8), (2, 8, 8)])
def test_each_character_has_a_shape_of_its_own(write, tmp_path, mode, height, width):
    scenarios.export(write(f'machine = "cpc"\n{SAMPLE}[cpc]\nmode = {mode}\n'), tmp_path / "out")
    text = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:!,."
    run = played(tmp_path / "out", f'20 MODE {mode}:a$="{text}":|PRINTAT,0,0,0,@a$')
    letters = np.split(lit(run)[:height, : 40 * width], 40, axis=1)
    assert len({letter.tobytes() for letter in letters if letter.any()}) == 40


@pytest.mark.parametrize("margin", [(0, 0), (1, 2)])
def test_a_margin_wipes_the_trail_of_a_sprite_on_the_route(write, beamstep, tmp_path, margin):
    path = write('machine = "cpc"\n[images.box]\nfile = "box.png"\n', box=noise(16, 8))
    assert beamstep("export", path, "--out", "out", "--margin", *map(str, margin))[0] == 0
    start = "20 MODE 1:|SETLIMITS,0,80,0,200:|SETUPSP,0,9,16:|SETUPSP,0,0,137:|SETUPSP,0,15,0\n"
    start += "30 |LOCATESP,0,50,10:FOR i=1 TO 10:|AUTOALL,1:|PRINTSP,0:NEXT"
    columns = np.flatnonzero(lit(played(tmp_path / "out", start)).any(axis=0))
    assert columns[-1] - columns[0] + 1 == (16 if any(margin) else 16 + 9 * 4)


def test_routes_and_the_alphabet_are_the_users(write, tmp_path):
    run = scenarios.load(write(f'machine = "cpc"\n{SAMPLE}'))
    scenarios.export(run, tmp_path / "out")
    assert any("dx and dy are left out of: down" in notice for notice in run.notices)
    routes, letters = (
        tmp_path / "out" / name for name in ("routes_mygame.asm", "alphabet_default_mode1.asm")
    )
    routes.write_bytes(edited := routes.read_bytes() + b"db 5,1,0\r\n")
    letters.write_bytes(b"ALPHABET\r\n")
    scenarios.export(run, tmp_path / "out")
    assert (routes.read_bytes(), letters.read_bytes()) == (edited, b"ALPHABET\r\n")


def test_the_alphabet_is_counted_for_the_mode(tmp_path):
    run = scenarios.load(FAULTS / "export/8bp-mode1-alphabet/s.toml")
    scenarios.export(run, tmp_path / "out")
    assert "its 701 bytes" in run.notices[-1]
    assert assemble(tmp_path / "out/make_graficos.asm").labels["_END_GRAPH"] <= 42040


@pytest.mark.skipif(not V42.is_dir(), reason="no checkout of 8BP")
@pytest.mark.parametrize("mode", [0, 1])
def test_the_count_is_that_of_a_v42_project(write, tmp_path, mode):
    run = scenarios.load(write(f'machine = "cpc"\n{SAMPLE}[cpc]\nmode = {mode}\n'))
    scenarios.export(run, tmp_path / "out")
    project = shutil.copytree(V42, tmp_path / "ASM")
    for name in "images_mygame.asm", "sequences_mygame.asm":
        shutil.copyfile(tmp_path / "out" / name, project / name)
    end = assemble(project / "make_graficos_mygame.asm").labels["_END_GRAPH"]
    art = Project(run._runner.world, run._runner.scene.pens).used
    assert end - layout.DATA_AREA == art + alphabet.size(mode) + STOCK_BYTES
