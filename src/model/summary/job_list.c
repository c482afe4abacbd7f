#include "model/summary/job_list.h"

#include "model/summary/job_judgement.h"
#include "model/summary/job_text.h"

static const char *state_in_run(const struct rank_run *run, const struct rank_series *series,
                                enum rank_role role)
{
    switch (run->outcome) {
    case RANK_RUN_FINISHED:
        return series->live ? "idle" : "finished";
    case RANK_RUN_UNSEEN:
        return series->live ? "idle" : "unknown";
    case RANK_RUN_RUNNING:
    case RANK_RUN_PAUSED:
    case RANK_RUN_OVERDUE:
        return role == ROLE_VICTIM ? "waiting" : "running";
    case RANK_RUN_STALLED:
        return role == ROLE_SUSPECT ? "stalled" : "waiting";
    case RANK_RUN_TIMED_OUT:
        return "timed out";
    case RANK_RUN_CUT_SHORT:
        return "cut short";
    default:
        return "failed";
    }
}

static const char *state_of(enum job_kind kind, const struct rank_finding *finding,
                            const struct rank_series *series, const struct rank_run *run)
{
    static const char *const OF_SUSPECT[JOB_KIND_COUNT] = {[JOB_RANK_LATE] = "late",
                                                           [JOB_RANK_SLOW] = "slow",
                                                           [JOB_RANK_LEFT] = "left",
                                                           [JOB_RANK_ABSENT] = "absent"};
    if (finding->role == ROLE_SUSPECT && OF_SUSPECT[kind])
        return finding->gone ? "exited" : OF_SUSPECT[kind];
    if (finding->role == ROLE_UNKNOWN)
        return "unknown";
    if (finding->role == ROLE_VICTIM && run && run->outcome == RANK_RUN_FINISHED)
        return "waited";
    if (!run)
        return series->live ? "idle" : "no run";
    return state_in_run(run, series, finding->role);
}

static const struct run *run_to_open(const struct job_member *member, const struct rank_run *shown,
                                     int64_t time)
{
    const struct run *const run = shown ? job_member_run(member, shown) : NULL;
    if (run || member->source->info.kind == SOURCE_LOG)
        return run;
    return figure_known(time) ? source_run_at(member->source, time)
                              : source_latest_run(member->source);
}

static struct job_rank row_of(const struct job_series *all, const struct job_judgement *judgement,
                              size_t index)
{
    const struct job_member *const member = &all->job->members.items[index];
    const struct rank_series *const series = &all->ranks[index];
    const struct rank_finding *const finding = &judgement->ranks[index];
    const struct rank_run *const latest = series->count ? &series->runs[series->count - 1] : NULL;
    const struct rank_run *const shown =
        finding->run && judgement->kind != JOB_RANK_SLOW ? finding->run : latest;
    const struct timed_run *const timed = run_series_latest(&member->source->series);
    struct job_rank row = {
        .source = member->source,
        .rank = member->rank,
        .device = member->device,
        .role = finding->role,
        .state = state_of(judgement->kind, finding, series, shown),
        .state_for = shown ? shown->duration : UNKNOWN,
        .run_number = shown ? shown->number : UNKNOWN,
        .run = run_to_open(member, shown, all->time),
        .usual = timed ? run_series_usual(&member->source->series, &timed->timing) : UNKNOWN,
        .clock = series->clock,
        .recent_count = series->count < RANK_RECENT_RUNS ? series->count : RANK_RECENT_RUNS};

    const bool is_idle =
        shown && shown == latest && shown->outcome <= RANK_RUN_UNSEEN && series->live;
    if (is_idle && (!finding->run || judgement->kind >= JOB_NO_ODD_RANK))
        row.state_for = figure_known(rank_run_end(shown)) && figure_known(series->seen_until)
                            ? figure_max(series->seen_until - rank_run_end(shown), 0)
                            : UNKNOWN;
    else if (finding->role == ROLE_SUSPECT && judgement->kind == JOB_RANK_ABSENT)
        row.state_for = UNKNOWN;
    else if (finding->role == ROLE_SUSPECT && judgement->kind == JOB_RANK_LATE)
        row.state_for = finding->excess;
    for (size_t i = 0; i < row.recent_count; i++)
        row.recent[i] = series->runs[series->count - row.recent_count + i].duration;
    const size_t until = shown ? (size_t)(shown - series->runs) + 1 : 0;
    for (size_t i = until > RANK_TIMELINE_RUNS ? until - RANK_TIMELINE_RUNS : 0; i < until; i++)
        row.timeline[row.timeline_count++] = series->runs[i];
    return row;
}

static void put_suspects_first(struct job *job)
{
    static const enum rank_role ORDER[] = {ROLE_SUSPECT, ROLE_UNKNOWN, ROLE_VICTIM, ROLE_FINE};
    struct job_rank *const sorted = memory_new(job->ranks.room, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(ORDER); i++)
        ARRAY_EACH (rank, &job->ranks)
            if (rank->role == ORDER[i])
                sorted[count++] = *rank;
    free(job->ranks.items);
    job->ranks.items = sorted;
}

static void find_launcher_and_hosts(struct job *job)
{
    for (size_t i = 0; i < job->ranks.count; i++) {
        const struct source_info *const info = &job->ranks.items[i].source->info;
        size_t same = 0;
        while (!source_is_on_host(job->ranks.items[same].source, info->host))
            same++;
        job->hosts += same == i;
        if (i == 0)
            job->launcher = info->launcher;
        if (info->launcher != job->launcher || job->hosts > 1)
            job->launcher = UNKNOWN;
    }
}

static struct job job_of(const struct job_series *series)
{
    const size_t count = series->job->members.count;
    const struct job_judgement judgement = job_judge(series->ranks, count);
    struct job job = {.kind = judgement.kind,
                      .is_bad = judgement.is_bad,
                      .is_stalled = judgement.is_bad,
                      .is_past =
                          judgement.kind == JOB_RANK_LATE || judgement.kind == JOB_RANK_SLOW};
    for (size_t i = 0; i < count; i++) {
        const struct rank_finding *const finding = &judgement.ranks[i];
        ARRAY_PUSH(&job.ranks, row_of(series, &judgement, i));
        job.suspects += finding->role == ROLE_SUSPECT;
        job.is_stalled &= !finding->run || finding->run->outcome < RANK_RUN_TIMED_OUT;
        job.is_past &= !finding->ongoing;
    }
    find_launcher_and_hosts(&job);
    job_text_write(&job, series, &judgement);
    put_suspects_first(&job);
    free(judgement.ranks);
    return job;
}

static bool is_worse(const struct job *a, const struct job *b)
{
    return a->is_bad != b->is_bad ? a->is_bad : a->kind > b->kind;
}

static job_list judge_all(const struct session *session, int64_t time, bool recent_only)
{
    job_members_list members = job_members_of(session);
    job_list jobs = {0};
    ARRAY_EACH (group, &members) {
        struct job_series series = job_series_of(session, group, time, recent_only);
        const struct job job = job_of(&series);
        job_series_free(&series);
        size_t at = jobs.count;
        ARRAY_PUSH(&jobs, job);
        for (; at > 0 && is_worse(&job, &jobs.items[at - 1]); at--)
            jobs.items[at] = jobs.items[at - 1];
        jobs.items[at] = job;
    }
    job_members_list_free(&members);
    return jobs;
}

job_list job_list_of(const struct session *session)
{
    return judge_all(session, UNKNOWN, false);
}

job_list job_list_at(const struct session *session, int64_t time)
{
    return judge_all(session, time, true);
}

void job_list_free(job_list *jobs)
{
    ARRAY_EACH (job, jobs) {
        ARRAY_FREE(&job->ranks);
        free(job->name);
        free(job->summary);
        free(job->cause);
        free(job->victims);
        string_list_free(&job->next);
        string_list_free(&job->evidence);
    }
    ARRAY_FREE(jobs);
}

const struct job *job_list_find(const job_list *jobs, const struct source *source)
{
    ARRAY_EACH (job, jobs)
        if (job_find_rank(job, source))
            return job;
    return NULL;
}

bool job_list_explains(const job_list *jobs, const struct run *run)
{
    ARRAY_EACH (job, jobs)
        ARRAY_EACH (rank, &job->ranks)
            if (rank->run == run && rank->role >= ROLE_VICTIM && job->kind != JOB_FINE)
                return true;
    return false;
}

bool jobs_pass(const struct session *session)
{
    job_list jobs = job_list_at(session, UNKNOWN);
    const bool pass = jobs.count == 0 || !jobs.items[0].is_bad;
    job_list_free(&jobs);
    return pass;
}
