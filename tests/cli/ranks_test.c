/* The verdict on a job of several ranks, from each kind of input to each kind of output. */
#include <string.h>

#include "base/array.h"
#include "base/format.h"
#include "base/text.h"
#include "support/job_log.h"
#include "support/report.h"
#include "support/shell.h"

/* Four ranks on devices 7 down to 4. Rank 1, on device 6, is the odd one. */
static void write_job(const char *path, char rest, char fate, int times)
{
    struct job_log *const log = job_log_new(100, 4, 4);
    job_log_healthy(log, 3);
    for (int i = 0; i < times; i++)
        job_log_dispatch(log, rest, 1, fate);
    job_log_save(log, path);
}

static void assert_job(struct report *report, const char *kind, const char *device, int status)
{
    assert_field(report, "/job/kind", kind);
    assert_field(report, device ? "/job/suspects/0/device" : "/job/suspects",
                 device ? device : "[ ]");
    assert_status(&report->program, status);
    report_free(report);
}

TEST(each_fault_is_named_from_a_joined_log)
{
    static const struct {
        char rest;
        char fate;
        int times;
        int status;
        const char *kind;
        const char *summary;
    } CASES[] = {
        {'t', 'f', 1, 1, "rank-failed-first",
         "rank 1 (device 6) failed first in run 4; ranks 0, 2 and 3 timed out"},
        {'t', '-', 1, 1, "rank-absent", "rank 1 (device 6) never began run 4"},
        {'t', '.', 1, 1, "rank-left", "rank 1 (device 6) finished and left run 4"},
        {'w', 'l', 1, 0, "rank-late", "rank 1 (device 6) began run 4 about 3.0 s after the others"},
        {'.', 's', 10, 0, "rank-slow", "in 10 of 12 runs"},
        {'t', 't', 1, 1, "no-odd-rank", "all 4 ranks timed out waiting in task 5"},
        {'.', '.', 1, 0, "fine", "nothing wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        write_job(CASES[i].kind, CASES[i].rest, CASES[i].fate, CASES[i].times);
        struct report report = REPORT("--log", CASES[i].kind);
        assert_contains(report_at(&report, "/job/summary"), CASES[i].summary);
        assert_job(&report, CASES[i].kind, CASES[i].rest != CASES[i].fate ? "6" : NULL,
                   CASES[i].status);
    }
}

TEST(the_answer_comes_first_and_the_victims_take_one_line)
{
    write_job("run.log", 't', 'f', 1);
    struct program text = SCOPETOP("report", "--log", "run.log");
    assert_true(text_starts_with(text.out, "FAILED  rank 1 (device 6) failed first"));
    assert_contains(text.out, "Others: 3 ranks timed out waiting in task 5\n");
    assert_null(strstr(text.out, "kernel-stalled ("));
    program_free(&text);

    struct program page = SCOPETOP("report", "--html", "--log", "run.log");
    assert_true(text_starts_with(strstr(page.out, "<h2>"), "<h2>rank 1 (device 6) failed first"));
    assert_contains(page.out, "3 ranks timed out waiting in task 5");
    program_free(&page);
}

TEST(a_wrapped_job_ends_with_the_verdict_and_its_capture_repeats_it)
{
    write_job("run.log", 't', '-', 1);
    assert_int_equal(
        shell_run("$SCOPETOP record -o a.cap -- sh -c 'cat run.log >&2; exit 3' 2>&1 | "
                  "grep -v '^\\[' >err"),
        0);
    assert_file_has("err", "scopetop: FAILED  rank 1 (device 6) never began run 4");
    assert_file_has("err", "3 ranks timed out waiting in task 5");
    assert_false(shell_file_has("err", "kernel-stalled"));
    struct report report = REPORT("a.cap");
    assert_contains(report_at(&report, "/job/cause"), "its parent did not send it the run");
    assert_job(&report, "rank-absent", "6", 1);
}

TEST(a_run_that_one_rank_does_alone_does_not_shift_the_others)
{
    struct job_log *const log = job_log_new(100, 4, 4);
    job_log_dispatch(log, '-', 2, '.');
    job_log_healthy(log, 3);
    job_log_dispatch(log, 't', 2, '-');
    job_log_save(log, "run.log");
    struct report report = REPORT("--log", "run.log");
    assert_job(&report, "rank-absent", "5", 1);
}

TEST(two_jobs_in_one_log_are_judged_apart_and_the_worst_leads)
{
    struct job_log *const log = job_log_new(50, 2, 0);
    for (int i = 0; i < 4; i++)
        job_log_dispatch(log, 's', 0, 's');
    job_log_save(log, "run.log");
    write_job("run.log", 't', '.', 1);
    struct report report = REPORT("--log", "run.log");
    assert_field(&report, "/jobs/0/launcher", "100");
    assert_field(&report, "/jobs/1/launcher", "50");
    assert_field(&report, "/jobs/1/kind", "fine");
    assert_job(&report, "rank-left", "6", 1);
}

TEST(the_logs_of_hosts_with_skewed_clocks_give_the_same_verdict)
{
    for (int rank = 0; rank < 3; rank++) {
        struct job_log *const log = job_log_new(100 * (rank + 1), 1, rank);
        log->now += 7000 * (int64_t)rank;
        job_log_healthy(log, 3);
        job_log_dispatch(log, '-', 0, rank == 0 ? '.' : 't');
        job_log_save(log, "whole");
        assert_int_equal(
            shell_run(
                "mkdir -p out/rank%d; grep -v node.dispatch whole >out/rank%d/a.log; rm whole",
                rank, rank),
            0);
    }
    struct report report = REPORT("out");
    assert_job(&report, "rank-left", "0", 1);
}

TEST(a_folder_of_the_runs_that_finished_and_the_joined_log_are_one_job)
{
    char *const records = report_read_capture("paged-attention");
    for (int i = 0; i < 4 * 3; i++) {
        char *const path =
            memory_format("out/rank%d/d%d/scope_stats/scope_stats.jsonl", i / 3, i % 3);
        scratch_write_text(path, records);
        free(path);
    }
    free(records);
    write_job("run.log", 't', '-', 1);
    struct report report = REPORT("out", "--log", "run.log");
    assert_int_equal(json_object_array_length(json_object_object_get(report.json, "jobs")), 1);
    assert_field(&report, "/job/victims", "3 ranks timed out waiting in task 5");
    assert_job(&report, "rank-absent", "6", 1);
}

TEST(one_device_is_no_job)
{
    struct job_log *const log = job_log_new(100, 1, 0);
    job_log_dispatch(log, 't', 0, 't');
    job_log_save(log, "run.log");
    struct report report = REPORT("--log", "run.log");
    assert_field(&report, "/job", "null");
    report_free(&report);
}

TEST(a_job_is_not_fine_when_its_log_has_a_failure_and_no_timing_lines)
{
    write_job("full.log", 't', '.', 1);
    assert_int_equal(shell_run("grep -v STRACE full.log >run.log"), 0);
    struct report report = REPORT("--log", "run.log");
    assert_field(&report, "/job/confidence", "unknown");
    assert_job(&report, "no-odd-rank", NULL, 1);
}

TEST(a_late_run_is_found_long_after_it)
{
    struct job_log *const log = job_log_new(100, 2, 0);
    job_log_healthy(log, 5);
    job_log_dispatch(log, 'w', 0, 'l');
    job_log_healthy(log, 7000);
    job_log_save(log, "run.log");
    struct report report = REPORT("--log", "run.log");
    assert_job(&report, "rank-late", "1", 0);
}

TEST(a_folder_of_ranks_that_left_only_logs_names_the_one_that_failed_first)
{
    static const char TIMEOUT[] = "[ERROR] f: PTO2 runtime failed: orch_error_code=0 "
                                  "sched_error_code=100 runtime_status=-100\n";
    scratch_write_text("out/rank0/d3/run.log", TIMEOUT);
    scratch_write_text("out/rank1/d3/run.log", TIMEOUT);
    scratch_write_text("out/rank2/d3/run.log", "[ERROR] f: PTO2 runtime failed: orch_error_code=7 "
                                               "sched_error_code=0 runtime_status=-7\n");
    struct report report = REPORT("out");
    assert_field(&report, "/job/kind", "rank-failed-first");
    assert_field(&report, "/job/suspects/0/rank", "2");
    assert_contains(report_at(&report, "/job/victims"), "2 ranks timed out");
    report_free(&report);
}

/* A stand-in that waits before its first run, with torchrun's variables and a shell above it. */
#define RANK(rank, port, options)                                                                  \
    "mkdir " #port #rank "; RANK=" #rank " WORLD_SIZE=3 MASTER_ADDR=npu1 MASTER_PORT=" #port       \
    " sh -c 'sleep 1000 | $STANDIN --directory " #port #rank " " options "; :' >>job & "

TEST(an_absent_rank_is_named_live_and_another_job_is_kept_apart)
{
    const struct shell jobs = shell_start(RANK(0, 71, "--stall-at 700") RANK(1, 71, "--wait") RANK(
        2, 71, "--stall-at 700") RANK(0, 72, "--hold") RANK(1, 72, "--hold") "wait");
    AWAIT(shell_run(
              "test \"$(grep -sc stalled job)\" = 2 && grep -q ready job && test $(grep -c done "
              "job) = 2") == 0);
    struct report report =
        REPORT("--stall-after", "300ms", "-p", label_of("%d", (int)jobs.pid).text);
    assert_field(&report, "/job/name", label_of("job %d", (int)jobs.pid).text);
    assert_field(&report, "/job/kind", "rank-absent");
    assert_field(&report, "/job/suspects/0/rank", "1");
    assert_field(&report, "/jobs/1/kind", "fine");
    assert_status(&report.program, 1);
    report_free(&report);
}

TEST(children_that_one_parent_forked_are_a_job)
{
    const struct shell job = shell_start("exec $STANDIN --devices 3 --stall-at 700 >job");
    AWAIT(shell_run("test \"$(grep -sc stalled job)\" = 3") == 0);
    struct report report =
        REPORT("--stall-after", "300ms", "-p", label_of("%d", (int)job.pid).text);
    assert_field(&report, "/job/launcher", label_of("%d", (int)job.pid).text);
    assert_job(&report, "no-odd-rank", NULL, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(each_fault_is_named_from_a_joined_log),
        SHELL_TEST(the_answer_comes_first_and_the_victims_take_one_line),
        SHELL_TEST(a_wrapped_job_ends_with_the_verdict_and_its_capture_repeats_it),
        SHELL_TEST(a_run_that_one_rank_does_alone_does_not_shift_the_others),
        SHELL_TEST(two_jobs_in_one_log_are_judged_apart_and_the_worst_leads),
        SHELL_TEST(the_logs_of_hosts_with_skewed_clocks_give_the_same_verdict),
        SHELL_TEST(a_folder_of_the_runs_that_finished_and_the_joined_log_are_one_job),
        SHELL_TEST(one_device_is_no_job),
        SHELL_TEST(a_job_is_not_fine_when_its_log_has_a_failure_and_no_timing_lines),
        SHELL_TEST(a_late_run_is_found_long_after_it),
        SHELL_TEST(a_folder_of_ranks_that_left_only_logs_names_the_one_that_failed_first),
        SHELL_TEST(an_absent_rank_is_named_live_and_another_job_is_kept_apart),
        SHELL_TEST(children_that_one_parent_forked_are_a_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
