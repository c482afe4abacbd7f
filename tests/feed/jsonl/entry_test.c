/* The fast path against json-c: whatever it takes, json-c reads the same. */
#include <inttypes.h>
#include <string.h>

#include "base/array.h"
#include "feed/jsonl/entry.h"
#include "support/testing.h"

static uint64_t random_number(uint64_t *seed, uint64_t bits)
{
    return random_below(seed, UINT64_MAX) >> (63 - random_below(seed, bits));
}

static void write_line(struct buffer *line, uint64_t *seed)
{
    static const char *const SITES[] = {"(unknown):0", "decoder.cpp:39", "解码\xe5:7", "a b{}:1",
                                        ""};
    static const char *const COUNTERS[] = {"task_window_start", "task_window_end", "heap_start",
                                           "heap_end",          "dep_pool_start",  "dep_pool_end"};
    buffer_clear(line);
    buffer_format(line, "{\"site\": \"%s\"", SITES[random_below(seed, COUNT_OF(SITES))]);
    buffer_format(line, ", \"phase\": \"%s\"", random_below(seed, 2) ? "begin" : "end");
    buffer_format(line, ", \"depth\": %" PRIu64, random_below(seed, DEPTH_LIMIT + 3));
    buffer_format(line, ", \"ring\": %" PRIu64, random_below(seed, RING_LIMIT + 1));
    for (size_t i = 0, count = random_below(seed, 5) ? 6 : 4; i < count; i++)
        buffer_format(line, ", \"%s\": %" PRIu64, COUNTERS[i], random_number(seed, 64));
    buffer_format(line, ", \"tensormap\": %" PRIu64, random_number(seed, 34));
    if (random_below(seed, 3) == 0)
        buffer_format(line, ", \"run_epoch\": %" PRIu64 ", \"buf_seq\": 3",
                      random_number(seed, 64));
    buffer_add_text(line, "}");
}

static void damage(struct buffer *line, uint64_t *seed)
{
    static const char BYTES[] = "0123456789\"\\,:{} .e-";
    const size_t at = random_below(seed, line->length);
    if (random_below(seed, 4) == 0)
        line->bytes[line->length = at] = '\0';
    else
        line->bytes[at] = BYTES[random_below(seed, sizeof BYTES - 1)];
}

TEST(both_paths_agree)
{
    enum {
        LINES = 20000
    };
    struct entry_reader reader = {0};
    struct buffer line = {0};
    uint64_t seed = 1;
    int taken = 0;
    for (int i = 0; i < LINES; i++) {
        write_line(&line, &seed);
        if (i % 2)
            damage(&line, &seed);
        const struct line text = {line.bytes, line.length};
        struct entry_record fast;
        if (!entry_read_fast(&(struct line){text.text, text.length}, &fast, 1))
            continue;
        struct entry slow;
        taken++;
        entry_read(&reader, text, &slow);
        fast.record.site = slow.record.record.site;
        if (slow.kind != ENTRY_RECORD || !record_equal(&fast.record, &slow.record.record) ||
            fast.epoch != slow.record.epoch || fast.site.length != slow.record.site.length ||
            memcmp(fast.site.text, slow.record.site.text, fast.site.length) != 0)
            fail_msg("they differ on %s", line.bytes);
    }
    assert_in_range(taken, LINES / 5, LINES * 4 / 5);
    entry_reader_free(&reader);
    buffer_free(&line);
}

static enum entry_kind read_heap_end(const char *value, uint64_t *head)
{
    struct entry_reader reader = {0};
    struct entry entry;
    char *const line = memory_format(
        "{\"site\":\"a:1\",\"phase\":\"end\",\"depth\":0,\"ring\":0,\"task_window_start\":0,"
        "\"task_window_end\":0,\"heap_start\":0,\"heap_end\":%s,\"tensormap\":0}",
        value);
    entry_read(&reader, (struct line){line, strlen(line)}, &entry);
    *head = entry.record.record.spans[RESOURCE_HEAP].head;
    entry_reader_free(&reader);
    free(line);
    return entry.kind;
}

TEST(numbers_are_exact_or_refused)
{
    static const char *const TWELVES[] = {"12", "\"12\"", "12.0", "1.2e1", "\" 12.00 \""};
    static const char *const REFUSED[] = {
        "-1", "12.5", "99999999999999999999", "1e30", "null", "\"\"", "true", "[1]"};
    uint64_t head = 0;
    for (size_t i = 0; i < COUNT_OF(TWELVES); i++)
        assert_true(read_heap_end(TWELVES[i], &head) == ENTRY_RECORD && head == 12);
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++)
        assert_int_equal(read_heap_end(REFUSED[i], &head), ENTRY_DAMAGED);
    assert_int_equal(read_heap_end("9007199254740993.0", &head), ENTRY_RECORD);
    assert_true(head == UINT64_C(9007199254740993));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_paths_agree),
        cmocka_unit_test(numbers_are_exact_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
