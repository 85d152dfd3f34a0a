"""Machines that run seeded random code."""

import random

from cpcsim import Machine
from cpcsim.cpu import Z80


def _out(port, value):
    return bytes([0x01, 0, port >> 8, 0x3E, value, 0xED, 0x79])  # LD BC: LD A: OUT (C),A


def _piece(rng, crtc):
    """A few instructions that the video or the interrupts could tell apart if they came late."""
    address = rng.choice([0x4000, 0xC000, 0xC000]) + rng.randrange(0x3E00)
    ld_hl = b"\x21" + address.to_bytes(2, "little")
    register = rng.choice([0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 13] if crtc else [12, 13])
    usual = (63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7, 0, 0, 0x30, 0)[register]
    value = rng.choice([usual, usual, (usual + rng.randrange(-3, 4)) & 0xFF, rng.randrange(256)])
    count = rng.randrange(1, 256)
    return rng.choice(
        [
            ld_hl + bytes([0x06, count, 0x34, 0x23, 0x10, 0xFC]),  # increment a run of bytes
            ld_hl + bytes([0x06, count, 0x34, 0x10, 0xFD]),  # or one byte, again and again
            ld_hl + bytes([0x06, rng.choice([0xF5, 0xBE]), 0xED, 0x78, 0x77]),  # store a port
            ld_hl + b"\xed\x5f\x77",  # store R
            _out(0xBC00, register) + _out(0xBD00, value),
            _out(0x7F00, rng.randrange(0x80)),
            _out(0x7F00, rng.choice([0x8C, 0x8D, 0x9E, 0xC0, 0xC1, 0xC4])),
            rng.choice([b"\xf3", b"\xfb", b"\xfb\x76" if not crtc else b"\xfb"]),
        ]
    )


def busy_machine(seed, crtc):
    """A loop of writes to the screen and the chips. With `crtc`, it upsets the timing too."""
    rng, machine = random.Random(seed), Machine()
    machine.load(0, rng.randbytes(0x10000))
    machine.load(0x38, b"\x08\xed\x5f\x32\x00\xc4\x08\xfb\xc9")  # shows R on the screen
    machine.load(0x100, b"".join(_piece(rng, crtc) for _ in range(120)) + b"\xc3\x00\x01")
    writes = [(rng.randrange(40_000), rng.randrange(0xC000, 0x10000), 7, 1) for _ in range(40)]
    machine.schedule(writes)
    cpu = Z80(machine)
    cpu.pc = 0x100
    return machine, cpu


def noise_machine(seed):
    """Random bytes in all memory, the ROMs too."""
    machine = Machine()
    machine.memory.data[:] = random.Random(seed).randbytes(len(machine.memory))
    return machine, Z80(machine)
