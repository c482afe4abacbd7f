/* The bytes of a file, a pipe or standard input, without blocking. Gzip is decompressed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum input_state {
    INPUT_DATA,
    INPUT_WAIT,
    INPUT_END,
    INPUT_FAILED
};

struct chunk {
    const char *bytes; /* valid until the next read; there may be none */
    size_t length;
};

struct input;

/* "-" is standard input. */
struct input *input_open(const char *path, struct error *error);
void input_close(struct input *input);

/* A file that has ended may be read again, and then gives what was added to it. */
enum input_state input_read(struct input *input, struct chunk *chunk, struct error *error);

/* Goes to a place in a file that is not gzipped. */
void input_seek(struct input *input, int64_t offset);

int input_fd(const struct input *input);
bool input_is_file(const struct input *input);
double input_percent(const struct input *input); /* negative for a pipe */

int64_t input_offset(const struct input *input); /* in the file, before decompression */

/* The total number of bytes; UNKNOWN for a pipe or gzip. Valid only after the first data. */
int64_t input_length(const struct input *input);

/* At the end: what is wrong with the bytes given so far, or NULL. */
const char *input_flaw(const struct input *input);

/* The path now names another file, or this one has become shorter than what was read. */
bool input_was_replaced(const struct input *input, const char *path);
