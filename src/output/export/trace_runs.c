#include "output/export/trace_runs.h"

#include <inttypes.h>

#include "output/export/fields.h"

enum {
    FIRST_TRACK_ID = 1 << 30 /* above those of the runs' scopes */
};

int64_t trace_runs_earliest(const struct session *session, int64_t time)
{
    ARRAY_EACH (source, &session->sources) {
        const int64_t started = (*source)->series.runs.count > 0
                                    ? (*source)->series.runs.items[0].timing.started
                                    : UNKNOWN;
        if (figure_known(started) && time_is_unix(started) == time_is_unix(time))
            time = figure_min(time, started);
    }
    return time;
}

/* Leaves the event open: the caller adds fields and the closing brace. */
static struct buffer *add_event(struct trace_runs *runs, const struct run_track *track, int lane,
                                const char *phase, const char *name)
{
    const int64_t id = FIRST_TRACK_ID + (track - runs->tracks.items) * RUN_LANES;
    buffer_format(runs->events,
                  "%s{\"ph\":\"%s\",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"name\":\"%s\"",
                  *runs->has_events ? ",\n" : "{\"traceEvents\":[\n", phase, id, id + lane, name);
    *runs->has_events = true;
    return runs->events;
}

static void add_microseconds(struct buffer *out, const char *key, int64_t nanoseconds)
{
    buffer_format(out, ",\"%s\":%" PRId64 ".%03d", key, nanoseconds / MICROSECOND,
                  (int)(nanoseconds % MICROSECOND));
}

static void add_name(struct trace_runs *runs, const struct run_track *track, int lane,
                     const char *what, const char *name)
{
    buffer_add_text(add_event(runs, track, lane, "M", what), ",\"ts\":0,\"args\":{\"name\":");
    field_add_json_text(runs->events, name);
    buffer_add_text(runs->events, "}}");
}

static struct run_track *track_of(struct trace_runs *runs, const struct source *source,
                                  int64_t started)
{
    for (size_t i = runs->tracks.count; i-- > 0;)
        if (runs->tracks.items[i].source == source->first_key)
            return &runs->tracks.items[i];
    const int64_t earliest = trace_runs_earliest(runs->settled.session, started);
    *runs->origin = figure_or(*runs->origin, earliest);
    /* All share one axis, unless these times are before it, or on another clock. */
    const bool shares =
        *runs->origin <= started && time_is_unix(*runs->origin) == time_is_unix(started);
    ARRAY_PUSH(&runs->tracks, (struct run_track){.source = source->first_key,
                                                 .origin = shares ? *runs->origin : earliest});
    char *const name = memory_format("%s, runs", source->label);
    add_name(runs, &ARRAY_LAST(&runs->tracks), 0, "process_name", name);
    free(name);
    return &ARRAY_LAST(&runs->tracks);
}

static int take_lane(struct trace_runs *runs, struct run_track *track, int64_t start, int64_t end)
{
    int lane = 0;
    while (lane < RUN_LANES - 1 && track->lane_ends[lane] > start)
        lane++;
    track->lane_ends[lane] = end;
    if (lane == track->lanes_named) {
        add_name(runs, track, lane, "thread_name", lane == 0 ? "runs" : "overlapping runs");
        track->lanes_named++;
    }
    return lane;
}

/* Only the launch has a time of its own. Binding comes first, and validation right after the
 * device. */
static void add_phases(struct trace_runs *runs, const struct run_track *track, int lane,
                       const struct run_timing *timing, int64_t start, int64_t end)
{
    int64_t at = start;
    for (enum timed_phase phase = 0; phase < TIMED_PHASE_COUNT; phase++) {
        if (phase == TIMED_DEVICE && timing->launched > timing->started)
            at = figure_min(figure_max(at, figure_sum(start, timing->launched - timing->started)),
                            end);
        if (!figure_known(timing->phases[phase]))
            continue;
        const int64_t length = figure_min(timing->phases[phase], end - at);
        struct buffer *const out = add_event(runs, track, lane, "X", timed_phase_name(phase));
        add_microseconds(out, "ts", at);
        add_microseconds(out, "dur", length);
        buffer_add_text(out, ",\"cat\":\"phase\"}");
        at += length;
    }
}

static void add_run(void *context, const struct source *source, const struct timed_run *run)
{
    static const char *const OUTCOMES[] = {"unknown", "succeeded", "failed"};
    struct trace_runs *const runs = context;
    const struct run_timing *const timing = &run->timing;
    if (!figure_known(timing->started))
        return;
    struct run_track *const track = track_of(runs, source, timing->started);
    const struct run *const whole = source_find_run(source, (uint64_t)timing->number);
    const int64_t seen_for = whole && figure_known(whole->last_seen)
                                 ? whole->last_seen - timing->started
                             : whole ? whole->logged_age
                                     : 0;
    const int64_t start = figure_max(timing->started - track->origin, 0);
    const int64_t end = figure_sum(start, figure_or(timing->duration, seen_for));
    const int lane = take_lane(runs, track, start, end);

    struct buffer *const out =
        add_event(runs, track, lane, "X", label_of("run %" PRId64, timing->number).text);
    add_microseconds(out, "ts", start);
    add_microseconds(out, "dur", end - start);
    buffer_format(out, ",\"cat\":\"run\",\"args\":{\"outcome\":\"%s\",\"timed_by\":\"%s\"",
                  OUTCOMES[timing->outcome],
                  !figure_known(timing->duration) ? "its end was not seen"
                  : timing->exact                 ? "log"
                                                  : "polling");
    if (timing->has_program)
        buffer_format(out, ",\"program\":\"%s\"", program_label(timing->program).text);
    if (timed_run_is_slow(run))
        add_microseconds(out, "slow_usual_us", run->slow.usual);
    buffer_add_text(out, "}}");
    add_phases(runs, track, lane, timing, start, end);
}

void trace_runs_open(struct trace_runs *runs, const struct session *session)
{
    runs->settled = (struct settled_runs){.session = session, .take = add_run, .context = runs};
}

void trace_runs_free(struct trace_runs *runs)
{
    settled_runs_free(&runs->settled);
    ARRAY_FREE(&runs->tracks);
}
