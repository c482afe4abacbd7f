/* One row of the tables in ring_patterns.c and error_patterns.c. */
#pragma once

#include "feed/log/line_prefix.h"
#include "feed/log/message.h"

/* The number after `label` goes to `field`; in "63/64", the second goes to FIELD_SIZE. */
struct capture {
    const char *label;
    enum log_field field;
};

struct match {
    const struct message *whole;
    struct logger_prefix prefix;
    struct message body; /* from the pattern's phrase on: the prefix may hold the same labels */
};

struct pattern {
    enum log_kind kind;
    const char *phrase; /* where the message starts: the prefix before it varies */
    const char *needs;  /* must be there too, if not NULL */
    const char *last;   /* the last thing that we read of it; NULL if there is no telling */
    struct capture captures[8];
    /* May change the entry, its kind and where its text starts too. False if there is none. */
    bool (*refine)(const struct match *match, struct log_entry *entry);
};

/* In each, the first that matches is taken. Both end in a row with no phrase. */
extern const struct pattern RING_PATTERNS[];
extern const struct pattern ERROR_PATTERNS[];

/* An error of the runtime or the driver that no pattern reads. False if it says nothing. */
bool read_other_error(const struct match *match, struct log_entry *entry);
