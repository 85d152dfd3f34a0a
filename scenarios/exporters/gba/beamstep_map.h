/* A map as text backgrounds, whose screen entries stream in at the edges as the camera moves. */
#ifndef BEAMSTEP_MAP_H
#define BEAMSTEP_MAP_H

#include "beamstep.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BS_MAP_SIDE = 32, BS_MAX_PLANES = 4, BS_MAX_CLOCKS = 8 };

/* The timing that some animated tiles share. */
typedef struct {
    const unsigned *durations; /* of each frame, in milliseconds */
    unsigned count;

    /* Private to the player */
    unsigned frame, due;
} BsClock;

/* Tiles whose pixels change together. They have a frame for each combination of their clocks'. */
typedef struct {
    const BsClock *clocks[BS_MAX_CLOCKS]; /* the slowest digit of the frame's number first */
    const unsigned short *numbers;
    unsigned count;
    const unsigned *frames; /* all the tiles of the first frame, then of the second... */

    /* Private to the player */
    int shown;
} BsTileAnimation;

/* A place for a tile in VRAM, if a plane has more tiles than places. */
typedef struct {
    u16 tile, uses;
    bool stale;
} BsTileSlot;

typedef struct {
    const u16 *entries; /* row by row, with tile numbers from 0; tile 0 is blank */
    int columns, rows;
    BsPoint corner; /* of the entries, in tiles of the map's picture */
    BsPoint period; /* outside them, this many of the outermost repeat; with 0 it is blank */
    BsPoint lag;    /* 1 less the parallax, in 65536ths */
    const unsigned *tiles;
    unsigned tile_count, tile_bytes;
    BsTileAnimation *animations;
    unsigned animation_count;
    u8 bg;
    u16 control; /* its BGxCNT */
    u16 first_tile;
    unsigned tiles_address, map_address;

    /* Only if tiles are streamed too. `entries` then has just the flips and the banks. */
    const u16 *numbers;
    u16 *slot_of; /* for each tile, its slot + 1, or 0 */
    BsTileSlot *slots;
    unsigned slot_count;
} BsPlane;

typedef struct {
    const BsPlane *planes;
    unsigned plane_count;
    BsClock *clocks;
    unsigned clock_count;
    BsPoint aligned; /* the camera from which parallax moves no plane */
} BsMap;

/* Show a map from the next picture on. Its tiles are loaded with that picture. */
void bs_show_map(const BsMap *map);
/* For a scene's `prepare_map` and `commit_map`. */
void bs_prepare_map(void);
unsigned bs_commit_map(void);

#ifdef __cplusplus
}
#endif
#endif
