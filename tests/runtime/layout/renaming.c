#include "runtime/layout/renaming.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fnmatch.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>

#include "support/scratch.h"
#include "support/standin.h"
#include "support/testing.h"

static struct lookup *look_up(char *bytes, size_t length, enum library_kind kind)
{
    struct layout layout;
    struct error error;
    Elf *elf = elf_memory(bytes, length);
    struct debug_info *info = debug_info_open(elf, &error);
    assert_non_null(info);
    struct lookup *lookups = layout_read(&layout, kind, info, &(extra_names){0});
    debug_info_close(info);
    elf_end(elf);
    return lookups;
}

void renaming_open(struct renaming *renaming, const char *built_name, enum library_kind kind)
{
    char path[PATH_MAX];
    standin_built_file(path, built_name);
    elf_version(EV_CURRENT);
    renaming->kind = kind;
    renaming->bytes = scratch_read(path, &renaming->length);
    renaming->lookups = look_up(renaming->bytes, renaming->length, kind);
}

void renaming_close(struct renaming *renaming)
{
    free(renaming->bytes);
    lookups_free(renaming->lookups);
}

/* Without the steps that name nothing: "a.b.*.[]" becomes "a.b". */
static void cut_to_last_name(char *path)
{
    for (char *dot; (dot = strrchr(path, '.')) && strchr("[*", dot[1]);)
        *dot = '\0';
}

bool renaming_own_step(const struct renaming *renaming, const struct name *name,
                       char step[PATH_LIMIT])
{
    const struct lookup *lookup = &renaming->lookups[name - NAMES];
    char path[PATH_LIMIT];
    if (!lookup->found)
        return false;
    snprintf(path, sizeof path, "%s", ARRAY_LAST(&lookup->tried));
    cut_to_last_name(path);
    for (const struct lookup *earlier = renaming->lookups; earlier < lookup; earlier++)
        if (earlier->found && strcmp(ARRAY_LAST(&earlier->tried), path) == 0)
            return false;
    const char *dot = strrchr(path, '.');
    snprintf(step, PATH_LIMIT, "%s", dot ? dot + 1 : path);
    return true;
}

struct search {
    const struct renaming *renaming;
    const struct name *name;
    const char *step;
    char *bytes;     /* the copy, which is changed in place */
    bool keeps_each; /* for a member that hides another of its name: both must go */
};

static bool is_lost(const struct search *search)
{
    const size_t row = (size_t)(search->name - NAMES);
    struct lookup *lookups =
        look_up(search->bytes, search->renaming->length, search->renaming->kind);
    const bool lost = !lookups[row].found ||
                      lookups[row].tried.count != search->renaming->lookups[row].tried.count;
    lookups_free(lookups);
    return lost;
}

/* A name is in the entry, or is an offset or index of a string. Either way it becomes another. */
static bool try_entry(const struct search *search, Dwarf_Die *die)
{
    Dwarf_Attribute name;
    if (!dwarf_attr(die, DW_AT_name, &name) ||
        fnmatch(search->step, dwarf_formstring(&name), 0) != 0)
        return false;
    const unsigned form = dwarf_whatform(&name);
    const size_t size = form == DW_FORM_strp ? 4 : form == DW_FORM_strx2 ? 2 : 1;
    uint8_t before[4];
    memcpy(before, name.valp, size);
    memset(name.valp, form == DW_FORM_string ? 'X' : 0, size);
    if (fnmatch(search->step, dwarf_formstring(&name), 0) == 0)
        *name.valp = 1; /* it was the first string itself */
    if (is_lost(search))
        return true;
    if (!search->keeps_each)
        memcpy(name.valp, before, size);
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the stand-in's types
static bool try_children(const struct search *search, Dwarf_Die *parent)
{
    Dwarf_Die die;
    for (bool more = dwarf_child(parent, &die) == 0; more;
         more = dwarf_siblingof(&die, &die) == 0) {
        const char *name = dwarf_diename(&die);
        if (dwarf_tag(&die) != DW_TAG_subprogram && !(name && strcmp(name, "std") == 0) &&
            (try_entry(search, &die) || try_children(search, &die)))
            return true;
    }
    return false;
}

/* The loader still needs the symbol's name, so it loses its type instead, and we pass it over. */
static void hide_symbol(const struct search *search, Elf *elf)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        if (header->sh_type != SHT_SYMTAB && header->sh_type != SHT_DYNSYM)
            continue;
        Elf64_Sym *symbols = (Elf64_Sym *)(search->bytes + header->sh_offset);
        for (size_t i = 0; i < header->sh_size / sizeof *symbols; i++)
            if (fnmatch(search->step, elf_strptr(elf, header->sh_link, symbols[i].st_name), 0) == 0)
                symbols[i].st_info =
                    (uint8_t)ELF64_ST_INFO(ELF64_ST_BIND(symbols[i].st_info), STT_NOTYPE);
    }
}

void renaming_write(const struct renaming *renaming, const struct name *name, const char *path)
{
    char step[PATH_LIMIT];
    assert_true(renaming_own_step(renaming, name, step));
    struct search search = {renaming, name, step, memory_copy(renaming->bytes, renaming->length),
                            false};
    Elf *elf = elf_memory(search.bytes, renaming->length);
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    Dwarf_Die top;
    assert_int_equal(dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, &top, NULL), 0);
    if (name->kind == NAME_SYMBOL)
        hide_symbol(&search, elf);
    else
        search.keeps_each = !try_children(&search, &top);
    if (search.keeps_each)
        try_children(&search, &top);
    if (!is_lost(&search))
        fail_msg("cannot rename %s of %s", step, name->key);
    scratch_write(path, search.bytes, renaming->length);
    dwarf_end(dwarf);
    elf_end(elf);
    free(search.bytes);
}
