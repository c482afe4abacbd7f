/* Plays a live device's events by hand, to a session and then to whatever is under test. */
#pragma once

#include "base/buffer.h"
#include "base/clock.h"
#include "model/run/session.h"

enum {
    RIG_WINDOW = 128 /* every ring's task window */
};

struct rig {
    struct session *session;
    struct sink also;
    struct sites sites;
    int64_t now; /* the time that events get */
};

/* One run on one device. Set the first two or three fields, and leave the rest zero. */
struct actor {
    int64_t pid;
    int64_t device;
    const char *host;
    uint64_t epoch;
    int64_t sent;
    uint64_t tasks; /* allocated on ring 1 */
};

struct rig rig_new(enum retention retention);
void rig_free(struct rig *rig);
void rig_send(struct rig *rig, const struct actor *actor, struct feed_event event);

void rig_announce(struct rig *rig, const struct actor *actor, enum visibility visibility);

/* Begins the actor's next run and opens its root scope. */
void rig_begin(struct rig *rig, struct actor *actor);

/* Two records on ring 1: the level is 0, and then `tasks`. */
void rig_scope(struct rig *rig, struct actor *actor, const char *site, uint64_t tasks);

/* Closes the root scope, and ends the run with so many records missing. */
void rig_finish(struct rig *rig, struct actor *actor, int64_t dropped, int64_t lost);

size_t count_in(const char *text, const char *part);
