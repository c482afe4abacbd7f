#include "support/standin.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "support/scratch.h"
#include "support/testing.h"

enum {
    TIMEOUT_MS = 120000,
    MEMFD_SECRET = 447 /* the same call number on x86-64 and aarch64 */
};

void standin_built_file(char path[PATH_MAX], const char *name)
{
    char self[PATH_MAX / 2] = "";
    assert_true(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
    for (char *slash = strrchr(self, '/'); slash; slash = strrchr(self, '/')) {
        *slash = '\0';
        snprintf(path, PATH_MAX, "%s/tests/standin/%s", self, name);
        if (access(path, R_OK) == 0)
            return;
    }
    fail_msg("tests/standin/%s is not built: run `make standin`", name);
}

bool standin_can_hide(void)
{
    const int file = (int)syscall(MEMFD_SECRET, 0);
    return file >= 0 && close(file) == 0;
}

static void become_standin(const struct standin *standin, char *options, int input, int output)
{
    char program[PATH_MAX];
    standin_built_file(program, "standin");
    char *arguments[64] = {program, "--directory", (char *)standin->directory};
    size_t count = 3;
    for (char *word = strtok(options, " "); word && count < COUNT_OF(arguments) - 1;
         word = strtok(NULL, " "))
        arguments[count++] = word;

    /* A test that fails half-way must leave nothing running. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (chdir(standin->directory) == 0 && freopen("run.log", "w", stderr) &&
        dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
        execv(program, arguments);
    _exit(127);
}

void standin_start(struct standin *standin, const char *options, ...)
{
    *standin = (struct standin){.directory = "/tmp/scopetop-standin-XXXXXX"};
    assert_non_null(mkdtemp(standin->directory));

    struct buffer words = {0};
    va_list arguments;
    va_start(arguments, options);
    buffer_format_list(&words, options, arguments);
    va_end(arguments);
    buffer_add_text(&words, " ");

    int input[2];
    int output[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input), 0);
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    standin->pid = fork();
    assert_true(standin->pid >= 0);
    if (standin->pid == 0)
        become_standin(standin, words.bytes, input[0], output[1]);
    close(input[0]);
    close(output[1]);
    standin->input = input[1];
    standin->output = output[0];
    buffer_free(&words);
}

static bool read_more(struct standin *standin, int timeout_ms)
{
    struct pollfd output = {.fd = standin->output, .events = POLLIN};
    char bytes[4096];
    const ssize_t length =
        poll(&output, 1, timeout_ms) == 1 ? read(standin->output, bytes, sizeof bytes) : 0;
    if (length > 0)
        buffer_add(&standin->unread, bytes, (size_t)length);
    return length > 0;
}

/* Returns whichever of the two it finds first, or NULL. */
static const char *find_event(struct standin *standin, const char *event, const char *other,
                              int timeout_ms)
{
    for (;;) {
        const char *line = buffer_text(&standin->unread);
        const char *end = strchr(line, '\n');
        if (!end) {
            if (!read_more(standin, timeout_ms))
                return NULL;
            continue;
        }
        const char *found = text_starts_with(line, event)   ? event
                            : text_starts_with(line, other) ? other
                                                            : NULL;
        if (found)
            standin->last_sender = (pid_t)strtol(line + strlen(found), NULL, 10);
        buffer_drop_front(&standin->unread, (size_t)(end + 1 - line));
        if (found)
            return found;
    }
}

bool standin_announced(struct standin *standin, const char *event)
{
    return find_event(standin, event, event, 0) != NULL;
}

bool standin_await_either(struct standin *standin, const char *event, const char *other)
{
    const char *found = find_event(standin, event, other, TIMEOUT_MS);
    if (!found)
        fail_msg("the stand-in never said \"%s\": see %s/run.log", event, standin->directory);
    return found == event;
}

void standin_await(struct standin *standin, const char *event, int times)
{
    for (int i = 0; i < times; i++)
        standin_await_either(standin, event, event);
}

void standin_resume(struct standin *standin)
{
    assert_int_equal(send(standin->input, "\n", 1, MSG_NOSIGNAL), 1);
}

void standin_kill(struct standin *standin)
{
    if (standin->pid <= 0)
        return;
    kill(standin->pid, SIGKILL);
    waitpid(standin->pid, NULL, 0);
    standin->pid = 0;
}

void standin_stop(struct standin *standin)
{
    standin_kill(standin);
    close(standin->input);
    close(standin->output);
    buffer_free(&standin->unread);
    scratch_remove(standin->directory);
}
