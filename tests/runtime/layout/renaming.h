/* A copy of a stand-in library in which one thing has lost its name, as a rename would do to it. */
#pragma once

#include "runtime/layout/layout.h"
#include "runtime/layout/lookup.h"

struct renaming {
    enum library_kind kind;
    char *bytes;
    size_t length;
    struct lookup *lookups; /* of the library as it was built */
};

/* `built_name` is in tests/standin/, and its debug information is not compressed. */
void renaming_open(struct renaming *renaming, const char *built_name, enum library_kind kind);
void renaming_close(struct renaming *renaming);

/* The step of the row's path that is its own, such as "device_id_". False if it has none here. */
bool renaming_own_step(const struct renaming *renaming, const struct name *name,
                       char step[PATH_LIMIT]);

/* Writes the library to `path`, without that step's name. Nothing else of that name is changed. */
void renaming_write(const struct renaming *renaming, const struct name *name, const char *path);
