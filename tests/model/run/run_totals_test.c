/* Pairing, levels, ownership and alerts. */
#include "model/diagnosis/alerts.h"
#include "model/diagnosis/blame.h"
#include "model/run/ledger.h"
#include "support/play.h"
#include "support/testing.h"

static const struct pool RING_1_TASKS = {RESOURCE_TASK_WINDOW, 1};

static struct play *start(int64_t window)
{
    struct play *const play = play_new(SETTINGS_DEFAULT, window);
    play_run(play);
    return play;
}

static struct gauge gauge_of(struct play *play, struct pool pool)
{
    play_judge(play, play_latest(play));
    return snapshot_gauge(&play->snapshot, pool);
}

static size_t alerts_now(struct play *play, struct alert *alerts)
{
    return alerts_of(&play->snapshot, play_judge(play, play_latest(play)), alerts);
}

/* One record on ring 1 at this level, reached by allocating or by reclaiming. */
static void sample_level(struct play *play, uint64_t level)
{
    struct span *const tasks = &play->spans[1][RESOURCE_TASK_WINDOW];
    if (level > tasks->head - tasks->tail)
        tasks->head = tasks->tail + level;
    else
        tasks->tail = tasks->head - level;
    if (play->depth == 1)
        play_begin(play, "a.cpp:1");
    else
        play_end(play);
}

TEST(a_site_nested_in_itself_pairs_last_in_first_out)
{
    struct play *const play = start(64);
    for (int depth = 1; depth <= 5; depth++) {
        play_begin(play, "recursive.cpp:9");
        play_allocate(play, RESOURCE_TASK_WINDOW, 2);
    }
    play_end(play);
    play_allocate(play, RESOURCE_TASK_WINDOW, 1);
    play_end(play);
    assert_int_equal(
        gauge_of(play, (struct pool){RESOURCE_TASK_WINDOW, 3}).best[METRIC_SCOPE_ALLOC].value, 5);

    static const int64_t OWNERS[] = {3, 3, 4, 4, 5, 5, 4, 3};
    for (uint64_t task = 0; task < COUNT_OF(OWNERS); task++)
        assert_int_equal(blame_task(&play->snapshot, 3, task).record, OWNERS[task]);
    play_free(play);
}

TEST(pairing_recovers_after_a_gap)
{
    struct play *const play = start(64);
    play_begin(play, "outer.cpp:1");
    play_begin(play, "inner.cpp:2");
    play->losing = true;
    play_end(play);
    play_allocate(play, RESOURCE_TASK_WINDOW, 40);
    play_end(play);
    play->losing = false;
    play_scope(play, "next.cpp:3", 2);
    play_end(play);
    play_stop(play, ENDING_SEEN, UNKNOWN);

    assert_int_equal(gauge_of(play, RING_1_TASKS).best[METRIC_SCOPE_ALLOC].value, 2);
    assert_int_equal(play->snapshot.totals.open_count, 0);
    assert_int_equal(play->verdict.kind, VERDICT_RECORDS_LOST);
    assert_int_equal(ledger_of(&play->snapshot, COLLECTOR_SCOPE_STATS).lost, 2);
    play_free(play);
}

TEST(a_scope_across_a_silently_lost_buffer_gives_no_figures_and_is_no_holder)
{
    struct play *const play = start(1 << 20);
    while (play->made < BUFFER_RECORDS - 1)
        play_scope(play, "a.cpp:1", 1);
    play_begin(play, "a.cpp:1");
    play->losing = true;
    for (int scope = 0; scope < BUFFER_RECORDS / 2; scope++) {
        play_allocate(play, RESOURCE_TASK_WINDOW, 1);
        play_end(play);
        play_begin(play, "a.cpp:1");
    }
    play->losing = false;
    play_end(play);
    play_scope(play, "a.cpp:1", 1);
    play_stop(play, ENDING_SEEN, UNKNOWN);

    assert_int_equal(gauge_of(play, RING_1_TASKS).best[METRIC_SCOPE_ALLOC].value, 1);
    assert_int_equal(blame_task(&play->snapshot, 1, 300).record, UNKNOWN);
    assert_int_equal(blame_task(&play->snapshot, 1, 10).record, 21);
    play_free(play);
}

TEST(a_level_is_never_negative_or_above_its_capacity)
{
    struct play *const play = start(16);
    sample_level(play, 30);
    assert_int_equal(gauge_of(play, RING_1_TASKS).level, 16);
    assert_true(gauge_of(play, RING_1_TASKS).percent == 100);

    struct capacities capacities = play->capacities;
    const struct record wrapped = {.spans[RESOURCE_HEAP] = {.tail = (1 << 20) - 10, .head = 5}};
    assert_int_equal(record_level(&wrapped, &capacities, RESOURCE_HEAP), UNKNOWN);
    capacities.heap_wraps = true;
    assert_int_equal(record_level(&wrapped, &capacities, RESOURCE_HEAP), 15);
    play_free(play);
}

TEST(an_outer_ring_shows_the_age_of_its_sample)
{
    struct play *const play = start(16);
    for (int scope = 0; scope < 10; scope++)
        play_scope(play, "a.cpp:1", 0);
    assert_int_equal(gauge_of(play, (struct pool){RESOURCE_HEAP, 0}).age, 20);
    assert_int_equal(gauge_of(play, RING_1_TASKS).age, 0);
    assert_int_equal(gauge_of(play, (struct pool){RESOURCE_HEAP, 2}).level, UNKNOWN);
    play_free(play);
}

TEST(three_tasks_in_a_window_of_four_are_critical)
{
    struct play *const play = start(4);
    struct alert alerts[ALERT_LIMIT];
    sample_level(play, 2);
    assert_int_equal(alerts_now(play, alerts), 0);
    sample_level(play, 3);
    assert_int_equal(alerts_now(play, alerts), 1);
    assert_int_equal(alerts[0].level, ALERT_CRITICAL);
    assert_int_equal(alerts[0].draining, DRAINING_UNKNOWN);
    play_free(play);
}

TEST(a_hovering_level_raises_once_and_repeats_fold)
{
    static const uint64_t LEVELS[] = {79, 80, 78, 81, 75, 85, 10, 82, 10, 85, 96, 94, 97};
    struct play *const play = start(101);
    struct alert alerts[ALERT_LIMIT];
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++)
        sample_level(play, LEVELS[i]);

    assert_int_equal(alerts_now(play, alerts), 2);
    assert_true(alerts[0].level == ALERT_CRITICAL && alerts[0].active);
    assert_int_equal(alerts[0].count, 1);
    assert_int_equal(alerts[0].record, 11);
    assert_int_equal(alerts[0].draining, DRAINING_YES);
    assert_true(alerts[1].level == ALERT_WARNING && !alerts[1].active);
    assert_int_equal(alerts[1].count, 2);
    assert_int_equal(alerts[1].first_record, 2);
    play_free(play);
}

TEST(a_full_dep_pool_alone_raises_nothing)
{
    struct play *const play = start(64);
    struct alert alerts[ALERT_LIMIT];
    play_begin(play, "a.cpp:1");
    play_allocate(play, RESOURCE_DEP_POOL, 1024);
    play_end(play);
    assert_int_equal(alerts_now(play, alerts), 0);
    assert_true(gauge_of(play, (struct pool){RESOURCE_DEP_POOL, 1}).percent == 100);
    play_free(play);
}

TEST(a_link_that_starts_over_repeats_no_record)
{
    struct play *const play = start(64);
    play_scope(play, "a.cpp:1", 1);
    play_send(play, (struct feed_event){.kind = EVENT_SOURCE_GONE});
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_END_NOT_SEEN);

    play->run_key--;
    play_run(play);
    play_scope(play, "a.cpp:1", 1);
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
    assert_int_equal(play_latest(play)->records, 4);
    assert_int_equal(play_judge(play, play_latest(play))->kind, VERDICT_FINISHED);
    play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_site_nested_in_itself_pairs_last_in_first_out),
        cmocka_unit_test(pairing_recovers_after_a_gap),
        cmocka_unit_test(a_scope_across_a_silently_lost_buffer_gives_no_figures_and_is_no_holder),
        cmocka_unit_test(a_level_is_never_negative_or_above_its_capacity),
        cmocka_unit_test(an_outer_ring_shows_the_age_of_its_sample),
        cmocka_unit_test(three_tasks_in_a_window_of_four_are_critical),
        cmocka_unit_test(a_hovering_level_raises_once_and_repeats_fold),
        cmocka_unit_test(a_full_dep_pool_alone_raises_nothing),
        cmocka_unit_test(a_link_that_starts_over_repeats_no_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
