"""The labels of a CPC program's machine code: from a symbol file, or from its source."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from beamcore.errors import InputError
from cpcsim.hardware import RAM_BYTES
from cpcsim.machine import Machine
from scenarios.format.reader import Source

if TYPE_CHECKING:
    from cpcsim.assembler import Assembly

LONGEST_ROUTINE = 0x1000  # a symbol file gives no sizes, so its last label must end somewhere
_BESIDE = ("{}.noi", "obj/{}.noi", "{}.sym", "{}.asm")  # CPCtelera links into obj
_LEAST_MATCH = 0.75  # of a routine's bytes, since code often patches itself


class Routine(NamedTuple):
    """From a label to the next. A symbol file gives no `code`."""

    start: int
    end: int
    name: str
    code: bytes = b""


def read_named(source: Source) -> Assembly | None:
    """The file that the scenario names as its symbols."""
    if (written := source.scenario.cpc.symbols) is None:
        return None
    with source.at("cpc", "symbols"):
        return _read(source.file(written))


def read_beside(source: Source) -> Iterator[Assembly]:
    """The files that are named after the scenario's disc or program."""
    scenario = source.scenario
    for written in filter(None, [scenario.cpc.disc, *scenario.script_files]):
        program = source.file(written)
        for pattern in _BESIDE:
            path = program.parent / pattern.format(program.stem)
            with contextlib.suppress(InputError):  # missing, or not meant for us
                yield _read(path)


def routines(assembly: Assembly) -> Iterator[Routine]:
    if not assembly.segments:
        for name, start, end in _extents(assembly.labels, 0, RAM_BYTES):
            yield Routine(start, min(end, start + LONGEST_ROUTINE), name)
    for origin, data in assembly.segments:
        for name, start, end in _extents(assembly.labels, origin, origin + len(data)):
            yield Routine(start, end, name, data[start - origin : end - origin])


def is_in_ram(machine: Machine, address: int, code: bytes) -> bool:
    same = machine.ram[address : address + len(code)] == np.frombuffer(code, np.uint8)
    return bool(np.count_nonzero(same) >= _LEAST_MATCH * len(code))


def _read(path: Path) -> Assembly:
    from cpcsim.assembler import Assembly, assemble
    from cpcsim.assembler.symbol_files import read_symbols

    if path.suffix.lower() == ".asm":
        return assemble(path, anywhere=True)
    return Assembly(labels=read_symbols(path))


def _extents(labels: Mapping[str, int], start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Each label in a range of addresses, with where it starts and where the next does."""
    names = {address: name for name, address in labels.items() if start <= address < end}
    for first, following in itertools.pairwise([*sorted(names), end]):
        yield names[first], first, following
