#include "model/intake/to_events.h"

#include <string.h>

#include "base/text.h"
#include "model/intake/log_to_events.h"

struct event_writer {
    struct sink sink;
    struct error *error;
    bool failed; /* after which nothing more is sent */
    uint64_t source;
};

/* How much of one run has been sent. */
struct run_writer {
    struct event_writer *writer;
    const struct run *run;
    int64_t sent;    /* records */
    int64_t skipped; /* what the feed's numbering is ahead by */
    size_t arrival;
    struct observation observed;

    int64_t time; /* of the records that are waiting */
    size_t waiting;
    struct record records[BUFFER_RECORDS];
};

static void send_event(struct event_writer *writer, struct feed_event event)
{
    event.source = writer->source;
    writer->failed = writer->failed || !sink_send(writer->sink, &event, writer->error);
}

static void send_run_event(struct run_writer *progress, struct feed_event event)
{
    event.run = progress->run->key;
    send_event(progress->writer, event);
}

static void send_waiting(struct run_writer *progress)
{
    const struct batch batch = {figure_sum(progress->sent, progress->skipped), progress->records,
                                progress->waiting, &progress->run->sites};
    if (progress->waiting)
        send_run_event(progress,
                       (struct feed_event){EVENT_RECORDS, .time = progress->time, .batch = &batch});
    progress->sent += (int64_t)progress->waiting;
    progress->waiting = 0;
}

static bool take_record(void *context, const struct run_totals *totals, const struct sample *sample)
{
    (void)sample;
    struct run_writer *const progress = context;
    const bool after_gap = totals->last.flags & RECORD_AFTER_GAP;
    if (after_gap || progress->waiting == BUFFER_RECORDS)
        send_waiting(progress);
    if (after_gap)
        progress->skipped = progress->run->skipped; /* only their sum is known */
    progress->records[progress->waiting++] = totals->last;
    return !progress->writer->failed;
}

static void send_records_at(struct run_writer *progress, int64_t end, int64_t time)
{
    progress->time = time;
    history_walk(progress->run, progress->sent, end, take_record, progress);
    send_waiting(progress);
}

/* The records before `end`, each with the time at which it arrived. */
static void send_records(struct run_writer *progress, int64_t end)
{
    const struct timeline *const timeline = &progress->run->timeline;
    for (; progress->arrival < timeline->arrivals.count; progress->arrival++) {
        const struct arrival arrival = timeline->arrivals.items[progress->arrival];
        send_records_at(progress, figure_min(arrival.records, end), arrival.time);
        if (arrival.records > end)
            return;
    }
    send_records_at(progress, end, UNKNOWN);
}

/* The timeline keeps peaks that fell between its readings. One reading can carry them all. */
static void send_peaks(struct run_writer *progress, const struct observation *observed,
                       int64_t time)
{
    struct reading peaks = observed->reading;
    bool is_needed = false;
    for (int index = 0; index < pool_count(RUNTIME_RINGS); index++) {
        const struct pool pool = pool_at(index);
        const int64_t peak = observed->reading_peaks[index];
        if (peak <=
            figure_max(progress->observed.reading_peaks[index], reading_level(&peaks, pool)))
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
        send_run_event(progress,
                       (struct feed_event){EVENT_READING, .time = time, .reading = &peaks});
}

static void send_counters(struct run_writer *progress, const struct counters *now,
                          const struct counters *before, int64_t time)
{
    if (!counters_equal(now, before))
        send_run_event(progress,
                       (struct feed_event){EVENT_COUNTERS, .time = time, .counters = now});
}

/* The timeline keeps only the last of several observations. In a stall, the change came earlier. */
static int64_t time_of_change(const struct run_writer *progress, int64_t seen)
{
    const int64_t still_for = figure_or(timeline_still_for(&progress->run->timeline, seen), 0);
    return seen - still_for > progress->observed.time ? seen - still_for : seen;
}

static void send_observation(struct run_writer *progress, const struct observation *observed)
{
    const int64_t time = time_of_change(progress, observed->time);
    const int64_t arrived = timeline_records_at(&progress->run->timeline, time);
    if (figure_known(observed->reading_records) && observed->reading_records >= progress->sent) {
        send_records(progress, observed->reading_records);
        send_peaks(progress, observed, time);
        send_run_event(progress, (struct feed_event){EVENT_READING, .time = time,
                                                     .reading = &observed->reading});
    }
    send_records(progress, arrived);
    send_counters(progress, &observed->scope_stats, &progress->observed.scope_stats, time);
    send_counters(progress, &observed->dep_gen, &progress->observed.dep_gen, time);
    progress->observed = *observed;
}

static void send_source(struct event_writer *writer, const struct source *source,
                        enum visibility visibility, int64_t time)
{
    struct source_info info = source->info;
    info.visibility = visibility;
    writer->source = source->key;
    send_event(writer, (struct feed_event){EVENT_SOURCE_SEEN, .time = time, .source_info = &info});
}

static void send_run(struct event_writer *writer, const struct run *run)
{
    struct run_writer progress = {.writer = writer,
                                  .run = run,
                                  .sent = history_first_record(run),
                                  .observed = observation_new()};
    if (progress.sent && !writer->failed)
        writer->failed = !sink_warn(writer->sink, writer->error,
                                    "%s: the first %s records of a run were past --history",
                                    run->source->label, format_exact(progress.sent).text);

    send_source(writer, run->source, run->visibility, UNKNOWN);
    const int64_t began = run->first_seen;
    send_run_event(&progress,
                   (struct feed_event){EVENT_RUN_BEGAN, .time = began, .run_info = &run->info});
    send_run_event(&progress, (struct feed_event){EVENT_CAPACITIES, .time = began,
                                                  .capacities = &run->capacities});
    ARRAY_EACH (observed, &run->timeline.observations)
        send_observation(&progress, observed);
    if (!run->timeline.observations.count)
        send_observation(&progress, &run->observed);
    send_records(&progress, run->records);
    ARRAY_EACH (timed, &run->tasks.states)
        send_run_event(&progress, (struct feed_event){EVENT_TASKS, .time = timed->time,
                                                      .tasks = &timed->state});
    if (run->names.files.count > 0)
        send_run_event(&progress,
                       (struct feed_event){EVENT_RUN_NAMES, .time = UNKNOWN, .names = &run->names});
    if (run->status.stage != STAGE_UNKNOWN)
        send_run_event(&progress, (struct feed_event){EVENT_RUN_STATUS, .time = run->stage_since,
                                                      .status = &run->status});
    if (run_timed(run)->watched)
        send_run_event(&progress, (struct feed_event){EVENT_RUN_TIMED, .time = UNKNOWN,
                                                      .timing = &run_timed(run)->timing});
    if (run->ended)
        send_run_event(&progress, (struct feed_event){EVENT_RUN_ENDED, .time = run->last_seen,
                                                      .run_end = &run->end});
    else
        send_event(writer, (struct feed_event){EVENT_TICK, .time = run->last_seen});
}

static int compare_order(const void *left, const void *right)
{
    const struct run *const a = *(const struct run *const *)left;
    const struct run *const b = *(const struct run *const *)right;
    return (a->order > b->order) - (a->order < b->order);
}

static void send_runs(struct event_writer *writer, const struct session *session)
{
    ARRAY(const struct run *) runs = {0};
    ARRAY_EACH (source, &session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            if (!(*run)->log_only)
                ARRAY_PUSH(&runs, *run);
    if (runs.count)
        qsort(runs.items, runs.count, ARRAY_ITEM_SIZE(&runs), compare_order);
    ARRAY_EACH (run, &runs)
        send_run(writer, *run);
    ARRAY_FREE(&runs);
}

/* The source as it is now, with what its log said. */
static void send_outcome(struct event_writer *writer, const struct session *session,
                         const struct source *source)
{
    send_source(writer, source, source->info.visibility, source->last_seen);
    if (source->names.files.count > 0)
        send_event(writer, (struct feed_event){EVENT_SOURCE_NAMES, .time = UNKNOWN,
                                               .names = &source->names});
    writer->failed = writer->failed || !log_to_events(session, source, writer->sink, writer->error);
    if (source->runs_not_polled)
        send_event(writer, (struct feed_event){EVENT_RUNS_MISSED, .time = UNKNOWN,
                                               .runs_missed = source->runs_not_polled});
    if (source->gone)
        send_event(writer, (struct feed_event){EVENT_SOURCE_GONE, .time = source->was_seen_to_go
                                                                              ? source->last_seen
                                                                              : UNKNOWN});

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
        send_event(&writer, (struct feed_event){EVENT_WARNING, .time = UNKNOWN, .warning = *warning,
                                                .is_loss = session->lost_input});
    ARRAY_EACH (source, &session->sources)
        if (!(*source)->only_logged) /* its log makes it again */
            send_source(&writer, *source, (*source)->info.visibility, UNKNOWN);
    send_runs(&writer, session);
    ARRAY_EACH (source, &session->sources)
        if (!(*source)->only_logged)
            send_outcome(&writer, session, *source);
    ARRAY_EACH (source, &session->sources) {
        const int64_t folded = (*source)->runs_folded - (*source)->runs_in_files;
        if (folded > 0 && !writer.failed)
            writer.failed =
                !sink_warn(sink, error, "%s: %s older good run%s not saved", (*source)->label,
                           format_exact(folded).text, folded == 1 ? " was" : "s were");
    }
    if (figure_known(session->command.status) || figure_known(session->command.signal))
        send_event(&writer, (struct feed_event){EVENT_COMMAND_ENDED, .time = UNKNOWN,
                                                .command_end = &session->command});
    return !writer.failed;
}
