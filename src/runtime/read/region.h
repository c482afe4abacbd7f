/* The memory that a collector shares with the device: its counters, and buffers on their way. */
#pragma once

#include "model/event/event.h"
#include "runtime/read/runner.h"

enum {
    PENDING_LIMIT = 64
};

/* A buffer that the host has not taken yet. */
struct pending_buffer {
    uint64_t address; /* as the device knows it */
    int64_t position; /* of its first record in the run, or UNKNOWN */
    uint64_t count;
};

struct region {
    const struct transport_layout *layout;
    struct counters counters;
    struct capacities capacities;
    struct pending_buffer
        pending[PENDING_LIMIT]; /* the ready queue in order, then the current one */
    size_t pending_count;
};

enum region_state {
    REGION_ABSENT, /* the collector is off, or is being built or freed */
    REGION_HIDDEN, /* only `counters.collected` is known */
    REGION_READ,
};

enum region_state region_read(struct region *region, const struct runner *runner,
                              enum collector collector, uint64_t epoch);

/* Copies records, and succeeds only if two reads agree: the producer uses no barrier. */
bool region_copy(const struct region *region, const struct runner *runner,
                 const struct pending_buffer *buffer, uint64_t first, uint8_t *out);

/* Was nothing that `before` said of this buffer undone by the time of `after`? */
bool region_kept(const struct region *before, const struct region *after,
                 const struct pending_buffer *buffer);
