#include "capture/frame_output.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "capture/frame.h"

enum {
    /* Without --max-size. Many small parts, so that a failure keeps little else from being removed.
     */
    PARTS_IN_KEEP = 64,
    SMALLEST_USUAL_PART = 16 << 10,
    CLOSING_WAIT_MS = 5000, /* for a reader that takes nothing at all */
};

static bool check_options(const struct capture_options *options, struct error *error)
{
    if (options->max_size && strcmp(options->path, "-") == 0)
        return error_set(error, "--max-size needs a file to rotate, not standard output");
    if (options->max_size && options->max_size < CAPTURE_SMALLEST_PART)
        return error_set(error, "--max-size must be at least %s",
                         format_size(CAPTURE_SMALLEST_PART).text);
    if (options->keep && options->keep < CAPTURE_SMALLEST_KEEP)
        return error_set(error, "--keep must be at least %s",
                         format_size(CAPTURE_SMALLEST_KEEP).text);
    return true;
}

static int64_t part_limit(const struct capture_options *options)
{
    if (!options->keep)
        return options->max_size ? options->max_size : INT64_MAX;
    return options->max_size ? figure_min(options->max_size, options->keep / 4)
                             : figure_max(options->keep / PARTS_IN_KEEP, SMALLEST_USUAL_PART);
}

static void resume(struct frame_output *output, const struct probe *last)
{
    output->sequence = last->sequence + 1;
    output->part_size = output->parts.size;
    output->stamp.recording = last->stamp.recording;
    output->stamp.time = last->stamp.time;
    output->stamp.failure = output->parts.size ? last->stamp.failure : UNKNOWN;
    output->stamp.gap =
        (struct gap){GAP_RESTART, last->latest, output->clock ? output->clock() : UNKNOWN};
}

bool frame_output_open(struct frame_output *output, const struct capture_options *options,
                       struct error *error)
{
    *output = (struct frame_output){
        .clock = options->clock, .max_size = part_limit(options), .stamp = NO_STAMP};
    const struct parts_options parts = {options->path, options->force, options->append,
                                        options->keep};
    if (!check_options(options, error) || !parts_open(&output->parts, &parts, error))
        return false;
    output->stamp.recording =
        hash_number(hash_number(HASH_START, (uint64_t)clock_now()), (uint64_t)getpid());
    if (output->parts.is_stream)
        output->max_size = INT64_MAX;
    if (output->parts.is_resumed)
        resume(output, &output->parts.last_frame);
    return true;
}

static bool wait_for_reader(const struct frame_output *output, int milliseconds)
{
    return poll(&(struct pollfd){.fd = output->parts.fd, .events = POLLOUT}, 1, milliseconds) != 0;
}

static void write_backlog(struct frame_output *output, int timeout_ms)
{
    do
        backlog_write(&output->backlog, &output->parts);
    while (output->backlog.obstacle == WRITE_WOULD_BLOCK && timeout_ms &&
           wait_for_reader(output, timeout_ms));
}

bool frame_output_retry(struct frame_output *output, struct error *error)
{
    struct backlog *const backlog = &output->backlog;
    /* A conversion may yet fail on a later input, and should then have replaced nothing. */
    if (!output->clock && output->parts.must_replace && backlog->bytes < BACKLOG_LIMIT)
        return true;
    write_backlog(output, output->clock ? 0 : -1);
    if (backlog->obstacle == WRITE_FAILED ||
        (backlog->obstacle == WRITE_DISK_FULL && !output->clock)) {
        *error = backlog->cause;
        return false;
    }
    output->gaps += backlog_trim(backlog);
    return true;
}

bool frame_output_add(struct frame_output *output, struct payload *payload, int64_t start,
                      struct error *error)
{
    const int64_t began = output->stamp.time;
    output->stamp.start = start;
    /* Readers bisect on it, so it never goes back, even if the clock was set during a restart. */
    output->stamp.time = output->clock ? figure_max(output->clock(), began) : UNKNOWN;
    struct sealed_frame frame = {.sequence = (uint32_t)output->sequence++,
                                 .stamp = output->stamp,
                                 .starts_part = output->starts_part};
    struct buffer bytes = {0};
    stamp_pack(&bytes, &output->stamp);
    payload_finish(payload, &bytes);
    const bool fits = bytes.length <= FRAME_LIMIT;
    if (fits)
        frame_seal(&frame.bytes, frame.sequence, bytes.bytes, bytes.length);
    buffer_free(&bytes);
    if (!fits)
        return error_set(error, "a frame would be past the limit of %s",
                         format_size(FRAME_LIMIT).text);

    output->part_size += (int64_t)frame.bytes.length;
    backlog_add(&output->backlog, frame, began, output->has_failure);
    if ((int64_t)frame.bytes.length > output->parts.quota.limit / 2)
        backlog_drop_last(&output->backlog, GAP_TOO_LARGE);
    output->starts_part = output->has_failure = false;
    output->stamp.gap = NO_STAMP.gap;
    return frame_output_retry(output, error);
}

void frame_output_rotate(struct frame_output *output)
{
    output->starts_part = true;
    output->part_size = 0;
    output->stamp.failure = UNKNOWN;
}

void frame_output_note_failure(struct frame_output *output, int64_t began)
{
    const int64_t time = figure_or(began, figure_or(output->stamp.time, 0));
    output->stamp.failure = figure_min(figure_or(output->stamp.failure, time), time);
    output->has_failure = true;
}

bool frame_output_close(struct frame_output *output, struct error *error)
{
    struct backlog *const backlog = &output->backlog;
    if (backlog->obstacle != WRITE_FAILED)
        write_backlog(output, CLOSING_WAIT_MS);
    const bool is_written = backlog->obstacle == WRITE_DONE;
    if (backlog->obstacle == WRITE_WOULD_BLOCK)
        error_format(error, "the capture's reader has stopped reading, and lacks its end");
    else if (!is_written)
        *error = backlog->cause;
    backlog_free(backlog);
    return parts_close(&output->parts, is_written ? error : &(struct error){""}) && is_written;
}
