#include "model/summary/job_naming.h"

#include <inttypes.h>

enum {
    NAMED_LIMIT = 4 /* more ranks than this are counted, not named */
};

static bool have_distinct_ranks(const struct job *job)
{
    for (size_t i = 0; i < job->ranks.count; i++)
        if (!figure_known(job->ranks.items[i].rank) ||
            (i > 0 && job->ranks.items[i].rank == job->ranks.items[i - 1].rank))
            return false;
    return true;
}

void job_add_rank_name(struct buffer *out, const struct job *job, const struct job_rank *rank)
{
    const struct source_info *const info = &rank->source->info;
    const bool by_rank = have_distinct_ranks(job);
    if (by_rank || (figure_known(rank->rank) && !figure_known(rank->device)))
        buffer_format(out, "rank %" PRId64, rank->rank);
    else if (figure_known(rank->device))
        buffer_format(out, "device %" PRId64, rank->device);
    else
        buffer_format(out, "process %" PRId64, info->pid);
    if (by_rank && figure_known(rank->device) && rank->device != rank->rank)
        buffer_format(out, " (device %" PRId64 ")", rank->device);
    if (job->hosts > 1 && info->host)
        buffer_format(out, " on %s", info->host);
}

void job_add_rank_names(struct buffer *out, const struct job *job, enum rank_role role)
{
    const bool by_rank = have_distinct_ranks(job);
    const size_t count = job_count_role(job, role);
    bool numbered = by_rank || job->hosts == 1;
    ARRAY_EACH (rank, &job->ranks)
        numbered &= by_rank || rank->role != role || figure_known(rank->device);
    if (count == 1) {
        job_add_rank_name(out, job, &job->ranks.items[job_first_with_role(job, role)]);
        return;
    }
    if (count > NAMED_LIMIT || !numbered) {
        buffer_format(out, "%s ranks", format_exact((int64_t)count).text);
        return;
    }
    size_t named = 0;
    buffer_add_text(out, by_rank ? "ranks" : "devices");
    ARRAY_EACH (rank, &job->ranks) {
        if (rank->role != role)
            continue;
        buffer_format(out, "%s %" PRId64,
                      named == 0          ? ""
                      : named + 1 < count ? ","
                                          : " and",
                      by_rank ? rank->rank : rank->device);
        named++;
    }
}

char *job_rank_whereabouts(const struct job_rank *rank)
{
    const struct source_info *const info = &rank->source->info;
    if (!figure_known(info->pid))
        return memory_copy_text(info->name);
    return memory_format("process %" PRId64 "%s%s", info->pid, info->host ? " on " : "",
                         info->host ? info->host : "");
}
