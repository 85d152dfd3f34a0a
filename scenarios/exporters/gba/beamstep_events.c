/* Finding the actors that touch, or for which some other condition has become true. */
#include "beamstep_events.h"
#include "beamstep_internal.h"

/* Along one axis, two boxes overlap while between `low` and `high` of the move is undone. */
typedef struct { BsNumber low, high, move; } Span;

/* Goes up whenever actors may have changed: in each new frame, and as an event fires. */
static unsigned version;

void bs_begin_events(void) {
    version++;
}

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

/* A box round all that an actor covered in its last move: a quick test before the exact one.
 * It holds for every event of a frame, until one fires and perhaps changes the actor. */
BS_FAST static void find_reach(BsActor *actor) {
    if (actor->reach_version == version)
        return;
    BsBox box = bs_hitbox(actor);
    BsVector moved = bs_moved(actor);
    int across = bs_floor(bs_abs(moved.x)) + 1, down = bs_floor(bs_abs(moved.y)) + 1;
    actor->reach.left = box.left - across;
    actor->reach.top = box.top - down;
    actor->reach.width = box.width + 2 * across;
    actor->reach.height = box.height + 2 * down;
    actor->reach_version = version;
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

BS_INLINE bool may_touch(const BsBox *a, const BsBox *b) {
    return b->left < a->left + a->width && a->left < b->left + b->width &&
           b->top < a->top + a->height && a->top < b->top + b->height;
}

/* Link the actors of a name or type by `next_target`, oldest first. */
BS_INLINE BsActor *find_targets(BsTag tag) {
    BsActor *first = 0;
    for (int n = bs_live_count - 1; n >= 0; n--) {
        BsActor *actor = bs_live[n];
        if (bs_has_tag(actor, tag)) {
            find_reach(actor);
            actor->next_target = first;
            first = actor;
        }
    }
    return first;
}

BS_FAST void bs_watch_touches(BsEvent *event, BsTag who, BsTag other) {
    begin_frame(event);
    BsActor *targets = event->done ? 0 : find_targets(other);
    for (int n = 0; targets && n < bs_live_count; n++) {
        BsActor *actor = bs_live[n];
        if (!bs_has_tag(actor, who))
            continue;
        find_reach(actor);
        for (BsActor *target = targets; target; target = target->next_target)
            if (may_touch(&actor->reach, &target->reach) && bs_touches(actor, target))
                add_match(event, actor, target);
    }
}

bool bs_fire(BsEvent *event, BsActor **self, BsActor **other) {
    while (!event->done && event->fired < event->count) {
        const BsMatch *match = &event->matches[event->fired++];
        if (match->is_new && !match->actor->removed && !(match->other && match->other->removed)) {
            *self = match->actor;
            *other = match->other;
            event->done = event->once;
            version++;
            return true;
        }
    }
    return false;
}
