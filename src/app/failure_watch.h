/*
 * Finds each failure or stall in a session, once. A stall that ends as a failure is one, and so
 * is a failure that a log shows first and the run's records later.
 */
#pragma once

#include "model/run/session.h"

struct known_failure {
    uint64_t id; /* of a run, or of a group of log entries about one */
    int64_t found_at;
    bool is_reported;
    bool is_current; /* it was met in this check */
};

struct failure_watch {
    /* Called at every check from when a failure is found until it is reported. */
    void (*notice)(void *context, const struct run *run);
    /* Called once: for a stall at once, and for a failure when its log has had time to arrive. */
    void (*report)(void *context, const struct run *run, enum verdict_kind kind);
    void *context;
    ARRAY(struct known_failure) known;
};

/* With `is_last`, nothing is left for later. */
void failure_watch_check(struct failure_watch *watch, struct session *session, int64_t now,
                         bool is_last);
void failure_watch_free(struct failure_watch *watch);
