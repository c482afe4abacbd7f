/* The real program in a pseudo-terminal: what it draws, what it sends, and how it leaves. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "support/standin.h"
#include "support/terminal.h"
#include "support/testing.h"

static const char HEADER[] =
    "{\"version\": 6, \"fatal\": false, \"dropped\": 0, \"total\": %d, \"task_window_max\": [16, "
    "4], \"heap_max\": [4096, 4096], \"dep_pool_max\": [64, 64], \"tensormap_max\": 65536}\n";

static void add_record(struct buffer *text, const char *site, const char *phase, int depth,
                       int tasks)
{
    buffer_format(
        text,
        "{\"site\": \"%s\", \"phase\": \"%s\", \"depth\": %d, \"ring\": %d, "
        "\"task_window_start\": 0, \"task_window_end\": %d, \"heap_start\": 0, "
        "\"heap_end\": 0, \"dep_pool_start\": 1, \"dep_pool_end\": 1, \"tensormap\": 0}\n",
        site, phase, depth, depth, tasks);
}

/* It dies in a scope on ring 1, whose window of 4 holds 3 tasks. */
static struct buffer run_of(int records)
{
    struct buffer text = {0};
    buffer_format(&text, HEADER, records);
    add_record(&text, "(unknown):0", "begin", 0, 0);
    for (int record = 1; record < records; record++)
        add_record(&text, "算子.cpp:7", record % 2 ? "begin" : "end", 1,
                   record < 4 ? record - 1 : 3);
    return text;
}

static int input_with(const char *bytes, size_t length)
{
    const int fd = memfd_create("input", MFD_CLOEXEC);
    assert_int_equal(write(fd, bytes, length), length);
    lseek(fd, 0, SEEK_SET);
    return fd;
}

/* Replays a short run from standard input, and waits for its last frame. */
static struct terminal *replay(struct launch launch)
{
    struct buffer text = run_of(6);
    launch.input = input_with(text.bytes, text.length);
    launch.arguments = launch.arguments ? launch.arguments : WORDS("-");
    struct terminal *const terminal = terminal_start(launch);
    close(launch.input);
    buffer_free(&text);
    terminal_await(terminal, "ENDED 6 records");
    terminal_await(terminal, "CRIT ring 1 tasks 100%");
    return terminal;
}

static bool was_sent(const struct terminal *terminal, const char *bytes)
{
    const struct buffer *const received = terminal_received(terminal);
    return memmem(received->bytes, received->length, bytes, strlen(bytes)) != NULL;
}

static void assert_quits(struct terminal *terminal)
{
    terminal_type(terminal, "q");
    assert_int_equal(terminal_wait(terminal), 0);
    assert_true(terminal_is_restored(terminal));
    terminal_close(terminal);
}

TEST(it_replays_and_answers_keys_with_data_on_standard_input)
{
    struct terminal *const terminal = replay((struct launch){0});
    terminal_await(terminal, "▸ring 1 tasks 3/4 █*100%!! peak 3");
    terminal_await(terminal, "open: root › 算子.cpp:7 ─*─┐\n");
    assert_false(terminal_is_restored(terminal));
    assert_true(terminal_is_blocking(terminal));
    assert_true(was_sent(terminal, "\a"));
    assert_false(was_sent(terminal, "\033[?100")); /* no mouse mode */

    terminal_type(terminal, "<Home><Right>");
    terminal_await(terminal, "PAUSED #1 of 6");
    terminal_type(terminal, "<F1>");
    terminal_await(terminal, "Time and runs");
    terminal_type(terminal, "<Esc>");
    terminal_await(terminal, "─ rings ─");
    terminal_resize(terminal, 20, 5);
    terminal_await(terminal, " FAILED  later: end…\n");
    terminal_resize(terminal, 132, 43);
    terminal_await(terminal, "7 Devices*? help");
    assert_quits(terminal);
}

TEST(every_way_out_restores_the_terminal)
{
    static const int SIGNALS[] = {0, SIGTERM, SIGHUP, SIGSEGV, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct terminal *const terminal = replay((struct launch){0});
        if (SIGNALS[i])
            terminal_signal(terminal, SIGNALS[i]);
        else
            terminal_type(terminal, "<Ctrl-C>");
        const bool crash = SIGNALS[i] == SIGSEGV || SIGNALS[i] == SIGABRT;
        assert_int_equal(terminal_wait(terminal) != 0, crash);
        assert_true(terminal_is_restored(terminal));
        terminal_close(terminal);
    }
}

TEST(it_can_be_suspended_and_resumed)
{
    struct terminal *const terminal = replay((struct launch){0});
    for (int round = 0; round < 2; round++) {
        terminal_type(terminal, "<Ctrl-Z>");
        assert_true(WIFSTOPPED(terminal_wait(terminal)));
        assert_true(terminal_is_restored(terminal));
        assert_lacks(terminal_text(terminal), "ring 1");
        terminal_signal(terminal, SIGCONT);
        terminal_await(terminal, "CRIT ring 1 tasks");
    }
    assert_quits(terminal);
}

TEST(it_exits_when_the_terminal_goes_even_with_hangups_ignored)
{
    struct terminal *const terminal = replay((struct launch){.ignore_hangup = true});
    terminal_hang_up(terminal);
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
}

static void write_all(int fd, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        assert_int_equal(poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, 60000), 1);
        const ssize_t written = write(fd, bytes + at, length - at < 4096 ? length - at : 4096);
        assert_true(written > 0);
        at += (size_t)written;
    }
}

TEST(a_frozen_link_skips_frames_and_keeps_collecting)
{
    struct buffer text = run_of(20000);
    const size_t first = text.length / 10;
    int ends[2];
    assert_return_code(pipe2(ends, O_CLOEXEC), 0);
    struct terminal *const terminal =
        terminal_start((struct launch){.arguments = WORDS("-d", "10ms", "-"), .input = ends[0]});
    write_all(ends[1], text.bytes, first);
    terminal_await(terminal, "ring 1");

    /* Megabytes go through a small pipe only if the program goes on reading. */
    terminal_freeze(terminal, true);
    terminal_type(terminal, "<End>261");
    write_all(ends[1], text.bytes + first, text.length - first);
    close(ends[1]);
    terminal_freeze(terminal, false);
    terminal_await(terminal, "ENDED 20,000 records, 0 lost");
    assert_false(was_sent(terminal, "Where the records are"));

    terminal_freeze(terminal, true);
    terminal_type(terminal, "2q");
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
    close(ends[0]);
    buffer_free(&text);
}

TEST(pasted_text_is_never_taken_for_keys)
{
    struct terminal *const terminal = replay((struct launch){0});
    assert_true(was_sent(terminal, "\033[?2004h"));
    terminal_type(terminal, "\033[200~q\nwindow full\n\033[201~");
    terminal_await(terminal, "Pasted text is ignored");
    terminal_type(terminal, "2/");
    terminal_await(terminal, "Filter:");
    terminal_type(terminal, "\033[200~heap\n\033[201~");
    terminal_await(terminal, "Filter: heap");
    terminal_type(terminal, "<Esc>");
    terminal_await(terminal, "? help");

    /* As from a terminal that doesn't mark a paste. */
    terminal_type(terminal, "queue window full\n");
    terminal_await(terminal, "Pasted text is ignored");
    terminal_type(terminal, "<Ctrl-C>");
    assert_int_equal(terminal_wait(terminal), 0);
    assert_true(was_sent(terminal, "\033[?2004l"));
    terminal_close(terminal);
}

TEST(plain_terminals_get_plain_bytes)
{
    const struct {
        struct launch launch;
        bool ascii;
        bool color;
    } cases[] = {
        {{.environment = WORDS("LC_ALL=C")}, true, true},
        {{.arguments = WORDS("--ascii", "--no-color", "-")}, true, false},
        {{.environment = WORDS("NO_COLOR=1")}, false, false},
        {{.environment = WORDS("TERM=xterm")}, false, true},
        {{.environment = WORDS("TERM=no-such-terminal", "COLORTERM=")}, false, true},
        {{.environment = WORDS("TERM=", "LC_ALL=xx_XX.UTF-8")}, false, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct terminal *const terminal = replay(cases[i].launch);
        terminal_await(terminal, cases[i].ascii ? "tasks 3/4 ####*100%!!" : "3/4 ████*100%!!");
        assert_int_equal(was_sent(terminal, "\xe2") || was_sent(terminal, "\xe7"), !cases[i].ascii);
        assert_int_equal(was_sent(terminal, "\033[31m"), cases[i].color);
        assert_false(was_sent(terminal, "\033[40m")); /* the background stays the terminal's own */
        assert_quits(terminal);
    }
}

TEST(input_of_the_wrong_kind_is_an_error_and_no_screen)
{
    static const char PICTURE[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    const int input = input_with(PICTURE, sizeof PICTURE);
    struct terminal *const terminal =
        terminal_start((struct launch){.arguments = WORDS("-"), .input = input});
    assert_int_equal(WEXITSTATUS(terminal_wait(terminal)), 2);
    assert_true(terminal_is_restored(terminal));
    assert_shows(terminal_text(terminal), "scopetop: ");
    terminal_close(terminal);
    close(input);
}

TEST(a_live_stall_is_named_and_can_be_saved_and_replayed)
{
    struct standin job;
    char pid[16];
    standin_start(&job, "--stall-at 700");
    standin_await(&job, "stalled", 1);
    snprintf(pid, sizeof pid, "%d", (int)job.pid);
    struct terminal *terminal =
        terminal_start((struct launch){.arguments = WORDS("--stall-after", "100ms", "-p", pid)});
    terminal_await(terminal, "LIVE 700 records, 0 lost\n STALLED");

    char *const path = memory_format("%s/saved.cap", job.directory);
    char *const keys = memory_format("w<Ctrl-U>%s<Enter>", path);
    terminal_type(terminal, keys);
    terminal_await(terminal, "Saved /");
    standin_kill(&job);
    terminal_await(terminal, "EXITED 700 records");
    assert_quits(terminal);

    terminal = terminal_start((struct launch){.arguments = WORDS("--stall-after", "100ms", path)});
    terminal_await(terminal, "STOPPED 700 records, 0 lost\n STALLED");
    assert_quits(terminal);
    free(keys);
    free(path);
    standin_stop(&job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_replays_and_answers_keys_with_data_on_standard_input),
        cmocka_unit_test(every_way_out_restores_the_terminal),
        cmocka_unit_test(it_can_be_suspended_and_resumed),
        cmocka_unit_test(it_exits_when_the_terminal_goes_even_with_hangups_ignored),
        cmocka_unit_test(a_frozen_link_skips_frames_and_keeps_collecting),
        cmocka_unit_test(pasted_text_is_never_taken_for_keys),
        cmocka_unit_test(plain_terminals_get_plain_bytes),
        cmocka_unit_test(input_of_the_wrong_kind_is_an_error_and_no_screen),
        cmocka_unit_test(a_live_stall_is_named_and_can_be_saved_and_replayed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
