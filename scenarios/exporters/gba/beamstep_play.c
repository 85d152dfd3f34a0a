/* The steps of a frame, and the keys. */
#include "beamstep_internal.h"
#include "beamstep_swap.h"

const BsScene *bs_scene;
unsigned bs_frame;
BsTime bs_now;
BsKeys bs_keys;

static unsigned last_buttons;

void bs_input(unsigned buttons) {
    bs_keys.pressed = bs_keys.released = 0;
    if (buttons && !bs_keys.played) {
        bs_keys.played = true;
        bs_release(bs_scene->demo_buttons);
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

/* Work out the picture, and leave the hardware alone. */
static void prepare(void) {
    bs_follow();
    if (bs_scene->prepare_map)
        bs_scene->prepare_map(); /* before the props, whose animations it times */
    if (bs_scene->prepare_overlays)
        bs_scene->prepare_overlays();
    int sprite_count = bs_stack_sprites();
    bs_prepare_swapping();
    bs_prepare_effects(sprite_count);
    bs_prepare_sprites(sprite_count);
    bs_prepare_layers();
}

/* Gives the backgrounds' bits of DISPCNT. */
static unsigned send_graphics(void) {
    bs_commit_swapping();
    unsigned shown = bs_commit_layers();
    if (bs_scene->commit_map)
        shown |= bs_scene->commit_map();
    bs_commit_sprites();
    bs_commit_tiles();
    return shown;
}

void bs_begin(const BsScene *scene) {
    bs_scene = scene;
    bs_now = bs_frame = last_buttons = bs_keys.held = 0;
    bs_keys.played = false;
    bs_begin_actors();
    bs_begin_tweens();
    bs_begin_tiles();
    bs_begin_swapping();
    bs_begin_effects();
    prepare();
    send_graphics();
}

void bs_update(void) {
    bs_advance_tweens();
    if (bs_frame > 0)
        bs_drift_layers();
    bs_advance_actors();
    bs_animate_actors();
    bs_turn++;
    if (bs_scene->events) {
        bs_begin_events();
        bs_scene->events();
        bs_animate_actors(); /* an animation that an event starts takes its first step now */
    }
    bs_forget_removed();
    prepare();
}

void bs_commit(void) {
    unsigned windows = bs_commit_effects();
    bs_write(BS_IO, bs_with_mode(bs_scene->dispcnt) | windows | send_graphics());
    bs_restart_lines();
    bs_frame++;
    bs_now += BS_FRAMES(1);
}
