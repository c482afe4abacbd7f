/* The files of one recording: FILE, then FILE.part0002 and so on, which is how they sort. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct parts {
    char *path; /* of the one being written; "-" is standard output */
    int fd;
    int64_t size;
    int64_t total_size;
    int count;
};

/* With `force`, it replaces an earlier recording of that name, all its parts included. */
bool parts_open(struct parts *parts, const char *path, bool force, struct error *error);

/* Writes all of it. If that fails, the file is left as it was before. */
bool parts_write(struct parts *parts, const char *bytes, size_t length, struct error *error);
bool parts_rotate(struct parts *parts, struct error *error);

/* Frees it even on failure. */
bool parts_close(struct parts *parts, struct error *error);

/* The name of the part that follows. The caller frees it. */
char *parts_next_path(const char *path);
