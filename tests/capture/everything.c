/* What version1.capture holds. That file is never written again, so this story never changes. */
#include <string.h>

#include "base/clock.h"
#include "capture/tape.h"

#define SOURCE UINT64_C(0xfedcba9876543210)
#define LOG UINT64_C(2)
#define START (INT64_C(1790000000) * SECOND)

static const enum log_kind ENTRY_KINDS[] = {
    LOG_SCOPE_DEADLOCK,   LOG_WINDOW_DEADLOCK,
    LOG_HEAP_DEADLOCK,    LOG_DEP_POOL_DEADLOCK,
    LOG_SPILL_DEADLOCK,   LOG_TENSORMAP_DEADLOCK,
    LOG_WINDOW_BLOCKED,   LOG_HEAP_BLOCKED,
    LOG_HEAD_OF_LINE,     LOG_NO_RECLAIM,
    LOG_WINDOW_STATE,     LOG_HEAP_STATE,
    LOG_POOL_STATE,       LOG_REQUEST,
    LOG_OLDEST_TASK,      LOG_PRODUCER_TIMEOUT,
    LOG_CONSUMER_TIMEOUT, LOG_SCHEDULER_STALL,
    LOG_CORE_EXCEPTION,   LOG_FATAL,
    LOG_STATUS,           LOG_RUN_FAILED,
    LOG_DRIVER_ERROR,     LOG_OUT_OF_MEMORY,
    LOG_RECONCILE,        LOG_IGNORED_SETTING,
};

static const enum log_field ENTRY_FIELDS[] = {
    FIELD_RANK,        FIELD_DEVICE,    FIELD_PID,      FIELD_LINE,         FIELD_EPOCH,
    FIELD_RING,        FIELD_TASK,      FIELD_HEAD,     FIELD_TAIL,         FIELD_USED,
    FIELD_SIZE,        FIELD_REQUEST,   FIELD_RELEASED, FIELD_CODE,         FIELD_SCHEDULER_CODE,
    FIELD_STALL_CLASS, FIELD_COMPLETED, FIELD_CORE,     FIELD_ORCHESTRATED, FIELD_TOTAL,
    FIELD_COLLECTED,   FIELD_DROPPED,   FIELD_LOST,     FIELD_UNFLUSHED,    FIELD_LOGGED_AT,
};

static void send_event(struct sink sink, struct feed_event event)
{
    event.source = SOURCE;
    event.time = START;
    tape_send(sink, event);
}

static void send_sources(struct sink sink)
{
    const struct source_info infos[] = {
        {SOURCE_PROCESS, VISIBILITY_STORE_ONLY, "python d\xc3\xa9mo.py", "node1", "a2a3",
         "use --tap", .settings = "PTO2_RING_HEAP=1024", .pid = 15290, .device = 0, .rank = 3},
        {SOURCE_FILE, VISIBILITY_FULL, "out/rank0", .pid = UNKNOWN, .device = UNKNOWN},
        {SOURCE_HOST, VISIBILITY_NONE, "node2", .problem = "", .pid = UNKNOWN, .device = UNKNOWN},
        {SOURCE_PROCESS, VISIBILITY_STATS_OFF, "", .pid = 1, .device = 15, .rank = UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(infos); i++) {
        /* What later formats have added is unknown in this one. */
        struct source_info info = source_info_new(infos[i].kind, infos[i].name);
        info.visibility = infos[i].visibility;
        info.host = infos[i].host;
        info.platform = infos[i].platform;
        info.problem = infos[i].problem;
        info.settings = infos[i].settings;
        info.pid = infos[i].pid;
        info.device = infos[i].device;
        info.rank = infos[i].rank;
        tape_send(sink, (struct feed_event){EVENT_SOURCE_SEEN, SOURCE + i, 0, UNKNOWN,
                                            .source_info = &info});
    }
}

static void send_extreme_records(struct sink sink)
{
    struct sites sites = {0};
    struct record records[] = {
        {.spans = {{0, UINT64_MAX}, {UINT64_MAX, 0}, {INT64_MAX, 1}}, UINT32_MAX, 0, 64, 15, 6},
        {.spans = {{1, 2}, {3, 4}, {5, 6}}, 0, 0, 0, 0, RECORD_END},
        {.spans = {{UINT64_MAX, 0}, {0, UINT64_MAX}, {1, INT64_MAX}}, 7, 0, 64, 15, 3},
    };
    const char *const names[] = {"a \"b\\c\".cpp:1", "", "\xe8\xa7\xa3\x1b.cpp:2"};
    struct error error;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        assert_true(sites_intern(&sites, names[i], strlen(names[i]), &records[i].site, &error));
    const struct batch batch = {INT64_C(1) << 40, records, COUNT_OF(records), &sites};
    send_event(sink, (struct feed_event){EVENT_RECORDS, .run = 1, .batch = &batch});
    sites_free(&sites);
}

static void send_observations(struct sink sink)
{
    const enum collector collectors[] = {COLLECTOR_SCOPE_STATS, COLLECTOR_DEP_GEN, COLLECTOR_PMU,
                                         COLLECTOR_SWIMLANE, COLLECTOR_DUMP};
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        const struct counters counters = {collectors[i], 900,        512,    0,      388,
                                          UNKNOWN,       (int64_t)i, i == 1, i == 2, i == 3};
        send_event(sink, (struct feed_event){EVENT_COUNTERS, .run = 1, .counters = &counters});
    }
    const struct reading reading = {
        {{{1, 2}, 3, 4}, {{1, 0}, UNKNOWN, UNKNOWN}, {{5, 6}, 7, 8}, {{9, 10}, 11, 12}},
        13,
        14,
        3,
        100,
        1,
        INT64_C(3) << 32 | 9,
        true};
    send_event(sink, (struct feed_event){EVENT_READING, .run = 1, .reading = &reading});
}

static void send_entries(struct sink sink)
{
    const struct source_info log = source_info_new(SOURCE_LOG, "run.log");
    tape_send(sink, (struct feed_event){EVENT_SOURCE_SEEN, LOG, 0, START, .source_info = &log});
    for (size_t i = 0; i < COUNT_OF(ENTRY_KINDS); i++) {
        struct log_entry entry = log_entry_new(ENTRY_KINDS[i]);
        entry.text = "a message";
        entry.fields[ENTRY_FIELDS[i % COUNT_OF(ENTRY_FIELDS)]] = (int64_t)i;
        entry.fields[FIELD_RESOURCE] = entry.kind == LOG_RECONCILE ? 40000 : RESOURCE_HEAP;
        entry.fields[FIELD_COLLECTOR] = COLLECTOR_DEP_GEN;
        tape_send(sink, (struct feed_event){EVENT_LOG_ENTRY, LOG, 0, START, .entry = &entry});
    }
}

void tape_tell_everything(struct sink sink)
{
    const struct run_info infos[] = {
        {.path = "a/scope_stats.jsonl", .epoch = 1, .started = START - 5},
        {.path = NULL, .epoch = UNKNOWN, .started = UNKNOWN},
        {.path = NULL, .epoch = 9, .started = 0}};
    const struct run_end ends[] = {{ENDING_SEEN, 3}, {ENDING_DIED, UNKNOWN}, {ENDING_NOT_SEEN, 0}};
    struct capacities capacities = {.heap_wraps = true};
    for (int i = 0; i < POOL_LIMIT; i++)
        capacities.of[i] = i % 5 == 4 ? 0 : INT64_C(1) << i;

    send_sources(sink);
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        send_event(sink, (struct feed_event){EVENT_RUN_BEGAN, .run = i + 1, .run_info = &infos[i]});
    send_event(sink, (struct feed_event){EVENT_CAPACITIES, .run = 1, .capacities = &capacities});
    tape_send_records(sink, (struct stretch){SOURCE, 1, 0, 600, 900, START});
    tape_send_records(sink, (struct stretch){SOURCE, 2, 0, 10, 10, START + 1});
    tape_send_records(sink, (struct stretch){SOURCE, 1, 600, 900, 900, START + 2});
    send_extreme_records(sink);
    send_observations(sink);
    send_event(sink, (struct feed_event){.kind = EVENT_TICK});
    send_entries(sink);
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        send_event(sink, (struct feed_event){EVENT_RUN_ENDED, .run = i + 1, .run_end = &ends[i]});
    send_event(sink, (struct feed_event){EVENT_RUNS_MISSED, .runs_missed = 5});
    tape_send(sink, (struct feed_event){EVENT_WARNING, .time = UNKNOWN, .warning = "mind this"});
    send_event(sink, (struct feed_event){.kind = EVENT_SOURCE_GONE});
}
