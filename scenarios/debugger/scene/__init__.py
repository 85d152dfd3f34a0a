"""The debugger of a scene, on either machine."""

from collections.abc import Collection, Sequence

from beamcore.errors import InputError
from scenarios.debugger.base import Breakpoint, Debugger, FrameTrace, Listing, ListingLine, Region


class SceneDebugger(Debugger):
    def trace_frame(self, breakpoints: Collection[Breakpoint] = ()) -> FrameTrace:
        began = self.run.machine.cycle
        self.run.step()
        return FrameTrace(began, self.run.machine.cycle, [], [], [], [])

    def trace_steps(self) -> Sequence[int]:
        self.run.step()
        return []

    def breakpoint(self, text: str) -> Breakpoint:
        raise InputError(f'there is no "{text}" to stop at')

    def listing(self, around: int | None = None) -> Listing:
        source = self.run.source
        lines = [ListingLine(n, str(n), text) for n, text in enumerate(source.text.split("\n"), 1)]
        return Listing(source.path.name, lines, None)

    def regions(self) -> list[Region]:
        return []

    def read(self, address: int, size: int) -> bytes:
        raise InputError(f"there is no memory at {address:#x}")

    def watch(self, text: str) -> str:
        raise InputError(f'there is no "{text}" to watch')
