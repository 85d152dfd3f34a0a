/* Side views: gravity, and a box that moves through the map in whole pixels. */
#include "beamstep_internal.h"
#include "beamstep_motion.h"

enum {
    MAX_STEP = 2,  /* pixels up or down for each pixel across */
    MAX_PUSH = 16, /* how far a box that is inside a wall is pushed to get it out */
    MAX_RUN = 4096, /* pixels across in one move */
    SPEED_STEP = 0x10000, /* falling speeds are multiples of this */
    NOTHING = 0x7FFFFFFF
};
enum { TOP, BOTTOM, PLATFORM, COLUMN_SIZE };
typedef enum { OVERLAP, FLOOR, CEILING } Question;

/* The cell that holds a pixel, without dividing for the usual sizes. */
BS_INLINE int cell_of(int pixel, int size) {
    return size == 16 ? pixel >> 4 : size == 8 ? pixel >> 3 : bs_floor_divide(pixel, size);
}

/* `top` and `bottom` are from the cell's top, `y`. A ceiling is negated, so that least is best. */
BS_INLINE int ask_column(Question question, const s16 *column, int y, int top, int bottom) {
    int found = NOTHING;
    bool solid = column[TOP] >= 0;
    if (question == OVERLAP)
        return solid && column[TOP] < bottom && column[BOTTOM] > top ? 0 : NOTHING;
    if (question == CEILING) {
        bool within = solid && top < column[BOTTOM] && column[BOTTOM] <= bottom;
        return within ? -(y + column[BOTTOM]) : NOTHING;
    }
    if (solid && top <= column[TOP] && column[TOP] < bottom)
        found = y + column[TOP];
    int platform = column[PLATFORM];
    if (platform >= 0 && top <= platform && platform < bottom && y + platform < found)
        found = y + platform;
    return found;
}

/* The least answer of the columns in a box of the grid's pixels. */
BS_FAST static int ask(Question question, BsBox box) {
    const BsGrid *grid = bs_grid;
    int width = grid->cell_width, height = grid->cell_height, best = NOTHING;
    int right = box.left + box.width, bottom = box.top + box.height;
    BsBox bounds = grid->bounds;
    int end_x = bounds.left + bounds.width, end_y = bounds.top + bounds.height;
    int first_x = bs_clamp(cell_of(box.left, width), bounds.left, end_x);
    int first_y = bs_clamp(cell_of(box.top, height), bounds.top, end_y);
    for (int y = first_y; y < end_y && y * height < bottom; y++) {
        const u16 *row = grid->cells + (y - bounds.top) * bounds.width;
        for (int x = first_x; x < end_x && x * width < right; x++) {
            int profile = row[x - bounds.left] & BS_PROFILE, top = y * height;
            if (!profile)
                continue;
            int first = bs_clamp(box.left - x * width, 0, width);
            int end = bs_clamp(right - x * width, 0, width);
            if (profile < grid->flat_profiles)
                end = first + 1;
            const s16 *column = (const s16 *)grid->profiles;
            column += (profile * width + first) * COLUMN_SIZE;
            for (; first < end; first++, column += COLUMN_SIZE) {
                int found = ask_column(question, column, top, box.top - top, bottom - top);
                if (found < best)
                    best = found;
            }
        }
    }
    return best;
}

static bool fits(BsBox body, int dx, int dy) {
    body.left += dx;
    body.top += dy;
    return ask(OVERLAP, body) == NOTHING;
}

/* How far down the highest floor is, among those this near to the body's bottom; or NOTHING. */
static int floor_near(BsBox body, int above, int below) {
    int bottom = body.top + body.height;
    int row = ask(FLOOR, (BsBox){body.left, bottom - above, body.width, above + below + 1});
    return row == NOTHING ? NOTHING : row - bottom;
}

static bool has_body(const BsActor *actor) {
    return actor->solid && bs_grid;
}

static BsBox body_of(const BsActor *actor) {
    BsBox box = bs_hitbox(actor);
    return (BsBox){box.left + bs_grid->offset.x, box.top + bs_grid->offset.y,
                   box.width ? box.width : 1, box.height ? box.height : 1};
}

bool bs_on_ground(const BsActor *actor) {
    if (!actor->side_view || actor->velocity.y < 0)
        return false;
    if (actor->within.width) {
        BsBox box = bs_hitbox(actor);
        if (box.top + box.height >= actor->within.top + actor->within.height)
            return true;
    }
    return has_body(actor) && floor_near(body_of(actor), 0, 0) != NOTHING;
}

bool bs_jump(BsActor *actor, BsNumber speed) {
    bool grounded = bs_on_ground(actor);
    if (grounded)
        actor->velocity.y = -speed;
    return grounded;
}

void bs_cut_jump(BsActor *actor, BsNumber speed) {
    if (actor->velocity.y < -speed)
        actor->velocity.y = -speed;
}

/* How far down one pixel across takes the body; NOTHING at a wall. The map's sides are walls. */
static int next_step(BsBox body, int way, bool walking) {
    int west = bs_grid->bounds.left * bs_grid->cell_width;
    int east = west + bs_grid->bounds.width * bs_grid->cell_width;
    body.left += way;
    if (way > 0 ? body.left + body.width > east : body.left < west)
        return NOTHING;
    bool level = fits(body, 0, 0);
    if (walking || !level) {
        int drop = floor_near(body, MAX_STEP, walking ? MAX_STEP : 0);
        if (drop && drop != NOTHING && fits(body, 0, drop))
            return drop;
    }
    return level ? 0 : NOTHING;
}

/* Go across, keeping to slopes. With `overhang`, test the next pixel too. False at a wall. */
static bool run(BsBox *body, int pixels, bool walking, bool overhang) {
    int way = pixels > 0 ? 1 : -1;
    for (int done = 0; done < pixels * way; done++) {
        int drop = done < MAX_RUN ? next_step(*body, way, walking) : NOTHING;
        if (drop == NOTHING)
            return false;
        body->left += way;
        body->top += drop;
    }
    return !overhang || next_step(*body, 1, walking) != NOTHING;
}

/* Go down. False if it lands. */
static bool descend(BsBox *body, int pixels) {
    int drop = floor_near(*body, 0, pixels);
    body->top += drop == NOTHING ? pixels : drop;
    return drop == NOTHING;
}

/* Go up. False if a ceiling stopped it. */
static bool rise(BsBox *body, int pixels) {
    int row = ask(CEILING, (BsBox){body->left, body->top - pixels, body->width, pixels});
    body->top = row == NOTHING ? body->top - pixels : -row;
    return row == NOTHING;
}

/* What is left of a move: first across, and then up or down. */
BsVector bs_collide(BsActor *actor, BsVector move, bool *wall, bool *stopped) {
    if (!has_body(actor) || !(move.x || move.y))
        return move;
    BsBox body = body_of(actor), start = body;
    BsVector at = actor->at, end = {bs_settled(at.x + move.x), bs_settled(at.y + move.y)};
    int across = bs_floor(end.x) - bs_floor(at.x), down = bs_floor(end.y) - bs_floor(at.y);
    bool overhang = move.x > 0 && (unsigned)end.x;
    if (move.x && !run(&body, across, move.y >= 0 && bs_on_ground(actor), overhang)) {
        *wall = true;
        move.x = BS_INT(body.left - start.left) - (unsigned)at.x;
    }
    int climb = body.top - start.top;
    if (move.y && !(move.y > 0 ? descend(&body, down) : rise(&body, -down))) {
        *stopped = true;
        move.y = BS_INT(body.top - start.top) - (unsigned)at.y;
    } else {
        move.y += BS_INT(climb);
    }
    return move;
}

static void push_out_of_walls(BsActor *actor) {
    static const BsPoint ways[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    BsBox body = body_of(actor);
    if (fits(body, 0, 0))
        return;
    for (int far = 1; far <= MAX_PUSH; far++)
        for (const BsPoint *way = ways; way < ways + 4; way++)
            if (fits(body, way->x * far, way->y * far)) {
                actor->at.x += BS_INT(way->x * far);
                actor->at.y += BS_INT(way->y * far);
                return;
            }
}

/* Whether there is no floor under the column ahead, even down a slope. */
static bool at_ledge(BsBox body, bool rightwards) {
    BsBox column = {body.left + (rightwards ? body.width : -1), body.top, 1, body.height};
    return floor_near(column, MAX_STEP, MAX_STEP * (body.width + 1)) == NOTHING;
}

/* One frame in a side view. */
void bs_fall(BsActor *actor) {
    if (has_body(actor))
        push_out_of_walls(actor);
    BsNumber across = actor->velocity.x, down = actor->velocity.y;
    if (bs_on_ground(actor)) {
        down = 0;
        if (actor->patrol && across && has_body(actor) && at_ledge(body_of(actor), across > 0))
            across = -across;
    } else if (actor->gravity) {
        down += actor->gravity;
        down = ((down < actor->max_fall ? down : actor->max_fall) + SPEED_STEP / 2) & -SPEED_STEP;
    }
    actor->velocity = (BsVector){across, down};
    bs_move_by(actor, across, down);
    if (actor->patrol && actor->blocked_turn == bs_turn)
        actor->velocity.x = -across;
}

/* Play the gait for the way that it faces, or else the opposite one, mirrored. False if neither. */
static bool play_facing(BsActor *actor, int right, int left) {
    const BsAnimation *own = actor->gaits[actor->faces_left ? left : right];
    const BsAnimation *opposite = actor->gaits[actor->faces_left ? right : left];
    if (!own && !opposite)
        return false;
    actor->flip = (actor->flip & BS_FLIP_Y) | (own ? 0 : BS_FLIP_X);
    bs_play(actor, own ? own : opposite);
    return true;
}

void bs_choose_side_gait(BsActor *actor, bool running) {
    if (actor->gravity && !bs_on_ground(actor)) {
        if (actor->velocity.y < 0 && play_facing(actor, BS_GAIT_JUMP, BS_GAIT_JUMP_LEFT))
            return;
        if (play_facing(actor, BS_GAIT_FALL, BS_GAIT_FALL_LEFT) ||
            play_facing(actor, BS_GAIT_JUMP, BS_GAIT_JUMP_LEFT))
            return;
    }
    if (running && play_facing(actor, BS_GAIT_RIGHT, BS_GAIT_LEFT))
        return;
    if (!play_facing(actor, BS_GAIT_IDLE, BS_GAIT_IDLE_LEFT))
        bs_stop(actor);
}
