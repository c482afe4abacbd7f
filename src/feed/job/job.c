#include "feed/job/job.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "feed/decoder.h"
#include "feed/job/relay.h"
#include "feed/job/signals.h"

/* As a shell has them. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_BY_SIGNAL = 128
};

static void become_job(const struct job_options *options, const struct relay *relay, int report)
{
    signals_become_job();
    if (options->taps)
        taps_set_environment(options->taps);
    if (dup2(relay->job_output, STDOUT_FILENO) >= 0 && dup2(relay->job_errors, STDERR_FILENO) >= 0)
        execvp(options->command[0], options->command);
    const int cause = errno;
    (void)!write(report, &cause, sizeof cause);
    _exit(EXIT_CANNOT_RUN);
}

/* Returns 0, or the errno that kept the command from starting. */
static int spawn(const struct job_options *options, const struct relay *relay, pid_t *pid)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    *pid = fork();
    if (*pid == 0)
        become_job(options, relay, report[1]);
    int cause = *pid < 0 ? errno : 0;
    close(report[1]);
    while (read(report[0], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(report[0]);
    return cause;
}

bool job_start(struct job *job, const struct job_options *options, struct error *error)
{
    *job = JOB_NOT_STARTED;
    /* A worker whose parent exits stays our descendant: we find it, and Yama lets us read it. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signals_hold();
    struct relay relay;
    if (!relay_start(&relay, options->output, error))
        return false;

    pid_t pid = 0;
    const int cause = spawn(options, &relay, &pid);
    close(relay.job_output);
    close(relay.job_errors);
    signals_forward_to(cause ? 0 : pid);
    if (cause) {
        close(relay.copy);
        job->status = W_EXITCODE(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, 0);
        return error_set(error, "cannot run %s: %s", options->command[0], strerror(cause));
    }
    *job = (struct job){.pid = pid, .copy = relay.copy};
    return true;
}

void job_reap(struct job *job)
{
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || !child.si_pid)
            return;
        if (child.si_pid != job->pid) {
            waitpid(child.si_pid, NULL, 0);
            continue;
        }
        signals_stop_forwarding();
        waitpid(job->pid, &job->status, 0);
        job->pid = 0;
        shutdown(job->copy, SHUT_WR);
    }
}

bool job_is_over(const struct job *job)
{
    return !job->pid && job->copy < 0;
}

int job_exit_status(const struct job *job)
{
    if (!WIFSIGNALED(job->status))
        return WEXITSTATUS(job->status);
    signals_die_like_job(WTERMSIG(job->status));
    return EXIT_BY_SIGNAL + WTERMSIG(job->status);
}

struct output_feed {
    struct job *job;
    struct sink sink;
    void *decoder; /* NULL once it has failed */
    bool warned_of_loss;
    char message[RELAY_MESSAGE_LIMIT];
};

static bool take_message(struct output_feed *feed, size_t length, struct error *error)
{
    if (feed->message[0] == RELAY_AFTER_LOSS && !feed->warned_of_loss) {
        feed->warned_of_loss = true;
        if (!sink_warn(feed->sink, error, "some of the job's output was not searched for failures"))
            return false;
    }
    return LOG_DECODER.take(feed->decoder, feed->message + 1, length - 1, error);
}

/* Reads on after a failure: the end of the copy is what says that the output was delivered. */
static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    struct output_feed *const feed = self;
    const ssize_t length = recv(feed->job->copy, feed->message, sizeof feed->message, MSG_DONTWAIT);
    if (length < 0 && (errno == EAGAIN || errno == EINTR)) {
        wait->fd = feed->job->copy;
        return FEED_WAITING;
    }
    if (length <= 0) {
        close(feed->job->copy);
        feed->job->copy = -1;
        return !feed->decoder || LOG_DECODER.finish(feed->decoder, error) ? FEED_DONE : FEED_FAILED;
    }
    struct error cause;
    if (feed->decoder && !take_message(feed, (size_t)length, &cause)) {
        LOG_DECODER.close(feed->decoder);
        feed->decoder = NULL;
        sink_warn(feed->sink, error, "the job's output is no longer searched: %s", cause.text);
    }
    return FEED_BUSY;
}

static void close_feed(void *self)
{
    struct output_feed *const feed = self;
    if (feed->decoder)
        LOG_DECODER.close(feed->decoder);
    free(feed);
}

struct feed job_output_feed(struct job *job, const char *name, struct sink sink)
{
    static const struct feed_ops OPS = {.step = step, .close = close_feed};
    struct output_feed *const feed = memory_new(1, sizeof *feed);
    char *const source = memory_format("output of %s (pid %d)", name, (int)job->pid);
    const struct decoder_origin origin = {.path = source,
                                          .source = source,
                                          .rank = UNKNOWN,
                                          .instance = (uint64_t)clock_now(),
                                          .growing = true};
    feed->job = job;
    feed->sink = sink;
    feed->decoder = LOG_DECODER.open(&origin, sink);
    free(source);
    return (struct feed){&OPS, feed};
}
