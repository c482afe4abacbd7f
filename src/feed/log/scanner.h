/*
 * Picks out the few rows of a log that hold a keyword, and skips the rest in bulk. A row ends at a
 * newline or at a carriage return, since a message may follow a progress bar on one line.
 */
#pragma once

#include "feed/lines.h"
#include "feed/log/keywords.h"

enum {
    ROW_LIMIT = 4096, /* of a longer row, only this much around each keyword is given */
    NO_KEYWORD = -1,
    TAG_MAY_WRAP = 0, /* of keywords whose message may have begun in an earlier row */
};

struct row {
    struct line text;    /* good until the next call */
    const char *keyword; /* where its first keyword starts, or NULL */
    int tag;             /* that keyword's, or NO_KEYWORD */
    bool adjacent;       /* it comes right after the row that was given before it */
};

/* What a log held that is no text to read. */
struct log_noise {
    int64_t nul_bytes;
    int64_t long_lines; /* longer than LINE_LIMIT */
    int64_t first_long_line;
};

/* Zero it, and set `keywords`. */
struct log_scanner {
    const struct keywords *keywords;
    struct log_noise noise;

    struct line unread;    /* of the bytes that were fed */
    struct buffer partial; /* a row that began in earlier bytes */
    bool scanning_partial;

    /* The whole rows that are being scanned. */
    const char *at;
    const char *end;
    struct keyword_match match; /* the first at or after `at`; stale if it is before `at` */
    bool skipped;               /* something lies between `at` and the last row given */
    bool after_return;          /* the last row ended in \r, so a \n next is part of its end */

    const char *counted; /* newlines before this are in `newlines` */
    int64_t newlines;
    size_t line_length; /* so far, of the line that the fed bytes end in */
};

/* The bytes must stay until log_scanner_next() has returned false. */
void log_scanner_feed(struct log_scanner *scanner, const char *bytes, size_t length);

/* The input is over: a last row with no end can now be given. */
void log_scanner_finish(struct log_scanner *scanner);

/*
 * The next row with a keyword, or one of the two before it, where a wrapped message may have begun.
 * With `every_row`, the very next row.
 */
bool log_scanner_next(struct log_scanner *scanner, bool every_row, struct row *row);

/* From 1, for the row that was last given. Lines are counted only on demand, and in bulk. */
int64_t log_scanner_line_number(struct log_scanner *scanner, const struct row *row);

void log_scanner_free(struct log_scanner *scanner);
