/* Failures come first, then waits. A job with neither is searched for late and slow ranks. */
#include "model/summary/job_judgement.h"

#include "base/memory.h"
#include "model/summary/job_stragglers.h"
#include "model/summary/job_waits.h"

static bool is_bad(const struct rank_run *run)
{
    return run->outcome >= RANK_RUN_OVERDUE;
}

/*
 * The first error is the cause. But a job that recovered from it and is stuck now is judged from
 * its last good run on.
 */
static int64_t first_dispatch_to_judge(const struct inquiry *inquiry)
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_series *const series = &inquiry->series[i];
        size_t at = series->count;
        if (at == 0 || series->runs[at - 1].outcome != RANK_RUN_STALLED)
            continue;
        while (at > 1 && is_bad(&series->runs[at - 2]))
            at--;
        first = figure_min(first, series->runs[at - 1].dispatch);
    }
    return first == INT64_MAX ? 0 : first;
}

static bool find_bad_runs(const struct inquiry *inquiry)
{
    const int64_t first = first_dispatch_to_judge(inquiry);
    bool found = false;
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_series *const series = &inquiry->series[i];
        size_t at = rank_series_count_before(series, first);
        /* A rank that failed just before, and has done nothing since, is part of the same event. */
        if (at > 0 && at == series->count && is_bad(&series->runs[at - 1]))
            at--;
        while (at < series->count && !is_bad(&series->runs[at]))
            at++;
        inquiry->ranks[i].run = at < series->count ? &series->runs[at] : NULL;
        found |= at < series->count;
    }
    return found;
}

/* By how much rank a's bad run ended before rank b's; negative if after, 0 if that is not known. */
static int64_t ended_before(const struct inquiry *inquiry, size_t a, size_t b)
{
    const struct rank_run *const first = inquiry->ranks[a].run;
    const struct rank_run *const second = inquiry->ranks[b].run;
    if (inquiry->series[a].clock == inquiry->series[b].clock && figure_known(rank_run_end(first)) &&
        figure_known(rank_run_end(second)))
        return rank_run_end(second) - rank_run_end(first);
    if (!figure_known(first->dispatch) || !figure_known(second->dispatch))
        return 0;
    if (first->dispatch != second->dispatch && rank_runs_differ_in_program(first, second))
        return 0;
    if (first->dispatch != second->dispatch)
        return first->dispatch < second->dispatch ? INT64_MAX : -INT64_MAX;
    return figure_known(first->duration) && figure_known(second->duration)
               ? second->duration - first->duration
               : 0;
}

static bool has_outcome(const struct inquiry *inquiry, size_t rank, enum rank_outcome outcome)
{
    return inquiry->ranks[rank].run && inquiry->ranks[rank].run->outcome == outcome;
}

/* Of the ranks whose bad run has ended, the one that ended first; `count` if there is none. */
static size_t first_to_end(const struct inquiry *inquiry)
{
    size_t first = inquiry->count;
    for (size_t i = 0; i < inquiry->count; i++)
        if (inquiry->ranks[i].run && !rank_run_is_open(inquiry->ranks[i].run) &&
            (first == inquiry->count || ended_before(inquiry, i, first) > 0))
            first = i;
    return first;
}

/* A run that was cut short is a cause only if another rank went on well beyond it. */
static bool was_outlasted(const struct inquiry *inquiry, size_t rank)
{
    const struct rank_run *const run = inquiry->ranks[rank].run;
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_series *const other = &inquiry->series[i];
        const struct rank_run *const bad = inquiry->ranks[i].run;
        if (!bad) {
            if (other->live && other->count > 0 && rank_run_is_open(&other->runs[other->count - 1]))
                return true;
            continue;
        }
        const bool undated = !figure_known(run->duration) || !figure_known(bad->duration);
        if (ended_before(inquiry, rank, i) > TOGETHER ||
            (bad->outcome == RANK_RUN_STALLED && other->live) ||
            (undated && bad->outcome == RANK_RUN_TIMED_OUT && bad->dispatch >= run->dispatch))
            return true;
    }
    return false;
}

static void change_role(const struct inquiry *inquiry, enum rank_role from, enum rank_role to)
{
    for (size_t i = 0; i < inquiry->count; i++)
        if (inquiry->ranks[i].role == from)
            inquiry->ranks[i].role = to;
}

/* Makes suspects of the ranks that failed before anything else went wrong, and victims of the rest.
 */
static void find_own_failures(const struct inquiry *inquiry)
{
    const size_t first = first_to_end(inquiry);
    for (size_t i = 0; i < inquiry->count; i++) {
        struct rank_finding *const rank = &inquiry->ranks[i];
        if (!rank->run)
            continue;
        rank->role = ROLE_VICTIM;
        if (rank->run->outcome < RANK_RUN_CUT_SHORT)
            continue;
        const bool follows = ended_before(inquiry, first, i) > TOGETHER;
        const bool failed = rank->run->outcome == RANK_RUN_FAILED;
        const bool repeats_first = has_outcome(inquiry, first, RANK_RUN_FAILED) &&
                                   inquiry->ranks[first].run->symptom == rank->run->symptom;
        if (failed ? !follows || repeats_first : !follows && was_outlasted(inquiry, i))
            rank->role = ROLE_SUSPECT;
    }

    /* Beside a failure with a known cause, a rank that was merely cut short is a consequence. */
    bool has_cause = false;
    for (size_t i = 0; i < inquiry->count; i++)
        has_cause |=
            inquiry->ranks[i].role == ROLE_SUSPECT && has_outcome(inquiry, i, RANK_RUN_FAILED);
    for (size_t i = 0; has_cause && i < inquiry->count; i++)
        if (has_outcome(inquiry, i, RANK_RUN_CUT_SHORT))
            inquiry->ranks[i].role = ROLE_VICTIM;
}

static enum job_kind judge_own_failures(const struct inquiry *inquiry)
{
    inquiry->result->dispatch =
        inquiry->ranks[inquiry_earliest(inquiry, ROLE_SUSPECT)].run->dispatch;
    if (inquiry_count(inquiry, ROLE_SUSPECT) == inquiry->count) {
        const size_t odd = inquiry_find_odd_symptom(inquiry, ROLE_SUSPECT);
        change_role(inquiry, ROLE_SUSPECT, ROLE_VICTIM);
        if (odd == inquiry->count)
            return JOB_NO_ODD_RANK;
        inquiry->ranks[odd].role = ROLE_SUSPECT;
    }
    return JOB_RANK_FAILED_FIRST;
}

struct job_judgement job_judge(const struct rank_series *series, size_t count)
{
    struct job_judgement result = {.ranks = memory_new(count, sizeof *result.ranks)};
    const struct inquiry inquiry = {series, count, &result, result.ranks};
    if (find_bad_runs(&inquiry)) {
        find_own_failures(&inquiry);
        result.kind = inquiry_count(&inquiry, ROLE_SUSPECT) > 0 ? judge_own_failures(&inquiry)
                                                                : job_judge_waits(&inquiry);
    }
    result.is_bad = result.kind != JOB_FINE;
    if (!result.is_bad) {
        for (size_t i = 0; i < count; i++)
            result.ranks[i] = (struct rank_finding){0};
        result.dispatch = UNKNOWN;
        job_find_stragglers(series, count, &result);
    }
    for (size_t i = 0; i < count; i++)
        if (result.ranks[i].role == ROLE_FINE && series[i].count == 0 &&
            (!series[i].counted || series[i].cut_off))
            result.ranks[i].role = ROLE_UNKNOWN;
    return result;
}
