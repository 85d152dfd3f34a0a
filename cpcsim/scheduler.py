"""The scheduler: runs the chips from one event or queued write to the next."""

import numpy as np

from beamcore.jit import entry, inlined, kernel
from cpcsim.audio import psg
from cpcsim.bus import KIND, TARGET, TIME, VALUE, write_port
from cpcsim.hardware import FRAME_CYCLES, OUT, PSG, RAM
from cpcsim.video import crtc, gate_array, lines, monitor
from cpcsim.video.state import MAX_BEAM_X, State


@kernel
def _run_span(s: State, ram: np.ndarray, canvas: np.ndarray, limit: int) -> None:
    """Run until something changes, for at least one cycle and at most `limit`."""
    sync_starts = crtc.compare(s)
    if monitor.follow_h_sync(s, sync_starts):
        limit = 1  # so that a forecast stops on the very cycle
    span = min(limit, crtc.span_to_event(s), MAX_BEAM_X - s.beam_x)
    if sync_starts:
        gate_array.start_h_sync(s)
    span = gate_array.span_to_event(s, span)
    if len(canvas):
        monitor.show(s, ram, canvas, span)
    s.cycle += span
    s.beam_x += span
    gate_array.advance(s, span)
    if s.h_sync_left == span:
        gate_array.end_h_sync(s)
    if crtc.advance(s, span):
        _next_line(s, canvas)


@inlined
def _next_line(s: State, canvas: np.ndarray) -> bool:
    """True if a vertical sync starts."""
    sync_starts = crtc.next_line(s)
    if sync_starts:
        gate_array.start_v_sync(s)
        monitor.follow_v_sync(s, canvas)
    return sync_starts


@inlined
def _count_lines(s: State, canvas: np.ndarray, count: int) -> None:
    """Pass standard lines in a forecast, which needs no addresses and no interrupts."""
    for _ in range(count):
        lines.pass_time(s)
        if _next_line(s, canvas):
            return


@inlined
def _run_lines(s: State, ram: np.ndarray, canvas: np.ndarray, count: int) -> None:
    """Run standard lines, but no further than a vertical sync, which moves the beam."""
    for _ in range(count):
        lines.run_to_flyback(s, ram, canvas)
        lines.run_from_flyback(s, canvas)
        if _next_line(s, canvas):
            return


@inlined
def _run_line_with_writes(
    s: State, ram: np.ndarray, canvas: np.ndarray, queue: np.ndarray, end: int
) -> bool:
    """Run a standard line whose writes cannot show part way along it. False for any other.

    Those are colours that change in its flyback, and bytes of RAM that it does not read.
    """
    if not (len(canvas) and lines.standard_lines(s, end - s.cycle)):
        return False
    line_end, read = s.cycle + s.crtc[crtc.H_TOTAL] + 1, lines.bytes_read(s)
    first = last = s.queue_head
    while last < s.queue_tail:
        time, target, value, kind = _write_at(queue, last)
        if time >= line_end:
            break
        if kind == RAM:
            if lines.is_among(read, target):
                return False
        elif not (
            kind == OUT and gate_array.is_palette_write(target, value) and lines.in_flyback(s, time)
        ):
            return False
        last += 1
    lines.run_to_flyback(s, ram, canvas)
    for row in range(first, last):
        _, target, value, kind = _write_at(queue, row)
        if kind == RAM:
            ram[np.uint64(target)] = value
        else:
            gate_array.out(s, target, value)
    s.queue_head = last
    lines.run_from_flyback(s, canvas)
    _next_line(s, canvas)
    return True


@inlined
def _write_at(queue: np.ndarray, index: int) -> tuple[int, int, int, int]:
    row = np.uint64(index)
    return queue[row, TIME], queue[row, TARGET], queue[row, VALUE], queue[row, KIND]


@inlined
def _land_writes(s: State, ram: np.ndarray, queue: np.ndarray, end: int) -> int:
    """Land the writes that are due. Returns the cycle of the next, or `end` if that is sooner."""
    while s.queue_head < s.queue_tail:
        time, target, value, kind = _write_at(queue, s.queue_head)
        if time > s.cycle:
            return min(end, time)
        if kind == OUT:
            write_port(s, target, value)
        elif kind == PSG:
            psg.write(s, target, value)
        else:
            ram[np.uint64(target)] = value
        s.queue_head += 1
    return end


@inlined
def _land_crtc_writes(s: State, queue: np.ndarray, end: int) -> int:
    """As `_land_writes`, for a forecast: no other write can move a picture's end."""
    horizon, head = s.cycle + FRAME_CYCLES, s.queue_head  # a long queue is not read to its end
    while head < s.queue_tail:
        time, target, value, kind = _write_at(queue, head)
        to_crtc = kind == OUT and not target & crtc.DESELECT
        if time > (s.cycle if to_crtc else horizon):
            end = min(end, time)
            break
        if to_crtc:
            crtc.out(s, target, value)
        head += 1
    s.queue_head = head
    return end


@entry
def run(
    state: np.ndarray, ram: np.ndarray, canvas: np.ndarray, queue: np.ndarray, end: int
) -> None:
    """Run to the cycle `end`, landing the writes stamped up to and including it.

    With an empty canvas this is a forecast: it leaves RAM alone, and stops at the cycle from which
    the next finished picture shows.
    """
    s = state[0]
    drawing, frames = len(canvas) > 0, s.frames
    while True:
        stop = _land_writes(s, ram, queue, end) if drawing else _land_crtc_writes(s, queue, end)
        if s.cycle >= end:
            return
        while s.cycle < stop:
            count = lines.standard_lines(s, stop - s.cycle)
            if count and drawing:
                _run_lines(s, ram, canvas, count)
            elif count:
                _count_lines(s, canvas, count)
            elif not _run_line_with_writes(s, ram, canvas, queue, end):
                _run_span(s, ram, canvas, stop - s.cycle)
            if not drawing and s.frames != frames:
                return
