/* One scope boundary as the runtime records it, and the capacities that give it meaning. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/figure.h"
#include "base/format.h"

enum {
    RING_LIMIT = 16,
    DEPTH_LIMIT = 64,
    RUNTIME_RINGS = 4,    /* what the runtime has today; deeper scopes share the last */
    BUFFER_RECORDS = 512, /* records travel, and go missing, in buffers of this many */
};

enum resource {
    RESOURCE_NONE = -1,
    RESOURCE_TASK_WINDOW,
    RESOURCE_HEAP,
    RESOURCE_DEP_POOL,
    RESOURCE_TENSORMAP, /* one pool for all rings */
};

#define RING_RESOURCES 3 /* those before the tensormap */
#define RESOURCE_COUNT 4

static inline bool resource_is_per_ring(enum resource resource)
{
    return resource >= 0 && resource < RING_RESOURCES;
}

/* One resource of one ring: a row on the screen. The tensormap's ring is NO_RING. */
struct pool {
    enum resource resource;
    int ring;
};

enum {
    NO_RING = -1,
    POOL_LIMIT = RING_LIMIT * RING_RESOURCES + 1
};

#define TENSORMAP_POOL ((struct pool){RESOURCE_TENSORMAP, NO_RING})
#define NO_POOL ((struct pool){RESOURCE_NONE, NO_RING})

/* Below POOL_LIMIT. The tensormap is 0, so that the first n rings use the first pool_count(n). */
static inline int pool_index(struct pool pool)
{
    return pool.resource == RESOURCE_TENSORMAP ? 0 : 1 + pool.ring * RING_RESOURCES + pool.resource;
}

static inline int pool_count(int rings)
{
    return 1 + rings * RING_RESOURCES;
}

static inline struct pool pool_at(int index)
{
    if (index == 0)
        return TENSORMAP_POOL;
    return (struct pool){(enum resource)((index - 1) % RING_RESOURCES),
                         (index - 1) / RING_RESOURCES};
}

static inline bool pool_equal(struct pool a, struct pool b)
{
    return a.resource == b.resource && a.ring == b.ring;
}

/* The live part of a ring buffer: reclaimed up to `tail`, allocated up to `head`. */
struct span {
    uint64_t tail;
    uint64_t head;
};

enum record_flag {
    RECORD_END = 1,         /* else it begins a scope */
    RECORD_NO_DEP_POOL = 2, /* as in version 4 */
    RECORD_AFTER_GAP = 4,   /* records are or may be missing just before this one */
};

struct record {
    struct span spans[RING_RESOURCES];
    uint32_t tensormap;
    uint16_t site; /* in the run's `struct sites` */
    uint8_t depth; /* at most DEPTH_LIMIT */
    uint8_t ring;  /* below RING_LIMIT */
    uint8_t flags;
};

struct capacities {
    int64_t of[POOL_LIMIT]; /* by pool_index(); 0 is unknown, as in the runtime */
    bool heap_wraps;        /* heap counters wrap at the capacity, as in versions 4 and 5 */
};

static inline int64_t capacity_of(const struct capacities *capacities, struct pool pool)
{
    const int64_t capacity = capacities->of[pool_index(pool)];
    return capacity > 0 ? capacity : UNKNOWN;
}

/* The level at which the pool is full: a task window keeps one slot free. */
static inline int64_t capacity_usable(const struct capacities *capacities, struct pool pool)
{
    const int64_t capacity = capacity_of(capacities, pool);
    return pool.resource == RESOURCE_TASK_WINDOW && capacity > 1 ? capacity - 1 : capacity;
}

static inline int64_t counter_distance(uint64_t from, uint64_t to)
{
    int64_t distance = 0;
    return __builtin_sub_overflow(to, from, &distance) ? UNKNOWN : figure_max(distance, UNKNOWN);
}

/* a5 publishes its tail late, so a difference can pass the capacity; a level never does. */
static inline int64_t level_clamp(int64_t level, int64_t capacity)
{
    return capacity > 0 && level > capacity ? capacity : level;
}

/* The level of one of the record's own ring's resources, or of the tensormap. */
static inline int64_t record_level(const struct record *record, const struct capacities *capacities,
                                   enum resource resource)
{
    const int64_t capacity = capacity_of(capacities, (struct pool){resource, record->ring});
    if (resource == RESOURCE_TENSORMAP)
        return level_clamp(record->tensormap, capacity);
    if (resource == RESOURCE_DEP_POOL && (record->flags & RECORD_NO_DEP_POOL))
        return UNKNOWN;

    const struct span span = record->spans[resource];
    const bool wrapped = resource == RESOURCE_HEAP && capacities->heap_wraps &&
                         span.head < span.tail && figure_known(capacity);
    const uint64_t head = wrapped ? span.head + (uint64_t)capacity : span.head;
    return level_clamp(counter_distance(span.tail, head), capacity);
}

bool record_equal(const struct record *a, const struct record *b);

const char *resource_key(enum resource resource);   /* "task_window", as in files and reports */
const char *resource_label(enum resource resource); /* "tasks", as on the screen */
struct label pool_label(struct pool pool);          /* "ring 3 tasks", "tensormap" */

struct label resource_format_short(enum resource resource, int64_t amount); /* 16.4k, 1.3M */
struct label resource_format(enum resource resource, int64_t amount);       /* 16,384, 1.3 MiB */

/* The environment variable that older runtimes take a size from: "PTO2_RING_HEAP". */
const char *ring_variable_name(enum resource resource);
