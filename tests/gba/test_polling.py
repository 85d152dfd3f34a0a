"""Skipping a loop that only waits must leave the console exactly as running it would."""

import random

import pytest

from gbasim.clock import CYCLES_PER_FRAME
from gbasim.console import Console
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
CASES = "\n".join(
    f"case {n}: {loop} break;" for n, loop in enumerate([*WAITS.values(), *WORK.values()])
)
CHOICE, WAITCNT = 0x0203_0000, 0x0400_0204
SOURCE = rf"""
volatile u32 flag, count, stamps;
FUNCTION void raise_flag(u16 flags) {{ flag = flags; }}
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


@pytest.mark.parametrize("waitcnt", [0, 0x4317], ids=["slow", "prefetch"])
@pytest.mark.parametrize("loop", [*WAITS, *WORK])
def test_skipping_changes_nothing(rom, loop, waitcnt):
    skipping, plain = Console(rom), Console(rom)
    plain.record["loop_countdown"] = 1 << 60  # so it never watches a loop
    for console in skipping, plain:
        console.write(CHOICE, [*WAITS, *WORK].index(loop), 4)
        console.write(WAITCNT, waitcnt)
    rng = random.Random(0)
    for _ in range(3):
        cycles = rng.randrange(CYCLES_PER_FRAME, 2 * CYCLES_PER_FRAME)
        skipping.step(cycles)
        plain.step(cycles)
    assert skipping.snapshot() == plain.snapshot()
    share = skipping.record["skipped_cycles"] / skipping.cycle
    assert share > 0.5 if loop in WAITS else share == 0
    assert plain.record["skipped_cycles"] == 0
