/* Gives BGs and VRAM to the layers that show, in a scene that declares more than fit at once. */
#include "beamstep_swap.h"

#include "beamstep_internal.h"

enum { VRAM_BYTES = 0x10000, CHAR_BLOCK = 0x4000, SCREEN_BLOCK = 0x800, SCREEN_BLOCKS = 32 };
enum { CHAR_BASE_SHIFT = 2, SCREEN_BASE_SHIFT = 8, PLACE_BITS = 0x1F0F, COLOURS_256 = 0x80 };
enum { TEXT_TILES = 1024, AFFINE_TILES = 256, FIRST_BITMAP_MODE = 3, MODE_BITS = 7 };

static BsSwap *swap;

static bool overlap(BsExtent one, BsExtent other) {
    return one.start < other.end && other.start < one.end;
}

/* The end of something in VRAM that is in the way of `wanted`, or 0. */
static int obstacle(BsExtent wanted) {
    for (int n = 0; n < swap->reserved_count; n++)
        if (overlap(wanted, swap->reserved[n]))
            return swap->reserved[n].end;
    for (int n = 0; n < swap->count; n++) {
        const BsSwapped *other = &swap->layers[n];
        if (overlap(wanted, other->tiles_at))
            return other->tiles_at.end;
        if (overlap(wanted, other->map_at))
            return other->map_at.end;
    }
    return 0;
}

static int round_up(int value, int unit) {
    return (value + unit - 1) & -unit;
}

static void release(BsSwapped *it) {
    BsExtent none = {0, 0};
    it->tiles_at = it->map_at = none;
    it->to_load = false;
}

static int tile_size(const BsLayer *layer) {
    return layer->control & COLOURS_256 ? 64 : 32;
}

/* As low as they go, with all their numbers in reach of a screen entry. */
static bool place_tiles(BsSwapped *it) {
    int size = tile_size(it->layer), reach = size * (it->layer->affine ? AFFINE_TILES : TEXT_TILES);
    int start = 0;
    while (true) {
        start = round_up(start, size);
        if (start % CHAR_BLOCK + it->tile_bytes > reach)
            start = round_up(start, CHAR_BLOCK);
        BsExtent wanted = {start, start + it->tile_bytes};
        if (wanted.end > VRAM_BYTES)
            return false;
        if (!(start = obstacle(wanted))) {
            it->tiles_at = wanted;
            return true;
        }
    }
}

static bool place_map(BsSwapped *it) {
    for (int block = SCREEN_BLOCKS - 1; block >= 0; block--) {
        BsExtent wanted = {block * SCREEN_BLOCK, block * SCREEN_BLOCK + it->map_bytes};
        if (wanted.end <= VRAM_BYTES && !obstacle(wanted)) {
            it->map_at = wanted;
            return true;
        }
    }
    return false;
}

static bool allocate(BsSwapped *it) {
    BsLayer *layer = it->layer;
    if (swap->mode >= FIRST_BITMAP_MODE) {
        BsExtent all = {0, it->tile_bytes};
        if (obstacle(all))
            return false;
        it->tiles_at = all;
    } else if (!place_tiles(it) || !place_map(it)) {
        release(it);
        return false;
    }
    layer->first_tile = (u16)(it->tiles_at.start % CHAR_BLOCK / tile_size(layer));
    layer->written = false;
    return it->to_load = true;
}

/* False if a layer that shows is left without. Affine tiles are the hardest to place. */
static bool allocate_showing(void) {
    bool all = true;
    for (int affine = 1; affine >= 0; affine--)
        for (int n = 0; n < bs_scene->layer_count; n++)
            for (BsSwapped *it = swap->layers; it < swap->layers + swap->count; it++) {
                bool its_turn = it->layer == &bs_scene->layers[n] && it->layer->affine == affine;
                if (its_turn && it->shows && !it->tiles_at.end)
                    all &= allocate(it);
            }
    return all;
}

/* Make room by dropping the hidden layers, and if the gaps do not serve, by starting anew. */
static void fill_vram(void) {
    for (int attempt = 0; !allocate_showing() && attempt < 2; attempt++)
        for (int n = 0; n < swap->count; n++)
            if (attempt > 0 || !swap->layers[n].shows)
                release(&swap->layers[n]);
}

static void choose_mode(void) {
    int affine = 0;
    for (int n = 0; n < swap->count; n++)
        affine += swap->layers[n].shows && swap->layers[n].layer->affine;
    if (!swap->mode_pinned)
        swap->mode = (u8)bs_clamp(affine, 0, 2);
}

/* The lowest of these BGs, which are bits, from `first` on if there is one. */
static int lowest(unsigned bgs, int first) {
    if (bgs >> first)
        bgs = bgs >> first << first;
    for (int bg = 0; bgs >> bg; bg++)
        if (bgs >> bg & 1)
            return bg;
    return BS_NOWHERE;
}

static void hand_out_bgs(void) {
    static const u8 text_bgs[] = {0xF, 0x3, 0, 0, 0, 0}, affine_bgs[] = {0, 0x4, 0xC, 4, 4, 4};
    unsigned taken = swap->reserved_bgs;
    for (int n = 0; n < swap->count; n++) {
        BsSwapped *it = &swap->layers[n];
        unsigned usable = (it->layer->affine ? affine_bgs : text_bgs)[swap->mode] & ~taken;
        int bg = it->shows && it->tiles_at.end ? lowest(usable, it->first_bg) : BS_NOWHERE;
        it->layer->no_room = it->shows && bg == BS_NOWHERE;
        it->has_bg = bg != BS_NOWHERE;
        if (it->has_bg) {
            it->layer->bg = (u8)bg;
            taken |= 1u << bg;
        }
    }
}

static void set_controls(void) {
    int behind_priority = 3, behind_bg = 4;
    for (int n = swap->count - 1; n >= 0; n--) {
        BsSwapped *it = &swap->layers[n];
        BsLayer *layer = it->layer;
        if (!it->has_bg)
            continue;
        /* At equal priority the lower BG is in front, so this one may need a lower value. */
        int priority = bs_clamp(behind_priority - (layer->bg > behind_bg), 0, it->priority);
        layer->control = (u16)((layer->control & ~PLACE_BITS) | priority |
                               it->tiles_at.start / CHAR_BLOCK << CHAR_BASE_SHIFT |
                               it->map_at.start / SCREEN_BLOCK << SCREEN_BASE_SHIFT);
        behind_priority = priority;
        behind_bg = layer->bg;
    }
}

static u8 with_bit(unsigned bits, unsigned bit, bool set) {
    return (u8)(set ? bits | bit : bits & ~bit);
}

static void set_windows(void) {
    for (int n = 0; n < swap->count; n++) {
        const BsSwapped *it = &swap->layers[n];
        for (int w = 0; it->has_bg && w < bs_scene->window_count; w++) {
            BsWindow *window = &bs_scene->windows[w];
            window->inside = with_bit(window->inside, 1u << it->layer->bg, it->inside >> w & 1);
            window->outside = with_bit(window->outside, 1u << it->layer->bg, it->outside >> w & 1);
        }
    }
}

void bs_begin_swapping(void) {
    swap = bs_scene->swap;
    for (int n = 0; swap && n < swap->count; n++) {
        release(&swap->layers[n]);
        swap->layers[n].shows = swap->layers[n].has_bg = false;
    }
}

void bs_prepare_swapping(void) {
    bool changed = false;
    for (int n = 0; swap && n < swap->count; n++) {
        BsSwapped *it = &swap->layers[n];
        bool shows = !it->layer->hidden && it->layer->opacity > 0;
        changed |= shows != it->shows;
        it->shows = shows;
    }
    if (changed) {
        choose_mode();
        fill_vram();
        hand_out_bgs();
        set_controls();
        set_windows();
    }
}

/* An affine map has a byte for each entry, and VRAM takes two at a time. */
static void load_affine_map(const BsSwapped *it) {
    unsigned firsts = it->layer->first_tile * 0x101u;
    for (int n = 0; n < it->map_bytes / 2; n++)
        bs_write(BS_VRAM + it->map_at.start + 2 * n, it->affine_map[n] + firsts);
}

void bs_commit_swapping(void) {
    for (int n = 0; swap && n < swap->count; n++) {
        BsSwapped *it = &swap->layers[n];
        if (it->to_load) {
            bs_load(BS_VRAM + it->tiles_at.start, it->tiles, it->tile_bytes);
            if (it->affine_map)
                load_affine_map(it);
            it->to_load = false;
        }
    }
}

unsigned bs_with_mode(unsigned dispcnt) {
    return swap ? (dispcnt & ~MODE_BITS) | swap->mode : dispcnt;
}
