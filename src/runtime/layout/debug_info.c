#include "runtime/layout/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fnmatch.h>
#include <gelf.h>
#include <stdio.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/text.h"

enum {
    NESTING_LIMIT = 8 /* of namespaces, base classes and arrays */
};

/* A definition at the top level, or in a namespace. */
struct entry {
    uint64_t name_hash;
    char initial; /* of the name, which saves a pattern from reading most of them */
    Dwarf_Die die;
};

typedef ARRAY(struct entry) entries;

struct debug_info {
    Elf *elf;
    Dwarf *dwarf;
    entries own;
    /* The standard library is most of the DWARF, so it is indexed only if that is needed. */
    ARRAY(Dwarf_Die) unindexed;
    entries standard;
};

/* How far a path has got. */
struct cursor {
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
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
    case DW_TAG_typedef:
        return !dwarf_hasattr(die, DW_AT_declaration);
    case DW_TAG_variable:
        return dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value);
    default:
        return false;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_LIMIT
static void index_scope(struct debug_info *info, entries *index, Dwarf_Die *scope, int nesting)
{
    Dwarf_Die die;
    EACH_CHILD(die, scope)
    {
        const char *name = is_worth_indexing(&die) ? dwarf_diename(&die) : NULL;
        if (name)
            ARRAY_PUSH(index, (struct entry){hash_text(HASH_START, name), *name, die});
        else if (dwarf_tag(&die) != DW_TAG_namespace || nesting == NESTING_LIMIT)
            continue;
        else if (index == &info->own && (is_named(&die, "std") || is_named(&die, "__gnu_cxx")))
            ARRAY_PUSH(&info->unindexed, die);
        else
            index_scope(info, index, &die, nesting + 1);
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
            index_scope(info, &info->own, &top, 0);
    if (info->own.count > 0)
        return info;
    explain_absence(elf, error);
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    dwarf_end(info->dwarf);
    ARRAY_FREE(&info->own);
    ARRAY_FREE(&info->unindexed);
    ARRAY_FREE(&info->standard);
    free(info);
}

/* Goes through the entries whose name fits a pattern. */
struct matches {
    const entries *index;
    const char *pattern;
    bool has_wildcard;
    uint64_t hash;
    size_t next;
};

static struct matches matches_of(const entries *index, const char *pattern)
{
    return (struct matches){index, pattern, strchr(pattern, '*') != NULL,
                            hash_text(HASH_START, pattern), 0};
}

static bool next_match(struct matches *matches, Dwarf_Die *die)
{
    const char initial = *matches->pattern;
    while (matches->next < matches->index->count) {
        const struct entry *entry = &matches->index->items[matches->next++];
        if (matches->has_wildcard ? initial != '*' && initial != entry->initial
                                  : matches->hash != entry->name_hash)
            continue;
        *die = entry->die;
        if (matches->has_wildcard ? fnmatch(matches->pattern, dwarf_diename(die), 0) == 0
                                  : is_named(die, matches->pattern))
            return true;
    }
    return false;
}

static bool find_class_in(const entries *index, const char *name, Dwarf_Die *type)
{
    struct matches matches = matches_of(index, name);
    matches.has_wildcard = false; /* in a type's own name, a star is a pointer */
    for (Dwarf_Die die; next_match(&matches, &die);)
        if (dwarf_tag(&die) != DW_TAG_typedef && dwarf_tag(&die) != DW_TAG_variable) {
            *type = die;
            return true;
        }
    return false;
}

static bool is_template(Dwarf_Die *type, const char *name_and_bracket)
{
    const char *name = dwarf_diename(type);
    return name && text_starts_with(name, name_and_bracket);
}

/* A class is defined in one unit, and may be only declared in the others. */
static bool find_definition(struct debug_info *info, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_diename(type);
    if (dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute), type) ||
        !dwarf_hasattr(type, DW_AT_declaration))
        return true;
    /* clang leaves std::string's definition to libstdc++. We need none: see struct text_field. */
    if (is_template(type, "basic_string<") || (name && find_class_in(&info->own, name, type)))
        return true;
    for (; info->unindexed.count > 0; info->unindexed.count--)
        index_scope(info, &info->standard, &ARRAY_LAST(&info->unindexed), 0);
    return name && find_class_in(&info->standard, name, type);
}

/* The type of a member, variable, pointer or array: without typedefs, and defined. */
static bool type_of(struct debug_info *info, Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Die named;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &named) &&
           dwarf_peel_type(&named, type) == 0 && find_definition(info, type);
}

static uint64_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

static bool enter(struct debug_info *info, struct cursor *cursor, Dwarf_Die *member)
{
    uint64_t offset = 0;
    if (dwarf_hasattr(member, DW_AT_data_member_location) &&
        !get_number(member, DW_AT_data_member_location, &offset))
        return false;
    cursor->offset += offset;
    /* DWARF 4 lists a static member as a declaration. It is not in the object. */
    return !dwarf_hasattr(member, DW_AT_bit_size) && !dwarf_hasattr(member, DW_AT_declaration) &&
           type_of(info, member, &cursor->type);
}

/* A base class, or an anonymous struct or union: C++ finds its members as the class's own. */
static bool lends_its_members(Dwarf_Die *child)
{
    return dwarf_tag(child) == DW_TAG_inheritance ||
           (dwarf_tag(child) == DW_TAG_member && !dwarf_diename(child));
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_LIMIT
static bool step_to_member(struct debug_info *info, struct cursor *cursor, const char *name,
                           int nesting)
{
    Dwarf_Die child;
    EACH_CHILD(child, &cursor->type)
    {
        if (dwarf_tag(&child) == DW_TAG_member && is_named(&child, name))
            return enter(info, cursor, &child);
    }
    EACH_CHILD(child, &cursor->type)
    {
        struct cursor inner = *cursor;
        if (lends_its_members(&child) && nesting < NESTING_LIMIT && enter(info, &inner, &child) &&
            step_to_member(info, &inner, name, nesting + 1)) {
            *cursor = inner;
            return true;
        }
    }
    return false;
}

/* Goes inside a std::array, which holds nothing but a plain one. */
static bool is_at_array(struct debug_info *info, struct cursor *cursor)
{
    if (is_template(&cursor->type, "array<"))
        step_to_member(info, cursor, "_M_elems", 0);
    return dwarf_tag(&cursor->type) == DW_TAG_array_type;
}

static bool step_to_element(struct debug_info *info, struct cursor *cursor)
{
    const uint64_t size = size_of(&cursor->type);
    if (!is_at_array(info, cursor))
        return false;
    for (int i = 0; i < NESTING_LIMIT && is_at_array(info, cursor); i++)
        if (!type_of(info, &cursor->type, &cursor->type))
            return false;
    cursor->stride = size_of(&cursor->type);
    cursor->count = cursor->stride ? size / cursor->stride : 0;
    return true;
}

static bool start_again(struct debug_info *info, struct cursor *cursor, Dwarf_Die from)
{
    *cursor = (struct cursor){.offset = 0};
    return type_of(info, &from, &cursor->type);
}

/* To what a pointer, an array or a container holds. */
static bool step_to_content(struct debug_info *info, struct cursor *cursor)
{
    if (dwarf_tag(&cursor->type) == DW_TAG_pointer_type || is_at_array(info, cursor))
        return start_again(info, cursor, cursor->type);
    int keys = is_template(&cursor->type, "unordered_map<");
    const bool is_owner = is_template(&cursor->type, "unique_ptr<");
    Dwarf_Die child;
    EACH_CHILD(child, &cursor->type)
    {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter && keys-- == 0)
            return start_again(info, cursor, child) &&
                   (!is_owner || dwarf_tag(&cursor->type) != DW_TAG_array_type ||
                    start_again(info, cursor, cursor->type));
    }
    return false;
}

static bool take_step(struct debug_info *info, struct cursor *cursor, const char *step)
{
    if (strcmp(step, "[]") == 0)
        return step_to_element(info, cursor);
    return strcmp(step, "*") == 0 ? step_to_content(info, cursor)
                                  : step_to_member(info, cursor, step, 0);
}

/* `steps` may be NULL. */
static bool follow(struct debug_info *info, Dwarf_Die root, const char *steps,
                   struct cursor *cursor)
{
    char copy[PATH_LIMIT];
    snprintf(copy, sizeof copy, "%s", steps ? steps : "");
    *cursor = (struct cursor){.type = root};
    const int tag = dwarf_tag(&root);
    if ((tag == DW_TAG_variable || tag == DW_TAG_typedef) && !start_again(info, cursor, root))
        return false;
    for (char *rest = steps ? copy : NULL; rest;)
        if (!take_step(info, cursor, strsep(&rest, ".")))
            return false;
    return true;
}

/* Every definition of the first name is tried: two namespaces may have one each. */
static bool follow_path(struct debug_info *info, const char *path, struct cursor *cursor)
{
    char copy[PATH_LIMIT];
    snprintf(copy, sizeof copy, "%s", path);
    char *steps = copy;
    struct matches matches = matches_of(&info->own, strsep(&steps, "."));
    for (Dwarf_Die root; next_match(&matches, &root);)
        if (follow(info, root, steps, cursor))
            return true;
    return false;
}

bool debug_info_member(struct debug_info *info, const char *path, struct member *member)
{
    struct cursor cursor;
    *member = (struct member){.alignment = 1};
    if (!follow_path(info, path, &cursor))
        return false;
    member->is_string = is_template(&cursor.type, "basic_string<");
    member->is_array = is_at_array(info, &cursor);
    get_number(&cursor.type, DW_AT_alignment, &member->alignment);
    const uint64_t size = member->is_string ? sizeof(uint64_t) : size_of(&cursor.type);
    if (size == 0 ||
        (cursor.offset | size | cursor.count | cursor.stride | member->alignment) > INT32_MAX)
        return false;
    member->field = (struct field){(uint32_t)cursor.offset, (uint32_t)size, (uint32_t)cursor.count,
                                   (uint32_t)cursor.stride};
    return true;
}

static bool find_enumerator(struct debug_info *info, const char *type, const char *name,
                            uint64_t *value)
{
    struct cursor cursor;
    Dwarf_Die child;
    if (!follow_path(info, type, &cursor))
        return false;
    EACH_CHILD(child, &cursor.type)
    {
        if (is_named(&child, name))
            return get_number(&child, DW_AT_const_value, value);
    }
    return false;
}

bool debug_info_value(struct debug_info *info, const char *path, uint64_t *value)
{
    char type[PATH_LIMIT];
    const char *dot = strrchr(path, '.');
    if (dot) {
        snprintf(type, sizeof type, "%.*s", (int)(dot - path), path);
        return find_enumerator(info, type, dot + 1, value);
    }
    Dwarf_Die variable;
    struct matches matches = matches_of(&info->own, path);
    return next_match(&matches, &variable) && get_number(&variable, DW_AT_const_value, value);
}

bool debug_info_variable(struct debug_info *info, const char *name, uint64_t *address)
{
    Dwarf_Die variable;
    Dwarf_Attribute location;
    Dwarf_Attribute indexed;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    struct matches matches = matches_of(&info->own, name);
    if (!next_match(&matches, &variable) || !dwarf_attr(&variable, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &steps, &count) != 0 || count != 1)
        return false;
    *address = steps->number;
    return steps->atom == DW_OP_addr ||
           (steps->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
            dwarf_formaddr(&indexed, address) == 0);
}

bool debug_info_symbol(const struct debug_info *info, const char *pattern, struct symbol *found)
{
    Elf *elf = info->elf;
    const size_t literal = strcspn(pattern, "*");
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB))
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
            if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF)
                continue;
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && strncmp(name, pattern, literal) == 0 && fnmatch(pattern, name, 0) == 0) {
                *found = (struct symbol){symbol.st_value, (uint32_t)symbol.st_size};
                return true;
            }
        }
    }
    return false;
}
