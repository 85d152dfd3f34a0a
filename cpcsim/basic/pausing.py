"""Stops a program in mid-frame, to be looked at, without changing what the frame will be.

BASIC runs ahead of the machine, and what it does can depend on how far behind the machine is. So
at a pause the machine is brought up to BASIC only for show, and is put back before BASIC goes on.
"""

import numpy as np

from cpcsim.basic.interpreter import Interpreter


class Pauser:
    """`alone` means that nothing else writes to the machine. Otherwise it cannot be put back."""

    def __init__(self, basic: Interpreter, *, alone: bool) -> None:
        self._basic, self._machine, self._alone = basic, basic.clock.machine, alone
        self._checkpoint: list[np.ndarray] | None = None

    def run(self, until: int, frame_end: int) -> None:
        """Run to a cycle of this frame. If `firmware.paused` is then set, the machine is there."""
        basic, machine, frames = self._basic, self._machine, self._machine.frames
        self._roll_back()
        if until >= frame_end:
            basic.run(frame_end)
            return
        basic.run(frame_end, pause_at=until)
        if basic.firmware.paused and machine.cycle < until:
            self._show(until)
        if basic.firmware.paused and machine.frames != frames:  # the frame was as good as over
            self._roll_back()
            basic.run(frame_end)

    def _show(self, until: int) -> None:
        if not self._alone:
            self._bring_machine_to(until)
            return
        machine = self._machine
        self._checkpoint = machine.checkpoint()
        profile, machine.profile = machine.profile, None
        with machine.psg_log.muted():
            self._bring_machine_to(until)
        machine.profile = profile

    def _bring_machine_to(self, until: int) -> None:
        """The Z80 takes its interrupts on the way, but stops at a routine that Python serves."""
        if cpu := self._basic.firmware.cpu:
            observer, cpu.screen_observer = cpu.screen_observer, None
            cpu.run(until)
            cpu.screen_observer = observer
        self._machine.step(max(until - self._machine.cycle, 0))

    def _roll_back(self) -> None:
        if self._checkpoint is not None:
            self._machine.roll_back(self._checkpoint)
            self._checkpoint = None
