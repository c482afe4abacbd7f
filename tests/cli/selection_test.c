/* --since, --until and --run. */
#include <stdlib.h>
#include <string.h>

#include "base/moment.h"
#include "capture/capture_files.h"
#include "capture/timed_tape.h"
#include "support/report.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

static void send_log_entry(struct capture_writer *writer, uint64_t run)
{
    const struct source_info log = source_info_new(SOURCE_LOG, "job.log");
    struct log_entry entry = log_entry_new(LOG_RUN_FAILED);
    entry.fields[FIELD_CODE] = 11;
    entry.fields[FIELD_EPOCH] = entry.fields[FIELD_LINE] = (int64_t)run;
    char *const text = memory_format("failure of run %d", (int)run);
    entry.text = text;
    tape_send(capture_writer_sink(writer),
              (struct feed_event){EVENT_SOURCE_SEEN, 2, .time = tape_now, .source_info = &log});
    tape_send(capture_writer_sink(writer),
              (struct feed_event){EVENT_LOG_ENTRY, 2, .time = tape_now, .entry = &entry});
    free(text);
}

/* Run N takes the Nth minute from midnight, less its last second. Runs 3 and 7 fail. */
static void record_ten_minutes(int64_t max_size)
{
    struct capture_writer *const writer =
        tape_open_live((struct capture_options){.force = true, .max_size = max_size});
    for (uint64_t number = 1; number <= 10; number++) {
        const bool fails = number == 3 || number == 7;
        tape_record_run(writer, (struct timed_run_plan){number, 59, 20, fails});
        if (fails)
            send_log_entry(writer, number);
        tape_now += SECOND;
    }
    tape_close(writer);
}

static void assert_runs(const char *options, const char *expected)
{
    assert_in_range(shell_run("$SCOPETOP report --json %s >out 2>err", options), 0, 1);
    assert_int_equal(
        shell_run("grep -oE '\"run\": *[0-9]+' out | tr -dc '0-9\\n' | sort -nu | xargs >runs"), 0);
    assert_string_equal(buffer_text(shell_read("runs")), expected);
}

TEST(a_window_has_whole_runs_at_its_start_and_stops_at_its_end)
{
    record_ten_minutes(0);
    assert_runs("--since 00:03:30 --until 00:05:30 a.cap", "4 5 6\n");
    struct report report = REPORT("--since", "00:06:50", "--until", "00:06:59.5", "a.cap");
    assert_int_equal(report_run_count(&report), 1);
    assert_field(&report, "/runs/0/records", "1180");
    assert_field(&report, "/runs/0/verdict/kind", "tensormap-full");
    report_free(&report);

    report = REPORT("--until", "2026-01-01 00:00:30", "a.cap");
    assert_field(&report, "/runs/0/records", "600");
    assert_field(&report, "/runs/0/verdict/kind", "running");
    report_free(&report);
    assert_int_equal(shell_run("$SCOPETOP report --since 00:07:10 a.cap >out"), 0);
}

TEST(seeking_gives_what_reading_it_all_gives)
{
    for (int64_t max_size = 0; max_size <= 8192; max_size += 8192) {
        record_ten_minutes(max_size);
        uint64_t seed = 5;
        for (int i = 0; i < 8; i++) {
            const long long since = TAPE_START / SECOND + (long long)random_below(&seed, 590);
            const long long until = since + (long long)random_below(&seed, 200);
            assert_int_equal(shell_run("w='--json --since @%lld --until @%lld'; $SCOPETOP report "
                                       "$w a.cap >sought 2>&1; "
                                       "cat a.cap* | $SCOPETOP report $w - >read 2>&1; grep -q "
                                       "verdict read && diff sought read",
                                       since, until),
                             0);
        }
        capture_files files = capture_files_of("a.cap");
        const struct capture_place start =
            capture_files_find_start(&files, TAPE_START + 9 * MINUTE);
        struct probe first;
        assert_true(probe_at(files.items[start.file].path, start.offset, &first));
        assert_in_range(first.stamp.time, TAPE_START + 6 * MINUTE,
                        TAPE_START + 8 * MINUTE + SECOND);
        capture_files_free(&files);
    }
}

TEST(an_incident_is_cut_out_with_its_log_lines)
{
    record_ten_minutes(0);
    static const char *const CUTS[] = {"--run 7", "--since 00:06:30 --until 00:06:59.5"};
    for (size_t i = 0; i < COUNT_OF(CUTS); i++) {
        assert_int_equal(shell_run("$SCOPETOP record --force -o cut %s a.cap", CUTS[i]), 0);
        assert_runs("cut", "7\n");
        const struct run *const run = tape_run(tape_replay("cut"), 0);
        assert_int_equal(run->records, 1180);
        assert_int_equal(run->log_groups.count, 1);
        assert_string_equal(run->log_groups.items[0]->entries.items[0].text, "failure of run 7");
    }
    assert_runs("--run 4-6 a.cap", "4 5 6\n");
    assert_int_equal(shell_run("$SCOPETOP report --run 4-6 a.cap >out"), 0);
    assert_int_equal(shell_run("$SCOPETOP diff --run 7 a.cap cut >out"), 1);
    assert_int_equal(shell_run("test $($SCOPETOP export --to csv --run 2 a.cap | wc -l) = 1181"),
                     0);
}

TEST(a_selection_that_cannot_be_met_is_an_error)
{
    record_ten_minutes(0);
    static const struct {
        const char *options;
        const char *cause;
    } CASES[] = {
        {"--since soon a.cap", "'soon' is not a time"},
        {"--since 00:20 a.cap", "the capture is from 2026-01-01 00:00:00 to 2026-01-01 00:10:00"},
        {"--until 2025-12-31 a.cap", "nothing was recorded until"},
        {"--since 00:05 --until 00:04 a.cap", "is before --since"},
        {"--run 11 a.cap", "there is no run 11"},
        {"--run 5-2 a.cap", "is not a run"},
        {"--since -1h", "select from files"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(shell_run("$SCOPETOP report %s 2>err", CASES[i].options), 2);
        assert_file_has("err", CASES[i].cause);
    }
}

TEST(input_with_no_times_is_read_whole_with_a_warning)
{
    char *const example = source_tree_path("examples/slow-kernel");
    assert_int_equal(shell_run("$SCOPETOP report --since -5m '%s' >out 2>err", example), 1);
    assert_file_has("err", "read whole");
    free(example);
}

TEST(times_are_read_as_people_type_them)
{
    const int64_t now = TAPE_START + 100 * HOUR;
    const struct time_span night = {TAPE_START - 2 * HOUR, TAPE_START + 4 * HOUR};
    const struct {
        const char *text;
        int64_t time;
    } cases[] = {
        {"03:10", TAPE_START + 190 * MINUTE},
        {"3:10:20.25", TAPE_START + 190 * MINUTE + 20250 * MILLISECOND},
        {"23:00", TAPE_START - HOUR},
        {"04:30", TAPE_START + 270 * MINUTE},
        {"-2h", now - 2 * HOUR},
        {"-1d", now - 24 * HOUR},
        {"90 min ago", now - 90 * MINUTE},
        {"now", now},
        {"today", TAPE_START + 96 * HOUR},
        {"yesterday 01:00", TAPE_START + 73 * HOUR},
        {"2026-01-02", TAPE_START + 24 * HOUR},
        {"2026-01-01T01:00:00Z", TAPE_START + HOUR},
        {"2026-01-01 09:00 +08:00", TAPE_START + HOUR},
        {"@1767225600.5", TAPE_START + SECOND / 2},
        {"1767225600", TAPE_START},
    };
    int64_t time = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!parse_moment(cases[i].text, now, night, &time) || time != cases[i].time)
            fail_msg("%s gave %s", cases[i].text, format_moment(time).text);
    static const char *const WRONG[] = {"",           "5", "25:00", "03:10x", "2026-02-30",
                                        "9999-01-01", "-", "-2x",   "@1e99",  "todayish"};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++)
        if (parse_moment(WRONG[i], now, night, &time))
            fail_msg("%s was taken for a time", WRONG[i]);
}

int main(void)
{
    setenv("TZ", "UTC", true);
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_window_has_whole_runs_at_its_start_and_stops_at_its_end),
        SHELL_TEST(seeking_gives_what_reading_it_all_gives),
        SHELL_TEST(an_incident_is_cut_out_with_its_log_lines),
        SHELL_TEST(a_selection_that_cannot_be_met_is_an_error),
        SHELL_TEST(input_with_no_times_is_read_whole_with_a_warning),
        SHELL_TEST(times_are_read_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
