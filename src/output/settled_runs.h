/*
 * Gives each timed run once, in order, when nothing more will be learnt of it. That is a little
 * after its end: memory and the log describe it apart, and either may come first.
 */
#pragma once

#include "model/run/session.h"

struct settled_cursor {
    uint64_t source; /* its first key */
    int64_t number;  /* of the last run given */
};

struct settled_runs {
    const struct session *session;
    void (*take)(void *context, const struct source *source, const struct timed_run *run);
    void *context;
    ARRAY(struct settled_cursor) cursors;
    int64_t events; /* about runs, since every source was last looked at */
};

/* Give it each event after the session. */
void settled_runs_take(struct settled_runs *settled, const struct feed_event *event);

/* Looks at every source now. `is_final`: no more events will come. */
void settled_runs_flush(struct settled_runs *settled, bool is_final);
void settled_runs_free(struct settled_runs *settled);
