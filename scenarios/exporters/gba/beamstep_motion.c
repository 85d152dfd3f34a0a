/* How actors move. */
#include "beamstep_internal.h"

/* As much of a move as keeps a span in an area. One that is outside gets no further out. */
static BsNumber confined(BsNumber move, int start, int size, int area_start, int area_size) {
    int least = area_start - start, most = least + area_size - size;
    BsNumber lowest = BS_INT(least < 0 ? least : 0), highest = BS_INT(most > 0 ? most : 0);
    return move < lowest ? lowest : move > highest ? highest : move;
}

BS_FAST void bs_move_by(BsActor *actor, BsNumber dx, BsNumber dy) {
    if (actor->within.width) {
        BsBox box = bs_hitbox(actor), area = actor->within;
        BsVector wanted = {dx, dy};
        dx = confined(dx, box.left, box.width, area.left, area.width);
        dy = confined(dy, box.top, box.height, area.top, area.height);
        if (dx != wanted.x || dy != wanted.y)
            actor->blocked_turn = bs_turn;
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
    if (velocity.x || velocity.y)
        bs_move_by(actor, velocity.x, velocity.y);
}
