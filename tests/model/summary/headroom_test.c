/* What is said of a healthy job: its headroom, a growing peak, and smaller sizes. */
#include "model/summary/headroom_survey.h"

#include "base/clock.h"
#include "support/play.h"
#include "support/program.h"
#include "support/testing.h"

static const struct pool TASKS = {RESOURCE_TASK_WINDOW, 1};
static const struct pool HEAP = {RESOURCE_HEAP, 1};

enum {
    WINDOW = 16384,
    SLOT_BYTES = 4900
};

static struct play *job_new(enum retention retention)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.retention = retention;
    return play_new(settings, WINDOW);
}

/* A run of `scopes` scopes that each pin `tasks`. None is reclaimed, so they add up to the peak. */
static void run_job(struct play *play, int scopes, uint64_t tasks)
{
    play_run(play);
    for (int i = 0; i < scopes; i++)
        play_scope(play, "a.cpp:1", tasks);
    play_end(play);
    play_stop(play, ENDING_SEEN, 0);
}

static struct headroom headroom_of(const struct play *play)
{
    struct headroom headroom;
    headroom_of_session(&headroom, play->session);
    return headroom;
}

static void finish(struct play *play, struct headroom *headroom)
{
    headroom_free(headroom);
    play_free(play);
}

TEST(smaller_sizes_cover_the_largest_run_even_after_it_is_evicted)
{
    struct play *const play = job_new(RETAIN_RECENT);
    for (int run = 0; run < 50; run++)
        run_job(play, 1, run == 3 ? 300 : 10);
    assert_true(play->session->evicted.count > 3);

    struct headroom headroom = headroom_of(play);
    assert_int_equal(headroom.runs, 50);
    assert_string_equal(headroom.smaller.settings.items[0], "ring_task_window=[64, 1024, 64, 64]");
    assert_string_equal(headroom.smaller.settings.items[2],
                        "ring_dep_pool=[1024, 1024, 1024, 1024]");
    assert_int_equal(headroom.freed_bytes, (4 * WINDOW - 3 * 64 - 1024) * SLOT_BYTES);
    assert_string_equal(headroom.line,
                        "98% headroom in ring 1 tasks, the tightest; smaller rings free 301 MiB");
    assert_contains(headroom.smaller.reasons.items[2], "only for those inputs");
    finish(play, &headroom);
}

TEST(a_smaller_ring_still_holds_the_backlog_that_was_seen)
{
    struct play *const play = job_new(RETAIN_SUMMARIES);
    run_job(play, 100, 10);
    struct headroom headroom = headroom_of(play);
    assert_int_equal(headroom.smaller.sizes[pool_index(TASKS)], 2048);
    finish(play, &headroom);
}

TEST(a_ring_full_of_waiting_work_keeps_its_size_and_is_no_worry)
{
    struct play *const play = job_new(RETAIN_SUMMARIES);
    run_job(play, 16, 1000);
    struct headroom headroom = headroom_of(play);
    assert_int_equal(headroom.smaller.sizes[pool_index(TASKS)], WINDOW);
    assert_contains(headroom.line, "ring 1 tasks fills and drains; up to 6% pinned");
    finish(play, &headroom);
}

TEST(a_tight_pool_leaves_the_sizes_to_its_own_advice)
{
    struct play *const play = job_new(RETAIN_SUMMARIES);
    run_job(play, 1, 15000);
    struct headroom headroom = headroom_of(play);
    assert_string_equal(headroom.line, "8% headroom in ring 1 tasks, the tightest");
    assert_false(headroom.smaller.resize);
    finish(play, &headroom);
}

TEST(a_heap_whose_counters_wrap_keeps_its_size)
{
    struct play *const play = job_new(RETAIN_SUMMARIES);
    play->capacities.of[pool_index(HEAP)] = 256 << 20;
    for (int wraps = 1; wraps >= 0; wraps--) {
        play->capacities.heap_wraps = wraps;
        run_job(play, 1, 10);
        struct headroom headroom = headroom_of(play);
        assert_int_equal(headroom.smaller.sizes[pool_index(HEAP)], wraps ? 256 << 20 : 1 << 20);
        headroom_free(&headroom);
    }
    play_free(play);
}

TEST(sizes_cover_every_rank_and_the_run_under_way)
{
    struct play *const play = job_new(RETAIN_SUMMARIES);
    run_job(play, 1, 100);
    play->source_key = 2;
    run_job(play, 1, 10);
    play_send(play, (struct feed_event){EVENT_RUNS_MISSED, .runs_missed = 7});
    struct headroom headroom = headroom_of(play);
    assert_int_equal(headroom.smaller.sizes[pool_index(TASKS)], 256);
    assert_contains(ARRAY_LAST(&headroom.smaller.reasons), "7 runs were not seen whole");
    headroom_free(&headroom);

    play_run(play);
    play_scope(play, "a.cpp:1", 1000);
    headroom = headroom_of(play);
    assert_int_equal(headroom.smaller.sizes[pool_index(TASKS)], 2048);
    assert_int_equal(headroom.runs, 2);
    finish(play, &headroom);
}

TEST(sources_of_different_sizes_get_no_common_sizes)
{
    struct play *const play = job_new(RETAIN_SUMMARIES);
    run_job(play, 1, 10);
    play->source_key = 2;
    play->capacities.of[pool_index(TASKS)] = 128;
    run_job(play, 1, 10);
    struct headroom headroom = headroom_of(play);
    assert_string_equal(headroom.line, "92% headroom in ring 1 tasks, the tightest");
    finish(play, &headroom);
}

TEST(one_failed_run_means_that_the_job_is_not_healthy)
{
    struct play *const play = job_new(RETAIN_RECENT);
    play_run(play);
    play_stop(play, ENDING_SEEN, 9);
    run_job(play, 1, 10);
    struct headroom headroom = headroom_of(play);
    assert_false(headroom.known);
    assert_null(headroom.line);
    finish(play, &headroom);
}

TEST(a_growing_peak_says_when_it_will_be_full_and_keeps_its_size)
{
    struct play *const play = job_new(RETAIN_RECENT);
    for (int run = 1; run <= 1000; run++) {
        play->time = 2 * SECOND * run;
        run_job(play, 1, 100 + 4 * (uint64_t)run);
    }
    struct headroom headroom = headroom_of(play);
    assert_int_equal(headroom.growth.runs_left, (WINDOW - 1 - 4100 + 2) / 4);
    assert_string_equal(headroom.line,
                        "ring 1 tasks grows by 4 a run: full in about 3,100 runs (100 min)");
    assert_contains(headroom.details.items[0], "a run would then fail");
    assert_int_equal(headroom.smaller.sizes[pool_index(TASKS)], WINDOW);
    finish(play, &headroom);
}

/* Gives a run's peak. `base` is 100, with some noise. */
typedef int64_t peak_rule(int64_t run, int64_t base);

static struct growth growth_with(peak_rule *peak_of, int64_t runs, uint64_t seed)
{
    struct capacities capacities = {0};
    trend steps = {0};
    capacities.of[pool_index(TASKS)] = WINDOW;
    for (int64_t run = 1; run <= runs; run++) {
        struct trend_step step = {.runs = 1, .last_run = run, .time = UNKNOWN};
        step.most[USAGE_PEAK][pool_index(TASKS)] =
            peak_of(run, 100 + (int64_t)random_below(&seed, 20));
        trend_add(&steps, &step);
    }
    assert_in_range(steps.count, 1, TREND_STEP_LIMIT);
    const struct growth growth = growth_of(&steps, TASKS, &capacities);
    ARRAY_FREE(&steps);
    return growth;
}

static int64_t noise(int64_t run, int64_t base)
{
    (void)run;
    return base;
}

static int64_t one_jump(int64_t run, int64_t base)
{
    return base + (run > 12 ? 500 : 0);
}

static int64_t levels_off(int64_t run, int64_t base)
{
    (void)base;
    return 10 * figure_min(run, 20);
}

static int64_t noisy_growth(int64_t run, int64_t base)
{
    return base + 10 * run;
}

static int64_t every_other_run_grows(int64_t run, int64_t base)
{
    return run % 2 ? base : 200 + 10 * run;
}

static int64_t late_growth(int64_t run, int64_t base)
{
    return base + 10 * figure_max(run - 700, 0);
}

TEST(noise_a_jump_and_a_plateau_are_not_growth)
{
    int mistaken = 0;
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        const struct growth growth = growth_with(noise, 5 + (int64_t)seed % 60, seed);
        mistaken += growth_found(&growth);
    }
    assert_in_range(mistaken, 0, 2);
    assert_int_equal(growth_with(one_jump, 24, 1).pool.resource, RESOURCE_NONE);
    assert_int_equal(growth_with(levels_off, 24, 1).pool.resource, RESOURCE_NONE);
}

TEST(growth_is_found_through_noise_among_other_programs_and_when_it_begins_late)
{
    peak_rule *const rules[] = {noisy_growth, every_other_run_grows, late_growth};
    const int64_t runs[] = {20, 20, 1000};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const struct growth growth = growth_with(rules[i], runs[i], 1);
        assert_true(growth_found(&growth) && !growth.pinned);
        assert_in_range((int64_t)(growth.per_run * 10), 90, 110);
    }
}

TEST(files_in_a_row_can_show_growth_but_ranks_cannot)
{
    for (int ranks = 0; ranks < 2; ranks++) {
        struct play *const play = job_new(RETAIN_SUMMARIES);
        play->source.kind = SOURCE_FILE;
        for (uint64_t file = 1; file <= 6; file++) {
            play->source_key = file;
            play->source.rank = ranks ? (int64_t)file : UNKNOWN;
            run_job(play, 1, 100 * file);
        }
        struct headroom headroom = headroom_of(play);
        assert_int_equal(growth_found(&headroom.growth), !ranks);
        finish(play, &headroom);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smaller_sizes_cover_the_largest_run_even_after_it_is_evicted),
        cmocka_unit_test(a_smaller_ring_still_holds_the_backlog_that_was_seen),
        cmocka_unit_test(a_ring_full_of_waiting_work_keeps_its_size_and_is_no_worry),
        cmocka_unit_test(a_tight_pool_leaves_the_sizes_to_its_own_advice),
        cmocka_unit_test(a_heap_whose_counters_wrap_keeps_its_size),
        cmocka_unit_test(sizes_cover_every_rank_and_the_run_under_way),
        cmocka_unit_test(sources_of_different_sizes_get_no_common_sizes),
        cmocka_unit_test(one_failed_run_means_that_the_job_is_not_healthy),
        cmocka_unit_test(a_growing_peak_says_when_it_will_be_full_and_keeps_its_size),
        cmocka_unit_test(noise_a_jump_and_a_plateau_are_not_growth),
        cmocka_unit_test(
            growth_is_found_through_noise_among_other_programs_and_when_it_begins_late),
        cmocka_unit_test(files_in_a_row_can_show_growth_but_ranks_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
