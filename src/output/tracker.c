#include "output/tracker.h"

static const struct run *find_run(const struct session *session, uint64_t source_key, uint64_t key)
{
    const struct source *const source = session_find_source(session, source_key);
    return source ? source_find_run(source, key) : NULL;
}

const struct run *tracker_find_run(const struct tracker *tracker, const struct tracked_run *tracked)
{
    const struct run *const run = find_run(tracker->session, tracked->source, tracked->key);
    return run && run->order == tracked->order ? run : NULL;
}

static void begin_if_new(struct tracker *tracker, const struct feed_event *event)
{
    const struct run *const run = find_run(tracker->session, event->source, event->run);
    if (!run || run->order < tracker->next_order)
        return;
    tracker->next_order = run->order + 1;
    void *const state = tracker->ops->begin(tracker->context, run);
    ARRAY_PUSH(&tracker->runs, (struct tracked_run){event->source, run->key, run->order, 0, state});
}

static void pass_on(struct tracker *tracker, struct tracked_run *tracked, const struct run *run,
                    const struct feed_event *event)
{
    struct feed_event news = *event;
    struct batch batch;
    if (event->kind == EVENT_RECORDS) {
        batch = *event->batch;
        const size_t repeated = batch.count - (size_t)(run->records - tracked->records);
        if (repeated == batch.count)
            return;
        batch.first += (int64_t)repeated;
        batch.records += repeated;
        batch.count -= repeated;
        news.batch = &batch;
        tracked->records = run->records;
    }
    tracker->ops->take(tracker->context, tracked->state, run, &news);
}

static bool is_about(const struct feed_event *event, const struct tracked_run *tracked)
{
    switch (event->kind) {
    case EVENT_SOURCE_GONE:
        return event->source == tracked->source;
    case EVENT_RUN_BEGAN:
    case EVENT_CAPACITIES:
    case EVENT_RECORDS:
    case EVENT_COUNTERS:
    case EVENT_READING:
    case EVENT_RUN_ENDED:
        return event->source == tracked->source && event->run == tracked->key;
    default:
        return false;
    }
}

/* False when the run is over for good: one whose end was not seen may still go on. */
static bool follow(struct tracker *tracker, struct tracked_run *tracked,
                   const struct feed_event *event)
{
    const bool about = is_about(event, tracked);
    const bool may_be_evicted =
        event->kind == EVENT_SOURCE_SEEN ||
        (event->kind == EVENT_RUN_BEGAN && event->source == tracked->source);
    if (!about && !may_be_evicted)
        return true;
    const struct run *const run = tracker_find_run(tracker, tracked);
    if (run && about)
        pass_on(tracker, tracked, run, event);
    return run && (!run->ended || run->end.ending == ENDING_NOT_SEEN);
}

void tracker_take(struct tracker *tracker, const struct feed_event *event)
{
    if (event->kind == EVENT_RUN_BEGAN)
        begin_if_new(tracker, event);
    for (size_t i = 0; i < tracker->runs.count;) {
        if (follow(tracker, &tracker->runs.items[i], event)) {
            i++;
            continue;
        }
        tracker->ops->release(tracker->context, tracker->runs.items[i].state);
        ARRAY_REMOVE(&tracker->runs, i, 1);
    }
}

void tracker_close(struct tracker *tracker)
{
    ARRAY_EACH (tracked, &tracker->runs)
        tracker->ops->release(tracker->context, tracked->state);
    ARRAY_FREE(&tracker->runs);
}
