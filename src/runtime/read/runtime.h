/* One loaded copy of libhost_runtime.so, and the search, now and then, for its runners. */
#pragma once

#include "runtime/layout/library.h"
#include "runtime/process/search.h"
#include "runtime/read/runner.h"

#define RUNTIME_LIBRARY "libhost_runtime.so"
#define DEVICE_LIBRARY "aicpu_sim_" /* how the name of a simulated device's library starts */

struct runtime {
    uint64_t start; /* of its first mapping */
    uint64_t inode;
    char *path;
    const char *platform;          /* or NULL */
    const struct library *library; /* NULL if it can't be read */
    struct runner model;           /* a runner of this runtime, but for its address */

    /* Called for each runner that a search meets, new or not. False for an inherited copy. */
    bool (*meet)(void *context, const struct runtime *runtime, struct runner runner);
    void *context;

    struct search *search; /* while one is under way */
    int64_t search_cost;   /* in processor time */
    int64_t search_due;
    int64_t rest_factor; /* the pause after a search, as a multiple of its cost */
    bool searched;
    bool found;
};

/* "a2a3sim" for a library in a2a3/sim/; NULL if the path doesn't say. */
const char *runtime_platform(const char *path);

/* Fills in `model` from the mapping that `start` names. */
bool runtime_load(struct runtime *runtime, struct library_cache *cache, struct process *process,
                  const struct mapping *mapping, struct remote remote, struct error *error);
void runtime_free(struct runtime *runtime);

/* Searches until `deadline`, if a search is due. True if one is under way. */
bool runtime_search(struct runtime *runtime, struct process *process, int64_t deadline);

/* It has lost a runner, and is likely to make another: search as eagerly as at first. */
void runtime_search_afresh(struct runtime *runtime);

/* It may have a new runner. However often this is called, searching stays cheap. */
void runtime_search_soon(struct runtime *runtime);
