/*
 * generate_week PATH DEVICES SECONDS: a capture, ending now, of a recorder that was left on.
 * Each device does a run of 200 records every 10 s, and is looked at throughout.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "capture/writer.h"

enum {
    RUN_SPACING = 10,
    RUN_RECORDS = 200
};

static int64_t now;
static struct error error;

static int64_t read_clock(void)
{
    return now;
}

static void check(bool has_worked)
{
    if (has_worked)
        return;
    fprintf(stderr, "generate_week: %s\n", error.text);
    exit(1);
}

static void send_now(struct sink sink, struct feed_event event)
{
    event.time = now;
    check(sink_send(sink, &event, &error));
}

/* A root scope around 99 scopes of one task each. */
static void send_run(struct sink sink, uint64_t source, uint64_t run, const struct sites *sites)
{
    struct record records[RUN_RECORDS] = {0};
    for (size_t i = 1; i < RUN_RECORDS - 1; i++)
        records[i] = (struct record){.spans[RESOURCE_TASK_WINDOW] = {(i - 1) / 2, i / 2},
                                     .site = 1,
                                     .depth = 1,
                                     .ring = 1,
                                     .flags = i % 2 ? 0 : RECORD_END};
    records[RUN_RECORDS - 1].flags = RECORD_END;
    const struct run_info info = {.epoch = (int64_t)run, .started = now};
    const struct batch batch = {0, records, RUN_RECORDS, sites};
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    counters.total = counters.collected = RUN_RECORDS;
    send_now(sink, (struct feed_event){EVENT_RUN_BEGAN, source, run, .run_info = &info});
    send_now(sink, (struct feed_event){EVENT_RECORDS, source, run, .batch = &batch});
    send_now(sink, (struct feed_event){EVENT_COUNTERS, source, run, .counters = &counters});
    send_now(sink, (struct feed_event){EVENT_RUN_ENDED, source, run,
                                       .run_end = &(struct run_end){ENDING_SEEN, 0}});
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: generate_week PATH DEVICES SECONDS\n", stderr);
        return 2;
    }
    const uint64_t devices = strtoull(argv[2], NULL, 10);
    const uint64_t seconds = strtoull(argv[3], NULL, 10);
    now = clock_now() - (int64_t)seconds * SECOND;
    struct capture_writer *const writer = capture_writer_open(
        &(struct capture_options){.path = argv[1], .clock = read_clock}, &error);
    check(writer);
    const struct sink sink = capture_writer_sink(writer);
    struct sites sites = {0};
    static const char *const SITES[] = {"(unknown):0", "layer.cpp:12"};
    for (size_t i = 0; i < COUNT_OF(SITES); i++)
        check(sites_intern(&sites, SITES[i], strlen(SITES[i]), &(uint16_t){0}, &error));

    for (uint64_t source = 1; source <= devices; source++) {
        struct source_info info = source_info_new(SOURCE_PROCESS, "python train.py");
        info.pid = 1000 + (int64_t)source;
        info.device = (int64_t)source - 1;
        send_now(sink, (struct feed_event){EVENT_SOURCE_SEEN, source, .source_info = &info});
    }
    for (uint64_t second = 0; second < seconds; second++, now += SECOND) {
        for (uint64_t source = 1; source <= devices; source++) {
            if (second % RUN_SPACING == 0)
                send_run(sink, source, second / RUN_SPACING + 1, &sites);
            send_now(sink, (struct feed_event){.kind = EVENT_TICK, .source = source});
        }
        check(capture_writer_flush(writer, &error));
    }
    check(capture_writer_close(writer, &error));
    sites_free(&sites);
    return 0;
}
