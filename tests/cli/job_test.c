/* scopetop record -- COMMAND: the job notices nothing, and its failure is explained. */
#include <signal.h>
#include <unistd.h>

#include "capture/tape.h"
#include "model/diagnosis/verdict.h"
#include "support/terminal.h"

#define RECORD "$SCOPETOP record --force -o a.cap -- "

TEST(input_output_and_status_pass_through)
{
    assert_int_equal(shell_run("seq 200000 | gzip >in"), 0);
    assert_int_equal(shell_run(RECORD "sh -c 'cat; printf oops >&2; exit 42' <in >out 2>err"), 42);
    assert_int_equal(shell_run("cmp out in"), 0);
    assert_string_equal(buffer_text(shell_read("err")), "oops");

    assert_int_equal(shell_run(RECORD "sh -c 'echo a; echo b >&2; echo c' >out 2>&1"), 0);
    assert_string_equal(buffer_text(shell_read("out")), "a\nb\nc\n");
    assert_int_equal(shell_run("exec " RECORD "sh -c 'kill -TERM $$'"), -SIGTERM);
}

TEST(the_job_gets_no_descriptor_or_signal_setting_of_ours)
{
    const char *const look = "sh -c 'ls /proc/$$/fd; grep -E \"^Sig(Blk|Ign)\" /proc/self/status'";
    assert_int_equal(shell_run("trap '' HUP; %s >bare; " RECORD "%s >wrapped", look, look), 0);
    assert_int_equal(shell_run("diff bare wrapped"), 0);
}

TEST(a_reader_that_leaves_breaks_the_pipe)
{
    assert_int_equal(shell_run("{ " RECORD "yes; echo $? >status; } | head -n 1 >out"), 0);
    assert_file_has("status", "141");
}

TEST(a_capture_on_standard_output_moves_the_job_to_standard_error)
{
    assert_int_equal(shell_run("$SCOPETOP record -o - -- echo hello >a.cap 2>err"), 0);
    assert_string_equal(buffer_text(shell_read("err")), "hello\n");
    assert_int_equal(tape_replay("a.cap")->warning_count, 0);
}

TEST(a_command_that_cannot_run_is_named)
{
    assert_int_equal(shell_run(RECORD "./missing 2>err"), 127);
    assert_file_has("err", "cannot run ./missing: No such file");
    assert_int_equal(shell_run(RECORD "./err 2>err"), 126);
    assert_int_not_equal(access("a.cap", F_OK), 0);
}

TEST(a_signal_reaches_the_job_once)
{
    const struct shell recorder =
        shell_start("exec " RECORD "sh -c 'trap \"echo int\" INT; trap \"echo usr\" USR1; "
                    "trap \"exit 7\" TERM; echo up; while :; do read line; done' >out");
    AWAIT(shell_file_has("out", "up"));
    kill(-recorder.pid, SIGINT);
    AWAIT(shell_file_has("out", "int"));
    kill(recorder.pid, SIGUSR1);
    AWAIT(shell_file_has("out", "usr"));
    kill(recorder.pid, SIGTERM);
    assert_int_equal(shell_wait(recorder), 7);
    assert_string_equal(buffer_text(shell_read("out")), "up\nint\nusr\n");
}

TEST(the_job_and_its_output_outlive_the_recorder)
{
    const struct shell recorder = shell_start(
        "exec " RECORD "sh -c 'echo up; read line; seq 200000; echo done >&2' >out 2>err");
    AWAIT(shell_file_has("out", "up"));
    kill(recorder.pid, SIGKILL);
    assert_int_equal(shell_wait(recorder), -SIGKILL);
    shell_send_line(recorder);
    AWAIT(shell_file_has("err", "done") && shell_file_has("out", "\n200000\n"));
}

TEST(a_stopped_recorder_holds_no_job_back)
{
    const struct shell recorder =
        shell_start("exec " RECORD "sh -c 'echo up; read line; seq 300000' >out 2>err");
    AWAIT(shell_file_has("out", "up"));
    kill(recorder.pid, SIGSTOP);
    shell_send_line(recorder);
    AWAIT(shell_file_has("out", "\n300000\n"));
    kill(recorder.pid, SIGCONT);
    assert_int_equal(shell_wait(recorder), 0);
}

TEST(a_full_disk_does_not_end_the_job)
{
    const struct shell recorder = shell_start(
        "exec $SCOPETOP record -o /dev/full -- sh -c 'read line; echo done; exit 3' >out 2>err");
    AWAIT(shell_file_has("err", "No space left on device"));
    shell_send_line(recorder);
    assert_int_equal(shell_wait(recorder), 3);
    assert_file_has("out", "done");
}

TEST(a_job_at_a_terminal_sees_a_terminal)
{
    struct terminal *const terminal = terminal_start((struct launch){
        .arguments = WORDS("record", "-o", "a.cap", "--", "sh", "-c",
                           "stty size <&1; read line; test -t 1 && test -t 2 && echo got $line"),
        .width = 91,
        .height = 17});
    terminal_await(terminal, "17 91");
    terminal_type(terminal, "hello<Enter>");
    terminal_await(terminal, "got hello");
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
}

TEST(a_deadlock_is_named_from_records_and_output)
{
    const struct shell recorder =
        shell_start("exec " RECORD "$STANDIN --stall-at 100 --deadlock-at 604 >out 2>err");
    AWAIT(tape_count_records(tape_replay("a.cap")) == 100);
    shell_send_line(recorder);
    assert_int_equal(shell_wait(recorder), 1);
    assert_file_has("err", "FATAL");
    assert_file_has("err", "FAILED (reclaim-stalled, proven)");
    assert_int_equal(shell_run("$SCOPETOP report --json a.cap >report"), 1);
    assert_file_has("report", "reclaim-stalled");
    assert_file_has("report", "proven");
}

TEST(a_worker_whose_parent_has_exited_is_recorded)
{
    const struct shell recorder = shell_start(
        "exec " RECORD "sh -c '($STANDIN --stall-at 100 </dev/null &) ; read line' >out 2>err");
    AWAIT(tape_count_records(tape_replay("a.cap")) == 100);
    shell_send_line(recorder);
    AWAIT(kill((pid_t)tape_run(tape_replay("a.cap"), 0)->source->info.pid, SIGKILL) == 0);
    assert_int_equal(shell_wait(recorder), 0);
    assert_int_equal(tape_run(tape_replay("a.cap"), 0)->end.ending, ENDING_DIED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(input_output_and_status_pass_through),
        SHELL_TEST(the_job_gets_no_descriptor_or_signal_setting_of_ours),
        SHELL_TEST(a_reader_that_leaves_breaks_the_pipe),
        SHELL_TEST(a_capture_on_standard_output_moves_the_job_to_standard_error),
        SHELL_TEST(a_command_that_cannot_run_is_named),
        SHELL_TEST(a_signal_reaches_the_job_once),
        SHELL_TEST(the_job_and_its_output_outlive_the_recorder),
        SHELL_TEST(a_stopped_recorder_holds_no_job_back),
        SHELL_TEST(a_full_disk_does_not_end_the_job),
        SHELL_TEST(a_job_at_a_terminal_sees_a_terminal),
        SHELL_TEST(a_deadlock_is_named_from_records_and_output),
        SHELL_TEST(a_worker_whose_parent_has_exited_is_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
