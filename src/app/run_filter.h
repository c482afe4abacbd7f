/*
 * A sink that passes on the runs that --run selects. A log entry names no run, so every event
 * also goes to a session of the filter's own, which at the end knows what each entry is about.
 */
#pragma once

#include "app/options.h"
#include "capture/held_event.h"
#include "model/run/session.h"

struct run_filter {
    struct sink sink;
    struct number_range numbers;
    struct session *all;
    ARRAY(struct held_event) logged; /* entries, and the selected runs' timing lines, in order */
    ARRAY(int64_t) lines;            /* of each in its log; UNKNOWN if it is selected in any case */
    bool has_found;
};

struct run_filter run_filter_new(struct number_range numbers, struct settings settings,
                                 struct sink sink);
struct sink run_filter_sink(struct run_filter *filter);

/* Passes on what the logs say about the selected runs. Fails if there is no such run. */
bool run_filter_finish(struct run_filter *filter, struct error *error);
void run_filter_free(struct run_filter *filter);
