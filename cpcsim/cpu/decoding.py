"""Which kind of instruction each unprefixed opcode is."""

import numpy as np

(
    NOP, EX_AF, DJNZ, JR, JR_IF, LD_PAIR, ADD_HL, STORE_A, LOAD_A, MOVE_HL, COUNT_PAIR,
    COUNT_MEMORY, COUNT, LD_MEMORY_BYTE, LD_BYTE, ADJUST_A, HALT, LD_FROM_MEMORY, LD_TO_MEMORY, LD,
    ALU, RET_IF, RET, EXX, JP_HL, LD_SP, POP, JP_IF, JP, BITS, OUT, IN, EX_STACK, EX_DE, DI_EI,
    CALL_IF, CALL, EXTENDED, INDEX, PUSH, RST,
) = range(41)  # fmt: skip

# The first pattern that fits an opcode's bits decides.
_PATTERNS = (
    ("00000000", NOP),
    ("00001000", EX_AF),
    ("00010000", DJNZ),
    ("00011000", JR),
    ("001..000", JR_IF),
    ("00..0001", LD_PAIR),
    ("00..1001", ADD_HL),
    ("0010.010", MOVE_HL),
    ("00..0010", STORE_A),
    ("00..1010", LOAD_A),
    ("00...011", COUNT_PAIR),
    ("0011010.", COUNT_MEMORY),
    ("00...10.", COUNT),
    ("00110110", LD_MEMORY_BYTE),
    ("00...110", LD_BYTE),
    ("00...111", ADJUST_A),
    ("01110110", HALT),
    ("01...110", LD_FROM_MEMORY),
    ("01110...", LD_TO_MEMORY),
    ("01......", LD),
    ("10......", ALU),
    ("11...110", ALU),
    ("11...000", RET_IF),
    ("11001001", RET),
    ("11011001", EXX),
    ("11101001", JP_HL),
    ("11111001", LD_SP),
    ("11..0001", POP),
    ("11...010", JP_IF),
    ("11000011", JP),
    ("11001011", BITS),
    ("11010011", OUT),
    ("11011011", IN),
    ("11100011", EX_STACK),
    ("11101011", EX_DE),
    ("1111.011", DI_EI),
    ("11...100", CALL_IF),
    ("11001101", CALL),
    ("11101101", EXTENDED),
    ("11.11101", INDEX),
    ("11..0101", PUSH),
    ("11...111", RST),
)


def _kinds() -> np.ndarray:
    opcodes, kinds = np.arange(256), np.zeros(256, np.uint8)
    for pattern, kind in reversed(_PATTERNS):
        mask = int(pattern.replace("0", "1").replace(".", "0"), 2)
        kinds[opcodes & mask == int(pattern.replace(".", "0"), 2)] = kind
    return kinds


KINDS = _kinds()
