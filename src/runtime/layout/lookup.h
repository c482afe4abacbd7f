/* Looks up one row of names.c in a build, and remembers what was tried, for `scopetop doctor`. */
#pragma once

#include "base/string_list.h"
#include "runtime/layout/debug_info.h"
#include "runtime/layout/extra_names.h"

struct lookup {
    string_list tried; /* whole paths; none if the row starts from one that is missing itself */
    bool found;        /* by the last of them */
    bool misshapen;    /* a path is there, but leads to something that we can't read */
};

/* `lookups` has one for each row. Fills in this row's, and on success its member of `layout`. */
void lookup_name(struct lookup *lookups, const struct name *name, struct debug_info *info,
                 const extra_names *extra, void *layout);

/* Zeroes the row's member of `layout`. */
void lookup_clear(const struct name *name, void *layout);

void lookups_free(struct lookup *lookups);
