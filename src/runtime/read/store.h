/* The host's store of a run's records: a vector, or in later builds blocks, perhaps per run. */
#pragma once

#include "runtime/read/runner.h"

struct store {
    uint64_t address;
    struct span storage; /* of the vector: elements, or pointers to blocks */
    uint64_t count;
};

/* The store that holds this run's records. False if it is being changed or makes no sense. */
bool store_find(struct store *store, const struct runner *runner, uint64_t epoch);

/*
 * Copies up to `room` elements from `first` on, and returns how many. It returns none if the
 * store moved meanwhile, and stops at an element that is stamped with another run.
 */
size_t store_copy(const struct store *store, const struct runner *runner, uint64_t epoch,
                  uint64_t first, uint8_t *out, size_t room);

/* Later builds keep a finished run's records: this is that run's epoch, or 0. */
uint64_t store_leftover_epoch(const struct runner *runner);
