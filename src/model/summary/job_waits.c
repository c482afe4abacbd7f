#include "model/summary/job_waits.h"

#include <stdlib.h>

/* Did the two take part in the same work in that dispatch? Stages of a pipeline don't. */
static bool ran_together(const struct rank_series *rank, const struct rank_run *run,
                         const struct rank_series *waiter)
{
    const struct rank_run *const theirs = rank_series_find(waiter, run->dispatch);
    if (!theirs)
        return true;
    if (rank_runs_differ_in_program(run, theirs))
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

/* A link may drop long after the wait that matters, as when the job is over. */
static bool was_watched_during_wait(const struct rank_series *rank, const struct rank_run *last,
                                    const struct rank_series *waiter, const struct rank_run *wait)
{
    if (!rank->cut_off)
        return true;
    if (!last || !figure_known(rank_run_end(last)) || !figure_known(wait->duration) ||
        rank_run_is_open(wait))
        return false;
    return rank->seen_until - rank_run_end(last) >=
           figure_sum(rank_series_idle_before(waiter, wait), wait->duration / 2);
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
                           : !rank->counted || !was_watched_during_wait(rank, last, waiter, wait))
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
        waits.failed |= run->outcome > RANK_RUN_OVERDUE;
        const struct rank_run *const previous = rank_series_before(&inquiry->series[i], dispatch);
        waits.long_enough |=
            waits.stuck || run->outcome == RANK_RUN_OVERDUE ||
            (run->duration > 2 * TOGETHER && (!previous || run->duration / 2 > previous->duration));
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
        (waits->stuck ||
         (!waits->is_warm_up && (waits->failed || found[HAS_FINISHED] < waits->count))))
        return HAS_FINISHED;
    return UNRELATED;
}

/* When a whole job is killed, it is chance which ranks are in a run at that moment. */
static bool all_exited_together(const struct inquiry *inquiry)
{
    const struct rank_series *const first = inquiry->series;
    for (const struct rank_series *rank = first; rank < first + inquiry->count; rank++)
        if (!rank->exited ||
            (rank->clock == first->clock && llabs(rank->seen_until - first->seen_until) > TOGETHER))
            return false;
    return true;
}

/* Nobody is missing. The waiting ranks are suspects if they stand out; else there is none. */
static enum job_kind judge_waiters(const struct inquiry *inquiry, const struct waits *waits,
                                   const size_t found[WHEREABOUTS_COUNT])
{
    if (!waits->failed)
        return JOB_FINE;
    const size_t victims = inquiry_count(inquiry, ROLE_VICTIM);
    const size_t elsewhere = inquiry->count - victims - found[UNREADABLE];
    const bool alone = victims == 1 && elsewhere > 0 && found[UNREADABLE] == 0 &&
                       (waits->long_enough || !all_exited_together(inquiry));
    if (alone || (waits->long_enough && found[HAS_FINISHED] > waits->count)) {
        for (size_t i = 0; i < inquiry->count; i++)
            if (waits_in(&inquiry->ranks[i], inquiry->result->dispatch))
                inquiry->ranks[i].role = ROLE_SUSPECT;
        return JOB_RANK_FAILED_FIRST;
    }
    const size_t odd =
        waits->stuck ? inquiry_find_odd_symptom(inquiry, ROLE_VICTIM) : inquiry->count;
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
    if (!first || !second || rank_runs_differ_in_program(first, second))
        return 0;
    const int64_t idle_a = rank_series_idle_before(a, first);
    const int64_t idle_b = rank_series_idle_before(b, second);
    if (figure_known(idle_a) && figure_known(idle_b))
        return idle_a - idle_b;
    return a->clock == b->clock && figure_known(first->started) && figure_known(second->started)
               ? first->started - second->started
               : 0;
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

/* Ranks that wait alike don't all cross the limit for a stall at the same moment. */
static void add_paused_ranks(const struct inquiry *inquiry, int64_t dispatch)
{
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct rank_run *const run = rank_series_find(&inquiry->series[i], dispatch);
        if (run && run->outcome == RANK_RUN_PAUSED && inquiry->ranks[i].role == ROLE_FINE)
            inquiry->ranks[i] = (struct rank_finding){ROLE_VICTIM, .run = run};
    }
}

enum job_kind job_judge_waits(const struct inquiry *inquiry)
{
    const size_t waiter = inquiry_earliest(inquiry, ROLE_VICTIM);
    const int64_t dispatch = inquiry->result->dispatch = inquiry->ranks[waiter].run->dispatch;
    add_paused_ranks(inquiry, dispatch);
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
