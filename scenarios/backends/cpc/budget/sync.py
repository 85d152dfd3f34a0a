"""Whether a real monitor would hold the picture. The simulated one locks on to almost anything.

Monitors differ, and have a knob for it, so the tolerances are an estimate: about 5% either way.
"""

from cpcsim import Machine
from cpcsim.hardware import FRAME_CYCLES, LINE_CYCLES
from cpcsim.video import crtc
from scenarios.backends.budget import Budget, Finding

FRAME_LINES = FRAME_CYCLES // LINE_CYCLES
FRAME_TOLERANCE, LINE_TOLERANCE = 15, 3  # in lines, and in microseconds
SUBJECT = "CRTC"
_H_SYNC_WIDTH = 0x0F


class SyncMonitor:
    def __init__(self, budget: Budget, machine: Machine) -> None:
        self._budget, self._machine = budget, machine
        self._began = machine.cycle
        self._was_out_of_range = False

    def end_frame(self) -> None:
        registers, now = self._machine.crtc, self._machine.cycle
        lines, self._began = round((now - self._began) / LINE_CYCLES), now
        self._check_frame(lines, registers)
        self._check_line(registers)

    def _check_frame(self, lines: int, registers: tuple[int, ...]) -> None:
        """The time between syncs is measured, as a split screen rewrites the CRTC in mid-frame."""
        rows, row_lines = registers[crtc.V_TOTAL] + 1, registers[crtc.MAX_SCANLINE] + 1
        has_sync = registers[crtc.V_SYNC_POSITION] < rows + bool(registers[crtc.V_ADJUST])
        standard = has_sync and rows * row_lines + registers[crtc.V_ADJUST] == FRAME_LINES
        error = abs(lines - FRAME_LINES)
        was_out_of_range, self._was_out_of_range = self._was_out_of_range, error > FRAME_TOLERANCE
        if self._was_out_of_range and standard and not was_out_of_range:
            return  # moving the picture with R7 makes one odd frame
        if not self._budget.exceeds("frame-sync", error, FRAME_TOLERANCE):
            return
        what = f"a frame lasts {lines} lines, not {FRAME_LINES}"
        cause = f"{what if has_sync else 'there is no vertical sync'}, so a monitor would roll"
        fix = (
            f"Make (R4 + 1) x (R9 + 1) + R5 come to {FRAME_LINES}, with R7 at most R4 and R0 = 63."
        )
        self._budget.report(Finding("frame-sync", SUBJECT, error, FRAME_TOLERANCE, cause, fix))

    def _check_line(self, registers: tuple[int, ...]) -> None:
        length = registers[crtc.H_TOTAL] + 1
        has_width = registers[crtc.SYNC_WIDTHS] & _H_SYNC_WIDTH
        has_sync = registers[crtc.H_SYNC_POSITION] < length and has_width
        error = abs(length - LINE_CYCLES) if has_sync else LINE_CYCLES
        if not self._budget.exceeds("line-sync", error, LINE_TOLERANCE):
            return
        what = f"a line lasts {length} µs, not {LINE_CYCLES}"
        what = what if has_sync else "there is no horizontal sync"
        cause = f"{what}, so a monitor would tear the picture"
        fix = "Keep R0 = 63, R2 at most R0, and a sync width in R3."
        self._budget.report(Finding("line-sync", SUBJECT, error, LINE_TOLERANCE, cause, fix))
