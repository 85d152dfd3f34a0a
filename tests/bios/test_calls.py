"""The BIOS's calls, made by a few words of ARM code and held to plain Python."""

import heapq
import itertools
import math
import random
import shutil
import struct
from collections import Counter

import pytest

from gbasim import Console
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE
from gbasim.system.bios.image import LISTING

EWRAM, IWRAM, IO, PALETTE, VRAM, OAM, ROM = (n << 24 for n in range(2, 9))
SOURCE, OUT, INFO = EWRAM, EWRAM + 0x2_0000, IWRAM + 0x100
KEPT = [0x1111_1111 * n for n in range(5, 13)]
HANDLER = ROM + 0x40
PROGRAM = [
    0xE3A04403,  # 1: mov r4, #IWRAM
    0xE5945034,  # 2: ldr r5, [r4, #52]    whether to call
    0xE3550000,  #    cmp r5, #0
    0x0AFFFFFC,  #    beq 2b
    0xE8941FFF,  #    ldm r4, {r0-r12}
    None,  #          swi
    0xE8841FFF,  #    stm r4, {r0-r12}
    0xE3A05000,  #    mov r5, #0
    0xE5845034,  #    str r5, [r4, #52]
    0xEAFFFFF5,  #    b 1b
    *[0] * 6,
    0xE2802C02,  # handler: add r2, r0, #0x200
    0xE1D210B2,  #    ldrh r1, [r2, #2]    acknowledge in IF
    0xE1C210B2,  #    strh r1, [r2, #2]
    0xE15030B8,  #    ldrh r3, [r0, #-8]   and in the BIOS's flags
    0xE1833001,  #    orr r3, r3, r1
    0xE14030B8,  #    strh r3, [r0, #-8]
    0xEF060000,  #    swi Div              calls nest
    0xE12FFF1E,  #    bx lr
]


def signed(value, bits=32):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class Caller:
    def __init__(self, rom):
        self.console = Console(rom)
        self.console.write(0x0300_7FFC, HANDLER, 4)

    def start(self, *arguments):
        registers = [*arguments, 0, 0, 0, 0][:4]
        words = [*(value % (1 << 32) for value in registers), IWRAM, *KEPT, 1]
        self.console.load(IWRAM, struct.pack("<14I", *words))

    @property
    def busy(self):
        return self.console.read(IWRAM + 52, 4) == 1

    def finish(self, step=500):
        """r0-r3, once the call has returned with the others as they were."""
        start = self.console.cycle
        while self.busy:
            assert self.console.cycle - start < 8 * CYCLES_PER_FRAME
            self.console.step(step)
        registers = struct.unpack("<4i9I", self.console.peek(IWRAM, 52))
        assert list(registers[4:]) == [IWRAM, *KEPT]
        return registers[:4]

    def __call__(self, *arguments):
        self.start(*arguments)
        return self.finish()

    def unpack(self, data, size, to=OUT, *more):
        """What the call makes of `data`. It must write nothing after that."""
        self.console.load(SOURCE, data)
        self.console.load(to, b"\xee" * (size + 4))
        self(SOURCE, to, *more)
        assert self.console.peek(to + size, 4) == b"\xee" * 4
        return self.console.peek(to, size)

    def enable_interrupts(self):
        self.console.write(IO + 4, 0x18)  # V-blank and H-blank
        self.console.write(IO + 0x200, 3)
        self.console.write(IO + 0x208, 1)


@pytest.fixture
def swi(tmp_path):
    def make(number):
        words = [0xEF00_0000 | number << 16 if word is None else word for word in PROGRAM]
        rom = tmp_path / f"{number}.gba"
        rom.write_bytes(struct.pack(f"<{len(words)}I", *words))
        return Caller(rom)

    return make


@pytest.fixture
def rng():
    return random.Random(1)


@pytest.fixture
def art(rng):
    """Runs and repeats, as in tiles."""
    pieces = [rng.randbytes(rng.randint(1, 5)) * rng.randint(1, 9) for _ in range(20)]
    return (bytes(140) + b"".join(rng.choices(pieces, k=200)))[:1000]


@pytest.mark.skipif(not shutil.which("arm-none-eabi-as"), reason="needs binutils-arm-none-eabi")
def test_the_image_is_built_from_its_source():
    from tools.build_bios import listing

    assert LISTING.read_text("ascii") == listing()


def test_division(swi, rng):
    div, div_arm = swi(0x06), swi(0x07)
    pairs = [(signed(rng.getrandbits(32)), rng.randint(-5000, 5000) | 1) for _ in range(40)]
    for a, b in [(-1234, 10), (0, 5), (-(1 << 31), -1), (3, -(1 << 31)), *pairs]:
        quotient = math.trunc(a / b)
        expected = signed(quotient), int(math.fmod(a, b)), signed(abs(quotient))
        for r0, r1, _, r3 in div(a, b), div_arm(b, a):
            assert (r0, r1, r3) == expected
    assert div(-7, 0)[:2] == (-1, -7)


def test_square_root(swi, rng):
    sqrt = swi(0x08)
    for n in 0, 1, 2, 0xFFFF**2 - 1, 0xFFFF**2, 0xFFFF_FFFF, *rng.sample(range(1 << 32), 30):
        assert sqrt(n)[0] == math.isqrt(n)


def test_arc_tangents(swi):
    atan, atan2 = swi(0x09), swi(0x0A)
    for tangent in range(-0x4000, 0x4001, 0x200):
        assert atan(tangent)[0] == pytest.approx(
            math.atan(tangent / 0x4000) / math.tau * 65536, abs=2
        )
    for x, y in itertools.product((-30000, -700, -3, 0, 3, 700, 30000), repeat=2):
        angle = atan2(x, y)[0]
        assert 0 <= angle <= 0xFFFF
        assert abs(signed(angle - round(math.atan2(y, x) / math.tau * 65536), 16)) <= 2


def matrix(x_scale, y_scale, angle):
    sin, cos = (int(f((angle >> 8) * math.tau / 256) * 0x4000) for f in (math.sin, math.cos))
    return x_scale * cos >> 14, -(x_scale * sin >> 14), y_scale * sin >> 14, y_scale * cos >> 14


def test_affine_sets(swi, rng):
    shapes = [(rng.randint(-999, 999), rng.randint(-999, 999), n * 255) for n in range(257)]
    data = b"".join(struct.pack("<hhHxx", *shape) for shape in shapes)
    objects = swi(0x0F)
    matrices = b"".join(struct.pack("<4h", *matrix(*shape)) for shape in shapes)
    assert objects.unpack(data, len(matrices), OUT, len(shapes), 2) == matrices
    objects(SOURCE + 8, OAM + 6, 1, 8)
    assert struct.unpack("<16h", objects.console.peek(OAM, 32))[3::4] == matrix(*shapes[1])

    data = expected = b""
    for shape in shapes[::16]:
        x, y, left, top = (rng.randint(-limit, limit) for limit in (99999, 99999, 240, 160))
        a, b, c, d = matrix(*shape)
        data += struct.pack("<iihhhhHxx", x, y, left, top, *shape)
        expected += struct.pack("<4h2i", a, b, c, d, x - a * left - b * top, y - c * left - d * top)
    assert swi(0x0E).unpack(data, len(expected), OUT, 17) == expected


def test_copies_and_fills(swi, art):
    fill, words = 1 << 24, 1 << 26
    slow, fast = swi(0x0B), swi(0x0C)
    assert slow.unpack(art[200:], 14, VRAM, 7) == art[200:214]
    assert slow.unpack(art[200:], 28, VRAM, 7 | words) == art[200:228]
    assert slow.unpack(b"abcd", 14, VRAM, 7 | fill) == b"ab" * 7
    assert slow.unpack(b"abcd", 28, VRAM, 7 | fill | words) == b"abcd" * 7
    assert fast.unpack(art[200:], 64, VRAM, 9) == art[200:264]  # in whole blocks
    assert fast.unpack(b"abcd", 32, VRAM, 8 | fill) == b"abcd" * 8
    for call in slow, fast:
        assert call.unpack(art, 0, VRAM, 0) == b""
        call(0x100, VRAM, 8)  # the BIOS cannot be copied
        assert call.console.peek(VRAM, 4) == b"\xee" * 4


def test_a_long_copy_lands_over_its_duration_and_is_interrupted(swi):
    fast = swi(0x0C)
    fast.enable_interrupts()
    fast.console.load(SOURCE, b"\x01" * 0x1_0000)
    fast.start(SOURCE, VRAM, 0x4000)
    fast.console.step(120_000)
    assert 0x6000 < fast.console.peek(VRAM, 0x1_0000).count(1) < 0xA000
    assert fast.console.read(0x0300_7FF8) == 2  # the H-blank handler ran
    fast.finish()
    assert fast.console.peek(VRAM, 0x1_0001) == b"\x01" * 0x1_0000 + b"\0"


def header(kind, data):
    return struct.pack("<I", kind | len(data) << 8)


def lz77(data):
    blocks, at = [], 0
    while at < len(data):
        for length in range(min(18, len(data) - at), 2, -1):
            found = data.rfind(data[at : at + length], 0, at + length - 2)  # at least 2 back
            if found >= 0:
                blocks.append(struct.pack(">H", length - 3 << 12 | at - found - 1))
                break
        else:
            length = 1
            blocks.append(data[at : at + 1])
        at += length
    groups = [blocks[n : n + 8] for n in range(0, len(blocks), 8)]
    return header(0x10, data) + b"".join(
        bytes([sum(0x80 >> n for n, block in enumerate(group) if len(block) == 2)])
        + b"".join(group)
        for group in groups
    )


def run_length(data):
    packed, literal = header(0x30, data), b""
    for byte, run in itertools.groupby(data):
        count = len(list(run))
        while count >= 3:
            packed += bytes([len(literal) - 1]) + literal if literal else b""
            packed += bytes([0x80 | min(count, 130) - 3, byte])
            literal, count = b"", count - min(count, 130)
        literal += bytes([byte]) * count
        if len(literal) > 120:
            packed, literal = packed + bytes([len(literal) - 1]) + literal, b""
    return packed + (bytes([len(literal) - 1]) + literal if literal else b"")


def differences(data, code="B"):
    size = struct.calcsize(code)
    units = [0, *memoryview(data).cast(code)]
    steps = [(b - a) % (1 << 8 * size) for a, b in itertools.pairwise(units)]
    return header(0x80 | size, data) + struct.pack(f"<{len(steps)}{code}", *steps)


def huffman(data, bits):
    units = [byte >> shift & (1 << bits) - 1 for byte in data for shift in range(0, 8, bits)]
    heap = sorted((count, unit, unit) for unit, count in Counter(units).items())
    while len(heap) > 1:
        a, b = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, (a[0] + b[0], a[1], (a[2], b[2])))
    nodes, table, codes = [(heap[0][2], "")], [0], {}
    for node, code in nodes:  # breadth first
        if isinstance(node, int):
            codes[node] = code
            table.append(node)
        else:
            offset = (len(nodes) + 1) // 2 - len(table) // 2 - 1
            table.append(offset | isinstance(node[0], int) << 7 | isinstance(node[1], int) << 6)
            nodes += [(node[0], code + "0"), (node[1], code + "1")]
    table += [0] * (-len(table) % 4)
    table[0] = len(table) // 2 - 1
    stream = "".join(codes[unit] for unit in units)
    words = [int(stream[n : n + 32].ljust(32, "0"), 2) for n in range(0, len(stream), 32)]
    return header(0x20 | bits, data) + bytes(table) + struct.pack(f"<{len(words)}I", *words)


@pytest.mark.parametrize(
    ("number", "pack", "to"),
    [
        (0x11, lz77, OUT),
        (0x12, lz77, VRAM),
        (0x13, lambda data: huffman(data, 4), VRAM),
        (0x13, lambda data: huffman(data, 8), VRAM),
        (0x14, run_length, OUT),
        (0x15, run_length, VRAM),
        (0x16, differences, OUT),
        (0x17, differences, VRAM),
        (0x18, lambda data: differences(data, "H"), VRAM),
    ],
)
def test_decompression(swi, art, number, pack, to):
    call = swi(number)
    call.enable_interrupts()
    assert call.unpack(pack(art), len(art), to) == art
    assert call.unpack(pack(art)[:1] + bytes(3) + pack(art)[4:], 0, to) == b""


@pytest.mark.parametrize(("narrow", "wide"), [(1, 4), (1, 8), (2, 4), (4, 8), (4, 16), (8, 32)])
@pytest.mark.parametrize("zeros_too", [0, 1])
def test_bit_unpacking(swi, art, narrow, wide, zeros_too):
    data, call = art[136:168], swi(0x10)
    call.console.load(INFO, struct.pack("<HBBI", 32, narrow, wide, 5 | zeros_too << 31))
    number = int.from_bytes(data, "little")
    units = [number >> shift & (1 << narrow) - 1 for shift in range(0, 256, narrow)]
    result = sum((unit + 5 if unit or zeros_too else 0) << n * wide for n, unit in enumerate(units))
    size = 32 * wide // narrow
    assert call.unpack(data, size, VRAM, INFO) == result.to_bytes(size, "little")


def test_damaged_streams_end(swi):
    assert swi(0x13).unpack(b"\x28\xff\xff\xff\x01", 0) == b""  # a tree with no leaf
    bits = swi(0x10)
    bits.console.load(INFO, struct.pack("<HBBI", 99, 0, 4, 0))
    assert bits.unpack(b"abcd", 0, OUT, INFO) == b""


def test_frames_pass_whatever_the_arguments(swi, rng):
    for number in [*range(0x2C), 0xFF]:
        call = swi(number)
        call.console.load(SOURCE, rng.randbytes(256))
        call.start(SOURCE, *(rng.getrandbits(32) for _ in range(3)))
        call.console.step(CYCLES_PER_FRAME)
        assert call.console.cycle == CYCLES_PER_FRAME


def test_waiting(swi):
    vblank, wait, halt = swi(0x05), swi(0x04), swi(0x02)
    for call in vblank, wait, halt:
        call.enable_interrupts()
    for frame in range(2):
        vblank()
        assert vblank.console.cycle // CYCLES_PER_LINE - 228 * frame in (160, 161)
        assert vblank.console.read(0x0300_7FF8) == 2  # only the awaited flag is cleared
    wait.console.write(0x0300_7FF8, 1)
    wait(0, 1)
    assert wait.console.line == 0  # the old flag counts
    wait.console.write(0x0300_7FF8, 1)
    wait(1, 1)
    assert wait.console.line in (160, 161)
    halt.start()
    halt.finish(step=10)
    assert 1000 < halt.console.cycle < 1800  # until the first H-blank


@pytest.mark.parametrize("bit", range(5))
def test_clearing_memories(swi, bit):
    reset = swi(0x01)
    ends = [EWRAM + 0x3_FFFE, IWRAM + 0x7DFE, PALETTE + 0x3FE, VRAM + 0x1_7FFE, OAM + 0x3FE]
    for address in *ends, IWRAM + 0x7E00:
        reset.console.write(address, 7)
    reset.start(1 << bit)
    reset.console.step(2 * CYCLES_PER_FRAME)
    assert [reset.console.read(end) for end in ends] == [0 if n == bit else 7 for n in range(5)]
    assert (reset.console.read(IWRAM + 0x7E00), reset.console.read(IO)) == (7, 0x80)


def test_clearing_registers(swi):
    reset = swi(0x01)
    reset.enable_interrupts()
    reset.console.write(IO + 8, 0x1F03)
    reset(0x60)
    assert reset.console.read(IO + 8) == 0x1F03
    reset(0x80)
    assert [reset.console.read(IO + offset) for offset in (8, 0x200, 0x202, 0x208)] == [0] * 4


def test_soft_reset_into_ewram(swi):
    reset = swi(0x00)
    # stmdb sp, {r0-r12, sp, lr}; b .
    reset.console.load(EWRAM, struct.pack("<2I", 0xE90D7FFF, 0xEAFFFFFE))
    reset.console.write(0x0300_7FFA, 1, 1)
    reset.start()
    reset.console.step(5000)
    stored = struct.unpack("<15I", reset.console.peek(0x0300_7F00 - 60, 60))
    assert stored == (*[0] * 13, 0x0300_7F00, EWRAM)
    assert reset.console.peek(0x0300_7F00, 0x100) == bytes(0x100)


def test_sound_calls(swi):
    bias, key = swi(0x19), swi(0x1F)
    bias.console.write(IO + 0x88, 0x4100)
    for level, expected in (1, 0x4200), (0, 0x4000):
        bias(level)
        assert bias.console.read(IO + 0x88) == expected
    key.console.write(SOURCE + 4, 13379 << 10, 4)
    for note, fine in (60, 0), (61, 128), (127, 255), (168, 0):
        expected = (13379 << 10) / 2 ** ((180 - note - fine / 256) / 12)
        assert key(SOURCE, note, fine)[0] == pytest.approx(expected, rel=0.001)
