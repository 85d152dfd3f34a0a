/* The camera, which pans or follows an actor. */
#include "beamstep_internal.h"

BsCamera bs_camera;
BsVector bs_pan_point;

void bs_take_pan(void) {
    bs_camera.scroll.x = bs_floor(bs_pan_point.x) - bs_camera.offset.x;
    bs_camera.scroll.y = bs_floor(bs_pan_point.y) - bs_camera.offset.y;
    bs_camera.follow = 0;
}

void bs_pan(BsNumber x, BsNumber y, int frames) {
    bs_pan_point.x = BS_INT(bs_camera.offset.x + bs_camera.scroll.x);
    bs_pan_point.y = BS_INT(bs_camera.offset.y + bs_camera.scroll.y);
    bs_change_vector(&bs_pan_point, x, y, frames);
    if (!frames)
        bs_take_pan();
}

/* Put the followed actor in the middle of the screen, as far as the map reaches. */
void bs_follow(void) {
    const BsActor *actor = bs_camera.follow ? bs_first(bs_camera.follow) : 0;
    if (actor) {
        BsVector middle = bs_middle(bs_rectangle(actor));
        BsPoint least = bs_camera.least, most = bs_camera.most;
        bs_camera.scroll.x = bs_clamp(bs_floor(middle.x) - BS_WIDTH / 2, least.x, most.x);
        bs_camera.scroll.y = bs_clamp(bs_floor(middle.y) - BS_HEIGHT / 2, least.y, most.y);
    }
}
