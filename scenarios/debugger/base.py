"""What the studio asks of a running program, in terms that suit a scene, BASIC, a ROM or a disc.

Times are machine cycles. A breakpoint never stops a kernel: a frame is traced whole, the trace says
when each breakpoint was met, and a run is then brought to that time. So stepping back costs no more
than stepping on.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from scenarios.runtime.runner import Runner


class Author(NamedTuple):
    """Who made a write, or took some time."""

    name: str
    place: int | None = None


class Write(NamedTuple):
    """A write to a hardware register, or a run of writes to a palette or to video memory."""

    cycle: int
    #: As the scenario and the docs name it: "BG0HOFS", "PALETTE", "CRTC R12", "INK 3".
    register: str
    value: int
    #: The value that it replaced, where that is known.
    before: int | None
    #: Its colour in the event view.
    kind: Literal["video", "palette", "memory", "sound", "system"]
    #: Who made it: a function, "BASIC line 120", "DMA 0", "raster.py line 12", "layer sky".
    author: str
    #: The author's place in the listing, where it has one.
    place: int | None = None


class Span(NamedTuple):
    """Time that the event view shades: an interrupt's handler, a DMA, a wait."""

    start: int
    end: int
    name: str
    kind: Literal["interrupt", "dma", "waiting"]


class Cost(NamedTuple):
    """A function's, a line's or an activity's own share of a frame."""

    name: str
    cycles: int
    place: int | None = None


class Breakpoint(NamedTuple):
    """Made by `Debugger.breakpoint`. A "place" has a listing's place, and a "write" a name."""

    kind: Literal["place", "write"]
    target: int | str
    label: str


class Hit(NamedTuple):
    """A run advanced to `cycle` is about to run the place, or has just made the write."""

    cycle: int
    breakpoint: Breakpoint


class FrameTrace(NamedTuple):
    """One frame. The profile has the dearest first, and the other lists are in order of time."""

    began: int
    ended: int
    writes: list[Write]
    spans: list[Span]
    profile: list[Cost]
    hits: list[Hit]


class Search(NamedTuple):
    hits: list[Hit]
    #: Works out the whole trace, as long as the run has gone no further.
    trace: Callable[[], FrameTrace]


class ListingLine(NamedTuple):
    """A line of a program, or an instruction. `place` is its number or address."""

    place: int
    margin: str
    text: str
    #: The symbol that starts here.
    label: str = ""


class Listing(NamedTuple):
    title: str
    lines: Sequence[ListingLine]
    #: The place that runs next.
    current: int | None
    #: The letters of that line's text that run next, where a line has several statements.
    statement: range = range(0)


class Region(NamedTuple):
    name: str
    start: int
    size: int


class Debugger(ABC):
    """A view of one run. Nothing here changes its frames, and only running a frame advances it.

    A name that means nothing to the program raises `InputError`, with the names that are near it.
    """

    #: What one step runs: "instruction" or "statement". Empty if the run has no steps.
    step_unit = ""

    def __init__(self, run: Runner) -> None:
        self.run = run

    @abstractmethod
    def trace_frame(self, breakpoints: Collection[Breakpoint] = ()) -> FrameTrace:
        """Run one whole frame, from between two frames."""

    def search_frame(self, breakpoints: Collection[Breakpoint]) -> Search:
        """The same, for Play, which needs no more than the hits of most frames."""
        trace = self.trace_frame(breakpoints)
        return Search(trace.hits, lambda: trace)

    @abstractmethod
    def trace_steps(self) -> Sequence[int]:
        """Run one whole frame, and give the time at which each of its steps is next to run."""

    def time_after(self, write: Write) -> int:
        """The first time at which a run has made a write."""
        return write.cycle

    @abstractmethod
    def breakpoint(self, text: str) -> Breakpoint:
        """A breakpoint as typed: a line, a function, an address, a register or a variable."""

    def breakpoint_at(self, place: int) -> Breakpoint:
        """A breakpoint at a place of the listing, or at the nearest that can be stopped at."""
        listing = self.listing(place)
        lines = listing.lines if listing else ()
        labels = (line.label or line.margin.strip() for line in lines if line.place == place)
        return Breakpoint("place", place, next(labels, str(place)))

    @abstractmethod
    def listing(self, around: int | None = None) -> Listing | None:
        """The whole program, or the machine code around a place: by default, the current one."""

    def registers(self) -> dict[str, str]:
        """The processor's registers and flags, by name."""
        return {}

    @abstractmethod
    def regions(self) -> list[Region]:
        """The memory that `read` reaches."""

    def address_of(self, name: str) -> int | None:
        """Where a symbol or a register is, for `read`. None if it is not in memory."""
        return None

    @abstractmethod
    def read(self, address: int, size: int) -> bytes:
        """Bytes inside one region, with none of a real read's side effects."""

    @abstractmethod
    def watch(self, text: str) -> str:
        """The value of a variable, a register or an address, as it is to be shown."""
