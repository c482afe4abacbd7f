/* The tap, preloaded into the stand-in. */
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "capture/tape.h"
#include "feed/job/taps.h"
#include "support/standin.h"
#include "tap/protocol.h"

static const struct run *record_hidden_stall(const char *options, int64_t records)
{
    if (!standin_can_hide())
        skip();
    shell_start("exec $SCOPETOP record -o a.cap %s -- $STANDIN --platform a2a3 --devices 2 "
                "--inherit --stall-at 700 >out 2>err",
                options);
    AWAIT(tape_count_records(tape_replay("a.cap")) == 2 * records);
    return tape_run(tape_replay("a.cap"), 1);
}

TEST(the_tap_delivers_hidden_records_after_fork)
{
    const struct run *const run = record_hidden_stall("--tap", 700);
    assert_int_equal(run->source->info.visibility, VISIBILITY_FULL);
    struct run_totals room;
    assert_int_equal(run_current_totals(run, &room)->open_count, 4);
}

TEST(without_it_they_are_said_to_be_out_of_sight)
{
    assert_int_equal(record_hidden_stall("", 512)->source->info.visibility, VISIBILITY_STORE_ONLY);
    shell_run("$SCOPETOP report a.cap >report 2>&1");
    assert_file_has("report", "out of sight");
}

static char *built_tap(void)
{
    char path[PATH_MAX];
    standin_built_file(path, "../../" TAP_FILE);
    return realpath(path, NULL);
}

/* Makes this test the recorder of the commands that it starts, until it clears the environment. */
static struct taps *open_taps(void)
{
    struct error error;
    char *const library = built_tap();
    struct taps *const taps = taps_open(library, &error);
    assert_non_null(taps);
    taps_set_environment(taps);
    free(library);
    return taps;
}

static struct shell start_tapped(const char *command, const char *awaited)
{
    const struct shell job = shell_start("exec %s >out", command);
    unsetenv("LD_PRELOAD");
    unsetenv(TAP_VARIABLE);
    AWAIT(shell_file_has("out", awaited));
    return job;
}

static bool has_tap_thread(pid_t pid)
{
    return shell_run("grep -qs scopetop-tap /proc/%d/task/*/comm", pid) == 0;
}

TEST(a_bad_address_is_refused_and_harms_nothing)
{
    struct taps *const taps = open_taps();
    const struct shell job = start_tapped("$STANDIN --stall-at 700", "stalled");
    assert_int_equal(shell_run("grep -m 1 libc /proc/%d/maps >libc", job.pid), 0);
    const uint64_t libc = strtoull(buffer_text(shell_read("libc")), NULL, 16);

    static char bytes[3 * TAP_COPY_LIMIT];
    AWAIT(taps_read(taps, job.pid, libc, bytes, sizeof bytes));
    assert_memory_equal(bytes, "\177ELF", 4);
    const uint64_t bad[] = {0, 1, UINT64_MAX - 1, UINT64_C(1) << 63, UINT64_C(0xffff800000000000)};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(taps_read(taps, job.pid, bad[i], bytes, 4096));
        AWAIT(taps_read(taps, job.pid, libc + 1, bytes, 3));
        assert_memory_equal(bytes, "ELF", 3);
    }

    /* The reply to a request that was given up must not pass for the next one's. */
    kill(job.pid, SIGSTOP);
    AWAIT(!taps_read(taps, job.pid, libc, bytes, 2));
    kill(job.pid, SIGCONT);
    AWAIT(taps_read(taps, job.pid, libc + 2, bytes, 2));
    assert_memory_equal(bytes, "LF", 2);

    assert_true(has_tap_thread(job.pid));
    taps_close(taps);
    AWAIT(!has_tap_thread(job.pid));
    shell_send_line(job);
    assert_int_equal(shell_wait(job), 0);
}

TEST(a_process_without_the_runtime_gets_no_thread)
{
    struct taps *const taps = open_taps();
    /* The parent starts a thread of its own, and only its children load the runtime. */
    const struct shell job = start_tapped("$STANDIN --devices 1 --stall-at 700", "stalled");
    assert_int_equal(shell_run("sed -n 's/^stalled \\([0-9]*\\).*/\\1/p' out >child"), 0);
    const pid_t child = (pid_t)strtol(buffer_text(shell_read("child")), NULL, 10);
    AWAIT(has_tap_thread(child));
    AWAIT(shell_run("test $(ls /proc/%d/task | wc -l) = 2", job.pid) == 0);
    assert_false(has_tap_thread(job.pid));
    taps_close(taps);
}

TEST(it_answers_nobody_but_its_recorder)
{
    /* This test holds the socket's name, as anyone could once the recorder had gone. */
    const struct label name = label_of("%d.%d", getppid(), getpid());
    struct sockaddr_un address;
    const socklen_t length = tap_address(&address, name.text);
    const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    assert_return_code(bind(listener, (const struct sockaddr *)&address, length), 0);
    assert_return_code(listen(listener, 1), 0);

    char *const library = built_tap();
    setenv("LD_PRELOAD", library, true);
    setenv(TAP_VARIABLE, name.text, true);
    start_tapped("$STANDIN --stall-at 700", "stalled");
    AWAIT(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0) == 1);
    const int link = accept(listener, NULL, NULL);
    struct tap_request request = {0};
    send(link, &request, sizeof request, MSG_NOSIGNAL);
    assert_true(recv(link, &request, sizeof request, 0) <= 0);
    close(link);
    close(listener);
    free(library);
}

TEST(a_missing_tap_is_named_before_the_job_starts)
{
    if (access(TAP_FOLDER "/" TAP_FILE, F_OK) == 0)
        skip();
    assert_int_equal(shell_run("cp $SCOPETOP . && ./scopetop record --tap -o a.cap -- true 2>err"),
                     2);
    assert_file_has("err", "--tap needs " TAP_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(the_tap_delivers_hidden_records_after_fork),
        SHELL_TEST(without_it_they_are_said_to_be_out_of_sight),
        SHELL_TEST(a_bad_address_is_refused_and_harms_nothing),
        SHELL_TEST(a_process_without_the_runtime_gets_no_thread),
        SHELL_TEST(it_answers_nobody_but_its_recorder),
        SHELL_TEST(a_missing_tap_is_named_before_the_job_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
