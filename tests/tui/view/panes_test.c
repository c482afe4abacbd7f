/* What fills the main screen when there are no scope records, and that no rows are left blank. */
#include "tui/stage.h"

static void assert_fills_every_size(struct stage *stage)
{
    static const int SIZES[][2] = {{80, 24}, {80, 50}, {100, 30}, {120, 40}, {160, 45}, {200, 60}};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        assert_no_blank_band(stage_resize(stage, SIZES[i][0], SIZES[i][1]));
    stage_resize(stage, 120, 40);
}

/* Five good dispatches on three ranks, then `count` in which rank 1 meets `fate`. */
static struct stage *job_stage(char rest, char fate, int count)
{
    struct job_log *const log = job_log_new(100, 3, 0);
    job_log_healthy(log, 5);
    for (int i = 0; i < count; i++)
        job_log_dispatch(log, rest, 1, fate);
    return stage_of_log(log);
}

static struct stage *stats_off_stage(void)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct source_info info = source_info_new(SOURCE_PROCESS, "python serve.py");
    info.visibility = VISIBILITY_STATS_OFF;
    info.pid = 4000;
    info.device = 3;
    info.settings = "PTO2_RING_HEAP=4096";
    stage->play->time = NOON;
    stage_source(stage, 1, info);
    return stage;
}

static void begin_run(struct stage *stage)
{
    struct play *const play = stage->play;
    play->run_key++;
    play_send(play, (struct feed_event){EVENT_RUN_BEGAN,
                                        .run_info = &(struct run_info){.started = play->time}});
    play_send(play, (struct feed_event){EVENT_CAPACITIES, .capacities = &play->capacities});
}

static void end_run(struct stage *stage)
{
    play_send(stage->play, (struct feed_event){EVENT_RUN_ENDED, .run_end = &(struct run_end){
                                                                    .ending = ENDING_SEEN}});
}

static void read_rings(struct stage *stage, uint64_t tasks)
{
    struct reading reading = reading_new();
    reading.rings[2].tasks = (struct span){.tail = 0, .head = tasks};
    reading.rings[2].heap = reading.rings[2].deps = 0;
    reading.completed = stage->play->time;
    play_send(stage->play, (struct feed_event){EVENT_READING, .reading = &reading});
}

TEST(the_timeline_shows_the_rank_that_came_late)
{
    struct stage *const stage = job_stage('w', 'l', 1);
    assert_fills_every_size(stage);
    const char *const screen = stage_look(stage);
    assert_shows(screen, "├─ timeline ─");
    assert_shows(screen, "│ rank 1 *··················································▇");
    assert_shows(screen, "│ rank 0 *▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇");
    assert_shows(screen, " 0 *1.0 s *2.0 s");
    stage_free(stage);
}

TEST(an_absent_rank_has_no_bar_and_the_evidence_says_what_the_others_met)
{
    struct stage *const stage = job_stage('t', '-', 1);
    assert_fills_every_size(stage);
    const char *const screen = stage_look(stage);
    assert_shows(screen, "│ rank 1 ▇*·················································· │");
    assert_shows(screen, "run 6: 10.0 s");
    assert_shows(screen, "• On pid 101 *which waited: *task 5");
    stage_free(stage);
}

TEST(a_slow_rank_is_shown_over_several_runs_and_a_healthy_job_has_no_timeline)
{
    struct stage *stage = job_stage('.', 's', 20);
    assert_fills_every_size(stage);
    assert_shows(stage_look(stage), "│ rank 0 *▇·*·▇*▇·*·▇*▇·*·▇");
    stage_free(stage);

    stage = job_stage('.', '.', 1);
    assert_fills_every_size(stage);
    assert_lacks(stage_look(stage), "─ timeline ─");
    stage_free(stage);
}

TEST(an_idle_process_shows_what_is_known_of_it)
{
    struct stage *const stage = stats_off_stage();
    assert_fills_every_size(stage);
    const char *const screen = stage_look(stage);
    assert_shows(screen, "WAITING Attached. Waiting for a run to begin.");
    assert_shows(screen, "│ command python serve.py");
    assert_shows(screen, "│ process pid 4000, device 3 ");
    assert_shows(screen, "│ variables PTO2_RING_HEAP=4096");
    assert_shows(screen, "├─ help ─");
    stage_free(stage);
}

TEST(a_run_that_may_hang_shows_how_long_until_the_runtime_gives_up)
{
    struct stage *const stage = stats_off_stage();
    struct run_status status = run_status_new();
    status.stage = STAGE_ON_DEVICE;
    status.stall_timeout = 40 * SECOND;
    begin_run(stage);
    play_send(stage->play, (struct feed_event){EVENT_RUN_STATUS, .status = &status});
    assert_lacks(stage_look(stage), "│ timeout ");
    stage_pass_time(stage, 10 * SECOND);
    assert_shows(stage_look(stage), "│ timeout ███████████▎··*· in 30.0 s or more");
    assert_fills_every_size(stage);
    assert_shows(stage_look(stage), "│ timeouts 40.0 s with no task completing");
    assert_shows(stage_look(stage), "│ rings tasks 128 128 128 128; heap 1M 1M 1M 1M; deps 1024 ");
    stage_free(stage);
}

static void brief_runs(struct stage *stage, int count, uint64_t tasks)
{
    for (int run = 0; run < count; run++) {
        begin_run(stage);
        if (run % 3 == 0)
            read_rings(stage, tasks);
        stage_pass_time(stage, 30 * MILLISECOND);
        end_run(stage);
        stage_pass_time(stage, 70 * MILLISECOND);
    }
}

TEST(stray_readings_of_brief_runs_take_one_line_until_they_matter)
{
    struct stage *const stage = stats_off_stage();
    brief_runs(stage, 20, 9);
    assert_fills_every_size(stage);
    assert_shows(stage_look(stage), "RUNNING runs are brief");
    assert_shows(stage_look(stage),
                 "No pool is short of room. The tightest, ring 2 tasks, reached 9 of 128.");
    assert_lacks(stage_look(stage), "9/128");

    brief_runs(stage, 2, 120);
    assert_lacks(stage_look(stage), "No pool is short of room");
    assert_shows(stage_look(stage), "ring 2 tasks 120/128");

    brief_runs(stage, 2, 9);
    assert_shows(stage_look(stage), "No pool is short of room");
    assert_shows(stage_type(stage, "<Down>"), "▸ring 2 ");
    stage_free(stage);
}

TEST(the_warm_up_does_not_flatten_the_graph_of_run_times)
{
    struct job_log *const log = job_log_new(100, 1, 0);
    job_log_dispatch(log, 'w', 0, 'w');
    job_log_healthy(log, 30);
    struct stage *const stage = stage_of_log(log);
    assert_shows(stage_look(stage), "│ 30 ms ▲▲████████");
    stage_free(stage);
}

TEST(devices_shows_the_selected_source_below_its_tables)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    for (uint64_t key = 1; key <= 2; key++) {
        stage_source(stage, key, source_info_new(SOURCE_FILE, key == 1 ? "a.jsonl" : "b.jsonl"));
        stage_begin(stage);
        stage_work(stage, 10, 10 * key, true);
        stage_finish(stage);
    }
    assert_shows(stage_type(stage, "7<End>"), "2 sources");
    assert_fills_every_size(stage);
    assert_shows(stage_look(stage), "─ Runs of ");
    assert_shows(stage_look(stage), "┌─ rings ─");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timeline_shows_the_rank_that_came_late),
        cmocka_unit_test(an_absent_rank_has_no_bar_and_the_evidence_says_what_the_others_met),
        cmocka_unit_test(a_slow_rank_is_shown_over_several_runs_and_a_healthy_job_has_no_timeline),
        cmocka_unit_test(an_idle_process_shows_what_is_known_of_it),
        cmocka_unit_test(a_run_that_may_hang_shows_how_long_until_the_runtime_gives_up),
        cmocka_unit_test(stray_readings_of_brief_runs_take_one_line_until_they_matter),
        cmocka_unit_test(the_warm_up_does_not_flatten_the_graph_of_run_times),
        cmocka_unit_test(devices_shows_the_selected_source_below_its_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
