/* From run to run: nothing lost, repeated or merged, and only a run's own file is used. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "feed/live/fixture.h"
#include "model/diagnosis/verdict_rules.h"

static time_t wall_clock_jump;

/* Takes libc's place, so that a test can move the wall clock for itself alone. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int clock_gettime(clockid_t clock, struct timespec *time)
{
    const int result = (int)syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME)
        time->tv_sec += wall_clock_jump;
    return result;
}

static const char *file_path(void)
{
    static char path[128];
    snprintf(path, sizeof path, "%s/rank0/scope_stats/scope_stats.jsonl", job.directory);
    return path;
}

static void watch_from_the_start(uint64_t records)
{
    standin_await(&job, "ready", 1);
    watch(records);
    UNTIL(watcher.session->sources.count == 1);
    standin_resume(&job);
}

TEST(a_million_records_at_full_speed)
{
    static const char *const builds[] = {"--generation 4", "--generation 7 --receipts"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        standin_start(&job, "%s --records 1000000 --wait --hold-end --hold --no-file", builds[i]);
        watch_from_the_start(1000000);
        UNTIL(run_number(0)->records == 1000000);
        standin_resume(&job);
        UNTIL(run_number(0)->ended);
        assert_int_equal(run_number(0)->records, 1000000);
        assert_int_equal(latest_verdict(), VERDICT_FINISHED);
        assert_int_equal(watcher.session->warning_count, 0);
        clean_up(NULL);
    }
}

TEST(back_to_back_runs_at_the_same_addresses_stay_apart)
{
    standin_start(&job, "--runs 200 --records 1300 --wait --hold-end --hold --no-file");
    watch_from_the_start(1300);
    for (size_t i = 0; i < 200; i++) {
        UNTIL(run_number(i)->records == 1300);
        assert_int_equal(run_number(i)->epoch, i + 1);
        standin_await(&job, "collected", 1);
        standin_resume(&job);
    }
    UNTIL(watcher.runs_ended == 200);
    ARRAY_EACH (run, &watcher.runs)
        assert_int_equal(run->end.ending, ENDING_SEEN);
    assert_int_equal(watcher_source(&watcher, 0)->runs_missed, 0);
}

static void check_short_runs(const char *options)
{
    enum {
        RUNS = 150
    };
    standin_start(&job,
                  "--runs %d --records 1300 --stall-at 2 --stall-ms 2 --wait --hold "
                  "--hold-prepared %s",
                  RUNS, options);
    watch_from_the_start(1300);
    /* The first run waits until it has been seen. The others go as fast as they can. */
    UNTIL(watcher.runs.count == 1);
    for (int i = 0; i < RUNS; i++)
        standin_resume(&job);
    while (!standin_announced(&job, "done"))
        watcher_step(&watcher);
    for (int i = 0; i < 3; i++)
        watcher_step(&watcher);

    ARRAY_EACH (run, &watcher.runs) {
        assert_true(run->ended);
        assert_true(run->end.ending == ENDING_NOT_SEEN || run->records == 1300);
    }
    assert_int_equal((int64_t)watcher.runs.count + watcher_source(&watcher, 0)->runs_missed, RUNS);
    clean_up(NULL);
}

TEST(short_runs_are_whole_or_reported)
{
    check_short_runs("--linger-ms 0");
    check_short_runs("--linger-ms 5");
    check_short_runs("--linger-ms 1 --generation 7");
    check_short_runs("--linger-ms 1 --generation 7 --receipts --no-file");
}

/* Reads 700 records of the first run, and then looks away until it is over. */
static void miss_the_end(const char *options, int devices)
{
    standin_start(&job, "--stall-at 700 --step %s", options);
    standin_await(&job, "stalled", devices);
    watch(2000);
    UNTIL(run_number((size_t)devices - 1)->records == 700 && run_number(0)->records == 700);
    standin_resume(&job);
    standin_await(&job, "idle", devices);
}

static void expect_first_run(enum ending ending, int64_t records)
{
    UNTIL(run_number(0)->ended);
    assert_int_equal(run_number(0)->end.ending, ending);
    assert_int_equal(run_number(0)->records, records);
}

TEST(a_run_cut_short_is_completed_from_its_file)
{
    static const char *const variants[] = {"", "--generation 1", "--prefix relative/out/"};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        miss_the_end(variants[i], 1);
        expect_first_run(ENDING_SEEN, 2000);
        assert_int_equal(latest_verdict(), VERDICT_FINISHED);
        clean_up(NULL);
    }
}

TEST(the_file_still_serves_once_the_next_run_has_begun)
{
    miss_the_end("--runs 2", 1);
    standin_resume(&job);
    standin_await(&job, "stalled", 1);
    expect_first_run(ENDING_SEEN, 2000);
    UNTIL(run_number(1)->records == 700);
}

TEST(a_later_runs_file_is_not_taken)
{
    miss_the_end("--runs 3", 1);
    standin_resume(&job);
    standin_resume(&job);
    standin_await(&job, "idle", 1);
    expect_first_run(ENDING_NOT_SEEN, 700);
    assert_int_equal(verdict_kind_of(watcher_source(&watcher, 0)->runs.items[0]),
                     VERDICT_END_NOT_SEEN);

    /* The second run was never seen, but the file is its own. */
    UNTIL(run_number(1)->ended);
    assert_int_equal(run_number(1)->epoch, 2);
    assert_int_equal(run_number(1)->records, 2000);
}

TEST(runs_that_came_and_went_are_counted)
{
    miss_the_end("--runs 5", 1);
    for (int i = 0; i < 3 * 2 + 1; i++)
        standin_resume(&job);
    standin_await(&job, "stalled", 4);
    UNTIL(run_number(1)->records == 700);
    assert_int_equal(run_number(1)->epoch, 5);
    assert_int_equal(watcher_source(&watcher, 0)->runs_missed, 3);
}

TEST(without_a_file_the_end_is_not_seen)
{
    miss_the_end("--no-file", 1);
    expect_first_run(ENDING_NOT_SEEN, 700);
}

TEST(a_later_build_keeps_the_records_after_the_run)
{
    miss_the_end("--no-file --generation 7", 1);
    expect_first_run(ENDING_SEEN, 2000);
    watcher_close(&watcher);
    watch(2000);
    expect_first_run(ENDING_SEEN, 2000);
}

TEST(half_a_file_is_not_taken)
{
    miss_the_end("", 1);
    assert_int_equal(truncate(file_path(), 300000), 0);
    expect_first_run(ENDING_NOT_SEEN, 700);
}

TEST(a_file_from_before_the_run_is_not_taken)
{
    miss_the_end("", 1);
    const struct timespec long_ago[] = {{.tv_sec = time(NULL) - 3600},
                                        {.tv_sec = time(NULL) - 3600}};
    assert_int_equal(utimensat(AT_FDCWD, file_path(), long_ago, 0), 0);
    expect_first_run(ENDING_NOT_SEEN, 700);
}

TEST(a_file_under_a_shared_prefix_is_not_taken)
{
    miss_the_end("--devices 2 --prefix shared", 2);
    UNTIL(watcher.runs_ended == 2);
    ARRAY_EACH (run, &watcher.runs)
        assert_int_equal(run->end.ending, ENDING_NOT_SEEN);
}

TEST(after_the_clock_jumps_file_times_prove_nothing)
{
    miss_the_end("--runs 2", 1);
    wall_clock_jump = -3600;
    expect_first_run(ENDING_NOT_SEEN, 700);
    const int64_t before = watcher_source(&watcher, 0)->last_seen;
    standin_resume(&job);
    UNTIL(run_number(1)->records == 700);
    assert_true(watcher_snapshot(&watcher, 0)->time >= before);
    wall_clock_jump = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_million_records_at_full_speed),
        LIVE_TEST(back_to_back_runs_at_the_same_addresses_stay_apart),
        LIVE_TEST(short_runs_are_whole_or_reported),
        LIVE_TEST(a_run_cut_short_is_completed_from_its_file),
        LIVE_TEST(the_file_still_serves_once_the_next_run_has_begun),
        LIVE_TEST(a_later_runs_file_is_not_taken),
        LIVE_TEST(runs_that_came_and_went_are_counted),
        LIVE_TEST(without_a_file_the_end_is_not_seen),
        LIVE_TEST(a_later_build_keeps_the_records_after_the_run),
        LIVE_TEST(half_a_file_is_not_taken),
        LIVE_TEST(a_file_from_before_the_run_is_not_taken),
        LIVE_TEST(a_file_under_a_shared_prefix_is_not_taken),
        LIVE_TEST(after_the_clock_jumps_file_times_prove_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
