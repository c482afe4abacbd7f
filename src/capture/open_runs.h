/* The sources that are not gone and the runs that have not ended, as a stream of events has it. */
#pragma once

#include "model/event/event.h"

struct open_runs_key {
    uint64_t source;
    uint64_t run;
    bool is_run;
};

struct open_runs_entry {
    struct open_runs_key key;
    void *state; /* the owner's; NULL at first */
};

/* A zeroed one is empty. Past a limit it forgets the oldest, so its size never runs away. */
struct open_runs {
    ARRAY(struct open_runs_entry) entries; /* each source comes before its runs */
    void (*free_state)(void *state);       /* may be NULL */
};

/* The run that an event is about, or else its source. */
struct open_runs_key open_runs_key_of(const struct feed_event *event);

/* NULL if it is not there. The pointer is good until the list of open runs next changes. */
struct open_runs_entry *open_runs_find(const struct open_runs *open_runs, struct open_runs_key key);

/* Adds what the event announces, or removes what it ends. */
void open_runs_follow(struct open_runs *open_runs, const struct feed_event *event);

size_t open_runs_count(const struct open_runs *open_runs);
void open_runs_clear(struct open_runs *open_runs);
