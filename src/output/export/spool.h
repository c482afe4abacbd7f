/* Many streams of bytes put aside in one temporary file, at no cost in memory or descriptors. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "output/output_file.h"

struct spool {
    int fd;
    int failure; /* the errno of the first read or write that failed, or 0 */
    int64_t size;
    char *folder;
};

/* Where its first and last chunks lie; on disk each leads to the next. Zeroed is empty. */
struct spool_stream {
    int64_t first;
    int64_t last;
};

/* The file has no name, so it is gone when we are. */
bool spool_open(struct spool *spool, const char *folder, struct error *error);
void spool_close(struct spool *spool);

void spool_add(struct spool *spool, struct spool_stream *stream, const struct buffer *bytes);
void spool_copy(struct spool *spool, struct spool_stream stream, struct output_file *output);

/* False if anything has failed so far. */
bool spool_check(const struct spool *spool, struct error *error);
