/* Folders of ranks, diff, the gate for CI, and bad usage. */
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/buffer.h"
#include "support/report.h"
#include "support/scratch.h"
#include "support/testing.h"

static void lay_capture(const char *folder, const char *name)
{
    char *const text = report_read_capture(name);
    char *const path = memory_format("%s/scope_stats/scope_stats.jsonl", folder);
    scratch_write_text(path, text);
    free(path);
    free(text);
}

TEST(ranks_get_a_line_each_and_the_odd_one_is_marked)
{
    lay_capture("out/rank0/d0", "paged-attention");
    lay_capture("out/rank2/d0", "paged-attention");
    lay_capture("out/rank10/d2", "paged-attention");
    lay_capture("out/rank10/d10", "fanin-spill");
    scratch_write_text("out/rank10/d10/run.log", "FATAL: Fanin Spill Pool Deadlock Detected!\n");
    scratch_write_text("out/rank0/notes.txt", "not a capture\n");
    assert_int_equal(symlink("..", "out/rank0/loop"), 0);

    struct report report = REPORT("out");
    assert_int_equal(report_run_count(&report), 4);
    assert_field(&report, "/runs/3/rank", "10");
    assert_field(&report, "/runs/3/verdict/kind", "fanin-spill");
    struct program text = SCOPETOP("out");
    assert_status(&text, 1);
    assert_contains(text.out, "\n  rank0 ");
    assert_contains(text.out, "\n* rank10 ");
    assert_contains(text.out, "ring_dep_pool=[64, 128, 64, 64]");
    program_free(&text);
    report_free(&report);
}

TEST(a_folder_brings_its_log_once_and_a_file_brings_none)
{
    lay_capture("run", "fanin-spill");
    scratch_write_text("run/run.log", "FATAL: Fanin Spill Pool Deadlock Detected!\n");
    struct report both = REPORT("--log", "./run/run.log", "run");
    struct report file = REPORT("run/scope_stats/scope_stats.jsonl");
    assert_int_equal(report_run_count(&both), 1);
    assert_field(&both, "/runs/0/verdict/kind", "fanin-spill");
    assert_field(&file, "/runs/0/verdict/kind", "died-in-scope");
    report_free(&both);
    report_free(&file);
}

TEST(fail_over_gates_on_peaks_but_not_on_a_dep_pool_that_only_waits)
{
    lay_capture("run", "heap-wraps");
    struct program over = SCOPETOP("report", "--fail-over", "90", "run");
    struct program under = SCOPETOP("report", "--fail-over=95%", "run");
    assert_status(&over, 1);
    assert_contains(over.out, "ring 3 heap reached 93.8%");
    assert_status(&under, 0);

    lay_capture("sawtooth", "dep-pool-sawtooth");
    struct program sawtooth = SCOPETOP("report", "--fail-over", "99.5", "sawtooth");
    assert_status(&sawtooth, 0);
    program_free(&over);
    program_free(&under);
    program_free(&sawtooth);
}

TEST(past_its_memory_a_report_keeps_the_failed_run_and_the_highest_peak)
{
    char *const failed = report_read_capture("fanin-spill");
    char *const full = report_read_capture("heap-wraps");
    char *const good = report_read_capture("paged-attention");
    struct buffer runs = {0};
    buffer_add_text(&runs, full);
    for (int run = 0; run < 400; run++)
        buffer_add_text(&runs, good);
    scratch_write_text("good.jsonl", runs.bytes);
    scratch_write_text("failed.jsonl", failed);

    struct report report = REPORT("--history", "1M", "failed.jsonl", "good.jsonl");
    assert_field(&report, "/runs/0/verdict/kind", "died-in-scope");
    assert_int_equal(report_run_count(&report) +
                         strtoul(report_at(&report, "/sources/1/runs_let_go"), NULL, 10),
                     402);
    struct program gated = SCOPETOP("report", "--history", "1M", "--fail-over", "90", "good.jsonl");
    assert_status(&gated, 1);
    assert_contains(gated.out, "the fullest reached 94%");
    program_free(&gated);
    report_free(&report);
    buffer_free(&runs);
    free(good);
    free(full);
    free(failed);
}

TEST(diff_sees_the_same_task_behind_a_larger_ring)
{
    static const char SMALL[] =
        "FATAL: Task Allocator Deadlock - Task Ring Full! ring=3\nNo reclaim progress for ~500 ms\n"
        "Task ring 3: current=583, last_alive=456, active=127/128\n";
    static const char LARGE[] =
        "FATAL: Task Allocator Deadlock - Task Ring Full! ring=3\nNo reclaim progress for ~500 ms\n"
        "Task ring 3: current=711, last_alive=456, active=255/256\n";
    lay_capture("before", "slow-kernel-blocks-ring");
    scratch_write_text("before/run.log", SMALL);
    scratch_write_text("after/run.log", LARGE);
    struct report diff = report_from(SCOPETOP("diff", "--json", "before", "after"));
    assert_status(&diff.program, 1);
    assert_field(&diff, "/comparisons/0/same_task", "true");
    assert_contains(report_at(&diff, "/comparisons/0/conclusion"),
                    "same task (456) despite a larger ring");
    report_free(&diff);
}

TEST(diff_lists_rings_and_sites)
{
    lay_capture("before", "scope-outgrows-window");
    lay_capture("after", "decoder-healthy");
    struct program diff = SCOPETOP("diff", "before", "after");
    assert_status(&diff, 0);
    assert_contains(diff.out, "It failed before, and finishes now.");
    assert_contains(diff.out, "ring 3 tasks         64 > 2,048");
    assert_contains(diff.out, "ring 3 tasks         63 > 3");
    program_free(&diff);
}

TEST(bad_usage_names_its_cause)
{
    const struct {
        const char *const *words;
        const char *cause;
    } cases[] = {
        {WORDS("--bogus"), "unknown option --bogus"},
        {WORDS("report", "--warn"), "--warn needs a PCT"},
        {WORDS("report", "--warn", "150"), "not a percentage"},
        {WORDS("report", "--warn", "90", "--crit", "50"), "above --crit"},
        {WORDS("-d", "fast"), "not a time"},
        {WORDS("--json", "x"), "scopetop report --json"},
        {WORDS("diff", "--html", "a", "b"), "diff has no option --html"},
        {WORDS("diff", "a"), "two paths"},
        {WORDS("report", "-p", "1", "x"), "only one of"},
        {WORDS("report", "missing"), "missing: No such file"},
        {WORDS("report", "."), "no scope_stats.jsonl"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct program program = program_run((struct program_plan){.words = cases[i].words});
        assert_status(&program, 2);
        assert_contains(program.err, cases[i].cause);
        program_free(&program);
    }
}

TEST(the_output_never_replaces_an_input)
{
    lay_capture("run", "fanin-spill");
    scratch_write_text("job.log", "precious\n");
    const char *const records = "run/scope_stats/scope_stats.jsonl";
    const char *const *const commands[] = {
        WORDS("report", "-o", records, records),
        WORDS("report", "--log", "job.log", "-o", "./job.log", "run"),
        WORDS("export", "--to", "csv", "--log", "job.log", "-o", "job.log", "run"),
        WORDS("record", "--force", "-o", records, records),
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct program program = program_run((struct program_plan){.words = commands[i]});
        assert_status(&program, 2);
        assert_contains(program.err, "both an input and the output");
        program_free(&program);
    }
    char *const log = scratch_read("job.log", NULL);
    char *const kept = scratch_read(records, NULL);
    char *const original = report_read_capture("fanin-spill");
    assert_string_equal(log, "precious\n");
    assert_string_equal(kept, original);
    free(log);
    free(kept);
    free(original);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(ranks_get_a_line_each_and_the_odd_one_is_marked),
        SCRATCH_TEST(a_folder_brings_its_log_once_and_a_file_brings_none),
        SCRATCH_TEST(fail_over_gates_on_peaks_but_not_on_a_dep_pool_that_only_waits),
        SCRATCH_TEST(past_its_memory_a_report_keeps_the_failed_run_and_the_highest_peak),
        SCRATCH_TEST(diff_sees_the_same_task_behind_a_larger_ring),
        SCRATCH_TEST(diff_lists_rings_and_sites),
        SCRATCH_TEST(bad_usage_names_its_cause),
        SCRATCH_TEST(the_output_never_replaces_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
