/* Reads a capture: sends the events of every whole frame, and says what was lost between them. */
#include "feed/decoder.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "capture/block.h"
#include "capture/frame.h"
#include "capture/open_runs.h"
#include "capture/schema.h"

struct reader {
    char *path;
    struct sink sink;
    struct frame_scanner scanner;
    msgpack_zone zone;
    ARRAY(struct block_reader) blocks;
    struct open_runs open_runs;

    int64_t frames;
    uint32_t next_sequence;
    bool missed_frames;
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

/* Sinks are promised an announcement first, which may have been in a frame that is lost. */
static bool is_announced(const struct reader *reader, const struct feed_event *event)
{
    if (event->kind == EVENT_SOURCE_SEEN || event->kind == EVENT_WARNING ||
        event->kind == EVENT_TICK || event->kind == EVENT_COMMAND_ENDED)
        return true;
    if (event->kind == EVENT_RUN_BEGAN)
        return open_runs_find(&reader->open_runs, (struct open_runs_key){.source = event->source});
    return open_runs_find(&reader->open_runs, open_runs_key_of(event));
}

static bool send_event(struct reader *reader, const msgpack_object *map, struct error *error)
{
    struct unpacked_event unpacked;
    if (!schema_unpack(map, &reader->zone, &unpacked))
        return true;
    unpacked.event.is_replayed = true;
    const struct feed_event *const event = &unpacked.event;
    if (reader->missed_frames && !is_announced(reader, event))
        return true;
    if (event->kind == EVENT_RECORDS)
        return send_records(reader, map, *event, error);
    open_runs_follow(&reader->open_runs, event);
    return sink_send(reader->sink, event, error);
}

static bool take_context(struct reader *reader, const msgpack_object *events, struct error *error)
{
    struct unpacked_event first;
    if (!schema_unpack(value_item(events, 0), &reader->zone, &first) ||
        open_runs_find(&reader->open_runs, open_runs_key_of(&first.event)))
        return true;
    for (size_t i = 0; i < value_count(events); i++)
        if (!send_event(reader, value_item(events, i), error))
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
    return send_event(reader, map, error);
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
                                     .is_loss = true};
    const bool sent = sink_send(reader->sink, &event, error);
    buffer_free(&text);
    return sent;
}

static bool report_gap(struct reader *reader, const struct frame *frame, struct error *error)
{
    if (frame->sequence != reader->next_sequence) {
        reader->missed_frames = true;
        open_runs_clear(&reader->open_runs); /* so that each context is heard again */
    }
    /* A later part starts at any number, and a lower one is another recording, appended. */
    const int64_t lost =
        reader->frames ? figure_max((int64_t)frame->sequence - reader->next_sequence, 0) : 0;
    return (!frame->skipped && !lost) ||
           report_loss(reader, "damaged", frame->offset, frame->skipped, lost, error);
}

static bool take_frames(struct reader *reader, bool is_over, struct error *error)
{
    struct frame frame;
    enum frame_result result = FRAME_FOUND;
    while ((result = frame_scanner_next(&reader->scanner, is_over, &frame, error)) == FRAME_FOUND) {
        reader->stopped = false;
        if (!report_gap(reader, &frame, error) || !take_payload(reader, &frame, error))
            return false;
        reader->frames++;
        reader->next_sequence = frame.sequence + 1;
    }
    return result != FRAME_REFUSED;
}

static bool take(void *self, const char *bytes, size_t length, struct error *error)
{
    struct reader *const reader = self;
    frame_scanner_add(&reader->scanner, bytes, length);
    return take_frames(reader, false, error);
}

static bool end_open_runs(const struct reader *reader, struct error *error)
{
    static const struct run_end UNSEEN = {ENDING_NOT_SEEN, UNKNOWN};
    ARRAY_EACH (entry, &reader->open_runs.entries) {
        const struct feed_event end = {EVENT_RUN_ENDED, entry->key.source, entry->key.run, UNKNOWN,
                                       .run_end = &UNSEEN};
        if (entry->key.is_run && !sink_send(reader->sink, &end, error))
            return false;
    }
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
    if (!reader->stopped && !end_open_runs(reader, error))
        return false;
    if (reader->scanner.skipped)
        return report_loss(reader, "cut short or damaged", reader->scanner.offset,
                           reader->scanner.skipped, 0, error);
    if (!reader->stopped)
        return sink_warn(reader->sink, error, "%s: cut short, or still being recorded",
                         reader->path);
    if (!reader->continues && open_runs_count(&reader->open_runs))
        return sink_warn(reader->sink, error,
                         "%s: the recording stopped during a run, which is shown as it stood then",
                         reader->path);
    return true;
}

static void reader_close(void *self)
{
    struct reader *const reader = self;
    frame_scanner_free(&reader->scanner);
    open_runs_clear(&reader->open_runs);
    free(reader->path);
    free(reader);
}

const struct decoder_ops CAPTURE_DECODER = {recognise, reader_open, take, finish, reader_close};
