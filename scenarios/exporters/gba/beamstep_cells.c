/* Cells: which one an actor stands on, and which stop it when the map is seen from above. */
#include "beamstep_internal.h"
#include "beamstep_motion.h"

enum { MAX_PROBES = 4096 }; /* points tested for a blocked cell along one move */
enum { MAX_BOX_SIDE = 512 }; /* pixels of a box that are tested for entering an area */

const BsGrid *bs_grid;

int bs_floor_divide(int dividend, int divisor) {
    return dividend >= 0 ? dividend / divisor : ~(~dividend / divisor);
}

/* A staggered grid is an isometric one with other cell numbers. This gives the isometric ones. */
BsPoint bs_to_axes(BsPoint cell) {
    int even = bs_grid->stagger_even, u = cell.x, v = cell.y;
    if (bs_grid->orientation == BS_STAGGERED_Y)
        u = 2 * cell.x + ((cell.y & 1) ^ even) - even;
    else if (bs_grid->orientation == BS_STAGGERED_X)
        v = 2 * cell.y + ((cell.x & 1) ^ even) - even;
    else
        return cell;
    return (BsPoint){(v + u) >> 1, (v - u) >> 1};
}

BsPoint bs_from_axes(BsPoint axes) {
    int even = bs_grid->stagger_even, u = axes.x - axes.y, v = axes.x + axes.y;
    if (bs_grid->orientation == BS_STAGGERED_Y)
        return (BsPoint){(u + even) >> 1, v};
    if (bs_grid->orientation == BS_STAGGERED_X)
        return (BsPoint){u, (v + even) >> 1};
    return axes;
}

/* The top left of the box around the cell whose axes are (0, 0), in the world. */
static BsPoint origin(void) {
    const BsGrid *grid = bs_grid;
    BsPoint point = {-grid->offset.x, -grid->offset.y};
    if (grid->stagger_even && grid->orientation == BS_STAGGERED_Y)
        point.x += grid->cell_width / 2;
    if (grid->stagger_even && grid->orientation == BS_STAGGERED_X)
        point.y += grid->cell_height / 2;
    return point;
}

BsPoint bs_cell_at(BsVector point) {
    BsPoint first = origin();
    int width = bs_grid->cell_width, height = bs_grid->cell_height;
    int x = bs_floor(point.x) - first.x, y = bs_floor(point.y) - first.y;
    if (bs_grid->orientation == BS_ORTHOGONAL)
        return (BsPoint){bs_floor_divide(x, width), bs_floor_divide(y, height)};
    int across = (2 * x + 1 - width) * height, down = (2 * y + 1) * width;
    int whole = 2 * width * height;
    BsPoint axes = {bs_floor_divide(down + across, whole), bs_floor_divide(down - across, whole)};
    return bs_from_axes(axes);
}

BsVector bs_cell_middle(BsPoint cell) {
    BsPoint first = origin(), axes = bs_to_axes(cell);
    int width = bs_grid->cell_width, height = bs_grid->cell_height;
    int left = axes.x * width, top = axes.y * height;
    if (bs_grid->orientation != BS_ORTHOGONAL) {
        left = (axes.x - axes.y) * width >> 1;
        top = ((axes.x + axes.y) * height + 1) >> 1;
    }
    return (BsVector){BS_INT(first.x + left + width / 2), BS_INT(first.y + top + height / 2)};
}

BsVector bs_feet(const BsActor *actor) {
    BsBox box = bs_rectangle(actor);
    return (BsVector){BS_INT(box.left + box.width / 2) + (unsigned)actor->at.x,
                      BS_INT(box.top + box.height) + (unsigned)actor->at.y};
}

BsPoint bs_cell(const BsActor *actor) {
    BsVector feet = bs_feet(actor);
    if (actor->side_view) /* its feet are on the floor's top row */
        feet.y -= BS_ONE;
    return bs_cell_at(feet);
}

static bool contains(BsPoint cell) {
    BsBox bounds = bs_grid->bounds;
    return (unsigned)(cell.x - bounds.left) < (unsigned)bounds.width &&
           (unsigned)(cell.y - bounds.top) < (unsigned)bounds.height;
}

static bool enterable(BsPoint cell) {
    BsBox bounds = bs_grid->bounds;
    int index = (cell.y - bounds.top) * bounds.width + cell.x - bounds.left;
    return contains(cell) && !(bs_grid->cells[index] & BS_BLOCKED);
}

bool bs_on_cells(const BsActor *actor, const BsCellRun *runs, int count) {
    BsPoint cell = bs_cell(actor);
    for (; count; count--, runs++)
        if (runs->y == cell.y && runs->first <= cell.x && cell.x <= runs->last)
            return true;
    return false;
}

bool bs_over_cells(const BsActor *actor, const BsCellRun *runs, int count) {
    if (!actor->side_view || bs_grid->orientation != BS_ORTHOGONAL)
        return bs_on_cells(actor, runs, count);
    BsBox box = bs_hitbox(actor);
    int right = box.left + bs_clamp(box.width, 1, MAX_BOX_SIDE) - 1;
    int bottom = box.top + bs_clamp(box.height, 1, MAX_BOX_SIDE) - 1;
    BsPoint first = bs_cell_at((BsVector){BS_INT(box.left), BS_INT(box.top)});
    BsPoint last = bs_cell_at((BsVector){BS_INT(right), BS_INT(bottom)});
    for (; count && runs->y <= last.y; count--, runs++)
        if (runs->y >= first.y && runs->first <= last.x && first.x <= runs->last)
            return true;
    return false;
}

bool bs_outside(const BsActor *actor) {
    BsPoint cell = bs_cell(actor);
    if (actor->side_view && cell.y < bs_grid->bounds.top)
        cell.y = bs_grid->bounds.top;
    return !contains(cell);
}

void bs_place(BsActor *actor, int x, int y) {
    BsVector feet = bs_feet(actor);
    actor->at.x += BS_INT(x) - feet.x;
    actor->at.y += BS_INT(y) - feet.y;
    actor->waypoints_left = 0;
    if (actor->side_view)
        actor->velocity.y = 0;
}

void bs_place_on_cell(BsActor *actor, int x, int y) {
    BsVector middle = bs_cell_middle((BsPoint){x, y});
    int below = actor->side_view ? (bs_grid->cell_height + 1) / 2 : 0;
    bs_place(actor, bs_floor(middle.x), bs_floor(middle.y) + below);
}

/* Whether a straight way enters no blocked cell. Leaving one is allowed. */
bool bs_clear(BsVector start, BsVector move) {
    BsNumber longest = bs_abs(move.x) > bs_abs(move.y) ? bs_abs(move.x) : bs_abs(move.y);
    int probes = bs_clamp(-bs_floor(-bs_settled(longest)), 1, MAX_PROBES);
    BsPoint own = bs_cell_at(start);
    BsVector step = move, probe = start;
    if (probes > 1)
        step = (BsVector){move.x / probes, move.y / probes};
    while (probes--) {
        probe.x += step.x;
        probe.y += step.y;
        BsPoint cell = bs_cell_at((BsVector){bs_settled(probe.x), bs_settled(probe.y)});
        if ((cell.x != own.x || cell.y != own.y) && !enterable(cell))
            return false;
    }
    return true;
}

/* A move, or else what is left of it along one axis, that enters no blocked cell. */
BsVector bs_slide(BsVector start, BsVector move) {
    BsVector across = {move.x, 0}, down = {0, move.y}, still = {0, 0};
    if (bs_clear(start, move))
        return move;
    if (!move.x || !move.y)
        return still;
    return bs_clear(start, across) ? across : bs_clear(start, down) ? down : still;
}
