"""Art and scenes for the studio's tests."""

import difflib
import os
import textwrap
import time

import numpy as np
from PIL import Image

from scenarios.studio.files import open_file
from scenarios.studio.state import StudioState

COLOURS = np.array([(255, 0, 0, 255), (255, 255, 0, 255), (0, 255, 255, 255)], np.uint8)
SHEET = '[sheets.hero]\nfile = "hero.png"\nsize = [32, 32]\n'
WALK = f"""\
frames = 120

{SHEET}
[animations.walk]  # six steps
sheet = "hero"
images = [0, 1, 2, 3, 4, 5]
dx = 1  # to the right
every = 4

# The one actor
[actors.hero]
at = [40, 12]
play = "walk"
"""


def figure(seed=0, width=14, height=18):
    return COLOURS[np.random.default_rng(seed).integers(3, size=(height, width))]


def sheet(figures, shifts=None, side=32):
    """A strip of cells, each with a figure at (8, 6) plus its shift."""
    strip = np.zeros((side, side * len(figures), 4), np.uint8)
    for number, drawn in enumerate(figures):
        dx, dy = shifts[number] if shifts else (0, 0)
        strip[6 + dy :, number * side + 8 + dx :][: len(drawn), : drawn.shape[1]] = drawn
    return strip


def save(path, content):
    """As another program would, and so that even a coarse clock tells it from the last save."""
    before = path.stat().st_mtime if path.exists() else 0
    if isinstance(content, np.ndarray):
        Image.fromarray(content).save(path)
    else:
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
    os.utime(path, (before + 2,) * 2)


def settle(state, until=lambda: True):
    deadline = time.monotonic() + 300
    state.update()
    while not until() or (state.moving and not state.scene.playing):
        assert time.monotonic() < deadline, state.scene.problem
        state.update()
    return state


def open_studio(path):
    """Paused on frame 0."""
    state = StudioState(open_file(str(path)))
    state.scene.seek(0)
    state.preview.seek(0)
    return settle(state)


def changed_lines(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line for line in lines if line[0] in "+-"]
