"""The Z80 beside libz80ex, on every opcode with seeded random registers and memory."""

import ctypes
import ctypes.util
import random

import pytest

from cpcsim import Machine
from cpcsim.cpu import Z80
from cpcsim.hardware import GATE_ARRAY, SET_MODE

LIBRARY = ctypes.util.find_library("z80ex")
pytestmark = pytest.mark.skipif(not LIBRARY, reason="needs libz80ex")

ROUNDS = 12
# In the order of libz80ex's numbers. It holds bit 7 of R apart, which is the second "r".
REGISTERS = [
    "af",
    "bc",
    "de",
    "hl",
    "af2",
    "bc2",
    "de2",
    "hl2",
    "ix",
    "iy",
    "pc",
    "sp",
    "i",
    "r",
    "r",
    "im",
    "iff1",
    "iff2",
]
R_LOW, R_HIGH = 13, 14
DISC_MASK, DISC_PORT = 0x0580, 0x0100  # a disc controller with nothing to say reads as 0
PREFIXES = (0xCB, 0xDD, 0xED, 0xFD)
BIT_0_AT_HL, JP = b"\xcb\x46", b"\xc3"
EDGES = (0, 1, 0x0F, 0x10, 0x7F, 0x80, 0x99, 0xFF)


class Reference:
    def __init__(self, machine):
        self.ram = bytearray(machine.ram)
        self.lib = ctypes.CDLL(LIBRARY)
        self.lib.z80ex_create.restype = ctypes.c_void_p
        self.lib.z80ex_get_reg.restype = ctypes.c_uint16
        self.lib.z80ex_last_op_type.restype = ctypes.c_uint8
        head = ctypes.c_void_p, ctypes.c_uint16
        reader = ctypes.CFUNCTYPE(ctypes.c_uint8, *head)
        writer = ctypes.CFUNCTYPE(None, *head, ctypes.c_uint8)
        self.callbacks = (
            reader(lambda _, address: self.ram[address]),
            writer(lambda _, address, value: self.ram.__setitem__(address, value)),
            reader(lambda _, port: 0 if port & DISC_MASK == DISC_PORT else machine.inp(port)),
            writer(lambda _, port, value: None),
            reader(lambda *_: 0xFF),
        )
        arguments = [each for callback in self.callbacks for each in (callback, None)]
        self.cpu = ctypes.c_void_p(self.lib.z80ex_create(*arguments))

    def copy_registers(self, cpu):
        self.lib.z80ex_reset(self.cpu)
        for number, name in enumerate(REGISTERS):
            self.lib.z80ex_set_reg(self.cpu, number, getattr(cpu, name))

    def registers(self):
        values = [self.lib.z80ex_get_reg(self.cpu, n) for n in range(len(REGISTERS))]
        r = values[R_LOW] & 0x7F | values[R_HIGH] & 0x80
        return dict(zip(REGISTERS, values, strict=True)) | {"r": r}

    def step(self):
        self.lib.z80ex_step(self.cpu)
        while self.lib.z80ex_last_op_type(self.cpu):
            self.lib.z80ex_step(self.cpu)


class Pair:
    """Both processors, in the same state."""

    def __init__(self, seed):
        self.random, self.machine = random.Random(seed), Machine()
        self.machine.load(0, self.random.randbytes(0x10000))
        self.cpu, self.reference = Z80(self.machine), Reference(self.machine)

    def byte(self):
        return (
            self.random.choice(EDGES) if self.random.random() < 0.4 else self.random.randrange(256)
        )

    def shuffle(self):
        for name in REGISTERS:
            setattr(self.cpu, name, self.byte() << 8 | self.byte())
        self.cpu.im, self.cpu.halted = self.random.randrange(3), 0
        self.reference.copy_registers(self.cpu)
        self.run(JP + self.random.randbytes(2))  # the only way to set the reference's MEMPTR

    def run(self, code):
        cpu, machine = self.cpu, self.machine
        for offset, value in enumerate(code):
            address = (cpu.pc + offset) & 0xFFFF
            machine.ram[address] = self.reference.ram[address] = value
        cpu.q, cpu.interrupt_pending = cpu.f, False  # libz80ex has no Q, and acts as if it were F
        cpu.step()
        self.reference.step()
        machine.out(GATE_ARRAY, 0xC0)  # an OUT may have switched memory
        machine.out(GATE_ARRAY, SET_MODE)

    def compare(self, code, ignored_flags=0):
        ours, theirs = (
            {name: getattr(self.cpu, name) for name in REGISTERS},
            self.reference.registers(),
        )
        ours["pc"] = (ours["pc"] - self.cpu.halted) & 0xFFFF  # libz80ex stays on a HALT
        for registers in ours, theirs:
            registers["af"] &= ~ignored_flags
        assert ours == theirs, code.hex(" ")
        assert self.machine.ram.tobytes() == self.reference.ram, code.hex(" ")


@pytest.mark.parametrize("prefix", ["", "cb", "ed", "dd", "fd", "ddcb", "fdcb"])
def test_every_opcode(prefix):
    pair = Pair(prefix)
    for opcode in list(range(256)) * ROUNDS:
        if prefix in ("", "dd", "fd") and opcode in PREFIXES:
            continue
        displacement = [pair.byte()] if len(prefix) == 4 else []
        code = bytes([*bytes.fromhex(prefix), *displacement, opcode, pair.byte(), pair.byte()])
        pair.shuffle()
        start = pair.cpu.pc
        pair.run(code)
        # libz80ex predates what is known of X, Y, H, P and MEMPTR while a block repeats.
        repeats = prefix == "ed" and opcode & 0xF4 == 0xB0 and pair.cpu.pc == start
        pair.compare(code, (0x3C if opcode & 2 else 0x28) if repeats else 0)
        # And after IN B,(C) or IN C,(C) it takes MEMPTR from the new BC, not from the port.
        if not (repeats or pair.cpu.halted or code[:2] in (b"\xed\x40", b"\xed\x48")):
            pair.run(BIT_0_AT_HL)  # which shows two bits of MEMPTR
            pair.compare(code)
