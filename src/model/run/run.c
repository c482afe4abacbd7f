#include "model/run/run.h"

#include <string.h>

#include "base/text.h"
#include "model/run/packing.h"
#include "model/run/source.h"

enum {
    RAISE_LIMIT = 1024,
    SITE_CACHE_SIZE = 64
};

/* Turns a batch's site numbers into the run's, looking each name up about once a batch. */
struct site_cache {
    uint32_t theirs[SITE_CACHE_SIZE]; /* plus one */
    uint16_t ours[SITE_CACHE_SIZE];
};

/* With no totals: they are large, and a log may have millions of runs. */
static struct run *new_bare_run(const struct source *source, const struct settings *settings)
{
    struct run *const run = memory_new(1, sizeof *run);
    run->source = source;
    run->settings = settings;
    run->visibility = source->info.visibility;
    run->first_seen = run->last_seen = run->timeline.progressed = UNKNOWN;
    run->end.code = run->failed_at = run->logged_age = UNKNOWN;
    run->stopped_at = run->resumed_at = UNKNOWN;
    run->usual_pause = source->usual_pause;
    run->status = run_status_new();
    run->observed = observation_new();
    run->timed = (struct timed_run){.timing = run_timing_new(UNKNOWN), .slow = NOT_SLOW};
    return run;
}

struct run *run_new_logged(const struct source *source, const struct settings *settings)
{
    struct run *const run = new_bare_run(source, settings);
    run->info = (struct run_info){.epoch = UNKNOWN, .started = UNKNOWN};
    run->end_percent = -1;
    run->log_only = true;
    return run;
}

struct run *run_new(const struct source *source, const struct settings *settings,
                    const struct feed_event *began)
{
    struct run *const run = new_bare_run(source, settings);
    run->key = began->run;
    run->info = *began->run_info;
    run->info.path = text_copy_safe(run->info.path);
    run->first_seen = run->last_seen = run->timeline.progressed = began->time;
    run->totals = memory_new(1, sizeof *run->totals);
    run_totals_init(run->totals);
    if (settings->retention == RETAIN_HISTORY)
        run->history = history_new();
    return run;
}

void run_free(struct run *run)
{
    for (int ring = 0; ring < RING_LIMIT; ring++)
        owners_free(&run->owners[ring]);
    free((void *)run->info.path);
    free(run->totals);
    buffer_free(&run->packed_totals);
    sites_free(&run->sites);
    site_tree_free(&run->site_tree);
    site_tree_free(&run->folded_sites);
    timeline_free(&run->timeline);
    task_history_free(&run->tasks);
    kernel_names_free(&run->names);
    history_free(run->history);
    ARRAY_FREE(&run->raises);
    ARRAY_FREE(&run->gap_skips);
    ARRAY_FREE(&run->log_groups);
    free(run);
}

size_t run_bytes(const struct run *run)
{
    enum {
        BYTES_PER_SITE = 80
    };
    size_t bytes = sizeof *run + ARRAY_BYTES(&run->raises) + timeline_bytes(&run->timeline) +
                   ARRAY_BYTES(&run->site_tree.nodes) + ARRAY_BYTES(&run->folded_sites.nodes) +
                   run->sites.names.count * BYTES_PER_SITE;
    for (int ring = 0; ring < run->ring_count; ring++)
        bytes += ARRAY_BYTES(&run->owners[ring].ranges);
    bytes += task_history_bytes(&run->tasks) + kernel_names_bytes(&run->names);
    bytes += run->totals ? sizeof *run->totals : run->packed_totals.room;
    return bytes + (run->history ? history_bytes(run->history) : 0);
}

static bool add_to_sites(void *tree, const struct run_totals *totals, const struct sample *sample)
{
    site_tree_add(tree, totals, sample);
    return true;
}

void run_add_to_sites(const struct run *run, int64_t first, int64_t end, struct site_tree *tree)
{
    history_walk(run, first, end, add_to_sites, tree);
}

void run_fold_history(struct run *run)
{
    const int64_t end = history_next_fold_end(run->history);
    if (run->ended && end == run->records)
        site_tree_free(&run->folded_sites);
    else
        run_add_to_sites(run, history_first_record(run), end, &run->folded_sites);
    history_fold(run->history);
}

const struct run_totals *run_current_totals(const struct run *run, struct run_totals *room)
{
    if (run->totals)
        return run->totals;
    struct unpacker packed = unpacker_of(&run->packed_totals);
    run_totals_init(room);
    if (run->packed_totals.length > 0)
        unpack_totals(&packed, room);
    return room;
}

const struct timed_run *run_timed(const struct run *run)
{
    const struct timed_run *const recent = run_series_find(&run->source->series, run->number);
    return recent ? recent : &run->timed;
}

int64_t run_record_number(const struct run *run, int64_t index)
{
    for (size_t i = run->gap_skips.count; i-- > 0;)
        if (index >= run->gap_skips.items[i].index)
            return figure_sum(index, run->gap_skips.items[i].total);
    return index;
}

struct label run_record_label(const struct run *run, int64_t index)
{
    return format_exact(run_record_number(run, index));
}

int64_t run_record_index(const struct run *run, int64_t number)
{
    int64_t index = number;
    ARRAY_EACH (skip, &run->gap_skips)
        if (index >= skip->index)
            index = figure_max(number - skip->total, skip->index);
    return index;
}

bool run_ends_in_gap(const struct run *run)
{
    return run->ended && run->info.spans_gap && run->sent < run->observed.scope_stats.collected;
}

const char *run_site(const struct run *run, uint16_t site)
{
    return sites_name(&run->sites, site);
}

/* The runtime gives this site to the root scope, and to any opened with rt_scope_begin(). */
static bool is_unnamed(const struct run *run, uint16_t site)
{
    const char *const name = run_site(run, site);
    return *name == '(' && strcmp(name, "(unknown):0") == 0;
}

const char *run_scope_label(const struct run *run, uint16_t site, int depth)
{
    return !is_unnamed(run, site) ? run_site(run, site) : depth == 0 ? "root" : "unnamed scope";
}

const char *run_site_label(const struct run *run, uint16_t site)
{
    return run_scope_label(run, site, run->has_unnamed_scopes ? 1 : 0);
}

static void note_progress(struct run *run)
{
    if (figure_known(run->last_seen))
        timeline_add_progress(&run->timeline, (struct arrival){run->last_seen, run->records},
                              run->settings->stall_after);
}

static void note_observation(struct run *run)
{
    run->observed.time = run->last_seen;
    if (run->history && figure_known(run->last_seen))
        timeline_add_observation(&run->timeline, &run->observed);
}

static void note_raises(struct run *run, unsigned resources)
{
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (!(resources & 1U << resource))
            continue;
        const struct pool pool =
            pool_at(pool_index((struct pool){resource, run->totals->last.ring}));
        const struct pool_totals *const state = totals_pool(run->totals, pool);
        if (run->raises.count == RAISE_LIMIT)
            ARRAY_REMOVE(&run->raises, RAISE_LIMIT / 4, RAISE_LIMIT / 4);
        ARRAY_PUSH(&run->raises, (struct alert_raise){pool, state->alert, state->alert_raised});
    }
}

static void add_record(struct run *run, const struct record *record)
{
    struct owners *const owners = &run->owners[record->ring];
    struct task_range range;
    if (task_range_of(run->totals, record, &range)) {
        owners_prune(owners, record->spans[RESOURCE_TASK_WINDOW].tail);
        owners_add(owners, &range);
    }

    run->has_unnamed_scopes |= record->depth > 0 && is_unnamed(run, record->site);
    struct sample sample;
    if (run->history)
        history_add_record(run->history, run->totals, record);
    run_totals_add(run->totals, record, &run->capacities, run->settings, &sample);
    run->records++;
    run->ring_count = run->totals->ring_count;
    site_tree_add(&run->site_tree, run->totals, &sample);
    if (run->history) {
        history_add_sample(run->history, run->totals, &sample);
        if (sample.raised)
            note_raises(run, sample.raised);
    }
}

static bool adopt_site(struct run *run, const struct batch *batch, struct site_cache *cache,
                       uint16_t *site, struct error *error)
{
    const size_t slot = *site % SITE_CACHE_SIZE;
    if (cache->theirs[slot] != *site + 1U) {
        const char *const name = sites_name(batch->sites, *site);
        if (!sites_intern(&run->sites, name, strlen(name), &cache->ours[slot], error))
            return false;
        cache->theirs[slot] = *site + 1U;
    }
    *site = cache->ours[slot];
    return true;
}

static bool take_records(struct run *run, const struct batch *batch, struct error *error)
{
    const int64_t repeated = run->sent - figure_max(batch->first, 0);
    if (batch->count == 0 || repeated >= (int64_t)batch->count)
        return true;

    uint8_t gap = repeated < 0 ? RECORD_AFTER_GAP : 0;
    if (gap && run->info.spans_gap)
        ARRAY_PUSH(&run->gap_skips,
                   (struct record_skip){run->records, figure_sum(run->skipped, -repeated)});
    struct site_cache cache = {0};
    note_progress(run);
    for (size_t i = (size_t)figure_max(repeated, 0); i < batch->count; i++, gap = 0) {
        struct record record = batch->records[i];
        record.flags |= gap;
        if (record.ring >= RING_LIMIT || record.depth > DEPTH_LIMIT)
            return error_set(error, "a record is past the limit of %d rings or depth %d",
                             RING_LIMIT, DEPTH_LIMIT);
        if (!adopt_site(run, batch, &cache, &record.site, error))
            return false;
        add_record(run, &record);
    }
    run->skipped = figure_sum(run->skipped, -repeated);
    run->sent = figure_sum(batch->first, (int64_t)batch->count);
    if (run->history && figure_known(run->last_seen))
        timeline_add_arrival(&run->timeline, (struct arrival){run->last_seen, run->records});
    return true;
}

static void take_counters(struct run *run, const struct counters *counters)
{
    if (counters->collector != COLLECTOR_SCOPE_STATS && counters->collector != COLLECTOR_DEP_GEN)
        return;
    struct counters *const kept = counters->collector == COLLECTOR_DEP_GEN
                                      ? &run->observed.dep_gen
                                      : &run->observed.scope_stats;
    if (counters->total > kept->total)
        note_progress(run);
    *kept = *counters;
    note_observation(run);
}

static bool reading_has_moved(const struct reading *old, const struct reading *now)
{
    for (int ring = 0; ring < RUNTIME_RINGS; ring++)
        if (old->rings[ring].tasks.tail != now->rings[ring].tasks.tail ||
            old->rings[ring].tasks.head != now->rings[ring].tasks.head)
            return true;
    return old->completed != now->completed || old->orchestrated != now->orchestrated;
}

static void take_reading(struct run *run, const struct reading *reading)
{
    struct observation *const observed = &run->observed;
    if (reading_has_moved(&observed->reading, reading))
        note_progress(run);
    if (reading->code > 0 || reading->scheduler_code > 0)
        run->failed_at = figure_or(run->failed_at, run->last_seen);
    observed->reading = *reading;
    observed->reading_records = run->records;
    for (int i = 0; i < pool_count(RUNTIME_RINGS); i++)
        observed->reading_peaks[i] =
            figure_max(observed->reading_peaks[i], reading_level(reading, pool_at(i)));
    note_observation(run);
}

static void take_end(struct run *run, const struct run_end *end)
{
    if (end->ending == ENDING_SEEN) /* a stall outlasts the kill that ends it */
        note_progress(run);
    run->ended = true;
    run->end = *end;
    if (run->history)
        history_seal(run->history);
    for (int ring = 0; ring < run->ring_count; ring++)
        owners_trim(&run->owners[ring]);

    struct run_totals empty;
    run_totals_init(&empty);
    pack_totals(&run->packed_totals, &empty, run->totals);
    free(run->totals);
    run->totals = NULL;
}

/* Time in which nobody looked is no sign that it is stuck. */
static void take_unwatched(struct run *run, int64_t since)
{
    const int64_t gap = figure_known(since) ? figure_max(run->last_seen - since, 0) : 0;
    run->unwatched = figure_sum(run->unwatched, gap);
    if (figure_known(run->timeline.progressed))
        run->timeline.progressed =
            figure_min(figure_sum(run->timeline.progressed, gap), run->last_seen);
}

static void follow_stop(struct run *run)
{
    const bool was_stopped = figure_known(run->stopped_at) && !figure_known(run->resumed_at);
    if (run->source->info.stopped && !was_stopped) {
        run->stopped_at = run->last_seen;
        run->resumed_at = UNKNOWN;
    } else if (was_stopped && !run->source->info.stopped) {
        run->resumed_at = run->last_seen;
        run->stopped_for = figure_sum(run->stopped_for, run->resumed_at - run->stopped_at);
        run->timeline.progressed = run->last_seen;
    }
}

static void take_status(struct run *run, const struct run_status *status)
{
    if (status->stage != run->status.stage)
        run->stage_since = run->last_seen;
    if (status->stage > run->status.stage || status->written > run->status.written)
        note_progress(run);
    run->status = *status;
}

static void resume(struct run *run)
{
    struct run_totals *const totals = memory_new(1, sizeof *totals);
    run_current_totals(run, totals);
    run->totals = totals;
    run->ended = false;
    buffer_free(&run->packed_totals);
}

bool run_take(struct run *run, const struct feed_event *event, struct error *error)
{
    /* A run whose end was not seen goes on if its link comes back or its next file is read. */
    if (run->ended && (run->end.ending != ENDING_NOT_SEEN || event->kind == EVENT_TICK))
        return true;
    if (!run->totals)
        resume(run);
    run->visibility = run->source->info.visibility;
    run->last_seen = figure_max(run->last_seen, event->time);

    follow_stop(run);

    switch (event->kind) {
    case EVENT_RUN_BEGAN:
        run->info.spans_gap |= event->run_info->spans_gap;
        break;
    case EVENT_CAPACITIES:
        run->capacities = *event->capacities;
        break;
    case EVENT_RECORDS:
        return take_records(run, event->batch, error);
    case EVENT_COUNTERS:
        take_counters(run, event->counters);
        break;
    case EVENT_READING:
        take_reading(run, event->reading);
        break;
    case EVENT_TASKS:
        task_history_add(&run->tasks, event->tasks, event->time);
        break;
    case EVENT_RUN_NAMES:
        kernel_names_merge(&run->names, event->names);
        break;
    case EVENT_RUN_STATUS:
        take_status(run, event->status);
        break;
    case EVENT_UNWATCHED:
        take_unwatched(run, event->unwatched_since);
        break;
    case EVENT_RUN_ENDED:
        take_end(run, event->run_end);
        break;
    default:
        break;
    }
    return true;
}
