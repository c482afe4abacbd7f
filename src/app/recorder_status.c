#include "app/recorder_status.h"

#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/recorder.h"
#include "base/text.h"

/* A terminal behind a frozen link would block the write, and with it the recording. */
static bool may_write(const struct recorder *recorder)
{
    return !recorder->is_live ||
           poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) > 0;
}

void recorder_say(const struct recorder *recorder, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    char *const safe = text_copy_safe(buffer_text(&text));
    if (may_write(recorder))
        fprintf(stderr, "%sscopetop: %s\n", recorder->shows_status ? "\r\033[K" : "", safe);
    free(safe);
    buffer_free(&text);
}

char *recorder_describe(const struct recorder *recorder)
{
    const struct parts *const parts = &capture_writer_output(recorder->writer)->parts;
    const int64_t runs = (int64_t)recorder->app->session->runs_begun;
    struct buffer line = {0};
    buffer_format(&line, "%s run%s", format_exact(runs).text, text_plural(runs));
    if (recorder->failures)
        buffer_format(&line, " (%s failed or stalled)", format_exact(recorder->failures).text);
    buffer_format(&line, ", %s record%s, %s", format_exact(recorder->records).text,
                  text_plural(recorder->records), format_size(parts->total_size).text);
    if (parts->count > 1)
        buffer_format(&line, " in %d files", parts->count);
    return buffer_release(&line);
}

void recorder_clear_status(const struct recorder *recorder)
{
    if (recorder->shows_status && may_write(recorder))
        fputs("\r\033[K", stderr);
}

void recorder_show_status(const struct recorder *recorder)
{
    if (!recorder->shows_status || tcgetpgrp(STDERR_FILENO) != getpgrp() || !may_write(recorder))
        return;
    char *const totals = recorder_describe(recorder);
    struct buffer line = {0};
    buffer_format(&line, "%s: %s", recorder->waits_for_disk ? "disk full" : "recording", totals);
    free(totals);
    const char *const activity = feed_scheduler_progress(recorder->app->scheduler).activity;
    if (activity) {
        buffer_add_text(&line, "; ");
        text_add_safe(&line, activity, strlen(activity));
    }
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t shown = (size_t)figure_min((int64_t)line.length, window.ws_col ? window.ws_col - 1 : 79);
    while ((line.bytes[shown] & 0xc0) == 0x80) /* not inside a character */
        shown--;
    fprintf(stderr, "\r%.*s\033[K", (int)shown, line.bytes);
    buffer_free(&line);
}
