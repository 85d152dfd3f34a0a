/* Actors, their animations and the keys: all that does not touch the hardware. */
#include "beamstep.h"

#define FRAME BS_FRAMES(1)

unsigned bs_frame;
BsKeys bs_keys;

static const BsScene *scene;
static unsigned last_buttons;

bool bs_play(BsActor *actor, const BsAnimation *animation) {
    const BsAnimation *running = actor->animation;
    if (actor->removed || (running && animation->priority < running->priority))
        return false;
    if (animation != running) {
        actor->animation = animation;
        actor->step = 0;
        actor->wait = 0;
        actor->picture = animation->schema->picture[0];
        actor->animation_flip = animation->flip;
    }
    return true;
}

void bs_stop(BsActor *actor) {
    actor->animation = 0;
}

void bs_pose(BsActor *actor, unsigned picture) {
    bs_stop(actor);
    actor->picture = (u16)picture;
}

/* Add, and round away the error that could leave the sum a pixel short. */
static BsNumber sum(BsNumber value, BsNumber step) {
    if (step == 0)
        return value;
    value += step;
    if (value == (int)value)
        return value;
    int whole = bs_floor(value + 1e-6);
    return value - whole < 1e-6 ? whole : value;
}

void bs_move(BsActor *actor, BsNumber dx, BsNumber dy) {
    actor->x = sum(actor->x, dx);
    actor->y = sum(actor->y, dy);
    actor->moved_x += dx;
    actor->moved_y += dy;
}

void bs_remove(BsActor *actor) {
    bs_stop(actor);
    actor->removed = true;
}

static void take_step(BsActor *actor) {
    const BsAnimation *animation = actor->animation;
    const Schema *schema = animation->schema;
    unsigned step = actor->step++;
    actor->picture = schema->picture[step];
    actor->animation_flip = animation->flip;
    actor->wait += animation->times[step];
    bs_move(actor, schema->dx[step], schema->dy[step]);
}

/* False while the last picture has time to run. An animation that holds or chains does so on that
 * picture's last frame, so that a request on the next frame finds its priority gone. */
static bool finish(BsActor *actor) {
    const BsAnimation *animation = actor->animation;
    if (animation->end != BS_LOOP && actor->wait > (animation->end == BS_REMOVE ? 0 : FRAME))
        return false;
    actor->step = 0;
    if (animation->end == BS_REMOVE)
        bs_remove(actor);
    else if (animation->end != BS_LOOP)
        actor->animation = animation->next;
    return true;
}

static void animate(BsActor *actor) {
    while (actor->animation) {
        bool at_end = actor->step == actor->animation->schema->count;
        if (!at_end && actor->wait <= 0) {
            take_step(actor);
        } else if (!at_end || !finish(actor)) {
            actor->wait -= FRAME;
            return;
        }
    }
}

static BsNumber size_of(BsNumber value) {
    return value < 0 ? -value : value;
}

/* Play the gait for the way it moved, unless something else was asked for. */
static void choose_gait(BsActor *actor) {
    const BsAnimation *const *gaits = actor->gaits, *across = 0, *down = 0, *gait;
    BsNumber dx = actor->moved_x, dy = actor->moved_y;
    bool at_leisure = !actor->animation, still = dx == 0 && dy == 0;
    for (int way = 0; way < BS_GAITS; way++)
        at_leisure |= gaits[way] == actor->animation;
    if (!at_leisure)
        return;
    if (dx != 0)
        across = gaits[dx > 0 ? BS_GAIT_RIGHT : BS_GAIT_LEFT];
    if (dy != 0)
        down = gaits[dy > 0 ? BS_GAIT_DOWN : BS_GAIT_UP];
    gait = down && (!across || size_of(dy) > size_of(dx)) ? down : across;
    if (still)
        gait = gaits[BS_GAIT_IDLE];
    if (gait)
        bs_play(actor, gait);
    else if (still)
        bs_stop(actor);
}

static void advance(BsActor *actor) {
    if (actor->mortal && actor->life-- <= 0) {
        bs_remove(actor);
        return;
    }
    bs_move(actor, actor->velocity_x, actor->velocity_y);
    if (actor->gaits)
        choose_gait(actor);
    animate(actor);
    actor->moved_x = actor->moved_y = 0;
}

void bs_input(unsigned buttons) {
    bs_keys.pressed = bs_keys.released = 0;
    if (buttons && !bs_keys.played) {
        bs_keys.played = true;
        bs_release(scene->demo_buttons);
    }
    bs_release(last_buttons & ~buttons);
    bs_press(buttons & ~last_buttons);
    last_buttons = buttons;
}

void bs_press(unsigned buttons) {
    bs_keys.pressed |= buttons & ~bs_keys.held;
    bs_keys.held |= buttons;
}

void bs_release(unsigned buttons) {
    bs_keys.released |= buttons & bs_keys.held;
    bs_keys.held &= ~buttons;
}

bool bs_every(unsigned first, unsigned repeat) {
    return bs_frame >= first && (bs_frame - first) % repeat == 0;
}

void bs_begin(const BsScene *new_scene) {
    scene = new_scene;
    bs_frame = last_buttons = bs_keys.held = 0;
    bs_keys.played = false;
    bs_place_layers(scene);
    bs_begin_sprites(scene);
}

void bs_update(void) {
    for (int n = 0; bs_frame > 0 && n < scene->layer_count; n++) {
        BsLayer *layer = &scene->layers[n];
        layer->x = sum(layer->x, layer->speed_x);
        layer->y = sum(layer->y, layer->speed_y);
    }
    for (int n = 0; n < scene->actor_count; n++)
        if (!scene->actors[n].removed)
            advance(&scene->actors[n]);
    bs_prepare_sprites();
}

void bs_commit(void) {
    bs_commit_layers(scene);
    bs_commit_sprites();
    bs_frame++;
}
