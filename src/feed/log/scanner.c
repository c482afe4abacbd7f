#include "feed/log/scanner.h"

#include <string.h>

enum {
    ROWS_LOOKED_BACK = 2,
    LEAD_LIMIT = 1024, /* how far before its first keyword a row may start */
};

static size_t at_most(ptrdiff_t length, size_t limit)
{
    return (size_t)length < limit ? (size_t)length : limit;
}

/* The first or last \n or \r, or NULL. */
static const char *first_row_end(const char *text, size_t length)
{
    const char *const newline = memchr(text, '\n', length);
    const char *const other = memchr(text, '\r', newline ? (size_t)(newline - text) : length);
    return other ? other : newline;
}

static const char *last_row_end(const char *text, size_t length)
{
    const char *const newline = memrchr(text, '\n', length);
    const char *const from = newline ? newline : text;
    const char *const other = memrchr(from, '\r', length - (size_t)(from - text));
    return other ? other : newline;
}

/* Inlined, the inner loop has a fixed length and narrow sums, which compilers vectorise at -O2. */
static inline __attribute__((always_inline)) void count_blocks(struct log_scanner *scanner,
                                                               const char *end, int block)
{
    const char *at = scanner->counted;
    int64_t all_newlines = 0;
    int64_t all_nuls = 0;
    for (; end - at >= block; at += block) {
        uint8_t newlines = 0;
        uint8_t nuls = 0;
        for (int i = 0; i < block; i++) {
            newlines = (uint8_t)(newlines + (at[i] == '\n'));
            nuls = (uint8_t)(nuls + (at[i] == '\0'));
        }
        all_newlines += newlines;
        all_nuls += nuls;
    }
    scanner->counted = at;
    scanner->newlines += all_newlines;
    scanner->noise.nul_bytes += all_nuls;
}

static void count_up_to(struct log_scanner *scanner, const char *end)
{
    count_blocks(scanner, end, 128);
    count_blocks(scanner, end, 16);
    count_blocks(scanner, end, 1);
}

int64_t log_scanner_line_number(struct log_scanner *scanner, const struct row *row)
{
    count_up_to(scanner, row->text.text);
    return scanner->newlines + 1;
}

static void measure_line(struct log_scanner *scanner, const char *bytes, size_t length)
{
    const char *const first = memchr(bytes, '\n', length);
    const size_t grown = scanner->line_length + (first ? (size_t)(first - bytes) : length);
    if (scanner->line_length <= LINE_LIMIT && grown > LINE_LIMIT &&
        scanner->noise.long_lines++ == 0)
        scanner->noise.first_long_line = scanner->newlines + 1;
    const char *const last = first ? memrchr(bytes, '\n', length) : NULL;
    scanner->line_length = last ? length - (size_t)(last + 1 - bytes) : grown;
}

void log_scanner_feed(struct log_scanner *scanner, const char *bytes, size_t length)
{
    scanner->unread = (struct line){bytes, length};
    if (length > 0)
        measure_line(scanner, bytes, length);
}

void log_scanner_finish(struct log_scanner *scanner)
{
    scanner->unread = (struct line){"\n", scanner->partial.length > 0};
}

static void start_block(struct log_scanner *scanner, const char *text, size_t length)
{
    scanner->at = scanner->counted = text;
    scanner->end = text + length;
    scanner->match = keywords_find(scanner->keywords, text, scanner->end);
}

static struct line take_unread(struct log_scanner *scanner, size_t length)
{
    const struct line taken = {scanner->unread.text, length};
    scanner->unread = (struct line){taken.text + length, scanner->unread.length - length};
    return taken;
}

/* Of a row that never ends, all but the last ROW_LIMIT bytes are scanned now, to bound memory. */
static bool complete_partial(struct log_scanner *scanner)
{
    const char *const text = scanner->unread.text;
    const size_t reach = at_most((ptrdiff_t)scanner->unread.length, LINE_LIMIT);
    const char *const row_end = first_row_end(text, reach);
    const struct line more = take_unread(scanner, row_end ? (size_t)(row_end - text) + 1 : reach);
    buffer_add(&scanner->partial, more.text, more.length);
    scanner->scanning_partial = row_end || scanner->partial.length > LINE_LIMIT;
    if (scanner->scanning_partial)
        start_block(scanner, scanner->partial.bytes,
                    scanner->partial.length - (row_end ? 0 : ROW_LIMIT));
    return scanner->scanning_partial;
}

/* Moves on to the next stretch of whole rows. False if more bytes are needed first. */
static bool next_block(struct log_scanner *scanner)
{
    if (scanner->end)
        count_up_to(scanner, scanner->end);
    if (scanner->scanning_partial)
        buffer_drop_front(&scanner->partial, (size_t)(scanner->end - scanner->partial.bytes));
    scanner->scanning_partial = false;
    scanner->at = scanner->end = scanner->counted = NULL;

    while (scanner->unread.length > 0) {
        const char *const text = scanner->unread.text;
        const char *const last =
            scanner->partial.length ? NULL : last_row_end(text, scanner->unread.length);
        if (last) {
            start_block(scanner, text, take_unread(scanner, (size_t)(last - text) + 1).length);
            return true;
        }
        if (complete_partial(scanner))
            return true;
    }
    return false;
}

/* The start of the row that holds `at`, but not before `floor`. */
static const char *row_start(const char *floor, const char *at)
{
    const size_t reach = at_most(at - floor, LEAD_LIMIT);
    const char *const before = last_row_end(at - reach, reach);
    return before ? before + 1 : at - reach;
}

static void skip_to_keyword(struct log_scanner *scanner)
{
    const char *start = row_start(scanner->at, scanner->match.at);
    const bool found = scanner->match.at < scanner->end;
    /* A logger's prefix opens with a bracket, so such a row continues no other. */
    const bool may_wrap = found && scanner->match.tag == TAG_MAY_WRAP;
    for (int back = 0; may_wrap && back < ROWS_LOOKED_BACK && start > scanner->at && *start != '[';
         back++) {
        const bool two_byte_end = start - scanner->at >= 2 && memcmp(start - 2, "\r\n", 2) == 0;
        start = row_start(scanner->at, start - 1 - two_byte_end);
    }
    start = found ? start : scanner->end;
    scanner->skipped |= start > scanner->at;
    scanner->at = start;
}

static bool reach_row(struct log_scanner *scanner, bool every_row)
{
    for (;;) {
        if (scanner->at == scanner->end && !next_block(scanner))
            return false;
        scanner->at += scanner->after_return && *scanner->at == '\n';
        scanner->after_return = false;
        if (scanner->match.at < scanner->at)
            scanner->match = keywords_find(scanner->keywords, scanner->at, scanner->end);
        if (!every_row)
            skip_to_keyword(scanner);
        if (scanner->at < scanner->end)
            return true;
    }
}

bool log_scanner_next(struct log_scanner *scanner, bool every_row, struct row *row)
{
    if (!reach_row(scanner, every_row))
        return false;
    const char *const start = scanner->at;
    const size_t reach = at_most(scanner->end - start, ROW_LIMIT);
    const char *const row_end = first_row_end(start, reach);
    /* A long row with no keyword near its start is cut short, so that no keyword is cut in two. */
    const bool keyword_near = scanner->match.at - start <= LEAD_LIMIT;
    const size_t length = row_end        ? (size_t)(row_end - start)
                          : keyword_near ? reach
                                         : at_most(scanner->match.at - LEAD_LIMIT - start, reach);
    const bool has_keyword = scanner->match.at < start + length;
    *row = (struct row){.text = {start, length},
                        .keyword = has_keyword ? scanner->match.at : NULL,
                        .tag = has_keyword ? scanner->match.tag : NO_KEYWORD,
                        .adjacent = !scanner->skipped};
    scanner->at = start + length + (row_end != NULL);
    scanner->skipped = !row_end;
    scanner->after_return = row_end && *row_end == '\r';
    return true;
}

void log_scanner_free(struct log_scanner *scanner)
{
    buffer_free(&scanner->partial);
}
