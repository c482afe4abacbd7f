#include "feed/live/completion.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "feed/decoder.h"

enum {
    READ_BYTES = 65536,
    READS_PER_STEP = 32,
    BATCH_RECORDS = 4096,
};

struct completion {
    int file;
    struct stat opened;
    void *decoder;
    bool sound;

    int64_t already_sent;
    uint64_t fingerprint; /* of that many of the file's records */
    int64_t count;
    bool root_closed;
    ARRAY(struct record) rest;
    struct sites sites;
    struct capacities capacities;
    struct counters counters;
};

static bool take_records(struct completion *completion, const struct batch *batch,
                         struct error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct record record = batch->records[i];
        completion->root_closed = record.depth == 0 && (record.flags & RECORD_END);
        if (completion->count++ < completion->already_sent) {
            completion->fingerprint = sequence_fingerprint(completion->fingerprint, &record);
            continue;
        }
        const char *name = sites_name(batch->sites, record.site);
        if (!sites_intern(&completion->sites, name, strlen(name), &record.site, error))
            return false;
        ARRAY_PUSH(&completion->rest, record);
    }
    return true;
}

static bool take_event(void *context, const struct feed_event *event, struct error *error)
{
    struct completion *completion = context;
    if (event->kind == EVENT_CAPACITIES)
        completion->capacities = *event->capacities;
    else if (event->kind == EVENT_COUNTERS)
        completion->counters = *event->counters;
    return event->kind != EVENT_RECORDS || take_records(completion, event->batch, error);
}

struct completion *completion_open(int root, const char *path, const struct live_run *run)
{
    struct stat opened;
    const int file = openat(root, path + strspn(path, "/"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    if (fstat(file, &opened) != 0 || !S_ISREG(opened.st_mode)) {
        close(file);
        return NULL;
    }
    struct completion *completion = memory_new(1, sizeof *completion);
    completion->file = file;
    completion->opened = opened;
    completion->already_sent = run->sequence.sent;
    completion->counters = counters_new(COLLECTOR_SCOPE_STATS);
    const struct decoder_origin origin = {.path = path, .source = path, .rank = UNKNOWN};
    completion->decoder = JSONL_DECODER.open(&origin, (struct sink){take_event, completion});
    return completion;
}

void completion_free(struct completion *completion)
{
    if (!completion)
        return;
    JSONL_DECODER.close(completion->decoder);
    close(completion->file);
    ARRAY_FREE(&completion->rest);
    sites_free(&completion->sites);
    free(completion);
}

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec < INT64_MAX / SECOND && time.tv_sec > 0 ? time.tv_sec * SECOND + time.tv_nsec
                                                               : UNKNOWN;
}

int64_t completion_written(const struct completion *completion)
{
    return nanoseconds(completion->opened.st_mtim);
}

static bool is_unchanged(const struct completion *completion)
{
    struct stat now;
    return fstat(completion->file, &now) == 0 && now.st_size == completion->opened.st_size &&
           nanoseconds(now.st_mtim) == completion_written(completion);
}

bool completion_step(struct completion *completion)
{
    struct error unimportant;
    for (int i = 0; i < READS_PER_STEP; i++) {
        char bytes[READ_BYTES];
        const ssize_t length = read(completion->file, bytes, sizeof bytes);
        if (length == 0)
            completion->sound =
                JSONL_DECODER.finish(completion->decoder, &unimportant) && is_unchanged(completion);
        if (length <= 0 ||
            !JSONL_DECODER.take(completion->decoder, bytes, (size_t)length, &unimportant))
            return false;
    }
    return is_unchanged(completion);
}

static bool is_whole(const struct completion *completion)
{
    const struct counters *counters = &completion->counters;
    return counters->damaged <= 0 &&
           (completion->root_closed ||
            figure_sum(completion->count, counters->dropped) == counters->total);
}

bool completion_apply(const struct completion *completion, struct live_run *run)
{
    if (!completion->sound || !is_whole(completion) ||
        completion->count < completion->already_sent ||
        completion->fingerprint != run->sequence.fingerprint)
        return false;

    live_run_send(
        run, (struct feed_event){.kind = EVENT_CAPACITIES, .capacities = &completion->capacities});
    for (size_t at = 0; at < completion->rest.count; at += BATCH_RECORDS) {
        const size_t left = completion->rest.count - at;
        const struct batch batch = {
            completion->already_sent + (int64_t)at, completion->rest.items + at,
            left < BATCH_RECORDS ? left : BATCH_RECORDS, &completion->sites};
        live_run_send(run, (struct feed_event){.kind = EVENT_RECORDS, .batch = &batch});
    }
    struct counters counters = completion->counters;
    counters.collected = completion->count;
    counters.buffered = counters.queued = 0;
    run->scope_stats = (struct watched_counters){counters, run->outlet->now, true};
    live_run_send(run, (struct feed_event){.kind = EVENT_COUNTERS, .counters = &counters});
    return true;
}
