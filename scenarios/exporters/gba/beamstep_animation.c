/* Playing animations, and choosing the gait that suits a move. */
#include "beamstep_internal.h"
#include "beamstep_motion.h"

BS_FAST bool bs_play(BsActor *actor, const BsAnimation *animation) {
    const BsAnimation *running = actor->animation;
    if (running && animation->priority < running->priority)
        return false;
    if (animation != running) {
        actor->animation = animation;
        actor->step = 0;
        actor->due = bs_now;
        actor->picture = animation->schema->picture[0];
        actor->animation_flip = animation->flip;
    }
    return true;
}

bool bs_play_held(BsActor *actor, const BsAnimation *animation) {
    if (actor->held_turn == bs_turn || !bs_play(actor, animation))
        return false;
    actor->held_turn = bs_turn;
    return true;
}

void bs_stop(BsActor *actor) {
    actor->animation = 0;
}

void bs_pose(BsActor *actor, unsigned picture) {
    bs_stop(actor);
    actor->picture = (u16)picture;
}

BS_INLINE void take_step(BsActor *actor) {
    const BsAnimation *animation = actor->animation;
    const Schema *schema = animation->schema;
    unsigned step = actor->step++;
    actor->picture = schema->picture[step];
    actor->animation_flip = animation->flip;
    actor->due += animation->times[step];
    if (schema->dx[step] || schema->dy[step])
        bs_move_by(actor, BS_INT(schema->dx[step]), BS_INT(schema->dy[step]));
}

/* False while the last picture has time to run. An animation that holds or chains does so on that
 * picture's last frame, so that a request on the next frame finds its priority gone. */
BS_INLINE bool finish(BsActor *actor) {
    const BsAnimation *animation = actor->animation;
    BsTime early = animation->end == BS_REMOVE ? 0 : BS_FRAMES(1);
    if (animation->end != BS_LOOP && actor->due > bs_now + early)
        return false;
    actor->step = 0;
    if (animation->end == BS_REMOVE)
        bs_remove(actor);
    else if (animation->end != BS_LOOP)
        actor->animation = animation->next;
    return true;
}

/* Take the steps that are due. A second call in a frame takes only those begun since. */
BS_FAST void bs_animate_actors(void) {
    for (int n = 0; n < bs_live_count; n++) {
        BsActor *actor = bs_live[n];
        while (actor->animation && actor->due <= bs_now + BS_FRAMES(1) && !actor->removed) {
            bool at_end = actor->step == actor->animation->schema->count;
            if (!at_end && actor->due <= bs_now)
                take_step(actor);
            else if (!at_end || !finish(actor))
                break;
        }
    }
}

/* Play the gait for the way it moved, unless something else was asked for. */
BS_FAST void bs_choose_gait(BsActor *actor) {
    const BsAnimation *const *gaits = actor->gaits, *across = 0, *down = 0, *gait;
    bool moved = actor->moved_turn == bs_turn;
    BsNumber dx = moved ? bs_settled(actor->moved.x) : 0;
    BsNumber dy = moved ? bs_settled(actor->moved.y) : 0;
    bool at_leisure = !actor->animation, still = dx == 0 && dy == 0;
    for (int way = 0; way < BS_GAITS; way++)
        at_leisure |= gaits[way] == actor->animation;
    if (!at_leisure)
        return;
    if (actor->side_view) {
        bs_choose_side_gait(actor, dx != 0);
        return;
    }
    if (dx != 0)
        across = gaits[dx > 0 ? BS_GAIT_RIGHT : BS_GAIT_LEFT];
    if (dy != 0)
        down = gaits[dy > 0 ? BS_GAIT_DOWN : BS_GAIT_UP];
    gait = down && (!across || bs_settled(bs_abs(dy) - bs_abs(dx)) > 0) ? down : across;
    if (still)
        gait = gaits[BS_GAIT_IDLE];
    if (gait)
        bs_play(actor, gait);
    else if (still)
        bs_stop(actor);
}
