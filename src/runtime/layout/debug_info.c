#include "runtime/layout/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdio.h>

#include "base/array.h"
#include "base/hash.h"

enum {
    NESTING_LIMIT = 8, /* of namespaces and of base classes */
    PATH_LIMIT = 256,
};

/* A definition at the top level, or in a namespace. */
struct entry {
    uint64_t name_hash;
    Dwarf_Die die;
};

struct debug_info {
    Elf *elf;
    Dwarf *dwarf;
    ARRAY(struct entry) entries;
};

/* How far a path has got. */
struct place {
    Dwarf_Die type;
    uint64_t offset;
    uint64_t count;
    uint64_t stride;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): declares its argument
#define EACH_CHILD(child, parent)                                                                  \
    for (bool more = dwarf_child(parent, &(child)) == 0; more;                                     \
         more = dwarf_siblingof(&(child), &(child)) == 0)

static bool is_named(Dwarf_Die *die, const char *name)
{
    const char *own = dwarf_diename(die);
    return own && strcmp(own, name) == 0;
}

static bool get_number(Dwarf_Die *die, unsigned attribute, uint64_t *value)
{
    Dwarf_Attribute found;
    return dwarf_formudata(dwarf_attr(die, attribute, &found), value) == 0;
}

static bool is_worth_indexing(Dwarf_Die *die)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_enumeration_type:
        return !dwarf_hasattr(die, DW_AT_declaration);
    case DW_TAG_variable:
        return dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value);
    default:
        return false;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_LIMIT
static void index_scope(struct debug_info *info, Dwarf_Die *scope, int nesting)
{
    Dwarf_Die die;
    EACH_CHILD(die, scope)
    {
        const char *name = is_worth_indexing(&die) ? dwarf_diename(&die) : NULL;
        if (name)
            ARRAY_PUSH(&info->entries, (struct entry){hash_text(HASH_START, name), die});
        /* The standard library is most of the DWARF, and its types are reached through members. */
        else if (dwarf_tag(&die) == DW_TAG_namespace && nesting < NESTING_LIMIT &&
                 !is_named(&die, "std") && !is_named(&die, "__gnu_cxx"))
            index_scope(info, &die, nesting + 1);
    }
}

static bool explain_absence(Elf *elf, struct error *error)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        GElf_Chdr packing;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || strcmp(name, ".debug_info") != 0)
            continue;
        if (!(header.sh_flags & SHF_COMPRESSED) || !gelf_getchdr(section, &packing))
            return error_set(error, "its debug information is damaged; reinstall the runtime");
        const uint32_t zstd = 2; /* ELFCOMPRESS_ZSTD, which older headers lack */
        return error_set(error,
                         "its debug information is compressed with %s, which this libdw can't "
                         "read; run objcopy --decompress-debug-sections on it and restart the job",
                         packing.ch_type == zstd ? "zstd" : "a method");
    }
    return error_set(error, "it has no debug information; build the runtime with -g, as it is by "
                            "default, and don't strip it");
}

struct debug_info *debug_info_open(Elf *elf, struct error *error)
{
    struct debug_info *info = memory_new(1, sizeof *info);
    info->elf = elf;
    info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_Die top;
    for (Dwarf_CU *unit = NULL;
         info->dwarf && dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &top, NULL) == 0;)
        if (top.addr)
            index_scope(info, &top, 0);
    if (info->entries.count > 0)
        return info;
    explain_absence(elf, error);
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    dwarf_end(info->dwarf);
    ARRAY_FREE(&info->entries);
    free(info);
}

static bool find_entry(struct debug_info *info, const char *name, Dwarf_Die *die)
{
    const uint64_t hash = hash_text(HASH_START, name);
    ARRAY_EACH (entry, &info->entries)
        if (entry->name_hash == hash && is_named(&entry->die, name)) {
            *die = entry->die;
            return true;
        }
    return false;
}

/* The type of a member, variable, pointer or array: without typedefs, and defined. */
static bool type_of(struct debug_info *info, Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Die named;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &named) ||
        dwarf_peel_type(&named, type) != 0)
        return false;
    if (!dwarf_hasattr(type, DW_AT_declaration))
        return true;
    /* A class is defined in one unit, and only declared in the others. */
    const char *name = dwarf_diename(type);
    return dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute), type) ||
           (name && find_entry(info, name, type));
}

static uint64_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

static bool enter(struct debug_info *info, struct place *place, Dwarf_Die *member)
{
    uint64_t offset = 0;
    if (dwarf_hasattr(member, DW_AT_data_member_location) &&
        !get_number(member, DW_AT_data_member_location, &offset))
        return false;
    place->offset += offset;
    return !dwarf_hasattr(member, DW_AT_bit_size) && type_of(info, member, &place->type);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_LIMIT
static bool step_to_member(struct debug_info *info, struct place *place, const char *name,
                           int nesting)
{
    Dwarf_Die child;
    EACH_CHILD(child, &place->type)
    {
        if (dwarf_tag(&child) == DW_TAG_member && is_named(&child, name))
            return enter(info, place, &child);
    }
    EACH_CHILD(child, &place->type)
    {
        struct place base = *place;
        if (dwarf_tag(&child) == DW_TAG_inheritance && nesting < NESTING_LIMIT &&
            enter(info, &base, &child) && step_to_member(info, &base, name, nesting + 1)) {
            *place = base;
            return true;
        }
    }
    return false;
}

static bool step_to_element(struct debug_info *info, struct place *place)
{
    const uint64_t size = size_of(&place->type);
    if (dwarf_tag(&place->type) != DW_TAG_array_type)
        return false;
    for (int i = 0; i < NESTING_LIMIT && dwarf_tag(&place->type) == DW_TAG_array_type; i++)
        if (!type_of(info, &place->type, &place->type))
            return false;
    place->stride = size_of(&place->type);
    place->count = place->stride ? size / place->stride : 0;
    return true;
}

static bool start_again(struct debug_info *info, struct place *place, Dwarf_Die from)
{
    *place = (struct place){.offset = 0};
    return type_of(info, &from, &place->type);
}

static bool take_step(struct debug_info *info, struct place *place, const char *step)
{
    if (strcmp(step, "[]") == 0)
        return step_to_element(info, place);
    if (strcmp(step, "*") == 0)
        return dwarf_tag(&place->type) == DW_TAG_pointer_type &&
               start_again(info, place, place->type);
    if (strcmp(step, "<>") != 0)
        return step_to_member(info, place, step, 0);
    Dwarf_Die child;
    EACH_CHILD(child, &place->type)
    {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
            return start_again(info, place, child);
    }
    return false;
}

bool debug_info_field(struct debug_info *info, const char *path, struct field *field)
{
    char steps[PATH_LIMIT];
    snprintf(steps, sizeof steps, "%s", path);
    char *rest = steps;
    struct place place = {.offset = 0};
    *field = (struct field){0};
    if (!find_entry(info, strsep(&rest, "."), &place.type))
        return false;
    if (dwarf_tag(&place.type) == DW_TAG_variable && !start_again(info, &place, place.type))
        return false;
    while (rest)
        if (!take_step(info, &place, strsep(&rest, ".")))
            return false;

    const uint64_t size = size_of(&place.type);
    if (size == 0 || (place.offset | size | place.count | place.stride) > INT32_MAX)
        return false;
    *field = (struct field){(uint32_t)place.offset, (uint32_t)size, (uint32_t)place.count,
                            (uint32_t)place.stride};
    return true;
}

bool debug_info_fields(struct debug_info *info, const char *root, const struct wanted_field *table,
                       size_t count, void *layout, struct error *error)
{
    for (const struct wanted_field *wanted = table; wanted < table + count; wanted++) {
        char path[PATH_LIMIT];
        snprintf(path, sizeof path, "%s%s%s", root, *wanted->path ? "." : "", wanted->path);
        struct field field;
        if (!debug_info_field(info, path, &field) && !wanted->optional)
            return error_set(error,
                             "this build of the runtime has no %s; use a newer scopetop, or open "
                             "the run's scope_stats.jsonl once it has ended",
                             path);
        memcpy((char *)layout + wanted->into, &field, sizeof field);
    }
    return true;
}

bool debug_info_enumerator(struct debug_info *info, const char *type, const char *name,
                           uint64_t *value)
{
    Dwarf_Die enumeration;
    Dwarf_Die child;
    if (!find_entry(info, type, &enumeration))
        return false;
    EACH_CHILD(child, &enumeration)
    {
        if (is_named(&child, name))
            return get_number(&child, DW_AT_const_value, value);
    }
    return false;
}

bool debug_info_constant(struct debug_info *info, const char *name, uint64_t *value)
{
    Dwarf_Die variable;
    return find_entry(info, name, &variable) && get_number(&variable, DW_AT_const_value, value);
}

bool debug_info_variable(struct debug_info *info, const char *name, uint64_t *address)
{
    Dwarf_Die variable;
    Dwarf_Attribute location;
    Dwarf_Attribute indexed;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    if (!find_entry(info, name, &variable) || !dwarf_attr(&variable, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &steps, &count) != 0 || count != 1)
        return false;
    *address = steps->number;
    return steps->atom == DW_OP_addr ||
           (steps->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
            dwarf_formaddr(&indexed, address) == 0);
}

bool debug_info_symbol(const struct debug_info *info, const char *name, uint64_t *address)
{
    Elf *elf = info->elf;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB))
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
            const char *own = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (own && symbol.st_shndx != SHN_UNDEF && strcmp(own, name) == 0) {
                *address = symbol.st_value;
                return true;
            }
        }
    }
    return false;
}
