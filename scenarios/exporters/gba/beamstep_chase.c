/* Chasing and aiming, by Manhattan distance. */
#include "beamstep_internal.h"
#include "beamstep_motion.h"

/* The Mersenne Twister, MT19937, so that an actor wanders as it does in Beamstep. */
enum { TWIST_OFFSET = 397 };
static unsigned words[BS_RANDOM_WORDS] BS_EWRAM;
static int next_word;

void bs_seed(const unsigned *state, int index) {
    for (int word = 0; word < BS_RANDOM_WORDS; word++)
        words[word] = state[word];
    next_word = index;
}

static void twist(void) {
    for (int word = 0; word < BS_RANDOM_WORDS; word++) {
        int next = word + 1, far = word + TWIST_OFFSET;
        next -= next < BS_RANDOM_WORDS ? 0 : BS_RANDOM_WORDS;
        far -= far < BS_RANDOM_WORDS ? 0 : BS_RANDOM_WORDS;
        unsigned joined = (words[word] & 0x80000000) | (words[next] & 0x7FFFFFFF);
        words[word] = words[far] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DF : 0);
    }
    next_word = 0;
}

static bool random_bit(void) {
    if (next_word >= BS_RANDOM_WORDS)
        twist();
    unsigned word = words[next_word++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word >> 31; /* the last step of tempering leaves this bit alone */
}

static BsVector offset_to(const BsActor *actor, const BsActor *other) {
    BsVector from = bs_middle(bs_hitbox(actor)), to = bs_middle(bs_hitbox(other));
    return (BsVector){to.x - from.x, to.y - from.y};
}

static BsNumber manhattan(BsVector offset) {
    return bs_abs(offset.x) + bs_abs(offset.y);
}

BsActor *bs_nearest(const BsActor *actor, BsTag tag, const BsActor *excluded) {
    BsActor *nearest = 0;
    BsNumber least = 0;
    BS_EACH(other, tag) {
        BsNumber distance = manhattan(offset_to(actor, other));
        if (other != excluded && (!nearest || distance < least)) {
            nearest = other;
            least = distance;
        }
    }
    return nearest;
}

void bs_aim(BsActor *actor, const BsActor *target) {
    if (!target)
        return;
    BsVector offset = offset_to(actor, target);
    BsNumber distance = manhattan(offset) > BS_ONE ? manhattan(offset) : BS_ONE;
    actor->velocity.x = bs_divide(bs_multiply(actor->speed, offset.x), distance);
    actor->velocity.y = bs_divide(bs_multiply(actor->speed, offset.y), distance);
}

/* Pictures of odd and even sizes have middles half a pixel apart; that is no distance. */
static BsNumber stride(BsNumber offset, BsNumber speed) {
    BsNumber whole = BS_INT(bs_floor(bs_abs(offset))), length = whole < speed ? whole : speed;
    return offset < 0 ? -length : length;
}

void bs_pursue(BsActor *actor) {
    const BsActor *target = bs_nearest(actor, actor->chases, actor);
    if (!target)
        return;
    BsVector offset = offset_to(actor, target);
    if (actor->chase_radius >= 0 && manhattan(offset) > actor->chase_radius)
        return;
    BsVector move = {stride(offset.x, actor->speed), stride(offset.y, actor->speed)};
    if (actor->wanders)
        *(random_bit() ? &move.y : &move.x) = 0;
    bs_move_by(actor, move.x, actor->gravity ? 0 : move.y);
}
