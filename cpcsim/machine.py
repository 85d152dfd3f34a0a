"""The Amstrad CPC 6128: memory, the chips, and a clock in microseconds. `cpu` runs its Z80."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from beamcore import snapshots
from beamcore.errors import InputError
from beamcore.jit import machine_code
from beamcore.jit.raw import entry_address
from beamcore.observers import WriteObserver
from beamcore.snapshots import checked_array
from cpcsim import bus, memory, scheduler, z80_state
from cpcsim.audio.log import WriteLog
from cpcsim.audio.output import Output
from cpcsim.hardware import BORDER, FRAME_CYCLES, FRAME_HEIGHT, FRAME_WIDTH, OUT, PSG, RAM_BYTES
from cpcsim.video import monitor
from cpcsim.video.state import MAX_CYCLE, SAVED, SAVED_WITH_Z80, power_on, word_index

MAX_QUEUED_WRITES = 1 << 22
_NAME = "CPC"
LONGEST_RUN = 1000 * FRAME_CYCLES  # Ctrl-C is handled only between kernel calls
LOGGED_RUN = 2 * FRAME_CYCLES  # no code writes as often as once a cycle, so as many rows suffice
_CACHE_LINE = 64
_NO_CANVAS = np.zeros(0, np.uint64)
_HEAD, _TAIL, _FRAME_DUE = map(word_index, ("queue_head", "queue_tail", "frame_due"))
_LINE, _FRAMES, _INTERRUPTS = map(word_index, ("line", "frames", "interrupts"))
_MODE, _V_SYNC = map(word_index, ("next_mode", "v_sync_left"))
_MODES_SHOWN, _X, _Y = map(word_index, ("modes_shown", "display_x", "display_y"))
_CYCLE, _REQUEST, _RAM_CONFIGURATION = map(
    word_index, ("cycle", "interrupt_request", "ram_configuration")
)
_LOWER_ROM, _UPPER_ROM, _ROM_NUMBER = map(
    word_index, ("lower_rom_enabled", "upper_rom_enabled", "upper_rom_number")
)
#: The kind that an observer is given for an OUT whose sound follows as a write of its own.
SILENT_OUT = -1
_BANK_STARTS = (memory.BANKS * memory.PAGE_BYTES).tolist()


class Machine:
    """A CPC at the first microsecond of a standard mode 1 screen, with the firmware's inks."""

    #: It does not see the Z80's writes, nor changes made straight to `ram`.
    observer: WriteObserver | None = None

    def __init__(self) -> None:
        #: The base RAM, the extra 64 KB and the two ROMs, in one array.
        self.memory = np.zeros(memory.MEMORY_BYTES, np.uint8)
        self.lower_rom = self.memory[memory.LOWER_ROM : memory.UPPER_ROM]
        self.upper_rom = self.memory[memory.UPPER_ROM :]
        #: The Z80's record. `cpu.Z80` names its registers.
        self.z80_state = z80_state.power_on()
        #: If set to int64s as long as `memory`, the Z80 adds each instruction's time at its place.
        self.profile: np.ndarray | None = None
        #: If set, it is called whenever the Z80 may have added rows to `cpu.trace`.
        self.trace_reader: Callable[[], None] | None = None
        self._ram = self.memory[:RAM_BYTES]
        self._extra_ram = self.memory[memory.EXTRA_RAM : memory.LOWER_ROM]
        self._bytes = self.memory.data
        self._state = power_on()
        self._words = self._state.view(np.int64).data
        #: The keyboard's ten rows. Key n is down when bit `n & 7` of row `n >> 3` is set.
        self.keys = self._state["keys"][0]
        #: Gives the writes to the sound chip to whatever reads them.
        self.psg_log = WriteLog(self._state)
        self._sound = Output(self._state, self.psg_log)
        self._connected_queue: np.ndarray | None = None
        self._forecast = power_on()
        self._forecast_words = self._forecast.view(np.int64).data
        self._pictures = _aligned_pictures()
        self._pictures[:] = self.pens[BORDER]
        self._canvas = self._pictures.reshape(-1).view(np.uint64)
        self._queue = np.zeros((1024, 4), np.int64)
        self._cycle = 0
        self._frame = self._pictures[1]
        self._frame_number = -1

    @property
    def ram(self) -> np.ndarray:
        """The base 65,536 bytes, to read or change. It is always the same array."""
        return self._ram

    @property
    def cycle(self) -> int:
        """Microseconds since power-on."""
        return self._cycle

    @property
    def line(self) -> int:
        """Lines since the CRTC's frame began: 0-311 on a standard screen, which shows 0-199."""
        return self._words[_LINE]

    @property
    def frame(self) -> np.ndarray:
        """The last finished picture as hardware colours, uint8 (272, 768). It never changes."""
        frames = self._words[_FRAMES]
        if frames != self._frame_number:
            self._frame = self._pictures[~frames & 1].copy()
            self._frame.setflags(write=False)
            self._frame_number = frames
        return self._frame

    @property
    def frames(self) -> int:
        """How many pictures have finished. A picture finishes as the vertical sync starts."""
        return self._words[_FRAMES]

    @property
    def cycles_to_frame(self) -> int:
        """The shortest step that finishes a picture, given the writes queued so far."""
        if self._words[_FRAME_DUE] <= self._cycle:
            forecast = self._forecast_words
            forecast[:] = self._words
            _scheduler()(self._forecast, self._ram, _NO_CANVAS, self._queue, 2 * MAX_CYCLE)
            self._words[_FRAME_DUE] = forecast[_CYCLE]
        return self._words[_FRAME_DUE] - self._cycle

    @property
    def frame_origin(self) -> tuple[int, int]:
        """(x, y) in `frame` of the display area's first pixel. Overscan can make it negative."""
        last = ~self._words[_FRAMES] & 1
        x, y = self._words[_X + last] - monitor.LEFT, self._words[_Y + last] - monitor.TOP
        return x * monitor.CHARACTER_PIXELS, y

    @property
    def frame_modes(self) -> tuple[int, ...]:
        """The modes in which any of `frame`'s display area was drawn."""
        shown = self._words[_MODES_SHOWN + (~self._words[_FRAMES] & 1)]
        return tuple(mode for mode in range(4) if shown >> mode & 1)

    @property
    def crtc(self) -> tuple[int, ...]:
        """The CRTC's registers R0-R15."""
        return tuple(self._state["crtc"][0].tolist())

    @property
    def pens(self) -> tuple[int, ...]:
        """The hardware colours of pens 0-15, then of the border."""
        return tuple(self._state["pens"][0].tolist())

    @property
    def mode(self) -> int:
        """The mode last asked for. The Gate Array adopts it in the next horizontal sync."""
        return self._words[_MODE]

    @property
    def vsync(self) -> bool:
        """Whether the vertical sync is on."""
        return self._words[_V_SYNC] > 0

    @property
    def interrupts(self) -> int:
        """How many interrupts the Gate Array has raised: 300 a second."""
        return self._words[_INTERRUPTS]

    @property
    def interrupt_pending(self) -> bool:
        """Whether an interrupt has been raised that the Z80 has not taken."""
        return self._words[_REQUEST] > 0

    @interrupt_pending.setter
    def interrupt_pending(self, pending: bool) -> None:
        self._words[_REQUEST] = int(bool(pending))

    @property
    def ram_configuration(self) -> int:
        """Which banks the Z80 sees, 0-7, as chosen by `OUT &7F00,&C0+n`."""
        return self._words[_RAM_CONFIGURATION]

    @property
    def lower_rom_enabled(self) -> bool:
        return self._words[_LOWER_ROM] > 0

    @property
    def upper_rom_enabled(self) -> bool:
        return self._words[_UPPER_ROM] > 0

    @property
    def upper_rom_number(self) -> int:
        return self._words[_ROM_NUMBER]

    @property
    def psg(self) -> tuple[int, ...]:
        """The sound chip's registers R0-R15."""
        return tuple(self._state["psg"][0].tolist())

    def write_psg(self, register: int, value: int, at: int = 0) -> None:
        """Change a register of the sound chip: now, or at the cycle `at` if that is to come."""
        register, value = _checked("register", register, 15), _checked("value", value, 0xFF)
        if at > self._cycle:
            self.schedule([(at - self._cycle, register, value, PSG)])
        else:
            self.psg_log.make_room(1)
            bus.write_psg(self._state, register, value)
            if self.observer:
                self.observer.queued(np.array([(0, register, value, PSG)]))

    def start_sound(self) -> None:
        """Keep the sound from now on, for `take_sound`."""
        self._sound.start()

    def take_sound(self) -> np.ndarray:
        """The samples since the last call, or since `start_sound`, as int16 (n, 2) at 48 kHz."""
        return self._sound.take()

    def chip_state(self) -> np.void:
        """A copy of the chips' internal state, for inspectors. `video.state` lists the fields."""
        return self._state[0].copy()

    def load(self, address: int, data: Any) -> None:
        """Copy bytes, or an array's bytes, into RAM. It takes no time."""
        block = data if type(data) is bytes else _bytes_of(data)
        address = _checked("address", address, RAM_BYTES - 1)
        if address + len(block) > RAM_BYTES:
            raise InputError(
                f"{len(block):,} bytes at &{address:04X} go past the end of RAM",
                fix=f"At most {RAM_BYTES - address:,} fit there.",
            )
        self._bytes[address : address + len(block)] = block
        if self.observer:
            self.observer.loaded(address, block)

    def read(self, address: int) -> int:
        """One byte of RAM."""
        return self._bytes[_checked("address", address, RAM_BYTES - 1)]

    def write(self, address: int, value: int) -> None:
        """Change one byte of RAM. It takes no time."""
        self._bytes[_checked("address", address, RAM_BYTES - 1)] = _checked("value", value, 0xFF)
        if self.observer:
            self.observer.loaded(address, bytes([value]))

    def ram_offset(self, address: int) -> int:
        """Where in `memory` the RAM is that the present banks put at an address."""
        page, offset = divmod(_checked("address", address, RAM_BYTES - 1), memory.PAGE_BYTES)
        return _BANK_STARTS[self._words[_RAM_CONFIGURATION]][page] + offset

    def peek(self, address: int) -> int:
        """Like `read`, but through the banks."""
        return self._bytes[self.ram_offset(address)]

    def poke(self, address: int, value: int) -> None:
        """Like `write`, but through the banks."""
        self._bytes[self.ram_offset(address)] = _checked("value", value, 0xFF)
        if self.observer:
            self.observer.loaded(address, bytes([value]))

    def inp(self, port: int) -> int:
        """Read the PPI (&F400-&F600) or the CRTC (&BE00, &BF00). It takes no time."""
        return bus.inp(self._state, _checked("port", port, 0xFFFF))

    def out(self, port: int, value: int, heard_at: int = 0) -> None:
        """Write to a port, such as the Gate Array's (&7F00) or the CRTC's. It takes no time.

        A caller that is ahead of the machine gives the cycle from which a change of sound is heard.
        """
        port, value = _checked("port", port, 0xFFFF), _checked("value", value, 0xFF)
        later = bool(heard_at > self._cycle)
        self.psg_log.make_room(1)
        register = bus.out(self._state, port, value, not later)
        is_delayed = later and register >= 0
        if self.observer:
            self.observer.sent(np.array([(0, port, value, SILENT_OUT if is_delayed else OUT)]))
        if is_delayed:
            self.write_psg(register, self.psg[register], heard_at)

    def schedule(self, writes: ArrayLike) -> None:
        """Queue rows of (cycles from now, target, value, kind: 0 OUT, 1 RAM or 2 sound register).

        A write lands just before its microsecond is drawn; those of one microsecond land in the
        order given.
        """
        try:
            rows = np.asarray(writes)
        except ValueError:
            rows = np.zeros(1)
        if rows.size == 0:
            return
        if rows.ndim != 2 or rows.shape[1] != 4 or rows.dtype.kind not in "iu":
            raise InputError(
                "the writes are not rows of four integers",
                fix="Give (cycles from now, port or address, value, kind) for each.",
            )
        # The kernel takes no other kind of array.
        if rows.dtype != np.int64 or not rows.flags.carray:
            rows = np.array(rows, np.int64, order="C")
        self.enqueue(rows, self._cycle)

    def step(self, cycles: int) -> None:
        """Run for `cycles` microseconds. Splitting a step never changes the result."""
        if type(cycles) is not int or not 0 <= cycles <= MAX_CYCLE - self._cycle:
            cycles = _checked("number of cycles", cycles, MAX_CYCLE - self._cycle)
        end = self._cycle + cycles
        if self.psg_log.readers:
            self.psg_log.make_room(self._words[_TAIL] - self._words[_HEAD])
        while True:
            stop = min(end, self._cycle + LONGEST_RUN)
            self._cycle = stop  # first, since Ctrl-C is raised as the kernel returns
            _scheduler()(self._state, self._ram, self._canvas, self._queue, stop)
            if stop == end:
                return

    def connect_z80(self) -> np.ndarray:
        """The Z80's record, with the addresses through which its kernel reaches the machine."""
        if self.psg_log.readers:
            self.psg_log.make_room(LOGGED_RUN + self._words[_TAIL] - self._words[_HEAD])
        if self._connected_queue is not self._queue:
            self._connect_arrays()
        return self.z80_state

    def _connect_arrays(self) -> None:
        z = self.z80_state[0]
        z["memory"], z["chips"] = self.memory.ctypes.data, self._state.ctypes.data
        z["canvas"], z["run_video"] = self._canvas.ctypes.data, _scheduler_address()
        z["queue"], z["queue_rows"] = self._queue.ctypes.data, len(self._queue)
        self._connected_queue = self._queue

    def relink(self) -> None:
        """Mend the addresses in a copy made by `beamcore.copying`."""
        if self._connected_queue is not None:
            self._connect_arrays()

    def follow_z80(self) -> int:
        """Take the time from the chips, after the Z80's kernel has run them, and return it."""
        self._cycle = self._words[_CYCLE]
        return self._cycle

    def snapshot(self) -> bytes:
        """The whole state, queued writes and the half-drawn picture included."""
        fields = {name: self._state[name][0] for name in SAVED}
        fields |= {f"z80_{name}": self.z80_state[name][0] for name in z80_state.SAVED}
        fields |= {"ram": self._ram, "extra_ram": self._extra_ram, "pictures": self._pictures}
        return snapshots.pack(
            _NAME, fields | {"writes": self.pending_writes()} | self._sound.save()
        )

    def restore(self, snapshot: bytes) -> None:
        """Go back to a snapshot. A damaged one changes nothing."""
        arrays = snapshots.unpack(_NAME, snapshot)
        state, z80 = power_on(), z80_state.power_on()
        added = {name: state[name][0] for name in SAVED_WITH_Z80}
        added |= {f"z80_{name}": z80[name][0] for name in z80_state.SAVED}
        added["extra_ram"] = np.zeros_like(self._extra_ram)
        if not added.keys() & arrays.keys():  # saved before the machine had a Z80
            arrays |= added
        for name, (_, highest, _) in z80_state.SAVED.items():
            z80[name] = checked_array(arrays, f"z80_{name}", z80[name][0].shape, highest)
        extra_ram = checked_array(arrays, "extra_ram", self._extra_ram.shape, 0xFF)
        for name, (_, highest, _) in SAVED.items():
            state[name] = checked_array(arrays, name, state[name][0].shape, highest)
        ram = checked_array(arrays, "ram", self._ram.shape, 0xFF)
        pictures = checked_array(arrays, "pictures", self._pictures.shape, 31)
        count = min(np.size(arrays.get("writes", ())) // 4, MAX_QUEUED_WRITES)
        writes = checked_array(arrays, "writes", (count, 4), (2 * MAX_CYCLE, 0xFFFF, 0xFF, PSG))
        self._sound.restore(state, arrays)
        self._state[:], self._ram[:], self._pictures[:] = state, ram, pictures
        self.z80_state[:], self._extra_ram[:] = z80, extra_ram
        self._connected_queue = None
        self._queue = np.array(writes, np.int64, order="C")
        self._words[_TAIL] = count
        self._cycle = int(state["cycle"][0])
        self._frame_number = -1

    def checkpoint(self) -> list[np.ndarray]:
        """A quick copy for `roll_back`. It holds until a write is queued or a picture is read."""
        self.psg_log.flush()
        self._sound.held_at = self._cycle
        return [part.copy() for part in self._running_parts()]

    def roll_back(self, checkpoint: list[np.ndarray]) -> None:
        for part, saved in zip(self._running_parts(), checkpoint, strict=True):
            part[:] = saved
        self._connected_queue = self._sound.held_at = None
        self._cycle = self._words[_CYCLE]

    def _running_parts(self) -> tuple[np.ndarray, ...]:
        return self._state, self.z80_state, self.memory, self._pictures

    def pending_writes(self) -> np.ndarray:
        """A view of the queued writes, in the order of their cycles since power-on."""
        return self._queue[self._words[_HEAD] : self._words[_TAIL]]

    def enqueue(self, rows: np.ndarray, start: int) -> None:
        """Like `schedule`, for a C-ordered int64 array whose times count from cycle `start`."""
        words = self._words
        if words[_HEAD] == words[_TAIL]:
            words[_HEAD] = words[_TAIL] = 0
        if words[_TAIL] + len(rows) > len(self._queue):
            self._grow_queue(len(rows))
        result = _enqueue()(self._state, self._queue, rows, start)
        if result == bus.OUT_OF_ORDER:
            pending = self.pending_writes()
            pending[:] = pending.take(pending[:, bus.TIME].argsort(kind="stable"), axis=0)
        elif result != bus.IN_ORDER:
            raise InputError(
                f"write {result} is {rows[result].tolist()}",
                fix="Give cycles from 0, a port or address to &FFFF, a byte, and kind 0, 1 or 2.",
            )
        if self.observer:
            self.observer.queued(rows + np.array([start - self._cycle, 0, 0, 0]))

    def _grow_queue(self, count: int) -> None:
        pending = self.pending_writes()
        needed = len(pending) + count
        if needed > MAX_QUEUED_WRITES:
            raise InputError(
                f"{needed:,} writes would be queued, and the limit is {MAX_QUEUED_WRITES:,}",
                fix="Step the machine before scheduling more.",
            )
        if 2 * needed > len(self._queue):
            self._queue = np.zeros((min(2 * needed, MAX_QUEUED_WRITES), 4), np.int64)
        self._queue[: len(pending)] = pending
        self._words[_HEAD], self._words[_TAIL] = 0, len(pending)


def _scheduler_arguments() -> tuple[object, ...]:
    return power_on(), np.zeros(0, np.uint8), _NO_CANVAS, np.zeros((1, 4), np.int64), 0


@functools.cache
def _scheduler() -> Callable[..., None]:
    return machine_code(scheduler.run, *_scheduler_arguments())


@functools.cache
def _scheduler_address() -> int:
    return entry_address(scheduler.run, *_scheduler_arguments())


@functools.cache
def _enqueue() -> Callable[..., int]:
    rows = np.zeros((1, 4), np.int64)
    return machine_code(bus.enqueue, power_on(), rows, rows, 0)


def _aligned_pictures() -> np.ndarray:
    """Two pictures that start on a cache line, where they are drawn and copied faster."""
    size = 2 * FRAME_HEIGHT * FRAME_WIDTH
    block = np.empty(size + _CACHE_LINE, np.uint8)
    start = -block.ctypes.data % _CACHE_LINE
    return block[start : start + size].reshape(2, FRAME_HEIGHT, FRAME_WIDTH)


def _bytes_of(data: Any) -> bytes:
    try:
        return bytes(data) if isinstance(data, list | tuple) else memoryview(data).tobytes()
    except (TypeError, ValueError):
        raise InputError("the data is not bytes", fix="Pass bytes or a uint8 array.") from None


def _checked(what: str, value: int, highest: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = -1
    if 0 <= number <= highest:
        return number
    raise InputError(f"the {what} is {value!r}", fix=f"Give a whole number from 0 to {highest:,}.")
