/* The main screen: which panes it has, what its sparklines show, and that nothing contradicts. */
#include "tui/stage.h"

static struct stage *file_stage(void)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    stage_source(stage, 1, source_info_new(SOURCE_FILE, "a.jsonl"));
    stage_begin(stage);
    return stage;
}

static struct stage *live_stage(void)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    stage->play->time = NOON;
    stage_process(stage, 0);
    return stage;
}

/* A run of one second, in which ring 3 holds `tasks` throughout. */
static void steady_run(struct stage *stage, uint64_t tasks)
{
    stage_begin(stage);
    stage_work(stage, 1, tasks, true);
    stage_pass_time(stage, SECOND);
    stage_finish(stage);
}

TEST(a_sparkline_shows_shape_until_the_capacity_is_asked_for)
{
    struct stage *const stage = file_stage();
    stage_work(stage, 100, 1, false);
    stage_finish(stage);
    stage_resize(stage, 80, 13);
    assert_shows(stage_type(stage, "<End>"), "heap 100K/1M *10% peak 100K ▁*▃*▅*▇");
    assert_shows(stage_type(stage, "s"), "peak 100K ▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁ │");
    assert_shows(stage_look(stage), "this run, to capacity ─┐");
    assert_shows(stage_type(stage, "s"), "peak 100K ▁*▃*▅*▇");
    stage_free(stage);
}

TEST(a_pool_that_fills_and_drains_within_a_column_is_no_solid_block)
{
    struct stage *const stage = file_stage();
    stage_work(stage, 1000, 100, true);
    stage_finish(stage);
    const char *const screen = stage_type(stage, "<End>");
    assert_shows(screen, "fills and drains within a column ⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇⡇");
    assert_shows(screen, " ⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇⣇");
    assert_lacks(screen, "peak*██");
    stage->preview.grid.ascii = true;
    assert_shows(stage_look(stage), "within a column ::::::::::::::::::::");
    stage_free(stage);
}

TEST(a_quiet_ring_takes_one_row_until_it_is_chosen)
{
    struct stage *const stage = file_stage();
    stage_work(stage, 10, 20, true);
    stage_finish(stage);
    assert_shows(stage_type(stage, "<End>"), "│ ring 2 tasks 1/128 heap 1K/1M deps 2/1024 peak");
    const char *const screen = stage_type(stage, "<Up>");
    assert_shows(screen, "│▸ring 2 deps 2/1024");
    assert_shows(screen, "│ ring 1 tasks 1/128 heap 1K/1M");
    assert_shows(stage_type(stage, "<Enter>"), "ring 2 deps: level");
    stage_free(stage);
}

TEST(live_sparklines_roll_with_the_clock_across_runs)
{
    struct stage *const stage = live_stage();
    stage_resize(stage, 80, 16);
    steady_run(stage, 90);
    for (int run = 0; run < 30; run++)
        steady_run(stage, 10);
    assert_shows(stage_look(stage), "ring 3 tasks 10/128*peak 90");
    assert_shows(stage_look(stage), "last * s ─┐");

    /* Asked for this run alone, and for the clock again. */
    assert_shows(stage_type(stage, "m"), "ring 3 tasks 10/128*peak 10");
    assert_shows(stage_type(stage, "m"), "ring 3 tasks 10/128*peak 90");

    for (int run = 0; run < 80; run++) {
        steady_run(stage, 10);
        stage_look(stage);
    }
    assert_shows(stage_look(stage), "ring 3 tasks 10/128*peak 10");
    assert_shows(stage_type(stage, "--"), "ring 3 tasks 10/128*peak 90");
    stage_free(stage);
}

/* A run of 100 ms, in which ring 3 fills steadily up to 40 times `step` tasks. */
static void brief_run(struct stage *stage, uint64_t step)
{
    stage_begin(stage);
    stage_work(stage, 40, step, false);
    stage_pass_time(stage, 100 * MILLISECOND);
    stage_finish(stage);
    stage_pass_time(stage, 50 * MILLISECOND);
}

TEST(brief_runs_keep_their_shape_and_the_screen_does_not_flicker)
{
    struct stage *const stage = live_stage();
    for (int run = 0; run < 30; run++)
        brief_run(stage, 1);
    const char *const screen = stage_resize(stage, 120, 20);
    assert_shows(screen, "RUNNING runs are brief");
    assert_shows(screen, "─ recent highs ─*─ run 30 ─*─ last * s ─┐");
    assert_shows(screen, "ring 3 tasks 40/128 *peak 40 ▁*▃*▅*▆│⡆⡆⡆");

    /* Just after the next run has begun, its rings are empty, and its end is not known. */
    stage_begin(stage);
    assert_shows(stage_look(stage), "RUNNING runs are brief");
    assert_shows(stage_look(stage), "ring 3 tasks 40/128");
    stage_free(stage);
}

TEST(runs_from_before_the_attach_do_not_stop_the_clock)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct job_log *const log = job_log_new(3999, 1, 0);
    job_log_healthy(log, 3);
    play_log(stage->play, "run.log", buffer_text(&log->text));
    stage->play->time = NOON;
    stage->play->run_key = 3;
    stage_process(stage, 0);
    steady_run(stage, 90);
    for (int run = 0; run < 20; run++)
        steady_run(stage, 10);
    assert_shows(stage_look(stage), "run 24");
    assert_shows(stage_look(stage), "ring 3 tasks 10/128*peak 90");
    buffer_free(&log->text);
    free(log);
    stage_free(stage);
}

TEST(after_a_long_standstill_the_sparklines_show_how_it_came_about)
{
    struct stage *const stage = live_stage();
    stage_begin(stage);
    stage_work(stage, 42, 3, false);
    stage_pass_time(stage, 5 * SECOND);
    assert_shows(stage_look(stage), "last * s ─┐");
    stage_pass_time(stage, 60 * SECOND);
    assert_shows(stage_look(stage), "this run ─┐");
    stage_free(stage);
}

TEST(after_a_step_back_no_view_contradicts_the_headline)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    stage->play->time = NOON;
    stage_process(stage, 0);
    stage_begin(stage);
    stage_pass_time(stage, SECOND);
    stage_deadlock(stage);
    const char *const screen = stage_type(stage, "<End><Left>7");
    assert_shows(screen, "FAILED in the end:");
    assert_shows(screen, "▸pid 4000 dev 0 a2a3 FAILED");
    assert_lacks(screen, "RUNNING");
    assert_lacks(screen, "running");
    stage_free(stage);
}

TEST(peaks_and_scopes_follow_the_playhead)
{
    struct stage *const stage = file_stage();
    stage_work(stage, 50000, 2, true);
    stage_work(stage, 1, 90, true);
    stage_finish(stage);
    assert_shows(stage_type(stage, "<End>2"), "Peaks of the whole run");
    assert_shows(stage_look(stage), "ring 3 tasks 71%*90 128");
    assert_shows(stage_type(stage, "b100002<Enter>"), "Peaks up to #100,002");
    assert_shows(stage_look(stage), "ring 3 tasks 2%* 2 128");

    assert_shows(stage_type(stage, "3"), "adding up the records");
    for (int frame = 0; frame < 30; frame++)
        stage_look(stage);
    assert_shows(stage_look(stage), "model.cpp:39 3 50k 100k 2 ");
    assert_shows(stage_type(stage, "b20002<Enter>"), "model.cpp:39 3 10k 20k 2 ");
    assert_shows(stage_type(stage, "b8<Enter>"), "model.cpp:39 3 3 6 2 ");
    assert_shows(stage_type(stage, "<End>"), "model.cpp:39 3 50.0k 100k 90 ");
    stage_free(stage);
}

TEST(scopes_follows_the_playhead_after_the_oldest_records_are_folded)
{
    struct stage *const stage = file_stage();
    stage->play->session->settings.history_bytes = 1 << 20;
    stage_work(stage, 200000, 2, true);
    stage_work(stage, 1, 90, true);
    stage_finish(stage);
    assert_in_range(history_first_record(play_latest(stage->play)), 1, 390000);
    assert_shows(stage_type(stage, "<End>3"), "model.cpp:39 3 200k 400k 90 ");
    stage_type(stage, "b390002<Enter>");
    for (int frame = 0; frame < 100; frame++)
        stage_look(stage);
    assert_shows(stage_look(stage), "Scopes up to #390,002");
    assert_shows(stage_look(stage), "model.cpp:39 3 195k 390k 2 ");
    stage_free(stage);
}

TEST(with_stats_off_there_are_runs_and_no_rings)
{
    struct job_log *const log = job_log_new(100, 1, 0);
    job_log_healthy(log, 80);
    struct stage *const stage = stage_of_log(log);
    static const int SIZES[][2] = {{80, 24}, {120, 40}, {200, 60}};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        const char *const screen = stage_resize(stage, SIZES[i][0], SIZES[i][1]);
        assert_shows(screen, "run 80 ENDED scope stats off");
        assert_shows(screen, "┌─ runs ─ 80 seen, usually 30 ms; this one 30 ms");
        assert_shows(screen, "▸ 80 *30 ms FINISHED");
        assert_shows(screen, "└─ --enable-scope-stats would add ring levels");
        assert_lacks(screen, "rings");
        assert_lacks(screen, "\n│ │\n");
    }
    assert_shows(stage_type(stage, "3"), "This view needs scope records");
    stage_free(stage);
}

TEST(a_long_first_run_with_nothing_to_read_gets_a_step_to_take)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct source_info info = source_info_new(SOURCE_PROCESS, "python");
    info.visibility = VISIBILITY_STATS_OFF;
    stage->play->time = NOON;
    stage_source(stage, 1, info);
    assert_shows(stage_look(stage), "WAITING");
    play_send(stage->play, (struct feed_event){EVENT_RUN_BEGAN,
                                               .run_info = &(struct run_info){.started = NOON}});
    assert_lacks(stage_look(stage), "─ evidence ─");
    stage_pass_time(stage, 6 * SECOND);
    assert_shows(stage_look(stage), "─ evidence ─*\n│ next ");
    stage_free(stage);
}

TEST(a_job_opens_on_its_verdict_with_the_suspect_selected)
{
    struct job_log *const log = job_log_new(100, 4, 0);
    job_log_healthy(log, 5);
    job_log_dispatch(log, 't', 2, '-');
    struct stage *const stage = stage_of_log(log);
    const char *screen = stage_look(stage);
    assert_shows(screen, "FAILED rank 2 *never began run 6");
    assert_shows(screen, "next: ");
    assert_shows(screen, "┌─ ranks ─*\n*\n│▸! 2 *5 absent");

    /* A rank that only waited has a verdict of its own, which must not take the headline. */
    screen = stage_type(stage, "<Tab>");
    assert_shows(screen, "▸ 0 *6 timed out");
    assert_shows(screen, "FAILED rank 2 *never began run 6");
    assert_shows(stage_type(stage, "d"), "FAILED rank 2 *never began run 6");
    assert_shows(stage_look(stage), "job rank-absent");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sparkline_shows_shape_until_the_capacity_is_asked_for),
        cmocka_unit_test(a_pool_that_fills_and_drains_within_a_column_is_no_solid_block),
        cmocka_unit_test(a_quiet_ring_takes_one_row_until_it_is_chosen),
        cmocka_unit_test(live_sparklines_roll_with_the_clock_across_runs),
        cmocka_unit_test(brief_runs_keep_their_shape_and_the_screen_does_not_flicker),
        cmocka_unit_test(runs_from_before_the_attach_do_not_stop_the_clock),
        cmocka_unit_test(after_a_long_standstill_the_sparklines_show_how_it_came_about),
        cmocka_unit_test(after_a_step_back_no_view_contradicts_the_headline),
        cmocka_unit_test(with_stats_off_there_are_runs_and_no_rings),
        cmocka_unit_test(a_long_first_run_with_nothing_to_read_gets_a_step_to_take),
        cmocka_unit_test(a_job_opens_on_its_verdict_with_the_suspect_selected),
        cmocka_unit_test(peaks_and_scopes_follow_the_playhead),
        cmocka_unit_test(scopes_follows_the_playhead_after_the_oldest_records_are_folded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
