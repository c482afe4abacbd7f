/*
 * Ring sizes to paste. They follow what open scopes pin, which no waiting can free. A ring that is
 * full only because the orchestrator runs ahead of the cores would fill at any size, so it gets no
 * advice.
 */
#pragma once

#include "model/diagnosis/verdict.h"

struct sizing {
    bool resize;               /* the rest is filled in only if other sizes would help */
    bool lower_bound;          /* the run failed or a ring went unsampled: it may need more */
    int64_t sizes[POOL_LIMIT]; /* by pool_index(), for every ring */
    int64_t extra_bytes;       /* of device memory */
    string_list settings;      /* to paste: "ring_task_window=[16, 64, 256, 128]" */
    string_list reasons;       /* for each change, then the cost */
};

void sizing_of(struct sizing *sizing, const struct snapshot *snapshot,
               const struct verdict *verdict);
void sizing_free(struct sizing *sizing);

/* How many rings of a resource have a size; 0 if any of the runtime's has none. */
int sizing_ring_count(const struct sizing *sizing, enum resource resource);

/* Fills in `settings` from `sizes`. */
void sizing_add_settings(struct sizing *sizing);

/* About how much device memory so much of a ring's resource takes. */
int64_t sizing_device_bytes(enum resource resource, int64_t amount);
