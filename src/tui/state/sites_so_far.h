/*
 * A run's site tree as it stood at an earlier record. The model keeps only the latest, so this one
 * is built again from history, a slice in each frame, with checkpoints for stepping back.
 */
#pragma once

#include "model/run/run.h"

struct site_checkpoint {
    int64_t records;
    struct site_tree tree;
};

/* A zeroed one is empty. */
struct sites_so_far {
    uint64_t source;
    uint64_t run; /* its `order` */
    struct site_checkpoint current;
    ARRAY(struct site_checkpoint) checkpoints;
    int64_t spacing; /* records from one checkpoint to the next */
};

/*
 * Takes `current` toward the first `records` of a run, whose history must go back that far.
 * False if it is not there yet: call again.
 */
bool sites_so_far_seek(struct sites_so_far *sites, const struct run *run, int64_t records);

void sites_so_far_free(struct sites_so_far *sites);
