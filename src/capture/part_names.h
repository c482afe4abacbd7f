/* The names of a capture's files: FILE, then FILE.part0002 and so on. Any may have .gz added. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

struct part_name {
    char *path;
    int64_t number; /* FILE itself is 1 */
};

typedef ARRAY(struct part_name) part_names;

int64_t part_number(const char *path);

/* The part with that number, of the capture that `path` is any part of. The caller frees it. */
char *part_path(const char *path, int64_t number);

/* The files that by their names are parts of the same capture, in order. `path` need not exist. */
part_names part_names_beside(const char *path);
void part_names_free(part_names *names);
