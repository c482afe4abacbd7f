#include "model/intake/eviction.h"

#include "base/format.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/log_match.h"
#include "model/run/seek.h"
#include "model/summary/pass_fail.h"

enum {
    RECENT_RUNS = 8,
    RECENT_FAILED_RUNS = 32
};

struct choice {
    struct source *source;
    size_t index;
};

static bool has_failed(const struct run *run)
{
    return run->ended && run->failed;
}

static size_t foldable(const struct run *run)
{
    return run->history ? history_foldable(run->history) : 0;
}

static bool is_past(const struct run *run)
{
    return run->ended && !run->log_only && run != source_latest_run(run->source);
}

static bool is_past_and_good(const struct run *run)
{
    return is_past(run) && !has_failed(run);
}

static bool is_good_with_detail(const struct run *run)
{
    return is_past_and_good(run) && foldable(run) > 0;
}

/* The last records of a failed run are the ones that explain it. */
static bool has_early_detail(const struct run *run)
{
    return foldable(run) > (run->ended ? 2 : 1);
}

static bool has_detail(const struct run *run)
{
    return foldable(run) > 0;
}

/* What to give up, the least missed first. */
static const struct sacrifice {
    bool (*suits)(const struct run *run);
    bool whole_run;
} SACRIFICES[] = {
    {is_good_with_detail, false}, {has_early_detail, false}, {is_past_and_good, true},
    {has_detail, false},          {is_past, true},
};

static void keep_fullest(struct evicted_runs *evicted, double percent)
{
    evicted->fullest = percent > evicted->fullest ? percent : evicted->fullest;
}

void eviction_keep_fullest(struct session *session, struct source *source, const struct run *run)
{
    struct snapshot snapshot;
    snapshot_latest(&snapshot, run);
    const double percent = pass_fail_fullest(&snapshot).percent;
    keep_fullest(&source->evicted, percent);
    keep_fullest(&session->evicted, percent);
}

static void count_evicted(struct evicted_runs *evicted, enum verdict_kind kind)
{
    evicted->count++;
    evicted->by_kind[kind]++;
}

void eviction_evict_run(struct session *session, struct source *source, size_t index)
{
    struct run *const run = source->runs.items[index];
    const enum verdict_kind kind = verdict_kind_of(run);
    eviction_keep_fullest(session, source, run);
    count_evicted(&source->evicted, kind);
    count_evicted(&session->evicted, kind);
    log_match_forget(session, run);
    session_remove_run(session, source, index);
}

/* The oldest run that suits; of runs still going, the one with the most to give. */
static bool choose(const struct session *session, bool (*suits)(const struct run *run),
                   struct choice *choice)
{
    const struct run *best = NULL;
    ARRAY_EACH (source, &session->sources) {
        for (size_t i = 0; i < (*source)->runs.count; i++) {
            const struct run *const run = (*source)->runs.items[i];
            if (!suits(run))
                continue;
            const bool both_going = best && !best->ended && !run->ended;
            if (!best || (both_going ? foldable(run) > foldable(best) : run->order < best->order)) {
                best = run;
                *choice = (struct choice){*source, i};
            }
            break;
        }
    }
    return best != NULL;
}

static bool give_up(struct session *session, const struct sacrifice *sacrifice)
{
    struct choice choice = {0};
    if (!choose(session, sacrifice->suits, &choice))
        return false;
    if (sacrifice->whole_run) {
        eviction_evict_run(session, choice.source, choice.index);
        return true;
    }
    struct run *const run = choice.source->runs.items[choice.index];
    session->bytes -= run_bytes(run);
    run_fold_history(run);
    session->bytes += run_bytes(run);
    return true;
}

/* Without this, runs folded down to their totals would in time leave no room for any detail. */
static bool too_many_runs(const struct session *session)
{
    enum {
        FOLDED_RUN_BYTES = 8 << 10
    };
    size_t runs = 0;
    ARRAY_EACH (source, &session->sources)
        runs += (*source)->runs.count;
    return runs * FOLDED_RUN_BYTES > (size_t)session->settings.history_bytes / 2;
}

static bool give_up_something(struct session *session)
{
    if (too_many_runs(session) && give_up(session, &(struct sacrifice){is_past_and_good, true}))
        return true;
    for (size_t i = 0; i < COUNT_OF(SACRIFICES); i++)
        if (give_up(session, &SACRIFICES[i]))
            return true;
    return false;
}

static void keep_recent(struct session *session, struct source *source)
{
    size_t failed = 0;
    for (size_t i = source->runs.count > RECENT_RUNS ? source->runs.count - RECENT_RUNS : 0;
         i-- > 0;) {
        const struct run *const run = source->runs.items[i];
        if (is_past(run) && (!has_failed(run) || ++failed > RECENT_FAILED_RUNS))
            eviction_evict_run(session, source, i);
    }
}

void eviction_enforce(struct session *session)
{
    if (session->settings.retention == RETAIN_RECENT) {
        ARRAY_EACH (source, &session->sources)
            keep_recent(session, *source);
    } else if (session->settings.retention == RETAIN_HISTORY) {
        while (session->bytes > (size_t)session->settings.history_bytes)
            if (!give_up_something(session))
                break;
    }
}

static bool is_past_and_whole(const struct run *run)
{
    return is_past_and_good(run) && run->records > 0;
}

bool eviction_admit_run(struct session *session, struct error *error)
{
    enum {
        LEAST_LIMIT = 1 << 20
    }; /* --history is about records, and may be tiny */
    const int64_t limit = figure_max(session->settings.history_bytes, LEAST_LIMIT);
    while (session->settings.retention == RETAIN_SUMMARIES && session->bytes > (size_t)limit)
        if (!give_up(session, &(struct sacrifice){is_past_and_whole, true}))
            return error_set(
                error, "%s runs pass the limit of %s of memory; name fewer, or raise --history",
                format_exact((int64_t)session->runs_begun).text, format_bytes(limit).text);
    return true;
}
