#include "model/event/event.h"

#include "base/buffer.h"

bool sink_warn(struct sink sink, struct error *error, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);

    const struct feed_event event = {
        .kind = EVENT_WARNING, .time = UNKNOWN, .warning = buffer_text(&text)};
    const bool sent = sink_send(sink, &event, error);
    buffer_free(&text);
    return sent;
}

struct source_info source_info_new(enum source_kind kind, const char *name)
{
    return (struct source_info){.kind = kind,
                                .name = name,
                                .pid = UNKNOWN,
                                .device = UNKNOWN,
                                .rank = UNKNOWN,
                                .launcher = UNKNOWN,
                                .world_size = UNKNOWN,
                                .inner_pid = UNKNOWN,
                                .first_run = UNKNOWN};
}

struct counters counters_new(enum collector collector)
{
    return (struct counters){.collector = collector,
                             .total = UNKNOWN,
                             .collected = UNKNOWN,
                             .dropped = UNKNOWN,
                             .buffered = UNKNOWN,
                             .queued = UNKNOWN,
                             .damaged = UNKNOWN};
}

struct reading reading_new(void)
{
    struct reading reading = {.tensormap = UNKNOWN,
                              .completed = UNKNOWN,
                              .code = UNKNOWN,
                              .scheduler_code = UNKNOWN,
                              .stall_class = UNKNOWN,
                              .stuck_task = UNKNOWN};
    for (int ring = 0; ring < RUNTIME_RINGS; ring++) {
        reading.rings[ring].tasks = (struct span){.tail = 1, .head = 0}; /* gives no level */
        reading.rings[ring].heap = UNKNOWN;
        reading.rings[ring].deps = UNKNOWN;
    }
    return reading;
}

bool counters_equal(const struct counters *a, const struct counters *b)
{
    return a->total == b->total && a->collected == b->collected && a->dropped == b->dropped &&
           a->buffered == b->buffered && a->queued == b->queued && a->damaged == b->damaged &&
           a->partial == b->partial && a->fatal == b->fatal && a->blocking == b->blocking;
}

int64_t reading_level(const struct reading *reading, struct pool pool)
{
    if (pool.resource == RESOURCE_TENSORMAP)
        return reading->tensormap;
    if (pool.ring >= RUNTIME_RINGS)
        return UNKNOWN;
    if (pool.resource == RESOURCE_HEAP)
        return reading->rings[pool.ring].heap;
    if (pool.resource == RESOURCE_DEP_POOL)
        return reading->rings[pool.ring].deps;
    const struct span tasks = reading->rings[pool.ring].tasks;
    return counter_distance(tasks.tail, tasks.head);
}

const char *collector_name(enum collector collector)
{
    static const char *const NAMES[COLLECTOR_COUNT] = {"scope_stats", "dep_gen", "PMU",
                                                       "ChipSwimlane", "Dump"};
    return NAMES[collector];
}
