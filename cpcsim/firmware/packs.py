"""What the firmware's routines work on: its packs (screen, text and so on), memory and timer."""

from cpcsim.disc import Disc
from cpcsim.disc.drive import Drive
from cpcsim.firmware import addresses as at
from cpcsim.firmware import chains, entries
from cpcsim.firmware.graphics import Graphics
from cpcsim.firmware.keyboard import Keyboard
from cpcsim.firmware.registers import Registers
from cpcsim.firmware.screen import Screen
from cpcsim.firmware.sound import Sound
from cpcsim.firmware.text import Text
from cpcsim.hardware import FRAME_CYCLES, LINE_CYCLES, SCREEN
from cpcsim.work_clock import WorkClock

INTERRUPT_CYCLES = FRAME_CYCLES // 6
FIRST_TICK = 35 * LINE_CYCLES  # in a standard frame, so that a tick follows the sync's start
INTERRUPT_CODE = b"\xc3\x41\xb9\xc9"  # at &38, as on a 6128
NO_PAUSE = 1 << 62

_TICKS_AT_START = 900
_TIMER = range(at.TIME, at.TIME + 4)
_RST_0 = 0xC7
_DISC_WORKSPACE_POINTER, _DISC_WORKSPACE = 0xBE7D, 0xA700  # loaders read the drive's number there


def interrupts_by(cycle: int) -> int:
    return (cycle - FIRST_TICK) // INTERRUPT_CYCLES


class Packs:
    """A CPC 6128 just after it has been switched on, in the mode that the machine is in."""

    def __init__(self, clock: WorkClock) -> None:
        self.clock = clock
        self.screen = Screen(clock)
        self.graphics = Graphics(clock, self.screen)
        self.sound = Sound(clock)
        self.text = Text(clock, self.screen, self.graphics, self.sound)
        self.keyboard = Keyboard(clock.machine.keys)
        self.drive = Drive(Disc.blank())
        self.commands = chains.Commands(self)
        #: Whether angles are in degrees, for BASIC and for the floating-point calls.
        self.degrees = False
        #: The event block that SOUND ARM EVENT has given each channel.
        self.sound_events: dict[int, int] = {}
        #: The cycle at which machine code must pause. Set it before running any. It is brought
        #: forward if a picture finishes sooner.
        self.limit = 0
        #: A cycle before `limit` at which to stop and later go on as if nothing had happened, and
        #: whether that is what stopped the work.
        self.pause_at, self.paused = NO_PAUSE, False
        self._ram = clock.machine.memory.data
        self._tick_zero = self._interrupts() - _TICKS_AT_START
        self._timer_in_ram = False
        self.poke(at.USER_RESTART, _RST_0)
        self.write(at.INTERRUPT_JUMP, INTERRUPT_CODE)
        self.write_word(_DISC_WORKSPACE_POINTER, _DISC_WORKSPACE)
        self.restore_entries(entries.START, entries.END)

    def hand_over_timer(self) -> None:
        """From now on, the Z80's interrupt counts the time in RAM."""
        ticks = (interrupts_by(self.clock.machine.cycle) - self._tick_zero) & 0xFFFFFFFF
        self._timer_in_ram = True
        self.write(at.TIME, ticks.to_bytes(len(_TIMER), "little"))

    @property
    def ticks(self) -> int:
        """The 300 Hz timer."""
        if not self._timer_in_ram:
            return (self._interrupts() - self._tick_zero) & 0xFFFFFFFF
        counted = int.from_bytes(self._ram[_TIMER.start : _TIMER.stop], "little")
        to_come = max(self._interrupts() - interrupts_by(self.clock.machine.cycle), 0)
        return (counted + to_come) & 0xFFFFFFFF

    def restore_entries(self, first: int, end: int) -> None:
        """Undo any patches to a part of the jump block."""
        self._ram[first:end] = entries.IMAGE[first - entries.START : end - entries.START]

    def arguments(self, r: Registers) -> list[int]:
        """The words that a command was given, in the order that BASIC lists them."""
        return [self.read_word(r.ix + 2 * place) for place in reversed(range(r.a))]

    def read(self, address: int, count: int) -> bytes:
        """Bytes of RAM, through the banks. Addresses wrap at 64 KB."""
        return bytes(self.peek(address + offset) for offset in range(count))

    def write(self, address: int, data: bytes) -> None:
        for offset, value in enumerate(data):
            self.poke(address + offset, value)

    def read_word(self, address: int) -> int:
        return self.peek(address) | self.peek(address + 1) << 8

    def write_word(self, address: int, word: int) -> None:
        self.write(address, word.to_bytes(2, "little"))

    def peek(self, address: int) -> int:
        address = self._banked(address & 0xFFFF)
        if self._is_screen(address):
            return int(self.clock.read(address))
        if address in _TIMER:
            return self.ticks >> 8 * _TIMER.index(address) & 0xFF
        return self._ram[address]

    def poke(self, address: int, value: int) -> None:
        address = self._banked(address & 0xFFFF)
        if self._is_screen(address):
            self.clock.store(address, value)
        elif address in _TIMER and not self._timer_in_ram:
            self._tick_zero += (self.peek(address) - value) << 8 * _TIMER.index(address)
        else:
            self._ram[address] = value

    def _banked(self, address: int) -> int:
        machine = self.clock.machine
        return machine.ram_offset(address) if machine.ram_configuration else address

    def _is_screen(self, address: int) -> bool:
        """Whether writes to an address may be waiting in the queue."""
        return address & ~0x3FFF in (SCREEN, self.screen.base)

    def _interrupts(self) -> int:
        return interrupts_by(self.clock.time)
