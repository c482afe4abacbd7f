/* scopetop record, on processes and on files. */
#include <signal.h>
#include <unistd.h>

#include "capture/tape.h"
#include "model/diagnosis/verdict_rules.h"
#include "support/terminal.h"

static struct shell start_stalled_job(void)
{
    const struct shell job = shell_start("exec $STANDIN --stall-at 700 --hold-end --hold >job");
    AWAIT(shell_file_has("job", "stalled"));
    return job;
}

static struct shell start_recorder(struct shell job, const char *options)
{
    const struct shell recorder =
        shell_start("exec $SCOPETOP record -o a.cap %s -p %d 2>err", options, job.pid);
    AWAIT(tape_count_records(tape_replay("a.cap")) == 700);
    return recorder;
}

TEST(each_stop_signal_ends_the_capture_cleanly)
{
    const struct shell job = start_stalled_job();
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        unlink("a.cap");
        const struct shell recorder = start_recorder(job, "");
        kill(recorder.pid, signals[i]);
        assert_int_equal(shell_wait(recorder), 0);
        assert_false(tape_has_warning(tape_replay("a.cap"), "cut short"));
        assert_true(tape_has_warning(tape_replay("a.cap"), "stopped during a run"));
    }
}

TEST(a_stall_survives_a_killed_recorder)
{
    const struct shell recorder = start_recorder(start_stalled_job(), "");
    AWAIT(verdict_kind_of(tape_run(tape_replay("a.cap"), 0)) == VERDICT_NO_PROGRESS);
    kill(recorder.pid, SIGKILL);
    assert_int_equal(shell_wait(recorder), -SIGKILL);
    assert_int_equal(shell_run("$SCOPETOP report a.cap >out 2>err"), 1);
    assert_file_has("out", "standin.cpp:30");
    assert_file_has("err", "cut short");
}

TEST(the_replay_reports_what_a_watcher_saw)
{
    const struct shell job = start_stalled_job();
    assert_int_equal(shell_run("$SCOPETOP record --once -o a.cap -p %d", job.pid), 0);
    assert_int_equal(shell_run("$SCOPETOP report --json -p %d >live", job.pid), 1);
    assert_int_equal(shell_run("$SCOPETOP report --json a.cap >replayed 2>err"), 1);
    assert_file_has("replayed", "no-progress");
    /* Each looked at another time, and for another few milliseconds. */
    assert_int_equal(shell_run("for f in live replayed; do sed -E 's/[0-9.]+ m?s\\b//g; "
                               "/\"(first_seen|last_seen|still_for|started|age_s|timeout_in_s)/d' "
                               "$f >$f.timeless; done; "
                               "diff live.timeless replayed.timeless"),
                     0);
}

TEST(the_recording_ends_with_its_process)
{
    const struct shell job = start_stalled_job();
    const struct shell recorder = start_recorder(job, "");
    shell_send_line(job);
    AWAIT(tape_count_records(tape_replay("a.cap")) == 2000);
    shell_send_line(job);
    AWAIT(tape_run(tape_replay("a.cap"), 0)->end.ending == ENDING_SEEN);
    shell_send_line(job);
    assert_int_equal(shell_wait(job), 0);
    assert_int_equal(shell_wait(recorder), 0);
    assert_int_equal(verdict_kind_of(tape_run(tape_replay("a.cap"), 0)), VERDICT_FINISHED);
}

TEST(a_terminal_gets_a_status_line)
{
    const struct label pid = label_of("%d", start_stalled_job().pid);
    struct terminal *const terminal = terminal_start(
        (struct launch){.arguments = WORDS("record", "-o", "a.cap", "-p", pid.text)});
    terminal_await(terminal, "recording: 1 run, 700 records");
    terminal_signal(terminal, SIGINT);
    assert_int_equal(terminal_wait(terminal), 0);
    assert_shows(terminal_text(terminal), "recorded 1 run, 700 records");
    assert_lacks(terminal_text(terminal), "recording:");
    terminal_close(terminal);
}

TEST(files_convert_and_report_the_same)
{
    assert_int_equal(shell_run("$STANDIN --devices 2 --drop-buffer 2 --records 30000 >job 2>&1"),
                     0);
    assert_int_equal(shell_run("$SCOPETOP record -o - rank0 rank1 >a.cap"), 0);
    assert_int_equal(shell_run("$SCOPETOP report --json rank0 rank1 >direct"), 1);
    assert_int_equal(shell_run("$SCOPETOP report --json - <a.cap >replayed"), 1);
    assert_int_equal(shell_run("diff direct replayed"), 0);

    assert_int_equal(shell_run("$SCOPETOP record -o b.cap rank0 && cat a.cap b.cap >c.cap"), 0);
    assert_int_equal(tape_count_records(tape_replay("c.cap")), 3 * (30000 - 512));
}

TEST(a_full_disk_leaves_a_readable_file)
{
    assert_int_equal(shell_run("$STANDIN --records 200000 >job 2>&1"), 0);
    assert_int_equal(shell_run("$SCOPETOP record -o /dev/full rank0 2>err"), 2);
    assert_file_has("err", "cannot write /dev/full: No space left on device");

    assert_int_equal(shell_run("ulimit -f 16; $SCOPETOP record -o a.cap rank0 2>err"), 2);
    assert_file_has("err", "cannot write a.cap: File too large");
    assert_in_range(tape_count_records(tape_replay("a.cap")), 1, 199999);
    assert_false(tape_has_warning(tape_replay("a.cap"), "damaged"));
}

TEST(a_mistake_destroys_nothing_and_leaves_nothing)
{
    scratch_write("kept", "precious", 8);
    assert_int_equal(shell_run("$SCOPETOP record -o kept -- touch ran 2>err"), 2);
    assert_file_has("err", "--force");
    assert_int_equal(shell_run("$SCOPETOP record --force -o kept ./kept 2>err"), 2);
    assert_int_equal(shell_run("$SCOPETOP record --force -o kept missing 2>err"), 2);
    assert_file_has("kept", "precious");
    assert_int_equal(shell_run("$SCOPETOP record -o a.cap kept 2>err"), 2);
    assert_int_equal(shell_run("test ! -e a.cap && test ! -e ran"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(each_stop_signal_ends_the_capture_cleanly),
        SHELL_TEST(a_stall_survives_a_killed_recorder),
        SHELL_TEST(the_replay_reports_what_a_watcher_saw),
        SHELL_TEST(the_recording_ends_with_its_process),
        SHELL_TEST(a_terminal_gets_a_status_line),
        SHELL_TEST(files_convert_and_report_the_same),
        SHELL_TEST(a_full_disk_leaves_a_readable_file),
        SHELL_TEST(a_mistake_destroys_nothing_and_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
