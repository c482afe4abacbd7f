/* --layout FILE: ordinary variants read alike, and a bad line is named with its cause. */
#include <string.h>

#include "runtime/layout/extra_names.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/testing.h"

TEST(variants_of_a_file_give_the_same_names)
{
    static const char *const VARIANTS[] = {
        "runner.device = {runner}.card_\nrunner.device = {runner}.a.[].b\n",
        ("\xef\xbb\xbf# next week's\r\n\r\n\trunner.device={runner}.card_  # was device_id_\r\n"
         "runner.device  =  {runner}.a.[].b"),
        "runner.device = {runner}.card_ | {runner}.a.[].b\n\n",
    };
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        extra_names names = {0};
        struct error error;
        scratch_write_text("names", VARIANTS[i]);
        assert_true(extra_names_read(&names, "names", &error));
        assert_int_equal(names.count, 2);
        assert_string_equal(names.items[0].name->key, "runner.device");
        assert_string_equal(names.items[0].path, "{runner}.card_");
        assert_string_equal(names.items[1].path, "{runner}.a.[].b");
        extra_names_free(&names);
    }
}

TEST(a_bad_line_gets_its_file_its_number_and_its_cause)
{
    static const char *const CASES[][2] = {
        {"runner.device {runner}.card_", "found no ="},
        {"runner.card = {runner}.card_", "there is no key \"runner.card\""},
        {"runner.device =", "no path"},
        {"runner.device = {runner}.a |", "no path"},
        {"runner.device = {runer}.card_", "there is no key runer"},
        {"runner.device = {context}.card_", "not looked up before it"},
        {"task.id = {runner}.id", "not looked up before it"},
        {"runner.device = {runner.card_", "braces go around a key"},
        {"runner.device = a.{runner}", "braces go around a key"},
        {"runner.device = {runner}..card_", "empty step"},
        {"runner.device = {runner}.a->b", "a.*.b"},
        {"runner.device = int card_", "is not a path"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        extra_names names = {0};
        struct error error;
        char *text = memory_format("# first\n\nrunner = Runner\n%s\n", CASES[i][0]);
        scratch_write_text("names", text);
        assert_false(extra_names_read(&names, "names", &error));
        assert_contains(error.text, "names:4: ");
        assert_contains(error.text, CASES[i][1]);
        extra_names_free(&names);
        free(text);
    }
}

TEST(what_is_no_text_file_is_refused)
{
    extra_names names = {0};
    struct error error;
    assert_false(extra_names_read(&names, "absent", &error));
    assert_contains(error.text, "cannot open absent: No such file");
    assert_false(extra_names_read(&names, ".", &error));
    assert_contains(error.text, "Is a directory");
    scratch_write("wide", "\xff\xfer\0u\0n\0", 8);
    assert_false(extra_names_read(&names, "wide", &error));
    assert_contains(error.text, "wide:1: UTF-16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(variants_of_a_file_give_the_same_names),
        SCRATCH_TEST(a_bad_line_gets_its_file_its_number_and_its_cause),
        SCRATCH_TEST(what_is_no_text_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
