/* Hot spots that are added up from many entries: the events of a trace, or a row for each core. */
#pragma once

#include "profile/hot_spots.h"
#include "profile/lanes.h"

/* A zeroed one is empty. */
struct spot_totals {
    struct spot_list list;
    struct catalog keys; /* entry i is spot i */
};

/* One entry. A text that it lacks is NULL or "", and a cost that it lacks is MISSING. */
struct spot_entry {
    const char *address;
    const char *instruction;
    const char *pipe;
    const char *location;
    double cycles;
    double time;
    double executed;
};

/* Adds the costs to the spot with the same texts, or to a new one. False past SPOT_LIMIT. */
bool spot_totals_add(struct spot_totals *totals, const struct spot_entry *entry);

/* Adds each event that has an address, and its source lines. False past SPOT_LIMIT. */
bool spot_totals_add_timeline(struct spot_totals *instructions, struct spot_totals *lines,
                              const struct lanes *timeline);

/*
 * Moves the spots to the list if it is empty. Otherwise they only give a source line to each of
 * its instructions that has none. Frees the totals.
 */
void spot_totals_fill(struct spot_totals *totals, struct spot_list *list);
void spot_totals_free(struct spot_totals *totals);
