/* A capture as its parts: --keep, --append, removed parts, a full disk and a slow reader. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/timed_tape.h"
#include "support/report.h"

enum {
    KEEP = 128 << 10
};

static void record_runs(struct capture_writer *writer, uint64_t first, uint64_t last)
{
    for (uint64_t number = first; number <= last; number++)
        tape_record_run(writer, (struct timed_run_plan){number, 2, 200, false});
}

/* Deflate can't shrink these, so that a few fill a part or the backlog. */
static void send_noise(struct capture_writer *writer, size_t length, uint64_t *seed)
{
    char *const text = memory_new(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(1 + random_below(seed, 255));
    struct source_info info = source_info_new(SOURCE_LOG, text);
    tape_now += SECOND;
    tape_send(capture_writer_sink(writer),
              (struct feed_event){EVENT_SOURCE_SEEN, 2, .time = tape_now, .source_info = &info});
    tape_send(capture_writer_sink(writer),
              (struct feed_event){EVENT_SOURCE_GONE, 2, .time = tape_now});
    tape_flush(writer);
    free(text);
}

static void record_one_run_in_parts(void)
{
    struct capture_writer *const writer =
        tape_open_live((struct capture_options){.max_size = 4096});
    tape_record_run(writer, (struct timed_run_plan){1, 100, 200, false});
    assert_true(capture_writer_output(writer)->parts.count > 5);
    tape_close(writer);
}

TEST(any_part_or_set_of_parts_gives_the_whole_capture)
{
    record_one_run_in_parts();
    assert_int_equal(shell_run("cat a.cap* | $SCOPETOP report --json - >whole"), 0);
    assert_file_has("whole", "20000");
    static const char *const NAMINGS[] = {"a.cap", "$(ls -r a.cap*)", "a.cap.part0003",
                                          "a.cap.part0004 ./a.cap a.cap", "."};
    for (size_t i = 0; i < COUNT_OF(NAMINGS); i++)
        assert_int_equal(shell_run("$SCOPETOP report --json %s 2>&1 | cmp - whole", NAMINGS[i]), 0);
    assert_int_equal(
        shell_run("gzip a.cap a.cap.part0003; $SCOPETOP report --json a.cap* 2>&1 | cmp - whole"),
        0);
}

TEST(a_removed_part_is_a_gap_and_no_loss)
{
    record_one_run_in_parts();
    static const char *const REMOVED[] = {"a.cap.part0003", "a.cap"};
    for (size_t i = 0; i < COUNT_OF(REMOVED); i++) {
        assert_return_code(unlink(REMOVED[i]), 0);
        struct report report = REPORT("a.cap");
        assert_int_equal(report.program.status, 0);
        assert_field(&report, "/runs/0/verdict/kind", "finished");
        assert_field(&report, "/runs/0/ledger/collected", "20000");
        assert_field(&report, "/runs/0/ledger/lost", "0");
        assert_field(&report, "/gaps/0/cause", "removed");
        report_free(&report);
    }
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out 2>err"), 0);
    assert_file_has("err", "a.cap is absent");
    assert_file_has("err", "a.cap.part0003 is absent");
    assert_file_has("out", "record 19,999");
    assert_file_has("out", "#19999");
    assert_file_has("out", "in a gap of the capture");
    assert_int_equal(
        shell_run("$SCOPETOP record -o b.cap a.cap 2>err && $SCOPETOP report b.cap >out 2>err"), 0);
    assert_file_has("err", "a.cap.part0003 is absent");
}

TEST(a_run_whose_end_was_removed_is_not_called_running)
{
    record_one_run_in_parts();
    assert_int_equal(shell_run("rm a.cap.part*; $SCOPETOP report --json a.cap >out 2>err"), 0);
    assert_file_has("out", "end-not-seen");
    assert_file_has("err", "goes on in a later part");
}

TEST(a_run_whose_last_records_were_removed_did_not_die)
{
    struct capture_writer *const writer =
        tape_open_live((struct capture_options){.max_size = 4096});
    const struct sink sink = capture_writer_sink(writer);
    struct counters counters = counters_new(COLLECTOR_SCOPE_STATS);
    tape_begin_run(sink, 1, 1, tape_now);
    tape_send_records(sink, (struct stretch){1, 1, 0, 20000, 20000, tape_now});
    const int last = capture_writer_output(writer)->parts.count;
    while (capture_writer_output(writer)->parts.count < last + 2)
        tape_flush(writer);
    counters.total = counters.collected = 20000;
    tape_send(sink, (struct feed_event){EVENT_COUNTERS, 1, 1, tape_now, .counters = &counters});
    tape_end_run(sink, 1, 1, tape_now);
    tape_close(writer);
    assert_int_equal(
        shell_run("rm -f a.cap.part%04d a.cap.part%04d; $SCOPETOP report a.cap >out 2>err", last,
                  last + 1),
        0);
    assert_file_has("out", "in a gap of the capture");
}

TEST(damage_within_a_part_is_still_a_loss)
{
    record_one_run_in_parts();
    /* Frames vary in length, and a cut between two of them shows only in the next part. */
    assert_int_equal(shell_run("truncate -s 1000 a.cap.part0003; echo junk >>a.cap.part0003"), 0);
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out 2>err"), 1);
    assert_file_has("err", "a.cap.part0003: cut short or damaged");
}

TEST(keep_removes_the_oldest_parts_and_failures_last)
{
    struct capture_writer *writer = tape_open_live((struct capture_options){.keep = KEEP});
    record_runs(writer, 1, 60);
    tape_record_run(writer, (struct timed_run_plan){61, 100, 200, true});
    for (uint64_t number = 62; number <= 900; number++) {
        record_runs(writer, number, number);
        assert_in_range(tape_disk_use(), 1, KEEP);
        if (number % 300 != 0)
            continue;
        tape_close(writer); /* the next recorder must know from the files which to spare */
        writer = tape_open_live((struct capture_options){.keep = KEEP, .append = true});
    }
    tape_close(writer);
    assert_int_not_equal(access("a.cap", F_OK), 0);
    struct report report = REPORT("--run", "61", "a.cap");
    assert_field(&report, "/runs/0/verdict/kind", "tensormap-full");
    assert_field(&report, "/runs/0/records", "20000");
    report_free(&report);
    assert_int_equal(shell_run("$SCOPETOP report --run 900 a.cap >out 2>err"), 0);
}

TEST(keep_holds_whatever_comes)
{
    uint64_t seed = 1;
    struct capture_writer *const writer =
        tape_open_live((struct capture_options){.keep = KEEP, .max_size = 1 << 30});
    for (int i = 0; i < 100; i++) {
        capture_writer_note_failure(writer, tape_now);
        send_noise(writer, random_below(&seed, 2) ? random_below(&seed, KEEP) : 100, &seed);
        assert_in_range(tape_disk_use(), 1, KEEP);
    }
    send_noise(writer, (size_t)2 * KEEP, &seed);
    tape_close(writer);
    assert_in_range(tape_disk_use(), 1, KEEP);
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out 2>err"), 0);
    assert_file_has("err", "too large for --keep");
}

TEST(keep_removes_only_its_own_parts)
{
    tape_close(tape_open("other", 0));
    struct capture_writer *writer = tape_open_live((struct capture_options){.keep = KEEP});
    record_runs(writer, 1, 1);
    assert_int_equal(
        shell_run("echo notes >a.cap.part0002; cp other a.cap.part0003; echo x >a.cap.old"), 0);
    record_runs(writer, 2, 200);
    assert_int_equal(shell_run("rm -f a.cap.part0004; echo mine >a.cap.part0004"), 0);
    tape_close(writer);
    writer = tape_open_live((struct capture_options){.keep = KEEP, .append = true});
    record_runs(writer, 201, 900);
    tape_close(writer);
    assert_int_not_equal(access("a.cap.part0005", F_OK), 0);
    assert_int_equal(shell_run("grep -q notes a.cap.part0002 && cmp other a.cap.part0003 && "
                               "grep -q mine a.cap.part0004 && test -e a.cap.old"),
                     0);
}

TEST(append_carries_on_after_a_cut_at_any_byte)
{
    struct capture_writer *writer = tape_open_live((struct capture_options){0});
    record_runs(writer, 1, 1);
    const size_t whole = shell_read("a.cap")->length;
    tape_close(writer);
    size_t length = 0;
    char *const bytes = scratch_read("a.cap", &length);
    for (size_t cut = whole; cut <= length; cut++) {
        scratch_write("a.cap", bytes, cut);
        tape_now = TAPE_START + 60 * SECOND;
        writer = tape_open_live((struct capture_options){.append = true});
        record_runs(writer, 2, 2);
        tape_close(writer);
        const struct session *const session = tape_replay("a.cap");
        assert_int_equal(tape_count_records(session), 800);
        assert_false(session->lost_input);
        assert_int_equal(session->gaps.count, 1);
        assert_int_equal(session->gaps.items[0].cause, GAP_RESTART);
        assert_int_equal(session->gaps.items[0].from, TAPE_START + 2 * SECOND);
        assert_int_equal(session->gaps.items[0].to, TAPE_START + 60 * SECOND);
    }
    free(bytes);
}

TEST(append_carries_on_a_capture_of_version_1_0)
{
    char *const old = source_tree_path("tests/capture/version1.capture");
    const int64_t records = tape_count_records(tape_replay(old));
    assert_int_equal(shell_run("cat '%s' >a.cap", old), 0);
    free(old);
    struct capture_writer *const writer = tape_open_live((struct capture_options){.append = true});
    record_runs(writer, 77, 77);
    tape_close(writer);
    assert_int_equal(tape_count_records(tape_replay("a.cap")), records + 400);
}

TEST(two_recorders_cannot_write_one_capture)
{
    struct capture_writer *const writer =
        tape_open_live((struct capture_options){.max_size = 4096});
    for (uint64_t last = 1; last <= 50; last += 49) {
        record_runs(writer, last == 1 ? 1 : 2, last);
        struct error error;
        assert_null(capture_writer_open(&(struct capture_options){.path = "a.cap", .append = true},
                                        &error));
        assert_non_null(strstr(error.text, "another scopetop is recording"));
        assert_null(
            capture_writer_open(&(struct capture_options){.path = "a.cap", .force = true}, &error));
    }
    assert_true(capture_writer_output(writer)->parts.count > 1);
    tape_close(writer);
    assert_int_equal(shell_run("echo text >b; $SCOPETOP record --append -o b -- true 2>err"), 2);
    assert_file_has("err", "b is not a capture");
}

/* Fills the backlog twice over, with a failed run in the middle and good ones at both ends. */
static void record_too_much(struct capture_writer *writer)
{
    uint64_t seed = 2;
    record_runs(writer, 2, 2);
    for (int i = 0; i < 32; i++) {
        send_noise(writer, BACKLOG_LIMIT / 16, &seed);
        if (i == 8)
            tape_record_run(writer, (struct timed_run_plan){3, 2, 200, true});
        assert_in_range(capture_writer_output(writer)->backlog.bytes, 1, BACKLOG_LIMIT);
    }
    record_runs(writer, 4, 4);
}

static void assert_gap_spared_the_failure(enum gap_cause cause)
{
    const struct session *const session = tape_replay("a.cap");
    const struct source *const source = session_find_source(session, 1);
    assert_false(session->lost_input);
    assert_true(session->gaps.count > 0);
    assert_int_equal(session->gaps.items[0].cause, cause);
    assert_true(source_find_run(source, 3)->failed);
    assert_int_equal(source_find_run(source, 3)->records, 400);
    assert_int_equal(source_find_run(source, 4)->records, 400);
}

TEST(a_full_disk_is_waited_out)
{
    struct capture_writer *const writer = tape_open_live((struct capture_options){0});
    record_runs(writer, 1, 1);
    const int fd = capture_writer_output(writer)->parts.fd;
    const int file = dup(fd);
    const int full = open("/dev/full", O_WRONLY);
    assert_return_code(dup2(full, fd), 0);
    record_too_much(writer);
    assert_return_code(dup2(file, fd), 0);
    tape_flush(writer);
    tape_close(writer);
    close(file);
    close(full);
    assert_gap_spared_the_failure(GAP_DISK_FULL);
    assert_null(source_find_run(session_find_source(tape_replay("a.cap"), 1), 2));
}

TEST(a_reader_that_has_frozen_blocks_nothing)
{
    assert_return_code(mkfifo("pipe", 0600), 0);
    const struct shell reader = shell_start("exec 3<pipe; read line; cat <&3 >a.cap");
    struct capture_writer *const writer = tape_open_live((struct capture_options){.path = "pipe"});
    send_noise(writer, 1 << 20, &(uint64_t){3});
    record_too_much(writer);
    shell_send_line(reader);
    struct error error;
    AWAIT(capture_writer_retry(writer, &error) && !capture_writer_output(writer)->backlog.bytes);
    tape_close(writer);
    assert_int_equal(shell_wait(reader), 0);
    assert_gap_spared_the_failure(GAP_SLOW_READER);
}

TEST(a_recording_goes_on_when_its_file_is_removed)
{
    struct capture_writer *const writer = tape_open_live((struct capture_options){0});
    record_runs(writer, 1, 1);
    assert_return_code(unlink("a.cap"), 0);
    tape_record_run(writer, (struct timed_run_plan){2, 2, 200, true});
    tape_close(writer);
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out 2>err"), 1);
    assert_file_has("out", "tensormap-full");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(any_part_or_set_of_parts_gives_the_whole_capture),
        SHELL_TEST(a_removed_part_is_a_gap_and_no_loss),
        SHELL_TEST(a_run_whose_end_was_removed_is_not_called_running),
        SHELL_TEST(a_run_whose_last_records_were_removed_did_not_die),
        SHELL_TEST(damage_within_a_part_is_still_a_loss),
        SHELL_TEST(keep_removes_the_oldest_parts_and_failures_last),
        SHELL_TEST(keep_holds_whatever_comes),
        SHELL_TEST(keep_removes_only_its_own_parts),
        SHELL_TEST(append_carries_on_after_a_cut_at_any_byte),
        SHELL_TEST(append_carries_on_a_capture_of_version_1_0),
        SHELL_TEST(two_recorders_cannot_write_one_capture),
        SHELL_TEST(a_full_disk_is_waited_out),
        SHELL_TEST(a_reader_that_has_frozen_blocks_nothing),
        SHELL_TEST(a_recording_goes_on_when_its_file_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
