#include "schema.h"

OamEntry shadow_oam[OAM_ENTRIES];

/* A sprite's size and depth are in its OAM entry. */
static u32 picture_bytes(const OamEntry *entry) {
    static const u8 tiles[3][4] = {
        {1, 4, 16, 64}, /* square */
        {2, 4, 8, 32},  /* wide */
        {2, 4, 8, 32},  /* tall */
    };
    unsigned shape = entry->attr0 >> 14, size = entry->attr1 >> 14;
    return tiles[shape][size] * (entry->attr0 & ATTR0_256_COLOURS ? 64 : 32);
}

/* x and y share their words with flags, into which a plain addition would carry. */
static u16 add_within(u16 word, u16 field, int amount) {
    return (word & ~field) | ((word + amount) & field);
}

bool execute_schema(Sprite *sprite, const Schema *schema, u8 priority) {
    if (sprite->schema && priority < sprite->priority)
        return false;
    unsigned step = sprite->schema == schema ? sprite->step : 0;

    OamEntry *entry = &shadow_oam[sprite->oam];
    u32 bytes = picture_bytes(entry);
    const u8 *picture = sprite->pictures + schema->picture[step] * bytes;
    copy(OBJ_TILE(entry->attr2 & ATTR2_TILE), picture, bytes);
    entry->attr1 = add_within(entry->attr1, ATTR1_X, schema->dx[step]);
    entry->attr0 = add_within(entry->attr0, ATTR0_Y, schema->dy[step]);

    bool last = step + 1 == schema->count;
    sprite->schema = last && priority > 0 ? 0 : schema;
    sprite->step = last ? 0 : step + 1;
    sprite->priority = priority;
    return true;
}
