/* The map as actors meet it, and the ways in which they move over it. */
#ifndef BEAMSTEP_MOTION_H
#define BEAMSTEP_MOTION_H

#include "beamstep.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BS_ORTHOGONAL, BS_ISOMETRIC, BS_STAGGERED_X, BS_STAGGERED_Y };
/* A cell is the number of its profile, with this bit if it cannot be walked onto from above. */
enum { BS_BLOCKED = 0x8000, BS_PROFILE = 0x7FFF };

typedef struct {
    u8 orientation;
    bool stagger_even;
    int cell_width, cell_height;
    BsBox bounds;     /* in cells */
    BsPoint offset;   /* from the world to the grid's pixels */
    const u16 *cells; /* row by row */
    /* For a side view, three numbers for each column of pixels of each profile: the top and the
     * bottom of what is solid, and the top of a one-way platform. -1 is none. Profile 0 is open. */
    const u16 *profiles;
    int flat_profiles; /* those below this number have all their columns alike */
} BsGrid;

/* Cells next to each other in a row. */
typedef struct { int y, first, last; } BsCellRun;

/* A cell in a search. */
typedef struct {
    unsigned total, left; /* the cost of the best way through it, and the estimated part of that */
    u16 heap_index;
    u8 came_by;
} BsPathNode;

typedef struct { s16 x, y; } BsWaypoint;

/* What walking needs. Its tables cover `area`, column by column, in the grid's axes. */
typedef struct {
    BsBox area;
    const u8 *steps; /* for each cell, a bit for each of the eight steps that can be taken */
    BsPathNode *nodes;
    u16 *heap;
    unsigned *seen;        /* a bit for each cell */
    BsActor **walkers;     /* the last user of each route */
    BsWaypoint *waypoints; /* `route_length` for each route */
    int route_count, route_length;
} BsPaths;

enum { BS_RANDOM_WORDS = 624 };

/* The scene sets these up, if it has a map, if anything walks, and if anything wanders. */
extern const BsGrid *bs_grid;
void bs_begin_paths(const BsPaths *paths);
void bs_seed(const unsigned *state, int index);

/* The middle of the bottom edge of its picture, and the cell that it stands on. */
BsVector bs_feet(const BsActor *actor);
BsPoint bs_cell(const BsActor *actor);
bool bs_on_cells(const BsActor *actor, const BsCellRun *runs, int count);
/* The same, but in a side view any part of its box counts. The runs are in order of y. */
bool bs_over_cells(const BsActor *actor, const BsCellRun *runs, int count);
/* Whether it is off the map. In a side view, the sky above does not count. */
bool bs_outside(const BsActor *actor);
/* Put its feet on a point of the world, or on a cell. A walk or a fall ends. */
void bs_place(BsActor *actor, int x, int y);
void bs_place_on_cell(BsActor *actor, int x, int y);

bool bs_on_ground(const BsActor *actor);
/* Leave the ground at this many pixels a frame. False if it is not on the ground. */
bool bs_jump(BsActor *actor, BsNumber speed);
/* Rise no faster than this. */
void bs_cut_jump(BsActor *actor, BsNumber speed);

/* Walk round obstacles to a cell, or as near as can be. `shortest` may be null. It is like the
 * `steps` of BsPaths, with only those on a shortest way to this cell, so the search is short. */
void bs_walk(BsActor *actor, int x, int y, const u8 *shortest);
/* The actor of a name or type that is nearest, but for `excluded`; or null. */
BsActor *bs_nearest(const BsActor *actor, BsTag tag, const BsActor *excluded);
/* Set its velocity so that it flies at where the target, if there is one, is now. */
void bs_aim(BsActor *actor, const BsActor *target);

/* The rest is what the player's own files share. */

/* beamstep_cells.c */
int bs_floor_divide(int dividend, int divisor);
BsPoint bs_to_axes(BsPoint cell);
BsPoint bs_from_axes(BsPoint axes);
BsPoint bs_cell_at(BsVector point);
BsVector bs_cell_middle(BsPoint cell);
bool bs_clear(BsVector start, BsVector move);
BsVector bs_slide(BsVector start, BsVector move);

/* beamstep_side.c */
BsVector bs_collide(BsActor *actor, BsVector move, bool *wall, bool *stopped);
void bs_fall(BsActor *actor);
void bs_choose_side_gait(BsActor *actor, bool running);

/* beamstep_paths.c */
void bs_follow_route(BsActor *actor);

/* beamstep_chase.c */
void bs_pursue(BsActor *actor);

#ifdef __cplusplus
}
#endif
#endif
