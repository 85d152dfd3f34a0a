"""The GBA's Python interface. The kernels that do the work are entered in `scheduler`."""

from collections.abc import Callable
from functools import cache, cached_property
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from beamcore.errors import InputError
from beamcore.observers import WriteObserver
from gbasim import registers as reg
from gbasim import snapshot
from gbasim.clock import CYCLES_PER_FRAME, HBLANK_START, HEIGHT, LINES, WIDTH
from gbasim.meter import Meter, count_load, read_meter
from gbasim.ppu import state as st
from gbasim.writes import (
    CYCLE,
    MAX_QUEUED_WRITES,
    REFUSED,
    LineTables,
    as_table,
    check_write,
    checked_rows,
)

_STEP_CHUNK = 600 * CYCLES_PER_FRAME  # a kernel cannot be interrupted, so long steps are split
_INT64 = np.dtype(np.int64)
_PACKED_ROWS = (4 * _INT64.itemsize, _INT64.itemsize)  # as strides
_FIELDS: Any = st.STATE.fields
_CYCLE, _LINE, _DOT, _FRAMES, _HEAD, _TAIL, _OAM_LOADED, _METERING = (
    _FIELDS[name][1] // _INT64.itemsize
    for name in ("cycle", "line", "dot", "frames", "head", "tail", "oam_loaded", "metering")
)
_MEMORIES = {
    reg.PALETTE: ("the palette", "colors", reg.PALETTE_SIZE),
    reg.VRAM: ("VRAM", "vram", reg.VRAM_SIZE),
    reg.OAM: ("OAM", "oam", reg.OAM_SIZE),
}
_OFFSET_MASK = 0xFF_FFFF


class Machine:
    """The Game Boy Advance's video hardware, at cycle 0 of line 0 with its memories clear."""

    observer: WriteObserver | None = None

    def __init__(self) -> None:
        self._line_tables = LineTables()
        self._set_state(st.power_on())

    @cached_property
    def _run(self) -> Callable[..., None]:
        return _kernel("run")

    @cached_property
    def _enqueue(self) -> Callable[..., int]:
        return _kernel("enqueue")

    @cached_property
    def _copy_blocks(self) -> Callable[..., bool]:
        from beamcore.jit import machine_code
        from gbasim.blocks import copy_blocks

        return machine_code(copy_blocks, self._vram, 0, self._vram, self._queue)

    def _set_state(self, state: np.ndarray) -> None:
        self._state, self._record = state, state[0]
        raw = state.view(np.uint8).data
        self._words = raw.cast("q")  # several times quicker than the record's fields
        self._memories = {
            base: raw[_FIELDS[field][1] :][:size] for base, (_, field, size) in _MEMORIES.items()
        }
        self._vram = np.asarray(self._memories[reg.VRAM])
        self._pictures = tuple(state["pictures"][0, :, : st.PICTURE].reshape(2, HEIGHT, WIDTH))
        self._meters = state["meters"][0]
        self._queue = np.empty((1024, 4), np.int64)
        self._words[_HEAD] = self._words[_TAIL] = 1

    def relink(self) -> None:
        """Mend the addresses in a copy made by `beamcore.copying`. Only a `Console` has any."""

    def __reduce__(self) -> tuple[type, tuple[Any, ...], bytes]:
        return type(self), (), self.snapshot()

    def __setstate__(self, data: bytes) -> None:
        self.restore(data)

    @property
    def cycle(self) -> int:
        """Cycles since power-on."""
        return self._words[_CYCLE]

    @property
    def line(self) -> int:
        """The line that the beam is on, 0 to 227."""
        return self._words[_LINE]

    @property
    def frame(self) -> np.ndarray:
        """A copy of the last picture, finished as line 160 began: uint16 (160, 240), red lowest."""
        return self._pictures[~self._words[_FRAMES] & 1].copy()

    def step(self, cycles: int) -> None:
        """Advance by any number of cycles. Splitting a step never changes the result."""
        cycles = index(cycles)
        if cycles < 0:
            raise InputError(f"cannot step {cycles:,} cycles", fix="To go back, use restore().")
        while cycles > _STEP_CHUNK:
            self._run(self._state, self._queue, _STEP_CHUNK, 0, 0, 0)
            cycles -= _STEP_CHUNK
        self._run(self._state, self._queue, cycles, 0, 0, 0)

    def write(self, address: int, value: int, width: int = 2) -> None:
        """Store the low `width` bytes of a value in this cycle, as the CPU would."""
        address, value, width = index(address), index(value), index(width)
        if address >> 32 or value >> 32 or width not in (1, 2, 4):
            check_write(address, value, width)
        self._run(self._state, self._queue, 0, address, value, width)
        if self.observer:
            self.observer.queued(np.array([(0, address, value, width)]))

    def schedule(self, writes: ArrayLike) -> None:
        """Queue rows of cycles from now, address, value and width.

        Writes of one cycle land in the order given, after any queued earlier.
        """
        delay: int | None = REFUSED
        if (
            type(writes) is np.ndarray
            and writes.dtype is _INT64
            and writes.strides == _PACKED_ROWS
            and writes.size == 4 * len(writes) > 0
        ):
            delay = self._enqueue(self._state, self._queue, writes)
        if delay == REFUSED:
            delay = self._enqueue_any(writes)
        if self.observer:
            self.observer.queued(as_table(writes, 0))
        if delay == 0:
            self.step(0)

    def _enqueue_any(self, writes: ArrayLike) -> int | None:
        """Queue writes that need converting, sorting or more space. Returns the first's delay."""
        words = self._words
        pending = self.pending_writes()
        rows = as_table(writes, len(pending))
        if len(rows) == 0:
            return None
        if words[_TAIL] + len(rows) > len(self._queue):
            capacity = min(2 * (len(pending) + len(rows)), MAX_QUEUED_WRITES)
            self._queue = np.empty((1 + capacity, 4), np.int64)
            self._queue[1 : 1 + len(pending)] = pending
            words[_HEAD], words[_TAIL] = 1, 1 + len(pending)
        delay = self._enqueue(self._state, self._queue, rows)
        if delay == REFUSED:  # only now, as NumPy's checks cost ten times the kernel's
            delay = self._enqueue(self._state, self._queue, checked_rows(rows))
        return delay

    def schedule_lines(self, address: int, values: ArrayLike, width: int = 2) -> None:
        """Queue a value for each line of the next picture, as H-blank DMA would. Call in V-blank.

        `values[n]` lands as the H-blank before line n begins. It may be a row, for consecutive
        registers or colours. Values wrap to `width` bytes, and the last one stays in force.
        """
        self.schedule(self._line_tables.fill(self.cycle, index(address), values, index(width)))

    def load(self, address: int, data: Any) -> None:
        """Copy bytes, or an array's bytes, into the palette, VRAM or OAM. It takes no time."""
        if type(data) is not bytes:
            data = bytes(data) if isinstance(data, list | tuple) else memoryview(data).tobytes()
        offset = index(address) & _OFFSET_MASK
        base, words = address - offset, self._words
        try:
            self._memories[base][offset : offset + len(data)] = data
        except (KeyError, ValueError):
            raise _outside(address, len(data)) from None
        if base == reg.OAM:
            words[_OAM_LOADED] = 1
        if words[_METERING]:
            count_load(self._meters[words[_FRAMES] & 1], self.line, words[_DOT], address, len(data))
        if self.observer:
            self.observer.loaded(address, data)

    def load_blocks(self, address: int, data: np.ndarray, blocks: np.ndarray) -> None:
        """Many loads into VRAM from one array of bytes, each an int64 row of `blocks`.

        A row has an offset in `data`, an offset from `address`, and a size.
        """
        data, blocks = np.ascontiguousarray(data, np.uint8), np.ascontiguousarray(blocks, np.int64)
        if data.ndim != 1 or blocks.shape[1:] != (3,):
            raise ValueError("load_blocks takes a flat array of bytes, and rows of 3 numbers")
        watched = self.observer or self._words[_METERING]
        if watched or not self._copy_blocks(self._vram, address - reg.VRAM, data, blocks):
            for source, offset, size in blocks.tolist():
                self.load(address + offset, data[source : source + size].tobytes())

    def pending_writes(self) -> np.ndarray:
        """A view of the queued writes, in the order of their cycles since power-on."""
        return self._queue[self._words[_HEAD] : self._words[_TAIL]]

    def peek(self, address: int, size: int) -> bytes:
        """Bytes of the palette, VRAM, OAM or registers; write-only ones are as last written."""
        offset = index(address) & _OFFSET_MASK
        base = address - offset
        memory = self._registers().data.cast("B") if base == reg.IO else self._memories.get(base)
        if memory is None or not 0 <= size <= len(memory) - offset:
            raise _outside(address, size)
        return bytes(memory[offset : offset + size])

    def read(self, address: int, width: int = 2) -> int:
        """What the CPU would read now. Write-only registers and unused addresses give 0."""
        address = index(address)
        if address >> 32 or width not in (1, 2, 4):
            check_write(address, 0, width)
        offset = address & _OFFSET_MASK & -width
        base = address & ~_OFFSET_MASK
        if base == reg.IO:
            if offset >= reg.IO_SIZE:
                return 0
            io, low = self._registers(), offset & ~3
            word = sum(
                (int(io[(low + n) // 2]) & reg.READABLE.get(base + low + n, 0)) << 8 * n
                for n in (0, 2)
            )
            return (word >> 8 * (offset - low)) & ((1 << 8 * width) - 1)
        if (memory := self._memories.get(base)) is None:
            return 0
        offset %= st.VRAM_REPEAT if base == reg.VRAM else len(memory)
        if offset >= reg.VRAM_SIZE:
            offset -= st.VRAM_FOLD
            mode = self._record["io"][st.DISPCNT] & reg.MODE_MASK
            if mode >= st.FIRST_BITMAP_MODE and offset < st.BITMAP_VRAM_SIZE:
                return 0
        return int.from_bytes(memory[offset : offset + width], "little")

    def _registers(self) -> np.ndarray:
        io, line, dot = self._record["io"].astype(np.uint16), self.line, self._words[_DOT]
        status = int(io[st.DISPSTAT])
        matches = status >> 8 == line if dot else self._record["early_match"]
        io[st.VCOUNT] = line
        io[st.DISPSTAT] = (
            status & ~(reg.IN_VBLANK | reg.IN_HBLANK | reg.VCOUNT_MATCH)
            | (reg.IN_VBLANK if HEIGHT <= line < LINES - 1 else 0)
            | (reg.IN_HBLANK if dot >= HBLANK_START else 0)
            | (reg.VCOUNT_MATCH if matches else 0)
        )
        return io

    def reference_points(self) -> list[int]:
        """The internal reference points on this line, in 256ths: BG2's x and y, then BG3's."""
        return self._record["points"].tolist()

    def start_meter(self) -> None:
        """Count what each frame costs from now on, in `meter`."""
        self._words[_METERING] = 1

    @property
    def meter(self) -> Meter | None:
        """The counts of the last finished frame, or None without `start_meter()`."""
        return read_meter(self._record) if self._words[_METERING] else None

    def snapshot(self) -> bytes:
        """The whole state at this cycle, queued writes included."""
        pending = self.pending_writes().copy()
        pending[:, CYCLE] -= self.cycle
        return snapshot.pack(self._record, pending)

    def restore(self, data: bytes) -> None:
        """Return to a snapshot. A running meter goes on, from zero."""
        state, writes = snapshot.unpack(data)
        state["metering"] = self._words[_METERING]
        self._set_state(state)
        self.schedule(writes)


@cache
def _kernel(name: str) -> Callable[..., Any]:
    """One of the scheduler's entries. It is imported late, so that gbasim loads without Numba."""
    from beamcore.jit import machine_code
    from gbasim import scheduler

    queue = np.empty((1, 4), np.int64)
    rest = (0, 0, 0, 0) if name == "run" else (queue,)
    return machine_code(getattr(scheduler, name), st.power_on(), queue, *rest)


def _outside(address: int, size: int) -> InputError:
    memories = ", ".join(
        f"{name} is {length:,} bytes at {base:#010x}"
        for base, (name, _, length) in _MEMORIES.items()
    )
    return InputError(
        f"{size:,} bytes at {address:#010x} are not inside one memory",
        fix=f"Stay within one: {memories}. Registers are set with write().",
    )
