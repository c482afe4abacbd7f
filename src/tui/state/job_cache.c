#include "tui/state/job_cache.h"

job_list job_cache_get(struct job_cache *cache, const struct session *session, int64_t time)
{
    struct cached_jobs *const cached = figure_known(time) ? &cache->past : &cache->present;
    if (!cached->is_filled || cached->revision != session->revision ||
        cached->logs_unmatched != session->logs_unmatched || cached->time != time) {
        job_list_free(&cached->jobs);
        *cached = (struct cached_jobs){job_list_at(session, time), true, session->revision,
                                       session->logs_unmatched, time};
    }
    return cached->jobs;
}

void job_cache_free(struct job_cache *cache)
{
    job_list_free(&cache->present.jobs);
    job_list_free(&cache->past.jobs);
}
