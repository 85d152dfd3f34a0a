/* Events, which fire as their condition becomes true; variables; and the inventory. */
#ifndef BEAMSTEP_EVENTS_H
#define BEAMSTEP_EVENTS_H

#include "beamstep.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An actor for which an event's condition holds, with the one that it touches. */
typedef struct {
    BsActor *actor, *other;
    unsigned long long key; /* their serials */
    bool is_new;
} BsMatch;

typedef struct {
    BsMatch *matches, *earlier; /* this frame's and the last's, each with room for `capacity` */
    int capacity;
    bool once;

    /* Private to the player */
    int count, earlier_count, earlier_at, fired;
    bool done;
} BsEvent;

/* Each frame, call one of these two, and then bs_fire until it is false. */
void bs_watch(BsEvent *event, BsTag who, bool (*holds)(const BsActor *actor));
void bs_watch_touches(BsEvent *event, BsTag who, BsTag other);
bool bs_fire(BsEvent *event, BsActor **self, BsActor **other);

void bs_set(BsValue *variable, unsigned kind, BsNumber number, const u16 *text);
void bs_add(BsValue *variable, BsNumber amount);
/* Whether a variable is true in some actor of a name or type. */
bool bs_any(BsTag tag, int variable);
/* The variable of the named actor, even if removed, or else of a type's oldest actor. */
BsValue bs_variable(BsTag tag, int variable);

/* Each slot is an overlay, hidden until it takes an actor's picture, name and type. */
typedef struct {
    BsActor *slots;
    int count;
} BsInventory;

/* Take an actor off the scene and into a slot. False if none is free. */
bool bs_collect(const BsInventory *inventory, BsActor *actor);
bool bs_collect_all(const BsInventory *inventory, BsTag tag);
bool bs_holds(const BsInventory *inventory, BsTag tag);

#ifdef __cplusplus
}
#endif
#endif
