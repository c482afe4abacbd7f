#include "feed/follow/tail.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "capture/part_names.h"
#include "feed/run_path.h"
#include "feed/sniff.h"

/*
 * How long a file must be unchanged before it counts as complete: a JSONL file that lacks records.
 */
#define TIMEOUT (10 * SECOND)
#define SHORT_TIMEOUT SECOND /* one that can't be followed */

enum {
    CHUNK_BYTES = 64 << 10,
    ENDING_BYTES = 256
};

static bool pass_on(void *context, const struct feed_event *event, struct error *error)
{
    struct tail *const tail = context;
    if (event->kind == EVENT_RECORDS)
        tail->delivered += (int64_t)event->batch->count;
    if (event->kind == EVENT_COUNTERS && figure_known(event->counters->total))
        tail->promised = event->counters->total - figure_or(event->counters->dropped, 0);

    /* A log's lines belong to the runs beside it, and those have no times. */
    struct feed_event dated = *event;
    if (tail->ops == &LOG_DECODER)
        dated.time = UNKNOWN;
    return sink_send(tail->sink, &dated, error);
}

void tail_stop(struct tail *tail)
{
    if (tail->decoder)
        tail->ops->close(tail->decoder);
    if (tail->whole.ops)
        tail->whole.ops->close(tail->whole.self);
    tail->decoder = NULL;
    tail->whole.ops = NULL;
    tail->offset = 0;
    tail->is_over = true;
}

static bool finish(struct tail *tail, struct error *error)
{
    const bool finished = !tail->decoder || tail->ops->finish(tail->decoder, error);
    tail_stop(tail);
    return finished;
}

static void start_decoder(struct tail *tail, const struct decoder_ops *ops)
{
    char *const name = text_copy_safe(tail->path);
    const struct run_path place = run_path_parse(name);
    const struct decoder_origin origin = {name, place.source, place.rank, (*tail->instances)++,
                                          .growing = ops == &LOG_DECODER};
    tail->ops = ops;
    tail->promised = UNKNOWN;
    tail->delivered = 0;
    tail->decoder = ops->open(&origin, (struct sink){pass_on, tail});
    free(place.source);
    free(name);
}

static const struct decoder_ops *choose_decoder(const struct tail *tail, const char *head,
                                                size_t length)
{
    if (length >= 2 && memcmp(head, "\x1f\x8b", 2) == 0)
        return NULL;
    if (tail->role == FILE_LOG)
        return sniff_may_be_log(head, length) ? &LOG_DECODER : NULL;
    const struct decoder_ops *const ops = sniff_decoder(head, length);
    return ops == &LOG_DECODER && tail->role == FILE_FOUND ? NULL : ops;
}

static uint64_t hash_ending(int fd, off_t end)
{
    char bytes[ENDING_BYTES];
    const off_t start = end > ENDING_BYTES ? end - ENDING_BYTES : 0;
    const ssize_t length = pread(fd, bytes, (size_t)(end - start), start);
    return hash_bytes(HASH_START, bytes, length > 0 ? (size_t)length : 0);
}

static bool has_stood_for(const struct tail *tail, int64_t duration)
{
    return clock_now() - tail->changed_at >= duration;
}

static bool has_sequel(const struct tail *tail)
{
    char *const next = part_path(tail->path, part_number(tail->path) + 1);
    const bool exists = access(next, F_OK) == 0;
    free(next);
    return exists;
}

/* Asked before the last read, so that bytes written between the two are not lost. */
static bool will_not_grow(const struct tail *tail)
{
    if (tail->ops == &CAPTURE_DECODER)
        return has_sequel(tail);
    return tail->ops == &JSONL_DECODER &&
           (has_stood_for(tail, TIMEOUT) ||
            (figure_known(tail->promised) && tail->delivered >= tail->promised));
}

static enum feed_state read_chunk(struct tail *tail, int fd, struct error *error)
{
    if (tail->offset && hash_ending(fd, tail->offset) != tail->ending_hash) {
        const bool finished = finish(tail, error);
        tail->is_over = false;
        return finished ? FEED_BUSY : FEED_FAILED;
    }
    char bytes[CHUNK_BYTES];
    const bool is_last = tail->decoder && will_not_grow(tail);
    ssize_t length = pread(fd, bytes, sizeof bytes, tail->offset);
    if (length <= 0 && is_last && tail->ops == &CAPTURE_DECODER)
        tail_stop(tail); /* its open runs go on in the next part */
    if (length <= 0)
        return !is_last || finish(tail, error) ? FEED_DONE : FEED_FAILED;

    const struct decoder_ops *const ops =
        tail->decoder ? tail->ops : choose_decoder(tail, bytes, (size_t)length);
    if (!ops && !has_stood_for(tail, SHORT_TIMEOUT))
        return FEED_DONE;
    if (!ops) {
        const struct file_request request = {
            .path = tail->path, .role = tail->role, .instance = (*tail->instances)++};
        tail->whole = file_feed_new(&request, tail->sink);
        return FEED_BUSY;
    }
    if (!tail->decoder)
        start_decoder(tail, ops);
    if (ops == &CAPTURE_DECODER)
        length = figure_min(length, CAPTURE_SLICE);
    tail->offset += length;
    tail->ending_hash = hash_ending(fd, tail->offset);
    return ops->take(tail->decoder, bytes, (size_t)length, error) ? FEED_BUSY : FEED_FAILED;
}

static void note_change(struct tail *tail, const struct stat *now)
{
    if (now->st_ino == tail->seen.st_ino && now->st_size == tail->seen.st_size &&
        memcmp(&now->st_mtim, &tail->seen.st_mtim, sizeof now->st_mtim) == 0)
        return;
    /* Our own clock where possible: a file server's may be off. */
    const int64_t written = clock_from_timespec(now->st_mtim);
    tail->changed_at = tail->seen.st_ino ? clock_now() : figure_min(written, clock_now());
    tail->seen = *now;
    tail->is_over = false;
}

enum feed_state tail_step(struct tail *tail, struct feed_wait *wait, struct error *error)
{
    if (tail->whole.ops) {
        const enum feed_state state = tail->whole.ops->step(tail->whole.self, wait, error);
        if (state == FEED_DONE)
            tail_stop(tail);
        return state;
    }
    struct stat now;
    if (stat(tail->path, &now) != 0)
        return FEED_DONE;
    note_change(tail, &now);
    const int fd = tail->is_over ? -1 : open(tail->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return FEED_DONE;
    const enum feed_state state = read_chunk(tail, fd, error);
    close(fd);
    if (state == FEED_FAILED)
        error_format_prefix(error, "%s", tail->path);
    return state;
}
