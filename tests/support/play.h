/* Plays the runtime's part for the model: scopes and tasks in, events into a session out. */
#pragma once

#include "model/diagnosis/verdict.h"
#include "model/run/session.h"

struct play {
    struct session *session;
    struct source_info source;
    uint64_t source_key;
    uint64_t run_key;
    int64_t time; /* of the next event; UNKNOWN plays a file */

    struct capacities capacities;
    struct sites sites;
    struct span spans[RUNTIME_RINGS][RING_RESOURCES];
    uint32_t tensormap;
    const char *open[DEPTH_LIMIT + 1];
    int depth;
    int64_t made;
    int64_t sent;
    bool losing; /* records are made, and go nowhere */

    struct snapshot snapshot;
    struct verdict verdict;
};

/* Every ring gets this window, a heap of 1 MiB and a dep pool of 1,024. It begins no run yet. */
struct play *play_new(struct settings settings, int64_t window);
void play_free(struct play *play);

void play_send(struct play *play, struct feed_event event);

/* Begins the source's next run, and opens its root scope. */
void play_run(struct play *play);
void play_begin(struct play *play, const char *site);
void play_end(struct play *play);

/* Both act on the innermost open scope's ring. */
void play_allocate(struct play *play, enum resource resource, uint64_t amount);
void play_reclaim(struct play *play, enum resource resource, uint64_t amount);

/* A scope that submits some tasks and closes. */
void play_scope(struct play *play, const char *site, uint64_t tasks);

/* Ends the run with the scopes as they stand, and a total that counts every record made. */
void play_stop(struct play *play, enum ending ending, int64_t code);
void play_log(struct play *play, const char *path, const char *text);

const struct run *play_latest(const struct play *play);

/* Fills in `snapshot` and `verdict`, and returns the latter. */
const struct verdict *play_judge(struct play *play, const struct run *run);
