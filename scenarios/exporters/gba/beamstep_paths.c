/* Walking to a cell: A*, which settles ties as Beamstep does, and following the route. */
#include "beamstep_internal.h"
#include "beamstep_motion.h"

enum { STRAIGHT = 70, DIAGONAL = 99 }; /* 99/70 is close to the square root of 2 */
enum { STEPS = 8, FIRST_DIAGONAL = 4, NOT_QUEUED = 0xFFFF };
static const s8 step_x[STEPS] = {1, 0, -1, 0, 1, -1, -1, 1};
static const s8 step_y[STEPS] = {0, 1, 0, -1, 1, 1, -1, -1};

static const BsPaths *tables;
static int queued;

void bs_begin_paths(const BsPaths *paths) {
    tables = paths;
    for (int route = 0; route < paths->route_count; route++)
        paths->walkers[route] = 0;
}

static unsigned estimate(int x, int y, BsPoint goal) {
    int across = x > goal.x ? x - goal.x : goal.x - x, down = y > goal.y ? y - goal.y : goal.y - y;
    return STRAIGHT * (across + down) - (2 * STRAIGHT - DIAGONAL) * (across < down ? across : down);
}

BS_INLINE bool before(const BsPathNode *nodes, int one, int other) {
    if (nodes[one].total != nodes[other].total)
        return nodes[one].total < nodes[other].total;
    return nodes[one].left != nodes[other].left ? nodes[one].left < nodes[other].left : one < other;
}

/* Put a cell into the heap at `index`, or as much nearer to the front as it belongs. */
static void sift_up(int cell, int index) {
    BsPathNode *nodes = tables->nodes;
    u16 *heap = tables->heap;
    for (; index && before(nodes, cell, heap[(index - 1) / 2]); index = (index - 1) / 2) {
        heap[index] = heap[(index - 1) / 2];
        nodes[heap[index]].heap_index = index;
    }
    heap[index] = cell;
    nodes[cell].heap_index = index;
}

static int take_first(void) {
    BsPathNode *nodes = tables->nodes;
    u16 *heap = tables->heap;
    int first = heap[0], last = heap[--queued], hole = 0;
    for (int child = 1; child < queued; hole = child, child = 2 * hole + 1) {
        if (child + 1 < queued && before(nodes, heap[child + 1], heap[child]))
            child++;
        heap[hole] = heap[child];
        nodes[heap[hole]].heap_index = hole;
    }
    sift_up(last, hole);
    nodes[first].heap_index = NOT_QUEUED;
    return first;
}

/* Note a way to a cell, unless one is known that costs no more. */
static void reach(int cell, unsigned cost, unsigned left, int step) {
    BsPathNode *node = &tables->nodes[cell];
    unsigned *seen = &tables->seen[cell >> 5], bit = 1u << (cell & 31);
    if (!(*seen & bit))
        node->heap_index = NOT_QUEUED;
    else if (cost + left >= node->total)
        return;
    *seen |= bit;
    node->total = cost + left;
    node->left = left;
    node->came_by = step;
    sift_up(cell, node->heap_index == NOT_QUEUED ? queued++ : node->heap_index);
}

/* Gives the cell nearest to the goal that can be reached. Points are from the area's corner. */
static int search(BsPoint start, BsPoint goal, const u8 *steps) {
    const BsPathNode *nodes = tables->nodes;
    int height = tables->area.height, closest = start.x * height + start.y;
    unsigned *seen = tables->seen;
    for (int word = (tables->area.width * height + 31) / 32; word--;)
        seen[word] = 0;
    queued = 0;
    reach(closest, 0, estimate(start.x, start.y, goal), 0);
    while (queued && nodes[closest].left) {
        int here = take_first(), x = here / height, y = here - x * height;
        unsigned cost = nodes[here].total - nodes[here].left;
        if (nodes[here].left < nodes[closest].left)
            closest = here;
        for (int step = 0, open = steps[here]; open; step++, open >>= 1)
            if (open & 1)
                reach(here + step_x[step] * height + step_y[step],
                      cost + (step < FIRST_DIAGONAL ? STRAIGHT : DIAGONAL),
                      estimate(x + step_x[step], y + step_y[step], goal), step);
    }
    return closest;
}

/* Room for an actor's route, or null if all are in use. */
static BsWaypoint *route_for(BsActor *actor) {
    actor->waypoints_left = 0;
    for (int number = 0; number < tables->route_count; number++) {
        BsWaypoint *route = tables->waypoints + number * tables->route_length;
        const BsActor *user = tables->walkers[number];
        if (!user || user->removed || !user->waypoints_left || user->route != number) {
            tables->walkers[number] = actor;
            actor->route = number;
            return route;
        }
    }
    return 0;
}

static BsVector middle_of(BsWaypoint waypoint) {
    return bs_cell_middle((BsPoint){waypoint.x, waypoint.y});
}

/* A route is stored from its end, so the next waypoint is the last. */
void bs_walk(BsActor *actor, int x, int y, const u8 *shortest) {
    BsWaypoint *route = route_for(actor);
    if (!route)
        return;
    BsBox area = tables->area;
    BsPoint own = bs_cell(actor), start = bs_to_axes(own), goal = bs_to_axes((BsPoint){x, y});
    start = (BsPoint){start.x - area.left, start.y - area.top};
    goal = (BsPoint){goal.x - area.left, goal.y - area.top};
    int count = 0;
    if ((unsigned)start.x < (unsigned)area.width && (unsigned)start.y < (unsigned)area.height) {
        int first = start.x * area.height + start.y;
        int here = search(start, goal, shortest && shortest[first] ? shortest : tables->steps);
        BsPoint axes = {area.left + here / area.height, area.top + here % area.height};
        while (here != first) {
            BsPoint cell = bs_from_axes(axes);
            int step = tables->nodes[here].came_by;
            route[count++] = (BsWaypoint){cell.x, cell.y};
            here -= step_x[step] * area.height + step_y[step];
            axes = (BsPoint){axes.x - step_x[step], axes.y - step_y[step]};
        }
    }
    /* Go through the middle of its own cell if a straight line would cut into a neighbour. */
    BsVector feet = bs_feet(actor), next = count ? middle_of(route[count - 1]) : feet;
    if (!count || !bs_clear(feet, (BsVector){next.x - feet.x, next.y - feet.y}))
        route[count++] = (BsWaypoint){own.x, own.y};
    actor->waypoints_left = count;
}

/* The length of a vector, by the square root's long division: two bits of the square at a time. */
static BsNumber length_of(BsVector vector) {
    if (!vector.x || !vector.y)
        return bs_abs(vector.x + vector.y);
    unsigned long long square = bs_multiply(vector.x, vector.x) + bs_multiply(vector.y, vector.y);
    unsigned long long root = 0, rest = 0;
    for (int pair = 0; pair < 48; pair++, square <<= 2) {
        rest = rest << 2 | square >> 62;
        root <<= 1;
        if (rest > 2 * root) {
            rest -= 2 * root + 1;
            root++;
        }
    }
    return root;
}

void bs_follow_route(BsActor *actor) {
    const BsWaypoint *route = tables->waypoints + actor->route * tables->route_length;
    bool solid = actor->solid;
    actor->solid = false; /* a route may pass exactly through a corner */
    for (BsNumber left = actor->speed; actor->waypoints_left && bs_settled(left) > 0;) {
        BsVector feet = bs_feet(actor), goal = middle_of(route[actor->waypoints_left - 1]);
        BsVector move = {goal.x - feet.x, goal.y - feet.y};
        BsNumber gap = length_of(move);
        if (bs_settled(gap - left) <= 0)
            actor->waypoints_left--;
        else
            move = (BsVector){bs_divide(bs_multiply(move.x, left), gap),
                              bs_divide(bs_multiply(move.y, left), gap)};
        bs_move_by(actor, move.x, move.y);
        left -= gap;
    }
    actor->solid = solid;
}
