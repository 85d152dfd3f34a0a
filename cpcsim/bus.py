"""The bus: port decoding, and the queue of timed writes to ports and RAM."""

import numpy as np

from beamcore.jit import entry, inlined
from cpcsim import memory, ppi
from cpcsim.audio import psg
from cpcsim.hardware import OUT, PSG, RAM, RAM_BYTES
from cpcsim.video import crtc, gate_array
from cpcsim.video.state import MAX_CYCLE, State

TIME, TARGET, VALUE, KIND = range(4)  # the columns of a write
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
    """Append writes, timed from `start`, to a queue that has room for them.

    Returns IN_ORDER, OUT_OF_ORDER, or the first bad row's number, in which case none is queued.
    """
    s = state[0]
    tail = s.queue_tail
    latest = queue[tail - 1, TIME] if tail > s.queue_head else 0
    result = IN_ORDER
    for i in range(len(writes)):
        delay, target = writes[i, TIME], writes[i, TARGET]
        value, kind = writes[i, VALUE], writes[i, KIND]
        if not (0 <= delay <= MAX_CYCLE and 0 <= target < RAM_BYTES):
            return i
        if not (0 <= value <= 0xFF and OUT <= kind <= PSG):
            return i
        if start + delay < latest:
            result = OUT_OF_ORDER
        if kind == OUT and not target & crtc.DESELECT:
            s.frame_due = 0
        latest = start + delay
        row = np.uint64(tail + i)
        queue[row, TIME], queue[row, TARGET] = latest, target
        queue[row, VALUE], queue[row, KIND] = value, kind
    s.queue_tail += len(writes)
    return result


@entry
def exchange(ram: np.ndarray, writes: np.ndarray, first: int, stop: int, direction: int) -> None:
    """Swap the values of some writes with RAM's. Forwards applies them; backwards undoes them."""
    for i in range(first, stop, direction):
        if writes[i, KIND] == RAM:
            address = writes[i, TARGET]
            ram[address], writes[i, VALUE] = writes[i, VALUE], ram[address]
