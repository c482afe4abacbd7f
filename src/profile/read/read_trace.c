#include "profile/read/read_trace.h"

#include "base/format.h"
#include "base/hash.h"
#include "base/text.h"
#include "profile/read/section.h"
#include "profile/read/threads.h"

/* Every event keeps its times. Its texts are kept only while they fit these budgets, in bytes. */
enum {
    LABEL_BUDGET = 12 << 20,
    NAME_BUDGET = 16 << 20, /* once LABEL_BUDGET is spent, a label is just the name */
    DETAIL_ALLOWANCE = 8 << 20,
    DETAIL_SHARE = 6, /* beyond the allowance, one byte in so many of the trace */
    COUNTER_BUDGET = 256 << 10,
};

enum trace_stage {
    TAKING_EVENTS,
    SORTING_MARKS,
    SORTING_INTERVALS,
};

struct trace_reader {
    struct profile *profile;
    enum trace_stage stage;
    struct lanes lanes;
    struct trace_threads threads;
    struct sorter sorter;
    struct catalog counter_keys; /* entry i is counter i */
    struct buffer key;
    int64_t bytes_read;
    size_t timeless_count;
    size_t shortened_count;
};

const struct section_reader TIMELINE_READER = {.title = "timeline", .list_key = "traceEvents"};

struct trace_reader *trace_reader_new(struct profile *profile)
{
    struct trace_reader *const reader = memory_new(1, sizeof *reader);
    reader->profile = profile;
    return reader;
}

void trace_reader_free(struct trace_reader *reader)
{
    if (!reader)
        return;
    lanes_free(&reader->lanes);
    trace_threads_free(&reader->threads);
    sorter_free(&reader->sorter);
    catalog_free(&reader->counter_keys);
    buffer_free(&reader->key);
    free(reader);
}

static void add_key_part(struct buffer *key, struct json_slice part)
{
    buffer_add(key, part.start, part.length);
    buffer_add(key, "", 1);
}

static uint32_t keep_label(struct trace_reader *reader, const struct trace_event *event,
                           const struct trace_arguments *arguments, bool *shortened)
{
    struct buffer *const key = &reader->key;
    buffer_clear(key);
    add_key_part(key, event->name);
    add_key_part(key, arguments->address);
    add_key_part(key, arguments->code);
    const uint32_t label =
        catalog_add(&reader->lanes.labels, key->bytes, key->length, LABEL_BUDGET);
    if (label != CATALOG_NONE)
        return label;
    *shortened = true;
    return catalog_add(&reader->lanes.labels, event->name.start, event->name.length, NAME_BUDGET);
}

static struct interval interval_of(struct trace_reader *reader, const struct trace_event *event)
{
    const struct trace_arguments arguments = trace_event_arguments(event);
    const struct json_slice detail = arguments.detail;
    const int64_t detail_budget =
        figure_min(DETAIL_ALLOWANCE + reader->bytes_read / DETAIL_SHARE, INT32_MAX);
    bool shortened = false;
    const struct interval interval = {
        .start = event->time,
        .end = event->time + event->duration,
        .label = keep_label(reader, event, &arguments, &shortened),
        .detail = detail.length == 0 ? CATALOG_NONE
                                     : catalog_add(&reader->lanes.details, detail.start,
                                                   detail.length, (uint32_t)detail_budget),
    };
    reader->shortened_count += shortened || (detail.length > 0 && interval.detail == CATALOG_NONE);
    return interval;
}

static void add_mark(struct trace_reader *reader, struct trace_thread *thread,
                     const struct trace_event *event)
{
    const struct interval texts = interval_of(reader, event);
    ARRAY_PUSH(&thread->marks,
               (struct trace_mark){
                   .time = event->time,
                   .pair = (uint32_t)hash_bytes(HASH_START, event->id.start, event->id.length),
                   .order = (uint32_t)(2 * thread->marks.count + (event->phase == 'E')),
                   .label = texts.label,
                   .detail = texts.detail,
               });
}

static bool add_counter_samples(struct trace_reader *reader, const struct trace_event *event,
                                struct error *error)
{
    struct buffer *const key = &reader->key;
    for (struct member_scan scan = scan_members(event->arguments); scan_next_member(&scan);) {
        const double value = scan_number(scan.value);
        if (isnan(value))
            continue;
        buffer_clear(key);
        buffer_format(key, "%.*s %.*s %.*s", (int)event->process.length, event->process.start,
                      (int)event->name.length, event->name.start, (int)scan.key.length,
                      scan.key.start);
        const uint32_t entry =
            catalog_add(&reader->counter_keys, key->bytes, key->length, COUNTER_BUDGET);
        if (entry == CATALOG_NONE)
            return error_set(error, "over the limit of 256 KiB for the names of counters");
        if (entry == reader->lanes.counters.count) {
            char *const name = scan_decode(scan_entry(&reader->counter_keys, entry));
            ARRAY_PUSH(&reader->lanes.counters, (struct trace_counter){.name = name, .max = value});
        }
        struct trace_counter *const counter = &reader->lanes.counters.items[entry];
        counter->samples++;
        counter->sum += value;
        counter->max = fmax(counter->max, value);
    }
    return true;
}

bool trace_reader_add(struct trace_reader *reader, const struct trace_event *event,
                      struct error *error)
{
    const char phase = event->phase;
    reader->bytes_read += (int64_t)event->length;
    if (phase == 'C')
        return add_counter_samples(reader, event, error);
    if (phase != 'X' && phase != 'B' && phase != 'E' && phase != 'M')
        return true;
    struct trace_thread *const thread = trace_threads_find(&reader->threads, event, error);
    if (!thread)
        return false;
    if (phase == 'M')
        trace_threads_add_title(&reader->threads, thread, event);
    else if (isnan(event->time) || (phase == 'X' && !(event->duration >= 0)))
        reader->timeless_count++;
    else if (phase == 'X')
        trace_thread_add(thread, &reader->lanes, interval_of(reader, event));
    else
        add_mark(reader, thread, event);
    return true;
}

static int compare_intervals(const void *left, const void *right)
{
    const struct interval *const a = left;
    const struct interval *const b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end < b->end) - (a->end > b->end);
}

static void sort_track(struct sorter *sorter, const struct track *track)
{
    sorter_add(sorter, (struct sorter_range){(char *)track->intervals.items, track->intervals.count,
                                             sizeof(struct interval), compare_intervals});
}

static void index_track(struct lanes *lanes, struct track *track)
{
    track_index(track);
    if (track->intervals.count == 0)
        return;
    const double start = track->intervals.items[0].start;
    const bool first = lanes->event_count == 0;
    lanes->start = first ? start : fmin(lanes->start, start);
    lanes->end = first ? track->whole.reach : fmax(lanes->end, track->whole.reach);
    lanes->event_count += track->intervals.count;
}

static void note_events(struct profile *profile, size_t count, const char *what)
{
    if (count > 0)
        profile_note(profile, "%s trace event%s %s", format_exact((int64_t)count).text,
                     text_plural((int64_t)count), what);
}

static void move_to_profile(struct trace_reader *reader)
{
    struct profile *const profile = reader->profile;
    ARRAY_EACH (lane, &reader->lanes.lanes) {
        index_track(&reader->lanes, &lane->work);
        index_track(&reader->lanes, &lane->waits);
    }
    lanes_sort(&reader->lanes);
    lanes_free(&profile->timeline);
    profile->timeline = reader->lanes;
    reader->lanes = (struct lanes){0};
    note_events(profile, reader->timeless_count, "left out: no valid time or duration");
    note_events(profile, reader->threads.unpaired_count,
                "left out: a begin without its end, or an end without its begin");
    note_events(profile, reader->shortened_count,
                "kept with shortened text, to save memory; no times are lost");
}

bool trace_reader_finish_step(struct trace_reader *reader)
{
    if (sorter_step(&reader->sorter))
        return true;
    switch (reader->stage++) {
    case TAKING_EVENTS:
        trace_threads_sort_marks(&reader->threads, &reader->sorter);
        return true;
    case SORTING_MARKS:
        trace_threads_make_lanes(&reader->threads, &reader->lanes, reader->profile->origin.core);
        ARRAY_EACH (lane, &reader->lanes.lanes) {
            sort_track(&reader->sorter, &lane->work);
            sort_track(&reader->sorter, &lane->waits);
        }
        return true;
    default:
        move_to_profile(reader);
        return false;
    }
}
