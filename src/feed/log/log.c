/* The decoder for host, simulator and device logs: rows, then messages, then entries. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/hash.h"
#include "base/text.h"
#include "feed/decoder.h"
#include "feed/log/joiner.h"
#include "feed/log/outcome_watch.h"
#include "feed/log/scanner.h"
#include "feed/log/stall_dump.h"
#include "feed/log/strace.h"

enum {
    QUOTE_LIMIT = 300
};

/* What a row is, by its first keyword. */
enum row_tag {
    ROW_MESSAGE = TAG_MAY_WRAP,
    ROW_OUTCOME, /* it matters only after an error */
    ROW_TIMING,  /* there can be millions, so they are read as they stand, with no joining */
};

struct log {
    struct sink sink;
    char *path;
    uint64_t key;
    bool growing;
    bool announced;
    struct log_entry sender; /* as far as the path tells */
    struct log_scanner scanner;
    struct buffer scratch;
    struct joiner joiner;
    struct stall_dumps dumps;
    struct outcome_watch watch;
    int64_t reported_core; /* by the driver, whose next line says what stopped it */
    struct strace *strace;
};

static const struct keywords *log_keywords(void)
{
    static const char *const TIMING[] = {"[STRACE]", "[CLOCK_ANCHOR]", "[chip_process pid="};
    /* Beside the patterns' own phrases, which wrapping or a colour code (...m) may break. */
    static const char *const MESSAGES[] = {
        "[ERROR",     "mERROR",          "FATAL",  "Error:",      "reconcile",      "BLOCKED",
        "PTO2_RING_", "idle_iterations", "[STALL", "[ASYNC_WAIT", "[HOSTLOG_DROPS]"};
    static struct keywords keywords;
    if (keywords.count == 0) {
        for (size_t i = 0; i < COUNT_OF(TIMING); i++)
            keywords_add(&keywords, TIMING[i], ROW_TIMING);
        for (size_t i = 0; i < COUNT_OF(MESSAGES); i++)
            keywords_add(&keywords, MESSAGES[i], ROW_MESSAGE);
        patterns_add_keywords(&keywords, ROW_MESSAGE);
        outcome_watch_add_keywords(&keywords, ROW_OUTCOME);
    }
    return &keywords;
}

static bool emit(const struct log *log, struct feed_event event, struct error *error)
{
    event.source = log->key;
    event.time = log->growing ? clock_now() : UNKNOWN;
    return sink_send(log->sink, &event, error);
}

static bool announce(struct log *log, struct error *error)
{
    struct source_info info = source_info_new(SOURCE_LOG, log->path);
    info.device = log->sender.fields[FIELD_DEVICE];
    info.rank = log->sender.fields[FIELD_RANK];
    const bool announced = log->announced;
    log->announced = true;
    return announced ||
           emit(log, (struct feed_event){EVENT_SOURCE_SEEN, .source_info = &info}, error);
}

/* Fills in who logged the message, when, and on which line. Its prefix ends at `start`. */
static void read_sender(const struct log *log, const char *start, struct log_entry *entry)
{
    const struct joiner *const joiner = &log->joiner;
    int64_t *const fields = entry->fields;
    struct log_entry prefix = log_entry_new(entry->kind);
    line_prefix_read_sender(joiner->message.text, (size_t)(start - joiner->message.text), &prefix);
    for (enum log_field field = 0; field < FIELD_COUNT; field++)
        fields[field] = figure_or(fields[field], prefix.fields[field]);
    fields[FIELD_LINE] = joiner_line_of(joiner, start);
    fields[FIELD_RANK] = figure_or(joiner->first.rank, fields[FIELD_RANK]);
    /* A CI's dates are on every line, and may be in another time zone than the logger's. */
    if (!message_has(&joiner->message, "mono_ns="))
        fields[FIELD_LOGGED_AT] = figure_or(joiner->first.logged_at, fields[FIELD_LOGGED_AT]);
    for (enum log_field field = FIELD_RANK; field <= FIELD_PID; field++)
        fields[field] = figure_or(fields[field], log->sender.fields[field]);
}

static bool emit_entry(struct log *log, const struct log_entry *entry, struct error *error)
{
    outcome_watch_note(&log->watch, entry);
    return emit(log, (struct feed_event){EVENT_LOG_ENTRY, .entry = entry}, error);
}

static bool send_dumps(struct log *log, struct error *error)
{
    for (struct log_entry entry; stall_dumps_next(&log->dumps, &entry);)
        if (!emit_entry(log, &entry, error))
            return false;
    return true;
}

static void read_dump_line(struct log *log)
{
    const struct message *const message = &log->joiner.message;
    const char *start = message_find(message, "[STALL").start;
    if (!start && !(start = message_find(message, "[ASYNC_WAIT").start))
        return;
    struct log_entry sender = log_entry_new(LOG_STALL_DUMP);
    sender.fields[FIELD_LOGGER] = line_prefix_parse(message->text).logger;
    read_sender(log, start, &sender);
    stall_dumps_read(&log->dumps, message->text, &sender);
}

/* Without the quote that the device's logger closes with, or the driver's registers and source. */
static int quoted_length(const char *text, int64_t limit)
{
    static const char *const TRAILERS[] = {"[FUNC:", "fixp_error0", "dump info:"};
    size_t length = strnlen(text, (size_t)limit);
    for (size_t i = 0; i < COUNT_OF(TRAILERS); i++) {
        const char *const trailer = memmem(text, length, TRAILERS[i], strlen(TRAILERS[i]));
        length = trailer ? (size_t)(trailer - text) : length;
    }
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--; /* into the middle of a character */
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return (int)(length - (length > 0 && memchr(text, '"', length) == text + length - 1));
}

/* Quotes at most `limit` bytes from `start`. */
static bool send_entry(struct log *log, struct log_entry *entry, const char *start, int64_t limit,
                       struct error *error)
{
    const char *const certain_end = log->joiner.message.text + log->joiner.certain_length;
    read_sender(log, start, entry);
    const int64_t length = figure_min(limit, figure_or(certain_end - start, limit));
    char *const quote = memory_format("%.*s", quoted_length(start, length), start);
    entry->text = quote;
    const bool sent = send_dumps(log, error) && emit_entry(log, entry, error);
    free(quote);
    return sent;
}

/* An assignment counts only where it was made: the runtime's own hints suggest some too. */
static bool send_ring_variables(struct log *log, struct error *error)
{
    const struct message *const message = &log->joiner.message;
    if (!message_has(message, "PTO2_RING_") || message_has(message, "Runtime env"))
        return true;
    const bool ignored = message_has(message, "no longer read");
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        const struct place name = message_find(message, ring_variable_name(resource));
        const char *value = name.after && *name.after == '=' ? name.after + 1 : "";
        struct log_entry entry = log_entry_new(LOG_IGNORED_SETTING);
        entry.fields[FIELD_RESOURCE] = resource;
        entry.fields[FIELD_SIZE] = ignored ? UNKNOWN : message_read_number(&value);
        if (name.start && (ignored || figure_known(entry.fields[FIELD_SIZE])) &&
            !send_entry(log, &entry, name.start, (int64_t)strcspn(name.start, " "), error))
            return false;
    }
    return true;
}

/* `text` is a row or a message, which may show what became of the job after an error. */
static bool send_outcome(struct log *log, const char *text, int64_t rank, int64_t line,
                         struct error *error)
{
    struct log_entry entry = log->sender;
    if (!outcome_watch_read(&log->watch, text, &entry.kind))
        return true;
    char *const quote = memory_format(
        "%.*s", entry.kind == LOG_JOB_FAILED ? quoted_length(text, QUOTE_LIMIT) : 0, text);
    entry.text = quote;
    entry.fields[FIELD_RANK] = figure_or(rank, entry.fields[FIELD_RANK]);
    entry.fields[FIELD_LINE] = line;
    const bool sent = emit_entry(log, &entry, error);
    free(quote);
    return sent;
}

static void carry_core_number(struct log *log, struct log_entry *entry)
{
    if (entry->kind == LOG_CORE_EXCEPTION || entry->kind == LOG_CORE_TRAP)
        entry->fields[FIELD_CORE] = log->reported_core;
    if (entry->kind != LOG_ERROR)
        log->reported_core = entry->kind == LOG_CORE_REPORT ? entry->fields[FIELD_CORE] : UNKNOWN;
}

/* The runtime's logger drops lines when its queue is full, and says so at a fork or at exit. */
static bool warn_of_dropped_lines(const struct log *log, struct error *error)
{
    const struct message *const message = &log->joiner.message;
    const int64_t count =
        message_has(message, "[HOSTLOG_DROPS]") ? message_number_after(message, "new=") : 0;
    return count <= 0 ||
           sink_warn(log->sink, error, "%s:%" PRId64 ": the runtime dropped %s line%s of this log",
                     log->path, log->joiner.rows[0].line, format_exact(count).text,
                     text_plural(count));
}

/* Reads one whole message, with its wrapped rows joined. */
static bool take_message(struct log *log, struct error *error)
{
    const struct joiner *const joiner = &log->joiner;
    struct log_entry entry;
    read_dump_line(log);
    if (!send_ring_variables(log, error) || !warn_of_dropped_lines(log, error))
        return false;
    if (pattern_read(joiner->pattern, &joiner->message, &entry)) {
        carry_core_number(log, &entry);
        return send_entry(log, &entry, entry.text, QUOTE_LIMIT, error);
    }
    return log->watch.state == WATCH_OFF ||
           send_outcome(log, joiner->message.text, joiner->first.rank, joiner->rows[0].line, error);
}

static bool flush(struct log *log, struct error *error)
{
    const bool taken = !log->joiner.has_keyword || take_message(log, error);
    joiner_clear(&log->joiner);
    return taken;
}

/* Sends all that is held back, so that what is sent next keeps its place in the log's order. */
static bool flush_all(struct log *log, struct error *error)
{
    return flush(log, error) && send_dumps(log, error);
}

static bool take_outcome(struct log *log, const struct row *row, struct error *error)
{
    if (!flush_all(log, error))
        return false;
    if (log->watch.state == WATCH_OFF)
        return true;
    const struct bare_line bare = line_prefix_strip(row->text, &log->scratch);
    return send_outcome(log, bare.text.text, bare.rank, log_scanner_line_number(&log->scanner, row),
                        error);
}

/* An outcome may share its row, as in pytest's "FAILED test - RuntimeError: ...". */
static void prefer_other_keyword(struct row *row)
{
    const char *const end = row->text.text + row->text.length;
    struct keyword_match match = {row->keyword, row->tag};
    while (match.at < end && match.tag == ROW_OUTCOME)
        match = keywords_find(log_keywords(), match.at + 1, end);
    if (match.at < end) {
        row->keyword = match.at;
        row->tag = match.tag;
    }
}

static bool take_row(struct log *log, struct row *row, struct error *error)
{
    if (row->tag == ROW_OUTCOME)
        prefer_other_keyword(row);
    if (row->tag == ROW_TIMING)
        return take_outcome(log, row, error) &&
               strace_take_row(log->strace, row, log_scanner_line_number(&log->scanner, row),
                               error);
    if (row->tag == ROW_OUTCOME && !(joiner_wants_more(&log->joiner) && log->joiner.at_width))
        return take_outcome(log, row, error);
    const struct joiner_row next = {.bare = line_prefix_strip(row->text, &log->scratch),
                                    .raw = row->text,
                                    .line = log_scanner_line_number(&log->scanner, row),
                                    .has_keyword = row->keyword != NULL};
    if (!(row->adjacent && joiner_continues(&log->joiner, &next)) && !flush(log, error))
        return false;
    joiner_add(&log->joiner, &next);
    return true;
}

static bool take_rows(struct log *log, struct error *error)
{
    for (struct row row; log_scanner_next(&log->scanner, joiner_wants_more(&log->joiner), &row);)
        if (!take_row(log, &row, error))
            return false;
    return true;
}

static bool log_take(void *self, const char *bytes, size_t length, struct error *error)
{
    struct log *const log = self;
    log_scanner_feed(&log->scanner, bytes, length);
    /* A job's last line may be followed by nothing for a long time. */
    const bool paused = log->growing && length > 0 && bytes[length - 1] == '\n';
    return announce(log, error) && take_rows(log, error) &&
           (!paused || (flush_all(log, error) && strace_flush(log->strace, error)));
}

/* A running job's output may be anything, so only a finished file gets these warnings. */
static bool warn_of_noise(const struct log *log, struct error *error)
{
    const struct log_noise noise = log->scanner.noise;
    if (log->growing)
        return true;
    return (noise.nul_bytes == 0 ||
            sink_warn(log->sink, error, "%s: skipped %s NUL byte%s, and read the text around them",
                      log->path, format_exact(noise.nul_bytes).text,
                      text_plural(noise.nul_bytes))) &&
           (noise.long_lines == 0 ||
            sink_warn(log->sink, error,
                      "%s: skipped all but the runtime's messages in %s line%s of over 1 MiB, "
                      "from line %" PRId64,
                      log->path, format_exact(noise.long_lines).text, text_plural(noise.long_lines),
                      noise.first_long_line));
}

static bool log_finish(void *self, struct error *error)
{
    struct log *const log = self;
    log_scanner_finish(&log->scanner);
    return announce(log, error) && take_rows(log, error) && flush_all(log, error) &&
           strace_flush(log->strace, error) && warn_of_noise(log, error) &&
           emit(log, (struct feed_event){.kind = EVENT_SOURCE_GONE}, error);
}

static void *log_open(const struct decoder_origin *origin, struct sink sink)
{
    struct log *const log = memory_new(1, sizeof *log);
    log->sink = sink;
    log->path = memory_copy_text(origin->path);
    log->key = hash_text(hash_text(HASH_START, "log"), origin->path);
    log->scanner.keywords = log_keywords();
    log->reported_core = UNKNOWN;
    log->growing = origin->growing;
    log->sender = log_entry_new(LOG_FATAL);
    log->sender.fields[FIELD_RANK] = origin->rank;
    line_prefix_read_path(origin->path, &log->sender);
    log->strace = strace_new(sink, log->key, log->growing, log->sender.fields[FIELD_RANK]);
    return log;
}

static void log_close(void *self)
{
    struct log *const log = self;
    strace_free(log->strace);
    stall_dumps_free(&log->dumps);
    log_scanner_free(&log->scanner);
    buffer_free(&log->scratch);
    free(log->path);
    free(log);
}

static bool note_entry(void *found, const struct feed_event *event, struct error *error)
{
    (void)error;
    *(bool *)found |= event->kind == EVENT_LOGGED_RUN;
    *(bool *)found |= event->kind == EVENT_LOG_ENTRY && !log_entry_may_be_the_jobs(event->entry);
    return true;
}

static bool log_recognise(const char *bytes, size_t length)
{
    bool found = memmem(bytes, length, "[mono_ns=", strlen("[mono_ns=")) != NULL;
    struct error error;
    void *const log = log_open(&(struct decoder_origin){.path = "", .rank = UNKNOWN},
                               (struct sink){note_entry, &found});
    if (log_take(log, bytes, length, &error))
        log_finish(log, &error);
    log_close(log);
    return found;
}

const struct decoder_ops LOG_DECODER = {log_recognise, log_open, log_take, log_finish, log_close};
