#include "capture/writer.h"

#include "capture/context.h"
#include "capture/open_runs.h"
#include "capture/thinning.h"

enum {
    /* Small, so that damage costs little; large enough for deflate and the context to pay off. */
    FRAME_TARGET = 128 << 10,
    TYPICAL_RECORD_BYTES = 16,
    /* A key frame describes everything that is open, so that a reader can start there. */
    KEY_FRAME_SPACING = 64,
};

/* What is remembered about a source or a run until it ends. */
struct subject {
    struct context context;
    int64_t described_in; /* the last frame that has its context */
    int64_t key_frame;    /* the last one before it began */
    struct thinning thinning;
    struct {
        int64_t frame;
        payload_ticket ticket;
    } replaceable[THINNING_SERIES]; /* a source has one series: its ticks */
};

struct capture_writer {
    struct frame_output output;
    size_t frame_target;
    struct open_runs open_runs;
    struct payload payload;
    int64_t key_frame;
    int64_t gaps; /* of the output, as of that frame */
    bool drafting;
    bool failed;
    struct error failure;
};

static void free_subject(void *state)
{
    struct subject *const subject = state;
    context_free(&subject->context);
    free(subject);
}

struct capture_writer *capture_writer_open(const struct capture_options *options,
                                           struct error *error)
{
    struct frame_output output;
    if (!frame_output_open(&output, options, error))
        return NULL;
    struct capture_writer *const writer = memory_new(1, sizeof *writer);
    writer->output = output;
    writer->key_frame = output.sequence;
    writer->frame_target = (size_t)figure_min(FRAME_TARGET, output.max_size / 4);
    writer->open_runs.free_state = free_subject;
    return writer;
}

static bool write_frame(struct capture_writer *writer, struct error *error)
{
    int64_t start = writer->key_frame;
    ARRAY_EACH (entry, &writer->open_runs.entries)
        if (entry->key.is_run && entry->state)
            start = figure_min(start, ((const struct subject *)entry->state)->key_frame);
    writer->drafting = false;
    return frame_output_add(&writer->output, &writer->payload, start, error);
}

static struct subject *find_subject(const struct capture_writer *writer, struct open_runs_key key)
{
    const struct open_runs_entry *const entry = open_runs_find(&writer->open_runs, key);
    return entry ? entry->state : NULL;
}

static void repeat_context(struct capture_writer *writer, struct subject *subject)
{
    if (!subject || subject->described_in == writer->output.sequence)
        return;
    subject->described_in = writer->output.sequence;
    context_repeat(&subject->context, &writer->payload);
}

static void begin_key_frame(struct capture_writer *writer)
{
    writer->key_frame = writer->output.sequence;
    writer->gaps = writer->output.gaps;
    ARRAY_EACH (entry, &writer->open_runs.entries)
        repeat_context(writer, entry->state);
}

static bool rotate(struct capture_writer *writer, struct error *error)
{
    payload_add_stop(&writer->payload, true);
    if (!write_frame(writer, error))
        return false;
    frame_output_rotate(&writer->output);
    begin_key_frame(writer);
    writer->drafting = true;
    return true;
}

/* Would a frame that doesn't deflate at all, and `spare` more bytes, still fit in this file? */
static bool has_room(const struct capture_writer *writer, int64_t spare)
{
    return writer->output.max_size - writer->output.part_size >
           (int64_t)writer->frame_target * 3 / 2 + spare;
}

static bool begin_frame(struct capture_writer *writer, struct error *error)
{
    if (writer->drafting)
        return true;
    writer->drafting = true;
    if (!has_room(writer, 0))
        return rotate(writer, error);
    if (writer->output.sequence - writer->key_frame >= KEY_FRAME_SPACING ||
        writer->output.gaps > writer->gaps)
        begin_key_frame(writer);
    return true;
}

static bool end_frame_if_full(struct capture_writer *writer, struct error *error)
{
    const bool is_full = writer->payload.bytes >= writer->frame_target ||
                         writer->payload.blocks.count == BLOCK_LIMIT;
    return !is_full || write_frame(writer, error);
}

/* A file that is nearly full ends between two runs, if it can, so that both stay whole. */
static bool rotate_between_runs(struct capture_writer *writer, struct error *error)
{
    if (has_room(writer, writer->output.max_size / 4) || open_runs_count(&writer->open_runs))
        return true;
    return rotate(writer, error);
}

/* Makes the frame readable without any earlier one, as far as this event goes. */
static void introduce(struct capture_writer *writer, const struct feed_event *event)
{
    repeat_context(writer, find_subject(writer, (struct open_runs_key){.source = event->source}));
    repeat_context(writer, find_subject(writer, open_runs_key_of(event)));
}

static bool take_records(struct capture_writer *writer, const struct feed_event *event,
                         struct error *error)
{
    struct subject *const run = find_subject(writer, open_runs_key_of(event));
    if (run)
        run->thinning.records_came = true;
    const size_t stride =
        (size_t)figure_min(BLOCK_STRIDE, (int64_t)writer->frame_target / 2 / TYPICAL_RECORD_BYTES);
    struct batch part = *event->batch;
    struct feed_event part_event = *event;
    part_event.batch = &part;
    for (size_t done = 0; done < event->batch->count; done += part.count) {
        const size_t left = event->batch->count - done;
        part.first = figure_sum(event->batch->first, (int64_t)done);
        part.records = event->batch->records + done;
        part.count = left < stride ? left : stride;
        if (!begin_frame(writer, error))
            return false;
        introduce(writer, event);
        if (!payload_add_records(&writer->payload, &part_event, error) ||
            !end_frame_if_full(writer, error))
            return false;
    }
    return true;
}

static void add_to_series(struct capture_writer *writer, struct subject *subject, int series,
                          const struct feed_event *event, struct judgement judgement)
{
    if (judgement.replaces_last && subject->replaceable[series].frame == writer->output.sequence)
        payload_withdraw(&writer->payload, subject->replaceable[series].ticket);
    const payload_ticket ticket = payload_add(&writer->payload, event);
    subject->replaceable[series].frame = writer->output.sequence;
    subject->replaceable[series].ticket = judgement.worth == WORTH_MEANWHILE ? ticket : 0;
}

/* A frame keeps a source's last tick only, and needs no context for it. */
static void take_tick(struct capture_writer *writer, const struct feed_event *event)
{
    const struct feed_event tick = {
        .kind = EVENT_TICK, .source = event->source, .time = event->time};
    struct subject *const source = find_subject(writer, open_runs_key_of(&tick));
    if (source && figure_known(tick.time))
        add_to_series(writer, source, 0, &tick, (struct judgement){WORTH_MEANWHILE, true});
}

static void take_observation(struct capture_writer *writer, struct subject *run,
                             const struct feed_event *event)
{
    const struct judgement judgement = thinning_judge(&run->thinning, event);
    if (judgement.worth == WORTH_NOTHING) {
        take_tick(writer, event);
        return;
    }
    introduce(writer, event);
    add_to_series(writer, run, thinning_series_of(event), event, judgement);
    context_remember(&run->context, event);
}

static void take_plain(struct capture_writer *writer, const struct feed_event *event)
{
    introduce(writer, event);
    payload_add(&writer->payload, event);
    open_runs_follow(&writer->open_runs, event);

    struct open_runs_entry *const entry =
        open_runs_find(&writer->open_runs, open_runs_key_of(event));
    if (!entry)
        return;
    if (!entry->state) {
        struct subject *const subject = memory_new(1, sizeof *subject);
        subject->described_in = writer->output.sequence;
        subject->key_frame = writer->key_frame;
        entry->state = subject;
    }
    context_remember(&((struct subject *)entry->state)->context, event);
}

static bool write_event(struct capture_writer *writer, const struct feed_event *event,
                        struct error *error)
{
    if (event->kind == EVENT_RECORDS)
        return take_records(writer, event, error);
    if (!begin_frame(writer, error))
        return false;
    if (event->kind == EVENT_RUN_BEGAN && !rotate_between_runs(writer, error))
        return false;

    struct subject *const restarted =
        event->starts_over ? find_subject(writer, open_runs_key_of(event)) : NULL;
    if (restarted)
        restarted->thinning = (struct thinning){0}; /* its counts are news again */

    const bool is_observation = event->kind == EVENT_COUNTERS || event->kind == EVENT_READING;
    struct subject *const run =
        is_observation ? find_subject(writer, open_runs_key_of(event)) : NULL;
    if (run)
        take_observation(writer, run, event);
    else if (event->kind == EVENT_TICK)
        take_tick(writer, event);
    else
        take_plain(writer, event);
    return end_frame_if_full(writer, error);
}

static bool conclude(struct capture_writer *writer, bool ok, struct error *error)
{
    writer->failed = !ok;
    if (!ok)
        *error = writer->failure;
    return ok;
}

static bool take(void *context, const struct feed_event *event, struct error *error)
{
    struct capture_writer *const writer = context;
    return conclude(writer, !writer->failed && write_event(writer, event, &writer->failure), error);
}

struct sink capture_writer_sink(struct capture_writer *writer)
{
    return (struct sink){take, writer};
}

bool capture_writer_flush(struct capture_writer *writer, struct error *error)
{
    const bool ok = !writer->failed && begin_frame(writer, &writer->failure) &&
                    write_frame(writer, &writer->failure);
    return conclude(writer, ok, error);
}

bool capture_writer_retry(struct capture_writer *writer, struct error *error)
{
    return conclude(
        writer, !writer->failed && frame_output_retry(&writer->output, &writer->failure), error);
}

void capture_writer_note_failure(struct capture_writer *writer, int64_t began)
{
    frame_output_note_failure(&writer->output, began);
}

const struct frame_output *capture_writer_output(const struct capture_writer *writer)
{
    return &writer->output;
}

static bool release(struct capture_writer *writer, struct error *error)
{
    const bool closed = frame_output_close(&writer->output, error);
    open_runs_clear(&writer->open_runs);
    payload_free(&writer->payload);
    free(writer);
    return closed;
}

bool capture_writer_close(struct capture_writer *writer, struct error *error)
{
    payload_add_stop(&writer->payload, false);
    const bool ok =
        conclude(writer, !writer->failed && write_frame(writer, &writer->failure), error);
    return release(writer, ok ? error : &(struct error){""}) && ok;
}

void capture_writer_discard(struct capture_writer *writer)
{
    backlog_free(&writer->output.backlog);
    parts_discard(&writer->output.parts);
    release(writer, &(struct error){""});
}
