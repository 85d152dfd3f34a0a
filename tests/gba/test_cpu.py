"""The processor against the plain model, on seeded random instructions."""

import random

import numpy as np
import pytest

from gbasim.console import Console
from gbasim.system.cartridge.loading import Cartridge
from tests.gba import cpu_model as model

CASES = 5000
ENDLESS_LOOP = (0xEAFF_FFFE).to_bytes(4, "little")
MODES = [0x10, 0x1F, *model.BANKS]
BANKS = ["", *(f"_{bank}" for bank in model.BANKS.values())]  # in the order of `banked` and `spsr`
NAMES = [f"r{n}" for n in range(15)] + [f"r{n}_fiq" for n in range(8, 13)]
NAMES += [name + bank for bank in BANKS[1:] for name in ("r13", "r14", "spsr")]
EDGES = [0, 1, 31, 32, 33, 0xFF, 0x100, 0xFFFF, 1 << 24, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF]
RAMS = {2: "ewram", 3: "iwram"}
# Bits 27 to 0. Plain random words would seldom be any but the first.
ARM_SHAPES = [
    "............................",
    "00..........................",
    "000.........................",
    "01..............0000........",
    "100.........................",
    "100.........0000000000000000",
    "000.................1..1....",
    "0000................1001....",
    "00010.00........00001001....",
    "00010.001111....000000000000",
    "00010.10....111100000000....",
    "00110.10....1111............",
    "000100101111111111110001....",
    "00.....1....1111....000.....",
]


def random_word(rng):
    pointer = rng.randrange(0x0200_0000, 0x0400_0000)
    small = rng.getrandbits(rng.randrange(32))
    choices = [rng.choice(EDGES), rng.getrandbits(32), small, small ^ model.WORD]
    return rng.choice([*choices, pointer, pointer, pointer])


def random_status(rng, thumb):
    return rng.getrandbits(4) << 28 | rng.getrandbits(2) << 6 | thumb << 5 | rng.choice(MODES)


def random_opcode(rng, thumb):
    if thumb:  # a quarter are of formats 4 and 5, which hold twenty instructions
        return rng.getrandbits(16) if rng.randrange(4) else 0x4000 | rng.getrandbits(11)
    body = "".join(rng.choice("01") if bit == "." else bit for bit in rng.choice(ARM_SHAPES))
    return rng.choice([14, 14, rng.randrange(16)]) << 28 | int(body, 2)


def random_processor(rng, thumb, memory):
    registers = {
        name: random_status(rng, rng.getrandbits(1)) if "spsr" in name else random_word(rng)
        for name in NAMES
    }
    address = rng.randrange(0x0200_0000, 0x0400_0000, 2 if thumb else 4)
    return model.Processor(registers, random_status(rng, thumb), address, memory)


def place(c, cpu, name):
    """The array and index at which the console keeps a register, in the model's mode."""
    register, _, bank = name.partition("_")
    row = BANKS.index(f"_{bank}" if bank else "")
    if register == "spsr":
        return c["spsr"], row
    n = int(register[1:])
    return (c["r"], n) if cpu.name(n) == name else (c["banked"][row], n - 8)


def load_processor(c, cpu, opcode):
    for name, value in cpu.registers.items():
        array, index = place(c, cpu, name)
        array[index] = value
    n, z, c["carry"], v = (model.bit(cpu.cpsr, flag) for flag in (31, 30, 29, 28))
    c["negative"], c["nonzero"], c["overflow"] = n << 31, 1 - z, v << 31
    c["irq_disabled"], c["fiq_disabled"], c["thumb"] = (model.bit(cpu.cpsr, n) for n in (7, 6, 5))
    c["mode"] = cpu.cpsr & 31
    c["r"][15], c["pipeline"][0] = cpu.address + (2 if c["thumb"] else 4), opcode


@pytest.mark.parametrize("thumb", [0, 1], ids=["arm", "thumb"])
def test_random_instructions_match_the_model(thumb):
    rng, console = random.Random(thumb), Console(Cartridge(ENDLESS_LOOP))
    c = console.record
    memory = {}
    for region, name in RAMS.items():
        words = [random_word(rng) for _ in range(1021)]
        console.load(region << 24, np.resize(np.array(words, "<u4"), len(c[name]) // 4))
        memory[region] = bytearray(c[name])
    compared = 0
    while compared < CASES:
        cpu, opcode = random_processor(rng, thumb, memory), random_opcode(rng, thumb)
        case = f"{opcode:#x} at {cpu.address:#x}, with cpsr {cpu.cpsr:#x}"
        load_processor(c, cpu, opcode)
        try:
            cpu.step(opcode)
        except model.NotModelledError:
            continue
        start = int(c["cycle"])
        console.step(start + 1 - console.cycle)
        shown = console.registers
        assert (shown["pc"], shown["cpsr"]) == (cpu.address, cpu.cpsr), case
        places = {name: place(c, cpu, name) for name in NAMES}
        assert {name: array[at] for name, (array, at) in places.items()} == cpu.registers, case
        assert c["cycle"] - start == cpu.cycles, case
        for (region, offset), byte in cpu.written.items():
            memory[region][offset] = byte
        assert all(memory[region] == c[name].tobytes() for region, name in RAMS.items()), case
        compared += 1
