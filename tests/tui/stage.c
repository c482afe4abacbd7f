#include "tui/stage.h"

struct stage *stage_new(struct dashboard_setup setup)
{
    struct stage *const stage = memory_new(1, sizeof *stage);
    stage->play = play_new(SETTINGS_DEFAULT, 128);
    setup.session = stage->play->session;
    stage->dashboard = dashboard_new(&setup);
    stage->preview = preview_open(dashboard_screen(stage->dashboard), 80, 24);
    return stage;
}

struct stage *stage_of_log(struct job_log *log)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    play_log(stage->play, "run.log", buffer_text(&log->text));
    buffer_free(&log->text);
    free(log);
    return stage;
}

void stage_free(struct stage *stage)
{
    preview_close(&stage->preview);
    dashboard_free(stage->dashboard);
    play_free(stage->play);
    free(stage);
}

void stage_source(struct stage *stage, uint64_t key, struct source_info info)
{
    stage->play->source_key = key;
    stage->play->source = info;
    play_send(stage->play, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info});
}

void stage_process(struct stage *stage, int device)
{
    struct source_info info = source_info_new(SOURCE_PROCESS, "python");
    info.pid = 4000 + device;
    info.device = device;
    info.platform = "a2a3";
    stage_source(stage, (uint64_t)device + 1, info);
}

void stage_pass_time(struct stage *stage, int64_t nanoseconds)
{
    stage->play->time += nanoseconds;
    play_send(stage->play, (struct feed_event){.kind = EVENT_TICK});
}

void stage_begin(struct stage *stage)
{
    stage->play->tensormap = 0;
    play_run(stage->play);
    play_begin(stage->play, "model.cpp:33");
    play_begin(stage->play, "model.cpp:36");
}

static void submit_and_close(struct play *play, uint64_t tasks)
{
    play_allocate(play, RESOURCE_TASK_WINDOW, tasks);
    play_allocate(play, RESOURCE_HEAP, tasks << 10);
    play_allocate(play, RESOURCE_DEP_POOL, 2 * tasks);
    play->tensormap += (uint32_t)tasks;
    play_end(play);
}

void stage_work(struct stage *stage, int scopes, uint64_t tasks, bool reclaim)
{
    struct play *const play = stage->play;
    for (int i = 0; i < scopes; i++) {
        for (int resource = 0; reclaim && resource < RING_RESOURCES; resource++)
            play->spans[3][resource].tail = play->spans[3][resource].head;
        play->tensormap = reclaim ? 0 : play->tensormap;
        play_begin(play, "model.cpp:39");
        submit_and_close(play, tasks);
    }
}

void stage_finish(struct stage *stage)
{
    while (stage->play->depth > 0)
        submit_and_close(stage->play, 1);
    play_stop(stage->play, ENDING_SEEN, 0);
}

void stage_deadlock(struct stage *stage)
{
    stage_work(stage, 1, 3, true);
    stage_work(stage, 41, 3, false);
    play_begin(stage->play, "model.cpp:39");
    play_stop(stage->play, ENDING_SEEN, UNKNOWN);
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
