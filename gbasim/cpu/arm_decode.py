"""Which kind of ARM instruction an opcode is (data sheet, figure 4-1)."""

import numpy as np

from beamcore.jit import inlined

DATA_IMMEDIATE, DATA_LSL, DATA_LSR, DATA_ASR, DATA_ROR, DATA_SHIFTED_BY_REGISTER = range(6)
MULTIPLY, MULTIPLY_LONG, SWAP, HALFWORD_TRANSFER, TRANSFER, TRANSFER_SHIFTED = range(6, 12)
MRS, MSR, BLOCK_TRANSFER, B, BL, BX, SWI, UNDEFINED = range(12, 20)

# Bits 27-20 and 7-4 of the opcode. The first pattern that matches decides.
_PATTERNS = (
    ("00010010 0001", BX),
    ("000000.. 1001", MULTIPLY),
    ("00001... 1001", MULTIPLY_LONG),
    ("00010.00 1001", SWAP),
    ("000..... 1001", UNDEFINED),
    ("000..... 1011", HALFWORD_TRANSFER),
    ("000....1 11.1", HALFWORD_TRANSFER),
    ("000..... 1..1", UNDEFINED),
    ("00010.00 0000", MRS),
    ("00010.10 0000", MSR),
    ("00110.10 ....", MSR),
    ("00.10..0 ....", UNDEFINED),
    ("000..... .000", DATA_LSL),
    ("000..... .010", DATA_LSR),
    ("000..... .100", DATA_ASR),
    ("000..... .110", DATA_ROR),
    ("000..... ...1", DATA_SHIFTED_BY_REGISTER),
    ("001..... ....", DATA_IMMEDIATE),
    ("010..... ....", TRANSFER),
    ("011..... ...0", TRANSFER_SHIFTED),
    ("100..... ....", BLOCK_TRANSFER),
    ("1010.... ....", B),
    ("1011.... ....", BL),
    ("1111.... ....", SWI),
)


def _table() -> np.ndarray:
    keys = np.arange(1 << 12)
    kinds = np.full(len(keys), UNDEFINED, np.uint8)
    for pattern, kind in reversed(_PATTERNS):
        bits = pattern.replace(" ", "")
        fixed = int(bits.replace("0", "1").replace(".", "0"), 2)
        kinds[keys & fixed == int(bits.replace(".", "0"), 2)] = kind
    return kinds


_KINDS = _table()


@inlined
def kind_of(op: int) -> int:
    return _KINDS[op >> 16 & 0xFF0 | op >> 4 & 15]
