#include "tui/state/source_tree.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"

enum {
    FILE_LIMIT = 500000,
    FILE_BYTE_LIMIT = 8 << 20,
    NAMESAKE_LIMIT = 64,
    CUT_NAME_BYTES = 31, /* the runtime keeps this much of a file's name */
    TAB_STOP = 4,
};

static const int64_t SLICE = 8 * MILLISECOND;

struct source_tree {
    FTS *walk; /* NULL once the index is whole */
    ARRAY(char *) paths;
    char *site; /* that `excerpt` is for */
    struct excerpt excerpt;
};

struct source_tree *source_tree_new(const char *directory)
{
    struct source_tree *const tree = memory_new(1, sizeof *tree);
    char *const roots[] = {memory_copy_text(directory), NULL};
    tree->walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    free(roots[0]);
    return tree;
}

static void free_lines(struct excerpt *excerpt)
{
    ARRAY_EACH (line, &excerpt->lines)
        free(*line);
    ARRAY_FREE(&excerpt->lines);
}

void source_tree_free(struct source_tree *tree)
{
    if (!tree)
        return;
    if (tree->walk)
        fts_close(tree->walk);
    ARRAY_EACH (path, &tree->paths)
        free(*path);
    ARRAY_FREE(&tree->paths);
    free_lines(&tree->excerpt);
    free(tree->site);
    free(tree);
}

static void index_some(struct source_tree *tree)
{
    for (const int64_t deadline = clock_now() + SLICE; tree->walk && clock_now() < deadline;) {
        FTSENT *const entry = tree->paths.count < FILE_LIMIT ? fts_read(tree->walk) : NULL;
        if (!entry) {
            fts_close(tree->walk);
            tree->walk = NULL;
        } else if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree->walk, entry, FTS_SKIP);
        } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
            ARRAY_PUSH(&tree->paths, memory_copy_text(entry->fts_path));
        }
    }
}

static char *show_line(const char *line)
{
    struct buffer shown = {0};
    while (*line && *line != '\n' && *line != '\r') {
        const size_t length = strcspn(line, "\t\r\n");
        text_add_safe(&shown, line, length);
        line += length;
        for (; *line == '\t'; line++)
            buffer_format(&shown, "%*s", (int)(TAB_STOP - shown.length % TAB_STOP), "");
    }
    return buffer_release(&shown);
}

static bool read_lines(struct excerpt *excerpt, const char *path)
{
    struct stat status;
    const bool fit =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= FILE_BYTE_LIMIT;
    FILE *const file = fit ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) >= 0;)
        ARRAY_PUSH(&excerpt->lines, show_line(line));
    free(line);
    fclose(file);
    excerpt->path = path;
    return true;
}

/* Of files with one name, the right one has the line, and that line opens a scope. */
static int match_score(const struct excerpt *excerpt)
{
    if (!excerpt->path)
        return 0;
    if (excerpt->line < 1 || (size_t)excerpt->line > excerpt->lines.count)
        return 1;
    return strcasestr(excerpt->lines.items[excerpt->line - 1], "scope") ? 3 : 2;
}

static bool has_name(const char *path, const char *name, size_t length)
{
    static const char BROKEN[] = "\xef\xbf\xbd"; /* what is left of a character cut in two */
    const bool cut = length >= CUT_NAME_BYTES;
    const char *const slash = strrchr(path, '/');
    const char *const own = slash ? slash + 1 : path;
    if (cut && memcmp(name + length - strlen(BROKEN), BROKEN, strlen(BROKEN)) == 0)
        length -= strlen(BROKEN);
    return strncmp(own, name, length) == 0 && (cut || own[length] == '\0');
}

static struct excerpt search(const struct source_tree *tree, const char *site)
{
    const char *const colon = strrchr(site, ':');
    struct excerpt best = {0};
    int64_t line = 0;
    int found = 0;
    if (!colon || !parse_count(colon + 1, &line) || line > INT32_MAX)
        return best;

    ARRAY_EACH (path, &tree->paths) {
        struct excerpt next = {.line = (int)line};
        if (!has_name(*path, site, (size_t)(colon - site)) || ++found > NAMESAKE_LIMIT)
            continue;
        if (read_lines(&next, *path) && match_score(&next) > match_score(&best)) {
            free_lines(&best);
            best = next;
        } else {
            free_lines(&next);
        }
    }
    best.namesakes = found - 1;
    return best;
}

const struct excerpt *source_tree_find(struct source_tree *tree, const char *site)
{
    index_some(tree);
    if (tree->walk)
        return NULL;
    if (!tree->site || strcmp(tree->site, site) != 0) {
        free(tree->site);
        free_lines(&tree->excerpt);
        tree->site = memory_copy_text(site);
        tree->excerpt = search(tree, site);
    }
    return &tree->excerpt;
}
