/* What happened to a run, how sure that is, which scope to look at, and what to do. */
#pragma once

#include "base/string_list.h"
#include "model/diagnosis/stuck_task.h"
#include "model/run/snapshot.h"
#include "model/run/verdict_kind.h"

enum confidence {
    CONFIDENCE_UNKNOWN,
    CONFIDENCE_LIKELY,
    CONFIDENCE_PROVEN
};
enum resize {
    RESIZE_UNKNOWN,
    RESIZE_NO,
    RESIZE_MAYBE,
    RESIZE_YES
};

struct verdict {
    enum verdict_kind kind;
    enum confidence confidence;
    struct pool pool; /* either half may be missing: RESOURCE_NONE, NO_RING */
    struct holder holder;
    int64_t task;    /* the oldest or stuck task of that ring, or UNKNOWN */
    int64_t request; /* what the failed allocation asked for, or UNKNOWN */
    int64_t used;    /* the pool's level and size at the failure, or UNKNOWN */
    int64_t size;
    int64_t code;        /* the runtime's, as its documents write it: 2, 100, -1001; 0 is none */
    int64_t driver_code; /* 0 is none */
    struct stuck_task stuck; /* what the run really waits for; its kind may be STALL_NONE */
    enum resize resize;
    char *summary; /* one line, the most important words first; all text here is safe */
    string_list evidence;
    string_list candidates; /* other causes that fit */
    string_list next;
};

void verdict_free(struct verdict *verdict);

const char *confidence_key(enum confidence confidence);
const char *resize_key(enum resize resize); /* NULL for RESIZE_UNKNOWN */
