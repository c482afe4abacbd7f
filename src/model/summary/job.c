#include "model/summary/job.h"

const char *job_kind_key(enum job_kind kind)
{
    static const char *const KEYS[JOB_KIND_COUNT] = {
        [JOB_FINE] = "fine",
        [JOB_RANK_LATE] = "rank-late",
        [JOB_RANK_SLOW] = "rank-slow",
        [JOB_NO_ODD_RANK] = "no-odd-rank",
        [JOB_RANK_LEFT] = "rank-left",
        [JOB_RANK_ABSENT] = "rank-absent",
        [JOB_RANK_FAILED_FIRST] = "rank-failed-first",
    };
    return KEYS[kind];
}

const char *rank_role_key(enum rank_role role)
{
    static const char *const KEYS[] = {[ROLE_FINE] = "fine",
                                       [ROLE_UNKNOWN] = "unknown",
                                       [ROLE_VICTIM] = "waited",
                                       [ROLE_SUSPECT] = "suspect"};
    return KEYS[role];
}

const char *job_banner(const struct job *job)
{
    if (job->is_bad)
        return job->is_stalled ? "STALLED" : "FAILED";
    if (job->kind == JOB_FINE)
        return job->confidence == CONFIDENCE_UNKNOWN ? "UNKNOWN" : "FINE";
    return job->kind == JOB_RANK_LATE ? "LATE" : "SLOW";
}

enum severity job_severity(const struct job *job)
{
    if (job->is_bad)
        return job->is_stalled ? SEVERITY_STALL : SEVERITY_FAILURE;
    return job->kind == JOB_FINE && job->confidence != CONFIDENCE_UNKNOWN ? SEVERITY_FINE
                                                                          : SEVERITY_UNCLEAR;
}

const struct job_rank *job_find_rank(const struct job *job, const struct source *source)
{
    ARRAY_EACH (rank, &job->ranks)
        if (rank->source == source)
            return rank;
    return NULL;
}

size_t job_count_role(const struct job *job, enum rank_role role)
{
    size_t count = 0;
    ARRAY_EACH (rank, &job->ranks)
        count += rank->role == role;
    return count;
}

size_t job_first_with_role(const struct job *job, enum rank_role role)
{
    size_t index = 0;
    while (index < job->ranks.count && job->ranks.items[index].role != role)
        index++;
    return index;
}
