#include "app/failure_hook.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/string_list.h"
#include "base/text.h"
#include "output/report/report.h"

#define CALL_SPACING (10 * SECOND)
#define USUAL_TIMEOUT (30 * SECOND)

enum {
    CLOSING_POLL_MS = 5
};

#define WARN(hook, ...) sink_warn(app_sink((hook)->app), &(struct error){""}, __VA_ARGS__)

static int64_t timeout_of(const struct failure_hook *hook)
{
    const int64_t given = hook->app->options->hook_timeout;
    return given ? given : USUAL_TIMEOUT;
}

static bool is_allowed(struct failure_hook *hook)
{
    const int64_t now = clock_now();
    const int64_t rested_at = figure_max(hook->rested_at, now) + CALL_SPACING;
    if (rested_at - now > HOOK_BURST * CALL_SPACING ||
        hook->running.count >= (size_t)2 * HOOK_BURST)
        return false;
    hook->rested_at = rested_at;
    return true;
}

/* A file in memory, not a pipe: a command that never reads it can't block us. */
static FILE *write_report(const struct failure_hook *hook, const struct run *run)
{
    const int fd = memfd_create("report.json", MFD_CLOEXEC);
    FILE *const report = fd < 0 ? NULL : fdopen(fd, "w+");
    if (report) {
        report_json_write_run(report, hook->app->session, run);
        rewind(report);
    } else if (fd >= 0) {
        close(fd);
    }
    return report;
}

/* Only numbers and our own words: no text from the job. */
static string_list make_environment(const struct failure_hook *hook, const struct run *run,
                                    const char *kind)
{
    static const char *const OURS[] = {
        "SCOPETOP_KIND=", "SCOPETOP_PID=", "SCOPETOP_CAPTURE=", "SCOPETOP_SKIPPED="};
    string_list variables = {0};
    for (char *const *variable = environ; *variable; variable++) {
        bool is_ours = false;
        for (size_t i = 0; i < COUNT_OF(OURS); i++)
            is_ours |= text_starts_with(*variable, OURS[i]);
        if (!is_ours)
            string_list_add(&variables, "%s", *variable);
    }
    const struct source *const source = run ? run->source : NULL;
    string_list_add(&variables, "SCOPETOP_KIND=%s", kind);
    string_list_add(&variables, "SCOPETOP_CAPTURE=%s", hook->app->options->output);
    string_list_add(&variables, "SCOPETOP_SKIPPED=%lld", (long long)hook->skipped);
    /* A pid from a log or another host may be some other process's here. */
    if (source && source->info.kind == SOURCE_PROCESS && !run->log_only && !source->gone &&
        !source->info.host && !hook->app->options->paths.count && source->info.pid > 0)
        string_list_add(&variables, "SCOPETOP_PID=%lld", (long long)source->info.pid);
    ARRAY_PUSH(&variables, NULL);
    return variables;
}

/* Its output goes to standard error: standard output may be the capture, or the job's. */
static int spawn(const char *command, int input, char *const *environment, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *const arguments[] = {(char *)"sh", (char *)"-c", (char *)command, NULL};
    const int cause = posix_spawn(pid, "/bin/sh", &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

void failure_hook_call(struct failure_hook *hook, const struct run *run, const char *kind)
{
    if (!is_allowed(hook)) {
        if (hook->skipped++ == 0)
            WARN(hook, "--on-failure: too many failures; it now runs at most once in %s",
                 format_duration(CALL_SPACING).text);
        return;
    }
    string_list environment = make_environment(hook, run, kind);
    FILE *const report = write_report(hook, run);
    pid_t pid = 0;
    const int cause =
        report ? spawn(hook->app->options->on_failure, fileno(report), environment.items, &pid)
               : errno;
    if (report)
        fclose(report);
    string_list_free(&environment);
    if (cause) {
        WARN(hook, "--on-failure: cannot run it: %s", strerror(cause));
        return;
    }
    ARRAY_PUSH(&hook->running, (struct hook_call){pid, clock_now() + timeout_of(hook), false});
    hook->calls++;
    hook->skipped = 0;
}

void failure_hook_reaped(struct failure_hook *hook, pid_t pid, int status)
{
    for (size_t i = 0; i < hook->running.count; i++) {
        const struct hook_call call = hook->running.items[i];
        if (call.pid != pid)
            continue;
        ARRAY_REMOVE(&hook->running, i, 1);
        if (call.was_killed)
            WARN(hook, "--on-failure: it was killed after its time limit of %s",
                 format_duration(timeout_of(hook)).text);
        else if (WIFSIGNALED(status))
            WARN(hook, "--on-failure: it ended by signal %d", WTERMSIG(status));
        else if (WEXITSTATUS(status) != 0)
            WARN(hook, "--on-failure: it exited with status %d", WEXITSTATUS(status));
        return;
    }
}

void failure_hook_tend(struct failure_hook *hook)
{
    for (size_t i = hook->running.count; i-- > 0;) {
        struct hook_call *const call = &hook->running.items[i];
        int status = 0;
        if (waitpid(call->pid, &status, WNOHANG) != 0) {
            failure_hook_reaped(hook, call->pid, status);
        } else if (clock_now() >= call->deadline && !call->was_killed) {
            killpg(call->pid, SIGKILL);
            call->was_killed = true;
        }
    }
}

/* One that is stuck in the kernel even after SIGKILL is left behind. */
static bool is_worth_waiting(const struct failure_hook *hook)
{
    ARRAY_EACH (call, &hook->running)
        if (!call->was_killed || clock_now() < call->deadline + SECOND)
            return true;
    return false;
}

void failure_hook_close(struct failure_hook *hook)
{
    for (failure_hook_tend(hook); is_worth_waiting(hook); failure_hook_tend(hook))
        poll(NULL, 0, CLOSING_POLL_MS);
    if (hook->skipped)
        WARN(hook, "--on-failure: it was not run for the last %s failure%s",
             format_exact(hook->skipped).text, text_plural(hook->skipped));
    ARRAY_FREE(&hook->running);
}
