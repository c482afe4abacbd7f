#include "model/intake/to_events.h"

#include <string.h>

#include "base/text.h"

struct event_writer {
    struct sink sink;
    struct error *error;
    bool failed; /* after which nothing more is sent */
    uint64_t source;
};

/* How far one run's story has got. */
struct story {
    struct event_writer *writer;
    const struct run *run;
    int64_t told;    /* records */
    int64_t skipped; /* what the feed's numbering is ahead by */
    size_t arrival;
    struct observation observed;

    int64_t time; /* of the records that are waiting */
    size_t waiting;
    struct record records[BUFFER_RECORDS];
};

static void tell(struct event_writer *writer, struct feed_event event)
{
    event.source = writer->source;
    writer->failed = writer->failed || !sink_send(writer->sink, &event, writer->error);
}

static void tell_of_run(struct story *story, struct feed_event event)
{
    event.run = story->run->key;
    tell(story->writer, event);
}

static void tell_waiting(struct story *story)
{
    const struct batch batch = {figure_sum(story->told, story->skipped), story->records,
                                story->waiting, &story->run->sites};
    if (story->waiting)
        tell_of_run(story,
                    (struct feed_event){EVENT_RECORDS, .time = story->time, .batch = &batch});
    story->told += (int64_t)story->waiting;
    story->waiting = 0;
}

static bool take_record(void *context, const struct run_totals *totals, const struct sample *sample)
{
    (void)sample;
    struct story *const story = context;
    const bool after_gap = totals->last.flags & RECORD_AFTER_GAP;
    if (after_gap || story->waiting == BUFFER_RECORDS)
        tell_waiting(story);
    if (after_gap)
        story->skipped = story->run->skipped; /* only their sum is known */
    story->records[story->waiting++] = totals->last;
    return !story->writer->failed;
}

static void tell_records_at(struct story *story, int64_t end, int64_t time)
{
    story->time = time;
    history_walk(story->run, story->told, end, take_record, story);
    tell_waiting(story);
}

/* The records before `end`, each with the time at which it arrived. */
static void tell_records(struct story *story, int64_t end)
{
    const struct timeline *const timeline = &story->run->timeline;
    for (; story->arrival < timeline->arrivals.count; story->arrival++) {
        const struct arrival arrival = timeline->arrivals.items[story->arrival];
        tell_records_at(story, figure_min(arrival.records, end), arrival.time);
        if (arrival.records > end)
            return;
    }
    tell_records_at(story, end, UNKNOWN);
}

/* The timeline keeps peaks that fell between its readings. One reading can carry them all. */
static void tell_peaks(struct story *story, const struct observation *observed, int64_t time)
{
    struct reading peaks = observed->reading;
    bool is_needed = false;
    for (int index = 0; index < pool_count(RUNTIME_RINGS); index++) {
        const struct pool pool = pool_at(index);
        const int64_t peak = observed->reading_peaks[index];
        if (peak <= figure_max(story->observed.reading_peaks[index], reading_level(&peaks, pool)))
            continue;
        is_needed = true;
        if (pool.resource == RESOURCE_TENSORMAP)
            peaks.tensormap = peak;
        else if (pool.resource == RESOURCE_HEAP)
            peaks.rings[pool.ring].heap = peak;
        else if (pool.resource == RESOURCE_DEP_POOL)
            peaks.rings[pool.ring].deps = peak;
        else
            peaks.rings[pool.ring].tasks = (struct span){0, (uint64_t)peak};
    }
    if (is_needed)
        tell_of_run(story, (struct feed_event){EVENT_READING, .time = time, .reading = &peaks});
}

static void tell_counters(struct story *story, const struct counters *now,
                          const struct counters *before, int64_t time)
{
    if (!counters_equal(now, before))
        tell_of_run(story, (struct feed_event){EVENT_COUNTERS, .time = time, .counters = now});
}

/* The timeline keeps the last look of a few. In a stall, the change came before that look. */
static int64_t time_of_change(const struct story *story, int64_t seen)
{
    const int64_t still_for = figure_or(timeline_still_for(&story->run->timeline, seen), 0);
    return seen - still_for > story->observed.time ? seen - still_for : seen;
}

static void tell_observation(struct story *story, const struct observation *observed)
{
    const int64_t time = time_of_change(story, observed->time);
    const int64_t arrived = timeline_records_at(&story->run->timeline, time);
    if (figure_known(observed->reading_records) && observed->reading_records >= story->told) {
        tell_records(story, observed->reading_records);
        tell_peaks(story, observed, time);
        tell_of_run(
            story, (struct feed_event){EVENT_READING, .time = time, .reading = &observed->reading});
    }
    tell_records(story, arrived);
    tell_counters(story, &observed->scope_stats, &story->observed.scope_stats, time);
    tell_counters(story, &observed->dep_gen, &story->observed.dep_gen, time);
    story->observed = *observed;
}

static void tell_source(struct event_writer *writer, const struct source *source,
                        enum visibility visibility, int64_t time)
{
    struct source_info info = source->info;
    info.visibility = visibility;
    writer->source = source->key;
    tell(writer, (struct feed_event){EVENT_SOURCE_SEEN, .time = time, .source_info = &info});
}

static void tell_run(struct event_writer *writer, const struct run *run)
{
    struct story story = {.writer = writer,
                          .run = run,
                          .told = history_first_record(run),
                          .observed = observation_new()};
    if (story.told && !writer->failed)
        writer->failed = !sink_warn(writer->sink, writer->error,
                                    "%s: the first %s records of a run were past --history",
                                    run->source->label, format_exact(story.told).text);

    tell_source(writer, run->source, run->visibility, UNKNOWN);
    const int64_t began = run->first_seen;
    tell_of_run(&story,
                (struct feed_event){EVENT_RUN_BEGAN, .time = began, .run_info = &run->info});
    tell_of_run(&story, (struct feed_event){EVENT_CAPACITIES, .time = began,
                                            .capacities = &run->capacities});
    ARRAY_EACH (observed, &run->timeline.observations)
        tell_observation(&story, observed);
    if (!run->timeline.observations.count)
        tell_observation(&story, &run->observed);
    tell_records(&story, run->records);
    ARRAY_EACH (timed, &run->tasks.states)
        tell_of_run(&story,
                    (struct feed_event){EVENT_TASKS, .time = timed->time, .tasks = &timed->state});
    if (run->names.files.count > 0)
        tell_of_run(&story,
                    (struct feed_event){EVENT_RUN_NAMES, .time = UNKNOWN, .names = &run->names});
    if (run->status.stage != STAGE_UNKNOWN)
        tell_of_run(&story, (struct feed_event){EVENT_RUN_STATUS, .time = run->stage_since,
                                                .status = &run->status});
    if (run_timed(run)->watched)
        tell_of_run(&story, (struct feed_event){EVENT_RUN_TIMED, .time = UNKNOWN,
                                                .timing = &run_timed(run)->timing});
    if (run->ended)
        tell_of_run(&story, (struct feed_event){EVENT_RUN_ENDED, .time = run->last_seen,
                                                .run_end = &run->end});
    else
        tell(writer, (struct feed_event){EVENT_TICK, .time = run->last_seen});
}

static int compare_order(const void *left, const void *right)
{
    const struct run *const a = *(const struct run *const *)left;
    const struct run *const b = *(const struct run *const *)right;
    return (a->order > b->order) - (a->order < b->order);
}

static void tell_runs(struct event_writer *writer, const struct session *session)
{
    ARRAY(const struct run *) runs = {0};
    ARRAY_EACH (source, &session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            if (!(*run)->log_only)
                ARRAY_PUSH(&runs, *run);
    if (runs.count)
        qsort(runs.items, runs.count, ARRAY_ITEM_SIZE(&runs), compare_order);
    ARRAY_EACH (run, &runs)
        tell_run(writer, *run);
    ARRAY_FREE(&runs);
}

/* The source as it is now, with what its log said. */
static void tell_outcome(struct event_writer *writer, const struct source *source)
{
    tell_source(writer, source, source->info.visibility, source->last_seen);
    if (source->names.files.count > 0)
        tell(writer,
             (struct feed_event){EVENT_SOURCE_NAMES, .time = UNKNOWN, .names = &source->names});
    ARRAY_EACH (group, &source->log_groups)
        ARRAY_EACH (entry, &(*group)->entries)
            tell(writer,
                 (struct feed_event){EVENT_LOG_ENTRY, .time = (*group)->time, .entry = entry});
    if (source->runs_missed)
        tell(writer, (struct feed_event){EVENT_RUNS_MISSED, .time = UNKNOWN,
                                         .runs_missed = source->runs_missed});
    if (source->gone)
        tell(writer, (struct feed_event){EVENT_SOURCE_GONE, .time = UNKNOWN});

    const int64_t evicted = source->evicted.count;
    if (evicted && !writer->failed)
        writer->failed =
            !sink_warn(writer->sink, writer->error, "%s: %s run%s went past --history",
                       source->label, format_exact(evicted).text, text_plural(evicted));
}

bool session_to_events(const struct session *session, struct sink sink, struct error *error)
{
    if (session->settings.retention != RETAIN_HISTORY)
        return error_set(error, "this session keeps no records");
    struct event_writer writer = {.sink = sink, .error = error};
    ARRAY_EACH (warning, &session->warnings)
        tell(&writer, (struct feed_event){EVENT_WARNING, .time = UNKNOWN, .warning = *warning,
                                          .is_loss = session->lost_input});
    ARRAY_EACH (source, &session->sources)
        tell_source(&writer, *source, (*source)->info.visibility, UNKNOWN);
    tell_runs(&writer, session);
    ARRAY_EACH (source, &session->sources)
        tell_outcome(&writer, *source);
    if (figure_known(session->command.status) || figure_known(session->command.signal))
        tell(&writer, (struct feed_event){EVENT_COMMAND_ENDED, .time = UNKNOWN,
                                          .command_end = &session->command});
    return !writer.failed;
}
