/*
 * Chrome trace JSON, for Perfetto. A run is a process with one thread: its scopes are nested
 * slices, its levels counters and its alerts instants.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "model/diagnosis/alerts.h"
#include "model/diagnosis/verdict_rules.h"
#include "model/run/seek.h"
#include "output/export/fields.h"
#include "output/export/format.h"
#include "output/export/trace_runs.h"
#include "output/output_file.h"

/* Records that were observed together are set this far apart, to keep their order. */
#define OBSERVED_STEP INT64_C(100)

/* A run's place in the trace. */
struct track {
    uint64_t id;
    uint64_t order; /* the run's, in the session */
    int64_t clock;  /* the time of its last event, in nanoseconds from the trace's start */
};

struct trace {
    struct output_file output;
    const struct session *session;
    struct buffer events;
    ARRAY(struct track) tracks; /* by id, less one; in the session's order */
    int64_t origin;             /* the first time observed, or UNKNOWN */
    bool has_untimed;
    bool has_events;
    struct trace_runs runs;
};

struct trace_run {
    struct track track;
    int64_t origin;     /* UNKNOWN if record order stands for time */
    int64_t next_batch; /* the `first` that follows with no gap */
    struct run_totals totals;
    int64_t slices[DEPTH_LIMIT + 1]; /* the begin record of each open one */
    int slice_count;
    int64_t levels[POOL_LIMIT]; /* as last written */
    struct label counters[POOL_LIMIT];
};

/* Leaves the event open: the caller adds fields and the closing brace. */
static struct buffer *add_event(struct trace *trace, const struct track *track, const char *phase)
{
    struct buffer *const out = &trace->events;
    const int fraction = (int)(track->clock % MICROSECOND);
    buffer_add_text(out, trace->has_events ? ",\n{\"ph\":\"" : "{\"traceEvents\":[\n{\"ph\":\"");
    buffer_add_text(out, phase);
    field_add_number(out, "\",\"pid\":", track->id);
    field_add_number(out, ",\"tid\":", track->id);
    field_add_number(out, ",\"ts\":", (uint64_t)(track->clock / MICROSECOND));
    if (fraction)
        field_add_number(out,
                         fraction < 10    ? ".00"
                         : fraction < 100 ? ".0"
                                          : ".",
                         (uint64_t)fraction);
    trace->has_events = true;
    return out;
}

/* Frees `text`. */
static void add_metadata(struct trace *trace, const struct track *track, const char *name,
                         const char *key, char *text)
{
    struct buffer *const out = add_event(trace, track, "M");
    buffer_format(out, ",\"name\":\"%s\",\"args\":{\"%s\":", name, key);
    field_add_json_text(out, text);
    buffer_add_text(out, "}}");
    free(text);
}

static void *trace_open(const struct export_request *request, const struct session *session,
                        struct error *error)
{
    struct trace *const trace = memory_new(1, sizeof *trace);
    trace->session = session;
    trace->origin = UNKNOWN;
    trace->runs = (struct trace_runs){
        .events = &trace->events, .has_events = &trace->has_events, .origin = &trace->origin};
    trace_runs_open(&trace->runs, session);
    if (output_file_open(&trace->output, request->path, error))
        return trace;
    free(trace);
    return NULL;
}

/* Runs share one axis, unless one began before it did: a trace has no negative times. */
static int64_t choose_origin(struct trace *trace, const struct run *run)
{
    if (!figure_known(run->first_seen)) {
        trace->has_untimed = true;
        return UNKNOWN;
    }
    trace->origin = figure_known(trace->origin)
                        ? trace->origin
                        : trace_runs_earliest(trace->session, run->first_seen);
    return figure_min(trace->origin, run->first_seen);
}

static void *trace_begin(void *self, const struct run *run)
{
    struct trace *const trace = self;
    struct trace_run *const state = memory_new(1, sizeof *state);
    state->origin = choose_origin(trace, run);
    const bool timed = figure_known(state->origin);
    state->track = (struct track){trace->tracks.count + 1, run->order,
                                  timed ? run->first_seen - state->origin : 0};
    ARRAY_PUSH(&trace->tracks, state->track);
    run_totals_init(&state->totals);
    for (int i = 0; i < POOL_LIMIT; i++) {
        state->levels[i] = UNKNOWN;
        state->counters[i] = pool_label(pool_at(i));
    }

    const struct track *const track = &state->track;
    add_metadata(trace, track, "process_name", "name",
                 memory_format("%s, run %" PRId64, run->source->label, run->number));
    add_metadata(trace, track, "thread_name", "name",
                 memory_format("scopes (%s)", timed ? "times as observed" : "record order"));
    add_metadata(trace, track, "process_labels", "labels",
                 timed ? memory_format("0 is %s", field_format_time(state->origin).text)
                       : memory_format("1 us is 1 record"));
    return state;
}

/* `reason` is why a scope has no end record, or NULL. */
static void close_slices(struct trace *trace, struct trace_run *state, int keep, const char *reason)
{
    for (; state->slice_count > keep; state->slice_count--) {
        struct buffer *const out = add_event(trace, &state->track, "E");
        if (reason)
            buffer_format(out, ",\"args\":{\"unclosed\":\"%s\"", reason);
        else
            field_add_figure(out, ",\"args\":{\"end_record\":", state->totals.records - 1, "");

        /* Records on either side of a gap can look like a pair and not be one. */
        if (state->slices[state->slice_count - 1] < state->totals.last_gap)
            buffer_add_text(out, ",\"spans_gap\":true");
        buffer_add_text(out, "}}");
    }
}

/* Makes the open slices those of the totals, which allow for missing records. */
static void follow_scopes(struct trace *trace, struct trace_run *state, const struct sample *sample,
                          const char *site)
{
    const struct run_totals *const totals = &state->totals;
    const int known = totals->open_count + (sample->closed ? 1 : 0);
    int shared = 0;
    while (shared < state->slice_count && shared < known &&
           state->slices[shared] == totals->open[shared].record)
        shared++;
    close_slices(trace, state, shared, "records are missing");
    close_slices(trace, state, totals->open_count, NULL);
    if (state->slice_count == totals->open_count)
        return;

    struct buffer *const out = add_event(trace, &state->track, "B");
    buffer_add_text(out, ",\"name\":");
    field_add_json_text(out, site);
    field_add_figure(out, ",\"args\":{\"record\":", totals->records - 1, "");
    field_add_number(out, ",\"ring\":", totals->last.ring);
    buffer_add_text(out, "}}");
    state->slices[state->slice_count++] = totals->records - 1;
}

static void add_level(struct trace *trace, struct trace_run *state, int pool, int64_t level)
{
    if (!figure_known(level) || level == state->levels[pool])
        return;
    struct buffer *const out = add_event(trace, &state->track, "C");
    buffer_add_text(out, ",\"name\":\"");
    buffer_add_text(out, state->counters[pool].text);
    field_add_figure(out, "\",\"args\":{\"level\":", level, "");
    buffer_add_text(out, "}}");
    state->levels[pool] = level;
}

static void add_alert(struct trace *trace, struct trace_run *state, int pool, int64_t capacity)
{
    const struct pool_totals *const now = &state->totals.pools[pool];
    buffer_format(add_event(trace, &state->track, "i"),
                  ",\"s\":\"t\",\"cat\":\"alert\",\"name\":\"%s: %s\",\"args\":{\"level\":%" PRId64
                  ",\"capacity\":%" PRId64 ",\"record\":%" PRId64 "}}",
                  alert_level_key(now->alert), state->counters[pool].text, now->level, capacity,
                  state->totals.records - 1);
}

static void add_record(struct trace *trace, struct trace_run *state, const struct run *run,
                       const struct record *record)
{
    struct sample sample;
    run_totals_add(&state->totals, record, &run->capacities, run->settings, &sample);
    follow_scopes(trace, state, &sample, run_scope_label(run, record->site, record->depth));
    for (enum resource resource = 0; resource <= RESOURCE_TENSORMAP; resource++) {
        const struct pool pool = {resource, record->ring};
        add_level(trace, state, pool_index(pool), sample.values[resource][METRIC_LEVEL]);
        if (sample.raised & 1U << resource)
            add_alert(trace, state, pool_index(pool), capacity_of(&run->capacities, pool));
    }
}

static void add_batch(struct trace *trace, struct trace_run *state, const struct run *run,
                      const struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct record record = batch->records[i];
        sites_find(&run->sites, sites_name(batch->sites, record.site), &record.site);
        if (i == 0 && batch->first > state->next_batch)
            record.flags |= RECORD_AFTER_GAP;
        add_record(trace, state, run, &record);
        state->track.clock = figure_sum(state->track.clock,
                                        figure_known(state->origin) ? OBSERVED_STEP : MICROSECOND);
    }
    state->next_batch = run->sent;
}

static void trace_take(void *self, void *own, const struct run *run, const struct feed_event *event)
{
    struct trace *const trace = self;
    struct trace_run *const state = own;
    if (figure_known(state->origin))
        state->track.clock = figure_max(state->track.clock, run->last_seen - state->origin);
    if (event->kind == EVENT_RECORDS)
        add_batch(trace, state, run, event->batch);
    for (int i = 0; event->kind == EVENT_READING && i < pool_count(RUNTIME_RINGS); i++)
        add_level(trace, state, i, reading_level(event->reading, pool_at(i)));
    fields_flush(&trace->events, trace->output.stream);
}

static void trace_observe(void *self, const struct feed_event *event)
{
    struct trace *const trace = self;
    settled_runs_take(&trace->runs.settled, event);
    fields_flush(&trace->events, trace->output.stream);
}

static void trace_release(void *self, void *own)
{
    struct trace *const trace = self;
    struct trace_run *const state = own;
    close_slices(trace, state, 0, "still open at the end");
    trace->tracks.items[state->track.id - 1] = state->track;
    free(state);
}

static int compare_order(const void *order, const void *track)
{
    const uint64_t a = *(const uint64_t *)order;
    const uint64_t b = ((const struct track *)track)->order;
    return (a > b) - (a < b);
}

/* This waits for the end of the input, since a log that explains a run may come after it. */
static void add_bad_verdict(struct trace *trace, const struct run *run)
{
    if (trace->tracks.count == 0)
        return;
    const struct track *const track = bsearch(&run->order, trace->tracks.items, trace->tracks.count,
                                              sizeof *track, compare_order);
    if (!track || !verdict_kind_is_bad(verdict_kind_of(run)))
        return;
    struct snapshot snapshot;
    struct verdict verdict;
    snapshot_latest(&snapshot, run);
    verdict_of(&verdict, &snapshot);
    struct buffer *const out = add_event(trace, track, "i");
    buffer_format(out, ",\"s\":\"t\",\"cat\":\"verdict\",\"name\":\"%s\",\"args\":{\"summary\":",
                  verdict_kind_key(verdict.kind));
    field_add_json_text(out, verdict.summary);
    buffer_add_text(out, "}}");
    verdict_free(&verdict);
}

static bool trace_finish(void *self, struct error *error)
{
    struct trace *const trace = self;
    ARRAY_EACH (source, &trace->session->sources)
        ARRAY_EACH (run, &(*source)->runs)
            add_bad_verdict(trace, *run);
    settled_runs_flush(&trace->runs.settled, true);
    buffer_add_text(&trace->events, trace->has_events ? "" : "{\"traceEvents\":[");
    const char *const axis = !figure_known(trace->origin) ? "record-order"
                             : trace->has_untimed         ? "mixed"
                                                          : "observed";
    buffer_format(&trace->events, "\n],\"otherData\":{\"time_axis\":\"%s\"}}\n", axis);
    fields_flush(&trace->events, trace->output.stream);
    return output_file_commit(&trace->output, error);
}

static bool trace_has_stopped(const void *self)
{
    return output_file_has_stopped(&((const struct trace *)self)->output);
}

static void trace_close(void *self)
{
    struct trace *const trace = self;
    output_file_discard(&trace->output);
    buffer_free(&trace->events);
    ARRAY_FREE(&trace->tracks);
    trace_runs_free(&trace->runs);
    free(trace);
}

const struct export_format TRACE_EXPORT = {
    .name = "trace",
    .open = trace_open,
    .runs = {trace_begin, trace_take, trace_release},
    .observe = trace_observe,
    .has_stopped = trace_has_stopped,
    .finish = trace_finish,
    .close = trace_close,
};
