#include "runtime/layout/lookup.h"

#include <stdio.h>
#include <string.h>

static bool find_inside(struct debug_info *info, const char *path, const char *steps,
                        struct member *member)
{
    char whole[PATH_LIMIT];
    snprintf(whole, sizeof whole, "%s.%s", path, steps);
    return debug_info_member(info, whole, member);
}

static bool fill_list(struct debug_info *info, const char *path, const struct member *member,
                      struct list_field *list)
{
    struct member element;
    struct member begin = {.is_array = false};
    struct member end = begin;
    if (!find_inside(info, path, "*", &element) ||
        (!member->is_array && (!find_inside(info, path, "_M_impl._M_start", &begin) ||
                               !find_inside(info, path, "_M_impl._M_finish", &end))))
        return false;
    *list = (struct list_field){member->field, begin.field, end.field, element.field.size};
    return true;
}

static bool fill_map(struct debug_info *info, const char *path, struct map_field *map)
{
    struct member first;
    struct member value;
    if (!find_inside(info, path, "_M_h._M_before_begin._M_nxt", &first) ||
        !find_inside(info, path, "*", &value))
        return false;
    const uint64_t alignment =
        value.alignment > sizeof(uint64_t) ? value.alignment : sizeof(uint64_t);
    *map = (struct map_field){first.field, (uint32_t)alignment};
    return true;
}

/* False if the member is not of the row's kind. */
static bool fill_member(struct debug_info *info, enum name_kind kind, const char *path,
                        const struct member *member, void *into)
{
    const uint32_t size = member->field.size;
    switch (kind) {
    case NAME_NUMBER:
        *(struct field *)into = member->field;
        return size <= sizeof(uint64_t) && (size & (size - 1)) == 0 && !member->is_string;
    case NAME_OBJECT:
        *(struct field *)into = member->field;
        return true;
    case NAME_TEXT:
        *(struct text_field *)into = (struct text_field){member->field, member->is_array};
        return member->is_array || member->is_string;
    case NAME_LIST:
        return fill_list(info, path, member, into);
    case NAME_MAP:
        return fill_map(info, path, into);
    default:
        return true;
    }
}

static void try_path(struct lookup *lookup, enum name_kind kind, struct debug_info *info,
                     void *into)
{
    const char *path = ARRAY_LAST(&lookup->tried);
    struct member member;
    if (kind == NAME_VALUE) {
        lookup->found = debug_info_value(info, path, into);
    } else if (kind == NAME_VARIABLE) {
        lookup->found = debug_info_variable(info, path, into);
    } else if (kind == NAME_SYMBOL) {
        lookup->found = debug_info_symbol(info, path, into);
    } else if (debug_info_member(info, path, &member)) {
        lookup->found = fill_member(info, kind, path, &member, into);
        lookup->misshapen = !lookup->found;
    }
}

/* Adds the path to those tried, with its "{key}" spelt out. False if that key was not found. */
static bool add_path(struct lookup *lookup, const struct lookup *lookups, const char *path,
                     size_t length)
{
    const char *start = "";
    size_t reference = 0;
    if (*path == '{') {
        reference = strcspn(path, "}") + 1;
        const struct lookup *base = &lookups[name_find(path + 1, reference - 2) - NAMES];
        if (!base->found)
            return false;
        start = ARRAY_LAST(&base->tried);
    }
    string_list_add(&lookup->tried, "%s%.*s", start, (int)(length - reference), path + reference);
    return true;
}

void lookup_name(struct lookup *lookups, const struct name *name, struct debug_info *info,
                 const extra_names *extra, void *layout)
{
    struct lookup *lookup = &lookups[name - NAMES];
    void *into = (char *)layout + name->offset;
    ARRAY_EACH (line, extra)
        if (!lookup->found && line->name == name &&
            add_path(lookup, lookups, line->path, strlen(line->path)))
            try_path(lookup, name->kind, info, into);
    for (const char *path = name->paths; *path && !lookup->found; path += strspn(path, " |")) {
        const size_t length = strcspn(path, " ");
        if (add_path(lookup, lookups, path, length))
            try_path(lookup, name->kind, info, into);
        path += length;
    }
}

void lookup_clear(const struct name *name, void *layout)
{
    static const size_t SIZES[] = {
        [NAME_PREFIX] = 0,
        [NAME_OBJECT] = sizeof(struct field),
        [NAME_NUMBER] = sizeof(struct field),
        [NAME_TEXT] = sizeof(struct text_field),
        [NAME_LIST] = sizeof(struct list_field),
        [NAME_MAP] = sizeof(struct map_field),
        [NAME_VALUE] = sizeof(uint64_t),
        [NAME_VARIABLE] = sizeof(uint64_t),
        [NAME_SYMBOL] = sizeof(struct symbol),
    };
    memset((char *)layout + name->offset, 0, SIZES[name->kind]);
}

void lookups_free(struct lookup *lookups)
{
    for (size_t i = 0; lookups && i < NAME_COUNT; i++)
        string_list_free(&lookups[i].tried);
    free(lookups);
}
