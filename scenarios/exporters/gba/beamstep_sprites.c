/* Filling a shadow OAM from the front. If not all the sprites fit, the newest are dropped. */
#include "beamstep_internal.h"

enum { ENTRIES = 128, MATRICES = 32, LAST_Y = 255, Y_MASK = 0xFF, X_MASK = 0x1FF };
enum { AFFINE = 0x100, DOUBLED = 0x200, HIDDEN = 0x200 };
enum { BLEND = 0x400, WINDOW = 0x800, MOSAIC = 0x1000 };
enum { MATRIX_SHIFT = 9, FLIP_SHIFT = 12, PRIORITY_SHIFT = 10 };

typedef enum { FITS, NO_TILES, NO_MATRIX } Outcome;
typedef struct { u16 attr0, attr1, attr2, matrix_part; } Entry;

static Entry shadow[ENTRIES] __attribute__((aligned(4))), loose[ENTRIES];
static bool pinned[ENTRIES];
static int loose_count, pinned_count;
static BsMatrix matrices[MATRICES];
static int matrix_count;

BS_FAST static int matrix_number(const BsMatrix *unflipped, unsigned flip) {
    int across = flip & BS_FLIP_X ? -1 : 1, down = flip & BS_FLIP_Y ? -1 : 1;
    s16 pa = (s16)(unflipped->pa * across), pb = (s16)(unflipped->pb * across);
    s16 pc = (s16)(unflipped->pc * down), pd = (s16)(unflipped->pd * down);
    BsMatrix *it = matrices;
    for (int n = 0; n < matrix_count; n++, it++)
        if (it->pa == pa && it->pb == pb && it->pc == pc && it->pd == pd)
            return n;
    if (matrix_count == MATRICES)
        return BS_NOWHERE;
    it->pa = pa, it->pb = pb, it->pc = pc, it->pd = pd;
    return matrix_count++;
}

/* A piece's place in a picture that turns and grows about its middle, or about its feet. */
BS_FAST static BsPoint turned_place(const BsSprite *sprite, const BsPiece *piece, unsigned flip) {
    const BsTransform *it = sprite->actor->transform;
    int spare_width = sprite->picture->width - piece->width;
    int spare_height = sprite->picture->height - piece->height;
    int to_pivot = sprite->actor->anchor == BS_FEET ? sprite->picture->height : 0;
    /* From the pivot to the piece's middle, in half pixels */
    int across = (2 * piece->left - spare_width) * (flip & BS_FLIP_X ? -1 : 1);
    int down = (2 * piece->top - spare_height) * (flip & BS_FLIP_Y ? -1 : 1) - to_pivot;
    BsNumber x = spare_width * BS_HALF, y = (spare_height + to_pivot) * BS_HALF;
    if (across || down) {
        BsNumber dx = across * it->scale.x / 2, dy = down * it->scale.y / 2;
        x += bs_multiply(dx, it->direction.x) - bs_multiply(dy, it->direction.y);
        y += bs_multiply(dx, it->direction.y) + bs_multiply(dy, it->direction.x);
    }
    BsPoint place = {bs_round(x), bs_round(y)};
    return place;
}

BS_INLINE bool grows(const BsTransform *it) {
    bool turned = it->direction.y || it->direction.x != BS_ONE;
    return turned || it->scale.x > BS_ONE || it->scale.y > BS_ONE;
}

/* The bits of attribute 0 that all of a sprite's pieces have. */
BS_INLINE unsigned flags_of(const BsSprite *sprite) {
    BsActor *actor = sprite->actor;
    unsigned flags = sprite->translucent ? BLEND : 0;
    if (actor && bs_has_masks && bs_shapes_window(actor))
        flags = WINDOW;
    if (bs_all_mosaic || (actor && actor->mosaic))
        flags |= MOSAIC;
    if (actor && actor->transform && bs_transform(actor->transform))
        flags |= grows(actor->transform) ? AFFINE | DOUBLED : AFFINE;
    return flags;
}

/* Entries past the last are counted, and written over one another. */
BS_INLINE Entry *take_entry(const BsActor *owner) {
    if (owner && owner->pins_oam && !pinned[owner->oam]) {
        pinned[owner->oam] = true;
        pinned_count++;
        return &shadow[owner->oam];
    }
    return &loose[loose_count++ < ENTRIES ? loose_count - 1 : ENTRIES - 1];
}

/* Give a piece an entry if it is on the screen. */
BS_INLINE Outcome add_piece(const BsSprite *sprite, const BsPiece *piece, unsigned flags) {
    BsActor *actor = sprite->actor;
    BsActor *owner = piece == sprite->picture->pieces ? actor : 0; /* pins are for the first */
    unsigned flip = actor ? actor->flip ^ actor->animation_flip : 0, attr1 = flip << FLIP_SHIFT;
    int width = piece->width, height = piece->height, x = sprite->left, y = sprite->top;
    if (flags & AFFINE) {
        BsPoint place = turned_place(sprite, piece, flip);
        x += place.x, y += place.y;
    } else {
        x += flip & BS_FLIP_X ? sprite->picture->width - piece->left - width : piece->left;
        y += flip & BS_FLIP_Y ? sprite->picture->height - piece->top - height : piece->top;
    }
    /* A doubled box that passes line 255 would show at the top instead, so it is not doubled. */
    if (flags & DOUBLED && y + height * 3 / 2 <= LAST_Y) {
        x -= width / 2, y -= height / 2;
        width *= 2, height *= 2;
    } else {
        flags &= ~DOUBLED;
    }
    if (x <= -width || x >= BS_WIDTH || y <= -height || y >= BS_HEIGHT)
        return FITS;
    int tile = bs_tile_of(piece, owner ? &owner->allocation : 0);
    if (tile == BS_NOWHERE)
        return NO_TILES;
    if (flags & AFFINE) {
        int matrix = matrix_number(&actor->transform->matrix, flip);
        if (matrix == BS_NOWHERE)
            return NO_MATRIX;
        attr1 = (unsigned)matrix << MATRIX_SHIFT;
    }
    Entry *entry = take_entry(owner);
    entry->attr0 = (u16)(piece->attr0 | flags | (y & Y_MASK));
    entry->attr1 = (u16)(piece->attr1 | attr1 | (x & X_MASK));
    unsigned priority = actor ? actor->priority : 0;
    if (!priority && bs_scene->overhead && !(actor && actor->fixed))
        priority = 1;
    entry->attr2 = (u16)(piece->attr2 | priority << PRIORITY_SHIFT | tile);
    return FITS;
}

BS_FAST static Outcome add_sprite(const BsSprite *sprite) {
    const BsPiece *piece = sprite->picture->pieces;
    unsigned flags = flags_of(sprite);
    Outcome outcome = FITS;
    for (int left = sprite->picture->count; left > 0 && outcome == FITS; left--)
        outcome = add_piece(sprite, piece++, flags);
    return outcome;
}

BS_FAST static void clear(void) {
    for (int n = 0; pinned_count && n < ENTRIES; n++)
        pinned[n] = false;
    loose_count = pinned_count = matrix_count = 0;
}

BS_FAST static bool lay_out(int count) {
    clear();
    for (int n = count - 1; n >= 0; n--)
        if (!bs_scene->sorted[n]->dropped && add_sprite(bs_scene->sorted[n]) != FITS)
            return false;
    return loose_count + pinned_count <= ENTRIES;
}

/* Drop a sprite unless all of it fits. False if it lacked tiles. */
BS_FAST static bool admit(BsSprite *sprite) {
    int had_loose = loose_count, had_pinned = pinned_count, had_matrices = matrix_count;
    Outcome outcome = add_sprite(sprite);
    sprite->dropped = outcome != FITS || loose_count + pinned_count > ENTRIES;
    if (sprite->dropped) {
        if (pinned_count != had_pinned)
            pinned[sprite->actor->oam] = false;
        loose_count = had_loose, pinned_count = had_pinned, matrix_count = had_matrices;
    }
    return outcome != NO_TILES;
}

/* Overlays are as old as the first actor, and props as the first spawned one. Those of one age
 * are served from the back. False if tiles ran out. */
BS_FAST static bool admit_oldest_first(int count) {
    const unsigned ages[] = {0, (unsigned)bs_scene->actor_count, ~0u};
    bool tiles_fit = true;
    clear();
    for (int age = bs_scene->actor_count ? 0 : 1; age < 2; age++) {
        for (int n = 0; n < count; n++)
            if (bs_scene->sorted[n]->serial == ages[age])
                tiles_fit &= admit(bs_scene->sorted[n]);
        for (BsSprite *it = bs_scene->sprites; it < bs_scene->sprites + count; it++)
            if (it->serial > ages[age] && it->serial < ages[age + 1])
                tiles_fit &= admit(it);
    }
    return tiles_fit;
}

BS_FAST static void fill_shadow(void) {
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

void bs_prepare_sprites(int count) {
    if (!lay_out(count)) {
        if (!admit_oldest_first(count)) {
            bs_evict_tiles();
            admit_oldest_first(count);
        }
        lay_out(count);
    }
    fill_shadow();
}

void bs_commit_sprites(void) {
    bs_load(BS_OAM, shadow, sizeof shadow);
}
