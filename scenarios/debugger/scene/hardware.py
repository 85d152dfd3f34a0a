"""What a scene's debugger needs to know of one machine."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from scenarios.debugger.base import Cost, Region, Span, Write
from scenarios.debugger.scene.recording import Recording

SHOWN_BYTES = 16  # of a watch on a part of memory


class Decoded(NamedTuple):
    writes: list[Write]
    spans: list[Span]
    profile: list[Cost]


class Hardware(ABC):
    """A target is a register, a part of memory or an address, named as `target` returns it."""

    regions: ClassVar[tuple[Region, ...]]
    #: For "did you mean".
    names: ClassVar[tuple[str, ...]]

    @abstractmethod
    def trace(self, recording: Recording, python_lines: bool) -> Decoded:
        """Run the recording's frame, and put its changes in this machine's terms."""

    @abstractmethod
    def target(self, text: str) -> str | None:
        """The usual name of what the text means, or None if it is nothing of this machine's."""

    @abstractmethod
    def times_written(self, target: str, recording: Recording, writes: list[Write]) -> list[int]:
        """The cycles of a traced frame in which a target was written."""

    @abstractmethod
    def address(self, target: str) -> int | None:
        """Where a target begins in memory, if it is there."""

    @abstractmethod
    def read(self, address: int, size: int) -> bytes: ...

    @abstractmethod
    def value(self, target: str) -> str:
        """What a target holds now, as a watch shows it."""


def hex_bytes(shown: bytes, size: int) -> str:
    """The first bytes of `size`."""
    return shown.hex(" ").upper() + (" ..." if size > len(shown) else "")
