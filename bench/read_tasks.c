/*
 * read_tasks PID SECONDS: watches a process for that long. It prints how often the tasks were read,
 * the longest such read and the longest report in milliseconds, and the most live tasks that it
 * saw.
 */
#include <poll.h>
#include <stdio.h>

#include "base/clock.h"
#include "feed/live/live.h"
#include "model/intake/intake.h"
#include "model/summary/run_report.h"
#include "runtime/read/tasks.h"

static int reads;
static int64_t longest_read;
static int64_t most_tasks;

/* The linker's --wrap sends the program's own calls here. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(tasks_read) __real_tasks_read, __wrap_tasks_read;

bool __wrap_tasks_read(struct task_state *state, const struct remote *remote, struct device device,
                       uint64_t header, const struct task_state *earlier, int64_t since)
{
    const int64_t start = clock_now();
    const bool read = __real_tasks_read(state, remote, device, header, earlier, since);
    longest_read = figure_max(longest_read, clock_now() - start);
    reads++;
    if (read && state->tasks.count > 0)
        most_tasks = figure_max(most_tasks, 1 + state->tasks.items[0].waiters);
    return read;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static int64_t time_report(const struct session *session)
{
    const int64_t start = clock_now();
    ARRAY_EACH (source, &session->sources)
        if (source_latest_run(*source))
            run_report_free(run_report_new(source_latest_run(*source), -1));
    return clock_now() - start;
}

int main(int argc, char **argv)
{
    int64_t pid = 0;
    int64_t duration = 0;
    if (argc != 3 || !parse_count(argv[1], &pid) || !parse_duration(argv[2], &duration)) {
        fputs("usage: read_tasks PID SECONDS\n", stderr);
        return 2;
    }
    struct session *const session = session_new(SETTINGS_DEFAULT);
    struct error error;
    struct feed feed;
    if (!live_feed_open(&(struct live_options){.pid = (pid_t)pid}, session_sink(session), &feed,
                        &error)) {
        fprintf(stderr, "read_tasks: %s\n", error.text);
        return 2;
    }
    for (const int64_t end = clock_now() + duration; clock_now() < end;) {
        struct feed_wait wait = {-1, UNKNOWN};
        if (feed.ops->step(feed.self, &wait, &error) == FEED_WAITING)
            poll(NULL, 0, (int)(figure_or(wait.delay, SECOND) / MILLISECOND));
    }
    printf("%d %.2f %.2f %lld\n", reads, (double)longest_read / (double)MILLISECOND,
           (double)time_report(session) / (double)MILLISECOND, (long long)most_tasks);
    feed.ops->close(feed.self);
    session_free(session);
    return 0;
}
