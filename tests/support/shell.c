#include "support/shell.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "support/standin.h"

enum {
    REST_MS = 10,
    TIMEOUT_MS = 180000
};

static ARRAY(struct shell) started; /* reaped only at the end, so that their ids stay ours */
static struct buffer contents;
static int rested_ms;

int shell_set_up(void **state)
{
    char path[PATH_MAX];
    char folder[PATH_MAX];
    if (scratch_enter(state) != 0 || !getcwd(folder, sizeof folder))
        return -1;
    standin_built_file(path, "../../scopetop");
    setenv("SCOPETOP", path, true);
    standin_built_file(path, "standin");
    char *const standin = memory_format("%s --directory %s", path, folder);
    setenv("STANDIN", standin, true);
    free(standin);
    rested_ms = 0;
    return 0;
}

int shell_tear_down(void **state)
{
    ARRAY_EACH (shell, &started) {
        kill(-shell->pid, SIGKILL);
        waitpid(shell->pid, NULL, 0);
        close(shell->input);
    }
    ARRAY_FREE(&started);
    buffer_free(&contents);
    return scratch_leave(state);
}

__attribute__((format(printf, 1, 0))) static struct shell start(const char *format, va_list list)
{
    struct buffer command = {0};
    buffer_format_list(&command, format, list);
    int ends[2];
    assert_return_code(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const struct shell shell = {fork(), ends[0]};
    assert_return_code(shell.pid, 0);
    if (shell.pid == 0) {
        setpgid(0, 0);
        for (int number = 1; number < SIGRTMIN; number++)
            signal(number, SIG_DFL); /* whatever `make check` was started with */
        dup2(ends[1], STDIN_FILENO);
        execl("/bin/sh", "sh", "-c", command.bytes, (char *)NULL);
        _exit(127);
    }
    setpgid(shell.pid, shell.pid);
    close(ends[1]);
    buffer_free(&command);
    ARRAY_PUSH(&started, shell);
    return shell;
}

struct shell shell_start(const char *command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    const struct shell shell = start(command, arguments);
    va_end(arguments);
    return shell;
}

void shell_send_line(struct shell shell)
{
    assert_int_equal(send(shell.input, "\n", 1, MSG_NOSIGNAL), 1);
}

int shell_wait(struct shell shell)
{
    siginfo_t child = {0};
    AWAIT(waitid(P_PID, (id_t)shell.pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid);
    return child.si_code == CLD_EXITED ? child.si_status : -child.si_status;
}

int shell_run(const char *command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    const struct shell shell = start(command, arguments);
    va_end(arguments);
    return shell_wait(shell);
}

const struct buffer *shell_read(const char *path)
{
    buffer_clear(&contents);
    size_t length = 0;
    char *const bytes = access(path, F_OK) == 0 ? scratch_read(path, &length) : NULL;
    buffer_add(&contents, bytes, length);
    free(bytes);
    return &contents;
}

bool shell_file_has(const char *path, const char *text)
{
    const struct buffer *const file = shell_read(path);
    return memmem(buffer_text(file), file->length, text, strlen(text)) != NULL;
}

void shell_be_patient(const char *condition)
{
    poll(NULL, 0, REST_MS);
    if ((rested_ms += REST_MS) < TIMEOUT_MS)
        return;
    rested_ms = 0;
    fail_msg("waited in vain for: %s", condition);
}
