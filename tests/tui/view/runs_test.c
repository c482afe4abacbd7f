/* The Runs view. */
#include <string.h>

#include "tui/stage.h"

/* Runs of 30 ms with no records, of which run 12 takes 3 s. */
static struct stage *stage_runs(int count)
{
    struct stage *const stage = stage_new((struct dashboard_setup){0});
    struct play *const play = stage->play;
    play->time = 1800000000 * SECOND;
    stage_process(stage, 0);
    for (play->run_key = 1; play->run_key <= (uint64_t)count; play->run_key++) {
        const struct run_info info = {.epoch = (int64_t)play->run_key, .started = play->time};
        play_send(play, (struct feed_event){EVENT_RUN_BEGAN, .run_info = &info});
        play->time += play->run_key == 12 ? 3 * SECOND : 30 * MILLISECOND;
        play_send(play, (struct feed_event){EVENT_RUN_ENDED,
                                            .run_end = &(struct run_end){ENDING_SEEN, 0}});
    }
    return stage;
}

TEST(it_names_the_slow_run_and_goes_to_any)
{
    struct stage *const stage = stage_runs(40);
    const char *const screen = stage_type(stage, "0brun 40<Enter>");
    assert_shows(screen, "40 runs, median 30 ms");
    assert_shows(screen, "▁█▁");
    assert_shows(screen, "was slow: 3.0 s, 100 times the usual 30 ms");
    assert_shows(stage_type(stage, "brun 3<Enter>"), "▸ 3 *~30 ms FINISHED");
    assert_shows(stage_type(stage, "p"), "▸ 12 *~3.0 s 100x SLOW");
    assert_null(strstr(stage_type(stage, "m"), "~30 ms"));
    stage_free(stage);
}

TEST(a_run_that_was_folded_away_is_still_accounted_for)
{
    struct stage *const stage = stage_runs(4200);
    stage_type(stage, "0");
    assert_shows(stage_type(stage, "brun 12<Enter>"), "slow: 3.0 s");
    assert_shows(stage_type(stage, "brun 13<Enter>"), "Run 13 took 30 ms");
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_names_the_slow_run_and_goes_to_any),
        cmocka_unit_test(a_run_that_was_folded_away_is_still_accounted_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
