#include "feed/run_path.h"

#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/text.h"

static void drop_last_part(char *path)
{
    char *const slash = strrchr(path, '/');
    if (slash && slash > path)
        *slash = '\0';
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
    if (folder && folder + strlen("/scope_stats/") == basename(source) &&
        text_starts_with(basename(source), "scope_stats.")) {
        drop_last_part(source);
        drop_last_part(source);
        int64_t dispatch = 0;
        if (basename(source)[0] == 'd' && parse_count(basename(source) + 1, &dispatch))
            drop_last_part(source);
    }
    return (struct run_path){source, run_path_rank(path)};
}
