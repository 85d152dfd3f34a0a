/* Actors as hardware sprites: finding them tiles, and filling a shadow OAM from the front. */
#include "beamstep.h"

enum { OBJ_VRAM = 0x06010000, OAM = 0x07000000, WIDTH = 240, HEIGHT = 160, LAST_Y = 255 };
enum { TILES = 1024, TILE_BYTES = 32, ROW_TILES = 32, ALLOCATION_ROWS = 8, BITMAP_TILES = 512 };
enum { ENTRIES = 128, MATRICES = 32, MOST_COPIES = 2 * ENTRIES, NOWHERE = -1 };
enum { MODE_MASK = 7, FIRST_BITMAP_MODE = 3, MAPPING_1D = 0x40 };
enum { DOUBLED = 0x200, HIDDEN = 0x200, COLOURS_256 = 0x2000, Y_MASK = 0xFF, X_MASK = 0x1FF };
enum { MATRIX_SHIFT = 9, FLIP_SHIFT = 12, PRIORITY_SHIFT = 10 };

typedef struct { u16 attr0, attr1, attr2, matrix_part; } Entry;
typedef struct { const BsPiece *piece; int tile; } Copy;

static const BsScene *scene;
static bool taken[TILES];
static Copy copies[MOST_COPIES];
static int copy_count;
static Entry shadow[ENTRIES] __attribute__((aligned(4))), loose[ENTRIES];
static bool pinned[ENTRIES];
static int loose_count;
static BsMatrix matrices[MATRICES];
static int matrix_count;

/* Tiles */

static void copy_pictures(void) {
    for (int n = 0; n < copy_count; n++) {
        const BsPiece *piece = copies[n].piece;
        unsigned bytes = piece->columns * TILE_BYTES;
        for (int row = 0; row < piece->rows; row++) {
            unsigned address = OBJ_VRAM + (copies[n].tile + row * ROW_TILES) * TILE_BYTES;
            bs_load(address, piece->tiles + row * bytes / sizeof(unsigned), bytes);
        }
    }
    copy_count = 0;
}

static void queue_copy(const BsPiece *piece, int tile) {
    if (copy_count == MOST_COPIES)
        copy_pictures();
    copies[copy_count].piece = piece;
    copies[copy_count++].tile = tile;
}

static void take(int tile, int count) {
    while (count--)
        taken[tile++] = true;
}

/* Free every tile outside the allocations that stay. Pictures reload when they next show. */
static void free_tiles(bool keep_allocations) {
    int reserved = (scene->dispcnt & MODE_MASK) >= FIRST_BITMAP_MODE ? BITMAP_TILES : 0;
    for (int tile = 0; tile < TILES; tile++)
        taken[tile] = tile < reserved;
    for (int n = 0; n < scene->piece_count; n++)
        scene->resident[n] = NOWHERE;
    for (int n = 0; n < scene->actor_count; n++) {
        BsAllocation *allocation = &scene->actors[n].allocation;
        if (!keep_allocations && (!allocation->pinned || scene->actors[n].removed))
            allocation->columns[0] = 0;
        for (int row = 0; allocation->columns[0] && row < ALLOCATION_ROWS; row++)
            take(allocation->tile + row * ROW_TILES, allocation->columns[row]);
    }
}

static bool is_free(const BsPiece *piece, int tile) {
    if (!(scene->dispcnt & MAPPING_1D) && tile % ROW_TILES + piece->columns > ROW_TILES)
        return false;
    for (int row = 0; row < piece->rows; row++, tile += ROW_TILES)
        for (int column = 0; column < piece->columns; column++)
            if (tile + column >= TILES || taken[tile + column])
                return false;
    return true;
}

/* The tile of a shared piece. It is loaded at the lowest free tile on first use. */
static int shared_tile(const BsPiece *piece) {
    s16 *resident = &scene->resident[piece->number];
    int stride = piece->attr0 & COLOURS_256 ? 2 : 1;
    for (int tile = 0; *resident == NOWHERE && tile < TILES; tile += stride) {
        if (taken[tile] || !is_free(piece, tile))
            continue;
        for (int row = 0; row < piece->rows; row++)
            take(tile + row * ROW_TILES, piece->columns);
        queue_copy(piece, tile);
        *resident = (s16)tile;
    }
    return *resident;
}

static bool upload(BsAllocation *allocation, const BsPiece *piece) {
    bool odd = allocation->tile & 1 && piece->attr0 & COLOURS_256 && !(scene->dispcnt & MAPPING_1D);
    if (odd || !allocation->columns[0] || piece->columns > allocation->columns[piece->rows - 1])
        return false;
    if (allocation->holds != piece)
        queue_copy(piece, allocation->tile);
    allocation->holds = piece;
    return true;
}

/* Entries */

static int matrix_number(const BsMatrix *wanted) {
    for (int n = 0; n < matrix_count; n++) {
        const BsMatrix *it = &matrices[n];
        if (it->pa == wanted->pa && it->pb == wanted->pb && it->pc == wanted->pc &&
            it->pd == wanted->pd)
            return n;
    }
    if (matrix_count == MATRICES)
        return NOWHERE;
    matrices[matrix_count] = *wanted;
    return matrix_count++;
}

static int top_of(const BsActor *actor) {
    return bs_floor(actor->y) - actor->pictures[actor->picture].height * actor->anchor / 2;
}

/* Give a piece an entry if it is on the screen. False if there are no tiles for it. */
static bool add_piece(BsActor *actor, const BsPiece *piece, bool first, int left, int top) {
    unsigned flip = actor->flip ^ actor->animation_flip, attr0 = piece->attr0;
    int x = left + piece->at[flip].x, y = top + piece->at[flip].y;
    int width = piece->width, height = piece->height, tile, matrix = 0;
    Entry *entry;
    /* A doubled box that passes line 255 would show at the top instead, so it is not doubled. */
    if (attr0 & DOUBLED && y + height * 3 / 2 <= LAST_Y) {
        x -= width / 2, y -= height / 2;
        width *= 2, height *= 2;
    } else {
        attr0 &= ~DOUBLED;
    }
    if (x <= -width || x >= WIDTH || y <= -height || y >= HEIGHT)
        return true;
    tile = first && upload(&actor->allocation, piece) ? actor->allocation.tile : shared_tile(piece);
    if (tile == NOWHERE)
        return false;
    if (actor->matrices && (matrix = matrix_number(&actor->matrices[flip])) == NOWHERE)
        return true;
    if (first && actor->pins_oam) {
        entry = &shadow[actor->oam];
        pinned[actor->oam] = true;
    } else if (loose_count < ENTRIES) {
        entry = &loose[loose_count++];
    } else {
        return true;
    }
    entry->attr0 = (u16)(attr0 | actor->effects | (y & Y_MASK));
    entry->attr1 = (u16)(piece->attr1 | (x & X_MASK));
    entry->attr1 |= actor->matrices ? (unsigned)matrix << MATRIX_SHIFT : flip << FLIP_SHIFT;
    entry->attr2 = (u16)(piece->attr2 | actor->priority << PRIORITY_SHIFT | tile);
    return true;
}

static bool add_actor(BsActor *actor) {
    const BsPicture *picture = &actor->pictures[actor->picture];
    bool fits = true;
    if (!actor->hidden && !actor->removed) {
        int left = bs_floor(actor->x) - (actor->anchor == BS_TOP_LEFT ? 0 : picture->width / 2);
        int top = top_of(actor);
        for (int n = 0; fits && n < picture->count; n++)
            fits = add_piece(actor, &picture->pieces[n], n == 0, left, top);
    }
    return fits;
}

/* False if tiles ran out, which ends the attempt unless it is the `last`. */
static bool add_from_the_front(bool last) {
    bool fits = true;
    loose_count = matrix_count = 0;
    for (int n = 0; n < ENTRIES; n++)
        pinned[n] = false;
    for (int n = scene->actor_count - 1; (fits || last) && n >= 0; n--)
        fits &= add_actor(scene->sorted[n]);
    return fits;
}

static bool add_oldest_first(void) {
    bool fits = true;
    for (int n = 0; n < scene->actor_count; n++)
        fits &= add_actor(&scene->actors[n]);
    return fits;
}

static int baseline(const BsActor *actor) {
    return top_of(actor) + actor->pictures[actor->picture].height + actor->depth;
}

static bool is_behind(const BsActor *actor, const BsActor *other) {
    if (actor->order != other->order)
        return actor->order < other->order;
    if (actor->by_depth && baseline(actor) != baseline(other))
        return baseline(actor) < baseline(other);
    return actor < other;
}

/* The order changes little from frame to frame, which suits an insertion sort. */
static void sort(BsActor **actors, int count) {
    for (int n = 1; n < count; n++) {
        BsActor *actor = actors[n];
        int place = n;
        for (; place > 0 && is_behind(actor, actors[place - 1]); place--)
            actors[place] = actors[place - 1];
        actors[place] = actor;
    }
}

static void fill_shadow(void) {
    static const Entry hidden = {HIDDEN, 0, 0, 0};
    for (int n = 0, next = 0; n < ENTRIES; n++) {
        const Entry *entry = pinned[n] ? &shadow[n] : next < loose_count ? &loose[next++] : &hidden;
        shadow[n].attr0 = entry->attr0;
        shadow[n].attr1 = entry->attr1;
        shadow[n].attr2 = entry->attr2;
        shadow[n].matrix_part = 0;
    }
    for (int n = 0; n < matrix_count; n++) {
        Entry *four = &shadow[4 * n];
        four[0].matrix_part = (u16)matrices[n].pa;
        four[1].matrix_part = (u16)matrices[n].pb;
        four[2].matrix_part = (u16)matrices[n].pc;
        four[3].matrix_part = (u16)matrices[n].pd;
    }
}

void bs_prepare_sprites(void) {
    sort(scene->sorted, scene->actor_count);
    if (!add_from_the_front(false)) {
        if (!add_oldest_first()) {
            free_tiles(false);
            add_oldest_first();
        }
        add_from_the_front(true);
    }
    fill_shadow();
}

void bs_commit_sprites(void) {
    bs_load(OAM, shadow, sizeof shadow);
    copy_pictures();
}

void bs_begin_sprites(const BsScene *new_scene) {
    scene = new_scene;
    copy_count = 0;
    for (int n = 0; n < scene->actor_count; n++)
        scene->sorted[n] = &scene->actors[n];
    free_tiles(true);
    bs_prepare_sprites();
    bs_commit_sprites();
}
