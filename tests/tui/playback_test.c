/* Time on the dashboard: replay, seeking, and a live session with its pauses, failures and bell. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "tui/stage.h"

static struct stage *timed_stage(struct dashboard_setup setup)
{
    struct stage *const stage = stage_new(setup);
    stage->play->time = NOON;
    stage_process(stage, 0);
    return stage;
}

static void healthy_run(struct stage *stage, uint64_t tasks)
{
    stage_begin(stage);
    stage_work(stage, 5, tasks, true);
    stage_pass_time(stage, 100 * MILLISECOND);
    stage_finish(stage);
}

TEST(a_file_plays_from_the_start_and_stays_on_the_end)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    stage_source(stage, 1, source_info_new(SOURCE_FILE, "a.jsonl"));
    stage_begin(stage);
    stage_work(stage, 456, 2, true);
    stage_deadlock(stage);

    assert_shows(stage_look(stage), "PLAYING 1x #0 of 1,000\n FAILED in the end:");
    assert_shows(stage_wait(stage, SECOND), "#100 of");
    stage_type(stage, "]");
    assert_shows(stage_wait(stage, SECOND), "PLAYING 2x #300 of");
    stage_type(stage, "[ ");
    assert_shows(stage_wait(stage, 60 * SECOND), "PAUSED #300 of");
    assert_false(stage->preview.moving);
    assert_shows(stage_type(stage, "<Right>t<Left>"), "#301 of");
    assert_shows(stage_type(stage, "b+1,000<Enter>"), "#999 of");
    assert_shows(stage_type(stage, "b50%<Enter>"), "#500 of");
    assert_shows(stage_type(stage, "b2s<Enter>"), "This input has no times");
    assert_shows(stage_type(stage, "bq<Enter>"), "Not understood");
    assert_shows(stage_type(stage, "n"), "WARN ring 3 tasks 80%");
    assert_shows(stage_type(stage, "n"), "CRIT ring 3 tasks 97%");
    assert_shows(stage_type(stage, "NN"), "No earlier alert");
    assert_shows(stage_type(stage, "p"), "#998 of");
    assert_shows(stage_type(stage, "<Home> "), "PLAYING 1x #0 of");
    assert_shows(stage_wait(stage, 60 * SECOND), "ENDED 1,000 records");
    assert_false(stage->preview.moving);
    assert_shows(stage_type(stage, " "), "PLAYING 1x #0 of");
    assert_false(stage->preview.quit);
    stage_type(stage, "q");
    assert_true(stage->preview.quit);
    stage_free(stage);
}

TEST(a_capture_plays_in_real_time_with_its_stalls)
{
    struct stage *const stage = timed_stage((struct dashboard_setup){0});
    stage_begin(stage);
    stage_pass_time(stage, SECOND);
    stage_work(stage, 10, 2, true);
    stage_pass_time(stage, 5 * SECOND);
    stage_finish(stage);
    stage_pass_time(stage, 3600 * SECOND);
    healthy_run(stage, 1);

    assert_shows(stage_look(stage), "PLAYING 1x 12:00:00.000 #2 of 26\n RUNNING");
    assert_shows(stage_wait(stage, 1500 * MILLISECOND), "12:00:01.500 #22 of 26\n RUNNING");
    assert_int_equal(stage->preview.bells, 0);
    assert_shows(stage_wait(stage, 2 * SECOND), "12:00:03.500*\n STALLED");
    stage_wait(stage, SECOND);
    assert_int_equal(stage->preview.bells, 1);
    assert_shows(stage_type(stage, "b0.5s<Enter>"), "PAUSED 12:00:00.500 #2 of");
    assert_shows(stage_type(stage, "n"), "12:00:03.000*\n STALLED");
    assert_shows(stage_type(stage, "b-1s<Enter>[[ "), "PLAYING 1/4x 12:00:02.000");
    assert_shows(stage_wait(stage, 2 * SECOND), "12:00:02.500");
    assert_shows(stage_type(stage, "]]5<PgDn>"), "STALL nothing moved for 5.0 s");
    assert_shows(stage_wait(stage, 4 * SECOND), "run 1/2");
    assert_shows(stage_wait(stage, 3 * SECOND), "run 2 ENDED");
    assert_shows(stage_type(stage, "b12:00:04<Enter>"), "run 1/2*12:00:04.000*\n STALLED");
    assert_shows(stage_type(stage, "brun 2<Enter>"), "run 2 ENDED");
    stage_free(stage);
}

TEST(live_can_pause_and_step_back_while_collecting)
{
    struct stage *const stage = timed_stage((struct dashboard_setup){.live = true});
    assert_shows(stage_look(stage), "Waiting for a run");
    stage_begin(stage);
    stage_work(stage, 10, 7, true);
    assert_shows(stage_look(stage), "pid 4000 dev 0 a2a3 run 1 LIVE 23 records");
    stage_type(stage, " ");
    assert_true(dashboard_is_paused(stage->dashboard));
    stage_pass_time(stage, SECOND);
    stage_work(stage, 10, 9, true);
    assert_shows(stage_look(stage), "ring 3 tasks 7/128");
    assert_shows(stage_type(stage, " "), "ring 3 tasks 9/128");
    assert_shows(stage_type(stage, "<Left>"), "PAUSED*#41 of 43");
    assert_shows(stage_type(stage, "<End>"), "LIVE 43 records");
    stage_free(stage);
}

TEST(a_failed_run_stays_until_dismissed)
{
    struct stage *const stage = timed_stage((struct dashboard_setup){.live = true});
    healthy_run(stage, 1);
    assert_shows(stage_look(stage), "run 1 IDLE");
    stage_begin(stage);
    stage_deadlock(stage);
    healthy_run(stage, 1);
    stage_begin(stage);
    stage_pass_time(stage, SECOND);
    assert_shows(stage_look(stage), "run 2/4 ENDED*\n FAILED");
    assert_shows(stage_look(stage), "\n 2 later runs");
    assert_shows(stage_type(stage, "<End>"), "run 4 LIVE*\n RUNNING*\n 1 other run*press f");
    assert_shows(stage_type(stage, "f"), "run 2/4");
    assert_shows(stage_type(stage, ",,"), "There is no earlier run");
    assert_shows(stage_type(stage, "..."), "run 4 LIVE");
    stage_deadlock(stage);
    play_send(stage->play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    assert_shows(stage_look(stage), "run 4 EXITED*\n FAILED");
    stage_free(stage);
}

TEST(the_next_job_takes_the_place_of_one_that_finished)
{
    struct stage *const stage = timed_stage((struct dashboard_setup){.live = true});
    healthy_run(stage, 1);
    play_send(stage->play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    assert_shows(stage_look(stage), "pid 4000*EXITED");
    stage_process(stage, 1);
    stage_begin(stage);
    assert_shows(stage_look(stage), "pid 4001*LIVE*\n RUNNING*\n┌─ rings");
    stage_free(stage);
}

TEST(a_dropped_link_is_not_taken_for_an_exit)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct source_info info = source_info_new(SOURCE_PROCESS, "python");
    info.host = "npu7";
    stage->play->time = NOON;
    stage_source(stage, 1, info);
    stage_begin(stage);
    stage_deadlock(stage);
    play_send(stage->play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    info = source_info_new(SOURCE_HOST, "npu7");
    info.host = "npu7";
    info.visibility = VISIBILITY_NONE;
    info.problem = "connection reset";
    stage_source(stage, 2, info);
    assert_shows(stage_look(stage), "CUT OFF 88 records*\n FAILED");
    assert_shows(stage_look(stage), "npu7 NO LINK*connection reset");
    stage_free(stage);
}

TEST(the_bell_rings_once_for_each_alert)
{
    struct stage *const stage = timed_stage((struct dashboard_setup){.live = true});
    healthy_run(stage, 1);
    stage_look(stage);
    assert_int_equal(stage->preview.bells, 0);

    /* The full run falls between two frames, and is still heard and shown. */
    for (int round = 0; round < 3; round++) {
        healthy_run(stage, 127);
        stage_begin(stage);
        assert_shows(stage_look(stage), "LIVE 16 records*\n RUNNING runs are brief");
        stage_pass_time(stage, SECOND);
        assert_shows(stage_look(stage),
                     "LIVE 3 records*\n RUNNING*\n*\n ring 3 tasks reached 100% in run");
        stage_work(stage, 1, 127, true);
        stage_finish(stage);
    }
    assert_int_equal(stage->preview.bells, 1);

    stage_begin(stage);
    for (int round = 0; round < 3; round++) {
        stage_pass_time(stage, 3 * SECOND);
        assert_shows(stage_look(stage), "STALLED");
    }
    assert_int_equal(stage->preview.bells, 2);
    stage_free(stage);
}

static struct activity searching(void *context)
{
    (void)context;
    return (struct activity){.doing = "searching pid 7", .percent = 40};
}

TEST(what_cannot_be_seen_is_said)
{
    struct stage *const stage =
        stage_new((struct dashboard_setup){.live = true, .describe = searching});
    struct source_info info = source_info_new(SOURCE_PROCESS, "python");
    assert_shows(stage_look(stage), "searching pid 7 (40%)");

    stage->play->time = NOON;
    info.visibility = VISIBILITY_NONE;
    info.problem = "it belongs to another user";
    stage_source(stage, 1, info);
    assert_shows(stage_look(stage), "NOT READ");
    assert_shows(stage_look(stage), info.problem);

    info.visibility = VISIBILITY_STORE_ONLY;
    info.problem = "the region is device memory";
    stage_source(stage, 1, info);
    stage_begin(stage);
    assert_shows(stage_look(stage), "Up to 512 recent records are on the device");
    assert_shows(stage_type(stage, "5"), info.problem);
    stage_free(stage);
}

TEST(with_scope_stats_off_the_readings_are_shown)
{
    struct stage *const stage = stage_new((struct dashboard_setup){.live = true});
    struct source_info info = source_info_new(SOURCE_PROCESS, "python");
    struct capacities capacities = {.of = {[1] = 9}};
    struct reading reading = reading_new();
    info.visibility = VISIBILITY_STATS_OFF;
    info.problem = "scope stats are off";
    stage->play->time = NOON;
    stage_source(stage, 1, info);
    play_send(stage->play, (struct feed_event){EVENT_RUN_BEGAN,
                                               .run_info = &(struct run_info){.started = NOON}});
    play_send(stage->play, (struct feed_event){EVENT_CAPACITIES, .capacities = &capacities});
    for (uint64_t head = 2; head <= 6; head += 2) {
        reading.rings[0].tasks = (struct span){0, head};
        play_send(stage->play, (struct feed_event){EVENT_READING, .reading = &reading});
        stage_pass_time(stage, SECOND);
    }
    assert_shows(stage_look(stage), "▸ring 0 tasks 6/9 *75% peak 6");
    assert_shows(stage_look(stage), "--enable-scope-stats would add the scopes");
    stage_free(stage);
}

static bool start_unless_full(void *context, const char *path, struct error *error)
{
    (void)context;
    return strcmp(path, "full") != 0 || error_set(error, "no space left");
}

TEST(saving_says_how_it_goes_and_keys_answer_meanwhile)
{
    struct stage *const stage =
        timed_stage((struct dashboard_setup){.start_saving = start_unless_full});
    assert_shows(stage_type(stage, "w<Enter>"), "Saving scopetop-19700101-001640.cap");
    assert_shows(stage_type(stage, "?"), "Help");
    dashboard_report_save(stage->dashboard, "a.cap", NULL);
    assert_shows(stage_look(stage), "Saved a.cap");
    assert_shows(stage_type(stage, "w<Ctrl-U>full<Enter>"), "Not saved: no space left");
    assert_lacks(stage_type(stage, "w<Esc>"), "Sav");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_plays_from_the_start_and_stays_on_the_end),
        cmocka_unit_test(a_capture_plays_in_real_time_with_its_stalls),
        cmocka_unit_test(live_can_pause_and_step_back_while_collecting),
        cmocka_unit_test(a_failed_run_stays_until_dismissed),
        cmocka_unit_test(the_next_job_takes_the_place_of_one_that_finished),
        cmocka_unit_test(a_dropped_link_is_not_taken_for_an_exit),
        cmocka_unit_test(the_bell_rings_once_for_each_alert),
        cmocka_unit_test(what_cannot_be_seen_is_said),
        cmocka_unit_test(with_scope_stats_off_the_readings_are_shown),
        cmocka_unit_test(saving_says_how_it_goes_and_keys_answer_meanwhile),
    };
    setenv("TZ", "UTC", true);
    tzset();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
