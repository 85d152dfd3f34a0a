"""The scheduler: runs the chips from one event or queued write to the next."""

import numpy as np

from beamcore.jit import entry, inlined, kernel
from cpcsim.audio import psg
from cpcsim.bus import KIND, TARGET, TIME, VALUE, write_port
from cpcsim.hardware import OUT, PSG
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
def _run_lines(s: State, ram: np.ndarray, canvas: np.ndarray, count: int) -> None:
    """Run standard lines, but no further than a vertical sync, so that a forecast stops there."""
    for _ in range(count):
        lines.run_to_flyback(s, ram, canvas)
        lines.run_from_flyback(s, canvas)
        if _next_line(s, canvas):
            return


@inlined
def _run_raster_line(
    s: State, ram: np.ndarray, canvas: np.ndarray, queue: np.ndarray, end: int
) -> bool:
    """Run a standard line whose only writes change colours in its flyback. False for any other."""
    if not lines.standard_lines(s, end - s.cycle):
        return False
    line_end, last = s.cycle + s.crtc[crtc.H_TOTAL] + 1, s.queue_head
    while last < s.queue_tail and queue[last, TIME] < line_end:
        colours = gate_array.is_palette_write(queue[last, TARGET], queue[last, VALUE])
        if not (colours and queue[last, KIND] == OUT and lines.in_flyback(s, queue[last, TIME])):
            return False
        last += 1
    lines.run_to_flyback(s, ram, canvas)
    for row in range(s.queue_head, last):
        gate_array.out(s, queue[row, TARGET], queue[row, VALUE])
    s.queue_head = last
    lines.run_from_flyback(s, canvas)
    _next_line(s, canvas)
    return True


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
        stop = end
        while s.queue_head < s.queue_tail:
            row = np.uint64(s.queue_head)
            if queue[row, TIME] > s.cycle:
                stop = min(end, queue[row, TIME])
                break
            if queue[row, KIND] == OUT:
                write_port(s, queue[row, TARGET], queue[row, VALUE])
            elif queue[row, KIND] == PSG:
                psg.write(s, queue[row, TARGET], queue[row, VALUE])
            elif drawing:
                ram[np.uint64(queue[row, TARGET])] = queue[row, VALUE]
            s.queue_head += 1
        if s.cycle >= end:
            return
        while s.cycle < stop:
            count = lines.standard_lines(s, stop - s.cycle)
            if count:
                _run_lines(s, ram, canvas, count)
            elif not _run_raster_line(s, ram, canvas, queue, end):
                _run_span(s, ram, canvas, stop - s.cycle)
            if not drawing and s.frames != frames:
                return
