#include "app/selection.h"

#include "base/clock.h"
#include "base/moment.h"
#include "capture/capture_files.h"

/* The times that the named captures cover. UNKNOWN if some other input may have times too. */
static struct time_span span_of(const words *paths)
{
    struct time_span span = {INT64_MAX, UNKNOWN};
    ARRAY_EACH (path, paths) {
        capture_files files = capture_files_of(*path);
        const int64_t last = capture_files_latest(&files);
        if (figure_known(last))
            span = (struct time_span){
                figure_min(span.first, figure_or(files.items[0].first.earliest, 0)),
                figure_max(span.last, last)};
        capture_files_free(&files);
        if (!figure_known(last))
            return (struct time_span){UNKNOWN, UNKNOWN};
    }
    return span;
}

static bool read_time(const char *option, const char *text, struct time_span span, int64_t *time,
                      struct error *error)
{
    *time = UNKNOWN;
    return !text || parse_moment(text, clock_now(), span, time) ||
           error_set(error, "--%s: '%s' is not a time, such as 03:10, -2h or '2026-12-26 03:10'",
                     option, text);
}

static bool read_times(const struct options *options, int64_t *since, int64_t *until,
                       struct error *error)
{
    const struct time_span covered = span_of(&options->paths);
    struct time_span span = {figure_or(covered.first, 0), figure_or(covered.last, clock_now())};
    if (!read_time("since", options->since, span, since, error))
        return false;
    span.first = figure_max(span.first, *since);
    if (!read_time("until", options->until, span, until, error))
        return false;
    if (figure_known(*until) && *until < *since)
        return error_set(error, "--until (%s) is before --since (%s)", format_moment(*until).text,
                         format_moment(*since).text);
    const bool is_late = *since > covered.last && !options->follow;
    if (figure_known(covered.last) && (is_late || (figure_known(*until) && *until < covered.first)))
        return error_set(error, "nothing was recorded %s %s: the capture is from %s to %s",
                         is_late ? "since" : "until", format_moment(is_late ? *since : *until).text,
                         format_moment(covered.first).text, format_moment(covered.last).text);
    return true;
}

bool selection_open(struct selection *selection, const struct options *options, struct sink sink,
                    struct error *error)
{
    if (options->runs.last) {
        selection->runs = run_filter_new(options->runs, options->settings, sink);
        sink = run_filter_sink(&selection->runs);
    }
    int64_t since = UNKNOWN;
    int64_t until = UNKNOWN;
    const bool has_times = options->since || options->until;
    if (has_times && !read_times(options, &since, &until, error))
        return false;
    selection->times = time_filter_new(since, until, sink);
    selection->sink = has_times ? time_filter_sink(&selection->times) : sink;
    return true;
}

static enum feed_state step(void *self, struct feed_wait *wait, struct error *error)
{
    struct selection *const selection = self;
    const enum feed_state state = selection->files.ops->step(selection->files.self, wait, error);
    return state != FEED_DONE || run_filter_finish(&selection->runs, error) ? state : FEED_FAILED;
}

static void describe(const void *self, struct feed_progress *progress)
{
    const struct selection *const selection = self;
    selection->files.ops->describe(selection->files.self, progress);
}

static void close_feed(void *self)
{
    const struct selection *const selection = self;
    selection->files.ops->close(selection->files.self);
}

struct feed selection_feed(struct selection *selection, struct feed files)
{
    static const struct feed_ops OPS = {step, describe, close_feed};
    selection->files = files;
    return selection->runs.all ? (struct feed){&OPS, selection} : files;
}

void selection_free(struct selection *selection)
{
    time_filter_free(&selection->times);
    run_filter_free(&selection->runs);
}
