/* Streaming a map. The hardware's 32x32 entries are a ring, of which a copy is kept up to date while
 * the beam draws, so that V-blank has only to copy the rows and columns that came into view. */
#include "beamstep_map.h"

#include "beamstep_internal.h"

enum { TILE_SHIFT = 3, LAG_BITS = 16, RING = BS_MAP_SIDE - 1, ROW_BYTES = 2 * BS_MAP_SIDE };
enum { COLUMNS = BS_WIDTH / 8 + 1, ROWS = BS_HEIGHT / 8 + 1 }; /* that the screen can touch */
enum { BG0CNT = BS_IO + 0x08, BG0HOFS = BS_IO + 0x10, BG0VOFS = BS_IO + 0x12, BG0_ON = 0x100 };
enum { TILE_MASK = 0x3FF, SCROLL_MASK = 0x1FF, MANY_COLUMNS = 4 };
enum { FRAME_CYCLES = 280896, CYCLES_A_SECOND_BITS = 24 };

typedef struct {
    u16 ring[BS_MAP_SIDE * BS_MAP_SIDE] __attribute__((aligned(4)));
    BsPoint camera, first;              /* in pixels, and in tiles */
    unsigned stale_rows, stale_columns; /* a bit for each of the ring's */
    unsigned next_slot;
    bool filled, has_stale_tiles;
} View;

typedef void Visit(const BsPlane *plane, View *view, int left, int top, int right, int bottom);

static const BsMap *shown;
static View views[BS_MAX_PLANES] BS_EWRAM;

void bs_show_map(const BsMap *map) {
    shown = map;
    for (unsigned n = 0; n < map->clock_count; n++) {
        map->clocks[n].frame = 0;
        map->clocks[n].due = map->clocks[n].durations[0];
    }
    for (unsigned n = 0; n < map->plane_count; n++) {
        const BsPlane *plane = &map->planes[n];
        views[n].filled = false;
        views[n].has_stale_tiles = true;
        views[n].next_slot = views[n].stale_rows = views[n].stale_columns = 0;
        for (unsigned tile = 0; plane->slots && tile < plane->tile_count; tile++)
            plane->slot_of[tile] = 0;
        for (unsigned slot = 0; slot < plane->slot_count; slot++) {
            plane->slots[slot].tile = plane->slots[slot].uses = 0;
            plane->slots[slot].stale = false;
        }
    }
}

/* A row or a column of the plane's entries, or BS_NOWHERE. */
BS_INLINE int wrapped(int at, int count, int period) {
    if ((unsigned)at < (unsigned)count) return at;
    if (!period) return BS_NOWHERE;
    /* The console cannot divide, so it goes back by ever smaller multiples of the period. */
    unsigned beyond = at < 0 ? -1 - at : at - count, step = period;
    while (step <= beyond >> 1) step <<= 1;
    for (; step >= (unsigned)period; step >>= 1)
        if (beyond >= step) beyond -= step;
    return at < 0 ? period - 1 - (int)beyond : count - period + (int)beyond;
}

/* The slot that holds a tile. If none does, it takes one whose tile is out of view. */
BS_INLINE unsigned claim_slot(const BsPlane *plane, View *view, unsigned tile) {
    if (!plane->slot_of[tile]) {
        unsigned at = view->next_slot;
        for (unsigned tried = 0; plane->slots[at].uses && tried < plane->slot_count; tried++)
            if (++at == plane->slot_count) at = 0;
        BsTileSlot *slot = &plane->slots[at];
        if (plane->slot_of[slot->tile] == at + 1) plane->slot_of[slot->tile] = 0;
        plane->slot_of[tile] = at + 1;
        slot->tile = tile;
        slot->stale = view->has_stale_tiles = true;
        view->next_slot = at + 1 == plane->slot_count ? 0 : at + 1;
    }
    unsigned at = plane->slot_of[tile] - 1;
    plane->slots[at].uses++;
    return at;
}

BS_FAST static void enter(const BsPlane *plane, View *view, int left, int top, int right,
                          int bottom) {
    int columns[COLUMNS];
    for (int x = left; x < right; x++)
        columns[x - left] = wrapped(x - plane->corner.x, plane->columns, plane->period.x);
    const u16 *entries = plane->entries, *numbers = plane->numbers;
    unsigned first_tile = plane->first_tile;
    for (int y = top; y < bottom; y++) {
        int row = wrapped(y - plane->corner.y, plane->rows, plane->period.y);
        int start = row * plane->columns;
        u16 *ring = view->ring + (y & RING) * BS_MAP_SIDE;
        for (int x = left; x < right; x++) {
            int column = columns[x - left];
            bool inside = row >= 0 && column >= 0;
            unsigned entry = inside ? entries[start + column] : 0;
            if (numbers) entry += claim_slot(plane, view, inside ? numbers[start + column] : 0);
            ring[x & RING] = entry + first_tile;
        }
    }
    if (right - left < MANY_COLUMNS)
        for (int x = left; x < right; x++) view->stale_columns |= 1u << (x & RING);
    else
        for (int y = top; y < bottom; y++) view->stale_rows |= 1u << (y & RING);
}

BS_FAST static void leave(const BsPlane *plane, View *view, int left, int top, int right,
                          int bottom) {
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            unsigned entry = view->ring[(y & RING) * BS_MAP_SIDE + (x & RING)];
            plane->slots[(entry & TILE_MASK) - plane->first_tile].uses--;
        }
}

/* Visit the tiles of the screen that starts at `own` which the one at `other` does not have. */
static void visit_difference(Visit *visit, const BsPlane *plane, View *view, BsPoint own,
                             BsPoint other) {
    int right = own.x + COLUMNS, bottom = own.y + ROWS;
    int common_left = bs_clamp(other.x, own.x, right);
    int common_right = bs_clamp(other.x + COLUMNS, own.x, right);
    int common_top = bs_clamp(other.y, own.y, bottom);
    int common_bottom = bs_clamp(other.y + ROWS, own.y, bottom);
    if (own.y < common_top) visit(plane, view, own.x, own.y, right, common_top);
    if (common_bottom < bottom) visit(plane, view, own.x, common_bottom, right, bottom);
    if (own.x < common_left) visit(plane, view, own.x, common_top, common_left, common_bottom);
    if (common_right < right) visit(plane, view, common_right, common_top, right, common_bottom);
}

static int with_parallax(int camera, int aligned, int lag) {
    return lag ? camera - (int)((long long)lag * (camera - aligned) >> LAG_BITS) : camera;
}

static void prepare_plane(const BsPlane *plane, View *view) {
    int x = bs_camera.offset.x + bs_camera.scroll.x, y = bs_camera.offset.y + bs_camera.scroll.y;
    view->camera.x = with_parallax(x, shown->aligned.x, plane->lag.x);
    view->camera.y = with_parallax(y, shown->aligned.y, plane->lag.y);
    BsPoint first = {view->camera.x >> TILE_SHIFT, view->camera.y >> TILE_SHIFT};
    if (!view->filled) {
        enter(plane, view, first.x, first.y, first.x + COLUMNS, first.y + ROWS);
    } else if (first.x != view->first.x || first.y != view->first.y) {
        if (plane->slots) visit_difference(leave, plane, view, view->first, first);
        visit_difference(enter, plane, view, first, view->first);
    }
    view->first = first;
    view->filled = true;
}

void bs_prepare_map(void) {
    unsigned now = (unsigned long long)bs_frame * (FRAME_CYCLES * 1000) >> CYCLES_A_SECOND_BITS;
    for (unsigned n = 0; n < shown->clock_count; n++) {
        BsClock *clock = &shown->clocks[n];
        while ((int)(now - clock->due) >= 0) {
            if (++clock->frame == clock->count) clock->frame = 0;
            clock->due += clock->durations[clock->frame];
        }
    }
    for (unsigned n = 0; n < shown->plane_count; n++) prepare_plane(&shown->planes[n], &views[n]);
}

static void load_tiles(const BsPlane *plane, unsigned slot, const unsigned *tiles, unsigned first,
                       unsigned count) {
    unsigned bytes = plane->tile_bytes;
    bs_load(plane->tiles_address + slot * bytes, (const u8 *)tiles + first * bytes, count * bytes);
}

static void commit_tiles(const BsPlane *plane) {
    if (!plane->slots) load_tiles(plane, 0, plane->tiles, 0, plane->tile_count);
    for (unsigned at = 0; at < plane->slot_count; at++)
        if (plane->slots[at].stale) {
            plane->slots[at].stale = false;
            load_tiles(plane, at, plane->tiles, plane->slots[at].tile, 1);
        }
    for (unsigned n = 0; n < plane->animation_count; n++) plane->animations[n].shown = BS_NOWHERE;
}

static void commit_animation(const BsPlane *plane, BsTileAnimation *animation) {
    int frame = 0;
    for (int n = 0; n < BS_MAX_CLOCKS && animation->clocks[n]; n++)
        frame = frame * animation->clocks[n]->count + animation->clocks[n]->frame;
    if (frame == animation->shown) return;
    animation->shown = frame;
    for (unsigned n = 0; n < animation->count; n++) {
        int tile = animation->numbers[n], slot = plane->slots ? plane->slot_of[tile] - 1 : tile;
        if (slot >= 0) load_tiles(plane, slot, animation->frames, frame * animation->count + n, 1);
    }
}

static void commit_entries(const BsPlane *plane, View *view) {
    for (unsigned row = 0; view->stale_rows; row++, view->stale_rows >>= 1)
        if (view->stale_rows & 1)
            bs_load(plane->map_address + row * ROW_BYTES, view->ring + row * BS_MAP_SIDE, ROW_BYTES);
    for (unsigned column = 0; view->stale_columns; column++, view->stale_columns >>= 1)
        for (int y = view->first.y; view->stale_columns & 1 && y < view->first.y + ROWS; y++) {
            unsigned at = (y & RING) * BS_MAP_SIDE + column;
            bs_write(plane->map_address + 2 * at, view->ring[at]);
        }
}

unsigned bs_commit_map(void) {
    unsigned enabled = 0;
    for (unsigned n = 0; n < shown->plane_count; n++) {
        const BsPlane *plane = &shown->planes[n];
        View *view = &views[n];
        bs_write(BG0CNT + 2 * plane->bg, plane->control | (bs_all_mosaic ? BS_BG_MOSAIC : 0));
        bs_write(BG0HOFS + 4 * plane->bg, view->camera.x & SCROLL_MASK);
        bs_write(BG0VOFS + 4 * plane->bg, view->camera.y & SCROLL_MASK);
        commit_entries(plane, view);
        if (view->has_stale_tiles) commit_tiles(plane);
        view->has_stale_tiles = false;
        for (unsigned each = 0; each < plane->animation_count; each++)
            commit_animation(plane, &plane->animations[each]);
        enabled |= BG0_ON << plane->bg;
    }
    return enabled;
}
