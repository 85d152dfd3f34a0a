"""A game whose H-blank handler, `too_late`, sets the backdrop after the next line has begun."""

from tests.roms.building import build_rom

SOURCE = r"""
enum mood { CALM, ANGRY };
struct hero { short x, y; enum mood mood; } volatile hero = {-3, 40, ANGRY};
volatile int sink, frames;
u16 waves[160], copy[64], shadow[512];

ARM_CODE void too_late(u16 flags) {
    if (flags & 2) { for (int n = 40; n--;) sink; PALETTE[0] = VCOUNT; }
}
FUNCTION void start_waves(void) {
    AT32(0x040000B8) = 0;
    AT32(0x040000B0) = (u32)waves;
    AT32(0x040000B4) = 0x04000014;
    AT32(0x040000B8) = 0xA2400001;
}
FUNCTION void copy_waves(void) {
    AT32(0x040000D4) = (u32)waves;
    AT32(0x040000D8) = (u32)copy;
    AT32(0x040000DC) = 0x80000040;
}
FUNCTION void show_sprites(void) {
    register u32 from __asm__("r0") = (u32)shadow, to __asm__("r1") = 0x07000000;
    register u32 words __asm__("r2") = 16;
    __asm__ volatile("swi 12" : "+r"(from), "+r"(to) : "r"(words) : "r3", "memory");
}
FUNCTION void scroll(void) {
    AT32(0x04000010) = frames | 7 << 16;
    hero.x++;
}
FUNCTION void wait_for_line(int line) { while (VCOUNT != line) {} }
int main(void) {
    for (int n = 0; n < 160; n++) waves[n] = n;
    DISPCNT = 0x0100;
    on_interrupt = too_late;
    enable_interrupts(3);
    for (;; frames++) {
        vblank_intr_wait();
        scroll();
        start_waves();
        copy_waves();
        show_sprites();
        wait_for_line(20);
    }
}
"""


def build_late_write(folder):
    """Returns late.gba, with late.elf beside it."""
    return build_rom(folder, SOURCE, "late", ["-g"])
