/* Beamstep's player: it animates actors and layers on a GBA as Beamstep does.
 *
 * A frame is bs_input, then the game's own logic, bs_update, bs_wait_vblank and bs_commit.
 * It needs no library and no BIOS call. It uses DMA 3 to copy, and DMA 1 and 2 for bs_lines.
 * Anywhere but on the console, four arrays stand in for the hardware. */
#ifndef BEAMSTEP_H
#define BEAMSTEP_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Export chooses these two for the scene: the longest schema, and double if it has fractions. */
#define BS_PHASES 8
typedef int BsNumber;

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef signed short s16;

#if defined(__arm__) && !defined(__linux__) && !defined(BS_HOST)
#define BS_CONSOLE
#define BS_EWRAM __attribute__((section(".sbss")))
#else
#define BS_EWRAM
extern u16 bs_io[0x200], bs_palette[0x200], bs_vram[0xC000], bs_oam[0x200];
#endif

/* Times are in ticks. A frame and a microsecond are both whole ticks, so nothing drifts. */
typedef long long BsTime;
#define BS_FRAMES(count) ((count) * 4389000000LL)
#define BS_MICROSECONDS(count) ((count) * 262144LL)

enum { BS_FLIP_X = 1, BS_FLIP_Y = 2, BS_FLIPS = 4 };
enum { BS_LOOP, BS_HOLD, BS_REMOVE, BS_CHAIN };
enum { BS_TOP_LEFT, BS_CENTER, BS_FEET };
enum { BS_GAIT_IDLE, BS_GAIT_LEFT, BS_GAIT_RIGHT, BS_GAIT_UP, BS_GAIT_DOWN, BS_GAITS };
enum {
    BS_A = 1, BS_B = 2, BS_SELECT = 4, BS_START = 8, BS_RIGHT = 16,
    BS_LEFT = 32, BS_UP = 64, BS_DOWN = 128, BS_R = 256, BS_L = 512
};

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

typedef struct { s16 pa, pb, pc, pd; } BsMatrix;
typedef struct { s16 x, y; } BsPoint;

/* One hardware sprite's part of a picture. */
typedef struct {
    const unsigned *tiles;
    unsigned number;  /* its place in the scene's `resident` */
    u8 columns, rows; /* of tile numbers in VRAM; 1D mapping has one long row */
    u8 width, height;
    u16 attr0, attr1, attr2;
    BsPoint at[BS_FLIPS]; /* from the picture's top left, for each flip */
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

typedef struct {
    BsNumber x, y, velocity_x, velocity_y;
    const BsPicture *pictures; /* by the numbers that schemas hold */
    u16 picture;
    bool hidden, removed;
    u8 anchor, flip;
    bool mortal; /* it is removed when `life` frames have passed */
    int life;
    const BsAnimation *const *gaits; /* BS_GAITS of them, which follow its movement */

    int order;     /* lower is drawn first */
    bool by_depth; /* within an order, the higher on the screen is drawn first */
    s16 depth;     /* how far below its picture it stands */
    u8 priority;
    u16 effects;              /* bits of attribute 0 */
    const BsMatrix *matrices; /* for each flip, if it is turned or scaled */
    bool pins_oam;
    u8 oam;
    BsAllocation allocation;

    /* Private to the player */
    const BsAnimation *animation;
    u8 step, animation_flip;
    BsTime wait;
    BsNumber moved_x, moved_y;

    /* Free for the game to use */
    int state, direction;
    void *payload;
} BsActor;

/* A map that the hardware cannot hold or repeat. The visible part is streamed as it scrolls. */
typedef struct {
    const u16 *entries; /* row by row */
    u16 columns, rows;
    bool repeats_x, repeats_y;
    u16 blank;   /* the entry for all that is outside it */
    u16 control; /* its BGxCNT */
} BsLargeMap;

typedef struct {
    u8 bg;
    bool hidden;
    BsNumber x, y, speed_x, speed_y;
    const BsLargeMap *large;
    const BsMatrix *turn; /* of an affine or bitmap layer: a matrix for each frame, in a loop */
    unsigned turn_frames;
    BsNumber pivot_x, pivot_y;

    /* Private to the player */
    bool written;
    int first_column, first_row;
} BsLayer;

typedef struct {
    u16 dispcnt;      /* less the layers' bits */
    u16 demo_buttons; /* they are let go when a demonstration ends */
    BsActor *actors;
    int actor_count;
    BsLayer *layers;
    int layer_count;
    /* The player's work arrays: a pointer for each actor, and a tile number for each piece */
    BsActor **sorted;
    s16 *resident;
    int piece_count;
} BsScene;

typedef struct {
    unsigned held, pressed, released;
    bool played; /* a real button has been pressed, which ends a demonstration */
} BsKeys;

extern unsigned bs_frame; /* the one being made, from 0 */
extern BsKeys bs_keys;

/* Start an animation, or continue it. False if one of higher priority is running. */
bool bs_play(BsActor *actor, const BsAnimation *animation);
/* Stop the animation on the picture that shows. */
void bs_stop(BsActor *actor);
/* Stop the animation, and show a picture. */
void bs_pose(BsActor *actor, unsigned picture);
void bs_move(BsActor *actor, BsNumber dx, BsNumber dy);
void bs_remove(BsActor *actor);

/* Begin a frame with these buttons down. bs_press and bs_release then act as a player would. */
void bs_input(unsigned buttons);
void bs_press(unsigned buttons);
void bs_release(unsigned buttons);
/* Whether this frame is `first`, or a multiple of `repeat` after it. */
bool bs_every(unsigned first, unsigned repeat);

/* Blank the screen, to set a scene up. bs_begin ends the setting up. */
void bs_reset(void);
void bs_begin(const BsScene *scene);
/* Move and animate everything, and prepare its sprites. It can run while the beam draws. */
void bs_update(void);
void bs_wait_vblank(void);
/* Send the frame to the hardware. Call it in V-blank. */
void bs_commit(void);

unsigned bs_buttons(void);
void bs_write(unsigned address, unsigned value);
/* Copy whole, aligned words into video memory. */
void bs_load(unsigned address, const void *data, unsigned bytes);
/* On `channel` 0 or 1, give a register of 1 or 2 `halfwords` 161 values: one a line, one after. */
void bs_lines(unsigned channel, unsigned address, const u16 *values, unsigned halfwords);

/* Internal to the player */
void bs_begin_sprites(const BsScene *scene);
void bs_prepare_sprites(void);
void bs_commit_sprites(void);
unsigned bs_place_layers(const BsScene *scene); /* gives their bits of DISPCNT */
void bs_commit_layers(const BsScene *scene);

static inline int bs_floor(BsNumber value) {
    int whole = (int)value;
    return whole - (whole > value);
}

#ifdef __cplusplus
}
#endif
#endif
