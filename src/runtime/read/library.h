/* Finds the very file that a process has mapped, and keeps its layout by build id. */
#pragma once

#include "runtime/layout/layout.h"
#include "runtime/process/process.h"
#include "runtime/read/device.h"

enum library_kind {
    LIBRARY_HOST,
    LIBRARY_DEVICE,
};

struct library {
    char identity[132]; /* the build id in hex; without one, what tells the file apart */
    union {
        struct layout host;
        struct device_layout device;
    };
};

struct library_cache {
    ARRAY(struct library *) libraries;
};

/* `mapping` is the library's first. The result lasts as long as the cache. */
const struct library *library_load(struct library_cache *cache, enum library_kind kind,
                                   struct process *process, const struct mapping *mapping,
                                   uint64_t *bias, struct error *error);
void library_cache_free(struct library_cache *cache);
