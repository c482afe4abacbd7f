/* Where one build of libhost_runtime.so keeps what we read. Each field comes from its DWARF. */
#pragma once

#include "base/error.h"
#include "model/event/record.h"
#include "runtime/process/remote.h"

struct debug_info;

/* A field named `whole` gives the size of the object that the others lie in. */

struct runner_layout {
    struct field whole;
    struct field device;
    struct field stats_enabled;
    struct field active_run;
    struct field sizes_valid;
    struct field sizes_begin;
    struct field sizes_end;
    struct text_layout output_prefix;
    struct text_layout device_library;
};

struct context_layout {
    struct field magic;
    struct field runner;
    struct field epoch;
    struct field started;
    struct field result;
    struct field phase;
    uint64_t prepared; /* values of `phase` */
    uint64_t complete;
};

/* What scope_stats and dep_gen have in common: a collector, its region, and buffers. */
struct transport_layout {
    struct { /* within the runner */
        struct field host_region;
        struct field device_region;
        struct field collected;
        struct field first_mapping;
        struct field ranges_begin;
        struct field ranges_end;
    } collector;
    struct {
        struct field whole;
        struct field device_begin;
        struct field device_end;
        struct field host_begin;
    } range;
    struct {
        struct field whole;
        struct field queued_buffer;
        struct field queued_sequence;
        struct field queue_heads;
        struct field queue_tails;
        struct field waits[4]; /* flags, each set while the device waits for the host */
        struct field capacities[RESOURCE_COUNT];
        struct field fatal;
    } header;
    struct { /* right after the header */
        struct field whole;
        struct field buffer;
        struct field sequence;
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
    struct field place; /* within the runner */
    struct field begin;
    struct field end;
    struct field size;
    uint64_t block_elements;
    struct {
        struct field whole;
        struct field record; /* absent, so at offset 0, where the element is the record */
        struct field epoch;
    } element;
    struct { /* an array within the runner */
        struct field epoch;
        struct field open;
        struct field store;
    } receipts;
};

struct layout {
    uint64_t runner_vtable; /* what a runner's first word holds, as linked */
    bool simulator;
    struct runner_layout runner;
    struct context_layout context;
    struct transport_layout scope_stats;
    struct transport_layout dep_gen; /* all zeros in a build without it */
    struct record_layout record;
    struct store_layout store;
};

enum {
    ELEMENT_SIZE_LIMIT = 512,
    REGION_SIZE_LIMIT = 32768,
};

bool layout_read(struct layout *layout, struct debug_info *info, struct error *error);
