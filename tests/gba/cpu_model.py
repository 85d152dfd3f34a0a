"""A plain model of the ARM7TDMI, which the tests hold `gbasim.cpu` to.

It shares no code with the kernels and is built differently: shifts go a bit at a time, flags come
from unbounded arithmetic, registers are found by name, and a Thumb instruction is rewritten as the
ARM instruction that the data sheet gives for it. Its memory is the two RAMs and the BIOS's vectors.
"""

import re

WORD = 0xFFFF_FFFF
N, Z, C, V, IRQ_DISABLE, THUMB = 31, 30, 29, 28, 7, 5
USER = 0x10
BANKS = {0x11: "fiq", 0x12: "irq", 0x13: "svc", 0x17: "abt", 0x1B: "und"}
LSL, LSR, ASR, ROR = range(4)
OPERATIONS = "and eor sub rsb add adc sbc rsc tst teq cmp cmn orr mov bic mvn".split()  # noqa: SIM905


class NotModelledError(Exception):
    """The instruction reaches other memory, or the data sheet forbids it."""


def bits(value, high, low):
    return value >> low & (1 << high - low + 1) - 1


def bit(value, n):
    return value >> n & 1


def signed(value, width=32):
    return value - (bit(value, width - 1) << width)


def shift(kind, value, amount, carry):
    for _ in range(amount):
        if kind == LSL:
            value, carry = value << 1 & WORD, bit(value, 31)
        else:
            top = {LSR: 0, ASR: bit(value, 31), ROR: bit(value, 0)}[kind]
            value, carry = top << 31 | value >> 1, bit(value, 0)
    return value, carry


def require(allowed):
    if not allowed:
        raise NotModelledError


class Processor:
    def __init__(self, registers, cpsr, address, memory):
        """`registers` is by name, as "r0", "r13_irq" or "spsr_irq". `memory` is by region."""
        self.registers, self.cpsr, self.address, self.memory = registers, cpsr, address, memory
        self.written = {}
        self.cycles = 0

    # Registers

    def name(self, n, user=False):
        bank = None if user else BANKS.get(self.cpsr & 31)
        return f"r{n}_{bank}" if bank and n >= (8 if bank == "fiq" else 13) else f"r{n}"

    def get(self, n, late=False, user=False):
        if n == 15:
            return self.pc + self.size * late
        return self.registers[self.name(n, user)]

    def put(self, n, value, user=False):
        if n == 15:
            self.target = value & WORD
        else:
            self.registers[self.name(n, user)] = value & WORD

    def set_flags(self, flags):
        for n, value in flags.items():
            self.cpsr = self.cpsr & ~(1 << n) | int(value) << n

    def spsr(self):
        return self.registers.get(f"spsr_{BANKS.get(self.cpsr & 31)}", self.cpsr)

    def holds(self, condition):
        n, z, c, v = (bit(self.cpsr, flag) for flag in (N, Z, C, V))
        return [
            *(z, not z, c, not c, n, not n, v, not v, c and not z, not c or z),
            *(n == v, n != v, not z and n == v, z or n != v, True, False),
        ][condition]

    # Memory

    def spend(self, address, width):
        require(address >> 24 in self.memory or address < 0x20)
        self.cycles += (6 if width == 4 else 3) if address >> 24 == 2 else 1

    def places(self, address, width):
        address &= WORD
        require(address >> 24 in self.memory)
        self.spend(address, width)
        offset = address % len(self.memory[address >> 24]) // width * width
        return [(address >> 24, offset + n) for n in range(width)]

    def read(self, address, width):
        places = self.places(address, width)
        return int.from_bytes([self.memory[region][at] for region, at in places], "little")

    def write(self, address, width, value):
        places = self.places(address, width)
        self.written.update(zip(places, value.to_bytes(4, "little"), strict=False))

    def load(self, address, width):
        self.cycles += 1
        return shift(ROR, self.read(address, width), 8 * (address % width), 0)[0]

    # Instructions

    def step(self, opcode):
        self.size = 2 if bit(self.cpsr, THUMB) else 4
        self.pc, self.target = self.address + 2 * self.size, None
        self.spend(self.pc, self.size)
        if self.size == 2:
            self.thumb(opcode)
        elif self.holds(opcode >> 28):
            self.arm(opcode)
        if self.target is None:
            require(self.size == (2 if bit(self.cpsr, THUMB) else 4))
            self.address += self.size
        else:
            size = 2 if bit(self.cpsr, THUMB) else 4
            self.address = self.target // size * size
            self.spend(self.address, size)
            self.spend(self.address + size, size)

    def exception(self, mode, vector):
        self.registers[f"spsr_{BANKS[mode]}"] = self.cpsr
        self.cpsr = self.cpsr & ~0x3F | 1 << IRQ_DISABLE | mode
        self.put(14, self.address + self.size)
        self.target = vector

    def undefined(self, _):
        self.cycles += 1
        self.exception(0x1B, 0x04)

    def swi(self, _):
        self.exception(0x13, 0x08)

    def arm(self, op):
        text = f"{op:032b}"[4:]
        for pattern, instruction in (
            ("00010010.{12}0001", self.exchange),
            ("0000(00|1.).{14}1001", self.multiply),
            ("00010.00.{12}1001", self.swap),
            ("000(.{17}1011|....1.{12}11.1)", self.halfword_transfer),
            ("000.{17}1..1", self.undefined),
            ("00010..0.{12}0000|00110.10", self.status_transfer),
            ("00.10..0|011.{20}1", self.undefined),
            ("00", self.data_processing),
            ("01", self.single_transfer),
            ("100", self.block_transfer),
            ("101", self.branch),
            ("1111", self.swi),
            ("11", self.undefined),
        ):
            if re.match(pattern, text):
                instruction(op)
                break

    def exchange(self, op):
        self.target = self.get(op & 15)
        self.set_flags({THUMB: self.target & 1})

    def branch(self, op):
        if bit(op, 24):
            self.put(14, self.address + 4)
        self.put(15, self.pc + 4 * signed(bits(op, 23, 0), 24))

    def immediate(self, op):
        return shift(ROR, op & 0xFF, 2 * bits(op, 11, 8), bit(self.cpsr, C))

    def shifted_register(self, op):
        kind, carry, value = bits(op, 6, 5), bit(self.cpsr, C), self.get(op & 15, late=bit(op, 4))
        if bit(op, 4):
            require(bits(op, 11, 8) != 15)
            self.cycles += 1
            return shift(kind, value, self.get(bits(op, 11, 8)) & 0xFF, carry)
        amount = bits(op, 11, 7)
        if amount == 0 and kind == ROR:
            return carry << 31 | value >> 1, value & 1
        return shift(kind, value, amount if amount or kind == LSL else 32, carry)

    def data_processing(self, op):
        name, rd, carry = OPERATIONS[bits(op, 24, 21)], bits(op, 15, 12), bit(self.cpsr, C)
        a = self.get(bits(op, 19, 16), late=bit(op, 4) and not bit(op, 25))
        b, shifter_carry = self.immediate(op) if bit(op, 25) else self.shifted_register(op)
        logical = {"and": a & b, "tst": a & b, "eor": a ^ b, "teq": a ^ b, "orr": a | b}
        logical |= {"mov": b, "bic": a & ~b, "mvn": ~b}
        if name in logical:
            result, flags = logical[name], {C: shifter_carry}
        else:
            if name in ("rsb", "rsc"):
                a, b = b, a
            sign = 1 if name in ("add", "adc", "cmn") else -1
            extra = {"adc": carry, "sbc": carry - 1, "rsc": carry - 1}.get(name, 0)
            result, exact = a + sign * b + extra, signed(a) + sign * signed(b) + extra
            flags = {C: result > WORD if sign == 1 else result >= 0}
            flags[V] = exact != signed(result & WORD)
        if name not in ("tst", "teq", "cmp", "cmn"):
            self.put(rd, result)
        if bit(op, 20):
            self.set_flags(flags | {N: bit(result, 31), Z: result & WORD == 0})
            if rd == 15:
                self.cpsr = self.spsr() | USER

    def status_transfer(self, op):
        if not bit(op, 21):
            require(bits(op, 15, 12) != 15)
            self.put(bits(op, 15, 12), self.spsr() if bit(op, 22) else self.cpsr)
            return
        value = self.immediate(op)[0] if bit(op, 25) else self.get(op & 15)
        mask = 0xF000_0000 * bit(op, 19) | 0xFF * bit(op, 16)
        if not bit(op, 22):
            mask &= ~0xFF if self.cpsr & 31 == USER else ~(1 << THUMB)
            self.cpsr = self.cpsr & ~mask | value & mask | USER
        elif bank := BANKS.get(self.cpsr & 31):
            self.registers[f"spsr_{bank}"] = self.spsr() & ~mask | value & mask

    def multiply(self, op):
        high, low, rs, rm = (bits(op, n + 3, n) for n in (16, 12, 8, 0))
        require(15 not in (high, low, rs, rm))
        is_long, accumulates = bit(op, 23), bit(op, 21)
        a, b = self.get(rm), self.get(rs)
        if bit(op, 22) or not is_long:
            a, b = signed(a), signed(b)
        self.cycles += next(m for m in (1, 2, 3, 4) if b >> 8 * m in (0, -1))
        self.cycles += is_long + accumulates
        width = 64 if is_long else 32
        result = (a * b + accumulates * (self.get(high) << 32 | self.get(low))) % (1 << width)
        if is_long:
            self.put(low, result)
        self.put(high, result >> width - 32)
        if bit(op, 20):
            self.set_flags({N: bit(result, width - 1), Z: result == 0})

    def swap(self, op):
        rn, rd, rm, width = bits(op, 19, 16), bits(op, 15, 12), op & 15, 1 if bit(op, 22) else 4
        require(15 not in (rn, rd, rm))
        old = self.load(self.get(rn), width)
        self.write(self.get(rn), width, self.get(rm))
        self.put(rd, old)

    def transfer(self, op, offset, width, is_signed=False):
        rn, rd = bits(op, 19, 16), bits(op, 15, 12)
        moved = self.get(rn) + (offset if bit(op, 23) else -offset)
        address = moved if bit(op, 24) else self.get(rn)
        if not bit(op, 20):
            self.write(address, width, self.get(rd, late=True))
        if bit(op, 21) or not bit(op, 24):
            require(rn != 15)
            self.put(rn, moved)
        if bit(op, 20):
            if is_signed and address & 1:
                width = 1
            value = self.load(address, width)
            self.put(rd, signed(value, 8 * width) if is_signed else value)

    def single_transfer(self, op):
        offset = self.shifted_register(op)[0] if bit(op, 25) else op & 0xFFF
        self.transfer(op, offset, 1 if bit(op, 22) else 4)

    def halfword_transfer(self, op):
        offset = bits(op, 11, 8) << 4 | op & 15 if bit(op, 22) else self.get(op & 15)
        self.transfer(op, offset, 2 if bit(op, 5) else 1, bit(op, 6))

    def block_transfer(self, op):
        rn, loads, writes_back = bits(op, 19, 16), bit(op, 20), bit(op, 21)
        listed = [n for n in range(16) if bit(op, n)]
        size, listed = 4 * (len(listed) or 16), listed or [15]
        returns = bit(op, 22) and loads and 15 in listed
        user = bit(op, 22) and not returns
        require(rn != 15 and not (user and writes_back))
        base = self.get(rn)
        moved = base + size if bit(op, 23) else base - size
        lowest = min(base, moved) + 4 * (bit(op, 24) == bit(op, 23))
        for place, n in enumerate(listed):
            if not loads:
                self.write(lowest + 4 * place, 4, self.get(n, late=True, user=user))
            if place == 0 and writes_back:
                self.put(rn, moved)
            if loads:
                self.put(n, self.read(lowest + 4 * place, 4), user)
        self.cycles += loads
        if returns:
            self.cpsr = self.spsr() | USER

    def thumb(self, op):
        top = op >> 11
        if top == 0b01001 or top == 0b10100:
            self.pc &= ~3
        if top == 0b11110:
            self.put(14, self.pc + (signed(op & 0x7FF, 11) << 12))
        elif top == 0b11111:
            self.put(15, self.get(14) + 2 * (op & 0x7FF))
            self.put(14, self.address + 3)
        elif top == 0b11100:
            self.put(15, self.pc + 2 * signed(op & 0x7FF, 11))
        elif 0xD000 <= op < 0xDE00:
            if self.holds(bits(op, 11, 8)):
                self.put(15, self.pc + 2 * signed(op & 0xFF, 8))
        else:
            self.arm(as_arm(op))


def data(name, rd, rn, operand, flags=True):
    return OPERATIONS.index(name) << 21 | flags << 20 | rn << 16 | rd << 12 | operand


def as_arm(op):
    """The ARM instruction that does the same as a Thumb one, other than a branch."""
    rd, rs, rn, upper = bits(op, 2, 0), bits(op, 5, 3), bits(op, 8, 6), bits(op, 10, 8)
    offset, byte, load = bits(op, 10, 6), op & 0xFF, bit(op, 11) << 20
    constant, times_four = 1 << 25, 1 << 25 | 15 << 8
    registers = rs << 16 | rd << 12

    def starts(pattern):
        return re.match(pattern, f"{op:016b}")

    if starts("00011"):
        return data("sub" if bit(op, 9) else "add", rd, rs, bit(op, 10) * constant | rn)
    if starts("000"):
        return data("mov", rd, 0, offset << 7 | bits(op, 12, 11) << 5 | rs)
    if starts("001"):
        return data(("mov", "cmp", "add", "sub")[bits(op, 12, 11)], upper, upper, constant | byte)
    if starts("010000"):
        code = bits(op, 9, 6)
        if code in (shifts := {2: LSL, 3: LSR, 4: ASR, 7: ROR}):
            return data("mov", rd, 0, rs << 8 | shifts[code] << 5 | 1 << 4 | rd)
        if code == 9:
            return data("rsb", rd, rs, constant)
        if code == 13:
            return 0x0010_0090 | rd << 16 | rd << 8 | rs
        return data(OPERATIONS[code], rd, rd, rs)
    if starts("01000111"):
        return 0x012F_FF10 | bits(op, 6, 3)
    if starts("010001"):
        name, high = ("add", "cmp", "mov")[bits(op, 9, 8)], bit(op, 7) << 3 | rd
        return data(name, 0 if name == "cmp" else high, high, bits(op, 6, 3), name == "cmp")
    if starts("01001"):
        return 0x059F_0000 | upper << 12 | 4 * byte
    if starts("0101..0"):
        return 0x0780_0000 | bit(op, 10) << 22 | load | registers | rn
    if starts("0101..1"):
        strh, ldrsb, ldrh, ldrsh = 0x0000_00B0, 0x0010_00D0, 0x0010_00B0, 0x0010_00F0
        return 0x0180_0000 | (strh, ldrsb, ldrh, ldrsh)[bits(op, 11, 10)] | registers | rn
    if starts("011"):
        return 0x0580_0000 | load | registers | (1 << 22 | offset if bit(op, 12) else 4 * offset)
    if starts("1000"):
        return 0x01C0_00B0 | load | registers | offset >> 3 << 8 | 2 * offset & 15
    if starts("1001"):
        return 0x058D_0000 | load | upper << 12 | 4 * byte
    if starts("1010"):
        return data("add", upper, 13 if bit(op, 11) else 15, times_four | byte, False)
    if starts("10110000"):
        return data("sub" if bit(op, 7) else "add", 13, 13, times_four | op & 0x7F, False)
    if starts("1011010"):
        return 0x092D_0000 | bit(op, 8) << 14 | byte
    if starts("1011110"):
        return 0x08BD_0000 | bit(op, 8) << 15 | byte
    if starts("1100"):
        return 0x08A0_0000 | load | upper << 16 | byte
    return 0x0F00_0000 if starts("11011111") else 0x0600_0010
