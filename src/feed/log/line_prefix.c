#include "feed/log/line_prefix.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/text.h"
#include "feed/log/message.h"

static const char DIGITS[] = "0123456789";

/* Some CI pages show the escape byte as "^[" or as its control picture. */
static size_t colour_code_length(const char *text, size_t length)
{
    static const char *const OPENERS[] = {"\033[", "^[[", "\xe2\x90\x9b[", "\\x1b[", "#033["};
    if (*text != '\033' && *text != '^' && *text != '\xe2' && *text != '\\' && *text != '#')
        return 0;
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

/* In nanoseconds, as if it were UTC: no log names its time zone, and only differences matter. */
static int64_t read_time_stamp(const char **text)
{
    static const char SHAPE[] = "2099-99-99?99:99:99";
    struct tm date = {0};
    if (!has_shape(*text, SHAPE) || !strptime(*text, "%Y-%m-%d", &date) ||
        !strptime(*text + strlen("2099-99-99?"), "%H:%M:%S", &date))
        return UNKNOWN;
    int64_t stamp = timegm(&date) * SECOND;
    const char *at = *text + strlen(SHAPE);
    /* The driver writes its fraction in two groups: 51.225.925. */
    for (int64_t unit = SECOND; *at && strchr(".,0123456789", *at); at++)
        stamp += isdigit((unsigned char)*at) ? (*at - '0') * (unit /= 10) : 0;
    *text = at + (*at == 'Z');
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

/* The length of a name such as "aicpu_execute" or "simpler.WorkerError". */
static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.~", text[length])))
        length++;
    return length;
}

static bool starts_entry(const char *text)
{
    static const char *const OPENINGS[] = {
        "[mono_ns=",   "[2099-99-99 ", "[ERROR]",        "[WARN",      "[INFO",
        "[DEBUG]",     "[EVENT]",      "[TIMING]",       "E?9999[PID", "Traceback (",
        "TraceBack (", "FAILED ",      "[HOSTLOG_DROPS]"};
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(OPENINGS); i++)
        if (has_shape(text, OPENINGS[i]))
            return true;
    const size_t name = name_length(text);
    return name > strlen("Error") && text_starts_with(text + name - strlen("Error"), "Error:");
}

struct bare_line line_prefix_strip(struct line line, struct buffer *scratch)
{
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
    bare.starts_entry = starts_entry(text);
    return bare;
}

/* Past "[file.cpp:123] ", or NULL if no file of C or C++ is next. */
static const char *after_source_line(const char *text)
{
    if (*text != '[')
        return NULL;
    const char *const colon = text + strcspn(text, ": ]");
    const size_t digits = *colon == ':' ? strspn(colon + 1, DIGITS) : 0;
    const char *const dot = memrchr(text, '.', (size_t)(colon - text));
    if (digits == 0 || colon[1 + digits] != ']' || !dot || (dot[1] != 'c' && dot[1] != 'h'))
        return NULL;
    return colon + 2 + digits + (colon[2 + digits] == ' ');
}

/* MODULE(pid,name):time [file:line]tid, and then the driver's Func:... or our func "...". */
static bool parse_driver_prefix(const char *text, struct logger_prefix *prefix)
{
    const char *const time = strstr(text, "):20");
    if (!isupper((unsigned char)*text) || !has_shape(text + name_length(text), "(9") || !time)
        return false;
    const char *at = time + strcspn(time, " ");
    at += *at == ' ';
    const bool ours = text_starts_with(at, "[device_log.");
    at = after_source_line(at) ? after_source_line(at) : at;
    at += strspn(at, "0123456789 ");
    const char *const quote = strchr(at, '"');
    prefix->logger =
        ours || (text_starts_with(text, "AICPU(") && quote && after_source_line(quote + 1))
            ? LOGGER_DEVICE
            : LOGGER_DRIVER;
    if (prefix->logger == LOGGER_DEVICE)
        at = quote ? quote + 1 : at + strlen(at);
    prefix->body = after_source_line(at) ? after_source_line(at) : at;
    return true;
}

/* func: [file:line]. The host's lines are known by their thread, even with no file. */
static void parse_runtime_prefix(const char *text, bool has_thread, struct logger_prefix *prefix)
{
    const char *const space = text + strcspn(text, " ");
    const bool has_function = space > text && space[-1] == ':';
    const char *const rest = has_function ? space + (*space == ' ') : text;
    const char *const body = has_function ? after_source_line(rest) : NULL;
    prefix->logger = body || has_thread ? LOGGER_RUNTIME : LOGGER_NONE;
    prefix->has_function = has_function;
    prefix->body = body ? body : rest;
}

struct logger_prefix line_prefix_parse(const char *message)
{
    static const char *const LEVELS[] = {"[ERROR]", "[WARN", "[INFO", "[DEBUG]", "[TIMING]"};
    struct logger_prefix prefix = {.logger = LOGGER_NONE, .body = message};
    for (const char *at = message; (at = strchr(at, '[')); at++) {
        for (size_t level = 0; level < COUNT_OF(LEVELS); level++) {
            if (!text_starts_with(at, LEVELS[level]) || !strchr(at, ']'))
                continue;
            const char *rest = strchr(at, ']') + 1;
            rest += *rest == ' ';
            prefix.has_level = true;
            prefix.is_error = level == 0;
            if (!parse_driver_prefix(rest, &prefix))
                parse_runtime_prefix(rest, memmem(message, (size_t)(at - message), "][T0x", 5),
                                     &prefix);
            return prefix;
        }
    }
    return prefix;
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
    /* The driver's report of a core is dated when it happened, and printed when the host asks. */
    const char *const dated = strstr(text, "9999[PID") ? "" : text;
    for (const char *at = dated; *at && !figure_known(fields[FIELD_LOGGED_AT]); at += *at != '\0')
        fields[FIELD_LOGGED_AT] = read_time_stamp(&at);
    if (!figure_known(fields[FIELD_LOGGED_AT]))
        fields[FIELD_LOGGED_AT] = labelled_number(text, (const char *const[]){"mono_ns", NULL});
    /* The driver's lines give the host's pid. The device's give that of a process on the device. */
    const char *module = strstr(text, "[ERROR] ");
    if (module && line_prefix_parse(module).logger == LOGGER_DRIVER && !strstr(module, "AICPU(")) {
        module = strchr(module, '(') + 1;
        fields[FIELD_PID] = message_read_number(&module);
    }
    free(text);
}

/* .../device-<id>/device-<pid>_<time>.log, .../plog-<pid>_<time>.log or .../host.<pid>.log. */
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
    const char *name = basename(path);
    if (has_shape(name, "plog-9") || has_shape(name, "host.9")) {
        name += strlen("plog-");
        entry->fields[FIELD_PID] = message_read_number(&name);
    }
}
