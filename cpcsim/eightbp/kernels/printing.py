"""Turning sprites and letters into strokes. A `rule` here is the part that they all share."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.memory import byte, image_of, is_among, picture, signed_word, sprite_at
from cpcsim.eightbp.kernels.perspective import project, zoomed
from cpcsim.eightbp.kernels.screen import clip_lines, draw, limits_of
from cpcsim.eightbp.kernels.segments import draw_segment
from cpcsim.eightbp.kernels.state import LETTER, WHOLE_SCREEN, State
from cpcsim.eightbp.kernels.strokes import OVERWRITE
from cpcsim.layout import OVERWRITES, PRINTED, SPRITE_BYTES, SPRITE_TABLE, SPRITES, STATUS, X, Y

_ENTRY_TIME = costs.PRINTSPALL / SPRITES  # the fixed cost is spread over the table's entries


@kernel
def print_sprite(s: State, ram: np.ndarray, strokes: np.ndarray, entry: int, rule: int) -> None:
    s.elapsed += costs.PRINT
    y, x = signed_word(ram, entry + Y), signed_word(ram, entry + X)
    image = image_of(s, ram, entry)
    if s.zooming and is_among(s.zooms, image):
        image = zoomed(s, ram, image, y)
    if s.fault:
        return
    image, own_rule = picture(s, ram, image)
    if own_rule:
        s.elapsed += costs.INDIRECT_IMAGE
    rule |= own_rule | (OVERWRITE if byte(ram, entry + STATUS) & OVERWRITES else 0)
    sprite, width, height = sprite_at(entry), byte(ram, image), byte(ram, image + 1)
    if s.sorting:
        s.heights[sprite] = height
    if is_among(s.segments, image):
        draw_segment(s, ram, strokes, entry, image, y, x, rule)
        return
    limits = limits_of(s)
    cut, lines = clip_lines(s, limits, y, height)
    if lines:
        y += cut
        if entry <= s.last_projected:
            y, x = project(s, y, x)
        source = image + 2 + cut * width
        draw(s, ram, strokes, limits, sprite, image, source, (x, y, width, lines), rule)


@inlined
def print_all(s: State, ram: np.ndarray, strokes: np.ndarray, rule: int) -> None:
    passed = 0
    for place in range(SPRITES):
        entry = s.order[place] if s.sorting else SPRITE_TABLE + SPRITE_BYTES * place
        if byte(ram, entry + STATUS) & PRINTED and not s.fault:
            s.elapsed += _ENTRY_TIME * (place + 1 - passed)
            passed = place + 1
            print_sprite(s, ram, strokes, entry, rule)
    s.elapsed += _ENTRY_TIME * (SPRITES - passed)


@inlined
def print_letter(
    s: State, ram: np.ndarray, strokes: np.ndarray, glyph: int, y: int, x: int, rule: int
) -> None:
    limits = WHOLE_SCREEN if s.text_ignores_limits else limits_of(s)
    width = s.letter_size[0]
    cut, lines = clip_lines(s, limits, y, s.letter_size[1])
    if lines:
        box = x, y + cut, width, lines
        draw(s, ram, strokes, limits, LETTER, glyph, glyph + cut * width, box, rule)
