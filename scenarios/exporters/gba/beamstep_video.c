/* The hardware, or the arrays that stand in for it, and the layers' registers. */
#include "beamstep.h"

enum { IO = 0x04000000, PALETTE = 0x05000000, VRAM = 0x06000000, OAM = 0x07000000 };
enum { DISPCNT = IO, VCOUNT = IO + 6, BG0HOFS = IO + 0x10, BG2PA = IO + 0x20, IO_END = IO + 0x56 };
enum { BG0CNT = IO + 8, KEYINPUT = IO + 0x130, ALL_BUTTONS = 0x3FF };
enum { FORCED_BLANK = 0x80, BG0_ON = 0x100, WIDE = 0x4000, TALL = 0x8000, SCROLL_MASK = 0x1FF };
enum { WIDTH = 240, HEIGHT = 160, TILE = 8, BLOCK = 32, BLOCK_BYTES = 0x800, ONE = 256 };
enum { LINE_CHANNELS = 2 }; /* DMA 1 and 2: DMA 0 cannot read the cartridge */

typedef struct { unsigned address, halfwords; const u16 *values; } Lines;

static Lines lines[LINE_CHANNELS];

#ifdef BS_CONSOLE

typedef struct { const void *source; unsigned target, control; } Dma;
#define DMA ((volatile Dma *)(IO + 0xB0))
#define DMA_WORDS 0x84000000u       /* at once, 32 bits at a time */
#define DMA_EACH_HBLANK 0xA2600000u /* 16 bits at a time, to the same place each time */

static volatile u16 *halfword(unsigned address) {
    return (volatile u16 *)address;
}

void bs_load(unsigned address, const void *data, unsigned bytes) {
    __asm__ volatile("" : : : "memory"); /* the data must be stored before DMA reads it */
    if (bytes > 0) { /* DMA takes 0 for its largest count */
        DMA[3].source = data;
        DMA[3].target = address;
        DMA[3].control = DMA_WORDS | bytes / 4;
    }
}

static void stream_lines(unsigned channel) {
    const Lines *it = &lines[channel];
    volatile Dma *dma = &DMA[1 + channel];
    dma->control = 0;
    if (it->values) {
        dma->source = it->values + it->halfwords;
        dma->target = it->address;
        dma->control = DMA_EACH_HBLANK | it->halfwords;
    }
}

void bs_wait_vblank(void) {
    while (*halfword(VCOUNT) >= HEIGHT) {}
    while (*halfword(VCOUNT) < HEIGHT) {}
}

unsigned bs_buttons(void) {
    return ~*halfword(KEYINPUT) & ALL_BUTTONS;
}

#else

u16 bs_io[0x200], bs_palette[0x200], bs_vram[0xC000], bs_oam[0x200];

static u16 *halfword(unsigned address) {
    static u16 *const memories[] = {bs_io, bs_palette, bs_vram, bs_oam};
    return memories[(address - IO) >> 24] + (address & 0xFFFFFF) / 2;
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
    lines[channel].address = address;
    lines[channel].halfwords = halfwords;
    lines[channel].values = values;
    if (!values)
        stream_lines(channel);
}

void bs_reset(void) {
    bs_write(DISPCNT, FORCED_BLANK);
    for (unsigned channel = 0; channel < LINE_CHANNELS; channel++)
        if (lines[channel].values)
            bs_lines(channel, 0, 0, 0);
    for (unsigned address = BG0CNT; address < IO_END; address += 2)
        bs_write(address, 0);
}

static void write_word(unsigned address, int value) {
    bs_write(address, (unsigned)value);
    bs_write(address + 2, (unsigned)value >> 16);
}

static void turn(const BsLayer *layer) {
    const BsMatrix *it = &layer->turn[bs_frame % layer->turn_frames];
    unsigned address = BG2PA + (layer->bg - 2) * 0x10;
    BsNumber across = layer->pivot_x, down = layer->pivot_y;
    bs_write(address, (u16)it->pa);
    bs_write(address + 2, (u16)it->pb);
    bs_write(address + 4, (u16)it->pc);
    bs_write(address + 6, (u16)it->pd);
    write_word(address + 8, bs_floor((layer->x + across) * ONE - it->pa * across - it->pb * down));
    write_word(address + 12, bs_floor((layer->y + down) * ONE - it->pc * across - it->pd * down));
}

/* The first of the `side` tiles that the hardware's map holds, with the screen in their middle. */
static int first_tile(int scroll, int screen, int side, int count, bool repeats) {
    if (repeats && side % count == 0)
        return 0;
    return (scroll - (scroll & (TILE - 1))) / TILE - (side - screen / TILE - 1) / 2;
}

/* Which of a map's `count` columns or rows a tile is, or -1. */
static int wrapped(int tile, int count, bool repeats) {
    if (tile >= 0 && tile < count)
        return tile;
    return repeats ? (tile % count + count) % count : -1;
}

/* Write the entries of a rectangle of tiles, each to its place in the hardware's map. */
static void write_entries(const BsLargeMap *map, int left, int top, int right, int bottom) {
    unsigned base = VRAM + (map->control >> 8 & 31) * BLOCK_BYTES;
    unsigned right_half = map->control & WIDE ? BLOCK_BYTES : 0;
    unsigned lower_half = map->control & TALL ? BLOCK_BYTES + right_half : 0;
    int columns[2 * BLOCK];
    for (int x = left; x < right; x++)
        columns[x - left] = wrapped(x, map->columns, map->repeats_x);
    for (int y = top; left < right && y < bottom; y++) {
        int row = wrapped(y, map->rows, map->repeats_y);
        unsigned line = base + (y & BLOCK ? lower_half : 0) + 2 * BLOCK * (y & (BLOCK - 1));
        for (int x = left; x < right; x++) {
            int column = columns[x - left];
            bool outside = row < 0 || column < 0;
            bs_write(line + (x & BLOCK ? right_half : 0) + 2 * (x & (BLOCK - 1)),
                     outside ? map->blank : map->entries[row * map->columns + column]);
        }
    }
}

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

/* Only what has scrolled in is written, so that it fits in V-blank. */
static void write_large_map(BsLayer *layer, int x, int y) {
    const BsLargeMap *map = layer->large;
    int across = map->control & WIDE ? 2 * BLOCK : BLOCK;
    int down = map->control & TALL ? 2 * BLOCK : BLOCK;
    int left = first_tile(x, WIDTH, across, map->columns, map->repeats_x), right = left + across;
    int top = first_tile(y, HEIGHT, down, map->rows, map->repeats_y), bottom = top + down;
    int old_left = layer->written ? layer->first_column : right, old_top = layer->first_row;
    write_entries(map, left, top, clamp(old_left, left, right), bottom);
    write_entries(map, clamp(old_left + across, left, right), top, right, bottom);
    if (layer->written) {
        write_entries(map, left, top, right, clamp(old_top, top, bottom));
        write_entries(map, left, clamp(old_top + down, top, bottom), right, bottom);
    }
    layer->written = true;
    layer->first_column = left;
    layer->first_row = top;
}

static void scroll(BsLayer *layer) {
    int x = bs_floor(layer->x), y = bs_floor(layer->y);
    bs_write(BG0HOFS + 4 * layer->bg, x & SCROLL_MASK);
    bs_write(BG0HOFS + 4 * layer->bg + 2, y & SCROLL_MASK);
    if (layer->large)
        write_large_map(layer, x, y);
}

unsigned bs_place_layers(const BsScene *scene) {
    unsigned shown = 0;
    for (int n = 0; n < scene->layer_count; n++) {
        BsLayer *layer = &scene->layers[n];
        if (layer->hidden)
            continue;
        shown |= BG0_ON << layer->bg;
        if (layer->turn)
            turn(layer);
        else
            scroll(layer);
    }
    return shown;
}

void bs_commit_layers(const BsScene *scene) {
    bs_write(DISPCNT, scene->dispcnt | bs_place_layers(scene));
    for (unsigned channel = 0; channel < LINE_CHANNELS; channel++) {
        const Lines *it = &lines[channel];
        for (unsigned n = 0; n < it->halfwords; n++)
            bs_write(it->address + 2 * n, it->values[n]);
        if (it->values)
            stream_lines(channel);
    }
}
