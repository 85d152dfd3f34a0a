"""An alphabet for 8BP's PRINTAT.

It has the characters of 8BP's own and, in modes 0 and 1, their size, so either can replace the
other. Modes 1 and 2 use Beamstep's font. Mode 0 has room for only 3x5 pixels, drawn here.
"""

import numpy as np

from beamcore.font import GLYPHS
from cpcsim.hardware import pack_pixels

CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:! ,."
PEN = 1

_SMALL = """
.## .#. ##. ##. #.. ### .## ### .## ##. .## ##. .## ##. .## .## .## #.# ### .## #.#
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# #.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.#
#.# .#. .#. .#. ### ##. ### .#. ### ### ### ##. #.. #.# ##. ##. #.# ### .#. ..# ##.
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# #.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.#
##. .#. ### ##. ..# ##. ##. .#. ##. ##. #.# ### .## ##. ### #.. .## #.# ### ##. #.#

#.. #.# ##. .#. ##. .#. ##. .## ### #.# #.# #.# #.# #.# ### ... .#. ... ... ...
#.. ### #.# #.# #.# #.# #.# #.. .#. #.# #.# #.# #.# #.# ..# .#. .#. ... ... ...
#.. ### #.# #.# ### #.# ##. .#. .#. #.# #.# ### .#. .#. .#. ... .#. ... ... ...
#.. #.# #.# #.# #.. ##. #.# ..# .#. #.# .#. ### #.# .#. #.. .#. ... ... .#. ...
.## #.# #.# .#. #.. .## #.# ##. .#. .## .#. #.# #.# .#. ### ... .#. ... #.. .#.
"""

_HEAD = """\
; PRINTAT's characters for mode {mode}, in pen {pen}. One that is not listed prints as the last.
ALPHABET
ALPHA_ancho db {width} ; bytes across
ALPHA_alto db {height} ; lines
ALPHA_tamano db {width}*{height}
ALPHA_LIST
db "{characters}",0
ALPHA_LETTERS
"""


def file_name(mode: int) -> str:
    """The name that an 8BP project has for this mode's alphabet."""
    return "alphabet_default.asm" if mode == 0 else "alphabet_default_mode1.asm"


def size(mode: int) -> int:
    """The most bytes that the file of that name takes, be it ours or 8BP's."""
    sizes_and_list = 3 + len(CHARACTERS) + 1
    return sizes_and_list + sum(letter.size for letter in _letters(min(mode, 1)))


def source(mode: int) -> str:
    """The alphabet as assembly."""
    letters = _letters(mode)
    height, width = letters[0].shape
    head = _HEAD.format(mode=mode, pen=PEN, width=width, height=height, characters=CHARACTERS)
    return head + "".join(
        f"db {','.join(f'&{byte:02X}' for byte in letter.flat)} ; {character.strip() or 'space'}\n"
        for character, letter in zip(CHARACTERS, letters, strict=True)
    )


def _letters(mode: int) -> list[np.ndarray]:
    if mode == 0:
        dots = [
            np.array([[dot == "#" for dot in f"{row}."] for row in rows], np.uint8)
            for band in _SMALL.strip().split("\n\n")
            for rows in zip(*(line.split() for line in band.splitlines()), strict=True)
        ]
    else:
        dots = [np.unpackbits(GLYPHS[ord(character), :, None], axis=1) for character in CHARACTERS]
    return [pack_pixels(PEN * letter, mode) for letter in dots]
