#include "feed/log/joiner.h"

#include <ctype.h>

#include "base/array.h"
#include "base/hash.h"

enum {
    NARROWEST_TERMINAL = 40,
    WIDEST_TERMINAL = 250,
    ENDING_LENGTH = 24,
    UNPREFIXED_ROWS_LIMIT = 4,
};

/* Messages that are read without a pattern. No message has one of these twice. */
static const char *const MARKS[] = {"PTO2_RING_", "[STALL thread", "[ASYNC_WAIT"};

static bool may_go_on(const struct joiner *joiner)
{
    if (joiner->row_count == 0 || joiner->row_count == JOINED_ROWS_LIMIT)
        return false;
    if (joiner->at_width)
        return true;
    return joiner->pattern
               ? !joiner->complete
               : joiner->first.starts_entry || joiner->row_count < UNPREFIXED_ROWS_LIMIT;
}

bool joiner_wants_more(const struct joiner *joiner)
{
    return joiner->has_keyword && may_go_on(joiner);
}

static bool was_cut_at_width(const struct joiner *joiner, const struct joiner_row *next)
{
    return joiner->at_width && next->raw.length <= joiner->widest;
}

bool joiner_continues(const struct joiner *joiner, const struct joiner_row *row)
{
    const struct bare_line *const bare = &row->bare;
    if (!may_go_on(joiner) || bare->starts_entry || bare->text.length == 0 ||
        (figure_known(bare->rank) && bare->rank != joiner->first.rank) ||
        (joiner->complete && !was_cut_at_width(joiner, row)))
        return false;
    if (!row->has_keyword)
        return true;

    struct message alone;
    message_clear(&alone);
    message_add(&alone, bare->text);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (message_has(&alone, MARKS[i]) && message_has(&joiner->message, MARKS[i]))
            return false;
    if (!pattern_find(&alone))
        return true;
    /* It reads as a message by itself, so it is one, unless the row before was only its prefix. */
    return !joiner->pattern && joiner->first.starts_entry &&
           ((joiner->width_confirmed && was_cut_at_width(joiner, row)) ||
            !*line_prefix_parse(joiner->message.text).body);
}

static void measure_width(struct joiner *joiner, struct line row)
{
    const bool plausible = row.length >= NARROWEST_TERMINAL && row.length <= WIDEST_TERMINAL;
    const uint64_t ending =
        plausible ? hash_bytes(HASH_START, row.text + row.length - ENDING_LENGTH, ENDING_LENGTH)
                  : 0;
    if (row.length > joiner->widest) {
        joiner->widest = row.length;
        joiner->widest_ending = ending;
        joiner->width_confirmed = false;
    }
    const bool widest = plausible && row.length == joiner->widest;
    joiner->width_confirmed |= widest && ending != joiner->widest_ending;
    joiner->at_width = widest && (joiner->width_confirmed || row.length % 10 == 0);
}

void joiner_add(struct joiner *joiner, const struct joiner_row *row)
{
    struct message *const message = &joiner->message;
    const bool is_first = joiner->row_count == 0;
    const bool cut = !is_first && was_cut_at_width(joiner, row);
    const bool surely_cut = cut && (joiner->width_confirmed || row->raw.length == joiner->widest ||
                                    (message->length > 0 &&
                                     isdigit((unsigned char)message->text[message->length - 1]) &&
                                     isdigit((unsigned char)*row->bare.text.text)));
    const bool was_bare_prefix =
        !is_first && !joiner->pattern && !*line_prefix_parse(message->text).body;
    const struct pattern *const pattern_before = joiner->pattern;
    const bool was_complete = joiner->complete;
    const bool was_certain = joiner->certain_length == message->length;

    if (is_first)
        joiner->first = row->bare;
    else if (!cut)
        message_add(message, (struct line){" ", 1});
    joiner->rows[joiner->row_count].offset = message->length;
    joiner->rows[joiner->row_count].line = row->line;
    joiner->row_count += row->bare.text.length > 0;
    message_add(message, row->bare.text);
    joiner->has_keyword |= row->has_keyword;
    joiner->pattern = joiner->has_keyword ? pattern_find(message) : NULL;
    joiner->complete = joiner->pattern && pattern_is_complete(joiner->pattern, message);

    const bool was_needed =
        joiner->pattern != pattern_before || (joiner->complete && !was_complete);
    if (is_first || was_needed || was_bare_prefix || (surely_cut && was_certain))
        joiner->certain_length = message->length;
    measure_width(joiner, row->raw);
}

void joiner_clear(struct joiner *joiner)
{
    message_clear(&joiner->message);
    joiner->pattern = NULL;
    joiner->has_keyword = joiner->complete = false;
    joiner->certain_length = joiner->row_count = 0;
}

int64_t joiner_line_of(const struct joiner *joiner, const char *at)
{
    size_t row = 0;
    while (row + 1 < joiner->row_count &&
           joiner->rows[row + 1].offset <= (size_t)(at - joiner->message.text))
        row++;
    return joiner->rows[row].line;
}
