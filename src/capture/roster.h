/* The sources that are not gone and the runs that have not ended, as a stream of events has it. */
#pragma once

#include "model/event/event.h"

struct roster_key {
    uint64_t source;
    uint64_t run;
    bool is_run;
};

struct roster_entry {
    struct roster_key key;
    void *state; /* the owner's; NULL at first */
};

/* A zeroed one is empty. Past a limit it forgets the oldest, so its size never runs away. */
struct roster {
    ARRAY(struct roster_entry) entries; /* each source comes before its runs */
    void (*free_state)(void *state);    /* may be NULL */
};

/* The run that an event is about, or else its source. */
struct roster_key roster_key_of(const struct feed_event *event);

/* NULL if it is not there. The pointer is good until the roster next changes. */
struct roster_entry *roster_find(const struct roster *roster, struct roster_key key);

/* Adds what the event announces, or removes what it ends. */
void roster_follow(struct roster *roster, const struct feed_event *event);

size_t roster_run_count(const struct roster *roster);
void roster_clear(struct roster *roster);
