#include "tui/stage.h"

#include <string.h>

struct stage *stage_new(struct dashboard_setup setup)
{
    struct stage *const stage = memory_new(1, sizeof *stage);
    setup.session = stage->session = session_new(SETTINGS_DEFAULT);
    stage->dashboard = dashboard_new(&setup);
    stage->preview = preview_open(dashboard_screen(stage->dashboard), 80, 24);
    stage->time = UNKNOWN;
    return stage;
}

void stage_free(struct stage *stage)
{
    preview_close(&stage->preview);
    dashboard_free(stage->dashboard);
    session_free(stage->session);
    sites_free(&stage->sites);
    free(stage);
}

void stage_send(struct stage *stage, struct feed_event event)
{
    struct error error;
    event.source = stage->source;
    event.run = stage->run;
    event.time = stage->time;
    if (!session_take(stage->session, &event, &error))
        fail_msg("%s", error.text);
}

void stage_source(struct stage *stage, uint64_t key, struct source_info info)
{
    stage->source = key;
    stage_send(stage, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info});
}

void stage_process(struct stage *stage, int device)
{
    struct source_info info = source_info_new(SOURCE_PROCESS, "python");
    info.pid = 4000 + device;
    info.device = device;
    info.platform = "a2a3";
    stage_source(stage, (uint64_t)device + 1, info);
}

static struct span *current_tasks(struct stage *stage)
{
    return &stage->tasks[int_min(stage->depth - 1, RUNTIME_RINGS - 1)];
}

static void send_record(struct stage *stage, uint8_t flags)
{
    const struct span tasks = *current_tasks(stage);
    const char *const site = stage->open[stage->depth - 1];
    struct record record = {
        .spans = {tasks,
                  {tasks.tail * STAGE_TASK_BYTES, tasks.head * STAGE_TASK_BYTES},
                  {1 + 2 * tasks.tail, 1 + 2 * tasks.head}},
        .tensormap = (uint32_t)(tasks.head - tasks.tail),
        .depth = (uint8_t)(stage->depth - 1),
        .ring = (uint8_t)(current_tasks(stage) - stage->tasks),
        .flags = flags,
    };
    struct error error;
    assert_true(sites_intern(&stage->sites, site, strlen(site), &record.site, &error));
    const struct batch batch = {stage->sent++, &record, 1, &stage->sites};
    stage_send(stage, (struct feed_event){EVENT_RECORDS, .batch = &batch});
}

void stage_enter(struct stage *stage, const char *site)
{
    stage->open[stage->depth++] = site;
    send_record(stage, 0);
}

void stage_leave(struct stage *stage, uint64_t tasks)
{
    current_tasks(stage)->head += tasks;
    send_record(stage, RECORD_END);
    stage->depth--;
}

void stage_begin(struct stage *stage)
{
    static const int64_t SIZES[] = {STAGE_WINDOW, STAGE_HEAP, 16384, 65536};
    struct capacities capacities = {0};
    for (int index = 0; index < pool_count(RUNTIME_RINGS); index++)
        capacities.of[index] = SIZES[pool_at(index).resource];
    memset(stage->tasks, 0, sizeof stage->tasks);
    stage->sent = stage->depth = 0;
    stage->run++;
    const struct run_info info = {.epoch = (int64_t)stage->run, .started = stage->time};
    stage_send(stage, (struct feed_event){EVENT_RUN_BEGAN, .run_info = &info});
    stage_send(stage, (struct feed_event){EVENT_CAPACITIES, .capacities = &capacities});
    stage_enter(stage, "(unknown):0");
    stage_enter(stage, "model.cpp:33");
    stage_enter(stage, "model.cpp:36");
}

void stage_work(struct stage *stage, int scopes, uint64_t tasks, bool reclaim)
{
    for (int i = 0; i < scopes; i++) {
        if (reclaim)
            stage->tasks[3].tail = stage->tasks[3].head;
        stage_enter(stage, "model.cpp:39");
        stage_leave(stage, tasks);
    }
}

static void end_run(struct stage *stage, int64_t code)
{
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    counters.total = counters.collected = stage->sent;
    counters.dropped = 0;
    const struct run_end end = {ENDING_SEEN, code};
    stage_send(stage, (struct feed_event){EVENT_COUNTERS, .counters = &counters});
    stage_send(stage, (struct feed_event){EVENT_RUN_ENDED, .run_end = &end});
}

void stage_finish(struct stage *stage)
{
    while (stage->depth > 0)
        stage_leave(stage, 1);
    end_run(stage, 0);
}

void stage_deadlock(struct stage *stage)
{
    stage_work(stage, 1, 3, true);
    stage_work(stage, 41, 3, false);
    stage_enter(stage, "model.cpp:39");
    end_run(stage, UNKNOWN);
}

const char *stage_look(struct stage *stage)
{
    return stage_wait(stage, 0);
}

const char *stage_type(struct stage *stage, const char *keys)
{
    preview_draw(&stage->preview);
    preview_type(&stage->preview, keys);
    return preview_text(&stage->preview);
}

const char *stage_wait(struct stage *stage, int64_t nanoseconds)
{
    preview_draw(&stage->preview);
    preview_wait(&stage->preview, nanoseconds);
    return preview_text(&stage->preview);
}

const char *stage_resize(struct stage *stage, int width, int height)
{
    preview_resize(&stage->preview, width, height);
    return preview_text(&stage->preview);
}
