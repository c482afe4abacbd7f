/*
 * Where one build of the runtime keeps what we read. names.c says which name fills in each field.
 * A field named `whole` is the object that the others lie in. All of an absent part is zeros.
 */
#pragma once

#include "runtime/layout/capabilities.h"
#include "runtime/layout/device_layout.h"
#include "runtime/layout/extra_names.h"

struct debug_info;
struct lookup;

/* A list whose entries each point to a run's context. */
struct context_list_layout {
    struct list_field list;
    struct field count; /* of the entries in use; if absent, unused ones point to nothing */
    struct field context;
};

struct runner_layout {
    struct field whole;
    struct symbol vtable;
    struct field device;
    struct text_field device_library; /* only simulators have it */
    struct field stats_enabled;
    struct text_field prefix;
    struct field sizes_valid;
    struct list_field sizes;
    struct {
        struct field kernel_us;
        struct field stream_ms;
        struct field scheduler_ms;
    } timeouts;

    struct field registers;   /* not 0 during a run, in builds with no context */
    struct field device_time; /* of the last run that left the device */
    struct field active_run;
    struct context_list_layout claims;       /* runs that were launched, oldest first */
    struct context_list_layout reservations; /* runs from their preparation on */
};

struct context_layout {
    struct field magic;
    struct field runner;
    struct field phase;
    uint64_t running; /* values of `phase` */
    uint64_t complete;
    struct field epoch;
    struct field number;
    struct field started;
    struct field launched;
    struct field result;
    struct field program;
    struct field dispatch;
    struct field rank;
    struct field rank_owner; /* all zeros if the run has no rank */
    struct field on_callers_stream;
    struct field stats_enabled;
    struct text_field prefix;
};

/* The host's copies of the region in which the device says how a run ended. */
struct results_layout {
    struct list_field slots;
    struct field in_slot;
    struct map_field by_epoch;
    struct field in_map;
    struct field whole; /* a region, which the next three lie in */
    struct field epoch;
    struct field verdict;
    struct field code;
};

/* What scope_stats and dep_gen have in common: a collector, its region, and buffers. */
struct transport_layout {
    struct { /* within the runner */
        struct field host_region;
        struct field device_region;
        struct field collected;
        struct map_field addresses; /* the host's address for each of the device's */
        struct list_field ranges;   /* likewise, for many buffers at once */
    } collector;
    struct {
        struct field device_begin;
        struct field device_end;
        struct field host_begin;
    } range;
    struct {
        struct field whole;
        struct field queued_buffer;
        struct field queue_heads;
        struct field queue_tails;
        struct field waits[4]; /* flags, each set while the device waits for the host */
        struct field capacities[RESOURCE_COUNT];
        struct field fatal;
    } header;
    struct { /* right after the header */
        struct field whole;
        struct field buffer;
        struct field dropped;
        struct field total;
        struct field overflow;
        struct field free_head;
        struct field free_tail;
    } state;
    struct {
        struct field count;
        struct field records;
        struct field epoch;
    } buffer;
};

struct record_layout {
    struct field whole;
    struct field file;
    struct field line;
    struct field phase;
    struct field depth;
    struct field ring;
    struct field tails[RING_RESOURCES];
    struct field heads[RING_RESOURCES];
    struct field tensormap;
};

/* A vector of elements or, if it has a `size`, a vector of pointers to blocks of them. */
struct store_layout {
    struct field whole; /* this and the next two are within the runner */
    struct list_field list;
    struct field size;
    uint64_t block_elements;
    struct {
        struct field whole;
        struct field record; /* absent, so at offset 0, where the element is the record */
        struct field epoch;
    } element;
    struct { /* a store of the same type for each run that is open */
        struct list_field list;
        struct field epoch;
        struct field open;
        struct field store;
    } receipts;
};

/* The queue that the log's lines pass through. */
struct host_log_layout {
    struct symbol logger;
    struct field state; /* in the logger */
    struct field queue; /* in the state; the next three are in the queue */
    struct field pid;
    struct field end;
    struct list_field slots;
    struct field sequence; /* these three are in a slot */
    struct field size;
    struct field text;
};

struct layout {
    enum presence parts[PART_COUNT];
    bool can[CAPABILITY_COUNT];
    bool is_before_dep_pool; /* so old that records had none, and heap positions wrapped */

    struct symbol run_counter;
    struct runner_layout runner;
    struct context_layout context;
    struct results_layout results;
    struct host_log_layout host_log;
    struct transport_layout scope_stats;
    struct transport_layout dep_gen;
    struct record_layout record;
    struct store_layout store;
    struct image_layout images;

    struct device_layout device; /* the only one that a simulated device's library has */
};

enum {
    ELEMENT_SIZE_LIMIT = 512,
    REGION_SIZE_LIMIT = 32768,
    RANK_OWNER_LIMIT = 64,
};

static inline bool layout_has(const struct layout *layout, enum part part)
{
    return layout->parts[part] == PRESENT_WHOLE;
}

/* Returns what was looked for, a lookup for each row of names.c. The caller frees that. */
struct lookup *layout_read(struct layout *layout, enum library_kind kind, struct debug_info *info,
                           const extra_names *extra);
