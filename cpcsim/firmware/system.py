"""The firmware as a whole: what BASIC and machine code call."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cpcsim import bus
from cpcsim.firmware import addresses as at
from cpcsim.firmware import calls, entries, jump_block
from cpcsim.firmware.packs import FIRST_TICK, INTERRUPT_CODE, INTERRUPT_CYCLES, Packs, interrupts_by
from cpcsim.firmware.registers import Registers
from cpcsim.firmware.screen import SYNC_CYCLES
from cpcsim.hardware import LINE_CYCLES
from cpcsim.waits import Waiting, wait_while
from cpcsim.work_clock import FIRMWARE_SLOWDOWN, WorkClock

if TYPE_CHECKING:  # a program with no machine code never imports the Z80
    from cpcsim.cpu import Z80
    from cpcsim.firmware.runner import Runner

MUSIC_TIME = 1850  # microseconds for one call of 8BP's music player

_TXT_OUTPUT, _TXT_OUT_ACTION = 0xBB5A, 0xBDD9
_OUTPUT = {entry: entries.entry_bytes(entry) for entry in (_TXT_OUTPUT, _TXT_OUT_ACTION)}
_FREE_SLOTS = 7  # of a sound channel's status
_SYNC_PORT_MASK, _SYNC_PORT = 0x0B00, 0x0100  # the PPI's port B, usually written &F500


class Firmware(Packs):
    """The packs, with the means to call them and to run machine code."""

    def __init__(self, clock: WorkClock) -> None:
        super().__init__(clock)
        self._runner: Runner | None = None
        #: Whether a binary has been started as a program, from which there is no way back.
        self.has_left_basic = False
        self._event_lists = self._ram[at.FLYBACK_LIST : at.TICKER_DIVIDER]
        self._interrupt_jump = self._ram[at.INTERRUPT_JUMP :][: len(INTERRUPT_CODE)]
        self.play_music(0)

    @property
    def cpu(self) -> "Z80 | None":
        """The Z80, once machine code has run."""
        return self._runner.cpu if self._runner else None

    @property
    def was_reset(self) -> bool:
        """Whether machine code has jumped to address 0, which ends the run."""
        return self._runner is not None and self._runner.was_reset

    @property
    def called(self) -> int | None:
        """The address of the call that the Z80 is inside, if any."""
        return self._runner.called if self._runner and self._runner.busy else None

    @property
    def runs_events(self) -> bool:
        """Whether a program's own machine code may run between BASIC's statements."""
        return self._runner is not None and not self._runner.busy and self._has_events()

    def flyback(self, *, ended: bool = False) -> None:
        """Do what each frame's first interrupt does. The Z80 sends the inks until BASIC ends."""
        self.keyboard.flyback()
        if self._runner is None or (ended and not self._runner.busy):
            self.screen.flyback()
        if self._runner is None:
            return
        for channel, block in list(self.sound_events.items()):
            if self.sound.status(channel) & _FREE_SLOTS:
                del self.sound_events[channel]
                calls.kernel.kick_later(self, block)

    def call(self, address: int, arguments: Sequence[int] = ()) -> Waiting:
        """Run machine code as BASIC's CALL does, yielding at each frame's end until it returns."""
        if not self.serves(address):
            return self._z80().call(address, arguments)
        return self._serve(address, arguments)

    def serves(self, address: int) -> bool:
        """Whether a call needs no Z80, being to an entry of an unpatched jump block."""
        return (
            address in jump_block.ROUTINES
            and entries.START <= address < entries.INDIRECTIONS
            and self._ram[entries.START : entries.END].tobytes() == entries.IMAGE
        )

    def output_is_patched(self) -> bool:
        """Whether a program has put code of its own in the way of printed characters."""
        return any(
            self._ram[entry : entry + entries.ENTRY_BYTES] != code
            for entry, code in _OUTPUT.items()
        )

    def output(self, stream: int, character: str) -> Waiting:
        """Print through the jump block, and so through any patch."""
        selected, self.text.stream = self.text.stream, stream
        yield from self._z80().call(_TXT_OUTPUT, (), a=ord(character))
        self.text.stream = selected

    def start(self, address: int) -> Waiting:
        """Enter a program as MC START PROGRAM does. It ends only by resetting the computer."""
        self.has_left_basic = True
        return self._z80().start(address)

    def keep_up(self) -> int:
        """Let the Z80 take the interrupts of the time that BASIC has used.

        Returns the cycle by which BASIC must call again: `limit`, or sooner if events may run.
        """
        runner = self._runner
        if runner is None or runner.busy:
            return self.limit
        if self.clock.time < self.limit and not self._has_events() and not runner.paused_wait:
            return self.limit
        runner.follow_basic()
        tick = FIRST_TICK + (interrupts_by(self.clock.time) + 1) * INTERRUPT_CYCLES
        return min(self.limit, tick + LINE_CYCLES)

    def has_time(self) -> bool:
        """Whether BASIC, or the Z80 that follows it, has yet to reach `limit`."""
        runner, clock = self._runner, self.clock
        follows = runner is not None and not runner.busy and not runner.was_reset
        return (clock.machine.cycle if follows else clock.time) < self.limit

    def play_music(self, period: int) -> None:
        """Charge for a call of the music player every `period` interrupts. 0 stops the music."""
        share = MUSIC_TIME / (max(period, 1) * INTERRUPT_CYCLES) if period else 0
        self.clock.slowdown = 1 / (1 / FIRMWARE_SLOWDOWN - share)

    def read_port(self, port: int) -> int:
        """The vertical sync, in bit 0 of &F500, is as it will be at the clock's time."""
        value = self.clock.machine.inp(port)
        if port & _SYNC_PORT_MASK == _SYNC_PORT:
            return value & ~1 | (self.screen.since_flyback() < SYNC_CYCLES)
        return value

    def write_port(self, port: int, value: int) -> None:
        """What cannot show takes effect at once, so that the next PEEK or INP sees it."""
        if self._runner and bus.sets_mode(port, value):
            self._runner.send_mode(value & 3)
        elif bus.reaches_video(port, value):
            self.clock.out(port, value)
        else:
            self.clock.machine.out(port, value, heard_at=self.clock.time)

    def _has_events(self) -> bool:
        return any(self._event_lists) or self._interrupt_jump != INTERRUPT_CODE

    def _serve(self, entry: int, arguments: Sequence[int]) -> Waiting:
        r = Registers(af=len(arguments) << 8, de=arguments[-1] & 0xFFFF if arguments else entry)
        return wait_while(lambda: jump_block.ROUTINES[entry].action(self, r) is jump_block.WAIT)

    def _z80(self) -> "Runner":
        if self._runner is None:
            from cpcsim.firmware.runner import Runner

            self._runner = Runner(self)
        return self._runner
