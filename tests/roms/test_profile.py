"""A ROM's time, by function and by activity."""

import re

import pytest

from gbasim.clock import CYCLES_PER_FRAME
from scenarios.assets.elf.symbols import Symbols
from scenarios.checks.reports import html_report
from tests.roms.building import needs_arm
from tests.roms.checking import BURN, check_rom, run_check

pytestmark = needs_arm

GAME = """
volatile u32 ticks, seed, buffer[1000];
ARM_CODE void tick(u16 flags) { ticks++; }
FUNCTION void copy(void) {
    AT32(0x040000D4) = AT32(0x040000D8) = (u32)buffer;
    AT32(0x040000DC) = 0x84000000 | 1000;
}
FUNCTION void divide(void) {
    __asm__ volatile("mov r0, #200; mov r1, #7; swi 6" ::: "r0", "r1", "r3");
}
int main(void) {
    on_interrupt = tick;
    enable_interrupts(1);
    for (;;) { %s; burn(100000); copy(); divide(); }
}
"""
WAITS = {
    "vblank_intr_wait()": "halted",
    "poll_vblank()": "polling",
    "for (u32 was = ticks; ticks == was;) {}": "polling",
    "while (VCOUNT != 160) seed++": "polling",
}


def shares(result):
    return {share["name"]: share for share in result["cpu"]["shares"]}


@pytest.mark.parametrize("wait", WAITS)
def test_work_is_counted_to_the_cycle_and_waiting_apart(tmp_path, wait):
    result = check_rom(tmp_path, BURN + GAME % wait)
    by_name = shares(result)
    assert by_name["burn"]["worst"] == pytest.approx(100_000, abs=20)
    assert by_name["DMA for copy"]["worst"] == pytest.approx(2 * 1000, abs=10)
    assert by_name["BIOS Div"]["activity"] == "BIOS"
    assert by_name[f"({WAITS[wait]})"]["worst"] > 175_000
    assert result["cpu"]["busy"][2:] == pytest.approx([102_500] * 18, abs=500)
    assert result["peaks"]["cpu-time"]["figure"] == pytest.approx(102_500, abs=500)
    total = sum(share["mean"] for share in by_name.values()) * 20
    assert total == pytest.approx((19 + 160 / 228) * CYCLES_PER_FRAME, abs=50)
    assert result["findings"] == []


def test_the_start_up_is_left_out(tmp_path):
    start = "for (int n = 0; n < 5; n++) burn(300000), vblank_intr_wait();"
    show = "VRAM[0] = 1; DISPCNT = 0x403; for (;;) { vblank_intr_wait(); copy(); }"
    result = check_rom(tmp_path, BURN + GAME % f"{start} {show}", "budget.limits.cpu-time = 9000")
    assert result["findings"] == [] and "burn" not in shares(result)


def test_without_symbols_a_function_is_its_address(tmp_path):
    source = BURN + GAME % "vblank_intr_wait()"
    named = shares(check_rom(tmp_path, source))["burn"]
    address = f"{Symbols(tmp_path / 'game.elf').find('burn').address:#010x}"
    bare = shares(check_rom(tmp_path, source, symbols=False))[address]
    assert bare["worst"] == pytest.approx(named["worst"], abs=20)


def test_the_page_has_a_timeline_whose_names_stay_text(tmp_path):
    source = 'void burn(int) __asm__("\\"<b>burn\\"");' + BURN + GAME % "vblank_intr_wait()"
    result = run_check(tmp_path, source)
    rows = {row.name: row for row in result.cpu.timeline.rows}
    # It starts with V-blank, and takes 100,000 of the frame's cycles.
    cover = rows["<b>burn"].cover
    assert cover[2 : len(cover) // 3].min() > 0.99 and not cover[len(cover) * 3 // 8 :].any()
    html_report.save(tmp_path / "page.html", [result])
    page = (tmp_path / "page.html").read_text("utf-8")
    assert {"&lt;b&gt;burn", "(halted)", "V-blank"} <= set(re.findall(r">([^<]*)</text>", page))
    assert "<b>" not in page
