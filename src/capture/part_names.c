#include "capture/part_names.h"

#include <dirent.h>
#include <inttypes.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

#define PART_SUFFIX ".part"

/* Also gives the length of the name before its part number. */
static int64_t split(const char *path, size_t *stem_length)
{
    const size_t length = strlen(path) - (text_ends_with(path, ".gz") ? strlen(".gz") : 0);
    const char *const dot = memrchr(path, '.', length);
    const struct label suffix =
        label_of("%.*s", dot ? (int)(path + length - dot) : 0, dot ? dot : "");
    int64_t number = 0;
    const bool is_numbered = text_starts_with(suffix.text, PART_SUFFIX) &&
                             parse_count(suffix.text + strlen(PART_SUFFIX), &number) &&
                             number > 1 && number < INT32_MAX;
    *stem_length = is_numbered ? (size_t)(dot - path) : length;
    return is_numbered ? number : 1;
}

int64_t part_number(const char *path)
{
    size_t stem_length = 0;
    return split(path, &stem_length);
}

char *part_path(const char *path, int64_t number)
{
    size_t length = 0;
    if (split(path, &length) == number)
        return memory_copy_text(path);
    return number == 1 ? memory_format("%.*s", (int)length, path)
                       : memory_format("%.*s" PART_SUFFIX "%04" PRId64, (int)length, path, number);
}

static int compare_names(const void *left, const void *right)
{
    const struct part_name *const a = left;
    const struct part_name *const b = right;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : strcmp(a->path, b->path);
}

part_names part_names_beside(const char *path)
{
    part_names names = {0};
    const char *const name = basename(path);
    size_t stem_length = 0;
    split(name, &stem_length);
    char *const folder_path = memory_format("%.*s.", (int)(name - path), path);
    DIR *const folder = opendir(folder_path);
    free(folder_path);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        size_t length = 0;
        if (strncmp(entry->d_name, name, stem_length) != 0)
            continue;
        const int64_t number = split(entry->d_name, &length);
        if (length == stem_length)
            ARRAY_PUSH(&names, (struct part_name){
                                   memory_format("%.*s%s", (int)(name - path), path, entry->d_name),
                                   number});
    }
    if (folder)
        closedir(folder);
    if (names.count)
        qsort(names.items, names.count, ARRAY_ITEM_SIZE(&names), compare_names);
    return names;
}

void part_names_free(part_names *names)
{
    ARRAY_EACH (name, names)
        free(name->path);
    ARRAY_FREE(names);
}
