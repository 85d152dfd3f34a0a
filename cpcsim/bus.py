"""The bus: port decoding, and the queue of timed writes to ports and RAM."""

import numpy as np

from beamcore.jit import entry, inlined
from beamcore.jit.simd import load, store
from cpcsim import memory, ppi
from cpcsim.audio import psg
from cpcsim.hardware import OUT, PSG, RAM, RAM_BYTES
from cpcsim.video import crtc, gate_array
from cpcsim.video.state import MAX_CYCLE, State

COLUMNS = 4
TIME, TARGET, VALUE, KIND = range(COLUMNS)  # of a write
IN_ORDER, OUT_OF_ORDER = -1, -2


@inlined
def write_port(s: State, port: int, value: int) -> None:
    """Each chip decodes only a few address bits, so one OUT can reach several."""
    gate_array.out(s, port, value)
    crtc.out(s, port, value)
    memory.out(s, port, value)
    ppi.out(s, port, value)


@inlined
def read_port(s: State, port: int) -> int:
    """A port that nothing answers reads &FF."""
    return crtc.read(s, port) & ppi.read(s, port)


def sets_mode(port: int, value: int) -> bool:
    """Whether an OUT goes to the Gate Array's register for the mode and the ROM switches."""
    return port & gate_array.PORT_MASK == gate_array.PORT and value >> 6 == 2


def reaches_video(port: int, value: int) -> bool:
    """Whether an OUT can change the picture."""
    to_gate_array = port & gate_array.PORT_MASK == gate_array.PORT
    return not port & crtc.DESELECT or (to_gate_array and value >> 6 != memory.SELECT_RAM)


@entry
def inp(state: np.ndarray, port: int) -> int:
    return read_port(state[0], port)


@entry
def write_psg(state: np.ndarray, register: int, value: int) -> None:
    psg.write(state[0], register, value)


@entry
def out(state: np.ndarray, port: int, value: int, logged: bool) -> int:
    """Returns the sound register that the OUT wrote to, or -1."""
    s = state[0]
    count = s.psg_log_count
    write_port(s, port, value)
    if not logged:
        s.psg_log_count = count
    return s.psg_selected if ppi.writes_psg(s, port) else -1


@entry
def enqueue(state: np.ndarray, queue: np.ndarray, writes: np.ndarray, start: int) -> int:
    """Add writes, timed from `start`, to a queue that has room for them.

    Returns IN_ORDER; OUT_OF_ORDER if they were not in order themselves, so that the queue needs
    sorting; or the first bad row's number, in which case none is queued.
    """
    s = state[0]
    latest, result = 0, IN_ORDER
    for i in range(len(writes)):
        delay, target = writes[i, TIME], writes[i, TARGET]
        value, kind = writes[i, VALUE], writes[i, KIND]
        if not (0 <= delay <= MAX_CYCLE and 0 <= target < RAM_BYTES):
            return i
        if not (0 <= value <= 0xFF and OUT <= kind <= PSG):
            return i
        if delay < latest:
            result = OUT_OF_ORDER
        if kind == OUT and not target & crtc.DESELECT:
            s.frame_due = 0
        latest = delay
    # Merge from the end. Each write goes after those already queued for its microsecond.
    head, old = s.queue_head if result == IN_ORDER else s.queue_tail, s.queue_tail - 1
    for i in range(len(writes) - 1, -1, -1):
        time = start + writes[np.uint64(i), TIME]
        while old >= head and queue[np.uint64(old), TIME] > time:
            _copy_row(queue, old, queue, old + i + 1)
            old -= 1
        _copy_row(writes, i, queue, old + i + 1)
        queue[np.uint64(old + i + 1), TIME] = time
    s.queue_tail += len(writes)
    return result


@inlined
def _copy_row(source: np.ndarray, row: int, target: np.ndarray, to: int) -> None:
    store(target, COLUMNS * to, load(source, COLUMNS * row, COLUMNS))


@entry
def exchange(ram: np.ndarray, writes: np.ndarray, first: int, stop: int, direction: int) -> None:
    """Swap the values of some writes with RAM's. Forwards applies them; backwards undoes them."""
    for i in range(first, stop, direction):
        if writes[i, KIND] == RAM:
            address = writes[i, TARGET]
            ram[address], writes[i, VALUE] = writes[i, VALUE], ram[address]
