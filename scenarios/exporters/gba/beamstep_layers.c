/* Picture layers: scrolling and turning them, and streaming those that are too large. */
#include "beamstep_internal.h"

enum { BG0CNT = BS_IO + 8, BG0HOFS = BS_IO + 0x10, BG2PA = BS_IO + 0x20 };
enum { BG0_ON = 0x100, WIDE = 0x4000, TALL = 0x8000, SCROLL_MASK = 0x1FF, MATRIX_ONE = 256 };
enum { TILE = 8, BLOCK = 32, BLOCK_ENTRIES = BLOCK * BLOCK, BLOCK_BYTES = 2 * BLOCK_ENTRIES };

void bs_drift_layers(void) {
    for (int n = 0; n < bs_scene->layer_count; n++) {
        BsLayer *layer = &bs_scene->layers[n];
        layer->scroll.x = bs_settled(layer->scroll.x + layer->speed.x);
        layer->scroll.y = bs_settled(layer->scroll.y + layer->speed.y);
        layer->transform.angle += layer->spin;
    }
}

/* The first of the `side` tiles that the hardware's map holds, with the screen in their middle. */
static int first_tile(int scroll, int screen, int side, int count, bool repeats) {
    if (repeats && side % count == 0)
        return 0;
    return (scroll - (scroll & (TILE - 1))) / TILE - (side - screen / TILE - 1) / 2;
}

/* Which of a map's `count` columns or rows a tile is, or BS_NOWHERE. */
static int wrapped(int tile, int count, bool repeats) {
    if (tile >= 0 && tile < count)
        return tile;
    return repeats ? (tile % count + count) % count : BS_NOWHERE;
}

/* The same for the next tile, without dividing. */
BS_INLINE int following(int before, int tile, int count, bool repeats) {
    if (repeats)
        return before + 1 == count ? 0 : before + 1;
    return tile >= 0 && tile < count ? tile : BS_NOWHERE;
}

/* Write the entries of a rectangle of tiles, each to its place in the shadow map. */
BS_FAST static void write_entries(const BsLayer *layer, int left, int top, int right, int bottom) {
    if (left >= right || top >= bottom)
        return;
    const BsLargeMap map = *layer->large;
    int right_half = layer->control & WIDE ? BLOCK_ENTRIES : 0;
    int lower_half = layer->control & TALL ? BLOCK_ENTRIES + right_half : 0;
    int first = wrapped(left, map.columns, map.repeats_x);
    int row = wrapped(top, map.rows, map.repeats_y);
    for (int y = top; y < bottom; row = following(row, ++y, map.rows, map.repeats_y)) {
        u16 *line = map.shadow + (y & BLOCK ? lower_half : 0) + BLOCK * (y & (BLOCK - 1));
        for (int x = left, column = first; x < right;) {
            bool outside = row < 0 || column < 0;
            line[(x & BLOCK ? right_half : 0) + (x & (BLOCK - 1))] =
                layer->first_tile + (outside ? map.blank : map.entries[row * map.columns + column]);
            column = following(column, ++x, map.columns, map.repeats_x);
        }
    }
}

/* Only what has scrolled in is written. */
static void stream(BsLayer *layer) {
    const BsLargeMap *map = layer->large;
    int across = layer->control & WIDE ? 2 * BLOCK : BLOCK;
    int down = layer->control & TALL ? 2 * BLOCK : BLOCK;
    int left = first_tile(layer->origin.x, BS_WIDTH, across, map->columns, map->repeats_x);
    int top = first_tile(layer->origin.y, BS_HEIGHT, down, map->rows, map->repeats_y);
    int right = left + across, bottom = top + down;
    int old_left = layer->written ? layer->first_column : right, old_top = layer->first_row;
    int kept_left = bs_clamp(old_left, left, right);
    int kept_right = bs_clamp(old_left + across, left, right);
    write_entries(layer, left, top, kept_left, bottom);
    write_entries(layer, kept_right, top, right, bottom);
    write_entries(layer, kept_left, top, kept_right, bs_clamp(old_top, top, bottom));
    write_entries(layer, kept_left, bs_clamp(old_top + down, top, bottom), kept_right, bottom);
    layer->changed |= left != old_left || top != old_top;
    layer->written = true;
    layer->first_column = left;
    layer->first_row = top;
}

/* The point of the picture at the screen's top left, in 256ths, so that it turns on its pivot. */
static void find_reference_point(BsLayer *layer, BsNumber x, BsNumber y) {
    const BsMatrix *it = &layer->transform.matrix;
    BsNumber across = layer->pivot.x, down = layer->pivot.y;
    bs_transform(&layer->transform);
    x = (x + across) * MATRIX_ONE - it->pa * across - it->pb * down;
    y = (y + down) * MATRIX_ONE - it->pc * across - it->pd * down;
    layer->origin.x = bs_floor(bs_settled(x));
    layer->origin.y = bs_floor(bs_settled(y));
}

void bs_prepare_layers(void) {
    for (int n = 0; n < bs_scene->layer_count; n++) {
        BsLayer *layer = &bs_scene->layers[n];
        if (!bs_layer_shows(layer))
            continue;
        BsNumber x = bs_settled(layer->scroll.x + bs_camera.scroll.x * layer->parallax.x);
        BsNumber y = bs_settled(layer->scroll.y + bs_camera.scroll.y * layer->parallax.y);
        layer->origin.x = bs_floor(x);
        layer->origin.y = bs_floor(y);
        if (layer->affine)
            find_reference_point(layer, x, y);
        else if (layer->large)
            stream(layer);
    }
}

static void write_word(unsigned address, int value) {
    bs_write(address, (unsigned)value);
    bs_write(address + 2, (unsigned)value >> 16);
}

static void commit_affine(const BsLayer *layer) {
    const BsMatrix *it = &layer->transform.matrix;
    unsigned address = BG2PA + (layer->bg - 2) * 0x10;
    bs_write(address, (u16)it->pa);
    bs_write(address + 2, (u16)it->pb);
    bs_write(address + 4, (u16)it->pc);
    bs_write(address + 6, (u16)it->pd);
    write_word(address + 8, layer->origin.x);
    write_word(address + 12, layer->origin.y);
}

static void commit_text(BsLayer *layer) {
    bs_write(BG0HOFS + 4 * layer->bg, layer->origin.x & SCROLL_MASK);
    bs_write(BG0HOFS + 4 * layer->bg + 2, layer->origin.y & SCROLL_MASK);
    if (layer->changed) {
        unsigned blocks = (layer->control & WIDE ? 2 : 1) * (layer->control & TALL ? 2 : 1);
        unsigned address = BS_VRAM + (layer->control >> 8 & 31) * BLOCK_BYTES;
        bs_load(address, layer->large->shadow, blocks * BLOCK_BYTES);
        layer->changed = false;
    }
}

unsigned bs_commit_layers(void) {
    unsigned shown = 0;
    for (int n = 0; n < bs_scene->layer_count; n++) {
        BsLayer *layer = &bs_scene->layers[n];
        if (!bs_layer_shows(layer))
            continue;
        shown |= BG0_ON << layer->bg;
        bs_write(BG0CNT + 2 * layer->bg,
                 layer->control | (bs_all_mosaic || layer->mosaic ? BS_BG_MOSAIC : 0));
        if (layer->affine)
            commit_affine(layer);
        else
            commit_text(layer);
    }
    return shown;
}
