#include "model/event/record.h"

#include <stdio.h>
#include <string.h>

bool record_equal(const struct record *a, const struct record *b)
{
    return memcmp(a->spans, b->spans, sizeof a->spans) == 0 && a->tensormap == b->tensormap &&
           a->site == b->site && a->depth == b->depth && a->ring == b->ring && a->flags == b->flags;
}

const char *resource_key(enum resource resource)
{
    static const char *const KEYS[] = {"task_window", "heap", "dep_pool", "tensormap"};
    return resource == RESOURCE_NONE ? NULL : KEYS[resource];
}

const char *resource_label(enum resource resource)
{
    static const char *const LABELS[] = {"tasks", "heap", "deps", "tensormap"};
    return resource == RESOURCE_NONE ? "" : LABELS[resource];
}

struct label pool_label(struct pool pool)
{
    struct label label;
    if (pool.ring == NO_RING)
        snprintf(label.text, sizeof label.text, "%s", resource_label(pool.resource));
    else
        snprintf(label.text, sizeof label.text, "ring %d%s%s", pool.ring,
                 pool.resource == RESOURCE_NONE ? "" : " ", resource_label(pool.resource));
    return label;
}

struct label resource_format_short(enum resource resource, int64_t amount)
{
    return resource == RESOURCE_HEAP ? format_bytes(amount) : format_count(amount);
}

struct label resource_format(enum resource resource, int64_t amount)
{
    return resource == RESOURCE_HEAP ? format_size(amount) : format_exact(amount);
}

const char *ring_variable_name(enum resource resource)
{
    static const char *const NAMES[RING_RESOURCES] = {"PTO2_RING_TASK_WINDOW", "PTO2_RING_HEAP",
                                                      "PTO2_RING_DEP_POOL"};
    return NAMES[resource];
}
