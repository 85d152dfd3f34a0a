/* Finding sprites' pictures a place in OBJ VRAM, and copying them there in V-blank. */
#include "beamstep_internal.h"

enum { OBJ_VRAM = 0x06010000, TILES = 1024, TILE_BYTES = 32, ROW_TILES = 32 };
enum { ALLOCATION_ROWS = 8, BITMAP_TILES = 512, MOST_COPIES = TILES };
enum { MODE_MASK = 7, FIRST_BITMAP_MODE = 3, COLOURS_256 = 0x2000 };

typedef struct { const BsPiece *piece; int tile; } Copy;

static bool taken[TILES];
static int lowest_free; /* no tile before it is free */
static Copy copies[MOST_COPIES] BS_EWRAM;
static int copy_count;

BS_FAST void bs_commit_tiles(void) {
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

BS_INLINE void queue_copy(const BsPiece *piece, int tile) {
    if (copy_count == MOST_COPIES)
        bs_commit_tiles();
    copies[copy_count].piece = piece;
    copies[copy_count++].tile = tile;
}

BS_FAST static void mark(int tile, int columns, int rows, bool in_use) {
    for (; rows > 0; rows--, tile += ROW_TILES)
        for (int column = 0; column < columns; column++)
            taken[tile + column] = in_use;
}

/* Free every tile outside the allocations that stay. Pictures reload when they next show. */
static void free_tiles(bool keep_allocations) {
    lowest_free = (bs_scene->dispcnt & MODE_MASK) >= FIRST_BITMAP_MODE ? BITMAP_TILES : 0;
    mark(0, TILES, 1, false);
    mark(0, lowest_free, 1, true);
    for (int n = 0; n < bs_scene->piece_count; n++)
        bs_scene->resident[n] = BS_NOWHERE;
    for (int n = 0; n < bs_scene->actor_count; n++) {
        BsAllocation *allocation = &bs_scene->actors[n].allocation;
        if (!keep_allocations && (!allocation->pinned || bs_scene->actors[n].removed))
            allocation->columns[0] = 0;
        for (int row = 0; allocation->columns[0] && row < ALLOCATION_ROWS; row++)
            mark(allocation->tile + row * ROW_TILES, allocation->columns[row], 1, true);
    }
}

void bs_begin_tiles(void) {
    copy_count = 0;
    free_tiles(true);
}

void bs_evict_tiles(void) {
    free_tiles(false);
}

void bs_unload(const BsPiece *piece) {
    s16 *resident = &bs_scene->resident[piece->number];
    if (*resident != BS_NOWHERE) {
        mark(*resident, piece->columns, piece->rows, false);
        lowest_free = *resident < lowest_free ? *resident : lowest_free;
        *resident = BS_NOWHERE;
    }
}

BS_INLINE bool is_free(const BsPiece *piece, int tile) {
    if (!(bs_scene->dispcnt & BS_MAPPING_1D) && tile % ROW_TILES + piece->columns > ROW_TILES)
        return false;
    for (int row = 0; row < piece->rows; row++, tile += ROW_TILES)
        for (int column = 0; column < piece->columns; column++)
            if (tile + column >= TILES || taken[tile + column])
                return false;
    return true;
}

/* Load a shared piece at the lowest tile where it fits. */
BS_FAST static int load(const BsPiece *piece) {
    int stride = piece->attr0 & COLOURS_256 ? 2 : 1;
    while (lowest_free < TILES && taken[lowest_free])
        lowest_free++;
    for (int tile = lowest_free & -stride; tile < TILES; tile += stride) {
        if (!taken[tile] && is_free(piece, tile)) {
            mark(tile, piece->columns, piece->rows, true);
            queue_copy(piece, tile);
            return bs_scene->resident[piece->number] = (s16)tile;
        }
    }
    return BS_NOWHERE;
}

BS_INLINE bool upload(BsAllocation *own, const BsPiece *piece) {
    if (own->holds == piece)
        return true;
    bool odd = own->tile & 1 && piece->attr0 & COLOURS_256 && !(bs_scene->dispcnt & BS_MAPPING_1D);
    if (odd || piece->columns > own->columns[piece->rows - 1])
        return false;
    queue_copy(piece, own->tile);
    own->holds = piece;
    return true;
}

BS_FAST int bs_tile_of(const BsPiece *piece, BsAllocation *own) {
    if (own && own->columns[0] && upload(own, piece))
        return own->tile;
    int tile = bs_scene->resident[piece->number];
    return tile == BS_NOWHERE ? load(piece) : tile;
}
