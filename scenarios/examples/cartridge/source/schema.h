/* Animation by schemas. A sprite owns the tiles of one picture, and each step copies another
   picture over them, so a hundred poses take no more video memory than one. */
#pragma once

#include "gba.h"

enum { MAX_PHASES = 8 };

/* Each phase is a picture to show, and how far to move. */
typedef struct {
    u8 count;
    u16 picture[MAX_PHASES];
    s8 dx[MAX_PHASES], dy[MAX_PHASES];
} Schema;

typedef struct {
    u8 oam;               /* its entry in `shadow_oam` */
    const u8 *pictures;   /* one after another */
    const Schema *schema; /* what it is playing, if anything */
    u8 step, priority;
} Sprite;

/* Sprites are edited here at any time, and copied to the real OAM in V-blank. */
extern OamEntry shadow_oam[OAM_ENTRIES];

/* Take a schema's next step, or its first if another was playing. At priority 0 it loops. At any
   other it plays once, and meanwhile a lower priority is declined: this then returns false. */
bool execute_schema(Sprite *sprite, const Schema *schema, u8 priority);
