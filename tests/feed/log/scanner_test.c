/* The bulk search and the scanner, against the plainest way of doing the same. */
#include <string.h>

#include "feed/log/scanner.h"
#include "support/testing.h"

static const char *const WORDS[] = {"ABABA", "BABBAB", "ABBBBAAB"};

static const struct keywords *some_keywords(void)
{
    static struct keywords keywords;
    for (size_t i = keywords.count; i < COUNT_OF(WORDS); i++)
        keywords_add(&keywords, WORDS[i], (int)i);
    return &keywords;
}

static const char *find_plainly(const char *at, const char *end)
{
    for (; at < end; at++)
        for (size_t i = 0; i < COUNT_OF(WORDS); i++)
            if ((size_t)(end - at) >= strlen(WORDS[i]) &&
                memcmp(at, WORDS[i], strlen(WORDS[i])) == 0)
                return at;
    return end;
}

/* In a block of its own, so that a read past the end is caught. */
static char *random_text(uint64_t *seed, size_t length, const char *letters, size_t letter_count)
{
    char *const text = memory_new(length + (length == 0), 1);
    for (size_t i = 0; i < length; i++)
        text[i] = letters[random_below(seed, letter_count)];
    return text;
}

TEST(the_first_keyword_is_found_at_any_offset)
{
    uint64_t seed = 1;
    int found = 0;
    for (int round = 0; round < 5000; round++) {
        const size_t length = random_below(&seed, 80);
        char *const text = random_text(&seed, length, "AABBx", 5);
        const struct keyword_match match = keywords_find(some_keywords(), text, text + length);
        assert_ptr_equal(match.at, find_plainly(text, text + length));
        if (match.at < text + length) {
            assert_memory_equal(match.at, WORDS[match.tag], strlen(WORDS[match.tag]));
            found++;
        }
        free(text);
    }
    assert_in_range(found, 500, 4500);
}

static void list_row(struct buffer *list, int64_t line, struct line row)
{
    buffer_format(list, "%lld:", (long long)line);
    buffer_add(list, row.text, row.length);
    buffer_add_text(list, "|");
}

static void list_rows(struct log_scanner *scanner, struct buffer *list)
{
    for (struct row row; log_scanner_next(scanner, false, &row);)
        if (row.keyword)
            list_row(list, log_scanner_line_number(scanner, &row), row.text);
}

static struct log_noise scan(const char *text, size_t length, size_t slice, struct buffer *list)
{
    struct log_scanner scanner = {.keywords = some_keywords()};
    for (size_t at = 0; at < length; at += slice) {
        log_scanner_feed(&scanner, text + at, length - at < slice ? length - at : slice);
        list_rows(&scanner, list);
    }
    log_scanner_finish(&scanner);
    list_rows(&scanner, list);
    log_scanner_free(&scanner);
    return scanner.noise;
}

TEST(every_row_with_a_keyword_is_given_once_however_the_bytes_arrive)
{
    uint64_t seed = 2;
    size_t listed = 0;
    for (int round = 0; round < 500; round++) {
        const size_t length = random_below(&seed, 900);
        char *const text = random_text(&seed, length, "AAAAAABBBBBB[\0\n\r", 16);
        struct buffer expected = {0};
        int64_t line = 1;
        int64_t nuls = 0;
        for (size_t start = 0, at = 0; at <= length; at++) {
            nuls += at < length && text[at] == '\0';
            if (at < length && text[at] != '\n' && text[at] != '\r')
                continue;
            if (find_plainly(text + start, text + at) < text + at)
                list_row(&expected, line, (struct line){text + start, at - start});
            line += at < length && text[at] == '\n';
            start = at + 1;
        }
        struct buffer got = {0};
        assert_int_equal(scan(text, length, 1 + random_below(&seed, 400), &got).nul_bytes, nuls);
        assert_int_equal(got.length, expected.length);
        assert_memory_equal(buffer_text(&got), buffer_text(&expected), got.length);
        listed += got.length;
        buffer_free(&got);
        buffer_free(&expected);
        free(text);
    }
    assert_true(listed > 10000);
}

TEST(a_keyword_after_a_line_with_no_end_is_found_and_the_line_is_counted)
{
    const size_t length = (size_t)3 * LINE_LIMIT;
    char *const text = memory_new(length + 1, 1);
    memset(text, 'x', length);
    text[5] = '\n';
    strcpy(text + length - strlen("ABABA\nABABA"), "ABABA\nABABA");
    struct buffer got = {0};
    const struct log_noise noise = scan(text, length, 1 << 16, &got);
    assert_int_equal(noise.long_lines, 1);
    assert_int_equal(noise.first_long_line, 2);
    assert_true(got.length < ROW_LIMIT);
    assert_memory_equal(got.bytes, "2:xx", 4);
    assert_non_null(strstr(got.bytes, "xABABA|3:ABABA|"));
    buffer_free(&got);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_keyword_is_found_at_any_offset),
        cmocka_unit_test(every_row_with_a_keyword_is_given_once_however_the_bytes_arrive),
        cmocka_unit_test(a_keyword_after_a_line_with_no_end_is_found_and_the_line_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
