/* Joins the rows of one message, which a terminal, a mail program or the device's logger split. */
#pragma once

#include "feed/log/line_prefix.h"
#include "feed/log/patterns.h"

enum {
    JOINED_ROWS_LIMIT = 12
};

/* A zeroed one is empty. */
struct joiner {
    struct message message;
    const struct pattern *pattern; /* that it matches so far, or NULL */
    struct bare_line first;        /* its text is stale */
    bool has_keyword;
    bool complete;         /* all that the pattern reads is here */
    size_t certain_length; /* the rest may be a line of the job's own, so it is never quoted */
    size_t row_count;
    struct {
        size_t offset; /* in the message */
        int64_t line;
    } rows[JOINED_ROWS_LIMIT];

    /* A terminal breaks rows at its width, even inside a number. That width is the longest row. */
    size_t widest;
    uint64_t widest_ending; /* a hash */
    bool width_confirmed;   /* by two rows that differ */
    bool at_width;          /* the last row */
};

/* A row, with what the joiner needs to know of it. */
struct joiner_row {
    struct bare_line bare;
    struct line raw;
    int64_t line;
    bool has_keyword;
};

/* Could the message go on in the next row, whatever that holds? */
bool joiner_wants_more(const struct joiner *joiner);
bool joiner_continues(const struct joiner *joiner, const struct joiner_row *row);
void joiner_add(struct joiner *joiner, const struct joiner_row *row);
void joiner_clear(struct joiner *joiner);

/* The number of the line on which this byte of the message stood. */
int64_t joiner_line_of(const struct joiner *joiner, const char *at);
