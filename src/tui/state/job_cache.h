/* The verdicts on jobs, kept from frame to frame: a large job takes longer to judge than to draw.
 */
#pragma once

#include "model/summary/job_list.h"

struct cached_jobs {
    job_list jobs;
    bool is_filled;
    uint64_t revision;
    bool logs_unmatched; /* matching them changes the session, and not its revision */
    int64_t time;
};

/* A zeroed one is empty. */
struct job_cache {
    struct cached_jobs present;
    struct cached_jobs past;
};

/* As job_list_at(), but the cache owns the list. */
job_list job_cache_get(struct job_cache *cache, const struct session *session, int64_t time);
void job_cache_free(struct job_cache *cache);
