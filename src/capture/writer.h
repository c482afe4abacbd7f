/* A sink that writes a capture. It holds one frame at a time, so its memory stays flat. */
#pragma once

#include "capture/parts.h"
#include "model/event/event.h"

enum {
    CAPTURE_SMALLEST_PART = 4096
};

struct capture_options {
    const char *path; /* "-" is standard output */
    bool force;
    int64_t max_size; /* of each file; 0 for one file of any size */
};

struct capture_writer;

/* NULL on failure. */
struct capture_writer *capture_writer_open(const struct capture_options *options,
                                           struct error *error);

/* After one failure, the sink and every call here fail with the same cause. */
struct sink capture_writer_sink(struct capture_writer *writer);

/* Writes a frame now, an empty one if nothing has happened. */
bool capture_writer_flush(struct capture_writer *writer, struct error *error);

const struct parts *capture_writer_parts(const struct capture_writer *writer);

/* Writes the last frame, and frees the writer whatever happens. */
bool capture_writer_close(struct capture_writer *writer, struct error *error);
