/* Finding profiles in the profiler's folders, and telling them from other things. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "feed/sniff.h"
#include "profile/find.h"
#include "profile/fixture.h"
#include "support/preview.h"

TEST(test_launches_by_duration)
{
    fixture_write_block("OPPROF_1/device0/add/0/visualize_data.bin", 5, "{'duration':20}");
    fixture_write_block("OPPROF_1/device0/add/1/visualize_data.bin", 5, "{'duration':'NA'}");
    fixture_write_block("OPPROF_1/device1/mul/10/visualize_data.bin", 5, "{'duration':90}");
    fixture_write_block("OPPROF_1/device1/mul/10/dump/visualize_data.bin", 5, "{'duration':99}");
    fixture_write_json("OPPROF_1/device1/mul/10/memory_info_aiv.json", SAMPLE_ONCHIP);
    assert_int_equal(symlink("..", "OPPROF_1/device0/loop"), 0);
    json_object *const report = fixture_report("OPPROF_1");
    assert_int_equal(json_object_array_length(report), 3);
    assert_json(report, "/0/path", "'OPPROF_1/device1/mul/10'");
    assert_json(report, "/0/basic/name", "'mul'");
    assert_json(report, "/0/device", "1");
    assert_json(report, "/0/launch", "10");
    assert_json(report, "/0/onchip_memory/kernel", "'softmax'");
    assert_json(report, "/1/basic/duration_us", "20");
    assert_json(report, "/2/launch", "1");
}

TEST(test_simulator_folders)
{
    fixture_write_sample("OPPROF_2/add/0/simulator/visualize_data.bin", sample_add_simulator);
    fixture_write_json("OPPROF_2/add/0/simulator/trace.json", "never read");
    fixture_write_json("OPPROF_2/add/0/simulator/core0.veccore0/trace.json", "never read");
    fixture_write_block("OPPROF_2/mul/0/visualize_data.bin", 5, "{'duration':1}");
    fixture_write_json("OPPROF_2/mul/0/trace.json", SAMPLE_TRACE);
    json_object *const report = fixture_report("OPPROF_2/");
    assert_int_equal(json_object_array_length(report), 2);
    assert_json(report, "/0/kernel", "'add'");
    assert_json(report, "/0/device", "null");
    assert_json(report, "/0/timeline/events", "7");
    assert_json(report, "/1/basic/duration_us", "1");
    assert_json(report, "/1/timeline/events", "7");
}

TEST(test_a_bad_file_spares_the_others)
{
    fixture_write_json("OPPROF_3/a/0/visualize_data.bin", "rubbish, and plenty of it");
    fixture_write_sample("OPPROF_3/b/0/visualize_data.bin", sample_add_board);
    fixture_write_json("OPPROF_3/b/0/memory_info.json", "");
    struct profile_loader *const loader = fixture_load("OPPROF_3");
    const string_list *const failures = profile_loader_failures(loader);
    assert_int_equal(profile_loader_profiles(loader)->count, 1);
    assert_true(profile_has(profile_loader_profiles(loader)->items[0], SECTION_ROOFLINE));
    assert_int_equal(failures->count, 2);
    assert_shows(failures->items[0], "OPPROF_3/a/0/visualize_data.bin: not an operator profile");
    assert_shows(failures->items[1], "memory_info.json: the file is empty");
    profile_loader_free(loader);
}

TEST(test_renamed_files_are_found_by_content)
{
    fixture_write_block("kept/before.bin", 5, "{'duration':2}");
    fixture_write_block("kept/after", 5, "{'duration':1}");
    fixture_write_json("kept/settings.json", "{'duration':3}");
    json_object *const report = fixture_report("kept");
    assert_int_equal(json_object_array_length(report), 2);
    assert_json(report, "/0/path", "'kept/before.bin'");
}

TEST(test_nothing_there)
{
    struct error error;
    fixture_write_json("other/notes.txt", "");
    assert_null(profile_loader_new((const char *[]){"other"}, 1, &error));
    assert_shows(error.text, "other: no visualize_data.bin");
    assert_null(profile_loader_new((const char *[]){"absent"}, 1, &error));
    assert_shows(error.text, "absent: No such file");
}

static bool recognises(const char *path)
{
    return profile_recognise(path, sniff_has_records);
}

TEST(test_a_folder_of_loose_profiles_unless_it_has_a_run)
{
    fixture_write_json("loose/notes.txt", "");
    assert_false(recognises("loose"));
    fixture_write_sample("loose/before.bin", sample_add_board);
    assert_true(recognises("loose"));
    fixture_write_json("loose/renamed", "{'fatal': false, 'dropped': 0, 'total': 0}\n");
    assert_false(recognises("loose"));
}

TEST(test_recognises_by_content)
{
    struct buffer packed = {0};
    fixture_gzip(&packed, "{\"traceEvents\":[{", 17);
    assert_true(recognises(fixture_write("one", &packed)));
    assert_true(recognises(fixture_write_sample("two", sample_add_board)));
    assert_true(recognises(fixture_write_block("three", 4, "{}")));
    assert_true(recognises(fixture_write_json("four", SAMPLE_ONCHIP)));
    assert_true(recognises(fixture_write_json("five", "\xef\xbb\xbf [\r\n {'ph': 'X'")));
    fixture_write_sample("copy/kernel/0/visualize_data.bin", sample_add_board);
    assert_true(recognises("copy"));

    assert_false(recognises(fixture_write_json("trace.json", "{'site':'traceEvents'}\n")));
    assert_false(recognises(fixture_write_json("visualize_data.bin", "")));
    assert_false(recognises("absent"));
    fixture_write_json("copy/run/scope_stats/scope_stats.jsonl", "");
    assert_false(recognises("copy"));
}

TEST(test_a_pipe_is_left_unread_and_then_waited_for)
{
    struct error error;
    struct buffer file = {0};
    sample_add_board(&file);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int writer = open("pipe", O_RDWR | O_CLOEXEC);
    assert_int_equal(write(writer, file.bytes, 100), 100);
    assert_false(recognises("pipe"));

    struct profile_loader *const loader = profile_loader_new((const char *[]){"pipe"}, 1, &error);
    while (profile_loader_step(loader) != LOADER_WAITING)
        assert_false(profile_loader_is_done(loader));
    assert_int_equal(write(writer, file.bytes + 100, file.length - 100), file.length - 100);
    close(writer);
    while (profile_loader_step(loader) != LOADER_DONE)
        continue;
    assert_int_equal(profile_loader_profiles(loader)->items[0]->blocks.count, 7);
    profile_loader_free(loader);
    buffer_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_launches_by_duration),
        cmocka_unit_test(test_simulator_folders),
        cmocka_unit_test(test_a_bad_file_spares_the_others),
        cmocka_unit_test(test_renamed_files_are_found_by_content),
        cmocka_unit_test(test_nothing_there),
        cmocka_unit_test(test_a_folder_of_loose_profiles_unless_it_has_a_run),
        cmocka_unit_test(test_recognises_by_content),
        cmocka_unit_test(test_a_pipe_is_left_unread_and_then_waited_for),
    };
    return cmocka_run_group_tests(tests, scratch_enter, fixture_leave);
}
