"""The debugger of a scene, on either machine, with its Python and Anima scripts.

A script takes no machine time, so a run cannot stand between two of its lines. It stands either
just before a script wakes in mid-frame, or just after the logic at the frame's start.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import ScriptLine
from scenarios.debugger.base import Breakpoint, Debugger, FrameTrace, Hit, Listing, Region, Write
from scenarios.debugger.scene.hardware import Hardware
from scenarios.debugger.scene.recording import Recording
from scenarios.debugger.scene.sources import Sources
from scenarios.debugger.scene.watches import Watches
from scenarios.runtime.runner import Runner


class SceneDebugger(Debugger):
    def __init__(self, run: Runner) -> None:
        super().__init__(run)
        self._sources, self._watches = Sources(run), Watches(run)
        self.step_unit = "resumption" if self._sources.script_paths else "write"

    @cached_property
    def _hardware(self) -> Hardware:
        scene: Any = self.run.scene
        if self.run.backend.name == "CPC":
            from scenarios.debugger.scene.cpc import CpcHardware

            return CpcHardware(scene)
        from scenarios.debugger.scene.gba import GbaHardware

        return GbaHardware(scene, self._sources)

    def trace_frame(self, breakpoints: Collection[Breakpoint] = ()) -> FrameTrace:
        places = {it.target: it for it in breakpoints if it.kind == "place"}
        frame = Recording(self.run, self._sources)
        writes, spans, profile = self._hardware.trace(frame, python_lines=bool(places))
        hits = [
            Hit(_stop_for_logic(frame, cycle), places[place])
            for cycle, origin in (frame.visits if places else ())
            if origin and (place := self._sources.place_of(origin)) in places
        ]
        for each in breakpoints:
            if each.kind == "write" and (target := self._hardware.target(str(each.target))):
                times = self._hardware.times_written(target, frame, writes)
                hits += [Hit(_stop_for_write(frame, cycle), each) for cycle in times]
        hits = sorted(dict.fromkeys(hits), key=attrgetter("cycle"))
        return FrameTrace(frame.began, frame.ended, writes, spans, profile, hits)

    def trace_steps(self) -> Sequence[int]:
        frame = Recording(self.run, self._sources)
        if not self._sources.script_paths:
            writes = self._hardware.trace(frame, python_lines=False).writes
            return sorted({_stop_for_write(frame, write.cycle) for write in writes})
        frame.run_frame(python_lines=True)
        cycles = (cycle for cycle, origin in frame.visits if isinstance(origin, ScriptLine))
        return sorted({_stop_for_logic(frame, cycle) for cycle in cycles})

    def time_after(self, write: Write) -> int:
        return write.cycle + 1  # see `_stop_for_write`

    def breakpoint(self, text: str) -> Breakpoint:
        text = text.strip()
        if place := self._sources.parse(text):
            return place
        if target := self._hardware.target(text):
            return Breakpoint("write", target, f"write to {target}")
        near = did_you_mean(text, [*self._sources.names, *self._hardware.names])
        fix = near if near.startswith("Did") else "Give a line, a function, a label or a register."
        raise InputError(f'there is no "{text}" to stop at', fix=fix)

    def breakpoint_at(self, place: int) -> Breakpoint:
        return self._sources.at(place)

    def listing(self, around: int | None = None) -> Listing:
        return self._sources.listing()

    def regions(self) -> list[Region]:
        return list(self._hardware.regions)

    def address_of(self, name: str) -> int | None:
        target = self._hardware.target(name.strip())
        return self._hardware.address(target) if target else None

    def read(self, address: int, size: int) -> bytes:
        return self._hardware.read(address, size)

    def watch(self, text: str) -> str:
        text = text.strip()
        if (value := self._watches.value(text)) is not None:
            return value
        if target := self._hardware.target(text):
            return self._hardware.value(target)
        name = text.partition(".")[0]
        fix = did_you_mean(name, [*self._watches.names(), *self._hardware.names])
        raise InputError(f'there is no "{name}" now', fix=fix)


def _stop_for_logic(frame: Recording, cycle: int) -> int:
    """The frame's first cycle is also the last of the frame before, so stop in its second."""
    return max(cycle, frame.began + 1)


def _stop_for_write(frame: Recording, cycle: int) -> int:
    """A run that has just reached a cycle has not yet woken the script that writes in it."""
    return min(cycle + 1, frame.ended)
