/* Windows: rectangles, ellipses and the shapes of actors. */
#include "beamstep_internal.h"

enum { WIN0H = BS_IO + 0x40, WIN0V = BS_IO + 0x44, WININ = BS_IO + 0x48, WINOUT = BS_IO + 0x4A };
enum { WIN0_ON = 0x2000, OBJ_WIN_ON = 0x8000, SHAPES = 2 };
enum { LARGEST_RADIUS = 0x7FFF }; /* whose square a BsNumber holds */

typedef struct { u16 across, down; const u16 *lines; unsigned channel; } Shape;

bool bs_has_masks;

static Shape shapes[SHAPES];
static unsigned shape_count, enabled, inside, outside;
/* An ellipse's edges on each line. One frame's are drawn while the next's are worked out. */
static u16 edges[2][SHAPES][BS_HEIGHT + 1] BS_EWRAM;

bool bs_shapes_window(const BsActor *actor) {
    for (int n = 0; n < bs_scene->window_count; n++) {
        const BsWindow *it = &bs_scene->windows[n];
        if (it->shape == BS_ACTOR_SHAPE && !it->hidden && bs_has_tag(actor, it->follow))
            return actor >= bs_scene->actors &&
                   actor < bs_scene->actors + bs_scene->actor_count + bs_scene->spawn_count;
    }
    return false;
}

static u16 span(BsNumber middle, BsNumber half, int limit) {
    int start = bs_clamp(bs_round(middle - half), 0, limit);
    return (u16)(start << 8 | bs_clamp(bs_round(middle + half), 0, limit));
}

/* Each edge moves from where it was on the line before, so no square root is needed. `distance`
 * holds the square of each pixel's distance from the middle. */
BS_FAST static void trace_ellipse(u16 *lines, BsVector middle, BsVector radius) {
    static BsNumber distance[BS_WIDTH] BS_EWRAM;
    const BsNumber tolerance = BS_ONE >> 18;
    int centre = bs_clamp(bs_round(middle.x), 0, BS_WIDTH), start = centre, end = centre;
    BsNumber squash = bs_divide(radius.x, radius.y), widest = bs_multiply(radius.x, radius.x);
    BsNumber across = BS_HALF - middle.x, square = bs_multiply(across, across);
    for (int x = 0; x < BS_WIDTH; x++, square += 2 * across + BS_ONE, across += BS_ONE)
        distance[x] = square;
    BsNumber down = BS_HALF - middle.y;
    for (int y = 0; y < BS_HEIGHT; y++, down += BS_ONE) {
        BsNumber reach = 0; /* the square of half this line's width */
        if (bs_abs(down) < radius.y) {
            BsNumber rise = bs_multiply(down, squash);
            reach = widest - bs_multiply(rise, rise);
        }
        /* A pixel whose middle is on the edge is in on the right, and out on the left. */
        while (start > 0 && distance[start - 1] < reach - tolerance)
            start--;
        while (start < centre && distance[start] >= reach - tolerance)
            start++;
        while (end < BS_WIDTH && distance[end] <= reach + tolerance)
            end++;
        while (end > centre && distance[end - 1] > reach + tolerance)
            end--;
        lines[y] = (u16)(start << 8 | end);
    }
    lines[BS_HEIGHT] = lines[BS_HEIGHT - 1];
}

static BsNumber half_of(BsNumber size) {
    return size < 0 ? 0 : size > 2 * BS_INT(LARGEST_RADIUS) ? BS_INT(LARGEST_RADIUS) : size / 2;
}

static void prepare_shape(const BsWindow *window, unsigned number) {
    const BsActor *followed = window->follow ? bs_first(window->follow) : 0;
    BsVector middle = window->at, radius = {half_of(window->size.x), half_of(window->size.y)};
    Shape *shape = &shapes[number];
    if (followed) {
        BsVector offset = bs_middle(bs_rectangle(followed));
        middle.x += offset.x - BS_INT(bs_camera.scroll.x);
        middle.y += offset.y - BS_INT(bs_camera.scroll.y);
    }
    shape->across = span(middle.x, radius.x, BS_WIDTH);
    shape->down = span(middle.y, radius.y, BS_HEIGHT);
    shape->channel = window->channel;
    shape->lines = 0;
    if (window->shape == BS_ELLIPSE && radius.y) {
        u16 *lines = edges[bs_frame & 1][number];
        trace_ellipse(lines, middle, radius);
        shape->lines = lines;
    }
}

void bs_prepare_windows(void) {
    shape_count = enabled = inside = outside = 0;
    for (int n = 0; n < bs_scene->window_count; n++) {
        const BsWindow *window = &bs_scene->windows[n];
        if (window->hidden)
            continue;
        outside |= window->outside;
        if (window->shape == BS_ACTOR_SHAPE) {
            enabled |= OBJ_WIN_ON;
            outside |= window->inside << 8;
        } else if (shape_count < SHAPES) {
            enabled |= WIN0_ON << shape_count;
            inside |= window->inside << 8 * shape_count;
            prepare_shape(window, shape_count++);
        }
    }
    bs_has_masks = enabled & OBJ_WIN_ON;
}

unsigned bs_commit_windows(void) {
    if (!bs_scene->window_count)
        return 0;
    for (int n = 0; n < bs_scene->window_count; n++)
        if (bs_scene->windows[n].shape == BS_ELLIPSE)
            bs_lines(bs_scene->windows[n].channel, 0, 0, 0);
    for (unsigned n = 0; n < shape_count; n++) {
        bs_write(WIN0H + 2 * n, shapes[n].across);
        bs_write(WIN0V + 2 * n, shapes[n].down);
        if (shapes[n].lines)
            bs_lines(shapes[n].channel, WIN0H + 2 * n, shapes[n].lines, 1);
    }
    bs_write(WININ, inside);
    bs_write(WINOUT, outside);
    return enabled;
}
