/* Every command and option, once: the parser, --help and the test of the manual all read this. */
#pragma once

#include "app/options.h"

enum value_kind {
    VALUE_NONE,     /* bool */
    VALUE_TEXT,     /* const char * */
    VALUE_WORDS,    /* words: it may be given again */
    VALUE_PID,      /* int64_t */
    VALUE_DURATION, /* int64_t */
    VALUE_SIZE,     /* int64_t */
    VALUE_PERCENT,  /* double */
    VALUE_RANGE,    /* struct number_range */
};

struct option_row {
    const char *name;
    char letter; /* or 0 */
    const char *value_name;
    enum value_kind kind;
    unsigned commands; /* a bit for each command that takes it */
    size_t offset;     /* in struct options */
    const char *help;
};

struct command_row {
    const char *name; /* NULL for the one that needs no name */
    const char *usage;
    const char *help;
};

extern const struct option_row OPTION_ROWS[]; /* ended by a NULL name */
extern const struct command_row COMMAND_ROWS[COMMAND_COUNT];
