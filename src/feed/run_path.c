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

static const char *digits_of(const char *rank)
{
    return rank + strlen("rank") + strspn(rank + strlen("rank"), "_-");
}

/* The last rankN, or NULL. */
static const char *find_rank(const char *path)
{
    const char *found = NULL;
    for (const char *at = path; (at = strstr(at, "rank")); at++) {
        const size_t length = strspn(digits_of(at), "0123456789");
        if ((at == path || strchr("/_-.", at[-1])) && length > 0 && length < 9 &&
            strchr("/.", digits_of(at)[length]))
            found = at;
    }
    return found;
}

int64_t run_path_rank(const char *path)
{
    const char *const rank = find_rank(path);
    return rank ? strtoll(digits_of(rank), NULL, 10) : UNKNOWN;
}

bool run_path_is_rank_folder(const char *path)
{
    const char *const rank = find_rank(path);
    const char *rest = rank ? rank + strcspn(rank, "/") : NULL;
    if (rest && text_starts_with(rest, "/d") && strspn(rest + 2, "0123456789") > 0)
        rest += 2 + strspn(rest + 2, "0123456789");
    return rest && rest[strspn(rest, "/")] == '\0';
}

char *run_path_job_folder(const char *path)
{
    const char *const rank = find_rank(path);
    return rank ? memory_format("%.*s", (int)(rank - path), path) : NULL;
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
