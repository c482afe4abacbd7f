/* Number formats, safe text and paths. */
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/format.h"
#include "base/path.h"
#include "base/text.h"
#include "base/varint.h"
#include "support/scratch.h"
#include "support/testing.h"

TEST(figures_read_well)
{
    assert_string_equal(format_exact(1234567).text, "1,234,567");
    assert_string_equal(format_count(9999).text, "9999");
    assert_string_equal(format_count(16384).text, "16K");
    assert_string_equal(format_count(16385).text, "16.4k");
    assert_string_equal(format_count(999999).text, "1.0M");
    assert_string_equal(format_bytes(256 << 20).text, "256M");
    assert_string_equal(format_size(1376256).text, "1.3 MiB");
    assert_string_equal(format_duration(2500 * MILLISECOND).text, "2.5 s");
    assert_string_equal(format_duration(200 * SECOND).text, "3 min 20 s");
}

TEST(unknown_is_not_zero_and_nearly_full_is_not_full)
{
    assert_string_equal(format_count(UNKNOWN).text, "?");
    assert_string_equal(format_percent(figure_percent(5, UNKNOWN)).text, "?");
    assert_string_equal(format_percent(0).text, "0%");
    assert_string_equal(format_percent(0.01).text, "<1%");
    assert_string_equal(format_percent(99.9).text, "99%");
    assert_string_equal(format_percent(100).text, "100%");
}

TEST(values_are_parsed_with_units)
{
    int64_t value = 0;
    assert_true(parse_duration("250ms", &value) && value == 250 * MILLISECOND);
    assert_true(parse_duration("1.5", &value) && value == 1500 * MILLISECOND);
    assert_true(parse_size("256 MiB", &value) && value == 256 << 20);
    assert_false(parse_duration("-1s", &value) || parse_duration("nan", &value) ||
                 parse_duration("2 weeks", &value));
    assert_false(parse_size("99999999999G", &value) || parse_count("12a", &value));
}

static void assert_safe(const char *raw, const char *expected)
{
    char *const safe = text_copy_safe(raw);
    assert_string_equal(safe, expected);
    free(safe);
}

TEST(text_from_outside_is_made_safe)
{
    assert_safe("解码.cpp:1", "解码.cpp:1");
    assert_safe("a\033[2Jb\n", "a\\x1b[2Jb\\n");
    assert_safe("\xc2\x9b", "\\x9b");
    assert_safe("a\xe8\xa7:1", "a\xef\xbf\xbd:1");
    assert_safe("\xed\xa0\x80", "\xef\xbf\xbd");
}

TEST(varints_survive_a_round_trip)
{
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        const uint64_t value = random_below(&seed, UINT64_MAX) >> random_below(&seed, 64);
        uint8_t bytes[VARINT_MAX_BYTES];
        const uint8_t *const end = varint_put(bytes, zigzag_encode(0 - value));
        const uint8_t *at = bytes;
        uint64_t code = 0;
        assert_true(varint_get(&at, end, &code) && at == end);
        assert_true(zigzag_decode(code) == 0 - value);
        at = bytes;
        assert_false(varint_get(&at, end - 1, &code));
    }
}

TEST(paths_are_judged_by_what_they_lead_to)
{
    scratch_write_text("folder/file", "text");
    scratch_write_text("folder/twin", "text");
    assert_int_equal(symlink("folder", "link"), 0);
    assert_true(path_is_folder("link"));
    assert_false(path_is_folder("folder/file"));
    assert_true(path_is_same_file("folder/file", "link/file"));
    assert_false(path_is_same_file("folder/file", "folder/twin"));
    assert_false(path_is_same_file("missing", "missing"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_read_well),
        cmocka_unit_test(unknown_is_not_zero_and_nearly_full_is_not_full),
        cmocka_unit_test(values_are_parsed_with_units),
        cmocka_unit_test(text_from_outside_is_made_safe),
        cmocka_unit_test(varints_survive_a_round_trip),
        SCRATCH_TEST(paths_are_judged_by_what_they_lead_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
