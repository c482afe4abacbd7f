/* A watched process's runs, timed from memory and from the logs that are found for it. */
#include <signal.h>
#include <string.h>

#include "base/format.h"
#include "feed/live/log_start.h"
#include "support/report.h"
#include "support/shell.h"

#define STATS_OFF "--platform a5 --no-scope-stats --records 20 "

/* Runs `before`, starts the stand-in with its output as `redirection` has it, and awaits `event`.
 */
static struct shell start(const char *before, const char *options, const char *redirection,
                          const char *event)
{
    const struct shell job =
        shell_start("%s exec $STANDIN %s >events %s", before, options, redirection);
    AWAIT(shell_file_has("events", event));
    return job;
}

static struct report report_on(struct shell job)
{
    return REPORT("--stall-after", "200ms", "-p", label_of("%d", (int)job.pid).text);
}

TEST(an_output_file_gives_the_runs_before_we_came_but_not_an_earlier_jobs)
{
    assert_int_equal(shell_run("$STANDIN " STATS_OFF "--timing --runs 3 >events 2>job.log;"
                               "echo 'FATAL(code=9): old' >>job.log; sleep 0.2; rm events"),
                     0);
    const struct shell job = start("", STATS_OFF "--timing --runs 12 --hold", "2>>job.log", "done");
    struct report report = report_on(job);
    assert_status(&report.program, 0);
    assert_int_equal(report_run_count(&report), 12);
    assert_field(&report, "/sources/0/timing/0/count", "12");
    assert_field(&report, "/sources/0/device", "0");
    assert_field(&report, "/runs/11/timed_by", "log");
    assert_field(&report, "/runs/11/program", "9f3c61d2a0b41e55");
    report_free(&report);
}

TEST(a_host_log_is_read_after_it_has_been_deleted)
{
    const struct shell job =
        start("exec 7>host.$$.log; rm host.$$.log;", STATS_OFF "--hold", "2>/dev/null", "done");
    assert_int_equal(shell_run("echo 'FATAL(code=9): planted' >>/proc/%d/fd/7", (int)job.pid), 0);
    struct report report = report_on(job);
    assert_status(&report.program, 1);
    assert_contains(report.program.out, "planted");
    report_free(&report);
}

TEST(a_device_log_is_found_by_its_pid)
{
    const struct shell job = start("export ASCEND_PROCESS_LOG_PATH=$PWD/cann;", STATS_OFF "--hold",
                                   "2>/dev/null", "done");
    assert_int_equal(shell_run("mkdir -p cann/debug/device-0 && cd cann/debug/device-0 &&"
                               "echo 'FATAL(code=9): planted' >device-%d_2026.log &&"
                               "echo 'FATAL(code=9): foreign' >device-1_2026.log",
                               (int)job.pid),
                     0);
    struct report report = report_on(job);
    assert_status(&report.program, 1);
    assert_contains(report.program.out, "planted");
    assert_null(strstr(report.program.out, "foreign"));
    report_free(&report);
}

TEST(a_pipe_keeps_its_bytes_and_the_log_in_memory_serves)
{
    const struct shell job = start(
        "mkfifo pipe;", STATS_OFF "--generation 6 --timing --runs 40 --hold", "2<>pipe", "done");
    struct report report = report_on(job);
    assert_status(&report.program, 0);
    assert_int_equal(report_run_count(&report), 16); /* the stand-in's queue holds 64 lines */
    assert_field(&report, "/runs/15/run", "40");
    assert_field(&report, "/runs/15/timed_by", "log");
    assert_int_equal(shell_run("head -n 1 pipe >first"), 0);
    assert_file_has("first", " inv=1 ");
    report_free(&report);
}

TEST(wrapped_runs_count_once_however_they_were_seen)
{
    assert_int_equal(shell_run("$SCOPETOP record -o a.cap -- $STANDIN " STATS_OFF
                               "--quiet --timing --devices 2 --runs 60 --run-ms 8 >out 2>&1"),
                     0);
    struct report report = REPORT("a.cap");
    assert_status(&report.program, 0);
    assert_int_equal(report_run_count(&report), 120);
    assert_field(&report, "/sources/1/timing/0/count", "60");
    assert_field(&report, "/sources/1/runs_missed", "0");
    assert_field(&report, "/command/status", "0");
    report_free(&report);
}

TEST(ranks_too_brief_to_watch_are_read_from_their_files)
{
    assert_int_equal(
        shell_run("$SCOPETOP record -o a.cap -- $STANDIN --quiet --devices 8 --linger-ms 0 2>err"),
        0);
    struct report report = REPORT("a.cap");
    assert_status(&report.program, 0);
    assert_int_equal(report_run_count(&report), 8);
    report_free(&report);
}

TEST(scope_stats_off_is_no_refusal)
{
    const struct shell job = start("", STATS_OFF "--stall-at 10", "2>/dev/null", "stalled");
    struct report report = report_on(job);
    assert_status(&report.program, 0);
    assert_field(&report, "/runs/0/verdict/kind", "running");
    assert_contains(report_at(&report, "/runs/0/verdict/summary"), "can't tell");
    report_free(&report);
}

TEST(the_commands_signal_is_in_the_capture)
{
    assert_int_equal(shell_run("exec $SCOPETOP record -o a.cap -- sh -c 'kill -TERM $$'"),
                     -SIGTERM);
    struct report report = REPORT("a.cap");
    assert_status(&report.program, 1);
    assert_field(&report, "/command/signal", "SIGTERM");
    assert_field(&report, "/command/status", "null");
    report_free(&report);
}

TEST(a_job_begins_after_the_last_line_of_another)
{
    static const char TEXT[] =
        "[mono_ns=5] old\nTraceback\n[chip_process pid=3 dev=0] ready\n[mono_ns=60] new\n";
    assert_int_equal(log_start_find(TEXT, strlen(TEXT), 50, 100, false),
                     strstr(TEXT, "[chip") - TEXT);
    assert_int_equal(log_start_find(TEXT, strlen(TEXT), 1, 100, false), 0);
    assert_int_equal(log_start_find(TEXT, strlen(TEXT), 70, 100, false), strlen(TEXT));
    assert_int_equal(log_start_find("error\n", 6, 1, 100, false), 0);
    assert_int_equal(log_start_find("error\n", 6, 1, 100, true), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(an_output_file_gives_the_runs_before_we_came_but_not_an_earlier_jobs),
        SHELL_TEST(a_host_log_is_read_after_it_has_been_deleted),
        SHELL_TEST(a_device_log_is_found_by_its_pid),
        SHELL_TEST(a_pipe_keeps_its_bytes_and_the_log_in_memory_serves),
        SHELL_TEST(wrapped_runs_count_once_however_they_were_seen),
        SHELL_TEST(ranks_too_brief_to_watch_are_read_from_their_files),
        SHELL_TEST(scope_stats_off_is_no_refusal),
        SHELL_TEST(the_commands_signal_is_in_the_capture),
        cmocka_unit_test(a_job_begins_after_the_last_line_of_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
