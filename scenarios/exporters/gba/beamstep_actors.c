/* The actors in the scene: spawning, finding and removing them. */
#include "beamstep_internal.h"

enum { FIRST_TURN = 2 }; /* so that a turn of 0 is long ago */

BsActor **bs_live;
int bs_live_count;
unsigned bs_turn;

static unsigned created;
static bool any_removed;

void bs_begin_actors(void) {
    bs_live = bs_scene->live;
    bs_turn = FIRST_TURN;
    for (bs_live_count = 0; bs_live_count < bs_scene->actor_count; bs_live_count++) {
        bs_live[bs_live_count] = &bs_scene->actors[bs_live_count];
        bs_live[bs_live_count]->serial = (unsigned)bs_live_count;
    }
    created = (unsigned)bs_live_count;
    /* The places for spawned actors wait behind the live ones. */
    for (int n = bs_live_count; n < bs_live_count + bs_scene->spawn_count; n++)
        bs_live[n] = &bs_scene->actors[n];
}

static bool is_spawned(const BsActor *actor) {
    return actor >= bs_scene->actors + bs_scene->actor_count;
}

/* Take a free place from behind the live actors, where removed declared ones wait too. */
static BsActor *take_place(void) {
    for (int n = bs_live_count; n < bs_scene->actor_count + bs_scene->spawn_count; n++) {
        BsActor *actor = bs_live[n];
        if (is_spawned(actor)) {
            bs_live[n] = bs_live[bs_live_count];
            return bs_live[bs_live_count++] = actor;
        }
    }
    return 0;
}

BsActor *bs_spawn(const BsActor *model, BsTag name) {
    for (int n = 0; name && n < bs_live_count; n++)
        if (bs_live[n]->name == name)
            bs_remove(bs_live[n]);
    BsActor *actor = take_place();
    if (!actor)
        return 0;
    *actor = *model;
    actor->name = name;
    actor->serial = created++;
    actor->due = bs_now;
    if (model->transform) {
        actor->transform = &bs_scene->transforms[actor - bs_scene->actors - bs_scene->actor_count];
        *actor->transform = *model->transform;
    }
    return actor;
}

void bs_remove(BsActor *actor) {
    bs_stop(actor);
    actor->removed = any_removed = true;
}

/* A removed actor keeps its place until the frame's end, as an event may still refer to it. */
BS_FAST void bs_forget_removed(void) {
    int kept = 0;
    if (!any_removed)
        return;
    for (int n = 0; n < bs_live_count; n++) {
        BsActor *actor = bs_live[n];
        if (actor->removed) {
            bs_end_tweens_in(actor, sizeof *actor);
            if (actor->transform)
                bs_end_tweens_in(actor->transform, sizeof *actor->transform);
        } else {
            bs_live[n] = bs_live[kept];
            bs_live[kept++] = actor;
        }
    }
    bs_live_count = kept;
    any_removed = false;
}

BS_FAST BsActor *bs_next(BsActor ***at, BsActor **end, BsTag tag) {
    for (BsActor **next = *at; next < end; next++) {
        if (bs_has_tag(*next, tag) && !(*next)->removed) {
            *at = next + 1;
            return *next;
        }
    }
    return 0;
}

BsActor *bs_first(BsTag tag) {
    BsActor **at = bs_live;
    return bs_next(&at, bs_live + bs_live_count, tag);
}

BS_FAST void bs_advance_actors(void) {
    for (int n = 0; n < bs_live_count; n++) {
        BsActor *actor = bs_live[n];
        if (actor->removed)
            continue;
        if (actor->mortal && actor->life-- <= 0) {
            bs_remove(actor);
            continue;
        }
        bs_travel(actor);
        if (actor->gaits)
            bs_choose_gait(actor);
    }
}

BS_FAST BsBox bs_rectangle(const BsActor *actor) {
    return bs_picture_box(actor);
}

BS_FAST BsBox bs_hitbox(const BsActor *actor) {
    BsBox box = bs_picture_box(actor);
    if (actor->box.width) {
        box.left += actor->box.left;
        box.top += actor->box.top;
        box.width = actor->box.width;
        box.height = actor->box.height;
    }
    return box;
}

BsVector bs_middle(BsBox box) {
    BsVector middle = {(2 * box.left + box.width) * BS_HALF, (2 * box.top + box.height) * BS_HALF};
    return middle;
}
