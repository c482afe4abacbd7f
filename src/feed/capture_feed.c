#include "feed/capture_feed.h"

#include "base/clock.h"
#include "base/input.h"
#include "base/text.h"
#include "capture/part_names.h"
#include "feed/capture_decoder.h"
#include "feed/decoder.h"

#define SLICE (2 * MILLISECOND)

struct capture_feed {
    capture_files files;
    struct sink sink;
    void *decoder;
    struct capture_place start;
    struct capture_place end;
    size_t file; /* the one being read */
    char *name;
    char *activity;
    struct input *input;
    struct chunk unread;
};

/* NULL if the file before it has the number before its own. The caller frees it. */
static char *name_absent_parts(const struct capture_feed *feed)
{
    const struct capture_file *const file = &feed->files.items[feed->file];
    const int64_t first = feed->file > 0 ? file[-1].number + 1 : 1;
    if (first >= file->number || (feed->file == feed->start.file && feed->start.was_sought))
        return NULL;
    char *const from = part_path(file->path, first);
    char *const to = part_path(file->path, file->number - 1);
    char *const names = first == file->number - 1 ? memory_format("%s is absent", from)
                                                  : memory_format("%s to %s are absent", from, to);
    free(from);
    free(to);
    return names;
}

/* With --keep, a recorder may remove a part while we read the one before it. */
static bool open_part(struct capture_feed *feed, struct error *error)
{
    const char *const path = feed->files.items[feed->file].path;
    free(feed->name);
    feed->name = text_copy_safe(path);
    struct error cause;
    feed->input = input_open(path, &cause);
    if (!feed->input) {
        free(feed->files.items[feed->file].path);
        ARRAY_REMOVE(&feed->files, feed->file, 1);
        feed->end.file -= feed->end.file > feed->file;
        return sink_warn(feed->sink, error, "%s: skipped: %s", feed->name, cause.text);
    }
    if (feed->file == feed->start.file && feed->start.offset > 0)
        input_seek(feed->input, feed->start.offset);
    const struct feed_event no_time_yet = {EVENT_TICK, CAPTURE_CLOCK, .time = UNKNOWN};
    if (feed->file == feed->start.file && !sink_send(feed->sink, &no_time_yet, error))
        return false;
    char *const absent = name_absent_parts(feed);
    const bool has_begun = capture_decoder_begin_part(feed->decoder, feed->name, absent, error);
    free(absent);
    return has_begun;
}

static bool is_past_end(const struct capture_feed *feed)
{
    return feed->end.was_sought && !feed->unread.length &&
           (feed->file > feed->end.file || (feed->file == feed->end.file && feed->input &&
                                            input_offset(feed->input) >= feed->end.offset));
}

static bool close_part(struct capture_feed *feed, struct error *error)
{
    /* A plain file that grew meanwhile is only being recorded. */
    const char *const flaw =
        figure_known(input_length(feed->input)) ? NULL : input_flaw(feed->input);
    input_close(feed->input);
    feed->input = NULL;
    feed->file++;
    return !flaw || sink_warn(feed->sink, error, "%s: %s", feed->name, flaw);
}

static bool read_some(struct capture_feed *feed, struct error *error)
{
    if (!feed->input)
        return open_part(feed, error);
    const enum input_state state =
        feed->unread.length ? INPUT_DATA : input_read(feed->input, &feed->unread, error);
    if (state != INPUT_DATA)
        return state != INPUT_FAILED && close_part(feed, error);
    const struct chunk slice = {feed->unread.bytes, feed->unread.length < CAPTURE_SLICE
                                                        ? feed->unread.length
                                                        : CAPTURE_SLICE};
    feed->unread = (struct chunk){slice.bytes + slice.length, feed->unread.length - slice.length};
    return CAPTURE_DECODER.take(feed->decoder, slice.bytes, slice.length, error);
}

static enum feed_state fail(const struct capture_feed *feed, struct error *error)
{
    error_format_prefix(error, "%s", feed->name);
    return FEED_FAILED;
}

static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    (void)wait;
    struct capture_feed *const feed = self;
    for (const int64_t until = clock_now() + SLICE; clock_now() < until;) {
        if (is_past_end(feed))
            return FEED_DONE;
        if (feed->file >= feed->files.count)
            return CAPTURE_DECODER.finish(feed->decoder, error) ? FEED_DONE : fail(feed, error);
        if (!read_some(feed, error))
            return fail(feed, error);
    }
    return FEED_BUSY;
}

static void describe(const void *self, struct feed_progress *progress)
{
    const struct capture_feed *const feed = self;
    const double within = feed->input ? input_percent(feed->input) : 0;
    const double files = (double)figure_max((int64_t)feed->files.count, 1);
    *progress = (struct feed_progress){feed->activity, (100 * (double)feed->file + within) / files};
}

static void close_feed(void *self)
{
    struct capture_feed *const feed = self;
    CAPTURE_DECODER.close(feed->decoder);
    input_close(feed->input);
    capture_files_free(&feed->files);
    free(feed->name);
    free(feed->activity);
    free(feed);
}

struct feed capture_feed_new(capture_files files, int64_t since, int64_t until, struct sink sink)
{
    static const struct feed_ops OPS = {step, describe, close_feed};
    struct capture_feed *const feed = memory_new(1, sizeof *feed);
    *feed = (struct capture_feed){.files = files,
                                  .sink = sink,
                                  .start = capture_files_find_start(&files, since),
                                  .end = capture_files_find_end(&files, until),
                                  .name = text_copy_safe(files.items[0].path)};
    feed->file = feed->start.file;
    feed->activity = memory_format("loading %s", feed->name);
    feed->decoder = CAPTURE_DECODER.open(&(struct decoder_origin){.path = feed->name}, sink);
    return (struct feed){&OPS, feed};
}
