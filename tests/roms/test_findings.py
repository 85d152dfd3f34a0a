"""Each finding is raised by a ROM that has the fault, and not by its twin that lacks it."""

import pytest

from gbasim.clock import CYCLES_PER_FRAME
from tests.checks.findings import found, only
from tests.roms.building import needs_arm
from tests.roms.checking import BURN, check_rom

pytestmark = needs_arm

# Stripes in a bitmap, of colour 1 and the backdrop. `act` runs in each V-blank.
GAME = """
FUNCTION void act(int frame) { %s }
int main(void) {
    for (int n = 0; n < 128; n++) OAM[4 * n] = 0x200;
    static volatile u32 stripes = 0x01010000;
    AT32(0x040000D4) = (u32)&stripes;
    AT32(0x040000D8) = 0x06000000;
    AT32(0x040000DC) = 0x85000000 | 9600;
    PALETTE[1] = 0x7FFF;
    DISPCNT = 0x1444;
    enable_interrupts(INTERRUPTS);
    for (int frame = 0;; frame++) { vblank_intr_wait(); act(frame); }
}
"""

HELPERS = """
volatile u32 sink, words[4];
volatile u32 *volatile pointer;
FUNCTION int recurse(int n) {
    volatile char pad[200];
    pad[0] = n;
    return n ? recurse(n - 1) + pad[0] : 0;
}
FUNCTION void nothing(void) {}
ARM_CODE void on_time(u16 flags) { if (flags & 2) PALETTE[0] = VCOUNT; }
ARM_CODE void too_late(u16 flags) {
    if (flags & 2) { for (int n = 40; n--;) sink; PALETTE[0] = VCOUNT; }
}
"""

# The finding, who is named, and the action with a %s for the faulty and the sound text.
CASES = {
    "byte in OAM": ("byte-write", "act", "%s(0x07000004) = 5;", "AT8", "AT16"),
    "byte in sprite tiles": ("byte-write", "act", "AT8(%s) = 5;", "0x06014000", "0x06013000"),
    "null read": ("null-pointer", "act", "pointer = %s; sink = pointer[2];", "0", "words"),
    "null write": ("null-pointer", "act", "pointer = %s; pointer[2] = 1;", "0", "words"),
    "null call": (
        *("null-pointer", "act", "void (*volatile f)(void) = %s; f(); sink++;"),
        *("0", "nothing"),
    ),
    "null DMA": (
        "null-pointer",
        "act",
        "AT32(0x040000D4) = (u32)words; AT32(0x040000D8) = %s; AT32(0x040000DC) = 0x84000002;",
        *("0", "0x02000000"),
    ),
    "unmapped read": ("unmapped-address", "act", "sink = AT32(%s);", "0x10000000", "0x02000000"),
    "unmapped write": ("unmapped-address", "act", "AT16(%s) = 0xC0DE;", "0x04000600", "0x04FFF780"),
    "misaligned read": (
        *("misaligned-access", "act", "pointer = (u32 *)((u32)words + %s); sink = *pointer;"),
        *("2", "4"),
    ),
    "misaligned write": (
        *("misaligned-access", "act", "sink = (u32)words + %s; AT16(sink) = 1;"),
        *("1", "2"),
    ),
    "undefined": ("undefined-instruction", "act", '__asm__(".hword %s");', "0xDE00", "0x46C0"),
    "recursion": ("stack", "recurse", "if (frame == 3) recurse(%s);", "155", "100"),
    "large local": (
        *("stack", "act", "volatile char big[%s]; big[20000] = 1; nothing(); sink = big[20000];"),
        *("32400", "30000"),
    ),
    "sprites": (
        "sprite-time",
        "act",
        "for (int n = 0; n < %s; n++) AT32(0x07000000 + 8 * n) = 0xC0000014;",
        *("30", "10"),
    ),
    "late": ("cpu-time", "burn", "if (frame & 1) burn(%s);", "300000", "250000"),
    "long copy": (
        "vblank-overrun",
        "act",
        "for (int n = 0; n < %s; n++) PALETTE[1] = n + frame;",
        *("8000", "1000"),
    ),
    "slow handler": ("hblank-overrun", "too_late", "on_interrupt = %s;", "too_late", "on_time"),
    "under the beam": (
        *("drawing-writes", "act", "burn(150000); PALETTE[%s] = frame;"),
        *("1", "2"),  # nothing on the screen has colour 2
    ),
}


def program(action, interrupts=1):
    return f"\n#define INTERRUPTS {interrupts}\n{BURN}{HELPERS}{GAME % action}"


@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_found_in_its_function_and_its_twin_is_clean(tmp_path, case):
    name, function, action, faulty, sound = CASES[case]
    interrupts = 3 if name == "hblank-overrun" else 1
    result = check_rom(tmp_path, program(action % faulty, interrupts))
    only(result, name, subject=function)
    assert len(result["findings"]) == 1
    assert check_rom(tmp_path, program(action % sound, interrupts))["findings"] == []


def test_a_copy_is_put_down_to_its_caller_and_can_be_allowed(tmp_path):
    source = "void *memset(void *, int, u32);" + program("memset((void *)0x06014000, 7, 32);")
    finding = only(check_rom(tmp_path, source), "byte-write", subject="act", figure=32)
    assert "through memset" in finding["message"]
    assert check_rom(tmp_path, source, 'budget.allow = "byte-write:act"')["findings"] == []


def test_the_stack_names_what_it_overwrites(tmp_path):
    source = "volatile char scores[20000];" + program("scores[0]; recurse(70);")
    assert 'over "scores"' in only(check_rom(tmp_path, source), "stack")["message"]


def test_a_stack_in_an_array_is_no_overflow(tmp_path):
    switch = '"mov r4, sp; mov sp, %0; bl nothing; mov sp, r4" :: "l"(other + 256) : "r4", "lr"'
    source = "u32 other[256];" + program(f"__asm__ volatile({switch});")
    assert check_rom(tmp_path, source)["findings"] == []


def test_sprites_that_are_cut_off_count_only_in_a_picture(tmp_path):
    """OAM starts as 128 sprites at the top left, and five wide ones leave too little time."""
    source = "int main(void) { for (int n = 1; n < 20; n += 4) OAM[n] = 0xC000; %s for (;;); }"
    assert check_rom(tmp_path, source % "DISPCNT = 0x1000;")["findings"] == []
    result = check_rom(tmp_path, source % "VRAM[0] = 1; DISPCNT = 0x1403;")
    assert "never wrote" in only(result, "sprite-time", subject="OAM")["message"]


def test_an_interrupt_with_no_handler_is_a_crash(tmp_path):
    result = check_rom(tmp_path, program("AT32(0x03007FFC) = 0;"))
    only(result, "null-pointer", subject="interrupt handler", severity="failure")


def test_loading_is_not_late_even_under_a_limit(tmp_path):
    load = "burn(600000); for (int n = 0; n < 4000; n++) VRAM[0x5000 + n] = 1;"
    source = program(f"if (frame == 5) {{ {load} }}")
    assert check_rom(tmp_path, source, "budget.limits.cpu-time = 100000")["findings"] == []


def test_one_late_frame_fails_only_under_a_limit(tmp_path):
    source = program("if (frame == 5) burn(300000);")
    assert check_rom(tmp_path, source)["findings"] == []
    result = check_rom(tmp_path, source, f"budget.limits.cpu-time = {CYCLES_PER_FRAME}")
    only(result, "cpu-time", subject="burn", severity="failure", frames=1)


def test_lone_pauses_are_not_late(tmp_path):
    source = program("if (frame & 1) burn(1200000);")
    assert check_rom(tmp_path, source, frames=40)["findings"] == []


def test_a_game_at_30_fps_has_one_warning_which_a_limit_ends(tmp_path):
    source = program("burn(400000);")
    only(check_rom(tmp_path, source), "cpu-time", severity="warning")
    result = check_rom(tmp_path, source, f"budget.limits.cpu-time = {2 * CYCLES_PER_FRAME}")
    assert found(result, "cpu-time") == []
    assert result["peaks"]["cpu-time"]["figure"] == pytest.approx(400_000, rel=0.01)


def test_a_game_that_stops_waiting_breaks_a_limit(tmp_path):
    source = program("while (frame == 3) burn(1000), sink++;")
    result = check_rom(tmp_path, source, "budget.limits.cpu-time = 250000")
    only(result, "cpu-time", subject="burn", severity="failure")
