"""Building exported C, for the host and for the console."""

import ctypes
import functools
import shutil
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pytest

import scenarios
from gbasim import Machine, clock
from gbasim import registers as reg

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
BUTTONS = ("a", "b", "select", "start", "right", "left", "up", "down", "r", "l")
MEMORIES = {"oam": (reg.OAM, reg.OAM_SIZE), "vram": (reg.VRAM, reg.VRAM_SIZE)}

needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
needs_arm = pytest.mark.skipif(
    not (shutil.which("arm-none-eabi-gcc") and shutil.which("make")),
    reason="needs arm-none-eabi-gcc and make",
)


def build(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


@functools.cache
def objects_folder():
    return tempfile.TemporaryDirectory()


def player_objects(folder, compiler, *flags):
    """The player's own files are compiled once for all the scenes that have the same header."""
    header = zlib.crc32((folder / "beamstep.h").read_bytes())
    objects = Path(objects_folder().name, f"{compiler}-{header}")
    if not objects.exists():
        objects.mkdir()
        build(compiler, *flags, "-c", *folder.glob("beamstep_*.c"), cwd=objects)
    return sorted(objects.iterdir())


def host_player(folder):
    flags = ["-std=c99", *WARNINGS, "-fPIC"]
    objects = player_objects(folder, "cc", *flags)
    own = [path for path in folder.glob("*.c") if not path.name.startswith(("main", "beamstep"))]
    build("cc", *flags, "-shared", *own, *objects, "-o", folder / "player.so")
    return ctypes.CDLL(str(folder / "player.so"))


def memory(player, name, size):
    return np.ctypeslib.as_array((ctypes.c_uint16 * (size // 2)).in_dll(player, f"bs_{name}"))


def mask_of(buttons):
    return sum(1 << BUTTONS.index(button) for button in set(buttons))


def steps(run, frames, buttons):
    """Step a run under `buttons(frame)`, and yield each frame's number and mask of buttons."""
    held = set()
    for frame in range(frames):
        now = set(buttons(frame))
        for button in sorted(now ^ held):
            (run.press if button in now else run.release)(button)
        held = now
        run.step()
        yield frame, mask_of(held)


def side_by_side(run, folder, frames, buttons):
    """Yield each frame's number and the host's build, once both it and the run have made it."""
    scenarios.export(run, folder)
    player = host_player(folder)
    player.scene_start()
    for frame, mask in steps(run, frames, buttons):
        player.bs_input(mask)
        player.scene_direct()
        player.bs_update()
        player.bs_commit()
        yield frame, player


class Lines(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_uint),
        ("halfwords", ctypes.c_uint),
        ("values", ctypes.POINTER(ctypes.c_uint16)),
    )


def picture_of(player, machine):
    """What a console shows with the player's memory."""
    for name, (address, size) in {**MEMORIES, "palette": (reg.PALETTE, reg.PALETTE_SIZE)}.items():
        machine.load(address, memory(player, name, size).tobytes())
    for index, value in enumerate(memory(player, "io", reg.BLDY + 2 - reg.IO).tolist()):
        machine.write(reg.IO + 2 * index, value)
    for it in (Lines * 3).in_dll(player, "bs_line_channels"):
        if it.values:
            values = np.ctypeslib.as_array(it.values, (160 * it.halfwords,))
            machine.schedule_lines(
                it.address, values.view(f"<u{2 * it.halfwords}"), 2 * it.halfwords
            )
    machine.step(clock.CYCLES_PER_FRAME)
    return machine.frame


def assert_player_shows(path, folder, frames=200, buttons=lambda frame: ()):
    """The host's build shows Beamstep's picture on every frame."""
    run, machine = scenarios.load(path), Machine()
    machine.step(160 * clock.CYCLES_PER_LINE)
    for frame, player in side_by_side(run, folder, frames, buttons):
        wrong = np.argwhere(picture_of(player, machine) != run.machine.frame)
        assert not len(wrong), f"{len(wrong)} pixels of frame {frame} differ, from {wrong[0]}"
    return run


def assert_player_agrees(path, folder, frames=400, buttons=lambda frame: (), registers=()):
    """The host's build leaves Beamstep's OAM, VRAM and these registers after every frame."""
    run = scenarios.load(path)
    for frame, player in side_by_side(run, folder, frames, buttons):
        for name, (address, size) in MEMORIES.items():
            expected = np.frombuffer(run.machine.peek(address, size), "<u2")
            wrong = np.flatnonzero(memory(player, name, size) != expected)
            assert not len(wrong), f"frame {frame}: {name} differs from halfword {wrong[0]}"
        io = memory(player, "io", reg.IO_SIZE).tobytes()
        for name in "DISPCNT", *registers:
            address, width = reg.NAMED[name]
            ours, theirs = io[address - reg.IO :][:width], run.machine.peek(address, width)
            assert ours[:3] == theirs[:3], f"frame {frame}: {name}"  # BGxX has only 28 bits
    return run
