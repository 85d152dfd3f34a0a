"""Every form of every Z80 instruction, undocumented ones too, and the bytes that it becomes.

A form is a mnemonic and its operands in lower case, with `n` for any expression: `ld (ix+n),n`.
Its encoding is fixed bytes, and a `Field` for each expression, in the operands' order.
The facts are from Zilog's manual and Sean Young's "The Undocumented Z80 Documented".
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache


class Field(Enum):
    BYTE = auto()
    WORD = auto()
    OFFSET = auto()  # from IX or IY
    RELATIVE = auto()  # a jump's target


Encoding = tuple[int | Field, ...]
Forms = Iterator[tuple[str, Encoding]]

BYTE, WORD, OFFSET, RELATIVE = Field
BITS, EXTENDED = 0xCB, 0xED
INDEX_PREFIXES = {"ix": 0xDD, "iy": 0xFD}

# Each of these lists is in the order of its codes.
_REGISTERS = ("b", "c", "d", "e", "h", "l", "(hl)", "a")
_PAIRS = ("bc", "de", "hl", "sp")
_STACK_PAIRS = ("bc", "de", "hl", "af")
CONDITIONS = ("nz", "z", "nc", "c", "po", "pe", "p", "m")
_ARITHMETIC = ("add", "adc", "sub", "sbc", "and", "xor", "or", "cp")
_SHIFTS = ("rlc", "rrc", "rl", "rr", "sla", "sra", "sll", "srl")
_ON_A = ("rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf")
_BLOCKS = ("ldi cpi ini outi", "ldd cpd ind outd", "ldir cpir inir otir", "lddr cpdr indr otdr")

_SINGLES: dict[str, Encoding] = {
    "nop": (0x00,),
    "halt": (0x76,),
    "di": (0xF3,),
    "ei": (0xFB,),
    "exx": (0xD9,),
    "ex af,af'": (0x08,),
    "ex af,af": (0x08,),
    "ex de,hl": (0xEB,),
    "ex hl,de": (0xEB,),
    "ex (sp),hl": (0xE3,),
    "ld (bc),a": (0x02,),
    "ld a,(bc)": (0x0A,),
    "ld (de),a": (0x12,),
    "ld a,(de)": (0x1A,),
    "ld (n),hl": (0x22, WORD),
    "ld hl,(n)": (0x2A, WORD),
    "ld (n),a": (0x32, WORD),
    "ld a,(n)": (0x3A, WORD),
    "ld sp,hl": (0xF9,),
    "djnz n": (0x10, RELATIVE),
    "jr n": (0x18, RELATIVE),
    "jp n": (0xC3, WORD),
    "call n": (0xCD, WORD),
    "ret": (0xC9,),
    "out (n),a": (0xD3, BYTE),
    "in a,(n)": (0xDB, BYTE),
}
_EXTENDED_SINGLES = {
    "neg": 0x44,
    "retn": 0x45,
    "reti": 0x4D,
    "im 0": 0x46,
    "im 1": 0x56,
    "im 2": 0x5E,
    "ld i,a": 0x47,
    "ld r,a": 0x4F,
    "ld a,i": 0x57,
    "ld a,r": 0x5F,
    "rrd": 0x67,
    "rld": 0x6F,
    "in (c)": 0x70,
    "in f,(c)": 0x70,
    "out (c),0": 0x71,
}


@cache
def forms() -> dict[str, Encoding]:
    plain = dict(_unprefixed())
    return {**plain, **dict(_indexed(plain)), **dict(_bits()), **dict(_extended())}


def _unprefixed() -> Forms:
    yield from _SINGLES.items()
    for code, register in enumerate(_REGISTERS):
        yield f"inc {register}", (0x04 | code << 3,)
        yield f"dec {register}", (0x05 | code << 3,)
        yield f"ld {register},n", (0x06 | code << 3, BYTE)
        for source_code, source in enumerate(_REGISTERS):
            if not register == source == "(hl)":
                yield f"ld {register},{source}", (0x40 | code << 3 | source_code,)
    for code, name in enumerate(_ARITHMETIC):
        for start in (f"{name} ", f"{name} a,"):  # WinAPE takes both
            yield f"{start}n", (0xC6 | code << 3, BYTE)
            for source_code, source in enumerate(_REGISTERS):
                yield start + source, (0x80 | code << 3 | source_code,)
    for code, (pair, stack_pair) in enumerate(zip(_PAIRS, _STACK_PAIRS, strict=True)):
        yield f"ld {pair},n", (0x01 | code << 4, WORD)
        yield f"inc {pair}", (0x03 | code << 4,)
        yield f"add hl,{pair}", (0x09 | code << 4,)
        yield f"dec {pair}", (0x0B | code << 4,)
        yield f"pop {stack_pair}", (0xC1 | code << 4,)
        yield f"push {stack_pair}", (0xC5 | code << 4,)
    for code, condition in enumerate(CONDITIONS):
        yield f"ret {condition}", (0xC0 | code << 3,)
        yield f"jp {condition},n", (0xC2 | code << 3, WORD)
        yield f"call {condition},n", (0xC4 | code << 3, WORD)
    for code, condition in enumerate(CONDITIONS[:4]):
        yield f"jr {condition},n", (0x20 | code << 3, RELATIVE)
    for code, name in enumerate(_ON_A):
        yield name, (0x07 | code << 3,)
        yield f"rst {code}", (0xC7 | code << 3,)  # Maxam numbers the restarts
        yield f"rst {code * 8}", (0xC7 | code << 3,)


def _indexed(plain: dict[str, Encoding]) -> Forms:
    """A prefix puts IX or IY in the place of HL, and their halves in the place of H and L."""
    yield "jp (hl)", (0xE9,)
    yield "jp hl", (0xE9,)
    for index, prefix in INDEX_PREFIXES.items():
        yield f"jp ({index})", (prefix, 0xE9)
        yield f"jp {index}", (prefix, 0xE9)
        swaps = {"hl": index, "h": f"{index}h", "l": f"{index}l"}
        for form, (opcode, *fields) in plain.items():
            name, _, rest = form.partition(" ")
            operands = rest.split(",")
            if "(hl)" in operands:
                yield form.replace("(hl)", f"({index}+n)"), (prefix, opcode, OFFSET, *fields)
            elif swaps.keys() & operands and opcode != _SINGLES["ex de,hl"][0]:
                swapped = ",".join(swaps.get(operand, operand) for operand in operands)
                yield f"{name} {swapped}", (prefix, opcode, *fields)


def _bits() -> Forms:
    starts = [f"{name} " for name in _SHIFTS]
    starts += [f"{name} {bit}," for name in ("bit", "res", "set") for bit in range(8)]
    for row, start in enumerate(starts):
        for code, register in enumerate(_REGISTERS):
            opcode = row << 3 | code
            yield start + register, (BITS, opcode)
            if register == "(hl)" or not start.startswith("bit"):
                copy = "" if register == "(hl)" else f",{register}"  # it also gets the result
                for index, prefix in INDEX_PREFIXES.items():
                    yield f"{start}({index}+n){copy}", (prefix, BITS, OFFSET, opcode)


def _extended() -> Forms:
    for form, opcode in _EXTENDED_SINGLES.items():
        yield form, (EXTENDED, opcode)
    for code, register in enumerate(_REGISTERS):
        if register != "(hl)":
            yield f"in {register},(c)", (EXTENDED, 0x40 | code << 3)
            yield f"out (c),{register}", (EXTENDED, 0x41 | code << 3)
    for code, pair in enumerate(_PAIRS):
        yield f"sbc hl,{pair}", (EXTENDED, 0x42 | code << 4)
        yield f"adc hl,{pair}", (EXTENDED, 0x4A | code << 4)
        if pair != "hl":
            yield f"ld (n),{pair}", (EXTENDED, 0x43 | code << 4, WORD)
            yield f"ld {pair},(n)", (EXTENDED, 0x4B | code << 4, WORD)
    for row, names in enumerate(_BLOCKS):
        for column, name in enumerate(names.split()):
            yield name, (EXTENDED, 0xA0 | row << 3 | column)
