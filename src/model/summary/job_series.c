#include "model/summary/job_series.h"

#include <string.h>

#include "base/hash.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"

enum {
    RECENT_RUNS = 256,
    MANY_RANKS = 64,
    RECENT_RUNS_OF_MANY = 48,
    OVERDUE_FACTOR = 5, /* times the usual duration */
    BAD_RUNS_JUDGED = 4 /* at each end of a series: only those can decide the verdict */
};

typedef ARRAY(struct rank_run) rank_run_list;

int64_t dispatch_in_path(const char *path)
{
    const char *const rank = path ? strstr(path, "rank") : NULL;
    for (const char *at = rank; at && (at = strstr(at, "/d")); at++) {
        const size_t digits = strspn(at + 2, "0123456789");
        if (digits > 0 && digits < 10 && at[2 + digits] == '/')
            return strtoll(at + 2, NULL, 10) + 1;
    }
    return UNKNOWN;
}

static int64_t number_of(const struct run *run)
{
    if (run->source->info.kind == SOURCE_PROCESS || run->source->series.count > 0)
        return run->number;
    return figure_or(dispatch_in_path(run->info.path),
                     run->source->info.kind == SOURCE_LOG ? UNKNOWN : run->number);
}

const struct run *job_member_run(const struct job_member *member, const struct rank_run *entry)
{
    ARRAY_EACH (run, &member->logged)
        if (number_of(*run) == entry->number)
            return *run;
    const struct source *const source = member->source;
    for (size_t i = source->runs.count; source->info.kind != SOURCE_LOG && i-- > 0;)
        if (number_of(source->runs.items[i]) == entry->number)
            return source->runs.items[i];
    return NULL;
}

static struct rank_run entry_of(struct earlier_run run)
{
    const enum rank_outcome outcome =
        run.outcome == OUTCOME_FAILED                                    ? RANK_RUN_CUT_SHORT
        : figure_known(run.duration) || run.outcome == OUTCOME_SUCCEEDED ? RANK_RUN_FINISHED
                                                                         : RANK_RUN_UNSEEN;
    return (struct rank_run){
        run.number, run.started, run.duration, run.program, run.number, outcome, 0};
}

static struct rank_run entry_without_times(int64_t number, enum rank_outcome outcome)
{
    return (struct rank_run){number, UNKNOWN, UNKNOWN, UNKNOWN, number, outcome, 0};
}

/* Adds one if there is none with that number. */
static struct rank_run *entry_for(rank_run_list *entries, int64_t number)
{
    size_t at = entries->count;
    while (at > 0 && (uint64_t)entries->items[at - 1].number > (uint64_t)number)
        at--;
    if (at > 0 && entries->items[at - 1].number == number)
        return &entries->items[at - 1];
    ARRAY_RESERVE(entries, entries->count + 1);
    memmove(&entries->items[at + 1], &entries->items[at],
            (entries->count++ - at) * sizeof *entries->items);
    entries->items[at] = entry_without_times(number, RANK_RUN_FINISHED);
    return &entries->items[at];
}

static enum rank_outcome outcome_of(const struct verdict *verdict)
{
    switch (verdict->kind) {
    case VERDICT_FINISHED:
    case VERDICT_RECORDS_LOST:
        return RANK_RUN_FINISHED;
    case VERDICT_RUNNING:
        return RANK_RUN_RUNNING;
    case VERDICT_NO_RECORDS:
    case VERDICT_END_NOT_SEEN:
        return RANK_RUN_UNSEEN;
    case VERDICT_NO_PROGRESS:
        return RANK_RUN_STALLED;
    case VERDICT_KERNEL_STALLED:
    case VERDICT_SCHEDULER_STALLED:
    case VERDICT_RECLAIM_STALLED:
    case VERDICT_TENSOR_WAIT:
        return verdict->stuck.fault[0] ? RANK_RUN_FAILED : RANK_RUN_TIMED_OUT;
    case VERDICT_DIED_IN_SCOPE:
    case VERDICT_KILLED:
    case VERDICT_DRIVER_ERROR:
        return RANK_RUN_CUT_SHORT;
    default:
        return RANK_RUN_FAILED;
    }
}

/* Ranks wait alike if they wait in the same task, whether or not they have timed out yet. */
static uint32_t symptom_of(const struct verdict *verdict, enum rank_outcome outcome)
{
    if (outcome == RANK_RUN_FAILED)
        return (uint32_t)hash_number(hash_number(HASH_START, verdict->kind),
                                     (uint64_t)verdict->code) |
               1;
    return figure_known(verdict->stuck.id)
               ? (uint32_t)hash_number(HASH_START, (uint64_t)verdict->stuck.id) | 1
               : 0;
}

static void judge_run(struct rank_run *entry, const struct run *run, int64_t time)
{
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_at_time(&snapshot, run, figure_or(time, INT64_MAX));
    verdict_of(&verdict, &snapshot);
    entry->outcome = outcome_of(&verdict);
    entry->symptom = symptom_of(&verdict, entry->outcome);
    verdict_free(&verdict);
    if (figure_known(entry->duration))
        return;

    const int64_t seen_until = figure_min(run->last_seen, figure_or(time, INT64_MAX));
    const int64_t started = figure_or(entry->started, run->first_seen);
    const int64_t age =
        figure_known(started) && seen_until >= started ? seen_until - started : UNKNOWN;
    /* A run that ended between two looks was over at once; one that outlived them was not. */
    const bool outlived_input = run->source->gone && run == source_latest_run(run->source);
    if (entry->outcome == RANK_RUN_UNSEEN && outlived_input)
        entry->outcome = RANK_RUN_RUNNING;
    if (entry->outcome >= RANK_RUN_RUNNING)
        entry->duration = figure_max(age, figure_known(time) ? UNKNOWN : run->logged_age);
    const int64_t usual = run_series_usual(&run->source->series, &run->timed.timing);
    if (entry->outcome == RANK_RUN_RUNNING && entry->duration >= run->settings->stall_after &&
        entry->duration / OVERDUE_FACTOR >= usual)
        entry->outcome = RANK_RUN_OVERDUE;
    else if (entry->outcome == RANK_RUN_RUNNING &&
             (outlived_input || !figure_known(snapshot.still_for) ||
              snapshot.still_for >= run->settings->stall_after / 2))
        entry->outcome = RANK_RUN_PAUSED;
}

/* Counts through the earlier runs, and on through the recent ones. */
static struct rank_run entry_at(const struct run_series *series, size_t index)
{
    const size_t earlier = series->earlier.count;
    return entry_of(index < earlier ? series->earlier.items[index]
                                    : earlier_run_of(&series->runs.items[index - earlier].timing));
}

static size_t count_begun(const struct run_series *series, int64_t time)
{
    size_t low = 0;
    for (size_t high = series->earlier.count + series->runs.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (entry_at(series, middle).started <= figure_or(time, INT64_MAX))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_times(rank_run_list *entries, const struct source *source, int64_t time,
                      size_t limit)
{
    const size_t end = count_begun(&source->series, time);
    const size_t first = end > limit ? end - limit : 0;
    ARRAY_RESERVE(entries, end - first + 1);
    for (size_t i = first; i < end; i++) {
        struct rank_run entry = entry_at(&source->series, i);
        if (figure_known(time) && rank_run_end(&entry) > time) {
            entry.duration = UNKNOWN;
            entry.outcome = RANK_RUN_RUNNING;
        }
        ARRAY_PUSH(entries, entry);
    }
    /* A process that was idle when it was found still says how many runs it has done. */
    if (entries->count == 0 && source->info.first_run > 1)
        ARRAY_PUSH(entries, entry_without_times(source->info.first_run - 1, RANK_RUN_FINISHED));
}

static bool needs_verdict(const struct run *run, int64_t time)
{
    return !run->ended || run->failed || run->log_groups.count > 0 ||
           run->end_kind != VERDICT_FINISHED || (figure_known(time) && run->last_seen > time);
}

static void add_verdicts(rank_run_list *entries, const struct source *source, int64_t time)
{
    size_t bad = 0;
    for (size_t i = 0; i < source->runs.count; i++) {
        const struct run *const run = source->runs.items[i];
        if (figure_known(time) && run->first_seen > time)
            continue;
        const bool at_an_end = bad < BAD_RUNS_JUDGED || i + BAD_RUNS_JUDGED >= source->runs.count;
        if (needs_verdict(run, time) && (at_an_end || !run->failed))
            judge_run(entry_for(entries, number_of(run)), run, time);
        else if (run->failed)
            entry_for(entries, number_of(run))->outcome = RANK_RUN_CUT_SHORT;
        else if (source->info.kind != SOURCE_PROCESS)
            entry_for(entries, number_of(run))->outcome = RANK_RUN_FINISHED;
        bad += run->failed;
    }
}

static struct rank_series series_of(const struct session *session, const struct job_member *member,
                                    int64_t time, size_t recent)
{
    const struct source *const source = member->source;
    const bool is_process = source->info.kind == SOURCE_PROCESS;
    const bool gone = source->gone && !(figure_known(time) && source->last_seen > time);
    const bool cut_off = gone && source_is_cut_off(session, source);
    rank_run_list entries = {0};
    if (source->info.kind != SOURCE_LOG) {
        add_times(&entries, source, time, gone && !figure_known(time) ? SIZE_MAX : recent);
        add_verdicts(&entries, source, time);
    }
    ARRAY_EACH (run, &member->logged) {
        struct rank_run *const entry = entry_for(&entries, number_of(*run));
        if (entry->outcome < RANK_RUN_TIMED_OUT)
            judge_run(entry, *run, time);
    }

    if (cut_off && entries.count > 0 && rank_run_is_open(&ARRAY_LAST(&entries))) {
        ARRAY_LAST(&entries).outcome = RANK_RUN_UNSEEN;
        ARRAY_LAST(&entries).duration = UNKNOWN;
    }

    /* A failed run may leave no file, and a log whose level hides timing lines shows no run. */
    const int64_t next = entries.count > 0 ? ARRAY_LAST(&entries).number + 1 : 1;
    const struct dispatch *const sent = job_member_dispatch(session, member, next);
    const bool counted = (is_process || source->logged.log != 0) &&
                         source->info.visibility != VISIBILITY_NONE &&
                         (figure_known(time) || !sent || sent->outcome != 0);
    return (struct rank_series){.runs = entries.items,
                                .count = entries.count,
                                .clock = member->clock,
                                .seen_until =
                                    figure_min(source->last_seen, figure_or(time, INT64_MAX)),
                                .counted = counted,
                                .cut_off = cut_off,
                                .live = is_process && !gone,
                                .exited = is_process && gone && !cut_off && !source->only_logged};
}

static const struct source *log_of(const struct session *session, const struct job_member *member)
{
    const uint64_t key = member->source->logged.log;
    return key != 0 && figure_known(member->rank) ? session_find_source(session, key) : NULL;
}

const struct dispatch *job_member_dispatch(const struct session *session,
                                           const struct job_member *member, int64_t number)
{
    const struct source *const log = log_of(session, member);
    for (size_t i = log ? log->dispatches.count : 0; i-- > 0;) {
        const struct dispatch *const sent = &log->dispatches.items[i];
        if (sent->parent == member->source->info.launcher && sent->worker == member->rank &&
            sent->id <= number)
            return sent->id == number ? sent : NULL;
    }
    return NULL;
}

/* Where the numbering of one member's runs has got to. */
struct numbering {
    size_t next;   /* its first run that has yet to get its dispatch number */
    int64_t shift; /* how many dispatches have left it out so far */
};

static void number_up_to(const struct rank_series *series, struct numbering *numbering, int64_t end)
{
    struct rank_run *const runs = (struct rank_run *)series->runs;
    for (;
         numbering->next < series->count && (uint64_t)runs[numbering->next].number < (uint64_t)end;
         numbering->next++)
        runs[numbering->next].dispatch = figure_sum(runs[numbering->next].number, numbering->shift);
}

/* Runs that were sent out together get one number: the highest that any of their ranks is at. */
static void line_up_group(const struct job_series *series, struct numbering *numberings,
                          const struct dispatch *group, const struct dispatch *end)
{
    int64_t shared = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const struct dispatch *sent = group; sent < end; sent++) {
            const size_t rank = (size_t)sent->worker;
            if (rank >= series->job->members.count || sent->id < 1 ||
                series->job->members.items[rank].rank != sent->worker ||
                series->job->members.items[rank].source->info.launcher != sent->parent)
                continue;
            if (pass == 0) {
                shared = figure_max(shared, figure_sum(sent->id, numberings[rank].shift));
                number_up_to(&series->ranks[rank], &numberings[rank], sent->id);
            } else {
                numberings[rank].shift = shared - sent->id;
            }
        }
    }
}

/* Each rank counts its own runs, so the counts part when one is given a run that others aren't. */
static void line_up_by_parent(const struct job_series *series)
{
    const size_t count = series->job->members.count;
    const struct source *const log = log_of(series->session, &series->job->members.items[0]);
    if (!log || log->dispatches.count == 0)
        return;
    struct numbering *const numberings = memory_new(count, sizeof *numberings);
    const struct dispatch *const last = log->dispatches.items + log->dispatches.count;
    for (const struct dispatch *group = log->dispatches.items, *end = group; group < last;
         group = end) {
        while (end < last && end->parent == group->parent && end->run_id == group->run_id &&
               end->task_slot == group->task_slot)
            end++;
        line_up_group(series, numberings, group, end);
    }
    for (size_t i = 0; i < count; i++)
        number_up_to(&series->ranks[i], &numberings[i], INT64_MAX);
    free(numberings);
}

struct job_series job_series_of(const struct session *session, const struct job_members *job,
                                int64_t time, bool recent_only)
{
    const struct job_series series = {session, job, time,
                                      memory_new(job->members.count, sizeof *series.ranks)};
    const size_t recent = job->members.count > MANY_RANKS ? RECENT_RUNS_OF_MANY : RECENT_RUNS;
    for (size_t i = 0; i < job->members.count; i++)
        series.ranks[i] =
            series_of(session, &job->members.items[i], time, recent_only ? recent : SIZE_MAX);
    line_up_by_parent(&series);
    return series;
}

void job_series_free(struct job_series *series)
{
    for (size_t i = 0; i < series->job->members.count; i++)
        free((void *)series->ranks[i].runs);
    free(series->ranks);
}
