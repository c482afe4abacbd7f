/* JSONL and logs as people really pass them around. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/buffer.h"
#include "support/report.h"
#include "support/scratch.h"
#include "support/testing.h"

/* `before`, the text with every `from` made `to`, and `after`. */
struct variant {
    const char *before;
    const char *from;
    const char *to;
    const char *after;
};

static void write_variant(const char *path, const char *text, struct variant variant)
{
    struct buffer out = {0};
    buffer_add_text(&out, variant.before);
    for (const char *found; variant.from && (found = strstr(text, variant.from));
         text = found + strlen(variant.from))
        buffer_format(&out, "%.*s%s", (int)(found - text), text, variant.to);
    buffer_format(&out, "%s%s", text, variant.after);
    scratch_write(path, out.bytes, out.length);
    buffer_free(&out);
}

TEST(ordinary_variants_give_the_same_report)
{
    static const struct variant VARIANTS[] = {
        {"", "\n", "\r\n", ""},
        {"\xef\xbb\xbf", NULL, NULL, ""},
        {"\n\n", "\n", "\n \t\n", "\n"},
        {"", "\n", "", ""},
        {"", ": ", ":", ""},
        {"", "{\"site\"", "{ \"extra\": {\"site\": [1]}, \"site\"", ""},
        {"", ", \"ring\"", ".0, \"ring\"", ""},
        {"", "\"ring\": 2", "\"ring\": \"2\"", ""},
        {"", "}\n", "}\n{\"phase\": \"mark\", \"site\": \"x:1\"}\n", ""},
        {"Rank 0, second try\nuser@host:~$ cat scope_stats.jsonl\n", NULL, NULL, "user@host:~$ \n"},
        {"", "{", "{\n  ", ""},
        {"[", "}\n", "},\n", "]"},
    };
    char *const text = report_read_capture("paged-attention");
    scratch_write_text("run.jsonl", text);
    struct report clean = REPORT("run.jsonl");
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        write_variant("run.jsonl", text, VARIANTS[i]);
        struct report report = REPORT("run.jsonl");
        assert_string_equal(report.program.err, "");
        assert_string_equal(report.program.out, clean.program.out);
        report_free(&report);
    }
    report_free(&clean);
    free(text);
}

TEST(joined_files_are_several_runs_even_after_a_cut)
{
    char *const text = report_read_capture("paged-attention");
    char *const joined = memory_format("%.1000s%s\xef\xbb\xbf%s", text, text, text);
    scratch_write_text("joined", joined);
    const int input = open("joined", O_RDONLY);
    struct report report = report_from(program_run(
        (struct program_plan){.words = WORDS("report", "--json", "-"), .input = input}));
    assert_int_equal(report_run_count(&report), 3);
    assert_field(&report, "/runs/0/verdict/kind", "records-lost");
    assert_field(&report, "/runs/1/verdict/kind", "finished");
    assert_field(&report, "/runs/2/records", "42");
    close(input);
    report_free(&report);
    free(joined);
    free(text);
}

TEST(a_missing_first_line_leaves_levels_without_capacities)
{
    char *const text = report_read_capture("heap-wraps");
    scratch_write_text("run.jsonl", strchr(text, '\n') + 1);
    struct report report = REPORT("run.jsonl");
    assert_field(&report, "/runs/0/records", "962");
    assert_field(&report, "/runs/0/peaks/7/peak", "245760");
    assert_field(&report, "/runs/0/peaks/7/capacity", "null");
    assert_field(&report, "/runs/0/verdict/confidence", "unknown");
    report_free(&report);
    free(text);
}

TEST(a_damaged_line_is_named_and_counted)
{
    char *const text = report_read_capture("paged-attention");
    char *line = text;
    for (int skipped = 0; skipped < 9; skipped++)
        line = strchr(line, '\n') + 1;
    memset(line + 60, '#', 20);
    scratch_write_text("run.jsonl", text);
    struct report report = REPORT("run.jsonl");
    assert_contains(report.program.err, "run.jsonl:10:");
    assert_field(&report, "/runs/0/records", "41");
    assert_field(&report, "/runs/0/ledger/lost", "1");
    assert_field(&report, "/runs/0/open_scopes", "[ ]");
    report_free(&report);
    free(text);
}

TEST(a_garbled_phase_is_a_loss_and_not_an_unknown_one)
{
    char *const text = report_read_capture("paged-attention");
    strstr(text, "\"end\"")[1] = 'x';
    scratch_write_text("run.jsonl", text);
    struct report report = REPORT("run.jsonl");
    assert_contains(report.program.err, "neither begin nor end");
    assert_field(&report, "/runs/0/ledger/lost", "1");
    report_free(&report);
    free(text);
}

TEST(sites_that_the_runtime_does_not_escape_are_read)
{
    static const char *const SITES[][2] = {
        {"say\"hi\".cpp:1", "say\"hi\".cpp:1"},
        {"dir\\q.cpp:1", "dir\\q.cpp:1"},
        {"dir\\name.cpp:1", "dir\\name.cpp:1"},
        {"end\\:1", "end\\:1"},
        {"解\xe7\xa0:1", "解\xef\xbf\xbd:1"},
        {"\\u89e3.cpp:1", "解.cpp:1"},
        {"\033[2J:1", "\\x1b[2J:1"},
    };
    char *const text = report_read_capture("paged-attention");
    for (size_t i = 0; i < COUNT_OF(SITES); i++) {
        write_variant("run.jsonl", text, (struct variant){"", "(unknown):0", SITES[i][0], ""});
        struct report report = REPORT("run.jsonl");
        assert_status(&report.program, 0);
        assert_field(&report, "/runs/0/peaks/0/site", SITES[i][1]);
        report_free(&report);
    }
    free(text);
}

TEST(other_files_are_refused_with_what_they_look_like)
{
    static const char *const FILES[][2] = {
        {"", "empty"},
        {"a,b\n1,2\n", "CSV"},
        {"<!DOCTYPE html>", "HTML"},
        {"{\"a\": 1}", "JSON of another kind"},
        {"\x89PNG\r\n", "PNG"},
        {"\xff\xfe{", "UTF-16"},
        {"Dear all", "plain text"},
        {"\1\2\3\4", "binary"},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        scratch_write_text("scope_stats.jsonl", FILES[i][0]);
        struct program program = SCOPETOP("report", "scope_stats.jsonl");
        assert_status(&program, 2);
        assert_contains(program.err, FILES[i][1]);
        assert_string_equal(program.out, "");
        program_free(&program);
    }
}

/* As a terminal does it, or between words as a mail program does. */
static char *wrap(const char *text, size_t width, bool between_words)
{
    struct buffer out = {0};
    for (size_t column = 0; *text; text++) {
        const bool breaks = between_words
                                ? *text == ' ' && column + 1 + strcspn(text + 1, " \n") > width
                                : column == width && *text != '\n';
        buffer_add(&out, "\n", breaks);
        buffer_add(&out, text, !(breaks && between_words));
        column = *text == '\n' ? 0 : breaks ? !between_words : column + 1;
    }
    return buffer_release(&out);
}

static void assert_same_verdict(const struct report *clean, const char *variant)
{
    static const char *const FIELDS[] = {"/runs/0/verdict/kind", "/runs/0/verdict/confidence",
                                         "/runs/0/verdict/ring", "/runs/0/verdict/holder",
                                         "/runs/0/verdict/task", "/runs/0/sizing"};
    struct report report = REPORT("--log", "job.log", "run.jsonl");
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (report_run_count(&report) != 1 ||
            strcmp(report_at(&report, FIELDS[i]), report_at(clean, FIELDS[i])) != 0)
            fail_msg("with %s:\n%s", variant, report.program.out);
    report_free(&report);
}

static void check_log_variants(const char *capture)
{
    static const struct variant VARIANTS[] = {
        {"", "\n", "\r\n", ""},
        {"\033[1;31m", "\n", "\033[0m\n\033[1;31m", ""},
        {"", "FATAL", "\033[31mFATAL\033[0m", ""},
        {"2026-08-22T10:11:12.1234567Z ", "\n", "\n2026-08-22T10:11:12.1234567Z ", ""},
        {"", "\n", "\ntest\tRun it\t2026-08-22T10:11:12.1234567Z ", ""},
        {"[rank0]: ", "\n", "\n[rank0]: ", ""},
        {"E   ", "\n", "\nE   ", "\n1 failed in 3.2s\n"},
        {"", "PTO2", "simpler", ""},
        {"", "\n", "\r 40%|####  |\r", ""},
        {"", "12884902272", "0x300000180 age=3", ""},
    };
    char *const relative = memory_format("tests/data/captures/%s/run.log", capture);
    char *const path = source_tree_path(relative);
    char *const log = scratch_read(path, NULL);
    char *const records = report_read_capture(capture);
    scratch_write_text("run.jsonl", records);
    struct report clean = REPORT("--log", path, "run.jsonl");
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        write_variant("job.log", log, VARIANTS[i]);
        assert_same_verdict(&clean, VARIANTS[i].to);
    }
    for (size_t width = 50; width <= 130; width += 5) {
        char *const wrapped = wrap(log, width, width % 10 != 0);
        scratch_write_text("job.log", wrapped);
        assert_same_verdict(&clean, wrapped);
        free(wrapped);
    }
    /* pytest shows the exception, then what was captured, then the exception again. */
    const char *const exception = strstr(log, "RuntimeError");
    char *const pytest =
        memory_format("E       %s--- Captured stderr call ---\n%.*sFAILED t.py::test - %s",
                      exception, (int)(exception - log), log, exception);
    scratch_write_text("job.log", pytest);
    assert_same_verdict(&clean, pytest);
    report_free(&clean);
    free(pytest);
    free(records);
    free(log);
    free(path);
    free(relative);
}

TEST(a_log_gives_the_same_verdict_however_it_is_dressed)
{
    static const char *const CAPTURES[] = {"kernel-hang-after-orch", "oversize-request",
                                           "dep-pool-wedge", "tensor-wait",
                                           "nested-scopes-share-ring"};
    for (size_t i = 0; i < COUNT_OF(CAPTURES); i++)
        check_log_variants(CAPTURES[i]);
}

TEST(a_log_alone_gives_an_answer)
{
    static const char *const LOGS[][3] = {
        {"FATAL: Task Allocator Deadlock - Task Ring Full!\n", "reclaim-stalled", "unknown"},
        {"[TaskAllocator] BLOCKED: tasks=9/64, heap=100/4096, on=heap, spins=2\n", "no-progress",
         "unknown"},
        {"FATAL: Task Allocator Deadlock - Heap Exhausted!\nHeap ring: top=0, tail=0, size=1024, "
         "available=1024\n",
         "request-too-large", "likely"},
        {"orch_error_code=2 sched_error_code=0 runtime_status=-2\n", "died-in-scope", "unknown"},
        {"orch_error_code=8 sched_error_code=100\nsub_class=S1:running-stalled orch_done=0\n"
         "FATAL(code=8): Timeout (5 cycles): consumers of producer (ring=3, local=9) not done\n",
         "tensor-wait", "proven"},
        {"sub_class=S3:ready-but-all-idle completed=1/5 stuck_task_id=-1 stuck_core=-1\n",
         "scheduler-stalled", "proven"},
        {"dep_gen reconcile:\n  record count mismatch (collected=0 + dropped=0 != device_total=5 + "
         "overflow=0,\n  silent_loss=5)\n",
         "records-lost", "proven"},
        {"rtMalloc failed: 207001 (size=99999999999)\nFailed to allocate GM heap\n",
         "runtime-error", "proven"},
        {"failed: 507018\n", "driver-error", "unknown"},
        {"errcode:(341) errorStr: out of bounds.\n", "kernel-stalled", "likely"},
        {"all is well\n", "no-records", "unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        scratch_write_text("job.log", LOGS[i][0]);
        struct report report = REPORT("--log", "job.log");
        assert_int_equal(report_run_count(&report), 1);
        assert_field(&report, "/runs/0/verdict/kind", LOGS[i][1]);
        assert_field(&report, "/runs/0/verdict/confidence", LOGS[i][2]);
        if (strcmp(LOGS[i][1], "records-lost") == 0)
            assert_field(&report, "/runs/0/ledger/lost", "5");
        report_free(&report);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(ordinary_variants_give_the_same_report),
        SCRATCH_TEST(joined_files_are_several_runs_even_after_a_cut),
        SCRATCH_TEST(a_missing_first_line_leaves_levels_without_capacities),
        SCRATCH_TEST(a_damaged_line_is_named_and_counted),
        SCRATCH_TEST(a_garbled_phase_is_a_loss_and_not_an_unknown_one),
        SCRATCH_TEST(sites_that_the_runtime_does_not_escape_are_read),
        SCRATCH_TEST(other_files_are_refused_with_what_they_look_like),
        SCRATCH_TEST(a_log_gives_the_same_verdict_however_it_is_dressed),
        SCRATCH_TEST(a_log_alone_gives_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
