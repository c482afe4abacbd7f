/* Where a recording's frames go: a stream, or files that it holds locked and keeps within a size.
 */
#pragma once

#include "capture/part_names.h"
#include "capture/part_quota.h"
#include "capture/probe.h"

struct parts_options {
    const char *path; /* "-" is standard output */
    bool force;       /* replace an earlier recording, once there is something to write */
    bool append;      /* carry an earlier recording on */
    int64_t keep;     /* or 0 */
};

struct parts {
    char *path; /* of the one being written */
    int fd;
    bool is_stream;
    int64_t size;
    int64_t total_size; /* that this process has written */
    int count;          /* likewise */
    struct part_quota quota;

    bool is_resumed; /* after `last_frame` of an earlier recording */
    struct probe last_frame;
    bool is_new;         /* there was no file before */
    bool must_replace;   /* the earlier recording is still there */
    part_names replaced; /* its other parts */
};

struct sealed_frame {
    struct buffer bytes;
    size_t written; /* to a stream, so far */
    uint32_t sequence;
    struct stamp stamp;
    bool starts_part;
};

enum write_result {
    WRITE_DONE,
    WRITE_WOULD_BLOCK,
    WRITE_DISK_FULL, /* with an error, like the next; a file is left as it was before */
    WRITE_FAILED,
};

bool parts_open(struct parts *parts, const struct parts_options *options, struct error *error);

/* Unless it is done, call it again with the same frame. It must be at most half of `keep`. */
enum write_result parts_write(struct parts *parts, struct sealed_frame *frame, struct error *error);

/* Removes the files, unless they hold an earlier recording. */
void parts_discard(struct parts *parts);

/* Frees it even on failure. */
bool parts_close(struct parts *parts, struct error *error);
