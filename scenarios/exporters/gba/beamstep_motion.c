/* How actors move. */
#include "beamstep_internal.h"
#include "beamstep_motion.h"

/* As much of a move as keeps a span in an area. One that is outside gets no further out. */
static BsNumber confined(BsNumber move, int start, int size, int area_start, int area_size) {
    int least = area_start - start, most = least + area_size - size;
    BsNumber lowest = BS_INT(least < 0 ? least : 0), highest = BS_INT(most > 0 ? most : 0);
    return move < lowest ? lowest : move > highest ? highest : move;
}

/* What the map and `within` leave of a move. In a side view only walls count as blocking it. */
__attribute__((noinline)) static BsVector allowed(BsActor *actor, BsVector wanted) {
    BsVector move = wanted;
    if (actor->within.width) {
        BsBox box = bs_hitbox(actor), area = actor->within;
        move.x = confined(move.x, box.left, box.width, area.left, area.width);
        move.y = confined(move.y, box.top, box.height, area.top, area.height);
    }
    if (!actor->side_view && actor->solid && bs_grid)
        move = bs_slide(bs_feet(actor), move);
    bool wall = move.x != wanted.x, stopped = move.y != wanted.y;
    if (actor->side_view) {
        if (wanted.x)
            actor->faces_left = wanted.x < 0;
        move = bs_collide(actor, move, &wall, &stopped);
        if (stopped && (actor->velocity.y > 0) == (wanted.y > 0))
            actor->velocity.y = 0;
    }
    if (wall || (stopped && !actor->side_view))
        actor->blocked_turn = bs_turn;
    return move;
}

BS_FAST void bs_move_by(BsActor *actor, BsNumber dx, BsNumber dy) {
    if (actor->within.width || actor->solid || actor->side_view) {
        BsVector move = allowed(actor, (BsVector){dx, dy});
        dx = move.x;
        dy = move.y;
    }
    if (actor->moved_turn == bs_turn) {
        actor->moved.x += dx;
        actor->moved.y += dy;
    } else {
        actor->moved_turn = bs_turn;
        actor->moved.x = dx;
        actor->moved.y = dy;
    }
    actor->at.x = bs_settled(actor->at.x + dx);
    actor->at.y = bs_settled(actor->at.y + dy);
}

void bs_move(BsActor *actor, int dx, int dy) {
    bs_move_by(actor, BS_INT(dx), BS_INT(dy));
}

bool bs_blocked(const BsActor *actor) {
    return actor->blocked_turn + 1 >= bs_turn;
}

BS_FAST void bs_travel(BsActor *actor) {
    BsVector velocity = actor->velocity;
    if (actor->side_view)
        bs_fall(actor);
    else if (velocity.x || velocity.y)
        bs_move_by(actor, velocity.x, velocity.y);
    if (actor->waypoints_left)
        bs_follow_route(actor);
    else if (actor->chases)
        bs_pursue(actor);
}
