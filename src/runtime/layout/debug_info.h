/* Looks up types, members and variables in a library's DWARF, by name. */
#pragma once

#include <libelf.h>

#include "base/error.h"
#include "runtime/process/remote.h"

struct debug_info;

/* `elf` must outlive it. */
struct debug_info *debug_info_open(Elf *elf, struct error *error);
void debug_info_close(struct debug_info *info);

/*
 * A path starts at a type or a variable. Each further step, after a dot, is one of
 *
 *     name   a member, in the type itself or else in its bases
 *     []     the first element of an array
 *     *      what a pointer points to; offsets start again from there
 *     <>     the first template argument; likewise
 *
 * as in "DeviceRunner.scope_stats_collector_.records_._M_impl._M_start.*.depth".
 */
bool debug_info_field(struct debug_info *info, const char *path, struct field *field);

/* The value of an enumerator, as in "NativeRunPhase", "Complete". */
bool debug_info_enumerator(struct debug_info *info, const char *type, const char *name,
                           uint64_t *value);

bool debug_info_constant(struct debug_info *info, const char *name, uint64_t *value);

/* Addresses are as linked: add the library's load bias. */
bool debug_info_variable(struct debug_info *info, const char *name, uint64_t *address);
bool debug_info_symbol(const struct debug_info *info, const char *name, uint64_t *address);

/* One member that a layout wants, and the `struct field` that it goes into. */
struct wanted_field {
    size_t into;
    const char *path; /* after the root's; empty for the root itself */
    bool optional;
};

/* Fills in a table's fields, or fails with the name of the first one that is missing. */
bool debug_info_fields(struct debug_info *info, const char *root, const struct wanted_field *table,
                       size_t count, void *layout, struct error *error);
