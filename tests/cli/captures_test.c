/* The real captures, through the real program, against the figures of a separate program. */
#include <glob.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "support/report.h"
#include "support/scratch.h"
#include "support/testing.h"

/* Every value in `expected` is in the report too, at the same place. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the expected file
static void assert_holds(const struct report *report, const char *pointer, json_object *expected)
{
    if (json_object_is_type(expected, json_type_object)) {
        struct json_object_iter member;
        json_object_object_foreachC (expected, member) {
            char *const inner = memory_format("%s/%s", pointer, member.key);
            assert_holds(report, inner, member.val);
            free(inner);
        }
    } else if (json_object_is_type(expected, json_type_array)) {
        json_object *actual = NULL;
        assert_int_equal(json_pointer_get(report->json, pointer, &actual), 0);
        assert_int_equal(json_object_array_length(actual), json_object_array_length(expected));
        for (size_t i = 0; i < json_object_array_length(expected); i++) {
            char *const inner = memory_format("%s/%zu", pointer, i);
            assert_holds(report, inner, json_object_array_get_idx(expected, i));
            free(inner);
        }
    } else if (strcmp(report_at(report, pointer),
                      expected ? json_object_get_string(expected) : "null") != 0) {
        fail_msg("%s: %s is %s, not %s", report_at(report, "/runs/0/source"), pointer,
                 report_at(report, pointer), json_object_to_json_string(expected));
    }
}

static void for_each_capture(void (*check)(const char *folder, json_object *expected,
                                           const char *kind))
{
    char *const pattern = source_tree_path("tests/data/captures");
    char *const wildcard = memory_format("%s/*", pattern);
    glob_t folders;
    assert_int_equal(glob(wildcard, 0, NULL, &folders), 0);
    assert_int_equal(folders.gl_pathc, 17);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *const path = memory_format("%s/expected.json", folders.gl_pathv[i]);
        json_object *const expected = json_object_from_file(path);
        json_object *kind = NULL;
        assert_int_equal(json_pointer_get(expected, "/verdict/kind", &kind), 0);
        check(folders.gl_pathv[i], expected, json_object_get_string(kind));
        json_object_put(expected);
        free(path);
    }
    globfree(&folders);
    free(wildcard);
    free(pattern);
}

static void check_with_log(const char *folder, json_object *expected, const char *kind)
{
    struct report report = REPORT(folder);
    const bool passed = strcmp(kind, "finished") == 0;
    assert_int_equal(report_run_count(&report), 1);
    assert_holds(&report, "/runs/0", expected);
    assert_status(&report.program, passed ? 0 : 1);
    assert_field(&report, "/runs/0/verdict/confidence", passed ? "likely" : "proven");
    assert_string_equal(report.program.err, "");
    if (passed)
        assert_null(strstr(report.program.out, "\"draining\": false"));
    if (!passed)
        assert_int_equal(strcmp(report_at(&report, "/runs/0/sizing"), "null") != 0,
                         strcmp(report_at(&report, "/runs/0/verdict/resize"), "yes") == 0);
    report_free(&report);
}

TEST(each_capture_gives_its_expected_figures_and_verdict)
{
    for_each_capture(check_with_log);
}

static void check_without_log(const char *folder, json_object *expected, const char *kind)
{
    char *const path = memory_format("%s/scope_stats/scope_stats.jsonl.gz", folder);
    struct report report = REPORT(path);
    const bool has_open_scope =
        json_object_array_length(json_object_object_get(expected, "open_scopes")) > 0;
    const bool inferable = text_ends_with(folder, "slow-kernel-blocks-ring") ||
                           text_ends_with(folder, "dep-pool-wedge") ||
                           text_ends_with(folder, "nested-scopes-share-ring") ||
                           text_ends_with(folder, "tensormap-full");
    assert_field(&report, "/runs/0/verdict/kind",
                 !has_open_scope ? "finished"
                 : inferable     ? kind
                                 : "died-in-scope");
    assert_field(&report, "/runs/0/verdict/confidence",
                 has_open_scope && !inferable ? "unknown" : "likely");
    if (inferable)
        assert_holds(&report, "/runs/0/verdict", json_object_object_get(expected, "verdict"));
    report_free(&report);
    free(path);
}

TEST(without_a_log_nothing_is_proven_and_no_guess_is_wrong)
{
    for_each_capture(check_without_log);
}

static struct report report_on(const char *name)
{
    char *const relative = memory_format("tests/data/%s", name);
    char *const path = source_tree_path(relative);
    const struct report report = REPORT(path);
    free(path);
    free(relative);
    return report;
}

TEST(older_and_newer_generations_give_the_same_levels)
{
    struct report clean = report_on("captures/heap-wraps");
    struct report unversioned = report_on("derived/unversioned.jsonl.gz");
    struct report v5 = report_on("derived/v5.jsonl.gz");
    struct report v4 = report_on("derived/v4.jsonl.gz");
    assert_field(&unversioned, "/runs/0/peaks", report_at(&clean, "/runs/0/peaks"));
    assert_field(&unversioned, "/runs/0/epoch", "7");
    assert_field(&v5, "/runs/0/peaks/7/peak", report_at(&clean, "/runs/0/peaks/7/peak"));
    assert_field(&v5, "/runs/0/peaks/7/high_water", "null");
    assert_field(&v5, "/runs/0/peaks/7/scope_alloc", "null");
    assert_field(&v4, "/runs/0/peaks/7", report_at(&v5, "/runs/0/peaks/7"));
    assert_field(&v4, "/runs/0/peaks/8/resource", "tensormap");
    report_free(&clean);
    report_free(&unversioned);
    report_free(&v5);
    report_free(&v4);
}

TEST(damaged_files_say_what_they_lack)
{
    static const struct {
        const char *name;
        const char *records;
        const char *pointer;
        const char *value;
    } CASES[] = {
        {"derived/null-header.jsonl.gz", "512", "/runs/0/peaks/3/capacity", "null"},
        {"derived/cut-last-line.jsonl.gz", "200", "/runs/0/ledger/lost", "762"},
        {"derived/dropped-buffer.jsonl.gz", "930", "/runs/0/ledger/dropped", "512"},
        {"derived/dropped-buffer.jsonl.gz", "930", "/runs/0/peaks/3/scope_alloc", "3"},
        {"derived/silent-loss.jsonl.gz", "0", "/runs/0/ledger/lost", "5"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct report report = report_on(CASES[i].name);
        assert_status(&report.program, 1);
        assert_field(&report, "/runs/0/verdict/kind", "records-lost");
        assert_field(&report, "/runs/0/records", CASES[i].records);
        assert_field(&report, CASES[i].pointer, CASES[i].value);
        report_free(&report);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_capture_gives_its_expected_figures_and_verdict),
        cmocka_unit_test(without_a_log_nothing_is_proven_and_no_guess_is_wrong),
        cmocka_unit_test(older_and_newer_generations_give_the_same_levels),
        cmocka_unit_test(damaged_files_say_what_they_lack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
