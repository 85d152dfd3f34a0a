"""The sprite unit's clock and its OAM fetcher.

The sprites of a line are drawn from cycle 40 of the line before, in slots of two cycles. The
fetcher takes a step in each slot, and waits while the drawer is busy; a crowded line is cut off
when the slots run out. The rules are NanoBoyAdvance's. An entry in prohibited mode 3 is skipped.
"""

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import trailing_zeros, unlikely
from beamcore.jit.simd import lane_bits, load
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
    as_int64,
)

START_CYCLE = 40  # DISPCNT is sampled then too
ENDLESS_SLOTS = 1 << 15  # more than any line can need
PROHIBITED = reg.ATTR0_BLEND | reg.ATTR0_WINDOW
SCAN_LANES = 64  # entries per vector

# The fetcher's steps. The four after FETCH_ATTR2 read PA, PB, PC and PD.
FETCH_ATTR01, FETCH_ATTR2, FETCH_PD = 0, 1, 5


@inlined
def index_entry(s: State, entry: int) -> None:
    """Record the lines on which an OAM entry shows, so that the fetcher can skip in bulk."""
    attr0 = as_int64(s.oam[4 * entry])
    left, top, width, height = box(attr0, as_int64(s.oam[4 * entry + 1]))
    off = attr0 & DOUBLED == reg.ATTR0_HIDE or attr0 & PROHIBITED == PROHIBITED
    s.decoded[entry].valid = False
    s.first_line[entry] = max(top, 0)
    s.line_count[entry] = 0 if off or left + width <= 0 else height + min(top, 0)


@inlined
def _on_line(s: State, entry: int, line: int) -> int:
    """A bit for each of SCAN_LANES entries from `entry` on that shows on a line."""
    rows = line - load(s.first_line, entry, SCAN_LANES)
    return lane_bits(rows < load(s.line_count, entry, SCAN_LANES))


@inlined
def _next_on_line(s: State, entry: int, line: int) -> int:
    while entry < SPRITES:
        here = _on_line(s, entry, line)
        if here:
            return entry + trailing_zeros(here)
        entry += SCAN_LANES
    return SPRITES


@inlined
def _wait_slots(slots: int) -> int:
    """How long the fetcher waits while a sprite takes `slots` to draw."""
    return max(0, slots - 2)


@inlined
def _submit_sprite(s: State) -> int:
    """Give the drawer the sprite that has been read. Returns the slots that it will take."""
    for n in range(len(s.fetched)):
        s.sprite[n] = s.fetched[n]
    sprite = s.decoded[SPRITES]
    decode(sprite, s.fetched[0], s.fetched[1], s.fetched[2])
    s.sprite_x, s.sprite_end, s.pending_wait = sprite.start, sprite.end, _wait_slots(sprite.slots)
    s.sprite_entry, s.sprite_delay = s.entry, sprite.affine
    s.entry += 1
    s.fetch_step = FETCH_ATTR01
    return sprite.slots


@kernel
def _draw_whole_sprites(s: State, line: int, slot: int, stop: int) -> int:
    """The fast path of `_run_slots`: draw all sprites that end by slot `stop`.

    Returns the next slot. The fetcher must be about to read an entry, and the drawer idle.
    """
    entry, wait = s.entry, s.pending_wait
    scanned, here = entry, _on_line(s, entry, line)
    while here or scanned + SCAN_LANES < SPRITES:
        if not here:
            scanned += SCAN_LANES
            here = _on_line(s, scanned, line)
            continue
        found = scanned + trailing_zeros(here)
        sprite = s.decoded[found & (SPRITES - 1)]
        if unlikely(not sprite.valid):
            at = 4 * found
            decode(sprite, as_int64(s.oam[at]), as_int64(s.oam[at + 1]), as_int64(s.oam[at + 2]))
        submitted = slot + wait + found - entry + 1 + (FETCH_PD if sprite.affine else FETCH_ATTR2)
        if submitted + sprite.slots > stop:
            break
        slot, entry, wait = submitted, found + 1, _wait_slots(sprite.slots)
        s.slots_needed = submitted + sprite.slots
        here &= here - 1
        draw_span(s, sprite, s.oam, 16 * (sprite.matrix & 31) + 3, 4, line)
    passed_all = not here and slot + wait + SPRITES - entry <= stop
    s.entry, s.pending_wait = SPRITES if passed_all else entry, wait
    return slot


@kernel
def _run_slots(s: State, line: int, slot: int, stop: int) -> None:
    """Run the fetcher and the drawer for `line` from `slot` to `stop`.

    The drawer always finishes before the next sprite is submitted, so it can run ahead of the
    fetcher. Slots past the line's last are run only for the meter, and draw nothing.
    """
    drawing = slot < s.slots
    if drawing and s.sprite_x < s.sprite_end:
        draw_sprite(s, line, stop - slot)
    while s.entry < SPRITES:
        waited = min(s.wait, stop - slot)
        s.wait -= waited
        slot += waited
        if slot >= stop:
            return
        entry, fetch_step = s.entry, s.fetch_step
        steps = 1 if s.pending_wait else stop - slot
        s.wait, s.pending_wait = s.pending_wait, 0
        if fetch_step == FETCH_ATTR01:
            skipped = min(_next_on_line(s, entry, line) - entry, steps)
            s.entry = entry = entry + skipped
            slot += skipped
            if skipped < steps and entry < SPRITES:
                s.fetched[0], s.fetched[1] = s.oam[4 * entry], s.oam[4 * entry + 1]
                s.fetch_step = FETCH_ATTR2
                slot += 1
            continue
        if fetch_step == FETCH_ATTR2:
            s.fetched[2] = s.oam[4 * entry + 2]
        else:
            matrix = (s.fetched[1] >> reg.ATTR1_MATRIX_SHIFT) & 31
            s.fetched[1 + fetch_step] = s.oam[16 * matrix + 4 * (fetch_step - FETCH_ATTR2 - 1) + 3]
        slot += 1
        if fetch_step < FETCH_PD and s.fetched[0] & reg.ATTR0_AFFINE:
            s.fetch_step = fetch_step + 1
            continue
        s.slots_needed = slot + _submit_sprite(s)
        if drawing and slot < stop:
            draw_sprite(s, line, stop - slot)


@kernel
def _measure(s: State, line: int) -> None:
    """At a line's last slot, record the slots that it needed and the first sprite cut off."""
    cut = NOWHERE
    if s.io[DISPCNT] & reg.OBJ_ON:
        waiting = _next_on_line(s, s.entry, line)
        if s.sprite_x < min(s.sprite_end, WIDTH):
            cut = s.sprite_entry
        elif waiting < SPRITES:
            cut = waiting
        _run_slots(s, line, s.slots, as_int64(ENDLESS_SLOTS))
    meter = s.meters[s.frames & 1]
    meter[SLOTS_NEEDED, line], meter[SLOTS_AVAILABLE, line] = s.slots_needed, s.slots
    meter[FIRST_CUT, line] = cut


@inlined
def _begin_line(s: State, line: int) -> None:
    count = s.obj_mosaic_y + 1
    s.obj_mosaic_y = 0 if line == 0 or count == s.obj_mosaic_height else count & 15
    s.slots = HBLANK_FREE_SLOTS if s.io[DISPCNT] & reg.HBLANK_FREE else SPRITE_SLOTS
    s.entry = s.wait = s.pending_wait = s.sprite_x = s.sprite_end = s.slots_needed = 0
    s.fetch_step = FETCH_ATTR01
    if s.sprite_flags[line & 1]:
        s.sprite_flags[line & 1] = 0
        fill(s.sprite_rows[line & 1], MARGIN, MARGIN + WIDTH, 0)


@inlined
def _run_cycles(s: State, line: int, start: int, stop: int) -> None:
    """Run the sprite unit for `line` through some cycles, counted from the line's first slot."""
    slot, end = (start + 1) >> 1, min((stop + 1) >> 1, s.slots)
    if slot >= end or not s.io[DISPCNT] & reg.OBJ_ON:
        return
    if s.fetch_step == FETCH_ATTR01 and s.wait == 0 and s.sprite_x >= s.sprite_end:
        if _next_on_line(s, s.entry, line) < SPRITES:
            slot = _draw_whole_sprites(s, line, slot, end)
        elif slot + SPRITES - s.entry + s.pending_wait <= end:
            s.entry = SPRITES
    if s.entry < SPRITES or s.sprite_x < s.sprite_end:
        _run_slots(s, line, slot, end)


@inlined
def run_sprites(s: State, cycle: int) -> None:
    """Run the sprite unit up to `cycle` of this line. DISPCNT is sampled at START_CYCLE."""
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
        s.dispcnt_latch[line & 3] = s.io[DISPCNT]
        if following < HEIGHT:
            _begin_line(s, following)
    if following < HEIGHT:
        _run_cycles(s, following, max(0, start - START_CYCLE), cycle - START_CYCLE)
