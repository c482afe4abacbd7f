/* The decoder for host, simulator and device logs: joins wrapped lines, and sends their facts. */
#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "feed/decoder.h"
#include "feed/log/line_prefix.h"
#include "feed/log/patterns.h"

enum {
    JOINED_LINES_LIMIT = 12,
    NARROWEST_TERMINAL = 40,
    QUOTE_LIMIT = 240
};

struct log {
    struct sink sink;
    char *path;
    uint64_t key;
    bool growing;
    bool announced;
    struct log_entry sender; /* as far as the path tells */
    struct lines lines;
    struct buffer scratch;

    /* A terminal breaks lines at its width, even inside a number. That width is the longest line.
     */
    size_t widest;
    size_t times_widest;
    bool broken_at_width; /* the line before */

    struct message message; /* it may go on in the next line */
    const struct pattern *pattern;
    struct bare_line first;
    int64_t first_number;
    int joined;
    struct message alone;
};

static bool emit(const struct log *log, struct feed_event event, struct error *error)
{
    event.source = log->key;
    event.time = log->growing ? clock_now() : UNKNOWN;
    return sink_send(log->sink, &event, error);
}

static bool announce(struct log *log, struct error *error)
{
    const struct source_info info = source_info_new(SOURCE_LOG, log->path);
    const bool announced = log->announced;
    log->announced = true;
    return announced ||
           emit(log, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info}, error);
}

/* `start` is where the message's prefix ends. */
static bool send_entry(const struct log *log, struct log_entry *entry, const char *start,
                       int quoted, struct error *error)
{
    int64_t *const fields = entry->fields;
    line_prefix_read_sender(log->message.text, (size_t)(start - log->message.text), entry);
    fields[FIELD_LINE] = log->first_number;
    fields[FIELD_RANK] = figure_or(log->first.rank, fields[FIELD_RANK]);
    fields[FIELD_LOGGED_AT] = figure_or(log->first.logged_at, fields[FIELD_LOGGED_AT]);
    for (enum log_field field = FIELD_RANK; field <= FIELD_PID; field++)
        fields[field] = figure_or(fields[field], log->sender.fields[field]);

    char *const quote = memory_format("%.*s", quoted, start);
    entry->text = quote;
    const bool sent = emit(log, (struct feed_event){EVENT_LOG_ENTRY, .entry = entry}, error);
    free(quote);
    return sent;
}

static bool mentions_ring_variable(const struct message *message)
{
    return message_has(message, "PTO2_RING_");
}

/* An assignment counts only where it was made: the runtime's own hints suggest some too. */
static bool send_ring_variables(const struct log *log, struct error *error)
{
    const struct message *const message = &log->message;
    if (!mentions_ring_variable(message) || message_has(message, "Runtime env"))
        return true;
    const bool ignored = message_has(message, "no longer read");
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        const struct place name = message_find(message, ring_variable_name(resource));
        const char *value = name.after && *name.after == '=' ? name.after + 1 : "";
        struct log_entry entry = log_entry_new(LOG_IGNORED_SETTING);
        entry.fields[FIELD_RESOURCE] = resource;
        entry.fields[FIELD_SIZE] = ignored ? UNKNOWN : message_read_number(&value);
        if (name.start && (ignored || figure_known(entry.fields[FIELD_SIZE])) &&
            !send_entry(log, &entry, name.start, (int)strcspn(name.start, " "), error))
            return false;
    }
    return true;
}

static bool flush(struct log *log, struct error *error)
{
    struct log_entry entry;
    const bool has_entry = log->pattern && pattern_read(log->pattern, &log->message, &entry);
    const bool sent = send_ring_variables(log, error) &&
                      (!has_entry || send_entry(log, &entry, entry.text, QUOTE_LIMIT, error));
    message_clear(&log->message);
    log->pattern = NULL;
    log->joined = 0;
    return sent;
}

static bool continues(struct log *log, const struct bare_line *line)
{
    if (log->joined == 0 || log->joined == JOINED_LINES_LIMIT || line->starts_entry ||
        line->text.length == 0 || (figure_known(line->rank) && line->rank != log->first.rank))
        return false;
    if (log->pattern && !log->broken_at_width && pattern_is_complete(log->pattern, &log->message))
        return false;
    message_clear(&log->alone);
    message_add(&log->alone, line->text);
    if (mentions_ring_variable(&log->alone) && mentions_ring_variable(&log->message))
        return false;
    return !pattern_find(&log->alone) || (!log->pattern && log->first.starts_entry);
}

static void measure_width(struct log *log, size_t length)
{
    if (length > log->widest) {
        log->widest = length;
        log->times_widest = 0;
    }
    log->times_widest += length == log->widest;
    log->broken_at_width = length == log->widest && length >= NARROWEST_TERMINAL &&
                           (log->times_widest > 1 || length % 10 == 0);
}

static bool take_row(struct log *log, struct line line, struct error *error)
{
    const struct bare_line bare = line_prefix_strip(line, &log->scratch);
    if (!continues(log, &bare)) {
        if (!flush(log, error))
            return false;
        log->first = bare;
        log->first_number = log->lines.number;
    } else if (!log->broken_at_width) {
        message_add(&log->message, (struct line){" ", 1});
    }
    message_add(&log->message, bare.text);
    log->pattern = pattern_find(&log->message);
    log->joined += bare.text.length > 0;
    measure_width(log, line.length);
    return true;
}

/* A progress bar redraws its row after a carriage return, and a message may follow that. */
static bool take_line(struct log *log, struct line line, struct error *error)
{
    for (const char *end; (end = memchr(line.text, '\r', line.length));) {
        const size_t length = (size_t)(end - line.text);
        if (!take_row(log, (struct line){line.text, length}, error))
            return false;
        line = (struct line){end + 1, line.length - length - 1};
    }
    return take_row(log, line, error);
}

static bool log_take(void *self, const char *bytes, size_t length, struct error *error)
{
    struct log *const log = self;
    if (!announce(log, error))
        return false;
    lines_feed(&log->lines, bytes, length);
    for (struct line line;;) {
        if (lines_next(&log->lines, &line)) {
            if (!take_line(log, line, error))
                return false;
        } else if (log->lines.too_long && log->growing) {
            lines_resume(&log->lines); /* a job's progress bar must not end its recording */
        } else {
            break;
        }
    }
    if (log->lines.too_long)
        return error_set(error, "line %lld is longer than the limit of 1 MiB",
                         (long long)log->lines.number + 1);

    /* A job's last line may be followed by nothing for a long time. */
    const bool at_line_end = length > 0 && bytes[length - 1] == '\n';
    return !(log->growing && at_line_end) || flush(log, error);
}

static bool log_finish(void *self, struct error *error)
{
    struct log *const log = self;
    struct line line;
    return announce(log, error) &&
           (!lines_last(&log->lines, &line) || take_line(log, line, error)) && flush(log, error) &&
           emit(log, (struct feed_event){.kind = EVENT_SOURCE_GONE}, error);
}

static void *log_open(const struct decoder_origin *origin, struct sink sink)
{
    struct log *const log = memory_new(1, sizeof *log);
    log->sink = sink;
    log->path = memory_copy_text(origin->path);
    log->key = hash_text(hash_text(HASH_START, "log"), origin->path);
    log->growing = origin->growing;
    log->sender = log_entry_new(LOG_FATAL);
    log->sender.fields[FIELD_RANK] = origin->rank;
    line_prefix_read_path(origin->path, &log->sender);
    return log;
}

static void log_close(void *self)
{
    struct log *const log = self;
    lines_free(&log->lines);
    buffer_free(&log->scratch);
    free(log->path);
    free(log);
}

static bool note_entry(void *found, const struct feed_event *event, struct error *error)
{
    (void)error;
    *(bool *)found |= event->kind == EVENT_LOG_ENTRY && event->entry->kind != LOG_IGNORED_SETTING;
    return true;
}

static bool log_recognise(const char *bytes, size_t length)
{
    bool found = memmem(bytes, length, "[mono_ns=", strlen("[mono_ns=")) != NULL;
    struct error error;
    void *const log = log_open(&(struct decoder_origin){.path = "", .rank = UNKNOWN},
                               (struct sink){note_entry, &found});
    if (!memchr(bytes, '\0', length) && log_take(log, bytes, length, &error))
        log_finish(log, &error);
    log_close(log);
    return found;
}

const struct decoder_ops LOG_DECODER = {log_recognise, log_open, log_take, log_finish, log_close};
