"""The example that is a ROM: it is the classic scene, and it is what its source builds."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import scenarios
from beamcore.audio import SAMPLE_RATE
from gbasim import Console
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME
from scenarios.examples import FOLDER
from tests.export.building import build, needs_arm
from tools.art.cartridge import jellyfish
from tools.art.pixels import CLEAR

EXAMPLE = FOLDER / "cartridge"
BUILT = ("cartridge.gba", "cartridge.elf")


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cartridge") / "my game"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns(*BUILT))
    build("make", cwd=folder)  # which fails on a warning
    return folder


def compiler_of(folder):
    command = ["arm-none-eabi-readelf", "--string-dump=.comment", folder / "cartridge.elf"]
    assembler = re.findall(rb"GNU AS [\d.]+", (folder / "cartridge.elf").read_bytes())
    return subprocess.check_output(command), assembler


@needs_arm
def test_a_rebuild_plays_the_same(rebuilt):
    kept, new = scenarios.load("cartridge"), scenarios.load(rebuilt / "cartridge.toml")
    while not kept.finished:
        kept.step()
        new.step()
        assert np.array_equal(kept.machine.frame, new.machine.frame), kept.frame
    assert new.text == kept.text
    assert scenarios.check(rebuilt / "cartridge.toml")["findings"] == []


@needs_arm
@pytest.mark.parametrize("name", BUILT)
def test_the_same_compiler_gives_the_same_bytes(rebuilt, name):
    if compiler_of(rebuilt) != compiler_of(EXAMPLE):
        pytest.skip("the example was built by another version of the compiler")
    assert (rebuilt / name).read_bytes() == (EXAMPLE / name).read_bytes(), "Run make in its folder."


def test_the_header_is_sound_and_has_no_logo():
    header = (EXAMPLE / "cartridge.gba").read_bytes()[:0xC0]
    assert not any(header[4:0xA0])
    assert (sum(header[0xA0:0xBE]) + 0x19) % 256 == 0


def test_its_tune_starts_on_d_and_a():
    console = Console(EXAMPLE / "cartridge.gba")
    console.start_sound()
    for hertz in 294, 440:
        console.step(32 * CYCLES_PER_FRAME)
        spectrum = abs(np.fft.rfft(console.take_sound()[:, 0], SAMPLE_RATE))
        assert spectrum.argmax() == pytest.approx(hertz, abs=2)


def test_it_is_the_classic_scene():
    """Its sprite is entry 5 of OAM as the `walk` example has it, in the poses that were drawn."""
    rom, walk = scenarios.load(EXAMPLE / "cartridge.gba"), scenarios.load("walk")
    rom.step()  # which loads the art
    for step in range(7):
        for frames in 1, 60:  # the step's first frame, and its last
            rom.step(frames)
            walk.step(frames)
            assert rom.machine.read(reg.DISPCNT) & 0x47 == 0x42  # mode 2, 1D
            ours, theirs = (
                np.frombuffer(it.machine.peek(reg.OAM + 40, 6), "<u2") for it in (rom, walk)
            )
            assert [*ours[:2], ours[2] & 0x3FF] == [*theirs[:2], 666]
            pose, shown = jellyfish(step % 6), rom.picture()[13 + step :, 40:][:32, :32]
            colours = np.stack([pose >> 19, pose >> 11, pose >> 3], axis=-1) & 31
            assert np.array_equal(shown[pose != CLEAR] >> 3, colours[pose != CLEAR])
