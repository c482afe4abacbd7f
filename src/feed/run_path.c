#include "feed/run_path.h"

#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/text.h"

static char *last_part(char *path)
{
    char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void drop_last_part(char *path)
{
    char *const part = last_part(path);
    if (part > path + 1)
        part[-1] = '\0';
}

int64_t run_path_rank(const char *path)
{
    int64_t rank = UNKNOWN;
    for (const char *at = path; (at = strstr(at, "rank")); at++) {
        const char *const digits = at + strlen("rank") + strspn(at + strlen("rank"), "_-");
        const size_t length = strspn(digits, "0123456789");
        if ((at == path || strchr("/_-.", at[-1])) && length > 0 && length < 9 &&
            strchr("/.", digits[length]))
            rank = strtoll(digits, NULL, 10);
    }
    return rank;
}

struct run_path run_path_parse(const char *path)
{
    char *const source = memory_copy_text(path);
    const char *const folder = strstr(source, "/scope_stats/");
    if (folder && folder + strlen("/scope_stats/") == last_part(source) &&
        text_starts_with(last_part(source), "scope_stats.")) {
        drop_last_part(source);
        drop_last_part(source);
        int64_t dispatch = 0;
        if (last_part(source)[0] == 'd' && parse_count(last_part(source) + 1, &dispatch))
            drop_last_part(source);
    }
    return (struct run_path){source, run_path_rank(path)};
}
