/* A recorder that is left on: --on-failure, --listen, restarts, and a frozen terminal. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "app/failure_hook.h"
#include "capture/tape.h"
#include "model/diagnosis/verdict_rules.h"
#include "support/terminal.h"

#define RECORD "$SCOPETOP record -o a.cap "
#define NOTE_CALL                                                                                  \
    "--on-failure 'cat >report; echo \"$SCOPETOP_KIND $# $SCOPETOP_CAPTURE\" >>calls' "

static struct shell start_job(const char *options, const char *event)
{
    const struct shell job = shell_start("exec $STANDIN %s >job 2>/dev/null", options);
    AWAIT(shell_file_has("job", event));
    return job;
}

TEST(a_failure_in_records_and_log_calls_the_hook_once)
{
    const struct shell recorder =
        shell_start("exec " RECORD NOTE_CALL
                    "--stall-after 1h -- $STANDIN --stall-at 100 --deadlock-at 604 >out 2>err");
    AWAIT(tape_count_records(tape_replay("a.cap")) == 100);
    shell_send_line(recorder);
    assert_int_equal(shell_wait(recorder), 1);
    assert_string_equal(buffer_text(shell_read("calls")), "reclaim-stalled 0 a.cap\n");
    assert_file_has("report", "\"schema\": 1");
    assert_file_has("report", "standin.cpp");
}

TEST(a_failure_known_only_from_the_log_calls_it_and_it_is_waited_for)
{
    tape_copy_failure_log();
    assert_int_equal(
        shell_run(
            RECORD
            "--on-failure 'sleep 0.3; cat >report; echo noise' -- cat failure.log >out 2>err"),
        0);
    assert_file_has("report", "reclaim-stalled");
    assert_int_equal(shell_run("cmp out failure.log"), 0);
}

TEST(a_healthy_job_calls_nothing_and_a_crash_does)
{
    assert_int_equal(shell_run(RECORD NOTE_CALL
                               "--stall-after 1h -- sh -c '$STANDIN --runs 3; exit 4' >out 2>err"),
                     4);
    assert_int_not_equal(access("calls", F_OK), 0);
    assert_int_equal(
        shell_run("ulimit -c 0; exec " RECORD NOTE_CALL "--force -- sh -c 'kill -SEGV $$' 2>err"),
        -SIGSEGV);
    assert_string_equal(buffer_text(shell_read("calls")), "command-crashed 0 a.cap\n");
}

TEST(a_stall_calls_it_while_the_job_hangs_and_it_blocks_nothing)
{
    scratch_write_text("hold", "");
    const struct shell job = start_job("--stall-at 700 --hold", "stalled");
    const struct shell recorder =
        shell_start("exec " RECORD "--stall-after 200ms --hook-timeout 1h -p %d --on-failure "
                    "'echo $SCOPETOP_KIND $SCOPETOP_PID >>calls; while test -e hold; do sleep "
                    "0.01; done' 2>err",
                    job.pid);
    AWAIT(shell_file_has("calls", label_of("no-progress %d\n", job.pid).text));
    shell_send_line(job);
    AWAIT(tape_count_records(tape_replay("a.cap")) == 2000);
    unlink("hold");
    kill(recorder.pid, SIGTERM);
    assert_int_equal(shell_wait(recorder), 0);
}

TEST(a_hook_is_limited_in_time_and_rate)
{
    tape_copy_failure_log();
    assert_int_equal(
        shell_run(RECORD
                  "--hook-timeout 100ms --on-failure 'sleep 1000' -- cat failure.log >out 2>err"),
        0);
    assert_file_has("err", "killed after its time limit");

    assert_int_equal(shell_run("for i in $(seq 100); do cat failure.log; done >many.log"), 0);
    assert_int_equal(
        shell_run(RECORD
                  "--force --on-failure 'printf x >>calls; exit 9' -- cat many.log >out 2>err"),
        0);
    assert_in_range(shell_read("calls")->length, HOOK_BURST, 2 * HOOK_BURST);
    assert_file_has("err", "too many failures");
    assert_file_has("err", "exited with status 9");
}

TEST(a_restart_repeats_no_record_failure_or_call)
{
    tape_copy_failure_log();
    const struct shell job = start_job("--stall-at 700 --hold", "stalled");
    for (size_t restarts = 0; restarts < 3; restarts++) {
        const struct shell recorder = shell_start(
            "exec " RECORD NOTE_CALL "--append --stall-after 1h --log failure.log -p %d 2>err",
            job.pid);
        AWAIT(tape_replay("a.cap")->gaps.count == restarts &&
              shell_file_has("calls", "reclaim-stalled"));
        const size_t length = shell_read("a.cap")->length;
        AWAIT(shell_read("a.cap")->length > length &&
              tape_count_records(tape_replay("a.cap")) == 700);
        kill(recorder.pid, SIGKILL);
        assert_int_equal(shell_wait(recorder), -SIGKILL);
    }
    const struct session *const session = tape_replay("a.cap");
    assert_false(session->lost_input);
    size_t groups = 0;
    ARRAY_EACH (source, &session->sources)
        groups += (*source)->log_groups.count;
    assert_int_equal(groups, 1);
    assert_string_equal(buffer_text(shell_read("calls")), "reclaim-stalled 0 a.cap\n");
}

TEST(one_process_records_and_serves)
{
    const struct shell recorder =
        shell_start("exec " RECORD "--listen 127.0.0.1:0 -- $STANDIN --stall-at 700 >out 2>err");
    AWAIT(shell_file_has("err", "/metrics") && tape_count_records(tape_replay("a.cap")) == 700);
    assert_int_equal(
        shell_run("bash -c 'exec 3<>/dev/tcp/127.0.0.1/$(sed -n "
                  "\"s,.*:\\([0-9]*\\)/metrics,\\1,p\" err); "
                  "printf \"GET /metrics HTTP/1.0\\r\\n\\r\\n\" >&3; cat <&3' >scraped"),
        0);
    assert_file_has("scraped", "} 700");
    shell_send_line(recorder);
    assert_int_equal(shell_wait(recorder), 0);
}

TEST(a_frozen_terminal_does_not_block_recording)
{
    const struct shell job = start_job("--stall-at 700 --hold-end", "stalled");
    const struct label pid = label_of("%d", job.pid);
    struct terminal *const terminal = terminal_start(
        (struct launch){.arguments = WORDS("record", "-o", "a.cap", "-p", pid.text)});
    terminal_await(terminal, "recording: 1 run");
    terminal_freeze(terminal, true);
    for (int frames = 0; frames < 2; frames++) {
        const size_t length = shell_read("a.cap")->length;
        AWAIT(shell_read("a.cap")->length > length);
    }
    shell_send_line(job);
    AWAIT(tape_count_records(tape_replay("a.cap")) == 2000);
    terminal_close(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_failure_in_records_and_log_calls_the_hook_once),
        SHELL_TEST(a_failure_known_only_from_the_log_calls_it_and_it_is_waited_for),
        SHELL_TEST(a_healthy_job_calls_nothing_and_a_crash_does),
        SHELL_TEST(a_stall_calls_it_while_the_job_hangs_and_it_blocks_nothing),
        SHELL_TEST(a_hook_is_limited_in_time_and_rate),
        SHELL_TEST(a_restart_repeats_no_record_failure_or_call),
        SHELL_TEST(one_process_records_and_serves),
        SHELL_TEST(a_frozen_terminal_does_not_block_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
