/*
 * One followed file. It holds no descriptor between looks, so a folder may have thousands.
 * What is appended goes to the same decoder; a file that was rewritten is read again, as new.
 */
#pragma once

#include <sys/stat.h>

#include "feed/decoder.h"
#include "feed/file_feed.h"

struct tail {
    char *path;
    enum file_role role;
    struct sink sink;
    uint64_t *instances; /* the next number for a reading, shared by all */

    struct stat seen;
    int64_t changed_at;
    bool is_over; /* until it changes */

    const struct decoder_ops *ops;
    void *decoder;
    off_t offset;
    uint64_t ending_hash; /* of the last bytes before `offset` */
    int64_t promised;     /* the records that a JSONL file's first line announces, or UNKNOWN */
    int64_t delivered;

    struct feed whole; /* reads what can't be followed, such as gzip, once it stops changing */
};

/* Takes what is new, a slice at a time. FEED_DONE means that there is no more for now. */
enum feed_state tail_step(struct tail *tail, struct feed_wait *wait, struct error *error);

/* Forgets what was read, and leaves the file alone until it changes. */
void tail_stop(struct tail *tail);
