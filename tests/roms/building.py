"""Building small ROMs from C, with the start-up code and linker script that export writes."""

from pathlib import Path

from scenarios.exporters import gba
from tests.export.building import build, needs_arm

__all__ = ["build_rom", "needs_arm"]

TEMPLATES = Path(gba.__file__).parent
FLAGS = ["-mcpu=arm7tdmi", "-mthumb", "-ffreestanding", "-nostdlib", "-O2", "-Wall"]

# What every test program may use.
PRELUDE = r"""
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
#define AT8(address) (*(volatile u8 *)(address))
#define AT16(address) (*(volatile u16 *)(address))
#define AT32(address) (*(volatile u32 *)(address))
#define DISPCNT AT16(0x04000000)
#define DISPSTAT AT16(0x04000004)
#define VCOUNT AT16(0x04000006)
#define KEYINPUT AT16(0x04000130)
#define IE AT16(0x04000200)
#define IF AT16(0x04000202)
#define IME AT16(0x04000208)
#define PALETTE ((volatile u16 *)0x05000000)
#define VRAM ((volatile u16 *)0x06000000)
#define OAM ((volatile u16 *)0x07000000)
#define FUNCTION __attribute__((noipa))  /* keeps its own name and address */
#define ARM_CODE __attribute__((noipa, target("arm"), section(".iwram")))

void (*volatile on_interrupt)(u16 flags);

ARM_CODE void interrupt_handler(void) {
    u16 flags = IF & IE;
    if (on_interrupt) on_interrupt(flags);
    IF = flags;
    AT16(0x03007FF8) |= flags;
}

/* Bit 0 is V-blank, bit 1 H-blank and bit 2 the V-count match. */
static inline void enable_interrupts(u16 flags) {
    AT32(0x03007FFC) = (u32)interrupt_handler;
    DISPSTAT |= (flags & 7) << 3;
    IE = flags;
    IME = 1;
}

static inline void vblank_intr_wait(void) {
    __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
}

static inline void poll_vblank(void) {
    while (VCOUNT >= 160) {}
    while (VCOUNT < 160) {}
}
"""


def build_rom(folder, source, name="game", flags=(), suffix=".c"):
    """Compile C that has a `main`, after PRELUDE. Returns NAME.gba, with NAME.elf beside it."""
    c, elf, rom = (Path(folder, name + ending) for ending in (suffix, ".elf", ".gba"))
    c.write_text(PRELUDE + source)
    start = ["-x", "assembler", TEMPLATES / "start.s.txt", "-x", "none"]
    link = ["-T", TEMPLATES / "rom.ld.txt", "-Wl,--no-warn-rwx-segments", "-lgcc"]
    build("arm-none-eabi-gcc", *FLAGS, *flags, *start, c, *link, "-o", elf)
    build("arm-none-eabi-objcopy", "-O", "binary", elf, rom)
    return rom
