/* Beamstep's player: it plays a scene on a GBA as Beamstep does.
 *
 * A frame is bs_input, then the game's own logic, bs_update, bs_wait_vblank and bs_commit.
 * It needs no library and no BIOS call. It uses DMA 3 to copy, and the others for bs_lines.
 * Anywhere but on the console, four arrays stand in for the hardware. */
#ifndef BEAMSTEP_H
#define BEAMSTEP_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "beamstep_number.h"

/* Export chooses these for the scene: the longest schema, and how many variables there are. */
#define BS_PHASES 8
#define BS_VARIABLES 1

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef signed short s16;

#if defined(__arm__) && !defined(__linux__) && !defined(BS_HOST)
#define BS_CONSOLE
#define BS_EWRAM __attribute__((section(".sbss")))
/* For hot functions: ARM code in fast memory. */
#define BS_FAST __attribute__((section(".iwram"), target("arm"), noinline))
#else
#define BS_EWRAM
#define BS_FAST
extern u16 bs_io[0x200], bs_palette[0x200], bs_vram[0xC000], bs_oam[0x200];
#endif

/* Times are in ticks. A frame and a microsecond are both whole ticks, so nothing drifts. */
typedef long long BsTime;
#define BS_FRAMES(count) ((count) * 4389000000LL)
#define BS_MICROSECONDS(count) ((count) * 262144LL)

enum { BS_WIDTH = 240, BS_HEIGHT = 160 };
enum { BS_FLIP_X = 1, BS_FLIP_Y = 2 };
enum { BS_LOOP, BS_HOLD, BS_REMOVE, BS_CHAIN };
enum { BS_TOP_LEFT, BS_CENTER, BS_FEET };
enum { BS_RECTANGLE, BS_ELLIPSE, BS_ACTOR_SHAPE };
enum {
    BS_GAIT_IDLE, BS_GAIT_LEFT, BS_GAIT_RIGHT, BS_GAIT_UP, BS_GAIT_DOWN, BS_GAIT_JUMP, BS_GAIT_FALL,
    BS_GAIT_IDLE_LEFT, BS_GAIT_JUMP_LEFT, BS_GAIT_FALL_LEFT, BS_GAITS
};
enum {
    BS_A = 1, BS_B = 2, BS_SELECT = 4, BS_START = 8, BS_RIGHT = 16,
    BS_LEFT = 32, BS_UP = 64, BS_DOWN = 128, BS_R = 256, BS_L = 512
};

typedef struct { int x, y; } BsPoint;
typedef struct { int left, top, width, height; } BsBox;
typedef struct { s16 pa, pb, pc, pd; } BsMatrix;
/* An actor's name or type, as scene.h numbers them. 0 is none. */
typedef u16 BsTag;

/* Art */

typedef struct {
    u8 count;
    u16 picture[BS_PHASES];
    s8 dx[BS_PHASES];
    s8 dy[BS_PHASES];
} Schema;

typedef struct BsAnimation {
    const Schema *schema;
    const BsTime *times;            /* of each phase */
    const struct BsAnimation *next; /* if it ends in BS_CHAIN */
    u8 end, priority, flip;
} BsAnimation;

/* One hardware sprite's part of a picture. */
typedef struct {
    const unsigned *tiles;
    unsigned number;  /* its place in the scene's `resident` */
    u8 columns, rows; /* of tile numbers in VRAM; 1D mapping has one long row */
    u8 width, height;
    u16 attr0, attr1, attr2;
    s16 left, top; /* in the picture */
} BsPiece;

typedef struct {
    const BsPiece *pieces;
    u16 count, width, height;
} BsPicture;

/* An actor's own tiles, over which each new picture is copied. */
typedef struct {
    u16 tile;
    u8 columns[8]; /* in each row; an actor with none shares its pictures with others */
    bool pinned;
    const BsPiece *holds;
} BsAllocation;

/* How a sprite or a layer is turned and scaled. */
typedef struct {
    BsNumber angle; /* in degrees, clockwise */
    BsVector scale;

    /* Private to the player: what was last worked out, and from what */
    BsNumber known_angle;
    BsVector known_scale, direction;
    BsMatrix matrix;
} BsTransform;

/* Actors */

enum { BS_UNSET, BS_IS_NUMBER, BS_IS_BOOL, BS_IS_TEXT };
typedef struct {
    BsNumber number; /* of a text, 1 unless it is empty */
    const u16 *text; /* characters, as beamstep_text.h describes */
    u8 kind;
} BsValue;

typedef struct BsActor {
    BsVector at, velocity;     /* in the world; less bs_camera.scroll, on the screen */
    const BsPicture *pictures; /* by the numbers that schemas hold */
    u16 picture;
    BsTag name, type;
    bool hidden, removed;
    bool fixed; /* it stays on the screen when the camera moves */
    u8 anchor, flip;
    bool mortal; /* it is removed when `life` frames have passed */
    int life;
    const BsAnimation *const *gaits; /* BS_GAITS of them, which follow its movement */
    BsBox box;    /* what can be touched, from the picture's top left; all of it if 0 wide */
    BsBox within; /* where it must stay, unless 0 wide */
    BsValue vars[BS_VARIABLES];

    /* Movement: see beamstep_motion.h */
    BsNumber speed;
    BsNumber gravity, max_fall; /* if it is in a `side_view` */
    BsNumber chase_radius;      /* negative for any distance */
    BsTag chases;
    u16 route, waypoints_left;
    bool solid, side_view, patrol, faces_left, wanders;

    int order; /* lower is drawn first */
    u8 priority;
    bool mosaic;
    BsNumber opacity;
    BsTransform *transform; /* if it is ever turned or scaled */
    bool pins_oam;
    u8 oam;
    BsAllocation allocation;

    /* Private to the player */
    unsigned serial; /* counts up as actors are made */
    const BsAnimation *animation;
    u8 step, animation_flip;
    BsTime due; /* when the animation's next step begins */
    unsigned held_turn; /* when a held key last animated it */
    BsBox reach; /* these three are for finding what touches */
    unsigned reach_version;
    struct BsActor *next_target;
    BsVector moved;                    /* in `moved_turn` */
    unsigned moved_turn, blocked_turn; /* values of bs_turn */

    /* Free for the game to use */
    int state, direction;
    void *payload;
} BsActor;

/* A part of the map that can hide an actor, such as a tree. */
typedef struct {
    const BsPicture *picture;
    int left, top, right, bottom; /* in the world */
    int baseline;                 /* where it stands */
    bool translucent;
    u8 opacity;            /* of 16 */
    const unsigned *frame; /* if it is animated, how many pictures after `picture` shows */
} BsProp;

/* Scenery */

/* A map that the hardware cannot hold or repeat. The visible part is streamed as it scrolls. */
typedef struct {
    const u16 *entries; /* row by row */
    u16 columns, rows;
    bool repeats_x, repeats_y;
    u16 blank;   /* the entry for all that is outside it */
    u16 *shadow; /* the hardware's map, as the next V-blank is to leave it */
} BsLargeMap;

typedef struct {
    u8 bg;
    u16 control; /* its BGxCNT */
    bool hidden, mosaic;
    BsVector scroll, speed;
    BsVector parallax; /* its share of the camera's movement */
    BsNumber opacity;
    const BsLargeMap *large;
    bool affine; /* only an affine or a bitmap layer has the next three */
    BsTransform transform;
    BsNumber spin;
    BsVector pivot;

    /* Private to the player */
    BsPoint origin; /* for its scroll or reference point registers */
    bool written, changed;
    bool no_room;   /* it should show, but has no BG or VRAM */
    u16 first_tile; /* added to its large map's entries */
    int first_column, first_row;
} BsLayer;

typedef struct {
    u8 shape;
    bool hidden;
    BsVector at, size; /* `at` is its middle, or an offset from the actor that it follows */
    BsTag follow;
    u8 inside, outside; /* the layers that show, as WININ has them */
    u8 channel;         /* of bs_lines, for an ellipse */
} BsWindow;

typedef struct {
    BsNumber fade; /* from 0 to 1 */
    bool fade_to_white;
    BsNumber mosaic;     /* the side of a block */
    const u16 *backdrop; /* one colour, or 161 as for bs_lines */
    bool gradient;
} BsScreen;

typedef struct {
    BsPoint scroll; /* how far it has moved since the scene began */
    BsTag follow;
    BsPoint offset;      /* the screen is at offset + scroll in the map's picture */
    BsPoint least, most; /* the limits of `scroll` while it follows */
} BsCamera;

typedef struct {
    u16 dispcnt;      /* less the layers' and windows' bits */
    u16 demo_buttons; /* they are let go when a demonstration ends */
    BsActor *actors;  /* the declared ones, and then room for `spawn_count` more */
    int actor_count, spawn_count;
    BsActor *overlays; /* the inventory and the texts, which are over the actors */
    int overlay_count;
    const BsProp *props; /* from back to front */
    int prop_count, props_in_view;
    bool by_depth; /* on a map, what stands lower on the screen is in front */
    bool overhead; /* the map has a plane in front of all but fixed actors and overlays */
    BsLayer *layers;
    int layer_count;
    struct BsSwap *swap; /* null if all the layers fit at once */
    BsWindow *windows;
    int window_count;

    /* The scene's own steps of a frame. Any may be null. */
    void (*events)(void);          /* after the actors have moved */
    void (*prepare_overlays)(void); /* before the sprites are laid out */
    void (*prepare_map)(void);     /* once the camera is placed; it must leave VRAM alone */
    unsigned (*commit_map)(void);  /* in V-blank; gives the map's bits of DISPCNT */

    /* The player's work arrays */
    BsActor **live;            /* actor_count + spawn_count */
    struct BsSprite *sprites;  /* as many, and one for each overlay and each prop in view */
    struct BsSprite **sorted;  /* twice as many */
    BsTransform *transforms;   /* for spawned actors, if any turns */
    struct BsTween *tweens;
    int tween_count;
    s16 *resident; /* a tile number for each piece */
    int piece_count;
} BsScene;

typedef struct {
    unsigned held, pressed, released;
    bool played; /* a real button has been pressed, which ends a demonstration */
} BsKeys;

extern unsigned bs_frame; /* the one being made, from 0 */
extern BsKeys bs_keys;
extern BsCamera bs_camera;
extern BsScreen bs_screen;

/* Start an animation, or continue it. False if one of higher priority is running. */
bool bs_play(BsActor *actor, const BsAnimation *animation);
/* The same for a held key, but false if an earlier one has animated it in this frame. */
bool bs_play_held(BsActor *actor, const BsAnimation *animation);
/* Stop the animation on the picture that shows. */
void bs_stop(BsActor *actor);
/* Stop the animation, and show a picture. */
void bs_pose(BsActor *actor, unsigned picture);
/* Go by whole pixels, or by any amount, as far as walls and `within` allow. */
void bs_move(BsActor *actor, int dx, int dy);
void bs_move_by(BsActor *actor, BsNumber dx, BsNumber dy);
/* A new actor like `model`. It replaces any that has its `name`. Null if there is no room. */
BsActor *bs_spawn(const BsActor *model, BsTag name);
void bs_remove(BsActor *actor);

/* Where its picture is in the world; what of it can be touched; and the middle of either. */
BsBox bs_rectangle(const BsActor *actor);
BsBox bs_hitbox(const BsActor *actor);
BsVector bs_middle(BsBox box);
/* Whether the two overlap, or did anywhere along their last moves. */
bool bs_touches(const BsActor *actor, const BsActor *other);
/* Whether a wall or the edge of `within` stopped it in the last frame. */
bool bs_blocked(const BsActor *actor);

/* Runs a statement for each actor of a name or type, oldest first, but for any spawned by it. */
#define BS_EACH(actor, tag) \
    for (BsActor **bs_at = bs_live, **bs_end = bs_live + bs_live_count, *actor; \
         (actor = bs_next(&bs_at, bs_end, tag)) != 0;)
extern BsActor **bs_live;
extern int bs_live_count;
BsActor *bs_next(BsActor ***at, BsActor **end, BsTag tag);
/* The oldest actor of a name or type, or null. */
BsActor *bs_first(BsTag tag);

/* Give a number a value: evenly over some frames, or at once for 0. Any earlier change ends. */
void bs_change(BsNumber *number, BsNumber value, int frames);
void bs_change_vector(BsVector *vector, BsNumber x, BsNumber y, int frames);
/* Take the screen's top left to a point of the map's picture. This ends following. */
void bs_pan(BsNumber x, BsNumber y, int frames);

/* Begin a frame with these buttons down. bs_press and bs_release then act as a player would. */
void bs_input(unsigned buttons);
void bs_press(unsigned buttons);
void bs_release(unsigned buttons);
/* Whether this frame is `first`, or a multiple of `repeat` after it. */
bool bs_every(unsigned first, unsigned repeat);

/* Blank the screen, to set a scene up. bs_begin ends the setting up. */
void bs_reset(void);
void bs_begin(const BsScene *scene);
/* Move and animate everything, and prepare the picture. It can run while the beam draws. */
void bs_update(void);
/* If the game has no interrupts on, this takes V-blank's, for bs_restart_lines. */
void bs_wait_vblank(void);
/* Send the frame to the hardware. Call it in V-blank. */
void bs_commit(void);

unsigned bs_buttons(void);
void bs_write(unsigned address, unsigned value);
/* Copy whole, aligned words into video memory. */
void bs_load(unsigned address, const void *data, unsigned bytes);
/* Give a register of 1 or 2 `halfwords` 161 values: one a line, and one after. `channel` is 0 or 1
 * (DMA 1 and 2), or 2 (DMA 0, which cannot read the cartridge). Null values stop it. */
void bs_lines(unsigned channel, unsigned address, const u16 *values, unsigned halfwords);
/* A game with its own V-blank interrupt calls this there, so that a late frame shows no stripes. */
void bs_restart_lines(void);

#ifdef __cplusplus
}
#endif
#endif
