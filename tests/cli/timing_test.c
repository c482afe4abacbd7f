/* Run times from a log, in every output. */
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "support/report.h"
#include "support/shell.h"

struct log_plan {
    const char *root; /* the name of a run's span */
    int runs;
    int slow_run;
    int usual_ms;
    int dropped_run;
    bool last_hangs;
};

static void put_span(FILE *log, int run, const char *root, const char *part, int64_t start,
                     int64_t length)
{
    fprintf(log,
            "[mono_ns=%" PRId64
            "][T0x1][TIMING] emit: [STRACE] v=1 pid=42 tid=42 inv=%d hid=9f3c depth=1 "
            "name=%s%s ts=%" PRId64 " dur=%" PRId64 " %s\n",
            start + length, run, root, part, start, length, start == 0 ? "clk=dev" : "");
}

static void write_log(const char *path, struct log_plan plan)
{
    FILE *const log = fopen(path, "w");
    assert_non_null(log);
    fputs("[CLOCK_ANCHOR] v=1 pid=42 mono_ns=1000000000 wall_ns=1800000000000000000\n", log);
    int64_t now = 2 * SECOND;
    for (int run = 1; run <= plan.runs; run++) {
        const int64_t length = (run == plan.slow_run ? 3000 : plan.usual_ms) * MILLISECOND;
        if (run != plan.dropped_run)
            put_span(log, run, plan.root, ".bind", now, MILLISECOND);
        if (run != plan.dropped_run && !(plan.last_hangs && run == plan.runs)) {
            put_span(log, run, plan.root, ".runner_run", now + MILLISECOND,
                     length - 2 * MILLISECOND);
            put_span(log, run, plan.root, ".validate", now + length - MILLISECOND, MILLISECOND);
            put_span(log, run, plan.root, ".runner_run.device_wall", 0, length / 2);
            put_span(log, run, plan.root, "", now, length);
        }
        now += length;
    }
    assert_int_equal(fclose(log), 0);
}

TEST(every_name_of_the_span_gives_the_same_runs)
{
    static const char *const ROOTS[] = {"chip.run", "simpler_run", "run_prepared"};
    for (size_t i = 0; i < sizeof ROOTS / sizeof *ROOTS; i++) {
        write_log("a.log", (struct log_plan){ROOTS[i], .runs = 20, .slow_run = 9, .usual_ms = 50});
        struct report report = REPORT("--log", "a.log");
        assert_status(&report.program, 0);
        assert_field(&report, "/sources/0/runs", "20");
        assert_field(&report, "/sources/0/timing/0/program", "9f3c");
        assert_field(&report, "/sources/0/timing/0/median_s", "0.050000");
        assert_field(&report, "/sources/0/timing/0/max_s", "3.000000");
        assert_field(&report, "/runs/0/started", "1800000001.000000");
        assert_field(&report, "/runs/7/slow", "null");
        assert_field(&report, "/runs/8/slow/ratio", "60.00");
        assert_field(&report, "/runs/8/slow/phase", "device");
        assert_field(&report, "/runs/8/verdict/kind", "finished");
        assert_field(&report, "/command", "null");
        report_free(&report);
    }
}

TEST(a_decorated_or_repeated_log_gives_the_same_times)
{
    static const char *const VARIANTS[] = {"sed 's/$/\\r/' a.log",
                                           "sed 's/ $//' a.log",
                                           "cat a.log a.log",
                                           "sed 's/^/2026-09-01T10:00:00.1234567Z /' a.log",
                                           "sed 's/^/\\x1b[32m/; s/ *$/\\x1b[0m/' a.log",
                                           "sed 's/^/ 50%|#####|\\r/' a.log",
                                           "gzip <a.log"};
    write_log("a.log", (struct log_plan){"chip.run", .runs = 20, .slow_run = 9, .usual_ms = 50});
    assert_int_equal(shell_run("$SCOPETOP report --log a.log >clean"), 0);
    assert_file_has("clean", "60 times the usual 50 ms");
    for (size_t i = 0; i < sizeof VARIANTS / sizeof *VARIANTS; i++)
        assert_int_equal(
            shell_run("%s >b.log; $SCOPETOP report --log b.log | diff clean -", VARIANTS[i]), 0);
}

TEST(of_many_runs_the_slow_and_the_latest_are_listed_and_all_are_counted)
{
    write_log("a.log", (struct log_plan){"chip.run", 20000, 77, 5, 500, true});
    struct report report = REPORT("--log", "a.log");
    assert_status(&report.program, 0);
    assert_field(&report, "/sources/0/runs", "19999");
    assert_field(&report, "/sources/0/runs_missed", "1");
    assert_field(&report, "/sources/0/timing/0/count", "19998");
    assert_field(&report, "/runs/0/run", "77");
    assert_int_equal(report_run_count(&report), 257);
    assert_field(&report, "/runs/256/run", "20000");
    assert_field(&report, "/runs/256/duration_s", "null");
    assert_field(&report, "/runs/256/verdict/kind", "end-not-seen");
    report_free(&report);
}

TEST(a_capture_of_a_log_gives_the_same_report)
{
    write_log("a.log", (struct log_plan){"chip.run", 300, 77, 5, 90, true});
    assert_int_equal(shell_run("$SCOPETOP record -o a.cap a.log 2>err"), 0);
    assert_int_equal(
        shell_run(
            "$SCOPETOP report --json a.log >direct; $SCOPETOP report --json a.cap | diff direct -"),
        0);
    assert_file_has("direct", "\"ratio\": 600.00");
}

TEST(diff_compares_times)
{
    write_log("a.log", (struct log_plan){"chip.run", .runs = 20, .usual_ms = 50});
    write_log("b.log", (struct log_plan){"chip.run", .runs = 30, .usual_ms = 125});
    assert_int_equal(shell_run("$SCOPETOP diff a.log b.log | tr -s ' \\n' '  ' >out"), 0);
    assert_file_has("out",
                    "2.5 times slower: a median of 125 ms, from 50 ms, mostly in the device phase");
    struct report report = report_from(SCOPETOP("diff", "--json", "a.log", "b.log"));
    assert_field(&report, "/comparisons/0/timing/0/before/median_s", "0.050000");
    assert_field(&report, "/comparisons/0/timing/0/after/count", "30");
    report_free(&report);
}

TEST(the_trace_has_every_run_and_its_phases)
{
    write_log("a.log", (struct log_plan){"chip.run", .runs = 9000, .usual_ms = 50});
    struct report trace = report_from(SCOPETOP("export", "--to", "trace", "a.log"));
    assert_status(&trace.program, 0);
    assert_field(&trace, "/traceEvents/6/name", "run 2");
    assert_field(&trace, "/traceEvents/6/ts", "50000.000");
    assert_field(&trace, "/traceEvents/8/name", "device");
    assert_field(&trace, "/traceEvents/8/ts", "51000.000");
    assert_field(&trace, "/traceEvents/8/dur", "48000.000");
    assert_field(&trace, "/traceEvents/35998/name", "run 9000");
    report_free(&trace);
}

TEST(only_depth_0_is_called_root)
{
    char *const records = report_read_capture("scope-outgrows-window");
    scratch_write_text("a.jsonl", records);
    free(records);
    assert_int_equal(
        shell_run("sed 's/\"site\": \"[^\"]*\"/\"site\": \"(unknown):0\"/' a.jsonl >u.jsonl;"
                  "$SCOPETOP report u.jsonl >out"),
        1);
    assert_file_has("out", "open: root > unnamed scope");
    assert_false(shell_file_has("out", "> root"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(every_name_of_the_span_gives_the_same_runs),
        SHELL_TEST(a_decorated_or_repeated_log_gives_the_same_times),
        SHELL_TEST(of_many_runs_the_slow_and_the_latest_are_listed_and_all_are_counted),
        SHELL_TEST(a_capture_of_a_log_gives_the_same_report),
        SHELL_TEST(diff_compares_times),
        SHELL_TEST(the_trace_has_every_run_and_its_phases),
        SHELL_TEST(only_depth_0_is_called_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
