/* What each instruction and each source line cost. */
#pragma once

#include <stdint.h>

#include "profile/catalog.h"
#include "profile/spread.h"

enum {
    SPOT_LIMIT = 1000000 /* in one list */
};

#define SPOT_LIMIT_TEXT "over the limit of 1,000,000 instructions or source lines"

/* A list is ranked by the first of these that it has. */
enum spot_cost {
    COST_CYCLES,
    COST_STALLS, /* percent of the stall samples */
    COST_TIME,   /* microseconds */
    COST_EXECUTED,
    COST_COUNT
};

/* A figure that only some chips and versions have. */
struct spot_extra {
    uint32_t column; /* in the list's column names */
    double value;    /* the highest of any core */
};

struct hot_spot {
    char *location; /* file:line */
    char *text;     /* the instruction, or the line of source */
    char *address;  /* these two for an instruction */
    char *pipe;
    int64_t line; /* for a line of source */
    size_t position;
    double costs[COST_COUNT]; /* over all cores */
    ARRAY(struct spot_extra) extras;
};

struct spot_list {
    ARRAY(struct hot_spot) spots; /* the costliest first */
    struct catalog column_names;
    enum spot_cost ranked_by;
    double total; /* of that cost */
};

struct source_file {
    char *path;
    struct buffer text; /* as the file has it: not yet safe to show */
};

struct stall_reason {
    char *name;
    double samples;
};

struct hot_spots {
    struct spot_list instructions;
    struct spot_list lines;
    ARRAY(struct source_file) sources;
    ARRAY(struct stall_reason) stalls; /* the commonest first */
};

/* Quotes the text of each source line, frees the source files, and ranks the lists. */
void hot_spots_summarise(struct hot_spots *hot_spots);
void hot_spots_free(struct hot_spots *hot_spots);
void spot_list_free(struct spot_list *list);

/* The cost to show as a spot's length: its time in a list that is ranked by that, else cycles. */
enum spot_cost spot_length_cost(const struct spot_list *list);

/* As a fraction of the total. */
double spot_share(const struct spot_list *list, const struct hot_spot *spot);
double stall_share(const struct hot_spots *hot_spots, const struct stall_reason *reason);
