"""Redraws the art of the examples that are named, or of all."""

import sys

from scenarios.examples import FOLDER
from tools.art.examples import DRAWN, redraw

for name in sys.argv[1:] or DRAWN:
    redraw(name, FOLDER / name)
