"""Loads and stores, as ARM and Thumb share them (data sheet 4.9 to 4.12).

A load takes 1S + 1N + 1I, and a store 2N: the fetch after a data access is not sequential.
"""

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import count_ones, trailing_zeros
from gbasim.cpu.alu import signed
from gbasim.cpu.modes import PC
from gbasim.cpu.pipeline import after_data, instruction_size, internal
from gbasim.cpu.shifter import rotate_right
from gbasim.system.events import MISALIGNED_READ, MISALIGNED_WRITE
from gbasim.system.memory import read8, read16, read32, write8, write16, write32
from gbasim.system.state import WORD, State
from gbasim.system.trace import note_alignment, note_branch

EMPTY_LIST_SIZE = 64


@inlined
def load_word(c: State, address: int) -> int:
    """A misaligned word is rotated, so that the addressed byte is the lowest."""
    note_alignment(c, MISALIGNED_READ, address, 4)
    value = read32(c, address & WORD, False)
    internal(c, 1)
    return rotate_right(value, 8 * address)


@inlined
def load_halfword(c: State, address: int) -> int:
    note_alignment(c, MISALIGNED_READ, address, 2)
    value = read16(c, address & WORD, False)
    internal(c, 1)
    return rotate_right(value, 8 * (address & 1))


@inlined
def load_byte(c: State, address: int) -> int:
    value = read8(c, address & WORD, False)
    internal(c, 1)
    return value


@inlined
def load_signed_halfword(c: State, address: int) -> int:
    """At an odd address, only that byte is loaded."""
    return signed(load_halfword(c, address), 8 if address & 1 else 16) & WORD


@inlined
def load_signed_byte(c: State, address: int) -> int:
    return signed(load_byte(c, address), 8) & WORD


@inlined
def store_word(c: State, address: int, value: int) -> None:
    note_alignment(c, MISALIGNED_WRITE, address, 4)
    write32(c, address & WORD, value, False)
    after_data(c)


@inlined
def store_halfword(c: State, address: int, value: int) -> None:
    note_alignment(c, MISALIGNED_WRITE, address, 2)
    write16(c, address & WORD, value & 0xFFFF, False)
    after_data(c)


@inlined
def store_byte(c: State, address: int, value: int) -> None:
    write8(c, address & WORD, value & 0xFF, False)
    after_data(c)


@inlined
def stored_value(c: State, n: int) -> int:
    """A register as a store sees it: a cycle late, when the PC has moved on."""
    return c.r[PC] + instruction_size(c) & WORD if n == PC else c.r[n & 15]


@inlined
def block_size(registers: int) -> int:
    """The bytes that a register list takes. An empty one moves the base as a full one would."""
    return 4 * count_ones(registers) if registers else EMPTY_LIST_SIZE


@kernel
def load_multiple(c: State, address: int, registers: int) -> bool:
    """Load upwards from `address`. Returns whether the PC was loaded, as by an empty list."""
    left = registers if registers else 1 << PC
    loads_pc, sequential = left >> PC != 0, False
    note_alignment(c, MISALIGNED_READ, address, 4)
    while left:
        value = read32(c, address & WORD, sequential)
        if left == 1 << PC:
            note_branch(c, value)
        c.r[trailing_zeros(left) & 15] = value
        left, address, sequential = left & (left - 1), address + 4, True
    internal(c, 1)
    return loads_pc


@kernel
def store_multiple(c: State, address: int, registers: int, base: int, new_base: int) -> None:
    """Store upwards from `address`. An empty list stores the PC.

    The base is written back after the first store, so later in the list it has its new value.
    """
    left, sequential = registers if registers else 1 << PC, False
    note_alignment(c, MISALIGNED_WRITE, address, 4)
    while left:
        write32(c, address & WORD, stored_value(c, trailing_zeros(left)), sequential)
        c.r[base & 15] = new_base & WORD
        left, address, sequential = left & (left - 1), address + 4, True
    after_data(c)
