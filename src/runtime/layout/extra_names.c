#include "runtime/layout/extra_names.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "runtime/layout/debug_info.h"

#define BLANKS " \t\r\n"

static char *trimmed(char *text)
{
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);)
        *--end = '\0';
    return text;
}

static bool check_reference(const struct name *name, const char *path, struct error *error)
{
    const char *brace = strpbrk(path, "{}");
    if (!brace)
        return true;
    const size_t length = strcspn(path + 1, "}");
    const char *after = path + 1 + length;
    if (*path != '{' || *after != '}' || (after[1] && after[1] != '.') || strpbrk(after + 1, "{}"))
        return error_set(error, "braces go around a key at the start, as in {runner}.device_id_");
    const struct name *base = name_find(path + 1, length);
    if (!base)
        return error_set(error, "there is no key %.*s", (int)length, path + 1);
    if (base >= name || part_library(base->part) != part_library(name->part))
        return error_set(error, "%s can't start from %s, which is not looked up before it",
                         name->key, base->key);
    return true;
}

static bool check_path(const struct name *name, const char *path, struct error *error)
{
    if (!*path)
        return error_set(error, "%s has no path after the =", name->key);
    if (strlen(path) >= PATH_LIMIT / 2)
        return error_set(error, "the path is longer than the limit of %d bytes", PATH_LIMIT / 2);
    if (*path == '.' || text_ends_with(path, ".") || strstr(path, ".."))
        return error_set(error, "the path %s has an empty step", path);
    if (strstr(path, "->"))
        return error_set(error, "to follow a pointer, write a.*.b and not a->b");
    if (strpbrk(path, "=;") || (strpbrk(path, BLANKS) && !strchr(path, '<')))
        return error_set(error, "%s is not a path, such as {runner}.device_id_", path);
    return check_reference(name, path, error);
}

static bool take_line(extra_names *names, char *line, struct error *error)
{
    char *paths = strsep(&line, "#");
    const char *key = trimmed(strsep(&paths, "="));
    if (!paths)
        return !*key || error_set(error, "expected KEY = PATH, and found no =");
    const struct name *name = name_find(key, strlen(key));
    if (!name)
        return error_set(error,
                         "there is no key \"%s\"; scopetop doctor names the key of each "
                         "member that it misses",
                         key);
    while (paths) {
        const char *path = trimmed(strsep(&paths, "|"));
        if (!check_path(name, path, error))
            return false;
        ARRAY_PUSH(names, (struct extra_name){name, memory_copy_text(path)});
    }
    return true;
}

bool extra_names_read(extra_names *names, const char *file, struct error *error)
{
    FILE *stream = fopen(file, "re");
    if (!stream)
        return error_set(error, "cannot open %s: %s", file, strerror(errno));
    char *line = NULL;
    size_t room = 0;
    bool fine = true;
    ssize_t length = 0;
    for (int number = 1; fine && (length = getline(&line, &room, stream)) >= 0; number++) {
        if (text_is_utf16(line, (size_t)length))
            fine = error_set(error, TEXT_UTF16_ADVICE);
        else
            fine = take_line(names, line + (text_skip_bom(line, (size_t)length) - line), error);
        if (!fine)
            error_format_prefix(error, "%s:%d", file, number);
    }
    if (fine && ferror(stream))
        fine = error_set(error, "cannot read %s: %s", file, strerror(errno));
    free(line);
    fclose(stream);
    return fine;
}

void extra_names_free(extra_names *names)
{
    ARRAY_EACH (name, names)
        free(name->path);
    ARRAY_FREE(names);
}
