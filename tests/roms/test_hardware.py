"""The units around the processor, driven from Python while it sleeps."""

import numpy as np
import pytest

from beamcore.errors import InputError
from gbasim import Console
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HBLANK_START, HEIGHT
from gbasim.system.cartridge.loading import Cartridge
from gbasim.system.state import HALTED, STOPPED

EWRAM, IWRAM, ROM = 0x0200_0000, 0x0300_0000, 0x0800_0000
DMA0, TIMER0, FIFO_A = 0x0400_00B0, 0x0400_0100, 0x0400_00A0
SOUNDCNT_H, SOUNDCNT_X, SIOCNT, RCNT = 0x0400_0082, 0x0400_0084, 0x0400_0128, 0x0400_0134
KEYINPUT, KEYCNT, IE, IF, WAITCNT = 0x0400_0130, 0x0400_0132, 0x0400_0200, 0x0400_0202, 0x0400_0204
DESTINATION_FIXED, DESTINATION_RELOAD, SOURCE_DOWN, SOURCE_FIXED = 0x40, 0x60, 0x80, 0x100
REPEAT, WORDS, IRQ, ENABLE = 0x200, 0x400, 0x4000, 0x8000
AT_VBLANK, AT_HBLANK, SPECIAL = 0x1000, 0x2000, 0x3000
SPIN = (0xEAFF_FFFE).to_bytes(4, "little")  # b .
COUNTING = np.arange(1, 513, dtype="<u2").tobytes()


@pytest.fixture
def console():
    console = Console(Cartridge(SPIN + COUNTING))
    console.record["halted"] = HALTED
    console.load(EWRAM, COUNTING)
    return console


def start_dma(console, channel, source, destination, count, control=0):
    for n, value in enumerate((source, destination, (control | ENABLE) << 16 | count)):
        console.write(DMA0 + 12 * channel + 4 * n, value, 4)


def halfwords(console, address, count):
    return np.frombuffer(console.peek(address, 2 * count), "<u2").tolist()


def step_to(console, line, dot=0):
    console.step(line * CYCLES_PER_LINE + dot - console.cycle)


@pytest.mark.parametrize(
    ("source", "control", "expected"),
    [
        (EWRAM + 4, 0, [3, 4, 5, 0]),
        (EWRAM + 5, SOURCE_DOWN, [3, 2, 1, 0]),
        (EWRAM + 4, SOURCE_FIXED, [3, 3, 3, 0]),
        (EWRAM + 4, DESTINATION_FIXED, [5, 0, 0, 0]),
        (EWRAM + 6, WORDS, [3, 4, 5, 6]),
        (ROM + 8, SOURCE_FIXED, [3, 4, 5, 0]),  # the Game Pak counts up regardless
        (0, 0, [0, 0, 0, 0]),  # the BIOS cannot be read
    ],
)
def test_dma_moves_its_addresses_as_told(console, source, control, expected):
    start_dma(console, 3, source, IWRAM, 3, control)
    console.step(100)
    assert halfwords(console, IWRAM, 4) == expected


@pytest.mark.parametrize(
    ("source", "destination", "waitcnt", "cycles"),
    [
        (EWRAM, IWRAM, 0, 200 * (6 + 1)),
        (ROM, EWRAM, 0, 2 + 200 * (6 + 6)),
        (ROM, reg.VRAM, 0x14, 2 + 200 * (4 + 2)),
    ],
)
def test_dma_takes_its_wait_states_and_then_interrupts(
    console, source, destination, waitcnt, cycles
):
    console.write(WAITCNT, waitcnt)
    step_to(console, HEIGHT)
    start = console.cycle
    start_dma(console, 3, source, destination, 200, WORDS | IRQ)
    console.step(cycles - 20)
    assert console.read(IF) == 0
    console.step(40)
    assert console.read(IF) == 1 << 11
    assert console.record["dma_end"] == start + 2 + 1 + cycles + 1  # its delay, and two idle cycles
    assert console.peek(destination, 800) == console.peek(source, 800)


@pytest.mark.parametrize(
    ("channel", "timing", "times"), [(0, AT_HBLANK, 160), (1, AT_VBLANK, 1), (3, SPECIAL, 160)]
)
def test_a_repeating_dma_runs_at_its_times(console, channel, timing, times):
    step_to(console, HEIGHT + 1)
    start_dma(console, channel, EWRAM, IWRAM, 2, timing | REPEAT | DESTINATION_RELOAD)
    console.step(CYCLES_PER_FRAME + CYCLES_PER_LINE // 2)
    assert halfwords(console, IWRAM, 3) == [2 * times - 1, 2 * times, 0]


def test_a_lower_channel_interrupts_a_higher(console):
    start_dma(console, 0, EWRAM + 2, IWRAM, 1, AT_HBLANK)
    start_dma(console, 3, IWRAM, IWRAM + 2, 1000, SOURCE_FIXED)
    console.step(3000)
    assert halfwords(console, IWRAM + 2, 1000) == [0] * 503 + [2] * 497


def test_hblank_dma_colours_each_line(console):
    start_dma(console, 0, EWRAM, reg.PALETTE, 1, AT_HBLANK | REPEAT | DESTINATION_FIXED)
    step_to(console, HEIGHT)
    assert console.frame[:, 0].tolist() == list(range(HEIGHT))


def test_dma_waits_for_vram_while_the_backgrounds_read_it(console):
    console.write(reg.DISPCNT, 2 | reg.BG2_ON | reg.BG3_ON)
    for line, waits in (1, False), (2, True):  # a layer starts two lines after it is switched on
        step_to(console, line, 100)
        start_dma(console, 3, IWRAM, reg.VRAM, 1)
        step_to(console, line + 1)
        assert (console.record["dma_end"] % CYCLES_PER_LINE >= HBLANK_START) == waits


@pytest.mark.parametrize(("prescaler", "period"), [(0, 1), (1, 64), (2, 256), (3, 1024)])
def test_a_timer_counts_and_reloads(console, prescaler, period):
    console.write(TIMER0, (0xC0 | prescaler) << 16 | 0xFF00, 4)
    delay = 2 if period == 1 else 0  # the prescaler's own clock hides it
    console.step(delay + 255 * period)
    assert (console.read(TIMER0), console.read(IF)) == (0xFFFF, 0)
    console.step(4 * period)
    assert (console.read(TIMER0), console.read(IF)) == (0xFF03, 1 << 3)
    console.write(TIMER0 + 2, 0)
    console.step(1)
    stopped = console.read(TIMER0)
    console.step(5000)
    assert console.read(TIMER0) == stopped


def test_a_cascade_counts_overflows(console):
    console.write(TIMER0 + 8, 0x84 << 16, 4)
    console.write(TIMER0 + 4, 0x84 << 16 | 0x10000 - 10, 4)
    console.write(TIMER0, 0x80 << 16 | 0x10000 - 100, 4)
    console.step(12_345 + 2)
    counts = [console.read(TIMER0 + 4 * n) for n in range(3)]
    assert counts == [0x10000 - 100 + 45, 0x10000 - 10 + 3, 12]


@pytest.mark.parametrize(
    ("dispstat", "flag", "line", "dot"),
    [(0x08, 1, HEIGHT, 2), (0x10, 2, 0, HBLANK_START + 2), (0x4D20, 4, 0x4D, 3)],
)
def test_the_beam_interrupts_in_its_cycle(console, dispstat, flag, line, dot):
    console.write(reg.DISPSTAT, dispstat)
    step_to(console, line, dot - 1)
    assert console.read(IF) == 0
    console.step(1)
    assert console.read(IF) == flag
    console.write(IF, flag)
    console.step(1)
    assert console.read(IF) == 0


@pytest.mark.parametrize(("sleep", "wakes"), [(HALTED, True), (STOPPED, False)])
def test_vblank_ends_a_halt_and_only_a_button_ends_a_stop(console, sleep, wakes):
    console.record["halted"] = sleep
    console.write(reg.DISPSTAT, 0x08)
    console.write(KEYCNT, 0x4001)
    console.write(IE, 0x1001)
    step_to(console, HEIGHT)
    assert console.record["halted"]
    console.step(10)
    assert (not console.record["halted"]) == wakes
    console.buttons = 1
    console.step(10)
    assert not console.record["halted"]
    assert console.registers["pc"] == ROM  # with IME clear, no interrupt was taken


@pytest.mark.parametrize(
    ("keycnt", "buttons", "raised"),
    [(0x4003, 1, True), (0x4003, 4, False), (0xC003, 1, False), (0xC003, 7, True), (3, 3, False)],
)
def test_the_keypad_interrupt(console, keycnt, buttons, raised):
    console.write(KEYCNT, keycnt)
    console.buttons = buttons
    console.step(1)
    assert console.read(KEYINPUT) == 0x3FF ^ buttons
    assert bool(console.read(IF) & 0x1000) == raised


def test_sound_dma_keeps_pace_with_its_timer(console):
    console.write(SOUNDCNT_X, 0x80)
    console.write(SOUNDCNT_H, 0x0B00)
    console.load(EWRAM, bytes(range(256)))
    start_dma(console, 1, EWRAM, FIFO_A, 0, SPECIAL | REPEAT)
    console.write(TIMER0, 0x80 << 16 | 0x10000 - 512, 4)
    console.step(512 + 100)  # the first overflow finds the FIFO empty
    for sample in range(200):
        console.step(512)
        assert console.record["fifo_sample"][0] == sample


def test_a_tone_plays_for_its_length(console):
    console.write(SOUNDCNT_X, 0x80)
    console.write(0x0400_0062, 0xF000 | 64 - 3)
    console.write(0x0400_0064, 0xC000)
    console.step(3 * 65536 - 1)
    assert console.read(SOUNDCNT_X) == 0x81
    console.step(1)
    assert console.read(SOUNDCNT_X) == 0x80


@pytest.mark.parametrize(("own_clock", "ends"), [(1, True), (0, False)])
def test_nobody_answers_on_the_serial_port(console, own_clock, ends):
    console.write(RCNT, 0)
    console.write(SIOCNT, 0x5080 | own_clock)
    console.step(32 * 64 + 1)
    assert (console.read(SIOCNT) & 0x80 == 0) == ends == (console.read(IF) == 0x80)
    assert console.read(0x0400_0120, 4) == (0xFFFF_FFFF if ends else 0)


def test_mirrors_open_bus_and_the_protected_bios(console):
    assert console.read(EWRAM + 0x4_0002) == console.read(ROM + 0x400_0006) == 2
    console.write(0x03FF_FFFC, 0x1234_5678, 4)
    assert console.read(IWRAM + 0x7FFD, 1) == 0x56
    assert console.read(ROM + 0x2468, 4) == 0x1235_1234
    last_fetched = console.read(ROM + 4, 4)
    for address in 0x0100_0000, reg.BG0HOFS, 0x0400_1000, 0xFFFF_FFFC:
        assert console.read(address, 4) == last_fetched
    assert console.read(0, 4) == console.read(0x100, 4) == 0xE129_F000


def test_scheduled_writes_land_in_their_cycle(console):
    console.schedule([[100, IWRAM, 2, 2], [50, IWRAM, 1, 2], [100, IWRAM, 3, 2]])
    seen = []
    for cycles in 49, 1, 49, 1:
        console.step(cycles)
        seen.append(console.read(IWRAM))
    assert seen == [0, 1, 1, 3]


def test_bad_requests_are_refused(console):
    with pytest.raises(InputError, match="IWRAM is 32,768 bytes"):
        console.load(IWRAM + 0x7FFF, b"ab")
    with pytest.raises(InputError, match="not inside one memory"):
        console.peek(-4, 4)
    with pytest.raises(InputError, match="not a set of buttons"):
        console.buttons = 0x400
