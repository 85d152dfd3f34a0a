"""What the Debug tab's panels share: the frame's events, the chosen write, and the listing."""

import re
import time
from collections import Counter

from beamcore.errors import InputError
from scenarios.debugger.base import Breakpoint, Debugger, FrameTrace, Listing, Region, Write
from scenarios.studio.frame_events import FrameEvents, Grid
from scenarios.studio.state import StudioState

PLAYING_SECONDS = 0.25  # the least time between refreshes while the scene plays
PLAYING_SHARE = 0.1  # the most of Play's time that refreshes may take
COMPARED_BYTES = 1 << 19  # only a cartridge is larger, and that does not change


class DebugView:
    """Call `update` before each redraw. It keeps the last moment while the session catches up."""

    def __init__(self, state: StudioState) -> None:
        self.session, self.debugging, self._stops = state.scene, state.debugging, state.stops
        self._state = state
        self.trace: FrameTrace | None = None
        self.events: FrameEvents | None = None
        #: The number of writes or spans of each kind, whatever the filters.
        self.counts: Counter[str] = Counter()
        self.hidden: set[str] = set()
        self.search = ""
        #: The write that the beam was taken to.
        self.chosen: Write | None = None
        #: The write under the pointer in the list.
        self.pointed: Write | None = None
        self.debugger: Debugger | None = None
        self.listing: Listing | None = None
        #: A place that was asked for, which the listing shows until the beam moves.
        self.marked: int | None = None
        #: The place that the listing has yet to scroll to.
        self.scroll_to: int | None = None
        self.registers: dict[str, str] = {}
        self.changed_registers: dict[str, str] = {}
        self.regions: list[Region] = []
        self.memory_before: dict[Region, bytes] = {}
        self._moment: object = None
        self._filtered: object = None
        self._began = 0
        self._grid: Grid | None = None
        self._due = 0.0
        self._register_breakpoints: dict[str, Breakpoint | None] = {}

    def update(self) -> None:
        session, began = self.session, time.monotonic()
        moment = session.inspector, session.playing, tuple(self.debugging.breakpoints)
        due = not session.playing or began >= self._due
        if moment != self._moment and due and not session.busy:
            moved = not isinstance(self._moment, tuple) or moment[:2] != self._moment[:2]
            self._moment = moment
            self._read_trace()
            if moved:
                self._read_machine()
            self._due = began + max(PLAYING_SECONDS, (time.monotonic() - began) / PLAYING_SHARE)
        filters = frozenset(self.hidden), self.search
        if self.trace and self._grid and (self.events is None or filters != self._filtered):
            self._filtered = filters
            self.events = FrameEvents(self.trace, self._grid, self._began, *filters)

    def _read_trace(self) -> None:
        trace, playback = self.debugging.trace, self.session.playback
        if trace is not self.trace:
            self.trace, self.events, self.counts = trace, None, Counter()
            if trace and playback:
                self._grid, self._began = Grid.of(playback.run), playback.began
                self.counts.update(write.kind for write in trace.writes)
                self.counts.update(span.kind for span in trace.spans)

    def _read_machine(self) -> None:
        self.debugger = debugger = self.debugging.debugger
        if debugger is None:
            return
        self.chosen = None if self.session.playing else self._write_at_beam()
        self.show_place(self.chosen.place if self.chosen else None)
        self._register_breakpoints.clear()
        self.registers = debugger.registers()
        self.changed_registers = self._stops.changed("processor", self.registers)
        self.regions = debugger.regions()
        compared = (region for region in self.regions if region.size <= COMPARED_BYTES)
        memory = {region: debugger.read(region.start, region.size) for region in compared}
        self.memory_before = self._stops.previous("memory", memory) or {}

    def _write_at_beam(self) -> Write | None:
        """The write that was clicked, or that a breakpoint stopped at. Several can share a time."""
        stop, now = self.debugging.stopped_by, self.session.cycle
        if stop and stop.kind == "write" and self.trace:
            made = [write for write in self.trace.writes if self.time_after(write) == now]
            named = (write for write in made if write.register in stop.label)
            return next(named, made[-1] if made else None)
        stays = self.chosen and self.time_after(self.chosen) == now and not stop
        return self.chosen if stays else None

    def time_after(self, write: Write) -> int:
        """Where the beam goes to show a write as made."""
        if self.debugger is None or self.trace is None:
            return write.cycle
        return min(self.debugger.time_after(write), self.trace.ended)

    def choose(self, write: Write) -> None:
        """Take the beam to just after a write, and show its author."""
        self.chosen, self.debugging.stopped_by = write, None
        self.session.seek_cycle(self.session.frame, self.time_after(write))

    def breaks_on(self, write: Write) -> bool:
        return self._breakpoint_on(write.register) in self.debugging.breakpoints

    def toggle_write_breakpoint(self, write: Write) -> None:
        if (stop := self._breakpoint_on(write.register)) and self.breaks_on(write):
            self.debugging.remove_breakpoint(stop)
        else:
            self.debugging.add_breakpoint(write.register)

    def _breakpoint_on(self, register: str) -> Breakpoint | None:
        if register not in self._register_breakpoints and self.debugger:
            try:
                self._register_breakpoints[register] = self.debugger.breakpoint(register)
            except InputError:
                self._register_breakpoints[register] = None
        return self._register_breakpoints.get(register)

    def add_watch(self, text: str) -> None:
        """A name that is unknown is kept, since a variable may only come to exist later."""
        if text not in self.debugging.watches:
            self.debugging.watches.append(text)

    def show_place(self, place: int | None) -> None:
        """Bring a place into the listing, or with None the one that runs next."""
        self.listing = self.debugger.listing(place) if self.debugger else None
        self.marked = place
        self.scroll_to = self.listing.current if place is None and self.listing else place

    def go_to(self, text: str) -> None:
        """Show a line, a function or an address in the listing."""
        if self.debugger:
            found = self.debugger.breakpoint(text)
            if found.kind != "place":
                fix = "Type a line's number, a function or an address."
                raise InputError(f'"{text}" is not a place in the program', fix=fix)
            self.show_place(int(found.target))

    def find_memory(self, text: str) -> tuple[Region, int]:
        """The region and the address of a symbol, or of a number in hexadecimal."""
        if digits := re.fullmatch(r"(?:0x|[&$#])?([0-9a-f]+)", text.strip(), re.IGNORECASE):
            address = int(digits[1], 16)
        else:
            address = self._address_of(text.strip())
        for region in self.regions:
            if 0 <= address - region.start < region.size:
                return region, address
        starts = ", ".join(f"{region.name} at {self.hex(region.start)}" for region in self.regions)
        raise InputError(f"there is no memory at {self.hex(address)}", fix=f"There is {starts}.")

    def _address_of(self, name: str) -> int:
        address = self.debugger.address_of(name) if self.debugger else None
        if address is None:
            raise InputError(f'"{name}" has no address', fix="Type an address in hexadecimal.")
        return address

    def hex(self, value: int) -> str:
        """A number as this machine's programmers write it."""
        sign, size = "-" if value < 0 else "", abs(value)
        if self._state.machine == "cpc":
            return f"{sign}&{size:0{2 if size <= 0xFF else 4}X}"
        return f"{sign}0x{size:0{4 if size <= 0xFFFF else 8}X}"

    def when(self, cycle: int) -> str:
        return "line {}, cycle {}".format(*self.debugging.position(cycle))

    @property
    def status(self) -> str:
        """Why the beam is where it is."""
        session, stop = self.session, self.debugging.stopped_by
        if session.playing:
            return "Playing until a breakpoint" if self.debugging.breakpoints else "Playing"
        if abs(session.reached - session.wanted) > 1:
            return f"Running to frame {session.wanted}: at {max(0, session.reached)}"
        return f"Stopped at {stop.label}" if stop else "Paused"
