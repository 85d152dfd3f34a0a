"""Disc images: writing and reading them, damaged ones, and the controller."""

import contextlib
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beamcore.errors import InputError
from cpcsim.disc import BASIC, BINARY, TEXT, Disc, DiscError, DiscFile
from cpcsim.disc.boot import catalogue_text, find_loader
from cpcsim.disc.controller import Controller
from cpcsim.disc.drive import Drive
from cpcsim.disc.names import Name
from tests.basic import discs

PATH = Path("a.dsk")
LONG = bytes(range(251)) * 160


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("ABC"), st.integers(0, len(LONG)), st.booleans())))
def test_what_is_written_is_read_back(writes):
    disc, expected = Disc.blank(), {}
    for stem, length, protected in writes:
        expected[stem] = DiscFile(f"{stem}.BIN", BINARY, LONG[:length], 0x4000, protected, 0x4001)
        disc.write(expected[stem])
    assert {stem: Disc(PATH, disc.to_bytes()).read(stem) for stem in expected} == expected


@pytest.mark.skipif(not shutil.which("cpmcp"), reason="needs cpmtools")
def test_cpmtools_agrees(tmp_path):
    disc, path = Disc.blank(), tmp_path / "a.dsk"
    disc.write(DiscFile("long.bin", BINARY, LONG, 0x1000), user=3)
    path.write_bytes(disc.to_bytes())
    (tmp_path / "theirs").write_bytes(b"10 END\r\n\x1a")
    copy = ["cpmcp", "-f", "cpcdata", "-T", "dsk", path]
    subprocess.run([*copy, "3:long.bin", tmp_path / "ours"], check=True)
    subprocess.run([*copy, tmp_path / "theirs", "0:a.bas"], check=True)
    assert (tmp_path / "ours").read_bytes()[128:][: len(LONG)] == LONG
    assert Disc(path).read("a").data == b"10 END\r\n"


def test_a_file_that_does_not_fit_changes_nothing():
    disc = Disc.blank()
    for number in range(64):
        disc.write(DiscFile(f"f{number}", TEXT, b"x"))
    before = disc.to_bytes()
    with pytest.raises(DiscError, match="64 entries"):
        disc.write(DiscFile("more", TEXT, b"x"))
    with pytest.raises(DiscError, match="needs 120,000 bytes, and 117,760 are free"):
        disc.write(DiscFile("f0", TEXT, bytes(120_000)))
    assert disc.to_bytes() == before


def test_protection_is_a_6128s():
    saved = DiscFile("a", BASIC, bytes(130), protected=True).to_bytes(Name.parse("a"))
    assert saved[128:132] == bytes.fromhex("ab2cedea")
    assert saved[256:] == saved[128:130]


@settings(max_examples=150)
@given(
    st.booleans(),
    st.lists(st.tuples(st.integers(0x30, 0x300), st.integers(0, 255)), max_size=30),
    st.none() | st.integers(0, 20_000),
    st.binary(max_size=40),
)
def test_a_damaged_image_gives_only_input_errors(extended, changes, length, commands):
    files = {"A.BIN": discs.saved(LONG[:20_000]), "B.BAS": b"10 END\r\n"}
    image = bytearray(discs.image(files, extended=extended))
    for at, value in changes:
        image[at] = value
    with contextlib.suppress(InputError):
        disc = Disc(PATH, bytes(image[:length]))
        assert find_loader(disc) in (None, *disc.catalogue())
        assert catalogue_text(disc).replace("\n", "").isprintable()
        Drive(disc).catalogue(40)
        Drive(disc).save(DiscFile("b", BASIC, b"new"))
        assert disc.read("b.bas").data == b"new"
        controller = Controller(disc)
        for byte in commands:
            exchange(controller, byte)


def exchange(controller, *command):
    """Give a command, and return the data and the result."""
    for byte in command:
        controller.write(byte)
    data, result = bytearray(), bytearray()
    while controller.status & 0x40:
        (data if controller.status & 0x20 else result).append(controller.data)
        controller.read()
    return bytes(data), tuple(result)


def test_the_controller_reads_sectors():
    disc = Disc.blank()
    disc.write(DiscFile("a", TEXT, LONG))
    controller = Controller(disc)
    assert exchange(controller, 0x0F, 0, 1) == (b"", ())
    assert exchange(controller, 0x08) == (b"", (0x20, 1))
    assert exchange(controller, 0x08) == (b"", (0x80,))
    assert [exchange(controller, 0x4A, 0)[1][5] for _ in range(3)] == [0xC1, 0xC6, 0xC2]
    data, result = exchange(controller, 0x46, 0, 1, 0, 0xC1, 2, 0xC2, 0x2A, 0xFF)
    assert (data, result[:2]) == (LONG[5 * 512 : 7 * 512], (0x40, 0x80))
    data, result = exchange(controller, 0x46, 0, 1, 0, 0x41, 2, 0x41, 0x2A, 0xFF)
    assert (data, result[:2]) == (b"", (0x40, 0x04))
