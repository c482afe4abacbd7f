/* Parses the runtime's timing lines. Everything here works on one line, in place. */
#pragma once

#include <stdbool.h>

#include "feed/lines.h"

enum span_kind {
    SPAN_OTHER,
    SPAN_RUN, /* the root, which is printed last */
    SPAN_BIND,
    SPAN_RUNNER_RUN,
    SPAN_VALIDATE,
    SPAN_DEVICE_WALL,
    SPAN_OTHER_PART, /* of a run */
    SPAN_SUBMIT,     /* these three are the parent's */
    SPAN_DISPATCH,
    SPAN_COMPLETE,
};

struct strace_span {
    enum span_kind kind;
    int64_t pid;
    int64_t inv;
    uint64_t hid;
    int64_t start; /* nanoseconds since the host booted */
    int64_t duration;
    struct line attributes;
};

/* `text` starts just after "[STRACE]". False if it is cut short, or of no use. */
bool strace_span_parse(struct line text, struct strace_span *span);

/* The number after " key=" in `text`, or UNKNOWN. Give the key with its space and its sign. */
int64_t strace_number(struct line text, const char *key);

/* What follows the first `marker` in `text`. Its `text` is NULL if there is none. */
struct line strace_after(struct line text, const char *marker);

/* The time in an older build's prefix, "[2026-07-15 09:30:01.123456]", taken as local; or UNKNOWN.
 */
int64_t strace_wall_time(struct line text);
