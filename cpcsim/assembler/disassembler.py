"""Turns bytes back into Z80 instructions, by the assembler's own table of forms."""

import functools
import re
from collections.abc import Callable
from typing import NamedTuple

from cpcsim.assembler import opcodes
from cpcsim.assembler.opcodes import Encoding, Field

LONGEST_INSTRUCTION = 4
_INDEXED_BITS = {bytes([prefix, opcodes.BITS]) for prefix in opcodes.INDEX_PREFIXES.values()}
_NUMBER = re.compile(r"\+?\bn\b")
# Spellings that the assembler takes besides the usual ones.
_UNUSUAL = re.compile(r"(add|adc|sbc) [^,]*|rst [1-7]")


class Instruction(NamedTuple):
    size: int
    text: str


def disassemble(
    code: bytes, address: int, label: Callable[[int], str | None] = lambda _: None
) -> Instruction:
    """The instruction that `code` starts with. Bytes that are no documented form become `db`."""
    table = _forms_by_opcode()
    opcode = code[:2] + code[3:4] if code[:2] in _INDEXED_BITS else code[:2]
    found = table.get(code[:1]) or table.get(opcode)
    if found is None or len(code) < _size(found[1]):
        # A prefix that changes nothing runs by itself, but ED and DD CB take their opcode along.
        size = 2 if code[0] == opcodes.EXTENDED else 4 if code[:2] in _INDEXED_BITS else 1
        return Instruction(len(code[:size]), "db " + ",".join(f"&{b:02X}" for b in code[:size]))
    form, encoding = found
    operands, size = [], 0
    for part in encoding:
        if isinstance(part, Field):
            operands.append(_operand(part, code[size:], address, label))
        size += _size((part,))
    return Instruction(size, _NUMBER.sub(lambda _: operands.pop(0), form))


def _operand(field: Field, code: bytes, address: int, label: Callable[[int], str | None]) -> str:
    offset = int.from_bytes(code[:1], signed=True, byteorder="little")
    if field is Field.BYTE:
        return f"&{code[0]:02X}"
    if field is Field.OFFSET:
        return f"{offset:+}"
    word = code[0] | code[1] << 8 if field is Field.WORD else (address + 2 + offset) & 0xFFFF
    return label(word) or f"&{word:04X}"


def _size(encoding: Encoding) -> int:
    return len(encoding) + encoding.count(Field.WORD)


@functools.cache
def _forms_by_opcode() -> dict[bytes, tuple[str, Encoding]]:
    table: dict[bytes, tuple[str, Encoding]] = {}
    for form, encoding in opcodes.forms().items():
        if not _UNUSUAL.fullmatch(form):
            text = f"rst &{int(form[4:]):02X}" if form.startswith("rst") else form
            table.setdefault(bytes(p for p in encoding if isinstance(p, int)), (text, encoding))
    return table
