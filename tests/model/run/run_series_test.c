/* What is usual for a program, which runs are slow, and what is kept of very many. */
#include "model/run/run_series.h"

#include "support/testing.h"

static const struct timed_run *add(struct run_series *series, uint64_t program, int64_t duration)
{
    struct run_timing timing = run_timing_new(series->count + 1);
    timing.started = timing.number * SECOND;
    timing.duration = duration;
    timing.phases[TIMED_BIND] = MILLISECOND;
    timing.phases[TIMED_DEVICE] = duration - MILLISECOND;
    timing.program = program;
    timing.has_program = timing.exact = true;
    run_series_trim(series, 64, 0);
    return run_series_add(series, &timing);
}

static void add_many(struct run_series *series, int count, int64_t duration)
{
    for (int i = 0; i < count; i++)
        add(series, 0, duration);
}

static int compare_figures(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

TEST(quantiles_are_within_three_percent)
{
    enum {
        COUNT = 2000
    };
    uint64_t seed = 14;
    int64_t all[COUNT];
    struct durations durations = {0};
    assert_int_equal(durations_quantile(&durations, 50), UNKNOWN);
    for (size_t i = 0; i < COUNT; i++) {
        all[i] = (int64_t)random_below(&seed, UINT64_C(1) << (1 + random_below(&seed, 44)));
        durations_add(&durations, all[i]);
    }
    qsort(all, COUNT, sizeof *all, compare_figures);
    for (int percent = 1; percent < 100; percent++) {
        const int64_t exact = all[COUNT * percent / 100 - 1];
        assert_true(llabs(durations_quantile(&durations, percent) - exact) <= exact / 32);
    }
    assert_int_equal(durations_quantile(&durations, 100), all[COUNT - 1]);
    durations_free(&durations);
}

TEST(a_run_is_slow_only_against_its_own_program)
{
    struct run_series series = {0};
    assert_false(timed_run_is_slow(add(&series, 1, 20 * SECOND)));
    for (int i = 0; i < 10; i++) {
        assert_false(timed_run_is_slow(add(&series, 1, 30 * MILLISECOND)));
        assert_false(timed_run_is_slow(add(&series, 2, 2 * SECOND)));
    }
    assert_false(timed_run_is_slow(add(&series, 1, 140 * MILLISECOND)));
    const struct timed_run *const slow = add(&series, 1, 2 * SECOND);
    assert_int_equal(slow->slow.usual, 30 * MILLISECOND);
    assert_int_equal(slow->slow.phase, TIMED_DEVICE);
    assert_int_equal(slow->slow.usual_phase, 29 * MILLISECOND);
    assert_false(timed_run_is_slow(run_series_find(&series, 1)));
    run_series_free(&series);
}

TEST(an_early_run_is_judged_once_there_are_others)
{
    struct run_series series = {0};
    add(&series, 0, SECOND);
    assert_false(timed_run_is_slow(add(&series, 0, 5 * SECOND)));
    add_many(&series, 3, 50 * MILLISECOND);
    assert_true(timed_run_is_slow(run_series_find(&series, 2)));
    assert_int_equal(series.programs.items[0]->slow_runs, 1);
    run_series_free(&series);
}

TEST(inputs_of_two_sizes_are_not_slow_runs)
{
    struct run_series series = {0};
    for (int i = 0; i < 300; i++) {
        const struct timed_run *const run = add(&series, 0, i % 3 ? 10 * MILLISECOND : SECOND);
        assert_false(i > 12 && timed_run_is_slow(run));
    }
    assert_int_equal(series.programs.items[0]->slowdown.first_run, UNKNOWN);
    run_series_free(&series);
}

TEST(a_lasting_slowdown_names_its_first_run_and_its_last)
{
    struct run_series series = {0};
    add_many(&series, 200, 30 * MILLISECOND);
    add_many(&series, 10, 60 * MILLISECOND);
    add_many(&series, 189, 30 * MILLISECOND);
    const struct slowdown *const slowdown = &series.programs.items[0]->slowdown;
    assert_int_equal(slowdown->first_run, UNKNOWN);

    add_many(&series, 5000, 60 * MILLISECOND);
    assert_int_equal(slowdown->first_run, 400);
    assert_int_equal(slowdown->began, 400 * SECOND);
    assert_int_equal(slowdown->before, 30 * MILLISECOND);
    assert_int_equal(slowdown->during, 60 * MILLISECOND);
    assert_int_equal(slowdown->last_run, UNKNOWN);

    add_many(&series, 100, 30 * MILLISECOND);
    assert_int_equal(slowdown->last_run, 5399);
    assert_int_equal(slowdown->during, 60 * MILLISECOND);
    run_series_free(&series);
}

TEST(a_peak_survives_any_number_of_runs)
{
    struct run_series series = {0};
    add_many(&series, 776, 10 * MILLISECOND);
    add(&series, 0, 9 * SECOND);
    add_many(&series, 50000, 10 * MILLISECOND);
    assert_true(series.runs.count <= 128 && series.stretches.count <= STRETCH_LIMIT);
    const struct run_stretch all = run_series_column(&series, 0, 1);
    assert_int_equal(all.count, 50777);
    assert_int_equal(all.longest, 9 * SECOND);
    assert_int_equal(all.longest_run, 777);
    assert_int_equal(all.slow, 1);
    run_series_free(&series);
}

TEST(the_logs_time_outranks_the_polled_one_and_counts_once)
{
    struct run_series series = {0};
    add(&series, 0, SECOND);
    struct run_timing polled = run_timing_new(2);
    polled.started = 2 * SECOND;
    polled.duration = 90 * MILLISECOND;
    polled.has_program = true;
    struct run_timing exact = polled;
    exact.duration = 70 * MILLISECOND;
    exact.exact = true;
    run_series_add(&series, &polled);
    run_series_add(&series, &exact);
    run_series_add(&series, &polled);
    run_series_settle(&series, INT64_MAX);
    assert_int_equal(run_series_find(&series, 2)->timing.duration, 70 * MILLISECOND);
    assert_int_equal(series.programs.items[0]->all.count, 2);
    assert_int_equal(run_series_usual(&series, &exact), 70 * MILLISECOND);

    polled.number = 3; /* its lines were dropped */
    run_series_add(&series, &polled);
    run_series_settle(&series, INT64_MAX);
    assert_int_equal(series.programs.items[0]->all.count, 3);
    run_series_free(&series);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_within_three_percent),
        cmocka_unit_test(a_run_is_slow_only_against_its_own_program),
        cmocka_unit_test(an_early_run_is_judged_once_there_are_others),
        cmocka_unit_test(inputs_of_two_sizes_are_not_slow_runs),
        cmocka_unit_test(a_lasting_slowdown_names_its_first_run_and_its_last),
        cmocka_unit_test(a_peak_survives_any_number_of_runs),
        cmocka_unit_test(the_logs_time_outranks_the_polled_one_and_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
