#include "feed/live/memory_log.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool relay(void *context, const struct feed_event *event, struct error *error)
{
    const struct memory_log *const log = context;
    struct feed_event dated = *event;
    dated.time = log->is_news ? event->time : UNKNOWN;
    return sink_send(log->sender->sink, &dated, error);
}

static bool discards_its_errors(const struct process *process)
{
    char path[sizeof "/dev/null" + 1] = "";
    return readlinkat(process->directory, "fd/2", path, sizeof path - 1) > 0 &&
           strcmp(path, "/dev/null") == 0;
}

bool memory_log_poll(struct memory_log *log, const struct runner *runner,
                     const struct log_search *search, bool is_relayed)
{
    if (!layout_has(runner->layout, PART_HOST_LOG) || search->has_host_log ||
        (is_relayed && !discards_its_errors(search->process)))
        return false;
    struct buffer lines = {0};
    const bool more = host_log_read(runner, search->inner_pid, &log->cursor, &lines);
    log->is_news |= search->is_new;
    if (lines.length > 0 && !log->decoder) {
        char *const name =
            memory_format("the log in the memory of pid %d", (int)search->process->pid);
        log->decoder = LOG_DECODER.open(
            &(struct decoder_origin){.path = name, .rank = UNKNOWN, .growing = true},
            (struct sink){relay, log});
        free(name);
    }
    if (lines.length > 0 && !log->sender->failed)
        log->sender->failed =
            !LOG_DECODER.take(log->decoder, lines.bytes, lines.length, &log->sender->error);
    log->is_news |= !more;
    buffer_free(&lines);
    return more;
}

void memory_log_finish(struct memory_log *log)
{
    if (log->decoder && !log->sender->failed)
        log->sender->failed = !LOG_DECODER.finish(log->decoder, &log->sender->error);
    memory_log_free(log);
}

void memory_log_free(struct memory_log *log)
{
    if (log->decoder)
        LOG_DECODER.close(log->decoder);
    log->decoder = NULL;
}
