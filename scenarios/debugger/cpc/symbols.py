"""Names for the addresses of a CPC run: the program's labels, and the firmware's entries."""

import functools
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from cpcsim.assembler import Assembly
from cpcsim.basic.interpreter import Interpreter
from cpcsim.firmware import addresses, entries, rom
from cpcsim.firmware.packs import INTERRUPT_CODE
from cpcsim.memory import LOWER_ROM, MEMORY_BYTES
from scenarios.backends.cpc import labels
from scenarios.backends.cpc.labels import Routine
from scenarios.debugger.base import Author
from scenarios.debugger.cpc.places import IN_RAM, IN_ROM, address_of, basic_line
from scenarios.format.reader import Source

#: The jump block's entries that have a documented name.
FIRMWARE_CALLS = {entry: name for entry, name in entries.NAMES.items() if name.isupper()}
_START = attrgetter("start")
_LARGEST_VARIABLE = 4
_LOWEST_OPERAND = 0x100  # a smaller word is more likely to be a count than a label


class Symbols:
    def __init__(self, source: Source, basic: Interpreter) -> None:
        self._source, self._basic, self._machine = source, basic, basic.clock.machine

    def address(self, name: str) -> int | None:
        """Letter case is ignored. A name in C may leave out the compiler's underscore."""
        known = {each.upper(): address for each, address in self.names().items()}
        name = " ".join(name.upper().split())
        spellings = name, f"_{name}", name.replace("_", " ")
        return next((known[each] for each in spellings if each in known), None)

    def names(self) -> dict[str, int]:
        known = {name: entry for entry, name in FIRMWARE_CALLS.items()}
        for address, name in self.commands().items():  # its routine comes before its jump
            known.setdefault(f"|{name}", address)
        for assembly in reversed(self._assemblies()):
            known |= assembly.labels
        return known

    def commands(self) -> dict[int, str]:
        """8BP's commands, by the address that BASIC calls."""
        library = self._basic.library.eightbp
        return dict(library.routines) if library else {}

    def routine(self, address: int) -> Routine | None:
        """The labelled code that holds an address. A source must match what is in RAM."""
        for assembly in self._assemblies():
            routines = _sorted_routines(_Identity(assembly))
            if number := bisect_right(routines, address, key=_START):
                found = routines[number - 1]
                if address < found.end and self._is_loaded(found, assembly):
                    return found
        return None

    def label(self, address: int) -> str | None:
        """The name that starts at an address of RAM."""
        if (routine := self.routine(address)) and routine.start == address:
            return routine.name
        if address in FIRMWARE_CALLS and self._has_jump_block():
            return FIRMWARE_CALLS[address].replace(" ", "_")
        library = self._basic.library.eightbp
        return f"|{library.routines[address]}" if library and address in library.routines else None

    def operand(self, word: int) -> str | None:
        return self.label(word) if word >= _LOWEST_OPERAND else None

    def author(self, place: int) -> Author:
        if place < IN_RAM:
            return basic_line(place)
        address = address_of(place)
        if place < IN_ROM and (routine := self.routine(address)):
            offset = address - routine.start
            return Author(f"{routine.name}+{offset}" if offset else routine.name, place)
        return Author(f"&{address:04X}", place)

    def firmware_map(self) -> bytearray:
        """Whether each byte of `Machine.memory` is the firmware's. A game may have replaced it."""
        roms, at = rom.build(), addresses.INTERRUPT_JUMP
        found = bytearray(LOWER_ROM).ljust(MEMORY_BYTES, b"\1")
        restarts = roms.lower[: addresses.USER_RESTART].tobytes()
        for start, code in (0, restarts), *roms.kernel, (entries.START, entries.IMAGE):
            if labels.is_in_ram(self._machine, start, code):
                found[start : start + len(code)] = b"\1" * len(code)
        found[at] = self._machine.ram[at : at + 3].tobytes() == INTERRUPT_CODE[:3]
        return found

    def _is_loaded(self, routine: Routine, assembly: Assembly) -> bool:
        """A variable or a buffer soon differs from its source, so it goes by the code around it."""
        if labels.is_in_ram(self._machine, routine.start, routine.code):
            return True
        is_data = len(routine.code) <= _LARGEST_VARIABLE or len(set(routine.code)) == 1
        return is_data and any(
            labels.is_in_ram(self._machine, origin, code)
            for origin, code in assembly.segments
            if 0 <= routine.start - origin < len(code)
        )

    def _has_jump_block(self) -> bool:
        return labels.is_in_ram(self._machine, entries.START, entries.IMAGE)

    def _assemblies(self) -> list[Assembly]:
        library = self._basic.library.eightbp
        # The labels of a binary's data are made up, and there is no source to match them with.
        return [*self._files, library.data] if library and library.data.segments else self._files

    @functools.cached_property
    def _files(self) -> list[Assembly]:
        return _read_files(_Identity(self._source))


class _Identity:
    """Lets a cache go by which object it was given. Each traced frame has a new debugger."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value


@functools.lru_cache(maxsize=4)
def _read_files(source: _Identity) -> list[Assembly]:
    named = labels.read_named(source.value)
    return [named] if named else list(labels.read_beside(source.value))


@functools.lru_cache(maxsize=16)
def _sorted_routines(assembly: _Identity) -> Sequence[Routine]:
    return sorted(labels.routines(assembly.value))
