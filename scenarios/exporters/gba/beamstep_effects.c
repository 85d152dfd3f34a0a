/* The backdrop, fades, translucency and mosaic. */
#include "beamstep_internal.h"

enum { MOSAIC = BS_IO + 0x4C, BLDCNT = BS_IO + 0x50, BLDALPHA = BS_IO + 0x52, BLDY = BS_IO + 0x54 };
enum { ALPHA = 0x40, BRIGHTEN = 0x80, DARKEN = 0xC0, EVERYTHING = 0x3F, LARGEST_BLOCK = 16 };
enum { GRADIENT_CHANNEL = 0 };

typedef struct { u16 mosaic, control, alpha, fade; } Registers;

BsScreen bs_screen;
bool bs_all_mosaic;

static Registers wanted, written;
static const u16 *backdrop;
static bool gradient;

void bs_begin_effects(void) {
    static const Registers zero = {0, 0, 0, 0};
    wanted = written = zero;
    backdrop = 0;
    gradient = false;
}

static bool anything_asks_for_mosaic(void) {
    for (int n = 0; n < bs_scene->layer_count; n++)
        if (bs_scene->layers[n].mosaic)
            return true;
    for (int n = 0; n < bs_live_count; n++)
        if (bs_live[n]->mosaic && !bs_live[n]->hidden && bs_rectangle(bs_live[n]).width)
            return true;
    return false;
}

BS_FAST static int first_sprite_opacity(int sprite_count) {
    for (int n = 0; n < sprite_count; n++)
        if (bs_scene->sorted[n]->translucent)
            return bs_scene->sorted[n]->opacity;
    return BS_NOWHERE;
}

/* The hardware has one opacity at a time, so all take that of the first. */
static void prepare_translucency(int sprite_count) {
    int level = first_sprite_opacity(sprite_count);
    unsigned layers = 0;
    for (int n = bs_scene->layer_count - 1; n >= 0; n--) {
        const BsLayer *layer = &bs_scene->layers[n];
        if (bs_layer_shows(layer) && layer->opacity < BS_ONE) {
            layers |= 1u << layer->bg;
            level = bs_sixteenths(layer->opacity);
        }
    }
    wanted.control = (u16)(level == BS_NOWHERE ? 0 : ALPHA | layers | EVERYTHING << 8);
    if (wanted.control)
        wanted.alpha = (u16)(level | (BS_OPAQUE - level) << 8);
}

void bs_prepare_effects(int sprite_count) {
    int block = bs_clamp(bs_round_to_even(bs_screen.mosaic), 1, LARGEST_BLOCK);
    wanted.mosaic = (u16)((block - 1) * 0x1111);
    bs_all_mosaic = block > 1 && !anything_asks_for_mosaic();
    wanted.fade = (u16)bs_sixteenths(bs_screen.fade);
    if (wanted.fade)
        wanted.control = (bs_screen.fade_to_white ? BRIGHTEN : DARKEN) | EVERYTHING;
    else
        prepare_translucency(sprite_count);
    bs_prepare_windows();
}

/* A register is written only when its value changes, so that the game's own writes last. */
static void update(unsigned address, u16 value, u16 *last) {
    if (value != *last)
        bs_write(address, *last = value);
}

static void commit_backdrop(void) {
    if (gradient || bs_screen.gradient)
        bs_lines(GRADIENT_CHANNEL, BS_PALETTE, bs_screen.gradient ? bs_screen.backdrop : 0, 1);
    backdrop = bs_screen.backdrop;
    gradient = bs_screen.gradient;
    bs_write(BS_PALETTE, backdrop[0]);
}

unsigned bs_commit_effects(void) {
    update(MOSAIC, wanted.mosaic, &written.mosaic);
    update(BLDCNT, wanted.control, &written.control);
    update(BLDALPHA, wanted.alpha, &written.alpha);
    update(BLDY, wanted.fade, &written.fade);
    if (bs_screen.backdrop && bs_screen.backdrop != backdrop)
        commit_backdrop();
    return bs_commit_windows();
}
