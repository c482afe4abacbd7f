#include "model/intake/placement.h"

#include "model/intake/fit.h"

enum {
    INCIDENT_LIMIT = 1024
};

/* An incident, and the runs that fit it best. */
struct claim {
    struct incident *incident;
    struct source *log;
    ARRAY(struct run *) best;
};

struct placing {
    struct session *session;
    ARRAY(struct run *) runs; /* those with records or counters: not the logs' own */
    ARRAY(struct claim) claims;
};

static bool is_setting(const struct incident *incident)
{
    return incident_find(incident, FACT_IGNORED_SETTING) != NULL;
}

static void drop_incident(struct session *session, struct source *log, size_t index)
{
    struct incident *const incident = log->incidents.items[index];
    struct run *const run = incident->run;
    for (size_t i = 0; run && i < run->incidents.count; i++)
        if (run->incidents.items[i] == incident)
            ARRAY_REMOVE(&run->incidents, i, 1);
    ARRAY_REMOVE(&log->incidents, index, 1);
    incident_free(incident);
    session->logs_unplaced = true;
}

/* A full log gives up what is harmless, then its middle: the first errors explain the rest. */
static size_t least_missed(const struct source *log)
{
    for (size_t i = 0; i + 1 < log->incidents.count; i++)
        if (incident_is_harmless(log->incidents.items[i]))
            return i;
    size_t index = INCIDENT_LIMIT / 2;
    while (index + 1 < log->incidents.count && is_setting(log->incidents.items[index]))
        index++; /* many runs may point to a setting */
    return index;
}

void placement_add_fact(struct session *session, struct source *log, const struct feed_event *event)
{
    incidents_add_fact(&log->incidents, event->fact, event->time);
    if (log->incidents.count > INCIDENT_LIMIT)
        drop_incident(session, log, least_missed(log));
    session->has_logs = session->logs_unplaced = true;
}

void placement_forget(struct session *session, const struct run *run)
{
    for (size_t i = 0; run->incidents.count > 0 && i < session->sources.count; i++) {
        struct source *const log = session->sources.items[i];
        for (size_t at = log->incidents.count; at-- > 0;)
            if (log->incidents.items[at]->run == run)
                drop_incident(session, log, at);
    }
}

static void place(struct incident *incident, struct run *run)
{
    incident->run = run;
    ARRAY_PUSH(&run->incidents, incident);

    /* The earliest error first, where both have a time stamp. */
    struct incident **const items = run->incidents.items;
    const int64_t logged_at = incident->agreed[FIELD_LOGGED_AT];
    for (size_t at = run->incidents.count - 1;
         at > 0 && figure_known(logged_at) && items[at - 1]->agreed[FIELD_LOGGED_AT] > logged_at;
         at--) {
        items[at] = items[at - 1];
        items[at - 1] = incident;
    }
}

static bool lies_beside_a_run(const struct placing *placing, const struct source *log)
{
    ARRAY_EACH (run, &placing->runs)
        if (fit_is_beside(log, *run))
            return true;
    return false;
}

static void add_claim(struct placing *placing, struct source *log, struct incident *incident,
                      bool only_beside)
{
    struct claim claim = {incident, log, {0}};
    int best_score = 1;
    ARRAY_EACH (run, &placing->runs) {
        const int score =
            only_beside && !fit_is_beside(log, *run) ? 0 : fit_score(incident, log, *run);
        if (score > best_score)
            claim.best.count = 0;
        if (score >= best_score) {
            best_score = score;
            ARRAY_PUSH(&claim.best, *run);
        }
    }
    incident->run = NULL;
    incident->fits = claim.best.count;
    incident->contested = false;
    incident->had_candidates = placing->runs.count > 0;
    ARRAY_PUSH(&placing->claims, claim);
}

static void gather(struct placing *placing)
{
    ARRAY_EACH (source, &placing->session->sources) {
        ARRAY_EACH (run, &(*source)->runs) {
            (*run)->incidents.count = 0;
            if (!(*run)->log_only)
                ARRAY_PUSH(&placing->runs, *run);
        }
    }
    ARRAY_EACH (log, &placing->session->sources) {
        const bool only_beside = (*log)->incidents.count > 0 && lies_beside_a_run(placing, *log);
        ARRAY_EACH (incident, &(*log)->incidents)
            if (!is_setting(*incident))
                add_claim(placing, *log, *incident, only_beside);
    }
}

/* One log tells of one run's failure once, so a second telling is of another run. */
static bool can_join(const struct claim *claim, const struct run *run)
{
    const struct incident *const incident = claim->incident;
    ARRAY_EACH (placed, &run->incidents) {
        if (!incidents_agree(*placed, incident))
            return false;
        const bool told_twice =
            (incident_cause(*placed) && incidents_have_same_cause(*placed, incident)) ||
            (incident_find(*placed, FACT_STATUS) && incident_find(incident, FACT_STATUS));
        ARRAY_EACH (sibling, &claim->log->incidents)
            if (told_twice && *sibling == *placed)
                return false;
    }
    return true;
}

static bool wants_same_runs(const struct claim *a, const struct claim *b)
{
    return a->best.count == b->best.count && a->best.items[0] == b->best.items[0] &&
           incident_is_failure(b->incident);
}

/* Several runs fit. That does no harm if the log has the same failure once for each of them. */
static bool can_be_placed(const struct placing *placing, const struct claim *claim)
{
    struct incident *const incident = claim->incident;
    const bool in_order = figure_known(incident->time) &&
                          claim->best.items[0]->source == ARRAY_LAST(&claim->best)->source;
    if (in_order || !incident_is_failure(incident))
        return in_order || claim->best.count == 1;

    size_t alike = 0;
    ARRAY_EACH (other, &placing->claims) {
        if (!wants_same_runs(claim, other))
            continue;
        const bool same = incidents_have_same_cause(incident, other->incident);
        alike += same;
        incident->contested |= !same && !incidents_agree(incident, other->incident);
    }
    return !incident->contested && alike >= claim->best.count;
}

static void place_on_a_run(const struct placing *placing, const struct claim *claim)
{
    if (claim->best.count == 0 || !can_be_placed(placing, claim))
        return;
    /* What is no failure was said as the latest of the runs went on or ended. */
    const bool failure = incident_is_failure(claim->incident);
    for (size_t i = 0; i < claim->best.count && !claim->incident->run; i++) {
        struct run *const run = claim->best.items[failure ? i : claim->best.count - 1 - i];
        if (can_join(claim, run))
            place(claim->incident, run);
    }
}

static struct run *own_run(struct session *session, struct source *log, uint64_t key, int64_t time)
{
    struct run *run = source_find_run(log, key);
    if (!run) {
        const struct run_info info = {log->info.name, UNKNOWN, UNKNOWN};
        const struct feed_event began = {EVENT_RUN_BEGAN, .run = key, .time = time,
                                         .run_info = &info};
        const struct feed_event ended = {EVENT_RUN_ENDED, .time = time,
                                         .run_end = &(struct run_end){ENDING_SEEN, UNKNOWN}};
        run = session_add_run(session, log, &began);
        run->log_only = true;
        session->bytes -= run_bytes(run);
        run_take(run, &ended, &(struct error){""});
        session->bytes += run_bytes(run);
    }
    return run;
}

/* The host's log may have the codes and the device's the cause. NULL unless just one fits. */
static struct run *find_other_half(const struct placing *placing, const struct claim *claim)
{
    struct run *half = NULL;
    for (const struct claim *other = placing->claims.items; other < claim; other++) {
        struct run *const run = other->incident->run;
        const bool both_codes = other->incident->agreed[FIELD_CODE] > 0 &&
                                claim->incident->agreed[FIELD_SCHEDULER_CODE] > 0;
        if (!run || !run->log_only || run == half || !(other->log != claim->log || both_codes) ||
            !incident_is_failure(other->incident) || !can_join(claim, run))
            continue;
        const bool complements = !incident_cause(other->incident) ||
                                 !incident_cause(claim->incident) ||
                                 !incident_find(other->incident, FACT_STATUS) !=
                                     !incident_find(claim->incident, FACT_STATUS);
        if (complements && half)
            return NULL;
        half = complements ? run : half;
    }
    return half;
}

static void place_on_its_own(struct placing *placing, const struct claim *claim)
{
    struct incident *const incident = claim->incident;
    const bool only_waited =
        !incident_is_failure(incident) && !incident_find(incident, FACT_RECONCILE);
    if (incident->run || incident_is_harmless(incident) || (only_waited && placing->runs.count > 0))
        return;
    struct run *const half = incident_is_failure(incident) ? find_other_half(placing, claim) : NULL;
    place(incident,
          half ? half : own_run(placing->session, claim->log, incident->serial, incident->time));
}

/* A log that was read alone and shows nothing still deserves an answer: the run with key 0. */
static void tidy_own_runs(const struct placing *placing, struct source *log)
{
    bool nothing_to_show = log->info.kind == SOURCE_LOG && log->gone && placing->runs.count == 0 &&
                           !figure_known(log->last_seen);
    ARRAY_EACH (claim, &placing->claims)
        nothing_to_show = nothing_to_show && !claim->incident->run;
    if (nothing_to_show)
        own_run(placing->session, log, 0, UNKNOWN);

    for (size_t i = log->runs.count; i-- > 0;) {
        struct run *const run = log->runs.items[i];
        if (run->log_only && run->incidents.count == 0 && !nothing_to_show)
            session_remove_run(placing->session, log, i);
    }
}

/* A setting is ignored for the life of the process, so it is about all of its runs. */
static void spread_settings(const struct placing *placing, const struct source *log)
{
    ARRAY_EACH (incident, &log->incidents) {
        if (!is_setting(*incident))
            continue;
        const bool only_beside = lies_beside_a_run(placing, log);
        ARRAY_EACH (run, &placing->runs)
            if (fit_speaker(*incident, *run) && (!only_beside || fit_is_beside(log, *run)))
                ARRAY_PUSH(&(*run)->incidents, *incident);
        ARRAY_EACH (run, &log->runs)
            ARRAY_PUSH(&(*run)->incidents, *incident);
    }
}

void placement_settle(struct session *session)
{
    struct placing placing = {.session = session};
    gather(&placing);
    ARRAY_EACH (claim, &placing.claims)
        place_on_a_run(&placing, claim);
    ARRAY_EACH (claim, &placing.claims)
        place_on_its_own(&placing, claim);
    ARRAY_EACH (source, &session->sources) {
        tidy_own_runs(&placing, *source);
        spread_settings(&placing, *source);
    }
    ARRAY_EACH (claim, &placing.claims) {
        struct run *const run = claim->incident->run;
        if (run && run->ended && incident_is_failure(claim->incident))
            run->failed = true;
        ARRAY_FREE(&claim->best);
    }
    ARRAY_FREE(&placing.claims);
    ARRAY_FREE(&placing.runs);
}
