/* The hardware, or the arrays that stand in for it. */
#include "beamstep_internal.h"

enum { DISPCNT = BS_IO, DISPSTAT = BS_IO + 4, VCOUNT = BS_IO + 6, BG0CNT = BS_IO + 8 };
enum { VIDEO_END = BS_IO + 0x56, KEYINPUT = BS_IO + 0x130, ALL_BUTTONS = 0x3FF };
enum { IE = BS_IO + 0x200, IF = BS_IO + 0x202, IME = BS_IO + 0x208, IRQ_HANDLER = 0x03007FFC };
enum { FORCED_BLANK = 0x80, VBLANK = 1, RAISE_VBLANK = 8 };

BsLines bs_line_channels[BS_LINE_CHANNELS];

#ifdef BS_CONSOLE

typedef struct { const void *source; unsigned target, control; } Dma;
#define DMA ((volatile Dma *)(BS_IO + 0xB0))
#define DMA_WORDS 0x84000000u       /* at once, 32 bits at a time */
#define DMA_EACH_HBLANK 0xA2600000u /* 16 bits at a time, to the same place each time */

BS_INLINE volatile u16 *halfword(unsigned address) {
    return (volatile u16 *)address;
}

BS_FAST void bs_load(unsigned address, const void *data, unsigned bytes) {
    __asm__ volatile("" : : : "memory"); /* the data must be stored before DMA reads it */
    if (bytes > 0) { /* DMA takes 0 for its largest count */
        DMA[3].source = data;
        DMA[3].target = address;
        DMA[3].control = DMA_WORDS | bytes / 4;
    }
}

static void stream_lines(unsigned channel) {
    const BsLines *it = &bs_line_channels[channel];
    volatile Dma *dma = &DMA[channel == 2 ? 0 : 1 + channel];
    dma->control = 0;
    if (it->values) {
        dma->source = it->values + it->halfwords;
        dma->target = it->address;
        dma->control = DMA_EACH_HBLANK | it->halfwords;
    }
}

/* The BIOS calls this, and needs it to be ARM code. */
BS_FAST static void on_vblank(void) {
    *halfword(IF) = VBLANK;
    bs_restart_lines();
}

void bs_wait_vblank(void) {
    if (!*halfword(IME)) {
        *(void (*volatile *)(void))IRQ_HANDLER = on_vblank;
        *halfword(DISPSTAT) |= RAISE_VBLANK;
        *halfword(IE) = *halfword(IF) = VBLANK;
        *halfword(IME) = 1;
    }
    while (*halfword(VCOUNT) >= BS_HEIGHT) {}
    while (*halfword(VCOUNT) < BS_HEIGHT) {}
}

unsigned bs_buttons(void) {
    return ~*halfword(KEYINPUT) & ALL_BUTTONS;
}

#else

u16 bs_io[0x200], bs_palette[0x200], bs_vram[0xC000], bs_oam[0x200];

static u16 *halfword(unsigned address) {
    static u16 *const memories[] = {bs_io, bs_palette, bs_vram, bs_oam};
    return memories[(address - BS_IO) >> 24] + (address & 0xFFFFFF) / 2;
}

void bs_load(unsigned address, const void *data, unsigned bytes) {
    for (unsigned n = 0; n < bytes; n++)
        ((u8 *)halfword(address))[n] = ((const u8 *)data)[n];
}

static void stream_lines(unsigned channel) {
    (void)channel;
}

void bs_wait_vblank(void) {}

unsigned bs_buttons(void) {
    return 0;
}

#endif

void bs_write(unsigned address, unsigned value) {
    *halfword(address) = (u16)value;
}

void bs_lines(unsigned channel, unsigned address, const u16 *values, unsigned halfwords) {
    volatile BsLines *it = &bs_line_channels[channel];
    it->values = 0; /* so that an interrupt never finds it half changed */
    it->address = address;
    it->halfwords = halfwords;
    it->values = values;
    if (!values)
        stream_lines(channel);
}

/* H-blank DMA never goes back to the start of its table by itself. */
void bs_restart_lines(void) {
    for (unsigned channel = 0; channel < BS_LINE_CHANNELS; channel++) {
        const BsLines *it = &bs_line_channels[channel];
        if (it->values) {
            for (unsigned n = 0; n < it->halfwords; n++)
                bs_write(it->address + 2 * n, it->values[n]);
            stream_lines(channel);
        }
    }
}

void bs_reset(void) {
    bs_write(DISPCNT, FORCED_BLANK);
    for (unsigned channel = 0; channel < BS_LINE_CHANNELS; channel++)
        if (bs_line_channels[channel].values)
            bs_lines(channel, 0, 0, 0);
    for (unsigned address = BG0CNT; address < VIDEO_END; address += 2)
        bs_write(address, 0);
}
