/*
 * The decoder for scope_stats.jsonl: finds the entries, also in text that was edited, joined or
 * pretty-printed.
 */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "feed/jsonl/run_sender.h"

enum {
    WARNING_LIMIT = 10,
    LINES_AT_ONCE = 32,
    OLDEST_VERSION = 4,
    NEWEST_VERSION = 6,
    PIECES_PER_LINE_LIMIT = 8, /* of damaged entries to look past on one line */
};

struct jsonl {
    struct lines lines;
    struct entry_reader reader;
    struct entry entry;
    struct buffer spread; /* an object that a pretty-printer spread over several lines */
    int64_t skipped;
    int64_t unknown_line; /* of an unknown entry since the last record, or 0 */
    struct run_sender sender;
};

static bool contains(struct line text, const char *word)
{
    return memmem(text.text, text.length, word, strlen(word)) != NULL;
}

static bool jsonl_recognise(const char *bytes, size_t length)
{
    const struct line head = {bytes, length};
    return contains(head, "\"task_window_max\"") ||
           (contains(head, "\"phase\"") && contains(head, "\"task_window_end\"")) ||
           (contains(head, "\"fatal\"") && contains(head, "\"dropped\"") &&
            contains(head, "\"total\""));
}

static void *jsonl_open(const struct decoder_origin *origin, struct sink sink)
{
    struct jsonl *const jsonl = memory_new(1, sizeof *jsonl);
    run_sender_init(&jsonl->sender, origin, sink);
    return jsonl;
}

static void jsonl_close(void *self)
{
    struct jsonl *const jsonl = self;
    lines_free(&jsonl->lines);
    entry_reader_free(&jsonl->reader);
    buffer_free(&jsonl->spread);
    run_sender_free(&jsonl->sender);
    free(jsonl);
}

static bool warn_skipped(struct jsonl *jsonl, int64_t line, const char *problem,
                         struct error *error)
{
    return ++jsonl->skipped > WARNING_LIMIT ||
           sink_warn(jsonl->sender.sink, error, "%s:%" PRId64 ": skipped this line: %s",
                     jsonl->sender.path, line, problem);
}

static bool take_damage(struct jsonl *jsonl, struct line text, const char *problem,
                        struct error *error)
{
    struct run_sender *const sender = &jsonl->sender;
    const bool was_header =
        contains(text, "\"fatal\"") || contains(text, "_max\"") || contains(text, "{\"version\"");
    const bool was_record =
        text.text[0] == '{' || contains(text, "\"tensormap\"") || contains(text, "\"phase\"");
    if (was_header)
        return warn_skipped(jsonl, jsonl->lines.number, problem, error) &&
               run_sender_begin(sender, NULL, error);
    if (was_record) {
        if (!sender->has_run && !run_sender_begin(sender, NULL, error))
            return false;
        run_sender_note_damage(sender);
        return warn_skipped(jsonl, jsonl->lines.number, problem, error);
    }
    if (run_sender_is_between_runs(sender))
        return true; /* a title or a shell prompt */

    /* Stray text may have replaced a record, or only lie beside one. The header's total decides. */
    sender->damaged += figure_known(sender->header.counters.total);
    return warn_skipped(jsonl, jsonl->lines.number, problem, error);
}

/* An entry of an unknown phase is no loss, unless the nesting shows that it stood for a record. */
static bool take_record(struct jsonl *jsonl, const struct entry_record *entry, struct error *error)
{
    struct run_sender *const sender = &jsonl->sender;
    const int64_t unknown_line = jsonl->unknown_line;
    jsonl->unknown_line = 0;
    if (unknown_line && sender->unknown_entries > 0 &&
        !run_sender_expects(sender, &entry->record)) {
        sender->unknown_entries--;
        run_sender_note_damage(sender);
        if (!warn_skipped(jsonl, unknown_line, "its phase is neither begin nor end", error))
            return false;
    }
    return run_sender_add(sender, entry, error);
}

static void take_unknown(struct jsonl *jsonl)
{
    jsonl->sender.unknown_entries++;
    jsonl->unknown_line = jsonl->lines.number;
}

static bool take_header(struct jsonl *jsonl, const struct entry_header *header, struct error *error)
{
    if (figure_known(header->version) && header->version < OLDEST_VERSION)
        return error_set(error, "it is version %" PRId64 ", and the oldest that can be read is %d",
                         header->version, OLDEST_VERSION);
    if (header->version > NEWEST_VERSION &&
        !sink_warn(jsonl->sender.sink, error,
                   "%s: version %" PRId64 " is newer than this program; reading it as %d",
                   jsonl->sender.path, header->version, NEWEST_VERSION))
        return false;
    return run_sender_begin(&jsonl->sender, header, error);
}

static struct line rest_of(struct line text, size_t taken)
{
    return (struct line){text.text + taken, text.length - taken};
}

/* Also passes over a byte order mark, and the commas and brackets of a JSON array. */
static struct line skip_filler(struct line text)
{
    text = rest_of(text, (size_t)(text_skip_bom(text.text, text.length) - text.text));
    while (text.length > 0 && text.text[0] && strchr(" \t\r,[]", text.text[0]))
        text = rest_of(text, 1);
    return text;
}

/* `cat` puts the next file right after a last line that is cut or has no newline. */
static size_t length_of_damage(struct line text)
{
    const char *const next = memmem(text.text + 1, text.length - 1, "{\"", 2);
    return next ? (size_t)(next - text.text) : text.length;
}

static bool take_entries(struct jsonl *jsonl, struct line text, struct error *error)
{
    struct entry *const entry = &jsonl->entry;
    bool taken = true;
    for (int damaged = 0; taken && (text = skip_filler(text)).length > 0;
         text = rest_of(text, entry->length)) {
        if (text.text[0] == '{')
            entry_read(&jsonl->reader, text, entry);
        else
            *entry = (struct entry){.kind = ENTRY_DAMAGED, .problem = "it is not JSON"};
        if (entry->length == 0)
            entry->length =
                ++damaged < PIECES_PER_LINE_LIMIT ? length_of_damage(text) : text.length;

        if (entry->kind == ENTRY_RECORD)
            taken = take_record(jsonl, &entry->record, error);
        else if (entry->kind == ENTRY_HEADER)
            taken = take_header(jsonl, &entry->header, error);
        else if (entry->kind == ENTRY_UNKNOWN)
            take_unknown(jsonl);
        else if (entry->kind == ENTRY_DAMAGED)
            taken =
                take_damage(jsonl, (struct line){text.text, entry->length}, entry->problem, error);
        else
            taken = error_set(error, "%s", entry->problem);
    }
    return taken;
}

static bool take_spread(struct jsonl *jsonl, struct error *error)
{
    const struct line whole = {buffer_text(&jsonl->spread), jsonl->spread.length};
    const bool taken = take_entries(jsonl, whole, error);
    buffer_clear(&jsonl->spread);
    return taken;
}

static bool take_odd_line(struct jsonl *jsonl, struct line line, struct error *error)
{
    const struct line text = skip_filler(line);
    const bool opens = text.length > 0 && text.text[0] == '{';
    if (opens && !take_spread(jsonl, error))
        return false;
    if (jsonl->spread.length == 0 && !(opens && text.length == 1))
        return take_entries(jsonl, text, error);

    buffer_add(&jsonl->spread, line.text, line.length);
    const bool closes = text.length > 0 && text.text[0] == '}';
    return (!closes && jsonl->spread.length <= LINE_LIMIT) || take_spread(jsonl, error);
}

static bool take_line(struct jsonl *jsonl, struct line line, struct error *error)
{
    struct entry_record record;
    const bool taken = jsonl->spread.length == 0 &&
                               entry_read_fast(&(struct line){line.text, line.length}, &record, 1)
                           ? take_record(jsonl, &record, error)
                           : take_odd_line(jsonl, line, error);
    return taken || error_prefix(error, "line %" PRId64, jsonl->lines.number);
}

/* Nearly all of a file goes this way, without being cut into lines first. */
static bool take_usual_lines(struct jsonl *jsonl, struct error *error)
{
    struct entry_record records[LINES_AT_ONCE];
    struct line rest = lines_ahead(&jsonl->lines);
    for (size_t count = LINES_AT_ONCE; count == LINES_AT_ONCE && jsonl->spread.length == 0;) {
        count = entry_read_fast(&rest, records, LINES_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            if (!take_record(jsonl, &records[i], error))
                return error_prefix(error, "line %" PRId64, jsonl->lines.number + (int64_t)i + 1);
        lines_pass(&jsonl->lines, rest, count);
    }
    return true;
}

static bool jsonl_take(void *self, const char *bytes, size_t length, struct error *error)
{
    struct jsonl *const jsonl = self;
    lines_feed(&jsonl->lines, bytes, length);
    for (struct line line; lines_next(&jsonl->lines, &line);)
        if (!take_line(jsonl, line, error) || !take_usual_lines(jsonl, error))
            return false;
    if (jsonl->lines.too_long)
        return error_set(error, "line %" PRId64 " is longer than the limit of 1 MiB",
                         jsonl->lines.number + 1);
    return run_sender_flush(&jsonl->sender, error);
}

static bool jsonl_finish(void *self, struct error *error)
{
    struct jsonl *const jsonl = self;
    struct line line;
    if ((lines_last(&jsonl->lines, &line) && !take_line(jsonl, line, error)) ||
        !take_spread(jsonl, error))
        return false;
    if (jsonl->sender.runs == 0)
        return error_set(error, "it mentions scope stats, but no line is a header or a record");
    if (jsonl->skipped > WARNING_LIMIT &&
        !sink_warn(jsonl->sender.sink, error, "%s: skipped %" PRId64 " more lines",
                   jsonl->sender.path, jsonl->skipped - WARNING_LIMIT))
        return false;
    return run_sender_end(&jsonl->sender, error);
}

const struct decoder_ops JSONL_DECODER = {jsonl_recognise, jsonl_open, jsonl_take, jsonl_finish,
                                          jsonl_close};
