#include "feed/log/patterns.h"

#include <string.h>

#include "base/text.h"
#include "feed/log/pattern.h"

static const struct pattern *const TABLES[] = {RING_PATTERNS, ERROR_PATTERNS};

void patterns_add_keywords(struct keywords *keywords, int tag)
{
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        for (const struct pattern *pattern = TABLES[i]; pattern->phrase; pattern++)
            keywords_add(keywords, pattern->phrase, tag);
}

/* The first bytes of each phrase, so that one pass over a message rules out nearly all patterns. */
struct phrase_index {
    struct keywords openings; /* each is tagged with the first pattern that has it */
    size_t count;
    struct {
        const struct pattern *pattern;
        char opening[KEYWORD_MIN_LENGTH + 1];
        size_t tag;
    } rows[KEYWORD_LIMIT];
};

static void index_pattern(struct phrase_index *index, const struct pattern *pattern)
{
    struct message phrase;
    message_clear(&phrase);
    message_add(&phrase, (struct line){pattern->phrase, strlen(pattern->phrase)});
    char *const opening = index->rows[index->count].opening;
    memcpy(opening, phrase.squeezed, KEYWORD_MIN_LENGTH);
    size_t tag = 0;
    while (strcmp(index->rows[tag].opening, opening) != 0)
        tag++;
    if (tag == index->count)
        keywords_add(&index->openings, opening, (int)tag);
    index->rows[index->count].pattern = pattern;
    index->rows[index->count++].tag = tag;
}

static const struct phrase_index *phrase_index(void)
{
    static struct phrase_index index;
    if (index.count == 0)
        for (size_t i = 0; i < COUNT_OF(TABLES); i++)
            for (const struct pattern *pattern = TABLES[i]; pattern->phrase; pattern++)
                index_pattern(&index, pattern);
    return &index;
}

const struct pattern *pattern_find(const struct message *message)
{
    const struct phrase_index *const index = phrase_index();
    bool seen[KEYWORD_LIMIT] = {false};
    const char *const end = message->squeezed + message->squeezed_length;
    for (struct keyword_match match = keywords_find(&index->openings, message->squeezed, end);
         match.at < end; match = keywords_find(&index->openings, match.at + 1, end))
        seen[match.tag] = true;
    for (size_t i = 0; i < index->count; i++) {
        const struct pattern *const pattern = index->rows[i].pattern;
        if (seen[index->rows[i].tag] && message_has(message, pattern->phrase) &&
            (!pattern->needs || message_has(message, pattern->needs)))
            return pattern;
    }
    return NULL;
}

/* Returns where the body starts in the message. */
static const char *take_body(const struct pattern *pattern, const struct message *message,
                             struct message *body)
{
    const char *const start = message_find(message, pattern->phrase).start;
    message_clear(body);
    message_add(body, (struct line){start, strlen(start)});
    return start;
}

bool pattern_is_complete(const struct pattern *pattern, const struct message *message)
{
    if (!pattern->last)
        return false;
    struct message body;
    take_body(pattern, message, &body);
    return message_has(&body, pattern->last) &&
           !strchr("=:/-", body.squeezed[body.squeezed_length - 1]);
}

/* True if it has no captures, or if any of them found a number. */
static bool read_captures(const struct pattern *pattern, const struct message *body,
                          struct log_entry *entry)
{
    bool captured = !pattern->captures[0].label;
    for (size_t i = 0; i < COUNT_OF(pattern->captures) && pattern->captures[i].label; i++) {
        const struct capture capture = pattern->captures[i];
        const char *after = message_find(body, capture.label).after;
        if (!after)
            continue;
        entry->fields[capture.field] = message_read_number(&after);
        captured |= figure_known(entry->fields[capture.field]);
        after += strspn(after, " ");
        if (*after++ == '/')
            entry->fields[FIELD_SIZE] = message_read_number(&after);
    }
    return captured;
}

/* A traceback or a traced script shows source code, which may hold a message in a string. */
static bool is_in_source_code(const struct match *match, const char *start)
{
    static const char *const SIGNS[] = {"assert ", "match=",     "grep ",   "LOG_ERROR(",
                                        "raise ",  "re.search(", "expected"};
    const char *const text = match->whole->text;
    const size_t lead = (size_t)(start - text);
    if (match->prefix.logger != LOGGER_NONE ||
        !(memchr(text, '"', lead) || memchr(text, '\'', lead)))
        return false;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        if (memmem(text, lead, SIGNS[i], strlen(SIGNS[i])))
            return true;
    return false;
}

static bool read_known(const struct pattern *pattern, struct match *match, struct log_entry *entry)
{
    *entry = log_entry_new(pattern->kind);
    entry->text = take_body(pattern, match->whole, &match->body);
    if (is_in_source_code(match, entry->text))
        return false;
    const bool captured = read_captures(pattern, &match->body, entry);
    const bool only_figures = pattern->kind >= LOG_WINDOW_STATE && pattern->kind <= LOG_OLDEST_TASK;
    return pattern->refine ? pattern->refine(match, entry) : captured || !only_figures;
}

bool pattern_read(const struct pattern *pattern, const struct message *message,
                  struct log_entry *entry)
{
    struct match match;
    match.whole = message;
    match.prefix = line_prefix_parse(message->text);
    if (!(pattern && read_known(pattern, &match, entry)) && !read_other_error(&match, entry))
        return false;
    entry->fields[FIELD_LOGGER] = figure_or(entry->fields[FIELD_LOGGER], match.prefix.logger);
    return true;
}
