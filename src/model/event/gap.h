/* A stretch of time that is missing from a capture for a known reason, and so is no damage. */
#pragma once

#include <stdint.h>

enum gap_cause {
    GAP_NONE,
    GAP_RESTART,
    GAP_DISK_FULL,
    GAP_SLOW_READER,
    GAP_TOO_LARGE,
    GAP_REMOVED,
    GAP_CAUSE_COUNT
};

struct gap {
    enum gap_cause cause;
    int64_t from; /* either may be UNKNOWN */
    int64_t to;
};

const char *gap_cause_key(enum gap_cause cause);  /* "disk_full" */
const char *gap_cause_text(enum gap_cause cause); /* "the disk was full" */
