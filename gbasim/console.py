"""The whole GBA's Python interface. Its kernels are entered in `console_scheduler`."""

import hashlib
from collections.abc import Callable
from functools import cache
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from beamcore.errors import InputError
from beamcore.jit import machine_code
from beamcore.jit.raw import entry_address
from gbasim import console_scheduler, scheduler
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, LINES
from gbasim.cpu import modes
from gbasim.machine import Machine
from gbasim.ppu import state as ppu
from gbasim.system import debug_log, events, keypad, ports, snapshot, steps
from gbasim.system import state as st
from gbasim.system.bios import image
from gbasim.system.cartridge import chips
from gbasim.system.cartridge.loading import Cartridge, load_rom, parse_rom
from gbasim.writes import ADDRESS, CYCLE, VALUE, WIDTH, as_table, check_write, checked_rows

if TYPE_CHECKING:
    from gbasim.audio.apu import Apu

_STEP_CHUNK = 60 * CYCLES_PER_FRAME  # a kernel cannot be interrupted, so long steps are split
_FIELDS: Any = st.STATE.fields
_STEP_END, _BUTTONS = (_FIELDS[name][1] // 8 for name in ("step_end", "buttons"))
_RAMS = {
    st.EWRAM_REGION: "ewram",
    st.IWRAM_REGION: "iwram",
    st.PALETTE_REGION: "palette",
    st.VRAM_REGION: "vram",
    st.OAM_REGION: "oam",
}


class Console(Machine):
    """A Game Boy Advance that runs a ROM, from its entry point at cycle 0.

    `rom` is a .gba, .mb or .elf file, or its bytes. `save` is the bytes of a .sav file.
    """

    def __init__(self, rom: Path | str | bytes | Cartridge, save: bytes | None = None) -> None:
        if not isinstance(rom, Cartridge):
            rom = parse_rom(rom) if isinstance(rom, bytes) else load_rom(rom)
        self.cartridge = rom
        self._rom = np.frombuffer(rom.rom + bytes(-len(rom.rom) % 4), np.uint8)
        self._console = st.power_on()
        #: The record of `gbasim.system.state` that the kernels work on, for inspectors.
        self.record = c = self._console[0]
        self._numbers = self._console.view(np.uint8).data.cast("q")
        self._scheduled = np.empty((0, 4), np.int64)  # rows of writes, timed from power-on
        self._events = np.empty(0, events.EVENT)
        self._apu: Apu | None = None
        self._saved_sound: dict[str, np.ndarray] = {}  # a snapshot's, until the console moves on
        c["rom_address"], c["rom_size"] = self._rom.ctypes.data, len(self._rom)
        c["ewram"][: len(rom.ewram)] = np.frombuffer(rom.ewram, np.uint8)
        image.install(c)
        chips.install(c, len(rom.rom), rom.save_kind, save)
        self._serve, c["ppu_kernel"] = _kernels()
        super().__init__()
        c["io"][: ppu.REGISTERS] = self._record["io"]
        self._serve(self._console, st.RESET, rom.entry, 0, 0)

    def _set_state(self, state: np.ndarray) -> None:
        super()._set_state(state)
        self._queue = np.empty((st.QUEUE_ROWS, 4), np.int64)
        self.record["video_changed"] = self.record["cycle"]
        self.record["ppu_address"] = state.ctypes.data
        self.record["queue_address"] = self._queue.ctypes.data

    def attributes_to_copy(self) -> dict[str, Any]:
        """For `beamcore.copying`: of the 4 MB queue, only the rows in use."""
        if self._apu:
            raise TypeError("cannot copy a console that keeps its sound")
        return vars(self) | {"_queue": self._video_writes().copy()}

    def relink(self) -> None:
        c, video_writes = self.record, self._queue
        self._queue = np.empty((st.QUEUE_ROWS, 4), np.int64)
        self._video_writes()[:] = video_writes
        c["ppu_address"], c["queue_address"] = self._state.ctypes.data, self._queue.ctypes.data
        c["rom_address"], c["events_address"] = self._rom.ctypes.data, self._events.ctypes.data
        c["code_size"] = c["code_host"] = 0  # the next fetch finds its window again

    def __reduce__(self) -> tuple[type, tuple[Any, ...], bytes]:
        return type(self), (self.cartridge,), self.snapshot()

    @property
    def cycle(self) -> int:
        """Cycles since power-on."""
        return self._numbers[_STEP_END]

    @property
    def line(self) -> int:
        """The line that the beam is on, 0 to 227."""
        return self.cycle // CYCLES_PER_LINE % LINES

    @property
    def buttons(self) -> int:
        """The buttons that are down, as bits in KEYINPUT's order: A is 1, and L is 0x200."""
        return self._numbers[_BUTTONS]

    @buttons.setter
    def buttons(self, buttons: int) -> None:
        if not 0 <= index(buttons) <= keypad.ALL_BUTTONS:
            raise InputError(f"{buttons:#x} is not a set of buttons", fix="Use bits 0 to 9.")
        self._numbers[_BUTTONS] = index(buttons)
        self.step(0)

    @property
    def registers(self) -> dict[str, int]:
        """The processor's r0 to r12, sp, lr and cpsr, and as pc its next instruction's address."""
        c = self.record
        values = c["r"].tolist()
        values[modes.PC] = values[modes.PC] - (2 if c["thumb"] else 4) & st.WORD
        names = [*(f"r{n}" for n in range(modes.SP)), "sp", "lr", "pc"]
        cpsr = self._serve(self._console, st.READ_CPSR, 0, 0, 0)
        return dict(zip(names, values, strict=True), cpsr=cpsr)

    @property
    def save(self) -> bytes:
        """The save memory, as a .sav file."""
        return chips.save_bytes(self.record)

    @property
    def save_changed(self) -> bool:
        """Whether the game has changed its save memory since this was last set to False."""
        return bool(self.record["save_changed"])

    @save_changed.setter
    def save_changed(self, changed: bool) -> None:
        self.record["save_changed"] = bool(changed)

    def take_log(self) -> list[debug_log.LogLine]:
        """The lines that the game has sent to mGBA's debug log since the last call."""
        return debug_log.take_lines(self.record)

    def start_trace(self) -> None:
        """Log branches, waits, DMA and hardware accesses from now on. It changes only the speed."""
        self._events = np.empty(events.MAX_EVENTS, events.EVENT)
        c = self.record
        c["tracing"], c["event_count"], c["events_address"] = 1, 0, self._events.ctypes.data

    def take_events(self) -> np.ndarray:
        """The rows of `gbasim.system.events` since the last call. Take them once a frame."""
        count, self.record["event_count"] = int(self.record["event_count"]), 0
        # As bytes: NumPy copies records field by field.
        return self._events[:count].view(np.uint8).copy().view(events.EVENT)

    def log_steps(self, run: Callable[[], object]) -> tuple[np.ndarray, np.ndarray]:
        """Call `run`, which steps up to a frame, and return its event log and its step log.

        A trace that was started before goes on, and has the same events.
        """
        c, rows = self.record, np.empty(steps.MAX_STEPS, steps.STEP)
        tracing, kept, count = int(c["tracing"]), self._events, int(c["event_count"])
        self.start_trace()
        c["stepping"], c["step_count"], c["steps_address"] = 1, 0, rows.ctypes.data
        try:
            run()
        finally:
            log = self.take_events()
            passed_on = log[: len(kept) - count]
            kept[count : count + len(passed_on)] = passed_on
            self._events, c["events_address"] = kept, kept.ctypes.data
            c["stepping"], c["tracing"], c["event_count"] = 0, tracing, count + len(passed_on)
        return log, rows[: c["step_count"]]

    def start_sound(self) -> None:
        """Mix the sound from now on, for `take_sound`. It changes only the speed."""
        if self._apu is None:
            self._apu = _new_apu(self.record, self._numbers, self._saved_sound)

    def take_sound(self) -> np.ndarray:
        """The 48 kHz samples since the last call, as int16 (n, 2): left and right."""
        if self._apu is None:
            raise InputError("no sound is being kept", fix="Call start_sound() before stepping.")
        return self._apu.take(self.cycle)

    def step(self, cycles: int) -> None:
        """Advance by any number of cycles. Splitting a step never changes the result."""
        cycles = index(cycles)
        if cycles < 0:
            raise InputError(f"cannot step {cycles:,} cycles", fix="To go back, use restore().")
        end = self.cycle + cycles
        if len(self._scheduled):
            count = int(np.searchsorted(self._scheduled[:, CYCLE], end, "right"))
            due, self._scheduled = self._scheduled[:count], self._scheduled[count:]
            for cycle, address, value, width in due.tolist():
                self._run_until(cycle)
                self.write(address, value, width)
        self._run_until(end)

    def _run_until(self, end: int) -> None:
        chunk = CYCLES_PER_FRAME if self._apu else _STEP_CHUNK  # the sound log holds a frame
        while end - self.cycle > chunk:
            self._advance(st.STEP, 0, chunk, 0)
        self._advance(st.STEP, 0, end - self.cycle, 0)

    def _advance(self, request: int, address: int, value: int, width: int) -> None:
        """Step or write, and let the sound follow."""
        self._serve(self._console, request, address, value, width)
        if self._apu:
            self._apu.keep_up(self.cycle)
        elif self._saved_sound and (value or request == st.WRITE):
            self._saved_sound = {}

    def write(self, address: int, value: int, width: int = 2) -> None:
        """Store the low `width` bytes of a value as the processor would, after its instruction."""
        address, value, width = index(address), index(value), index(width)
        check_write(address, value, width)
        self._advance(st.WRITE, address, value & ((1 << 8 * width) - 1), width)

    def read(self, address: int, width: int = 2) -> int:
        """What the processor would read now, without disturbing the game."""
        address, width = index(address), index(width)
        check_write(address, 0, width)
        return self._serve(self._console, st.READ, address, 0, width)

    def schedule(self, writes: ArrayLike) -> None:
        """Queue rows of cycles from now, address, value and width, each for `write`."""
        rows = checked_rows(as_table(writes, len(self._scheduled)))
        rows[:, CYCLE] += self.cycle
        rows = np.concatenate([self._scheduled, rows])
        self._scheduled = rows[np.argsort(rows[:, CYCLE], kind="stable")]
        self.step(0)

    def load(self, address: int, data: Any) -> None:
        """Copy bytes, or an array's bytes, into a work RAM or video memory. It takes no time."""
        data = bytes(data) if isinstance(data, list | tuple) else memoryview(data).tobytes()
        region, offset = divmod(index(address), 1 << st.REGION_SHIFT)
        if region not in _RAMS or offset + len(data) > len(self.record[_RAMS[region]]):
            raise self._outside(address, len(data))
        self.record[_RAMS[region]][offset : offset + len(data)] = np.frombuffer(data, np.uint8)
        if region >= st.PALETTE_REGION:
            super().load(address, data)
            self.record["video_changed"] = self.record["cycle"]
            for row in self._video_writes():  # these must not undo the load when they land
                if row[ADDRESS] >> st.REGION_SHIFT == region:
                    row[VALUE] = self.read(row[ADDRESS], row[WIDTH])

    def peek(self, address: int, size: int) -> bytes:
        """Bytes of any one memory, or of the registers; write-only ones are as last written."""
        region, offset = divmod(index(address), 1 << st.REGION_SHIFT)
        if region in _RAMS:
            memory = self.record[_RAMS[region]]
        elif region == st.IO_REGION:
            memory = self._io_registers(offset + size).view(np.uint8)
        elif st.ROM_REGION <= region < st.SAVE_REGION:
            memory, offset = self._rom, address % st.ROM_SIZE
        elif region == st.SAVE_REGION:
            memory = np.frombuffer(self.save, np.uint8)
        else:
            memory = self.record["bios"] if region == st.BIOS_REGION else None
        if memory is None or not 0 <= size <= len(memory) - offset:
            raise self._outside(address, size)
        return memory[offset : offset + size].tobytes()

    def _io_registers(self, size: int) -> np.ndarray:
        """The registers as written, but those that change by themselves as they read."""
        io = self.record["io"].astype("<u2")
        live = [reg.DISPSTAT, reg.VCOUNT]
        if size > reg.IO_SIZE:
            live += [reg.IO + 2 * register for register in ports.LIVE]
        for address in live:
            io[(address - reg.IO) // 2] = self.read(address)
        return io

    def _outside(self, address: int, size: int) -> InputError:
        memories = ", ".join(
            f"{name.upper()} is {len(self.record[name]):,} bytes at {region << 24:#010x}"
            for region, name in _RAMS.items()
        )
        return InputError(
            f"{size:,} bytes at {address:#010x} are not inside one memory",
            fix=f"Stay within one: {memories}. Registers are set with write().",
        )

    def _video_writes(self) -> np.ndarray:
        """The queued writes of an instruction that ran past the end of the step."""
        return self._queue[self._record["head"] : self._record["tail"]]

    def _rom_hash(self) -> str:
        return hashlib.sha256(self.cartridge.rom + self.cartridge.ewram).hexdigest()

    def snapshot(self) -> bytes:
        """The whole state at this cycle, with the save memory and queued writes, but no ROM."""
        video_writes, scheduled = self._video_writes().copy(), self._scheduled.copy()
        video_writes[:, CYCLE] -= self._record["cycle"]
        scheduled[:, CYCLE] -= self.cycle
        sound = self._apu.to_arrays(self.record) if self._apu else self._saved_sound
        contents = snapshot.Contents(self._state, video_writes, scheduled, sound)
        return snapshot.pack(self.record, self._rom_hash(), contents)

    def restore(self, data: bytes) -> None:
        """Return to a snapshot of the same ROM. A running meter goes on, from zero.

        Sound that is being kept goes on too, without the samples that were not yet taken.
        """
        console = self._console.copy()  # a damaged snapshot leaves the console as it was
        state, video_writes, scheduled, sound = snapshot.unpack(data, console[0], self._rom_hash())
        if self._apu:
            self._apu = _new_apu(console[0], self._numbers, sound)
        self._saved_sound = sound
        self._console[:] = console
        state["metering"] = self._record["metering"]
        self._set_state(state)
        video_writes[:, CYCLE] += self._record["cycle"]
        self._record["tail"] += len(video_writes)
        self._video_writes()[:] = video_writes
        scheduled[:, CYCLE] += self.cycle
        self._scheduled = scheduled
        self._serve(self._console, st.RESUME, 0, 0, 0)


def _new_apu(c: st.State, words: Any, saved: dict[str, np.ndarray]) -> "Apu":
    from gbasim.audio.apu import Apu  # a run that keeps no sound does not load it

    return Apu(c, words, saved)


@cache
def _kernels() -> tuple[Callable[..., int], int]:
    """The console's entry, and the address of the picture unit's."""
    queue = np.empty((1, 4), np.int64)
    draw = entry_address(scheduler.run, ppu.power_on(), queue, 0, 0, 0, 0)
    return machine_code(console_scheduler.serve, st.power_on(), 0, 0, 0, 0), draw
