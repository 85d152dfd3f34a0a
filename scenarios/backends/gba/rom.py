"""A GBA that runs the user's ROM. Frame 0 runs from the entry point to the first V-blank."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from beamcore import kinds
from beamcore.errors import InputError
from beamcore.files import read_bytes, track
from gbasim import clock
from gbasim.console import Console
from gbasim.system.state import ROM_SIZE, SAVE_SIZE
from scenarios.backends.base import parse_register
from scenarios.backends.gba.backend import GbaBackend
from scenarios.backends.gba.rom_variables import RomVariables
from scenarios.context import RunContext

if TYPE_CHECKING:
    from scenarios.assets.elf.symbols import Symbols

KEYINPUT_ORDER = ("a", "b", "select", "start", "right", "left", "up", "down", "r", "l")
SMALLEST_SAVE = 512
CLOCK_BYTES = 16  # mGBA appends the state of a cartridge's clock
MAX_SAVE_BYTES = SAVE_SIZE + CLOCK_BYTES
_VBLANK = clock.HEIGHT * clock.CYCLES_PER_LINE


class RomBackend(GbaBackend):
    missed_cycles = clock.CYCLES_PER_FRAME - _VBLANK

    def __init__(self, context: RunContext) -> None:
        self.context, source = context, context.source
        table = source.scenario.gba
        assert table.rom is not None
        if context.save is None and table.save is not None:
            with source.at("gba", "save"):
                context.save = read_save(source.file(table.save))
        with source.at("gba", "rom"):
            self.rom_path = source.file(table.rom)
            self.machine = Console(self.rom_path, context.save or None)
        self.symbols = self._find_symbols()
        self.variables = RomVariables(self.machine, self.symbols, self.rom_path)
        #: The buttons that scripts hold down.
        self.script_keys: set[str] = set()
        self._end = 0

    def begin_frame(self) -> None:
        # From the clock, as a script may have restored a snapshot of any cycle.
        cycle, period = self.machine.cycle, clock.CYCLES_PER_FRAME
        self._end = cycle + period - (cycle - _VBLANK) % period

    def update_keypad(self) -> None:
        """A button that went down and up within one frame counts for that frame."""
        keys = self.context.keys
        self.machine.buttons = _button_mask(keys.held | keys.pressed | self.script_keys)

    def names_variable(self, name: str) -> bool:
        """Whether a write's target is one of the game's variables, and no register or address."""
        with contextlib.suppress(InputError):
            if parse_register(name)[0] == self.name:
                return False
        if self.symbols is None or name[:1] in "0123456789":
            return False
        return not name.isupper() or self.symbols.get(name) is not None  # or a misspelt register

    def _find_symbols(self) -> "Symbols | None":
        source, rom = self.context.source, self.rom_path
        if (named := source.scenario.gba.elf) is not None:
            with source.at("gba", "elf"):
                return self._matching(source.file(named))
        if _is_elf(rom):
            from scenarios.assets.elf.symbols import Symbols

            return Symbols(rom)
        # Cargo's output has no ending.
        for path in rom.with_suffix(".elf"), Path(f"{rom}.elf"), rom.with_suffix(""):
            if path.suffix:
                track(path)
            if _is_elf(path):
                try:
                    return self._matching(path)
                except InputError as error:
                    self.context.notices.add(f"{path.name} is not used: {error.cause}.")
        return None

    def _matching(self, path: Path) -> "Symbols":
        from scenarios.assets.elf.symbols import Symbols

        symbols, rom = Symbols(path), self.rom_path
        if not (path.samefile(rom) or symbols.matches(read_bytes(rom, ROM_SIZE))):
            cause = f"{rom.name} was not built from it"
            raise InputError(cause, file=path, fix="Build both again.")
        return symbols


def read_save(path: Path) -> bytes:
    """A `.sav` file: the bytes of a cartridge's save memory, which may be any at all."""
    data = read_bytes(path, MAX_SAVE_BYTES)
    if len(data) % SMALLEST_SAVE not in (0, CLOCK_BYTES):
        kind = kinds.kind_of(data)
        what = f"it is {kind.name}" if kind else f"it has {len(data):,} bytes"
        fix = "A .sav has 512 bytes, or 8, 32, 64 or 128 KiB. Move this file away, or name another."
        raise InputError(f"{what}, and is no saved game", file=path, fix=fix)
    return data


def _is_elf(path: Path) -> bool:
    with contextlib.suppress(OSError):
        return os.path.isfile(path) and kinds.kind_of_file(path) is kinds.ELF  # noqa: PTH113
    return False


def _button_mask(keys: Iterable[str]) -> int:
    return sum(1 << KEYINPUT_ORDER.index(key) for key in keys if key in KEYINPUT_ORDER)
