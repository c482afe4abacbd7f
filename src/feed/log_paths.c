#include "feed/log_paths.h"

#include <string.h>

#include "base/text.h"

bool log_path_is_log(const char *path)
{
    return text_ends_with(path, ".log") || text_ends_with(path, ".log.gz");
}

/* Is it `word`, then a number, then `end`? */
static bool is_numbered(const char *name, const char *word, char end)
{
    const size_t digits =
        text_starts_with(name, word) ? strspn(name + strlen(word), "0123456789") : 0;
    return digits > 0 && name[strlen(word) + digits] == end;
}

bool log_path_is_of_runtime(const char *path)
{
    const char *const name = basename(path);
    const char *folder = name > path ? name - 1 : name;
    while (folder > path && folder[-1] != '/')
        folder--;
    return is_numbered(name, "host.", '.') || is_numbered(name, "plog-", '_') ||
           is_numbered(name, "device-", '_') || is_numbered(folder, "device-", '/') ||
           is_numbered(folder, "d", '/') || is_numbered(folder, "rank", '/') ||
           is_numbered(folder, "rank_", '/');
}
