#include "gba.h"

#define KEYINPUT REG16(0x04000130)

unsigned read_buttons(void) {
    return ~KEYINPUT & 0x3FF; /* a button's bit is 0 while it is down */
}

#define DMA3SAD REG32(0x040000D4)
#define DMA3DAD REG32(0x040000D8)
#define DMA3CNT REG32(0x040000DC)
#define DMA_WORDS (1u << 26)
#define DMA_START (1u << 31)

/* The processor stands still until the copy is done. */
void copy(u32 destination, const void *source, u32 bytes) {
    __asm__ volatile("" ::: "memory"); /* the compiler must finish writing `source` first */
    DMA3SAD = (u32)source;
    DMA3DAD = destination;
    DMA3CNT = DMA_START | DMA_WORDS | bytes / 4;
}

#define DISPSTAT REG16(0x04000004)
#define IE REG16(0x04000200)
#define IF REG16(0x04000202)
#define IME REG16(0x04000208)
#define BIOS_IF REG16(0x03007FF8)
#define BIOS_HANDLER REG32(0x03007FFC)
enum { DISPSTAT_VBLANK_IRQ = 1 << 3, IRQ_VBLANK = 1 << 0 };

/* The BIOS calls this as ARM code. Both the hardware and the BIOS must hear that it is done. */
__attribute__((target("arm"))) static void on_interrupt(void) {
    IF = IRQ_VBLANK;
    BIOS_IF |= IRQ_VBLANK;
}

void enable_vblank_interrupt(void) {
    BIOS_HANDLER = (u32)on_interrupt;
    DISPSTAT = DISPSTAT_VBLANK_IRQ;
    IE = IRQ_VBLANK;
    IME = 1;
}

void wait_for_vblank(void) {
    __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory"); /* the BIOS's VBlankIntrWait */
}

/* mGBA's debug log. A console has nothing at these addresses, and ignores the writes. */
#define LOG_TEXT ((volatile char *)0x04FFF600)
#define LOG_FLAGS REG16(0x04FFF700)
#define LOG_ENABLE REG16(0x04FFF780)
enum { LOG_PASSWORD = 0xC0DE, LOG_INFO = 3, LOG_SEND = 1 << 8 };

/* The processor cannot divide, but the BIOS can. */
static int divide(int number, int divisor) {
    register int r0 __asm__("r0") = number, r1 __asm__("r1") = divisor;
    __asm__("swi 6" : "+r"(r0), "+r"(r1) : : "r3");
    return r0;
}

static volatile char *put_number(volatile char *out, int number) {
    int tens = divide(number, 10);
    if (tens)
        out = put_number(out, tens);
    *out = '0' + number - 10 * tens;
    return out + 1;
}

void debug_print(const char *text, u16 number) {
    LOG_ENABLE = LOG_PASSWORD;
    volatile char *out = LOG_TEXT;
    while (*text)
        *out++ = *text++;
    *put_number(out, number) = '\0';
    LOG_FLAGS = LOG_SEND | LOG_INFO;
}
