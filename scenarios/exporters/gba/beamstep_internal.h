/* What the player's files share. A game needs none of it. */
#ifndef BEAMSTEP_INTERNAL_H
#define BEAMSTEP_INTERNAL_H

#include "beamstep.h"

enum { BS_IO = 0x04000000, BS_PALETTE = 0x05000000, BS_VRAM = 0x06000000, BS_OAM = 0x07000000 };
enum { BS_OPAQUE = 16, BS_NOWHERE = -1, BS_BG_MOSAIC = 0x40, BS_MAPPING_1D = 0x40 };
enum { BS_LINE_CHANNELS = 3 };

/* An actor, a prop or an overlay, as this frame shows it. */
typedef struct BsSprite {
    const BsPicture *picture;
    BsActor *actor; /* null for a prop */
    int left, top;  /* on the screen */
    int order, baseline;
    unsigned serial;
    u8 opacity; /* of BS_OPAQUE */
    bool translucent, dropped;
} BsSprite;

/* A number on its way. The part of a step that is too small to hold adds up in `error`. */
typedef struct BsTween {
    BsNumber *number;
    BsNumber value, step;
    unsigned first_frame;
    int frames, done, remainder, error;
} BsTween;

typedef struct { unsigned address, halfwords; const u16 *values; } BsLines;

extern const BsScene *bs_scene;
extern BsTime bs_now; /* when this frame begins */
extern BsLines bs_line_channels[BS_LINE_CHANNELS];
/* Goes up once a frame's moves are done, so a move that an event makes counts in the next. */
extern unsigned bs_turn;
/* Whether everything is pixelated, which it is if no layer or sprite asks to be. */
extern bool bs_all_mosaic;

BS_INLINE bool bs_has_tag(const BsActor *actor, BsTag tag) {
    return actor->name == tag || actor->type == tag;
}

BS_INLINE BsBox bs_picture_box(const BsActor *actor) {
    const BsPicture *picture = &actor->pictures[actor->picture];
    int width = picture->width, height = picture->height, anchor = actor->anchor;
    BsBox box = {bs_floor(actor->at.x) - (anchor == BS_TOP_LEFT ? 0 : width >> 1),
                 bs_floor(actor->at.y) - (height * anchor >> 1), width, height};
    return box;
}

BS_INLINE bool bs_layer_shows(const BsLayer *layer) {
    return !layer->hidden && layer->opacity > 0 && !layer->no_room;
}

/* How far it went in the last frame. Being put somewhere does not count. */
BS_INLINE BsVector bs_moved(const BsActor *actor) {
    BsVector still = {0, 0};
    return actor->moved_turn + 1 >= bs_turn ? actor->moved : still;
}

/* A share from 0 to 1, in the hardware's sixteenths. */
BS_INLINE int bs_sixteenths(BsNumber share) {
    return bs_clamp(bs_round(share * BS_OPAQUE), 0, BS_OPAQUE);
}

/* beamstep_actors.c */
void bs_begin_actors(void);
void bs_advance_actors(void);
void bs_forget_removed(void);

/* beamstep_animation.c */
void bs_choose_gait(BsActor *actor);
void bs_animate_actors(void);

/* beamstep_motion.c */
void bs_travel(BsActor *actor); /* makes a frame's own moves */

/* beamstep_events.c */
void bs_begin_events(void); /* of a frame */

/* beamstep_tweens.c */
void bs_begin_tweens(void);
void bs_advance_tweens(void);
void bs_end_tweens_in(const void *start, unsigned bytes);

/* beamstep_camera.c */
extern BsVector bs_pan_point; /* what bs_pan changes */
void bs_take_pan(void);       /* puts the camera there */
void bs_follow(void);

/* beamstep_number.c: brings `matrix` and `direction` up to date; false if it is as drawn */
bool bs_transform(BsTransform *transform);

/* beamstep_stacking.c: fills the scene's `sprites`, and `sorted` from the back */
int bs_stack_sprites(void);

/* beamstep_tiles.c */
void bs_begin_tiles(void);
void bs_evict_tiles(void);
int bs_tile_of(const BsPiece *piece, BsAllocation *own); /* BS_NOWHERE if VRAM is full */
void bs_unload(const BsPiece *piece);
void bs_commit_tiles(void);

/* beamstep_sprites.c */
void bs_prepare_sprites(int count);
void bs_commit_sprites(void);

/* beamstep_layers.c */
void bs_drift_layers(void);
void bs_prepare_layers(void);
unsigned bs_commit_layers(void); /* gives their bits of DISPCNT */

/* beamstep_effects.c */
void bs_begin_effects(void);
void bs_prepare_effects(int sprite_count);
unsigned bs_commit_effects(void); /* gives the windows' bits of DISPCNT */

/* beamstep_windows.c */
extern bool bs_has_masks; /* whether any actor shapes a window */
bool bs_shapes_window(const BsActor *actor);
void bs_prepare_windows(void);
unsigned bs_commit_windows(void);

#endif
