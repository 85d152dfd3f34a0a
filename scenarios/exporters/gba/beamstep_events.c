/* Finding the actors that touch, or for which some other condition has become true. */
#include "beamstep_events.h"
#include "beamstep_internal.h"

/* Along one axis, two boxes overlap while between `low` and `high` of the move is undone. */
typedef struct { BsNumber low, high, move; } Span;

/* False if they never overlap along this axis. The span's move is made positive. */
static bool find_span(Span *span, int low, int high, BsNumber move) {
    move = bs_settled(move);
    span->low = BS_INT(move < 0 ? -high : low);
    span->high = BS_INT(move < 0 ? -low : high);
    span->move = bs_abs(move);
    return low < high && span->high > 0 && span->low < span->move;
}

static bool begins_before_end_of(const Span *span, const Span *other) {
    return bs_floor(span->low) * other->move < bs_floor(other->high) * span->move;
}

bool bs_touches(const BsActor *actor, const BsActor *other) {
    if (actor == other || actor->hidden || other->hidden || actor->removed || other->removed)
        return false;
    BsBox a = bs_hitbox(actor), b = bs_hitbox(other);
    BsVector moved = bs_moved(actor), other_moved = bs_moved(other);
    int left = a.left - b.left, top = a.top - b.top;
    Span x, y;
    if (!find_span(&x, left - b.width, left + a.width, moved.x - other_moved.x) ||
        !find_span(&y, top - b.height, top + a.height, moved.y - other_moved.y))
        return false;
    return !x.move || !y.move || (begins_before_end_of(&x, &y) && begins_before_end_of(&y, &x));
}

/* A box round all that an actor covered in its last move: a quick test before the exact one. */
BS_FAST static void find_reach(BsActor *actor) {
    BsBox box = bs_hitbox(actor);
    BsVector moved = bs_moved(actor);
    int across = bs_floor(bs_abs(moved.x)) + 1, down = bs_floor(bs_abs(moved.y)) + 1;
    actor->reach.left = box.left - across;
    actor->reach.top = box.top - down;
    actor->reach.width = box.width + 2 * across;
    actor->reach.height = box.height + 2 * down;
}

static void begin_frame(BsEvent *event) {
    BsMatch *spare = event->earlier;
    event->earlier = event->matches;
    event->earlier_count = event->count;
    event->matches = spare;
    event->count = event->earlier_at = event->fired = 0;
}

/* Matches come oldest first, so one pass through the last frame's tells which are new. */
static void add_match(BsEvent *event, BsActor *actor, BsActor *other) {
    if (event->count == event->capacity)
        return;
    BsMatch *match = &event->matches[event->count++];
    int at = event->earlier_at;
    match->actor = actor;
    match->other = other;
    match->key = (unsigned long long)actor->serial << 32 | (other ? other->serial : 0);
    while (at < event->earlier_count && event->earlier[at].key < match->key)
        at++;
    match->is_new = at == event->earlier_count || event->earlier[at].key != match->key;
    event->earlier_at = at;
}

void bs_watch(BsEvent *event, BsTag who, bool (*holds)(const BsActor *actor)) {
    begin_frame(event);
    BS_EACH(actor, who)
        if (!event->done && holds(actor))
            add_match(event, actor, 0);
}

BS_FAST static void match_touching(BsEvent *event, BsActor *actor, BsTag tag) {
    BsBox a = actor->reach;
    for (int n = 0; n < bs_live_count; n++) {
        BsActor *other = bs_live[n];
        const BsBox *b = &other->reach;
        if (bs_has_tag(other, tag) && b->left < a.left + a.width && a.left < b->left + b->width &&
            b->top < a.top + a.height && a.top < b->top + b->height && bs_touches(actor, other))
            add_match(event, actor, other);
    }
}

BS_FAST void bs_watch_touches(BsEvent *event, BsTag who, BsTag other) {
    begin_frame(event);
    if (event->done)
        return;
    for (int n = 0; n < bs_live_count; n++)
        if (bs_has_tag(bs_live[n], who) || bs_has_tag(bs_live[n], other))
            find_reach(bs_live[n]);
    BS_EACH(actor, who)
        match_touching(event, actor, other);
}

bool bs_fire(BsEvent *event, BsActor **self, BsActor **other) {
    while (!event->done && event->fired < event->count) {
        const BsMatch *match = &event->matches[event->fired++];
        if (match->is_new && !match->actor->removed && !(match->other && match->other->removed)) {
            *self = match->actor;
            *other = match->other;
            event->done = event->once;
            return true;
        }
    }
    return false;
}
