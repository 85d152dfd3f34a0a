/* What shows as sprites in this frame, and in which order. */
#include "beamstep_internal.h"

enum { IN_FRONT = 0x7FFFFFFF, MOST_PADDING = 64 };

BS_INLINE BsSprite *add_props(BsSprite *sprite) {
    const BsScene *scene = bs_scene;
    const BsSprite *end = sprite + scene->props_in_view;
    int left = bs_camera.scroll.x, top = bs_camera.scroll.y;
    for (int n = 0; n < scene->prop_count && sprite < end; n++) {
        const BsProp *prop = &scene->props[n];
        if (prop->right <= left || prop->left >= left + BS_WIDTH || prop->bottom <= top ||
            prop->top >= top + BS_HEIGHT)
            continue;
        sprite->picture = prop->frame ? prop->picture + *prop->frame : prop->picture;
        sprite->actor = 0;
        sprite->left = prop->left - left;
        sprite->top = prop->top - top;
        sprite->order = 0;
        sprite->baseline = prop->baseline;
        sprite->serial = (unsigned)scene->actor_count;
        sprite->opacity = prop->opacity;
        sprite->translucent = prop->translucent;
        sprite++->dropped = false;
    }
    return sprite;
}

/* Whether none of a picture's sprites, which may be larger than it, can be on the screen. */
BS_INLINE bool is_far_off(int left, int top, BsBox box) {
    return left > BS_WIDTH + MOST_PADDING || left + box.width < -MOST_PADDING ||
           top > BS_HEIGHT + MOST_PADDING || top + box.height < -MOST_PADDING;
}

BS_FAST static BsSprite *add_actor(BsSprite *sprite, BsActor *actor, bool overlay) {
    if (actor->hidden || actor->removed || actor->opacity <= 0)
        return sprite;
    BsBox box = bs_picture_box(actor);
    bool translucent = actor->opacity < BS_ONE;
    int left = actor->fixed ? box.left : box.left - bs_camera.scroll.x;
    int top = actor->fixed ? box.top : box.top - bs_camera.scroll.y;
    /* One that is translucent sets the opacity of all, even from off the screen. */
    if (is_far_off(left, top, box) && !translucent && !actor->transform)
        return sprite;
    sprite->picture = &actor->pictures[actor->picture];
    sprite->actor = actor;
    sprite->left = left;
    sprite->top = top;
    sprite->order = actor->order;
    sprite->baseline = overlay ? IN_FRONT : bs_scene->by_depth ? box.top + box.height : 0;
    sprite->serial = actor->serial;
    sprite->opacity = (u8)(translucent ? bs_sixteenths(actor->opacity) : BS_OPAQUE);
    sprite->translucent = translucent;
    sprite->dropped = false;
    return sprite + (box.width > 0);
}

BS_INLINE bool is_behind(const BsSprite *sprite, const BsSprite *other) {
    if (sprite->order != other->order)
        return sprite->order < other->order;
    return sprite->baseline < other->baseline;
}

/* A merge sort, which keeps equals in their order and is quick on what is sorted already. */
BS_FAST static void sort(BsSprite **sprites, int count, BsSprite **spare) {
    for (int run = 1; run < count; run *= 2) {
        for (int middle = run; middle < count; middle += 2 * run) {
            if (!is_behind(sprites[middle], sprites[middle - 1]))
                continue;
            int to = middle - run, end = middle + run < count ? middle + run : count;
            for (int n = 0; n < run; n++)
                spare[n] = sprites[to + n];
            for (int left = 0, right = middle; left < run; to++) {
                bool take_right = right < end && is_behind(sprites[right], spare[left]);
                sprites[to] = take_right ? sprites[right++] : spare[left++];
            }
        }
    }
}

BS_FAST int bs_stack_sprites(void) {
    const BsScene *scene = bs_scene;
    BsSprite *end = add_props(scene->sprites);
    for (int n = 0; n < bs_live_count; n++)
        end = add_actor(end, bs_live[n], false);
    for (int n = 0; n < scene->overlay_count; n++)
        end = add_actor(end, &scene->overlays[n], true);
    int count = (int)(end - scene->sprites);
    for (int n = 0; n < count; n++)
        scene->sorted[n] = &scene->sprites[n];
    sort(scene->sorted, count, scene->sorted + count);
    return count;
}
