#include "app/save.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/writer.h"
#include "model/intake/to_events.h"

struct saver {
    struct event_base *events;
    saver_callback *on_done;
    void *context;

    /* Of the save that is under way. */
    char *path; /* NULL while there is none */
    pid_t child;
    struct event *answered;
};

bool capture_save_session(const struct session *session, const char *path, struct error *error)
{
    struct capture_writer *const writer =
        capture_writer_open(&(struct capture_options){.path = path}, error);
    if (!writer)
        return false;
    const bool sent = session_to_events(session, capture_writer_sink(writer), error);
    struct error later;
    return capture_writer_close(writer, sent ? error : &later) && sent;
}

struct saver *saver_new(struct event_base *events, saver_callback *on_done, void *context)
{
    return memory_copy(&(struct saver){.events = events, .on_done = on_done, .context = context},
                       sizeof(struct saver));
}

/* The child's answer is one struct error, which is empty if all went well. */
static void take_answer(evutil_socket_t fd, short what, void *context)
{
    struct saver *const saver = context;
    struct error answer;
    (void)what;
    ssize_t length = 0;
    do
        length = read(fd, &answer, sizeof answer);
    while (length < 0 && errno == EINTR);
    if (length != sizeof answer)
        error_format(&answer, "the process that wrote %s ended early", saver->path);
    event_free(saver->answered);
    close(fd);
    waitpid(saver->child, NULL, 0);
    saver->on_done(saver->context, saver->path, answer.text[0] ? answer.text : NULL);
    free(saver->path);
    saver->path = NULL;
}

/* It finishes the file even if the user quits or the terminal goes away. */
static _Noreturn void save_in_child(const struct session *session, const char *path, int answer_fd)
{
    sigset_t all;
    struct error answer = {0};
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    if (capture_save_session(session, path, &answer))
        answer.text[0] = '\0';
    _exit(write(answer_fd, &answer, sizeof answer) != sizeof answer);
}

/* A forked child has a copy of the session that holds still, at no cost up front. */
bool saver_start(struct saver *saver, const struct session *session, const char *path,
                 struct error *error)
{
    int ends[2];
    if (saver->path)
        return error_set(error, "%s is still being written", saver->path);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "can't make a pipe: %s", strerror(errno));
    saver->child = fork();
    if (saver->child == 0)
        save_in_child(session, path, ends[1]);
    const int cause = errno;
    close(ends[1]);
    if (saver->child < 0) {
        close(ends[0]);
        return error_set(error, "can't start a process to write it: %s", strerror(cause));
    }
    saver->path = memory_copy_text(path);
    saver->answered = event_new(saver->events, ends[0], EV_READ, take_answer, saver);
    event_add(saver->answered, NULL);
    return true;
}

void saver_free(struct saver *saver)
{
    if (saver->path)
        take_answer(event_get_fd(saver->answered), EV_READ, saver);
    free(saver);
}
