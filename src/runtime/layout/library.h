/* Finds the very file that a process has mapped, and keeps its layout by build id. */
#pragma once

#include "runtime/layout/layout.h"
#include "runtime/process/process.h"

enum {
    BUILD_ID_LIMIT = 64
};

struct library {
    char identity[2 * BUILD_ID_LIMIT + 4]; /* its kind and build id, or what else tells it apart */
    char build_id[2 * BUILD_ID_LIMIT + 1]; /* in hex; "" if it has none */
    struct layout layout;
    struct lookup *lookups; /* one for each row of names.c */
    char *description;      /* for captures: its build id, and all that it lacks */
    char *problem;          /* the gravest thing that it lacks, in one line; or NULL */
};

struct library_cache {
    const extra_names *extra; /* may be NULL */
    ARRAY(struct library *) libraries;
};

/* `mapping` is the library's first. The result lasts as long as the cache. */
const struct library *library_load(struct library_cache *cache, enum library_kind kind,
                                   struct process *process, const struct mapping *mapping,
                                   uint64_t *bias, struct error *error);

/* The same for a file that no process need have loaded. */
const struct library *library_load_file(struct library_cache *cache, enum library_kind kind,
                                        const char *path, struct error *error);
void library_cache_free(struct library_cache *cache);
