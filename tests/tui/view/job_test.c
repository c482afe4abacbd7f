/* The Job view, at 80 by 24. */
#include "support/job_log.h"
#include "tui/keys.h"
#include "tui/stage.h"

/* A job in which rank 11 is left out of the sixth dispatch, with the Job view open. */
static struct stage *open_job(int ranks)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    struct job_log *const log = job_log_new(100, ranks, 0);
    job_log_healthy(log, 5);
    job_log_dispatch(log, 't', 11, '-');
    play_log(stage->play, "run.log", buffer_text(&log->text));
    buffer_free(&log->text);
    free(log);
    char key[] = "0";
    while (keys_action(key[0]) != ACTION_JOB)
        key[0]++;
    stage_type(stage, key);
    return stage;
}

TEST(sixteen_ranks_fit_under_the_verdict_with_the_suspect_on_top)
{
    struct stage *const stage = open_job(16);
    const char *const screen = stage_look(stage);
    assert_shows(screen, "FAILED rank 11 (device 4) never began run 6; 15 ranks timed out");
    assert_shows(screen, "recent runs\n*! 11 4 112 5 absent");
    assert_shows(screen, " 0 15 101 6 timed out 10.0 s 30 ms");
    assert_shows(screen, " 15 0 116 6 timed out 10.0 s 30 ms");
    assert_shows(stage_type(stage, "<Down><PgDn><Up><Enter>"), "dev 1 ");
    assert_shows(stage_type(stage, "<Esc>"), "▸ 14 1 115 6 timed out");
    stage_free(stage);
}

TEST(hundreds_of_alike_ranks_fold_into_one_row_until_it_is_opened)
{
    struct stage *const stage = open_job(300);
    assert_shows(stage_look(stage), "! 11 288 112 5 absent");
    assert_shows(stage_look(stage), "0-10,12-299 6 timed out 10.0 s");
    assert_shows(stage_look(stage), "299 ranks timed out waiting in task 5");
    assert_shows(stage_type(stage, "<Down><Enter>"), " 2 297 103 6 timed out");
    assert_shows(stage_type(stage, "m"), "0-10,12-299");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_ranks_fit_under_the_verdict_with_the_suspect_on_top),
        cmocka_unit_test(hundreds_of_alike_ranks_fold_into_one_row_until_it_is_opened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
