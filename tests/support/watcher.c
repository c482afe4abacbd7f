#include "support/watcher.h"

#include <poll.h>
#include <stdio.h>

#include "model/intake/intake.h"
#include "model/run/seek.h"
#include "support/testing.h"

#define TIMEOUT (180 * SECOND)

static void check_record(const struct watcher *watcher, const struct watched_run *run,
                         const struct batch *batch, size_t index)
{
    struct workload workload = watcher->workload;
    workload.epoch = run->epoch;
    const struct workload_record expected =
        workload_record_at(&workload, (uint64_t)batch->first + index);
    const struct record *record = &batch->records[index];
    const uint64_t heap = (uint64_t)expected.task_head * WORKLOAD_TASK_BYTES;
    char site[64];
    snprintf(site, sizeof site, "%s:%d", expected.file, expected.line);

    assert_string_equal(sites_name(batch->sites, record->site), site);
    assert_int_equal(record->flags & RECORD_END, expected.is_end);
    assert_int_equal(record->depth, expected.depth);
    assert_int_equal(record->ring, expected.depth);
    assert_int_equal(record->tensormap, expected.tensormap);
    assert_int_equal(record->spans[RESOURCE_TASK_WINDOW].tail, expected.task_tail);
    assert_int_equal(record->spans[RESOURCE_TASK_WINDOW].head, expected.task_head);
    assert_int_equal(record->spans[RESOURCE_HEAP].head,
                     run->capacities.heap_wraps ? heap % WORKLOAD_HEAP_CAPACITY : heap);
    if (!(record->flags & RECORD_NO_DEP_POOL))
        assert_int_equal(record->spans[RESOURCE_DEP_POOL].head, expected.task_head + 1);
}

static void take_run_event(struct watcher *watcher, struct watched_run *run,
                           const struct feed_event *event)
{
    assert_false(run->ended);
    if (event->kind == EVENT_CAPACITIES) {
        run->capacities = *event->capacities;
    } else if (event->kind == EVENT_COUNTERS) {
        run->counters[event->counters->collector] = *event->counters;
    } else if (event->kind == EVENT_READING) {
        run->reading = *event->reading;
    } else if (event->kind == EVENT_RUN_ENDED) {
        run->ended = true;
        run->end = *event->run_end;
        watcher->runs_ended++;
    } else if (event->kind == EVENT_RECORDS) {
        assert_int_equal(event->batch->first, run->records);
        for (size_t i = 0; watcher->workload.records > 0 && i < event->batch->count; i++)
            check_record(watcher, run, event->batch, i);
        run->records += (int64_t)event->batch->count;
    }
}

static bool take(void *context, const struct feed_event *event, struct error *error)
{
    struct watcher *watcher = context;
    if (event->kind == EVENT_RUN_BEGAN && event->starts_over)
        watcher->runs.count--;
    if (event->kind == EVENT_RUN_BEGAN)
        ARRAY_PUSH(&watcher->runs, (struct watched_run){.source = event->source,
                                                        .epoch = event->run,
                                                        .reading = reading_new()});
    for (size_t i = watcher->runs.count; i-- > 0;) {
        struct watched_run *run = &watcher->runs.items[i];
        if (run->source == event->source && run->epoch == event->run) {
            take_run_event(watcher, run, event);
            break;
        }
    }
    return session_take(watcher->session, event, error);
}

void watcher_open(struct watcher *watcher, struct live_options options, struct workload workload)
{
    *watcher = (struct watcher){.session = session_new(SETTINGS_DEFAULT),
                                .workload = workload,
                                .deadline = clock_now() + TIMEOUT};
    if (!live_feed_open(&options, (struct sink){take, watcher}, &watcher->feed, &watcher->error))
        watcher->state = FEED_FAILED;
}

void watcher_close(struct watcher *watcher)
{
    if (watcher->feed.ops)
        watcher->feed.ops->close(watcher->feed.self);
    session_free(watcher->session);
    ARRAY_FREE(&watcher->runs);
}

bool watcher_catch_up(struct watcher *watcher)
{
    if (watcher->state == FEED_DONE || watcher->state == FEED_FAILED)
        return false;
    do {
        assert_true(clock_now() < watcher->deadline);
        watcher->state =
            watcher->feed.ops->step(watcher->feed.self, &watcher->wait, &watcher->error);
    } while (watcher->state == FEED_BUSY);
    return watcher->state == FEED_WAITING;
}

bool watcher_step(struct watcher *watcher)
{
    if (!watcher_catch_up(watcher))
        return false;
    poll(NULL, 0, (int)(watcher->wait.delay / MILLISECOND));
    return true;
}

const struct watched_run *watcher_run(const struct watcher *watcher, size_t index)
{
    static const struct watched_run none;
    return index < watcher->runs.count ? &watcher->runs.items[index] : &none;
}

const struct source *watcher_source(const struct watcher *watcher, size_t index)
{
    static const struct source none;
    return index < watcher->session->sources.count ? watcher->session->sources.items[index] : &none;
}

const struct snapshot *watcher_snapshot(const struct watcher *watcher, size_t source)
{
    static struct snapshot snapshot;
    const struct run *run = source_latest_run(watcher_source(watcher, source));
    assert_non_null(run);
    snapshot_latest(&snapshot, run);
    return &snapshot;
}
