/*
 * Where a result goes. A file appears whole or not at all; standard output, a device and a FIFO
 * are written in place. A reader that closes its pipe is no error.
 */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* It must not be moved while it is open. */
struct output_file {
    FILE *stream; /* write here: errors are kept until output_file_commit() */
    int fd;
    int failure;     /* the errno of the first write that failed, or 0 */
    char *name;      /* for messages */
    char *target;    /* the file to replace, or NULL when writing in place */
    char *temporary; /* where the bytes are meanwhile, or NULL while they have no name */
};

/* NULL or "-" is standard output. After a success, call one of the next two. */
bool output_file_open(struct output_file *output, const char *path, struct error *error);

/* Puts the file in place and closes the output, also when it fails. */
bool output_file_commit(struct output_file *output, struct error *error);

/* Closes the output and leaves an older file as it was. Harmless on a closed or zeroed one. */
void output_file_discard(struct output_file *output);

/* Writing more is pointless: output_file_commit() tells whether that is an error. */
static inline bool output_file_has_stopped(const struct output_file *output)
{
    return output->failure != 0;
}

static inline bool output_is_standard(const char *path)
{
    return !path || (path[0] == '-' && !path[1]);
}
