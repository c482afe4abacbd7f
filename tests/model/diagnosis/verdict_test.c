/* The rules that no real capture reaches: live stalls, bare codes, and the sizes advised. */
#include "base/clock.h"
#include "model/diagnosis/advice.h"
#include "model/diagnosis/alerts.h"
#include "model/diagnosis/pressure.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

static struct play *start_live(void)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play->time = SECOND;
    play_run(play);
    return play;
}

/* Ring 1 holds 15 of 16 tasks, the oldest from the closed scope that began at record 1. */
static void fill_window(struct play *play)
{
    for (int scope = 0; scope < 5; scope++)
        play_scope(play, "layer.cpp:7", 3);
    play_begin(play, "layer.cpp:7");
}

static const struct verdict *judge_after(struct play *play, int64_t wait)
{
    play->time += wait;
    play_send(play, (struct feed_event){.kind = EVENT_TICK});
    return play_judge(play, play_latest(play));
}

static void send_reading(struct play *play, int ring, struct span tasks, bool orchestrated)
{
    struct reading reading = reading_new();
    reading.rings[ring].tasks = tasks;
    reading.orchestrated = orchestrated;
    play_send(play, (struct feed_event){EVENT_READING, .reading = &reading});
}

TEST(back_pressure_is_not_a_stall)
{
    struct play *const play = start_live();
    fill_window(play);
    for (int scope = 0; scope < 10; scope++) {
        play_reclaim(play, RESOURCE_TASK_WINDOW, 3);
        play_allocate(play, RESOURCE_TASK_WINDOW, 3);
        play_end(play);
        play_begin(play, "layer.cpp:7");
        assert_int_equal(judge_after(play, SECOND)->kind, VERDICT_RUNNING);
    }
    assert_contains(play->verdict.summary, "back-pressure");
    play_free(play);
}

TEST(a_stall_names_its_holder_and_its_duration)
{
    struct play *const play = start_live();
    struct alert alerts[ALERT_LIMIT];
    fill_window(play);
    assert_int_equal(judge_after(play, 1900 * MILLISECOND)->kind, VERDICT_RUNNING);
    const struct verdict *const verdict = judge_after(play, 600 * MILLISECOND);
    assert_int_equal(verdict->kind, VERDICT_NO_PROGRESS);
    assert_int_equal(verdict->holder.record, 1);
    assert_contains(verdict->summary, "2.5 s");
    assert_int_equal(alerts_of(&play->snapshot, verdict, alerts), 1);
    assert_int_equal(alerts[0].draining, DRAINING_NO);
    play_free(play);
}

TEST(a_hang_after_orchestration_says_that_only_kernels_remain)
{
    struct play *const play = start_live();
    play_scope(play, "a.cpp:1", 2);
    play_scope(play, "hung.cpp:2", 2);
    play_end(play);
    send_reading(play, 1, (struct span){3, 4}, true);
    const struct verdict *const verdict = judge_after(play, 3 * SECOND);
    assert_int_equal(verdict->kind, VERDICT_NO_PROGRESS);
    assert_int_equal(verdict->resize, RESIZE_NO);
    assert_contains(verdict->summary, "only kernels remain, from hung.cpp:2");
    play_free(play);
}

TEST(an_idle_process_is_not_stalled)
{
    struct play *const play = start_live();
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
    assert_int_equal(judge_after(play, 100 * SECOND)->kind, VERDICT_FINISHED);
    assert_int_equal(play->verdict.confidence, CONFIDENCE_PROVEN);
    play_free(play);
}

TEST(a_stall_out_of_sight_blames_nobody)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play->time = SECOND;
    play->source.visibility = VISIBILITY_STORE_ONLY;
    play_run(play);
    fill_window(play);
    const struct verdict *const verdict = judge_after(play, 3 * SECOND);
    assert_int_equal(verdict->kind, VERDICT_NO_PROGRESS);
    assert_int_equal(verdict->confidence, CONFIDENCE_UNKNOWN);
    assert_int_equal(verdict->holder.record, UNKNOWN);
    assert_contains(verdict->summary, "up to 512 more");
    play_free(play);
}

TEST(a_process_that_exits_while_we_lag_is_not_called_failed)
{
    struct play *const play = start_live();
    fill_window(play);
    play->made += 100000;
    play_stop(play, ENDING_DIED, UNKNOWN);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_END_NOT_SEEN);

    play_run(play);
    play_stop(play, ENDING_DIED, UNKNOWN);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_KILLED);
    play_free(play);
}

TEST(a_result_code_gives_what_it_can)
{
    static const struct {
        int64_t code;
        enum verdict_kind kind;
        enum confidence confidence;
    } CASES[] = {
        {1, VERDICT_RECLAIM_STALLED, CONFIDENCE_LIKELY}, /* -1 is any failure */
        {2, VERDICT_DIED_IN_SCOPE, CONFIDENCE_UNKNOWN},
        {3, VERDICT_RECLAIM_STALLED, CONFIDENCE_LIKELY},
        {4, VERDICT_DIED_IN_SCOPE, CONFIDENCE_UNKNOWN},
        {5, VERDICT_RUNTIME_ERROR, CONFIDENCE_PROVEN},
        {8, VERDICT_TENSOR_WAIT, CONFIDENCE_PROVEN},
        {11, VERDICT_TENSORMAP_FULL, CONFIDENCE_PROVEN},
        {100, VERDICT_SCHEDULER_STALLED, CONFIDENCE_UNKNOWN},
        {102, VERDICT_RUNTIME_ERROR, CONFIDENCE_PROVEN},
        {507018, VERDICT_RECLAIM_STALLED, CONFIDENCE_LIKELY},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct play *const play = start_live();
        fill_window(play);
        play_stop(play, ENDING_SEEN, CASES[i].code);
        assert_int_equal(play_judge(play, play_latest(play))->kind, CASES[i].kind);
        assert_int_equal(play->verdict.confidence, CASES[i].confidence);
        play_free(play);
    }
}

TEST(a_scope_that_nearly_fills_the_window_is_not_taken_for_a_slow_kernel)
{
    struct play *const play = start_live();
    play_scope(play, "big.cpp:1", 15);
    play_begin(play, "big.cpp:1");
    play_stop(play, ENDING_SEEN, UNKNOWN);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_DIED_IN_SCOPE);
    assert_true(play->verdict.candidates.count >= 3);
    play_free(play);
}

static struct advice advise(struct play *play)
{
    struct advice advice;
    advice_of(&advice, &play->snapshot, play_judge(play, play_latest(play)));
    return advice;
}

TEST(sizes_follow_what_is_pinned_and_not_run_ahead)
{
    struct play *const play = start_live();
    fill_window(play);
    play_end(play);
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
    struct advice advice = advise(play);
    assert_false(advice.sizing.resize);
    assert_contains(advice.pressure.items[0], "allocated 3, and inherited a backlog of 12");
    advice_free(&advice);

    play_run(play);
    play_scope(play, "big.cpp:1", 14);
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
    advice = advise(play);
    assert_string_equal(advice.sizing.settings.items[0], "ring_task_window=[16, 32, 16, 16]");
    assert_int_equal(advice.sizing.extra_bytes, 16 * 4900);
    assert_false(advice.sizing.lower_bound);
    advice_free(&advice);
    play_free(play);
}

TEST(a_head_of_line_deadlock_is_never_the_tensormaps)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play_run(play);
    play->tensormap = (uint32_t)capacity_of(&play->capacities, TENSORMAP_POOL);
    play_begin(play, "layer.cpp:7");
    play_allocate(play, RESOURCE_TASK_WINDOW, 3);
    play_begin(play, "head.cpp:9");
    play_stop(play, ENDING_SEEN, UNKNOWN);
    play_log(play, "cut.log", "[ERROR] Provable head-of-line deadlock\n");
    struct advice advice = advise(play);
    assert_int_equal(play->verdict.kind, VERDICT_PINNED_BY_OPEN_SCOPE);
    assert_int_equal(play->verdict.pool.resource, RESOURCE_NONE);
    assert_contains(play->verdict.summary, "a ring full; held by");
    assert_false(advice.sizing.resize);
    advice_free(&advice);
    play_free(play);
}

TEST(a_variable_that_the_run_did_not_get_is_named)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, 16);
    play->source.settings = "PTO2_RING_TASK_WINDOW=16,16,16,64 PTO2_RING_HEAP=1048576";
    play_run(play);
    play_stop(play, ENDING_SEEN, UNKNOWN);
    play_log(play, "job.log",
             "[WARN] PTO2_RING_DEP_POOL is no longer read\n  Runtime env:  PTO2_RING_HEAP=4096\n");
    struct advice advice = advise(play);
    assert_int_equal(advice.warnings.count, 2);
    assert_contains(advice.warnings.items[0], "the run got 16 on ring 3");
    assert_contains(advice.warnings.items[1],
                    "PTO2_RING_DEP_POOL is set, but this runtime no longer");
    advice_free(&advice);
    play_free(play);
}

TEST(the_largest_request_is_the_larger_free_part)
{
    assert_int_equal(pressure_largest_request((struct span){700, 700}, 1000), 1000);
    assert_int_equal(pressure_largest_request((struct span){700, 1700}, 1000), 0);
    assert_int_equal(pressure_largest_request((struct span){0, 900}, 1000), 100);
    assert_int_equal(pressure_largest_request((struct span){300, 900}, 1000), 299);
    assert_int_equal(pressure_largest_request((struct span){700, 1200}, 1000), 499);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(back_pressure_is_not_a_stall),
        cmocka_unit_test(a_stall_names_its_holder_and_its_duration),
        cmocka_unit_test(a_hang_after_orchestration_says_that_only_kernels_remain),
        cmocka_unit_test(an_idle_process_is_not_stalled),
        cmocka_unit_test(a_stall_out_of_sight_blames_nobody),
        cmocka_unit_test(a_process_that_exits_while_we_lag_is_not_called_failed),
        cmocka_unit_test(a_result_code_gives_what_it_can),
        cmocka_unit_test(a_scope_that_nearly_fills_the_window_is_not_taken_for_a_slow_kernel),
        cmocka_unit_test(sizes_follow_what_is_pinned_and_not_run_ahead),
        cmocka_unit_test(a_head_of_line_deadlock_is_never_the_tensormaps),
        cmocka_unit_test(a_variable_that_the_run_did_not_get_is_named),
        cmocka_unit_test(the_largest_request_is_the_larger_free_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
