"""The Z80 as Python sees it: registers, traps and `run`."""

import enum
import functools
from collections.abc import Callable

import numpy as np

from beamcore.jit import machine_code
from cpcsim import z80_state
from cpcsim.cpu import core, cycles
from cpcsim.hardware import RAM_BYTES
from cpcsim.machine import LOGGED_RUN, LONGEST_RUN, Machine
from cpcsim.memory import LOWER_ROM, MEMORY_BYTES, PAGE_BYTES, UPPER_ROM
from cpcsim.z80_state import ALTERNATE, IXH, IXL, IYH, IYL, A, B, C, D, E, F, H, L, word_index

_NO_PROFILE = np.zeros(0, np.int64)
_REGISTERS, _SP, _UNTIL = map(word_index, ("registers", "sp", "until"))
_LOG, _LOG_ROWS, _LOG_COUNT = map(word_index, ("log", "log_rows", "log_count"))


class Stop(enum.Enum):
    """Why a run ended."""

    TIME = cycles.TIME_UP
    TRAP = cycles.TRAPPED  # `pc` is a trapped address, and has not run yet
    DISC = cycles.DISC_TOUCHED  # the instruction at `last_pc` used the disc controller
    FRAME = cycles.FRAME_FINISHED


_STOPS = {stop.value: stop for stop in Stop}  # ten times as quick as Stop(value)


class _Field:
    """One word of the state. What is assigned is cut to the register's width."""

    def __init__(self, where: str | int, mask: int = 0xFF) -> None:
        self._index = word_index(where) if isinstance(where, str) else _REGISTERS + where
        self._mask = mask

    def __get__(self, cpu: "Z80", _: object = None) -> int:
        return cpu.words[self._index] & self._mask

    def __set__(self, cpu: "Z80", value: int) -> None:
        cpu.words[self._index] = int(value) & self._mask


class _Pair:
    def __init__(self, high: int, low: int) -> None:
        self._high, self._low = _REGISTERS + high, _REGISTERS + low

    def __get__(self, cpu: "Z80", _: object = None) -> int:
        return cpu.words[self._high] << 8 | cpu.words[self._low]

    def __set__(self, cpu: "Z80", value: int) -> None:
        words, value = cpu.words, int(value)
        words[self._high], words[self._low] = value >> 8 & 0xFF, value & 0xFF


@functools.cache
def _kernel() -> Callable[..., int]:
    traps = np.zeros(0, np.uint8)
    return machine_code(core.run, z80_state.power_on(), traps, _NO_PROFILE, False, False)


class Z80:
    """A machine's processor. Its registers are part of the machine, and of its snapshots."""

    a, f, b, c = _Field(A), _Field(F), _Field(B), _Field(C)
    d, e, h, l = _Field(D), _Field(E), _Field(H), _Field(L)  # noqa: E741
    af, bc, de, hl = _Pair(A, F), _Pair(B, C), _Pair(D, E), _Pair(H, L)
    af2, bc2 = _Pair(ALTERNATE + A, ALTERNATE + F), _Pair(ALTERNATE + B, ALTERNATE + C)
    de2, hl2 = _Pair(ALTERNATE + D, ALTERNATE + E), _Pair(ALTERNATE + H, ALTERNATE + L)
    ix, iy = _Pair(IXH, IXL), _Pair(IYH, IYL)
    sp, pc, memptr = _Field("sp", 0xFFFF), _Field("pc", 0xFFFF), _Field("memptr", 0xFFFF)
    i, q, im = _Field("i"), _Field("q"), _Field("im", 3)
    iff1, iff2, halted = _Field("iff1", 1), _Field("iff2", 1), _Field("halted", 1)
    #: The address of the last instruction that ran.
    last_pc = _Field("last_pc", 0xFFFF)
    #: The microseconds spent in HALT so far.
    halted_cycles = _Field("halted_cycles", -1)
    #: What the disc controller's ports read. While the status is 0, reading it ends a run too.
    disc_status, disc_data = _Field("disc_status"), _Field("disc_data")
    #: After Stop.DISC, the byte that was written, or -1 after a read.
    disc_written = _Field("disc_written", -1)
    _r_low, _r_high = _Field("refreshes", 0x7F), _Field("r_bit_7", 0x80)

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        #: The state as int64 words.
        self.words = machine.z80_state.view(np.int64).data
        self.lower_rom, self.upper_rom = machine.lower_rom, machine.upper_rom
        self._memory = machine.memory.data
        self._traps = np.zeros(MEMORY_BYTES, np.uint8)
        #: A run stops before an instruction whose first byte is marked here: in the base RAM...
        self.traps = self._traps[:RAM_BYTES]
        #: ...or in a ROM.
        self.lower_rom_traps = self._traps[LOWER_ROM:UPPER_ROM]
        self.upper_rom_traps = self._traps[UPPER_ROM:]
        #: Called, as `WorkClock.observer` is, with the changes made to the displayed 16 KB.
        self.screen_observer: Callable[[np.ndarray, int], object] | None = None
        self._log = np.empty((LOGGED_RUN, 4), np.int64)
        self._log_address = self._log.ctypes.data

    def attributes_to_copy(self) -> dict[str, object]:
        """For `beamcore.copying`. The log holds nothing between runs."""
        return vars(self) | {"_log": None}

    def relink(self) -> None:
        self._log = np.empty((LOGGED_RUN, 4), np.int64)
        self.words[_LOG] = self._log_address = self._log.ctypes.data

    @property
    def r(self) -> int:
        return self._r_high | self._r_low

    @r.setter
    def r(self, value: int) -> None:
        self._r_high = self._r_low = value

    @property
    def interrupt_pending(self) -> bool:
        """Whether the Gate Array is asking for an interrupt."""
        return self.machine.interrupt_pending

    @interrupt_pending.setter
    def interrupt_pending(self, pending: bool) -> None:
        self.machine.interrupt_pending = pending

    def in_rom(self, address: int) -> bool:
        """Whether reading an address now gives a ROM's byte."""
        if address < PAGE_BYTES:
            return self.machine.lower_rom_enabled
        return address >= 3 * PAGE_BYTES and self.machine.upper_rom_enabled

    def push(self, word: int) -> None:
        self.words[_SP] = low = (self.words[_SP] - 2) & 0xFFFF
        high, machine = (low + 1) & 0xFFFF, self.machine
        if machine.ram_configuration:
            low, high = machine.ram_offset(low), machine.ram_offset(high)
        self._memory[low], self._memory[high] = word & 0xFF, word >> 8 & 0xFF

    def pop(self) -> int:
        word = self.machine.peek(self.sp) | self.machine.peek((self.sp + 1) & 0xFFFF) << 8
        self.sp += 2
        return word

    def ret(self) -> None:
        """Return from a routine, in no time."""
        self.pc = self.pop()

    def run(self, until: int, *, skip_trap: bool = False, to_frame: bool = False) -> Stop:
        """Run the processor and the video to the end of the instruction that reaches cycle `until`.

        `skip_trap` runs the first instruction even if it is trapped. `to_frame` also ends the run
        when a picture finishes. Splitting a run never changes the result.
        """
        machine = self.machine
        if (profile := machine.profile) is None:
            profile = _NO_PROFILE
        elif len(profile) not in (0, MEMORY_BYTES) or profile.dtype != np.int64:
            raise ValueError("a profile is an int64 for each byte of the machine's memory")
        words, observer = self.words, self.screen_observer
        words[_LOG], words[_LOG_ROWS] = self._log_address, LOGGED_RUN if observer else 0
        longest = LOGGED_RUN if observer or machine.psg_log.readers else LONGEST_RUN
        while True:
            furthest = machine.cycle + longest
            words[_UNTIL] = until if 0 <= until <= furthest else max(min(until, furthest), 0)
            words[_LOG_COUNT] = 0
            state = machine.connect_z80()
            try:
                stop = _kernel()(state, self._traps, profile, skip_trap, to_frame)
            finally:
                now = machine.follow_z80()
            if observer and words[_LOG_COUNT]:
                observer(self._log[: words[_LOG_COUNT]], 0)
            if machine.trace_reader:
                machine.trace_reader()
            if stop != cycles.TIME_UP or now >= until:
                return _STOPS[stop]
            skip_trap = False

    def step(self) -> Stop:
        """Run one instruction, trapped or not, or take one interrupt."""
        return self.run(self.machine.cycle + 1, skip_trap=True)
