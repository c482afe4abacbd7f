/*
 * The copy of a job's output that a relay leaves for the recorder: a circular buffer in memory
 * that both share. The relay never waits for the recorder, and overwrites what it has not read.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    COPY_CHUNK_BYTES = 64 << 10,
    COPY_BYTES = 32 << 20,
    COPY_END_BYTES = 8 << 20, /* that a reader who has fallen too far behind goes on with */
};

struct output_copy;

/* NULL with errno set on failure. Make it before the relay is forked. */
struct output_copy *output_copy_new(void);
void output_copy_free(struct output_copy *copy);

/* For the relay: where its next bytes go, and how many fit there. Then it says how many came. */
char *output_copy_reserve(struct output_copy *copy, size_t *room);
void output_copy_commit(struct output_copy *copy, size_t length);

/* For the recorder. Returns how many bytes it got, and sets `skipped` if others were missed. */
size_t output_copy_read(struct output_copy *copy, char bytes[COPY_CHUNK_BYTES], bool *skipped);
