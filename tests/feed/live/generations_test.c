/* What is particular to each generation of the runtime, and records that can't be right. */
#include "feed/live/fixture.h"

static const char *const PLATFORMS[] = {"a2a3sim", "a5"};

/* What a stall after 1,204 records shows: hardware hides the current buffer. */
static int64_t stalled_records(const char *platform)
{
    return strstr(platform, "sim") ? 1204 : 1024;
}

static void look_again(void)
{
    for (int i = 0; i < 3; i++)
        assert_true(watcher_step(&watcher));
}

/* The watcher holds each record to its run, so one that is misplaced fails the test. */
TEST(later_runs_are_read_as_the_first_is)
{
    static const char *const GENERATIONS[] = {"1", "2", "4 --no-epoch", "4", "5",
                                              "6", "7", "7 --receipts"};
    for (size_t i = 0; i < COUNT_OF(GENERATIONS) * COUNT_OF(PLATFORMS); i++) {
        const char *platform = PLATFORMS[i % COUNT_OF(PLATFORMS)];
        standin_start(&job,
                      "--generation %s --platform %s --runs 3 --stall-at 1204 --hold-end --no-file",
                      GENERATIONS[i / COUNT_OF(PLATFORMS)], platform);
        watch(2000);
        for (size_t run = 0; run < 3; run++) {
            standin_await(&job, "stalled", 1);
            UNTIL(run_number(run)->records == stalled_records(platform));
            assert_int_equal(run_number(run)->epoch, run + 1);
            standin_resume(&job);
            standin_await(&job, "collected", 1);
            UNTIL(run_number(run)->records == 2000);
            standin_resume(&job);
        }
        UNTIL(watcher.runs_ended == 3);
        assert_int_equal(watcher.runs.count, 3);
        assert_int_equal(watcher.session->warning_count, 0);
        clean_up(NULL);
    }
}

static void attach_after_first_run(const char *options, const char *platform, const char *pause)
{
    standin_start(&job, "--generation 5 --runs 2 --linger-ms 0 --platform %s %s", platform,
                  options);
    standin_await(&job, pause, 1);
    standin_resume(&job);
    standin_await(&job, pause, 1);
    watch(2000);
    UNTIL(watcher.runs.count == 1);
    look_again();
    assert_int_equal(run_number(0)->epoch, 2);
    assert_int_equal(run_number(0)->records, 0);
    assert_false(run_number(0)->ended);
}

TEST(a_prepared_run_does_not_get_the_last_runs_records)
{
    for (size_t i = 0; i < COUNT_OF(PLATFORMS); i++) {
        attach_after_first_run("--hold-prepared", PLATFORMS[i], "prepared");
        clean_up(NULL);
    }
}

TEST(a_run_with_stats_off_does_not_get_them_either)
{
    attach_after_first_run("--stats-runs 1 --stall-at 10", "a2a3sim", "stalled");
    assert_int_equal(source_number(0)->visibility, VISIBILITY_STATS_OFF);
}

TEST(of_two_runs_at_once_the_older_is_followed_first)
{
    for (int generation = 6; generation <= 7; generation++) {
        standin_start(&job,
                      "--generation %d --platform a5 --pipelined --runs 3 --stall-at 1204 "
                      "--hold-complete --linger-ms 0",
                      generation);
        watch(2000);
        for (size_t run = 0; run < 3; run++) {
            standin_await(&job, "stalled", 1);
            UNTIL(run_number(run)->records == 1024);
            assert_int_equal(run_number(run)->epoch, run + 1);
            standin_resume(&job);
            standin_await(&job, "complete", 1);
            UNTIL(run_number(run)->records == 2000);
            standin_resume(&job);
        }
        UNTIL(watcher.runs_ended == 3);
        assert_int_equal(watcher.runs.count, 3);
        clean_up(NULL);
    }
}

TEST(a_run_on_the_callers_stream_is_not_called_idle)
{
    standin_start(&job, "--generation 7 --platform a5 --callers-stream --stall-at 1204 --step");
    standin_await(&job, "stalled", 1);
    watch(2000);
    UNTIL(run_number(0)->records == 1024);
    look_again();
    assert_false(run_number(0)->ended);
    assert_contains(source_number(0)->problem, "the job's own stream");
    standin_resume(&job);
    UNTIL(run_number(0)->ended);
}

static int64_t code_of_failure(int generation, const char *platform)
{
    standin_start(&job,
                  "--generation %d --platform %s --deadlock-at 604 --hold-complete --hold "
                  "--no-device-library --linger-ms 0",
                  generation, platform);
    standin_await(&job, "complete", 1);
    watch(0);
    UNTIL(watcher.runs.count == 1);
    standin_resume(&job);
    UNTIL(run_number(0)->ended);
    const int64_t code = run_number(0)->end.code;
    clean_up(NULL);
    return code;
}

TEST(the_drivers_code_is_not_taken_for_the_runtimes)
{
    assert_int_equal(code_of_failure(2, "a2a3sim"), 3);
    assert_int_equal(code_of_failure(4, "a5"), UNKNOWN);
    assert_int_equal(code_of_failure(6, "a5"), 3);
    assert_int_equal(code_of_failure(7, "a5"), 3);
}

TEST(the_descriptors_rank_outranks_the_prefix)
{
    standin_start(&job, "--generation 7 --rank 5 --stall-at 10");
    watch(2000);
    UNTIL(run_number(0)->records == 10);
    assert_int_equal(source_number(0)->rank, 5);
}

static void expect_only_the_file(const char *warning)
{
    UNTIL(watcher.session->warning_count == 1 && watcher.runs_ended == 1);
    assert_contains(watcher.session->warnings.items[0], warning);
    const struct source *source = watcher_source(&watcher, 0);
    assert_int_equal(source->runs.count, 1);
    assert_int_equal(source->runs.items[0]->records, 2000);
    assert_int_equal(latest_verdict(), VERDICT_FINISHED);
    const struct record last = watcher_snapshot(&watcher, 0)->totals.last;
    assert_int_equal(last.spans[RESOURCE_HEAP].head,
                     last.spans[RESOURCE_TASK_WINDOW].head * WORKLOAD_TASK_BYTES);
}

TEST(records_that_differ_from_their_file_give_way_to_it)
{
    standin_start(&job, "--heap-unit 64 --runs 2 --stall-at 700 --hold-end --step");
    watch(0);
    UNTIL(run_number(0)->records == 700);
    standin_resume(&job);
    UNTIL(run_number(0)->records == 2000);
    standin_resume(&job);
    expect_only_the_file("differ from those in its file");

    /* The next run's records in memory would be as wrong. */
    standin_resume(&job);
    standin_await(&job, "stalled", 2);
    UNTIL(watcher_source(&watcher, 0)->runs.count == 2);
    look_again();
    assert_int_equal(ARRAY_LAST(&watcher.runs).records, 0);
    assert_contains(source_number(0)->problem, "can't be right");
}

TEST(records_that_outnumber_their_counter_give_way_to_the_file)
{
    standin_start(&job, "--miscount --stall-at 1204 --hold");
    watch(2000);
    UNTIL(watcher.session->warning_count == 1);
    assert_int_equal(watcher_source(&watcher, 0)->runs.items[0]->records, 0);
    standin_resume(&job);
    expect_only_the_file("more than the device says that it made");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(later_runs_are_read_as_the_first_is),
        LIVE_TEST(a_prepared_run_does_not_get_the_last_runs_records),
        LIVE_TEST(a_run_with_stats_off_does_not_get_them_either),
        LIVE_TEST(of_two_runs_at_once_the_older_is_followed_first),
        LIVE_TEST(a_run_on_the_callers_stream_is_not_called_idle),
        LIVE_TEST(the_drivers_code_is_not_taken_for_the_runtimes),
        LIVE_TEST(the_descriptors_rank_outranks_the_prefix),
        LIVE_TEST(records_that_differ_from_their_file_give_way_to_it),
        LIVE_TEST(records_that_outnumber_their_counter_give_way_to_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
