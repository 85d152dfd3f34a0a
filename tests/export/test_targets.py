"""LZ77, a level's data by itself, and Butano's files."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import scenarios
from beamcore.errors import InputError
from scenarios.exporters.gba import lz77
from tests.export.building import WARNINGS, assert_player_shows, build, needs_arm, needs_cc
from tests.export.test_rom import mgba, pictures  # noqa: F401
from tests.paths import ROOT
from tests.scenario.art import noise

BUTANO = Path(os.environ.get("BUTANO", ROOT.parent / "butano")) / "butano" / "tools"
LEVEL = """<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>
<layer name="ground" width="2" height="1"><data encoding="csv">1,2147483650</data></layer>
<objectgroup name="things"><object id="7" name="é&quot;??/" x="1.25" y="2" width="3" height="4">
<properties><property name="speed" type="float" value="-1.5"/></properties></object></objectgroup>
</map>"""


def unpacked(data):
    size, out, rest = int.from_bytes(data[1:4], "little"), bytearray(), iter(data[4:])
    while len(out) < size:
        for flag in f"{next(rest):08b}":
            if len(out) < size and flag == "0":
                out.append(next(rest))
            elif len(out) < size:
                length, back = divmod(next(rest) * 256 + next(rest), 4096)
                assert back > 0  # or it would be wrong in VRAM
                for _ in range(length + 3):
                    out.append(out[-back - 1])
    return out


@given(st.lists(st.tuples(st.binary(max_size=5), st.integers(1, 30)), max_size=20))
def test_lz77_comes_back(runs):
    data = b"".join(part * count for part, count in runs)
    assert unpacked(lz77.compress(data)) == data


@needs_arm
def test_the_bios_unpacks_into_vram(mgba, write, tmp_path):  # noqa: F811
    art = noise(240, 8).repeat(20, axis=0)
    run = scenarios.load(write('[gba]\nmode = 3\n[layers.sky]\nfile = "sky.png"\n', sky=art))
    scenarios.export(run, out := tmp_path / "out", compress="lz77")
    (out / "main.c").write_text("""#include "art.h"
__attribute__((target("thumb"))) int main(void) {
    __asm__ volatile("mov r0, %0; mov r1, %1; swi 0x12" : : "r"(skyBitmapLz), "r"(0x06000000)
                     : "r0", "r1", "r2", "r3", "memory");
    *(volatile short *)0x04000000 = 0x403;
    for (;;) {}
}
""")
    build("make", cwd=out)
    run.step()
    assert np.array_equal(list(pictures(mgba, out, 30))[-1], run.picture() >> 3)


@needs_cc
def test_the_player_shows_a_compressed_scene(tmp_path, monkeypatch):
    export = scenarios.export
    monkeypatch.setattr(scenarios, "export", lambda *given: export(*given, compress="lz77"))
    assert_player_shows("platformer", tmp_path, 40)
    assert "mapMapLz" in (tmp_path / "art.h").read_text()


@pytest.fixture
def small_level(write, tmp_path):
    (tmp_path / "level.tmx").write_text(LEVEL, "utf-8")
    return write('[map]\nfile = "level.tmx"\n', tiles=noise(16, 8))


@needs_cc
def test_a_level_stands_alone(small_level, tmp_path):
    scenarios.export(small_level, out := tmp_path / "out")
    for path in [*out.glob("beamstep*"), *out.glob("scene.*")]:
        path.unlink()
    (out / "main.c").write_text(r"""#include <stdio.h>
#include "art.h"
#include "level.h"
int main(void) {
    const LevelObject *it = mapLevel.objects;
    printf("%s %d %d %d %d", it->name, it->id, it->left, it->properties->fixed, mapMapWidth);
}
""")
    build("cc", "-std=c99", *WARNINGS, *out.glob("*.c"), "-o", out / "game")
    assert subprocess.check_output(out / "game").decode() == 'é"??/ 7 5120 -6144 2'


def test_a_butano_background_is_the_map(small_level, tmp_path):
    for _ in range(2):  # it knows its own files
        bitmap, settings, _ = scenarios.export(small_level, tmp_path / "out", target="butano")
    assert json.loads(settings.read_text())["type"] == "regular_bg"
    tiles = np.array(Image.open(tmp_path / "tiles.png").convert("RGB"))
    picture = Image.open(bitmap)
    expected = np.hstack([tiles[:, :8], tiles[:, :7:-1]])
    assert np.array_equal(np.array(picture.convert("RGB"))[:8, :16] >> 3, expected >> 3)
    picture.rotate(90).save(bitmap)
    with pytest.raises(InputError, match="not as export wrote it"):
        scenarios.export(small_level, tmp_path / "out", target="butano")


# Each item is read and checked before grit is called, so the missing grit is the only failure.
CHECK = """
import sys, butano_graphics_tool as tool
for item in tool.list_graphics_file_infos(sys.argv[1] + "/graphics", sys.argv[1]):
    name, error = item.process("no-grit", sys.argv[1])
    assert "no-grit" in str(error), (name, error)
"""


@needs_arm
@pytest.mark.parametrize("name", ["platformer", "island", "floor", "parallax", "brawler"])
def test_butano_takes_the_examples(name, tmp_path):
    *_, header = scenarios.export(name, tmp_path, target="butano")
    (source := tmp_path / "game.cpp").write_text(f'#include "{header}"\n')
    build("arm-none-eabi-gcc", "-std=c++20", *WARNINGS, "-fsyntax-only", source)
    if BUTANO.is_dir():
        build(sys.executable, "-B", "-c", CHECK, tmp_path, cwd=BUTANO)


def test_a_repeating_image_layer_reaches_the_end_of_the_level_in_butano(write, tmp_path):
    (tmp_path / "level.tmx").write_text(
        '<map orientation="orthogonal" width="150" height="20" tilewidth="8" tileheight="8">'
        '<imagelayer repeatx="1" parallaxx="0.75"><image source="hills.png"/></imagelayer></map>',
        "utf-8",
    )
    path = write('map.file = "level.tmx"', hills=noise(24, 8, holes=False))
    scenarios.export(path, tmp_path / "out", target="butano")
    row = np.array(Image.open(tmp_path / "out/graphics/map.bmp"))[0]
    assert len(row) >= 0.75 * (1200 - 240) + 240
    assert row.all()
    assert np.array_equal(row[24:], row[:-24])
