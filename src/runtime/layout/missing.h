/* Which names a build would need for a capability that it lacks. */
#pragma once

#include "runtime/layout/layout.h"
#include "runtime/layout/lookup.h"

typedef ARRAY(const struct name *) name_list;

/*
 * Adds the names that were looked for in vain, those of the way that came nearest first. It adds
 * none if the capability fails only for the one that it builds on.
 */
void missing_names(name_list *names, const struct layout *layout, const struct lookup *lookups,
                   enum capability capability);

/*
 * One line on the first capability that the build lacks and should have, or NULL if there is none.
 * It passes over what old builds never had. The caller frees it.
 */
char *missing_summary(const struct layout *layout, const struct lookup *lookups);

/* "1f2e3d, without: start time, outcome", for a host library. The caller frees it. */
char *missing_describe_build(const struct layout *layout, const char *build_id);
