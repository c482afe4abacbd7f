/* --layout FILE: more paths for the rows of names.c, a "key = path" on each line. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "runtime/layout/names.h"

struct extra_name {
    const struct name *name;
    char *path;
};

typedef ARRAY(struct extra_name) extra_names;

/* Adds to `names`. A bad line fails with the file, its number and the cause. */
bool extra_names_read(extra_names *names, const char *file, struct error *error);
void extra_names_free(extra_names *names);
