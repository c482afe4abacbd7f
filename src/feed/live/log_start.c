#include "feed/live/log_start.h"

#include <string.h>

#include "base/figure.h"
#include "feed/log/strace_line.h"

static int64_t time_of(struct line line)
{
    const int64_t in_prefix = strace_number(line, "mono_ns=");
    if (figure_known(in_prefix))
        return in_prefix;
    const struct line span = strace_after(line, "[STRACE]");
    return span.text && !strace_after(span, "clk=dev").text ? strace_number(span, " ts=") : UNKNOWN;
}

size_t log_start_find(const char *text, size_t length, int64_t since, int64_t now, bool is_older)
{
    size_t start = is_older ? length : 0;
    for (size_t at = 0; at < length;) {
        const char *const end = memchr(text + at, '\n', length - at);
        if (!end)
            break; /* its time may be cut short */
        const struct line line = {text + at, (size_t)(end - text) - at};
        const int64_t time = time_of(line);
        /* What follows the earlier job's last timed line is its own too, such as a traceback. */
        if (figure_known(time) && (time < since || time > now))
            start = length;
        else if (start == length &&
                 (figure_known(time) || strace_after(line, "[chip_process").text))
            start = at;
        at += line.length + 1;
    }
    return start;
}
