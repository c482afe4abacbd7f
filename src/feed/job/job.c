#include "feed/job/job.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "feed/job/job_session.h"
#include "feed/job/signals.h"

/* As a shell has them. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_BY_SIGNAL = 128
};

/* The child sends one before exec, and another if that fails. */
struct start_report {
    pid_t pid;
    int cause;
};

static bool is_same_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Not in a pipeline or the background, and no other program has the keys in raw mode. */
static bool has_terminal_to_itself(int output)
{
    struct termios modes;
    return output == STDOUT_FILENO && is_same_file(STDIN_FILENO, STDOUT_FILENO) &&
           tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &modes) == 0 &&
           (modes.c_lflag & ICANON);
}

/* One relay for both keeps them in the order in which they were written. */
static bool open_outputs(struct job *job, int output, struct error *error)
{
    job->output_count = 1;
    if (!job_output_open(&job->outputs[0], output, has_terminal_to_itself(output), error))
        return false;
    if (is_same_file(output, STDERR_FILENO))
        return true;
    job->output_count = 2;
    return job_output_open(&job->outputs[1], STDERR_FILENO, false, error);
}

static bool connect_descriptors(const struct job *job)
{
    const struct job_output *const output = &job->outputs[0];
    const struct job_output *const errors = &job->outputs[job->output_count - 1];
    if (output->relay.stops >= 0 && (job_session_enter(output->job_end, output->relay.stops) != 0 ||
                                     dup2(output->job_end, STDIN_FILENO) < 0))
        return false;
    return dup2(output->job_end, STDOUT_FILENO) >= 0 &&
           (!errors->relay.pid || dup2(errors->job_end, STDERR_FILENO) >= 0);
}

static void become_job(const struct job *job, const struct job_options *options, int report)
{
    if (connect_descriptors(job)) {
        (void)!write(report, &(struct start_report){getpid(), 0}, sizeof(struct start_report));
        signals_become_job();
        if (options->taps)
            taps_set_environment(options->taps);
        execvp(options->command[0], options->command);
    }
    (void)!write(report, &(struct start_report){0, errno}, sizeof(struct start_report));
    _exit(EXIT_CANNOT_RUN);
}

static struct start_report spawn(const struct job *job, const struct job_options *options)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct start_report){0, errno};
    const pid_t child = fork();
    if (child == 0)
        become_job(job, options, ends[1]);
    struct start_report report = {0, child < 0 ? errno : ECHILD};
    close(ends[1]);
    for (ssize_t length = 1; length > 0 || (length < 0 && errno == EINTR);)
        length = read(ends[0], &report, sizeof report);
    close(ends[0]);
    return report;
}

/* The relay gives the terminal back before it ends, and our error message must come after that. */
static void await_relays(struct job *job)
{
    job_close(job);
    for (size_t i = 0; i < job->output_count; i++)
        if (job->outputs[i].relay.pid > 0)
            waitpid(job->outputs[i].relay.pid, NULL, 0);
}

bool job_start(struct job *job, const struct job_options *options, struct error *error)
{
    *job = JOB_NOT_STARTED;
    /* A worker whose parent exits stays our descendant: we find it, and Yama lets us read it. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signals_hold();
    if (!open_outputs(job, options->output, error))
        return false;

    const struct start_report report = spawn(job, options);
    const struct relay *const relay = &job->outputs[0].relay;
    signals_forward_to(report.pid, relay->stops >= 0 ? relay->pid : 0);
    for (size_t i = 0; i < job->output_count; i++)
        job_output_hand_over(&job->outputs[i]);
    if (report.cause) {
        await_relays(job);
        job->status = W_EXITCODE(report.cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, 0);
        return error_set(error, "cannot run %s: %s", options->command[0], strerror(report.cause));
    }
    job->pid = report.pid;
    return true;
}

void job_add_feeds(struct job *job, const char *name, struct sink sink,
                   struct feed_scheduler *scheduler)
{
    for (size_t i = 0; i < job->output_count; i++) {
        if (job_output_is_over(&job->outputs[i]) && !job->outputs[i].problem)
            continue;
        const bool has_errors = i == job->output_count - 1;
        char *const source = memory_format(
            "%s of %s (pid %d)", has_errors ? "output" : "standard output", name, (int)job->pid);
        feed_scheduler_add(scheduler, job_output_feed(&job->outputs[i], source, sink));
        free(source);
    }
}

pid_t job_reap(struct job *job, int *status)
{
    siginfo_t child = {0};
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || !child.si_pid)
        return 0;
    if (child.si_pid == job->pid)
        signals_stop_forwarding();
    waitpid(child.si_pid, status, 0);
    if (child.si_pid == job->pid) {
        job->pid = 0;
        job->status = *status;
        for (size_t i = 0; i < job->output_count; i++)
            job_output_end(&job->outputs[i]);
    }
    return child.si_pid;
}

bool job_is_over(const struct job *job)
{
    for (size_t i = 0; i < job->output_count; i++)
        if (!job_output_is_over(&job->outputs[i]))
            return false;
    return !job->pid;
}

void job_close(struct job *job)
{
    for (size_t i = 0; i < job->output_count; i++)
        job_output_close(&job->outputs[i]);
}

int job_exit_status(const struct job *job)
{
    if (!WIFSIGNALED(job->status))
        return WEXITSTATUS(job->status);
    signals_die_like_job(WTERMSIG(job->status));
    return EXIT_BY_SIGNAL + WTERMSIG(job->status);
}
