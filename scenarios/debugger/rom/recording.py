"""One frame of a ROM, run an instruction at a time, and what its logs say of time."""

from collections import Counter
from functools import cached_property

import numpy as np

from gbasim.console import Console
from gbasim.cpu import modes
from gbasim.cpu.core import SUPERVISOR_STACK
from gbasim.debug import activity
from gbasim.debug.io_names import INTERRUPTS
from gbasim.system import events, steps
from gbasim.system.state import BIOS_SIZE, WORD
from scenarios.backends.gba.rom_budget.frame import TracedFrame, find_video_writes
from scenarios.backends.gba.rom_budget.names import CodeNames
from scenarios.backends.gba.rom_budget.profiler import Profiler, activity_name
from scenarios.debugger.base import Cost, Span
from scenarios.debugger.rom.addresses import unmirrored
from scenarios.runtime.runner import Runner

_RETURN_FROM_INTERRUPT = 0xE25E_F004  # subs pc, lr, #4
_BL_SECOND_HALF = 0x1F  # the top five bits of that Thumb opcode
# What our BIOS keeps on the supervisor's stack during a call, by offset.
_SAVED_SPSR, _SAVED_LR, _SAVED_BYTES = 0, 12, 16


class Recording:
    """Making one runs the frame."""

    def __init__(self, run: Runner, names: CodeNames) -> None:
        self._console = console = run.machine
        self._names, self._number = names, run.frame
        self.began: int = console.cycle
        self._pc, self._opening = _opening_events(console)
        self._log, rows = console.log_steps(run.step)
        self.ended: int = console.cycle
        is_instruction = rows["kind"] == steps.INSTRUCTION
        self.instructions = rows.compress(is_instruction)  # far quicker than indexing, for records
        #: With aligned addresses, in the first copy of their memory.
        self.stores = stores = rows.compress(~is_instruction)
        stores["address"] = unmirrored(stores["address"] & -stores["size"].astype(np.int64))

    def step_times(self) -> np.ndarray:
        """Thumb's BL is two instructions to the processor, and one here, as in a listing."""
        rows = self.instructions
        return rows["cycle"][(rows["size"] == 4) | (rows["value"] >> 11 != _BL_SECOND_HALF)]

    @cached_property
    def _frame(self) -> TracedFrame:
        log = np.concatenate([self._opening, self._log])[: events.MAX_EVENTS]
        tracker = activity.ActivityTracker(self.began, self._pc, self._names.starts)
        contexts, spans = tracker.follow(log, self.began)
        times, writes = (self.began, self.ended), find_video_writes(log)
        return TracedFrame(self._number, *times, log, contexts, spans, writes, self._console.frame)

    def contexts(self, stores: np.ndarray) -> np.ndarray:
        """The `activity.CONTEXT` of each of some stores."""
        last = stores["events"].astype(np.int64) + len(self._opening) - 1
        return self._frame.contexts.take(last, mode="clip")

    @cached_property
    def _transfers(self) -> np.ndarray:
        """The log's rows that start or end a DMA."""
        return self._log[np.isin(self._log["kind"], (events.DMA_START, events.DMA_END))]

    def channels(self, stores: np.ndarray) -> np.ndarray:
        """The DMA channel that was the last to start before each of some stores."""
        starts = self._transfers[self._transfers["kind"] == events.DMA_START]
        return np.append(0, starts["value"])[starts["cycle"].searchsorted(stores["cycle"])]

    def causes(self, stores: np.ndarray) -> np.ndarray:
        """A number for each of some stores, which those of one instruction or transfer share."""
        cycles = stores["cycle"]
        instructions = self.instructions["cycle"].searchsorted(cycles)
        return instructions + self._transfers["cycle"].searchsorted(cycles)

    def spans(self) -> list[Span]:
        found = [*self._interrupts(), *self._dma(), *self._waits()]
        clipped = (span._replace(end=min(span.end, self.ended)) for span in found)
        return sorted(span for span in clipped if span.start < span.end)

    def _interrupts(self) -> list[Span]:
        rows = self.instructions
        returns = (rows["value"] == _RETURN_FROM_INTERRUPT) & (rows["pc"] < BIOS_SIZE)
        spans, entered = [], []
        for n in np.flatnonzero(returns | (rows["pc"] == activity.IRQ_VECTOR)).tolist():
            if not returns[n]:
                entered.append((int(rows["cycle"][n]), _interrupt_name(rows["interrupts"][n])))
                continue
            start, name = entered.pop() if entered else (self.began, _interrupt_name(0))
            end = int(rows["cycle"][n + 1]) if n + 1 < len(rows) else self.ended
            spans.append(Span(start, end, name, "interrupt"))
        return spans + [Span(start, self.ended, name, "interrupt") for start, name in entered]

    def _dma(self) -> list[Span]:
        rows = self._transfers[["cycle", "kind", "value"]].tolist()
        ends = [cycle for cycle, _, _ in rows[1:]] + [self.ended]
        spans: list[Span] = []
        for (start, kind, channel), end in zip(rows, ends, strict=False):
            if kind == events.DMA_START:
                spans.append(Span(start, end, f"DMA {channel}", "dma"))
        return spans

    def _waits(self) -> list[Span]:
        rows = self._frame.spans
        rows = rows[np.diff(rows["activity"], prepend=-1) != 0]
        ends = np.append(rows["cycle"][1:], self.ended).tolist()
        return [
            Span(start, end, activity.ACTIVITY_NAMES[doing], "waiting")
            for (start, doing), end in zip(rows[["cycle", "activity"]].tolist(), ends, strict=True)
            if doing >= activity.HALTED
        ]

    def profile(self) -> list[Cost]:
        """Under the same names as a budget's."""
        profiler = Profiler(self._console, self._names)
        cycles: Counter[str] = Counter()
        places: dict[str, int | None] = {}
        for task, spent in profiler.add(self._frame).totals().items():
            name, place = profiler.label(task), task & WORD
            if not place and activity_name(task) == activity.ACTIVITY_NAMES[activity.DMA]:
                name = "DMA set up in an earlier frame"
            cycles[name] += spent
            places.setdefault(name, place or None)
        return [Cost(name, spent, places[name]) for name, spent in cycles.most_common() if spent]


def _interrupt_name(raised: int) -> str:
    names = [name for bit, name in enumerate(INTERRUPTS) if raised >> bit & 1]
    return f"{' and '.join(names)} interrupt" if names else "interrupt"


def bios_call(console: Console) -> tuple[int, int] | None:
    """The address of the game's SWI that is under way, and the one that it returns to."""
    record = console.record
    stack = int(record["banked"][modes.SUPERVISOR_BANK, modes.SP - modes.FIRST_BANKED])
    if stack != SUPERVISOR_STACK - _SAVED_BYTES or record["mode"] == modes.SUPERVISOR:
        return None
    spsr, link = (console.read(stack + at, 4) for at in (_SAVED_SPSR, _SAVED_LR))
    return link - (2 if spsr >> modes.THUMB_BIT & 1 else 4) & WORD, link


def _opening_events(console: Console) -> tuple[int, np.ndarray]:
    """Where the game's code stands, and the events that would have led from there to now.

    Most frames begin inside a BIOS call that waits, of which their own log says nothing.
    """
    pc = game_pc = console.registers["pc"]
    rows = [(events.BRANCH, pc, pc, 0)]
    if call := bios_call(console):
        game_pc, link = call
        rows.insert(0, (events.BRANCH, game_pc, activity.SWI_VECTOR, link))
    if console.record["halted"]:
        rows.append((events.HALT, pc, 0, 0))
    log = np.zeros(len(rows), events.EVENT)
    log[["kind", "pc", "address", "lr"]], log["cycle"] = rows, console.cycle
    return game_pc, log
