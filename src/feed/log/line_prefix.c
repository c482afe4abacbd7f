#include "feed/log/line_prefix.h"

#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "feed/log/message.h"

static const char DIGITS[] = "0123456789";

/* Some CI pages show the escape byte as "^[" or as its control picture. */
static size_t colour_code_length(const char *text, size_t length)
{
    static const char *const OPENERS[] = {"\033[", "^[[", "\xe2\x90\x9b[", "\\x1b[", "#033["};
    for (size_t i = 0; i < COUNT_OF(OPENERS); i++) {
        size_t at = strlen(OPENERS[i]);
        if (*text != OPENERS[i][0] || length < at || memcmp(text, OPENERS[i], at) != 0)
            continue;
        while (at < length &&
               (isdigit((unsigned char)text[at]) || text[at] == ';' || text[at] == '?'))
            at++;
        return at < length && isalpha((unsigned char)text[at]) ? at + 1 : 0;
    }
    return 0;
}

static void copy_without_colours(struct line line, struct buffer *out)
{
    size_t kept_from = 0;
    buffer_clear(out);
    for (size_t at = 0; at < line.length;) {
        const size_t dropped =
            line.text[at] ? colour_code_length(line.text + at, line.length - at) : 1;
        if (dropped) {
            buffer_add(out, line.text + kept_from, at - kept_from);
            kept_from = at + dropped;
        }
        at += dropped ? dropped : 1;
    }
    buffer_add(out, line.text + kept_from, line.length - kept_from);
}

/* In `shape`, 9 is any digit and ? is any byte. */
static bool has_shape(const char *text, const char *shape)
{
    for (; *shape; text++, shape++)
        if (!*text ||
            (*shape == '9' ? !isdigit((unsigned char)*text) : *shape != '?' && *shape != *text))
            return false;
    return true;
}

/* Its digits, down to microseconds, as one number: later is larger, which is all that we need. */
static int64_t read_time_stamp(const char **text)
{
    enum {
        CENTURY = 2,
        STAMP_DIGITS = 18
    };
    static const char SHAPE[] = "2099-99-99?99:99:99";
    if (!has_shape(*text, SHAPE))
        return UNKNOWN;
    const char *const end =
        *text + sizeof SHAPE - 1 + strspn(*text + sizeof SHAPE - 1, ".,0123456789");
    const char *at = *text + CENTURY;
    int64_t stamp = 0;
    for (int digit = 0; digit < STAMP_DIGITS; digit++) {
        while (at < end && !isdigit((unsigned char)*at))
            at++;
        stamp = stamp * 10 + (at < end ? *at++ - '0' : 0);
    }
    *text = end + (*end == 'Z');
    return stamp;
}

/* "[rank3]: " from torchrun, "[1,3]<stderr>:" from mpirun. */
static int64_t read_launcher_prefix(const char **text)
{
    const char *at = *text;
    if (text_starts_with(at, "[rank"))
        at += strlen("[rank") + strspn(at + strlen("[rank"), " =_");
    else if (has_shape(at, "[9") && at[1 + strspn(at + 1, DIGITS)] == ',')
        at += 2 + strspn(at + 1, DIGITS);
    else
        return UNKNOWN;
    const int64_t rank = message_read_number(&at);
    if (!figure_known(rank) || *at++ != ']')
        return UNKNOWN;
    at += text_starts_with(at, "<stdout>") || text_starts_with(at, "<stderr>") ? strlen("<stderr>")
                                                                               : 0;
    at += *at == ':';
    *text = at + (*at == ' ');
    return rank;
}

struct bare_line line_prefix_strip(struct line line, struct buffer *scratch)
{
    static const char *const LEVELS[] = {"[mono_ns=", "[ERROR]", "[WARN",
                                         "[INFO",     "[DEBUG]", "[EVENT]"};
    copy_without_colours(line, scratch);
    const char *text = text_skip_bom(buffer_text(scratch), scratch->length);

    /* `gh run view --log` puts the job and the step, with tabs, before the time. */
    for (const char *tab = text; (tab = strchr(tab, '\t'));)
        if (has_shape(++tab, "2099-99-99T"))
            text = tab;
    struct bare_line bare = {.logged_at = read_time_stamp(&text)};
    text += figure_known(bare.logged_at) && *text == ' ';
    bare.rank = read_launcher_prefix(&text);
    text += text_starts_with(text, "E  ") ? strspn(text + 1, " ") + 1 : 0;

    bare.text = (struct line){text, text_starts_with(text, "# ") ? 0 : strlen(text)};
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++)
        bare.starts_entry |= text_starts_with(text + strspn(text, " "), LEVELS[i]);
    return bare;
}

static int64_t labelled_number(const char *prefix, const char *const *labels)
{
    for (; *labels; labels++) {
        for (const char *at = prefix; (at = strcasestr(at, *labels)); at++) {
            const char *after = at + strlen(*labels);
            after += *after && strchr("=:_ ", *after);
            const int64_t number = message_read_number(&after);
            if (figure_known(number) && (at == prefix || !isalnum((unsigned char)at[-1])))
                return number;
        }
    }
    return UNKNOWN;
}

void line_prefix_read_sender(const char *prefix, size_t length, struct log_entry *entry)
{
    char *const text = memory_format("%.*s", (int)length, prefix);
    int64_t *const fields = entry->fields;
    fields[FIELD_RANK] = labelled_number(text, (const char *const[]){"rank", NULL});
    fields[FIELD_DEVICE] =
        labelled_number(text, (const char *const[]){"device_id", "device", "dev", NULL});
    fields[FIELD_PID] = labelled_number(text, (const char *const[]){"pid", NULL});
    for (const char *at = text; *at && !figure_known(fields[FIELD_LOGGED_AT]); at += *at != '\0')
        fields[FIELD_LOGGED_AT] = read_time_stamp(&at);
    if (!figure_known(fields[FIELD_LOGGED_AT]))
        fields[FIELD_LOGGED_AT] = labelled_number(text, (const char *const[]){"mono_ns", NULL});
    free(text);
}

/* A device's log is .../device-<id>/device-<pid>_<time>.log. */
void line_prefix_read_path(const char *path, struct log_entry *entry)
{
    for (const char *at = path; (at = strstr(at, "device-"));) {
        at += strlen("device-");
        const int64_t number = message_read_number(&at);
        if (*at == '/')
            entry->fields[FIELD_DEVICE] = number;
        else if (*at == '_')
            entry->fields[FIELD_PID] = number;
    }
}
