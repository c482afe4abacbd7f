/* A kernel's timeline: one lane for each pipe of each core. Times are microseconds. */
#pragma once

#include "base/string_list.h"
#include "profile/catalog.h"
#include "profile/spread.h"
#include "profile/track.h"

struct lane {
    char *core;
    char *pipe;
    struct track work;
    struct track waits; /* waits for a flag, during which the pipe is idle */
};

struct trace_counter {
    char *name;
    size_t samples;
    double sum;
    double max;
};

struct lanes {
    ARRAY(struct lane) lanes; /* by core, then as data flows: load, compute, store, the rest */
    ARRAY(struct trace_counter) counters;
    double start;
    double end;
    size_t event_count;
    /* Both hold JSON strings without their quotes, undecoded. */
    struct catalog labels; /* a name, an address and source lines, with a NUL after each */
    struct catalog details;
};

/* An interval's texts, decoded. A part that it lacks is "". */
struct interval_text {
    char *name;
    char *address;
    char *code;
    char *detail;
};

void lanes_sort(struct lanes *lanes);
void lanes_free(struct lanes *lanes);

/* From the first start to the last end. */
double lanes_length(const struct lanes *lanes);

/* The union of a track's intervals, as a fraction of that length. */
double lanes_share(const struct lanes *lanes, const struct track *track);

size_t lane_event_count(const struct lane *lane);

struct interval_text lanes_describe(const struct lanes *lanes, const struct interval *interval);
void interval_text_free(struct interval_text *text);

/* A label's source lines, the innermost call first, and at most `limit`. The caller frees them. */
string_list lanes_call_stack(const struct lanes *lanes, uint32_t label, size_t limit);
