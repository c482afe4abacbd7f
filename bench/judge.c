/* judge LOG: reads a job's log, and prints the seconds of CPU that its verdict then takes. */
#include <stdio.h>

#include "feed/paths_feed.h"
#include "model/intake/intake.h"
#include "model/summary/job_list.h"

static bool read_log(struct session *session, const char *path, struct error *error)
{
    const struct feed feed = paths_feed_new(session_sink(session));
    enum feed_state state = paths_feed_add(feed, path, true, error) ? FEED_BUSY : FEED_FAILED;
    while (state == FEED_BUSY || state == FEED_WAITING)
        state = feed.ops->step(feed.self, &(struct feed_wait){0}, error);
    feed.ops->close(feed.self);
    session_match_logs(session);
    return state == FEED_DONE;
}

int main(int count, char **arguments)
{
    struct settings settings = SETTINGS_DEFAULT;
    settings.retention = RETAIN_SUMMARIES;
    struct session *const session = session_new(settings);
    struct error error = {"usage: judge LOG"};
    const bool has_read = count == 2 && read_log(session, arguments[1], &error);
    if (has_read) {
        const int64_t before = clock_read(CLOCK_PROCESS_CPUTIME_ID);
        job_list jobs = job_list_of(session);
        printf("%.6f\n", (double)(clock_read(CLOCK_PROCESS_CPUTIME_ID) - before) / (double)SECOND);
        job_list_free(&jobs);
    } else {
        fprintf(stderr, "judge: %s\n", error.text);
    }
    session_free(session);
    return has_read ? 0 : 2;
}
