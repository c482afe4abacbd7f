#include "app/failure_watch.h"

#include "base/clock.h"
#include "base/hash.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/intake/intake.h"

#define LOG_DELAY (500 * MILLISECOND)

/* A run has an id for each of its log groups, and one of its own unless it is only those. */
static size_t id_count(const struct run *run)
{
    return run->log_groups.count + (run->source->info.kind != SOURCE_LOG);
}

static uint64_t id_at(const struct run *run, size_t index)
{
    if (index == run->log_groups.count)
        return hash_number(hash_number(HASH_START, run->source->key), run->key);
    const struct log_group *const group = run->log_groups.items[index];
    return hash_number(hash_number(HASH_START, group->log->key), group->serial);
}

static struct known_failure *find_id(const struct failure_watch *watch, uint64_t id)
{
    ARRAY_EACH (known, &watch->known)
        if (known->id == id)
            return known;
    return NULL;
}

/* What is known under any of the run's ids. */
static struct known_failure recall(const struct failure_watch *watch, const struct run *run,
                                   int64_t now)
{
    struct known_failure all = {.found_at = now};
    for (size_t i = 0; i < id_count(run); i++) {
        const struct known_failure *const known = find_id(watch, id_at(run, i));
        if (known) {
            all.found_at = figure_min(all.found_at, known->found_at);
            all.is_reported |= known->is_reported;
        }
    }
    return all;
}

static void remember(struct failure_watch *watch, const struct run *run,
                     struct known_failure failure)
{
    failure.is_current = true;
    for (size_t i = 0; i < id_count(run); i++) {
        failure.id = id_at(run, i);
        struct known_failure *const known = find_id(watch, failure.id);
        if (known)
            *known = failure;
        else
            ARRAY_PUSH(&watch->known, failure);
    }
}

static void check_run(struct failure_watch *watch, const struct run *run, int64_t now, bool is_last)
{
    if (run->ended && !run->failed && run->log_groups.count == 0)
        return;
    struct known_failure failure = recall(watch, run, now);
    if (!failure.is_reported || !run->ended) {
        const enum verdict_kind kind = verdict_kind_of(run);
        const enum severity severity = verdict_kind_severity(kind);
        if (severity < SEVERITY_STALL)
            return; /* it is forgotten, so that a second stall of this run counts again */
        if (!failure.is_reported)
            watch->notice(watch->context, run);
        if (!failure.is_reported &&
            (is_last || severity == SEVERITY_STALL || now - failure.found_at >= LOG_DELAY)) {
            failure.is_reported = true;
            watch->report(watch->context, run, kind);
        }
    }
    remember(watch, run, failure);
}

void failure_watch_check(struct failure_watch *watch, struct session *session, int64_t now,
                         bool is_last)
{
    session_match_logs(session);
    ARRAY_EACH (source, &session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            check_run(watch, *run, now, is_last);
    size_t kept = 0;
    ARRAY_EACH (known, &watch->known) {
        if (known->is_current) {
            known->is_current = false;
            watch->known.items[kept++] = *known;
        }
    }
    watch->known.count = kept;
}

void failure_watch_free(struct failure_watch *watch)
{
    ARRAY_FREE(&watch->known);
}
