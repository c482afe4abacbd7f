/* Which sources write under which output prefix. Where two do, the file could be either's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

struct prefix_use {
    uint64_t source;
    uint64_t prefix; /* a hash */
    int64_t until;   /* when the source was last known to have it */
};

struct prefixes {
    ARRAY(struct prefix_use) uses;
};

void prefixes_note(struct prefixes *prefixes, uint64_t source, const char *prefix, int64_t now);
bool prefixes_is_shared(const struct prefixes *prefixes, uint64_t source, const char *prefix,
                        int64_t since);
void prefixes_free(struct prefixes *prefixes);

/* The path by which we reach a process's folder: it may be in a container. The caller frees it. */
char *prefix_as_seen_here(int64_t pid, const char *prefix);
