/* Files that are cut, damaged, foreign or past a limit. */
#include "profile/fixture.h"
#include "support/preview.h"

static const char *note_of(json_object *report, size_t index)
{
    json_object *note = NULL;
    assert_int_equal(json_pointer_getf(report, &note, "/0/notes/%zu", index), 0);
    return json_object_get_string(note);
}

static void check_cut(const struct buffer *whole, const struct profile *intact, size_t length,
                      bool gzip)
{
    size_t whole_blocks = 0;
    bool at_boundary = false;
    ARRAY_EACH (block, &intact->blocks) {
        whole_blocks += block->offset > 0 && block->offset <= length;
        at_boundary |= block->offset == length;
    }
    struct buffer file = {0};
    if (gzip)
        fixture_gzip(&file, whole->bytes, length);
    else
        buffer_add(&file, whole->bytes, length);
    struct profile_loader *const loader = fixture_load(fixture_write("cut.bin", &file));
    const struct profile *const profile = profile_loader_profiles(loader)->items[0];
    assert_int_equal(profile->blocks.count, whole_blocks);
    assert_int_equal(profile->cut_at, at_boundary ? UNKNOWN : (int64_t)length);
    assert_int_equal(profile->notes.count, !at_boundary);
    assert_int_equal(profile_has(profile, SECTION_COMPUTE), whole_blocks >= 2);
    assert_int_equal(profile_has(profile, SECTION_MEMORY), whole_blocks >= 4);
    assert_int_equal(profile->advice.count, 1 + (whole_blocks >= 4) + (whole_blocks >= 6));
    assert_int_equal(profile_has(profile, SECTION_OCCUPANCY), whole_blocks >= 6);
    assert_false(profile_has(profile, SECTION_ROOFLINE));
    assert_false(profile_has(profile, SECTION_TIMELINE));
    profile_loader_free(loader);
}

/* With gzip the length is not known beforehand, so half a block is read and then taken back. */
TEST(test_cut_anywhere_shows_whole_blocks)
{
    struct buffer whole = {0};
    sample_add_board(&whole);
    struct profile_loader *const loader =
        fixture_load(fixture_write_sample("whole.bin", sample_add_board));
    const struct profile *const intact = profile_loader_profiles(loader)->items[0];
    assert_int_equal(intact->blocks.count, 7);
    for (size_t length = intact->blocks.items[1].offset; length < whole.length; length++)
        check_cut(&whole, intact, length, length % 3 == 0);
    profile_loader_free(loader);
    buffer_free(&whole);
}

TEST(test_length_beyond_the_end)
{
    static const uint8_t TYPES[] = {1, 2, 9, 200};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        struct buffer file = {0};
        sample_add_block(&file, 5, "{'name':'k'}");
        sample_add_block_header(&file, TYPES[i], UINT64_MAX - 3, 0);
        json_object *const report = fixture_report(fixture_write("long.bin", &file));
        assert_json(report, "/0/basic/name", "'k'");
        assert_json(report, "/0/cut_at", "36");
        assert_shows(note_of(report, 0),
                     "at byte 24 * 18446744073709551612 bytes long, but the file "
                     "is cut short at byte 36");
    }
    struct buffer file = {0};
    sample_add_block_header(&file, 5, UINT64_C(1) << 40, 0);
    assert_profile_refused(fixture_write("only.bin", &file),
                           "nothing to show* cut short at byte 12");
}

TEST(test_bad_blocks_are_skipped)
{
    struct buffer file = {0};
    sample_add_block(&file, 77, "{'advice':['from an unknown block']}");
    sample_add_block(&file, 8, "{'core_memory_map':[{'advice':['lost'],'Cube':{}},{'a':}]}");
    sample_add_block(&file, 12, "{'op_detail':[");
    sample_add_block(&file, 13, "{'other':1}");
    sample_add_block(&file, 5, "{'name':'k\\u001b[2J','advice':[]}");
    sample_add_block(&file, 5, "{'name':'second'}");
    buffer_add_text(&file, "this is no header at all");
    json_object *const report = fixture_report(fixture_write("mixed.bin", &file));
    assert_json(report, "/0/basic/name", "'k\\\\x1b[2J'");
    assert_json(report, "/0/memory", "null");
    assert_json(report, "/0/advice", "[]");
    assert_shows(note_of(report, 0), "type 77 (unknown) at byte 0 is skipped");
    assert_shows(note_of(report, 1), "type 8 (memory paths)* bad JSON at or after byte 110");
    assert_shows(note_of(report, 2), "type 12 * stops before it is complete");
    assert_shows(note_of(report, 3), "has no list \"multiple_rooflines\"");
    assert_shows(note_of(report, 4), "an earlier one");
    assert_shows(note_of(report, 5), "no block header at byte");
}

TEST(test_foreign_files)
{
    assert_profile_refused(fixture_write_json("a", ""), "a: the file is empty");
    assert_profile_refused(fixture_write_json("b", "name,duration\nk,3\n"),
                           "not an operator profile");
    assert_profile_refused(fixture_write_json("c", "{'version':6}\n{'site':1}\n"),
                           "not an operator profile");
    assert_profile_refused(fixture_write_json("d", "{'traceEvents':[]}"), "holds no figures");
    assert_profile_refused(fixture_write_json("e", "{'traceEv"), "cut short at byte 9");
    assert_profile_refused(fixture_write_json("f", "\xff\xfe{"), "UTF-16");
    assert_profile_refused(fixture_write_json("g", "\x1f\x8bnot gzip"), "gzip data is damaged");
}

static const char *write_repeats(const char *before, const char *repeated, int count,
                                 const char *after)
{
    struct buffer file = {0};
    sample_add_json(&file, before);
    for (int i = 0; i < count; i++)
        sample_add_json(&file, repeated);
    sample_add_json(&file, after);
    return fixture_write("repeats.json", &file);
}

static const char *write_nested(int depth)
{
    struct buffer closers = {0};
    for (int i = 3; i < depth; i++)
        buffer_add_text(&closers, "]");
    buffer_add_text(&closers, "}]}");
    const char *const path =
        write_repeats("{'Record':[{'scope':'ub','deep':", "[", depth - 3, closers.bytes);
    buffer_free(&closers);
    return path;
}

TEST(test_limits_on_json)
{
    assert_json(fixture_report(write_nested(64)), "/0/onchip_memory/scopes/0/scope", "'ub'");
    assert_profile_refused(write_nested(65), "nested deeper than the limit of 64");
    assert_profile_refused(write_repeats("", "[", 100000, ""), "limit of 64");
    assert_profile_refused(write_repeats("{'Record':[[", "{},", 250000, "1]]}"),
                           "limit of 250,000");
    assert_profile_refused(
        write_repeats("{'Record':[{'memory_info_array':[", "{},", 16384, "{}]}]}"),
        "limit of 16,384 allocations");

    struct buffer file = {0};
    buffer_format(&file, "[{\"name\":\"%017000000d", 0);
    assert_profile_refused(fixture_write("wide.json", &file), "limit of 16 MiB");
}

TEST(test_limits_on_counts)
{
    struct buffer file = {0};
    buffer_add_text(&file, "[");
    for (int i = 0; i <= 65536; i++)
        buffer_format(&file, "{\"ph\":\"X\",\"tid\":%d,\"ts\":0,\"dur\":1},", i);
    assert_profile_refused(fixture_write("lanes.json", &file), "limit of 65,536 lanes");

    for (int i = 0; i <= 4096; i++)
        sample_add_block(&file, 77, "");
    assert_profile_refused(fixture_write("blocks.bin", &file), "limit of 4,096 blocks");

    buffer_add_text(&file, "{'subblock_detail':[");
    for (int i = 0; i <= 256; i++)
        buffer_format(&file, "{'name':'%d'},", i);
    assert_profile_refused(fixture_write_block("rows.bin", 6, file.bytes),
                           "type 6 * is refused: over the limit of 256");
    buffer_free(&file);
}

TEST(test_gzip_that_expands_without_end)
{
    struct buffer blanks = {0};
    struct buffer member = {0};
    struct buffer file = {0};
    buffer_format(&blanks, "%1000000s", "");
    fixture_gzip(&member, blanks.bytes, blanks.length);
    fixture_gzip(&file, "[", 1);
    for (int i = 0; i < 1000; i++)
        buffer_add(&file, member.bytes, member.length);
    assert_profile_refused(fixture_write("endless.gz", &file), "limit of 200 times its size");
    buffer_free(&blanks);
    buffer_free(&member);
}

TEST(test_cut_gzip)
{
    struct buffer whole = {0};
    struct buffer file = {0};
    sample_add_board(&whole);
    fixture_gzip(&file, whole.bytes, whole.length);
    file.length -= 100;
    json_object *const report = fixture_report(fixture_write("cut.gz", &file));
    assert_json(report, "/0/basic/name", "'matmul_demo'");
    assert_json(report, "/0/roofline", "null");
    assert_shows(note_of(report, 0), "gzip data is cut short");
    buffer_free(&whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cut_anywhere_shows_whole_blocks),
        cmocka_unit_test(test_length_beyond_the_end),
        cmocka_unit_test(test_bad_blocks_are_skipped),
        cmocka_unit_test(test_foreign_files),
        cmocka_unit_test(test_limits_on_json),
        cmocka_unit_test(test_limits_on_counts),
        cmocka_unit_test(test_gzip_that_expands_without_end),
        cmocka_unit_test(test_cut_gzip),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
