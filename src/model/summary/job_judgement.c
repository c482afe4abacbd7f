/* Failures and waits. Only a job that has neither is searched for late and slow ranks. */
#include "model/summary/job_judgement.h"

#include "base/clock.h"
#include "base/memory.h"
#include "model/summary/job_stragglers.h"

/* Ranks that end within this of each other ended together, as when a launcher kills them all. */
#define TOGETHER SECOND

struct inquiry {
    const struct rank_series *series;
    size_t count;
    struct job_judgement *result;
    struct rank_finding *ranks; /* the result's. At first, `run` is the rank's first bad run */
};

static bool is_bad(const struct rank_run *run)
{
    return run->outcome >= RANK_RUN_OVERDUE;
}

static bool programs_differ(const struct rank_run *a, const struct rank_run *b)
{
    return figure_known(a->program) && figure_known(b->program) && a->program != b->program;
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
    if (first->dispatch != second->dispatch && programs_differ(first, second))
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

static size_t count_role(const struct inquiry *inquiry, enum rank_role role)
{
    size_t count = 0;
    for (size_t i = 0; i < inquiry->count; i++)
        count += inquiry->ranks[i].role == role;
    return count;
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

/* The rank with that role whose run has the lowest dispatch number. There must be one. */
static size_t earliest_with(const struct inquiry *inquiry, enum rank_role role)
{
    size_t first = inquiry->count;
    for (size_t i = 0; i < inquiry->count; i++)
        if (inquiry->ranks[i].role == role &&
            (first == inquiry->count || (uint64_t)inquiry->ranks[i].run->dispatch <
                                            (uint64_t)inquiry->ranks[first].run->dispatch))
            first = i;
    return first;
}

/* Among three or more of that role, the only one with another symptom; else `count`. */
static size_t find_odd_symptom(const struct inquiry *inquiry, enum rank_role role)
{
    const struct rank_run *const sample = inquiry->ranks[earliest_with(inquiry, role)].run;
    size_t alike = 0;
    size_t unlike = 0;
    size_t last_alike = 0;
    size_t last_unlike = 0;
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_run *const run = inquiry->ranks[i].run;
        if (inquiry->ranks[i].role != role)
            continue;
        if (run->symptom == 0 || programs_differ(run, sample) ||
            (unlike > 0 && run->symptom != sample->symptom &&
             run->symptom != inquiry->ranks[last_unlike].run->symptom))
            return inquiry->count;
        if (run->symptom == sample->symptom)
            alike++, last_alike = i;
        else
            unlike++, last_unlike = i;
    }
    if (alike + unlike < 3 || (alike != 1 && unlike != 1))
        return inquiry->count;
    return alike == 1 ? last_alike : last_unlike;
}

static enum job_kind judge_own_failures(const struct inquiry *inquiry)
{
    inquiry->result->dispatch = inquiry->ranks[earliest_with(inquiry, ROLE_SUSPECT)].run->dispatch;
    if (count_role(inquiry, ROLE_SUSPECT) == inquiry->count) {
        const size_t odd = find_odd_symptom(inquiry, ROLE_SUSPECT);
        change_role(inquiry, ROLE_SUSPECT, ROLE_VICTIM);
        if (odd == inquiry->count)
            return JOB_NO_ODD_RANK;
        inquiry->ranks[odd].role = ROLE_SUSPECT;
    }
    return JOB_RANK_FAILED_FIRST;
}

/* Did the two take part in the same work in that dispatch? Stages of a pipeline don't. */
static bool ran_together(const struct rank_series *rank, const struct rank_run *run,
                         const struct rank_series *waiter)
{
    const struct rank_run *const theirs = rank_series_find(waiter, run->dispatch);
    if (!theirs)
        return true;
    if (programs_differ(run, theirs))
        return false;
    if (rank->clock != waiter->clock || !figure_known(rank_run_end(run)) ||
        !figure_known(rank_run_end(theirs)))
        return true;
    return run->started - rank_run_end(theirs) <= TOGETHER &&
           theirs->started - rank_run_end(run) <= TOGETHER;
}

/* Every process has ended once the job is over, so what counts is whether it ended first. */
static bool exited_during_wait(const struct rank_series *rank, const struct rank_run *last,
                               const struct rank_series *waiter, const struct rank_run *wait)
{
    if (!rank->exited || (waiter->live && rank_run_is_open(wait)))
        return rank->exited;
    if (!figure_known(rank->seen_until) || !figure_known(wait->duration))
        return false;
    if (rank->clock == waiter->clock && figure_known(wait->started))
        return rank_run_end(wait) - rank->seen_until > TOGETHER;
    return last && figure_known(rank_run_end(last)) &&
           wait->duration - (rank->seen_until - rank_run_end(last)) > TOGETHER;
}

enum whereabouts {
    UNRELATED, /* it has other work, or is still at work in the same run */
    UNREADABLE,
    NEVER_BEGAN,
    HAS_FINISHED,
    HAS_EXITED,
    WHEREABOUTS_COUNT
};

/* Where a rank that does not wait in that dispatch is. Sets the run that shows it. */
static enum whereabouts locate(const struct inquiry *inquiry, size_t index, size_t waiter_index,
                               const struct rank_run **shown)
{
    const struct rank_series *const rank = &inquiry->series[index];
    const struct rank_series *const waiter = &inquiry->series[waiter_index];
    const struct rank_run *const wait = inquiry->ranks[waiter_index].run;
    const struct rank_run *const same = rank_series_find(rank, wait->dispatch);
    const struct rank_run *const last = rank_series_before(rank, wait->dispatch);
    *shown = same ? same : last;
    if (!figure_known(wait->dispatch))
        return UNREADABLE;
    if (same && same->outcome != RANK_RUN_FINISHED)
        return same->outcome == RANK_RUN_UNSEEN ? UNREADABLE : UNRELATED;
    if (same)
        return ran_together(rank, same, waiter) ? HAS_FINISHED : UNRELATED;

    /* If its own count skips a number here, the run took place and was not seen. */
    const size_t next = rank_series_count_before(rank, wait->dispatch);
    if (next < rank->count ? rank->runs[next].number != (last ? last->number : 0) + 1
                           : !rank->counted)
        return UNREADABLE;
    if (last && !ran_together(rank, last, waiter))
        return UNRELATED;
    const struct rank_run *const previous = rank_series_before(waiter, wait->dispatch);
    const bool further_behind = previous && (!last || last->dispatch < previous->dispatch);
    if (further_behind && (!last || rank->clock != waiter->clock || !figure_known(last->started)))
        return UNRELATED;
    return exited_during_wait(rank, last, waiter, wait) ? HAS_EXITED : NEVER_BEGAN;
}

static bool waits_in(const struct rank_finding *rank, int64_t dispatch)
{
    return rank->role == ROLE_VICTIM &&
           (!figure_known(rank->run->dispatch) || rank->run->dispatch == dispatch);
}

/* What the waiting ranks show, taken together. */
struct waits {
    size_t count;
    bool is_warm_up;  /* so nothing says how long the run should take */
    bool stuck;       /* one at least has stalled or timed out */
    bool failed;      /* one at least is more than overdue */
    bool long_enough; /* more than the moment by which ranks differ when all are killed at once */
};

static struct waits waits_in_dispatch(const struct inquiry *inquiry, int64_t dispatch)
{
    struct waits waits = {.is_warm_up = dispatch <= 1};
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_run *const run = inquiry->ranks[i].run;
        if (!waits_in(&inquiry->ranks[i], dispatch))
            continue;
        waits.count++;
        waits.stuck |= run->outcome == RANK_RUN_STALLED || run->outcome == RANK_RUN_TIMED_OUT;
        waits.failed |= run->outcome != RANK_RUN_OVERDUE;
        waits.long_enough |= waits.stuck || run->duration > 2 * TOGETHER;
    }
    return waits;
}

/*
 * The ranks to blame for a wait, or UNRELATED for none. Those that finished are odd only if they
 * are the fewer; and one rank that waits while several never began is itself the odd one.
 */
static enum whereabouts choose_suspects(const size_t found[WHEREABOUTS_COUNT],
                                        const struct waits *waits)
{
    if (!waits->long_enough)
        return UNRELATED;
    if (found[HAS_EXITED] > 0 && (waits->count > 1 || found[HAS_EXITED] == 1))
        return HAS_EXITED;
    if (found[NEVER_BEGAN] > 0 && (waits->count > 1 || found[NEVER_BEGAN] == 1))
        return NEVER_BEGAN;
    if (found[HAS_FINISHED] > 0 && found[HAS_FINISHED] <= waits->count &&
        (waits->failed || (found[HAS_FINISHED] < waits->count && !waits->is_warm_up)))
        return HAS_FINISHED;
    return UNRELATED;
}

/* Nobody is missing. The waiting ranks are suspects if they stand out; else there is none. */
static enum job_kind judge_waiters(const struct inquiry *inquiry, const struct waits *waits,
                                   const size_t found[WHEREABOUTS_COUNT])
{
    if (!waits->failed)
        return JOB_FINE;
    const size_t victims = count_role(inquiry, ROLE_VICTIM);
    const size_t elsewhere = inquiry->count - victims - found[UNREADABLE];
    const bool alone = victims == 1 && elsewhere > 0 && found[UNREADABLE] == 0;
    if (alone || (waits->long_enough && found[HAS_FINISHED] > waits->count)) {
        for (size_t i = 0; i < inquiry->count; i++)
            if (waits_in(&inquiry->ranks[i], inquiry->result->dispatch))
                inquiry->ranks[i].role = ROLE_SUSPECT;
        return JOB_RANK_FAILED_FIRST;
    }
    const size_t odd = waits->stuck ? find_odd_symptom(inquiry, ROLE_VICTIM) : inquiry->count;
    if (odd == inquiry->count)
        return JOB_NO_ODD_RANK;
    inquiry->ranks[odd].role = ROLE_SUSPECT;
    return JOB_RANK_FAILED_FIRST;
}

/* How long after rank b's run in that dispatch rank a's began; 0 if that is not known. */
static int64_t lag_behind(const struct rank_series *a, const struct rank_series *b,
                          int64_t dispatch)
{
    const struct rank_run *const first = rank_series_find(a, dispatch);
    const struct rank_run *const second = rank_series_find(b, dispatch);
    if (!first || !second || programs_differ(first, second))
        return 0;
    const bool same_clock = a->clock == b->clock;
    const int64_t of_a = same_clock ? first->started : rank_series_idle_before(a, first);
    const int64_t of_b = same_clock ? second->started : rank_series_idle_before(b, second);
    return figure_known(of_a) && figure_known(of_b) ? of_a - of_b : 0;
}

/* A rank may begin so late that the others time out first. Its own run may then end either way. */
static bool blame_latecomers(const struct inquiry *inquiry, size_t waiter)
{
    const struct rank_series *const series = inquiry->series;
    const int64_t dispatch = inquiry->result->dispatch;
    for (size_t i = 0; i < inquiry->count; i++)
        if (waits_in(&inquiry->ranks[i], dispatch) &&
            lag_behind(&series[i], &series[waiter], dispatch) < 0)
            waiter = i;
    const struct rank_run *const wait = inquiry->ranks[waiter].run;
    const int64_t least = figure_max(TOGETHER, wait->duration / 2);
    size_t late = 0;
    for (size_t i = 0; i < inquiry->count; i++)
        late += lag_behind(&series[i], &series[waiter], dispatch) >= least;
    if (wait->outcome != RANK_RUN_TIMED_OUT || late == 0 || 2 * late > inquiry->count)
        return false;
    for (size_t i = 0; i < inquiry->count; i++) {
        const int64_t lag = lag_behind(&series[i], &series[waiter], dispatch);
        if (lag >= least)
            inquiry->ranks[i] =
                (struct rank_finding){ROLE_SUSPECT, rank_series_find(&series[i], dispatch),
                                      .excess = lag, .ongoing = true};
    }
    return true;
}

static enum job_kind judge_waits(const struct inquiry *inquiry)
{
    const size_t waiter = earliest_with(inquiry, ROLE_VICTIM);
    const int64_t dispatch = inquiry->result->dispatch = inquiry->ranks[waiter].run->dispatch;
    const struct waits waits = waits_in_dispatch(inquiry, dispatch);
    const struct rank_run *shown = NULL;
    size_t found[WHEREABOUTS_COUNT] = {0};
    for (size_t i = 0; i < inquiry->count; i++)
        if (!waits_in(&inquiry->ranks[i], dispatch))
            found[locate(inquiry, i, waiter, &shown)]++;

    const enum whereabouts guilty = choose_suspects(found, &waits);
    if ((guilty == UNRELATED || guilty == HAS_FINISHED) && blame_latecomers(inquiry, waiter))
        return JOB_RANK_LATE;
    for (size_t i = 0; i < inquiry->count; i++) {
        if (waits_in(&inquiry->ranks[i], dispatch))
            continue;
        const enum whereabouts where = locate(inquiry, i, waiter, &shown);
        if (where == guilty && guilty != UNRELATED)
            inquiry->ranks[i] =
                (struct rank_finding){ROLE_SUSPECT, shown, .gone = where == HAS_EXITED};
        else if (where == UNREADABLE && inquiry->ranks[i].role == ROLE_FINE)
            inquiry->ranks[i].role = ROLE_UNKNOWN;
    }
    if (guilty == UNRELATED)
        return judge_waiters(inquiry, &waits, found);
    return guilty == NEVER_BEGAN ? JOB_RANK_ABSENT : JOB_RANK_LEFT;
}

struct job_judgement job_judge(const struct rank_series *series, size_t count)
{
    struct job_judgement result = {.ranks = memory_new(count, sizeof *result.ranks)};
    const struct inquiry inquiry = {series, count, &result, result.ranks};
    if (find_bad_runs(&inquiry)) {
        find_own_failures(&inquiry);
        result.kind = count_role(&inquiry, ROLE_SUSPECT) > 0 ? judge_own_failures(&inquiry)
                                                             : judge_waits(&inquiry);
    }
    result.is_bad = result.kind != JOB_FINE;
    if (!result.is_bad) {
        for (size_t i = 0; i < count; i++)
            result.ranks[i] = (struct rank_finding){0};
        result.dispatch = UNKNOWN;
        job_find_stragglers(series, count, &result);
    }
    for (size_t i = 0; i < count; i++)
        if (result.ranks[i].role == ROLE_FINE && series[i].count == 0 && !series[i].counted)
            result.ranks[i].role = ROLE_UNKNOWN;
    return result;
}
