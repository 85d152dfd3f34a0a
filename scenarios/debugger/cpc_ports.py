"""Turns a frame's OUTs into writes to named registers, by playing them to a copy of the chips."""

import re
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

import numpy as np

from beamcore.errors import InputError
from cpcsim import bus, memory, ppi
from cpcsim.colours import HARDWARE_TO_FIRMWARE
from cpcsim.hardware import BORDER, OUT, PSG
from cpcsim.machine import Machine
from cpcsim.video import crtc, gate_array
from cpcsim.video.state import STATE, word_index
from scenarios.debugger.base import Author, Write

Kind = Literal["video", "palette", "memory", "sound", "system"]


class Register(NamedTuple):
    name: str
    kind: Kind
    #: Where the chips' state has it, as a word.
    word: int


def _register(name: str, kind: Kind, field: str, number: int = 0) -> Register:
    return Register(name, kind, word_index(field) + number)


_INKS = [
    _register("BORDER" if pen == BORDER else f"INK {pen}", "palette", "pens", pen)
    for pen in range(BORDER + 1)
]
_CRTC = [_register(f"CRTC R{n}", "video", "crtc", n) for n in range(16)]
_PSG = [_register(f"PSG R{n}", "sound", "psg", n) for n in range(16)]
_PPI = [
    *(_register(f"PPI {port}", "system", "ppi_ports", n) for n, port in enumerate("ABC")),
    _register("PPI CONTROL", "system", "ppi_control"),
]
_PEN = _register("PEN SELECT", "system", "selected_pen")
_MODE = _register("MODE", "video", "next_mode")
_LOWER_ROM = _register("LOWER ROM", "memory", "lower_rom_enabled")
_UPPER_ROM = _register("UPPER ROM", "memory", "upper_rom_enabled")
_ROM_NUMBER = _register("ROM SELECT", "memory", "upper_rom_number")
_RAM = _register("RAM SELECT", "memory", "ram_configuration")
_CRTC_SELECT = _register("CRTC SELECT", "system", "selected_register")
_COUNTER = _register("INTERRUPT COUNTER", "system", "interrupt_lines")
_PSG_SELECTED = word_index("psg_selected")
_SINGLES = _PEN, _MODE, _LOWER_ROM, _UPPER_ROM, _ROM_NUMBER, _RAM, _CRTC_SELECT, _COUNTER

REGISTERS = {each.name: each for each in (*_INKS, *_CRTC, *_PSG, *_PPI, *_SINGLES)}
#: Each stands for all the registers whose names start with it.
GROUPS = ("INK", "CRTC", "PSG", "PPI")
#: These only choose what a later write reaches.
SELECTORS = _PEN.name, _CRTC_SELECT.name
# A scenario calls the CRTC's registers R0 to R15.
_TYPED = {name.replace(" ", ""): name for name in (*REGISTERS, *GROUPS)} | {
    f"R{number}": each.name for number, each in enumerate(_CRTC)
}
_PORT = re.compile(r"(?:PORT|OUT)(?:&H?|0X|\$|#)([0-9A-F]{4})")


def register_named(text: str) -> str | None:
    """The usual name of a register, a group, or a port that has none of these chips."""
    typed = re.sub(r"[\s_]", "", text.upper())
    if not (port := _PORT.fullmatch(typed)):
        return _TYPED.get(typed)
    if _has_chip(int(port[1], 16)):
        fix = "Name the register, as in INK 1, MODE, CRTC R12, PPI C or RAM SELECT."
        raise InputError(f"writes to port &{port[1]} go by their register's name", fix=fix)
    return f"PORT &{port[1]}"


def is_write_to(write: Write, name: str) -> bool:
    return write.register == name or (name in GROUPS and write.register.startswith(name))


def _has_chip(port: int) -> bool:
    deselects = crtc.DESELECT | memory.RAM_DESELECT | memory.ROM_DESELECT | ppi.DESELECT
    return port & deselects != deselects


class Output(NamedTuple):
    """An OUT, or a write straight to a sound register."""

    cycle: int
    target: int
    value: int
    kind: int
    author: Author
    #: Where the firmware is sending its inks, who asked for each pen's.
    ink_authors: tuple[Author | None, ...] = ()


class Chips:
    """A copy of a machine's chips, as they are now."""

    def __init__(self, machine: Machine) -> None:
        self._state = np.array([machine.chip_state()], STATE)
        self._state["psg_log_rows"] = 0
        self._words = self._state.view(np.int64).data

    def value(self, register: Register) -> int:
        """A colour is given as BASIC numbers it."""
        value = self._words[register.word]
        return HARDWARE_TO_FIRMWARE[value] if register.kind == "palette" else value

    def watch(self, name: str) -> int:
        """The value of what `register_named` has named."""
        if name in GROUPS:
            first = next(each for each in REGISTERS if each.startswith(name))
            raise InputError(f"{name} is several registers", fix=f"Name one, as in {first}.")
        if name not in REGISTERS:
            raise InputError("a port keeps no value", fix="Watch a register or an address.")
        return self.value(REGISTERS[name])

    def play(self, outputs: Iterable[Output]) -> Iterator[Write]:
        """Outputs that are due together are made in the order given."""
        for output in sorted(outputs, key=attrgetter("cycle")):
            if output.kind != PSG and not _has_chip(output.target):
                name = f"PORT &{output.target:04X}"
                yield Write(output.cycle, name, output.value, None, "system", *output.author)
                continue
            pen = self._words[_PEN.word]
            for register, before in self._apply(output):
                author = output.author
                if output.ink_authors and register.kind == "palette":
                    author = output.ink_authors[pen] or author
                value = self.value(register)
                yield Write(output.cycle, register.name, value, before, register.kind, *author)

    def _apply(self, output: Output) -> list[tuple[Register, int | None]]:
        """Make a write. Returns the registers that it reached, each with its value before."""
        target, value = output.target, output.value
        if output.kind == PSG:
            before = [(each, self.value(each)) for each in _PSG[target : target + 1]]
            bus.write_psg(self._state, target, value)
            return list(before)
        reached: list[tuple[Register, int | None]] = [
            (each, None if each is _COUNTER else self.value(each))  # this copy counts no lines
            for each in self._reached(target, value)
        ]
        sound = _PSG[self._words[_PSG_SELECTED] % len(_PSG)]
        sound_before = self.value(sound)
        if bus.out(self._state, target, value, False) >= 0:
            if output.kind == OUT:
                reached.append((sound, sound_before))
            else:
                self._words[sound.word] = sound_before
        return reached

    def _reached(self, port: int, value: int) -> Iterator[Register]:
        """Each chip decodes only a few address bits, so one OUT can reach several."""
        if port & gate_array.PORT_MASK == gate_array.PORT:
            yield from self._in_gate_array(value)
        function = port & (crtc.DESELECT | crtc.FUNCTION)
        if function == crtc.SELECT_REGISTER:
            yield _CRTC_SELECT
        elif function == crtc.WRITE_REGISTER:
            selected = self._words[_CRTC_SELECT.word]
            yield from _CRTC[selected : selected + 1]
        if not port & memory.RAM_DESELECT and value >> 6 == memory.SELECT_RAM:
            yield _RAM
        if not port & memory.ROM_DESELECT:
            yield _ROM_NUMBER
        if not port & ppi.DESELECT:
            yield _PPI[port >> 8 & 3]

    def _in_gate_array(self, value: int) -> list[Register]:
        function = value >> 6
        if function == gate_array.SELECT_PEN:
            return [_PEN]
        if function == gate_array.SET_COLOUR:
            return [_INKS[self._words[_PEN.word]]]
        if function != gate_array.CONFIGURE:
            return []
        # One byte holds all of these, and each interrupt writes it twice. Name what it changes.
        settings = {
            _MODE: value & 3,
            _LOWER_ROM: not value & gate_array.LOWER_ROM_OFF,
            _UPPER_ROM: not value & gate_array.UPPER_ROM_OFF,
        }
        changed = [each for each, setting in settings.items() if self.value(each) != setting]
        if value & gate_array.RESET_INTERRUPT:
            changed.append(_COUNTER)
        return changed or [_MODE]
