/* The runs of a trace: a process for each source, a slice for each run, and its phases inside. */
#pragma once

#include "base/buffer.h"
#include "output/settled_runs.h"

enum {
    RUN_LANES = 8 /* hardware prepares runs during others, and one thread's slices must nest */
};

struct run_track {
    uint64_t source;
    int64_t origin;
    int64_t lane_ends[RUN_LANES];
    int lanes_named;
};

struct trace_runs {
    struct settled_runs settled;
    ARRAY(struct run_track) tracks;
    /* The trace's own: where events go, whether there are any yet, and the time that is 0. */
    struct buffer *events;
    bool *has_events;
    int64_t *origin;
};

/* Set the trace's three members first. */
void trace_runs_open(struct trace_runs *runs, const struct session *session);
void trace_runs_free(struct trace_runs *runs);

/* The earliest start of any run so far that compares with `time`, if that is before it. */
int64_t trace_runs_earliest(const struct session *session, int64_t time);
