"""The firmware as a whole: its timer, the routines that programs CALL, and its RAM variables."""

from collections.abc import Callable

from cpcsim import bus
from cpcsim.disc import Disc
from cpcsim.disc.drive import Drive
from cpcsim.firmware.graphics import FORCE, Graphics
from cpcsim.firmware.keyboard import Keyboard
from cpcsim.firmware.screen import SYNC_CYCLES, Screen
from cpcsim.firmware.sound import Sound
from cpcsim.firmware.text import Text
from cpcsim.hardware import FRAME_CYCLES, LINE_CYCLES, RAM_BYTES, SCREEN
from cpcsim.work_clock import FIRMWARE_SLOWDOWN, WorkClock

INTERRUPT_CYCLES = FRAME_CYCLES // 6
#: The routines that wait for a key. Their caller has to let frames pass.
KEY_WAITS = (0xBB06, 0xBB18)  # KM WAIT CHAR, KM WAIT KEY
MUSIC_TIME = 1850  # microseconds for one call of 8BP's music player

_FIRST_TICK = 35 * LINE_CYCLES  # in a standard frame, so that a tick follows the sync's start
_TICKS_AT_START = 900
_TIMER = range(0xB8B4, 0xB8B8)  # where the firmware keeps its 300 Hz count
_INTERRUPT_JUMP, _CPC6128_JUMP_CODE = 0x38, b"\xc3\x41\xb9"
_SYNC_PORT_MASK, _SYNC_PORT = 0x0B00, 0x0100  # the PPI's port B, usually written &F500


class Firmware:
    """A CPC 6128 just after it has been switched on, in the mode that the machine is in."""

    def __init__(self, clock: WorkClock) -> None:
        self.clock = clock
        self.screen = Screen(clock)
        self.graphics = Graphics(clock, self.screen)
        self.text = Text(clock, self.screen, self.graphics)
        self.keyboard = Keyboard(clock.machine.keys)
        self.sound = Sound(clock)
        self.drive = Drive(Disc.blank())
        #: What each address does when it is called. BASIC leaves its count of arguments in the
        #: Z80's A register, so that count is what the routine is given.
        self.routines = self._routines()
        self._ram = clock.machine.memory.data
        self._tick_zero = self._interrupts() - _TICKS_AT_START
        clock.machine.load(_INTERRUPT_JUMP, _CPC6128_JUMP_CODE)
        self.play_music(0)

    @property
    def ticks(self) -> int:
        """The 300 Hz timer."""
        return (self._interrupts() - self._tick_zero) & 0xFFFFFFFF

    def flyback(self) -> None:
        """Do what each frame's first interrupt does."""
        self.screen.flyback()
        self.keyboard.flyback()

    def play_music(self, period: int) -> None:
        """Charge for a call of the music player every `period` interrupts. 0 stops the music."""
        share = MUSIC_TIME / (max(period, 1) * INTERRUPT_CYCLES) if period else 0
        self.clock.slowdown = 1 / (1 / FIRMWARE_SLOWDOWN - share)

    def peek(self, address: int) -> int:
        address = self._banked(address)
        if SCREEN <= address < RAM_BYTES:
            return int(self.clock.read(address))
        if address in _TIMER:
            return self.ticks >> 8 * _TIMER.index(address) & 0xFF
        return self._ram[address]

    def poke(self, address: int, value: int) -> None:
        address = self._banked(address)
        if SCREEN <= address < RAM_BYTES:
            self.clock.store(address, value)
        elif address in _TIMER:
            self._tick_zero += (self.peek(address) - value) << 8 * _TIMER.index(address)
        else:
            self._ram[address] = value

    def read_port(self, port: int) -> int:
        """The vertical sync, in bit 0 of &F500, is as it will be at the clock's time."""
        value = self.clock.machine.inp(port)
        if port & _SYNC_PORT_MASK == _SYNC_PORT:
            return value & ~1 | (self.screen.since_flyback() < SYNC_CYCLES)
        return value

    def write_port(self, port: int, value: int) -> None:
        """What cannot show takes effect at once, so that the next PEEK or INP sees it."""
        if bus.reaches_video(port, value):
            self.clock.out(port, value)
        else:
            self.clock.machine.out(port, value)

    def _banked(self, address: int) -> int:
        machine = self.clock.machine
        return machine.ram_offset(address) if machine.ram_configuration else address

    def _interrupts(self) -> int:
        return (self.clock.time - _FIRST_TICK) // INTERRUPT_CYCLES

    def _reset_screen(self) -> None:
        self.screen.reset_inks()
        self.graphics.ink_mode = FORCE

    def _initialise_screen(self) -> None:
        self._reset_screen()
        self.text.set_mode(1)

    def _routines(self) -> dict[int, Callable[[int], object]]:
        text, graphics = self.text, self.graphics
        cursor_and_break_keys = (0xBB48, 0xBB51, 0xBB7B, 0xBB7E, 0xBB81, 0xBB84)
        return dict.fromkeys(cursor_and_break_keys, lambda _: None) | {
            0xBB00: lambda _: self.keyboard.reset(),  # KM INITIALISE
            0xBB03: lambda _: self.keyboard.flush(),  # KM RESET
            0xBB4E: lambda _: text.reset(),  # TXT INITIALISE
            0xBB5A: lambda code: text.write(0, chr(code)),  # TXT OUTPUT
            0xBB6C: lambda _: text.clear(0),  # TXT CLEAR WINDOW
            0xBB8A: lambda _: text.toggle_cursor(0),  # TXT PLACE CURSOR
            0xBB8D: lambda _: text.toggle_cursor(0),  # TXT REMOVE CURSOR
            0xBB90: lambda pen: setattr(text.windows[0], "pen", pen),  # TXT SET PEN
            0xBB96: lambda pen: setattr(text.windows[0], "paper", pen),  # TXT SET PAPER
            0xBB9C: lambda _: text.windows[0].invert(),  # TXT INVERSE
            0xBBBA: lambda _: graphics.reset(),  # GRA INITIALISE
            0xBBDB: lambda _: graphics.clear(),  # GRA CLEAR WINDOW
            0xBBDE: lambda pen: setattr(graphics, "pen", pen),  # GRA SET PEN
            0xBBE4: lambda pen: setattr(graphics, "paper", pen),  # GRA SET PAPER
            0xBBFF: lambda _: self._initialise_screen(),  # SCR INITIALISE
            0xBC02: lambda _: self._reset_screen(),  # SCR RESET
            0xBC0E: text.set_mode,  # SCR SET MODE
            0xBC14: lambda _: self.screen.clear(),  # SCR CLEAR
            0xBCA7: lambda _: self.sound.reset(),  # SOUND RESET
            0xBD19: lambda _: self.screen.wait_for_flyback(),  # MC WAIT FLYBACK
        }
