/*
 * Follows each run through the events that a session has just taken, for an output that keeps its
 * own state for each run. Events that repeat what is known are left out, as in the session.
 */
#pragma once

#include "model/run/session.h"

struct tracker_ops {
    /* Returns the state to keep for the run. */
    void *(*begin)(void *context, const struct run *run);
    /* Any event about the run. A batch has only the records that are new. */
    void (*take)(void *context, void *state, const struct run *run, const struct feed_event *event);
    /* No more will come. Frees the state. */
    void (*release)(void *context, void *state);
};

struct tracked_run {
    uint64_t source;
    uint64_t key;
    uint64_t order;
    int64_t records;
    void *state;
};

struct tracker {
    const struct session *session;
    const struct tracker_ops *ops;
    void *context;
    ARRAY(struct tracked_run) runs; /* those that may yet have events */
    uint64_t next_order;
};

void tracker_take(struct tracker *tracker, const struct feed_event *event);

/* Releases every run that is left. */
void tracker_close(struct tracker *tracker);

/* NULL once the session has evicted it. */
const struct run *tracker_find_run(const struct tracker *tracker,
                                   const struct tracked_run *tracked);
