#include "feed/live/file_backfill.h"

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

struct file_backfill {
    int file;
    struct stat opened;
    void *decoder;
    bool sound;

    int64_t already_sent;
    bool sent_dep_pool;
    uint64_t fingerprint; /* of that many of the file's records */
    int64_t count;
    bool root_closed;
    ARRAY(struct record) rest;
    struct sites sites;
    struct capacities capacities;
    struct counters counters;
};

static bool take_records(struct file_backfill *backfill, const struct batch *batch,
                         struct error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct record record = batch->records[i];
        backfill->root_closed = record.depth == 0 && (record.flags & RECORD_END);
        if (backfill->count++ < backfill->already_sent) {
            if (!backfill->sent_dep_pool)
                record.spans[RESOURCE_DEP_POOL] = (struct span){0};
            backfill->fingerprint = record_order_fingerprint(backfill->fingerprint, &record);
            continue;
        }
        const char *name = sites_name(batch->sites, record.site);
        if (!sites_intern(&backfill->sites, name, strlen(name), &record.site, error))
            return false;
        ARRAY_PUSH(&backfill->rest, record);
    }
    return true;
}

static bool take_event(void *context, const struct feed_event *event, struct error *error)
{
    struct file_backfill *backfill = context;
    if (event->kind == EVENT_CAPACITIES)
        backfill->capacities = *event->capacities;
    else if (event->kind == EVENT_COUNTERS)
        backfill->counters = *event->counters;
    return event->kind != EVENT_RECORDS || take_records(backfill, event->batch, error);
}

struct file_backfill *file_backfill_open(int root, const char *path, const struct live_run *run)
{
    struct stat opened;
    const int file = openat(root, path + strspn(path, "/"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    if (fstat(file, &opened) != 0 || !S_ISREG(opened.st_mode)) {
        close(file);
        return NULL;
    }
    struct file_backfill *backfill = memory_new(1, sizeof *backfill);
    backfill->file = file;
    backfill->opened = opened;
    backfill->already_sent = run->order.sent;
    backfill->sent_dep_pool = run->has_dep_pool;
    backfill->counters = counters_new(COLLECTOR_SCOPE_STATS);
    const struct decoder_origin origin = {.path = path, .source = path, .rank = UNKNOWN};
    backfill->decoder = JSONL_DECODER.open(&origin, (struct sink){take_event, backfill});
    return backfill;
}

void file_backfill_free(struct file_backfill *backfill)
{
    if (!backfill)
        return;
    JSONL_DECODER.close(backfill->decoder);
    close(backfill->file);
    ARRAY_FREE(&backfill->rest);
    sites_free(&backfill->sites);
    free(backfill);
}

int64_t file_backfill_written(const struct file_backfill *backfill)
{
    return clock_from_timespec(backfill->opened.st_mtim);
}

static bool is_unchanged(const struct file_backfill *backfill)
{
    struct stat now;
    return fstat(backfill->file, &now) == 0 && now.st_size == backfill->opened.st_size &&
           clock_from_timespec(now.st_mtim) == file_backfill_written(backfill);
}

bool file_backfill_step(struct file_backfill *backfill)
{
    struct error unimportant;
    for (int i = 0; i < READS_PER_STEP; i++) {
        char bytes[READ_BYTES];
        const ssize_t length = read(backfill->file, bytes, sizeof bytes);
        if (length == 0)
            backfill->sound =
                JSONL_DECODER.finish(backfill->decoder, &unimportant) && is_unchanged(backfill);
        if (length <= 0 ||
            !JSONL_DECODER.take(backfill->decoder, bytes, (size_t)length, &unimportant))
            return false;
    }
    return is_unchanged(backfill);
}

static bool is_whole(const struct file_backfill *backfill)
{
    const struct counters *counters = &backfill->counters;
    return counters->damaged <= 0 &&
           (backfill->root_closed ||
            figure_sum(backfill->count, counters->dropped) == counters->total);
}

bool file_backfill_contradicts(const struct file_backfill *backfill, const struct live_run *run)
{
    /* We may have read records from a buffer that was then dropped, and the file lacks those. */
    return backfill->sound && is_whole(backfill) && backfill->counters.dropped <= 0 &&
           backfill->count >= backfill->already_sent &&
           backfill->fingerprint != run->order.fingerprint;
}

bool file_backfill_apply(const struct file_backfill *backfill, struct live_run *run)
{
    if (!backfill->sound || !is_whole(backfill) || backfill->count < backfill->already_sent ||
        backfill->fingerprint != run->order.fingerprint)
        return false;

    live_run_send(
        run, (struct feed_event){.kind = EVENT_CAPACITIES, .capacities = &backfill->capacities});
    for (size_t at = 0; at < backfill->rest.count; at += BATCH_RECORDS) {
        const size_t left = backfill->rest.count - at;
        const struct batch batch = {backfill->already_sent + (int64_t)at, backfill->rest.items + at,
                                    left < BATCH_RECORDS ? left : BATCH_RECORDS, &backfill->sites};
        live_run_send(run, (struct feed_event){.kind = EVENT_RECORDS, .batch = &batch});
    }
    struct counters counters = backfill->counters;
    counters.collected = backfill->count;
    counters.buffered = counters.queued = 0;
    run->scope_stats = (struct watched_counters){counters, run->sender->now, true};
    live_run_send(run, (struct feed_event){.kind = EVENT_COUNTERS, .counters = &counters});
    return true;
}
