/* Numbers that change evenly over some frames. */
#include "beamstep_internal.h"

static int count;

void bs_begin_tweens(void) {
    count = 0;
}

BS_FAST void bs_end_tweens_in(const void *start, unsigned bytes) {
    for (int n = count - 1; n >= 0; n--)
        if ((__UINTPTR_TYPE__)bs_scene->tweens[n].number - (__UINTPTR_TYPE__)start < bytes)
            bs_scene->tweens[n] = bs_scene->tweens[--count];
}

void bs_change(BsNumber *number, BsNumber value, int frames) {
    bs_end_tweens_in(number, sizeof *number);
    if (!frames || count == bs_scene->tween_count) {
        *number = value;
        return;
    }
    BsTween *it = &bs_scene->tweens[count++];
    BsNumber distance = value - *number;
    it->number = number;
    it->value = *number;
    it->step = distance / frames;
    it->remainder = (int)(distance - it->step * frames);
    if (it->remainder < 0) {
        it->step--;
        it->remainder += frames;
    }
    it->first_frame = bs_frame;
    it->frames = frames;
    it->done = it->error = 0;
}

void bs_change_vector(BsVector *vector, BsNumber x, BsNumber y, int frames) {
    bs_change(&vector->x, x, frames);
    bs_change(&vector->y, y, frames);
}

BS_FAST void bs_advance_tweens(void) {
    for (int n = count - 1; n >= 0; n--) {
        BsTween *it = &bs_scene->tweens[n];
        /* One that an event began has missed its first frame, and takes two steps. */
        for (; it->done < it->frames && it->first_frame + it->done <= bs_frame; it->done++) {
            it->value += it->step;
            it->error += it->remainder;
            if (it->error >= it->frames) {
                it->error -= it->frames;
                it->value++;
            }
        }
        *it->number = bs_settled(it->value);
        if (it->number == &bs_pan_point.x || it->number == &bs_pan_point.y)
            bs_take_pan();
        if (it->done == it->frames)
            *it = bs_scene->tweens[--count];
    }
}
