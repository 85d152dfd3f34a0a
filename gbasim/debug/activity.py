"""Reads the event log as a profiler does: what the processor was doing, and in which function.

It follows calls and returns on a stack of its own, so it needs no symbols. A call is a branch that
leaves the next instruction's address in r14. A loop is waiting if it comes round with the same
registers, or if it keeps reading a status register, and writes no hardware meanwhile.
"""

from typing import Any

import numpy as np

from beamcore.jit import entry, inlined, kernel
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME
from gbasim.ppu.state import as_int64
from gbasim.system import events
from gbasim.system.state import BIOS_SIZE

CODE, BIOS, DMA, HALTED, POLLING = range(5)
ACTIVITY_NAMES = ("code", "BIOS", "DMA", "halted", "polling")
UNDEFINED_VECTOR, SWI_VECTOR, IRQ_VECTOR = 0x04, 0x08, 0x18

#: What goes on from an event until the next. The BIOS and DMA work for the code that started them.
CONTEXT = np.dtype(
    [
        ("cycle", np.int64),
        ("began", np.int64),  # the cycle of the interrupt, timed DMA or end of a wait behind it
        ("activity", np.int64),
        ("pc", np.int64),  # in the game's code; 0 while the BIOS dispatches an interrupt
        ("function", np.int64),  # the address that was called
        ("caller", np.int64),  # the address that it returns to
    ]
)

_DEPTH = 64  # calls that are remembered: a power of two
_RETURN_SEARCH = 8  # a return may skip this many calls that never came back
_VENEER_BYTES = 8  # a linker's stub jumps on within this distance
_LONGEST_INTERRUPT = 4 * CYCLES_PER_FRAME  # after this, it is taken to be the main program
_DMA_CONTROL, _DMA_STRIDE, _DMA_TIMING = 0x0400_00BA, 12, 0x3000
_KEYINPUT, _IF = 0x0400_0130, 0x0400_0202

_CALL = np.dtype([(name, np.int64) for name in ("function", "back", "interrupt", "swi")])
_TRACKER = np.dtype(
    [
        *((name, np.int64) for name in ("depth", "pc", "halted", "dma", "dma_began", "woke")),
        ("calls", _CALL, (_DEPTH,)),
        ("dma_timed", np.int64, (4,)),
        ("dma_owners", CONTEXT, (4,)),
    ]
)


class ActivityTracker:
    """Give it the log piece by piece, in order. No span crosses one of the sorted `boundaries`."""

    def __init__(self, cycle: int, pc: int, boundaries: np.ndarray) -> None:
        self._boundaries = np.concatenate([[0], boundaries, [1 << 32]]).astype(np.int64)
        self._state = np.zeros(1, _TRACKER)
        self._state["pc"] = self._state["calls"]["function"] = pc
        self._contexts = np.empty(events.MAX_EVENTS + 1, CONTEXT)
        self._spans = np.empty(events.MAX_EVENTS + 1, CONTEXT)
        self._last = (cycle, cycle, CODE, pc, pc, 0)

    def follow(self, log: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray]:
        """Each event's context, and the spans from cycle `start` on, with like contexts joined.

        Both are overwritten by the next call.
        """
        contexts = self._contexts[: len(log) + 1]
        contexts[0] = (start, *self._last[1:])
        count = _follow(self._state, log, contexts, self._spans, self._boundaries)
        self._last = contexts[-1].item()
        return contexts[1:], self._spans[:count]


@inlined
def _slot(t: Any, up: int) -> int:
    """Where `t.calls` has the call that is so many levels up."""
    return (t.depth - up) & (_DEPTH - 1)


@inlined
def _push(t: Any, function: int, back: int, interrupt: int, swi: int) -> None:
    t.depth += 1
    call = t.calls[_slot(t, 0)]
    call.function, call.back, call.interrupt, call.swi = function, back, interrupt, swi


@kernel
def _branch(t: Any, event: Any) -> None:
    source, target, link = as_int64(event.pc), as_int64(event.address), as_int64(event.lr) & ~1
    top, t.pc = t.calls[_slot(t, 0)], target
    if target == IRQ_VECTOR:
        _push(t, 0, link - 4, event.cycle, 0)
    elif target == SWI_VECTOR:
        _push(t, top.function, link, top.interrupt, source)
    elif 0 < link - source <= 4 and target >= BIOS_SIZE:
        _push(t, target, link, top.interrupt, 0)
    else:
        for skipped in range(min(t.depth, _RETURN_SEARCH)):
            if t.calls[_slot(t, skipped)].back == target:
                t.depth -= skipped + 1
                return
        if 0 <= source - top.function <= _VENEER_BYTES < abs(target - source) >> 4:
            top.function = target


@inlined
def _is_status(address: int) -> bool:
    return address & ~3 in (reg.DISPSTAT, _KEYINPUT, _IF & ~3)


@kernel
def _loop_start(log: np.ndarray, n: int) -> int:
    """The event of the last pass, if event `n` repeats one in a waiting loop; else `n`."""
    event = log[n]
    for before in range(n - 1, max(n - events.LOOP_EVENTS, 0) - 1, -1):
        old = log[before]
        if old.kind > events.READ or old.kind == events.HALT:
            break
        if event.cycle - old.cycle > events.LOOP_CYCLES:
            break
        same = old.kind == event.kind and old.pc == event.pc and old.address == event.address
        if same and old.sp == event.sp:
            return before if event.kind == events.READ or old.value == event.value else n
    return n


@inlined
def _copy(context: Any, other: Any) -> None:
    context.began, context.activity, context.pc = other.began, other.activity, other.pc
    context.function, context.caller = other.function, other.caller


@inlined
def _describe(t: Any, context: Any) -> None:
    top = t.calls[_slot(t, 0)]
    if context.cycle - top.interrupt > _LONGEST_INTERRUPT:
        top.interrupt = 0
    context.began = top.interrupt if top.interrupt else t.woke
    context.function = top.function
    if t.pc < BIOS_SIZE:
        context.activity, context.pc = BIOS, top.swi
        context.caller = t.calls[_slot(t, 1)].back
    else:
        context.activity, context.pc, context.caller = CODE, t.pc, top.back
    if t.halted:
        context.activity = HALTED


@inlined
def _note_dma_owner(t: Any, event: Any, context: Any) -> None:
    """Remember who wrote a channel's control register, alone or as the top of a word."""
    upper = 2 if event.size == 4 else 0
    offset = as_int64(event.address) + upper - _DMA_CONTROL
    if 0 <= offset < 4 * _DMA_STRIDE and offset % _DMA_STRIDE == 0:
        channel = offset // _DMA_STRIDE
        _copy(t.dma_owners[channel], context)
        t.dma_timed[channel] = (as_int64(event.value) >> 8 * upper) & _DMA_TIMING


@kernel
def _step(t: Any, event: Any, context: Any) -> None:
    kind, context.cycle = event.kind, event.cycle
    if kind == events.BRANCH:
        _branch(t, event)
    elif kind == events.HALT:
        t.halted = 1
    elif kind == events.WAKE:
        t.halted, t.woke = 0, event.cycle
    elif kind == events.DMA_START:
        t.dma, t.dma_began = 1 + (event.value & 3), event.cycle
    elif kind == events.DMA_END:
        t.dma = 0
    elif not t.dma:
        t.pc = event.pc
    if t.dma:
        _copy(context, t.dma_owners[t.dma - 1])
        context.activity = DMA
        if t.dma_timed[t.dma - 1]:
            context.began = t.dma_began
    else:
        _describe(t, context)
    if kind == events.WRITE:
        _note_dma_owner(t, event, context)


@inlined
def _boundaries_around(boundaries: np.ndarray, pc: int) -> tuple[int, int]:
    low, high = 0, len(boundaries) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if boundaries[middle] <= pc else (low, middle)
    return boundaries[low], boundaries[high]


@inlined
def _join(contexts: np.ndarray, spans: np.ndarray, boundaries: np.ndarray) -> int:
    count = low = high = 0
    for n in range(len(contexts)):
        context, last = contexts[n], spans[max(count - 1, 0)]
        alike = context.activity == last.activity and context.function == last.function
        same_call = context.activity != BIOS or context.pc == last.pc
        if not (alike and same_call and low <= context.pc < high):
            spans[count].cycle = context.cycle
            _copy(spans[count], context)
            low, high = _boundaries_around(boundaries, context.pc)
            count += 1
    return count


@entry
def _follow(
    state: np.ndarray,
    log: np.ndarray,
    contexts: np.ndarray,
    spans: np.ndarray,
    boundaries: np.ndarray,
) -> int:
    """`contexts[n + 1]` is event n's. Returns the number of spans."""
    t = state[0]
    for n in range(len(log)):
        event = log[n]
        _step(t, event, contexts[n + 1])
        loops = event.kind == events.BRANCH and event.address <= event.pc
        polls = event.kind == events.READ and _is_status(event.address)
        start = _loop_start(log, n) if loops or polls else n
        if start < n:
            for waiting in range(start + 1, n + 2):
                if contexts[waiting].activity != DMA:
                    contexts[waiting].activity = POLLING
            t.woke = event.cycle
    return _join(contexts, spans, boundaries)
