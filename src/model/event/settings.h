/* The user's choices that the model needs. */
#pragma once

#include <stdint.h>

struct settings {
    double warn; /* percent of the usable capacity */
    double crit;
    int64_t stall_after;   /* nanoseconds */
    int64_t history_bytes; /* for the whole session */
    enum retention {
        RETAIN_HISTORY,   /* every record, to seek and chart, within `history_bytes` */
        RETAIN_SUMMARIES, /* every run's totals and no history: enough for a report */
        RETAIN_RECENT,    /* as that, for the latest and the failed runs: memory stays flat */
    } retention;
};

#define SETTINGS_DEFAULT                                                                           \
    ((struct settings){.warn = 80,                                                                 \
                       .crit = 95,                                                                 \
                       .stall_after = INT64_C(2000000000),                                         \
                       .history_bytes = INT64_C(256) << 20})
