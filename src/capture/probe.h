/* Looks at single frames of a capture's file, without reading the rest. */
#pragma once

#include "capture/stamp.h"

struct probe {
    int64_t offset; /* of the frame */
    int64_t end;
    int64_t sequence;
    struct stamp stamp;
    int64_t earliest; /* of the times in the frame; both may be UNKNOWN */
    int64_t latest;
};

/* These are false if there is no such frame, or if it is no regular file that can be read. */

/* The first whole frame of a file that starts as a capture does. It may be gzipped. */
bool probe_first(const char *path, struct probe *found);

/* The first whole frame at or after `offset`. */
bool probe_at(const char *path, int64_t offset, struct probe *found);
bool probe_last(const char *path, struct probe *found);

/*
 * By bisection, the last frame for which `is_early` holds. It must hold for the frame in `found`,
 * and for no frame after one for which it fails.
 */
typedef bool probe_test(const struct probe *probe, int64_t limit);
void probe_search(const char *path, probe_test *is_early, int64_t limit, struct probe *found);
