/* Looks up types, members and variables in a library's DWARF, by name. */
#pragma once

#include <libelf.h>

#include "base/error.h"
#include "runtime/process/remote.h"

enum {
    PATH_LIMIT = 512
};

struct debug_info;

/* `elf` must outlive it. */
struct debug_info *debug_info_open(Elf *elf, struct error *error);
void debug_info_close(struct debug_info *info);

struct member {
    struct field field;
    uint64_t alignment; /* if the source asks for one, else 1 */
    bool is_array;      /* plain, or a std::array */
    bool is_string;
};

/*
 * A path starts at a type or a variable, named without its namespaces; a star in that name stands
 * for any text. Each further step, after a dot, is one of
 *
 *     name   a member: in the type itself, an anonymous struct or union in it, or a base class
 *     []     the first element of an array or a std::array
 *     *      what a pointer points to, or a container holds; offsets start again from there
 *
 * as in "DeviceRunner.scope_stats_collector_.records_.*.depth".
 */
bool debug_info_member(struct debug_info *info, const char *path, struct member *member);

/* A constant by its name, or an enumerator after a path to its type: "NativeRunPhase.Complete". */
bool debug_info_value(struct debug_info *info, const char *path, uint64_t *value);

/* Addresses are as linked: add the library's load bias. */
bool debug_info_variable(struct debug_info *info, const char *name, uint64_t *address);
bool debug_info_symbol(const struct debug_info *info, const char *pattern, struct symbol *found);
