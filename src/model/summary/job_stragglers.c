/*
 * In each dispatch, the ranks that ran the same program are compared. A slow rank's run is the
 * longest. A late rank's run is the shortest, because the others' runs include their wait for it.
 * docs/jobs.md explains the thresholds.
 */
#include "model/summary/job_stragglers.h"

#include "base/array.h"
#include "base/clock.h"

#define LATE_ONCE SECOND              /* enough to name a rank for a single dispatch */
#define LATE_AT_START (2 * SECOND)    /* the same in its first, when processes are still starting */
#define LATE_OFTEN (20 * MILLISECOND) /* enough if it happens again and again */
#define LEAST_EXCESS MILLISECOND

/* Healthy ranks differ by up to 1.7 times in one dispatch, but not always the same way round. */
static const double MUCH_SLOWER = 2.0;
static const double SLOWER = 1.4;
static const double SAME_PACE = 1.1;

enum {
    FEWEST_COMPARED = 3,
    SHORT_WINDOW = 8, /* dispatches, of which one may be an exception */
    LONG_WINDOW = 32, /* of which three may be */
    LONG_JOB = 10,    /* from this many dispatches on, a log may be cut between two ranks' runs */
};

/* How often, and how badly, one rank has stood out in one way. */
struct pattern {
    uint32_t strong; /* a bit for each compared dispatch, the latest lowest */
    uint32_t weak;
    bool established;
    struct rank_finding worst;
};

struct rank_state {
    size_t next; /* its first run that has yet to be compared */
    size_t stage;
    struct pattern late;
    struct pattern slow;
};

/* One rank's run in the dispatch that is being compared. */
struct entry {
    size_t stage;
    int64_t program;
    int64_t duration;
    const struct rank_run *run;
    const struct rank_series *series;
    struct rank_state *state;
};

static const struct rank_run *last_numbered(const struct rank_series *series)
{
    size_t count = series->count;
    while (count > 0 && !figure_known(series->runs[count - 1].dispatch))
        count--;
    return count > 0 ? &series->runs[count - 1] : NULL;
}

/* Live ranks are not all read at one instant, so their counts differ; but not their pace. */
static bool have_same_pace(const struct rank_series *a, const struct rank_series *b, int64_t last)
{
    const int64_t first = figure_max(a->runs[0].dispatch, b->runs[0].dispatch);
    const struct rank_run *const runs[] = {rank_series_find(a, first), rank_series_find(a, last),
                                           rank_series_find(b, first), rank_series_find(b, last)};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (!runs[i] || !figure_known(runs[i]->started))
            return false;
    const int64_t of_a = runs[1]->started - runs[0]->started;
    const int64_t of_b = runs[3]->started - runs[2]->started;
    return first < last &&
           (double)figure_max(of_a, of_b) <= SAME_PACE * (double)figure_min(of_a, of_b);
}

/* Ranks that do different numbers of runs are stages of a pipeline, and are not compared. */
static bool are_in_step(const struct rank_series *a, const struct rank_series *b)
{
    const struct rank_run *const last_a = last_numbered(a);
    const struct rank_run *const last_b = last_numbered(b);
    if (!last_a || !last_b)
        return false;
    const int64_t common = figure_min(last_a->dispatch, last_b->dispatch);
    const int64_t lead = figure_max(last_a->dispatch, last_b->dispatch) - common;
    const bool live = a->live || b->live;
    return lead == 0 || (lead == 1 && (live || common >= LONG_JOB)) ||
           (live && have_same_pace(a, b, common));
}

static void assign_stages(const struct rank_series *series, size_t count, struct rank_state *states)
{
    for (size_t i = 0; i < count; i++) {
        size_t leader = 0;
        while (leader < i &&
               (states[leader].stage != leader || !are_in_step(&series[leader], &series[i])))
            leader++;
        states[i].stage = leader;
    }
}

static int count_latest(uint32_t bits, int window)
{
    return __builtin_popcount(bits << (LONG_WINDOW - window));
}

static void pattern_add(struct pattern *pattern, const struct entry *entry, bool strong, bool weak,
                        int64_t excess, int64_t peers)
{
    struct rank_finding *const worst = &pattern->worst;
    pattern->strong = pattern->strong << 1 | strong;
    pattern->weak = pattern->weak << 1 | weak;
    worst->compared++;
    if (!weak)
        return;
    worst->times++;
    worst->own_total = figure_sum(worst->own_total, entry->duration);
    worst->peers_total = figure_sum(worst->peers_total, peers);
    pattern->established |= count_latest(pattern->strong, SHORT_WINDOW) >= SHORT_WINDOW - 1 ||
                            count_latest(pattern->weak, LONG_WINDOW) >= LONG_WINDOW - 3;
    if (excess > worst->excess) {
        worst->run = entry->run;
        worst->excess = excess;
        worst->peers = peers;
    }
}

/* A job too short to fill a window counts if nearly all of its dispatches agree. */
static bool pattern_holds(const struct pattern *pattern)
{
    const int64_t compared = pattern->worst.compared;
    const int64_t strong = count_latest(pattern->strong, LONG_WINDOW);
    return pattern->established ||
           (compared >= FEWEST_COMPARED && compared <= LONG_WINDOW &&
            (4 * strong > 3 * compared ||
             (compared > SHORT_WINDOW && pattern->worst.times == compared)));
}

enum lateness {
    NOT_LATE,
    LATE,
    LATE_UNLESS_OTHERS_SLOW, /* half the ranks are long, on another host: it looks the same */
};

/* A run that is shorter than the median by `lead`: did it begin late, or have less to do? */
static enum lateness check_start(const struct entry *peers, size_t count, const struct entry *entry,
                                 int64_t lead)
{
    const struct entry *const median = &peers[count / 2];
    for (const struct entry *peer = median; peer < peers + count; peer++)
        if (peer->series->clock == entry->series->clock && figure_known(peer->run->started) &&
            figure_known(entry->run->started))
            return entry->run->started - peer->run->started >= lead / 2 &&
                           rank_run_end(peer->run) > entry->run->started
                       ? LATE
                       : NOT_LATE;

    const bool outnumbered = median->duration - peers[(count - 1) / 2].duration < lead / 2;
    const int64_t idle = rank_series_idle_before(entry->series, entry->run);
    const int64_t others_idle = rank_series_idle_before(median->series, median->run);
    if (!figure_known(idle) || !figure_known(others_idle))
        return outnumbered ? LATE : NOT_LATE;
    if (idle - others_idle < lead / 2)
        return NOT_LATE;
    return outnumbered ? LATE : LATE_UNLESS_OTHERS_SLOW;
}

/* True if the others' runs are long only because they waited for this one. */
static bool check_late(const struct entry *peers, size_t count, const struct entry *entry)
{
    const int64_t waited = peers[count / 2].duration;
    const int64_t lead = waited - entry->duration;
    const bool notable = lead >= LATE_OFTEN && lead >= entry->duration / 2;
    const enum lateness lateness = notable ? check_start(peers, count, entry, lead) : NOT_LATE;
    const bool strong = lateness != NOT_LATE && lead >= entry->duration;
    struct pattern *const late = &entry->state->late;
    pattern_add(late, entry, strong, lateness != NOT_LATE, lead, waited);
    late->established |= strong && lead >= (entry->run->dispatch <= 1 ? LATE_AT_START : LATE_ONCE);
    return lateness == LATE;
}

static void check_slow(const struct entry *entry, int64_t usual)
{
    const int64_t excess = entry->duration - usual;
    const double ratio =
        excess >= LEAST_EXCESS ? (double)entry->duration / (double)figure_max(usual, 1) : 1;
    pattern_add(&entry->state->slow, entry, ratio >= MUCH_SLOWER, ratio >= SLOWER, excess, usual);
}

/* The peers are in order of duration. */
static void compare_peers(const struct entry *peers, size_t count)
{
    size_t late = 0;
    for (size_t i = 0; i < count; i++)
        late += check_late(peers, count, &peers[i]);
    const bool is_warm_up = peers->run->dispatch <= 1;
    for (size_t i = late; !is_warm_up && i < count; i++)
        check_slow(&peers[i], peers[late + (count - late - 1) / 2].duration);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *const a = left;
    const struct entry *const b = right;
    if (a->stage != b->stage)
        return a->stage < b->stage ? -1 : 1;
    if (a->program != b->program)
        return a->program < b->program ? -1 : 1;
    if (a->duration != b->duration)
        return a->duration < b->duration ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

static void compare_dispatch(struct entry *entries, size_t count)
{
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].stage == entries[first].stage &&
               entries[end].program == entries[first].program)
            end++;
        if (end - first > 1)
            compare_peers(&entries[first], end - first);
    }
}

static int64_t next_dispatch(const struct rank_series *series, const struct rank_state *state)
{
    return state->next < series->count ? figure_or(series->runs[state->next].dispatch, INT64_MAX)
                                       : INT64_MAX;
}

static void compare_all(const struct rank_series *series, size_t count, struct rank_state *states)
{
    struct entry *const entries = memory_new(count, sizeof *entries);
    for (;;) {
        int64_t dispatch = INT64_MAX;
        for (size_t i = 0; i < count; i++)
            dispatch = figure_min(dispatch, next_dispatch(&series[i], &states[i]));
        if (dispatch == INT64_MAX)
            break;
        size_t used = 0;
        for (size_t i = 0; i < count; i++) {
            if (next_dispatch(&series[i], &states[i]) != dispatch)
                continue;
            const struct rank_run *const run = &series[i].runs[states[i].next++];
            if (run->outcome <= RANK_RUN_UNSEEN && figure_known(run->duration))
                entries[used++] = (struct entry){states[i].stage, run->program, run->duration, run,
                                                 &series[i],      &states[i]};
        }
        compare_dispatch(entries, used);
    }
    free(entries);
}

/* False if no rank has that pattern. */
static bool name_suspects(const struct rank_state *states, size_t count, enum job_kind kind,
                          struct job_judgement *result)
{
    int64_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pattern *const pattern =
            kind == JOB_RANK_SLOW ? &states[i].slow : &states[i].late;
        if (!pattern_holds(pattern))
            continue;
        result->kind = kind;
        result->ranks[i] = pattern->worst;
        result->ranks[i].role = ROLE_SUSPECT;
        result->ranks[i].ongoing = count_latest(pattern->weak, SHORT_WINDOW) > 0;
        if (pattern->worst.excess > worst) {
            worst = pattern->worst.excess;
            result->dispatch = pattern->worst.run->dispatch;
        }
    }
    return result->kind == kind;
}

static void name_those_who_waited(const struct rank_series *series, size_t count,
                                  const struct rank_state *states, struct job_judgement *result)
{
    size_t late = 0;
    while (!result->ranks[late].run || result->ranks[late].run->dispatch != result->dispatch)
        late++;
    const struct rank_finding *const suspect = &result->ranks[late];
    for (size_t i = 0; i < count; i++) {
        const struct rank_run *const run = rank_series_find(&series[i], result->dispatch);
        if (result->ranks[i].role == ROLE_FINE && states[i].stage == states[late].stage && run &&
            run->program == suspect->run->program &&
            run->duration - suspect->run->duration >= suspect->excess / 2)
            result->ranks[i] = (struct rank_finding){ROLE_VICTIM, .run = run};
    }
}

void job_find_stragglers(const struct rank_series *series, size_t count,
                         struct job_judgement *result)
{
    struct rank_state *const states = memory_new(count, sizeof *states);
    assign_stages(series, count, states);
    compare_all(series, count, states);
    if (!name_suspects(states, count, JOB_RANK_SLOW, result) &&
        name_suspects(states, count, JOB_RANK_LATE, result))
        name_those_who_waited(series, count, states, result);
    free(states);
}
