/* Reads a capture: sends the events of every whole frame, and says what was lost between them. */
#include "feed/capture_decoder.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "capture/block.h"
#include "capture/continuity.h"
#include "capture/frame.h"
#include "capture/schema.h"
#include "capture/stamp.h"
#include "feed/decoder.h"

struct reader {
    char *path;
    struct sink sink;
    struct frame_scanner scanner;
    msgpack_zone zone;
    ARRAY(struct block_reader) blocks;
    struct continuity continuity;

    int64_t frames;
    uint32_t next_sequence;
    int64_t time;   /* the latest so far, or UNKNOWN */
    char *absent;   /* the parts that are missing before the next frame, or NULL */
    bool stopped;   /* the last frame was the last of its file */
    bool continues; /* and the recording goes on in another */
};

static bool recognise(const char *bytes, size_t length)
{
    /* A capture may be cut inside its first marker, or have lost it. */
    if (length < FRAME_MARKER_BYTES)
        return length > 0 && memcmp(bytes, FRAME_MARKER, length) == 0;
    size_t alike = 0;
    for (size_t i = 0; i < FRAME_MARKER_BYTES; i++)
        alike += bytes[i] == FRAME_MARKER[i];
    return alike >= FRAME_MARKER_BYTES - 2 ||
           memmem(bytes, length, FRAME_MARKER, FRAME_MARKER_BYTES);
}

static void *reader_open(const struct decoder_origin *origin, struct sink sink)
{
    struct reader *const reader = memory_new(1, sizeof *reader);
    reader->path = memory_copy_text(origin->path);
    reader->sink = sink;
    reader->time = UNKNOWN;
    return reader;
}

static bool send_records(struct reader *reader, const msgpack_object *map, struct feed_event event,
                         struct error *error)
{
    const uint64_t block = value_number(value_member(map, "block"));
    const int64_t first = figure_or(value_figure(value_member(map, "first")), 0);
    const int64_t count = figure_or(value_figure(value_member(map, "count")), 0);
    if (block >= reader->blocks.count)
        return error_set(error, "records name a block that the frame doesn't have");
    if (first > INT64_MAX / 2)
        return error_set(error, "records have an impossible number");

    struct record records[BLOCK_STRIDE];
    struct batch batch = {.records = records, .sites = &reader->blocks.items[block].sites};
    event.batch = &batch;
    for (int64_t done = 0; done < count; done += BLOCK_STRIDE) {
        batch.first = first + done;
        batch.count = (size_t)figure_min(count - done, BLOCK_STRIDE);
        if (!block_read(&reader->blocks.items[block], records, batch.count, error) ||
            !sink_send(reader->sink, &event, error))
            return false;
    }
    return true;
}

static bool send_event(struct reader *reader, const msgpack_object *map, bool is_context,
                       struct error *error)
{
    struct unpacked_event unpacked;
    if (!schema_unpack(map, &reader->zone, &unpacked))
        return true;
    struct feed_event *const event = &unpacked.event;
    event->is_replayed = true;
    reader->time = figure_max(reader->time, event->time);
    if (event->kind == EVENT_RUN_BEGAN && is_context)
        unpacked.run_info.spans_gap |= reader->continuity.follows_gap;
    if (!continuity_admit(&reader->continuity, event))
        return true;
    return event->kind == EVENT_RECORDS ? send_records(reader, map, *event, error)
                                        : sink_send(reader->sink, event, error);
}

static bool take_context(struct reader *reader, const msgpack_object *events, struct error *error)
{
    struct unpacked_event first;
    if (!schema_unpack(value_item(events, 0), &reader->zone, &first) ||
        open_runs_find(&reader->continuity.open_runs, open_runs_key_of(&first.event)))
        return true;
    for (size_t i = 0; i < value_count(events); i++)
        if (!send_event(reader, value_item(events, i), true, error))
            return false;
    return true;
}

static bool take_block(struct reader *reader, const msgpack_object *map, struct error *error)
{
    if (reader->blocks.count == BLOCK_LIMIT)
        return error_set(error, "more blocks than the limit of %d", BLOCK_LIMIT);
    ARRAY_PUSH(&reader->blocks, (struct block_reader){0});
    return block_open(&ARRAY_LAST(&reader->blocks), map, error);
}

static bool take_value(struct reader *reader, const msgpack_object *map, struct error *error)
{
    const msgpack_object *const kind = value_member(map, "event");
    if (value_is(kind, "block"))
        return take_block(reader, map, error);
    if (value_is(kind, "context"))
        return take_context(reader, value_member(map, "events"), error);
    if (value_is(kind, "stop")) {
        reader->stopped = true;
        reader->continues = value_flag(value_member(map, "continues"));
        return true;
    }
    return send_event(reader, map, false, error);
}

static bool take_payload(struct reader *reader, const struct frame *frame, struct error *error)
{
    if (!msgpack_zone_init(&reader->zone, MSGPACK_ZONE_CHUNK_SIZE))
        return error_set(error, "out of memory");
    bool ok = true;
    for (size_t offset = 0; ok && offset < frame->length; msgpack_zone_clear(&reader->zone)) {
        msgpack_object value;
        ok = value_unpack(frame->payload, frame->length, &offset, &reader->zone, &value, error) &&
             take_value(reader, &value, error);
    }
    msgpack_zone_destroy(&reader->zone);
    ARRAY_EACH (block, &reader->blocks)
        block_reader_free(block);
    ARRAY_FREE(&reader->blocks);
    return ok || error_prefix(error, "the frame at byte %" PRId64, frame->offset);
}

/* The `skipped` bytes before `offset` were no frame, and `frames` are known to be missing. */
static bool report_loss(const struct reader *reader, const char *what, int64_t offset,
                        int64_t skipped, int64_t frames, struct error *error)
{
    struct buffer text = {0};
    buffer_format(&text, "%s: %s at byte %" PRId64, reader->path, what, offset - skipped);
    if (skipped)
        buffer_format(&text, ", %s unreadable", format_size(skipped).text);
    if (frames)
        buffer_format(&text, ", %" PRId64 " frame%s lost", frames, text_plural(frames));
    const struct feed_event event = {EVENT_WARNING, .time = UNKNOWN, .warning = text.bytes,
                                     .is_loss = true, .is_replayed = true};
    const bool sent = sink_send(reader->sink, &event, error);
    buffer_free(&text);
    return sent;
}

/* A file that ended properly and is followed by later frames shows that parts were removed. */
static struct gap find_gap(const struct reader *reader, const struct frame *frame,
                           const struct stamp *stamp)
{
    const bool jumps = frame->sequence > reader->next_sequence;
    const bool part_has_ended = reader->stopped && reader->continues && !frame->skipped;
    if (jumps && (reader->absent || (part_has_ended && stamp->gap.cause == GAP_NONE)))
        return (struct gap){GAP_REMOVED, reader->time, stamp->time};
    return stamp->gap;
}

static bool report_missing(struct reader *reader, const struct frame *frame,
                           const struct stamp *stamp, struct error *error)
{
    const struct gap gap = find_gap(reader, frame, stamp);
    /* A later part starts at any number, and a lower one is another recording, joined on. */
    const bool counts = reader->frames && gap.cause == GAP_NONE;
    const int64_t lost =
        counts ? figure_max((int64_t)frame->sequence - reader->next_sequence, 0) : 0;
    const char *const cause =
        gap.cause == GAP_REMOVED && reader->absent ? reader->absent : gap_cause_text(gap.cause);
    if (gap.cause != GAP_NONE &&
        !continuity_send_gap(&reader->continuity, &gap, reader->path, cause, reader->sink, error))
        return false;
    if (gap.cause == GAP_NONE && frame->sequence != reader->next_sequence)
        continuity_break(&reader->continuity, !frame->skipped && !lost);
    return (!frame->skipped && !lost) ||
           report_loss(reader, "damaged", frame->offset, frame->skipped, lost, error);
}

static bool take_frame(struct reader *reader, const struct frame *frame, struct error *error)
{
    const struct stamp stamp = stamp_of_payload(frame->payload, frame->length);
    const struct feed_event tick = {EVENT_TICK, CAPTURE_CLOCK, .time = stamp.time,
                                    .is_replayed = true};
    if (!report_missing(reader, frame, &stamp, error) ||
        (figure_known(stamp.time) && !sink_send(reader->sink, &tick, error)))
        return false;
    free(reader->absent);
    reader->absent = NULL;
    reader->stopped = reader->continues = false;
    reader->frames++;
    reader->next_sequence = frame->sequence + 1;
    reader->time = figure_max(reader->time, stamp.time);
    return take_payload(reader, frame, error);
}

static bool take_frames(struct reader *reader, bool is_over, struct error *error)
{
    struct frame frame;
    enum frame_result result = FRAME_FOUND;
    while ((result = frame_scanner_next(&reader->scanner, is_over, &frame, error)) == FRAME_FOUND)
        if (!take_frame(reader, &frame, error))
            return false;
    return result != FRAME_REFUSED;
}

static bool take(void *self, const char *bytes, size_t length, struct error *error)
{
    struct reader *const reader = self;
    frame_scanner_add(&reader->scanner, bytes, length);
    return take_frames(reader, false, error);
}

static bool report_damaged_end(const struct reader *reader, struct error *error)
{
    return report_loss(reader, "cut short or damaged", reader->scanner.offset,
                       reader->scanner.skipped, 0, error);
}

bool capture_decoder_begin_part(void *decoder, const char *path, const char *absent,
                                struct error *error)
{
    struct reader *const reader = decoder;
    if (!take_frames(reader, true, error) ||
        (reader->scanner.skipped && !report_damaged_end(reader, error)))
        return false;
    frame_scanner_free(&reader->scanner);
    reader->scanner = (struct frame_scanner){0};
    free(reader->path);
    free(reader->absent);
    reader->path = memory_copy_text(path);
    reader->absent = memory_copy_text(absent);
    return true;
}

/* After a clean stop, open runs stay open: the replay ends on what a watcher saw just then. */
static bool finish(void *self, struct error *error)
{
    struct reader *const reader = self;
    if (!take_frames(reader, true, error))
        return false;
    if (!reader->frames && !frame_check_major(reader->scanner.first_major, error))
        return false;
    if ((!reader->stopped || reader->continues) &&
        !continuity_end_runs(&reader->continuity, reader->sink, error))
        return false;
    if (reader->scanner.skipped)
        return report_damaged_end(reader, error);
    const char *const remark =
        !reader->stopped    ? "cut short, or still being recorded"
        : reader->continues ? "the recording goes on in a later part, which is absent"
        : open_runs_count(&reader->continuity.open_runs)
            ? "the recording stopped during a run, which is shown as it stood then"
            : NULL;
    return !remark || sink_warn(reader->sink, error, "%s: %s", reader->path, remark);
}

static void reader_close(void *self)
{
    struct reader *const reader = self;
    frame_scanner_free(&reader->scanner);
    continuity_free(&reader->continuity);
    free(reader->absent);
    free(reader->path);
    free(reader);
}

const struct decoder_ops CAPTURE_DECODER = {recognise, reader_open, take, finish, reader_close};
