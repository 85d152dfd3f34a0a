"""Skipping a loop that only waits must leave the console exactly as running it would."""

import random

import numpy as np
import pytest

from gbasim.clock import CYCLES_PER_FRAME
from gbasim.console import Console
from gbasim.debug.activity import POLLING, ActivityTracker
from gbasim.system import events
from tests.roms.building import build_rom, needs_arm

pytestmark = needs_arm

WAITS = {
    "vcount": "while (VCOUNT != 100) {} while (VCOUNT == 100) {}",
    "vblank flag": "while (DISPSTAT & 1) {} while (!(DISPSTAT & 1)) {}",
    "match flag": "while (DISPSTAT & 4) {} while (!(DISPSTAT & 4)) {}",
    "ram flag": "flag = 0; while (!flag) {}",
    "through a call": "while (line() != 100) {} while (line() == 100) {}",
    "in iwram": "wait_in_arm();",
}
WORK = {
    "counts in a register": "u32 n = 0; while (VCOUNT != 100) n++; count = n;",
    "counts in ram": "while (VCOUNT != 100) count_up();",
    "reads a timer": "while (!(AT16(0x04000104) & 0x400)) {} while (AT16(0x04000104) & 0x400) {}",
    "reads the palette": "flag = 0; while (!(flag | PALETTE[1])) {}",
    "writes the palette": "while (VCOUNT != 100) PALETTE[0] = 1;",
}
# These only wait, but a check counts their reads, or takes so long a pass as work.
LOGGED = {
    "reads through null": "flag = 0; while (!(flag | (AT32(0x8000) & 0))) {}",
    "long pass": "flag = 0; while (!flag) { " + "count_same(); " * 7 + "}",
}
LOOPS = WAITS | WORK | LOGGED
CASES = "\n".join(f"case {n}: {loop} break;" for n, loop in enumerate(LOOPS.values()))
CHOICE, WAITCNT = 0x0203_0000, 0x0400_0204
SOURCE = rf"""
volatile u32 flag, count, stamps;
FUNCTION void raise_flag(u16 flags) {{ flag = flags; }}
FUNCTION void count_same(void) {{ count = count; }}
FUNCTION u16 line(void) {{ volatile u32 on_stack = 7; return VCOUNT + on_stack; }}
ARM_CODE void wait_in_arm(void) {{ {WAITS["vcount"]} }}
/* Leaves every register and flag as it found them. */
FUNCTION void count_up(void) {{ count++; __asm__ volatile("mov r2, #0; mov r3, #0; cmp r2, r3"); }}

int main(void) {{
    on_interrupt = raise_flag;
    enable_interrupts(1);
    AT32(0x04000104) = 0x00800000;
    for (;;) {{
        switch (AT32({CHOICE})) {{ {CASES} }}
        stamps = stamps * 31 + AT16(0x04000104);
    }}
}}
"""


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return build_rom(tmp_path_factory.mktemp("polling"), SOURCE)


def consoles(rom, loop, waitcnt):
    skipping, plain = Console(rom), Console(rom)
    plain.record["loop_countdown"] = 1 << 60  # so it never watches a loop
    for console in skipping, plain:
        console.write(CHOICE, list(LOOPS).index(loop), 4)
        console.write(WAITCNT, waitcnt)
    return skipping, plain


@pytest.mark.parametrize("waitcnt", [0, 0x4317], ids=["slow", "prefetch"])
@pytest.mark.parametrize("loop", [*WAITS, *WORK])
def test_skipping_changes_nothing(rom, loop, waitcnt):
    skipping, plain = consoles(rom, loop, waitcnt)
    rng = random.Random(0)
    for _ in range(3):
        cycles = rng.randrange(CYCLES_PER_FRAME, 2 * CYCLES_PER_FRAME)
        skipping.step(cycles)
        plain.step(cycles)
    assert skipping.snapshot() == plain.snapshot()
    share = skipping.record["skipped_cycles"] / skipping.cycle
    assert share > 0.5 if loop in WAITS else share == 0
    assert plain.record["skipped_cycles"] == 0


def read_trace(console):
    """The spans of work and of waiting, and each write or stray access with its context."""
    console.start_trace()
    tracker = ActivityTracker(console.cycle, console.registers["pc"], np.zeros(0))
    rng, found = random.Random(0), []
    for _ in range(5):
        start = console.cycle
        console.step(rng.randrange(CYCLES_PER_FRAME // 2, CYCLES_PER_FRAME))
        log = console.take_events()
        contexts, spans = tracker.follow(log, start)
        waiting = spans["activity"] == POLLING
        goes_on = waiting & np.append(False, waiting[:-1])
        spans = spans[~goes_on][["cycle", "activity", "pc", "function"]]
        stray = (log["kind"] == events.READ) & (log["address"] >> 24 != 4)
        counted = stray | (log["kind"] > events.READ)
        found += [spans.tolist(), log[counted].tolist(), contexts[counted].tolist()]
    return found, console.snapshot()


@pytest.mark.parametrize("waitcnt", [0, 0x4317], ids=["slow", "prefetch"])
@pytest.mark.parametrize("loop", LOOPS)
def test_a_trace_reads_the_same_with_passes_left_out(rom, loop, waitcnt):
    skipping, plain = consoles(rom, loop, waitcnt)
    assert read_trace(skipping) == read_trace(plain)
    share = skipping.record["skipped_cycles"] / skipping.cycle
    assert share > 0.4 if loop in WAITS else share == 0
