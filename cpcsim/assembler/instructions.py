"""Turns a Z80 instruction into bytes, by finding its form in `opcodes`."""

from itertools import accumulate

from beamcore.errors import InputError
from cpcsim.assembler import opcodes
from cpcsim.assembler.expressions import quoted
from cpcsim.assembler.opcodes import Field
from cpcsim.assembler.symbols import Symbols

_NAMES = """
    adc add and bit call ccf cp cpd cpdr cpi cpir cpl daa dec di djnz ei ex exx halt im in inc ind
    indr ini inir jp jr ld ldd lddr ldi ldir neg nop or otdr otir out outd outi pop push res ret
    reti retn rl rla rlc rlca rld rr rra rrc rrca rrd rst sbc scf set sla sll sra srl sub xor
"""
MNEMONICS = frozenset(_NAMES.split())

_PLAIN_REGISTERS = "a b c d e h l i r af af' bc de hl sp ix iy ixh ixl iyh iyl"
_REGISTERS = {name: name for name in _PLAIN_REGISTERS.split()} | {
    spelling: f"i{index}{half}"
    for index in "xy"
    for half in "hl"
    for spelling in (half + index, index + half)
}
_POINTERS = ("bc", "de", "hl", "sp", "c")
#: Which operand is a number within the opcode, by mnemonic.
_IN_OPCODE = {"bit": 0, "res": 0, "set": 0, "rst": 0, "im": 0, "out": 1}


def encode(mnemonic: str, operands: list[list[str]], address: int, symbols: Symbols) -> bytes:
    """An instruction's bytes. Their number never depends on a value that is not known yet."""
    if operands[1:] and not operands[0]:  # WinAPE passes over this comma, as in 8BP's "djnz ,x"
        operands = operands[1:]
    shapes, expressions = [], []
    for position, tokens in enumerate(operands):
        shape, expression = _shape(mnemonic, tokens, position, len(operands))
        if shape == "n" and _IN_OPCODE.get(mnemonic) == position:
            shape = str(symbols.value(tokens) or 0)
        elif expression is not None:
            expressions.append(expression)
        shapes.append(shape)
    form = f"{mnemonic} {','.join(shapes)}".strip()
    forms = opcodes.forms()
    # Where no form reads memory, as in "cp (2+3)", brackets only group.
    encoding = forms.get(form) or forms.get(form.replace("(n)", "n"))
    if encoding is None:
        written = f"{mnemonic} {','.join(''.join(tokens) for tokens in operands)}".strip()
        raise InputError(f"the Z80 has no instruction {quoted(written)}", fix=_examples(mnemonic))
    values = map(symbols.value, expressions)
    return b"".join(
        bytes([part]) if isinstance(part, int) else _field(part, next(values), address, symbols)
        for part in encoding
    )


def _shape(name: str, tokens: list[str], position: int, count: int) -> tuple[str, list[str] | None]:
    """An operand as `opcodes` writes it, and its expression if it has one."""
    words = [token.lower() for token in tokens]
    if len(words) == 1:
        is_test = name == "ret" or (name in ("jp", "jr", "call") and position < count - 1)
        if (is_test and words[0] in opcodes.CONDITIONS) or (name, words[0]) == ("in", "f"):
            return words[0], None
        if words[0] in _REGISTERS:
            return _REGISTERS[words[0]], None
    if not _is_bracketed(tokens):
        return "n", tokens
    first, alone = words[1], len(words) == len("(x)")
    if alone and (first in _POINTERS or (name == "jp" and first in opcodes.INDEX_PREFIXES)):
        return f"({first})", None
    if first in opcodes.INDEX_PREFIXES:
        return f"({first}+n)", ["0", *tokens[2:-1]]
    return "(n)", tokens


def _is_bracketed(tokens: list[str]) -> bool:
    """Whether one pair of brackets holds it all: not so in `(1+2)*(3+4)`."""
    depths = list(accumulate((token == "(") - (token == ")") for token in tokens))
    return len(depths) > 1 and depths[-1] == 0 and min(depths[:-1]) > 0


def _field(field: Field, value: int | None, address: int, symbols: Symbols) -> bytes:
    if field is Field.RELATIVE and value is not None:
        value -= address + 2
        if not -128 <= value <= 127:
            raise InputError(
                f"this jump goes {value:+} bytes, and a relative one reaches -128 to +127",
                fix="Use jp.",
            )
    return symbols.sized(value, 2 if field is Field.WORD else 1)


def _examples(mnemonic: str) -> str:
    known = [form for form in opcodes.forms() if form.partition(" ")[0] == mnemonic]
    shown = "; ".join(known[:: len(known) // 6 + 1])
    return f"Its forms are such as: {shown}."
