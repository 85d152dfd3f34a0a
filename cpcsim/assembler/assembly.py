"""The assembler's result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Segment(NamedTuple):
    address: int
    data: bytes


class Save(NamedTuple):
    """A binary that a `save` directive names."""

    name: str
    address: int
    size: int
    entry: int


@dataclass(frozen=True)
class Assembly:
    """Bytes by address, and the names that the source gave. It can also be built by hand."""

    #: Runs of bytes, in the order of their addresses.
    segments: tuple[Segment, ...] = ()
    #: Addresses by label, in upper case.
    labels: Mapping[str, int] = field(default_factory=dict)
    #: The final values of the names that `equ` and `let` set, in upper case.
    constants: Mapping[str, int] = field(default_factory=dict)
    #: Every file that was read, the entry file first.
    files: tuple[Path, ...] = ()
    saves: tuple[Save, ...] = ()
