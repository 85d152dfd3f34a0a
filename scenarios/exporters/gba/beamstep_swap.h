/* Layers that take turns with the BGs and VRAM. One that finds no room does not show. */
#ifndef BEAMSTEP_SWAP_H
#define BEAMSTEP_SWAP_H

#include "beamstep.h"

typedef struct { int start, end; } BsExtent; /* bytes of VRAM */

typedef struct {
    BsLayer *layer;
    const void *tiles;     /* or a bitmap's pixels */
    const u16 *affine_map; /* a text layer's is its large map; both count tiles from 0 */
    int tile_bytes, map_bytes;
    u8 priority;
    u8 first_bg;              /* the lowest that keeps it behind the map */
    unsigned inside, outside; /* a bit for each window that shows it there */

    /* Private to the player */
    BsExtent tiles_at, map_at;
    bool shows, has_bg, to_load;
} BsSwapped;

typedef struct BsSwap {
    BsSwapped *layers; /* from front to back */
    int count;
    const BsExtent *reserved; /* the map's VRAM */
    int reserved_count;
    u8 reserved_bgs; /* a bit for each of the map's */
    u8 mode;
    bool mode_pinned;
} BsSwap;

void bs_begin_swapping(void);
void bs_prepare_swapping(void);
void bs_commit_swapping(void);
unsigned bs_with_mode(unsigned dispcnt); /* in the mode that the showing layers need */

#endif
