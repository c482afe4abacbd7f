#include "output/rig.h"

#include "base/hash.h"
#include "model/intake/intake.h"
#include "support/testing.h"

struct rig rig_new(enum retention retention)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.retention = retention;
    return (struct rig){.session = session_new(settings), .now = 1800000000 * SECOND};
}

void rig_free(struct rig *rig)
{
    session_free(rig->session);
    sites_free(&rig->sites);
}

void rig_send(struct rig *rig, const struct actor *actor, struct feed_event event)
{
    struct error error = {""};
    event.source = hash_text((uint64_t)actor->pid, actor->host ? actor->host : "");
    event.run = actor->epoch;
    event.time = rig->now;
    if (!session_take(rig->session, &event, &error) ||
        (rig->also.take && !sink_send(rig->also, &event, &error)))
        fail_msg("%s", error.text);
}

void rig_announce(struct rig *rig, const struct actor *actor, enum visibility visibility)
{
    struct source_info info = source_info_new(SOURCE_PROCESS, "job");
    info.visibility = visibility;
    info.pid = actor->pid;
    info.device = actor->device;
    info.host = actor->host;
    rig_send(rig, actor, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info});
}

static void send_records(struct rig *rig, struct actor *actor, const char *site,
                         struct record *records, size_t count)
{
    struct error error;
    for (size_t i = 0; i < count; i++)
        assert_true(sites_intern(&rig->sites, site, strlen(site), &records[i].site, &error));
    const struct batch batch = {actor->sent, records, count, &rig->sites};
    rig_send(rig, actor, (struct feed_event){EVENT_RECORDS, .batch = &batch});
    actor->sent += (int64_t)count;
}

void rig_begin(struct rig *rig, struct actor *actor)
{
    struct capacities capacities = {0};
    for (int i = 0; i < pool_count(RUNTIME_RINGS); i++)
        capacities.of[i] = pool_at(i).resource == RESOURCE_TASK_WINDOW ? RIG_WINDOW : 4096;
    actor->epoch++;
    actor->sent = 0;
    actor->tasks = 0;
    const struct run_info info = {
        .path = NULL, .epoch = (int64_t)actor->epoch, .started = rig->now};
    rig_announce(rig, actor, VISIBILITY_FULL);
    rig_send(rig, actor, (struct feed_event){EVENT_RUN_BEGAN, .run_info = &info});
    rig_send(rig, actor, (struct feed_event){EVENT_CAPACITIES, .capacities = &capacities});
    send_records(rig, actor, "(unknown):0", &(struct record){0}, 1);
}

void rig_scope(struct rig *rig, struct actor *actor, const char *site, uint64_t tasks)
{
    struct record records[] = {
        {.spans = {{actor->tasks, actor->tasks}}, .depth = 1, .ring = 1},
        {.spans = {{actor->tasks, actor->tasks + tasks}},
         .depth = 1,
         .ring = 1,
         .flags = RECORD_END},
    };
    actor->tasks += tasks;
    send_records(rig, actor, site, records, COUNT_OF(records));
}

void rig_finish(struct rig *rig, struct actor *actor, int64_t dropped, int64_t lost)
{
    send_records(rig, actor, "(unknown):0", &(struct record){.flags = RECORD_END}, 1);
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    counters.total = actor->sent + dropped + lost;
    counters.collected = actor->sent;
    counters.dropped = dropped;
    rig_send(rig, actor, (struct feed_event){EVENT_COUNTERS, .counters = &counters});
    const struct run_end end = {ENDING_SEEN, 0};
    rig_send(rig, actor, (struct feed_event){EVENT_RUN_ENDED, .run_end = &end});
}

size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (const size_t length = strlen(part); *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}
