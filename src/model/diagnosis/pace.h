/* How a run stands against the clock: whether it is stuck, and whether it was cut short. */
#pragma once

#include "model/run/snapshot.h"

/* Why a run counts as stuck. */
enum standstill {
    STANDSTILL_NONE,
    STANDSTILL_STOPPED,      /* its process is stopped */
    STANDSTILL_WRITING,      /* it is over, and its file has ceased to grow */
    STANDSTILL_SEEN,         /* its records or its tasks are in sight, and don't move */
    STANDSTILL_OVERDUE,      /* it is far past the usual time of its program */
    STANDSTILL_NO_BUFFER,    /* its next buffer of records is far later than the ones before */
    STANDSTILL_PAST_AVERAGE, /* no run was timed, but it is far past the average of the process */
};

/* Any figure may be UNKNOWN. */
struct pace {
    int64_t age; /* so far, or its duration */
    int64_t usual;
    int64_t average;   /* of the process's earlier runs with their gaps, if there were many */
    int64_t time_left; /* until the runtime may give up by itself */
    enum run_stage stage;
    enum standstill standstill;
    enum run_outcome outcome; /* once it has ended: by its result, or else by its timing lines */
    bool going;               /* or its end was not seen */
    bool shows_progress;      /* if it moved, that would show at once */
    bool overdue;
    bool stopped;
    bool end_logged; /* its log has its last timing line */
    bool killed;     /* its process ended while it went on */
};

struct pace pace_of(const struct snapshot *snapshot);

/* How long it had gone on at `time`, or its duration if it was over by then. */
int64_t run_age_at(const struct run *run, int64_t time);
