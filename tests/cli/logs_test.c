/* Logs as they come to the program: in trees, alone in folders, twice, and with bytes of any kind.
 */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/format.h"
#include "base/memory.h"
#include "support/log_lines.h"
#include "support/report.h"
#include "support/scratch.h"
#include "support/testing.h"

/* Frees the report. `warning` may be NULL, and then there must be none. */
static void assert_one_hang(struct report report, const char *warning)
{
    assert_status(&report.program, 1);
    assert_int_equal(report_run_count(&report), 1);
    assert_field(&report, "/runs/0/verdict/kind", "kernel-stalled");
    assert_field(&report, "/runs/0/verdict/code", "100");
    assert_field(&report, "/runs/0/verdict/driver_code", "null");
    if (warning)
        assert_contains(report.program.err, warning);
    else
        assert_string_equal(report.program.err, "");
    report_free(&report);
}

static void assert_refused(struct program program, const char *reason)
{
    assert_status(&program, 2);
    assert_contains(program.err, reason);
    program_free(&program);
}

static void write_after(const char *path, const char *filler, size_t length, size_t times,
                        const char *text)
{
    struct buffer log = {0};
    for (size_t i = 0; i < times; i++)
        buffer_add(&log, filler, length);
    buffer_add_text(&log, text);
    scratch_write(path, log.bytes, log.length);
    buffer_free(&log);
}

TEST(a_device_log_tree_gives_the_verdict_on_its_device)
{
    scratch_write_text("log/debug/device-3/device-77_1.log", DEVICE_AT("10:00:00", STALL("7")));
    scratch_write_text("log/debug/device-4/device-78_1.log", "");
    scratch_write_text("log/run/plog/plog-78_1.log", DRIVER_AT("10:00:00", "not supported"));
    struct report report = REPORT("log");
    assert_field(&report, "/sources/0/device", "3");
    assert_one_hang(report, NULL);
    assert_one_hang(REPORT("--log", "log"), NULL);
}

TEST(a_folder_with_no_scope_stats_is_no_obstacle)
{
    scratch_write_text("out/kernels/build.log", "[ERROR] cc: unused flag\ncompiled\n");
    scratch_write_text("job.log", HANG);
    assert_one_hang(REPORT("out", "--log", "job.log"), "out: no scope_stats.jsonl");
    assert_refused(SCOPETOP("report", "out"), "no log of the runtime's");
    scratch_write_text("out/case/stderr.log", HANG);
    assert_one_hang(REPORT("out"), NULL);
}

TEST(a_rank_that_left_only_a_log_is_reported_and_takes_no_other_runs_records)
{
    char *const records = report_read_capture("paged-attention");
    scratch_write_text("out/rank0/d0/scope_stats/scope_stats.jsonl", records);
    scratch_write_text("out/rank0/d1/run.log", HANG);
    scratch_write_text("out/notes/last-week.log", RAISED("simpler_init", "507033"));
    struct report report = REPORT("out");
    assert_int_equal(report_run_count(&report), 2);
    assert_field(&report, "/runs/0/verdict/kind", "finished");
    assert_field(&report, "/runs/1/verdict/kind", "kernel-stalled");
    assert_field(&report, "/runs/1/rank", "0");
    report_free(&report);
    free(records);
}

TEST(a_log_that_is_given_twice_counts_once)
{
    scratch_write_text("out/job.log", HANG);
    scratch_write_text("copy.log", HANG);
    assert_one_hang(REPORT("out/job.log", "./out/job.log"), NULL);
    assert_one_hang(REPORT("out", "--log", "out/job.log", "--log", "copy.log"), NULL);
}

TEST(bytes_that_are_no_text_are_skipped_and_counted)
{
    write_after("nul.log", "", 1, 200000, HANG);
    assert_one_hang(REPORT("--log", "nul.log"), "skipped 200,000 NUL bytes");
    write_after("binary.log", "\1\2\377\3", 4, 50000, "\n" HANG);
    assert_one_hang(REPORT("--log", "binary.log"), NULL);
    write_after("bar.log", "\r50%", 4, 300000, "\n" HANG);
    assert_one_hang(REPORT("--log", "bar.log"), "1 line of over 1 MiB, from line 1");
    scratch_write_text("lossy.log", HANG "[HOSTLOG_DROPS] v=1 pid=9 new=12 total=12\n");
    assert_one_hang(REPORT("lossy.log"), "lossy.log:4: the runtime dropped 12 lines");
    write_after("chatty.log", "step 1\n", 7, 50000, HANG);
    assert_one_hang(REPORT("chatty.log"), NULL);
}

TEST(a_file_that_is_no_log_is_refused_by_name_and_skipped_in_a_folder)
{
    write_after("out/core.log", "\1\2\377\3", 4, 50000, "");
    assert_refused(SCOPETOP("report", "--log", "out/core.log"), "not a log: it looks like binary");
    scratch_write_text("out/job.log", HANG);
    assert_one_hang(REPORT("out"), "core.log: skipped");
}

TEST(failures_past_the_limit_are_said_in_each_report)
{
    write_after("many.log", HANG, strlen(HANG), 2049, "");
    struct report report = REPORT("--log", "many.log");
    assert_int_equal(report_run_count(&report), 1536);
    assert_field(&report, "/failures_dropped", "513");
    report_free(&report);
    struct program text = SCOPETOP("report", "--log", "many.log");
    assert_contains(text.out, "513 more failures were left out");
    program_free(&text);
}

TEST(a_capture_of_a_log_gives_the_same_failure)
{
    scratch_write_text("job.log", HOST("harmless") "test_a PASSED\n" HANG);
    struct program record = SCOPETOP("record", "-o", "job.cap", "job.log");
    assert_status(&record, 0);
    program_free(&record);
    assert_one_hang(REPORT("job.cap"), NULL);
}

/* Each element of an expected list matches some element, and {"one_of": [...]} any of its own. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the expected file
static bool is_subset(json_object *expected, json_object *actual)
{
    json_object *const choices = json_object_object_get(expected, "one_of");
    size_t matched = 0;
    for (size_t i = 0; choices && i < json_object_array_length(choices); i++)
        matched += is_subset(json_object_array_get_idx(choices, i), actual);
    if (choices || json_object_get_type(expected) != json_object_get_type(actual))
        return matched > 0;
    if (json_object_is_type(expected, json_type_object)) {
        struct json_object_iter member;
        json_object_object_foreachC (expected, member)
            if (!is_subset(member.val, json_object_object_get(actual, member.key)))
                return false;
        return true;
    }
    if (!json_object_is_type(expected, json_type_array))
        return json_object_equal(expected, actual);
    for (size_t i = 0; i < json_object_array_length(expected); i++) {
        size_t at = 0;
        while (at < json_object_array_length(actual) &&
               !is_subset(json_object_array_get_idx(expected, i),
                          json_object_array_get_idx(actual, at)))
            at++;
        matched += at < json_object_array_length(actual);
    }
    return matched == json_object_array_length(expected);
}

static void check_known_answer(const char *folder)
{
    assert_int_equal(chdir(folder), 0);
    json_object *const expected = json_object_from_file("expected.json");
    json_object *const arguments = json_object_object_get(expected, "args");
    const char *words[16] = {"report", "--json"};
    for (size_t i = 0; i < json_object_array_length(arguments) && i < 13; i++)
        words[2 + i] = json_object_get_string(json_object_array_get_idx(arguments, i));
    struct report report = report_from(program_run((struct program_plan){.words = words}));
    assert_status(&report.program, json_object_get_int(json_object_object_get(expected, "exit")));
    int failures = 0;
    for (size_t i = 0; i < report_run_count(&report); i++) {
        const char *const kind = report_at(&report, label_of("/runs/%zu/verdict/kind", i).text);
        failures += strcmp(kind, "finished") != 0 && strcmp(kind, "no-records") != 0;
    }
    if (failures != json_object_get_int(json_object_object_get(expected, "failures")) ||
        !is_subset(json_object_object_get(expected, "report"), report.json))
        fail_msg("%s:\n%s", folder, report.program.out);
    json_object *const mentions = json_object_object_get(expected, "mentions");
    for (size_t i = 0; mentions && i < json_object_array_length(mentions); i++)
        assert_contains(report.program.out,
                        json_object_get_string(json_object_array_get_idx(mentions, i)));
    report_free(&report);
    json_object_put(expected);
}

TEST(logs_with_known_answers_give_them)
{
    const char *const shared = getenv("SCOPETOP_SHARED");
    if (!shared)
        skip();
    char *const pattern = memory_format("%s/logs/*/", shared);
    glob_t folders;
    assert_int_equal(glob(pattern, 0, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++)
        check_known_answer(folders.gl_pathv[i]);
    globfree(&folders);
    free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_device_log_tree_gives_the_verdict_on_its_device),
        SCRATCH_TEST(a_folder_with_no_scope_stats_is_no_obstacle),
        SCRATCH_TEST(a_rank_that_left_only_a_log_is_reported_and_takes_no_other_runs_records),
        SCRATCH_TEST(a_log_that_is_given_twice_counts_once),
        SCRATCH_TEST(bytes_that_are_no_text_are_skipped_and_counted),
        SCRATCH_TEST(a_file_that_is_no_log_is_refused_by_name_and_skipped_in_a_folder),
        SCRATCH_TEST(failures_past_the_limit_are_said_in_each_report),
        SCRATCH_TEST(a_capture_of_a_log_gives_the_same_failure),
        SCRATCH_TEST(logs_with_known_answers_give_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
