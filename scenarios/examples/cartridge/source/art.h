/* The art that art.s includes. All of it has 256 colours: a byte for each pixel. */
#pragma once

#include "gba.h"

typedef struct {
    u32 size;
    u8 bytes[];
} Art;

extern const Art jellyfish_pictures, jellyfish_palette; /* six pictures of 32x32 */
extern const Art sea_palette;                           /* shared by both backgrounds */
extern const Art reef_tiles, reef_map, water_tiles, water_map;
