"""The sprite unit's clock and its OAM reader.

The sprites of a line are drawn from cycle 40 of the line before, in slots of two cycles. The reader
takes a step in each slot, and rests while the drawer is busy; a crowded line is cut off when the
slots run out. The rules are NanoBoyAdvance's. An entry in the prohibited mode 3 is skipped.
"""

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import first_lane, load
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_LINE, HEIGHT, LINES, WIDTH
from gbasim.ppu.display import fill
from gbasim.ppu.sprite_drawer import DOUBLED, box, decode, draw_span, draw_sprite
from gbasim.ppu.state import (
    DISPCNT,
    FIRST_CUT,
    HBLANK_FREE_SLOTS,
    MARGIN,
    NOWHERE,
    SLOTS_AVAILABLE,
    SLOTS_NEEDED,
    SPRITE_SLOTS,
    SPRITES,
    State,
    widen,
)

START_CYCLE = 40  # DISPCNT is sampled then too
ENDLESS_SLOTS = 1 << 15  # more than any line can need
PROHIBITED = reg.ATTR0_BLEND | reg.ATTR0_WINDOW
SCAN = 64  # entries to a vector

# The reader's stages. Those after FLAGS read PA, PB, PC and PD.
PLACE, FLAGS, LAST_PARAMETER = 0, 1, 5


@inlined
def index_entry(s: State, entry: int) -> None:
    """Note the lines on which an OAM entry shows, so that the reader can skip in bulk."""
    attr0 = widen(s.oam[4 * entry])
    left, top, width, height = box(attr0, widen(s.oam[4 * entry + 1]))
    off = attr0 & DOUBLED == reg.ATTR0_HIDE or attr0 & PROHIBITED == PROHIBITED
    s.decoded[entry].fresh = False
    s.first_line[entry] = max(top, 0)
    s.line_count[entry] = 0 if off or left + width <= 0 else height + min(top, 0)


@inlined
def _next_on_line(s: State, entry: int, line: int) -> int:
    while entry < SPRITES:
        here = line - load(s.first_line, entry, SCAN) < load(s.line_count, entry, SCAN)
        skipped = first_lane(here)
        if skipped < SCAN:
            return entry + skipped
        entry += SCAN
    return SPRITES


@inlined
def _rest(slots: int) -> int:
    """How long the reader rests while a sprite takes `slots` to draw."""
    return max(0, slots - 2)


@inlined
def _hand_over(s: State) -> int:
    """Give the drawer the sprite that has been read. Returns the slots that it will take."""
    for n in range(len(s.read)):
        s.sprite[n] = s.read[n]
    sprite = s.decoded[SPRITES]
    decode(sprite, s.read[0], s.read[1], s.read[2])
    s.sprite_x, s.sprite_end, s.rest_owed = sprite.start, sprite.end, _rest(sprite.slots)
    s.sprite_entry, s.sprite_delay = s.entry, sprite.affine
    s.entry += 1
    s.stage = PLACE
    return sprite.slots


@kernel
def _draw_whole_sprites(s: State, line: int, slot: int, stop: int) -> int:
    """A short cut for `_work`: do all sprites that end by slot `stop`. Returns the next slot.

    The reader must be about to read an entry, and the drawer idle.
    """
    entry, rest = s.entry, s.rest_owed
    found = _next_on_line(s, entry, line)
    while found < SPRITES:
        sprite = s.decoded[found & (SPRITES - 1)]
        if not sprite.fresh:
            words = s.oam[4 * found :]
            decode(sprite, widen(words[0]), widen(words[1]), widen(words[2]))
        handed = slot + rest + found - entry + 1 + (LAST_PARAMETER if sprite.affine else FLAGS)
        if handed + sprite.slots > stop:
            break
        slot, entry, rest = handed, found + 1, _rest(sprite.slots)
        s.slots_needed = handed + sprite.slots
        found = _next_on_line(s, entry, line)
        matrix = s.oam[16 * (sprite.matrix & 31) + 3 :]
        draw_span(s, sprite, matrix, 4, line, widen(sprite.start), widen(sprite.end))
    passed_all = found == SPRITES and slot + rest + SPRITES - entry <= stop
    s.entry, s.rest_owed = SPRITES if passed_all else entry, rest
    return slot


@kernel
def _work(s: State, line: int, slot: int, stop: int) -> None:
    """Run the reader and the drawer for `line` from `slot` to `stop`.

    The drawer always finishes by the next handover, so it can run ahead of the reader. It draws
    nothing past the line's last slot, where only the meter goes.
    """
    drawing = slot < s.slots
    if drawing and s.sprite_x < s.sprite_end:
        draw_sprite(s, line, stop - slot)
    while s.entry < SPRITES:
        rested = min(s.rest, stop - slot)
        s.rest -= rested
        slot += rested
        if slot >= stop:
            return
        entry, stage = s.entry, s.stage
        steps = 1 if s.rest_owed else stop - slot
        s.rest, s.rest_owed = s.rest_owed, 0
        if stage == PLACE:
            skipped = min(_next_on_line(s, entry, line) - entry, steps)
            s.entry = entry = entry + skipped
            slot += skipped
            if skipped < steps and entry < SPRITES:
                s.read[0], s.read[1] = s.oam[4 * entry], s.oam[4 * entry + 1]
                s.stage = FLAGS
                slot += 1
            continue
        if stage == FLAGS:
            s.read[2] = s.oam[4 * entry + 2]
        else:
            matrix = (s.read[1] >> reg.ATTR1_MATRIX_SHIFT) & 31
            s.read[1 + stage] = s.oam[16 * matrix + 4 * (stage - FLAGS - 1) + 3]
        slot += 1
        if stage < LAST_PARAMETER and s.read[0] & reg.ATTR0_AFFINE:
            s.stage = stage + 1
            continue
        s.slots_needed = slot + _hand_over(s)
        if drawing and slot < stop:
            draw_sprite(s, line, stop - slot)


@kernel
def _measure(s: State, line: int) -> None:
    """Tell the meter what the line that has just run out of time lost, and would have needed."""
    cut = NOWHERE
    if s.io[DISPCNT] & reg.OBJ_ON:
        waiting = _next_on_line(s, s.entry, line)
        if s.sprite_x < min(s.sprite_end, WIDTH):
            cut = s.sprite_entry
        elif waiting < SPRITES:
            cut = waiting
        _work(s, line, s.slots, widen(ENDLESS_SLOTS))
    meter = s.meters[s.frames & 1]
    meter[SLOTS_NEEDED, line], meter[SLOTS_AVAILABLE, line] = s.slots_needed, s.slots
    meter[FIRST_CUT, line] = cut


@inlined
def _begin(s: State, line: int) -> None:
    count = s.obj_mosaic_y + 1
    s.obj_mosaic_y = 0 if line == 0 or count == s.obj_mosaic_height else count & 15
    s.slots = HBLANK_FREE_SLOTS if s.io[DISPCNT] & reg.HBLANK_FREE else SPRITE_SLOTS
    s.entry = s.rest = s.rest_owed = s.sprite_x = s.sprite_end = s.slots_needed = 0
    s.stage = PLACE
    if s.sprite_flags[line & 1]:
        s.sprite_flags[line & 1] = 0
        fill(s.sprite_rows[line & 1], MARGIN, MARGIN + WIDTH, 0)


@inlined
def _run_cycles(s: State, line: int, start: int, stop: int) -> None:
    """Work for `line` through some cycles, counted from its first slot."""
    slot, end = (start + 1) >> 1, min((stop + 1) >> 1, s.slots)
    if slot >= end or not s.io[DISPCNT] & reg.OBJ_ON:
        return
    if s.stage == PLACE and s.rest == 0 and s.sprite_x >= s.sprite_end:
        if _next_on_line(s, s.entry, line) < SPRITES:
            slot = _draw_whole_sprites(s, line, slot, end)
        elif slot + SPRITES - s.entry + s.rest_owed <= end:
            s.entry = SPRITES
    if s.entry < SPRITES or s.sprite_x < s.sprite_end:
        _work(s, line, slot, end)


@inlined
def run_sprites(s: State, cycle: int) -> None:
    """Do all that comes before `cycle` of this line, and the sample if that is cycle 40."""
    start, line = s.sprites_done, s.line
    if start >= cycle:
        return
    s.sprites_done = cycle
    following = line + 1 if line < LINES - 1 else 0
    if start < START_CYCLE:
        if line < HEIGHT and (s.entry < SPRITES or s.sprite_x < s.sprite_end):
            carried = CYCLES_PER_LINE - START_CYCLE
            _run_cycles(s, line, carried + start, carried + min(cycle, START_CYCLE))
        if cycle < START_CYCLE:
            return
        if s.metering and line < HEIGHT:
            _measure(s, line)
        s.samples[line & 3] = s.io[DISPCNT]
        if following < HEIGHT:
            _begin(s, following)
    if following < HEIGHT:
        _run_cycles(s, following, max(0, start - START_CYCLE), cycle - START_CYCLE)
