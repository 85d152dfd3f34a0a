/* Actors' variables, and the inventory. */
#include "beamstep_events.h"
#include "beamstep_internal.h"

void bs_set(BsValue *variable, unsigned kind, BsNumber number, const u16 *text) {
    variable->kind = (u8)kind;
    variable->number = number;
    variable->text = text;
}

void bs_add(BsValue *variable, BsNumber amount) {
    bs_set(variable, BS_IS_NUMBER, bs_settled(variable->number + amount), 0);
}

bool bs_any(BsTag tag, int variable) {
    BS_EACH(actor, tag)
        if (actor->vars[variable].number)
            return true;
    return false;
}

BsValue bs_variable(BsTag tag, int variable) {
    static const BsValue unset = {0, 0, BS_UNSET};
    BS_EACH(actor, tag)
        if (actor->name == tag)
            return actor->vars[variable];
    for (int n = 0; n < bs_scene->actor_count; n++)
        if (bs_scene->actors[n].name == tag)
            return bs_scene->actors[n].vars[variable];
    const BsActor *oldest = bs_first(tag);
    return oldest ? oldest->vars[variable] : unset;
}

bool bs_collect(const BsInventory *inventory, BsActor *actor) {
    for (int n = 0; !actor->removed && n < inventory->count; n++) {
        BsActor *slot = &inventory->slots[n];
        if (slot->hidden) {
            slot->hidden = false;
            slot->pictures = actor->pictures;
            slot->picture = actor->picture;
            slot->name = actor->name;
            slot->type = actor->type;
            bs_remove(actor);
            return true;
        }
    }
    return false;
}

bool bs_collect_all(const BsInventory *inventory, BsTag tag) {
    bool any = false;
    BS_EACH(actor, tag)
        any |= bs_collect(inventory, actor);
    return any;
}

bool bs_holds(const BsInventory *inventory, BsTag tag) {
    for (int n = 0; n < inventory->count; n++)
        if (bs_has_tag(&inventory->slots[n], tag))
            return true;
    return false;
}
