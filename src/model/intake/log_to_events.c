#include "model/intake/log_to_events.h"

struct log_writer {
    struct sink sink;
    struct error *error;
    uint64_t log;
    bool failed;
    ARRAY(const struct run *) runs; /* those that it timed, by line */
    size_t runs_sent;
};

static void send_event(struct log_writer *writer, struct feed_event event)
{
    event.source = writer->log;
    writer->failed = writer->failed || !sink_send(writer->sink, &event, writer->error);
}

static int64_t logged_pid(const struct source *source)
{
    return figure_or(source->info.inner_pid, source->info.pid);
}

static int64_t line_of(const struct run *run)
{
    return run_timed(run)->timing.line;
}

static int compare_lines(const void *left, const void *right)
{
    const int64_t a = line_of(*(const struct run *const *)left);
    const int64_t b = line_of(*(const struct run *const *)right);
    return (a > b) - (a < b);
}

static void gather_process(struct log_writer *writer, const struct source *source)
{
    const struct logged_process process = {logged_pid(source), source->logged.device,
                                           source->logged.rank, source->logged.parent};
    if (source->logged.log == writer->log)
        send_event(writer, (struct feed_event){EVENT_LOGGED_PROCESS, .time = UNKNOWN,
                                               .logged_process = &process});
    ARRAY_EACH (run, &source->runs)
        if ((*run)->log == writer->log)
            ARRAY_PUSH(&writer->runs, *run);
}

/* An error goes to its run by its place among the timing lines, so the two keep their order. */
static void send_runs_before(struct log_writer *writer, int64_t line)
{
    for (; writer->runs_sent < writer->runs.count; writer->runs_sent++) {
        const struct run *const run = writer->runs.items[writer->runs_sent];
        if (line_of(run) >= line)
            return;
        const struct logged_run logged = {logged_pid(run->source), run->logged_age,
                                          run_timed(run)->timing};
        send_event(writer, (struct feed_event){EVENT_LOGGED_RUN, .time = run->last_seen,
                                               .logged_run = &logged});
    }
}

bool log_to_events(const struct session *session, const struct source *log, struct sink sink,
                   struct error *error)
{
    struct log_writer writer = {.sink = sink, .error = error, .log = log->key};
    for (size_t i = 0; log->times_runs && i < session->sources.count; i++)
        if (session->sources.items[i]->info.kind == SOURCE_PROCESS)
            gather_process(&writer, session->sources.items[i]);
    if (writer.runs.count > 0)
        qsort(writer.runs.items, writer.runs.count, ARRAY_ITEM_SIZE(&writer.runs), compare_lines);
    ARRAY_EACH (dispatch, &log->dispatches)
        send_event(&writer,
                   (struct feed_event){EVENT_DISPATCH, .time = UNKNOWN, .dispatch = dispatch});
    ARRAY_EACH (group, &log->log_groups) {
        send_runs_before(&writer, (*group)->entries.items[0].fields[FIELD_LINE]);
        ARRAY_EACH (entry, &(*group)->entries)
            send_event(&writer, (struct feed_event){EVENT_LOG_ENTRY, .time = (*group)->time,
                                                    .entry = entry});
    }
    send_runs_before(&writer, INT64_MAX);
    ARRAY_FREE(&writer.runs);
    return !writer.failed;
}
