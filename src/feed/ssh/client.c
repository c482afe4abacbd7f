#include "feed/ssh/client.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

enum {
    HOST_NAME_LIMIT = 255,
    LAST_WORDS_LIMIT = 600,
    EXIT_NOT_FOUND = 127,
};

bool ssh_check_host(const char *host, struct error *error)
{
    const size_t length = strlen(host);
    if (length == 0)
        return error_set(error, "-H has an empty host name");
    if (length <= HOST_NAME_LIMIT && strspn(host, PLAIN_CHARACTERS "@:%+[]") == length &&
        host[0] != '-' && !strstr(host, "@-") && !strstr(host, "/-"))
        return true;
    char *const safe = text_copy_safe(host);
    error_format(error, "\"%.80s\" is not a host name: give [USER@]HOST, or an alias of ssh's",
                 safe);
    free(safe);
    return false;
}

/* ssh hands its command to the remote shell, which must see the path as one word. */
static char *remote_command(const struct ssh_options *options)
{
    struct buffer command = {0};
    const char *path = options->remote_path ? options->remote_path : "scopetop";
    if (text_starts_with(path, "~/")) {
        buffer_add_text(&command, "~/");
        path += strlen("~/");
    }
    for (; *path; path++)
        buffer_format(&command, strchr(PLAIN_CHARACTERS, *path) ? "%c" : "\\%c", *path);
    buffer_add_text(&command, " record -o -");
    if (options->once)
        buffer_format(&command, " --once --stall-after %" PRId64 "ms",
                      options->timeout / MILLISECOND + 1);
    return buffer_release(&command);
}

/* In a session of its own: it can't prompt on our screen, and Ctrl-C reaches scopetop alone. */
static int spawn(char *const *words, int output, int errors, pid_t *pid)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int cause = posix_spawn(pid, words[0], &files, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

/* The shell parses --ssh and nothing else: the host reaches ssh as an argument, after "--". */
static int spawn_ssh(const struct ssh_options *options, const char *host, int output, int errors,
                     pid_t *pid)
{
    const char *const ssh = options->ssh ? options->ssh : "ssh";
    char *const script = memory_format("%s \"$@\"", ssh);
    char *const command = remote_command(options);
    char *const words[] = {"/bin/sh",         "-c", script,       "sh",    "-T",
                           "-oBatchMode=yes", "--", (char *)host, command, NULL};
    const int cause = spawn(words, output, errors, pid);
    free(script);
    free(command);
    return cause;
}

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

bool ssh_client_start(struct ssh_client *client, const struct ssh_options *options,
                      const char *host, struct error *error)
{
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    pid_t pid = 0;
    const bool piped = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0 &&
                       fcntl(output[0], F_SETFL, O_NONBLOCK) == 0 &&
                       fcntl(errors[0], F_SETFL, O_NONBLOCK) == 0;
    const int cause = piped ? spawn_ssh(options, host, output[1], errors[1], &pid) : errno;
    close_if_open(output[1]);
    close_if_open(errors[1]);
    if (cause) {
        close_if_open(output[0]);
        close_if_open(errors[0]);
        return error_set(error, "cannot start ssh: %s", strerror(cause));
    }
    *client = (struct ssh_client){.pid = pid, .output = output[0], .errors = errors[0]};
    return true;
}

void ssh_client_check(struct ssh_client *client)
{
    /* Not reaped yet, so that its id still names its process group when it is stopped. */
    siginfo_t child = {0};
    if (waitid(P_PID, (id_t)client->pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        child.si_pid) {
        client->exited = true;
        client->status = child.si_code == CLD_EXITED ? child.si_status : -1;
    }
    char bytes[1 << 16];
    const ssize_t length = read(client->errors, bytes, sizeof bytes);
    if (length > 0)
        buffer_add(&client->last_words, bytes, (size_t)length);
    if (client->last_words.length > LAST_WORDS_LIMIT)
        buffer_drop_front(&client->last_words, client->last_words.length - LAST_WORDS_LIMIT);
}

void ssh_client_explain(const struct ssh_client *client, struct error *cause)
{
    const char *const text = buffer_text(&client->last_words);
    const char *end = text + client->last_words.length;
    while (end > text && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    const char *const newline = memrchr(text, '\n', (size_t)(end - text));
    const char *const line = newline ? newline + 1 : text;
    const bool not_found = client->exited && client->status == EXIT_NOT_FOUND;
    const char *const fix =
        not_found ? " (--remote-path names scopetop there, and --ssh the client)" : "";
    if (line == end)
        error_format(cause, "the connection closed%s", fix);
    else
        error_format(cause, "%.*s%s", (int)(end - line), line, fix);
}

void ssh_client_stop(struct ssh_client *client)
{
    if (!client->pid)
        return;
    kill(-client->pid, SIGKILL);
    waitpid(client->pid, NULL, 0);
    close(client->output);
    close(client->errors);
    buffer_free(&client->last_words);
    *client = (struct ssh_client){0};
}
