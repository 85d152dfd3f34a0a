"""An error in an Anima program, with its line."""

from typing import NamedTuple

from beamcore.errors import InputError


class AnimaError(NamedTuple):
    """`line` counts the file's lines from 1."""

    line: int
    error: InputError
