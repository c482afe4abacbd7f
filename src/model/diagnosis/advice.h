/* Why the rings filled, and what sizes to give them. */
#pragma once

#include "model/diagnosis/verdict.h"

struct advice {
    string_list pressure; /* what made each high peak */
    string_list warnings; /* settings that the run did not get */

    bool resize;               /* the rest is filled in only if larger rings would help */
    bool lower_bound;          /* the run failed or a ring went unsampled: it may need more */
    int64_t sizes[POOL_LIMIT]; /* by pool_index(), for every ring */
    int64_t extra_bytes;       /* of device memory */
    string_list settings;      /* to paste: "ring_task_window=[16, 64, 256, 128]" */
    string_list reasons;       /* for each change, then the cost */
};

void advice_of(struct advice *advice, const struct snapshot *snapshot,
               const struct verdict *verdict);

/* How many rings of a resource have a size in the advice; 0 if any of the runtime's has none. */
int advice_ring_count(const struct advice *advice, enum resource resource);
void advice_free(struct advice *advice);
