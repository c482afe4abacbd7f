/* scopetop record -- COMMAND is invisible: files, pipes, terminal modes and job control. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/tape.h"
#include "support/terminal.h"

#define RECORD "$SCOPETOP record --force -o a.cap -- "

static void assert_capture_has_failure(void)
{
    assert_int_equal(shell_run("$SCOPETOP report --json a.cap >report 2>report.err"), 1);
    assert_int_equal(shell_run("test $(grep -o '\"kind\": *\"reclaim-stalled' report | wc -l) = 1"),
                     0);
}

/* A job outlives a killed recorder. So one that loops needs a file, which goes with the folder. */
static struct terminal *start_at_terminal(const char *script)
{
    return terminal_start(
        (struct launch){.arguments = WORDS("record", "-o", "a.cap", "--", "sh", "-c", script)});
}

TEST(a_file_is_the_jobs_own_and_only_what_it_adds_is_searched)
{
    tape_copy_failure_log();
    assert_int_equal(
        shell_run(RECORD "sh -c 'test -f /dev/stdout && test -f /dev/stderr' >out 2>err"), 0);
    assert_int_equal(shell_run("cp failure.log out; " RECORD
                               "echo fine >>out && $SCOPETOP report a.cap >report"),
                     0);
    assert_int_equal(shell_run(RECORD "cat failure.log >>out 2>err"), 0);
    assert_capture_has_failure();
}

TEST(a_failure_is_found_wherever_the_output_goes)
{
    tape_copy_failure_log();
    static const char *const WAYS[] = {">/dev/null 2>&1", "2>err | cat >out", "2>&1 | cat >out",
                                       ">out 2>&1"};
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        assert_int_equal(shell_run(RECORD "sh -c 'seq 100000; cat failure.log' %s", WAYS[i]), 0);
        assert_capture_has_failure();
    }
}

TEST(a_write_error_reaches_the_job)
{
    assert_int_equal(shell_run(RECORD "seq 100000 >/dev/full 2>err"), 1);
    assert_file_has("err", "No space left on device");
    assert_int_equal(
        shell_run("trap '' PIPE; { " RECORD "yes 2>err; echo $? >status; } | head -n 1 >out"), 0);
    assert_string_equal(buffer_text(shell_read("status")), "1\n");
    assert_file_has("err", "Broken pipe");
}

TEST(a_blocked_output_does_not_block_the_other)
{
    const struct shell recorder = shell_start(
        "exec 3<&0; { " RECORD
        "sh -c 'seq 1000000 & seq 200000 >&2; wait' 2>&1 >&4 </dev/null | cat >err; } 4>&1 | "
        "{ read line <&3; cat >out; }");
    AWAIT(shell_file_has("err", "\n200000\n"));
    shell_send_line(recorder);
    assert_int_equal(shell_wait(recorder), 0);
    assert_file_has("out", "\n1000000\n");
}

TEST(output_that_was_skipped_is_mentioned_and_its_end_is_searched)
{
    tape_copy_failure_log();
    const struct shell recorder =
        shell_start("exec " RECORD "sh -c 'touch up; read line; yes 0123456789 | head -c 40000000; "
                    "echo; cat failure.log; touch done' >/dev/null 2>err");
    AWAIT(access("up", F_OK) == 0);
    kill(recorder.pid, SIGSTOP);
    shell_send_line(recorder);
    AWAIT(access("done", F_OK) == 0);
    kill(recorder.pid, SIGCONT);
    assert_int_equal(shell_wait(recorder), 0);
    assert_file_has("err", "some was not searched");
    assert_capture_has_failure();
}

TEST(modes_that_the_job_sets_on_its_output_rule_its_keys)
{
    struct terminal *const terminal = start_at_terminal(
        "modes=$(stty -g); stty -icanon -echo <&1; echo ready; echo got $(head -c 1); "
        "echo also $(head -c 1 </dev/tty); stty $modes");
    terminal_await(terminal, "ready");
    terminal_type(terminal, "x");
    terminal_await(terminal, "got x");
    terminal_type(terminal, "y");
    assert_int_equal(terminal_wait(terminal), 0);
    assert_string_equal(buffer_text(terminal_received(terminal)), "ready\r\ngot x\r\nalso y\r\n");
    assert_true(terminal_is_restored(terminal));
    terminal_close(terminal);
}

TEST(a_terminal_keeps_the_order_of_output_and_is_searched)
{
    tape_copy_failure_log();
    struct terminal *const terminal =
        start_at_terminal("echo a; echo b >&2; echo c; cat failure.log >&2; exit 3");
    assert_int_equal(terminal_wait(terminal), W_EXITCODE(3, 0));
    assert_memory_equal(terminal_received(terminal)->bytes, "a\r\nb\r\nc\r\n", 9);
    terminal_close(terminal);
    assert_capture_has_failure();
}

TEST(each_resize_reaches_the_job_once_with_the_new_size)
{
    scratch_write_text("hold", "");
    struct terminal *const terminal = start_at_terminal(
        "trap 'stty size <&2 >>sizes' WINCH; echo ready; while test -e hold; do sleep 0.01; done");
    terminal_await(terminal, "ready");
    struct buffer sizes = {0};
    for (int width = 81; width <= 100; width++) {
        terminal_resize(terminal, width, 24);
        buffer_format(&sizes, "24 %d\n", width);
        AWAIT(shell_read("sizes")->length >= sizes.length);
        assert_string_equal(shell_read("sizes")->bytes, sizes.bytes);
    }
    buffer_free(&sizes);
    unlink("hold");
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
}

TEST(ctrl_z_stops_the_job_and_ctrl_c_ends_it)
{
    struct terminal *const terminal =
        start_at_terminal("echo $$ >job; echo ready; exec sed s/^/got-/");
    terminal_await(terminal, "ready");
    terminal_type(terminal, "\x1a");
    assert_int_equal(terminal_wait(terminal), W_STOPCODE(SIGTSTP));
    assert_int_equal(shell_run("grep -q '^State:.T' /proc/$(cat job)/status"), 0);

    terminal_signal_group(terminal, SIGCONT);
    terminal_type(terminal, "more<Enter>");
    terminal_await(terminal, "got-more");
    terminal_type(terminal, "\x03");
    assert_int_equal(terminal_wait(terminal), SIGINT);
    assert_true(terminal_is_restored(terminal));
    terminal_close(terminal);
}

TEST(killing_the_shells_job_ends_the_command)
{
    scratch_write_text("hold", "");
    struct terminal *const terminal = start_at_terminal(
        "trap 'touch ended; exit' HUP; echo ready; while test -e hold; do sleep 0.01; done");
    terminal_await(terminal, "ready");
    terminal_signal_group(terminal, SIGKILL);
    assert_int_equal(terminal_wait(terminal), SIGKILL);
    AWAIT(access("ended", F_OK) == 0);
    terminal_close(terminal);
}

TEST(a_worker_that_the_job_leaves_at_a_terminal_lives_on)
{
    scratch_write_text("hold", "");
    struct terminal *const terminal =
        start_at_terminal("(while test -e hold; do sleep 0.01; done; echo alive) &");
    assert_int_equal(terminal_wait(terminal), 0);
    assert_true(terminal_is_restored(terminal));
    unlink("hold");
    terminal_await(terminal, "alive");
    terminal_close(terminal);
}

TEST(a_mistyped_command_leaves_the_old_capture)
{
    assert_int_equal(
        shell_run(
            "$STANDIN --records 20000 >job && $SCOPETOP record --max-size 4K -o a.cap rank0 && "
            "test -e a.cap.part0002 && cat a.cap* >before"),
        0);
    assert_int_equal(shell_run(RECORD "pyhton job.py 2>err"), 127);
    assert_int_equal(shell_run("$SCOPETOP record --append -o a.cap -- pyhton 2>err"), 127);
    assert_int_equal(shell_run("$SCOPETOP record --force -o a.cap job 2>err"), 2);
    assert_int_equal(shell_run("$SCOPETOP record --force -o a.cap rank0 job 2>err"), 2);
    assert_int_equal(shell_run("$SCOPETOP record --force -o a.cap a.cap.part0002 2>err"), 2);
    assert_int_equal(
        shell_run("$SCOPETOP record --force --listen 127.0.0.1:x -o a.cap -- true 2>err"), 2);
    assert_int_equal(shell_run("$SCOPETOP report -o a.cap.part0002 a.cap 2>err"), 2);
    assert_int_equal(shell_run("cat a.cap* | cmp - before"), 0);
}

TEST(an_input_inside_a_folder_is_no_output)
{
    char *const example = source_tree_path("examples/slow-kernel");
    assert_int_equal(
        shell_run("cp -r '%s' run && chmod -R u+w run && ln -s run/run.log link", example), 0);
    static const char *const OUTPUTS[] = {"run/scope_stats/scope_stats.jsonl", "run/run.log",
                                          "link"};
    static const char *const COMMANDS[] = {"report", "export --force --to csv", "record --force"};
    for (size_t i = 0; i < COUNT_OF(OUTPUTS) * COUNT_OF(COMMANDS); i++) {
        assert_int_equal(shell_run("$SCOPETOP %s -o %s run 2>err", COMMANDS[i / COUNT_OF(OUTPUTS)],
                                   OUTPUTS[i % COUNT_OF(OUTPUTS)]),
                         2);
        assert_file_has("err", "both an input and the output");
    }
    assert_int_equal(shell_run("diff -r '%s' run", example), 0);
    assert_int_equal(shell_run("mkdir -p tree/rank0 && cp -r run tree/rank0/d0 && "
                               "$SCOPETOP export --force --to jsonl -o tree tree/rank0 2>err"),
                     2);
    assert_file_has("err", "both an input and the output");
    for (int i = 0; i < 2; i++)
        assert_int_equal(shell_run("$SCOPETOP report -o run/report.txt run"), 1);
    free(example);
}

TEST(a_named_log_is_recorded_and_holds_nothing_open)
{
    tape_copy_failure_log();
    assert_int_equal(
        shell_run("$SCOPETOP record --log job.log -o a.cap -- cp failure.log job.log 2>err"), 0);
    assert_capture_has_failure();
    assert_int_equal(shell_run("$SCOPETOP record --force --log job.log -o a.cap -- true 2>err"), 0);
    assert_capture_has_failure();
    assert_int_equal(
        shell_run(
            "$SCOPETOP record --force --log job.log -o a.cap -- cat failure.log >job.log 2>err"),
        0);
    assert_capture_has_failure();
    assert_int_equal(shell_run("$SCOPETOP record --force --log never.log -o a.cap -- true 2>err"),
                     0);
    assert_file_has("err", "never.log");

    const struct shell job = shell_start("exec $STANDIN --hold >job");
    AWAIT(shell_file_has("job", "done"));
    const struct shell recorder =
        shell_start("rm a.cap; exec $SCOPETOP record --log job.log -o a.cap -p %d 2>err", job.pid);
    AWAIT(shell_run("$SCOPETOP report a.cap >out 2>&1") == 1);
    shell_send_line(job);
    assert_int_equal(shell_wait(job), 0);
    assert_int_equal(shell_wait(recorder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_file_is_the_jobs_own_and_only_what_it_adds_is_searched),
        SHELL_TEST(a_failure_is_found_wherever_the_output_goes),
        SHELL_TEST(a_write_error_reaches_the_job),
        SHELL_TEST(a_blocked_output_does_not_block_the_other),
        SHELL_TEST(output_that_was_skipped_is_mentioned_and_its_end_is_searched),
        SHELL_TEST(modes_that_the_job_sets_on_its_output_rule_its_keys),
        SHELL_TEST(a_terminal_keeps_the_order_of_output_and_is_searched),
        SHELL_TEST(each_resize_reaches_the_job_once_with_the_new_size),
        SHELL_TEST(ctrl_z_stops_the_job_and_ctrl_c_ends_it),
        SHELL_TEST(killing_the_shells_job_ends_the_command),
        SHELL_TEST(a_worker_that_the_job_leaves_at_a_terminal_lives_on),
        SHELL_TEST(a_mistyped_command_leaves_the_old_capture),
        SHELL_TEST(an_input_inside_a_folder_is_no_output),
        SHELL_TEST(a_named_log_is_recorded_and_holds_nothing_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
