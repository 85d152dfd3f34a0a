"""ARM and Thumb code as a listing. Capstone decodes it, and the names are added here."""

import bisect
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gbasim.console import Console
from gbasim.debug.bios_calls import CALL_NAMES
from gbasim.system.bios.calls import CALL_OPCODE
from gbasim.system.state import BIOS_SIZE, WORD
from scenarios.assets.elf.symbols import Symbols
from scenarios.debugger.base import Listing, ListingLine, Region
from scenarios.debugger.rom.addresses import name_of, symbol_at

ARM, THUMB, DATA = "a", "t", "d"  # as an ELF's mapping symbols have them
REACH = 0x200  # the bytes that are listed on each side of a place
_NEARBY = 0x40  # the bytes around a place that are taken to be code of its kind
_ALWAYS = 0xE  # the condition of most ARM instructions
_BL_HALVES = (0x1E, 0x1F)  # the top five bits of each
_CONDITION = r"(?:eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
_BRANCH = re.compile(rf"bl?{_CONDITION}")
_NUMBER = r"#(-?(?:0x[0-9a-f]+|[0-9]+))"
_ACCESS = re.compile(rf"(\w+), \[(\w+)(?:, {_NUMBER})?\]")
_ARITHMETIC = re.compile(rf"(\w+), (?:(\w+), )?{_NUMBER}")
_ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12"}  # Capstone's names, and ours
_ALIAS = re.compile(rf"\b({'|'.join(_ALIASES)})\b")
_OPERATIONS = {
    "mov": lambda _, number: number,
    "add": lambda value, number: value + number,
    "sub": lambda value, number: value - number,
    "orr": lambda value, number: value | number,
    "lsl": lambda value, number: value << number,
}


class _Instruction(NamedTuple):
    address: int
    size: int
    mnemonic: str
    operands: str
    kind: str

    @property
    def target(self) -> int | None:
        """Where it branches to."""
        is_branch = _BRANCH.fullmatch(self.mnemonic) and self.operands.startswith("#")
        return int(self.operands[1:], 0) & WORD if is_branch else None

    @property
    def literal(self) -> int | None:
        """The address of the constant that it loads."""
        access = _ACCESS.fullmatch(self.operands)
        if not (access and access[2] == "pc" and re.fullmatch(f"ldr{_CONDITION}", self.mnemonic)):
            return None
        pc = self.address + (4 if self.kind == THUMB else 8) & ~3
        return pc + int(access[3] or "0", 0) & WORD


class Disassembler:
    def __init__(self, console: Console, symbols: Symbols | None) -> None:
        self._console, self._symbols = console, symbols

    def listing(self, place: int, region: Region) -> Listing:
        start = max(region.start, place - REACH & ~3)
        end = min(region.start + region.size, place + REACH & ~3)
        code = list(self._decode(start, self._console.peek(start, end - start), place))
        targets = {instruction.target for instruction in code}
        constants: dict[str, int] = {}
        lines, last_source = [], ""
        for instruction in code:
            address = instruction.address
            symbol = symbol_at(address, self._symbols)
            label = symbol.name if symbol and symbol.address == address else ""
            if label or address in targets:
                constants.clear()
            operands, note = self._explain(instruction, constants)
            source = self._source(address) if instruction.kind != DATA else last_source
            notes = [note, source if source != last_source else ""]
            last_source = source
            text = f"{instruction.mnemonic:<7} {operands}".rstrip()
            if any(notes):
                text = f"{text:<26} ; {', '.join(filter(None, notes))}"
            lines.append(ListingLine(address, f"{address:08X}", text, label))
        pc = self._console.registers["pc"]
        current = next((it.address for it in code if 0 <= pc - it.address < it.size), pc)
        symbol = symbol_at(place, self._symbols)
        title = [symbol.name if symbol else region.name, self._source(place)]
        return Listing(", ".join(filter(None, title)), lines, current)

    def _source(self, address: int) -> str:
        return self._symbols.lines.at(address) if self._symbols else ""

    def _decode(self, start: int, data: bytes, place: int) -> Iterator[_Instruction]:
        pc, literals = self._console.registers["pc"], set()
        running = THUMB if self._console.record["thumb"] else ARM
        unmarked = running if abs(pc - place) <= _NEARBY else _guess(data, place - start)
        address = start
        while piece := data[address - start :][:4]:
            kind = running if address == pc else self._marked(address) or unmarked
            if address in literals and address not in (pc, place):
                kind = DATA
            instruction = _decode_one(address, piece, kind)
            literals.add(instruction.literal)
            yield instruction
            address += instruction.size

    def _marked(self, address: int) -> str | None:
        """What the ELF says is at an address. Code that a game copies by itself is not marked."""
        if address < BIOS_SIZE:
            return ARM
        for section in self._symbols.sections if self._symbols else ():
            if self._symbols and section.address <= address < section.end:
                marks = self._symbols.mapping
                index = bisect.bisect(marks, address, key=lambda mark: mark[0])
                if index and marks[index - 1][0] >= section.address:
                    return marks[index - 1][1]
        return None

    def _explain(self, instruction: _Instruction, constants: dict[str, int]) -> tuple[str, str]:
        """Its operands with names, and a note. `constants` follows registers' known values."""
        mnemonic, operands = instruction.mnemonic, instruction.operands
        if instruction.kind == DATA:
            constants.clear()
            return operands, self._value_name(int(operands, 0))
        if (target := instruction.target) is not None:
            if re.fullmatch(f"b|bl{_CONDITION}", mnemonic):
                constants.clear()
            return name_of(target, self._symbols) or f"{target:#010x}", ""
        if mnemonic.startswith("svc"):
            constants.clear()
            number = int(operands[1:], 0) >> (16 if instruction.kind == ARM else 0)
            return operands, CALL_NAMES[number] if number < len(CALL_NAMES) else ""
        first = operands.partition(",")[0]
        if (literal := instruction.literal) is not None:
            value = self._word(literal)
            constants.pop(first, None)
            if mnemonic == "ldr":
                constants[first] = value
            return f"{first}, ={value:#010x}", self._value_name(value)
        note = ""
        if (access := _ACCESS.fullmatch(operands)) and access[2] in constants:
            note = self._value_name(constants[access[2]] + int(access[3] or "0", 0))
        _follow(mnemonic, operands, constants)
        return operands, note

    def _word(self, address: int) -> int:
        """The processor cannot read the BIOS from outside it, and a debugger can."""
        if address < BIOS_SIZE:
            return int.from_bytes(self._console.peek(address & ~3, 4), "little")
        return self._console.read(address & ~3, 4)

    def _value_name(self, value: int) -> str:
        if value < BIOS_SIZE:  # far more often a number than an address
            return ""
        function = self._symbols and self._symbols.function_at(value)
        return name_of(value & ~1 if function else value, self._symbols)


def _follow(mnemonic: str, operands: str, constants: dict[str, int]) -> None:
    """Compilers build a register's address from small numbers. Forget all else that may change."""
    found, operation = _ARITHMETIC.fullmatch(operands), _OPERATIONS.get(mnemonic.removesuffix("s"))
    if found and operation:
        source = constants.get(found[2] or found[1])
        if source is not None or mnemonic.startswith("mov"):
            constants[found[1]] = operation(source, int(found[3], 0)) & WORD
            return
    writes_back = "!" in operands or "]," in operands
    if mnemonic.startswith(("bx", "ldm", "pop")) or operands.startswith("pc") or writes_back:
        constants.clear()
    elif not mnemonic.startswith(("str", "cmp", "cmn", "tst", "teq")):
        written = 2 if mnemonic.startswith(("umull", "umlal", "smull", "smlal")) else 1
        for register in operands.split(", ")[:written]:
            constants.pop(register, None)


def _guess(data: bytes, offset: int) -> str:
    """Nearly all ARM instructions begin with the same four bits, and few Thumb pairs do."""
    first = max(0, offset - _NEARBY // 2) & ~3
    words = np.frombuffer(data[first : first + _NEARBY], "<u4")
    return ARM if offset % 4 == 0 and 2 * np.sum(words >> 28 == _ALWAYS) >= len(words) else THUMB


def _decode_one(address: int, piece: bytes, kind: str) -> _Instruction:
    if kind == THUMB:  # given more, Capstone would find Thumb-2's long instructions
        halves = tuple(byte >> 3 for byte in piece[1::2])
        piece = piece if halves == _BL_HALVES else piece[:2]
    elif address % 4:
        piece, kind = piece[:2], DATA
    value = int.from_bytes(piece, "little")
    if address < BIOS_SIZE and value == CALL_OPCODE:
        return _Instruction(address, len(piece), "compute", "r12", kind)
    if kind != DATA:
        for _, size, mnemonic, operands in _capstone(kind).disasm_lite(piece, address, 1):
            operands = _ALIAS.sub(lambda alias: _ALIASES[alias[0]], operands)
            return _Instruction(address, size, mnemonic, operands, kind)
    directive = ".word" if len(piece) == 4 else ".hword"
    return _Instruction(address, len(piece), directive, f"0x{value:0{2 * len(piece)}x}", DATA)


@cache
def _capstone(kind: str) -> Any:
    import capstone

    mode = capstone.CS_MODE_THUMB if kind == THUMB else capstone.CS_MODE_ARM
    return capstone.Cs(capstone.CS_ARCH_ARM, mode)
